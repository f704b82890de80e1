//! A phase's team as plain data, which is checked when it is read back.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use integer_encoding::VarInt;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use serde::{Deserialize, Serialize};
use starmaze_core::{Key, Order};

use super::climber::{Classes, Climber};
use super::fit::Proposals;
use super::lattice::Lattice;
use super::phase::Phase;
use super::team::{CLIMBERS, Team};
use super::weights::Weights;
use crate::target::MAX_STEPS;

/// What is wrong with a stored walk.
type Checked<T> = Result<T, String>;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredTeam {
    cells: u32,
    learning_steps_each: u64,
    sampling_steps_each: u64,
    /// The cells that are not zero, by place.
    lessons: Option<BTreeMap<usize, f64>>,
    weights: Weights,
    journeys: Vec<u64>,
    walkers: Vec<StoredClimber>,
    /// In base64, as variable-length integers. For each cell that any walker has counted in: the
    /// cells passed over since the last, and then each walker's count less that of the one before.
    proposals: String,
}

#[derive(Serialize, Deserialize)]
struct StoredClimber {
    key: String,
    random: [u8; 32],
    seen: Classes,
    drawn: u64,
    inside: u64,
}

impl StoredTeam {
    pub(crate) fn of(team: &Team) -> Self {
        let not_zero = |lessons: &Proposals<f64>| {
            lessons.cells().enumerate().filter(|it| it.1 > 0.0).collect()
        };
        let stored = |Climber { key, random, seen, drawn, inside, .. }: &Climber| StoredClimber {
            key: packed(key),
            random: random.state(),
            seen: *seen,
            drawn: *drawn,
            inside: *inside,
        };
        let counts: Vec<Vec<u64>> =
            team.climbers.iter().map(|it| it.proposals.cells().collect()).collect();
        let (mut numbers, mut next) = (Vec::new(), 0);
        for place in (0..counts[0].len()).filter(|&place| counts.iter().any(|it| it[place] > 0)) {
            numbers.push((place - next) as i64);
            let each = counts.iter().map(|it| it[place] as i64);
            numbers.extend(
                each.scan(0, |before, count| Some(count - std::mem::replace(before, count))),
            );
            next = place + 1;
        }
        Self {
            cells: team.phase.cells,
            learning_steps_each: team.learning_steps,
            sampling_steps_each: team.sampling_steps,
            lessons: team.lessons.as_ref().map(not_zero),
            weights: team.weights.clone(),
            journeys: team.journeys.clone(),
            walkers: team.climbers.iter().map(stored).collect(),
            proposals: BASE64
                .encode(numbers.into_iter().flat_map(i64::encode_var_vec).collect::<Vec<_>>()),
        }
    }

    /// Fills in teams that have taken no steps, and checks all that they rely on.
    pub(crate) fn fill_all(stored: Vec<Self>, teams: &mut [Team]) -> Checked<()> {
        if !stored.iter().map(|it| it.cells).eq(teams.iter().map(|it| it.phase.cells)) {
            return Err("it does not have the phases of its range".into());
        }
        stored.into_iter().zip(teams).try_for_each(|(stored, team)| stored.fill(team))
    }

    fn fill(self, team: &mut Team) -> Checked<()> {
        let (phase, steps) =
            (&team.phase, self.learning_steps_each.saturating_add(self.sampling_steps_each));
        let misfit =
            |what: &str| format!("the {what} of {phase} do not fit its steps or its order");
        let has_learnt = self.lessons.is_some() || self.learning_steps_each > 0;
        if self.walkers.len() != CLIMBERS || !has_learnt || steps > MAX_STEPS / CLIMBERS as u64 {
            return Err(misfit("walkers"));
        }
        if self.weights.len() != phase.bins() {
            return Err(misfit("weights"));
        }
        if self.journeys.len() != phase.classes()
            || self.journeys.iter().any(|&it| it > steps * CLIMBERS as u64)
        {
            return Err(misfit("journeys"));
        }
        let proposals = proposals(phase, &self.proposals, self.sampling_steps_each)
            .ok_or_else(|| misfit("proposals"))?;
        let climber = |(stored, proposals): (StoredClimber, _)| {
            let StoredClimber { key, random, seen, drawn, inside } = stored;
            let key = unpacked(phase.order, &key)?;
            if phase.place(Lattice::of(&key, true).shape).is_none()
                || inside > drawn
                || drawn > steps
                || random == [0; 32]
            {
                return Err(misfit("walkers"));
            }
            Ok(Climber {
                key,
                random: Xoshiro256PlusPlus::from_seed(random),
                seen,
                proposals,
                drawn,
                inside,
            })
        };
        team.climbers =
            self.walkers.into_iter().zip(proposals).map(climber).collect::<Checked<_>>()?;
        team.lessons = self.lessons.map(|not_zero| {
            let mut lessons = Proposals::none(phase);
            lessons.cells_mut().zip(0..).for_each(|(cell, place)| {
                *cell = not_zero.get(&place).map_or(0.0, |it| it.max(0.0))
            });
            lessons
        });
        (team.learning_steps, team.sampling_steps) =
            (self.learning_steps_each, self.sampling_steps_each);
        (team.weights, team.journeys) = (self.weights, self.journeys);
        team.review();
        Ok(())
    }
}

/// Each walker's, if they add up to its steps.
fn proposals(phase: &Phase, text: &str, steps: u64) -> Option<Vec<Proposals<u64>>> {
    let bytes = BASE64.decode(text).ok()?;
    let (mut rest, mut numbers) = (&bytes[..], Vec::new());
    while !rest.is_empty() {
        let (number, length) = i64::decode_var(rest)?;
        numbers.push(number);
        rest = &rest[length..];
    }
    let mut all = vec![Proposals::none(phase); CLIMBERS];
    let mut cells: Vec<_> = all.iter_mut().map(Proposals::cells_mut).collect();
    for row in numbers.chunks(CLIMBERS + 1) {
        let (passed_over, mut count) = (usize::try_from(row[0]).ok()?, 0u64);
        for (cells, &more) in cells.iter_mut().zip(&row[1..]) {
            count = count.checked_add_signed(more).filter(|&count| count <= steps)?;
            *cells.nth(passed_over)? = count;
        }
    }
    drop(cells);
    let adds_up = |it: &Proposals<u64>| {
        it.steps.iter().map(|&it| u128::from(it)).sum::<u128>() == steps.into()
    };
    all.iter().all(adds_up).then_some(all)
}

/// Keys take most of a walk's room, so their words are stored in base64.
pub(crate) fn packed(key: &Key) -> String {
    BASE64.encode(key.words().iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}

pub(crate) fn unpacked(order: Order, text: &str) -> Checked<Key> {
    let bytes = BASE64.decode(text).ok().filter(|bytes| bytes.len() == 4 * order.words());
    let bytes = bytes.ok_or_else(|| format!("it has a key that is not one of order {order}"))?;
    Ok(Key::from_words(
        order,
        bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect(),
    ))
}
