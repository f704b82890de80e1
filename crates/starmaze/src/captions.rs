//! Says in a line what a study or a walk is, for reports and figures.

use std::ops::RangeInclusive;

use starmaze_core::text::grouped;
use starmaze_core::{Measure, Order};
use starmaze_study::{Point, Study, Tails};

/// The coverage of all of Cartan's hundred random order-9 keys: 60% to 67% of 512.
pub const CARTANS_BAND: RangeInclusive<u32> = 308..=343;

/// What the study is, such as "1,000 keys of order 9, p = 0.5, seed 7".
pub fn headline(study: &Study) -> String {
    match study.points() {
        [point] => describe(study, point),
        points => {
            let keys = counted(study.keys(), "key");
            format!("{keys} at {} points, {}", points.len(), settings(study))
        }
    }
}

/// What one of its points is.
pub fn describe(study: &Study, point: &Point) -> String {
    let place = study.seed().map(|_| format!(", {}", parameter(point))).unwrap_or_default();
    format!(
        "{} of order {}{place}, {}",
        counted(point.tally().keys(), "key"),
        point.order(),
        settings(study)
    )
}

/// Where a point lies along its sweep, such as "p = 0.5".
pub fn parameter(point: &Point) -> String {
    let (name, value) = point.parameter();
    format!("{} = {value}", name.replace('_', " "))
}

/// What all the points share.
fn settings(study: &Study) -> String {
    let Some(seed) = study.seed() else { return "exact census".into() };
    let mut settings = format!("seed {seed}");
    if let Some(family) = study.points().first().map(Point::family) {
        if family.given_base().is_some() {
            settings += ", on a base key";
        }
        if let Some(block) = family.block().filter(|block| block.get() > 1) {
            settings += &format!(", block {}", block.get());
        }
    }
    settings + &study.shard().map(|shard| format!(", shard {shard}")).unwrap_or_default()
}

/// What the walk is, such as "Order 9, p = 0.5, seed 7, 1,000,000 steps".
pub fn describe_walk(tails: &Tails) -> String {
    let (dice, steps) = (tails.dice(), counted(tails.steps(), "step"));
    format!("Order {}, p = {}, seed {}, {steps}", dice.order(), dice.p(), dice.seed())
}

/// What a census of coverage holds at one order.
pub fn describe_census(order: Order) -> String {
    format!("All 2^{} keys of order {order}, exact census", order.digits())
}

/// A measure's name in a heading.
pub fn title(measure: Measure) -> String {
    match measure {
        Measure::Uso => "Unique-sink orientations".into(),
        Measure::Unique => "Unique patterns".into(),
        Measure::Acyclic => "Acyclic keys".into(),
        _ => measure.name()[..1].to_uppercase() + &measure.name()[1..],
    }
}

/// A count and its noun: `1 key`, `1,000 keys`.
pub fn counted(number: impl Into<u128>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}
