//! Sorts each narrow lane of a list of vectors. A comparator is a minimum and a maximum.
//!
//! The list is laid out as sixteen rows of `WIDTH` entries. Its rows are sorted, and so are its
//! columns; whichever comes second leaves the other sorted. Then the columns merge, two into one.
//!
//! Take every s-th column. Below any bound, each row has as many entries in the even ones among
//! those as in the odd ones, or one more. So two columns that are to be merged are never more than
//! sixteen entries out of step, however long they are, and [`weave`] merges them in one pass.
//!
//! A whole sort is [`sort_run`] on each run, [`merge_runs`], and one last weave. That is left to
//! the caller, who may not need the result stored. A *run* is a row, or a column if that is longer.

use crate::simd::{Vector, reload};

/// Puts the lesser of each two entries first.
macro_rules! compare {
    ($x:ident: $(($i:expr, $j:expr))*) => {$(
        ($x[$i], $x[$j]) = $x[$i].min_max::<BITS>($x[$j]);
    )*};
}

/// The length of a run. `WIDTH` is 8, 16, 32 or 64.
pub(super) const fn run_length(width: usize) -> usize {
    if width < 16 { 16 } else { width }
}

/// Sorts the `given` entries into a run, and may spoil them.
#[inline(always)]
pub(super) fn sort_run<V: Vector, const BITS: usize, const WIDTH: usize>(
    given: &mut [V],
    run: &mut [V],
) {
    let (given, run) = (&mut given[..run_length(WIDTH)], &mut run[..run_length(WIDTH)]);
    if const { WIDTH <= 16 } {
        return sort_few::<V, BITS, 16>(|i| given[i], run, 1);
    }
    // A longer run is itself a list of sixteen rows. Rows of two are sorted as their columns load.
    if const { WIDTH == 32 } {
        unrolled!(COLUMN in [0, 1] => {
            sort_few::<V, BITS, 16>(
                #[inline(always)]
                |i| <[V; 2]>::from(given[2 * i].min_max::<BITS>(given[2 * i + 1]))[COLUMN],
                &mut run[COLUMN..],
                2,
            );
            reload();
        });
    } else {
        for four in given.as_chunks_mut::<4>().0 {
            let held = *four;
            sort_few::<V, BITS, 4>(|i| held[i], four, 1);
        }
        for column in 0..4 {
            sort_few::<V, BITS, 16>(|i| given[column + 4 * i], &mut run[column..], 4);
        }
        weave_in_place::<V, BITS, 2>(run);
    }
    weave_in_place::<V, BITS, 1>(run);
}

/// Sorts 4, 8 or 16 entries into every `step`-th place of `out`, by Batcher's networks and by
/// Green's. No smaller ones are known.
#[inline(always)]
fn sort_few<V: Vector, const BITS: usize, const LENGTH: usize>(
    entry: impl Fn(usize) -> V,
    out: &mut [V],
    step: usize,
) {
    let mut x = [V::zeroed(); 16];
    // Each line loads, compares and stores. Loads or stores in one lump would leave the ALUs idle.
    macro_rules! network {
        ($([$($loaded:literal)*] $(($i:literal, $j:literal))* [$($stored:literal)*];)*) => {{$(
            $(x[$loaded] = entry($loaded);)*
            compare!(x: $(($i, $j))*);
            $(out[$stored * step] = x[$stored];)*
        )*}};
    }
    match LENGTH {
        4 => network! { [0 1 2 3] (0, 1) (2, 3) (0, 2) (1, 3) (1, 2) [0 1 2 3]; },
        8 => network! {
            [0 1 2 3] (0, 1) (2, 3) (0, 2) (1, 3) (1, 2) [];
            [4 5 6 7] (4, 5) (6, 7) (4, 6) (5, 7) (5, 6) (0, 4) (3, 7) [0 7];
            [] (1, 5) (2, 6) (2, 4) (3, 5) (1, 2) [1 2];
            [] (3, 4) (5, 6) [3 4 5 6];
        },
        _ => network! {
            [0 1 2 3] (0, 1) (2, 3) (0, 2) (1, 3) [];
            [4 5 6 7] (4, 5) (6, 7) (4, 6) (5, 7) (0, 4) (1, 5) (2, 6) (3, 7) [];
            [8 9 10 11] (8, 9) (10, 11) (8, 10) (9, 11) [];
            [12 13] (12, 13) [];
            [14 15] (14, 15) (12, 14) (8, 12) (0, 8) [0];
            [] (13, 15) (11, 15) (7, 15) [15];
            [] (9, 13) (10, 14) (1, 9) (2, 10) (3, 11) (4, 12) (5, 13) (6, 14) [];
            [] (5, 10) (6, 9) (3, 12) (13, 14) (7, 11) (1, 2) (4, 8) (1, 4) [1];
            [] (7, 13) (2, 8) (11, 14) [14];
            [] (5, 6) (9, 10) (2, 4) [2];
            [] (11, 13) [13];
            [] (3, 8) (7, 12) (6, 8) (10, 12) (3, 5) (7, 9) (3, 4) [3 4];
            [] (5, 6) [5];
            [] (7, 8) (9, 10) [10];
            [] (11, 12) [11 12];
            [] (6, 7) [6 7];
            [] (8, 9) [8 9];
        },
    }
}

