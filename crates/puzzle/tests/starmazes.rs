//! The known values of the starmazes, and the solvers against plainer ways to the same answers.

use std::collections::HashMap;

use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;
use starmaze_puzzle::{Game, Inspection, MazeError, Rules, Spot, Starmaze, Way, parse_key};

fn maze(order: u32) -> Starmaze {
    Starmaze::new(order).unwrap()
}

/// Plays by the rules as Cartan words them, sharing no code with the library's own check.
fn wins(maze: Starmaze, cells: &[u32]) -> bool {
    let ring = maze.ring();
    let places: HashMap<u32, usize> = ring.iter().copied().zip(0..).collect();
    let (mut open, mut centre) = (vec![false; ring.len()], true);
    for cell in cells {
        match places.get(cell) {
            Some(&place) if open[place] => {
                for flipped in [place + ring.len() - 1, place, place + 1] {
                    open[flipped % ring.len()] ^= true;
                }
                centre ^= place % 2 == 0;
            }
            None if *cell == maze.centre() && centre => {
                centre = false;
                open.iter_mut().skip(1).step_by(2).for_each(|yang| *yang ^= true);
            }
            _ => return false,
        }
    }
    !centre && open.iter().all(|&cell| cell)
}

#[test]
fn small_mazes_have_the_known_masks() {
    let masks = |order| Rules::of(&maze(order).key().unwrap()).unwrap().masks().to_vec();
    assert_eq!(masks(3), [3, 7, 5]);
    assert_eq!(masks(5), [27, 7, 30, 13, 26]);
    assert_eq!(masks(9), [161, 338, 140, 284, 341, 113, 98, 149, 266]);
    assert_eq!(maze(9).start_and_goal(), Some((16, 495)));
    assert_eq!(maze(9).key().unwrap().patterns()[341], 16);
    assert_eq!((maze(21).key(), maze(21).start_and_goal()), (None, None));
}

#[test]
fn a_key_is_recognised_however_it_was_named() {
    assert_eq!(Starmaze::of(&parse_key("3:1619").unwrap()), Some(maze(3)));
    assert_eq!(Starmaze::of(&parse_key("3:1618").unwrap()), None);
    assert_eq!(Starmaze::of(&parse_key("neutral:4:0").unwrap()), None);
}

#[test]
fn seven_phases_solve_proper_mazes_in_two_moves_more_than_the_order() {
    for n in (5..=101).step_by(4).chain([Starmaze::MAX_ORDER]) {
        let phases = maze(n).seven_phase().unwrap();
        let lengths = phases.each_ref().map(|phase| phase.cells.len() as u32);
        assert_eq!(lengths, [1, (n - 1) / 4, (n - 3) / 2, 1, 1, (n - 1) / 4, 1]);
        let cells: Vec<u32> = phases.into_iter().flat_map(|phase| phase.cells).collect();
        assert_eq!(cells.len() as u32, n + 2);
        assert!(wins(maze(n), &cells), "order {n}");
    }
}

#[test]
fn searches_give_the_known_values() {
    let known = [
        (3, 5, 1_u32, 7),
        (5, 7, 4, 31),
        (7, 6, 24, 31),
        (9, 11, 960, 511),
        (11, 14, 492_400, 2047),
        (13, 9, 216, 2047),
    ];
    for (order, moves, solutions, reachable) in known {
        let found = maze(order).search().unwrap();
        assert_eq!(
            (found.path.len(), found.solutions, found.reachable),
            (moves, solutions.into(), reachable)
        );
    }
}

#[test]
fn order_25_takes_15_moves_not_27() {
    let found = maze(25).search().unwrap();
    assert_eq!((found.path.len(), found.reachable), (15, (1 << 23) - 1));
    assert_eq!(found.solutions, 14_515_200_u32.into()); // as a search without symmetry finds
    assert!(wins(maze(25), &found.path));
}

#[test]
fn every_order_in_between_has_a_path_that_wins() {
    for order in (5..=23).step_by(2) {
        assert!(wins(maze(order), &maze(order).search().unwrap().path), "order {order}");
    }
}

#[test]
fn symmetry_does_not_change_the_counts() {
    for order in (3..=15).step_by(2) {
        let key = maze(order).key().unwrap();
        let masks = Rules::of(&key).unwrap().masks().to_vec();
        let (start, goal) = maze(order).start_and_goal().unwrap();
        let mut ways = vec![0_u64; 1 << order];
        ways[start as usize] = 1;
        let mut layer = vec![start];
        while !layer.is_empty() {
            let mut next = HashMap::new();
            for pattern in layer {
                let open = (0..).zip(&masks).filter(|&(d, _)| pattern >> d & 1 == 1);
                for after in open.map(|(_, mask)| pattern ^ mask) {
                    if ways[after as usize] == 0 {
                        *next.entry(after).or_insert(0) += ways[pattern as usize];
                    }
                }
            }
            layer = next.keys().copied().collect();
            next.into_iter().for_each(|(pattern, count)| ways[pattern as usize] = count);
        }
        let found = maze(order).search().unwrap();
        assert_eq!(found.solutions, BigUint::from(ways[goal as usize]));
        assert_eq!(found.reachable, ways.iter().filter(|&&count| count > 0).count() as u64);
        let way = Way::shortest(&key, Spot::Pattern(start), Spot::Pattern(goal)).unwrap().unwrap();
        assert_eq!(found.path.len(), way.cells.len());
    }
}

