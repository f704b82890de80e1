//! Packs arrays of digits into keys, at the speed of memory whatever their layout.

use numpy::ndarray::{ArrayView2, Axis};
use rayon::prelude::*;
use starmaze::{Key, Order};

/// The keys that one thread packs at a time.
const BLOCK_KEYS: usize = 512;

/// A type that NumPy's integers and booleans can be viewed as.
pub(crate) trait Digit: Copy + Sync + Into<u64> {
    /// Up to 32 digits as a word, and all of them OR-ed together, which shows any that is over 1.
    fn pack(digits: &[Self]) -> (u32, u64) {
        pack_one_by_one(digits.iter().copied())
    }
}

fn pack_one_by_one<T: Into<u64>>(digits: impl Iterator<Item = T>) -> (u32, u64) {
    let add =
        |(word, all), (place, digit): (usize, u64)| (word | (digit as u32) << place, all | digit);
    digits.map(Into::into).enumerate().fold((0, 0), add)
}

impl Digit for u8 {
    /// One product gathers the low bits of eight bytes into its top byte.
    fn pack(digits: &[u8]) -> (u32, u64) {
        let (eights @ [_, _, _, _], []) = digits.as_chunks::<8>() else {
            return pack_one_by_one(digits.iter().copied());
        };
        let eights: [u64; 4] = std::array::from_fn(|at| u64::from_le_bytes(eights[at]));
        let bytes = eights.map(|eight| (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8);
        (
            u32::from_le_bytes(bytes),
            eights.iter().fold(0, |all, eight| all | eight & !0x0101_0101_0101_0101),
        )
    }
}

impl Digit for u16 {}
impl Digit for u32 {}
impl Digit for u64 {}

/// A key for each row, or else the row and column of the first digit that is not 0 or 1.
pub(crate) fn pack<T: Digit>(
    order: Order,
    digits: ArrayView2<T>,
) -> Result<Vec<Key>, (usize, usize)> {
    let blocks: Vec<_> = digits.axis_chunks_iter(Axis(0), BLOCK_KEYS).collect();
    let has_close_rows = digits.strides()[0].abs() < digits.strides()[1].abs();
    let pack_block = |(number, block): (usize, &ArrayView2<T>)| {
        let (keys, all) =
            if has_close_rows { by_columns(order, block) } else { by_rows(order, block) };
        let is_bad = |(_, digit): &(_, &T)| (**digit).into() > 1;
        let bad = (all > 1).then(|| block.indexed_iter().find(is_bad)).flatten();
        bad.map_or(Ok(keys), |((row, column), _)| Err((number * BLOCK_KEYS + row, column)))
    };
    let packed: Vec<_> = blocks.par_iter().enumerate().map(pack_block).collect();
    let mut keys = Vec::with_capacity(digits.nrows());
    packed.into_iter().try_for_each(|block| block.map(|block| keys.extend(block)))?;
    Ok(keys)
}

fn by_rows<T: Digit>(order: Order, block: &ArrayView2<T>) -> (Vec<Key>, u64) {
    let mut all = 0;
    let keys = block.rows().into_iter().map(|row| {
        let note = |(word, seen)| {
            all |= seen;
            word
        };
        let words = match row.as_slice() {
            Some(digits) => digits.chunks(32).map(T::pack).map(note).collect(),
            None => {
                let words = row.axis_chunks_iter(Axis(0), 32);
                words.map(|digits| pack_one_by_one(digits.iter().copied())).map(note).collect()
            }
        };
        Key::from_words(order, words)
    });
    (keys.collect(), all)
}

/// For Fortran's layout, in which one digit of many keys lies together.
fn by_columns<T: Digit>(order: Order, block: &ArrayView2<T>) -> (Vec<Key>, u64) {
    let (count, mut all) = (block.nrows(), 0);
    let mut words = vec![0u32; order.words() * count];
    for (place, column) in block.columns().into_iter().enumerate() {
        let column = column.as_standard_layout();
        let digits = column.as_slice().unwrap_or_default();
        for (word, &digit) in words[place / 32 * count..].iter_mut().zip(digits) {
            *word |= (digit.into() as u32) << (place % 32);
            all |= digit.into();
        }
    }
    let key = |at| Key::from_words(order, words[at..].iter().step_by(count).copied().collect());
    ((0..count).map(key).collect(), all)
}
