//! Writes the files of a finished study.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::load::{lost_files, with_counts};
use super::record::Record;
use super::rows;
use super::segment::Segment;
use super::tables::Table;
use crate::error::{Result, StudyError};
use crate::formats::names::KEYS_CSV;
use crate::sampler::{Study, confirm_extremes};
use crate::store::{Folder, Staged, Store};
use crate::watcher::{Saving, Watcher};

const ASK_EVERY: Duration = Duration::from_millis(100);

/// `segments` has the rows of `keys.csv`, in order.
pub(crate) fn publish(
    store: &Store<Study>,
    study: &mut Study,
    segments: &[Segment],
    watcher: &mut dyn Watcher,
) -> Result<()> {
    let mut stop = Stop { watcher, asked: Instant::now(), is_wanted: false };
    for point in &study.points {
        stop.check()?;
        confirm_extremes(&point.tally, |index| study.design.key(point, index))?;
    }
    let mut staged = Vec::new();
    for table in Table::all(study.design.measures) {
        staged.push(stop.stage(store.folder(), &table.file_name(), |out| table.write(study, out))?);
    }
    if study.design.rows.is_some() {
        staged.push(stop.stage(store.folder(), KEYS_CSV, |out| {
            out.write_all(rows::header(study).as_bytes())?;
            segments.iter().try_for_each(|segment| segment.copy_to(out))
        })?);
    }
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

/// Lets the watcher stop the writing of a large study, which can take minutes.
struct Stop<'a> {
    watcher: &'a mut dyn Watcher,
    asked: Instant,
    is_wanted: bool,
}

impl Stop<'_> {
    fn check(&mut self) -> Result<()> {
        if !self.is_wanted && self.asked.elapsed() > ASK_EVERY {
            (self.is_wanted, self.asked) = (self.watcher.should_stop(), Instant::now());
        }
        if self.is_wanted { Err(StudyError::Interrupted) } else { Ok(()) }
    }

    fn stage<'f>(
        &mut self,
        folder: &'f Folder,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Staged<'f>> {
        let staged = folder.stage(name, |out| write(&mut Watched { stop: self, out }));
        self.check().and(staged)
    }
}

struct Watched<'a, 'w> {
    stop: &'a mut Stop<'w>,
    out: &'a mut dyn Write,
}

impl Write for Watched<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.stop.check().map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
