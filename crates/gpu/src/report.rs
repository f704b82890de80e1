//! The one buffer that comes back from a submission: where its parts lie, and what they say.

use std::cmp::Reverse;

use starmaze_core::{EngineError, IndexRange, Measure, Outcome, Row, Score, Tally, Witness};

use crate::device::memory::TALLY_WORKGROUPS;
use crate::job::{Job, unpack};
use crate::task::Task;

/// The lists' sizes bound the read-back. A submission that overflows one is redone in smaller parts.
const OUTLIER_ROOM: u32 = 1 << 15;
pub(crate) const ROW_ROOM: u32 = 1 << 18;

/// Four keys for each invocation. With fewer, a workgroup would do little but hand in its bins.
const LEAST_TALLY_KEYS: u32 = 1024;

/// The counts of what was offered to the two lists, and of the keys that were sifted for rows.
const HEADER_WORDS: u32 = 3;
const WITNESS_WORDS: u32 = 4;

/// The jobs of one submission, and the number of words in its report.
pub(crate) fn lay_out(task: &Task, range: IndexRange) -> (Vec<Job>, u32) {
    let (keys, planes) = (range.count() as u32, task.pairs.len() as u32);
    let mut end = HEADER_WORDS;
    let mut reserve = |words| {
        end += words;
        end - words
    };
    let mut job = task.job;
    let scores = if task.tallies { keys.saturating_mul(planes) } else { 0 };
    for (at, plane) in job.windows_at.iter_mut().zip(&mut job.planes) {
        // If the list can take every score, a wide window would only lengthen the read-back.
        if scores <= OUTLIER_ROOM {
            plane.wide = plane.near;
        }
        *at = reserve(plane.wide.bins());
    }
    job.outlier_room = OUTLIER_ROOM.min(scores);
    job.outliers_at = reserve(2 * job.outlier_room);
    job.row_room = if task.filter.is_some() { ROW_ROOM.min(keys) } else { 0 };
    job.rows_at = reserve((1 + planes) * job.row_room);

    let dispatch = |keys_before: u32| {
        let keys = (keys - keys_before).min(task.dispatch_keys());
        let first = crate::job::words(range.first() + u64::from(keys_before));
        let tally_keys = keys.div_ceil(TALLY_WORKGROUPS).next_multiple_of(LEAST_TALLY_KEYS);
        let job = Job { first, keys, keys_before, tally_keys, ..job };
        Job { witnesses_at: reserve(WITNESS_WORDS * job.tally_workgroups()), ..job }
    };
    let jobs = (0..keys).step_by(task.dispatch_keys() as usize).map(dispatch).collect();
    (jobs, end)
}

/// A report as the device left it. Nothing in it is trusted.
pub(crate) struct Report<'a> {
    pub(crate) task: &'a Task,
    pub(crate) range: IndexRange,
    pub(crate) jobs: &'a [Job],
    pub(crate) words: &'a [u32],
}

impl Report<'_> {
    /// The outcome, or `None` if a list overflowed.
    pub(crate) fn read(&self) -> Result<Option<Outcome>, EngineError> {
        let (job, outliers, rows) = (&self.jobs[0], self.words[0], self.words[1]);
        let keys = self.range.count();
        if u64::from(outliers) > 3 * keys || u64::from(rows) > keys {
            return Err(EngineError::WrongAnswer("a batch lists more keys than it has".into()));
        }
        if outliers > job.outlier_room || rows > job.row_room {
            return Ok(None);
        }
        let mut outcome = Outcome { rows: self.rows(rows)?, ..Outcome::default() };
        if self.task.tallies {
            self.add_counts(outliers, &mut outcome.tally)?;
            self.add_witnesses(&mut outcome.tally)?;
        }
        Ok(Some(outcome))
    }

    fn part(&self, at: u32, words: u32) -> &[u32] {
        &self.words[at as usize..][..words as usize]
    }

    fn index(&self, offset: u32) -> Result<u64, EngineError> {
        let rest = self.range.skip(offset.into()).map(IndexRange::first);
        rest.ok_or_else(|| EngineError::WrongAnswer("a batch names a key that it lacks".into()))
    }

    fn add_counts(&self, outliers: u32, tally: &mut Tally) -> Result<(), EngineError> {
        let job = &self.jobs[0];
        let outliers = self.part(job.outliers_at, 2 * outliers).as_chunks::<2>().0;
        for (plane, pair) in self.task.pairs.iter().enumerate() {
            let window = job.planes[plane].wide;
            let bins = (0..).zip(self.part(job.windows_at[plane], window.bins()));
            let inside = bins.filter(|(_, keys)| **keys > 0);
            let inside = inside.map(|(bin, &keys)| (window.values(bin), u64::from(keys)));
            let outside = outliers.iter().filter(|[of, _]| *of as usize == plane);
            let mut counted = 0;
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
        for job in self.jobs {
            let ranks = self.part(job.witnesses_at, WITNESS_WORDS * job.tally_workgroups());
            let groups = ranks.as_chunks::<{ WITNESS_WORDS as usize }>().0;
            for (end, (measure, inversion)) in ends.into_iter().enumerate() {
                let candidates = (0..).zip(groups).map(|(group, ranks)| {
                    let [earliness, value] = unpack(ranks[end]);
                    (value, Reverse(group * job.tally_keys + 0xFFFF - earliness))
                });
                if let Some((value, Reverse(offset))) = candidates.max() {
                    let index = self.index(job.keys_before + offset)?;
                    tally.add_witness(measure, Witness { value: value ^ inversion, index });
                }
            }
        }
        Ok(())
    }

    fn rows(&self, count: u32) -> Result<Vec<Row>, EngineError> {
        let Some(filter) = &self.task.filter else { return Ok(Vec::new()) };
        check_count(self.words[2].into(), self.range)?;
        let width = 1 + self.task.pairs.len();
        let mut rows = Vec::with_capacity(count as usize);
        for entry in self.part(self.jobs[0].rows_at, count * width as u32).chunks(width) {
            let mut score = Score::default();
            for (pair, &word) in self.task.pairs.iter().zip(&entry[1..]) {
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
            check_count(rows.len() as u64, self.range)?;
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
