//! Which keys are open, which are with an engine, and which wait for their turn to be counted.
//!
//! Every key is in just one of those three maps, so none is counted twice or left out.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use starmaze_core::{Filter, IndexRange, Outcome, Query, Row};

/// Bounds the memory that a step's rows take.
const MOST_ROW_BYTES: usize = 12 << 20;
/// Roughly what a bin of a tally takes.
const BIN_BYTES: usize = 32;

/// A point's number and a key's index. Steps are counted in this order.
type Place = (usize, u64);

/// A range that an engine has taken.
#[derive(Clone)]
pub(super) struct Claim {
    /// Tells this claim from a later one on the same keys.
    number: u64,
    pub(super) worker: usize,
    pub(super) point: usize,
    pub(super) query: Arc<Query>,
    pub(super) range: IndexRange,
    pub(super) taken: Instant,
}

impl Claim {
    fn place(&self) -> Place {
        (self.point, self.range.first())
    }

    pub(super) fn effort(&self) -> f64 {
        effort(&self.query, self.range)
    }
}

fn effort(query: &Query, range: IndexRange) -> f64 {
    query.dice().order().effort() as f64 * range.count() as f64
}

/// A range that passed its checks.
pub(crate) struct Step {
    pub(super) claim: Claim,
    pub(crate) outcome: Outcome,
    pub(super) audited_keys: u64,
}

impl Step {
    /// The place of its query in the driver's work.
    pub(crate) fn point(&self) -> usize {
        self.claim.point
    }

    pub(crate) fn range(&self) -> IndexRange {
        self.claim.range
    }
}

struct Point {
    query: Arc<Query>,
    keys_seen: u64,
    rows_seen: u64,
}

impl Point {
    /// The keys whose rows fit in a step, at the rate seen so far. At first every key may have one.
    fn most_keys(&self) -> u64 {
        let Some(filter) = self.query.rows() else { return u64::MAX };
        // A row is held as a `Row` and then as text, which has the key too if a filter picked it.
        let has_key = *filter != Filter::EVERY_KEY;
        let key_bytes = if has_key { self.query.dice().order().digits() / 4 } else { 0 };
        let most_rows = MOST_ROW_BYTES / (2 * size_of::<Row>() + key_bytes);
        (most_rows as f64 * (self.keys_seen as f64 + 1.0) / (self.rows_seen as f64 + 1.0)) as u64
    }
}

struct Taken {
    claim: Claim,
    /// The size of the engine's answer, while it waits for its audit.
    answer_bytes: Option<usize>,
}

pub(super) struct Ledger {
    points: Vec<Point>,
    open: BTreeMap<Place, IndexRange>,
    taken: BTreeMap<Place, Taken>,
    done: BTreeMap<Place, Step>,
    open_effort: f64,
    done_bytes: usize,
    claims: u64,
}

fn bytes(outcome: &Outcome) -> usize {
    size_of::<Step>() + size_of_val(&outcome.rows[..]) + BIN_BYTES * outcome.tally.joint().len()
}

impl Ledger {
    pub(super) fn new(work: Vec<(Query, Vec<IndexRange>)>) -> Self {
        let mut ledger = Self {
            points: Vec::new(),
            open: BTreeMap::new(),
            taken: BTreeMap::new(),
            done: BTreeMap::new(),
            open_effort: 0.0,
            done_bytes: 0,
            claims: 0,
        };
        for (point, (query, ranges)) in work.into_iter().enumerate() {
            ledger.points.push(Point { query: Arc::new(query), keys_seen: 0, rows_seen: 0 });
            ranges.into_iter().for_each(|range| ledger.reopen(point, range));
        }
        ledger
    }

    pub(super) fn queries(&self) -> impl Iterator<Item = &Query> {
        self.points.iter().map(|point| &*point.query)
    }

    pub(super) fn query(&self, point: usize) -> &Arc<Query> {
        &self.points[point].query
    }

