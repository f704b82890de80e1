//! The suite that every engine passes: each CPU kernel that this machine can run, the model of the
//! matrix kernel, and the best adapter must give exactly what the reference gives.

use std::io::Write;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;
use starmaze_core::{
    Block, Dice, Engine, Family, Filter, Flips, IndexRange, Key, KeyBatch, Landscape, Measure,
    Measures, Order, Outcome, Probability, Query, Reference, Scope, Score,
};
use starmaze_cpu::{CpuEngine, Simd};
use starmaze_puzzle::parse_key;

type Engines = Vec<Box<dyn Engine>>;

/// One set for all the tests, so that each shader is compiled once.
static ENGINES: LazyLock<Mutex<Engines>> = LazyLock::new(|| {
    let (mut engines, mut absent): (Engines, _) = (Vec::new(), Vec::new());
    for &simd in Simd::ALL {
        if simd.is_available() {
            let each = CpuEngine::every_kernel(simd, 3).unwrap();
            engines.extend(each.into_iter().map(|cpu| Box::new(cpu) as _));
        } else {
            absent.push(format!("{simd} (this CPU lacks it)"));
        }
    }
    if !engines.iter().any(|engine| engine.kernel(Order::new(9).unwrap()) == Some("matrix")) {
        absent.push("the matrix kernel on GFNI (this CPU lacks it)".into());
    }
    if std::env::var_os("STARMAZE_SKIP_MODEL").is_some() {
        absent.push("the model of GFNI (STARMAZE_SKIP_MODEL is set)".into());
    } else {
        engines.push(Box::new(CpuEngine::matrix_model(3).unwrap()));
    }
    match gpus() {
        Ok(forms) => engines.extend(forms),
        Err(cause) => absent.push(format!("gpu ({cause})")),
    }
    // The test harness hides what `eprintln!` prints, but not this.
    let tested: Vec<_> = engines.iter().map(|engine| engine.info().to_string()).collect();
    let roll = format!("\nTESTED: {}\nNOT RUN: {}\n", tested.join("; "), absent.join("; "));
    std::io::stderr().write_all(roll.as_bytes()).unwrap();
    Mutex::new(engines)
});

#[cfg(feature = "gpu")]
fn gpus() -> Result<Engines, &'static str> {
    use starmaze_gpu::{Adapter, GpuEngine};
    if std::env::var_os("STARMAZE_SKIP_GPU").is_some() {
        return Err("STARMAZE_SKIP_GPU is set");
    }
    let adapter = Adapter::find(None).expect("run scripts/test, or set STARMAZE_SKIP_GPU=1");
    Ok(GpuEngine::every_form(adapter).map(|gpu| Box::new(gpu) as _).collect())
}

#[cfg(not(feature = "gpu"))]
fn gpus() -> Result<Engines, &'static str> {
    Err("this build lacks the feature")
}

fn engines() -> MutexGuard<'static, Engines> {
    ENGINES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Stated here, not asked of the engines, so that none can pass by refusing its work.
fn must_take(engine: &dyn Engine, order: Order, measures: Measures) -> bool {
    let takes = engine.info().backend != "gpu"
        || (2..=12).contains(&order.get()) && !measures.iter().any(Measure::is_search);
    assert_eq!(engine.check(order, measures).is_ok(), takes, "{}, order {order}", engine.info());
    takes
}

fn orders(first: u32, last: u32) -> impl Iterator<Item = Order> {
    (first..=last).map(|n| Order::new(n).unwrap())
}

fn dice(order: Order, p: f64) -> Dice {
    Dice::new(order, Probability::new(p).unwrap(), 0xFEDC_BA98_7654_3210)
}

fn counted_measures() -> Measures {
    [Measure::Ones, Measure::Sinks, Measure::Sources].into_iter().collect()
}

/// Enough keys for more than one batch, while the reference stays quick. Order 11 has batches of
/// up to 256, which the test of seams fills.
fn some_keys(order: Order) -> u64 {
    match order.get() {
        ..=10 => 530,
        11..=16 => 19,
        17 => 2,
        _ => 1,
    }
}