/// Merges a list's sorted runs, which start `stride` apart, all but for the last [`weave`].
#[inline(always)]
pub(super) fn merge_runs<V: Vector, const BITS: usize, const WIDTH: usize>(
    runs: &[V],
    stride: usize,
    out: &mut [V],
) {
    let (length, out) = (run_length(WIDTH), &mut out[..16 * WIDTH]);
    let runs = &runs[..(out.len() / length - 1) * stride + length];
    let across = |first: usize| move |run: usize| runs[first + run * stride];
    let half = WIDTH / 2;
    if const { WIDTH < 16 } {
        for (i, row) in out.chunks_exact_mut(WIDTH).enumerate() {
            sort_few::<V, BITS, WIDTH>(across(i), row, 1);
        }
        // The columns of rows this short overlap too often for seams.
        weave_in_place::<V, BITS, 4>(out);
    } else {
        // The right half of the columns goes under the left half.
        for (side, out) in out.chunks_exact_mut(16 * half).enumerate() {
            for column in 0..half {
                sort_few::<V, BITS, 16>(across(side % 2 * half + column), &mut out[column..], half);
            }
        }
        for column in 0..half {
            close_seam::<V, BITS>(&mut out[column..][..=31 * half], half);
        }
    }
    unrolled!(STEP in [16, 8, 4, 2] => {
        if const { STEP <= WIDTH / 4 } {
            weave_in_place::<V, BITS, STEP>(out);
        }
    });
}

/// Merges two sorted columns that follow each other in every `step`-th entry of `list`.
///
/// The columns come from half a row apart, so they hardly overlap. For fair dice at order 9, comparing the
/// four entries at the seam sorts every lane 98 times in 100. The rest get a whole merge.
#[inline(always)]
fn close_seam<V: Vector, const BITS: usize>(list: &mut [V], step: usize) {
    let at = |i: usize| list[i * step];
    let mut x = [at(13), at(14), at(15), at(16), at(17), at(18)];
    compare!(x: (2, 3) (1, 2) (3, 4));
    let mut unsorted = V::zeroed();
    for [a, b] in [[x[0], x[1]], [x[2], x[3]], [x[4], x[5]]] {
        unsorted = unsorted | a ^ a.min_max::<BITS>(b).0;
    }
    if unsorted.is_zero() {
        for i in 1..5 {
            list[(13 + i) * step] = x[i];
        }
    } else {
        weave_columns::<V, BITS>(list, step);
    }
}

/// What [`close_seam`] does, for any overlap.
#[cold]
fn weave_columns<V: Vector, const BITS: usize>(list: &mut [V], step: usize) {
    V::compiled(
        #[inline(always)]
        || {
            let mut both = [V::zeroed(); 32];
            for (i, entry) in both.iter_mut().enumerate() {
                *entry = list[(i / 2 + i % 2 * 16) * step];
            }
            weave_in_place::<V, BITS, 1>(&mut both);
            for (i, &entry) in both.iter().enumerate() {
                list[i * step] = entry;
            }
        },
    )
}

/// Given that entries `2 * STEP` apart are in order, puts those `STEP` apart in order.
pub(super) fn weave_in_place<V: Vector, const BITS: usize, const STEP: usize>(list: &mut [V]) {
    V::compiled(
        #[inline(always)]
        || {
            for column in 0..STEP {
                weave::<V, BITS, STEP>(list.as_chunks_mut().0, column, |place, entry| {
                    *place = entry
                });
            }
        },
    )
}

