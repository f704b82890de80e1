//! Random landscapes, one in each lane. `starmaze_core` has the plain form.

use starmaze_core::Landscape;

use crate::bits::insert_zero;
use crate::simd::Vector;
use crate::stream::{Generator, Schedule};

/// Edges are compared 32 at a time, so even the smallest cube needs room for their corners.
pub(crate) const LEAST_CORNERS: usize = 64;

/// Fills `keys` with the keys from index `first`. `noise` has a place for each corner.
#[inline(always)]
pub(crate) fn make<V: Vector>(
    landscape: Landscape,
    schedule: &Schedule,
    first: u64,
    keys: &mut [V],
    noise: &mut [V],
) {
    let (order, rise) = (landscape.order(), landscape.threshold());
    let parts = noise[..order.corners() as usize].chunks_mut(Landscape::CORNERS_IN_A_PART);
    for (part, corners) in (0..).zip(parts) {
        let [mut generator] = Generator::team(schedule, first, part);
        for corner in corners {
            *corner = generator.draw();
        }
    }
    let edges = order.edges_per_dimension();
    let real_edges = V::splat(u32::MAX >> 32usize.saturating_sub(edges));
    keys.fill(V::zeroed());
    for d in 0..order.get() as usize {
        for edge in (0..edges).step_by(32) {
            let (lower, j) = (&noise[insert_zero(edge, d)..], d * edges + edge);
            unrolled!(D < 6 => {
                if D == d.min(5) {
                    let word = run_uphill::<V, D>(lower, &lower[1 << d..], rise) & real_edges;
                    keys[j / 32] = keys[j / 32] | word << (j % 32) as u32;
                }
            });
        }
    }
}

/// The digits of 32 edges along dimension `D`, given the noise from the first one's two corners on.
/// From dimension 5 up, they all have their corners in a row.
#[inline(always)]
fn run_uphill<V: Vector, const D: usize>(lower: &[V], upper: &[V], rise: u32) -> V {
    let (lower, upper) = (&lower[..=insert_zero(31, D)], &upper[..=insert_zero(31, D)]);
    let mut word = V::zeroed();
    for first in [0, 8, 16, 24] {
        let mut byte = V::zeroed();
        unrolled!(BIT < 8 => {
            let corner = insert_zero(first + BIT, D);
            byte = byte | lower[corner].zip_with(upper[corner], |lower, upper| {
                u32::from(lower <= upper.saturating_add(rise)) << BIT
            });
        });
        word = word | byte << first as u32;
    }
    word
}
