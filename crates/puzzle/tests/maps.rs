//! Walks the maps of order 5 by their geometry alone, and compares the walks with the key.

use std::collections::{BTreeSet, VecDeque};

use starmaze_puzzle::maps::{Colour, ColourMaze, Corner, Landmark, Map, Pipe, Step};
use starmaze_puzzle::parse_key;

const CENTRE: u32 = 5;

fn patterns() -> Vec<u32> {
    parse_key("rules:27,7,30,13,26").unwrap().patterns()
}

/// Each legal move as corner, cell and next corner, sorted.
fn legal_moves() -> Vec<(u32, u32, u32)> {
    let patterns = patterns();
    let all = (0..32).flat_map(|corner| (0..5).map(move |d| (corner, d)));
    let open = all.filter(|&(corner, d)| patterns[corner as usize] >> d & 1 == 1);
    open.map(|(corner, d)| (corner, d + 1, corner ^ 1 << d)).collect()
}

/// Where a step lands on a square torus, and whether it crosses an edge.
fn travel((row, column): (u32, u32), step: Step, side: i32) -> ((u32, u32), bool) {
    let (row, column) = (row as i32 + step.down, column as i32 + step.right);
    let inside = (0..side).contains(&row) && (0..side).contains(&column);
    ((row.rem_euclid(side) as u32, column.rem_euclid(side) as u32), !inside)
}

fn place(map: &Map, room: usize) -> (u32, u32) {
    (map.rooms[room].row, map.rooms[room].column)
}

fn address(map: &Map, room: usize) -> u32 {
    map.rooms[room].corner.address
}

fn addresses_of(map: &Map, landmark: Landmark) -> Vec<u32> {
    let corners = map.rooms.iter().map(|room| room.corner);
    corners.filter(|corner| corner.landmark == Some(landmark)).map(|c| c.address).collect()
}

#[test]
fn each_map_holds_every_legal_move_and_no_other() {
    let patterns = patterns();
    for (map, copies) in [(Map::chart(), 1), (Map::floorplans(), 1), (Map::chess(), 2)] {
        for (index, room) in (0..).zip(&map.rooms) {
            assert_eq!((room.row, room.column), (index / 8, index % 8));
            assert_eq!(room.corner.pattern, patterns[room.corner.address as usize]);
        }
        let as_move = |step: &Step| (address(&map, step.from), step.cell, address(&map, step.to));
        let mut drawn: Vec<_> = map.moves.iter().map(as_move).collect();
        drawn.sort_unstable();
        let legal: Vec<_> = legal_moves().into_iter().flat_map(|one| vec![one; copies]).collect();
        assert_eq!(drawn, legal);
        let exits: BTreeSet<_> = map.moves.iter().map(|step| (step.from, step.cell)).collect();
        assert_eq!(exits.len(), map.moves.len(), "no room has a cell's move twice");
    }
}

#[test]
fn each_solution_runs_from_the_start_to_the_goal() {
    for map in [Map::chart(), Map::floorplans(), Map::chess()] {
        let left: Vec<_> = map.solution.iter().map(|step| address(&map, step.from)).collect();
        assert_eq!(left, [26, 10, 2, 6, 22, 23, 31]);
        assert_eq!(address(&map, map.solution[6].to), 15);
        assert!(map.solution.windows(2).all(|pair| pair[0].to == pair[1].from));
        assert!(map.solution.iter().all(|step| map.moves.contains(step)));
    }
}

#[test]
fn the_chart_shows_cartans_example_and_the_landmarks() {
    let chart = Map::chart();
    let shown = [11, 27, 10].map(|address| chart.rooms[address].corner.pattern);
    assert_eq!(shown, [17, 11, 10]);
    let landmarks = [Landmark::Start, Landmark::Goal, Landmark::Sink, Landmark::Source];
    assert_eq!(landmarks.map(|landmark| addresses_of(&chart, landmark)), [[26], [15], [0], [21]]);
}

#[test]
fn floorplan_arrows_point_at_the_rooms_they_lead_to() {
    let plans = Map::floorplans();
    let addresses: Vec<_> = (0..32).map(|room| address(&plans, room)).collect();
    assert_eq!(addresses[..8], [0, 2, 10, 8, 16, 18, 26, 24]);
    assert_eq!([8, 16, 24, 26].map(|room| addresses[room]), [4, 5, 1, 11]);
    for &step in &plans.moves {
        let (row, column) = place(&plans, step.from);
        let span = (step.down.abs(), step.right.abs());
        if step.cell == CENTRE {
            assert_eq!((span, step.wraps), ((0, 4), false));
            assert_eq!(place(&plans, step.to), (row, column.wrapping_add_signed(step.right)));
        } else {
            assert_eq!(span, if step.cell % 2 == 1 { (1, 0) } else { (0, 1) });
            let ((to_row, to_column), wraps) = travel((row, column % 4), step, 4);
            assert_eq!(place(&plans, step.to), (to_row, column / 4 * 4 + to_column));
            assert_eq!(step.wraps, wraps);
        }
    }
}

