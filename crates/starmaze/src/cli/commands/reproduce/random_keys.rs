//! The experiments that Cartan drew at random. His keys are lost, so his figures are held against
//! many keys from the same dice.

use anyhow::{Context, Result};
use starmaze_core::{
    Block, Dice, Engine, IndexRange, Measure, Measures, Order, Probability, Query,
};
use starmaze_puzzle::parse_key;
use starmaze_sampler::{exact_mean, exact_sd};

use super::claim::Claim;
use super::spread::Spread;

pub(super) const SEED: u64 = 1;
pub(super) const KEYS: u64 = 1_000_000;
/// The median of the highest of 100 normal draws: the normal quantile of 2^-0.01.
const HIGHEST_OF_100: f64 = 2.462;

pub(super) fn claims(engine: &mut dyn Engine) -> Result<Vec<Claim>> {
    let order = Order::new(9)?;
    let mut sample = |name: &'static str, dice| -> Result<_> {
        let query = Query::new(dice, Measures::PLAIN);
        let tally = engine.sample(&query, IndexRange::new(0, KEYS)?)?.tally;
        let spread = |measure: Measure, whole| {
            Spread::new(format!("{name}: {measure}"), tally.histogram(measure), whole)
                .context("the engine counted too few keys")
        };
        Ok((
            spread(Measure::Coverage, order.corners())?,
            spread(Measure::Cycles, order.max_cycles())?,
        ))
    };
    let fair = Dice::new(order, Probability::FAIR, SEED);
    let loaded = Dice::new(order, Probability::new(0.9)?, SEED);
    let quartets = fair.clone().with_base(parse_key("repeat:9:0110")?)?.with_block(Block::new(4)?);

    let (coverage, cycles) = sample("50-percent-ones", fair.clone())?;
    let mut claims = vec![coverage.draw(318), cycles.draw(537), coverage.band_of(100, 60, 67)];
    claims.push(band_by_theory(&fair).context("theory has no mean or sd for fair dice")?);
    let (coverage, cycles) = sample("90-percent-ones", loaded)?;
    claims.extend([coverage.draw(395), cycles.draw(95), coverage.band_of(50, 73, 83)]);
    let (coverage, cycles) = sample("0110-or-1001", quartets)?;
    claims.extend([
        coverage.draw(200),
        cycles.draw(952),
        coverage.band(37, 41),
        cycles.band(32, 39),
    ]);
    Ok(claims)
}

/// Cartan guessed at why his band is so narrow. It needs no sample, and no more than two numbers.
fn band_by_theory(fair: &Dice) -> Option<Claim> {
    let mean = exact_mean(Measure::Coverage, fair.family())?;
    let sd = exact_sd(Measure::Coverage, fair.family())?;
    let [low, high] = [-HIGHEST_OF_100, HIGHEST_OF_100].map(|z| mean + z * sd);
    let percent = |coverage: f64| 100.0 * coverage / f64::from(fair.order().corners());
    let ours = format!("{:.0}-{:.0}%", percent(low), percent(high));
    Some(Claim::exact("50-percent-ones: that band, by theory", "60-67%", ours).with_note(format!(
        "The exact mean {mean:.3} and exact sd {sd:.5} explain it in full: 100 keys typically reach {HIGHEST_OF_100:.2} sd each way, {low:.0} to {high:.0}."
    )))
}
