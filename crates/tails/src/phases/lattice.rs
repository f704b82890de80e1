//! A key held so that a flip's effect on its coverage, its rarest pattern and its ties is quick to find.

use rand_xoshiro::rand_core::Rng;
use starmaze_core::{Key, Order};
use wide::i16x8;

/// A cell then has at most eight others, which fill one vector.
pub(crate) const MAX_ORDER: u32 = 9;
/// Tables have a fixed size, so that masking an index stands in for a bounds check.
const CORNERS: usize = 1 << MAX_ORDER;
/// What a locked pair adds to [`Shape::bonds`], besides 1 for being tied.
const LOCKED: i16 = 256;

/// The bits of each byte, as numbers.
static BITS: [i16x8; 256] = {
    let (mut table, mut byte) = ([i16x8::ZERO; 256], 0);
    while byte < 256 {
        let (mut bits, mut bit) = ([0; 8], 0);
        while bit < 8 {
            bits[bit] = (byte >> bit & 1) as i16;
            bit += 1;
        }
        table[byte] = i16x8::new(bits);
        byte += 1;
    }
    table
};

/// All that a walk's weights and walls depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shape {
    pub(super) coverage: usize,
    /// The corners that show the rarest pattern. It stays 1 in a lattice that does not follow it.
    pub(super) rarest: usize,
    bonds: i16,
}

impl Shape {
    /// Pairs of cells whose correlation over the corners exceeds 0.6 in size.
    pub(super) fn tied_pairs(self) -> u32 {
        (self.bonds & (LOCKED - 1)) as u32
    }

    /// Pairs of cells that are alike at every corner, or opposite at every corner.
    pub(super) fn locked_pairs(self) -> u32 {
        (self.bonds >> LOCKED.ilog2()) as u32
    }
}

/// A flip that has been weighed, and not yet made.
pub(super) struct Flip {
    corner: usize,
    cell: usize,
    overlaps: i16x8,
    pub(super) shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lattice {
    order: Order,
    follows_rarest: bool,
    patterns: [u16; CORNERS],
    /// How many corners show each pattern. Neighbours differ, so it is at most half of them.
    showing: [u16; CORNERS],
    /// How many patterns show at 0, 1, 2... corners, if the rarest is followed.
    shown: [u16; CORNERS],
    /// For each cell and each other one: the corners where they agree, less the rest, over 4.
    overlaps: [i16x8; MAX_ORDER as usize],
    /// The greatest overlap of cells that are not tied, and that of cells that are locked.
    limits: [i16x8; 2],
    pub(super) shape: Shape,
}

impl Lattice {
    pub(super) fn of(key: &Key, follows_rarest: bool) -> Self {
        let mut patterns = [0; CORNERS];
        patterns.iter_mut().zip(key.patterns()).for_each(|(to, from)| *to = from as u16);
        Self::with(key.order(), patterns, follows_rarest)
    }

    /// Draws a key fairly from those whose first `cells` cells are alike at every corner.
    pub(super) fn locked(order: Order, cells: u32, random: &mut impl Rng) -> Self {
        let (mut patterns, group) = ([0; CORNERS], (1 << cells) - 1);
        for corner in 0..order.corners() as usize {
            let mut pattern = (random.next_u32() % order.corners()) as u16;
            for along in (0..order.get()).map(|cell| 1 << cell).filter(|it| corner & it != 0) {
                pattern = pattern & !(along as u16) | !patterns[corner ^ along] & along as u16;
            }
            // The group follows a cell that an earlier corner has settled, if there is one.
            let leader = (corner as u16 & group).max(1).ilog2();
            patterns[corner] =
                if pattern >> leader & 1 == 1 { pattern | group } else { pattern & !group };
        }
        Self::with(order, patterns, true)
    }

    fn with(order: Order, patterns: [u16; CORNERS], follows_rarest: bool) -> Self {
        let corners = order.corners() as usize;
        let (mut showing, mut shown) = ([0; CORNERS], [0; CORNERS]);
        patterns[..corners].iter().for_each(|&pattern| showing[usize::from(pattern)] += 1);
        let counts = || showing[..corners].iter().map(|&count| usize::from(count));
        let mut shape =
            Shape { coverage: counts().filter(|&it| it > 0).count(), rarest: 1, bonds: 0 };
        if follows_rarest {
            counts().for_each(|count| shown[count] += 1);
            shape.rarest = counts().filter(|&count| count > 0).min().unwrap_or(1);
        }
        let quarter = corners as i16 / 4;
        let limits = [quarter * 3 / 5, quarter].map(i16x8::splat);
        let mut overlaps = [i16x8::ZERO; MAX_ORDER as usize];
        let others = BITS[corners / 2 - 1];
        for (cell, overlaps) in overlaps.iter_mut().enumerate().take(order.get() as usize) {
            let differing = patterns[..corners].iter().fold(i16x8::ZERO, |sum, &pattern| {
                sum + but(cell, if pattern >> cell & 1 == 1 { !pattern } else { pattern })
            });
            *overlaps = (limits[1] - (differing >> 1)) * others;
        }
        shape.bonds = overlaps.iter().map(|&row| bonds(row, limits).reduce_add()).sum::<i16>() / 2;
        Self { order, follows_rarest, patterns, showing, shown, overlaps, limits, shape }
    }

