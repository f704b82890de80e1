//! Takes a walk to the end of its budget in a folder, saving as it goes.

use std::path::Path;

use crate::error::{Result, StudyError, refuse};
use crate::formats::walk::{must_retrace, publish, read_to_go_on, recorded_extent};
use crate::refusal::Setting;
use crate::store::{Found, Store, earlier_path};
use crate::tails::{
    Budget, Extent, Progress, REPEATS, Tails, TailsPlan, Target, Walking, thread_pool,
};
use crate::watcher::Watcher;

/// A walk whose folder is open and locked: new, unfinished, to be made longer, or finished.
///
/// ```
/// use starmaze_core::Order;
/// use starmaze_study::{Budget, TailsPlan, TailsRun, Unwatched};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path();
/// let mut plan = TailsPlan::new(Order::new(6)?, Budget::Steps(10_000_000));
/// plan.seed = Some(1);
/// let tails = TailsRun::open(folder, &plan)?.finish(&mut Unwatched)?;
/// assert!(tails.convergence().converged);
/// // About one key in 10^20 has full coverage.
/// assert_eq!(tails.status(64).log10_probability().map(f64::round), Some(-20.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TailsRun {
    store: Store<Progress>,
    walking: Walking,
    is_finished: bool,
}

impl TailsRun {
    /// [`TailsRun::open`], with typed refusals.
    #[doc(hidden)]
    pub fn claim(folder: &Path, plan: &TailsPlan) -> Result<Self> {
        let pool = thread_pool(plan.threads)?;
        // A folder may supply what the plan leaves out, but none is made for a bad plan.
        if !folder.is_dir() {
            plan.begin()?;
        }
        let (mut store, found) = Store::open(folder)?;
        let mut must_remake = false;
        let (progress, has_tables) = match found {
            Found::Nothing => (plan.begin()?, None),
            Found::Unfinished(progress) => (progress, None),
            Found::Finished(blank) => match must_retrace(&mut store)? {
                Some(history) => {
                    must_remake = true;
                    (Progress { history, ..blank }, None)
                }
                None => {
                    read_to_go_on(&store.results()).map(|(it, has)| (it.progress, Some(has)))?
                }
            },
        };
        let replaced = match must_remake {
            true => recorded_extent(&store.results())?,
            false => recorded_extent(&earlier_path(folder)).unwrap_or_default(),
        };
        check_same_walk(folder, &progress.walk.target, replaced.max(progress.walk.extent()), plan)?;
        let progress = Progress { command: plan.command.clone(), ..progress };
        let mut walking = Walking::new(progress, pool, plan.budget);
        walking.replaced = replaced;

        // A folder that cannot be written to gives its report, even without its tables.
        let is_finished =
            has_tables.is_some_and(|has| has || !store.is_writable()) && !walking.has_work();
        if must_remake {
            store.remake(&mut walking.progress)?;
        } else if has_tables.is_none() {
            store.resume(&mut walking.progress, |_, _| Ok(()))?;
        } else {
            store.accept_finished(&walking.progress)?;
            if walking.has_work() {
                store.note_stale_figures();
            }
            if !is_finished {
                store.reopen(&mut walking.progress, |_, _| Ok(()))?;
            }
        }
        Ok(Self { store, walking, is_finished })
    }

    /// Whether the folder has the walk's files already, so that there is nothing to do.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// The steps that are taken already.
    pub fn steps_done(&self) -> u64 {
        self.walking.steps_done()
    }

    /// Takes the remaining steps and writes the files. A walk that has not converged is no error.
    pub fn finish(self, watcher: &mut dyn Watcher) -> Result<Tails> {
        let Self { mut store, mut walking, is_finished } = self;
        watcher.opened(is_finished, walking.steps_done().into(), None);
        store.tell(watcher);
        if is_finished {
            return Ok(Tails::of(walking.progress));
        }
        walking.start(watcher);
        loop {
            match walking.advance(watcher) {
                Ok(true) if store.is_save_due()? => store.save(&walking.progress, watcher)?,
                Ok(true) => {}
                Ok(false) => break,
                Err(stop @ StudyError::Interrupted) => {
                    return store.save(&walking.progress, watcher).and(Err(stop));
                }
                Err(fault) => return Err(fault),
            }
        }
        // Publishing can fail, on a full disk or a file in its way.
        store.save(&walking.progress, watcher)?;
        let tails = walking.finish()?;
        publish(&store, &tails).map(|()| tails)
    }
}

impl Tails {
    /// Like [`Tails::read`], but it needs no table.
    #[doc(hidden)]
    pub fn read_counts(folder: &Path) -> Result<Self> {
        read_to_go_on(folder).map(|(tails, _)| tails)
    }
}

fn check_same_walk(path: &Path, found: &Target, extent: Extent, plan: &TailsPlan) -> Result<()> {
    let settings = |Target { order, p, measure, min, max, seed, keep, .. }: &Target| {
        [
            format!("order {order}"),
            format!("p = {p}"),
            format!("{measure} {min} to {max}"),
            format!("seed {seed}"),
            keep.as_ref()
                .map_or("no kept keys".into(), |keep| format!("{} '{keep}'", Setting::Keep)),
        ]
    };
    let (folder, mut plan) = (path.display(), plan.clone());
    // Ends and a filter that are left out are the folder's, whatever the defaults of this release.
    if (plan.order, plan.measure) == (found.order, found.measure) {
        plan.keep = plan.keep.or(found.keep.clone());
        plan.min =
            plan.min.or(Some(found.min).filter(|&min| plan.max.is_none_or(|max| min <= max)));
        plan.max =
            plan.max.or(Some(found.max).filter(|&max| plan.min.is_none_or(|min| min <= max)));
    }
    let asked = plan.target(plan.seed.unwrap_or(found.seed))?;
    let mut pairs = settings(found).into_iter().zip(settings(&asked));
    if let Some((has, asked)) = pairs.find(|(has, asked)| has != asked) {
        refuse!(
            OtherStudy,
            "{folder} holds another walk, with {has} where this has {asked}; match it, or use another {Out}"
        );
    }
    // A walk of fewer steps would not have come this way, since learning gets half at most.
    let least = extent.steps.max(2 * extent.learning_steps) * REPEATS as u64;
    if matches!(plan.budget, Budget::Steps(steps) if steps.next_multiple_of(REPEATS as u64) < least)
    {
        refuse!(
            AlreadyLarger,
            "{folder} holds a longer walk already; use {Steps} {least} or more, or another {Out}"
        );
    }
    Ok(())
}
