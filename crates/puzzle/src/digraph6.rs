//! nauty's digraph6: `&`, the number of vertices, then the adjacency matrix row by row. Each
//! character holds six bits, plus 63. Vertex v is corner v.

use std::io::{self, Write};

use starmaze_core::{Key, Order};

use crate::cube::{lower_corners, set_bits};
use crate::error::{GraphFault, KeyError, Problem};
use crate::text::{is_blank, trim};

/// 45 MB, and four times as much for each order more.
pub(crate) const MAX_ORDER: u32 = 14;
/// What may stand before the first graph of a file.
pub(crate) const HEADER: &str = ">>digraph6<<";

pub(crate) fn write(key: &Key, out: &mut impl Write) -> io::Result<()> {
    let character = |bits: usize| (bits & 63) as u8 + 63;
    let corners = key.order().corners() as usize;
    if corners < 63 {
        out.write_all(&[b'&', character(corners)])?;
    } else {
        out.write_all(b"&~")?;
        out.write_all(&[corners >> 12, corners >> 6, corners].map(character))?;
    }
    // Six rows fill a whole number of characters.
    for (band, patterns) in key.patterns().chunks(6).enumerate() {
        let mut text = vec![character(0); (patterns.len() * corners).div_ceil(6)];
        for (row, &pattern) in patterns.iter().enumerate() {
            for d in set_bits(pattern) {
                let bit = row * corners + ((6 * band + row) ^ 1 << d);
                text[bit / 6] += 32 >> (bit % 6);
            }
        }
        out.write_all(&text)?;
    }
    writeln!(out)
}

/// Whether `text` is meant as a graph in one of nauty's formats, whatever slips it has.
pub(crate) fn is_graph(text: &str) -> bool {
    text.starts_with(HEADER)
        || text.strip_prefix('&').is_some_and(|rest| !rest.starts_with(is_blank))
        || undirected_format(text).is_some()
}

/// Reads text that [`is_graph`]. It may be wrapped.
pub(crate) fn parse(text: &str) -> Result<Key, KeyError> {
    let graph = text.strip_prefix(HEADER).map_or(text, trim);
    if let Some(format) = undirected_format(graph) {
        return Err(GraphFault::Undirected(format).into());
    }
    let graph = graph.strip_prefix('&').ok_or(GraphFault::NoAmpersand)?;
    let sixes = sixes(graph).map_err(|error| error.within(text, graph))?;
    let (vertices, matrix) = split_size(&sixes).ok_or(GraphFault::NoSize)?;
    let order = order_with(vertices)?;
    let (found, needed) = (matrix.len(), (vertices * vertices).div_ceil(6) as usize);
    if found < needed {
        return Err(GraphFault::CutShort { vertices, found, needed }.into());
    } else if found > needed {
        return Err(GraphFault::RunsOn { vertices, found, needed }.into());
    }
    Ok(key_of(order, &patterns(order, matrix)?)?)
}

/// The six bits of each character.
fn sixes(text: &str) -> Result<Vec<u8>, KeyError> {
    let mut sixes = Vec::with_capacity(text.len());
    for (at, found) in text.char_indices() {
        if matches!(found, '?'..='~') {
            sixes.push(found as u8 - 63);
        } else if !is_blank(found) {
            let problem = Problem::Character { found, allowed: "those of digraph6, from ? to ~" };
            return Err(KeyError::from(problem).at(text, &text[at..]));
        }
    }
    Ok(sixes)
}

/// The number of vertices, and what follows it.
fn split_size(sixes: &[u8]) -> Option<(u64, &[u8])> {
    let (size, rest) = match sixes {
        [63, 63, rest @ ..] => rest.split_at_checked(6),
        [63, rest @ ..] => rest.split_at_checked(3),
        _ => sixes.split_at_checked(1),
    }?;
    Some((size.iter().fold(0, |size, &six| size << 6 | u64::from(six)), rest))
}

fn order_with(vertices: u64) -> Result<Order, GraphFault> {
    match Order::all().find(|order| u64::from(order.corners()) == vertices) {
        Some(order) if order.get() <= MAX_ORDER => Ok(order),
        _ if vertices > 1 && vertices.is_power_of_two() => Err(GraphFault::TooLarge(vertices)),
        _ => Err(GraphFault::Vertices(vertices)),
    }
}

/// The dimensions along which arcs leave each corner.
fn patterns(order: Order, matrix: &[u8]) -> Result<Vec<u32>, GraphFault> {
    let corners = order.corners() as usize;
    let mut patterns = vec![0; corners];
    for (at, &six) in matrix.iter().enumerate().filter(|&(_, &six)| six != 0) {
        for bit in set_bits((six << 2).reverse_bits().into()).map(|place| 6 * at + place) {
            let (from, to) = (bit / corners, bit % corners);
            if from == corners {
                return Err(GraphFault::Padding);
            } else if from == to {
                return Err(GraphFault::Loop(from));
            } else if !(from ^ to).is_power_of_two() {
                return Err(GraphFault::NoNeighbours { from, to });
            }
            patterns[from] |= (from ^ to) as u32;
        }
    }
    Ok(patterns)
}

fn key_of(order: Order, patterns: &[u32]) -> Result<Key, GraphFault> {
    let mut digits = Vec::with_capacity(order.digits());
    for d in 0..order.get() {
        for lower in lower_corners(order, d) {
            let upper = lower | 1 << d;
            match [lower, upper].map(|corner| patterns[corner] >> d & 1 == 1) {
                [true, true] => return Err(GraphFault::BothWays { lower, upper }),
                [false, false] => return Err(GraphFault::NoArc { lower, upper }),
                [up, _] => digits.push(up),
            }
        }
    }
    Ok(Key::from_fn(order, |at| digits[at]))
}

fn undirected_format(text: &str) -> Option<&'static str> {
    let is_coded = |text: &str| !text.is_empty() && text.chars().all(|c| matches!(c, '?'..='~'));
    if text.starts_with(">>sparse6<<") || text.strip_prefix(':').is_some_and(is_coded) {
        Some("sparse6")
    } else if text.starts_with(">>graph6<<") || is_coded(text) && is_graph6(text) {
        Some("graph6")
    } else {
        None
    }
}

/// It has no mark of its own, and a word can have the right length by chance, as "Graphs" has.
fn is_graph6(text: &str) -> bool {
    let sixes: Vec<u8> = text.bytes().map(|byte| byte - 63).collect();
    split_size(&sixes).is_some_and(|(vertices, triangle)| {
        let pairs = u128::from(vertices) * u128::from(vertices.saturating_sub(1)) / 2;
        let edges = || triangle.iter().map(|six| six.count_ones() as usize).sum::<usize>();
        let is_word = text.bytes().all(|byte| byte.is_ascii_alphabetic());
        vertices > 1
            && pairs.div_ceil(6) == triangle.len() as u128
            && (!is_word || order_with(vertices).is_ok_and(|order| order.digits() == edges()))
    })
}
