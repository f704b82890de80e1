//! The one buffer that comes back from a submission: where its parts lie, and what they say.

use std::cmp::Reverse;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use starmaze_core::{EngineError, IndexRange, Measure, Outcome, Row, Score, Tally, Witness};

use crate::device::memory::TALLY_WORKGROUPS;
use crate::parameters::{Parameters, unpack};
use crate::workload::Workload;

/// The lists' sizes bound the read-back. A submission that overflows one is redone in smaller parts.
const OUTLIER_ROOM: u32 = 1 << 15;
pub(crate) const ROW_ROOM: u32 = 1 << 18;

/// Four keys for each invocation. With fewer, a workgroup would do little but hand in its bins.
const LEAST_TALLY_KEYS: u32 = 1024;

/// The counts of what was offered to the two lists and of the keys that were sifted for rows,
/// the submission's serial number, and the count of the keys that failed the condition.
const HEADER_WORDS: u32 = 5;
const WITNESS_WORDS: u32 = 4;

/// The start is random, because a card's memory may still hold another process's results.
static NEXT_SERIAL: LazyLock<AtomicU32> = LazyLock::new(|| AtomicU32::new(rand::random()));

/// The parameters of each dispatch of a submission, and the number of words in its results.
pub(crate) fn lay_out(workload: &Workload, range: IndexRange) -> (Vec<Parameters>, u32) {
    let (keys, planes) = (range.count() as u32, workload.pairs.len() as u32);
    let mut end = HEADER_WORDS;
    let mut reserve = |words| {
        end += words;
        end - words
    };
    let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
    let mut parameters = Parameters { serial, ..workload.parameters };
    let scores = if workload.tallies { keys.saturating_mul(planes) } else { 0 };
    for (at, plane) in parameters.windows_at.iter_mut().zip(&mut parameters.planes) {
        // If the list can take every score, a wide window would only lengthen the read-back.
        if scores <= OUTLIER_ROOM {
            plane.wide = plane.near;
        }
        *at = reserve(plane.wide.bins());
    }
    parameters.outlier_room = OUTLIER_ROOM.min(scores);
    parameters.outliers_at = reserve(2 * parameters.outlier_room);
    parameters.row_room = if workload.filter.is_some() { ROW_ROOM.min(keys) } else { 0 };
    parameters.rows_at = reserve((1 + planes) * parameters.row_room);

    let dispatch = |keys_before: u32| {
        let keys = (keys - keys_before).min(workload.dispatch_keys());
        let first = crate::parameters::words(range.first() + u64::from(keys_before));
        let tally_keys = keys.div_ceil(TALLY_WORKGROUPS).next_multiple_of(LEAST_TALLY_KEYS);
        let parameters = Parameters { first, keys, keys_before, tally_keys, ..parameters };
        Parameters {
            witnesses_at: reserve(WITNESS_WORDS * parameters.tally_workgroups()),
            ..parameters
        }
    };
    let dispatches = (0..keys).step_by(workload.dispatch_keys() as usize).map(dispatch).collect();
    (dispatches, end)
}

/// The results as the device left them. Nothing in them is trusted.
pub(crate) struct Results<'a> {
    pub(crate) workload: &'a Workload,
    pub(crate) range: IndexRange,
    pub(crate) dispatches: &'a [Parameters],
    pub(crate) words: &'a [u32],
}

