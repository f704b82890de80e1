//! Cycles of sliced keys: three exclusive-ors for each face.
//!
//! This takes the faces of two dimensions at a time, but for those that [`cubes`] takes.

use super::cubes;
use super::layout::{Counter, stride};
use crate::bits::{insert_zero, is_cycle};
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
pub(super) fn count<V: Vector>(n: usize, digits: &[V], counter: &mut Counter<V>) {
    match n {
        1 => {}
        2 => count_small::<V, 2>(digits, counter),
        3 => count_small::<V, 3>(digits, counter),
        4 => count_small::<V, 4>(digits, counter),
        5 => count_small::<V, 5>(digits, counter),
        _ => count_large(n, digits, counter),
    }
}

/// The digits of each face of an order up to 5, as [`is_cycle`] takes them, and how many faces.
const fn list_faces(n: usize) -> ([[usize; 4]; 80], usize) {
    let (mut faces, mut count) = ([[0; 4]; 80], 0);
    let (edges, mut entry) = (1 << (n - 1), 0);
    while entry < n * n * edges / 2 {
        let (i, j, face) = (entry % n, entry / n % n, entry / n / n);
        if i < j {
            let (a, c) = (i * edges + insert_zero(face, j - 1), j * edges + insert_zero(face, i));
            faces[count] = [a, a + (1 << (j - 1)), c, c + (1 << i)];
            count += 1;
        }
        entry += 1;
    }
    (faces, count)
}

/// Up to order 5 two dimensions have fewer than sixteen faces, so all the faces form one list.
#[inline(always)]
fn count_small<V: Vector, const N: usize>(digits: &[V], counter: &mut Counter<V>) {
    let (faces, count) = const { &list_faces(N) };
    let digits = &digits[..N << (N - 1)];
    unrolled!(sixteen < list_faces(N).1.div_ceil(16) => {
        counter.add_each(
            (count - 16 * sixteen).min(16),
            #[inline(always)]
            |k| {
                let [a, b, c, d] = faces.as_chunks::<16>().0[sixteen][k];
                is_cycle(digits[a], digits[b], digits[c], digits[d])
            },
        );
    });
}

#[inline(always)]
fn count_large<V: Vector>(n: usize, digits: &[V], counter: &mut Counter<V>) {
    let (edges, stride) = (1 << (n - 1), stride::<V>(n));
    let counted = if const { V::HAS_TERNARY_LOGIC } || n < cubes::LEAST_ORDER {
        [0; 16]
    } else {
        cubes::count(n, digits, counter)
    };
    for (j, counted) in counted[..n].iter().enumerate() {
        for i in (0..j).filter(|i| counted >> i & 1 == 0) {
            let along_i = Sides { digits: &digits[i * stride..][..edges], across: j - 1 };
            let along_j = Sides { digits: &digits[j * stride..][..edges], across: i };
            // With the offsets within sixteen faces known at compile time, a face needs no
            // index arithmetic and no bounds check.
            macro_rules! with_constant_offsets {
                ($(($i:literal, $j:literal))*) => {
                    match (along_i.across.min(4), along_j.across.min(4)) {
                        $(($i, $j) => by_sixteens::<V, $i, $j>(along_i, along_j, counter),)*
                        _ => unreachable!("dimension {i} is below {j}"),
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
fn by_sixteens<V: Vector, const I: usize, const J: usize>(
    along_i: Sides<V>,
    along_j: Sides<V>,
    counter: &mut Counter<V>,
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
