//! The engines that a job may use, and how far each is trusted.

use std::time::Duration;

use starmaze_core::{Engine, EngineError, EngineInfo, KeyBatch, Measures, Order, Reference, Score};

/// An audit takes at most one key in this many.
pub(crate) const AUDIT_ONE_IN: usize = 32;

/// How long a device rests after so many failures in a row, or `None` if that is too many. With the
/// usual patience it is 1, 4 and 15 s, which outlasts the reset of a card.
pub(crate) fn pause_after(failures: usize, patience: Duration) -> Option<Duration> {
    [1, 4, 15].get(failures - 1).map(|&tenths| patience * tenths / 10)
}

/// Finds further cards. It may take long, and so may their shaders.
pub(crate) type CardFinder = Box<dyn FnOnce() -> Vec<Box<dyn Engine>> + Send>;

/// The engine for a job, and what stands behind it.
pub struct Engines {
    /// Their work counts only once `trusted` has replayed a sample of it.
    pub(crate) cards: Vec<Box<dyn Engine>>,
    /// The auditor, which does the work itself if there are no `cards`.
    pub(crate) trusted: Box<dyn Engine>,
    pub(crate) search: Option<CardFinder>,
    pub(crate) may_fall_back: bool,
    /// A card that is silent for this long has hung. Its batches take about 60 ms.
    pub(crate) patience: Duration,
    reference: Reference,
}

impl Engines {
    /// One trusted engine.
    pub fn only(engine: impl Engine + 'static) -> Self {
        Self {
            cards: Vec::new(),
            trusted: Box::new(engine),
            search: None,
            may_fall_back: false,
            patience: Duration::from_secs(10),
            reference: Reference,
        }
    }

    /// An engine whose work counts only once a random sample of it agrees with `auditor`.
    pub fn audited(engine: impl Engine + 'static, auditor: impl Engine + 'static) -> Self {
        Self::all_audited(vec![Box::new(engine)], auditor)
    }

    /// Several such engines, which share the work.
    pub fn all_audited(cards: Vec<Box<dyn Engine>>, auditor: impl Engine + 'static) -> Self {
        Self { cards, ..Self::only(auditor) }
    }

    /// Lets the auditor take over if the engine fails. Work that the engine has no kernel for goes
    /// to the auditor, or else to the reference.
    #[must_use]
    pub fn with_fallback(self) -> Self {
        Self { may_fall_back: true, ..self }
    }

    /// Has a study search for cards in the background. Each joins in, audited, when it is ready.
    #[must_use]
    pub fn joined_by(self, search: impl FnOnce() -> Vec<Box<dyn Engine>> + Send + 'static) -> Self {
        Self { search: Some(Box::new(search)), ..self }
    }

    /// Sets how long a card may be silent before the others go on without it. The pauses after a
    /// failure are in proportion.
    #[must_use]
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Which engine scores given keys of this order, or why none may.
    pub fn info_for(
        &mut self,
        order: Order,
        measures: Measures,
    ) -> Result<EngineInfo, EngineError> {
        self.scorer_for(order, measures).map(|scorer| scorer.engine.info())
    }

    /// The kernel that scores given keys of this order, if the engine names its kernels.
    pub(crate) fn kernel_for(&mut self, order: Order, measures: Measures) -> Option<&'static str> {
        self.scorer_for(order, measures).ok()?.engine.kernel(order)
    }

    /// Scores given keys. If the engine has an auditor, that scores a random sample of them too.
    /// A device that fails is tried again, as in a study.
    pub fn evaluate(
        &mut self,
        keys: &KeyBatch,
        measures: Measures,
    ) -> Result<Vec<Score>, EngineError> {
        let mut failures = 0;
        loop {
            let result = self.evaluate_once(keys, measures);
            failures += 1;
            match (&result, pause_after(failures, self.patience)) {
                (Err(EngineError::Device(_)), Some(pause)) => std::thread::sleep(pause),
                _ => return result,
            }
        }
    }

    fn evaluate_once(
        &mut self,
        keys: &KeyBatch,
        measures: Measures,
    ) -> Result<Vec<Score>, EngineError> {
        let Scorer { engine, auditor } = self.scorer_for(keys.order(), measures)?;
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

    /// Given keys take longer to hand over than to score, so one card is enough for them.
    fn scorer_for(&mut self, order: Order, measures: Measures) -> Result<Scorer<'_>, EngineError> {
        let trusted = self.trusted.as_mut();
        if let Some(card) = self.cards.first_mut() {
            match card.check(order, measures) {
                Ok(()) => return Ok(Scorer { engine: card.as_mut(), auditor: Some(trusted) }),
                Err(refusal) if !self.may_fall_back => return Err(refusal),
                Err(_) => {}
            }
        }
        match trusted.check(order, measures) {
            Ok(()) => Ok(Scorer { engine: trusted, auditor: None }),
            Err(_) if self.may_fall_back => {
                Ok(Scorer { engine: &mut self.reference, auditor: None })
            }
            Err(refusal) => Err(refusal),
        }
    }
}

struct Scorer<'a> {
    engine: &'a mut dyn Engine,
    auditor: Option<&'a mut dyn Engine>,
}
