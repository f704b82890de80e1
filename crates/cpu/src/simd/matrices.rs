//! The operations of the matrix kernel, each defined in plain code.

use std::array::from_fn;

use bytemuck::cast;

use super::Vector;

/// A vector of 64 bytes, seen as eight 8×8 matrices of bits, with a byte for each row.
///
/// The bodies here are the definitions, and the model that tests run on any machine. With GFNI
/// each is one instruction for each vector that it returns. Keeping the definitions out of line
/// keeps the model quick to compile.
pub(crate) trait Matrices: Vector {
    /// As [`Vector::compiled`], with this trait's instructions too.
    #[inline(always)]
    fn compiled_for_matrices<R>(work: impl FnOnce() -> R) -> R {
        Self::compiled(work)
    }

    /// The product modulo 2 of each matrix with the transpose of its fellow in `other`, whose rows
    /// count backwards: bit `i` of row `j` is the parity of `self[j] & other[7 - i]`.
    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.times_xor::<0>(other)
    }

    /// [`Matrices::times`], and then an exclusive-or of each row with the byte `FLIPS`.
    #[inline(never)]
    fn times_xor<const FLIPS: i32>(self, other: Self) -> Self {
        let (left, right) = (matrices(self), matrices(other));
        from_bytes(|byte| {
            let (row, columns) = (left[byte / 8][byte % 8], right[byte / 8]);
            let parity = |column: &u8| (row & column).count_ones() as u8 % 2;
            columns.iter().fold(0, |bits, column| bits << 1 | parity(column)) ^ FLIPS as u8
        })
    }

    /// For each row, the eight bits of its own matrix from the bit that `offsets` has in that row.
    #[inline(never)]
    fn bytes_at(self, offsets: Self) -> Self {
        let (words, offsets) = (matrices(self).map(u64::from_le_bytes), bytes(offsets));
        from_bytes(|byte| words[byte / 8].rotate_right(offsets[byte].into()) as u8)
    }

    /// Bytes from the same pair of matrices, numbered from 0 to 15.
    #[inline(never)]
    fn shuffle_bytes(self, indices: [u8; 64]) -> Self {
        from_bytes(|byte| bytes(self)[byte / 16 * 16 + usize::from(indices[byte])])
    }

    /// Bytes of `self`, numbered from 0, and of `other`, numbered from 64. This costs more than
    /// the shuffles that stay within a pair of matrices.
    #[inline(never)]
    fn pick_bytes(self, other: Self, indices: [u8; 64]) -> Self {
        let both = [bytes(self), bytes(other)];
        from_bytes(|byte| both.as_flattened()[usize::from(indices[byte])])
    }

    /// Fills each pair of matrices with 1, 2, 4 or 8 `BYTES` from `self` and `other` in turn. The
    /// first result takes them from the even matrix of that pair, and the second from the odd.
    #[inline(never)]
    fn interleave<const BYTES: usize>(self, other: Self) -> [Self; 2] {
        let both = [matrices(self), matrices(other)];
        from_fn(|odd| {
            from_bytes(|byte| {
                let (pair, piece) = (byte / 16, byte % 16 / BYTES);
                both[piece % 2][2 * pair + odd][piece / 2 * BYTES + byte % BYTES]
            })
        })
    }

    /// `self | a | b`.
    #[inline(never)]
    fn or_both(self, a: Self, b: Self) -> Self {
        self | a | b
    }

    /// `self | (a ^ b)`.
    #[inline(never)]
    fn or_xor(self, a: Self, b: Self) -> Self {
        self | a ^ b
    }

    /// The bits of `self` at which `low` and `high` spell 0, 1, 2 and 3.
    #[inline(never)]
    fn split_by(self, low: Self, high: Self) -> [Self; 4] {
        from_fn(|value| {
            self & (low ^ Self::filled(value & 1 == 0)) & (high ^ Self::filled(value & 2 == 0))
        })
    }

    /// The ones in each matrix, in the first of its two lanes.
    #[inline(never)]
    fn count_ones(self) -> Self {
        cast(matrices(self).map(|rows| [u64::from_le_bytes(rows).count_ones(), 0]))
    }
}

fn matrices<M: Matrices>(vector: M) -> [[u8; 8]; 8] {
    cast(vector)
}

fn bytes<M: Matrices>(vector: M) -> [u8; 64] {
    cast(vector)
}

fn from_bytes<M: Matrices>(byte: impl FnMut(usize) -> u8) -> M {
    cast::<[u8; 64], M>(from_fn(byte))
}
