//! Says in a line what a study or a walk is, for reports and figures.

use num_rational::Ratio;
use starmaze_core::text::{abridged, grouped};
use starmaze_core::{Family, Order};
use starmaze_folder::Finished;
use starmaze_puzzle::known_name;
use starmaze_sampler::{Point, Study};
use starmaze_tails::Tails;

/// What the study is, such as "1,000 keys of order 9, p = 0.5, seed 7".
pub(crate) fn headline(study: &Study) -> String {
    match study.points() {
        [point] => describe(study, point),
        points => {
            let passed = points.iter().map(|point| u128::from(point.tally().keys())).sum();
            let keys = keys_of(study, passed, study.keys());
            format!("{keys} at {} points, {}", points.len(), settings(study))
        }
    }
}

/// What one of its points is.
pub(crate) fn describe(study: &Study, point: &Point) -> String {
    let place =
        study.seed().map(|_| format!(", {}", parameter(point.family()))).unwrap_or_default();
    format!(
        "{} of order {}{place}, {}",
        keys_of(study, point.tally().keys().into(), point.keys().into()),
        point.order(),
        settings(study)
    )
}

/// `1,000 keys`, or under a condition `368 of 1,000 keys`.
fn keys_of(study: &Study, passed: u128, drawn: u128) -> String {
    let passed = study.condition().map(|_| format!("{} of ", grouped(passed)));
    passed.unwrap_or_default() + &counted(drawn, "key")
}

/// Says so if no key passed the condition at some point, with the interval for their share.
pub(crate) fn no_key_passed(study: &Study) -> Option<String> {
    let condition = study.condition()?;
    let mut empty = study.points().iter().filter(|point| point.tally().keys() == 0);
    let (first, others) = (empty.next()?, empty.count() as u64);
    let place = match (study.points().len(), others) {
        (1, _) => String::new(),
        (_, 0) => format!(" at {first}"),
        _ => format!(" at {first} or at {}", counted(others, "other point")),
    };
    let share = match study.seed() {
        Some(_) => format!(
            "the 95% interval for their share is 0 to {:.2e}",
            study.passed(first).interval.1
        ),
        None => "their share is exactly 0".into(),
    };
    Some(format!("no key passed '{condition}'{place}; {share}"))
}

/// Where a point lies along its sweep, such as "p = 0.5".
pub(crate) fn parameter(family: &Family) -> String {
    let (name, value) = family.parameter();
    format!("{} {}", name.replace('_', " "), short(value))
}

/// A parameter after its name: `= 0.25`, `= 29/2304`, or failing those `≈ 0.123457`.
pub(crate) fn short(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    if rounded == value || value.fract() == 0.0 {
        return format!("= {value}");
    }
    let is_exact = |ratio: &Ratio<i32>| {
        *ratio.denom() <= 1_000_000
            && f64::from(*ratio.numer()) / f64::from(*ratio.denom()) == value
    };
    let fraction = Ratio::approximate_float(value).filter(is_exact);
    fraction.map_or_else(|| format!("≈ {rounded}"), |fraction| format!("= {fraction}"))
}

/// What all the points share.
pub(crate) fn settings(study: &Study) -> String {
    let condition = study.condition().map(|condition| format!(", where {condition}"));
    dice(study) + &condition.unwrap_or_default()
}

fn dice(study: &Study) -> String {
    let Some(seed) = study.seed() else { return "exact census".into() };
    let mut settings = format!("seed {seed}");
    if let Some(family) = study.points().first().map(Point::family) {
        if let Some(base) = family.given_base() {
            let name = known_name(base).unwrap_or_else(|| abridged(&base.to_string(), 20));
            settings += &format!(", base {name}");
        }
        if let Some(block) = family.block().filter(|block| block.get() > 1) {
            settings += &format!(", block {}", block.get());
        }
    }
    settings + &study.shard().map(|shard| format!(", shard {shard}")).unwrap_or_default()
}

/// What the walk is, such as "Order 9, p = 0.5, seed 7, 1,000,000 steps".
pub(crate) fn describe_walk(tails: &Tails) -> String {
    let (dice, steps) = (tails.dice(), counted(tails.steps(), "step"));
    format!("Order {}, {}, seed {}, {steps}", dice.order(), parameter(dice.family()), dice.seed())
}

/// What a census of coverage holds at one order.
pub(crate) fn describe_census(order: Order) -> String {
    format!("All 2^{} keys of order {order}, exact census", order.digits())
}

/// A count and its noun: `1 key`, `1,000 keys`.
pub(crate) fn counted(number: impl Into<u128>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// What some finished work is, in a line.
pub fn describe_finished(finished: &Finished) -> String {
    match finished {
        Finished::Counts(study) => headline(study),
        Finished::Coverage(census) => {
            census.orders().map(describe_census).collect::<Vec<_>>().join("; ")
        }
        Finished::Walk(tails) => describe_walk(tails),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_is_short_and_says_if_it_is_rounded() {
        let values = [0.25, 1e-4, 2_345_678.0, 29.0 / 2304.0, 1.0 / 3.0, 0.1 + 0.2, 0.123_456_789];
        assert_eq!(
            values.map(short),
            ["= 0.25", "= 0.0001", "= 2345678", "= 29/2304", "= 1/3", "≈ 0.3", "≈ 0.123457"]
        );
    }
}
