//! A key held so that the effect of turning one edge round takes a few operations to find.

use starmaze_core::{Key, Order};

use crate::target::MAX_ORDER;

/// Tables have a fixed size, so that masking an index stands in for a bounds check.
const CORNERS: usize = 1 << MAX_ORDER;

/// An edge, named by either of its ends.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) corner: u16,
    /// The one bit in which its ends differ.
    pub(crate) along: u16,
}

struct Table([u16; CORNERS]);

impl std::ops::Index<u16> for Table {
    type Output = u16;

    #[inline(always)]
    fn index(&self, at: u16) -> &u16 {
        &self.0[usize::from(at) % CORNERS]
    }
}

impl std::ops::IndexMut<u16> for Table {
    #[inline(always)]
    fn index_mut(&mut self, at: u16) -> &mut u16 {
        &mut self.0[usize::from(at) % CORNERS]
    }
}

/// The pattern of every corner.
pub(crate) struct Cube {
    order: Order,
    patterns: Table,
}

impl Cube {
    fn of(key: &Key) -> Self {
        let mut patterns = Table([0; CORNERS]);
        for (corner, pattern) in (0..).zip(key.patterns()) {
            patterns[corner] = pattern as u16;
        }
        Self { order: key.order(), patterns }
    }

    #[inline(always)]
    pub(crate) fn digit(&self, Edge { corner, along }: Edge) -> bool {
        (self.patterns[corner] ^ corner) & along != 0
    }

    pub(crate) fn key(&self) -> Key {
        let per_dimension = self.order.edges_per_dimension();
        Key::from_fn(self.order, |j| {
            let (along, place) =
                (1 << (j >> per_dimension.ilog2()), (j & (per_dimension - 1)) as u16);
            let below = place & (along - 1);
            self.digit(Edge { corner: below | (place - below) << 1, along })
        })
    }

    #[inline(always)]
    fn ends(&self, Edge { corner, along }: Edge) -> (u16, u16) {
        (self.patterns[corner], self.patterns[corner ^ along])
    }

    #[inline(always)]
    fn flip(&mut self, Edge { corner, along }: Edge) {
        self.patterns[corner] ^= along;
        self.patterns[corner ^ along] ^= along;
    }
}

/// A measure as a function of a key that changes one edge at a time.
pub(crate) trait Tracker {
    fn of(key: &Key) -> Self;
    fn cube(&self) -> &Cube;
    /// What turning the edge round would add to the measure.
    fn change(&self, edge: Edge) -> isize;
    fn flip(&mut self, edge: Edge);
}

pub(crate) struct Coverage {
    cube: Cube,
    /// How many corners show each pattern.
    showing: Table,
}

impl Tracker for Coverage {
    fn of(key: &Key) -> Self {
        let (cube, mut showing) = (Cube::of(key), Table([0; CORNERS]));
        for corner in 0..key.order().corners() as u16 {
            showing[cube.patterns[corner]] += 1;
        }
        Self { cube, showing }
    }

    fn cube(&self) -> &Cube {
        &self.cube
    }

    #[inline(always)]
    fn change(&self, edge: Edge) -> isize {
        let (a, b) = self.cube.ends(edge);
        let gain = |old: u16| {
            isize::from(self.showing[old ^ edge.along] == 0) - isize::from(self.showing[old] == 1)
        };
        // The ends differ along the edge, so four patterns are in play unless the ends trade theirs.
        (gain(a) + gain(b)) * isize::from(a ^ b != edge.along)
    }

    #[inline(always)]
    fn flip(&mut self, edge: Edge) {
        let (a, b) = self.cube.ends(edge);
        for old in [a, b] {
            self.showing[old] -= 1;
            self.showing[old ^ edge.along] += 1;
        }
        self.cube.flip(edge);
    }
}

pub(crate) struct Cycles(Cube);

impl Tracker for Cycles {
    fn of(key: &Key) -> Self {
        Self(Cube::of(key))
    }

    fn cube(&self) -> &Cube {
        &self.0
    }

    #[inline(always)]
    fn change(&self, edge: Edge) -> isize {
        let (here, there) = self.0.ends(edge);
        // Bit `d` of each mask speaks of the face that the edge spans with dimension `d`.
        let mut opposite_runs_out = 0;
        for d in 0..self.0.order.get() {
            let beside = self.0.patterns[edge.corner ^ 1 << d];
            opposite_runs_out |= u16::from(beside & edge.along != 0) << d;
        }
        let faces = |mask: u16| (mask & !edge.along).count_ones() as isize;
        let closed_by_running_in = faces(here & opposite_runs_out & !there);
        let closed_by_running_out = faces(there & !opposite_runs_out & !here);
        let gain = closed_by_running_in - closed_by_running_out;
        if here & edge.along != 0 { gain } else { -gain }
    }

    #[inline(always)]
    fn flip(&mut self, edge: Edge) {
        self.0.flip(edge);
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};
    use starmaze_core::{Dice, Measure, Measures, Probability, Score};

    use super::*;

    fn follows_the_reference<L: Tracker>(measure: Measure) {
        let value = |key: &Key| Score::of(key, Measures::PLAIN)[measure] as isize;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for n in 2..=MAX_ORDER {
            let order = Order::new(n).unwrap();
            for p in [0.5, 0.95] {
                let mut key = Dice::new(order, Probability::new(p).unwrap(), 1).key(0);
                let mut tracker = L::of(&key);
                assert_eq!(tracker.cube().key(), key);
                for _ in 0..150 {
                    let corner = (random.next_u32() % order.corners()) as u16;
                    let edge = Edge { corner, along: 1 << (random.next_u32() % n) };
                    let (change, digit) = (tracker.change(edge), tracker.cube().digit(edge));
                    tracker.flip(edge);
                    let flipped = tracker.cube().key();
                    let changed = key.digits().zip(flipped.digits()).filter(|(a, b)| a != b);
                    assert!(changed.map(|(old, _)| old).eq([digit]), "{key} to {flipped}");
                    assert_eq!(change, value(&flipped) - value(&key), "{key} to {flipped}");
                    key = flipped;
                }
            }
        }
    }

    #[test]
    fn a_flip_changes_coverage_as_the_reference_says() {
        follows_the_reference::<Coverage>(Measure::Coverage);
    }

    #[test]
    fn a_flip_changes_cycles_as_the_reference_says() {
        follows_the_reference::<Cycles>(Measure::Cycles);
    }
}
