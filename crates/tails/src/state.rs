//! The walkers, weights and counts of a walk, in a form that can be stored.

use std::collections::BTreeMap;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use serde::{Deserialize, Serialize};
use starmaze_core::Key;

use crate::any_walk::AnyWalk;
use crate::band::Band;
use crate::looks::{KeptKey, KeptKeys, Series};
use crate::outcome::Tails;
use crate::phases::{PhasedWalk, StoredTeam, packed, unpacked};
use crate::target::{MAX_STEPS, REPEATS, Target};
use crate::trips::Trips;
use crate::walk::{Frozen, Learning, Walk};
use crate::walker::Walker;

/// The rows of a [`Band`] that are not empty, by value.
type Rows<T> = BTreeMap<usize, Vec<T>>;
/// What is wrong with a stored walk.
type Checked<T> = Result<T, String>;

/// All that a walk needs to go on, and from which its estimates follow.
#[derive(Default, Serialize, Deserialize)]
pub struct WalkState {
    /// No table shows the seed, so only this can vouch for the one in `run.json`.
    seed: String,
    /// A plain walk has this and the next two.
    #[serde(skip_serializing_if = "Option::is_none")]
    learning: Option<Stage<Rows<f64>>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    log_weights: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sampling: Option<Stage<Vec<Rows<u64>>>>,
    /// A walk with phases has these instead.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    phases: Vec<StoredTeam>,
    witnesses: BTreeMap<usize, String>,
    /// The one series of a walk that was begun under the first two methods.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    looks: Option<StoredSeries>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    looks_by_value: Option<BTreeMap<usize, StoredSeries>>,
}

#[derive(Serialize, Deserialize)]
struct StoredSeries {
    spacing: u64,
    /// Each walker's keys, by step.
    keys: Vec<BTreeMap<u64, String>>,
}

#[derive(Serialize, Deserialize)]
struct Stage<Proposals> {
    steps_each: u64,
    walkers: Vec<StoredWalker>,
    proposals: Proposals,
}

#[derive(Serialize, Deserialize)]
struct StoredWalker {
    key: String,
    random: [u8; 32],
    #[serde(flatten)]
    trips: Trips,
    #[serde(default, skip_serializing_if = "Trips::is_unused")]
    inner_trips: Trips,
}

impl WalkState {
    /// The state of this walk.
    pub fn of(tails: &Tails) -> Self {
        match &tails.progress().walk {
            AnyWalk::Plain(walk) => Self::of_plain(walk),
            AnyWalk::Phased(walk) => Self {
                seed: walk.target.seed.to_string(),
                phases: walk.teams.iter().map(StoredTeam::of).collect(),
                witnesses: walk
                    .witnesses
                    .iter()
                    .map(|(&value, key)| (value, packed(key)))
                    .collect(),
                ..Self::default()
            },
        }
    }

    fn of_plain(Walk { target, learning, sampling }: &Walk) -> Self {
        let proposals = sampling.proposals.iter().map(rows).collect();
        let series = sampling.looks.as_ref().map(|looks| &looks.series);
        let stored = |(&value, series)| (value, StoredSeries::of(series));
        let mut series = series.map(|series| series.iter().map(stored).collect::<BTreeMap<_, _>>());
        Self {
            seed: target.seed.to_string(),
            learning: Some(Stage::of(learning.steps, &learning.walkers, rows(&learning.proposals))),
            log_weights: learning.log_weights.clone(),
            sampling: Some(Stage::of(sampling.steps, &sampling.walkers, proposals)),
            phases: Vec::new(),
            witnesses: sampling
                .witnesses
                .iter()
                .map(|(&value, key)| (value, key.to_string()))
                .collect(),
            looks: series.take_if(|_| !target.thins_by_value).and_then(|mut only| only.remove(&0)),
            looks_by_value: series,
        }
    }

    /// Gives a walk's outline this state. It checks all that the walk relies on, and has the reference
    /// score each witness and kept key.
    pub fn restore(self, outline: &mut Tails) -> Result<(), String> {
        let progress = outline.progress_mut();
        let target = progress.walk.target().clone();
        if self.seed != target.seed.to_string() {
            return Err(format!(
                "it is not the walk of seed {}, which the record names",
                target.seed
            ));
        }
        progress.walk = match target.has_phases {
            true => AnyWalk::Phased(self.into_phased(target)?.into()),
            false => AnyWalk::Plain(self.into_plain(target)?.into()),
        };
        Ok(())
    }

    fn into_phased(self, target: Target) -> Checked<PhasedWalk> {
        let mut walk = PhasedWalk::begin(target);
        StoredTeam::fill_all(self.phases, &mut walk.teams)?;
        let witness =
            |(value, text): (usize, String)| Ok((value, unpacked(walk.target.order, &text)?));
        walk.witnesses = self.witnesses.into_iter().map(witness).collect::<Checked<_>>()?;
        walk.target.confirm(&walk.witnesses).map(|()| walk)
    }

