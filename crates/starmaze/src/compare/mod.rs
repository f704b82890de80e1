//! Whether two studies could share one law. `docs/statistics.md` explains the test.

mod chi_square;
mod tail;

use std::collections::HashMap;
use std::f64::consts::LN_10;

use num_rational::Ratio;
use starmaze_core::job::{Error, RefusalKind, Result};
use starmaze_core::{Filter, IndexRange, Measure, Order};
use starmaze_folder::Finished;
use starmaze_sampler::Law;

pub use self::chi_square::Aspect;
use self::chi_square::ChiSquare;

/// What the keys of two points have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dependence {
    /// The points have no random words in common.
    Independent,
    /// The points have the very same keys.
    Identical,
    /// Some of their keys come from the same random words. The test allows for the worst that this
    /// could do, so it is less sensitive.
    SharedCoins,
}

/// A point's order, and the name and value of its parameter.
pub type PointName = (Order, &'static str, f64);

/// One measure at a point of each study.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LawTest {
    /// The point of each study.
    pub points: [PointName; 2],
    /// What was compared.
    pub measure: Measure,
    /// What their keys have in common.
    pub dependence: Dependence,
    /// Pearson's statistic. It is infinite if the counts cannot have one law.
    pub chi_square: f64,
    /// One less than the number of pooled bins, or 0 where there was no test to make.
    pub degrees_of_freedom: usize,
    /// The chance, under one law, of so great a difference in the mean, the spread or the shape.
    pub p_value: f64,
    /// The p-value's logarithm, which holds where it is too small for a float. That is minus infinity only if
    /// the counts cannot have one law.
    pub log10_p_value: f64,
    /// Which of the three differs most clearly.
    pub aspect: Aspect,
    /// The second mean less the first.
    pub difference: f64,
    /// The standard error of that, unless the points share coins or have too few keys.
    pub se: Option<f64>,
}

/// Tests each measure at each point that two samples or censuses have in common. If each has one
/// point, those are compared, whatever they are. A study with a condition has the law of the keys
/// that passed it, and no law at its [`empty_points`].
pub fn compare(first: &Finished, second: &Finished) -> Result<Vec<LawTest>> {
    let [ours, theirs] = [first, second].map(Finished::laws);
    if ours.is_empty() || theirs.is_empty() {
        let message = "a walk has estimates and no counts; compare samples or censuses";
        return Err(Error::refused(RefusalKind::OtherStudy, message));
    }
    let pairs: Vec<_> = partners(&ours, &theirs).filter_map(|(a, b)| Some([a, b?])).collect();
    if pairs.is_empty() {
        let message = "the studies have no point in common; compare two with the same orders and parameters, or two of one point each";
        return Err(Error::refused(RefusalKind::OtherStudy, message));
    }
    let pairs: Vec<_> =
        pairs.into_iter().filter(|pair| pair.iter().all(|law| law.keys() > 0)).collect();
    if pairs.is_empty() {
        let message = "no key passed a study's condition at the points that both have, so there is no law to compare";
        return Err(Error::refused(RefusalKind::OtherStudy, message));
    }
    let mut measures = ours[0].measures();
    measures.retain(|measure| theirs[0].measures().contains(measure));
    Ok(pairs
        .iter()
        .flat_map(|&pair| measures.iter().filter_map(move |&measure| test(pair, measure)))
        .collect())
}

/// The points that only the first study has, and those that only the second has. [`compare`] says
/// nothing of them.
pub fn unmatched_points(first: &Finished, second: &Finished) -> [Vec<PointName>; 2] {
    let [ours, theirs] = [first, second].map(Finished::laws);
    [(&ours, &theirs), (&theirs, &ours)].map(|(laws, others)| {
        partners(laws, others)
            .filter(|(_, partner)| partner.is_none())
            .map(|(law, _)| name(law))
            .collect()
    })
}

/// The points of each study at which no key passed its condition. [`compare`] says nothing of them.
pub fn empty_points(first: &Finished, second: &Finished) -> [Vec<PointName>; 2] {
    [first, second]
        .map(|study| study.laws().iter().filter(|law| law.keys() == 0).map(name).collect())
}

/// What all the tests of two studies say together.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Whether the laws differ. Under one law, this is true for at most [`Verdict::LEVEL`] of seeds.
    pub differ: bool,
    /// The tests that could have found a difference.
    pub tests: usize,
    /// The logarithm of the least p-value times their number. That is Bonferroni's bound, which holds
    /// although the measures of one point are correlated.
    pub log10_p_value: f64,
}

