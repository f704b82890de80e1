//! Writes the folder of a finished walk, and reads it back.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use starmaze_core::EngineError;

use super::outcome::Tails;
use super::record::Record;
use super::stored::StoredWalk;
use super::target::Target;
use crate::checksum;
use crate::compare::compare_table;
use crate::error::{IoContext, Result, damaged, no_study, unfinished};
use crate::folder::{Folder, RUN_JSON};
use crate::header::{Family, read_run_json};
use crate::stats::format_float;

const TAILS_CSV: &str = "tails.csv";
const WITNESSES_CSV: &str = "witnesses.csv";
pub(super) const WALK_JSON: &str = "walk.json";
pub(crate) const FILES: [&str; 3] = [TAILS_CSV, WITNESSES_CSV, WALK_JSON];

type WriteTable = fn(&Tails, &mut dyn Write) -> io::Result<()>;
const TABLES: [(&str, WriteTable); 2] =
    [(TAILS_CSV, write_estimates), (WITNESSES_CSV, write_witnesses)];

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
    let record: Record = read_run_json(folder, Family::Tails)?.ok_or_else(|| no_study(folder))?;
    let (record_path, walk_path) = (folder.join(RUN_JSON), folder.join(WALK_JSON));
    let target = record.target(&record_path)?;
    if !record.complete {
        return Err(unfinished(folder, &record.command));
    }
    FILES.iter().try_for_each(|name| checksum::check(folder, name, &record.sha256))?;
    let json = fs::read(&walk_path).during("read", &walk_path)?;
    let stored = serde_json::from_slice::<StoredWalk>(&json).map_err(|error| error.to_string());
    let walk = stored.and_then(|stored| stored.into_walk(target));
    let tails = Tails::of(walk.map_err(|problem| damaged(&walk_path, problem))?, record.history);

    for (name, write) in TABLES {
        compare_table(&folder.join(name), "walk.json and run.json give", |out| write(&tails, out))?;
    }
    let verdict = |of: &super::Convergence| (of.converged, of.round_trips);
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