    fn into_plain(self, target: Target) -> Checked<Walk> {
        let (Some(stored_learning), Some(stored_sampling)) = (self.learning, self.sampling) else {
            return Err("it lacks the stages of a plain walk".into());
        };
        let learning = Learning {
            steps: stored_learning.steps_each,
            walkers: stored_learning.walkers(&target)?,
            proposals: band(&target, &stored_learning.proposals)?,
            log_weights: self.log_weights,
        };
        if learning.log_weights.len() != target.values() {
            return Err("it does not have one weight for each value".into());
        }
        let witness = |(value, text): (usize, String)| Ok((value, key(&target, &text)?));
        let series = match target.thins_by_value {
            true => self.looks_by_value,
            false => self.looks.map(|only| [(0, only)].into()),
        };
        let checked = |(at, series): (usize, StoredSeries)| {
            Ok((at, series.checked(&target, at, stored_sampling.steps_each)?))
        };
        let series = series.map(|series| series.into_iter().map(checked).collect::<Checked<_>>());
        let sampling = Frozen {
            steps: stored_sampling.steps_each,
            walkers: stored_sampling.walkers(&target)?,
            proposals: stored_sampling
                .proposals
                .iter()
                .map(|rows| band(&target, rows))
                .collect::<Checked<_>>()?,
            witnesses: self.witnesses.into_iter().map(witness).collect::<Checked<_>>()?,
            looks: series.transpose()?.map(|series| KeptKeys { series }),
        };
        if sampling.looks.is_some() != target.keep.is_some() {
            return Err("it and the record disagree on whether keys are kept".into());
        }
        let adds_up = |rows: &Rows<u64>| {
            rows.values().flatten().map(|&count| u128::from(count)).sum::<u128>()
                == sampling.steps.into()
        };
        if sampling.proposals.len() != REPEATS || !stored_sampling.proposals.iter().all(adds_up) {
            return Err("its proposals do not add up to its steps".into());
        }
        let walk = Walk { target, learning, sampling };
        walk.target.confirm(&walk.sampling.witnesses).map(|()| walk)
    }
}

impl StoredSeries {
    fn of(series: &Series) -> Self {
        let keys = |looks: &Vec<KeptKey>| {
            looks.iter().map(|look| (look.step, look.key.to_string())).collect()
        };
        Self { spacing: series.spacing, keys: series.by_walker.iter().map(keys).collect() }
    }

    fn checked(self, target: &Target, at: usize, steps: u64) -> Checked<Series> {
        let Self { spacing, keys } = self;
        let is_due = |step: &u64| (1..=steps).contains(step) && step.is_multiple_of(spacing);
        if !spacing.is_power_of_two()
            || keys.len() != REPEATS
            || !keys.iter().flat_map(BTreeMap::keys).all(is_due)
        {
            return Err("its kept keys do not fit its steps".into());
        }
        let look = |(step, text): (u64, String)| {
            let key = key(target, &text)?;
            let score = target.kept_score(&key).ok_or("it has a kept key that fails the filter")?;
            if target.series_of(score[target.measure] as usize) != at {
                return Err("it has a kept key under another value than its own".into());
            }
            Ok(KeptKey { step, key, score })
        };
        let by_walker = keys.into_iter().map(|keys| keys.into_iter().map(look).collect());
        Ok(Series { spacing, by_walker: by_walker.collect::<Checked<_>>()? })
    }
}

impl<Proposals> Stage<Proposals> {
    fn of(steps_each: u64, walkers: &[Walker], proposals: Proposals) -> Self {
        let stored = |walker: &Walker| StoredWalker {
            key: walker.key.to_string(),
            random: walker.random.state(),
            trips: walker.trips,
            inner_trips: walker.inner_trips,
        };
        Self { steps_each, walkers: walkers.iter().map(stored).collect(), proposals }
    }

    fn walkers(&self, target: &Target) -> Checked<Vec<Walker>> {
        if self.walkers.len() != REPEATS
            || self.steps_each > MAX_STEPS / REPEATS as u64
            || self.walkers.iter().any(|walker| {
                walker.trips.crossings.max(walker.inner_trips.crossings) > self.steps_each
            })
        {
            return Err("its walkers do not fit its steps".into());
        }
        let walker = |stored: &StoredWalker| {
            let (key, random) =
                (key(target, &stored.key)?, Xoshiro256PlusPlus::from_seed(stored.random));
            Ok(Walker { key, random, trips: stored.trips, inner_trips: stored.inner_trips })
        };
        self.walkers.iter().map(walker).collect()
    }
}

fn key(target: &Target, text: &str) -> Checked<Key> {
    let key = text.parse().ok().filter(|key: &Key| key.order() == target.order);
    key.ok_or_else(|| format!("it has a key that is not one of order {}", target.order))
}

fn rows<T: Copy + Default + PartialEq>(band: &Band<T>) -> Rows<T> {
    let is_used = |&value: &usize| band.row(value).iter().any(|&cell| cell != T::default());
    (0..band.values()).filter(is_used).map(|value| (value, band.row(value).to_vec())).collect()
}

fn band<T: Copy + Default>(target: &Target, rows: &Rows<T>) -> Checked<Band<T>> {
    let mut band = target.band();
    for (&value, row) in rows {
        if value >= band.values() || row.len() != band.row(value).len() {
            return Err(format!(
                "its proposals from {} {value} do not fit the order",
                target.measure
            ));
        }
        band.row_mut(value).copy_from_slice(row);
    }
    Ok(band)
}
