//! Shortest ways and games, on any key.

use proptest::prelude::*;
use starmaze_core::{Key, Order};
use starmaze_puzzle::{Game, MazeError, Spot, Way, parse_key};

fn game(key: &str) -> Game {
    Game::new(&parse_key(key).unwrap(), None, None).unwrap()
}

/// The fewest moves between every two corners, by Floyd and Warshall's method.
fn distances(patterns: &[u32]) -> Vec<Vec<Option<usize>>> {
    let corners = 0..patterns.len();
    let direct = |u: usize, v: usize| match (u ^ v).count_ones() {
        0 => Some(0),
        1 if patterns[u] as usize & (u ^ v) != 0 => Some(1),
        _ => None,
    };
    let mut table: Vec<Vec<_>> =
        corners.clone().map(|u| corners.clone().map(|v| direct(u, v)).collect()).collect();
    for via in corners.clone() {
        for u in corners.clone() {
            for v in corners.clone() {
                let detour = table[u][via].zip(table[via][v]).map(|(a, b)| a + b);
                table[u][v] = table[u][v].into_iter().chain(detour).min();
            }
        }
    }
    table
}

proptest! {
    #[test]
    fn a_shortest_way_is_legal_and_none_is_shorter(word: u32, a in 0..16_usize, b in 0..16_usize) {
        let key = Key::from_words(Order::new(4).unwrap(), vec![word]);
        let patterns = &key.patterns();
        let table = &distances(patterns);
        let showing = |like: usize| (0..16).filter(move |&v| patterns[v] == patterns[like]);
        let fewest = showing(a).flat_map(|u| showing(b).filter_map(move |v| table[u][v])).min();

        let (from, to) = (Spot::Pattern(patterns[a]), Spot::Pattern(patterns[b]));
        let way = Way::shortest(&key, from, to).unwrap();
        prop_assert_eq!(way.as_ref().map(|way| way.cells.len()), fewest);
        if let Some(way) = way {
            let mut game = Game::new(&key, Some(from), Some(to)).unwrap();
            prop_assert_eq!(game.pattern(), patterns[a]);
            for &cell in &way.cells {
                game.choose(cell).unwrap();
            }
            prop_assert_eq!((game.pattern(), game.way()), (patterns[b], way));
        }

        let way = Way::shortest(&key, Spot::Corner(a as u32), Spot::Corner(b as u32)).unwrap();
        prop_assert_eq!(way.map(|way| way.cells.len()), table[a][b]);
    }
}

#[test]
fn spots_that_a_key_lacks_are_refused() {
    let key = parse_key("minimum:3:1").unwrap();
    let refusal = |to| Way::shortest(&key, Spot::Pattern(1), to).unwrap_err();
    assert_eq!(refusal(Spot::Pattern(7)), MazeError::MissingPattern { pattern: 7, nearest: 6 });
    assert_eq!(refusal(Spot::Pattern(8)), MazeError::Pattern { pattern: 8, order: 3 });
    assert!(refusal(Spot::Corner(8)).to_string().ends_with("from 0 to 7"));
    assert!(Game::new(&key, None, Some(Spot::Pattern(7))).is_err());
}

#[test]
fn a_starmaze_starts_at_its_centre_and_other_keys_at_their_origin() {
    let opening = |key| (game(key).corner(), game(key).pattern(), game(key).goal());
    assert_eq!(opening("starmaze"), (341, 16, Some(Spot::Pattern(495))));
    assert_eq!(opening("even-bars"), (0, 170, None));
    assert_eq!(opening("all-zeros"), (1, 1, None)); // its origin is a sink
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut game = game("starmaze");
    assert_eq!(game.choose(1).unwrap_err().to_string(), "cell 1 is closed; choose an open one: 5");
    for cell in [0, 10, u32::MAX] {
        assert_eq!(game.choose(cell), Err(MazeError::Cell { cell, order: 9 }));
    }
    assert_eq!((game.corner(), game.moves()), (341, 0));
}

#[test]
fn undo_and_restart_lead_out_of_the_pit() {
    let mut game = game("starmaze:5");
    for cell in [5, 2, 4] {
        game.choose(cell).unwrap();
    }
    assert_eq!((game.pattern(), game.hint(), game.choose(5)), (0, None, Err(MazeError::InSink)));
    assert!(game.undo());
    assert_eq!((game.moves(), game.hint().unwrap().cells.len()), (2, 5));
    game.restart();
    assert_eq!((game.corner(), game.moves(), game.undo()), (26, 0, false));
}

#[test]
fn without_a_goal_hints_lead_to_patterns_not_yet_seen() {
    let mut game = game("cross-and-corners");
    let way = game.hint().unwrap();
    assert_eq!(way.patterns, [341, 170]);
    game.choose(way.cells[0]).unwrap();
    assert_eq!(game.hint(), None);
}
