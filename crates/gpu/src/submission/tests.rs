//! The seams of a submission: its dispatches, and the buffers that it shares with others.

use starmaze_core::{
    Dice, Engine, Family, Filter, Landscape, Measure, Measures, Order, Probability, Query,
    Reference,
};
use starmaze_shaders::{Form, Variant};

use super::*;
use crate::Adapter;
use crate::device::memory::{TALLY_WORKGROUPS, dispatch_keys};
use crate::drivers::Turn;
use crate::planes::{pairs, place_windows};
use crate::session::source_of;

/// `None` only when `STARMAZE_SKIP_GPU` is set; `scripts/test` reports that.
fn device(limits: wgpu::Limits) -> Option<&'static Device> {
    let adapter = || Adapter::all().first().expect("run scripts/test, or set STARMAZE_SKIP_GPU=1");
    let wanted = std::env::var_os("STARMAZE_SKIP_GPU").is_none();
    wanted.then(|| adapter().open(&Turn::take().unwrap(), |_| limits).unwrap())
}

fn limits(workgroups: u32, bytes: u64) -> wgpu::Limits {
    wgpu::Limits {
        max_compute_workgroups_per_dimension: workgroups,
        max_storage_buffer_binding_size: bytes,
        max_buffer_size: bytes,
        ..wgpu::Limits::default()
    }
}

fn query(order: u32, p: f64) -> Query {
    let dice = Dice::new(Order::new(order).unwrap(), Probability::new(p).unwrap(), 3);
    Query::new(dice, Measures::PLAIN.with(Measure::Ones))
}

/// Starts just before indices carry into their high word.
fn range(keys: u64) -> IndexRange {
    IndexRange::new((1 << 32) - 70, keys).unwrap()
}

fn variant(order: u32, source: Source) -> Variant {
    Variant { order, source, form: Form::Shifts, ones: true, sinks_and_sources: false }
}

fn workload(device: &Device, query: &Query, wgsl: fn(Variant) -> String) -> Workload {
    let (dice, pairs) = (query.dice(), pairs(query.measures()));
    let variant = variant(dice.order().get(), source_of(dice.family()));
    let pilot = Reference.sample(query, range(16)).unwrap().tally;
    let mut parameters = Parameters::with_dice(dice);
    for (plane, &pair) in parameters.planes.iter_mut().zip(&pairs) {
        *plane = place_windows(pair, &pilot);
    }
    let workload = Workload {
        order: dice.order(),
        variant,
        pipelines: device.pipelines(variant, wgsl).unwrap(),
        pairs,
        parameters,
        base: dice.base().words().to_vec(),
        tallies: true,
        filter: None,
    };
    workload.with_filter(query.rows())
}

fn run(device: &Device, workload: &Workload, keys: u64) -> Result<Option<Outcome>, EngineError> {
    // Unlike `finish`, this keeps the device after a fault.
    Submission::start(device, workload, range(keys), &[]).read(device, workload)
}

fn expected(query: &Query, keys: u64) -> Result<Option<Outcome>, EngineError> {
    Reference.sample(query, range(keys)).map(Some)
}

#[test]
fn a_dispatch_takes_what_the_tightest_limit_allows() {
    let (usual, vast) = (limits(65_535, 1 << 32), limits(u32::MAX, u64::MAX));
    assert_eq!(dispatch_keys(variant(9, Source::Fair), &usual), 65_535 * 64);
    assert_eq!(dispatch_keys(variant(12, Source::Dice), &usual), 65_535);
    // A key of order 12 has 3 KiB, and keys are stored in sets of 64.
    assert_eq!(dispatch_keys(variant(12, Source::Dice), &limits(65_535, 128 << 20)), 43_648);
    assert_eq!(dispatch_keys(variant(12, Source::Given), &vast), 87_360);
    assert_eq!(dispatch_keys(variant(9, Source::Fair), &vast), 1 << 24);
    // Flips need as much again to work in, and a landscape of order 9 takes 16 invocations.
    assert_eq!(dispatch_keys(variant(12, Source::Flips), &vast), 43_648);
    assert_eq!(dispatch_keys(variant(9, Source::Landscape), &usual), 65_535 * 8);
}

#[test]
fn a_device_with_small_limits_splits_a_submission_and_loses_nothing() {
    let Some(device) = device(limits(75, 250_000)) else { return };
    // Memory bounds order 11, and workgroups the others. Some dispatches end in mid-workgroup.
    for (order, p, most, keys) in [(4, 0.9, 4800, 4990), (11, 0.5, 128, 259), (10, 0.9, 300, 601)] {
        let query = query(order, p).with_rows("cycles>0".parse().unwrap());
        let workload = workload(device, &query, Variant::wgsl);
        assert_eq!(workload.dispatch_keys(), most);
        assert!(run(device, &workload, keys) == expected(&query, keys), "order {order}");
    }
}

