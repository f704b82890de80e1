//! The experiments whose keys can be built again, and what Cartan remarks about them.

use anyhow::Result;
use starmaze_core::{Measure, Measures, Score};
use starmaze_puzzle::{Inspection, parse_key};

use super::claim::{Claim, percent};
use super::cubes::sources_and_sinks;
use crate::cli::output::joined;

const RECONSTRUCTED: &str = "The key is reconstructed to fit his description and numbers.";
const CHOSEN: &str = "His draw is lost. Ours is the first of seed 1 that is like it.";

/// Each key's name in the catalogue, his coverage and cycles, and any doubt about the key.
const EXPERIMENTS: [(&str, &str, &str, Option<&str>); 13] = [
    ("starmaze", "512 (100%)", "512 (20%)", None),
    ("all-ones", "512 (100%)", "0 (0%)", None),
    ("99-percent-zeros", "512 (100%)", "0 (0%)", Some(CHOSEN)),
    ("even-bars", "512 (100%)", "0 (0%)", None),
    ("zeros-and-ones", "256 (50%)", "0 (0%)", None),
    ("checkers", "256 (50%)", "128 (5%)", Some(RECONSTRUCTED)),
    ("gray", "128 (25%)", "64 (2%)", Some(RECONSTRUCTED)),
    ("backward-starmaze", "128 (25%)", "192 (8%)", None),
    ("repeat-01101001", "64 (12%)", "0 (0%)", None),
    ("stretched-minimum", "4 (1%)", "0 (0%)", None),
    ("sources-and-sinks", "2 (0.4%)", "0 (0%)", None),
    ("cross-and-corners", "2 (0.4%)", "2560 (100%)", None),
    ("minimum-131", "2 (0.4%)", "2304 (90%)", None),
];

pub(super) fn scores() -> Result<Vec<Claim>> {
    let mut claims = Vec::new();
    for (name, coverage, cycles, doubt) in EXPERIMENTS {
        let key = parse_key(name)?;
        let (order, score) = (key.order(), Score::of(&key, Measures::PLAIN));
        let claim = |measure: Measure, cartan, whole| {
            Claim::share(format!("{name}: {measure}"), cartan, score[measure], whole)
        };
        claims.push(claim(Measure::Coverage, coverage, order.corners()));
        let cycles = claim(Measure::Cycles, cycles, order.max_cycles());
        claims.push(Claim { note: doubt.map(Into::into), ..cycles });
    }
    Ok(claims)
}

pub(super) fn remarks() -> Result<Vec<Claim>> {
    let mut claims = on_neutral_keys()?;
    claims.extend(on_repeating_keys()?);
    claims.extend(on_minimum_keys()?);
    Ok(claims)
}

fn on_neutral_keys() -> Result<Vec<Claim>> {
    let (zeros, ones) = (parse_key("all-zeros")?.patterns(), parse_key("all-ones")?.patterns());
    let poles = |patterns: &[u32]| [0, 511].map(|pole| patterns.iter().position(|&p| p == pole));
    let [sink, source] = poles(&zeros);
    let odd_bars = inspect("odd-bars")?;
    let mut full_bars = 0;
    for origin in 0..odd_bars.order.corners() {
        let score = Score::of(&parse_key(&format!("neutral:9:{origin}"))?, Measures::PLAIN);
        full_bars += u32::from(score[Measure::Coverage] == odd_bars.order.corners());
    }
    Ok(vec![
        Claim::holds("all-ones: the poles of all-zeros, swapped", poles(&ones) == [source, sink]),
        Claim::exact(
            "99-percent-zeros: mutations",
            29,
            inspect("99-percent-zeros")?.score[Measure::Ones],
        ),
        Claim::exact("even-bars: origin", 170, inspect("even-bars")?.origin),
        Claim::exact("odd-bars: origin", 341, odd_bars.origin),
        Claim::exact("odd-bars: coverage", 512, odd_bars.score[Measure::Coverage]),
        Claim::exact("Keys of bars with full coverage", 512, full_bars),
    ])
}

