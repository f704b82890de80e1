//! Counts the keys whose patterns all lie in a given set, without visiting them.
//!
//! The cube is a *core* of all its dimensions but three, doubled three times. A part's table counts
//! the ways to direct its own edges, for each setting of the loose edges that leave it. Two like
//! parts join where the loose edges of one are the inverse of the other's, which is a product of
//! their tables. Sizes are those of order 5, whose core is a square; smaller orders leave zeros.

use std::array;

use starmaze_core::Order;
use wide::{i16x8, i32x4};

use crate::design::numbered_key;

/// A count for each setting of a core's loose edges along one dimension. None exceeds 2^12.
type Line = [i16x8; 2];
/// The counts for two cores that are joined: the high four bits of a setting are the first core's.
type Sheet = [Line; 16];

pub(crate) struct KeysWithinSet {
    core_dimensions: usize,
    /// For each corner of the core and each pattern, the ways to direct the core that show it there.
    showing: Vec<[u16; 4]>,
    /// The setting in which all of a core's loose edges along one dimension leave it.
    all_out: usize,
    /// The settings of two joined cores, in classes that mirrors and inversion permute.
    settings: Vec<Vec<usize>>,
}

impl KeysWithinSet {
    /// The order is 3, 4 or 5.
    pub(crate) fn new(order: Order) -> Self {
        let core_dimensions = order.get() as usize - 3;
        let corners = 1 << core_dimensions;
        let ways: Vec<Vec<u32>> = match Order::new(core_dimensions as u32) {
            Ok(core) => {
                (0..1 << core.digits()).map(|way| numbered_key(core, way).patterns()).collect()
            }
            Err(_) => vec![vec![0]], // a point has no edges to direct
        };
        let mut showing = vec![[0; 4]; corners];
        for (way, patterns) in ways.iter().enumerate() {
            for (corner, &pattern) in patterns.iter().enumerate() {
                showing[corner][pattern as usize] |= 1 << way;
            }
        }
        let all_out = (1 << corners) - 1;
        Self { core_dimensions, showing, all_out, settings: classes_of_settings(all_out * 0x11) }
    }

    /// `set` has a bit for each pattern.
    pub(crate) fn count(&self, set: u32) -> u128 {
        let pair = self.pair(&self.core(set));
        let inverted = |setting: usize| setting ^ (self.all_out * 0x11);
        // A facet is two pairs. Its table is symmetric, so each class meets only those from it on.
        let mut keys = 0;
        for (at, class) in self.settings.iter().enumerate() {
            let near = [class[0], inverted(class[0])].map(|setting| self.facing(&pair[setting]));
            let both_facets = |&far: &usize| {
                u128::from(dot(&near[0], &pair[far]))
                    * u128::from(dot(&near[1], &pair[inverted(far)]))
            };
            let own: u128 = class.iter().map(both_facets).sum();
            let later: u128 = self.settings[at + 1..].iter().flatten().map(both_facets).sum();
            keys += class.len() as u128 * (own + 2 * later);
        }
        keys
    }

    /// The core's table, by its loose edges along the last dimension, the first and the middle one.
    fn core(&self, set: u32) -> [[Line; 16]; 16] {
        let ways_at = |showing: &[u16; 4]| -> [u16; 8] {
            array::from_fn(|loose| {
                let patterns = 0..1 << self.core_dimensions;
                let allowed =
                    patterns.filter(|own| set >> (loose << self.core_dimensions | own) & 1 == 1);
                allowed.fold(0, |ways, own| ways | showing[own])
            })
        };
        let allowed: Vec<[u16; 8]> = self.showing.iter().map(ways_at).collect();
        let mut table = [[Line::default(); 16]; 16];
        for (last, lines) in table.iter_mut().enumerate().take(self.all_out + 1) {
            for (first, line) in lines.iter_mut().enumerate().take(self.all_out + 1) {
                let mut ways: [u16; 16] =
                    array::from_fn(|middle| if middle <= self.all_out { !0 } else { 0 });
                for (corner, allowed) in allowed.iter().enumerate() {
                    let loose = (last >> corner & 1) << 2 | (first >> corner & 1);
                    let (inwards, outwards) = (allowed[loose], allowed[loose | 2]);
                    for (middle, ways) in (0u16..).zip(&mut ways) {
                        *ways &= if middle & 1 << corner == 0 { inwards } else { outwards };
                    }
                }
                *line = bytemuck::cast(ways.map(|ways| ways.count_ones() as i16));
            }
        }
        table
    }

