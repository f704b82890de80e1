//! The exact law of coverage, at an order with too many keys to visit.
//!
//! Take every set of k patterns, and add up the keys whose patterns all lie in the set. A key of
//! coverage c is counted once for each way to add k - c of the patterns that it lacks. So these
//! sums give the number of keys of each coverage, one after another.

use std::fmt::Display;
use std::time::Instant;

use rayon::prelude::*;
use starmaze_core::job::{Error, Job, Result, Unwatched, Watcher, Work, thread_pool};
use starmaze_core::{EngineError, Measure, Order, refusal, refuse};

use super::classes::{Class, Classes};
use crate::keys_within_set::KeysWithinSet;
use crate::stats::Moments;

/// A few tenths of a second on one core.
const CLASSES_PER_BATCH: usize = 2048;
const MOST_THREADS: usize = 256;
/// A check finds again the sums for sets of up to this many patterns, and for their complements.
const CHECKED_SET_SIZE: usize = 5;

/// The exact number of keys of every coverage, at orders up to 5. It is no [`Study`](crate::Study),
/// because its counts pass 64 bits, and it has no other measure.
#[derive(Clone, Debug)]
pub struct CoverageCensus {
    /// By rising order. Each has a count for every coverage from 0 to full.
    laws: Vec<(Order, Vec<u128>)>,
    seconds: f64,
}

/// A census of coverage with its threads. Its progress is in sets of patterns.
pub struct CoverageCensusJob {
    blank: CoverageCensus,
    pool: rayon::ThreadPool,
}

pub(super) fn too_many_keys(order: Order) -> Error {
    refusal!(
        TooLarge,
        "order {order} has 2^{} keys, and a census goes up to order {}; use {SAMPLE} for the bulk, or {TAILS} for rare keys",
        order.digits(),
        CoverageCensus::MAX_ORDER,
    )
}

pub(super) fn another_study(place: &dyn Display) -> Error {
    refusal!(OtherStudy, "{place} holds another study; choose a new folder with {OUT}")
}

/// The census takes a minute or so and is never saved on the way, so it is one step.
impl Job for CoverageCensusJob {
    type Work = CoverageCensus;

    fn blank(&self) -> Result<CoverageCensus> {
        Ok(self.blank.clone())
    }

    fn admit(&mut self, earlier: &CoverageCensus, place: &dyn Display) -> Result<()> {
        earlier.orders().eq(self.blank.orders()).then_some(()).ok_or_else(|| another_study(place))
    }

    fn advance(&mut self, census: &mut CoverageCensus, watcher: &mut dyn Watcher) -> Result<bool> {
        census.count(&self.pool, watcher).map(|()| false)
    }
}

impl Work for CoverageCensus {
    fn done(&self) -> u128 {
        self.laws.iter().flat_map(|(_, law)| law).sum()
    }

    fn confirm(&self, _: &dyn Fn() -> bool) -> Result<(), EngineError> {
        let fault = self.fault().unwrap_or_else(|error| Some(error.to_string()));
        fault.map_or(Ok(()), |problem| Err(EngineError::WrongAnswer(problem)))
    }
}

impl CoverageCensus {
    /// The largest order. The next has 2^192 keys, and 4 × 10^14 classes of sets to count them by.
    pub const MAX_ORDER: u32 = 5;
    const MIN_ORDER: u32 = 3;

    /// Checks the orders, and gives their census with nothing counted.
    pub fn blank(orders: &[Order]) -> Result<Self> {
        let (least, most) = (Self::MIN_ORDER, Self::MAX_ORDER);
        let mut orders = orders.to_vec();
        orders.sort();
        orders.dedup();
        match orders[..] {
            [.., order] if order.get() > most => return Err(too_many_keys(order)),
            [order, ..] if order.get() >= least => {}
            _ => refuse!(
                BadPlan,
                "the method that counts order {most} takes orders {least} to {most}; count smaller ones in a census of their own"
            ),
        }
        let laws = orders
            .into_iter()
            .map(|order| (order, vec![0; order.corners() as usize + 1]))
            .collect();
        Ok(Self { laws, seconds: 0.0 })
    }

    /// The job that counts a blank census.
    pub fn on(self, threads: Option<usize>) -> Result<CoverageCensusJob> {
        Ok(CoverageCensusJob { blank: self, pool: thread_pool(threads, MOST_THREADS)? })
    }

    /// The place of one count, for reading a census back.
    pub fn count_mut(&mut self, order: Order, coverage: usize) -> Option<&mut u128> {
        self.laws.iter_mut().find(|law| law.0 == order)?.1.get_mut(coverage)
    }

    /// The census, as one that took so long to count.
    #[must_use]
    pub fn timed(self, seconds: f64) -> Self {
        Self { seconds, ..self }
    }

