//! The parts against the reference and exact values, and each way in which such a walk is known to
//! give a wrong value with a small error. Seeds are fixed, so a test always sees the same numbers.

use std::collections::BTreeMap;
use std::f64::consts::{LN_2, LN_10};
use std::sync::LazyLock;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use starmaze_core::{Key, Measure, Order, Probability};

use super::climber::{Climber, coverage_of};
use super::fit::{Fit, Links, NONE, Proposals, log_sum};
use super::lattice::Lattice;
use super::locked::counted;
use super::phase::{Phase, least_estimated};
use super::team::Team;
use super::walk::PhasedWalk;
use crate::any_walk::AnyWalk;
use crate::convergence::Convergence;
use crate::estimate::Status;
use crate::law::Law;
use crate::outcome::Tails;
use crate::plan::{Budget, TailsPlan};
use crate::progress::Progress;
use crate::state::WalkState;
use crate::target::Target;
use crate::walk::Walk;

fn order(n: u32) -> Order {
    Order::new(n).unwrap()
}

fn walked(n: u32, (min, max): (u32, u32), steps: u64, seed: u64) -> PhasedWalk {
    let range = (Some(min), Some(max));
    let target = Target::new(order(n), Probability::FAIR, Measure::Coverage, range, seed).unwrap();
    let mut walk = PhasedWalk::begin(target.phased(true).unwrap());
    go_on(&mut walk, steps);
    walk
}

fn go_on(walk: &mut PhasedWalk, steps: u64) {
    while walk.steps() < steps {
        walk.advance().unwrap();
    }
}

/// It takes in every phase of order 7, and the least coverage that a plain walk reaches.
static ORDER_7: LazyLock<PhasedWalk> = LazyLock::new(|| walked(7, (2, 40), 300_000_000, 1));

/// How many standard errors an estimate lies from a logarithm that has an error of its own.
fn z(law: &Law, coverage: usize, log10: f64, error: f64) -> f64 {
    let Status::Estimated { log10_probability, se: Some(se) } = law.statuses[coverage] else {
        panic!("{coverage}: {:?}, {:?}", law.statuses[coverage], law.convergence)
    };
    (log10_probability - log10) / se.hypot(error)
}

fn log10_bound(n: u32, coverage: usize) -> f64 {
    counted(order(n))[&coverage].log_probability() / LN_10
}

/// The rows of a table in `results/`, by coverage, from the fifth cell on.
fn published(table: &str) -> BTreeMap<usize, Vec<f64>> {
    let path = format!("{}/../../results/{table}", env!("CARGO_MANIFEST_DIR"));
    let row = |line: &str| {
        let cells: Vec<_> = line.split(',').collect();
        (cells[2].parse().unwrap(), cells[4..].iter().filter_map(|it| it.parse().ok()).collect())
    };
    std::fs::read_to_string(path).unwrap().lines().skip(1).map(row).collect()
}

fn census_of_order_5() -> BTreeMap<usize, f64> {
    let rows = published("census-order-5/coverage.csv").into_iter();
    rows.map(|(coverage, cells)| (coverage, cells[0].log10())).collect()
}

/// For each pair of cells, the corners where they agree less those where they do not.
fn overlaps(key: &Key) -> Vec<i32> {
    let (n, patterns) = (key.order().get(), key.patterns());
    let overlap = |(a, b): (u32, u32)| {
        patterns.iter().map(|it| 1 - 2 * ((it >> a ^ it >> b) & 1) as i32).sum()
    };
    (0..n).flat_map(|a| (0..a).map(move |b| (a, b))).map(overlap).collect()
}

