//! The joint table of coverage and cycles, which is most of a tally's size.

use std::borrow::Cow;
use std::collections::{BTreeMap, btree_map};
use std::fmt;

use integer_encoding::VarInt;

type Bins = BTreeMap<(u32, u32), u64>;

#[derive(Clone)]
pub(crate) enum Joint {
    /// Quick to add to, at about 30 bytes a bin.
    Open(Bins),
    /// About 2 bytes a bin, for the points of a sweep that are at rest. Each bin is two LEB128
    /// numbers: the rise of `coverage << 32 | cycles` since the last, and the keys. Checkpoints
    /// hold these bytes, so the form must stay.
    Packed { bins: usize, bytes: Box<[u8]> },
}

impl Joint {
    /// `None` unless the bytes are a packed table.
    pub(crate) fn from_packed(bytes: Vec<u8>) -> Option<Self> {
        let (mut rest, mut place, mut bins) = (&bytes[..], 0, 0);
        while !rest.is_empty() {
            let before = place;
            let keys = unpack(&mut rest, &mut place)?;
            (keys > 0 && (bins == 0 || place > before)).then_some(())?;
            bins += 1;
        }
        Some(Self::Packed { bins, bytes: bytes.into() })
    }

    pub(crate) fn packed(&self) -> Cow<'_, [u8]> {
        if let Self::Packed { bytes, .. } = self {
            return Cow::Borrowed(bytes);
        }
        let (mut bytes, mut last, mut digits) = (Vec::new(), 0, [0; 10]);
        for (coverage, cycles, keys) in self.iter() {
            let place = u64::from(coverage) << 32 | u64::from(cycles);
            for number in [place - std::mem::replace(&mut last, place), keys] {
                let length = number.encode_var(&mut digits);
                bytes.extend(&digits[..length]);
            }
        }
        bytes.into()
    }

    pub(crate) fn pack(&mut self) {
        if let Self::Open(bins) = self {
            *self = Self::Packed { bins: bins.len(), bytes: self.packed().into() };
        }
    }

    pub(crate) fn open(&mut self) -> &mut Bins {
        match self {
            Self::Open(bins) => bins,
            Self::Packed { .. } => {
                let bins = self.iter().map(|(coverage, cycles, keys)| ((coverage, cycles), keys));
                *self = Self::Open(bins.collect());
                self.open()
            }
        }
    }

    /// Each (coverage, cycles, keys), sorted.
    pub(crate) fn iter(&self) -> Iter<'_> {
        match self {
            Self::Open(bins) => Iter::Open(bins.iter()),
            Self::Packed { bins, bytes } => Iter::Packed { left: *bins, rest: bytes, place: 0 },
        }
    }
}

/// Reads a bin: moves `place` on to it, and returns its keys.
fn unpack(rest: &mut &[u8], place: &mut u64) -> Option<u64> {
    let mut number = || {
        let (number, length) = u64::decode_var(rest)?;
        *rest = &rest[length..];
        Some(number)
    };
    *place = place.checked_add(number()?)?;
    number()
}

pub(crate) enum Iter<'a> {
    Open(btree_map::Iter<'a, (u32, u32), u64>),
    Packed { left: usize, rest: &'a [u8], place: u64 },
}

impl Iterator for Iter<'_> {
    type Item = (u32, u32, u64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Open(bins) => {
                bins.next().map(|(&(coverage, cycles), &keys)| (coverage, cycles, keys))
            }
            Self::Packed { left, rest, place } => {
                *left = left.checked_sub(1)?;
                let keys = unpack(rest, place)?;
                Some(((*place >> 32) as u32, *place as u32, keys))
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        match self {
            Self::Open(bins) => bins.size_hint(),
            Self::Packed { left, .. } => (*left, Some(*left)),
        }
    }
}

impl ExactSizeIterator for Iter<'_> {}

impl Default for Joint {
    fn default() -> Self {
        Self::Open(Bins::new())
    }
}

impl PartialEq for Joint {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Joint {}

impl fmt::Debug for Joint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_loses_nothing_and_has_a_fixed_form() {
        let small = Joint::Open([((0, 0), 1), ((0, 3), 300), ((1, 3), 2)].into());
        assert_eq!(*small.packed(), [0, 1, 3, 0xac, 2, 0x80, 0x80, 0x80, 0x80, 0x10, 2]);
        let bins = Bins::from([((2, 9), 1), ((2, u32::MAX), u64::MAX), ((u32::MAX, u32::MAX), 7)]);
        let mut joint = Joint::from_packed(Joint::Open(bins.clone()).packed().into()).unwrap();
        assert_eq!(joint.iter().len(), 3);
        assert_eq!(*joint.open(), bins);
    }

    #[test]
    fn a_cut_an_empty_bin_or_a_repeated_one_is_no_table() {
        for bytes in [&[5][..], &[5, 0x80], &[5, 0], &[5, 1, 0, 1]] {
            assert!(Joint::from_packed(bytes.into()).is_none(), "{bytes:?}");
        }
    }
}
