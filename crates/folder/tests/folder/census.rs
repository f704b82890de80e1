//! The census, against brute force and against published counts.

use starmaze_core::{Key, Measure, Measures, Order, Score, Tally};
use starmaze_sampler::Study;

use crate::support::*;

pub(crate) fn census(orders: &[u32], measures: Measures) -> Study {
    let orders: Vec<_> = orders.iter().map(|&n| Order::new(n).unwrap()).collect();
    let folder = tempfile::tempdir().unwrap();
    run_census(folder.path(), &orders, measures);
    verify(folder.path()).unwrap()
}

#[test]
fn symmetry_gives_the_counts_and_the_witnesses_of_brute_force() {
    for point in census(&[1, 2, 3], Measures::ALL).points() {
        let (digits, mut tally) = (point.order().digits(), Tally::default());
        for number in 0..1u64 << digits {
            let key = Key::from_fn(point.order(), |j| number >> (digits - 1 - j) & 1 == 1);
            tally.add_key(number, &Score::of(&key, Measures::ALL), Measures::ALL);
        }
        assert_eq!(point.tally(), &tally, "{point}");
    }
}

#[test]
fn acyclic_and_unique_sink_keys_number_as_published() {
    let study = census(&[3, 4], [Measure::Acyclic, Measure::Uso].into_iter().collect());
    let count =
        |point: usize, measure, value| study.points()[point].tally().histogram(measure)[&value];
    assert_eq!([count(0, Measure::Acyclic, 1), count(0, Measure::Uso, 1)], [1862, 744]);
    // The first is in OEIS A334247.
    assert_eq!(
        [count(1, Measure::Acyclic, 1), count(1, Measure::Uso, 1)],
        [193_270_310, 5_541_744]
    );
    assert_eq!(count(1, Measure::Coverage, 2), 16);

    let order_4 = &study.points()[1];
    for measure in Measures::PLAIN.iter() {
        let (mean, exact) = (
            study.summary(order_4, measure).unwrap().mean,
            study.exact_mean(order_4, measure).unwrap(),
        );
        assert!((mean - exact).abs() < 1e-13, "{measure}: {mean} against {exact}");
    }
    assert_eq!(
        census(&[3], Measures::ALL).points()[0].tally().histogram(Measure::Components)[&1],
        426
    );
}