#[track_caller]
fn assert_agreement(query: &Query, first: u64, keys: u64) {
    let range = IndexRange::new(first, keys).unwrap();
    let expected = Reference.sample(query, range).unwrap();
    let dice = query.dice();
    for engine in
        engines().iter_mut().filter(|engine| must_take(&***engine, dice.order(), query.measures()))
    {
        let agrees = engine.sample(query, range).unwrap() == expected;
        assert!(agrees, "{}: {}, {:?}, {range:?}", engine.info(), dice.family(), dice.block());
    }
}

/// The suite tests a kernel only if some engine chooses it.
#[test]
fn each_order_has_its_kernel() {
    let kernels = |engine: &CpuEngine| {
        [1, 7, 8, 10, 11, 12, 13, 14, 16, 17, 20]
            .map(|n| engine.kernel(Order::new(n).unwrap()).unwrap())
    };
    let with_matrices =
        "sliced sliced matrix matrix matrix matrix matrix packed packed single single";
    assert_eq!(kernels(&CpuEngine::matrix_model(1).unwrap()).join(" "), with_matrices);
    for simd in Simd::available() {
        let at_11 = if simd == Simd::Avx512 { "packed" } else { "sliced" };
        let without = format!(
            "sliced sliced sliced sliced {at_11} packed packed packed packed single single"
        );
        let found: Vec<_> = (CpuEngine::every_kernel(simd, 1).unwrap().iter())
            .map(|engine| format!("{}: {}", engine.info().device, kernels(engine).join(" ")))
            .collect();
        if simd == Simd::Avx512 && has_gfni() {
            let first = format!("avx512, 1 thread: {with_matrices}");
            assert_eq!(found, [first, format!("avx512 without GFNI, 1 thread: {without}")]);
        } else {
            assert_eq!(found, [format!("{simd}, 1 thread: {without}")]);
        }
    }
}

fn has_gfni() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("gfni") && is_x86_feature_detected!("avx512vbmi");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

#[test]
fn every_order_at_every_kind_of_p() {
    for order in orders(1, 17) {
        for p in [0.0, 0.001, 0.5, 0.9, 1.0] {
            assert_agreement(&Query::new(dice(order, p), Measures::PLAIN), 5, some_keys(order));
        }
    }
}

/// The reference takes a second for a key here, so each key tests much at once. Only order 17 has
/// unique sinks among its keys, since proving that takes 3^n steps.
#[test]
fn the_largest_orders() {
    for (order, p) in orders(17, 20).zip([0.0, 0.9, 0.05, 0.5]) {
        let query = Query::new(dice(order, p), Measures::ALL).with_rows(Filter::EVERY_KEY);
        assert_agreement(&query, u64::MAX, 1);
    }
}

/// A bin of the CPU's window has 16 bits, and here every key falls in the same one.
#[test]
fn more_keys_alike_than_a_bin_holds() {
    let query = Query::new(dice(Order::new(2).unwrap(), 0.0), Measures::PLAIN);
    for keys in [65_535, 65_536, 65_537, 400_000] {
        let range = IndexRange::new(7, keys).unwrap();
        let outcome = CpuEngine::new(None, Some(1)).unwrap().sample(&query, range);
        assert_eq!(outcome, Reference.sample(&query, range));
    }
}

/// The least and greatest thresholds take all 32 draws if they must; 1/4 and 3/4 stop after two.
/// A sliced batch takes 8 or 9 draws before it lists its stragglers.
#[test]
fn thresholds_at_the_edges() {
    let step = 0.5f64.powi(32);
    for p in [step, 1.0 - step, 0.25, 0.75, 0.5 + step, 77.0 / 256.0, 77.0 / 512.0, 777.0 / 1024.0]
    {
        for order in [3, 9, 12].map(|n| Order::new(n).unwrap()) {
            assert_agreement(&Query::new(dice(order, p), Measures::PLAIN), 0, 40);
        }
    }
}

#[test]
fn a_base_with_every_block() {
    for order in [1, 2, 5, 7, 9, 11, 12, 17].map(|n| Order::new(n).unwrap()) {
        for (block, p) in [(1, 0.5), (2, 0.01), (4, 0.5), (8, 1.0), (16, 0.3), (32, 0.5)] {
            let base = dice(order, 0.4).key(block.into());
            let dice =
                dice(order, p).with_base(base).unwrap().with_block(Block::new(block).unwrap());
            assert_agreement(&Query::new(dice, Measures::PLAIN), 0, some_keys(order));
        }
    }
}

