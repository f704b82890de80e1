//! The calls that compute. Each checks its plan once, and runs the job into memory or into a folder.

use std::path::{Path, PathBuf};

use starmaze_core::job::{Job, Result};
use starmaze_core::{Engine, EngineInfo, Measure, Measures, Order, Reference, refuse};
use starmaze_folder::{Finished, Forecast, Held, Run, Stored, recompute, verify};
use starmaze_sampler::{
    Census, CensusJob, CensusPlan, CoverageCensus, CoverageCensusJob, Plan, Point, Sampling, Study,
};
use starmaze_tails::{Tails, TailsPlan, Walking};

use crate::captions::no_key_passed;
use crate::engines::Workload;
use crate::options::{Backend, Options};

impl Options<'_> {
    /// Draws the plan's random keys, and counts them by their measures.
    pub fn sample(mut self, plan: &Plan) -> Result<Study> {
        let job = self.sampling(plan)?;
        self.run_counts(job)
    }

    /// Counts every key of these orders, which go up to 4.
    pub fn census(self, orders: &[Order], measures: Measures) -> Result<Study> {
        self.census_with(&CensusPlan::new(orders, measures.iter()))
    }

    /// Like [`Options::census`], with the plan's condition and rows.
    pub fn census_with(mut self, plan: &CensusPlan) -> Result<Study> {
        let job = self.census_job(Census::new(plan)?)?;
        self.run_counts(job)
    }

    /// Counts the keys of every coverage at orders 3 to 5. It runs on the CPU, whatever the back end.
    pub fn coverage_census(mut self, orders: &[Order]) -> Result<CoverageCensus> {
        let job = self.coverage_census_job(&CensusPlan::new(orders, []))?;
        self.run(job)
    }

    /// The census that suits the plan's orders.
    pub fn any_census(mut self, plan: &CensusPlan) -> Result<Finished> {
        if !plan.is_by_coverage() {
            return self.census_with(plan).map(Finished::Counts);
        }
        let job = self.coverage_census_job(plan)?;
        self.run(job).map(Finished::Coverage)
    }

    /// Estimates probabilities far too small to sample. It runs on the CPU, whatever the back end.
    pub fn tails(mut self, plan: &TailsPlan) -> Result<Tails> {
        let mut plan = plan.clone();
        plan.threads = plan.threads.or(self.threads);
        self.run(Walking::new(plan)?)
    }

    /// Adds finished studies into the folder of [`Options::out`], which it needs. The parts are
    /// shards, further index ranges or further points of a sweep, in any order, and are only read.
    pub fn merge(self, parts: &[impl AsRef<Path>]) -> Result<Study> {
        let Some(out) = self.out else {
            refuse!(BadPlan, "a merge writes a folder; name one with {OUT}")
        };
        let parts: Vec<PathBuf> = parts.iter().map(|part| part.as_ref().into()).collect();
        starmaze_folder::merge(&parts, &out, &self.command, self.watcher)
    }

    /// Writes finished work as an ordinary folder, that of [`Options::out`], which it needs. A folder
    /// that holds any other study is refused. `home` is the folder that the work came from, if any,
    /// and gives the rows that are not in memory.
    pub fn save(self, finished: &Finished, home: Option<&Path>) -> Result<()> {
        let Some(out) = self.out else {
            refuse!(BadPlan, "saving writes a folder; name one with {OUT}")
        };
        starmaze_folder::save(finished, home, &out, &self.command, self.watcher)
    }

    /// Does what [`verify`](crate::verify) does, then computes every key of the study again.
    pub fn recompute(mut self, folder: impl AsRef<Path>) -> Result<Study> {
        let held = verify::<Study>(folder.as_ref())?;
        let study = &held.work;
        if study.seed().is_none() {
            let job = self.census_job(Census::again(study))?;
            return self.run_again(folder.as_ref(), held, job);
        }
        let job = Sampling::again(study, self.engines(Workload::Queries(&study.queries()))?);
        self.run_again(folder.as_ref(), held, job)
    }

    /// Does what [`verify_tails`](crate::verify_tails) does, then takes every step of the walk again.
    pub fn recompute_tails(self, folder: impl AsRef<Path>) -> Result<Tails> {
        let held = verify(folder.as_ref())?;
        let job = Walking::again(&held.work, self.threads)?;
        self.run_again(folder.as_ref(), held, job)
    }

    /// Checks the folder of a census of coverage, then counts again.
    pub fn recompute_coverage_census(self, folder: impl AsRef<Path>) -> Result<CoverageCensus> {
        let held = verify::<CoverageCensus>(folder.as_ref())?;
        let orders: Vec<_> = held.work.orders().collect();
        let job = self.coverage_census_job(&CensusPlan::new(&orders, []))?;
        self.run_again(folder.as_ref(), held, job)
    }

    /// Estimates a plan's time and files, by trying it briefly on the engine that it returns: the
    /// CPU, unless the reference was asked for. It touches no folder or driver.
    pub fn forecast(&self, plan: &Plan) -> Result<(Forecast, EngineInfo)> {
        let checked = plan.check()?;
        let mut cpu = self.check_kernels(Workload::Queries(&checked.study().queries()))?;
        let engine: &mut dyn Engine =
            if self.backend == Backend::Reference { &mut Reference } else { &mut cpu };
        Ok((Forecast::of(plan, checked.study(), &checked.trials(engine)?)?, engine.info()))
    }

    pub(crate) fn sampling(&mut self, plan: &Plan) -> Result<Sampling> {
        let checked = plan.check()?;
        let engines = self.engines(Workload::Queries(&checked.study().queries()))?;
        Ok(checked.on(engines))
    }

    pub(crate) fn census_job(&mut self, census: Census) -> Result<CensusJob> {
        let orders: Vec<_> = census.study().points().iter().map(Point::order).collect();
        let engines = self.engines(Workload::GivenKeys(&orders, census.study().measures()))?;
        census.on(engines)
    }

    pub(crate) fn coverage_census_job(&self, plan: &CensusPlan) -> Result<CoverageCensusJob> {
        let census = CoverageCensus::blank(&plan.orders)?;
        if plan.condition.is_some() || plan.keep.is_some() {
            refuse!(
                TooLarge,
                "a census takes {WHERE} and {KEEP} up to order 4: the 2^80 keys of order 5 are too many to visit; use {SAMPLE}"
            );
        }
        if let Some(other) = plan.measures.iter().find(|&&measure| measure != Measure::Coverage) {
            refuse!(
                BadPlan,
                "a census of order 5 cannot count {other}: its 2^80 keys are too many to visit, so it counts them by the patterns that they show, which gives coverage alone; leave out that measure, or use {SAMPLE}"
            );
        }
        census.on(self.threads)
    }

    fn run_counts(mut self, job: impl Job<Work = Study>) -> Result<Study> {
        let study = self.run(job)?;
        no_key_passed(&study).inspect(|warning| self.watcher.warn(warning));
        Ok(study)
    }

    fn run<J: Job<Work: Stored>>(&mut self, job: J) -> Result<J::Work> {
        let work = match &self.out {
            Some(folder) => Run::open(folder, &self.command, job)?.finish(self.watcher),
            None => job.run(self.watcher),
        };
        crate::gpu::guard_exit();
        work
    }

    fn run_again<J: Job<Work: Stored>>(
        self,
        folder: &Path,
        held: Held<J::Work>,
        job: J,
    ) -> Result<J::Work> {
        let agreement = recompute(folder, &held, job, self.watcher);
        crate::gpu::guard_exit();
        agreement.map(|()| held.work)
    }
}
