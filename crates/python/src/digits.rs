//! Packs arrays of digits into keys, at the speed of memory whatever their layout.

use std::ops::BitOr;

use numpy::ndarray::{ArrayView2, Axis};
use rayon::prelude::*;
use starmaze_core::{KeyBatch, Order};

/// About what one thread packs, and the engine then scores, at a time.
const BATCH_DIGITS: usize = 1 << 23;

/// A type that NumPy's integers and booleans can be viewed as.
pub(crate) trait Digit: Copy + Default + Sync + Into<u64> + BitOr<Output = Self> {
    /// Up to 32 digits as a word, and a number that is over 1 if any of them is.
    fn pack(digits: &[Self]) -> (u32, u64) {
        let mut bytes = [0; 32];
        bytes.iter_mut().zip(digits).for_each(|(byte, &digit)| *byte = digit.into() as u8);
        (
            pack_bytes(&bytes).0,
            digits.iter().fold(Self::default(), |all, &digit| all | digit).into(),
        )
    }
}

/// One product gathers the low bits of eight bytes into its top byte.
fn pack_bytes(digits: &[u8; 32]) -> (u32, u64) {
    let eights: [u64; 4] = std::array::from_fn(|at| u64::from_le_bytes(digits.as_chunks().0[at]));
    let bytes = eights.map(|eight| (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8);
    (
        u32::from_le_bytes(bytes),
        eights.iter().fold(0, |all, eight| all | eight & !0x0101_0101_0101_0101),
    )
}

impl Digit for u8 {
    fn pack(digits: &[u8]) -> (u32, u64) {
        let padded = |_| std::array::from_fn(|at| digits.get(at).copied().unwrap_or(0));
        pack_bytes(&digits.try_into().unwrap_or_else(padded))
    }
}

impl Digit for u16 {}
impl Digit for u32 {}
impl Digit for u64 {}

/// The rows as keys, or else the row and column of the first digit that is not 0 or 1.
pub(crate) fn pack<T: Digit>(
    order: Order,
    digits: ArrayView2<T>,
) -> Result<Vec<KeyBatch>, (usize, usize)> {
    let batch_keys = (BATCH_DIGITS / order.effort() as usize).max(rayon::current_num_threads());
    let blocks: Vec<_> = digits.axis_chunks_iter(Axis(0), batch_keys).collect();
    let has_close_rows = digits.strides()[0].abs() < digits.strides()[1].abs();
    let pack_block = |(number, block): (usize, &ArrayView2<T>)| {
        let mut words = vec![0; block.nrows() * order.words()];
        let all =
            if has_close_rows { by_columns(block, &mut words) } else { by_rows(block, &mut words) };
        let is_bad = |(_, digit): &(_, &T)| (**digit).into() > 1;
        match (all > 1).then(|| block.indexed_iter().find(is_bad)).flatten() {
            Some(((row, column), _)) => Err((number * batch_keys + row, column)),
            None => Ok(KeyBatch::from_words(order, words)),
        }
    };
    let packed: Vec<_> = blocks.par_iter().enumerate().map(pack_block).collect();
    packed.into_iter().collect()
}

/// Like the next, it returns a number that is over 1 if any digit is.
fn by_rows<T: Digit>(block: &ArrayView2<T>, words: &mut [u32]) -> u64 {
    let (mut all, mut gathered) = (0, Vec::new());
    for (row, words) in block.rows().into_iter().zip(words.chunks_mut(block.ncols().div_ceil(32))) {
        if !row.is_standard_layout() {
            gathered.clear();
            match row.as_slice_memory_order() {
                Some(backwards) => gathered.extend(backwards.iter().rev()),
                None => gathered.extend((0..row.len()).map(|at| row[at])),
            }
        }
        for (digits, word) in row.as_slice().unwrap_or(&gathered).chunks(32).zip(words) {
            let (packed, seen) = T::pack(digits);
            (*word, all) = (packed, all | seen);
        }
    }
    all
}

/// For Fortran's layout, in which one digit of many keys lies together. Eight columns make a byte of
/// each key, in a loop that the compiler can vectorise.
fn by_columns<T: Digit>(block: &ArrayView2<T>, words: &mut [u32]) -> u64 {
    let (count, mut all) = (block.nrows(), T::default());
    let mut bytes = [(); 4].map(|()| vec![0u8; count]);
    for (at, columns) in block.axis_chunks_iter(Axis(1), 32).enumerate() {
        bytes.iter_mut().for_each(|bytes| bytes.fill(0));
        for (place, column) in columns.columns().into_iter().enumerate() {
            let column = column.as_standard_layout();
            for (byte, &digit) in
                bytes[place / 8].iter_mut().zip(column.as_slice().unwrap_or_default())
            {
                *byte |= (digit.into() as u8) << (place % 8);
                all = all | digit;
            }
        }
        for (key, word) in words[at..].iter_mut().step_by(block.ncols().div_ceil(32)).enumerate() {
            *word = u32::from_le_bytes([0, 1, 2, 3].map(|byte| bytes[byte][key]));
        }
    }
    all.into()
}
