//! The paths that a healthy device never takes. The suite that all engines share tests the rest.

use starmaze_core::{Dice, Key, Probability, Reference};

use super::*;
use crate::parameters::Window;

/// `None` only when `STARMAZE_SKIP_GPU` is set; `scripts/test` reports that.
fn engine(wgsl: fn(Variant) -> String) -> Option<GpuEngine> {
    let adapter = || Adapter::find(None).expect("run scripts/test, or set STARMAZE_SKIP_GPU=1");
    let wanted = std::env::var_os("STARMAZE_SKIP_GPU").is_none();
    wanted.then(|| GpuEngine::with_shaders(&adapter().unshared(), adapter().form(), wgsl))
}

fn query(order: u32) -> Query {
    Query::new(Dice::new(Order::new(order).unwrap(), Probability::FAIR, 3), Measures::PLAIN)
}

fn edited(variant: Variant, from: &str, to: &str) -> String {
    let wgsl = variant.wgsl();
    assert!(wgsl.contains(from), "the shader no longer has {from}");
    wgsl.replace(from, to)
}

#[test]
fn a_device_that_gets_known_answers_wrong_is_refused() {
    let miscounting = |variant| edited(variant, "var cycles = 0u;", "var cycles = 4u;");
    let Some(mut engine) = engine(miscounting) else { return };
    assert!(matches!(engine.prepare(&query(4)), Err(EngineError::WrongAnswer(_))));
    let mut keys = KeyBatch::new(Order::new(4).unwrap());
    keys.push(&Key::zeros(keys.order()));
    assert!(matches!(engine.evaluate(&keys, Measures::PLAIN), Err(EngineError::WrongAnswer(_))));
}

#[test]
fn work_that_is_dropped_without_an_error_is_noticed() {
    // The known answers are too few to reach key 1000, so they pass.
    let dropping =
        |variant| edited(variant, "id.x >= parameters.keys", "id.x >= min(parameters.keys, 1000u)");
    let Some(mut engine) = engine(dropping) else { return };
    engine.prepare(&query(4)).unwrap();
    let result = engine.sample(&query(4), IndexRange::new(0, 1001).unwrap());
    assert_eq!(result, Err(failure("it counted 1000 keys in a batch of 1001")));
    // A score that was never written must not pass for a key that failed.
    let some = query(4).with_condition("coverage>11".parse().unwrap());
    let result = engine.sample(&some, IndexRange::new(0, 1001).unwrap());
    assert_eq!(result, Err(failure("it counted 1000 keys in a batch of 1001")));
}

#[test]
fn a_shader_that_does_not_compile_is_an_error() {
    let Some(mut engine) = engine(|_| "not WGSL".into()) else { return };
    let message = engine.prepare(&query(4)).unwrap_err().to_string();
    assert!(message.contains("cannot compile the order-4 shader"), "{message}");
    assert!(!message.contains('\n'));
}

#[test]
fn a_lost_device_is_an_error_and_the_next_call_gets_a_new_one() {
    let Some(mut engine) = engine(Variant::wgsl) else { return };
    let range = IndexRange::new(0, 500).unwrap();
    engine.prepare(&query(4)).unwrap();
    engine.session.as_ref().unwrap().device.wgpu.destroy();
    assert!(matches!(engine.sample(&query(4), range), Err(EngineError::Device(_))));
    assert_eq!(engine.sample(&query(4), range), Reference.sample(&query(4), range));
}

#[test]
fn dice_that_the_device_gets_wrong_are_refused_though_the_shader_is_proven() {
    let ignoring_seeds = |variant| edited(variant, "vec4(parameters.seed,", "vec4(3u, 0u,");
    let Some(mut engine) = engine(ignoring_seeds) else { return };
    engine.prepare(&query(4)).unwrap();
    let other = Query::new(query(4).dice().clone().with_seed(4), Measures::PLAIN);
    let range = IndexRange::new(0, 500).unwrap();
    assert!(engine.is_prepared(&other));
    // A batch that is given up on must not take the known answers away with it.
    engine.begin(&other, range.take(9)).unwrap();
    assert!(matches!(engine.sample(&other, range), Err(EngineError::WrongAnswer(_))));
}

/// Begins all the batches before it collects any.
fn assert_batches_agree(engine: &mut GpuEngine, batches: &[(Query, IndexRange)]) {
    for (query, range) in batches {
        assert_eq!(engine.begin(query, *range), Ok(*range));
    }
    for (query, range) in batches {
        assert!(engine.sample(query, *range) == Reference.sample(query, *range), "{range:?}");
    }
}

#[test]
fn batches_of_several_queries_can_be_in_flight_together() {
    let Some(mut engine) = engine(Variant::wgsl) else { return };
    let batch = |(order, seed, first)| {
        let dice = query(order).dice().clone().with_seed(seed);
        (Query::new(dice, Measures::PLAIN), IndexRange::new(first, 150).unwrap())
    };
    let batches = [(4, 1, 0), (10, 1, 0), (10, 2, 0), (4, 2, 0), (10, 2, 900), (4, 1, 7)];
    assert_batches_agree(&mut engine, &batches.map(batch));
}

#[test]
fn misplaced_windows_and_full_lists_cost_time_but_no_counts() {
    let Some(mut engine) = engine(Variant::wgsl) else { return };
    engine.prepare(&query(4)).unwrap();
    let sampling = engine.session.as_mut().unwrap().sampling.as_mut().unwrap();
    let plane = &mut Arc::get_mut(sampling).unwrap().workload.parameters.planes[0];
    plane.near = Window { least: [12, 3], size: [1, 2] };
    plane.wide = Window { least: [11, 2], size: [2, 3] };
    let ranges = [(0, 150_000), (150_000, 99)].map(|(at, keys)| IndexRange::new(at, keys).unwrap());
    assert_batches_agree(&mut engine, &ranges.map(|range| (query(4), range)));
    assert!(engine.begin(&query(4), ranges[0]).unwrap().count() <= 75_000);
}

#[test]
fn a_batch_past_65535_workgroups_is_split() {
    let Some(mut engine) = engine(Variant::wgsl) else { return };
    let range = IndexRange::new((1 << 32) - 4_194_000, 65_535 * 64 + 65).unwrap();
    assert_batches_agree(&mut engine, &[(query(2), range)]);
}

#[test]
fn a_shader_that_one_engine_has_compiled_serves_the_next() {
    let Some(mut first) = engine(Variant::wgsl) else { return };
    first.prepare(&query(4)).unwrap();
    let mut second = GpuEngine::with_shaders(&first.adapter, first.form, |_| "not WGSL".into());
    drop(first);
    let range = IndexRange::new(0, 500).unwrap();
    assert_eq!(second.sample(&query(4), range), Reference.sample(&query(4), range));

    // A shader that does not compile costs neither the device nor its other shaders.
    second.prepare(&query(3)).unwrap_err();
    assert_eq!(second.sample(&query(4), range), Reference.sample(&query(4), range));
}
