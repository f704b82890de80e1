//! `run.json`: everything about a study but its counts. `docs/files.md` describes the fields.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use serde::{Deserialize, Serialize};
use starmaze_core::{Block, EngineInfo, Filter, IndexRange, Order, Probability, STREAM_VERSION};

use crate::design::{Design, Kind};
use crate::error::{Result, damaged};
use crate::header::{FORMAT_VERSION, PROGRAM_VERSION, now};
use crate::plan::Shard;
use crate::point::{Point, Stretch};
use crate::study::Study;

/// One engine's work in one run of the program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Stint {
    /// The version of starmaze.
    pub program_version: String,
    /// When the work began, in UTC.
    pub started: String,
    /// `reference`, `cpu` or `gpu`.
    pub backend: String,
    /// The instruction set and threads, or the adapter's name.
    pub device: String,
    /// The graphics API and driver of a GPU.
    pub driver: Option<String>,
    /// Whether the "GPU" was a program on the CPU.
    pub software: bool,
    /// The kernels that did its keys. Each order has its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kernels: Vec<String>,
    /// The keys that went into the study.
    pub keys: u64,
    /// Those of them that a second engine also computed, with the same result.
    pub audited_keys: u64,
    /// Time spent compiling shaders and checking known answers.
    pub setup_seconds: f64,
    /// Time spent on keys and their rows.
    pub seconds: f64,
    /// Each failure or wrong answer. The work that it touched was done again.
    pub faults: Vec<String>,
}

impl Stint {
    pub(crate) fn begin(engine: EngineInfo) -> Self {
        Self {
            program_version: PROGRAM_VERSION.into(),
            started: now(),
            backend: engine.backend.into(),
            device: engine.device,
            driver: engine.driver,
            software: engine.software,
            kernels: Vec::new(),
            keys: 0,
            audited_keys: 0,
            setup_seconds: 0.0,
            seconds: 0.0,
            faults: Vec::new(),
        }
    }

    pub(crate) fn note_kernel(&mut self, kernel: Option<&str>) {
        let new = kernel.filter(|kernel| !self.kernels.iter().any(|known| known == kernel));
        self.kernels.extend(new.map(String::from));
    }
}

/// Seeds and indices are strings, because many JSON readers round numbers above 2^53.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    format_version: u32,
    stream_version: u32,
    program_version: String,
    command: String,
    complete: bool,
    kind: Kind,
    seed: Option<String>,
    first: String,
    keys: u64,
    shard: Option<Shard>,
    base: Option<String>,
    block: u32,
    measures: Vec<String>,
    rows: bool,
    keep: Option<String>,
    points: Vec<PointRecord>,
    audited_share: f64,
    runs: Vec<Stint>,
    sha256: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct PointRecord {
    order: u32,
    p: f64,
    threshold: u64,
    finished: Vec<StretchRecord>,
}

#[derive(Serialize, Deserialize)]
struct StretchRecord {
    first: String,
    keys: u64,
    rows: u64,
    row_bytes: u64,
}

impl Record {
    pub(crate) fn of(study: &Study) -> Self {
        let design = &study.design;
        let stretch = |&Stretch { range, rows, row_bytes }: &Stretch| StretchRecord {
            first: range.first().to_string(),
            keys: range.count(),
            rows,
            row_bytes,
        };
        let point = |point: &Point| PointRecord {
            order: point.order.get(),
            p: point.p.get(),
            threshold: point.p.threshold(),
            finished: point.finished.iter().map(stretch).collect(),
        };
        let audited: u128 = study.stints.iter().map(|stint| u128::from(stint.audited_keys)).sum();
        Self {
            format_version: FORMAT_VERSION,
            stream_version: STREAM_VERSION,
            program_version: PROGRAM_VERSION.into(),
            command: study.command.clone(),
            complete: study.is_complete(),
            kind: design.kind,
            seed: study.seed().map(|seed| seed.to_string()),
            first: design.span.first().to_string(),
            keys: design.span.count(),
            shard: design.shard,
            base: design.base.as_ref().map(ToString::to_string),
            block: design.block.get(),
            measures: design.measures.iter().map(|measure| measure.name().into()).collect(),
            rows: design.rows.is_some(),
            keep: design.keep().map(ToString::to_string),
            points: study.points.iter().map(point).collect(),
            audited_share: audited as f64 / study.keys().max(1) as f64,
            runs: study.stints.clone(),
            sha256: study.files.clone(),
        }
    }

    /// The study that the record describes, with empty tallies.
    pub(crate) fn into_study(self, path: &Path) -> Result<Study> {
        self.validated().map_err(|problem| damaged(path, problem))
    }

    fn validated(self) -> Result<Study, Box<dyn Error>> {
        let every_key = self.rows.then_some(Filter::EVERY_KEY);
        let design = Design {
            kind: self.kind,
            seed: self.seed.map_or(Ok(0), |seed| seed.parse())?,
            base: self.base.map(|base| base.parse()).transpose()?,
            block: Block::new(self.block)?,
            measures: self.measures.iter().map(|name| name.parse()).collect::<Result<_, _>>()?,
            rows: self.keep.map(|keep| keep.parse()).transpose()?.or(every_key),
            span: IndexRange::new(self.first.parse()?, self.keys)?,
            shard: self.shard,
        };
        let range = design.range()?;
        let mut points = Vec::new();
        for record in self.points {
            let mut point = Point::new(Order::new(record.order)?, Probability::new(record.p)?);
            if point.p.threshold() != record.threshold
                || design.query(&point)?.measures() != design.measures
            {
                return Err(format!("its settings for {point} contradict each other").into());
            }
            for StretchRecord { first, keys, rows, row_bytes } in record.finished {
                let done = IndexRange::new(first.parse()?, keys)?;
                let is_inside = range.first() <= done.first() && done.last() <= range.last();
                if !is_inside || point.overlap(done).is_some() {
                    return Err(
                        format!("the finished ranges of {point} do not fit the study").into()
                    );
                }
                point.mark_finished(Stretch { range: done, rows, row_bytes });
            }
            if self.complete && point.finished.is_empty() {
                return Err(format!("it has no finished range for {point}").into());
            }
            points.push(point);
        }
        if points.is_empty() || !points.is_sorted_by(|a, b| a.place() < b.place()) {
            return Err("its points are missing, repeated or out of order".into());
        }
        let is_sha256 =
            |text: &String| text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if self.complete == self.sha256.is_empty() || !self.sha256.values().all(is_sha256) {
            return Err("its checksums are not those of a complete study, nor absent from an unfinished one".into());
        }
        if self.complete && !is_covered(&design, range, &points) {
            return Err("it says complete, but its finished ranges fall short of its keys".into());
        }
        Ok(Study { design, points, command: self.command, stints: self.runs, files: self.sha256 })
    }
}

/// A merge can leave gaps, but it reaches both ends. A shard has none.
fn is_covered(design: &Design, range: IndexRange, points: &[Point]) -> bool {
    let reaches =
        |index| points.iter().flat_map(Point::ranges).any(|done| done.indices().contains(&index));
    match design.shard {
        Some(_) => points.iter().all(|point| point.first_gap(range).is_none()),
        None => reaches(range.first()) && reaches(range.last()),
    }
}
