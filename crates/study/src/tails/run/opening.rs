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
    state: State,
}

#[derive(PartialEq)]
enum State {
    Unfinished,
    Finished,
    FinishedLessATable,
}

impl Found {
    fn blank(target: Target) -> Self {
        Self { walk: Walk::begin(target), history: History::default(), state: State::Unfinished }
    }
}

pub(super) fn open(path: &Path, plan: &TailsPlan) -> Result<TailsRun> {
    let target = plan.target(plan.seed.unwrap_or_else(new_seed))?;
    let pool = thread_pool(plan.threads)?;
    let folder = Folder::claim(path)?;
    let Restored { work: Found { walk, history, state }, setback } =
        find(&folder)?.unwrap_or_else(|| Restored { work: Found::blank(target), setback: None });
    check_same_walk(path, &walk, plan)?;

    let (budget, command) = (plan.budget, plan.command.clone());
    let notices = folder.lock_warning().into_iter().chain(setback.clone()).collect();
    let mut run =
        TailsRun { folder, pool, walk, history, budget, command, is_finished: false, notices };
    if state != State::Unfinished {
        run.folder.clear_workshop()?;
        run.is_finished = state == State::Finished && run.next_round().is_none();
        if run.is_finished {
            return Ok(run);
        }
        // Twice, so that the finished work has a fallback before its files go.
        run.save()?;
        run.save()?;
        if run.next_round().is_some() && path.join(FIGURES).exists() {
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
            let (tails, has_tables) = files::load_to_go_on(folder.path(), &record)?;
            let state = if has_tables { State::Finished } else { State::FinishedLessATable };
            let work = Found { walk: tails.walk, history: tails.history, state };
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
            Ok(Found { walk, history: record.history, state: State::Unfinished })
        })?;
    if restored.is_some() {
        return Ok(restored);
    }
    // With no checkpoint nothing is done, but the record still has the seed.
    let Some(record) = record.map_err(checkpoint::without_fallback)? else { return Ok(None) };
    let target = record.target(&folder.path().join(RUN_JSON))?;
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
    let (folder, mut plan) = (path.display(), plan.clone());
    // Ends that are left out are the folder's, whatever the defaults of this release.
    if (plan.order, plan.measure) == (found.target.order, found.target.measure) {
        plan.min = plan
            .min
            .or(Some(found.target.min).filter(|&min| plan.max.is_none_or(|max| min <= max)));
        plan.max = plan
            .max
            .or(Some(found.target.max).filter(|&max| plan.min.is_none_or(|min| min <= max)));
    }
    let asked = plan.target(plan.seed.unwrap_or(found.target.seed))?;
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