/// Merges the even entries of a column with the odd ones. Each lot must be sorted, and below any
/// bound there must be from 0 to 16 more even entries than odd ones. It is then enough to compare
/// each odd entry with the even ones 8, 4, 2 and 1 ahead, which stay in registers.
///
/// `emit` gets the entries in rising order from the second, each with its place.
#[inline(always)]
pub(super) fn weave<V: Vector, const BITS: usize, const STEP: usize>(
    mut rows: &mut [[V; STEP]],
    column: usize,
    mut emit: impl FnMut(&mut V, V),
) {
    assert!(rows.len() >= 16);
    // A ring of eight even entries, and then the odd one.
    let mut x = [V::zeroed(); 9];
    const ODD: usize = 8;
    for k in 1..8 {
        x[k] = rows[2 * k][column];
    }
    while rows.len() >= 32 {
        unrolled!(K in [0, 1, 2, 3, 4, 5, 6, 7] => {
            (x[ODD], x[K]) = (rows[2 * K + 1][column], rows[2 * K + 16][column]);
            compare!(x: (ODD, K) (ODD, (K + 4) % 8) (ODD, (K + 2) % 8) (ODD, (K + 1) % 8));
            emit(&mut rows[2 * K + 1][column], x[ODD]);
            emit(&mut rows[2 * K + 2][column], x[(K + 1) % 8]);
        });
        rows = &mut rows[16..];
    }
    // The last sixteen entries have fewer ahead of them.
    unrolled!(K in [0, 1, 2, 3, 4, 5, 6] => {
        x[ODD] = rows[2 * K + 1][column];
        for ahead in [K + 4, K + 2, K + 1] {
            if ahead < 8 {
                compare!(x: (ODD, ahead));
            }
        }
        emit(&mut rows[2 * K + 1][column], x[ODD]);
        emit(&mut rows[2 * K + 2][column], x[K + 1]);
    });
    let last = rows[15][column];
    emit(&mut rows[15][column], last);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Scalar;
    use crate::stream::Generator;

    /// A network that sorts all lists of zeros and ones sorts every list.
    #[test]
    fn the_small_networks_sort_every_list_of_zeros_and_ones() {
        fn check<const LENGTH: usize>() {
            for bits in 0..1u32 << LENGTH {
                let mut out = [Scalar(0); LENGTH];
                sort_few::<_, 16, LENGTH>(|i| Scalar(bits >> i & 1), &mut out, 1);
                let zeros = LENGTH - bits.count_ones() as usize;
                assert!((0..LENGTH).all(|i| out[i].0 == u32::from(i >= zeros)), "{bits:b}");
            }
        }
        check::<4>();
        check::<8>();
        check::<16>();
    }

    /// Rows that are all alike put columns as far out of step as they can be. Rows that differ
    /// widely overlap at the seams, and those between pass a seam's check or only just fail it.
    #[test]
    fn whole_lists_are_sorted_however_their_rows_differ() {
        fn check<const WIDTH: usize>() {
            let mut random = Generator([1, 2, 3, 4].map(Scalar));
            let mut below = |bound: u32| (random.draw().0 >> 8) % bound;
            for trial in 0..600 {
                let spread = [1, 150, 300, 450, 600, 5000][trial % 6];
                let mut given = Vec::new();
                for _ in 0..16 {
                    let least = below(spread);
                    let ramp = (0..WIDTH as u32)
                        .map(|i| least + (i * 5 % WIDTH as u32) * 512 / WIDTH as u32);
                    given.extend(ramp.map(|value| Scalar((value + below(16)) >> (trial % 7))));
                }
                let mut expected: Vec<_> = given.iter().map(|entry| entry.0).collect();
                expected.sort_unstable();
                let (mut runs, mut sorted) = (given.clone(), given.clone());
                let length = run_length(WIDTH);
                for (given, run) in given.chunks_mut(length).zip(runs.chunks_mut(length)) {
                    sort_run::<_, 16, WIDTH>(given, run);
                }
                merge_runs::<_, 16, WIDTH>(&runs, length, &mut sorted);
                weave_in_place::<_, 16, 1>(&mut sorted);
                assert!(sorted.iter().map(|entry| entry.0).eq(expected), "{WIDTH}, trial {trial}");
            }
        }
        check::<8>();
        check::<16>();
        check::<32>();
        check::<64>();
    }
}
