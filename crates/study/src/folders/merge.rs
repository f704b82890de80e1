//! Adds finished studies into one.

use std::collections::BTreeMap;
use std::fs::DirEntry;
use std::io;
use std::path::{Path, PathBuf};

use starmaze_core::text::runs;
use starmaze_core::{IndexRange, Order};

use super::verify::sound;
use crate::error::{Result, StudyError, no_study, refusal, refuse};
use crate::formats::counts::{Segment, accept, compare_counts, must_recount, publish};
use crate::formats::is_own_file;
use crate::sampler::{Design, Kind, Point, Shard, Stint, Study, first_difference};
use crate::store::{Found, Recorded, Store, has_begun, read_record};
use crate::watcher::Watcher;

/// [`merge`](crate::merge), with typed refusals and a watcher.
pub fn merge_into(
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
                "the result would be written into the part {}; choose a new folder with {Out}",
                path.display()
            );
        }
        match read_record(path).map_err(as_refusal)? {
            Some(Recorded::Unfinished(study, _)) => {
                sum.admit(path, &study)?;
                unfinished.push(path);
            }
            // A shard that was killed as it began has a folder, but no record yet.
            None if has_begun(path) => unfinished.push(path),
            None if is_stranger(path) => strangers.push(path),
            _ => sum.add(path, sound(path).map_err(as_refusal)?).map_err(as_refusal)?,
        }
    }
    sum.check_nothing_missing(&unfinished)?;
    if let (None, Some(first)) = (&sum.model, strangers.first()) {
        return Err(no_study(first));
    }
    for path in strangers {
        watcher.notice(&format!("{} is not a study folder, so it is left out", path.display()));
    }
    let (mut study, segments) = sum.into_study(command)?;

    let (mut store, found) = Store::<Study>::open(out)?;
    let is_same =
        |found: &Study| found.design == study.design && found.settings() == study.settings();
    match found {
        Found::Finished(found) if is_same(&found) && found.has_keys_of(&study) => {
            if !must_recount(&mut store, &found)? {
                let found = accept(&mut store, found)?;
                compare_counts(out, sound(out)?, &study, "the parts give")?;
                store.tell(watcher);
                let out = out.display();
                watcher.remark(&format!(
                    "{out} holds this study already, with the same tables; nothing was merged"
                ));
                return Ok(found);
            }
            store.remake(&mut study.blank())?;
        }
        Found::Nothing => store.resume(&mut study.blank(), |_, _| Ok(()))?,
        // Only a merge that was cut short may be written over.
        Found::Unfinished(found) if is_same(&found) && found.keys() == 0 => {
            store.resume(&mut study.blank(), |_, _| Ok(()))?;
        }
        _ => refuse!(
            OtherStudy,
            "{} holds another study; choose a new folder with {Out}",
            out.display()
        ),
    }
    store.tell(watcher);
    publish(&store, &mut study, &segments, watcher)?;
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
fn as_refusal(error: StudyError) -> StudyError {
    match error {
        StudyError::Refusal(_) => error,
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

#[derive(Default)]
struct Sum {
    /// The first part, which the others must match.
    model: Option<(PathBuf, Design, Vec<String>)>,
    points: BTreeMap<Place, Point>,
    /// Which part each stretch came from, and its rows.
    stretches: BTreeMap<(Place, IndexRange), (PathBuf, Segment)>,
    /// Each sharded study that a part belongs to: its points, its indices and its number of shards.
    sharded: Vec<(Vec<Place>, IndexRange, u32)>,
    stints: Vec<Stint>,
}

impl Sum {
    /// Checks that a part belongs with the others.
    fn admit(&mut self, path: &Path, study: &Study) -> Result<()> {
        if study.design.kind == Kind::Census {
            refuse!(
                OtherStudy,
                "{} is a census, which is whole already; merge only sampled studies",
                path.display()
            );
        }
        let (model_path, _, settings) =
            self.model.get_or_insert_with(|| (path.into(), study.design.clone(), study.settings()));
        if let Some((first, this)) = first_difference(settings, &study.settings()) {
            refuse!(
                OtherStudy,
                "{} has {first} but {} has {this}; merge only parts of one study",
                model_path.display(),
                path.display()
            );
        }
        if let Some(shard) = study.design.shard {
            let whole = (study.places(), study.design.span, shard.count);
            if !self.sharded.contains(&whole) {
                self.sharded.push(whole);
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, study: Study) -> Result<()> {
        self.admit(path, &study)?;
        for (point, segments) in study.points.iter().zip(Segment::all_of(path, &study)?) {
            let place = point.place();
            let total = self.points.entry(place).or_insert_with(|| point.blank());
            let ((axis, first), (_, this)) = (total.family.axis(), point.family.axis());
            if first != this {
                refuse!(
                    OtherStudy,
                    "{axis} = {first} and {axis} = {this} give the same dice; run every part with the same {P}"
                );
            }
            for (stretch, segment) in segments {
                if let Some(index) = total.overlap(stretch.range) {
                    let holds_it = |(at, range): &(Place, IndexRange)| {
                        *at == place && range.indices().contains(&index)
                    };
                    let other = self.stretches.iter().find(|(key, _)| holds_it(key));
                    let other = other.map_or(path, |(_, (other, _))| other);
                    refuse!(
                        Overlap,
                        "{} and {} overlap: both have index {index} at {point}; leave one out",
                        other.display(),
                        path.display()
                    );
                }
                total.mark_finished(stretch);
                self.stretches.insert((place, stretch.range), (path.into(), segment));
            }
            total.tally.add(&point.tally);
            total.tally.pack();
        }
        self.stints.extend(study.stints);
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
                let cause = unfinished.map(|cause| format!(" ({cause})")).unwrap_or_default();
                refuse!(
                    MissingParts,
                    "{} of {count} shards missing{cause}; run sample with {Shard} {first}/{count}{}, or on Slurm run {JobArray}{}",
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

    fn into_study(mut self, command: &str) -> Result<(Study, Vec<Segment>)> {
        let ranges = || self.points.values().flat_map(Point::ranges);
        let ends = ranges().map(IndexRange::first).min().zip(ranges().map(IndexRange::last).max());
        let Some(((first, last), (_, design, _))) = ends.zip(self.model) else {
            refuse!(BadPlan, "there is nothing to merge; name at least one study folder");
        };
        let Some(count) = (last - first).checked_add(1) else {
            refuse!(
                TooLarge,
                "a study cannot span both index 0 and index 2^64 - 1; leave one end out"
            );
        };
        let design = Design { span: IndexRange::new(first, count)?, shard: None, ..design };
        self.stints.sort_by(|a, b| a.started.cmp(&b.started));
        let study = Study::new(design, self.points.into_values().collect(), command);
        let segments = self.stretches.into_values().map(|(_, segment)| segment).collect();
        Ok((Study { stints: self.stints, ..study }, segments))
    }
}