fn flips(base: &Key, scope: Scope, count: u32) -> Dice {
    let flips = Flips::new(scope, count, base.clone().into()).unwrap();
    Dice::of(Family::Flips(flips), 0xFEDC_BA98_7654_3210)
}

fn landscapes(order: Order, slope: f64) -> Dice {
    Dice::of(Family::Landscape(Landscape::new(order, slope).unwrap()), 0xFEDC_BA98_7654_3210)
}

/// Each key has its row, so that no two lanes can swap. The indices carry into their high word.
#[track_caller]
fn assert_same_keys(dice: Dice, keys: u64) {
    let query = Query::new(dice, Measures::PLAIN).with_rows(Filter::EVERY_KEY);
    assert_agreement(&query, (1 << 32) - keys / 2, keys);
}

/// Darts give way to halving just past one flip for each word, from either end.
#[test]
fn flips_at_every_order() {
    for order in orders(1, 17) {
        let base = dice(order, 0.4).key(0);
        for scope in [Scope::Key, Scope::Cell] {
            let all = scope.digits(order);
            let keys = some_keys(order).min(if order.get() <= 12 { 70 } else { 2 });
            for count in [0, all / 32, all / 32 + 1, all / 2, all - all / 32, all] {
                assert_same_keys(flips(&base, scope, count), keys);
            }
        }
    }
}

#[test]
fn landscapes_at_every_order() {
    for order in orders(1, 17) {
        for slope in [0.0, 0.3, 1.0] {
            assert_same_keys(landscapes(order, slope), some_keys(order).min(140));
        }
    }
}

#[test]
fn flips_and_landscapes_over_several_batches_with_further_measures() {
    let base = parse_key("starmaze").unwrap();
    let (few, half) = (flips(&base, Scope::Key, 29), flips(&base, Scope::Cell, 128));
    for dice in [few, half, landscapes(base.order(), 0.1)] {
        let query = Query::new(dice, counted_measures()).with_rows(Filter::EVERY_KEY);
        assert_agreement(&query, u64::MAX - 1099, 1100);
    }
}

/// Only here are darts often thrown again for landing unevenly.
#[test]
fn flips_and_landscapes_at_the_largest_order() {
    let base = Key::zeros(Order::new(Order::MAX).unwrap());
    assert_same_keys(flips(&base, Scope::Key, 300_000), 1);
    assert_same_keys(landscapes(base.order(), 0.01), 1);
}

/// Vectors have 4, 8 or 16 lanes, sliced batches 32 times as many keys, and matrix batches 64.
/// Workgroups score 1, 2, 4 or 64 keys, keep 256 and tally in steps of 1,024.
#[test]
fn counts_at_the_seams_of_lanes_batches_and_workgroups() {
    let cases: [(u32, &[u64]); 5] = [
        (4, &[32_768, 65_536]),
        (9, &[2, 4, 8, 16, 64, 128, 256, 512, 1024]),
        (10, &[2, 4, 64]),
        (11, &[2, 16, 128, 256]),
        (12, &[2, 4, 8, 16, 64]),
    ];
    for (order, seams) in cases {
        let query = Query::new(dice(Order::new(order).unwrap(), 0.5), Measures::PLAIN)
            .with_rows(Filter::EVERY_KEY);
        for keys in seams.iter().flat_map(|seam| seam - 1..=seam + 1) {
            assert_agreement(&query, 0, keys);
        }
    }
}

/// Indices are carried as two words, and a signed comparison would go wrong at 2^31.
#[test]
fn ranges_across_the_seams_of_the_index() {
    for order in [3, 9, 12].map(|n| Order::new(n).unwrap()) {
        let (query, keys) = (Query::new(dice(order, 0.5), Measures::PLAIN), some_keys(order));
        for seam in [1 << 31, 1 << 32, 1 << 63] {
            assert_agreement(&query, seam - 1, keys);
            assert_agreement(&query, seam - keys / 2, keys);
        }
        assert_agreement(&query, u64::MAX - (keys - 1), keys);
    }
}