fn on_repeating_keys() -> Result<Vec<Claim>> {
    let (zeros_first, ones_first) = (inspect("zeros-and-ones")?, inspect("ones-and-zeros")?);
    let checkers = inspect("checkers")?;
    let differ = |pattern: u32, cell: u32| (pattern >> (cell - 1) ^ pattern >> cell) & 1 == 1;
    let coverage = |unit| -> Result<String> {
        let found = inspect(&format!("repeat:9:{unit}"))?;
        Ok(percent(found.score[Measure::Coverage], found.order.corners(), 0) + "%")
    };
    Ok(vec![
        Claim::holds(
            "zeros-and-ones: cells 1 and 2 are always alike",
            shown(&zeros_first).all(|pattern| !differ(pattern, 1)),
        ),
        Claim::holds("ones-and-zeros: it behaves the same", ones_first.flips == zeros_first.flips),
        Claim::exact("ones-and-zeros: origin", 511, ones_first.origin),
        Claim::holds(
            "checkers: cells 3 and 4 always differ",
            shown(&checkers).all(|pattern| differ(pattern, 3)),
        ),
        Claim::exact("checkers: cells with cycles", "3 4", cycling_cells(&checkers)),
        Claim::exact("gray: cells with cycles", "1 8", cycling_cells(&inspect("gray")?)),
        Claim::exact(
            "backward-starmaze: others that flip each cell",
            "3 2 3 2 4 2 3 2 3",
            flippers(&inspect("backward-starmaze")?),
        ),
        Claim::exact(
            "16 digits of the word, repeated: coverage",
            "6%",
            coverage("0110100110010110")?,
        ),
        Claim::exact(
            "32 digits of the word, repeated: coverage",
            "3%",
            coverage("01101001100101101001011001101001")?,
        ),
    ])
}

fn on_minimum_keys() -> Result<Vec<Claim>> {
    let (poles, cross) = (inspect("sources-and-sinks")?, inspect("cross-and-corners")?);
    let edges = poles.order.edges_per_dimension();
    let digits = |name| parse_key(name).map(|key| key.digits().collect::<Vec<_>>());
    let (plain, altered) = (digits("sources-and-sinks")?, digits("minimum-131")?);
    let dimensions = (1..).zip(plain.chunks(edges).zip(altered.chunks(edges)));
    let unlike = dimensions.filter(|(_, (plain, altered))| plain != altered).map(|(cell, _)| cell);
    let patterns = |found: &Inspection| joined(shown(found), " ");
    Ok(vec![
        Claim::exact(
            "stretched-minimum: patterns",
            "0 1 510 511",
            patterns(&inspect("stretched-minimum")?),
        ),
        Claim::exact(
            "sources-and-sinks: sources, sinks",
            "256, 256",
            sources_and_sinks(&poles.score),
        ),
        Claim::exact("cross-and-corners: patterns", "170 341", patterns(&cross)),
        Claim::exact("cross-and-corners: cycles a room", 20, cycles_a_room(&cross)),
        Claim::exact("minimum-131: cycles a room", 18, cycles_a_room(&inspect("minimum-131")?)),
        Claim::exact("minimum-131: unlike sources-and-sinks in", "1 2 8", joined(unlike, " ")),
    ])
}

fn inspect(name: &str) -> Result<Inspection> {
    Ok(Inspection::of(&parse_key(name)?))
}

/// The places of the counts that are not 0.
fn occurring(counts: &[u32]) -> impl Iterator<Item = u32> {
    (0..).zip(counts).filter(|&(_, &count)| count > 0).map(|(place, _)| place)
}

fn shown(found: &Inspection) -> impl Iterator<Item = u32> {
    occurring(&found.corners_by_pattern)
}

fn cycles_a_room(found: &Inspection) -> String {
    joined(occurring(&found.corners_on_cycles), " ")
}

fn cycling_cells(found: &Inspection) -> String {
    let by_cell: Vec<u32> = found.cycles_by_pair.iter().map(|pairs| pairs.iter().sum()).collect();
    joined(occurring(&by_cell).map(|d| d + 1), " ")
}

/// For each cell, how many other cells ever flip it.
fn flippers(found: &Inspection) -> String {
    let others = |cell| found.flips.iter().filter(|flips| flips[cell] > 0).count() - 1;
    joined((0..found.flips.len()).map(others), " ")
}
