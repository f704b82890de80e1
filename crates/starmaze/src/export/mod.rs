//! A sample's rows with their keys, as one file. The keys are drawn and scored again.

mod csv;
#[cfg(feature = "parquet")]
mod parquet;
mod rows;
mod totals;

use std::io;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use starmaze_core::text::abbreviated;
use starmaze_core::{Key, Pacer, Score};
use starmaze_study::{Point, RefusalKind, Study};

use self::rows::Indices;
use self::totals::Totals;
use crate::error::{Error, Result};
use crate::files::Draft;
use crate::options::Options;

/// A batch takes about this long, which keeps a stop prompt. Its effort bounds its keys to 8 MB.
const BATCH_TIME: Duration = Duration::from_millis(100);
const BATCH_EFFORTS: RangeInclusive<u64> = 1 << 18..=1 << 26;

/// A key of a point, with its scores.
struct Row {
    index: u64,
    score: Score,
    key: Key,
}

/// A kind of file.
trait Format {
    /// Adds rows of one point. It may spread its work over the current pool of threads.
    fn write(&mut self, point: &Point, rows: &[Row]) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

impl Options<'_> {
    /// Writes a row for every key of a finished sample, or for each one that it kept, with the key.
    /// The file is Parquet or CSV, by its extension, and appears only once its totals have proved
    /// to be the study's. Returns the number of rows.
    pub fn export(mut self, folder: impl AsRef<Path>, file: impl AsRef<Path>) -> Result<u64> {
        let (folder, file) = (folder.as_ref(), file.as_ref());
        let (study, failure) =
            (Study::read(folder)?, |cause| Error::Io { action: "write", path: file.into(), cause });
        let Some(seed) = study.seed() else {
            let message = format!(
                "{} is a census, which has counts and no rows; export a sample",
                folder.display()
            );
            return Err(Error::refused(RefusalKind::OtherStudy, message));
        };
        let mut scorer = self.scorer(study.measures())?;
        study.points().iter().try_for_each(|point| scorer.check(point.order()))?;
        let draft = begin(file)?;
        let mut format = open(&study, file, &draft)?;
        let threads = self.threads.unwrap_or_else(crate::machine::threads);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|cause| Error::Io {
            action: "start threads for",
            path: file.into(),
            cause: io::Error::other(cause),
        })?;

        let mut indices = Indices::of(&study, folder)?;
        let (mut done, mut written, total) = (0, 0, indices.count());
        let mut pacer = Pacer::new(BATCH_TIME, *BATCH_EFFORTS.start());
        self.watcher.progress(done, total);
        for point in study.points() {
            let (mut totals, mut wanted) = (Totals::new(&study, point), indices.at(point));
            loop {
                if self.watcher.should_stop() {
                    return Err(Error::Interrupted);
                }
                let (order, started) = (point.order(), Instant::now());
                let keys = pacer.batch_keys(order).min(BATCH_EFFORTS.end() / order.effort());
                let batch = wanted.by_ref().take(keys as usize).collect::<Result<Vec<u64>>>()?;
                pacer.started(order, batch.len() as u64);
                if batch.is_empty() {
                    break;
                }
                let draw = |&index: &u64| point.family().key(seed, index);
                let keys: Vec<Key> = pool.install(|| batch.par_iter().map(draw).collect());
                let scored = batch.iter().zip(scorer.score(&keys)?).zip(keys);
                let mut rows: Vec<_> =
                    scored.map(|((&index, score), key)| Row { index, score, key }).collect();
                rows.retain(|row| study.filter().is_none_or(|filter| filter.keeps(&row.score)));
                let (outcome, ()) = pool.join(|| format.write(point, &rows), || totals.add(&rows));
                outcome.map_err(failure)?;
                pacer.finished(order, batch.len() as u64, started.elapsed());
                (done, written) = (done + batch.len() as u128, written + rows.len() as u64);
                self.watcher.progress(done, total);
            }
            if !totals.are_the_studys() {
                let problem = format!(
                    "drawing the keys at {point} again gives other totals than the study's"
                );
                return Err(Error::Damaged { path: folder.into(), problem });
            }
        }
        format.finish().map_err(failure)?;
        draft.finish(&[]).map_err(failure).map(|()| written)
    }
}

fn begin(file: &Path) -> Result<Draft> {
    let refusal = |kind, cause: &dyn std::fmt::Display| {
        Error::refused(kind, format!("cannot write {}: {cause}; name another file", file.display()))
    };
    if starmaze_study::is_part_of_a_study(file) {
        return Err(refusal(RefusalKind::Unwritable, &"it has the name of a study's own file"));
    }
    Draft::create(file).map_err(|cause| refusal(RefusalKind::Unwritable, &cause))
}

/// Starts the file, unless it could not be finished.
fn open<'a>(
    study: &'a Study,
    file: &Path,
    draft: &'a Draft,
) -> Result<Box<dyn Format + Send + 'a>> {
    let size = |row_bytes: fn(&Study, &Point) -> u64| {
        let of_point =
            |point| u128::from(study.rows_to_export(point)) * u128::from(row_bytes(study, point));
        study.points().iter().map(of_point).sum()
    };
    let failure = |cause| Error::Io { action: "write", path: file.into(), cause };
    match file.extension().map(|extension| extension.to_ascii_lowercase()) {
        Some(extension) if extension == "csv" => {
            check_room(size(csv::row_bytes), file, draft)?;
            Ok(Box::new(csv::Csv::start(study, draft.file()).map_err(failure)?))
        }
        #[cfg(feature = "parquet")]
        Some(extension) if extension == "parquet" => {
            let bytes = size(parquet::row_bytes);
            check_room(bytes, file, draft)?;
            if bytes > parquet::MOST_BYTES {
                let [bytes, most] = [bytes, parquet::MOST_BYTES].map(in_words);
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
        let [bytes, free] = [bytes, free].map(in_words);
        let message = format!(
            "{} would take about {bytes}, but its disk has {free} free; name a file elsewhere, or export a smaller study",
            file.display()
        );
        return Err(Error::refused(RefusalKind::TooLarge, message));
    }
    Ok(())
}

fn in_words(bytes: u128) -> String {
    abbreviated(bytes as f64, " ") + "B"
}
