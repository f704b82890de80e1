//! Adds finished studies into one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use starmaze_core::{IndexRange, Order};

use crate::design::{Design, Kind};
use crate::error::{Result, as_refusal, refuse};
use crate::folder::{Folder, foreign_file};
use crate::load::read_record;
use crate::plan::Shard;
use crate::point::Point;
use crate::publish::publish;
use crate::record::Record;
use crate::rows::Segment;
use crate::study::Study;
use crate::verify::{compare_tables, verify};

/// Adds shards, further index ranges, or further points of a sweep, and writes the sum to `out`.
///
/// The order of `parts` makes no difference. Each must pass [`verify`], and is only read.
/// `command` is for the record.
pub fn merge(parts: &[PathBuf], out: &Path, command: &str) -> Result<Study> {
    let mut sum = Sum::default();
    let mut unfinished = Vec::new();
    for path in parts {
        if lies_within(out, path) {
            refuse!(
                "the result would be written into the part {}; choose a new folder with --out",
                path.display()
            );
        }
        match read_record(path).map_err(as_refusal)? {
            Some(study) if !study.is_complete() => {
                sum.admit(path, &study)?;
                unfinished.push(path);
            }
            // A shard that was killed as it began has a folder, but no record yet.
            None if path.is_dir() && foreign_file(path).is_ok_and(|name| name.is_none()) => {
                unfinished.push(path)
            }
            _ => sum.add(path, verify(path).map_err(as_refusal)?)?,
        }
    }
    sum.check_nothing_missing(&unfinished)?;
    let (mut study, segments) = sum.into_study(command)?;

    let folder = Folder::claim(out)?;
    let ranges = |study: &Study| -> Vec<_> {
        study.points.iter().map(|point| (point.place(), point.finished.clone())).collect()
    };
    if let Some(found) = read_record(out).map_err(as_refusal)? {
        let is_same = found.design == study.design;
        if is_same && found.is_complete() && ranges(&found) == ranges(&study) {
            let found = verify(out)?;
            compare_tables(out, &study, "the parts give")?;
            return Ok(found);
        }
        // Only a merge that was cut short may be written over.
        if !is_same || found.keys() > 0 {
            refuse!("{} holds another study; choose a new folder with --out", out.display());
        }
    }
    folder.write_record(&Record::of(&study.blank()))?;
    publish(&folder, &mut study, &segments)?;
    Ok(study)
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
    model: Option<(PathBuf, Design)>,
    points: BTreeMap<Place, Point>,
    /// Which part each stretch came from, and its rows.
    stretches: BTreeMap<(Place, IndexRange), (PathBuf, Segment)>,
    /// Each sharded study that a part belongs to: its points, its indices and its number of shards.
    sharded: Vec<(Vec<Place>, IndexRange, u32)>,
    stints: Vec<crate::Stint>,
}

impl Sum {
    /// Checks that a part belongs with the others.
    fn admit(&mut self, path: &Path, study: &Study) -> Result<()> {
        if study.design.kind == Kind::Census {
            refuse!(
                "{} is a census, which is whole already; merge only sampled studies",
                path.display()
            );
        }
        let (model_path, model) =
            self.model.get_or_insert_with(|| (path.into(), study.design.clone()));
        if let Some((first, this)) = model.difference(&study.design) {
            refuse!(
                "{} has {first} but {} has {this}; merge only parts of one study",
                model_path.display(),
                path.display()
            );
        }
        if let Some(shard) = study.design.shard {
            let family =
                (study.points.iter().map(Point::place).collect(), study.design.span, shard.count);
            if !self.sharded.contains(&family) {
                self.sharded.push(family);
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &Path, study: Study) -> Result<()> {
        self.admit(path, &study)?;
        for (point, segments) in study.points.iter().zip(Segment::all_of(path, &study)) {
            let place = point.place();
            let total =
                self.points.entry(place).or_insert_with(|| Point::new(point.order, point.p));
            if total.p != point.p {
                refuse!(
                    "p = {} and p = {} give the same dice; run every part with the same --p",
                    total.p,
                    point.p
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
                        "{} and {} overlap: both have index {index} at {point}; leave one out",
                        other.display(),
                        path.display()
                    );
                }
                total.mark_finished(stretch);
                self.stretches.insert((place, stretch.range), (path.into(), segment));
            }
            total.tally.add(&point.tally);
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
                    "{} of {count} shards missing{cause}; run sample with --shard {first}/{count}{}, or on Slurm run --array={}",
                    missing.len(),
                    if missing.len() > 1 { " and the rest" } else { "" },
                    slurm_array(&missing)
                );
            }
        }
        match unfinished {
            Some(cause) => refuse!("{cause}; run its command again to finish it"),
            None => Ok(()),
        }
    }

    fn into_study(mut self, command: &str) -> Result<(Study, Vec<Segment>)> {
        let ranges = || self.points.values().flat_map(Point::ranges);
        let ends = ranges().map(IndexRange::first).min().zip(ranges().map(IndexRange::last).max());
        let Some(((first, last), (_, design))) = ends.zip(self.model) else {
            refuse!("there is nothing to merge; name at least one study folder");
        };
        let Some(count) = (last - first).checked_add(1) else {
            refuse!("a study cannot span both index 0 and index 2^64 - 1; leave one end out");
        };
        let design = Design { span: IndexRange::new(first, count)?, shard: None, ..design };
        self.stints.sort_by(|a, b| a.started.cmp(&b.started));
        let study = Study::new(design, self.points.into_values().collect(), command);
        let segments = self.stretches.into_values().map(|(_, segment)| segment).collect();
        Ok((Study { stints: self.stints, ..study }, segments))
    }
}

/// Rising numbers as Slurm's `--array` takes them, such as `1,3-5`.
fn slurm_array(numbers: &[u32]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
