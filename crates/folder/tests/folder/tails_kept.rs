//! The keys that a walk keeps, against the census. Seeds are fixed, so each test always sees the
//! same numbers.

use std::collections::BTreeMap;

use starmaze_core::job::Error;
use starmaze_core::{Key, Measure, Measures, Order, Probability, Score};
use starmaze_sampler::Study;
use starmaze_tails::{Budget, TailsPlan};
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
        let tails = walk_in_memory(&keeping(4, Measure::Coverage, 60_000_000, filter)).unwrap();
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

/// Over 100 seeds: the means that are given, and how many of them lie within two standard errors of
/// the census's, for coverage and for cycles.
fn given_and_held(census: &Study, plan: &TailsPlan) -> (usize, [usize; 2]) {
    let (filter, mut plan) = (plan.keep.clone().unwrap(), plan.clone());
    let exact = |measure| {
        let score = |(coverage, cycles, _)| {
            Score::from_fn(
                Measures::PLAIN,
                |it| if it == Measure::Coverage { coverage } else { cycles },
            )
        };
        let is_kept =
            |bin: &(u32, u32, u64)| filter.keeps(&score(*bin)) && bin.0 >= plan.min.unwrap_or(0);
        let passing = || census.points()[0].tally().joint().filter(is_kept);
        passing().map(|bin| u64::from(score(bin)[measure]) * bin.2).sum::<u64>() as f64
            / passing().map(|bin| bin.2).sum::<u64>() as f64
    };
    let truths = [Measure::Coverage, Measure::Cycles].map(|measure| (measure, exact(measure)));
    let (mut given, mut held) = (0, [0; 2]);
    for seed in 0..100 {
        plan.seed = Some(seed);
        let tails = walk_in_memory(&plan).unwrap();
        let kept = tails.kept().unwrap();
        given += usize::from(kept.doubt().is_none());
        for (held, (measure, truth)) in held.iter_mut().zip(truths) {
            let mean = kept.mean_of(measure);
            assert_eq!(mean.is_some(), kept.doubt().is_none());
            *held +=
                usize::from(mean.is_some_and(|it| (it.mean - truth).abs() <= 2.0 * it.se.unwrap()));
        }
    }
    (given, held)
}

#[test]
fn a_mean_is_within_two_errors_nine_times_in_ten_or_is_not_given() {
    let census = census(&[4], Measures::PLAIN);
    // Each filter, with the seeds that must get a mean.
    let walks = [
        (Measure::Coverage, "coverage=16", 95..=100),
        (Measure::Coverage, "coverage>=13", 95..=100),
        (Measure::Coverage, "cycles<=1", 95..=100),
        (Measure::Coverage, "cycles>=9", 0..=0),
        (Measure::Cycles, "cycles>=7", 95..=100),
        (Measure::Cycles, "coverage>=13", 95..=100),
        (Measure::Cycles, "coverage=16", 0..=0),
    ];
    for (measure, filter, with_a_mean) in walks {
        let mut plan = keeping(4, measure, 600_000, filter);
        plan.min = (measure == Measure::Coverage).then_some(8);
        let (given, held) = given_and_held(&census, &plan);
        let holds = held.iter().all(|&held| 10 * held >= 9 * given);
        assert!(with_a_mean.contains(&given) && holds, "{measure}, {filter}: {held:?} of {given}");
    }
}

/// Plain sampling gives these keys 13.19 and 28.6 cycles, and the second kind a coverage of 50.3.
#[test]
fn a_few_heavy_keys_give_no_mean_and_the_weights_give_the_dice_s() {
    let kept = |filter, seed| {
        let mut plan = keeping(6, Measure::Coverage, 8_000_000, filter);
        plan.seed = Some(seed);
        walk_in_memory(&plan).unwrap().kept().unwrap().clone()
    };
    let rare = kept("cycles<=14", 18);
    assert!(rare.mean_of(Measure::Cycles).is_none() && rare.mean(|_| Some(1.0)).is_none());
    assert!(rare.doubt().unwrap().contains("walk on that measure") && rare.effective_keys() < 3.0);

    let high = kept("coverage>=50", 11);
    assert!((high.weights().iter().sum::<f64>() - 1.0).abs() < 1e-12);
    for (measure, truth) in [(Measure::Coverage, 50.3), (Measure::Cycles, 28.6)] {
        let terms =
            high.keys().zip(high.weights()).map(|((_, score), it)| it * f64::from(score[measure]));
        let found = high.mean_of(measure).unwrap();
        assert!((terms.sum::<f64>() - found.mean).abs() < 1e-9);
        assert!((found.mean - truth).abs() < 2.0 * found.se.unwrap() + 0.05, "{found:?}");
    }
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
    let tails = walk_in_memory(&plan).unwrap();
    let misfit = misfit(&law, tails.kept().unwrap().keys().map(|(key, _)| key.to_string()));
    assert!(misfit < 4.0, "{misfit}");
}

#[test]
fn about_half_of_the_looks_find_a_rare_key() {
    let tails = walk_in_memory(&keeping(6, Measure::Coverage, 40_000_000, "coverage=64")).unwrap();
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
    walk(whole.path(), &plan).unwrap();
    recompute_walk(whole.path()).unwrap();
    for steps in [50, 2_000_000, 2_700_000, 3_000_001] {
        (plan.budget, plan.threads) = (Budget::Steps(steps), Some(3));
        walk(pieces.path(), &plan).unwrap();
        plan.keep = None;
    }
    assert!(tables(whole.path()).len() == 4 && tables(whole.path()) == tables(pieces.path()));
    assert!(verify_walk(pieces.path()).unwrap().kept().unwrap().keys().count() > 50);

    plan.keep = Some("coverage=16".parse().unwrap());
    let refusal = walk(pieces.path(), &plan).unwrap_err();
    assert!(matches!(refusal, Error::Refused(why) if why.to_string().contains("'coverage=16'")));
}
