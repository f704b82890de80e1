//! Writes the folder of a finished walk, and reads it back.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use starmaze_core::EngineError;

use super::convergence::Convergence;
use super::outcome::Tails;
use super::record::Record;
use super::stored::StoredWalk;
use super::target::Target;
use crate::checksum;
use crate::compare::compare_table;
use crate::error::{IoContext, Result, StudyError, damaged, no_study, unfinished};
use crate::folder::{Folder, RUN_JSON};
use crate::header::{Family, read_run_json};
use crate::stats::format_float;

const TAILS_CSV: &str = "tails.csv";
const WITNESSES_CSV: &str = "witnesses.csv";
pub(super) const WALK_JSON: &str = "walk.json";
pub(crate) const FILES: [&str; 3] = [TAILS_CSV, WITNESSES_CSV, WALK_JSON];

/// A CSV file's name, and what writes it.
type Table = (&'static str, fn(&Tails, &mut dyn Write) -> io::Result<()>);
const TABLES: [Table; 2] = [(TAILS_CSV, write_estimates), (WITNESSES_CSV, write_witnesses)];

fn write_estimates(tails: &Tails, out: &mut dyn Write) -> io::Result<()> {
    let Target { order, p, measure, .. } = tails.walk.target;
    writeln!(out, "order,p,{measure},status,log10_probability,se")?;
    for value in tails.range() {
        let status = tails.status(value);
        let [log10, se] = [status.log10_probability(), status.se()]
            .map(|cell| cell.map(format_float).unwrap_or_default());
        writeln!(out, "{order},{p},{value},{},{log10},{se}", status.name())?;
    }
    Ok(())
}

fn write_witnesses(tails: &Tails, out: &mut dyn Write) -> io::Result<()> {
    let Target { order, p, measure, .. } = tails.walk.target;
    writeln!(out, "order,p,measure,value,key")?;
    let mut witnesses = tails.walk.sampling.witnesses.iter();
    witnesses.try_for_each(|(value, key)| writeln!(out, "{order},{p},{measure},{value},{key}"))
}

/// `run.json` says that the walk is complete only once every other file is whole and in place.
pub(super) fn publish(folder: &Folder, tails: &Tails, command: &str) -> Result<()> {
    let Tails { walk, history, .. } = tails;
    // Reading the stored form back is what has the reference confirm each witness.
    StoredWalk::of(walk).into_walk(walk.target).map_err(EngineError::WrongAnswer)?;
    let write_walk =
        |out: &mut dyn Write| writeln!(out, "{}", serde_json::to_string(&StoredWalk::of(walk))?);
    let mut staged = vec![(folder.stage(WALK_JSON, write_walk)?, WALK_JSON.into())];
    for (name, write) in TABLES {
        staged.push((folder.stage(name, |out| write(tails, out))?, name.into()));
    }
    let mut record = Record::unfinished(walk, history, command);
    record.sha256 = folder.install_all(staged)?;
    (record.complete, record.convergence) = (true, Some(tails.convergence().clone()));
    folder.write_record(&record)?;
    folder.clear_workshop()
}

pub(super) fn load(folder: &Path) -> Result<Tails> {
    let record = read_run_json(folder, Family::Tails)?.ok_or_else(|| no_study(folder))?;
    let tails = load_walk(folder, &record)?;
    TABLES.into_iter().try_for_each(|table| check_table(folder, &record, &tails, table))?;
    Ok(tails)
}

/// Like [`load`], but lets a table be missing, since the walk can write it again. Also says whether
/// all of them are there.
pub(super) fn load_to_go_on(folder: &Path, record: &Record) -> Result<(Tails, bool)> {
    let tails = load_walk(folder, record)?;
    let present: Vec<_> =
        TABLES.into_iter().filter(|(name, _)| folder.join(name).exists()).collect();
    for &table in &present {
        check_table(folder, record, &tails, table).map_err(|error| match error {
            StudyError::Damaged { path, problem } => {
                damaged(&path, format!("{problem}, or move it away to have it written again"))
            }
            other => other,
        })?;
    }
    Ok((tails, present.len() == TABLES.len()))
}

fn load_walk(folder: &Path, record: &Record) -> Result<Tails> {
    let (record_path, walk_path) = (folder.join(RUN_JSON), folder.join(WALK_JSON));
    let target = record.target(&record_path)?;
    if !record.complete {
        return Err(unfinished(folder, &record.command));
    }
    checksum::check(folder, WALK_JSON, &record.sha256)?;
    let json = fs::read(&walk_path).during("read", &walk_path)?;
    let stored = serde_json::from_slice::<StoredWalk>(&json).map_err(|error| error.to_string());
    let walk = stored.and_then(|stored| stored.into_walk(target));
    let tails =
        Tails::of(walk.map_err(|problem| damaged(&walk_path, problem))?, record.history.clone());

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
    Ok(tails)
}

fn check_table(folder: &Path, record: &Record, tails: &Tails, (name, write): Table) -> Result<()> {
    checksum::check(folder, name, &record.sha256)?;
    compare_table(&folder.join(name), "walk.json and run.json give", |out| write(tails, out))
}
