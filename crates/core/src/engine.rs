//! What every engine does.

use crate::{
    Dice, EngineError, Family, Filter, IndexRange, KeyBatch, Measures, Order, Score, Tally,
};

/// Something that measures many keys. Every engine gives exactly the same results.
///
/// Hand one to `starmaze-sampler`. Only starmaze's own crates implement it, so it may change.
pub trait Engine: Send {
    /// What the engine runs on.
    fn info(&self) -> EngineInfo;

    /// Says why the engine cannot take these measures at this order, if it cannot.
    fn check(&self, order: Order, measures: Measures) -> Result<(), EngineError>;

    /// Says why the engine cannot draw the keys of this family, if it cannot.
    fn check_family(&self, family: &Family) -> Result<(), EngineError> {
        match family {
            Family::Coins(_) | Family::Flips(_) | Family::Landscape(_) => Ok(()),
        }
    }

    /// Says why the engine cannot sample this query, if it cannot.
    fn check_query(&self, query: &Query) -> Result<(), EngineError> {
        self.check(query.dice().order(), query.measures())?;
        self.check_family(query.dice().family())
    }

    /// The name of the kernel that takes this order, if the engine has more than one.
    fn kernel(&self, _order: Order) -> Option<&'static str> {
        None
    }

    /// Does the set-up that the first [`Engine::sample`] of this query would otherwise do.
    fn prepare(&mut self, query: &Query) -> Result<(), EngineError> {
        self.check_query(query)
    }

    /// Whether [`Engine::prepare`] has nothing slow left to do for this query.
    fn is_prepared(&self, _query: &Query) -> bool {
        true
    }

    /// Lets a device start on the first keys of `range` without being waited for, and returns those
    /// keys. [`Engine::sample`] then collects such batches in the order that they were begun, which
    /// is the order in which the device does them. Any error drops them all.
    fn begin(&mut self, _query: &Query, range: IndexRange) -> Result<IndexRange, EngineError> {
        Ok(range)
    }

    /// Draws and measures the keys with these indices.
    fn sample(&mut self, query: &Query, range: IndexRange) -> Result<Outcome, EngineError>;

    /// Measures the given keys, and returns their scores in the same order.
    fn evaluate(&mut self, keys: &KeyBatch, measures: Measures) -> Result<Vec<Score>, EngineError>;
}

/// What an engine runs on. It displays as one line, such as `cpu: avx2, 8 threads`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EngineInfo {
    /// `reference`, `cpu` or `gpu`.
    pub backend: &'static str,
    /// The instruction set and threads, or the adapter's name.
    pub device: String,
    /// The graphics API and driver of a GPU.
    pub driver: Option<String>,
    /// Whether the "GPU" is a program that runs on the CPU.
    pub software: bool,
}

impl std::fmt::Display for EngineInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let software = if self.software { " (software)" } else { "" };
        write!(f, "{}: {}{software}", self.backend, self.device)
    }
}

/// Which keys to draw, and what to find out about them.
#[derive(Clone, Debug, PartialEq)]
pub struct Query {
    dice: Dice,
    measures: Measures,
    condition: Option<Filter>,
    rows: Option<Filter>,
}

impl Query {
    /// Asks for a tally of these measures.
    pub fn new(dice: Dice, measures: Measures) -> Self {
        Self { dice, measures, condition: None, rows: None }
    }

    /// Also asks for a row for each key that `filter` keeps, and for the measures that it needs.
    #[must_use]
    pub fn with_rows(self, filter: Filter) -> Self {
        Self { measures: self.measures.and(filter.measures()), rows: Some(filter), ..self }
    }

    /// Leaves the keys that fail `condition` out of the tally and the rows, and asks for the
    /// measures that it needs.
    #[must_use]
    pub fn with_condition(self, condition: Filter) -> Self {
        let measures = self.measures.and(condition.measures());
        Self { measures, condition: Some(condition), ..self }
    }

    /// What a key must pass to be counted, if anything.
    pub fn condition(&self) -> Option<&Filter> {
        self.condition.as_ref()
    }

    /// Whether a key with this score is counted.
    pub fn counts(&self, score: &Score) -> bool {
        self.condition().is_none_or(|condition| condition.keeps(score))
    }

    /// Where the keys come from.
    pub fn dice(&self) -> &Dice {
        &self.dice
    }

    /// What is measured.
    pub fn measures(&self) -> Measures {
        self.measures
    }

    /// Which of the counted keys get a row, if any do.
    pub fn rows(&self) -> Option<&Filter> {
        self.rows.as_ref()
    }
}

/// One sampled key's score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Row {
    pub index: u64,
    pub score: Score,
}

/// The answer to a [`Query`] over a range of indices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The counts of the keys that pass any condition, whether or not they have a row.
    pub tally: Tally,
    /// The rows that were asked for, by rising index.
    pub rows: Vec<Row>,
}

impl Outcome {
    /// Adds the outcome of a range that lies after this one's.
    pub fn append(&mut self, later: Self) {
        self.tally.absorb(later.tally);
        self.rows.extend(later.rows);
    }
}
