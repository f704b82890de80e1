//! Counts a census into a folder. It is too quick to need checkpoints.

use std::path::Path;

use crate::error::Result;
use crate::error::refuse;
use crate::formats::counts::{accept, publish};
use crate::sampler::{Census, Engines, Study, count_census};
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
            refuse!(
                OtherStudy,
                "{} holds another study; choose a new folder with {Out}",
                path.display()
            );
        }
        if let Found::Finished(found) = found {
            return accept(&mut store, found).inspect(|_| store.tell(watcher));
        }
        store.tell(watcher);
        store.resume(&mut study, |_, _| Ok(()))?;
        count_census(&mut study, &mut engines, watcher)?;
        publish(&store, &mut study, &[], watcher)?;
        Ok(study)
    }
}
