//! Packs arrays of digits into keys, at the speed of memory whatever their layout.

use std::array::from_fn;
use std::ops::{BitOr, Shl};

use numpy::ndarray::{ArrayView1, ArrayView2, Axis, Zip, s};
use rayon::prelude::*;
use starmaze::{KeyBatch, Order};
use wide::u8x32;

/// About what one thread packs, and the engine then scores, at a time.
const BATCH_DIGITS: usize = 1 << 23;

/// A type that NumPy's integers and booleans can be viewed as.
pub(crate) trait Digit:
    Copy + Default + Sync + Into<u64> + BitOr<Output = Self> + Shl<usize, Output = Self>
{
}

impl Digit for u8 {}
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
    let (mut all, mut bytes) = (0, vec![[0; 32]; block.ncols().div_ceil(32)]);
    // Bytes are slow to reverse, so reversed rows are read as they lie, and their bits are reversed.
    let is_reversed = block.strides()[1] < 0;
    let (step, start) = if is_reversed { (-1, 32 * bytes.len() - block.ncols()) } else { (1, 0) };
    let block = block.slice(s![.., ..;step]);
    for (row, words) in block.rows().into_iter().zip(words.chunks_mut(bytes.len())) {
        all |= narrow(row, &mut bytes.as_flattened_mut()[start..][..row.len()]);
        let bits = bytes.iter().map(|&b| u8x32::new(b).simd_eq(u8x32::splat(1)).to_bitmask());
        if is_reversed {
            words.iter_mut().rev().zip(bits).for_each(|(word, bits)| *word = bits.reverse_bits());
        } else {
            words.iter_mut().zip(bits).for_each(|(word, bits)| *word = bits);
        }
    }
    all
}

fn narrow<T: Digit>(digits: ArrayView1<T>, bytes: &mut [u8]) -> u64 {
    let all = Zip::from(bytes).and(digits).fold(T::default(), |all, byte, &digit| {
        *byte = digit.into() as u8;
        all | digit
    });
    all.into()
}

/// For Fortran's layout, in which one digit of many keys lies together. Eight columns, read side by
/// side, make a byte of each key, in a loop that the compiler can vectorise.
fn by_columns<T: Digit>(block: &ArrayView2<T>, words: &mut [u32]) -> u64 {
    let (count, mut all) = (block.nrows(), T::default());
    let (zeros, mut bytes) = (vec![T::default(); count], [(); 4].map(|()| vec![0u8; count]));
    for (at, columns) in block.axis_chunks_iter(Axis(1), 32).enumerate() {
        let columns: Vec<_> = columns.columns().into_iter().collect();
        let columns: Vec<_> = columns.iter().map(|column| column.as_standard_layout()).collect();
        let column = |at: usize| columns.get(at).and_then(|column| column.as_slice());
        for (place, bytes) in bytes.iter_mut().enumerate() {
            let eight: [_; 8] = from_fn(|bit| &column(8 * place + bit).unwrap_or(&zeros)[..count]);
            for (key, byte) in bytes[..count].iter_mut().enumerate() {
                let mut packed = T::default();
                for (bit, column) in eight.iter().enumerate() {
                    (packed, all) = (packed | column[key] << bit, all | column[key]);
                }
                *byte = packed.into() as u8;
            }
        }
        for (key, word) in words[at..].iter_mut().step_by(block.ncols().div_ceil(32)).enumerate() {
            *word = u32::from_le_bytes([0, 1, 2, 3].map(|byte| bytes[byte][key]));
        }
    }
    all.into()
}
