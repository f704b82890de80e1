//! The calls that compute a study or a walk, in memory or in a folder.

use std::path::{Path, PathBuf};

use starmaze_core::{Engine, EngineInfo, Measure, Measures, Order, Query, Reference};
use starmaze_study::{
    Census, CoverageCensus, Forecast, Plan, Point, RefusalKind, Run, Setting, Study, Tails,
    TailsPlan, TailsRun, merge_into, recomputed,
};

use crate::engines::Demand;
use crate::error::{Error, Result};
use crate::finished::Finished;
use crate::options::{Backend, Options};

impl Options<'_> {
    /// Draws the plan's random keys, and counts them by their measures.
    pub fn sample(self, plan: &Plan) -> Result<Study> {
        let choice = self.choose(Demand::Queries(&plan.queries()?))?;
        let run = self.out.map(|folder| Run::claim(&folder, plan)).transpose()?;
        let engines = choice.into_engines(self.watcher);
        let study = match run {
            Some(run) => run.finish(engines, self.watcher),
            None => plan.sample(engines, self.watcher),
        };
        crate::gpu::guard_exit();
        Ok(study?)
    }

    /// Counts every key of these orders, which go up to 4.
    pub fn census(self, orders: &[Order], measures: Measures) -> Result<Study> {
        let census = Census::of(orders, measures)?;
        let engines = self.choose(Demand::GivenKeys(orders, measures))?.into_engines(self.watcher);
        Ok(match &self.out {
            Some(folder) => census.count_into(folder, &self.command, engines, self.watcher),
            None => census.count(engines, self.watcher),
        }?)
    }

    /// Counts the keys of every coverage at orders 3 to 5. It runs on the CPU, whatever the back end.
    pub fn coverage_census(self, orders: &[Order]) -> Result<CoverageCensus> {
        let census = CoverageCensus::of(orders, &self.command)?;
        Ok(match &self.out {
            Some(folder) => census.count_into(folder, self.threads, self.watcher),
            None => census.count(self.threads, self.watcher),
        }?)
    }

    /// Estimates probabilities far too small to sample. It runs on the CPU, whatever the back end.
    pub fn tails(self, plan: &TailsPlan) -> Result<Tails> {
        let mut plan = plan.clone();
        plan.threads = plan.threads.or(self.threads);
        Ok(match &self.out {
            Some(folder) => TailsRun::claim(folder, &plan)?.finish(self.watcher),
            None => plan.walk(self.watcher),
        }?)
    }

    /// Adds finished studies into the folder of [`Options::out`], which it needs. The parts are
    /// shards, further index ranges or further points of a sweep, in any order, and are only read.
    pub fn merge(self, parts: &[impl AsRef<Path>]) -> Result<Study> {
        let needs_out = || format!("a merge writes a folder; name one with {}", Setting::Out);
        let out = self.out.ok_or_else(|| Error::refused(RefusalKind::BadPlan, needs_out()))?;
        let parts: Vec<PathBuf> = parts.iter().map(|part| part.as_ref().into()).collect();
        Ok(merge_into(&parts, &out, &self.command, self.watcher)?)
    }

    /// Does what [`verify`](crate::verify) does, then computes every key of the study again.
    pub fn recompute(self, folder: impl AsRef<Path>) -> Result<Study> {
        let study = starmaze_study::verified(folder.as_ref())?;
        let query = |point| Some(Query::new(study.dice(point)?, study.measures()));
        let queries: Vec<_> = study.points().iter().filter_map(query).collect();
        let orders: Vec<_> = study.points().iter().map(Point::order).collect();
        let demand = match study.seed() {
            Some(_) => Demand::Queries(&queries),
            None => Demand::GivenKeys(&orders, study.measures()),
        };
        let engines = self.choose(demand)?.into_engines(self.watcher);
        let agreement = recomputed(folder.as_ref(), &study, engines, self.watcher);
        crate::gpu::guard_exit();
        agreement?;
        Ok(study)
    }

    /// Does what [`verify_tails`](crate::verify_tails) does, then takes every step of the walk again.
    pub fn recompute_tails(self, folder: impl AsRef<Path>) -> Result<Tails> {
        let tails = Tails::read(folder.as_ref())?;
        tails.recompute(folder.as_ref(), self.threads, self.watcher)?;
        Ok(tails)
    }

    /// Does what [`open_coverage_census`](crate::open_coverage_census) does, then counts again.
    pub fn recompute_coverage_census(self, folder: impl AsRef<Path>) -> Result<CoverageCensus> {
        let census = CoverageCensus::read(folder.as_ref())?;
        census.recompute(folder.as_ref(), self.threads, self.watcher)?;
        Ok(census)
    }

    /// Checks the plan, and that the back end has kernels for it. It touches no folder or driver.
    #[doc(hidden)]
    pub fn check_plan(&self, plan: &Plan) -> Result<()> {
        self.check_kernels(Demand::Queries(&plan.queries()?)).map(drop)
    }

    /// Makes those checks, and then tries the plan briefly on the engine that it names: the CPU,
    /// unless the reference was asked for.
    #[doc(hidden)]
    pub fn forecast(&self, plan: &Plan) -> Result<(Forecast, EngineInfo)> {
        let mut cpu = self.check_kernels(Demand::Queries(&plan.queries()?))?;
        let engine: &mut dyn Engine =
            if self.backend == Backend::Reference { &mut Reference } else { &mut cpu };
        Ok((plan.forecast(engine)?, engine.info()))
    }

    /// Makes each check of [`Options::sample`] that needs no folder.
    #[doc(hidden)]
    pub fn check_sample(&self, plan: &Plan) -> Result<()> {
        self.choose(Demand::Queries(&plan.queries()?)).map(drop)
    }

    /// Makes each check of [`Options::coverage_census`] that needs no folder.
    #[doc(hidden)]
    pub fn check_coverage_census(&self, orders: &[Order], named: &[Measure]) -> Result<()> {
        CoverageCensus::of(orders, "")?;
        let Some(other) = named.iter().find(|&&it| it != Measure::Coverage) else { return Ok(()) };
        let message = format!(
            "a census of order 5 cannot count {other}: its 2^80 keys are too many to visit, so it counts them by the patterns that they show, which gives coverage alone; leave out that measure, or use {}",
            Setting::Sample
        );
        Err(Error::refused(RefusalKind::BadPlan, message))
    }

    /// The census that suits the orders. `named` has the measures that were asked for by name.
    #[doc(hidden)]
    pub fn any_census(self, orders: &[Order], named: &[Measure]) -> Result<Finished> {
        if orders.iter().all(|order| order.get() < CoverageCensus::MAX_ORDER) {
            return self.census(orders, named.iter().copied().collect()).map(Finished::Counts);
        }
        self.check_coverage_census(orders, named)?;
        self.coverage_census(orders).map(Finished::Coverage)
    }

    /// Makes each check of [`Options::census`] that needs no folder.
    #[doc(hidden)]
    pub fn check_census(&self, orders: &[Order], measures: Measures) -> Result<()> {
        Census::of(orders, measures)?;
        self.choose(Demand::GivenKeys(orders, measures)).map(drop)
    }
}
