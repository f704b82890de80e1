//! Works out what a folder holds, and whether a plan for a walk may go on from there.

use std::path::Path;

use super::{Checkpoint, TailsRun};
use crate::checkpoint::{self, Restored};
use crate::error::{Result, StudyError, damaged, refuse};
use crate::folder::{FIGURES, Folder, RUN_JSON, remove_if_present};
use crate::header::{Family, new_seed, read_run_json};
use crate::tails::files::{self, FILES};
use crate::tails::plan::{Budget, TailsPlan, thread_pool};
use crate::tails::record::{History, Record};
use crate::tails::target::{REPEATS, Target};
use crate::tails::walk::Walk;

struct Found {
    walk: Walk,
    history: History,
    is_complete: bool,
}

impl Found {
    fn blank(target: Target) -> Self {
        Self { walk: Walk::begin(target), history: History::default(), is_complete: false }
    }
}

pub(super) fn open(path: &Path, plan: &TailsPlan) -> Result<TailsRun> {
    let target = plan.target(plan.seed.unwrap_or_else(new_seed))?;
    let pool = thread_pool(plan.threads)?;
    let folder = Folder::claim(path)?;
    let Restored { work: Found { walk, history, is_complete }, setback } =
        find(&folder)?.unwrap_or_else(|| Restored { work: Found::blank(target), setback: None });
    check_same_walk(path, &walk, plan)?;

    let (budget, command) = (plan.budget, plan.command.clone());
    let notices = folder.lock_warning().into_iter().chain(setback.clone()).collect();
    let mut run =
        TailsRun { folder, pool, walk, history, budget, command, is_finished: false, notices };
    if is_complete {
        run.folder.clear_workshop()?;
        run.is_finished = run.next_round().is_none();
        if run.is_finished {
            return Ok(run);
        }
        // Twice, so that the finished work has a fallback before its files go.
        run.save()?;
        run.save()?;
        if path.join(FIGURES).exists() {
            let figures = path.join(FIGURES);
            run.notices.push(format!(
                "{} shows the shorter walk; plot again when this is done",
                figures.display()
            ));
        }
    } else {
        if setback.is_some() {
            checkpoint::discard_latest(&run.folder)?;
        }
        run.folder.write_record(&run.record())?;
    }
    FILES.iter().try_for_each(|name| remove_if_present(&path.join(name)))?;
    Ok(run)
}

fn find(folder: &Folder) -> Result<Option<Restored<Found>>> {
    let record = match read_run_json::<Record>(folder.path(), Family::Tails) {
        Ok(Some(record)) if record.complete => {
            let tails = files::load(folder.path())?;
            let work = Found { walk: tails.walk, history: tails.history, is_complete: true };
            return Ok(Some(Restored { work, setback: None }));
        }
        // A checkpoint has a copy of the record, so it can stand in for a damaged one.
        record @ (Ok(_) | Err(StudyError::Damaged { .. })) => record,
        Err(other) => return Err(other),
    };
    let restored =
        checkpoint::restore(folder, Family::Tails, |Checkpoint { record, walk }, path: &Path| {
            let walk =
                walk.into_walk(record.target(path)?).map_err(|problem| damaged(path, problem))?;
            Ok(Found { walk, history: record.history, is_complete: false })
        })?;
    if restored.is_some() {
        return Ok(restored);
    }
    // With no checkpoint nothing is done, but the record still has the seed.
    let Some(record) = record.map_err(checkpoint::without_fallback)? else { return Ok(None) };
    let target =
        record.target(&folder.path().join(RUN_JSON)).map_err(checkpoint::without_fallback)?;
    let setback = (record.steps > 0).then(|| {
        format!(
            "the checkpoint of {} steps is gone; starting over with the same seed",
            record.steps
        )
    });
    Ok(Some(Restored { work: Found::blank(target), setback }))
}

fn check_same_walk(path: &Path, found: &Walk, plan: &TailsPlan) -> Result<()> {
    let settings = |Target { order, p, measure, min, max, seed, .. }| {
        [
            format!("order {order}"),
            format!("p = {p}"),
            format!("{measure} {min} to {max}"),
            format!("seed {seed}"),
        ]
    };
    let (folder, asked) = (path.display(), plan.target(plan.seed.unwrap_or(found.target.seed))?);
    let mut pairs = settings(found.target).into_iter().zip(settings(asked));
    if let Some((has, asked)) = pairs.find(|(has, asked)| has != asked) {
        refuse!(
            "{folder} holds another walk, with {has} where this has {asked}; match it, or use another --out"
        );
    }
    // A walk of fewer steps would not have come this way, since learning gets half at most.
    let least = found.steps().max(2 * found.learning.steps) * REPEATS as u64;
    if matches!(plan.budget, Budget::Steps(steps) if steps.next_multiple_of(REPEATS as u64) < least)
    {
        refuse!(
            "{folder} holds a longer walk already; use --steps {least} or more, or another --out"
        );
    }
    Ok(())
}
