//! The folder of `tails`. `docs/files.md` describes its files.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use starmaze_core::job::Result;
use starmaze_core::refuse;
use starmaze_tails::{Outline, Tails, WalkState};

use crate::earlier;
use crate::error::{IoContext, damaged, no_study};
use crate::float::{format_float, format_known};
use crate::store::layout::RUN_JSON;
use crate::store::record::{Kind, Record};
use crate::store::rows::RowPlaces;
use crate::store::stored::{Checkpointed, Held, Role, Stored, Table, Words};

const WALK_JSON: &str = "walk.json";

fn tables(has_phases: bool, keeps_keys: bool) -> Vec<Table<Tails>> {
    let mut tables = vec![
        Table::new(WALK_JSON, Role::Counts, write_state),
        Table::new("tails.csv", Role::Derived, write_estimates),
        Table::new("witnesses.csv", Role::Derived, write_witnesses),
    ];
    if has_phases {
        tables.push(Table::new("phases.csv", Role::Derived, write_phases));
    }
    if keeps_keys {
        tables.push(Table::new("keys.csv", Role::Derived, write_kept_keys));
        tables.push(Table::new("kept.csv", Role::Derived, write_kept_means));
    }
    tables
}

impl Stored for Tails {
    type Fields = Outline;
    const KINDS: &[Kind] = &[Kind::Tails];
    const WORDS: Words =
        Words { noun: "walk", before_extension: "the shorter walk", units: "steps" };

    fn possible_files() -> Vec<String> {
        tables(true, true).into_iter().map(|table| table.name).collect()
    }

    fn tables(&self) -> Vec<Table<Self>> {
        tables(self.has_phases(), self.filter().is_some())
    }

    fn fields(&self, _: &RowPlaces, is_finished: bool) -> (Kind, Outline) {
        (Kind::Tails, Outline::of(self, is_finished))
    }

    fn outline(
        Record { own, .. }: &Record<Outline>,
        path: &Path,
    ) -> Result<(Self, RowPlaces, u128)> {
        let (method, latest) = (own.method_version, Outline::METHOD_VERSION);
        if !(1..=latest).contains(&method) {
            refuse!(
                OtherVersion,
                "{} has method version {method}, and this starmaze has 1 to {latest}; use the starmaze that wrote it",
                path.display()
            );
        }
        let tails = own.tails().map_err(|problem| damaged(path, problem))?;
        Ok((tails, RowPlaces::default(), own.steps.into()))
    }

    fn emptied(&self) -> Self {
        self.blank()
    }

    fn read_counts(held: &mut Held<Self>, folder: &Path) -> Result<()> {
        let path = folder.join(WALK_JSON);
        let json = fs::read(&path).during("read", &path)?;
        let state = serde_json::from_slice::<WalkState>(&json).map_err(|error| error.to_string());
        state
            .and_then(|state| state.restore(&mut held.work))
            .map_err(|problem| damaged(&path, problem))?;

        let record =
            Record::<Outline>::read(folder, Self::KINDS)?.ok_or_else(|| no_study(folder))?;
        let problem = format!("its steps or its verdict do not follow from {WALK_JSON}");
        let follows = record.own.describes(&earlier::walk_as_judged(&held.work, held.format));
        follows.then_some(()).ok_or_else(|| damaged(&folder.join(RUN_JSON), problem))
    }

    fn repeats(&self, outline: &Self) -> bool {
        self.has_extent_of(outline)
    }

    fn earlier_text(&self, table: &Table<Self>, format: u32) -> io::Result<String> {
        let today = table.text(&earlier::walk_as_judged(self, format))?;
        Ok(earlier::table_of_walk(self, &table.name, today))
    }
}

/// Every step changes all of a walk, so it has no parts.
#[derive(Serialize, Deserialize)]
pub struct State {
    walk: WalkState,
}

impl Checkpointed for Tails {
    type State = State;
    type Part = ();

    fn state(&self) -> State {
        State { walk: WalkState::of(self) }
    }

    fn restore(
        held: &mut Held<Self>,
        state: State,
        _: BTreeMap<usize, ()>,
        _: &Path,
        path: &Path,
    ) -> Result<()> {
        state.walk.restore(&mut held.work).map_err(|problem| damaged(path, problem))
    }
}

fn write_state(tails: &Tails, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_string(&WalkState::of(tails))?)
}

/// The cells that start every row.
fn point_cells(tails: &Tails) -> String {
    format!("{},{}", tails.dice().order(), tails.dice().p())
}

fn write_estimates(tails: &Tails, out: &mut dyn Write) -> io::Result<()> {
    let point = point_cells(tails);
    writeln!(out, "order,p,{},status,log10_probability,se", tails.measure())?;
    for value in tails.range() {
        let status = tails.status(value);
        let [log10, se] = [status.log10_probability(), status.se()].map(format_known);
        writeln!(out, "{point},{value},{},{log10},{se}", status.name())?;
    }
    Ok(())
}

fn write_phases(tails: &Tails, out: &mut dyn Write) -> io::Result<()> {
    let point = point_cells(tails);
    writeln!(out, "order,p,coverage,locked_cells,log10_probability,se")?;
    for coverage in tails.range() {
        for share in tails.phases(coverage) {
            let (log10, se) = (format_float(share.log10_probability), format_known(share.se));
            writeln!(out, "{point},{coverage},{},{log10},{se}", share.locked_cells)?;
        }
    }
    Ok(())
}

fn write_witnesses(tails: &Tails, out: &mut dyn Write) -> io::Result<()> {
    let (point, measure) = (point_cells(tails), tails.measure());
    writeln!(out, "order,p,measure,value,key")?;
    let mut witnesses = tails.range().filter_map(|value| Some((value, tails.witness(value)?)));
    witnesses.try_for_each(|(value, key)| writeln!(out, "{point},{measure},{value},{key}"))
}

fn write_kept_keys(tails: &Tails, out: &mut dyn Write) -> io::Result<()> {
    let (Some(kept), point) = (tails.kept(), point_cells(tails)) else { return Ok(()) };
    let measures = kept.filter().measures().iter();
    let names: Vec<_> = measures.clone().map(|measure| measure.name()).collect();
    writeln!(out, "order,p,{},key,weight", names.join(","))?;
    for ((key, score), weight) in kept.keys().zip(kept.weights()) {
        let values: Vec<_> = measures.clone().map(|measure| score[measure].to_string()).collect();
        writeln!(out, "{point},{},{key},{}", values.join(","), format_float(weight))?;
    }
    Ok(())
}

fn write_kept_means(tails: &Tails, out: &mut dyn Write) -> io::Result<()> {
    let (Some(kept), point) = (tails.kept(), point_cells(tails)) else { return Ok(()) };
    writeln!(out, "order,p,{},keys,mean_{},se", tails.measure(), kept.other_measure())?;
    for (value, keys, mean) in kept.by_value() {
        let [mean, se] = [mean.map(|it| it.mean), mean.and_then(|it| it.se)].map(format_known);
        writeln!(out, "{point},{value},{keys},{mean},{se}")?;
    }
    Ok(())
}
