//! The engine that callers see. It opens its device afresh after a failure.

use std::panic::{AssertUnwindSafe, catch_unwind};

use starmaze_core::{
    Engine, EngineError, EngineInfo, IndexRange, KeyBatch, Measures, Order, Outcome, Query, Score,
};
use starmaze_shaders::{Form, ORDERS, Variant};

use crate::Adapter;
use crate::device::{Device, failure};
use crate::session::Session;

/// The GPU engine, for orders 2 to 12 and the measures that need no search of a key's graph.
///
/// Before it first uses a pipeline with some dice, it runs known answers through it, and fails
/// with [`EngineError::WrongAnswer`] if the device gets them wrong.
pub struct GpuEngine {
    adapter: Adapter,
    form: Form,
    session: Option<Session>,
    /// Tests swap this for a faulty shader.
    wgsl: fn(Variant) -> String,
}

impl GpuEngine {
    /// Opens a device on this adapter.
    pub fn new(adapter: &Adapter) -> Result<Self, EngineError> {
        Self::with_shaders(adapter, adapter.form(), Variant::wgsl)
    }

    /// An engine for each form of the kernels, the adapter's own first.
    #[doc(hidden)]
    pub fn every_form(adapter: &Adapter) -> impl Iterator<Item = Result<Self, EngineError>> {
        let others = Form::ALL.iter().copied().filter(|&form| form != adapter.form());
        let forms = std::iter::once(adapter.form()).chain(others);
        forms.map(|form| Self::with_shaders(adapter, form, Variant::wgsl))
    }

    fn with_shaders(
        adapter: &Adapter,
        form: Form,
        wgsl: fn(Variant) -> String,
    ) -> Result<Self, EngineError> {
        let session = Some(Session::new(Device::open(adapter)?, form, wgsl));
        Ok(Self { adapter: adapter.clone(), form, session, wgsl })
    }

    /// Says why no GPU can take these measures at this order, if none can. It loads no driver.
    #[doc(hidden)]
    pub fn supports(order: Order, measures: Measures) -> Result<(), EngineError> {
        if !ORDERS.contains(&order.get()) {
            let (min, max) = ORDERS.into_inner();
            return Err(EngineError::Order { backend: "gpu", min, max, order });
        }
        let graph_search = measures.iter().find(|measure| measure.is_graph_search());
        graph_search.map_or(Ok(()), |measure| Err(EngineError::Measure(measure)))
    }

    /// A failure drops the session, so that the next call gets a new device and small submissions.
    fn in_session<T>(
        &mut self,
        work: impl FnOnce(&mut Session) -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        let mut session = match self.session.take() {
            Some(session) => session,
            None => Session::new(Device::open(&self.adapter)?, self.form, self.wgsl),
        };
        // wgpu panics, and offers no error, when it finds the device lost while it waits.
        let result = catch_unwind(AssertUnwindSafe(|| work(&mut session)));
        let value = result.map_err(|_| failure("the driver gave up on it"))??;
        self.session = Some(session);
        Ok(value)
    }
}

impl Engine for GpuEngine {
    fn info(&self) -> EngineInfo {
        self.adapter.info()
    }

    fn check(&self, order: Order, measures: Measures) -> Result<(), EngineError> {
        Self::supports(order, measures)
    }

    fn kernel(&self, _: Order) -> Option<&'static str> {
        Some(self.form.name())
    }

    fn prepare(&mut self, query: &Query) -> Result<(), EngineError> {
        self.sample(query, IndexRange::starting_at(0).take(1)).map(drop)
    }

    fn sample(&mut self, query: &Query, range: IndexRange) -> Result<Outcome, EngineError> {
        self.check(query.dice().order(), query.measures())?;
        self.in_session(|session| session.sample(query, range))
    }

    fn evaluate(&mut self, keys: &KeyBatch, measures: Measures) -> Result<Vec<Score>, EngineError> {
        self.check(keys.order(), measures)?;
        self.in_session(|session| session.evaluate(keys, measures))
    }
}

#[cfg(test)]
mod tests;
