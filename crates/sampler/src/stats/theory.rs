//! The means and standard deviations that theory gives.

use starmaze_core::{Block, Coins, Family, Filter, Measure, Probability};

use super::{fair_coverage, fair_spread, families, loaded_coverage};

/// The mean of a measure over a family of keys, where it is known.
pub fn exact_mean(measure: Measure, family: &Family) -> Option<f64> {
    match family {
        Family::Coins(coins) => under_coins(measure, coins),
        Family::Flips(flips) => families::under_flips(measure, flips),
        Family::Landscape(landscape) => families::in_landscapes(measure, *landscape),
    }
}

/// The standard deviation of a measure over a family of keys, where it is known.
pub fn exact_sd(measure: Measure, family: &Family) -> Option<f64> {
    let order = family.order();
    let is_fair = matches!(family, Family::Coins(coins) if are_fair(coins));
    match measure {
        Measure::Coverage if is_fair => {
            Some(rounded(fair_spread::sd(order), fair_spread::digits(order)))
        }
        // A face is a cycle one time in 8, whichever way an edge that it shares runs.
        Measure::Cycles if is_fair => Some((f64::from(order.faces()) * 7.0 / 64.0).sqrt()),
        _ => None,
    }
}

/// Whether it is certain that all the family's keys that pass have one value. Others may have too.
pub(crate) fn is_fixed(measure: Measure, family: &Family, condition: Option<&Filter>) -> bool {
    let (least, most) = possible_ends(measure, family, condition);
    never_varies(measure, family) || condition.is_some() && least >= most
}

/// No key that passes has a value outside these.
pub(super) fn possible_ends(
    measure: Measure,
    family: &Family,
    condition: Option<&Filter>,
) -> (u32, u32) {
    let order = family.order();
    let range = condition.map_or(0..u32::MAX, |condition| condition.allowed(measure).range);
    let most = measure.ceiling(order).min(range.end.saturating_sub(1));
    ((range.start..most).find(|&value| !measure.is_impossible(order, value)).unwrap_or(most), most)
}

fn never_varies(measure: Measure, family: &Family) -> bool {
    let is_at_an_end = || {
        let ends = [0, measure.ceiling(family.order())].map(f64::from);
        exact_mean(measure, family).is_some_and(|mean| ends.contains(&mean))
    };
    match family {
        Family::Coins(coins) => [0, Probability::CERTAIN_THRESHOLD].contains(&coins.p.threshold()),
        Family::Flips(flips) => {
            let ones_are_fixed = measure == Measure::Ones && families::fix_the_ones(flips);
            flips.picks() == 0 || ones_are_fixed || is_at_an_end()
        }
        Family::Landscape(landscape) => landscape.slope() >= 1.0 || is_at_an_end(),
    }
}

/// Fair coins leave no trace of the base that they flip.
fn are_fair(coins: &Coins) -> bool {
    coins.p.is_fair() && coins.block == Block::ONE
}

/// So that no file or report shows a digit that does not hold.
fn rounded(x: f64, significant_digits: usize) -> f64 {
    format!("{x:.*e}", significant_digits - 1).parse().unwrap_or(x)
}

fn under_coins(measure: Measure, coins: &Coins) -> Option<f64> {
    let is_fair = are_fair(coins);
    if !is_fair && !coins.are_the_digits() {
        return None;
    }
    let order = coins.base.order();
    let p = coins.p.threshold() as f64 / Probability::CERTAIN_THRESHOLD as f64;
    let q = 1.0 - p;
    match measure {
        Measure::Coverage if is_fair => Some(fair_coverage::mean(order)),
        // When all digits are equal, every corner has a pattern of its own.
        Measure::Coverage if p == 0.0 || q == 0.0 => Some(order.corners().into()),
        Measure::Coverage => {
            Some(rounded(loaded_coverage::mean(order, p), loaded_coverage::DIGITS))
        }
        // Either way round a face takes two 1s and two 0s.
        Measure::Cycles => Some(f64::from(order.faces()) * 2.0 * (p * q) * (p * q)),
        Measure::Ones => Some(order.digits() as f64 * p),
        // The corners' chances of showing one given pattern are the terms of (p + q)^n.
        Measure::Sinks | Measure::Sources => Some(1.0),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use starmaze_core::{Dice, Key, Measures, Order, Score};

    use super::*;

    fn dice(order: u32, p: f64) -> Dice {
        Dice::new(Order::new(order).unwrap(), Probability::new(p).unwrap(), 0)
    }

    fn mean_over_every_key(measure: Measure, order: Order, p: f64) -> f64 {
        let weighted = |number: u32| {
            let key = Key::from_words(order, vec![number]);
            let chance: f64 = key.digits().map(|one| if one { p } else { 1.0 - p }).product();
            chance * f64::from(Score::of(&key, Measures::PLAIN.with(measure))[measure])
        };
        (0..1 << order.digits()).map(weighted).sum()
    }

    #[test]
    fn every_known_mean_equals_the_sum_over_all_keys() {
        // These chances have so few bits that both sides are exact.
        for p in [0.0, 0.125, 0.5, 0.75, 1.0] {
            for dice in (1..=3).map(|order| dice(order, p)) {
                let known = |measure| Some((measure, exact_mean(measure, dice.family())?));
                let means: Vec<_> = Measures::ALL.iter().filter_map(known).collect();
                assert_eq!(means.len(), 5);
                for (measure, mean) in means {
                    let mut expected = mean_over_every_key(measure, dice.order(), p);
                    if measure == Measure::Coverage {
                        expected = rounded(expected, loaded_coverage::DIGITS);
                    }
                    assert_eq!(mean, expected, "{measure} of {dice:?}");
                }
            }
        }
    }

    #[test]
    fn the_chance_is_that_of_the_coins_and_not_the_one_asked_for() {
        assert_eq!(exact_mean(Measure::Ones, dice(1, 2e-10).family()), Some(libm::exp2(-32.0)));
    }

    #[test]
    fn a_base_needs_fair_dice_and_a_block_has_no_theory() {
        let base = Key::from_fn(Order::new(9).unwrap(), |j| j % 3 == 0);
        let cycles = |dice: Dice| exact_mean(Measure::Cycles, dice.family());
        assert_eq!(cycles(dice(9, 0.5).with_base(base.clone()).unwrap()), Some(576.0));
        assert_eq!(cycles(dice(9, 0.9).with_base(base).unwrap()), None);
        assert_eq!(cycles(dice(9, 0.5).with_block(Block::new(4).unwrap())), None);
    }
}
