//! Cycles of sliced keys: three exclusive-ors for each face.

use crate::bits::{BitCounter, insert_zero, is_cycle};
use crate::simd::Vector;

/// The edges along one dimension of a cube, paired up across a second dimension.
#[derive(Clone, Copy)]
struct Sides<'a, V> {
    digits: &'a [V],
    /// The bit of the edge number that stands for the second dimension.
    across: usize,
}

impl<'a, V> Sides<'a, V> {
    /// The near and far edges of the faces from `first` on. Those of face `first + k` are at
    /// `insert_zero(k, NEAR)`, for `k` below 16, where `NEAR` is the lesser of `across` and 4.
    #[inline(always)]
    fn sixteen<const NEAR: usize>(self, first: usize) -> [&'a [V]; 2] {
        let edges = &self.digits[insert_zero(first, self.across)..];
        let (far, span) =
            (if NEAR < 4 { 1 << NEAR } else { 1 << self.across }, insert_zero(15, NEAR) + 1);
        [&edges[..span], &edges[far..][..span]]
    }
}

#[inline(always)]
pub(super) fn count<V: Vector>(n: usize, digits: &[V], counter: &mut BitCounter<V>) {
    let edges = 1 << (n - 1);
    for j in 1..n {
        for i in 0..j {
            let along_i = Sides { digits: &digits[i * edges..][..edges], across: j - 1 };
            let along_j = Sides { digits: &digits[j * edges..][..edges], across: i };
            // With the offsets within sixteen faces known at compile time, a face needs no
            // index arithmetic and no bounds check.
            macro_rules! with_constant_offsets {
                ($(($i:literal, $j:literal))*) => {
                    match (along_i.across.min(4), along_j.across.min(4)) {
                        $(($i, $j) if edges >= 32 => by_sixteens::<V, $i, $j>(along_i, along_j, counter),)*
                        _ => one_by_one(along_i, along_j, counter),
                    }
                };
            }
            with_constant_offsets! {
                (0, 0) (1, 0) (1, 1) (2, 0) (2, 1) (2, 2) (3, 0) (3, 1) (3, 2) (3, 3)
                (4, 0) (4, 1) (4, 2) (4, 3) (4, 4)
            }
        }
    }
}

#[inline(always)]
fn one_by_one<V: Vector>(along_i: Sides<V>, along_j: Sides<V>, counter: &mut BitCounter<V>) {
    let mut cycles = [V::zeroed(); 8];
    for (face, cycle) in cycles[..along_i.digits.len() / 2].iter_mut().enumerate() {
        let (a, c) = (insert_zero(face, along_i.across), insert_zero(face, along_j.across));
        let (b, d) = (a + (1 << along_i.across), c + (1 << along_j.across));
        *cycle =
            is_cycle(along_i.digits[a], along_i.digits[b], along_j.digits[c], along_j.digits[d]);
    }
    counter.add_each(
        8,
        #[inline(always)]
        |face| cycles[face],
    );
}

#[inline(always)]
fn by_sixteens<V: Vector, const I: usize, const J: usize>(
    along_i: Sides<V>,
    along_j: Sides<V>,
    counter: &mut BitCounter<V>,
) {
    counter.add_sixteens(
        along_i.digits.len() / 32,
        #[inline(always)]
        |sixteen| (along_i.sixteen::<I>(16 * sixteen), along_j.sixteen::<J>(16 * sixteen)),
        #[inline(always)]
        |([a, b], [c, d]), k| {
            let (on_i, on_j) = (insert_zero(k, I), insert_zero(k, J));
            is_cycle(a[on_i], b[on_i], c[on_j], d[on_j])
        },
    );
}