#[test]
fn cutting_a_range_at_random_places_leaves_the_total_the_same() {
    let mut random = Xoshiro128PlusPlus::seed_from_u64(1);
    for (order, p, keys) in [(4, 0.5, 100_000), (9, 0.5, 4000), (9, 0.9, 2000), (12, 0.5, 150)] {
        let query = Query::new(dice(Order::new(order).unwrap(), p), Measures::PLAIN);
        let whole = IndexRange::new((1 << 32) - keys / 3, keys).unwrap();
        let expected = Reference.sample(&query, whole).unwrap();
        for engine in engines().iter_mut() {
            let (mut total, mut uncut) = (Outcome::default(), Some(whole));
            while let Some(rest) = uncut {
                let part = rest.take(random.random_range(1..keys / 3));
                total.append(engine.sample(&query, part).unwrap());
                uncut = rest.skip(part.count());
            }
            assert!(total == expected, "{}: order {order}, p = {p}", engine.info());
        }
    }
}

/// Some pass nearly every key, some few and some none, so that whole workgroups have no key.
#[test]
fn conditions_on_every_plane_with_and_without_rows() {
    for (order, keys) in [(4, 140_000), (9, 1100), (12, 70)] {
        let dice = dice(Order::new(order).unwrap(), 0.5);
        let typical = Score::of(&dice.key(3), counted_measures());
        let [coverage, cycles, ones] =
            [Measure::Coverage, Measure::Cycles, Measure::Ones].map(|measure| typical[measure]);
        let conditions = [
            format!("sinks=0 and sources!=1 and ones!={ones} and cycles!={}", cycles + 1),
            format!("coverage={coverage} and cycles={cycles} and ones<={ones}"),
            format!("coverage!={coverage} and cycles!=70000 and ones<4000000000"),
            "coverage>70000".into(),
        ];
        let rows =
            [Some("cycles!=4 and sources<2".parse().unwrap()), Some(Filter::EVERY_KEY), None];
        for (condition, rows) in conditions.iter().zip(rows.iter().cycle()) {
            let query = Query::new(dice.clone(), counted_measures());
            let query = query.with_condition(condition.parse().unwrap());
            assert_agreement(&rows.iter().cloned().fold(query, Query::with_rows), 0, keys);
        }
    }
}

#[test]
fn conditions_on_searches_and_with_the_most_gaps() {
    let gaps: Vec<_> =
        (0..Filter::MAX_GAPS).map(|at| format!("cycles!={}", 450 + 2 * at)).collect();
    for (order, condition) in [(4, "acyclic=1 and unique>9"), (9, &gaps.join(" and "))] {
        let query = Query::new(dice(Order::new(order).unwrap(), 0.5), Measures::PLAIN);
        assert_agreement(&query.with_condition(condition.parse().unwrap()), 0, 530);
    }
}

/// The bins for keys that fail a condition have 16 bits too.
#[test]
fn more_keys_that_fail_than_their_bins_hold() {
    let query = Query::new(dice(Order::new(2).unwrap(), 0.0), Measures::PLAIN);
    let (query, range) =
        (query.with_condition("cycles=1".parse().unwrap()), IndexRange::new(0, 9_000_000));
    let outcome = CpuEngine::new(None, Some(1)).unwrap().sample(&query, range.unwrap());
    assert_eq!(outcome, Ok(Outcome::default()));
}

/// Large blocks on a base spread the scores far beyond any window of bins.
#[test]
fn scores_that_scatter_widely() {
    let base = parse_key("minimum:10:341").unwrap();
    let dice = dice(base.order(), 0.1).with_base(base).unwrap().with_block(Block::new(32).unwrap());
    assert_agreement(&Query::new(dice, Measures::PLAIN), 0, 3000);
}

#[test]
fn further_measures_at_every_order() {
    for order in orders(1, 17) {
        let keys = some_keys(order).min(if order.get() <= 13 { 530 } else { 3 });
        let with_rows =
            |p, measures| Query::new(dice(order, p), measures).with_rows(Filter::EVERY_KEY);
        assert_agreement(&with_rows(0.6, counted_measures()), 0, keys);
        // Nearly neutral keys are the ones with many components, or unique sinks.
        for p in [0.5, 0.1, 1.0 / order.digits() as f64] {
            assert_agreement(
                &with_rows(p, Measures::ALL),
                0,
                keys.min(if order.get() <= 7 { 530 } else { 20 }),
            );
        }
    }
}

