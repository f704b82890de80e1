//! A study's fields of `run.json`: everything but its counts. `docs/files.md` describes them.

use std::error::Error;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use starmaze_core::{
    Block, Coins, Family, Filter, Flips, IndexRange, InputError, Key, Landscape, Order,
    Probability, Scope,
};
use starmaze_sampler::{CountedRange, Design, EngineRun, Kind, Point, Shard, Study};

use crate::store::record::{self, Record};
use crate::store::rows::RowPlaces;

/// Seeds and indices are strings, because many JSON readers round numbers above 2^53.
#[derive(Serialize, Deserialize)]
pub struct Fields {
    seed: Option<String>,
    first: String,
    keys: u64,
    shard: Option<Shard>,
    base: Option<String>,
    block: Option<u32>,
    measures: Vec<String>,
    #[serde(rename = "where")]
    condition: Option<String>,
    rows: bool,
    keep: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    flip_shares: Vec<String>,
    points: Vec<PointRecord>,
    audited_share: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    timed_seconds: Option<f64>,
    runs: Vec<EngineRun>,
}

#[derive(Serialize, Deserialize)]
struct PointRecord {
    order: u32,
    #[serde(flatten)]
    parameter: Parameter,
    finished: Vec<RangeRecord>,
}

/// A parameter's field says which family a point belongs to.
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
struct RangeRecord {
    first: String,
    keys: u64,
    rows: u64,
    row_bytes: u64,
}

impl Fields {
    pub(super) fn of(study: &Study, places: &RowPlaces) -> (record::Kind, Self) {
        let point = |(at, point): (usize, &Point)| {
            let finished = |&CountedRange { range, rows }: &CountedRange| RangeRecord {
                first: range.first().to_string(),
                keys: range.count(),
                rows,
                row_bytes: places.bytes(at, range),
            };
            PointRecord {
                order: point.order().get(),
                parameter: Parameter::of(point.family()),
                finished: point.counted_ranges().iter().map(finished).collect(),
            }
        };
        // A study has at least one point, and they all share these settings.
        let (design, family) = (study.design(), study.points()[0].family());
        let audited: u128 =
            study.engine_runs().iter().map(|run| u128::from(run.audited_keys)).sum();
        let fields = Self {
            seed: study.seed().map(|seed| seed.to_string()),
            first: design.span.first().to_string(),
            keys: design.span.count(),
            shard: design.shard,
            base: family.given_base().map(ToString::to_string),
            block: family.block().map(Block::get),
            measures: design.measures.iter().map(|measure| measure.name().into()).collect(),
            condition: design.condition.as_ref().map(ToString::to_string),
            flip_shares: design.flip_shares.iter().map(ToString::to_string).collect(),
            rows: design.rows.is_some(),
            keep: design.keep().map(ToString::to_string),
            points: study.points().iter().enumerate().map(point).collect(),
            audited_share: audited as f64 / study.keys().max(1) as f64,
            timed_seconds: Some(study.timed_seconds()).filter(|&seconds| seconds > 0.0),
            runs: study.engine_runs().into(),
        };
        (
            if design.kind == Kind::Sample { record::Kind::Sample } else { record::Kind::Census },
            fields,
        )
    }
}

/// The study that a record describes, with empty tallies, and the sizes of its rows.
pub(super) fn outline(
    Record { own: fields, kind, complete, .. }: &Record<Fields>,
) -> Result<(Study, RowPlaces), Box<dyn Error>> {
    let every_key = fields.rows.then_some(Filter::EVERY_KEY);
    let design = Design {
        kind: if *kind == record::Kind::Sample { Kind::Sample } else { Kind::Census },
        seed: fields.seed.as_deref().map_or(Ok(0), str::parse)?,
        measures: fields.measures.iter().map(|name| name.parse()).collect::<Result<_, _>>()?,
        condition: fields.condition.as_deref().map(str::parse).transpose()?,
        flip_shares: fields.flip_shares.iter().map(|it| it.parse()).collect::<Result<_, _>>()?,
        rows: fields.keep.as_deref().map(str::parse).transpose()?.or(every_key),
        span: IndexRange::new(fields.first.parse()?, fields.keys)?,
        shard: fields.shard,
    };
    let whole = design.range()?;
    let base: Option<Key> = fields.base.as_deref().map(str::parse).transpose()?;
    let (base, block) = (base.map(Arc::new), fields.block.map(Block::new).transpose()?);
    let (mut points, mut places) = (Vec::new(), RowPlaces::default());
    for record in &fields.points {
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
        for &RangeRecord { ref first, keys, rows, row_bytes } in &record.finished {
            let range = IndexRange::new(first.parse()?, keys)?;
            if point.add_range(CountedRange { range, rows }, whole).is_none() {
                return Err(format!("the finished ranges of {point} do not fit the study").into());
            }
            places.at(points.len()).bytes.insert(range.first(), row_bytes);
        }
        if *complete && point.keys() == 0 {
            return Err(format!("it has no finished range for {point}").into());
        }
        points.push(point);
    }
    if points.is_empty() || !points.is_sorted_by(|a, b| a.place() < b.place()) {
        return Err("its points are missing, repeated or out of order".into());
    }
    if *complete && !is_covered(&design, whole, &points) {
        return Err("it says complete, but its finished ranges fall short of its keys".into());
    }
    let timed_seconds = fields.timed_seconds.unwrap_or(0.0).max(0.0);
    Ok((Study::new(design, points).with_history(fields.runs.clone(), timed_seconds), places))
}

/// The fields of `run.json` that say which keys a study has, and not who drew them or when.
pub fn settings_json(study: &Study) -> String {
    let (kind, fields) = Fields::of(study, &RowPlaces::default());
    let mut record = serde_json::json!(Record::new(kind, "", fields, Default::default()));
    let of_the_run = ["program_version", "command", "complete", "audited_share", "runs", "sha256"];
    if let Some(fields) = record.as_object_mut() {
        fields.retain(|name, _| !of_the_run.contains(&name.as_str()));
    }
    // The size of a folder's rows says nothing of the keys, and a study in memory has none.
    let points = record["points"].as_array_mut().into_iter().flatten();
    let ranges = points.filter_map(|point| point["finished"].as_array_mut()).flatten();
    for range in ranges.filter_map(serde_json::Value::as_object_mut) {
        range.retain(|name, _| name != "row_bytes");
    }
    record.to_string()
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
