//! Draws and scores a study's keys again.

use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::mpsc::SyncSender;
use std::time::{Duration, Instant};

use rayon::ThreadPool;
use rayon::prelude::*;
use starmaze_core::job::{Error, Result, Watcher};
use starmaze_core::{Key, Pacer, Score};
use starmaze_sampler::{Point, Study};

use super::indices::Indices;
use super::totals::Totals;
use crate::scorer::Scorer;

/// A batch takes about this long, which keeps a stop prompt. Its effort bounds its keys to 2 MB.
const BATCH_TIME: Duration = Duration::from_millis(100);
const BATCH_EFFORTS: RangeInclusive<u64> = 1 << 18..=1 << 24;

/// A key of a point, with its scores.
pub(super) struct Row {
    pub(super) index: u64,
    pub(super) score: Score,
    pub(super) key: Key,
}

pub(super) struct RowMaker<'a> {
    pub(super) study: &'a Study,
    /// What an error calls the study.
    pub(super) name: &'a Path,
    pub(super) scorer: Scorer,
    pub(super) pool: &'a ThreadPool,
}

impl<'a> RowMaker<'a> {
    /// Sends the rows in their order, and returns their number if their totals are the study's.
    pub(super) fn send_all(
        &mut self,
        mut indices: Indices,
        sender: SyncSender<(&'a Point, Vec<Row>)>,
        watcher: &mut dyn Watcher,
    ) -> Result<u64> {
        let mut pacer = Pacer::new(BATCH_TIME, *BATCH_EFFORTS.start());
        let (mut done, mut sent, total) = (0, 0, indices.count());
        watcher.progress(done, total);
        for point in self.study.points() {
            let (order, mut totals) = (point.order(), Totals::new(self.study, point));
            let most =
                (BATCH_EFFORTS.end() / order.effort()).max(self.pool.current_num_threads() as u64);
            let mut wanted = indices.at(point).peekable();
            while wanted.peek().is_some() {
                let (keys, started) = (pacer.batch_keys(order).min(most), Instant::now());
                let batch = wanted.by_ref().take(keys as usize).collect::<Result<Vec<u64>>>()?;
                pacer.started(order, batch.len() as u64);
                let rows = self.rows(point, &batch)?;
                pacer.finished(order, batch.len() as u64, started.elapsed());
                totals.add(rows.iter().map(|row| row.score));
                (done, sent) = (done + batch.len() as u128, sent + rows.len() as u64);
                watcher.progress(done, total);
                if watcher.should_stop() || sender.send((point, rows)).is_err() {
                    return Err(Error::Interrupted);
                }
            }
            if !totals.are_the_studys() {
                let problem = format!(
                    "drawing the keys at {point} again gives other totals than the study's"
                );
                return Err(Error::Damaged { path: self.name.into(), problem });
            }
        }
        Ok(sent)
    }

    /// The keys are scored as they will be written, so the totals vouch for them too.
    fn rows(&mut self, point: &Point, indices: &[u64]) -> Result<Vec<Row>> {
        let draw = |&index: &u64| self.study.design().key(point, index);
        let keys: Vec<Key> = self.pool.install(|| indices.par_iter().map(draw).collect());
        let scored = indices.iter().zip(self.scorer.score(&keys)?).zip(keys);
        let filters = [self.study.condition(), self.study.filter()];
        let is_kept = |row: &Row| filters.iter().flatten().all(|filter| filter.keeps(&row.score));
        Ok(scored.map(|((&index, score), key)| Row { index, score, key }).filter(is_kept).collect())
    }
}
