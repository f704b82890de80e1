//! Writes the files of a finished study.

use super::load::{lost_counts, lost_files, with_counts};
use super::record::Record;
use super::segment::Segment;
use super::staging::stage_all;
use super::tables::{Table, compare_counts};
use crate::error::Result;
use crate::sampler::Study;
use crate::store::{Store, earlier_path};
use crate::watcher::{Saving, Watcher};

/// `segments` has the rows of `keys.csv`, in order.
pub(crate) fn publish(
    store: &Store<Study>,
    study: &mut Study,
    segments: &[Segment],
    watcher: &mut dyn Watcher,
) -> Result<()> {
    // Keys that were counted again must agree with the tables that were left.
    if let Some(replaced) = store.replaced().filter(|replaced| replaced.has_keys_of(study)) {
        compare_counts(&earlier_path(store.path()), replaced, study, "counting again gives")?;
    }
    let staged = stage_all(store.folder(), study, segments, watcher)?;
    study.files = store.publish(staged, |checksums| Record::of(study, checksums))?;
    study.points.iter_mut().for_each(|point| point.spooled.clear());
    watcher.saving(Saving::Done);
    store.clear_unfinished()
}

/// Whether the finished study that a store found is to be counted again, for the sake of a lost
/// file. The files that are left have then been checked.
pub(crate) fn must_recount(store: &mut Store<Study>, found: &Study) -> Result<bool> {
    let lost = lost_counts(&store.results(), found);
    if lost.is_empty() || !store.is_writable() {
        return Ok(false);
    }
    store.begin_remaking(&lost, &found.files).map(|()| true)
}

/// Reads and accepts the finished study that a store found, and writes its lost tables again.
/// [`must_recount`] has found that the counts can give them.
pub(crate) fn accept(store: &mut Store<Study>, found: Study) -> Result<Study> {
    let mut study = with_counts(&store.results(), found)?;
    store.accept_finished(&study)?;
    let lost = lost_files(store.path(), &study);
    if store.is_writable() && !lost.is_empty() {
        let tables =
            Table::all(study.design.measures).filter(|table| lost.contains(&table.file_name()));
        let stage =
            |table: Table| store.folder().stage(&table.file_name(), |out| table.write(&study, out));
        let staged = tables.map(stage).collect::<Result<_>>()?;
        study.files = store.repair(staged, &study.files, |sums| Record::of(&study, sums))?;
    }
    let outcome = match store.is_writable() {
        true => "it has been written again",
        false => "the folder cannot be written to",
    };
    for name in lost {
        store.note(format!("{} was lost, and {outcome}", store.path().join(name).display()));
    }
    Ok(study)
}