#[test]
fn chess_moves_are_diagonal_but_for_the_centre() {
    let board = Map::chess();
    for room in &board.rooms {
        assert_eq!((room.row + room.column) % 2 == 1, room.corner.address < 16);
    }
    for &step in &board.moves {
        let rows = i32::from(step.cell != CENTRE);
        assert_eq!((step.down.abs(), step.right.abs()), (rows, 1));
        assert_eq!(travel(place(&board, step.from), step, 8), (place(&board, step.to), step.wraps));
    }
    assert_eq!(addresses_of(&board, Landmark::Sink), [0, 0]);
    assert!(board.solution.iter().all(|step| !step.wraps));
}

#[test]
fn the_shortest_win_at_chess_takes_seven_moves() {
    let board = Map::chess();
    let start = board.solution[0].from;
    let (mut queue, mut seen) = (VecDeque::from([(start, 0)]), BTreeSet::from([start]));
    let fewest = loop {
        let (room, moves) = queue.pop_front().unwrap();
        if board.rooms[room].corner.landmark == Some(Landmark::Goal) {
            break moves;
        }
        let onward = board.moves.iter().filter(|step| step.from == room && seen.insert(step.to));
        queue.extend(onward.map(|step| (step.to, moves + 1)));
    };
    assert_eq!(fewest, 7);
}

/// The corner that a player must stand on to take the pipe out of `room`, and the one it leads to.
fn through(maze: &ColourMaze, pipe: Pipe, room: usize, next: usize) -> (Corner, Corner) {
    match pipe.colour {
        Colour::Red => (maze.rooms[room].by_blue, maze.rooms[next].by_red),
        Colour::Blue => (maze.rooms[room].by_red, maze.rooms[next].by_blue),
    }
}

#[test]
fn changing_colour_in_every_room_allows_exactly_the_legal_moves() {
    let maze = ColourMaze::new();
    let mut allowed = Vec::new();
    for &pipe in &maze.pipes {
        let step = pipe.step;
        let [from, to] = [step.from, step.to].map(|i| (maze.rooms[i].row, maze.rooms[i].column));
        assert_eq!(travel(from, step, 4), (to, step.wraps));
        let span = match step.cell {
            CENTRE => (2, 0),
            1 | 3 => (1, 0),
            _ => (0, 1),
        };
        assert_eq!((step.down, step.right), span);
        for (room, next) in [(step.from, step.to), (step.to, step.from)] {
            let (before, after) = through(&maze, pipe, room, next);
            allowed.push((before.address, step.cell, after.address));
        }
    }
    allowed.sort_unstable();
    assert_eq!(allowed, legal_moves());
    assert_eq!(maze.pipes.iter().filter(|pipe| pipe.colour == Colour::Red).count(), 20);
}

#[test]
fn fused_rooms_hold_inverse_patterns() {
    for room in ColourMaze::new().rooms {
        assert_eq!(room.by_red.address ^ room.by_blue.address, 21);
        assert_eq!(room.by_red.pattern ^ room.by_blue.pattern, 31);
        assert_eq!(room.by_red.address < 16, (room.row + room.column) % 2 == 0);
    }
}

#[test]
fn the_way_through_the_colour_maze_is_the_one_cartan_describes() {
    use Colour::{Blue, Red};
    let maze = ColourMaze::new();
    let entrance = maze.rooms[maze.entrance];
    assert_eq!((entrance.row, entrance.column), (2, 2));

    let told = [
        (Red, -2, 0, false),  // up
        (Blue, 0, -1, false), // left
        (Red, 1, 0, false),   // down
        (Blue, 2, 0, false),  // down
        (Red, 1, 0, true),    // down and round
        (Blue, 0, 1, false),  // right
        (Red, 2, 0, false),   // back
    ];
    let mut at = entrance.by_blue;
    assert_eq!((at.address, maze.solution.len()), (26, told.len()));
    for (&pipe, told) in maze.solution.iter().zip(told) {
        assert_eq!((pipe.colour, pipe.step.down, pipe.step.right, pipe.step.wraps), told);
        let (before, after) = through(&maze, pipe, pipe.step.from, pipe.step.to);
        assert_eq!(before, at);
        at = after;
    }
    assert_eq!((at, at.address), (entrance.by_red, 15));
    assert_eq!(maze.solution[6].step.from, maze.solution[0].step.to);
}
