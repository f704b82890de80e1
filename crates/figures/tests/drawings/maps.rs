//! The four maps: every move that is drawn is legal, and every legal move is drawn.

use starmaze_figures::Figure;
use starmaze_puzzle::parse_key;

use crate::picture::{
    GREEN, Outline, Xy, distance, legal_moves, nearest, numbers, outlines, sorted, words,
};

const CENTRE: u32 = 16;
const SOLUTION: [u32; 8] = [26, 10, 2, 6, 22, 23, 31, 15];

fn patterns() -> Vec<u32> {
    parse_key("rules:27,7,30,13,26").unwrap().patterns()
}

fn solution_moves() -> Vec<(u32, u32)> {
    SOLUTION.windows(2).map(|pair| (pair[0], pair[1])).collect()
}

/// The corner that each numbered move starts from, in order.
fn starts(steps: Vec<(u32, Xy)>, corner_at: impl Fn(Xy) -> u32) -> Vec<u32> {
    let steps = sorted(steps.into_iter().map(|(step, point)| (step, corner_at(point))));
    assert!(steps.iter().map(|&(step, _)| step).eq(1..=7));
    steps.into_iter().map(|(_, corner)| corner).collect()
}

/// The move that an arrow shows on a square torus: to the next room in its direction.
fn follow(arrow: &Outline, corners: &[(u32, Xy)], torus: &Outline, side: f64) -> (u32, u32) {
    let [(left, top), (right, _)] = torus.points[..] else { panic!("not a rectangle") };
    let (tail, tip) = arrow.ends();
    let (from, (x, y)) = nearest(corners, tail);
    let onward = |start: f64, at: f64, change: f64| {
        let rooms = change.round().clamp(-1.0, 1.0);
        start + (at - start + rooms * (right - left) / side).rem_euclid(right - left)
    };
    (from, nearest(corners, (onward(left, x, tip.0 - tail.0), onward(top, y, tip.1 - tail.1))).0)
}

#[test]
fn the_chart_gives_each_corner_its_address_pattern_and_moves() {
    let (figure, patterns) = (Figure::chart("", true), patterns());
    let corners = numbers(&figure, "corner");
    assert!(corners.iter().map(|&(corner, _)| corner).eq(0..32));
    // A card's number is at its left, and just below its top.
    let card = |(x, y): Xy| corners.iter().rfind(|(_, at)| at.0 <= x && at.1 <= y + 6.0).unwrap().0;
    let moves = numbers(&figure, "move");
    assert_eq!(sorted(moves.iter().map(|&(to, at)| (card(at), to))), legal_moves(&patterns));
    let shown = numbers(&figure, "pattern").into_iter().map(|(pattern, at)| (card(at), pattern));
    assert_eq!(sorted(shown), Vec::from_iter((0..).zip(patterns.iter().copied())));

    // Read as north, east, south, west and centre, a figure's filled cells add up to its number.
    let (addresses, cells) = (outlines(&figure, "address"), outlines(&figure, "cell"));
    let value = |cells: &[Outline], corner: u32| -> u32 {
        let figure = Vec::from_iter(cells.iter().filter(|cell| card(cell.centre()) == corner));
        let middle = figure.iter().find(|cell| !cell.is_round).unwrap().centre();
        let worth = |cell: &Outline| match (cell.centre().0 - middle.0, cell.centre().1 - middle.1)
        {
            (_, ..-1.0) => 1,
            (1.0.., _) => 2,
            (_, 1.0..) => 4,
            (..-1.0, _) => 8,
            _ => CENTRE,
        };
        figure.into_iter().filter(|cell| cell.colour != "#ffffff").map(worth).sum()
    };
    for (corner, &pattern) in (0..).zip(&patterns) {
        assert_eq!((value(&addresses, corner), value(&cells, corner)), (corner, pattern));
    }

    let marked = cells.iter().filter(|cell| cell.colour == GREEN).map(Outline::centre);
    assert_eq!(
        sorted(marked.map(|at| (card(at), nearest(&moves, at).0))),
        sorted(solution_moves())
    );
    assert_eq!(starts(numbers(&figure, "remark"), card), SOLUTION[..7]);
}

#[test]
fn the_floorplans_arrows_and_round_rooms_are_the_legal_moves() {
    for solved in [false, true] {
        let figure = Figure::floorplan("", solved);
        let (corners, floors) = (numbers(&figure, "corner"), outlines(&figure, "floor"));
        let is_outer = |point: Xy| point.0 > floors[1].points[0].0;
        let walk = |arrow: &Outline| {
            follow(arrow, &corners, &floors[usize::from(is_outer(arrow.ends().0))], 4.0)
        };
        let apart = floors[1].centre().0 - floors[0].centre().0;
        let hop = |room: Outline| {
            let (x, y) = room.centre();
            let there = if is_outer((x, y)) { x - apart } else { x + apart };
            (nearest(&corners, (x, y)).0, nearest(&corners, (there, y)).0)
        };
        let arrows = outlines(&figure, "move");
        let moves = arrows.iter().map(walk).chain(outlines(&figure, "hop").into_iter().map(hop));
        assert_eq!(sorted(moves), legal_moves(&patterns()));

        // An arrow that comes in at an edge is a legal move read backwards from its tip.
        let returns = outlines(&figure, "return");
        assert_eq!(returns.len(), 16);
        for arrow in returns {
            let (tail, tip) = arrow.ends();
            let (to, from) = walk(&Outline { points: vec![tip, tail], ..arrow });
            assert!(legal_moves(&patterns()).contains(&(from, to)));
        }

        if solved {
            let at = |point| nearest(&corners, point).0;
            // A hop is a bend, a straight line, another bend and a head.
            let pieces = outlines(&figure, "solution");
            let hops = pieces.chunks(4).map(|hop| (at(hop[0].points[0]), at(hop[3].points[0])));
            let marked = arrows.iter().filter(|arrow| arrow.colour == GREEN).map(walk);
            assert_eq!(sorted(marked.chain(hops)), sorted(solution_moves()));
        }
    }
}