#[test]
fn flips_and_inversions_leave_the_shape_that_the_definitions_give() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for (n, cells) in (5..=9).flat_map(|n| (1..=n).map(move |cells| (n, cells))) {
        let (mut lattice, corners) = (Lattice::locked(order(n), cells, &mut random), 1 << n);
        assert!(lattice.shape.locked_pairs() >= cells * (cells - 1) / 2);
        for step in 0..100 {
            let [corner, cell] = [corners as u32, n].map(|end| (random.next_u32() % end) as usize);
            match step % 10 {
                0 => lattice.invert(corner, lattice.group(cell, random.next_u32() as u16)),
                _ => lattice.make(lattice.weigh(corner, cell)),
            }
            let (key, shape) = (lattice.key(), lattice.shape);
            assert_eq!(lattice, Lattice::of(&key, true));
            let mut showing = BTreeMap::<u32, usize>::new();
            key.patterns()
                .into_iter()
                .for_each(|pattern| *showing.entry(pattern).or_default() += 1);
            assert_eq!(
                (shape.coverage, Some(shape.rarest)),
                (coverage_of(&key), showing.into_values().min())
            );
            let over =
                |least: i32| overlaps(&key).iter().filter(|it| it.abs() > least).count() as u32;
            assert_eq!(
                [shape.tied_pairs(), shape.locked_pairs()],
                [over(corners * 3 / 5), over(corners - 1)]
            );
        }
    }
}

#[test]
fn locked_keys_are_counted_as_a_look_at_every_key_counts_them() {
    let mut keys = BTreeMap::<usize, f64>::new();
    for key in (0..1 << 12).map(|number| Key::from_fn(order(3), |digit| number >> digit & 1 == 1)) {
        if overlaps(&key).iter().any(|overlap| overlap.abs() == 8) {
            *keys.entry(coverage_of(&key)).or_default() += 1.0;
        }
    }
    let count = |it: &super::locked::Counted| (it.log_probability() + 12.0 * LN_2).exp().round();
    assert_eq!(
        keys,
        counted(order(3)).iter().map(|(&coverage, it)| (coverage, count(it))).collect()
    );
    // From a separate program that uses no symmetry.
    for (n, coverage, log10) in
        [(7, 9, -95.2431), (8, 12, -210.983), (9, 8, -534.8791), (9, 16, -456.5444)]
    {
        assert!((log10_bound(n, coverage) - log10).abs() < 5e-5, "{n}, {coverage}");
    }
}

/// Walkers miss kinds of key at coverages 5 and 9, and are a little low at the very bottom.
#[test]
fn the_lowest_coverages_are_bounds_with_witnesses_and_never_estimates() {
    for n in 5..=9 {
        let least = least_estimated(order(n));
        let law = Law::of_phases(&walked(n, (2, least as u32 - 1), 0, 1));
        assert!(law.convergence.converged && (n < 7 || least == 12));
        assert_eq!([2, 3].map(|it| law.statuses[it].name()), ["exact", "impossible"]);
        for coverage in 4..least {
            assert_eq!(
                (law.statuses[coverage].name(), law.statuses[coverage].se()),
                ("lower_bound", None)
            );
            assert_eq!(coverage_of(&law.witnesses[&coverage]), coverage);
        }
    }
    let census = census_of_order_5();
    assert!((log10_bound(5, 2) - census[&2]).abs() < 1e-9);
    assert!((4..=8).all(|coverage| log10_bound(5, coverage) < census[&coverage]));
}

/// The stationary law of the chain would give that one flip the weight of all the others.
#[test]
fn a_fit_is_exact_for_exact_proposals_and_ignores_a_link_that_was_proposed_one_way() {
    let phase = Phase::new(order(7), 4, 11..=20, 12..=20);
    let level = |bin: usize| (bin as f64).sin() + phase.coverage(bin) as f64;
    let mut proposals = Proposals::none(&phase);
    proposals.steps.fill(1e15);
    for (link, low, high) in phase.open_links() {
        let up = 1e10 * (1 + link % 7) as f64;
        (proposals.flips[2 * link], proposals.flips[2 * link + 1]) =
            (up, up * (level(low) - level(high)).exp());
    }
    let (link, home, _) = phase.open_links().find(|it| phase.coverage(it.1) == 16).unwrap();
    (proposals.flips[2 * link], proposals.flips[2 * link + 1]) = (1.0, 0.0);
    for links in [Links::Measured, Links::Guessed] {
        let Fit { bins, .. } = Fit::of(&phase, &proposals, links);
        for bin in phase.open_links().flat_map(|(_, low, high)| [low, high]) {
            assert!((bins[bin] - bins[home] - level(bin) + level(home)).abs() < 1e-6, "{bin}");
        }
    }
}

