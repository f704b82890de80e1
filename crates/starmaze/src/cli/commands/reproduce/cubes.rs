//! The keys of order 3.

use anyhow::Result;
use starmaze_core::{Key, Measure, Measures, Order, Score};
use starmaze_puzzle::{Inspection, parse_key};

use super::claim::{Claim, percent};
use crate::cli::output::joined;

const CUBES: u32 = 4096;

/// The cube whose twelve digits are `number` in binary.
fn cube(order: Order, number: u32) -> Key {
    Key::from_fn(order, |j| number >> (11 - j) & 1 == 1)
}

pub(super) fn cube_1619() -> Result<Vec<Claim>> {
    let key = parse_key("0110 0101 0011")?;
    let (order, found) = (key.order(), Inspection::of(&key));
    let number = key.digits().fold(0, |number, digit| 2 * number + u32::from(digit));
    let edges = order.edges_per_dimension() as u32;
    let ones = found.ones_by_cell.iter().map(|&ones| percent(ones, edges, 0) + "%");
    // A face of a cube is a cycle when each of its corners has one way out along it.
    let top_is_cycle = key.patterns()[4..].iter().all(|pattern| (pattern & 0b11).count_ones() == 1);
    Ok(vec![
        Claim::exact(
            "Corners, edges",
            "8, 12",
            joined([order.corners(), order.digits() as u32], ", "),
        ),
        Claim::exact("The number of 0110 0101 0011", 1619, number),
        Claim::holds("It is the starmaze of order 3", key == parse_key("starmaze:3")?),
        Claim::share("Coverage", "8 (100%)", found.score[Measure::Coverage], order.corners()),
        Claim::share("Cycles", "1 (25%)", found.score[Measure::Cycles], order.max_cycles()),
        Claim::holds("The top face is a cycle", top_is_cycle),
        Claim::exact("Sources, sinks", "1, 1", sources_and_sinks(&found.score)),
        Claim::exact("Ones in each dimension", "50% 50% 50%", joined(ones, " ")),
    ])
}

pub(super) fn sources_and_sinks(score: &Score) -> String {
    format!("{}, {}", score[Measure::Sources], score[Measure::Sinks])
}

pub(super) fn census() -> Result<Vec<Claim>> {
    let order = Order::new(3)?;
    let numbers = 0..1_u32 << order.digits();
    let scores: Vec<_> =
        numbers.clone().map(|number| Score::of(&cube(order, number), Measures::ALL)).collect();
    let score = |number: u32| &scores[number as usize];
    let covering = |coverage| -> Vec<u32> {
        numbers.clone().filter(|&number| score(number)[Measure::Coverage] == coverage).collect()
    };

    let mut claims = vec![Claim::exact("Cubes", 4096, scores.len())];
    let table = [
        "0 (0%)",
        "8 (0.2%)",
        "0 (0%)",
        "424 (10.4%)",
        "256 (6.25%)",
        "2592 (63.28%)",
        "0 (0%)",
        "816 (19.9%)",
    ];
    for (coverage, cartan) in (1..).zip(table) {
        let cubes = covering(coverage).len() as u32;
        claims.push(Claim::share(format!("Cubes of coverage {coverage}"), cartan, cubes, CUBES));
    }

    let (without_cycles, cyclic): (Vec<_>, Vec<_>) =
        covering(2).into_iter().partition(|&number| score(number)[Measure::Cycles] == 0);
    let most_cycles = scores.iter().map(|score| score[Measure::Cycles]).max().unwrap_or_default();
    let cycles = cyclic.iter().map(|&number| score(number)[Measure::Cycles]);
    let faces = |number| Inspection::of(&cube(order, number)).cycles_by_pair;
    let spells_origin = |&number: &u32| {
        let origin = cube(order, number).patterns()[0];
        (0..3).all(|d| number >> (8 - 4 * d) & 0b1111 == [0b0110, 0b1001][origin as usize >> d & 1])
    };
    claims.extend([
        Claim::exact("The most cycles in a cube", 4, most_cycles),
        Claim::exact("Minimum cubes without cycles", "1638 2457", joined(without_cycles, " ")),
        Claim::exact("Cube 1638: sources, sinks", "4, 4", sources_and_sinks(score(1638))),
        Claim::exact("Cube 2457: sources, sinks", "4, 4", sources_and_sinks(score(2457))),
        Claim::exact("Cycles of the other minimum cubes", "4 4 4 4 4 4", joined(cycles, " ")),
        Claim::exact(
            "Those whose inverse cycles on the same faces",
            6,
            cyclic.iter().filter(|&&number| faces(number) == faces(CUBES - 1 - number)).count(),
        ),
        Claim::exact(
            "Minimum cubes that spell their origin in 0110 and 1001",
            8,
            covering(2).into_iter().filter(spells_origin).count(),
        ),
    ]);
    Ok(claims)
}

pub(super) fn neutral() -> Result<Vec<Claim>> {
    let order = Order::new(3)?;
    let score = |number| Score::of(&cube(order, number), Measures::PLAIN);
    let is_full = |number| score(number)[Measure::Coverage] == order.corners();
    let is_neutral = |number: &u32| [0, 4, 8].iter().all(|at| matches!(number >> at & 15, 0 | 15));
    let sound = |&number: &u32| is_full(number) && score(number)[Measure::Cycles] == 0;

    // A mutation of the all-zeros cube changes one cell at each end of its edge.
    let mutants = |mutations| (0..CUBES).filter(move |number| number.count_ones() == mutations);
    let shares_a_corner = |number| {
        (0_u32..)
            .zip(cube(order, number).patterns())
            .any(|(at, shown)| (at ^ shown).count_ones() > 1)
    };
    Ok(vec![
        Claim::exact(
            "Neutral cubes with full coverage and no cycles",
            8,
            (0..CUBES).filter(is_neutral).filter(sound).count(),
        ),
        Claim::holds(
            "All zeros shows each corner's address",
            cube(order, 0).patterns().into_iter().eq(0..order.corners()),
        ),
        Claim::exact(
            "Single mutations that keep full coverage",
            12,
            mutants(1).filter(|&number| is_full(number)).count(),
        ),
        Claim::holds(
            "Two mutations lose it just when they share a corner",
            mutants(2).all(|number| is_full(number) != shares_a_corner(number)),
        ),
    ])
}
