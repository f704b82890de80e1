//! The starmaze's key, digit for digit as Cartan prints it.

use anyhow::Result;
use starmaze_puzzle::{Inspection, parse_key};

use super::claim::Claim;
use super::cubes::sources_and_sinks;
use crate::cli::output::joined;

pub(super) const DIGITS: &str = include_str!("../../../../data/printed-key.txt");

/// He draws each dimension as a disc, with this many digits to a ring.
const SEGMENTS: usize = 32;

pub(super) fn claims(digits: &str) -> Result<Vec<Claim>> {
    let (printed, built) = (parse_key(digits)?, parse_key("starmaze")?);
    let (order, found) = (built.order(), Inspection::of(&printed));
    let alike = printed.digits().zip(built.digits()).filter(|(his, ours)| his == ours).count();
    let edges = order.edges_per_dimension();
    let balanced = found.ones_by_cell.iter().filter(|&&ones| 2 * ones as usize == edges).count();

    let digits: Vec<bool> = printed.digits().collect();
    let survives_quarter_turn = |disc: &[bool]| {
        disc.chunks(SEGMENTS).all(|ring| ring[SEGMENTS / 4..] == ring[..SEGMENTS * 3 / 4])
    };
    let discs = (1..).zip(digits.chunks(edges));
    let symmetric = discs.filter(|(_, disc)| survives_quarter_turn(disc)).map(|(cell, _)| cell);
    let power_of_ten = (order.digits() as f64 * std::f64::consts::LOG10_2).floor();
    Ok(vec![
        Claim::exact("Digits of a key of order 9", 2304, order.digits()),
        Claim::exact("Keys of order 9, about", "10^693", format!("10^{power_of_ten}")),
        Claim::exact("Digits that the rules give as printed", 2304, alike),
        Claim::holds("It follows fixed rules", found.rules.is_some()),
        Claim::exact("Sources, sinks", "1, 1", sources_and_sinks(&found.score)),
        Claim::exact("Dimensions that are half ones", 9, balanced),
        Claim::exact("Discs that a quarter turn leaves alike", "2 4 6 8", joined(symmetric, " ")),
    ])
}
