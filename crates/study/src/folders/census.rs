//! Counts a census into a folder. It is too quick to need checkpoints.

use std::path::Path;

use crate::error::{Result, StudyError, refusal};
use crate::formats::counts::{accept, must_recount, publish};
use crate::formats::coverage_census;
use crate::sampler::{Census, CoverageCensus, Engines, Study, count_census};
use crate::store::{Found, Store};
use crate::watcher::Watcher;

impl Census {
    /// [`Census::run`], with typed refusals.
    #[doc(hidden)]
    pub fn count_into(
        self,
        path: &Path,
        command: &str,
        mut engines: Engines,
        watcher: &mut dyn Watcher,
    ) -> Result<Study> {
        let mut study = self.into_study(command, &mut engines)?;
        let (mut store, found) = Store::<Study>::open(path)?;
        if let Found::Finished(found) | Found::Unfinished(found) = &found
            && (found.design != study.design || found.places() != study.places())
        {
            return Err(other_study(path));
        }
        match found {
            Found::Finished(found) if must_recount(&mut store, &found)? => {
                store.remake(&mut study)?
            }
            Found::Finished(found) => {
                return accept(&mut store, found).inspect(|_| store.tell(watcher));
            }
            _ => store.resume(&mut study, |_, _| Ok(()))?,
        }
        store.tell(watcher);
        count_census(&mut study, &mut engines, watcher)?;
        publish(&store, &mut study, &[], watcher)?;
        Ok(study)
    }
}

impl CoverageCensus {
    /// Counts, and writes the folder. If that holds this census already, it does no work.
    #[doc(hidden)]
    pub fn count_into(
        mut self,
        path: &Path,
        threads: Option<usize>,
        watcher: &mut dyn Watcher,
    ) -> Result<Self> {
        let (mut store, found) = Store::<Self>::open(path)?;
        if let Found::Finished(found) | Found::Unfinished(found) = &found
            && !found.orders().eq(self.orders())
        {
            return Err(other_study(path));
        }
        match found {
            Found::Finished(found) if coverage_census::must_recount(&mut store, &found)? => {
                store.remake(&mut self)?;
            }
            Found::Finished(found) => {
                return coverage_census::accept(&mut store, found).inspect(|_| store.tell(watcher));
            }
            _ => store.resume(&mut self, |_, _| Ok(()))?,
        }
        store.tell(watcher);
        let mut census = self.count(threads, watcher)?;
        coverage_census::publish(&store, &mut census).map(|()| census)
    }

    /// Counts again, and checks that this gives the tables that were read from `folder`.
    #[doc(hidden)]
    pub fn recompute(
        &self,
        folder: &Path,
        threads: Option<usize>,
        watcher: &mut dyn Watcher,
    ) -> Result<()> {
        let fresh = self.clone().count(threads, watcher)?;
        coverage_census::compare_tables(folder, &fresh, "recomputing gives")
    }
}

fn other_study(path: &Path) -> StudyError {
    refusal!(OtherStudy, "{} holds another study; choose a new folder with {Out}", path.display())
}
