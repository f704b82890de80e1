//! The keys that a walk keeps, against the census. Seeds are fixed, so each test always sees the
//! same numbers.

use std::collections::BTreeMap;

use starmaze_core::{Key, Measure, Measures, Order, Probability, Score};
use starmaze_study::{Budget, StudyError, Tails, TailsPlan, Unwatched};
use tempfile::tempdir;

use crate::census::census;
use crate::support::*;

fn keeping(order: u32, measure: Measure, steps: u64, filter: &str) -> TailsPlan {
    let mut plan = walk_plan(order, measure, steps);
    plan.keep = Some(filter.parse().unwrap());
    plan
}

/// Pearson's statistic in standard deviations above its mean, for a law given as weights. Cells
/// that expect too few keys are pooled.
fn misfit<T: Ord>(law: &BTreeMap<T, f64>, drawn: impl Iterator<Item = T>) -> f64 {
    let mut seen: BTreeMap<&T, f64> = law.keys().map(|value| (value, 0.0)).collect();
    drawn.for_each(|value| *seen.get_mut(&value).expect("no key has this value") += 1.0);
    let scale = seen.values().sum::<f64>() / law.values().sum::<f64>();
    let cells = law.values().zip(seen.values()).map(|(weight, &seen)| (weight * scale, seen));
    let (mut cells, rare): (Vec<_>, Vec<_>) = cells.partition(|&(expected, _)| expected >= 10.0);
    assert!(cells.len() >= 3, "too few keys");
    cells.extend(rare.into_iter().reduce(|a, b| (a.0 + b.0, a.1 + b.1)));
    let statistic: f64 =
        cells.iter().map(|(expected, seen)| (seen - expected).powi(2) / expected).sum();
    let freedom = (cells.len() - 1) as f64;
    (statistic - freedom) / (2.0 * freedom).sqrt()
}

#[test]
fn within_each_coverage_the_cycles_follow_the_census_and_so_does_their_weighted_mean() {
    let census = census(&[4], Measures::PLAIN);
    let joint = || census.points()[0].tally().joint();
    for (filter, values) in [("coverage=16", &[16][..]), ("coverage<=6 and coverage>4", &[5, 6])] {
        let tails = keeping(4, Measure::Coverage, 60_000_000, filter).walk(&mut Unwatched).unwrap();
        let kept = tails.kept().unwrap();
        assert!(tails.convergence().converged && kept.likeness().unwrap() < 0.12);
        for &value in values {
            let law = joint().filter(|bin| bin.0 == value).map(|bin| (bin.1, bin.2 as f64));
            let scores = kept.keys().map(|(_, score)| score);
            let cycles =
                scores.filter(|it| it[Measure::Coverage] == value).map(|it| it[Measure::Cycles]);
            let misfit = misfit(&law.collect(), cycles);
            assert!(misfit < 4.0, "coverage {value}: {misfit}");
        }
        let passing = || joint().filter(|bin| values.contains(&bin.0));
        let exact = passing().map(|bin| u64::from(bin.1) * bin.2).sum::<u64>() as f64
            / passing().map(|bin| bin.2).sum::<u64>() as f64;
        let found = kept.mean(|score| Some(score[Measure::Cycles].into())).unwrap();
        assert!((found.mean - exact).abs() < 4.0 * found.se.unwrap(), "{found:?}, not {exact}");
    }
}

#[test]
fn the_error_of_the_mean_holds_about_95_percent_of_the_time() {
    let census = census(&[4], Measures::PLAIN);
    let full = || census.points()[0].tally().joint().filter(|bin| bin.0 == 16);
    let exact = full().map(|bin| u64::from(bin.1) * bin.2).sum::<u64>() as f64 / 10_143_744.0;
    let holds = |&seed: &u64| {
        let mut plan = keeping(4, Measure::Coverage, 1_000_000, "coverage=16");
        (plan.min, plan.seed) = (Some(8), Some(seed));
        let tails = plan.walk(&mut Unwatched).unwrap();
        let found = tails.kept().unwrap().mean(|it| Some(it[Measure::Cycles].into())).unwrap();
        (found.mean - exact).abs() <= 2.0 * found.se.unwrap()
    };
    let held = (0..100).filter(holds).count();
    assert!((88..100).contains(&held), "{held}");
}

#[test]
fn under_loaded_dice_each_key_comes_as_often_as_the_dice_give_it() {
    let mut plan = keeping(3, Measure::Cycles, 20_000_000, "cycles=2 and sinks=0");
    plan.p = Probability::new(0.7).unwrap();
    let filter = plan.keep.clone().unwrap();
    let keys = (0..1u32 << 12)
        .map(|number| Key::from_fn(Order::new(3).unwrap(), |j| number >> j & 1 == 1));
    let chance = |key: &Key| key.digits().map(|one| if one { 0.7 } else { 0.3 }).product();
    let passing = keys.filter(|key| filter.keeps(&Score::of(key, filter.measures())));
    let law = passing.map(|key| (key.to_string(), chance(&key))).collect();
    let tails = plan.walk(&mut Unwatched).unwrap();
    let misfit = misfit(&law, tails.kept().unwrap().keys().map(|(key, _)| key.to_string()));
    assert!(misfit < 4.0, "{misfit}");
}

#[test]
fn about_half_of_the_looks_find_a_rare_key() {
    let tails =
        keeping(6, Measure::Coverage, 40_000_000, "coverage=64").walk(&mut Unwatched).unwrap();
    let kept = tails.kept().unwrap();
    let looks = (tails.steps() - tails.learning_steps()) / kept.spacing();
    let share = kept.keys().count() as f64 / looks as f64;
    assert!((0.3..0.7).contains(&share), "{share}");
    // The favour shown to those keys does not bend the probabilities.
    let status = tails.status(64);
    assert!((status.log10_probability().unwrap() + 20.310).abs() < 4.0 * status.se().unwrap());
}

#[test]
fn threads_and_extensions_change_no_kept_key_and_another_filter_is_refused() {
    let mut plan = keeping(4, Measure::Coverage, 3_000_001, "coverage>=14 and uso=0");
    let [whole, pieces] = [(); 2].map(|()| tempdir().unwrap());
    walk(whole.path(), &plan).unwrap().recompute(whole.path(), Some(1), &mut Unwatched).unwrap();
    for steps in [50, 2_000_000, 2_700_000, 3_000_001] {
        (plan.budget, plan.threads) = (Budget::Steps(steps), Some(3));
        walk(pieces.path(), &plan).unwrap();
        plan.keep = None;
    }
    assert!(tables(whole.path()).len() == 4 && tables(whole.path()) == tables(pieces.path()));
    assert!(Tails::open(pieces.path()).unwrap().kept().unwrap().keys().count() > 50);

    plan.keep = Some("coverage=16".parse().unwrap());
    let refusal = walk(pieces.path(), &plan).unwrap_err();
    assert!(matches!(refusal, StudyError::Refused(why) if why.contains("'coverage=16'")));
}
