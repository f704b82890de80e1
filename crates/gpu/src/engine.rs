//! The engine that callers see. It works on its adapter's device, and on a new one if that fails.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use starmaze_core::{
    Engine, EngineError, EngineInfo, Family, IndexRange, KeyBatch, Measures, Method, Order,
    Outcome, Pipeline, Query, Score,
};
use starmaze_shaders::{Form, ORDERS, Variant};

use crate::Adapter;
use crate::device::failure;
use crate::drivers::Call;
use crate::session::Session;

/// The GPU engine, for orders 2 to 12 and the measures that need no search of a key's patterns.
///
/// Before it gives any result for some dice, it runs known answers through the same pipeline, and
/// fails with [`EngineError::WrongAnswer`] if the device gets them wrong.
///
/// The engines of one adapter share a device, which stays open with its compiled shaders until the
/// process ends. So only the first engine is slow to start.
pub struct GpuEngine {
    adapter: Adapter,
    form: Form,
    session: Option<Session>,
    /// Paces the ranges that callers do not cut into batches themselves.
    pipeline: Pipeline,
    /// Tests swap this for a faulty shader.
    wgsl: fn(Variant) -> String,
}

impl GpuEngine {
    /// Opens this adapter's device, unless it is open already.
    pub fn new(adapter: &Adapter) -> Result<Self, EngineError> {
        Self::unopened(adapter).opened()
    }

    /// An engine that opens its device when it first needs it.
    pub fn unopened(adapter: &Adapter) -> Self {
        Self::with_shaders(adapter, adapter.form(), Variant::wgsl)
    }

    /// An unopened engine for each form of the kernels, the adapter's own first.
    pub fn every_form(adapter: &Adapter) -> impl Iterator<Item = Self> {
        let others = Form::ALL.iter().copied().filter(|&form| form != adapter.form());
        let forms = std::iter::once(adapter.form()).chain(others);
        forms.map(|form| Self::with_shaders(adapter, form, Variant::wgsl))
    }

    fn with_shaders(adapter: &Adapter, form: Form, wgsl: fn(Variant) -> String) -> Self {
        Self { adapter: adapter.clone(), form, session: None, pipeline: Pipeline::default(), wgsl }
    }

    /// This engine, with its device open.
    pub fn opened(mut self) -> Result<Self, EngineError> {
        self.in_session(|_| Ok(())).map(|()| self)
    }

    /// Says why no GPU can take these measures at this order, if none can. It loads no driver.
    pub fn supports(order: Order, measures: Measures) -> Result<(), EngineError> {
        if !ORDERS.contains(&order.get()) {
            let (min, max) = ORDERS.into_inner();
            return Err(EngineError::Order { backend: "gpu", min, max, order });
        }
        measures.iter().try_for_each(|measure| match measure.method() {
            Method::Count(_) => Ok(()),
            Method::Search(_) => Err(EngineError::Measure(measure)),
        })
    }

    /// Says why no GPU can draw keys of this family, if none can. It loads no driver.
    pub fn supports_family(family: &Family) -> Result<(), EngineError> {
        match family {
            Family::Coins(_) | Family::Flips(_) | Family::Landscape(_) => Ok(()),
        }
    }

    /// A failure ends the session, and with it the batches in flight.
    fn in_session<T>(
        &mut self,
        work: impl FnOnce(&mut Session) -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        let _call = Call::begin()?;
        let mut session = match self.session.take() {
            Some(session) => session,
            None => Session::new(self.adapter.device()?, self.form, self.wgsl),
        };
        // wgpu panics, and offers no error, when it finds the device lost while it waits.
        let result =
            catch_unwind(AssertUnwindSafe(|| work(&mut session))).unwrap_or_else(|panic| {
                let fault =
                    failure(panic.downcast_ref().map_or("wgpu gave up on it", String::as_str));
                session.device.give_up(&fault);
                Err(fault)
            });
        self.session = result.is_ok().then_some(session);
        result
    }

    fn sample_in_batches(
        &mut self,
        pipeline: &mut Pipeline,
        query: &Arc<Query>,
        range: IndexRange,
    ) -> Result<Outcome, EngineError> {
        // Compiling says nothing of the device's speed.
        self.prepare(query)?;
        let (mut total, mut unsent) = (Outcome::default(), Some(range));
        loop {
            while let Some(rest) = unsent.filter(|_| pipeline.wants_more()) {
                unsent = pipeline.send(self, query, rest)?;
            }
            let Some((_, outcome)) = pipeline.receive(self)? else { return Ok(total) };
            total.append(outcome);
        }
    }
}

impl Drop for GpuEngine {
    fn drop(&mut self) {
        // Even freeing a buffer calls the driver, which a fork or an exit forbids.
        let Ok(_call) = Call::begin() else { return std::mem::forget(self.session.take()) };
        if self.session.is_some() {
            // A fault that shows here spoils no result, and the next engine will meet it too.
            let _ = self.in_session(|session| session.drain());
            self.session = None;
        }
    }
}

impl Engine for GpuEngine {
    fn info(&self) -> EngineInfo {
        let mut info = self.adapter.info();
        if self.form != self.adapter.form() {
            info.device += &format!(" with {}", self.form.name());
        }
        info
    }

    fn check(&self, order: Order, measures: Measures) -> Result<(), EngineError> {
        Self::supports(order, measures)
    }

    fn check_family(&self, family: &Family) -> Result<(), EngineError> {
        Self::supports_family(family)
    }

    fn kernel(&self, _: Order) -> Option<&'static str> {
        Some(self.form.name())
    }

    fn prepare(&mut self, query: &Query) -> Result<(), EngineError> {
        self.check_query(query)?;
        self.in_session(|session| session.prepare(query))
    }

    fn is_prepared(&self, query: &Query) -> bool {
        self.session.as_ref().is_some_and(|session| session.is_prepared(query))
    }

    fn begin(&mut self, query: &Query, range: IndexRange) -> Result<IndexRange, EngineError> {
        self.check_query(query)?;
        self.in_session(|session| session.begin(query, range))
    }

    fn sample(&mut self, query: &Query, range: IndexRange) -> Result<Outcome, EngineError> {
        if let Some(outcome) = self.in_session(|session| session.finish(query, range))? {
            return Ok(outcome);
        }
        // A failure leaves the new pipeline in place, which starts again with small batches.
        let mut pipeline = std::mem::take(&mut self.pipeline);
        let outcome = self.sample_in_batches(&mut pipeline, &Arc::new(query.clone()), range)?;
        self.pipeline = pipeline;
        Ok(outcome)
    }

    fn evaluate(&mut self, keys: &KeyBatch, measures: Measures) -> Result<Vec<Score>, EngineError> {
        self.check(keys.order(), measures)?;
        self.in_session(|session| session.evaluate(keys, measures))
    }
}

#[cfg(test)]
mod tests;
