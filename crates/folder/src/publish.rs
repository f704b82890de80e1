//! Writes the files of finished work, side by side. For a large study that can take minutes, so the
//! watcher can stop it.

use std::io::{self, Write};
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use starmaze_core::job::{Error, Result, Watcher};

use crate::error::IoContext;
use crate::store::layout::earlier_path;
use crate::store::lifecycle::Store;
use crate::store::locked::{Folder, Staged};
use crate::store::stored::{Held, Role, Stored, Table};
use crate::verify::compare_tables;

const ASK_EVERY: Duration = Duration::from_millis(100);

pub(crate) fn publish<W: Stored>(
    store: &Store<W>,
    held: &Held<W>,
    watcher: &mut dyn Watcher,
) -> Result<()> {
    // Work that was done again must agree with the tables that were left.
    if let Some(replaced) = store.replaced().filter(|replaced| held.work.repeats(&replaced.work)) {
        compare_tables(
            &earlier_path(store.path()),
            &replaced,
            &held.work,
            "doing the work again gives",
        )?;
    }
    store.publish(stage_all(store.folder(), held, watcher)?, held)
}

/// Writes lost tables again from the counts, if it can. Returns what to tell the user.
pub(crate) fn repair<W: Stored>(
    store: &Store<W>,
    held: &Held<W>,
    lost: &[Table<W>],
) -> Result<Vec<String>> {
    let stage =
        |table: &Table<W>| store.folder().stage(&table.name, |out| table.write(&held.work, out));
    let outcome = if store.is_writable() {
        store.repair(lost.iter().map(stage).collect::<Result<_>>()?, held)?;
        "it has been written again"
    } else {
        "the folder cannot be written to"
    };
    let news = |table: &Table<W>| {
        format!("{} was lost, and {outcome}", store.path().join(&table.name).display())
    };
    Ok(lost.iter().map(news).collect())
}

/// Each table has a thread. On one more, the reference confirms the work.
fn stage_all<'f, W: Stored>(
    folder: &'f Folder,
    held: &Held<W>,
    watcher: &mut dyn Watcher,
) -> Result<Vec<Staged<'f>>> {
    let (stop, Held { work, rows, .. }) = (&AtomicBool::new(false), held);
    let run = |task: Option<Table<W>>| {
        let Some(table) = task else {
            return Ok(work.confirm(&|| stop.load(Ordering::Relaxed)).map(|()| None)?);
        };
        let write = |out: &mut dyn Write| {
            let out = &mut Stoppable { stop, out };
            table.write(work, out)?;
            if table.role == Role::Rows { rows.copy_to(out) } else { Ok(()) }
        };
        folder.stage(&table.name, write).map(Some)
    };
    let tasks = [None].into_iter().chain(work.tables().into_iter().map(Some));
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
                return Err(Error::Interrupted);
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
            return Err(io::Error::other(Error::Interrupted));
        }
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
