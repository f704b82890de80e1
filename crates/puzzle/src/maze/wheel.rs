//! A starmaze's patterns with their bits in ring order, so that turning the ring is a rotation.
//!
//! A turn by two places leaves the rules, the start and the goal as they were. Searches therefore
//! need to follow only one pattern from each set of turns.

use super::ring::{flips, ring_and_centre};
use super::starmaze::Starmaze;
use crate::cube::set_bits;

/// Bit `i` of a pattern is place `i` of the ring, and the top bit is the centre.
pub(super) struct Wheel {
    /// The cell at each place.
    cells: Vec<usize>,
    /// The places that each place flips.
    masks: Vec<u32>,
}

impl Wheel {
    /// The maze's patterns must fit 31 bits.
    pub(super) fn new(maze: Starmaze) -> Self {
        let (mut cells, centre) = ring_and_centre(maze.order() as usize);
        cells.push(centre);
        let flips = flips(cells.len());
        let mask = |&chosen: &usize| {
            let places = cells.iter().enumerate();
            places.map(|(place, cell)| u32::from(flips[chosen].contains(cell)) << place).sum()
        };
        Self { masks: cells.iter().map(mask).collect(), cells }
    }

    pub(super) fn start(&self) -> u32 {
        1 << self.ring_length()
    }

    pub(super) fn goal(&self) -> u32 {
        self.start() - 1
    }

    /// The number of bit strings, whether or not the rules can make them.
    pub(super) fn patterns(&self) -> usize {
        1 << self.cells.len()
    }

    /// The patterns one move on.
    pub(super) fn after(&self, pattern: u32) -> impl Iterator<Item = u32> {
        set_bits(pattern).map(move |place| pattern ^ self.masks[place])
    }

    /// The patterns one move back, each with the cell (from 1) that was chosen there.
    pub(super) fn before(&self, pattern: u32) -> impl Iterator<Item = (u32, u32)> {
        let closed = !pattern & (self.start() | self.goal());
        let undo = move |place: usize| (pattern ^ self.masks[place], self.cells[place] as u32 + 1);
        set_bits(closed).map(undo)
    }

    /// The pattern at every turn of the ring, with repeats if it is symmetric.
    pub(super) fn turns(&self, pattern: u32) -> impl Iterator<Item = u32> {
        let (length, all) = (self.ring_length(), self.goal());
        let (ring, centre) = (u64::from(pattern & all), pattern & !all);
        let twice = ring << length | ring;
        (0..length / 2).map(move |turn| (twice >> (2 * turn)) as u32 & all | centre)
    }

    /// The one pattern that stands for all of its turns.
    pub(super) fn least_turn(&self, pattern: u32) -> u32 {
        self.turns(pattern).fold(pattern, u32::min)
    }

    fn ring_length(&self) -> usize {
        self.cells.len() - 1
    }
}
