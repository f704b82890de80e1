//! The graph measures against petgraph, and the unique-sink shortcut against its definition.

use petgraph::algo::{is_cyclic_directed, tarjan_scc};
use petgraph::graph::DiGraph;
use starmaze_core::{Dice, Key, Measure, Measures, Order, Probability, Score};

/// Seeded keys from nearly neutral, where components abound, to fair.
fn varied_keys() -> impl Iterator<Item = Key> {
    Order::all().take(7).flat_map(|order| {
        [0.01, 0.05, 0.15, 0.3, 0.5].into_iter().flat_map(move |p| {
            let dice = Dice::new(order, Probability::new(p).unwrap(), 2026);
            (0..120).map(move |index| dice.key(index))
        })
    })
}

fn graph_of(key: &Key) -> DiGraph<(), ()> {
    let dimensions = key.order().get();
    DiGraph::from_edges((0..).zip(key.patterns()).flat_map(|(corner, pattern): (u32, u32)| {
        let open = (0..dimensions).filter(move |d| pattern >> d & 1 == 1);
        open.map(move |d| (corner, corner ^ 1 << d))
    }))
}

#[test]
fn components_traps_and_acyclic_agree_with_petgraph() {
    let mut keys_with_traps = 0;
    for key in varied_keys() {
        let graph = graph_of(&key);
        let components = tarjan_scc(&graph);
        let traps = components.iter().filter(|corners| {
            let mut onward = corners.iter().flat_map(|&corner| graph.neighbors(corner));
            corners.len() > 1 && onward.all(|next| corners.contains(&next))
        });
        let score = Score::of(&key, Measures::ALL);
        assert_eq!(score[Measure::Components] as usize, components.len(), "{key}");
        assert_eq!(score[Measure::Traps] as usize, traps.count(), "{key}");
        assert_eq!(score[Measure::Acyclic] == 0, is_cyclic_directed(&graph), "{key}");
        keys_with_traps += score[Measure::Traps].min(1);
    }
    assert!(keys_with_traps > 100, "too few traps to mean much: {keys_with_traps}");
}

#[test]
fn uso_means_one_sink_in_every_subcube() {
    for key in varied_keys().filter(|key| key.order().get() <= 6) {
        let patterns = key.patterns();
        let corners = || 0..key.order().corners();
        let one_sink = |span: u32, low: u32| {
            let inside = corners().filter(|corner| corner & !span == low);
            inside.filter(|&corner| patterns[corner as usize] & span == 0).count() == 1
        };
        let expected = corners()
            .all(|span| corners().filter(|low| low & span == 0).all(|low| one_sink(span, low)));
        assert_eq!(Score::of(&key, Measures::ALL)[Measure::Uso] == 1, expected, "{key}");
    }
}
