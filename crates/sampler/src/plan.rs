//! What a user asks `sample` for, and the checks that come before any work.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use starmaze_core::job::{Caller, Error, Refusal, RefusalKind, Result, new_seed};
use starmaze_core::{
    Block, Coins, Family, Filter, FlipShare, Flips, IndexRange, InputError, Key, Landscape,
    Measures, Order, Probability, Scope, refuse, worded,
};

use crate::design::{Design, Kind, with_those_needed};
use crate::point::Point;
use crate::sampling::CheckedPlan;
use crate::shard::Shard;
use crate::study::Study;
use crate::turns::Turns;

/// A request for a Monte Carlo study. Start from [`Plan::default`] and set the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// Each pair of an order and a probability is one point of the study. By default, 9.
    ///
    /// One of `flips`, `flips_per_cell` and `slopes` may take the place of the probabilities, which
    /// must then be left as they are, and `block` too.
    pub orders: Vec<Order>,
    /// By default, one half.
    pub probabilities: Vec<Probability>,
    /// Flip exactly this many digits of the base. Every set of that many is equally likely.
    pub flips: Vec<u32>,
    /// Flip exactly this many digits of the base in each dimension.
    pub flips_per_cell: Vec<u32>,
    /// Beside `flips` or in its place: flip these shares of the digits at each order, to the nearest
    /// whole number, with halves going up. Those that give one count make one point.
    pub flip_shares: Vec<FlipShare>,
    /// The same for `flips_per_cell`.
    pub flip_shares_per_cell: Vec<FlipShare>,
    /// Draw fitness landscapes, whose edges run uphill. A corner's height is uniform on [0, 1), plus
    /// the slope for each 1 in its address. They take no base.
    pub slopes: Vec<f64>,
    /// The first index at each point.
    pub first: u64,
    /// The number of keys at each point. By default, ten million. With `time` or `until_se` it is
    /// only a cap, and `u64::MAX` lifts it.
    pub keys: u64,
    /// Take the points in turns, and end within this time with the same number of keys at each. In
    /// a folder, the time of earlier runs that had one counts too.
    pub time: Option<Duration>,
    /// Take the points in turns, until mean coverage has at most this standard error at each. It is
    /// looked at only at fixed counts, so the result depends on no machine.
    pub until_se: Option<f64>,
    /// By default, that of the study in the folder, or else a new one from the operating system.
    pub seed: Option<u64>,
    /// The key whose digits are flipped. By default, all zeros.
    pub base: Option<Key>,
    /// How many digits share a coin.
    pub block: Block,
    /// What to measure.
    pub measures: Measures,
    /// Count only the keys that pass this, as `--where` does. Its measures join the study, and
    /// `keys` is still the number that are drawn.
    pub condition: Option<Filter>,
    /// Which of the counted keys get a row. [`Filter::EVERY_KEY`] gives all of them one. Rows go to `keys.csv`, or
    /// without a folder to [`Point::rows`].
    pub rows: Option<Filter>,
    /// Stop once a filter with conditions has kept this many rows. Without a folder it limits all
    /// rows. By default, a million.
    pub max_rows: u64,
    /// Run only this part of the study.
    pub shard: Option<Shard>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            orders: Order::new(9).into_iter().collect(),
            probabilities: vec![Probability::FAIR],
            flips: Vec::new(),
            flips_per_cell: Vec::new(),
            flip_shares: Vec::new(),
            flip_shares_per_cell: Vec::new(),
            slopes: Vec::new(),
            first: 0,
            keys: 10_000_000,
            time: None,
            until_se: None,
            seed: None,
            base: None,
            block: Block::ONE,
            measures: Measures::PLAIN,
            condition: None,
            rows: None,
            max_rows: 1_000_000,
            shard: None,
        }
    }
}

impl Plan {
    /// The most points in one study.
    pub const MAX_POINTS: usize = 10_001;

    /// Checks the plan. Its `time` runs from now.
    pub fn check(&self) -> Result<CheckedPlan> {
        self.check_rules()?;
        let room = IndexRange::starting_at(self.first).count();
        let keys = if self.stops_itself() { self.keys.min(room) } else { self.keys };
        let span = IndexRange::new(self.first, keys)?;
        if let Some(shard) = self.shard {
            if self.seed.is_none() {
                refuse!(BadPlan, "every shard must draw the same keys, so {SHARD} needs {SEED}");
            }
            shard.of(span)?;
        }
        self.check_condition()?;
        let flip_shares = self.flip_shares.iter().chain(&self.flip_shares_per_cell).copied();
        let design = Design {
            kind: Kind::Sample,
            seed: self.seed.unwrap_or_else(new_seed),
            measures: with_those_needed(self.measures, [&self.condition, &self.rows]),
            condition: self.condition.clone(),
            rows: self.rows.clone(),
            span,
            shard: self.shard,
            flip_shares: BTreeSet::from_iter(flip_shares).into_iter().collect(),
        };
        Ok(CheckedPlan {
            turns: Turns::new(self.time, self.until_se, design.range()?),
            blank: Study::new(design, self.points()?),
            has_seed: self.seed.is_some(),
            max_rows: self.max_rows,
        })
    }

    /// Whether a rule may end the study before it has all its keys.
    pub fn stops_itself(&self) -> bool {
        self.time.is_some() || self.until_se.is_some()
    }

    fn check_condition(&self) -> Result<()> {
        let limits = self.condition.iter().flat_map(Filter::limits);
        let (gaps, most) = (limits.map(|it| it.gaps.len()).sum::<usize>(), Filter::MAX_GAPS);
        if gaps > most {
            refuse!(
                TooLarge,
                "{WHERE} can rule out {most} values with !=, and this rules out {gaps}; use < and > for runs of them"
            );
        }
        Ok(())
    }

