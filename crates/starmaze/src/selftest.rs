//! Known answers for any engine. Those in `data/` were computed apart from this program.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use starmaze_core::{
    Block, Dice, Engine, IndexRange, Key, KeyBatch, Measure, Measures, Order, Probability, Query,
    Reference, Tally,
};
use starmaze_puzzle::parse_key;
use starmaze_sampler::Plan;

use crate::machine::Candidate;

type Check = fn(&mut dyn Engine) -> Result<()>;

const CHECKS: [(&str, Check); 5] = [
    ("the key stream's known keys", stream_vectors),
    ("the known keys with flips or a slope", family_vectors),
    ("Cartan's named keys", catalogue),
    ("Cartan's table of all 4096 cubes", all_cubes),
    ("the reference's tallies at orders 2 to 12", agreement),
];

/// Each check's name and what it found wrong, one at a time, since shaders can take a while to compile.
pub(crate) fn run(
    candidate: &mut Candidate,
) -> impl Iterator<Item = (&'static str, Result<(), String>)> {
    CHECKS.into_iter().map(|(name, check)| {
        let result = match &mut candidate.engine {
            Ok(engine) => check(engine.as_mut()),
            Err(unopened) => Err(unopened.clone().into()),
        };
        (name, result.map_err(|problem| format!("{problem:#}")))
    })
}

#[derive(Deserialize)]
struct StreamVector {
    order: u32,
    p: f64,
    threshold: u64,
    seed: u64,
    index: u64,
    base: String,
    block: u32,
    coverage: u32,
    cycles: u32,
    key: String,
}

fn stream_vectors(engine: &mut dyn Engine) -> Result<()> {
    let file = include_bytes!("../data/stream-vectors.csv").as_slice();
    for (line, vector) in (2..).zip(csv::Reader::from_reader(file).deserialize()) {
        let known: StreamVector = vector?;
        let dice = Dice::new(Order::new(known.order)?, Probability::new(known.p)?, known.seed)
            .with_base(parse_key(&known.base)?)?
            .with_block(Block::new(known.block)?);
        let is_same_key = dice.p().threshold() == known.threshold
            && dice.key(known.index).to_string() == known.key;
        ensure!(is_same_key, "the vector on line {line} gives another key");
        let outcome =
            engine.sample(&Query::new(dice, Measures::PLAIN), IndexRange::new(known.index, 1)?)?;
        ensure!(
            outcome.tally.joint().eq([(known.coverage, known.cycles, 1)]),
            "the vector on line {line} scores wrong"
        );
    }
    Ok(())
}

#[derive(Deserialize)]
struct FamilyVector {
    order: u32,
    family: String,
    value: f64,
    seed: u64,
    index: u64,
    base: Option<String>,
    coverage: u32,
    cycles: u32,
    key: String,
}

fn family_vectors(engine: &mut dyn Engine) -> Result<()> {
    let file = include_bytes!("../data/family-vectors.csv").as_slice();
    for (line, vector) in (2..).zip(csv::Reader::from_reader(file).deserialize()) {
        let (known, mut plan): (FamilyVector, _) = (vector?, Plan::default());
        (plan.orders, plan.seed) = (vec![Order::new(known.order)?], Some(known.seed));
        plan.base = known.base.as_deref().map(parse_key).transpose()?;
        match known.family.as_str() {
            "flips" => plan.flips = vec![known.value as u32],
            "flips_per_cell" => plan.flips_per_cell = vec![known.value as u32],
            "slope" => plan.slopes = vec![known.value],
            other => bail!("there is no family called {other}"),
        }
        let query = &plan.check()?.study().queries()[0];
        let key = query.dice().key(known.index).to_string();
        ensure!(key == known.key, "the vector on line {line} gives another key");
        let outcome = engine.sample(query, IndexRange::new(known.index, 1)?)?;
        ensure!(
            outcome.tally.joint().eq([(known.coverage, known.cycles, 1)]),
            "the vector on line {line} scores wrong"
        );
        // One key leaves all the other lanes untried.
        let range = IndexRange::new((1 << 32) - 40, 80)?;
        let agrees = engine.sample(query, range)? == Reference.sample(query, range)?;
        ensure!(agrees, "{} differs from the reference", query.dice().family());
    }
    Ok(())
}

