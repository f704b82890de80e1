//! Writes the folder of a finished walk, and reads it back.

use std::fs;
use std::io::Write;
use std::path::Path;

use starmaze_core::EngineError;

use super::json::StoredWalk;
use super::record::Record;
use super::tables::{self, Table};
use crate::error::{IoContext, Result, StudyError, damaged, no_study};
use crate::formats::compare::compare_table;
use crate::formats::names::{TAILS_KIND, WALK_JSON};
use crate::store::{RUN_JSON, Store, Stored, check_sum, earlier_path, read_run_json};
use crate::tails::{Convergence, Extent, History, Progress, Tails};

pub(crate) fn publish(store: &Store<Progress>, tails: &Tails) -> Result<()> {
    let walk = &tails.progress.walk;
    // What cannot be read back must not be published.
    StoredWalk::of(walk).into_walk(walk.target.clone()).map_err(EngineError::WrongAnswer)?;
    // Steps that were taken again must agree with the tables that were left.
    let earlier = earlier_path(store.path());
    if let Ok(record) = read_record(&earlier)
        && record.extent() == walk.extent()
        && !record.is_of_first_method()
    {
        let mut left =
            tables::of(&walk.target).iter().filter(|(name, _)| earlier.join(name).exists());
        left.try_for_each(|&table| {
            compare_with(&earlier, &record, tails, table, "walking again gives")
        })?;
    }
    let write_walk =
        |out: &mut dyn Write| writeln!(out, "{}", serde_json::to_string(&StoredWalk::of(walk))?);
    let mut staged = vec![store.folder().stage(WALK_JSON, write_walk)?];
    for (name, write) in tables::of(&walk.target) {
        staged.push(store.folder().stage(name, |out| write(tails, out))?);
    }
    store.publish(staged, |checksums| {
        let mut record = Record::unfinished(&tails.progress);
        record.sha256 = checksums;
        (record.complete, record.convergence) = (true, Some(tails.convergence().clone()));
        record
    })?;
    store.clear_unfinished()
}

impl Tails {
    /// [`Tails::open`], with typed refusals.
    #[doc(hidden)]
    pub fn read(folder: &Path) -> Result<Self> {
        let (record, tails) = read_walk(folder)?;
        for &table in tables::of(&tails.progress.walk.target) {
            check_table(folder, &record, &tails, table)?;
        }
        Ok(by_this_method(&record, tails))
    }

    /// Whether the folder's `run.json` is that of a walk, and not of a [`Study`](crate::Study).
    #[doc(hidden)]
    pub fn is_in(folder: &Path) -> bool {
        let record = read_run_json::<serde_json::Value>(folder, Progress::check_kind);
        matches!(record, Ok(Some(record)) if record["kind"] == TAILS_KIND)
    }
}

/// Like [`Tails::read`], but lets a table be missing, since the walk can write it again. Also says
/// whether all of them are there.
pub(crate) fn read_to_go_on(folder: &Path) -> Result<(Tails, bool)> {
    let (record, tails) = read_walk(folder)?;
    let all = tables::of(&tails.progress.walk.target);
    let present: Vec<_> =
        all.iter().copied().filter(|(name, _)| folder.join(name).exists()).collect();
    present.iter().try_for_each(|&table| check_table(folder, &record, &tails, table))?;
    Ok((by_this_method(&record, tails), present.len() == all.len()))
}

/// The history of the finished walk that a store found, if that has lost its counts and is to be
/// taken again. The files that are left have then been checked.
pub(crate) fn must_retrace(store: &mut Store<Progress>) -> Result<Option<History>> {
    let folder = store.results();
    if folder.join(WALK_JSON).exists() || !store.is_writable() {
        return Ok(None);
    }
    let record = read_record(&folder)?;
    store.begin_remaking(&[WALK_JSON.into()], &record.sha256)?;
    Ok(Some(record.history))
}

/// How far the finished walk in a folder came, by its record alone.
pub(crate) fn recorded_extent(folder: &Path) -> Result<Extent> {
    read_record(folder).map(|record| record.extent())
}

fn read_record(folder: &Path) -> Result<Record> {
    read_run_json(folder, Progress::check_kind)?.ok_or_else(|| no_study(folder))
}

fn by_this_method(record: &Record, as_written: Tails) -> Tails {
    if record.is_of_first_method() { Tails::of(as_written.progress) } else { as_written }
}

/// The walk as the method that wrote the folder saw it.
fn read_walk(folder: &Path) -> Result<(Record, Tails)> {
    let record = read_record(folder)?;
    let (record_path, walk_path) = (folder.join(RUN_JSON), folder.join(WALK_JSON));
    let target = record.target(&record_path)?;
    if !record.complete {
        return Err(StudyError::Unfinished { folder: folder.into(), command: record.command });
    }
    check_sum(folder, WALK_JSON, &record.sha256)?;
    let json = fs::read(&walk_path).during("read", &walk_path)?;
    let stored = serde_json::from_slice::<StoredWalk>(&json).map_err(|error| error.to_string());
    let walk = stored.and_then(|stored| stored.into_walk(target));
    let walk = walk.map_err(|problem| damaged(&walk_path, problem))?;
    let (history, command) = (record.history.clone(), record.command.clone());
    let method = if record.is_of_first_method() { Tails::by_first_method } else { Tails::of };
    let tails = method(Progress { walk, history, command });

    // The wording of a doubt may change, but not that there is one.
    let verdict =
        |of: &Convergence| (of.converged, of.round_trips, of.r_hat, of.largest_se, of.doubts.len());
    if (record.steps, record.learning_steps) != (tails.steps(), tails.learning_steps())
        || record.convergence.as_ref().map(verdict) != Some(verdict(tails.convergence()))
    {
        return Err(damaged(
            &record_path,
            format!("its steps or its verdict do not follow from {WALK_JSON}"),
        ));
    }
    Ok((record, tails))
}

fn check_table(folder: &Path, record: &Record, tails: &Tails, table: Table) -> Result<()> {
    check_sum(folder, table.0, &record.sha256)?;
    compare_with(folder, record, tails, table, "walk.json and run.json give")
}

fn compare_with(
    folder: &Path,
    record: &Record,
    tails: &Tails,
    table: Table,
    authority: &str,
) -> Result<()> {
    compare_table(&folder.join(table.0), authority, |out| match record.has_weights() {
        true => table.1(tails, out),
        false => tables::write_by_second_method(table, tails, out),
    })
}