/// Forces phases on the whole law, and holds it against the census or a plain walk.
fn assert_two_errors_hold_nine_in_ten(n: u32, steps: u64, seeds: u64) {
    let known: BTreeMap<_, _> = match n {
        5 => census_of_order_5().into_iter().map(|(at, exact)| (at, vec![exact, 0.0])).collect(),
        _ => published("tails/whole-order-6/tails.csv"),
    };
    let mut misses = Vec::new();
    for seed in 0..seeds {
        // One that has not converged is extended, as a user would extend it.
        let mut walk = walked(n, (2, 1 << n), steps, seed);
        let extended = |times| {
            go_on(&mut walk, times * steps);
            Some(Law::of_phases(&walk)).filter(|law| law.convergence.converged)
        };
        let law = [1, 2, 4].into_iter().find_map(extended).unwrap();
        let possible = known.range(6..).filter(|(_, cells)| !cells.is_empty());
        misses.extend(possible.map(|(&at, cells)| z(&law, at, cells[0], cells[1]).abs()));
    }
    let held = misses.iter().filter(|&&miss| miss <= 2.0).count();
    println!("order {n}: two errors held {held} of {} values", misses.len());
    assert!(10 * held >= 9 * misses.len() && misses.iter().all(|&miss| miss < 5.0), "{misses:?}");
}

#[test]
fn two_errors_hold_nine_in_ten_of_the_census_of_order_5() {
    assert_two_errors_hold_nine_in_ten(5, 60_000_000, 4);
}

#[test]
#[ignore = "it takes minutes, and gives the figures in docs/tails.md"]
fn two_errors_hold_nine_in_ten_over_many_seeds() {
    assert_two_errors_hold_nine_in_ten(5, 60_000_000, 30);
    assert_two_errors_hold_nine_in_ten(6, 150_000_000, 12);
}

/// New plans get phases here, but a folder of an earlier release may hold such a walk.
#[test]
fn without_phases_trapped_walkers_are_named_and_what_they_learnt_is_unconverged() {
    let target = Target::new(order(7), Probability::FAIR, Measure::Coverage, (Some(2), None), 1);
    let (mut walk, each) = (Walk::begin(target.unwrap().turning_at_four()), 300_000_000 / 32);
    while walk.learning.steps + walk.learning_stride() <= each / 2 {
        walk.learn().unwrap();
    }
    while walk.steps() < each {
        walk.sample(each - walk.steps()).unwrap();
    }
    let Law { statuses, witnesses, convergence: Convergence { doubts, .. }, .. } = Law::of(&walk);
    assert!(doubts.last().unwrap().contains("walkers were trapped at coverage"), "{doubts:?}");
    for value in witnesses.into_keys().chain([82, 128]) {
        assert_eq!(statuses[value].name(), "unconverged", "{value}");
    }
    // About one key in nine has the commonest coverage.
    assert!((statuses[82].log10_probability().unwrap() + 0.95).abs() < 0.1);

    let walk = AnyWalk::Plain(walk.into());
    let plan = TailsPlan::new(order(7), Budget::Steps(1_000_000_000));
    let refusal = plan.check_same_walk(&walk, walk.extent(), &"old").unwrap_err().to_string();
    assert!(refusal.contains("may miss most keys below coverage 40; start afresh"), "{refusal}");
}

#[test]
fn walls_that_cut_off_perfect_keys_do_not_raise_a_phase() {
    // The liquid stops at its usual coverage, and so lacks half of its keys.
    let walk = walked(5, (12, 20), 20_000_000, 1);
    assert!(walk.teams[0].climbers.iter().all(|it| 3 * it.inside < 2 * it.drawn));
    let law = Law::of_phases(&walk);
    for (&coverage, &exact) in census_of_order_5().range(12..=20) {
        assert!(z(&law, coverage, exact, 0.0).abs() < 4.0, "{coverage}");
    }
}

