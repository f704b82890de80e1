//! The folder of a census of coverage. Its tables have the columns of any other census.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use starmaze_core::job::Result;
use starmaze_core::{Measure, Order};
use starmaze_sampler::{CoverageCensus, Law};

use crate::error::damaged;
use crate::law_tables::{LawsOf, histogram, moments, summary};
use crate::store::record::{Kind, Record};
use crate::store::rows::RowPlaces;
use crate::store::stored::{Checkpointed, Held, Role, Stored, Table, Words};

#[derive(Serialize, Deserialize)]
pub struct Fields {
    orders: Vec<u32>,
    seconds: f64,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    /// Order, coverage, keys.
    #[serde(default)]
    counts: Vec<(u32, u32, u128)>,
}

/// The table of counts comes first.
fn tables() -> Vec<Table<CoverageCensus>> {
    let laws: LawsOf<_> = |census| Law::of_census(census);
    vec![histogram(laws, Measure::Coverage, Role::Counts), summary(laws), moments(laws)]
}

impl Stored for CoverageCensus {
    type Fields = Fields;
    const KINDS: &[Kind] = &[Kind::CoverageCensus];
    const WORDS: Words =
        Words { noun: "census", before_extension: "the earlier census", units: "keys" };

    fn possible_files() -> Vec<String> {
        tables().into_iter().map(|table| table.name).collect()
    }

    fn tables(&self) -> Vec<Table<Self>> {
        tables()
    }

    fn fields(&self, _: &RowPlaces, _: bool) -> (Kind, Fields) {
        let orders = self.orders().map(Order::get).collect();
        (Kind::CoverageCensus, Fields { orders, seconds: self.seconds() })
    }

    fn outline(record: &Record<Fields>, path: &Path) -> Result<(Self, RowPlaces, u128)> {
        let orders: Result<Vec<_>, _> = record.own.orders.iter().copied().map(Order::new).collect();
        let orders = orders.map_err(|problem| damaged(path, problem))?;
        let census = Self::blank(&orders).map_err(|problem| damaged(path, problem))?;
        Ok((census.timed(record.own.seconds), RowPlaces::default(), 0))
    }

    /// Counting replaces all the counts, so they may stay.
    fn emptied(&self) -> Self {
        self.clone().timed(0.0)
    }

    fn read_counts(held: &mut Held<Self>, folder: &Path) -> Result<()> {
        let path = folder.join(&tables()[0].name);
        let mut reader = csv::Reader::from_path(&path).map_err(|error| damaged(&path, error))?;
        for (line, row) in (2..).zip(reader.records()) {
            let row = row.map_err(|error| damaged(&path, error))?;
            let mut add_row = || {
                let order = Order::new(row.get(0)?.parse().ok()?).ok()?;
                *held.work.count_mut(order, row.get(2)?.parse().ok()?)? =
                    row.get(3)?.parse().ok()?;
                Some(())
            };
            add_row().ok_or_else(|| {
                damaged(&path, format!("line {line} is not a row of this census"))
            })?;
        }
        held.work.fault()?.map_or(Ok(()), |problem| Err(damaged(&path, problem)))
    }

    fn repeats(&self, _: &Self) -> bool {
        true
    }
}

/// A census is counted in one step, so it has no parts.
impl Checkpointed for CoverageCensus {
    type State = State;
    type Part = ();

    fn state(&self) -> State {
        let counts = |law: Law| {
            let order = law.family.order().get();
            let bins = law.histogram(Measure::Coverage).into_iter();
            bins.map(move |(coverage, keys)| (order, coverage, keys))
        };
        State { counts: Law::of_census(self).into_iter().flat_map(counts).collect() }
    }

    fn restore(
        held: &mut Held<Self>,
        state: State,
        _: BTreeMap<usize, ()>,
        _: &Path,
        path: &Path,
    ) -> Result<()> {
        let restored = state.counts.into_iter().try_for_each(|(order, coverage, keys)| {
            *held.work.count_mut(Order::new(order).ok()?, coverage as usize)? = keys;
            Some(())
        });
        restored.ok_or_else(|| damaged(path, "its counts do not fit its orders"))
    }
}
