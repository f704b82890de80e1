//! The sets of patterns, up to permuting the cells and inverting a cell in every pattern.
//!
//! A set is a word with a bit for each pattern, and the greatest word stands for its class. Such a
//! word is still the greatest of its own class without its lowest bit, so each size of set grows
//! from the one before (Read's orderly generation), with no record of the sets that were seen.

use rayon::prelude::*;
use starmaze_core::Order;

use super::symmetry::permutations;

/// For each cell, the patterns in which it is 0.
const CLOSED: [u32; 5] = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff];

#[derive(Clone, Copy)]
pub(super) struct Class {
    pub(super) set: u32,
    /// The number of sets that it stands for.
    pub(super) size: u32,
}

pub(super) struct Classes {
    /// For each pattern, its bit under each permutation of the cells.
    permuted: Vec<Vec<u32>>,
}

impl Classes {
    pub(super) const OF_NO_PATTERNS: Class = Class { set: 0, size: 1 };

    /// The order is at most 5.
    pub(super) fn new(order: Order) -> Self {
        let permutations = permutations(order.get() as usize);
        let images = |pattern: u32| {
            let image = |to: &Vec<usize>| -> u32 {
                to.iter().enumerate().map(|(from, to)| (pattern >> from & 1) << to).sum()
            };
            permutations.iter().map(|to| 1 << image(to)).collect()
        };
        Self { permuted: (0..order.corners()).map(images).collect() }
    }

    /// From all the classes of some number of patterns, all those of one more.
    pub(super) fn grown(&self, classes: &[Class]) -> Vec<Class> {
        let children = |&Class { set, .. }: &Class| {
            let below = set.trailing_zeros().min(self.permuted.len() as u32);
            (0..below).filter_map(move |pattern| self.led_by(set | 1 << pattern))
        };
        classes.par_iter().flat_map_iter(children).collect()
    }

    /// The class of `set`, if that is its greatest.
    fn led_by(&self, set: u32) -> Option<Class> {
        let patterns = self.permuted.len();
        let mut images = vec![0; self.permuted[0].len()];
        for pattern in (0..patterns).filter(|pattern| set >> pattern & 1 == 1) {
            images.iter_mut().zip(&self.permuted[pattern]).for_each(|(image, bit)| *image |= bit);
        }
        let mut fixing = 0;
        // A Gray code passes through every choice of inverted cells, one cell at a time.
        for step in patterns..2 * patterns {
            let cell = step.trailing_zeros().min(patterns.ilog2() - 1);
            let (closed, distance) = (CLOSED[cell as usize], 1 << cell);
            let mut is_beaten = false;
            for image in &mut images {
                *image = (*image & closed) << distance | (*image >> distance & closed);
                is_beaten |= *image > set;
                fixing += u32::from(*image == set);
            }
            if is_beaten {
                return None;
            }
        }
        Some(Class { set, size: (patterns * images.len()) as u32 / fixing })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_classes_number_as_published_and_hold_every_set_once() {
        // OEIS A000616.
        for (order, published) in [(3, 22), (4, 402)] {
            let order = Order::new(order).unwrap();
            let classes = Classes::new(order);
            let grown = |level: &Vec<Class>| Some(classes.grown(level)).filter(|it| !it.is_empty());
            let levels = std::iter::successors(Some(vec![Classes::OF_NO_PATTERNS]), grown);
            let sizes: Vec<u32> = levels.flatten().map(|class| class.size).collect();
            assert_eq!((sizes.len(), sizes.iter().sum()), (published, 1u32 << order.corners()));
        }
    }
}