#[test]
fn order_7_meets_its_exact_bounds_below_and_a_plain_walk_above() {
    let law = Law::of_phases(&ORDER_7);
    assert!((12..=16).all(|coverage| z(&law, coverage, log10_bound(7, coverage), 0.0).abs() < 3.0));
    // From `tails --order 7 --min 40 --max 90 --steps 300M --seed 1`.
    assert!(z(&law, 40, -33.4972, 0.0073).abs() < 3.0);
    // Odd coverages just past a peak are where walkers are most easily trapped.
    assert!(z(&law, 17, log10_bound(7, 16), 0.0) < -3.0);
    for coverage in 12..=40 {
        let sum =
            log_sum(law.shares[&coverage].iter().map(|it| it.log10_probability * LN_10)) / LN_10;
        assert!(z(&law, coverage, sum, 0.0).abs() < 1e-6);
        assert_eq!(coverage_of(&law.witnesses[&coverage]), coverage);
    }
}

#[test]
fn two_locked_cells_have_a_phase_of_their_own_that_counts() {
    let law = Law::of_phases(&ORDER_7);
    let pairs = law.shares[&32].iter().find(|it| it.locked_cells == 2).unwrap();
    let share = 10f64.powf(pairs.log10_probability - law.statuses[32].log10_probability().unwrap());
    assert!((0.25..0.5).contains(&share), "{share}");
}

fn assert_gives_no_errors(law: &Law, doubt: &str) {
    assert!(
        !law.convergence.converged && law.convergence.doubts.iter().any(|it| it.contains(doubt)),
        "{:?}",
        law.convergence
    );
    assert!(law.statuses[12..].iter().all(|it| it.se().is_none() && it.name() != "estimated"));
    assert!(law.shares.range(12..).flat_map(|it| it.1).all(|share| share.se.is_none()));
}

#[test]
fn a_walk_that_lost_a_phase_says_so_and_gives_no_sum_without_it() {
    let mut walk = ORDER_7.clone();
    // As if the walkers of four locked cells had never taken a defect.
    let team = &mut walk.teams[3];
    for (link, ..) in team.phase.open_links().filter(|(_, low, high)| low % 2 != high % 2) {
        team.climbers.iter_mut().for_each(|it| it.proposals.flips[2 * link..][..2].fill(0));
    }
    team.journeys.iter_mut().step_by(2).for_each(|journeys| *journeys = 0);
    assert_eq!(
        Fit::of(&team.phase, &team.proposals(), Links::Guessed).class(&team.phase, 2 * 20),
        NONE
    );
    team.review();
    let law = Law::of_phases(&walk);
    assert_gives_no_errors(
        &law,
        "in the phase of 4 locked cells, round trips between coverage 16 and 33 number 0",
    );
    assert_eq!(law.statuses[20], Status::Unconverged { log10_probability: None, se: None });
}

#[test]
fn an_estimate_below_its_exact_bound_is_not_let_through() {
    let mut walk = ORDER_7.clone();
    walk.teams[3].climbers.iter_mut().for_each(|it| (it.inside, it.drawn) = (95, 100));
    assert_gives_no_errors(
        &Law::of_phases(&walk),
        "at coverage 16 is 0.022 decades below its exact lower bound",
    );
}

/// By chance, 16 walkers can agree far better than two seeds do.
#[test]
fn walkers_that_happen_to_agree_do_not_give_a_glass_a_small_error() {
    let mut walk = ORDER_7.clone();
    let team = &mut walk.teams[3];
    let all = team.proposals();
    for climber in &mut team.climbers {
        climber.proposals.cells_mut().zip(all.cells()).for_each(|(own, all)| *own = all as u64);
    }
    team.journeys[2 * 12 + 1] = 400;
    let law = Law::of_phases(&walk);
    let se = |at| law.shares[&at].iter().find(|it| it.locked_cells == 4).unwrap().se.unwrap();
    assert!((se(12) - 0.075).abs() < 1e-9 && se(20) == 0.001, "{}, {}", se(12), se(20));
    assert!(law.statuses[12].se().unwrap() > 0.03);
}

#[test]
fn a_short_walk_says_what_it_lacks() {
    assert_gives_no_errors(
        &Law::of_phases(&walked(9, (2, 512), 5_000_000, 1)),
        "still being learnt",
    );
    assert_gives_no_errors(&Law::of_phases(&walked(7, (2, 16), 8_000_000, 1)), "and 64 are needed");
}