impl Results<'_> {
    /// The outcome, or `None` if a list overflowed.
    pub(crate) fn read(&self) -> Result<Option<Outcome>, EngineError> {
        let (parameters, outliers, rows) = (&self.dispatches[0], self.words[0], self.words[1]);
        if self.words[3] != parameters.serial {
            return Err(EngineError::Device("it dropped a batch without an error".into()));
        }
        let keys = self.range.count();
        if u64::from(outliers) > 3 * keys || u64::from(rows) > keys {
            return Err(EngineError::WrongAnswer("a batch lists more keys than it has".into()));
        }
        if outliers > parameters.outlier_room || rows > parameters.row_room {
            return Ok(None);
        }
        let mut outcome = Outcome { rows: self.rows(rows)?, ..Outcome::default() };
        if self.workload.tallies {
            self.add_counts(outliers, &mut outcome.tally)?;
            self.add_witnesses(&mut outcome.tally)?;
        }
        Ok(Some(outcome))
    }

    fn failed(&self) -> u64 {
        self.words[4].into()
    }

    fn part(&self, at: u32, words: u32) -> &[u32] {
        &self.words[at as usize..][..words as usize]
    }

    fn index(&self, offset: u32) -> Result<u64, EngineError> {
        let rest = self.range.skip(offset.into()).map(IndexRange::first);
        rest.ok_or_else(|| EngineError::WrongAnswer("a batch names a key that it lacks".into()))
    }

    fn add_counts(&self, outliers: u32, tally: &mut Tally) -> Result<(), EngineError> {
        let parameters = &self.dispatches[0];
        let outliers = self.part(parameters.outliers_at, 2 * outliers).as_chunks::<2>().0;
        for (plane, pair) in self.workload.pairs.iter().enumerate() {
            let window = parameters.planes[plane].wide;
            let bins = (0..).zip(self.part(parameters.windows_at[plane], window.bins()));
            let inside = bins.filter(|(_, keys)| **keys > 0);
            let inside = inside.map(|(bin, &keys)| (window.values(bin), u64::from(keys)));
            let outside = outliers.iter().filter(|[of, _]| *of as usize == plane);
            let mut counted = self.failed();
            for (values, keys) in inside.chain(outside.map(|&[_, word]| (unpack(word), 1))) {
                if plane == 0 {
                    tally.add_joint(values[0], values[1], keys);
                } else {
                    let asked =
                        pair.iter().zip(values).filter_map(|(m, value)| Some(((*m)?, value)));
                    asked.for_each(|(measure, value)| tally.add_extra(measure, value, keys));
                }
                // Coverage 0 is a score that was never written.
                counted += if plane == 0 && values[0] == 0 { 0 } else { keys };
            }
            check_count(counted, self.range)?;
        }
        Ok(())
    }

    /// Undoes `rank` of `tally.wgsl`.
    fn add_witnesses(&self, tally: &mut Tally) -> Result<(), EngineError> {
        use Measure::{Coverage, Cycles};
        let ends = [(Coverage, 0xFFFF), (Cycles, 0xFFFF), (Coverage, 0), (Cycles, 0)];
        for parameters in self.dispatches {
            let ranks =
                self.part(parameters.witnesses_at, WITNESS_WORDS * parameters.tally_workgroups());
            let groups = ranks.as_chunks::<{ WITNESS_WORDS as usize }>().0;
            for (end, (measure, inversion)) in ends.into_iter().enumerate() {
                // A workgroup in which no key passed leaves 0.
                let with_keys = (0..).zip(groups).filter(|(_, ranks)| ranks[end] != 0);
                let candidates = with_keys.map(|(group, ranks)| {
                    let [earliness, value] = unpack(ranks[end]);
                    (value, Reverse(group * parameters.tally_keys + 0xFFFF - earliness))
                });
                if let Some((value, Reverse(offset))) = candidates.max() {
                    let index = self.index(parameters.keys_before + offset)?;
                    tally.add_witness(measure, Witness { value: value ^ inversion, index });
                }
            }
        }
        Ok(())
    }

    fn rows(&self, count: u32) -> Result<Vec<Row>, EngineError> {
        let Some(filter) = &self.workload.filter else { return Ok(Vec::new()) };
        check_count(self.words[2].into(), self.range)?;
        let width = 1 + self.workload.pairs.len();
        let mut rows = Vec::with_capacity(count as usize);
        for entry in self.part(self.dispatches[0].rows_at, count * width as u32).chunks(width) {
            let mut score = Score::default();
            for (pair, &word) in self.workload.pairs.iter().zip(&entry[1..]) {
                for (measure, value) in pair.iter().zip(unpack(word)) {
                    if let Some(measure) = *measure {
                        score[measure] = value;
                    }
                }
            }
            if score[Measure::Coverage] != 0 && filter.keeps(&score) {
                rows.push(Row { index: self.index(entry[0])?, score });
            }
        }
        rows.sort_unstable_by_key(|row| row.index);
        rows.dedup_by_key(|row| row.index);
        if filter.comparisons().is_empty() {
            check_count(rows.len() as u64 + self.failed(), self.range)?;
        }
        Ok(rows)
    }
}

/// Some drivers drop long work without an error. The counts then fall short.
fn check_count(counted: u64, range: IndexRange) -> Result<(), EngineError> {
    if counted == range.count() {
        Ok(())
    } else {
        Err(EngineError::Device(format!(
            "it counted {counted} keys in a batch of {}",
            range.count()
        )))
    }
}