    pub(super) fn open_effort(&self) -> f64 {
        self.open_effort
    }

    /// The first keys that are not counted yet, if any are left.
    fn front(&self) -> Option<Place> {
        let firsts = [self.open.keys().next(), self.taken.keys().next(), self.done.keys().next()];
        firsts.into_iter().flatten().min().copied()
    }

    pub(super) fn is_finished(&self) -> bool {
        self.front().is_none()
    }

    /// The point of the first keys that are not counted yet, if no engine has taken them.
    pub(super) fn open_front(&self) -> Option<usize> {
        self.front().filter(|front| self.open.contains_key(front)).map(|(point, _)| point)
    }

    /// The first point with open keys that `suits` an engine. Once the answers in hand pass
    /// `most_bytes`, only the keys that they all wait for are on offer.
    pub(super) fn on_offer(
        &self,
        most_bytes: usize,
        suits: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let unaudited: usize = self.taken.values().filter_map(|taken| taken.answer_bytes).sum();
        if self.done_bytes + unaudited > most_bytes {
            return self.open_front().filter(|&point| suits(point));
        }
        self.open.keys().map(|&(point, _)| point).find(|&point| suits(point))
    }

    /// Takes up to `keys` of a point's first open keys.
    pub(super) fn take(&mut self, worker: usize, point: usize, keys: u64) -> Option<Claim> {
        let (&place, &open) = self.open.range((point, 0)..=(point, u64::MAX)).next()?;
        let query = self.query(point).clone();
        let range = open.take(keys.min(self.points[point].most_keys()));
        self.open.remove(&place);
        self.open.extend(open.skip(range.count()).map(|rest| ((point, rest.first()), rest)));
        self.open_effort -= effort(&query, range);
        self.claims += 1;
        let claim =
            Claim { number: self.claims, worker, point, query, range, taken: Instant::now() };
        self.taken.insert(place, Taken { claim: claim.clone(), answer_bytes: None });
        Some(claim)
    }

    /// Whether the claim is not yet withdrawn.
    pub(super) fn holds(&self, claim: &Claim) -> bool {
        self.taken.get(&claim.place()).is_some_and(|taken| taken.claim.number == claim.number)
    }

    /// Notes an engine's answer, which may still need an audit. False if it comes too late.
    pub(super) fn answer(&mut self, claim: &Claim, outcome: &Outcome) -> bool {
        let is_wanted = self.holds(claim);
        if let Some(taken) = self.taken.get_mut(&claim.place()).filter(|_| is_wanted) {
            taken.answer_bytes = Some(bytes(outcome));
            let point = &mut self.points[claim.point];
            point.keys_seen = point.keys_seen.saturating_add(claim.range.count());
            point.rows_seen += outcome.rows.len() as u64;
        }
        is_wanted
    }

    /// Files a step that passed its checks, unless its claim was withdrawn.
    pub(super) fn file(&mut self, step: Step) {
        if self.holds(&step.claim) {
            self.taken.remove(&step.claim.place());
            self.done_bytes += bytes(&step.outcome);
            self.done.insert(step.claim.place(), step);
        }
    }

    /// The next step in order, if it is done.
    pub(super) fn pop(&mut self) -> Option<Step> {
        let step = self.done.remove(&self.front()?)?;
        self.done_bytes -= bytes(&step.outcome);
        Some(step)
    }

    /// Opens the keys of some claims again, and says whether there were any. `which` also learns
    /// whether a claim has its answer.
    pub(super) fn withdraw(&mut self, which: impl Fn(&Claim, bool) -> bool) -> bool {
        let (withdrawn, kept): (BTreeMap<_, _>, _) = std::mem::take(&mut self.taken)
            .into_iter()
            .partition(|(_, taken)| which(&taken.claim, taken.answer_bytes.is_some()));
        self.taken = kept;
        withdrawn.values().for_each(|Taken { claim, .. }| self.reopen(claim.point, claim.range));
        !withdrawn.is_empty()
    }

