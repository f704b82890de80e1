//! One Markov chain over the keys of a phase.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::Rng;
use starmaze_core::{EngineError, Key, Measure, Measures, Score};

use super::fit::Proposals;
use super::lattice::{Lattice, MAX_ORDER};
use super::phase::{LINKS, Phase};
use super::weights::{Weights, threshold};

/// A perfect key is drawn after this many steps for each digit.
const SWEEPS_PER_DRAW: u64 = 8;

/// One bit for each class.
pub(crate) type Classes = [u64; (1 << MAX_ORDER) / 32 + 1];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Climber {
    pub(crate) key: Key,
    pub(crate) random: Xoshiro256PlusPlus,
    /// The classes that it has been in since it was last at home.
    pub(crate) seen: Classes,
    pub(crate) proposals: Proposals<u64>,
    /// Perfect keys drawn directly.
    pub(crate) drawn: u64,
    /// Those of them that lay within the phase and its span.
    pub(crate) inside: u64,
}

/// What all the walkers of a round go by.
pub(super) struct Rules<'a> {
    pub(super) phase: &'a Phase,
    pub(super) weights: &'a Weights,
    pub(super) thresholds: Vec<u64>,
    /// The coverages for which a witness is still wanted.
    pub(super) wanted: Vec<bool>,
}

/// What a walker brings back from a round.
pub(super) struct Finds {
    /// For each class, the times that it came there from home.
    pub(super) journeys: Vec<u64>,
    pub(super) witnesses: Vec<(usize, Key)>,
    wanted: Vec<bool>,
}

impl Climber {
    pub(super) fn at_home(phase: &Phase, mut random: Xoshiro256PlusPlus) -> Self {
        loop {
            let lattice = Lattice::locked(phase.order, phase.cells, &mut random);
            if lattice.shape.coverage == phase.home && phase.holds(lattice.shape) {
                return Self::at(phase, lattice.key(), random);
            }
        }
    }

    /// One that has counted nothing, and whose first journey begins when it is next at home.
    pub(super) fn at(phase: &Phase, key: Key, random: Xoshiro256PlusPlus) -> Self {
        Self {
            key,
            random,
            seen: [u64::MAX; _],
            proposals: Proposals::none(phase),
            drawn: 0,
            inside: 0,
        }
    }

    /// Every proposed flip is counted, taken or not. Inversions only stir, and are not counted.
    pub(super) fn walk(&mut self, rules: &Rules, steps: u64) -> Result<Finds, EngineError> {
        let phase = rules.phase;
        let mut lattice = Lattice::of(&self.key, phase.follows_rarest());
        let mut finds = Finds {
            journeys: vec![0; phase.classes()],
            witnesses: Vec::new(),
            wanted: rules.wanted.clone(),
        };
        let mut counts = vec![0; rules.thresholds.len()];
        // An inversion turns this many edges, and should take a small part of the time.
        let spacing = 128 + 8 * (u64::from(phase.cells) << (phase.cells - 1));
        for done in (0..steps).step_by(spacing as usize) {
            self.flip(rules, &mut lattice, spacing.min(steps - done), &mut counts, &mut finds);
            if phase.cells > 1 {
                self.invert(rules, &mut lattice);
            }
        }
        self.count(phase, &counts);
        for _ in 0..steps / (SWEEPS_PER_DRAW * phase.order.digits() as u64) {
            let drawn = Lattice::locked(phase.order, phase.cells, &mut self.random);
            self.drawn += 1;
            self.inside += u64::from(phase.place(drawn.shape).is_some());
        }
        self.key = lattice.key();
        let (coverage, confirmed) = (lattice.shape.coverage, coverage_of(&self.key));
        if confirmed != coverage {
            let problem =
                format!("a walker has coverage {coverage}, but the reference {confirmed}");
            return Err(EngineError::WrongAnswer(problem));
        }
        Ok(finds)
    }

    fn flip(
        &mut self,
        rules: &Rules,
        lattice: &mut Lattice,
        steps: u64,
        counts: &mut [u32],
        finds: &mut Finds,
    ) {
        let (phase, thresholds) = (rules.phase, &rules.thresholds[..counts.len()]);
        let (mut random, mut bin) = (self.random.clone(), phase.bin(lattice.shape));
        self.arrive(phase, lattice, bin, finds);
        for _ in 0..steps {
            let bits = random.next_u64();
            let (corner, cell) = edge(phase, bits);
            let flip = lattice.weigh(corner, cell);
            if !phase.holds(flip.shape) {
                counts[2 * LINKS * bin] += 1;
                continue;
            }
            let (to, rise) =
                (phase.bin(flip.shape), flip.shape.coverage.abs_diff(lattice.shape.coverage));
            let place = 2 * Phase::link(bin.min(to), bin.max(to), rise) + usize::from(to < bin);
            counts[place] += 1;
            if bits >> 32 < thresholds[place] {
                lattice.make(flip);
                bin = to;
                self.arrive(phase, lattice, bin, finds);
            }
        }
        self.random = random;
    }

    #[inline(always)]
    fn arrive(&mut self, phase: &Phase, lattice: &Lattice, bin: usize, finds: &mut Finds) {
        let class = 2 * lattice.shape.coverage + bin % 2;
        if class == 2 * phase.home + 1 {
            self.seen = [0; _];
        }
        if self.seen[class / 64] >> (class % 64) & 1 == 0 {
            self.seen[class / 64] |= 1 << (class % 64);
            finds.journeys[class] += 1;
            if std::mem::take(&mut finds.wanted[class / 2]) {
                finds.witnesses.push((class / 2, lattice.key()));
            }
        }
    }

    /// Tries to invert a subcube of tied cells, since flips alone never lead from one state of a
    /// locked subcube to the other. The move is its own reverse if the same cells are tied after it.
    fn invert(&mut self, &Rules { phase, weights, .. }: &Rules, lattice: &mut Lattice) {
        let (bits, strength) = (self.random.next_u64(), self.random.next_u64() as u16);
        let (corner, cell) = edge(phase, bits);
        let group = lattice.group(cell, strength);
        if group == 1 << cell {
            return;
        }
        let (mut after, from) = (lattice.clone(), phase.bin(lattice.shape));
        after.invert(corner, group);
        let is_taken = |to| phase.allows(from, to) && bits >> 32 < threshold(weights, from, to);
        if phase.place(after.shape).is_some_and(is_taken) && after.group(cell, strength) == group {
            *lattice = after;
        }
    }

    fn count(&mut self, phase: &Phase, counts: &[u32]) {
        for (place, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0) {
            let Some((low, high)) = phase.ends(place / 2) else { continue };
            self.proposals.steps[if place % 2 == 0 { low } else { high }] += u64::from(count);
            if low != high && phase.allows(low, high) {
                self.proposals.flips[place] += u64::from(count);
            }
        }
    }
}

/// A corner and a cell, from the low half of `bits`.
#[inline(always)]
fn edge(phase: &Phase, bits: u64) -> (usize, usize) {
    let cell = ((bits as u32 >> MAX_ORDER) * phase.order.get()) >> (32 - MAX_ORDER);
    ((bits as u32 & (phase.order.corners() - 1)) as usize, cell as usize)
}

/// The reference's coverage of a key.
pub(super) fn coverage_of(key: &Key) -> usize {
    Score::of(key, Measures::PLAIN)[Measure::Coverage] as usize
}
