//! Writes a study's files side by side, each on a thread. For a large study that can take minutes,
//! so the watcher can stop it.

use std::io::{self, Write};
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::rows;
use super::segment::Segment;
use super::tables::Table;
use crate::error::{IoContext, Result, StudyError};
use crate::formats::names::KEYS_CSV;
use crate::sampler::{Point, Study, confirm_extremes};
use crate::store::{Folder, Staged};
use crate::watcher::Watcher;

const ASK_EVERY: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
enum Task {
    ConfirmExtremes,
    Table(Table),
    Rows,
}

/// Also has the reference score the extreme keys. `segments` has the rows of `keys.csv`, in order.
pub(super) fn stage_all<'f>(
    folder: &'f Folder,
    study: &Study,
    segments: &[Segment],
    watcher: &mut dyn Watcher,
) -> Result<Vec<Staged<'f>>> {
    let stop = &AtomicBool::new(false);
    let run = |task| match task {
        Task::ConfirmExtremes => {
            let confirm =
                |point: &Point| confirm_extremes(&point.tally, |at| study.design.key(point, at));
            let mut points = study.points.iter().take_while(|_| !stop.load(Ordering::Relaxed));
            Ok(points.try_for_each(confirm).map(|()| None)?)
        }
        Task::Table(table) => folder
            .stage(&table.file_name(), |out| table.write(study, &mut Stoppable { stop, out }))
            .map(Some),
        Task::Rows => {
            let write = |out: &mut dyn Write| {
                out.write_all(rows::header(study).as_bytes())?;
                segments
                    .iter()
                    .try_for_each(|segment| segment.copy_to(&mut Stoppable { stop, out }))
            };
            folder.stage(KEYS_CSV, write).map(Some)
        }
    };
    let tables = Table::all(study.design.measures).map(Task::Table);
    let tasks = [Task::ConfirmExtremes]
        .into_iter()
        .chain(tables)
        .chain(study.design.rows.as_ref().map(|_| Task::Rows));
    thread::scope(|scope| {
        // Each thread holds a sender, so the channel closes when the last has ended.
        let (alive, all_ended) = mpsc::channel::<()>();
        let start = |task| {
            let (run, alive) = (&run, alive.clone());
            let work = move || {
                let _alive = alive;
                run(task)
            };
            thread::Builder::new().spawn_scoped(scope, work).during("write", folder.path())
        };
        let threads = tasks.map(start).collect::<Result<Vec<_>>>()?;
        drop(alive);
        while all_ended.recv_timeout(ASK_EVERY) == Err(RecvTimeoutError::Timeout) {
            if watcher.should_stop() {
                stop.store(true, Ordering::Relaxed);
                return Err(StudyError::Interrupted);
            }
        }
        let results = threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
        results.filter_map(Result::transpose).collect()
    })
}

struct Stoppable<'a> {
    stop: &'a AtomicBool,
    out: &'a mut dyn Write,
}

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(io::Error::other(StudyError::Interrupted));
        }
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
