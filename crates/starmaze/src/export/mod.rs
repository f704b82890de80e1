//! A sample's rows with their keys, as one file. The keys are drawn and scored again.

mod csv;
mod indices;
#[cfg(feature = "parquet")]
mod parquet;
mod rows;
mod totals;

use std::io;
use std::panic::resume_unwind;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, ScopedJoinHandle};
use std::time::Duration;

use rayon::ThreadPool;
use starmaze_core::job::{Error, RefusalKind, Result};
use starmaze_core::text::size;
use starmaze_folder::{Draft, is_part_of_a_study};
use starmaze_sampler::{Point, Study};

use self::indices::Indices;
use self::rows::{Row, RowMaker};
use crate::options::Options;

const SYNC_EVERY: Duration = Duration::from_millis(100);
/// The batches that may wait while the writer is busy with a row group.
const WAITING_BATCHES: usize = 8;

/// A kind of file.
trait Format {
    /// Adds rows of one point. It may spread its work over the pool.
    fn write(&mut self, point: &Point, rows: &[Row], pool: &ThreadPool) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

impl Options<'_> {
    /// Writes a row for every key of a finished sample, or for each one that it kept, with the key.
    /// The file is Parquet or CSV, by its extension, and appears only once its totals have proved
    /// to be the study's. Returns the number of rows.
    pub fn export(self, folder: impl AsRef<Path>, file: impl AsRef<Path>) -> Result<u64> {
        self.export_study(&crate::open(&folder)?, Some(folder.as_ref()), file)
    }

    /// Like [`Options::export`], for a study in memory. `home` is the folder that it came from, if
    /// any. Kept keys whose rows are in neither place are found again, among all the study's keys.
    pub fn export_study(
        mut self,
        study: &Study,
        home: Option<&Path>,
        file: impl AsRef<Path>,
    ) -> Result<u64> {
        let (file, name) = (file.as_ref(), home.unwrap_or("the study".as_ref()));
        let failure = |cause| Error::Io { action: "write", path: file.into(), cause };
        if study.seed().is_none() && study.rows().is_none() {
            let message = format!(
                "{} is a census, which has counts and no rows; export a sample, or a census that kept keys",
                name.display()
            );
            return Err(Error::refused(RefusalKind::OtherStudy, message));
        }
        let mut scorer = self.scorer(study.measures())?;
        study.points().iter().try_for_each(|point| scorer.check(point.order()))?;
        let indices = Indices::of(study, home)?;
        let draft = begin(file, home)?;
        let mut format = open(study, file, &draft)?;
        let threads = self.threads.unwrap_or_else(crate::machine::threads);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = &pool.map_err(|cause| failure(io::Error::other(cause)))?;

        let (sender, receiver) = mpsc::sync_channel::<(&Point, Vec<Row>)>(WAITING_BATCHES);
        let mut maker = RowMaker { study, name, scorer, pool };
        let rows = thread::scope(|scope| {
            let write = move || {
                receiver.iter().try_for_each(|(point, rows)| format.write(point, &rows, pool))?;
                io::Result::Ok(format)
            };
            let writer = thread::Builder::new().spawn_scoped(scope, write).map_err(failure)?;
            let (is_writing, ended) = mpsc::channel::<()>();
            let file = draft.file();
            // Otherwise the disk would start on the file only when it is all in memory.
            let sync = move || {
                while ended.recv_timeout(SYNC_EVERY) == Err(RecvTimeoutError::Timeout) {
                    starmaze_folder::sync(file)?;
                }
                io::Result::Ok(())
            };
            let syncer = thread::Builder::new().spawn_scoped(scope, sync).map_err(failure)?;
            let rows = maker.send_all(indices, sender, self.watcher);
            drop(is_writing);
            // A writer that fails hangs up, so its error is the cause of any other.
            let format = joined(writer).map_err(failure)?;
            joined(syncer).map_err(failure)?;
            rows.and_then(|rows| format.finish().map(|()| rows).map_err(failure))
        })?;
        draft.finish(&[]).map_err(failure).map(|()| rows)
    }
}

fn joined<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}

fn begin(file: &Path, home: Option<&Path>) -> Result<Draft> {
    let refusal = |cause: &dyn std::fmt::Display| {
        let message = format!("cannot write {}: {cause}; name another file", file.display());
        Error::refused(RefusalKind::Unwritable, message)
    };
    let draft = crate::whole_file::draft(file).map_err(|cause| refusal(&cause))?;
    // A table may be a link to a file elsewhere, which shows only from the study's side.
    let entries = home.and_then(|folder| folder.read_dir().ok());
    let mut entries = entries.into_iter().flatten().flatten().map(|entry| entry.path());
    let is_lost = |entry: &PathBuf| is_part_of_a_study(entry) && draft.replaces(entry);
    match entries.find(is_lost) {
        Some(table) => {
            Err(refusal(&format!("{}, a study's own file, links to it", table.display())))
        }
        None => Ok(draft),
    }
}

/// Starts the file, unless it could not be finished.
fn open<'a>(
    study: &'a Study,
    file: &Path,
    draft: &'a Draft,
) -> Result<Box<dyn Format + Send + 'a>> {
    let file_bytes = |row_bytes: fn(&Study, &Point) -> u64| {
        let of_point =
            |point| u128::from(study.rows_to_export(point)) * u128::from(row_bytes(study, point));
        study.points().iter().map(of_point).sum()
    };
    let failure = |cause| Error::Io { action: "write", path: file.into(), cause };
    match file.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "csv" => {
            check_room(file_bytes(csv::row_bytes), file, draft)?;
            Ok(Box::new(csv::Csv::start(study, draft.file()).map_err(failure)?))
        }
        #[cfg(feature = "parquet")]
        Some(extension) if extension == "parquet" => {
            let bytes = file_bytes(parquet::row_bytes);
            check_room(bytes, file, draft)?;
            if bytes > parquet::MOST_BYTES {
                let [bytes, most] = [bytes, parquet::MOST_BYTES].map(|bytes| size(bytes as f64));
                let message = format!(
                    "{} would take {bytes}, and a Parquet file goes up to {most}; export the study in shards",
                    file.display()
                );
                return Err(Error::refused(RefusalKind::TooLarge, message));
            }
            Ok(Box::new(parquet::Parquet::start(study, draft.file()).map_err(failure)?))
        }
        _ => {
            let known = if cfg!(feature = "parquet") {
                ".parquet or .csv"
            } else {
                ".csv, since this build has no Parquet"
            };
            Err(Error::refused(
                RefusalKind::BadPlan,
                format!("the name {} gives no format; end it with {known}", file.display()),
            ))
        }
    }
}

fn check_room(bytes: u128, file: &Path, draft: &Draft) -> Result<()> {
    // Where the free space is unknown, a full disk still leaves nothing behind.
    let free = fs4::available_space(draft.folder()).map_or(u128::MAX, u128::from);
    if bytes > free {
        let [bytes, free] = [bytes, free].map(|bytes| size(bytes as f64));
        let message = format!(
            "{} would take about {bytes}, but its disk has {free} free; name a file elsewhere, or export a smaller study",
            file.display()
        );
        return Err(Error::refused(RefusalKind::TooLarge, message));
    }
    Ok(())
}
