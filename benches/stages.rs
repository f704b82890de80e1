//! Each stage of the CPU engine, and the whole, on one thread.
//!
//! `cargo bench -p starmaze-benches -- order9/avx2` runs one group.

use criterion::{Criterion, Throughput};
use starmaze_core::{Dice, Engine, IndexRange, Measure, Measures, Order, Probability, Query};
use starmaze_cpu::stages::Stages;
use starmaze_cpu::{CpuEngine, Simd};

fn stages(criterion: &mut Criterion, order: Order, simd: Simd) {
    let query = |p| Query::new(Dice::new(order, Probability::new(p).unwrap(), 1), Measures::PLAIN);
    let (fair, loaded) = (query(0.5), query(0.9));
    let (mut batch, mut loaded_batch) = (Stages::new(simd, &fair), Stages::new(simd, &loaded));

    let mut group = criterion.benchmark_group(format!("order{order}/{simd}"));
    group.throughput(Throughput::Elements(batch.keys()));
    group.bench_function("stream", |bencher| bencher.iter(|| batch.stream()));
    group.bench_function("loaded-stream", |bencher| bencher.iter(|| loaded_batch.stream()));
    for measure in [Measure::Cycles, Measure::Coverage] {
        group.bench_function(measure.name(), |bencher| bencher.iter(|| batch.measure(measure)));
    }
    group.bench_function("tally", |bencher| bencher.iter(|| batch.tally()));

    let mut engine = CpuEngine::new(Some(simd), Some(1)).unwrap();
    let range =
        IndexRange::new(0, ((1 << 28) / order.effort()).next_multiple_of(batch.keys())).unwrap();
    group.throughput(Throughput::Elements(range.count()));
    group.bench_function("whole", |bencher| bencher.iter(|| engine.sample(&fair, range)));
    group.finish();
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    // These orders reach every kernel.
    for order in [5, 9, 14, 17].map(|n| Order::new(n).unwrap()) {
        Simd::available().for_each(|simd| stages(&mut criterion, order, simd));
    }
    criterion.final_summary();
}
