//! Writes the files of a finished study.

use super::load::{lost_files, with_counts};
use super::record::Record;
use super::segment::Segment;
use super::staging::stage_all;
use super::tables::Table;
use crate::error::Result;
use crate::sampler::Study;
use crate::store::Store;
use crate::watcher::{Saving, Watcher};

/// `segments` has the rows of `keys.csv`, in order.
pub(crate) fn publish(
    store: &Store<Study>,
    study: &mut Study,
    segments: &[Segment],
    watcher: &mut dyn Watcher,
) -> Result<()> {
    let staged = stage_all(store.folder(), study, segments, watcher)?;
    study.files = store.publish(staged, |checksums| Record::of(study, checksums))?;
    study.points.iter_mut().for_each(|point| point.spooled.clear());
    watcher.saving(Saving::Done);
    store.clear_unfinished()
}

/// Reads and accepts the finished study that a store found, and writes its lost tables again.
pub(crate) fn accept(store: &mut Store<Study>, found: Study) -> Result<Study> {
    let mut study = with_counts(&store.results(), found)?;
    store.accept_finished(&study)?;
    let (mut staged, mut notices) = (Vec::new(), Vec::new());
    for name in lost_files(store.path(), &study) {
        let mut tables = Table::all(study.design.measures);
        let table = tables.find(|table| *table != Table::Extremes && table.file_name() == name);
        let outcome = match table {
            None => "the counts cannot give it; sample the study into another folder to have it",
            Some(_) if !store.is_writable() => "the folder cannot be written to",
            Some(table) => {
                staged.push(store.folder().stage(&name, |out| table.write(&study, out))?);
                "it has been written again"
            }
        };
        notices.push(format!("{} was lost, and {outcome}", store.path().join(name).display()));
    }
    if !staged.is_empty() {
        study.files = store.repair(staged, &study.files, |sums| Record::of(&study, sums))?;
    } else {
        drop(staged);
    }
    notices.into_iter().for_each(|notice| store.note(notice));
    Ok(study)
}