    fn count(&mut self, pool: &rayon::ThreadPool, watcher: &mut dyn Watcher) -> Result<()> {
        let started = Instant::now();
        let mut sets = (0, self.orders().map(|order| 1u128 << order.corners()).sum());
        for (order, law) in &mut self.laws {
            let patterns = order.corners() as usize;
            law.clear();
            for sum in sums(*order, patterns / 2, pool, &mut sets, watcher)?.into_iter().flatten() {
                let negative = || EngineError::WrongAnswer("a count came out negative".into());
                law.push(sum.checked_sub(sum_from(law, patterns, law.len())).ok_or_else(negative)?);
            }
        }
        self.seconds = started.elapsed().as_secs_f64();
        Ok(())
    }

    /// Says what is wrong with the counts, if anything is. The sums for the largest sets fix the
    /// total and the first moments. An error in any one sum would give keys to an impossible value.
    pub fn fault(&self) -> Result<Option<String>> {
        let pool = thread_pool(Some(1), 1)?;
        for (order, law) in &self.laws {
            let patterns = order.corners() as usize;
            let is_wrong = |&(coverage, &keys): &(u32, &u128)| {
                keys > 1 << order.digits()
                    || keys > 0 && Measure::Coverage.is_impossible(*order, coverage)
            };
            if let Some((coverage, keys)) = (0..).zip(law).find(is_wrong) {
                return Ok(Some(format!(
                    "order {order} cannot have {keys} keys of coverage {coverage}"
                )));
            }
            let largest = CHECKED_SET_SIZE.min(patterns / 2);
            let mut sums =
                sums(*order, largest, &pool, &mut (0, 0), &mut Unwatched)?.into_iter().enumerate();
            let differs = |&(size, sum): &(usize, Option<u128>)| {
                sum.is_some_and(|sum| sum != sum_from(law, patterns, size))
            };
            if let Some((size, _)) = sums.rfind(differs) {
                return Ok(Some(format!(
                    "its counts at order {order} do not give the keys within sets of {size} patterns"
                )));
            }
        }
        Ok(None)
    }

    /// The orders, rising.
    pub fn orders(&self) -> impl Iterator<Item = Order> + Clone {
        self.laws.iter().map(|&(order, _)| order)
    }

    /// Each coverage that occurs at an order, rising, and the number of keys that have it.
    pub fn counts(&self, order: Order) -> impl Iterator<Item = (u32, u128)> + Clone {
        let law = self.laws.iter().filter(move |law| law.0 == order).flat_map(|law| &law.1);
        (0..).zip(law.copied()).filter(|&(_, keys)| keys > 0)
    }

    /// The mean and the standard deviation of coverage, if the census has this order.
    pub fn mean_and_sd(&self, order: Order) -> Option<(f64, f64)> {
        let moments = Moments::of(self.counts(order), false)?;
        Some((moments.mean, moments.sd?.value))
    }

    /// The time that counting took.
    pub fn seconds(&self) -> f64 {
        self.seconds
    }
}

/// The sum for each size of set that has at most `largest` patterns, or lacks at most that many.
/// `sets` holds how many sets are done, and of how many.
fn sums(
    order: Order,
    largest: usize,
    pool: &rayon::ThreadPool,
    sets: &mut (u128, u128),
    watcher: &mut dyn Watcher,
) -> Result<Vec<Option<u128>>> {
    let (classes, within) = (Classes::new(order), KeysWithinSet::new(order));
    let patterns = order.corners() as usize;
    let (mut sums, mut level) = (vec![None; patterns + 1], vec![Classes::OF_NO_PATTERNS]);
    for size in 0..=largest {
        let complements =
            (2 * size < patterns).then_some((patterns - size, u32::MAX >> (32 - patterns)));
        let mut next = Vec::new();
        for batch in level.chunks(CLASSES_PER_BATCH) {
            watcher.progress(sets.0, sets.1);
            if watcher.should_stop() {
                return Err(Error::Interrupted);
            }
            for (size, inverted) in complements.into_iter().chain([(size, 0)]) {
                let keys =
                    |class: &Class| u128::from(class.size) * within.count(class.set ^ inverted);
                *sums[size].get_or_insert(0) +=
                    pool.install(|| batch.par_iter().map(keys).sum::<u128>());
                sets.0 += batch.iter().map(|class| u128::from(class.size)).sum::<u128>();
            }
            if size < largest {
                next.extend(pool.install(|| classes.grown(batch)));
            }
        }
        level = next;
    }
    watcher.progress(sets.0, sets.1);
    Ok(sums)
}

/// What the keys of `law` add to the sum for sets of `size` patterns. It stays below 2^116.
fn sum_from(law: &[u128], patterns: usize, size: usize) -> u128 {
    let choices = |from: usize, taken: usize| {
        (0..taken).fold(1, |ways, i| ways * (from - i) as u128 / (i as u128 + 1))
    };
    let within = law.iter().enumerate().take(size + 1);
    within.map(|(coverage, keys)| keys * choices(patterns - coverage, size - coverage)).sum()
}
