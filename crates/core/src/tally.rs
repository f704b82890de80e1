//! Counts of keys by their scores.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::joint::Joint;
use crate::{Measure, Measures, Score};

/// How many keys had each value. It holds only the values that occurred.
pub type Histogram = BTreeMap<u32, u64>;

/// A key, by its index, and its value of some measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Witness {
    pub value: u32,
    pub index: u64,
}

/// The lowest-indexed keys at the two ends of a measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Extremes {
    pub min: Witness,
    pub max: Witness,
}

/// Counts of keys by their scores.
///
/// Tallies add, in any order, to the same total. Threads, batches and shards all rest on that.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    joint: Joint,
    extras: BTreeMap<Measure, Histogram>,
    extremes: BTreeMap<Measure, Extremes>,
}

impl Tally {
    /// Counts the key with this index.
    pub fn add_key(&mut self, index: u64, score: &Score, measures: Measures) {
        self.add_joint(score[Measure::Coverage], score[Measure::Cycles], 1);
        for measure in measures.extras() {
            self.add_extra(measure, score[measure], 1);
        }
        for measure in Measures::PLAIN.iter() {
            self.add_witness(measure, Witness { value: score[measure], index });
        }
    }

    /// Counts `keys` keys that have this coverage and this many cycles.
    pub fn add_joint(&mut self, coverage: u32, cycles: u32, keys: u64) {
        if keys > 0 {
            count(self.joint.open().entry((coverage, cycles)).or_default(), keys);
        }
    }

    /// Counts `keys` keys under a measure other than coverage and cycles.
    pub fn add_extra(&mut self, measure: Measure, value: u32, keys: u64) {
        if keys > 0 {
            count(self.extras.entry(measure).or_default().entry(value).or_default(), keys);
        }
    }

    /// Keeps `witness` if it beats the one at either end of the measure.
    pub fn add_witness(&mut self, measure: Measure, witness: Witness) {
        let ends = self.extremes.entry(measure).or_insert(Extremes { min: witness, max: witness });
        ends.min = std::cmp::min_by_key(ends.min, witness, |key| (key.value, key.index));
        ends.max = std::cmp::max_by_key(ends.max, witness, |key| (key.value, Reverse(key.index)));
    }

    /// Adds another tally to this one. Counts stop at 2^64 - 1.
    pub fn add(&mut self, other: &Self) {
        if other.joint().len() < self.joint().len() / 16 {
            other
                .joint()
                .for_each(|(coverage, cycles, keys)| self.add_joint(coverage, cycles, keys));
        } else {
            self.merge_joint(other);
        }
        for (&measure, histogram) in &other.extras {
            for (&value, &keys) in histogram {
                self.add_extra(measure, value, keys);
            }
        }
        for (&measure, ends) in &other.extremes {
            self.add_witness(measure, ends.min);
            self.add_witness(measure, ends.max);
        }
    }

    /// Both are sorted, so one pass along them finds the bins that they share, with no look-ups.
    fn merge_joint(&mut self, other: &Self) {
        let (mut own, mut new) = (self.joint.open().iter_mut().peekable(), Vec::new());
        for (coverage, cycles, keys) in other.joint() {
            let bin = (coverage, cycles);
            while own.next_if(|(own_bin, _)| **own_bin < bin).is_some() {}
            match own.next_if(|(own_bin, _)| **own_bin == bin) {
                Some((_, total)) => count(total, keys),
                None => new.push((bin, keys)),
            }
        }
        self.joint.open().extend(new);
    }

    /// Like [`Tally::add`], but it makes new bins only for the smaller tally.
    pub fn absorb(&mut self, mut other: Self) {
        if other.joint().len() > self.joint().len() {
            std::mem::swap(self, &mut other);
        }
        self.add(&other);
    }

    /// Shrinks it to about a tenth of its size, until it is next added to.
    pub fn pack(&mut self) {
        self.joint.pack();
    }