#[derive(Deserialize)]
struct NamedKey {
    name: String,
    coverage: u32,
    cycles: u32,
    sinks: u32,
    sources: u32,
    key: String,
}

fn catalogue(engine: &mut dyn Engine) -> Result<()> {
    let measures: Measures = [Measure::Sinks, Measure::Sources].into_iter().collect();
    for entry in
        csv::Reader::from_reader(include_bytes!("../data/catalogue.csv").as_slice()).deserialize()
    {
        let known: NamedKey = entry?;
        let key: Key = known.key.parse()?;
        let mut batch = KeyBatch::new(key.order());
        batch.push(&key);
        let scores = engine.evaluate(&batch, measures)?;
        let found: Vec<_> =
            scores.iter().flat_map(|score| measures.iter().map(|measure| score[measure])).collect();
        ensure!(
            found == [known.coverage, known.cycles, known.sinks, known.sources],
            "{} scores {found:?}",
            known.name
        );
    }
    Ok(())
}

fn all_cubes(engine: &mut dyn Engine) -> Result<()> {
    let table: [(Measure, &[(u32, u64)]); 3] = [
        (Measure::Coverage, &[(2, 8), (4, 424), (5, 256), (6, 2592), (8, 816)]),
        (Measure::Cycles, &[(0, 1894), (1, 1416), (2, 708), (3, 72), (4, 6)]),
        (Measure::Sinks, &[(0, 962), (1, 2232), (2, 844), (3, 56), (4, 2)]),
    ];
    let measures = Measures::PLAIN.with(Measure::Sinks);
    let mut cubes = KeyBatch::new(Order::new(3)?);
    (0..4096).for_each(|word| cubes.push(&Key::from_words(cubes.order(), vec![word])));
    let mut tally = Tally::default();
    (0..)
        .zip(engine.evaluate(&cubes, measures)?)
        .for_each(|(index, score)| tally.add_key(index, &score, measures));
    for (measure, expected) in table {
        let found: Vec<_> = tally.histogram(measure).into_iter().collect();
        ensure!(found == expected, "the counts by {measure} are {found:?}");
    }
    Ok(())
}

fn agreement(engine: &mut dyn Engine) -> Result<()> {
    for order in Order::all().filter(|order| (2..=12).contains(&order.get())) {
        // More keys than a batch of the widest kernel, with indices that carry into their high word.
        let range = IndexRange::new((1 << 32) - 40, if order.get() <= 10 { 600 } else { 80 })?;
        for p in [0.5, 0.9] {
            let query = Query::new(Dice::new(order, Probability::new(p)?, 2), Measures::PLAIN);
            ensure!(
                engine.sample(&query, range)? == Reference.sample(&query, range)?,
                "order {order}, p = {p} differs"
            );
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use starmaze_core::{EngineError, EngineInfo, Outcome, Score};

    use super::*;

    /// Takes the wrong keys when sampling, and finds one cycle too many in given ones.
    struct Askew;

    impl Engine for Askew {
        fn info(&self) -> EngineInfo {
            Reference.info()
        }

        fn check(&self, _: Order, _: Measures) -> Result<(), EngineError> {
            Ok(())
        }

        fn sample(&mut self, query: &Query, range: IndexRange) -> Result<Outcome, EngineError> {
            Reference.sample(query, IndexRange::starting_at(range.first() + 1).take(range.count()))
        }

        fn evaluate(
            &mut self,
            keys: &KeyBatch,
            measures: Measures,
        ) -> Result<Vec<Score>, EngineError> {
            let mut scores = Reference.evaluate(keys, measures)?;
            scores[0][Measure::Cycles] += 1;
            Ok(scores)
        }
    }

    #[test]
    fn every_check_can_fail() {
        for (name, check) in CHECKS {
            assert!(check(&mut Askew).is_err(), "{name}");
        }
    }
}
