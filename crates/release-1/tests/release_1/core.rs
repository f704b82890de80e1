//! `starmaze-core`.

use starmaze_core::{
    Block, Dice, Engine, EngineError, EngineInfo, Extremes, Filter, Histogram, IndexRange,
    InputError, Key, Measure, Measures, Order, Probability, Reference, STREAM_VERSION, Score,
    Tally, Witness,
};
use starmaze_study::Engines;

use crate::{Outcome, cube, order, run_small_plan, small_plan};

#[test]
fn orders() -> Outcome {
    let nine = Order::new(9)?;
    assert_eq!((nine.get(), nine.corners(), nine.to_string()), (9, 512, "9".into()));
    assert_eq!((nine.edges_per_dimension(), nine.digits()), (256, 2304));
    assert_eq!((nine.faces(), nine.max_cycles()), (4608, 2560));
    assert!(order(3) < order(20));
    assert!(Order::all().map(Order::get).eq(1..=Order::MAX));
    assert_eq!(Order::new(0), Err(InputError::Order(0)));
    Ok(())
}

#[test]
fn keys() {
    let digits = b"011001010011".map(|digit| digit == b'1');
    let mut given = digits.into_iter();
    let key = Key::from_fn(order(3), |_: usize| given.next().unwrap());
    assert_eq!((&key, key.order(), key.to_string()), (&cube(), order(3), "3:0x653".into()));
    assert_eq!(key.digits().len(), 12);
    assert!(key.digits().rev().eq(digits.into_iter().rev()));
    assert_eq!(key.patterns(), [0, 3, 7, 4, 5, 6, 2, 1]);
    assert_eq!(Key::zeros(order(2)).patterns(), [0, 1, 2, 3]);
    assert_eq!("1619".parse::<Key>(), Err(InputError::KeyText));
}

#[test]
fn measures_and_scores() {
    let known = [
        (Measure::Coverage, "coverage", 8),
        (Measure::Cycles, "cycles", 1),
        (Measure::Ones, "ones", 6),
        (Measure::Sinks, "sinks", 1),
        (Measure::Sources, "sources", 1),
        (Measure::Components, "components", 3),
        (Measure::Traps, "traps", 0),
        (Measure::Acyclic, "acyclic", 0),
        (Measure::Uso, "uso", 0),
    ];
    let score = Score::of(&cube(), Measures::ALL);
    for (measure, name, value) in known {
        assert_eq!((measure.name(), measure.to_string()), (name, name.into()));
        assert_eq!((name.parse(), score[measure]), (Ok(measure), value));
    }
    assert!(known.is_sorted_by_key(|(measure, ..)| measure));
    assert_eq!("size".parse::<Measure>(), Err(InputError::Measure("size".into())));

    let some = Measures::PLAIN.with(Measure::Sinks);
    assert!(some.iter().eq([Measure::Coverage, Measure::Cycles, Measure::Sinks]));
    assert_eq!(some, [Measure::Sinks].into_iter().collect());
    assert!(some.contains(Measure::Sinks) && !some.contains(Measure::Ones));
    assert_eq!(Score::of(&cube(), some)[Measure::Ones], 0);
    assert_eq!(Score::default()[Measure::Coverage], 0);
}

#[test]
fn filters() -> Outcome {
    let score = Score::of(&cube(), Measures::ALL);
    let filter: Filter = "sinks = 1 and coverage>=8".parse()?;
    assert_eq!(filter.to_string(), "coverage>=8 and sinks=1");
    assert!(filter.keeps(&score) && !filter.keeps(&Score::default()));
    assert!(Filter::EVERY_KEY.keeps(&Score::default()));
    assert_eq!("sinks".parse::<Filter>(), Err(InputError::Comparison("sinks".into())));
    Ok(())
}

#[test]
fn dice() -> Outcome {
    let score = Score::of(&Dice::new(order(9), Probability::FAIR, 1).key(0), Measures::PLAIN);
    assert_eq!((STREAM_VERSION, score[Measure::Coverage], score[Measure::Cycles]), (1, 323, 587));

    let (p, block) = (Probability::new(0.25)?, Block::new(2)?);
    assert_eq!((p.get(), p.to_string()), (0.25, "0.25".into()));
    assert!(p < Probability::FAIR);
    assert_eq!((Block::ONE.get(), block.get()), (1, 2));
    let dice = Dice::new(order(3), p, 7).with_base(cube())?.with_block(block);
    assert_eq!((dice.order(), dice.p(), dice.seed()), (order(3), p, 7));
    assert_eq!((dice.base(), dice.block()), (&cube(), block));
    assert_eq!(dice.key(1).to_string(), "3:0x563");

    assert_eq!(Probability::new(2.0), Err(InputError::Probability(2.0)));
    assert_eq!(Probability::new(1e-12), Err(InputError::ProbabilityTooFine(1e-12)));
    assert_eq!(Block::new(3), Err(InputError::Block(3)));
    let mismatch = InputError::BaseOrder { base: order(4), order: order(3) };
    assert_eq!(dice.with_base(Key::zeros(order(4))), Err(mismatch));
    Ok(())
}

