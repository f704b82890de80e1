//! Whether two studies could share one law. `docs/statistics.md` explains the test.

mod chi_square;

use std::collections::HashMap;

use starmaze_core::{IndexRange, Measure, Order};
use starmaze_study::RefusalKind;

use self::chi_square::ChiSquare;
use crate::error::{Error, Result};
use crate::finished::Finished;
use crate::law::Law;

/// What the keys of two points have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dependence {
    /// They have no random words in common, so the test holds.
    Independent,
    /// They are the very same keys.
    Identical,
    /// Some of their keys come from the same random words, so the test does not hold.
    SharedCoins,
}

/// One measure at a point of each study.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LawTest {
    /// Each point's order, and the name and value of its parameter.
    pub points: [(Order, &'static str, f64); 2],
    /// What was compared.
    pub measure: Measure,
    /// Whether the test holds.
    pub dependence: Dependence,
    /// Pearson's statistic. It is infinite if the counts cannot have one law.
    pub chi_square: f64,
    /// One less than the number of pooled bins, or 0 where there was no test to make.
    pub degrees_of_freedom: usize,
    /// The chance of so large a statistic under one law.
    pub p_value: f64,
    /// The second mean less the first.
    pub difference: f64,
    /// The standard error of that, unless the points share coins or have too few keys.
    pub se: Option<f64>,
}

/// Tests each measure at each point that two samples or censuses have in common. If each has one
/// point, those are compared, whatever they are.
pub fn compare(first: &Finished, second: &Finished) -> Result<Vec<LawTest>> {
    let [ours, theirs] = [first, second].map(Law::all_of);
    if ours.is_empty() || theirs.is_empty() {
        let message = "a walk has estimates and no counts; compare samples or censuses";
        return Err(Error::refused(RefusalKind::OtherStudy, message));
    }
    let place = |law: &Law| (law.family.parameter().0, law.family.place());
    let by_place: HashMap<_, _> = theirs.iter().map(|law| (place(law), law)).collect();
    let pairs: Vec<_> = match (&ours[..], &theirs[..]) {
        ([a], [b]) => vec![[a, b]],
        _ => ours.iter().filter_map(|a| Some([a, by_place.get(&place(a))?])).collect(),
    };
    if pairs.is_empty() {
        let message = "the studies have no point in common; compare two with the same orders and parameters, or two of one point each";
        return Err(Error::refused(RefusalKind::OtherStudy, message));
    }
    let mut measures = ours[0].measures();
    measures.retain(|measure| theirs[0].measures().contains(measure));
    Ok(pairs
        .iter()
        .flat_map(|&pair| measures.iter().filter_map(move |&measure| test(pair, measure)))
        .collect())
}

fn test(laws: [&Law; 2], measure: Measure) -> Option<LawTest> {
    let ([a, b], dependence) = (laws.map(|law| law.histogram(measure)), dependence(laws));
    let is_certain = dependence == Dependence::Identical || !laws.iter().any(|law| law.is_sample());
    let test = match is_certain {
        true if a == b => ChiSquare::EQUAL,
        true => ChiSquare::IMPOSSIBLE,
        false => ChiSquare::of([(&a, laws[0].is_sample()), (&b, laws[1].is_sample())]),
    };
    let [(first, first_se), (second, second_se)] = [laws[0].mean(measure)?, laws[1].mean(measure)?];
    let se = match dependence {
        Dependence::Independent => first_se.zip(second_se).map(|(a, b)| libm::hypot(a, b)),
        Dependence::Identical => Some(0.0),
        Dependence::SharedCoins => None,
    };
    Some(LawTest {
        points: laws
            .map(|law| (law.family.order(), law.family.parameter().0, law.family.parameter().1)),
        measure,
        dependence,
        chi_square: test.statistic,
        degrees_of_freedom: test.degrees_of_freedom,
        p_value: test.p_value,
        difference: second - first,
        se,
    })
}

/// A base or a block changes the keys, but not the random words behind them.
fn dependence([a, b]: [&Law; 2]) -> Dependence {
    let ((seed, ours), (other_seed, theirs)) = match (a.drawn(), b.drawn()) {
        (Some(ours), Some(theirs)) => (ours, theirs),
        (None, None) if a.family == b.family => return Dependence::Identical,
        _ => return Dependence::Independent,
    };
    let stream = |law: &Law| (law.family.place(), law.family.stream_words());
    let meets =
        |a: &IndexRange| theirs.iter().any(|b| a.first() <= b.last() && b.first() <= a.last());
    if seed != other_seed || stream(a) != stream(b) || !ours.iter().any(meets) {
        Dependence::Independent
    } else if ours == theirs && a.family.fixed_settings() == b.family.fixed_settings() {
        Dependence::Identical
    } else {
        Dependence::SharedCoins
    }
}
