//! How eight keys lie in vectors, one in each 8×8 matrix.
//!
//! A *word* is one matrix: 64 digits of one dimension. The six bits of a position in it stand for
//! six of the other dimensions, and the word's number for the rest:
//!
//! | Edges along | Bit in the byte | Byte    | Word         |
//! |-------------|-----------------|---------|--------------|
//! | 0           | **3**, 1, 2     | 4, 5, 6 | 7 and up     |
//! | 1           | 0, **3**, 2     | 4, 5, 6 | 7 and up     |
//! | 2           | 0, 1, **3**     | 4, 5, 6 | 7 and up     |
//! | 3           | 0, 1, 2         | 4, 5, 6 | 7 and up     |
//! | 4           | 0, 1, 2         | 3, 5, 6 | 7 and up     |
//! | 5           | 0, 1, 2         | 3, 4, 6 | 7 and up     |
//! | 6 and up    | 0, 1, 2         | 3, 4, 5 | all the rest |
//!
//! That is how a key is drawn, except in the first two rows. There [`line_up`] moves dimension 3,
//! so that dimensions 0 to 2 have the same place in every word that has them.
//!
//! A *slab* is 64 corners that differ only in dimensions 0 to 5, laid out as in the last row.

use crate::bits::{LOW, remove_bit};
use crate::simd::Matrices;

/// The words of eight keys of order `N`, dimension by dimension.
#[derive(Clone, Copy)]
pub(super) struct Eight<'a, M, const N: usize>(pub(super) &'a [M]);

impl<M: Matrices, const N: usize> Eight<'_, M, N> {
    /// The words of one dimension, and the slabs of half the cube.
    pub(super) const WORDS: usize = 1 << (N - 7);

    #[inline(always)]
    pub(super) fn word(self, d: usize, word: usize) -> M {
        // The remainder changes nothing, but spares a bounds check.
        self.0[d * Self::WORDS + word % Self::WORDS]
    }

    #[inline(always)]
    pub(super) fn two_words(self, d: usize, pair: usize) -> [M; 2] {
        [self.word(d, 2 * pair), self.word(d, 2 * pair + 1)]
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
        // to two places. First each byte of the slab fetches the eight bits that hold its digits.
        let offsets = &table!(byte < 16 => match D {
            0..3 => 8 * (byte / 2) + ((byte % 2) << D),
            _ => 8 * remove_bit(byte, D - 3),
        });
        let bytes = self.word(D, slab / 2).bytes_at(every_matrix(offsets.as_chunks().0[slab % 2]));
        // Where the two ends share a byte, the upper one then copies the lower one's bit.
        if D < 3 { bytes.times(xor_of!(k => 1 << (k & !(1 << D)))) } else { bytes }
    }
}

/// The factor that puts the bytes of dimension `d` in the form above, if they need one.
#[inline(always)]
pub(super) fn line_up<M: Matrices>(d: usize) -> Option<M> {
    // Dimension 3 is drawn as bit 2 of the position.
    match d {
        0 => Some(xor_of!(k => 1 << (k >> 1 | (k & 1) << 2))),
        1 => Some(xor_of!(k => 1 << (k & 1 | k >> 2 << 1 | (k & 2) << 1))),
        _ => None,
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
