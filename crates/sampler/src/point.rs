//! One point of a study: a family of keys, with the keys counted there so far.

use std::fmt;

use starmaze_core::{Dice, Family, IndexRange, Order, Probability, Row, Score, Tally};

/// Consecutive indices that have been counted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CountedRange {
    /// The indices.
    pub range: IndexRange,
    /// How many of them got a row.
    pub rows: u64,
}

impl CountedRange {
    /// The two as one, if `next` starts just where this one ends.
    fn joined(self, next: Self) -> Option<Self> {
        let count = self.range.count().checked_add(next.range.count())?;
        (self.range.last().checked_add(1)? == next.range.first()).then_some(Self {
            range: IndexRange::new(self.range.first(), count).ok()?,
            rows: self.rows.saturating_add(next.rows),
        })
    }
}

/// One order and one parameter of a study, such as p, and its counts.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub(crate) family: Family,
    /// Sorted, and with a gap between each two.
    pub(crate) finished: Vec<CountedRange>,
    pub(crate) tally: Tally,
    /// The rows that no folder has taken.
    pub(crate) rows: Vec<Row>,
}

impl Point {
    /// A point with nothing counted.
    pub fn new(family: Family) -> Self {
        Self { family, finished: Vec::new(), rows: Vec::new(), tally: Tally::default() }
    }

    /// This point, with nothing done yet.
    pub fn blank(&self) -> Self {
        Self::new(self.family.clone())
    }

    /// The law of the keys.
    pub fn family(&self) -> &Family {
        &self.family
    }

    /// The order of the keys.
    pub fn order(&self) -> Order {
        self.family.order()
    }

    /// The name of the study's second axis, as in its tables, and its value here: `p`, `flips`,
    /// `flips_per_cell` or `slope`.
    pub fn parameter(&self) -> (&'static str, f64) {
        self.family.parameter()
    }

    /// The chance that a coin is 1. Where there are no coins, the chance that any one digit differs
    /// from the base's.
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
        self.finished.iter().map(|counted| counted.range)
    }

    /// What points are sorted by. Two with one place draw the same keys.
    pub fn place(&self) -> (Order, u64) {
        self.family.place()
    }

    fn total(&self, amount: impl Fn(&CountedRange) -> u64) -> u64 {
        self.finished.iter().map(amount).fold(0, u64::saturating_add)
    }

    /// The number of keys that were drawn. Under a condition, the tally has only those that passed.
    pub fn keys(&self) -> u64 {
        self.total(|counted| counted.range.count())
    }

    /// The number of rows, whether they are in memory or in a folder.
    pub fn row_count(&self) -> u64 {
        self.total(|counted| counted.rows)
    }

    /// Hands over the rows that are in memory.
    pub fn take_rows(&mut self) -> Vec<Row> {
        std::mem::take(&mut self.rows)
    }

    /// Takes back all its rows, by rising index.
    pub fn put_rows(&mut self, rows: Vec<Row>) {
        self.rows = rows;
    }

    /// [`Point::ranges`], each with its rows.
    pub fn counted_ranges(&self) -> &[CountedRange] {
        &self.finished
    }

    /// For reading counts back, or adding those of another study.
    pub fn tally_mut(&mut self) -> &mut Tally {
        &mut self.tally
    }

    /// The first index of `range` that is finished already.
    pub fn overlap(&self, range: IndexRange) -> Option<u64> {
        let meets =
            |done: &IndexRange| done.first() <= range.last() && range.first() <= done.last();
        self.ranges().find(meets).map(|done| done.first().max(range.first()))
    }

    /// The first run of indices in `range` that is not finished.
    pub fn first_gap(&self, range: IndexRange) -> Option<IndexRange> {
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

    /// Records a range, unless it overlaps another or does not lie within `whole`.
    pub fn add_range(&mut self, counted: CountedRange, whole: IndexRange) -> Option<()> {
        let is_inside =
            whole.first() <= counted.range.first() && counted.range.last() <= whole.last();
        (is_inside && self.overlap(counted.range).is_none()).then(|| self.mark_finished(counted))
    }

    /// Records a range that overlaps none of the others.
    pub fn mark_finished(&mut self, counted: CountedRange) {
        let place = self.finished.partition_point(|done| done.range < counted.range);
        self.finished.insert(place, counted);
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
    fn ranges_join_in_any_order_and_gaps_are_found() {
        let mut point =
            Point::new(Dice::new(Order::new(3).unwrap(), Probability::FAIR, 0).family().clone());
        for range in [span(30, 39), span(10, 14), span(15, 19), span(u64::MAX, u64::MAX)] {
            point.mark_finished(CountedRange { range, rows: 0 });
        }
        assert_eq!(point.first_gap(span(0, 99)), Some(span(0, 9)));
        assert_eq!(point.first_gap(span(12, 99)), Some(span(20, 29)));
        assert_eq!(point.first_gap(span(12, 25)), Some(span(20, 25)));
        assert_eq!(point.first_gap(span(30, 39)), None);
        assert_eq!(point.first_gap(span(u64::MAX, u64::MAX)), None);
        assert_eq!((point.overlap(span(20, 29)), point.overlap(span(25, 30))), (None, Some(30)));
        assert_eq!(point.gaps(span(0, 99)), [span(0, 9), span(20, 29), span(40, 99)]);
        point.mark_finished(CountedRange { range: span(20, 29), rows: 0 });
        assert_eq!(point.ranges().next(), Some(span(10, 39)));
        assert_eq!(point.keys(), 31);
    }
}