    pub(super) fn key(&self) -> Key {
        key_of(self.order, |corner| self.patterns[corner].into())
    }

    /// What turning the edge of `corner` along `cell` would do.
    #[inline(always)]
    pub(super) fn weigh(&self, corner: usize, cell: usize) -> Flip {
        let along = 1 << cell;
        let (here, there) =
            (self.patterns[corner % CORNERS], self.patterns[(corner ^ along) % CORNERS]);
        let (open, shut) =
            if usize::from(here) & along != 0 { (here, there) } else { (there, here) };
        let before = self.overlaps[cell];
        let overlaps = before + but(cell, shut) - but(cell, open);
        let mut shape = self.shape;
        shape.bonds += (bonds(overlaps, self.limits) - bonds(before, self.limits)).reduce_add();
        // The ends differ along the edge, so four patterns are in play unless the ends trade theirs.
        let [open, shut] = [open, shut].map(usize::from);
        if open ^ shut != along {
            let showing = |pattern: usize| usize::from(self.showing[pattern % CORNERS]);
            let (a, b, x, y) =
                (showing(open), showing(shut), showing(open ^ along), showing(shut ^ along));
            let count = |one, other, of| usize::from(one == of) + usize::from(other == of);
            shape.coverage = shape.coverage + count(x, y, 0) - count(a, b, 1);
            if self.follows_rarest {
                // A pattern that is emptied wraps round, and so does not count.
                let of_the_four = a.wrapping_sub(2).min(b.wrapping_sub(2)).min(x).min(y) + 1;
                let is_shown_by_no_other = |corners: usize| {
                    usize::from(self.shown[corners % CORNERS])
                        == count(a, b, corners) + count(x, y, corners)
                };
                while is_shown_by_no_other(shape.rarest) && shape.rarest < of_the_four {
                    shape.rarest += 1;
                }
                shape.rarest = shape.rarest.min(of_the_four);
            }
        }
        Flip { corner, cell, overlaps, shape }
    }

    #[inline(always)]
    pub(super) fn make(&mut self, Flip { corner, cell, overlaps, shape }: Flip) {
        for end in [corner % CORNERS, (corner ^ 1 << cell) % CORNERS] {
            let old = self.patterns[end];
            self.patterns[end] ^= 1 << cell;
            self.show(old, -1);
            self.show(old ^ 1 << cell, 1);
        }
        self.overlaps[cell] = overlaps;
        for (lane, overlap) in overlaps.to_array().into_iter().enumerate() {
            let is_later = usize::from(lane >= cell);
            self.overlaps[lane + is_later].as_mut_array()[(cell + is_later - 1) % 8] = overlap;
        }
        self.shape = shape;
    }

    #[inline(always)]
    fn show(&mut self, pattern: u16, change: i16) {
        let showing = &mut self.showing[usize::from(pattern) % CORNERS];
        let before = std::mem::replace(showing, showing.wrapping_add_signed(change));
        if self.follows_rarest {
            self.shown[usize::from(before) % CORNERS] -= 1;
            self.shown[usize::from(*showing) % CORNERS] += 1;
        }
    }

    /// `cell`, and the cells tied to it more strongly than `strength`, which runs from 0 to 2^16.
    pub(super) fn group(&self, cell: usize, strength: u16) -> usize {
        let [tied, locked] = self.limits.map(|limit| i32::from(limit.to_array()[0]));
        let least = tied + (((locked - tied) * i32::from(strength)) >> 16);
        let lanes = self.overlaps[cell].to_array().into_iter().enumerate();
        let strong = lanes.filter(|&(_, overlap)| i32::from(overlap.abs()) > least);
        strong.fold(1 << cell, |group, (lane, _)| group | 1 << (lane + usize::from(lane >= cell)))
    }

    /// Turns every edge of the subcube that the cells of `group` span through `corner`.
    pub(super) fn invert(&mut self, corner: usize, group: usize) {
        let mut within = group;
        while within != 0 {
            let mut cells = within;
            while cells != 0 {
                self.make(self.weigh(corner & !group | within, cells.trailing_zeros() as usize));
                cells &= cells - 1;
            }
            within = (within - 1) & group;
        }
    }
}

/// The key whose corners have these patterns.
pub(super) fn key_of(order: Order, pattern: impl Fn(usize) -> usize) -> Key {
    let per_dimension = order.edges_per_dimension();
    Key::from_fn(order, |digit| {
        let (along, place) = (1 << (digit >> per_dimension.ilog2()), digit & (per_dimension - 1));
        pattern(place + (place & !(along - 1))) & along != 0
    })
}

/// The cells of a pattern but for `cell`, as 0 or 1.
#[inline(always)]
fn but(cell: usize, pattern: u16) -> i16x8 {
    let below = (1 << cell) - 1;
    BITS[usize::from((pattern & below | pattern >> 1 & !below) as u8)]
}

#[inline(always)]
fn bonds(overlaps: i16x8, [tied, locked]: [i16x8; 2]) -> i16x8 {
    let size = overlaps.abs();
    size.simd_gt(tied) & i16x8::splat(1) | size.simd_eq(locked) & i16x8::splat(LOCKED)
}