#[test]
fn submissions_in_flight_share_buffers_that_grow_under_them() {
    let Some(device) = device(limits(25, 1 << 20)) else { return };
    let work = [(10, 0.5, 1), (4, 0.5, 1025), (10, 0.9, 65), (10, 0.5, 263), (4, 0.5, 16)];
    let work = work.map(|(order, p, keys)| {
        let query = query(order, p).with_rows(Filter::EVERY_KEY);
        (workload(device, &query, Variant::wgsl), query, keys)
    });
    let start =
        |(workload, _, keys): &(_, _, _)| Submission::start(device, workload, range(*keys), &[]);
    let submissions = work.each_ref().map(start);
    for (submission, (workload, query, keys)) in submissions.iter().zip(&work).rev() {
        assert!(submission.finish(device, workload) == expected(query, *keys), "{keys} keys");
    }
}

/// The passes are dropped only after the same keys have been through the shared buffers, so what
/// lies there would give the right answer.
#[test]
fn a_dropped_pass_is_noticed_whatever_the_shared_buffers_hold() {
    let Some(device) = device(wgpu::Limits::default()) else { return };
    let small = Family::Landscape(Landscape::new(Order::new(4).unwrap(), 0.1).unwrap());
    for query in [query(10, 0.5), Query::new(Dice::of(small, 3), query(4, 0.5).measures())] {
        assert_dropped_passes_are_noticed(device, query.with_rows("cycles=0".parse().unwrap()));
    }
}

fn assert_dropped_passes_are_noticed(device: &Device, query: Query) {
    let whole = workload(device, &query, Variant::wgsl);
    let nothing = |_| {
        let pass = |name| format!("@compute @workgroup_size(1) fn {name}() {{}}");
        ["draw", "score", "tally", "keep"].map(pass).concat()
    };
    let idle = device.pipelines(variant(2, Source::Fair), nothing).unwrap().score;
    let passes = || whole.pipelines.clone();
    for pipelines in [
        Pipelines { draw: Some(idle.clone()), ..passes() },
        Pipelines { score: idle.clone(), ..passes() },
        Pipelines { draw: Some(idle.clone()), score: idle.clone(), ..passes() },
        Pipelines { tally: idle.clone(), ..passes() },
        Pipelines { keep: idle.clone(), ..passes() },
    ] {
        assert!(run(device, &whole, 20) == expected(&query, 20));
        let result = run(device, &Workload { pipelines, ..whole.clone() }, 20);
        assert_eq!(result, Err(failure("it counted 0 keys in a batch of 20")));
    }
}

#[test]
fn a_small_submission_has_small_results_and_a_large_one_fills_the_device() {
    let Some(device) = device(wgpu::Limits::default()) else { return };
    let query = query(2, 0.5);
    let workload = workload(device, &query, Variant::wgsl);
    let (_, words) = lay_out(&workload, range(16));
    assert!(words < 2 * starmaze_shaders::NEAR_BINS + 100, "{words}");

    // One key more, and each workgroup's share steps up.
    let keys = u64::from(TALLY_WORKGROUPS) * 1024;
    for (keys, workgroups) in [(keys, TALLY_WORKGROUPS), (keys + 1, TALLY_WORKGROUPS / 2 + 1)] {
        assert_eq!(lay_out(&workload, range(keys)).0[0].tally_workgroups(), workgroups);
        assert!(run(device, &workload, keys) == expected(&query, keys), "{keys} keys");
    }
}

#[test]
fn the_parameters_have_the_layout_that_the_shaders_read() {
    macro_rules! offsets {
        ($($field:ident)*) => { [$((stringify!($field), std::mem::offset_of!(Parameters, $field))),*] };
    }
    let host = offsets!(seed first keys keys_before threshold certain block_starts block_ones
        witnesses_at outliers_at outlier_room rows_at row_room zero windows_at serial planes tally_keys
        tag picks span_digits has_condition gap_count gaps);

    let module = wgpu::naga::front::wgsl::parse_str(&variant(2, Source::Fair).wgsl()).unwrap();
    let (_, parameters) =
        module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Parameters")).unwrap();
    let wgpu::naga::TypeInner::Struct { members, .. } = &parameters.inner else {
        panic!("{parameters:?}")
    };
    let shader =
        members.iter().map(|field| (field.name.as_deref().unwrap(), field.offset as usize));
    assert_eq!(
        shader.collect::<Vec<_>>(),
        [&host[..], &[("base", size_of::<Parameters>())]].concat()
    );
}