    fn check_rules(&self) -> Result<()> {
        if let Some(se) = self.until_se.filter(|se| !(*se > 0.0 && se.is_finite())) {
            refuse!(BadPlan, "{UNTIL_SE} cannot be {se}; use a number above 0");
        }
        if self.time == Some(Duration::ZERO) {
            refuse!(BadPlan, "nothing can be done in no time; raise {TIME}");
        }
        if self.stops_itself() && self.shard.is_some() {
            refuse!(
                BadPlan,
                "shards must know their keys from the start, so {SHARD} cannot go with {TIME} or {UNTIL_SE}; use {KEYS} alone"
            );
        }
        Ok(())
    }

    /// The points, sorted by order and then along the sweep.
    fn points(&self) -> Result<Vec<Point>> {
        let sweep = self.sweep()?;
        let count = self.orders.len().saturating_mul(sweep.len());
        if !(1..=Self::MAX_POINTS).contains(&count) {
            return Err(bad_plan(|caller| {
                let (most, setting) = (Self::MAX_POINTS, sweep.setting(caller));
                format!(
                    "a study has 1 to {most} points, not {count}; use fewer orders or values of {setting}"
                )
            }));
        }
        let mut families = Vec::new();
        for &order in &self.orders {
            families.extend(self.families(sweep, order)?);
        }
        families.sort_by_key(Family::place);
        if let Some([a, b]) = families.windows(2).find(|pair| pair[0].place() == pair[1].place()) {
            let ((axis, first), (_, second)) = (a.axis(), b.axis());
            if first == second {
                refuse!(BadPlan, "{a} is asked for twice; list each order and each {axis} once");
            }
            refuse!(
                BadPlan,
                "{axis} = {first} and {axis} = {second} give the same dice, which step by 2^-32; drop one"
            );
        }
        Ok(families.into_iter().map(Point::new).collect())
    }

    /// Checks that the plan names just one family of keys.
    fn sweep(&self) -> Result<Sweep<'_>> {
        let others = [
            Sweep::Flips(Scope::Key, &self.flips, &self.flip_shares),
            Sweep::Flips(Scope::Cell, &self.flips_per_cell, &self.flip_shares_per_cell),
            Sweep::Slopes(&self.slopes),
        ];
        let mut given = others.into_iter().filter(|sweep| sweep.len() > 0);
        let Some(sweep) = given.next() else { return Ok(Sweep::Coins(&self.probabilities)) };
        let has_p = !self.probabilities.is_empty() && self.probabilities != [Probability::FAIR];
        let rival = given.next().or(has_p.then_some(Sweep::Coins(&self.probabilities)));
        if rival.is_some() || self.block != Block::ONE {
            return Err(bad_plan(|caller| {
                let rival = rival.map_or(worded!(caller, "{BLOCK}"), |rival| rival.setting(caller));
                format!(
                    "a study has one family of keys; leave out {} or {rival}",
                    sweep.setting(caller)
                )
            }));
        }
        Ok(sweep)
    }

    /// The one place that turns the plan's fields into families of keys.
    fn families(&self, sweep: Sweep, order: Order) -> Result<Vec<Family>, InputError> {
        let base = match (&self.base, sweep) {
            (Some(_), Sweep::Slopes(_)) => return Err(InputError::BaseOfLandscape),
            (Some(base), _) => base.check_as_base(order).map(|()| Arc::new(base.clone()))?,
            (None, _) => Key::shared_zeros(order).clone(),
        };
        let coins = |&p| Ok(Family::Coins(Coins { p, base: base.clone(), block: self.block }));
        let flips = |scope, count| Flips::new(scope, count, base.clone()).map(Family::Flips);
        let landscape = |&slope| Landscape::new(order, slope).map(Family::Landscape);
        match sweep {
            Sweep::Coins(probabilities) => probabilities.iter().map(coins).collect(),
            Sweep::Flips(scope, counts, shares) => {
                let of_shares = shares.iter().map(|&share| scope.flips_in(share, order));
                let further: BTreeSet<_> = of_shares.filter(|it| !counts.contains(it)).collect();
                counts.iter().chain(&further).map(|&count| flips(scope, count)).collect()
            }
            Sweep::Slopes(slopes) => slopes.iter().map(landscape).collect(),
        }
    }
}

/// The values along a study's second axis.
#[derive(Clone, Copy)]
enum Sweep<'a> {
    Coins(&'a [Probability]),
    Flips(Scope, &'a [u32], &'a [FlipShare]),
    Slopes(&'a [f64]),
}

impl Sweep<'_> {
    fn len(self) -> usize {
        match self {
            Self::Coins(values) => values.len(),
            Self::Flips(_, counts, shares) => counts.len() + shares.len(),
            Self::Slopes(values) => values.len(),
        }
    }

    fn setting(self, caller: Caller) -> String {
        match self {
            Self::Coins(_) => worded!(caller, "{P}"),
            Self::Flips(Scope::Key, ..) => worded!(caller, "{FLIPS}"),
            Self::Flips(Scope::Cell, ..) => worded!(caller, "{FLIPS_PER_CELL}"),
            Self::Slopes(_) => worded!(caller, "{SLOPE}"),
        }
    }
}

fn bad_plan(message: impl Fn(Caller) -> String) -> Error {
    Error::Refused(Refusal::new(RefusalKind::BadPlan, message))
}
