//! Inspections of keys whose make-up is known.

use starmaze_core::{Measure, Order};
use starmaze_puzzle::{Inspection, cell_layout, parse_key};

fn inspect(name: &str) -> Inspection {
    Inspection::of(&parse_key(name).unwrap())
}

/// Each pair of cells, numbered from 1, that has cycles, and how many.
fn cycling_pairs(name: &str) -> Vec<(usize, usize, u32)> {
    let cycles = inspect(name).cycles_by_pair;
    let pairs = (0..cycles.len()).flat_map(|e| (0..e).map(move |d| (d, e)));
    pairs.map(|(d, e)| (d + 1, e + 1, cycles[d][e])).filter(|pair| pair.2 > 0).collect()
}

#[test]
fn the_starmaze() {
    let maze = inspect("starmaze");
    assert_eq!((maze.coverage_percent(), maze.cycles_percent()), (100.0, Some(20.0)));
    assert_eq!(maze.ones_by_cell, [128; 9]);
    assert_eq!(maze.corners_on_cycles, [4, 0, 112, 0, 280, 0, 112, 0, 4]);
    assert_eq!((maze.score[Measure::Components], maze.score[Measure::Traps]), (3, 0));
    assert_eq!(maze.missing_patterns().count() + maze.repeated_patterns().count(), 0);
    assert_eq!(maze.flips[0], [256, 0, 0, 0, 0, 256, 0, 256, 0]);
    assert!(!maze.is_neutral() && !maze.is_minimum());
}

#[test]
fn cycles_lie_on_the_cells_that_cartan_found() {
    assert_eq!(cycling_pairs("gray"), [(1, 8, 64)]);
    assert_eq!(cycling_pairs("checkers"), [(3, 4, 128)]);
}

#[test]
fn a_minimum_key_repeats_its_origin_and_the_inverse() {
    let minimum = inspect("minimum-131");
    assert!(minimum.is_minimum() && !minimum.is_neutral());
    assert_eq!(minimum.origin, 131);
    assert_eq!(minimum.repeated_patterns().collect::<Vec<_>>(), [(131, 256), (380, 256)]);
    assert_eq!(minimum.missing_patterns().count(), 510);
    assert_eq!(minimum.corners_on_cycles[18..], [512]);
}

#[test]
fn one_reversed_edge_breaks_the_rules_of_a_neutral_key() {
    assert!(inspect("0000 0000 0000").is_neutral());
    let mutant = inspect("1000 0000 0000");
    assert_eq!((&mutant.rules, mutant.is_neutral()), (&None, false));
    assert_eq!(mutant.flips, [[4, 0, 0], [2, 4, 0], [2, 0, 4]]);
    assert_eq!(mutant.ones_by_cell, [1, 0, 0]);
}

#[test]
fn order_3_has_eight_neutral_and_eight_minimum_keys() {
    let all: Vec<_> = (0..4096).map(|number| inspect(&format!("3:{number}"))).collect();
    assert_eq!(all.iter().filter(|cube| cube.is_neutral()).count(), 8);
    assert_eq!(all.iter().filter(|cube| cube.is_minimum()).count(), 8);
    assert!(all.iter().all(|cube| cube.is_minimum() == (cube.score[Measure::Coverage] == 2)));
    // Six free bits in the masks and three in the origin.
    assert_eq!(all.iter().filter(|cube| cube.rules.is_some()).count(), 512);
}

#[test]
fn a_single_edge_has_no_share_of_cycles() {
    assert_eq!(inspect("1").cycles_percent(), None);
}

#[test]
fn only_order_9_is_laid_out_as_a_square() {
    assert_eq!(cell_layout(Order::new(9).unwrap()), [[4, 9, 2], [3, 5, 7], [8, 1, 6]]);
    assert_eq!(cell_layout(Order::new(4).unwrap()), [[1, 2, 3, 4]]);
}
