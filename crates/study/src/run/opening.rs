//! Works out what a folder holds, and whether a plan may go on from there.

use std::path::Path;

use super::{Run, progress};
use crate::checkpoint::{self, Restored};
use crate::design::Design;
use crate::error::{Result, StudyError, refuse};
use crate::folder::{EARLIER, FIGURES, Folder, WORKSHOP};
use crate::header::new_seed;
use crate::load::{read_record, with_counts};
use crate::plan::Plan;
use crate::point::Point;
use crate::record::Record;
use crate::study::Study;
use crate::verify::verify;
use crate::{publish, rows};

pub(super) fn open(path: &Path, plan: &Plan) -> Result<Run> {
    let mut design = plan.design(plan.seed.unwrap_or_else(new_seed))?;
    let (range, points) = (design.range()?, plan.points()?);
    let folder = Folder::claim(path)?;
    let mut notices = Vec::from_iter(folder.lock_warning());

    let Restored { work: mut study, setback } = match find(&folder)? {
        Some(found) => {
            design.seed = plan.seed.unwrap_or(found.work.design.seed);
            check_same_study(path, &found.work, &design, &points)?;
            found
        }
        None => Restored { work: Study::new(design.clone(), points, &plan.command), setback: None },
    };
    let was_complete = study.is_complete();
    let has_work = study.points.iter().any(|point| point.first_gap(range).is_some());
    if was_complete {
        // Once new keys are added, a fault in the old ones could no longer be seen.
        study = if has_work { verify(path)? } else { with_counts(path, study)? };
        folder.clear_workshop()?;
    }
    if has_work || !was_complete {
        study = Study { design, command: plan.command.clone(), files: Default::default(), ..study };
        folder.unstage(rows::KEYS_CSV)?;
        rows::check_room(&folder, &study)?;
        if let Some(setback) = setback {
            notices.push(setback);
            checkpoint::discard_latest(&folder)?;
        }
        if was_complete && path.join(FIGURES).exists() {
            notices.push(format!(
                "{} shows the smaller study; plot again when this is done",
                path.join(FIGURES).display()
            ));
        }
        reopen(&folder, &mut study, was_complete)?;
    }
    Ok(Run { folder, study, range, max_rows: plan.max_rows, notices })
}

/// The study in the folder. If it is complete, its tallies are not read yet.
fn find(folder: &Folder) -> Result<Option<Restored<Study>>> {
    let record = match read_record(folder.path()) {
        Ok(Some(study)) if study.is_complete() => {
            return Ok(Some(Restored { work: study, setback: None }));
        }
        // A checkpoint has a copy of the record, so it can stand in for a damaged one.
        record @ (Ok(_) | Err(StudyError::Damaged { .. })) => record,
        Err(other) => return Err(other),
    };
    if let Some(restored) = progress::restore(folder)? {
        return Ok(Some(restored));
    }
    let record = record.map_err(checkpoint::without_fallback)?;
    // With no checkpoint nothing is done, but the record still has the seed.
    Ok(record.map(|study| {
        let setback = (study.keys() > 0).then(|| {
            format!(
                "the checkpoint of {} keys is gone; starting over with the same seed",
                study.keys()
            )
        });
        Restored { work: study.blank(), setback }
    }))
}

fn check_same_study(path: &Path, found: &Study, design: &Design, points: &[Point]) -> Result<()> {
    let folder = path.display();
    let describe = |design: &Design| match design.shard {
        Some(shard) => format!(
            "shard {shard} of {} keys from index {}",
            design.span.count(),
            design.span.first()
        ),
        None => format!("keys from index {}", design.span.first()),
    };
    let unlike = |a: &str, b: &str| (a != b).then(|| (a.to_owned(), b.to_owned()));
    let difference = (found.design.difference(design))
        .or_else(|| different_point(&found.points, points))
        .or_else(|| unlike(&describe(&found.design), &describe(design)));
    if let Some((has, asked)) = difference {
        let fix = match design.shard {
            Some(_) => {
                "use another --out (a shard cannot grow: run further indices with --first, and merge)"
            }
            None => "match it, or use another --out",
        };
        refuse!("{folder} holds another study, with {has} where this has {asked}; {fix}");
    }

    let range = design.range()?;
    let last = found.points.iter().flat_map(Point::ranges).map(|done| done.last()).max();
    if let Some(last) = last.filter(|&last| last > range.last()) {
        let keys = u128::from(last - range.first()) + 1;
        let earlier = path.join(WORKSHOP).join(EARLIER);
        let kept = if earlier.exists() {
            format!(" (the study as it was last finished is in {})", earlier.display())
        } else {
            String::new()
        };
        refuse!(
            "{folder} already holds more keys than the {} asked for; use --keys {keys} or more, or another --out{kept}",
            range.count()
        );
    }
    let has_gap = |point: &Point| point.ranges().any(|done| done.first() != range.first());
    if design.rows.is_some() && found.points.iter().any(has_gap) {
        refuse!(
            "{folder} has gaps between its rows; sample the missing indices into another --out, and merge"
        );
    }
    Ok(())
}

fn different_point(found: &[Point], asked: &[Point]) -> Option<(String, String)> {
    let name = |points: &[Point], at: usize| {
        points.get(at).map_or("no further point".into(), Point::to_string)
    };
    (0..found.len().max(asked.len()))
        .map(|at| (name(found, at), name(asked, at)))
        .find(|(a, b)| a != b)
}

/// Marks the folder as unfinished, so that nothing in it can be taken for the result.
fn reopen(folder: &Folder, study: &mut Study, was_complete: bool) -> Result<()> {
    if was_complete {
        publish::set_aside(folder, study)?;
        if study.design.rows.is_some() {
            rows::split_into_parts(folder, study)?;
        }
        // Twice, so that the finished work has a fallback before its files go.
        progress::save(folder, study)?;
        progress::save(folder, study)?;
    } else {
        folder.write_record(&Record::of(study))?;
    }
    publish::withdraw(folder, study)
}
