//! One point of a study: a family of keys, with the keys counted there so far.

use std::fmt;
use std::ops::Range;

use starmaze_core::{Dice, Family, IndexRange, Order, Probability, Row, Score, Tally};

/// Consecutive finished indices, and the size of their part of `keys.csv`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stretch {
    pub(crate) range: IndexRange,
    pub(crate) rows: u64,
    pub(crate) row_bytes: u64,
}

impl Stretch {
    pub(crate) fn without_rows(range: IndexRange) -> Self {
        Self { range, rows: 0, row_bytes: 0 }
    }

    /// The two as one, if `next` starts just where this one ends.
    fn joined(self, next: Self) -> Option<Self> {
        let count = self.range.count().checked_add(next.range.count())?;
        (self.range.last().checked_add(1)? == next.range.first()).then_some(Self {
            range: IndexRange::new(self.range.first(), count).ok()?,
            rows: self.rows.saturating_add(next.rows),
            row_bytes: self.row_bytes.saturating_add(next.row_bytes),
        })
    }
}

/// One order and probability of a study, and its counts.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub(crate) family: Family,
    /// Sorted, and with a gap between each two.
    pub(crate) finished: Vec<Stretch>,
    pub(crate) tally: Tally,
    /// Its rows, in a study that has no folder.
    pub(crate) rows: Vec<Row>,
    /// The bytes of the folder's spool that hold its rows, in order, until the study is finished.
    pub(crate) spooled: Vec<Range<u64>>,
}

impl Point {
    pub(crate) fn new(family: Family) -> Self {
        Self {
            family,
            finished: Vec::new(),
            rows: Vec::new(),
            tally: Tally::default(),
            spooled: Vec::new(),
        }
    }

    /// The same point, with nothing done yet.
    pub(crate) fn blank(&self) -> Self {
        Self::new(self.family.clone())
    }

    /// The law of the keys.
    #[doc(hidden)]
    pub fn family(&self) -> &Family {
        &self.family
    }

    /// The order of the keys.
    pub fn order(&self) -> Order {
        self.family.order()
    }

    /// The chance that a coin is 1.
    pub fn p(&self) -> Probability {
        Dice::of(self.family.clone(), 0).p()
    }

    /// The counts.
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// The index and score of each key that the plan's `rows` kept, by rising index. There are none
    /// if the study has a folder, since its rows are in `keys.csv`.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (u64, Score)> {
        self.rows.iter().map(|row| (row.index, row.score))
    }

    /// The indices that were counted. Only a merge can leave more than one range.
    pub fn ranges(&self) -> impl Iterator<Item = IndexRange> {
        self.finished.iter().map(|stretch| stretch.range)
    }

    /// What points are sorted by. Two with one place draw the same keys.
    pub(crate) fn place(&self) -> (Order, u64) {
        self.family.place()
    }

    pub(crate) fn total(&self, amount: impl Fn(&Stretch) -> u64) -> u64 {
        self.finished.iter().map(amount).fold(0, u64::saturating_add)
    }

    pub(crate) fn keys(&self) -> u64 {
        self.total(|stretch| stretch.range.count())
    }

    pub(crate) fn row_bytes(&self) -> u64 {
        self.total(|stretch| stretch.row_bytes)
    }

    /// The first index of `range` that is finished already.
    pub(crate) fn overlap(&self, range: IndexRange) -> Option<u64> {
        let meets =
            |done: &IndexRange| done.first() <= range.last() && range.first() <= done.last();
        self.ranges().find(meets).map(|done| done.first().max(range.first()))
    }

    /// The first run of indices in `range` that is not finished.
    pub(crate) fn first_gap(&self, range: IndexRange) -> Option<IndexRange> {
        let mut rest = range;
        for done in self.ranges().filter(|done| done.last() >= range.first()) {
            if done.first() > rest.first() {
                return Some(rest.take(done.first() - rest.first()));
            }
            rest = rest.skip((done.last() - rest.first()).checked_add(1)?)?;
        }
        Some(rest)
    }

    /// Every run of indices in `range` that is not finished.
    pub(crate) fn gaps(&self, range: IndexRange) -> Vec<IndexRange> {
        let next = |gap: &IndexRange| self.first_gap(range.skip(gap.last() - range.first() + 1)?);
        std::iter::successors(self.first_gap(range), next).collect()
    }

    /// Records a stretch that overlaps none of the others.
    pub(crate) fn mark_finished(&mut self, stretch: Stretch) {
        let place = self.finished.partition_point(|done| done.range < stretch.range);
        self.finished.insert(place, stretch);
        self.finished.dedup_by(|next, kept| kept.joined(*next).map(|both| *kept = both).is_some());
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.family.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn span(first: u64, last: u64) -> IndexRange {
        IndexRange::new(first, last - first + 1).unwrap()
    }

    #[test]
    fn stretches_join_in_any_order_and_gaps_are_found() {
        let mut point =
            Point::new(Dice::new(Order::new(3).unwrap(), Probability::FAIR, 0).family().clone());
        for range in [span(30, 39), span(10, 14), span(15, 19), span(u64::MAX, u64::MAX)] {
            point.mark_finished(Stretch::without_rows(range));
        }
        assert_eq!(point.first_gap(span(0, 99)), Some(span(0, 9)));
        assert_eq!(point.first_gap(span(12, 99)), Some(span(20, 29)));
        assert_eq!(point.first_gap(span(12, 25)), Some(span(20, 25)));
        assert_eq!(point.first_gap(span(30, 39)), None);
        assert_eq!(point.first_gap(span(u64::MAX, u64::MAX)), None);
        assert_eq!((point.overlap(span(20, 29)), point.overlap(span(25, 30))), (None, Some(30)));
        assert_eq!(point.gaps(span(0, 99)), [span(0, 9), span(20, 29), span(40, 99)]);
        point.mark_finished(Stretch::without_rows(span(20, 29)));
        assert_eq!(point.ranges().next(), Some(span(10, 39)));
        assert_eq!(point.keys(), 31);
    }
}
