//! Reports as JSON, which the command and Python both give.

use serde::Serialize;
use serde_json::{Value, json};
use starmaze_core::{EngineInfo, Key, Measure};
use starmaze_folder::Forecast;
use starmaze_puzzle::{Inspection, Rules, known_name};
use starmaze_sampler::Plan;

use crate::{Dependence, Finished, LawTest, PointName, Verdict, empty_points, unmatched_points};

/// What `sample --dry-run --json` prints.
pub fn forecast(forecast: &Forecast, engine: &EngineInfo, plan: &Plan) -> Value {
    json!({
        "point_count": forecast.points,
        "keys_per_point": keys_per_point(forecast, plan),
        "estimated_seconds": forecast.seconds,
        "estimated_bytes": forecast.bytes.round() as u64,
        "estimated_rows": forecast.rows.map(|rows| rows.round() as u64),
        "estimated_passed": forecast.passed.map(|keys| keys.round() as u64),
        "engine": engine.to_string(),
    })
}

pub(crate) fn keys_per_point(forecast: &Forecast, plan: &Plan) -> u64 {
    if plan.stops_itself() { forecast.keys_per_point } else { plan.keys }
}

/// What `compare --json` prints.
pub fn comparison(tests: &[LawTest], [a, b]: [&Finished; 2]) -> Value {
    let listed = |of_each: [Vec<PointName>; 2], field: &str| {
        let points = ["a", "b"].into_iter().zip(of_each).flat_map(|(study, points)| {
            points.into_iter().map(move |(order, name, value)| json!({ "order": order.get(), name: value, field: study }))
        });
        points.collect::<Vec<_>>()
    };
    let condition = |study: &Finished| study.condition().map(ToString::to_string);
    json!({
        "differ": Verdict::of(tests).differ,
        "tests": tests.iter().map(law_test).collect::<Vec<_>>(),
        "unmatched": listed(unmatched_points(a, b), "only_in"),
        "empty": listed(empty_points(a, b), "in"),
        "where": { "a": condition(a), "b": condition(b) },
    })
}

fn law_test(test: &LawTest) -> Value {
    let [a, b] =
        test.points.map(|(order, name, value)| json!({ "order": order.get(), name: value }));
    let dependence = match test.dependence {
        Dependence::Independent => "independent",
        Dependence::Identical => "identical",
        Dependence::SharedCoins => "shared_coins",
    };
    json!({
        "a": a,
        "b": b,
        "measure": test.measure.name(),
        "dependence": dependence,
        "chi_square": test.chi_square,
        "degrees_of_freedom": test.degrees_of_freedom,
        "p_value": test.p_value,
        "log10_p_value": test.log10_p_value,
        "aspect": test.aspect.name(),
        "difference": test.difference,
        "se": test.se,
    })
}

/// What `inspect --json` prints.
pub fn inspection<'a>(key: &Key, found: &'a Inspection) -> impl Serialize + use<'a> {
    Report::new(key, found)
}

/// Lists by cell start with cell 1.
#[derive(Serialize)]
struct Report<'a> {
    name: Option<String>,
    order: u32,
    key: String,
    coverage: u32,
    coverage_percent: f64,
    cycles: u32,
    cycles_percent: Option<f64>,
    origin: u32,
    ones: u32,
    sinks: u32,
    sources: u32,
    components: u32,
    traps: u32,
    acyclic: bool,
    uso: bool,
    neutral: bool,
    minimum: bool,
    rules: Option<&'a [u32]>,
    rank: Option<u32>,
    edges_per_cell: usize,
    ones_by_cell: &'a [u32],
    flips: &'a [Vec<u32>],
    cycles_by_pair: &'a [Vec<u32>],
    corners_on_cycles: &'a [u32],
    missing_patterns: Vec<u32>,
    repeated_patterns: Vec<Repeat>,
}

#[derive(Serialize)]
struct Repeat {
    pattern: u32,
    corners: u32,
}

impl<'a> Report<'a> {
    fn new(key: &Key, found: &'a Inspection) -> Self {
        let score = &found.score;
        let repeat = |(pattern, corners)| Repeat { pattern, corners };
        Self {
            name: known_name(key),
            order: found.order.get(),
            key: key.to_string(),
            coverage: score[Measure::Coverage],
            coverage_percent: found.coverage_percent(),
            cycles: score[Measure::Cycles],
            cycles_percent: found.cycles_percent(),
            origin: found.origin,
            ones: score[Measure::Ones],
            sinks: score[Measure::Sinks],
            sources: score[Measure::Sources],
            components: score[Measure::Components],
            traps: score[Measure::Traps],
            acyclic: score[Measure::Acyclic] == 1,
            uso: score[Measure::Uso] == 1,
            neutral: found.is_neutral(),
            minimum: found.is_minimum(),
            rules: found.rules.as_ref().map(Rules::masks),
            rank: found.rules.as_ref().map(Rules::rank),
            edges_per_cell: found.order.edges_per_dimension(),
            ones_by_cell: &found.ones_by_cell,
            flips: &found.flips,
            cycles_by_pair: &found.cycles_by_pair,
            corners_on_cycles: &found.corners_on_cycles,
            missing_patterns: found.missing_patterns().collect(),
            repeated_patterns: found.repeated_patterns().map(repeat).collect(),
        }
    }
}