#[test]
fn weights_that_fail_after_they_froze_are_learnt_again() {
    let mut walk = walked(6, (13, 13), 20_000_000, 1);
    walk.teams.drain(..walk.teams.len() - 1);
    let team = &mut walk.teams[0];
    assert!(team.lessons.is_none());
    team.phase.bins_of(2 * 13).for_each(|bin| team.weights[bin] = None);
    // Enough that the weights seemed sound at first.
    team.journeys.fill(30);
    for is_learning in [true, false] {
        assert!(
            (0..1000)
                .any(|_| walk.advance().is_ok() && walk.teams[0].lessons.is_some() == is_learning)
        );
    }
    assert!(walk.teams[0].phase.bins_of(2 * 13).all(|bin| walk.teams[0].weights[bin].is_some()));
}

/// Most keys just past a peak have one defect many times over. Here walkers meet only the others.
#[test]
fn weights_that_shut_walkers_out_of_part_of_a_coverage_are_found_and_learnt_again() {
    let mut walk = walked(8, (17, 17), 0, 1);
    walk.teams.retain(|team| team.phase.cells == 5);
    let advance_until = |walk: &mut PhasedWalk, is_done: &dyn Fn(&Team) -> bool| {
        assert!((0..5000).any(|_| walk.advance().is_ok() && is_done(&walk.teams[0])));
    };
    advance_until(&mut walk, &|team| team.lessons.is_none());
    let team = &mut walk.teams[0];
    team.phase.bins_of(2 * 17).skip(1).for_each(|bin| team.weights[bin] = None);
    for climber in &mut team.climbers {
        *climber = Climber::at_home(&team.phase, climber.random.clone());
    }
    // Long enough to make its round trips before it loses patience.
    team.learning_steps *= 4;
    advance_until(&mut walk, &|team| team.round_trips() >= 128);
    assert_gives_no_errors(&Law::of_phases(&walk), "all the kinds of key of coverage 17");

    advance_until(&mut walk, &|team| team.lessons.is_some());
    advance_until(&mut walk, &|team| team.round_trips() >= 1024);
    let known = &published("tails/whole-order-8/tails.csv")[&17];
    assert!(z(&Law::of_phases(&walk), 17, known[0], known[1]).abs() < 3.0);
}

#[test]
fn a_stored_walk_comes_back_whole_and_a_damaged_one_is_refused() {
    let walk = walked(6, (2, 20), 8_000_000, 1);
    let is_learning: Vec<_> = walk.teams.iter().map(|team| team.lessons.is_some()).collect();
    assert!(is_learning.contains(&true) && !is_learning[4], "{is_learning:?}");
    let (start, walk) = (Progress::begin(walk.target.clone()), AnyWalk::Phased(walk.into()));
    let tails = Tails::of(Progress { walk, ..start });
    let json = serde_json::to_value(WalkState::of(&tails)).unwrap();
    let read = |json| {
        let mut read = tails.blank();
        serde_json::from_value::<WalkState>(json).unwrap().restore(&mut read).map(|()| read)
    };
    assert!(read(json.clone()).unwrap().progress().walk == tails.progress().walk);
    for (place, damage, problem) in [
        ("/seed", "2".into(), "not the walk of seed 1"),
        ("/phases/4/cells", 6.into(), "the phases of its range"),
        ("/phases/4/sampling_steps_each", 1_000_000.into(), "the proposals of"),
        ("/phases/4/proposals", "/w==".into(), "the proposals of"),
        ("/phases/4/weights", vec![0].into(), "the weights of"),
        ("/phases/4/journeys/9", u64::MAX.into(), "the journeys of"),
        (
            "/phases/4/walkers/0/key",
            json["phases"][0]["walkers"][0]["key"].clone(),
            "the walkers of",
        ),
        ("/witnesses/8", json["witnesses"]["10"].clone(), "denies its witness for coverage 8"),
    ] {
        let mut damaged = json.clone();
        *damaged.pointer_mut(place).unwrap() = damage;
        assert!(read(damaged).err().unwrap().contains(problem), "{place}");
    }
}
