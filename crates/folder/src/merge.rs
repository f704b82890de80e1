//! Adds finished studies into one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::DirEntry;
use std::io;
use std::path::{Path, PathBuf};

use starmaze_core::job::{Caller, Error, Refusal, RefusalKind, Result, Watcher};
use starmaze_core::text::runs;
use starmaze_core::{Filter, FlipShare, IndexRange, Order, refusal, refuse};
use starmaze_sampler::{Design, EngineRun, Kind, Point, Shard, Study};

use crate::error::no_study;
use crate::finished::is_own_file;
use crate::saving::Destination;
use crate::store::layout::has_begun;
use crate::store::opening::read_outline;
use crate::store::rows::{RowPlaces, Segment};
use crate::store::stored::Held;
use crate::verify::read_sound;

/// Adds shards, further index ranges, or further points of a sweep, and writes the sum to `out`.
///
/// The order of `parts` makes no difference. Each is checked, and only read. `command` is for the record.
pub fn merge(
    parts: &[PathBuf],
    out: &Path,
    command: &str,
    watcher: &mut dyn Watcher,
) -> Result<Study> {
    let mut sum = Sum::default();
    let (mut unfinished, mut strangers) = (Vec::new(), Vec::new());
    for path in parts {
        if lies_within(out, path) {
            refuse!(
                BadPlan,
                "the result would be written into the part {}; choose a new folder with {OUT}",
                path.display()
            );
        }
        match read_outline::<Study>(path).map_err(as_refusal)? {
            Some((held, _)) if !held.is_finished() => {
                sum.admit(path, &held.work)?;
                unfinished.push(path);
            }
            // A shard that was killed as it began has a folder, but no record yet.
            None if has_begun(path) => unfinished.push(path),
            None if is_stranger(path) => strangers.push(path),
            _ => sum.add(path, read_sound(path).map_err(as_refusal)?).map_err(as_refusal)?,
        }
    }
    sum.check_nothing_missing(&unfinished)?;
    if let (None, Some(first)) = (&sum.model, strangers.first()) {
        return Err(no_study(first));
    }
    for path in strangers {
        watcher.warn(&format!("{} is not a study folder, so it is left out", path.display()));
    }
    let (study, rows) = sum.into_study()?;

    let destination = Destination { out, command, authority: "the parts give" };
    if destination.put(&study, Some(rows), watcher)? {
        watcher.note(&format!(
            "{} holds this study already, with the same tables; nothing was merged",
            out.display()
        ));
    }
    Ok(study)
}

/// Whether a path exists and has no file of a study, like the logs that `merge DIR/*` also names.
fn is_stranger(path: &Path) -> bool {
    let is_ours = |entry: io::Result<DirEntry>| {
        entry.is_ok_and(|entry| entry.file_name().to_str().is_some_and(is_own_file))
    };
    path.is_file() || path.read_dir().is_ok_and(|mut entries| !entries.any(is_ours))
}

/// The parts are a merge's input, so damage in one is bad input.
fn as_refusal(error: Error) -> Error {
    match error {
        Error::Refused(_) => error,
        damage => refusal!(Unsound, "{damage}"),
    }
}

fn lies_within(path: &Path, folder: &Path) -> bool {
    let existing = std::path::absolute(path)
        .ok()
        .and_then(|path| path.ancestors().find_map(|part| part.canonicalize().ok()));
    existing.zip(folder.canonicalize().ok()).is_some_and(|(path, folder)| path.starts_with(folder))
}

type Place = (Order, u64);

struct Origin {
    part: PathBuf,
    rows: Option<Segment>,
    row_bytes: u64,
}

#[derive(Default)]
struct Sum {
    /// The first part, which the others must match, with nothing counted.
    model: Option<(PathBuf, Study)>,
    points: BTreeMap<Place, Point>,
    /// The part that each counted range came from.
    origins: BTreeMap<(Place, IndexRange), Origin>,
    /// Each sharded study that a part belongs to: its points, its indices and its number of shards.
    sharded: Vec<(Vec<Place>, IndexRange, u32)>,
    /// Each spelling of the condition. The sum takes the first, whatever the order of the parts.
    spellings: BTreeMap<String, Filter>,
    flip_shares: BTreeSet<FlipShare>,
    engine_runs: Vec<EngineRun>,
}