#[test]
fn index_ranges() -> Outcome {
    let range = IndexRange::new(10, 5)?;
    assert_eq!((range.first(), range.last(), range.count(), range.indices()), (10, 14, 5, 10..=14));
    assert!(range < IndexRange::new(11, 1)?);
    assert_eq!(IndexRange::new(0, 0), Err(InputError::EmptyRange));
    let overflow = InputError::RangeOverflow { first: u64::MAX, count: 2 };
    assert_eq!(IndexRange::new(u64::MAX, 2), Err(overflow));
    Ok(())
}

#[test]
fn the_reference_fills_a_tally() {
    let engine: Box<dyn Engine> = Box::new(Reference);
    assert!(engine.info().to_string().starts_with("reference"));

    let study = run_small_plan(Engines::only(Reference));
    let tally = study.points()[0].tally();
    let dice = Dice::new(order(4), Probability::FAIR, 1);
    let coverage = |index| Score::of(&dice.key(index), Measures::PLAIN)[Measure::Coverage];
    let mut histogram = Histogram::new();
    for (coverage, _cycles, keys) in tally.joint() {
        *histogram.entry(coverage).or_default() += keys;
    }
    assert_eq!(histogram, tally.histogram(Measure::Coverage));
    let first_with = |value| {
        let index = (0..small_plan().keys).find(|&index| coverage(index) == value).unwrap();
        Witness { value, index }
    };
    let Extremes { min, max, .. } = tally.extremes(Measure::Coverage).unwrap();
    assert_eq!([min, max], [8, 14].map(first_with));

    let mut sum = Tally::default();
    assert_eq!(sum.extremes(Measure::Coverage), None);
    sum.add(tally);
    sum.add(tally);
    assert_eq!((sum.keys(), sum.joint().len()), (400, tally.joint().len()));
}

mod types {
    use std::collections::BTreeMap;
    use std::error::Error;
    use std::fmt::Debug;
    use std::fmt::Display;
    use std::hash::Hash;
    use std::ops::Index;
    use std::ops::RangeInclusive;
    use std::str::FromStr;

    use super::*;
    use crate::Plain;

    const _: Block = Block::ONE;
    const _: fn(u32) -> Result<Block, InputError> = Block::new;
    const _: fn(Block) -> u32 = Block::get;
    implements!(Block: Plain + Copy + Debug + Eq);

    const _: fn(Order, Probability, u64) -> Dice = Dice::new;
    const _: fn(Dice, Key) -> Result<Dice, InputError> = Dice::with_base;
    const _: fn(Dice, Block) -> Dice = Dice::with_block;
    const _: fn(&Dice, u64) -> Key = Dice::key;
    const _: fn(&Dice) -> Order = Dice::order;
    const _: fn(&Dice) -> Probability = Dice::p;
    const _: fn(&Dice) -> u64 = Dice::seed;
    const _: fn(&Dice) -> &Key = Dice::base;
    const _: fn(&Dice) -> Block = Dice::block;
    implements!(Dice: Plain + Clone + Debug + PartialEq);

    const _: Probability = Probability::FAIR;
    const _: fn(f64) -> Result<Probability, InputError> = Probability::new;
    const _: fn(Probability) -> f64 = Probability::get;
    implements!(Probability: Plain + Copy + Debug + PartialEq + PartialOrd + Display);

