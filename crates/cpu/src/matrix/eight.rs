//! How eight keys lie in vectors, one in each 8×8 matrix.
//!
//! A *word* is one matrix: 64 digits of one dimension. The six bits of a position in it stand for
//! six of the other dimensions, and the word's number for the rest:
//!
//! | Edges along | Bit in the byte | Byte    | Word         |
//! |-------------|-----------------|---------|--------------|
//! | 0           | 1, 2, 3         | 4, 5, 6 | 7 and up     |
//! | 1           | 0, 2, 3         | 4, 5, 6 | 7 and up     |
//! | 2           | 0, 1, 3         | 4, 5, 6 | 7 and up     |
//! | 3           | 0, 1, 2         | 4, 5, 6 | 7 and up     |
//! | 4           | 0, 1, 2         | 3, 5, 6 | 7 and up     |
//! | 5           | 0, 1, 2         | 3, 4, 6 | 7 and up     |
//! | 6 and up    | 0, 1, 2         | 3, 4, 5 | all the rest |
//!
//! A *slab* is 64 corners that differ only in dimensions 0 to 5, laid out as in the last row.

use crate::bits::{LOW, remove_bit};
use crate::simd::Matrices;

/// The words of eight keys of order `N`, dimension by dimension.
///
/// `WORDS` is 2^(N - 7): the words of one dimension, and the slabs of half the cube. It is a
/// parameter because an array's length cannot be a formula in `N`.
#[derive(Clone, Copy)]
pub(super) struct Eight<'a, M, const N: usize, const WORDS: usize>(pub(super) &'a [M]);

impl<M: Matrices, const N: usize, const WORDS: usize> Eight<'_, M, N, WORDS> {
    #[inline(always)]
    pub(super) fn word(self, d: usize, word: usize) -> M {
        // The remainder changes nothing, but spares a bounds check.
        self.0[d * WORDS + word % WORDS]
    }

    /// Like every count here, this is in the first lane of each key's matrix.
    #[inline(always)]
    pub(super) fn ones(self) -> M {
        let mut total = M::zeroed();
        for word in self.0 {
            total = total.wrapping_add(word.count_ones());
        }
        total
    }

    /// Counts the corners whose cells are all `open`, or all not.
    #[inline(always)]
    pub(super) fn uniform_corners(self, open: bool) -> M {
        let mut total = M::zeroed();
        for slab in 0..2 * WORDS {
            let mut uniform = M::filled(true);
            for cell in self.open_cells(slab) {
                uniform = uniform & (cell ^ M::filled(!open));
            }
            total = total.wrapping_add(uniform.count_ones());
        }
        total
    }

    /// For each dimension, the corners of the slab at which that cell is open.
    #[inline(always)]
    pub(super) fn open_cells(self, slab: usize) -> [M; N] {
        let mut cells = [M::zeroed(); N];
        unrolled!(d < N => {
            cells[d] = self.digits_at::<d>(slab) ^ upper_ends::<M, d>(slab);
        });
        cells
    }

    /// For each corner of the slab, the digit of its edge along dimension `D`.
    #[inline(always)]
    pub(super) fn digits_at<const D: usize>(self, slab: usize) -> M {
        if const { D >= 6 } {
            return self.word(D, remove_bit(slab, D.saturating_sub(6)));
        }
        // Both ends of these edges are in the slab, so half a word serves it, and each digit goes
        // to two places.
        let (word, half) = (self.word(D, slab / 2), slab % 2);
        if const { D >= 3 } {
            let bytes = &table!(place < 128 => {
                let (half, matrix, byte) = (place / 64, place / 8 % 2, place % 8);
                8 * matrix + 4 * half + remove_bit(byte, D.saturating_sub(3))
            });
            word.shuffle_bytes(bytes.as_chunks().0[half])
        } else {
            let nibbles = &table!(nibble < 16 => 4 * nibble);
            let in_low_nibbles = word.bytes_at(every_matrix(nibbles.as_chunks().0[half]));
            in_low_nibbles.times(xor_of!(k => 1 << remove_bit(k, D)))
        }
    }
}

/// The corners of the slab that are upper ends along dimension `D`, where a 1 closes the cell.
#[inline(always)]
pub(super) fn upper_ends<M: Matrices, const D: usize>(slab: usize) -> M {
    if D >= 6 {
        return M::filled(slab << 6 >> D & 1 == 1);
    }
    every_matrix(table!(byte < 8 => match D {
        0..3 => !LOW[D] as usize,
        _ => 255 * (byte << 3 >> D & 1),
    }))
}

#[inline(always)]
pub(super) fn every_matrix<M: Matrices>(rows: [u8; 8]) -> M {
    bytemuck::cast([rows; 8])
}
