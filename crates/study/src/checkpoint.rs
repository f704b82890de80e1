//! Saves an unfinished study, and finds the latest one that is sound.
//!
//! A checkpoint is the SHA-256 of its body on one line, then the body: JSON with the fields of
//! `run.json` and the counts. Ranges and counts are in one file, so they cannot disagree.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use starmaze_core::{Measure, Measures, Witness};

use crate::error::{IoContext, Result, StudyError, damaged};
use crate::folder::{Folder, WORKSHOP, remove_if_present, sha256, sync_directory, unless_missing};
use crate::point::Point;
use crate::record::{Record, Versions};
use crate::study::Study;
use crate::{publish, rows};

pub(crate) const LATEST: &str = "latest";
pub(crate) const PREVIOUS: &str = "previous";

#[derive(Serialize, Deserialize)]
struct Body {
    record: Record,
    counts: Vec<Counts>,
}

#[derive(Deserialize)]
struct Envelope {
    record: Versions,
}

#[derive(Serialize, Deserialize)]
struct Counts {
    /// Coverage, cycles, keys.
    joint: Vec<(u32, u32, u64)>,
    /// For each further measure: value, keys.
    histograms: BTreeMap<String, Vec<(u32, u64)>>,
    /// Measure, value, index.
    witnesses: Vec<(String, u32, String)>,
    rows_crc32: u32,
}

impl Counts {
    fn of(point: &Point, measures: Measures) -> Self {
        let tally = &point.tally;
        let histogram = |m: Measure| (m.to_string(), tally.histogram(m).into_iter().collect());
        let witnesses = |measure: Measure| {
            let ends = tally.extremes(measure).into_iter().flat_map(|ends| [ends.min, ends.max]);
            ends.map(move |end| (measure.to_string(), end.value, end.index.to_string()))
        };
        Self {
            joint: tally.joint().collect(),
            histograms: measures.extras().map(histogram).collect(),
            witnesses: Measures::PLAIN.iter().flat_map(witnesses).collect(),
            rows_crc32: point.rows_crc,
        }
    }

    fn restore(self, point: &mut Point) -> Option<()> {
        for (coverage, cycles, keys) in self.joint {
            point.tally.add_joint(coverage, cycles, keys);
        }
        for (measure, bins) in self.histograms {
            let measure = measure.parse().ok()?;
            bins.into_iter().for_each(|(value, keys)| point.tally.add_extra(measure, value, keys));
        }
        for (measure, value, index) in self.witnesses {
            point
                .tally
                .add_witness(measure.parse().ok()?, Witness { value, index: index.parse().ok()? });
        }
        point.rows_crc = self.rows_crc32;
        (point.tally.keys() == point.keys()).then_some(())
    }
}

/// Saves the study as the latest checkpoint. Its rows must be synced already.
pub(crate) fn save(folder: &Folder, study: &Study) -> Result<()> {
    let counts =
        study.points.iter().map(|point| Counts::of(point, study.design.measures)).collect();
    let staged = folder.stage(LATEST, |out| {
        let body = serde_json::to_vec(&Body { record: Record::of(study), counts })?;
        writeln!(out, "{}", sha256(&body))?;
        out.write_all(&body)
    })?;
    let (latest, previous) = (folder.workshop(LATEST), folder.workshop(PREVIOUS));
    unless_missing(fs::rename(&latest, &previous)).during("write", &previous)?;
    staged.install(&latest)?;
    sync_directory(&folder.path().join(WORKSHOP));
    publish::write_record(folder, study)
}

/// A study as a checkpoint has it.
pub(crate) struct Restored {
    pub(crate) study: Study,
    /// What to tell the user, if later work than this was lost.
    pub(crate) setback: Option<String>,
}

/// Reads the latest sound checkpoint, if there are any. It changes nothing in the folder.
pub(crate) fn restore(folder: &Folder) -> Result<Option<Restored>> {
    let mut passed_over = None;
    for name in [LATEST, PREVIOUS] {
        match read(folder, &folder.workshop(name)) {
            Ok(Some(study)) => {
                let setback = passed_over
                    .map(|damage| format!("{damage}; going on from the checkpoint before it"));
                return Ok(Some(Restored { study, setback }));
            }
            Ok(None) => {}
            Err(damage @ StudyError::Damaged { .. }) => passed_over = passed_over.or(Some(damage)),
            Err(other) => return Err(other),
        }
    }
    let Some(StudyError::Damaged { path, problem }) = passed_over else { return Ok(None) };
    let workshop = folder.path().join(WORKSHOP);
    let fix = format!("restore {} from a backup, or remove it to start over", workshop.display());
    Err(damaged(&path, format!("{problem}, and no sound checkpoint is left; {fix}")))
}

/// Removes a latest checkpoint that was passed over, lest the next save make it the fallback.
pub(crate) fn discard_latest(folder: &Folder) -> Result<()> {
    remove_if_present(&folder.workshop(LATEST))
}

fn read(folder: &Folder, path: &Path) -> Result<Option<Study>> {
    let Some(bytes) = unless_missing(fs::read(path)).during("read", path)? else { return Ok(None) };
    let (line, body) = bytes.split_at(bytes.len().min(65));
    if line != format!("{}\n", sha256(body)).as_bytes() {
        return Err(damaged(path, "its checksum does not match"));
    }
    let unreadable = |error| damaged(path, error);
    serde_json::from_slice::<Envelope>(body).map_err(unreadable)?.record.check(path)?;
    let Body { record, counts } = serde_json::from_slice(body).map_err(unreadable)?;
    let mut study = record.into_study(path)?;
    let mut counts = counts.into_iter();
    for point in &mut study.points {
        let restored = counts.next().and_then(|counts| counts.restore(point));
        restored.ok_or_else(|| damaged(path, "its counts do not fit its ranges"))?;
        rows::check_part(folder, point)?;
    }
    Ok(Some(study))
}