    /// Forgets all the work but these keys.
    pub(super) fn keep_only(&mut self, point: usize, range: IndexRange) {
        (self.open, self.taken, self.done) = Default::default();
        (self.open_effort, self.done_bytes) = (0.0, 0);
        self.reopen(point, range);
    }

    pub(super) fn reopen(&mut self, point: usize, range: IndexRange) {
        self.open.insert((point, range.first()), range);
        self.open_effort += effort(self.query(point), range);
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro128PlusPlus;
    use starmaze_core::{Dice, Measures, Order, Probability, Score};

    use super::*;

    fn query() -> Query {
        Query::new(Dice::new(Order::new(9).unwrap(), Probability::FAIR, 1), Measures::PLAIN)
    }

    fn step(claim: Claim) -> Step {
        Step { claim, outcome: Outcome::default(), audited_keys: 0 }
    }

    #[test]
    fn whatever_engines_do_every_key_comes_out_once_and_in_order() {
        let ranges = [(5, 300), (400, 100), (u64::MAX - 49, 50)];
        let ranges = ranges.map(|(first, keys)| IndexRange::new(first, keys).unwrap());
        let keys = |point, range: IndexRange| range.indices().map(move |index| (point, index));
        for seed in 0..50 {
            let mut random = Xoshiro128PlusPlus::seed_from_u64(seed);
            let mut ledger = Ledger::new(vec![(query(), ranges.into()); 3]);
            let (mut claims, mut counted) = (Vec::new(), Vec::new());
            while !ledger.is_finished() {
                let worker = random.random_range(0..3);
                match random.random_range(0..10) {
                    0 => drop(ledger.withdraw(|claim, _| claim.worker == worker)),
                    1..5 => {
                        let point = ledger.on_offer(1000, |point| point != worker);
                        let wanted = random.random_range(1..90);
                        claims.extend(point.and_then(|point| ledger.take(worker, point, wanted)));
                    }
                    _ if claims.is_empty() => {}
                    _ => {
                        ledger.file(step(claims.swap_remove(random.random_range(0..claims.len()))))
                    }
                }
                while let Some(step) = ledger.pop() {
                    counted.extend(keys(step.point(), step.range()));
                }
            }
            let all = (0..3).flat_map(|point| ranges.iter().flat_map(move |&r| keys(point, r)));
            assert!(counted.into_iter().eq(all), "seed {seed}");
        }
    }

    #[test]
    fn engines_cannot_run_far_ahead_of_a_slow_one() {
        let mut ledger = Ledger::new(vec![(query(), vec![IndexRange::starting_at(0)])]);
        let (_slow, fast) = (ledger.take(0, 0, 10), ledger.take(1, 0, 10));
        ledger.file(step(fast.unwrap()));
        assert_eq!([1, 1000].map(|bytes| ledger.on_offer(bytes, |_| true)), [None, Some(0)]);
        ledger.withdraw(|claim, _| claim.worker == 0);
        assert_eq!(ledger.on_offer(1, |_| true), Some(0));
    }

    #[test]
    fn each_point_starts_as_if_its_filter_kept_every_key() {
        let filtered = query().with_rows("coverage>=355".parse().unwrap());
        let mut ledger = Ledger::new(vec![(filtered, vec![IndexRange::starting_at(0)]); 2]);
        let first = ledger.take(0, 0, u64::MAX).unwrap();
        let rows = vec![Row { index: 0, score: Score::default() }; 9];
        ledger.answer(&first, &Outcome { rows, ..Outcome::default() });
        let keys = [0, 1].map(|point| ledger.take(0, point, u64::MAX).unwrap().range.count());
        let most_rows = first.range.count();
        assert!(most_rows < 20_000 && keys == [most_rows * (most_rows + 1) / 10, most_rows]);
    }
}
