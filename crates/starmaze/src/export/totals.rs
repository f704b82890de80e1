//! Checks a point's rows against the study's counts.

use starmaze_core::{Measure, Measures, Score, Tally};
use starmaze_sampler::{Point, Study};

pub(super) struct Totals<'a> {
    study: &'a Study,
    point: &'a Point,
    tally: Tally,
}

impl<'a> Totals<'a> {
    pub(super) fn new(study: &'a Study, point: &'a Point) -> Self {
        Self { study, point, tally: Tally::default() }
    }

    pub(super) fn add(&mut self, scores: impl Iterator<Item = Score>) {
        for score in scores {
            self.tally.add_joint(score[Measure::Coverage], score[Measure::Cycles], 1);
            for measure in self.study.measures().extras() {
                self.tally.add_extra(measure, score[measure], 1);
            }
        }
    }

    /// Kept rows must have the recorded number, and the joint counts too if those tell which pass.
    pub(super) fn are_the_studys(&self) -> bool {
        let (ours, theirs) = (&self.tally, self.point.tally());
        let Some(filter) = self.study.filter() else {
            let agrees = |measure| ours.histogram(measure) == theirs.histogram(measure);
            return ours.joint().eq(theirs.joint()) && self.study.measures().extras().all(agrees);
        };
        let passes = |&(coverage, cycles, _): &(u32, u32, u64)| {
            let value = |measure| if measure == Measure::Coverage { coverage } else { cycles };
            filter.keeps(&Score::from_fn(Measures::PLAIN, value))
        };
        ours.keys() == self.study.rows_to_export(self.point)
            && (filter.measures() != Measures::PLAIN
                || ours.joint().eq(theirs.joint().filter(passes)))
    }
}
