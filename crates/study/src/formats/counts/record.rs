//! `run.json`: everything about a study but its counts. `docs/files.md` describes the fields.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use starmaze_core::{
    Block, Coins, Family, Filter, Flips, IndexRange, InputError, Key, Landscape, Order,
    Probability, STREAM_VERSION, Scope,
};

use crate::error::{Result, damaged};
use crate::provenance::PROGRAM_VERSION;
use crate::sampler::{Design, Kind, Point, Shard, Stint, Stretch, Study};
use crate::store::{Checksums, FORMAT_VERSION};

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
    block: Option<u32>,
    measures: Vec<String>,
    rows: bool,
    keep: Option<String>,
    points: Vec<PointRecord>,
    audited_share: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    timed_seconds: Option<f64>,
    runs: Vec<Stint>,
    sha256: Checksums,
}

#[derive(Serialize, Deserialize)]
struct PointRecord {
    order: u32,
    #[serde(flatten)]
    parameter: Parameter,
    finished: Vec<StretchRecord>,
}

/// Its field says which family a point belongs to.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Parameter {
    Coins { p: f64, threshold: u64 },
    Flips { flips: u32 },
    FlipsPerCell { flips_per_cell: u32 },
    Landscape { slope: f64, threshold: u32 },
}

impl Parameter {
    fn of(family: &Family) -> Self {
        match family {
            Family::Coins(Coins { p, .. }) => Self::Coins { p: p.get(), threshold: p.threshold() },
            Family::Flips(flips) => match flips.scope() {
                Scope::Key => Self::Flips { flips: flips.count() },
                Scope::Cell => Self::FlipsPerCell { flips_per_cell: flips.count() },
            },
            Family::Landscape(landscape) => {
                Self::Landscape { slope: landscape.slope(), threshold: landscape.threshold() }
            }
        }
    }

    fn family(&self, base: Arc<Key>, block: Block) -> Result<Family, InputError> {
        Ok(match *self {
            Self::Coins { p, .. } => Family::Coins(Coins { p: Probability::new(p)?, base, block }),
            Self::Flips { flips } => Family::Flips(Flips::new(Scope::Key, flips, base)?),
            Self::FlipsPerCell { flips_per_cell } => {
                Family::Flips(Flips::new(Scope::Cell, flips_per_cell, base)?)
            }
            Self::Landscape { slope, .. } => {
                Family::Landscape(Landscape::new(base.order(), slope)?)
            }
        })
    }
}

#[derive(Serialize, Deserialize)]
struct StretchRecord {
    first: String,
    keys: u64,
    rows: u64,
    row_bytes: u64,
}

impl Record {
    /// With `checksums` the record says that the study is complete.
    pub(crate) fn of(study: &Study, checksums: Checksums) -> Self {
        let design = &study.design;
        let stretch = |&Stretch { range, rows, row_bytes }: &Stretch| StretchRecord {
            first: range.first().to_string(),
            keys: range.count(),
            rows,
            row_bytes,
        };
        let point = |point: &Point| PointRecord {
            order: point.order().get(),
            parameter: Parameter::of(&point.family),
            finished: point.finished.iter().map(stretch).collect(),
        };
        // A study has at least one point, and they all share these settings.
        let family = &study.points[0].family;
        let audited: u128 = study.stints.iter().map(|stint| u128::from(stint.audited_keys)).sum();
        Self {
            format_version: study.earlier_format.unwrap_or(FORMAT_VERSION),
            stream_version: STREAM_VERSION,
            program_version: PROGRAM_VERSION.into(),
            command: study.command.clone(),
            complete: !checksums.is_empty(),
            kind: design.kind,
            seed: study.seed().map(|seed| seed.to_string()),
            first: design.span.first().to_string(),
            keys: design.span.count(),
            shard: design.shard,
            base: family.given_base().map(ToString::to_string),
            block: family.block().map(Block::get),
            measures: design.measures.iter().map(|measure| measure.name().into()).collect(),
            rows: design.rows.is_some(),
            keep: design.keep().map(ToString::to_string),
            points: study.points.iter().map(point).collect(),
            audited_share: audited as f64 / study.keys().max(1) as f64,
            timed_seconds: Some(study.timed_seconds).filter(|&seconds| seconds > 0.0),
            runs: study.stints.clone(),
            sha256: checksums,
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
            measures: self.measures.iter().map(|name| name.parse()).collect::<Result<_, _>>()?,
            rows: self.keep.map(|keep| keep.parse()).transpose()?.or(every_key),
            span: IndexRange::new(self.first.parse()?, self.keys)?,
            shard: self.shard,
        };
        let range = design.range()?;
        let base: Option<Key> = self.base.map(|base| base.parse()).transpose()?;
        let (base, block) = (base.map(Arc::new), self.block.map(Block::new).transpose()?);
        let mut points = Vec::new();
        for record in self.points {
            let order = Order::new(record.order)?;
            let flipped = base.as_ref().unwrap_or(Key::shared_zeros(order)).clone();
            let family = record.parameter.family(flipped, block.unwrap_or(Block::ONE))?;
            let is_like = |first: &Point| first.parameter().0 == family.parameter().0;
            let is_consistent = (family.order(), family.block()) == (order, block)
                && Parameter::of(&family) == record.parameter
                && points.first().is_none_or(is_like);
            let mut point = Point::new(family);
            if !is_consistent || design.query(&point).measures() != design.measures {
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
        let (stints, timed_seconds) = (self.runs, self.timed_seconds.unwrap_or(0.0).max(0.0));
        Ok(Study {
            design,
            points,
            command: self.command,
            stints,
            timed_seconds,
            files: self.sha256,
            earlier_format: Some(self.format_version).filter(|&version| version < FORMAT_VERSION),
        })
    }
}

impl Study {
    /// The fields of `run.json` that say which keys these are, and not who drew them or when.
    #[doc(hidden)]
    pub fn settings_json(&self) -> String {
        let mut record = serde_json::json!(Record::of(self, Checksums::new()));
        let of_the_run =
            ["program_version", "command", "complete", "audited_share", "runs", "sha256"];
        if let Some(fields) = record.as_object_mut() {
            fields.retain(|name, _| !of_the_run.contains(&name.as_str()));
        }
        record.to_string()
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