    /// Joins two cores along the first dimension. The table is by the last, then by the middle one.
    fn pair(&self, core: &[[Line; 16]; 16]) -> Vec<Sheet> {
        let mut table = Vec::with_capacity(256);
        for near in core {
            let facing: [[i16; 16]; 16] =
                array::from_fn(|first| bytemuck::cast(near[first ^ self.all_out]));
            let factors: [[i16x8; 16]; 16] = array::from_fn(|middle| {
                array::from_fn(|first| i16x8::splat(facing[first][middle]))
            });
            table.extend(core.iter().map(|far| -> Sheet {
                array::from_fn(|middle| {
                    let add = |[low, high]: Line, (&factor, line): (&i16x8, &Line)| {
                        [low + factor * line[0], high + factor * line[1]]
                    };
                    factors[middle].iter().zip(far).fold(Line::default(), add)
                })
            }));
        }
        table
    }

    /// A part's counts, by the setting that the part on the other side has.
    fn facing(&self, sheet: &Sheet) -> Sheet {
        let counts: &[i16; 256] = bytemuck::cast_ref(sheet);
        let facing: [i16; 256] =
            array::from_fn(|setting| counts[(setting ^ (self.all_out * 0x11)) % 256]);
        bytemuck::cast(facing)
    }
}

/// The sum can reach 2^32, but no lane's part of it passes 2^29.
#[inline(always)]
fn dot(a: &Sheet, b: &Sheet) -> u64 {
    let add = |[low, high]: [i32x4; 2], (a, b): (&Line, &Line)| {
        [low + a[0].dot(b[0]), high + a[1].dot(b[1])]
    };
    let [low, high] = a.iter().zip(b).fold([i32x4::ZERO; 2], add);
    (low + high).to_array().into_iter().map(|lane| u64::from(lane as u32)).sum()
}

/// `edges` has a bit for each corner of two joined cores. Large classes come first, which leaves
/// the fewest products.
fn classes_of_settings(edges: usize) -> Vec<Vec<usize>> {
    let corners = (0..8).filter(|corner| edges >> corner & 1 == 1);
    let class_of = |setting: usize| {
        let mirrored =
            |mirror| corners.clone().map(|at| (setting >> at & 1) << (at ^ mirror)).sum();
        let mut class: Vec<usize> =
            corners.clone().map(mirrored).flat_map(|it: usize| [it, it ^ edges]).collect();
        class.sort_unstable();
        class.dedup();
        (class[0] == setting).then_some(class)
    };
    let settings = (0..=edges).filter(|setting| setting & !edges == 0);
    let mut classes: Vec<_> = settings.filter_map(class_of).collect();
    classes.sort_by_key(|class| std::cmp::Reverse(class.len()));
    classes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_of_order_3_holds_the_keys_that_brute_force_finds() {
        let order = Order::new(3).unwrap();
        let shown =
            |key| numbered_key(order, key).patterns().iter().fold(0, |set, it| set | 1 << it);
        let (shown, within): (Vec<u32>, _) =
            ((0..4096).map(shown).collect(), KeysWithinSet::new(order));
        for set in 0..256 {
            let keys = shown.iter().filter(|&shown| shown & !set == 0).count();
            assert_eq!(within.count(set), keys as u128, "{set:08b}");
        }
    }

    #[test]
    fn the_largest_counts_of_order_5_do_not_overflow() {
        let within = KeysWithinSet::new(Order::new(5).unwrap());
        assert_eq!(within.count(u32::MAX), 1 << 80);
        // A cell that is never open leaves its edges no direction.
        assert_eq!(within.count(0xffff), 0);
    }
}