    implements!(Box<dyn Engine>: Send);
    const _: fn(&(dyn Engine + 'static)) -> EngineInfo = Engine::info;

    implements!(EngineInfo: Plain + Clone + Debug + Eq + Display);

    const _: fn(&'static str, u32, u32, Order) -> EngineError =
        |backend, min, max, order| EngineError::Order { backend, min, max, order };
    const _: fn(Measure) -> EngineError = EngineError::Measure;
    const _: fn(String) -> EngineError = EngineError::Device;
    const _: fn(String) -> EngineError = EngineError::WrongAnswer;
    implements!(EngineError: Plain + Clone + PartialEq + Error);

    const _: fn(u32) -> InputError = InputError::Order;
    const _: fn(f64) -> InputError = InputError::Probability;
    const _: fn(f64) -> InputError = InputError::ProbabilityTooFine;
    const _: fn(u32) -> InputError = InputError::Block;
    const _: fn(Order, Order) -> InputError = |base, order| InputError::BaseOrder { base, order };
    const _: InputError = InputError::KeyText;
    const _: InputError = InputError::EmptyRange;
    const _: fn(u64, u64) -> InputError = |first, count| InputError::RangeOverflow { first, count };
    const _: fn(String) -> InputError = InputError::Measure;
    const _: fn(String) -> InputError = InputError::Comparison;
    implements!(InputError: Plain + Clone + PartialEq + Error);

    const _: Filter = Filter::EVERY_KEY;
    const _: fn(&Filter, &Score) -> bool = Filter::keeps;
    implements!(Filter: Plain + Clone + Debug + Eq + FromStr<Err = InputError> + Display);

    const _: fn(Order) -> Key = Key::zeros;
    const _: fn(Order, &mut dyn FnMut(usize) -> bool) -> Key =
        |order, digit| Key::from_fn(order, digit);
    const _: fn(&Key) -> Order = Key::order;
    const _: fn(&Key) -> Option<bool> = |key| Key::digits(key).next_back();
    const _: fn(&Key) -> Vec<u32> = Key::patterns;
    implements!(Key: Plain + Clone + Eq + Hash + Display + FromStr<Err = InputError> + Debug);

    const _: Measure = Measure::Coverage;
    const _: Measure = Measure::Cycles;
    const _: Measure = Measure::Ones;
    const _: Measure = Measure::Sinks;
    const _: Measure = Measure::Sources;
    const _: Measure = Measure::Components;
    const _: Measure = Measure::Traps;
    const _: Measure = Measure::Acyclic;
    const _: Measure = Measure::Uso;
    const _: fn(Measure) -> &'static str = Measure::name;
    implements!(Measure: Plain + Copy + Debug + Ord + Hash + Display + FromStr<Err = InputError>);

    const _: Measures = Measures::PLAIN;
    const _: Measures = Measures::ALL;
    const _: fn(Measures, Measure) -> Measures = Measures::with;
    const _: fn(Measures, Measure) -> bool = Measures::contains;
    const _: fn(Measures) -> Option<Measure> = |set| Measures::iter(set).clone().next();
    implements!(Measures: Plain + Copy + Debug + Eq + Hash + FromIterator<Measure>);

    const _: fn(&Key, Measures) -> Score = Score::of;
    implements!(Score: Plain + Copy + Debug + Default + Eq + Index<Measure, Output = u32>);

    const _: u32 = Order::MAX;
    const _: fn(u32) -> Result<Order, InputError> = Order::new;
    const _: fn() -> Option<Order> = || Order::all().next();
    const _: fn(Order) -> u32 = Order::get;
    const _: fn(Order) -> u32 = Order::corners;
    const _: fn(Order) -> usize = Order::edges_per_dimension;
    const _: fn(Order) -> usize = Order::digits;
    const _: fn(Order) -> u32 = Order::faces;
    const _: fn(Order) -> u32 = Order::max_cycles;
    implements!(Order: Plain + Copy + Debug + Ord + Hash + Display);

    const _: fn(u64, u64) -> Result<IndexRange, InputError> = IndexRange::new;
    const _: fn(IndexRange) -> u64 = IndexRange::first;
    const _: fn(IndexRange) -> u64 = IndexRange::last;
    const _: fn(IndexRange) -> u64 = IndexRange::count;
    const _: fn(IndexRange) -> RangeInclusive<u64> = IndexRange::indices;
    implements!(IndexRange: Plain + Copy + Debug + Ord);

    implements!(Reference: Plain + Copy + Debug + Default + Engine);

    const _: u32 = STREAM_VERSION;

    const _: fn(Extremes) -> Witness = |it| it.min;
    const _: fn(Extremes) -> Witness = |it| it.max;
    implements!(Extremes: Plain + Copy + Debug + Eq);

    const _: fn(Histogram) -> BTreeMap<u32, u64> = |histogram| histogram;

    const _: fn(&mut Tally, &Tally) = Tally::add;
    const _: fn(&Tally) -> u64 = Tally::keys;
    const _: fn(&Tally) -> Option<(u32, u32, u64)> = |tally| Tally::joint(tally).next();
    const _: fn(&Tally, Measure) -> Histogram = Tally::histogram;
    const _: fn(&Tally, Measure) -> Option<Extremes> = Tally::extremes;
    implements!(Tally: Plain + Clone + Debug + Default + Eq);

    const _: fn(Witness) -> u32 = |it| it.value;
    const _: fn(Witness) -> u64 = |it| it.index;
    implements!(Witness: Plain + Copy + Debug + Eq);
}