#[test]
fn the_chessboard_has_every_legal_move_twice() {
    let twice = sorted(legal_moves(&patterns()).repeat(2));
    for solved in [false, true] {
        let figure = Figure::chess("", solved);
        let (corners, board) = (numbers(&figure, "corner"), &outlines(&figure, "board")[0]);
        let walk = |arrow: &Outline| follow(arrow, &corners, board, 8.0);
        let arrows = outlines(&figure, "move");
        assert_eq!(sorted(arrows.iter().map(walk)), twice);
        if solved {
            let marked = arrows.iter().filter(|arrow| arrow.colour == GREEN).map(walk);
            assert_eq!(Vec::from_iter(marked), solution_moves());
        }
        for (piece, corner) in [("king", 26), ("heart", 15), ("bomb", 0)] {
            let parts = outlines(&figure, piece).into_iter().map(|part| part.points[0]);
            let on_board = parts.filter(|point| point.1 < board.points[1].1);
            let mut squares = Vec::from_iter(on_board.map(|point| nearest(&corners, point)));
            squares.dedup();
            assert!(squares.iter().map(|&(corner, _)| corner).eq([corner; 2]), "{piece}");
        }
    }
}

#[test]
fn changing_colour_in_each_room_allows_exactly_the_legal_moves() {
    let figure = Figure::colour_maze("", false);
    let (by_red, by_blue) = (numbers(&figure, "by-red"), numbers(&figure, "by-blue"));
    let room_at = |point| [&by_red, &by_blue].map(|numbers| nearest(numbers, point));
    let is_in_room = |&point: &Xy| distance(room_at(point)[0].1, point) < 35.0;

    // A pipe that wraps is two pieces, each with one end in a room.
    let ends: Vec<_> = outlines(&figure, "pipe")
        .into_iter()
        .flat_map(|piece| [0, 3].map(|end| (piece.points[end], piece.colour.clone())))
        .filter(|(point, _)| is_in_room(point))
        .collect();
    let mut moves = Vec::new();
    for [(first, colour), (second, far_colour)] in ends.as_chunks().0 {
        assert_eq!(colour, far_colour);
        assert!(first.0 == second.0 || first.1 == second.1, "a pipe keeps to a row or column");
        let taken = usize::from(colour == "#0072b2");
        for (from, to) in [(first, second), (second, first)] {
            moves.push((room_at(*from)[1 - taken].0, room_at(*to)[taken].0));
        }
    }
    assert_eq!(sorted(moves), legal_moves(&patterns()));

    let entrance = &outlines(&figure, "entrance")[0];
    assert_eq!(entrance.colour, "#0072b2");
    assert_eq!(room_at(entrance.points[0]).map(|(corner, _)| corner), [15, 26]);
}

#[test]
fn the_colour_mazes_solution_goes_up_left_down_down_down_right_and_back() {
    let figure = Figure::colour_maze("", true);
    let heading = |pointer: Outline| {
        let [tip, left, right] = pointer.points[..] else { panic!("not a triangle") };
        let (dx, dy) = (tip.0 - (left.0 + right.0) / 2.0, tip.1 - (left.1 + right.1) / 2.0);
        match (dx.abs() > dy.abs(), dx > 0.0, dy > 0.0) {
            (true, true, _) => "right",
            (true, false, _) => "left",
            (false, _, true) => "down",
            (false, _, false) => "up",
        }
    };
    let headings = Vec::from_iter(outlines(&figure, "solution").into_iter().map(heading));
    assert_eq!(headings, ["up", "left", "down", "down", "down", "right", "down"]);

    // The two corners of a room differ in the bits of 21.
    let corners = ["by-red", "by-blue"].map(|class| numbers(&figure, class)).concat();
    let room = |corner: u32| corner.min(corner ^ 21);
    let rooms = starts(numbers(&figure, "step"), |point| room(nearest(&corners, point).0));
    assert_eq!(rooms, SOLUTION.map(room)[..7]);
}

#[test]
fn a_map_gives_nothing_away_unless_asked() {
    for draw in [Figure::chart, Figure::floorplan, Figure::colour_maze, Figure::chess] {
        let figure = draw("A map", false);
        assert!(!figure.svg().contains(GREEN) && words(&figure, "step").is_empty());
        assert!(draw("A map", true).svg().contains(GREEN));
    }
}