/// Sorted patterns are counted in lanes of 8 or 16 bits. A neutral key has the most unique ones, a
/// minimum key the most repeats, and the keys near that defeat the sorting network's short cut.
#[test]
fn repeats_from_none_to_the_most() {
    let measures: Measures = [Measure::Unique, Measure::Multiplicity].into_iter().collect();
    for order in orders(8, 11) {
        for (base, p) in [("neutral", 0.5), ("neutral", 0.0), ("minimum", 0.0), ("minimum", 0.1)] {
            let base = parse_key(&format!("{base}:{order}:85")).unwrap();
            let query = Query::new(dice(order, p).with_base(base).unwrap(), measures);
            assert_agreement(&query.with_rows(Filter::EVERY_KEY), 0, 40);
        }
    }
}

#[test]
fn each_measure_alone() {
    for measure in Measures::ALL.extras() {
        let query = Query::new(dice(Order::new(4).unwrap(), 0.3), Measures::PLAIN.with(measure));
        assert_agreement(&query, 0, 2000);
    }
}

#[test]
fn filters_keep_the_same_rows() {
    let filters = [
        "coverage>=14",
        "coverage<9 and cycles>4",
        "cycles=0 and ones<=12",
        "sinks!=1 and sources>1",
        "cycles<0",
        "cycles<=70000",
        "ones>65535",
        "uso=1",
    ];
    for filter in filters {
        let query = Query::new(dice(Order::new(4).unwrap(), 0.4), Measures::PLAIN);
        assert_agreement(&query.with_rows(filter.parse().unwrap()), 0, 3000);
    }
}

/// Structured keys reach the ends that random ones never do: coverage 2, and the most cycles.
#[test]
fn given_keys_at_every_order() {
    for order in orders(2, 17) {
        let (every_cell, half_the_cells) = (order.corners() - 1, 0x5_5555 & (order.corners() - 1));
        let mut keys = KeyBatch::new(order);
        for origin in [half_the_cells, 0, 1, every_cell] {
            keys.push(&parse_key(&format!("minimum:{order}:{origin}")).unwrap());
            keys.push(&parse_key(&format!("neutral:{order}:{origin}")).unwrap());
        }
        keys.push(&Key::from_fn(order, |j| j % 3 == 0));
        (0..some_keys(order) / 2).for_each(|index| keys.push(&dice(order, 0.5).key(index)));

        for measures in [counted_measures(), Measures::ALL].into_iter().take(if order.get() <= 12 {
            2
        } else {
            1
        }) {
            let expected = Reference.evaluate(&keys, measures).unwrap();
            assert_eq!(
                [expected[0][Measure::Coverage], expected[0][Measure::Cycles]],
                [2, order.max_cycles()]
            );
            for engine in
                engines().iter_mut().filter(|engine| must_take(&***engine, order, measures))
            {
                assert!(
                    engine.evaluate(&keys, measures).unwrap() == expected,
                    "{}: order {order}",
                    engine.info()
                );
                assert_eq!(engine.evaluate(&KeyBatch::new(order), measures), Ok(Vec::new()));
            }
        }
    }
}

/// At the largest order, the most cycles put the counters to their hardest test.
#[test]
fn a_given_key_with_the_most_cycles_of_all() {
    let key = parse_key(&format!("minimum:20:{}", 0x5_5555)).unwrap();
    let (order, mut keys) = (key.order(), KeyBatch::new(key.order()));
    keys.push(&key);
    let measures = counted_measures();
    let expected = Reference.evaluate(&keys, measures).unwrap();
    assert_eq!(expected[0][Measure::Cycles], order.max_cycles());
    for engine in engines().iter_mut().filter(|engine| must_take(&***engine, order, measures)) {
        assert_eq!(engine.evaluate(&keys, measures).unwrap(), expected, "{}", engine.info());
    }
}