    /// The joint table, as a checkpoint holds it.
    pub fn packed_joint(&self) -> Cow<'_, [u8]> {
        self.joint.packed()
    }

    /// A tally of nothing but the joint table that [`Tally::packed_joint`] gave.
    pub fn from_packed_joint(bytes: Vec<u8>) -> Option<Self> {
        Some(Self { joint: Joint::from_packed(bytes)?, ..Self::default() })
    }

    /// The number of keys counted.
    pub fn keys(&self) -> u64 {
        self.joint().map(|(_, _, keys)| keys).fold(0, u64::saturating_add)
    }

    /// Each (coverage, cycles, keys) that occurred, sorted.
    pub fn joint(&self) -> impl ExactSizeIterator<Item = (u32, u32, u64)> {
        self.joint.iter()
    }

    /// The counts under one measure; empty if it was not taken.
    pub fn histogram(&self, measure: Measure) -> Histogram {
        if !Measures::PLAIN.contains(measure) {
            return self.extras.get(&measure).cloned().unwrap_or_default();
        }
        let pick = |(coverage, cycles, keys)| {
            (if measure == Measure::Coverage { coverage } else { cycles }, keys)
        };
        // Looking up each bin in the map is slow, so each value's latest sum waits in a slot.
        let (mut histogram, mut slots) = (Histogram::new(), [(0, 0); 1024]);
        let mut empty = |slot: &mut (u32, u64)| {
            if slot.1 > 0 {
                count(histogram.entry(slot.0).or_default(), std::mem::take(&mut slot.1));
            }
        };
        for (value, keys) in self.joint().map(pick) {
            let slot = &mut slots[value as usize % 1024];
            if slot.0 != value {
                empty(slot);
                slot.0 = value;
            }
            count(&mut slot.1, keys);
        }
        slots.iter_mut().for_each(empty);
        histogram
    }

    /// The keys at both ends of coverage or of cycles.
    pub fn extremes(&self, measure: Measure) -> Option<Extremes> {
        self.extremes.get(&measure).copied()
    }
}

fn count(total: &mut u64, keys: u64) {
    *total = total.saturating_add(keys);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_stop_at_their_limit() {
        let mut tally = Tally::default();
        tally.add_joint(4, 0, 1);
        tally.add_joint(4, 1, 1);
        tally.add_extra(Measure::Sinks, 1, 2);
        for _ in 0..64 {
            tally.add(&tally.clone());
        }
        assert_eq!(tally.keys(), u64::MAX);
        assert_eq!(tally.histogram(Measure::Coverage)[&4], u64::MAX);
        assert_eq!(tally.histogram(Measure::Sinks)[&1], u64::MAX);
    }

    #[test]
    fn tallies_with_some_bins_in_common_add_up_as_their_keys_would() {
        let bins = |seed: u32| (0..3000).map(move |i| (i * seed % 7, i * i * seed % 5000));
        let tally_of = |bins: &mut dyn Iterator<Item = (u32, u32)>| {
            let mut tally = Tally::default();
            bins.for_each(|(coverage, cycles)| tally.add_joint(coverage, cycles, 1));
            tally
        };
        let mut sum = tally_of(&mut bins(3).take(900));
        sum.absorb(tally_of(&mut bins(11)));
        let all = || bins(3).take(900).chain(bins(11));
        assert_eq!(sum, tally_of(&mut all()));
        let mut by_cycles = Histogram::new();
        all().for_each(|(_, cycles)| *by_cycles.entry(cycles).or_default() += 1);
        assert_eq!(sum.histogram(Measure::Cycles), by_cycles);
    }

    #[test]
    fn the_lowest_index_wins_a_tie_at_either_end() {
        let mut tally = Tally::default();
        for (value, index) in [(5, 9), (2, 8), (5, 3), (2, 4), (5, 6), (2, 7), (3, 0)] {
            tally.add_witness(Measure::Cycles, Witness { value, index });
        }
        let Extremes { min, max } = tally.extremes(Measure::Cycles).unwrap();
        assert_eq!([min.value, max.value], [2, 5]);
        assert_eq!([min.index, max.index], [4, 3]);
    }
}