impl Sum {
    /// Checks that a part belongs with the others.
    fn admit(&mut self, path: &Path, study: &Study) -> Result<()> {
        if study.design().kind == Kind::Census {
            refuse!(
                OtherStudy,
                "{} is a census, which is whole already; merge only sampled studies",
                path.display()
            );
        }
        let (model_path, model) = self.model.get_or_insert_with(|| (path.into(), study.blank()));
        if model.first_difference(study, Caller::Rust).is_some() {
            return Err(Error::Refused(Refusal::new(RefusalKind::OtherStudy, |caller| {
                let (first, this) = model.first_difference(study, caller).unwrap_or_default();
                let [model_path, path] = [model_path.as_path(), path].map(Path::display);
                format!(
                    "{model_path} has {first} but {path} has {this}; merge only parts of one study"
                )
            })));
        }
        if let Some(shard) = study.design().shard {
            let whole = (study.places(), study.design().span, shard.count);
            if !self.sharded.contains(&whole) {
                self.sharded.push(whole);
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, Held { work: study, mut rows, .. }: Held<Study>) -> Result<()> {
        self.admit(path, &study)?;
        for (at, point) in study.points().iter().enumerate() {
            let place = point.place();
            let total = self.points.entry(place).or_insert_with(|| point.blank());
            let ((axis, first), (_, this)) = (total.parameter(), point.parameter());
            if first != this {
                refuse!(
                    OtherStudy,
                    "{axis} = {first} and {axis} = {this} give the same dice; run every part with the same {P}"
                );
            }
            let mut segments = std::mem::take(&mut rows.at(at).segments).into_iter();
            for &counted in point.counted_ranges() {
                if let Some(index) = total.overlap(counted.range) {
                    let holds_it = |(at, range): &(Place, IndexRange)| {
                        *at == place && range.indices().contains(&index)
                    };
                    let other = self.origins.iter().find(|(key, _)| holds_it(key));
                    let other = other.map_or(path, |(_, origin)| &origin.part);
                    refuse!(
                        Overlap,
                        "{} and {} overlap: both have index {index} at {point}; leave one out",
                        other.display(),
                        path.display()
                    );
                }
                total.mark_finished(counted);
                let origin = Origin {
                    part: path.into(),
                    rows: segments.next(),
                    row_bytes: rows.bytes(at, counted.range),
                };
                self.origins.insert((place, counted.range), origin);
            }
            total.tally_mut().add(point.tally());
            total.tally_mut().pack();
        }
        self.spellings.extend(study.condition().map(|it| (it.to_string(), it.clone())));
        self.flip_shares.extend(&study.design().flip_shares);
        self.engine_runs.extend_from_slice(study.engine_runs());
        Ok(())
    }

    fn check_nothing_missing(&self, unfinished: &[&PathBuf]) -> Result<()> {
        let unfinished = match unfinished {
            [] => None,
            [one] => Some(format!("{} is unfinished", one.display())),
            [first, rest @ ..] => {
                Some(format!("{} and {} more are unfinished", first.display(), rest.len()))
            }
        };
        for (places, span, count) in &self.sharded {
            let mut missing = Vec::new();
            for index in 0..*count {
                let range = Shard { index, count: *count }.of(*span)?;
                let has = |place| {
                    self.points.get(place).is_some_and(|point| point.first_gap(range).is_none())
                };
                if !places.iter().all(has) {
                    missing.push(index);
                }
            }
            if let Some(first) = missing.first() {
                let cause =
                    unfinished.as_ref().map(|cause| format!(" ({cause})")).unwrap_or_default();
                refuse!(
                    MissingParts,
                    "{} of {count} shards missing{cause}; run sample with {SHARD} {first}/{count}{}, or on Slurm run {JOB_ARRAY}{}",
                    missing.len(),
                    if missing.len() > 1 { " and the rest" } else { "" },
                    runs(&missing, "-").join(",")
                );
            }
        }
        match unfinished {
            Some(cause) => refuse!(MissingParts, "{cause}; run its command again to finish it"),
            None => Ok(()),
        }
    }

    fn into_study(mut self) -> Result<(Study, RowPlaces)> {
        let ranges = || self.points.values().flat_map(Point::ranges);
        let ends = ranges().map(IndexRange::first).min().zip(ranges().map(IndexRange::last).max());
        let Some(((first, last), (_, model))) = ends.zip(self.model) else {
            refuse!(BadPlan, "there is nothing to merge; name at least one study folder");
        };
        let Some(count) = (last - first).checked_add(1) else {
            refuse!(
                TooLarge,
                "a study cannot span both index 0 and index 2^64 - 1; leave one end out"
            );
        };
        let design = Design {
            span: IndexRange::new(first, count)?,
            shard: None,
            condition: self.spellings.into_values().next(),
            flip_shares: self.flip_shares.into_iter().collect(),
            ..model.design().clone()
        };
        let (places, mut rows): (Vec<_>, _) =
            (self.points.keys().copied().collect(), RowPlaces::default());
        for ((place, range), origin) in self.origins {
            let rows = rows.at(places.partition_point(|&before| before < place));
            rows.bytes.insert(range.first(), origin.row_bytes);
            rows.segments.extend(origin.rows);
        }
        self.engine_runs.sort_by(|a, b| a.started.cmp(&b.started));
        Ok((
            Study::new(design, self.points.into_values().collect())
                .with_history(self.engine_runs, 0.0),
            rows,
        ))
    }
}