impl Verdict {
    /// The rate of false alarms.
    pub const LEVEL: f64 = 0.01;

    /// Judges what [`compare`] gave.
    pub fn of(tests: &[LawTest]) -> Self {
        let made =
            || tests.iter().filter(|test| test.degrees_of_freedom > 0 || test.p_value == 0.0);
        let least = made().map(|test| test.log10_p_value).fold(0.0, f64::min);
        let tests = made().count();
        let log10_p_value = (least + libm::log10(tests.max(1) as f64)).min(0.0);
        Self { differ: log10_p_value < libm::log10(Self::LEVEL), tests, log10_p_value }
    }
}

/// Each of `ours`, with the one of `theirs` that it is compared with.
fn partners<'a, 'b>(
    ours: &'a [Law<'b>],
    theirs: &'a [Law<'b>],
) -> impl Iterator<Item = (&'a Law<'b>, Option<&'a Law<'b>>)> {
    let place = |law: &Law| (law.family.parameter().0, law.family.place());
    let by_place: HashMap<_, _> = theirs.iter().map(|law| (place(law), law)).collect();
    let only = theirs.first().filter(|_| ours.len() == 1 && theirs.len() == 1);
    ours.iter().map(move |law| (law, only.or(by_place.get(&place(law)).copied())))
}

fn name(law: &Law) -> PointName {
    let (parameter, value) = law.family.parameter();
    (law.family.order(), parameter, value)
}

fn test(laws: [&Law; 2], measure: Measure) -> Option<LawTest> {
    let ([a, b], dependence) = (laws.map(|law| law.histogram(measure)), dependence(laws));
    let is_certain = dependence == Dependence::Identical || !laws.iter().any(|law| law.is_sample());
    let test = match is_certain {
        true if a == b => ChiSquare::EQUAL,
        true if dependence != Dependence::Identical && are_proportional(&a, &b) => ChiSquare::EQUAL,
        true => ChiSquare::IMPOSSIBLE,
        false => ChiSquare::of(
            [(&a, laws[0].is_sample()), (&b, laws[1].is_sample())],
            dependence == Dependence::Independent,
        ),
    };
    let [(first, first_se), (second, second_se)] = [laws[0].mean(measure)?, laws[1].mean(measure)?];
    let se = match dependence {
        Dependence::Independent => first_se.zip(second_se).map(|(a, b)| libm::hypot(a, b)),
        Dependence::Identical => Some(0.0),
        Dependence::SharedCoins => None,
    };
    Some(LawTest {
        points: laws.map(name),
        measure,
        dependence,
        chi_square: test.statistic,
        degrees_of_freedom: test.degrees_of_freedom,
        p_value: libm::exp(test.ln_p_value),
        log10_p_value: test.ln_p_value / LN_10,
        aspect: test.aspect,
        difference: second - first,
        se,
    })
}

/// Two censuses can have one law and unequal counts, if their conditions differ.
fn are_proportional(a: &[(u32, u128)], b: &[(u32, u128)]) -> bool {
    let shares = |bins: &[(u32, u128)]| {
        let keys = bins.iter().map(|bin| bin.1).sum();
        bins.iter().map(|&(value, count)| (value, Ratio::new(count, keys))).collect::<Vec<_>>()
    };
    shares(a) == shares(b)
}

/// A base, a block or a condition changes the keys, but not the random words behind them.
fn dependence([a, b]: [&Law; 2]) -> Dependence {
    let condition = |law: &Law| law.condition().map_or(Filter::EVERY_KEY, Filter::standard);
    let has_one_condition = condition(a) == condition(b);
    let ((seed, ours), (other_seed, theirs)) = match (a.drawn(), b.drawn()) {
        (Some(ours), Some(theirs)) => (ours, theirs),
        (None, None) if a.family == b.family && has_one_condition => return Dependence::Identical,
        _ => return Dependence::Independent,
    };
    let stream = |law: &Law| (law.family.place(), law.family.stream_words());
    let meets =
        |a: &IndexRange| theirs.iter().any(|b| a.first() <= b.last() && b.first() <= a.last());
    if seed != other_seed || stream(a) != stream(b) || !ours.iter().any(meets) {
        Dependence::Independent
    } else if ours == theirs
        && has_one_condition
        && a.family.fixed_settings() == b.family.fixed_settings()
    {
        Dependence::Identical
    } else {
        Dependence::SharedCoins
    }
}
