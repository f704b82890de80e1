//! The starmazes of every order, and their solutions.

use anyhow::{Context, Result};
use starmaze_core::{Measure, Measures, Score};
use starmaze_puzzle::{Spot, Starmaze, Way, parse_key};

use super::claim::Claim;
use super::recount::RingMaze;
use crate::cli::output::joined;

pub(super) fn seven_phases() -> Result<Vec<Claim>> {
    let proper_up_to = |most| {
        (3..=most).filter_map(|order| Starmaze::new(order).ok()).filter(|maze| maze.is_proper())
    };
    // `seven_phase` plays its moves through by the rules, and fails unless they win.
    let lengths = |maze: Starmaze| maze.seven_phase().map(|all| all.map(|phase| phase.cells.len()));
    let total = |maze| lengths(maze).map(|lengths| lengths.iter().sum::<usize>());
    let (classic, large) = (Starmaze::new(9)?, Starmaze::new(25)?);
    Ok(vec![
        Claim::exact(
            "Proper orders",
            "5 9 13 17 21 25",
            joined(proper_up_to(25).map(Starmaze::order), " "),
        ),
        Claim::exact("Order 25: yin cells, and yang cells", 12, large.ring().len() / 2),
        Claim::exact(
            "Order 9: moves in each phase",
            "1 2 3 1 1 2 1",
            joined(lengths(classic)?, " "),
        ),
        Claim::exact("Order 9: ways to play phase 2", 4, ways_to_open_the_yins(classic)?),
        Claim::exact(
            "Order 25: moves in each phase",
            "1 6 11 1 1 6 1",
            joined(lengths(large)?, " "),
        ),
        Claim::exact("Order 25: moves in all", 27, total(large)?),
        Claim::holds(
            "They take n + 2 moves at proper orders to 101",
            proper_up_to(101)
                .all(|maze| total(maze).is_ok_and(|moves| moves == maze.order() as usize + 2)),
        ),
    ])
}

/// The pairs of moves that leave every yin open, once the centre has been chosen.
fn ways_to_open_the_yins(maze: Starmaze) -> Result<usize> {
    let patterns = maze.key().context("the maze has no key")?.patterns();
    let (start, _) = maze.start_and_goal().context("the maze has no start")?;
    let yins: u32 = maze.ring().into_iter().step_by(2).map(|cell| 1 << (cell - 1)).sum();
    let after = |corner: usize| {
        let open = patterns[corner];
        (0..maze.order()).filter(move |d| open >> d & 1 == 1).map(move |d| corner ^ 1 << d)
    };
    let starts = (0..patterns.len()).filter(|&corner| patterns[corner] == start);
    let ends = starts.flat_map(after).flat_map(after).flat_map(after);
    Ok(ends.filter(|&corner| patterns[corner] & yins == yins).count())
}

pub(super) fn shortest_solutions() -> Result<Vec<Claim>> {
    const SHORTCUT: &str =
        "Some sets of moves flip nothing at this order, which opens a shorter way than n + 2.";
    const IMPROPER: &str =
        "The seven phases need a proper maze, and this one has no way as short as n + 2.";

    let cube = Starmaze::new(3)?;
    let (start, goal) = cube.start_and_goal().context("the maze has no start")?;
    let way = Way::shortest(&parse_key("starmaze:3")?, Spot::Pattern(start), Spot::Pattern(goal))?;
    let Way { cells, corners, .. } = way.context("cube 1619 has no solution")?;
    let ends = format!("{:03b} to {:03b}", corners[0], corners[cells.len()]);
    let mut claims = vec![
        Claim::exact("Order 3: start and goal", "011 to 001", ends),
        Claim::exact("Order 3: cells to choose", "3 1 2 1 3", joined(cells, " ")),
    ];

    let orders = [
        (3, None),
        (5, None),
        (7, Some(SHORTCUT)),
        (9, None),
        (11, Some(IMPROPER)),
        (13, Some(SHORTCUT)),
        (25, Some(SHORTCUT)),
    ];
    for (order, difference) in orders {
        let (figure, cartan) = (format!("Order {order}: fewest moves"), u64::from(order) + 2);
        let ours = Starmaze::new(order)?.search()?.path.len() as u64;
        claims.push(match difference {
            None => Claim::exact(figure, cartan, ours),
            Some(reason) => {
                let recount = RingMaze::new(order).shortest().map(|shortest| shortest.moves);
                Claim::known_difference(figure, cartan, ours, recount, reason)
            }
        });
    }
    claims.push(Claim::known_difference(
        "Order 9: solutions of 11 moves",
        1920,
        Starmaze::new(9)?.search()?.solutions.try_into()?,
        RingMaze::new(9).shortest().map(|shortest| shortest.solutions),
        "Counting every sequence of cells that wins in 11 moves gives half of his number.",
    ));
    Ok(claims)
}

pub(super) fn patterns() -> Result<Vec<Claim>> {
    let score = |order| {
        let measures = Measures::PLAIN.with(Measure::Sinks).with(Measure::Sources);
        parse_key(&format!("starmaze:{order}")).map(|key| Score::of(&key, measures))
    };
    let scores = (3..=13).step_by(2).map(score).collect::<Result<Vec<_>, _>>()?;
    Ok(vec![
        Claim::exact("Order 3: patterns that occur", 8, score(3)?[Measure::Coverage]),
        Claim::exact("Order 5: patterns that occur", 32, score(5)?[Measure::Coverage]),
        Claim::known_difference(
            "Order 25: patterns that occur",
            33_554_432,
            1 << Starmaze::new(25)?.rank(),
            Some(RingMaze::new(25).patterns()),
            "When n mod 6 = 1 the rules have rank n - 2: a quarter of the patterns occur, at four corners each.",
        ),
        Claim::holds(
            "Orders 3 to 13 have a source and a sink",
            scores.iter().all(|score| score[Measure::Sources] > 0 && score[Measure::Sinks] > 0),
        ),
    ])
}
