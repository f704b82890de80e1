//! The starmaze of order 5, which Cartan charts room by room.

use anyhow::Result;
use starmaze_core::{Measure, Measures, Score};
use starmaze_puzzle::maps::{ColourMaze, FusedRoom, Map};
use starmaze_puzzle::{Starmaze, open_cells, parse_key};

use super::claim::Claim;
use crate::cli::output::joined;

/// Cells 1 to 5 by their initials: the four points of the compass, and the centre.
fn named(cells: impl IntoIterator<Item = u32>) -> String {
    joined(cells.into_iter().map(|cell| ["N", "E", "S", "W", "C"][cell as usize - 1]), " ")
}

pub(super) fn corners() -> Result<Vec<Claim>> {
    let (maze, key) = (Starmaze::new(5)?, parse_key("starmaze:5")?);
    let patterns = key.patterns();
    let open = |(corner, cartan): (usize, &str)| {
        Claim::exact(
            format!("Open at corner {corner}"),
            cartan,
            named(open_cells(patterns[corner])),
        )
    };
    let showing = |pattern| joined((0..patterns.len()).filter(|&at| patterns[at] == pattern), " ");
    let (start, goal) = maze.start_and_goal().unwrap_or_default();
    let solution = maze.seven_phase()?.into_iter().flat_map(|phase| phase.cells);
    let score = Score::of(&key, Measures::ALL);

    let mut claims = Vec::from([(11, "N C"), (27, "N E W"), (10, "E W"), (30, "E S W")].map(open));
    claims.extend([
        Claim::exact("The start's corner", 26, showing(start)),
        Claim::exact("The goal's corner", 15, showing(goal)),
        Claim::exact("The sink's corner", 0, showing(0)),
        Claim::exact("The seven steps", "C W S C N W C", named(solution)),
        Claim::exact(
            "Mean moves of a player who avoids the sink",
            "114.37",
            format!("{:.2}", maze.random_walk()?.expected_moves),
        ),
        // With no trap to circle in for ever, a walk can end only in a sink.
        Claim::holds(
            "A blind player ends in the sink",
            score[Measure::Traps] == 0 && score[Measure::Sinks] > 0,
        )
        .with_note("That is so if play goes on past the goal."),
    ]);
    Ok(claims)
}

pub(super) fn maps() -> Vec<Claim> {
    let (floorplans, maze, board) = (Map::floorplans(), ColourMaze::new(), Map::chess());
    let place = |row: u32, column: u32| format!("row {}, column {}", row + 1, column + 1);
    let in_floorplans = |address| {
        let rooms = floorplans.rooms.iter().filter(|room| room.corner.address == address);
        joined(rooms.map(|room| place(room.row, room.column)), "; ")
    };
    let addresses = |room: &FusedRoom| [room.by_red.address, room.by_blue.address];
    let fused = |address| maze.rooms.iter().filter(move |room| addresses(room).contains(&address));
    let partners = fused(11).flat_map(addresses).filter(|&address| address != 11);
    let is_inverse = |room: &&FusedRoom| room.by_red.pattern ^ room.by_blue.pattern == 0b11111;
    let entrance = &maze.rooms[maze.entrance];

    // Whether a room has an arrow that leaves in this direction.
    let has_arrow = |address: u32, direction| {
        let leaves = floorplans
            .moves
            .iter()
            .filter(|step| floorplans.rooms[step.from].corner.address == address);
        leaves.map(|step| (step.down, step.right)).any(|way| way == direction)
    };
    let alike_in_both = |directions: [(i32, i32); 2]| {
        let arrows = (0..16).flat_map(|inner| directions.map(|direction| (inner, direction)));
        arrows
            .map(|(inner, way)| has_arrow(inner, way) == has_arrow(inner + 16, way))
            .collect::<Vec<_>>()
    };
    let squares =
        |address| board.rooms.iter().filter(|room| room.corner.address == address).count();
    vec![
        Claim::exact("Floorplan: room 11", "row 4, column 3", in_floorplans(11)),
        Claim::exact("Floorplan: room 14", "row 2, column 3", in_floorplans(14)),
        Claim::holds(
            "Outer floorplan: the same arrows up and down",
            !alike_in_both([(1, 0), (-1, 0)]).contains(&false),
        ),
        Claim::holds(
            "Outer floorplan: reversed arrows across",
            !alike_in_both([(0, 1), (0, -1)]).contains(&true),
        ),
        Claim::exact(
            "Colour maze: room 27",
            "row 2, column 3",
            joined(fused(27).map(|room| place(room.row, room.column)), "; "),
        ),
        Claim::exact("Colour maze: the room that lies on 11", 30, joined(partners, " ")),
        Claim::exact(
            "Colour maze: rooms of inverse patterns",
            16,
            maze.rooms.iter().filter(is_inverse).count(),
        ),
        Claim::exact(
            "Colour maze: the entrance",
            "row 3, column 3",
            place(entrance.row, entrance.column),
        ),
        Claim::exact(
            "Colour maze: that room by red, by blue",
            "15, 26",
            joined(addresses(entrance), ", "),
        ),
        Claim::exact("Chess: squares", 64, board.rooms.len()),
        Claim::exact(
            "Chess: rooms that appear twice",
            32,
            (0..32).filter(|&address| squares(address) == 2).count(),
        ),
    ]
}
