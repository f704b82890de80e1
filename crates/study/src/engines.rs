//! The engines that a job may use, and how far each is trusted.

use starmaze_core::{Engine, EngineError, EngineInfo, KeyBatch, Measures, Order, Reference, Score};

/// An audit takes one key in this many.
pub(crate) const AUDIT_ONE_IN: usize = 32;

/// The engine for a job, and what stands behind it.
pub struct Engines {
    main: Box<dyn Engine>,
    /// Replays a sample of the main engine's work.
    auditor: Option<Box<dyn Engine>>,
    may_fall_back: bool,
    reference: Reference,
}

impl Engines {
    /// One trusted engine.
    pub fn only(engine: impl Engine + 'static) -> Self {
        Self { main: Box::new(engine), auditor: None, may_fall_back: false, reference: Reference }
    }

    /// An engine whose work counts only once a random sample of it agrees with `auditor`.
    pub fn audited(engine: impl Engine + 'static, auditor: impl Engine + 'static) -> Self {
        Self { auditor: Some(Box::new(auditor)), ..Self::only(engine) }
    }

    /// Lets the auditor take over if the engine fails. Work that the engine has no kernel for goes
    /// to the auditor, or else to the reference.
    #[must_use]
    pub fn with_fallback(self) -> Self {
        Self { may_fall_back: true, ..self }
    }

    /// What the main engine runs on.
    #[doc(hidden)]
    pub fn info(&self) -> EngineInfo {
        self.main.info()
    }

    /// Which engine takes this order and these measures, or why none may.
    #[doc(hidden)]
    pub fn info_for(
        &mut self,
        order: Order,
        measures: Measures,
    ) -> Result<EngineInfo, EngineError> {
        self.crew_for(order, measures).map(|(engine, _)| engine.info())
    }

    /// Scores given keys. If the engine has an auditor, that scores a random sample of them too.
    #[doc(hidden)]
    pub fn evaluate(
        &mut self,
        keys: &KeyBatch,
        measures: Measures,
    ) -> Result<Vec<Score>, EngineError> {
        let (engine, auditor) = self.crew_for(keys.order(), measures)?;
        let scores = engine.evaluate(keys, measures)?;
        if scores.len() != keys.len() {
            return Err(EngineError::Device(format!(
                "it scored {} keys of {}",
                scores.len(),
                keys.len()
            )));
        }
        if let Some(auditor) = auditor {
            let first = rand::random_range(0..keys.len().clamp(1, AUDIT_ONE_IN));
            let mut sample = KeyBatch::new(keys.order());
            keys.keys().skip(first).step_by(AUDIT_ONE_IN).for_each(|key| sample.push(&key));
            if !auditor
                .evaluate(&sample, measures)?
                .iter()
                .eq(scores.iter().skip(first).step_by(AUDIT_ONE_IN))
            {
                return Err(EngineError::WrongAnswer("an audit of the scores disagreed".into()));
            }
        }
        Ok(scores)
    }

    /// The engine that takes this order and these measures, and its auditor if it has one.
    pub(crate) fn crew_for(
        &mut self,
        order: Order,
        measures: Measures,
    ) -> Result<Crew<'_>, EngineError> {
        let auditor = self.auditor.as_mut().map(|auditor| &mut **auditor as &mut dyn Engine);
        match self.main.check(order, measures) {
            Ok(()) => Ok((&mut *self.main, auditor)),
            Err(refusal) if !self.may_fall_back => Err(refusal),
            Err(_) => {
                let able = auditor.filter(|auditor| auditor.check(order, measures).is_ok());
                Ok((able.unwrap_or(&mut self.reference), None))
            }
        }
    }

    /// Puts the auditor in the main engine's place, if that is allowed.
    pub(crate) fn fall_back(&mut self) -> bool {
        let successor = self.auditor.take_if(|_| self.may_fall_back);
        successor.map(|successor| self.main = successor).is_some()
    }
}

pub(crate) type Crew<'a> = (&'a mut dyn Engine, Option<&'a mut dyn Engine>);
