//! The paths that a healthy device never takes. The suite that all engines share tests the rest.

use starmaze_core::{Dice, Key, Probability, Reference};

use super::*;
use crate::job::Window;

/// `None` only when `STARMAZE_SKIP_GPU` is set; `scripts/test` reports that.
fn engine(wgsl: fn(Variant) -> String) -> Option<GpuEngine> {
    let adapter = || Adapter::find(None).expect("run scripts/test, or set STARMAZE_SKIP_GPU=1");
    let wanted = std::env::var_os("STARMAZE_SKIP_GPU").is_none();
    wanted.then(|| GpuEngine::with_shaders(adapter(), adapter().form(), wgsl).unwrap())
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
    let dropping = |variant| edited(variant, "id.x >= job.keys", "id.x >= min(job.keys, 1000u)");
    let Some(mut engine) = engine(dropping) else { return };
    engine.prepare(&query(4)).unwrap();
    let result = engine.sample(&query(4), IndexRange::new(0, 1001).unwrap());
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
fn misplaced_windows_and_full_lists_cost_time_but_no_counts() {
    let Some(mut engine) = engine(Variant::wgsl) else { return };
    let range = IndexRange::new(0, 150_000).unwrap();
    engine.prepare(&query(4)).unwrap();
    let (_, task, pacer) = engine.session.as_mut().unwrap().sampling.as_mut().unwrap();
    task.job.planes[0].near = Window { least: [12, 3], size: [1, 2] };
    task.job.planes[0].wide = Window { least: [11, 2], size: [2, 3] };
    pacer.finished(range.count(), range.count(), std::time::Duration::ZERO);
    assert_eq!(engine.sample(&query(4), range), Reference.sample(&query(4), range));
}

#[test]
fn a_submission_past_65535_workgroups_is_split() {
    let Some(mut engine) = engine(Variant::wgsl) else { return };
    let range = IndexRange::new((1 << 32) - 4_194_000, 65_535 * 64 + 65).unwrap();
    engine.prepare(&query(2)).unwrap();
    let (_, _, pacer) = engine.session.as_mut().unwrap().sampling.as_mut().unwrap();
    pacer.finished(range.count(), range.count(), std::time::Duration::ZERO);
    assert!(pacer.keys() > range.count());
    assert_eq!(engine.sample(&query(2), range), Reference.sample(&query(2), range));
}