#[test]
fn the_rules_lose_two_ranks_when_the_order_is_one_above_a_multiple_of_six() {
    for n in (3..=103).step_by(2).chain([9997, 9999, 10_001]) {
        assert_eq!(maze(n).rank(), if n % 6 == 1 { n - 2 } else { n }, "order {n}");
    }
    for n in [7, 13] {
        let inspection = Inspection::of(&maze(n).key().unwrap());
        let corners: Vec<u32> = inspection.repeated_patterns().map(|(_, count)| count).collect();
        assert_eq!(corners, vec![4; 1 << (n - 2)]);
    }
}

#[test]
fn the_classic_maze_is_one_component_but_for_its_source_and_sink() {
    let key = maze(9).key().unwrap();
    let patterns = key.patterns();
    let joins = |from, to| Way::shortest(&key, from, to).unwrap().is_some();
    let start = Spot::Pattern(16);
    let apart =
        (0..512).filter(|&v| !(joins(start, Spot::Corner(v)) && joins(Spot::Corner(v), start)));
    assert_eq!(apart.map(|corner| patterns[corner as usize]).collect::<Vec<_>>(), [0, 511]);
}

#[test]
fn random_play_gives_the_known_values() {
    let rounded = |order| {
        let walk = maze(order).random_walk().unwrap();
        format!("{:.6} {:.10}", walk.expected_moves, walk.win_probability)
    };
    assert_eq!(rounded(5), "114.370370 0.0790085205"); // Cartan has 114.37
    assert_eq!(rounded(9), "2065.501289 0.0892168580");
}

/// Random games on the key's corners. Each gives its length, and whether it reached the goal.
fn simulate(order: u32, games: usize, avoids_sink: bool) -> Vec<(f64, bool)> {
    let key = maze(order).key().unwrap();
    let (patterns, (_, goal)) = (key.patterns(), maze(order).start_and_goal().unwrap());
    let exits = |(corner, &pattern): (usize, &u32)| -> Vec<usize> {
        let next = (0..order).filter(|d| pattern >> d & 1 == 1).map(|d| corner ^ 1 << d);
        next.filter(|&next| !avoids_sink || patterns[next] != 0).collect()
    };
    let exits: Vec<_> = patterns.iter().enumerate().map(exits).collect();
    let start = Game::new(&key, None, None).unwrap().corner() as usize;
    let mut dice = Xoshiro128PlusPlus::seed_from_u64(order.into());
    let play = |_| {
        let (mut corner, mut moves) = (start, 0.0);
        while patterns[corner] != goal && patterns[corner] != 0 {
            corner = exits[corner][dice.random_range(0..exits[corner].len())];
            moves += 1.0;
        }
        (moves, patterns[corner] == goal)
    };
    (0..games).map(play).collect()
}

fn assert_mean_is_near(exact: f64, samples: impl Iterator<Item = f64>) {
    let samples: Vec<f64> = samples.collect();
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let error = samples.iter().map(|x| (x - mean).powi(2)).sum::<f64>().sqrt() / count;
    assert!((mean - exact).abs() < 4.0 * error, "{mean} ± {error} is not {exact}");
}

#[test]
fn random_play_agrees_with_simulation() {
    for (order, games) in [(3, 10_000), (5, 5000), (7, 5000), (9, 500), (13, 200)] {
        let walk = maze(order).random_walk().unwrap();
        let careful = simulate(order, games, true).into_iter();
        assert_mean_is_near(walk.expected_moves, careful.map(|(moves, _)| moves));
        let blind = simulate(order, 4 * games, false).into_iter();
        assert_mean_is_near(walk.win_probability, blind.map(|(_, won)| f64::from(won)));
    }
}

#[test]
fn orders_out_of_reach_are_refused() {
    for order in [0, 1, 2, 10_002, 10_003, u32::MAX] {
        assert_eq!(Starmaze::new(order), Err(MazeError::Order(order)));
    }
    assert!(Starmaze::new(8).unwrap_err().to_string().ends_with("use 7 or 9, not 8"));
    assert_eq!(maze(7).seven_phase(), Err(MazeError::Improper(7)));
    assert_eq!(maze(27).search(), Err(MazeError::SearchOrder(27)));
    assert_eq!(maze(21).random_walk(), Err(MazeError::WalkOrder(21)));
}
