//! Turns a choice of back end into engines.

use starmaze_core::{Engine, EngineError, Family, Measures, Order, Query, Reference};
use starmaze_cpu::CpuEngine;
use starmaze_study::{Engines, Watcher};

use crate::error::Result;
use crate::gpu::{self, Card};
use crate::options::{Backend, Options};

/// What a job will ask of its engines.
#[derive(Clone, Copy)]
pub(crate) enum Demand<'a> {
    /// To draw keys.
    Queries(&'a [Query]),
    /// To score keys of these orders.
    GivenKeys(&'a [Order], Measures),
}

impl Demand<'_> {
    /// An engine's verdict on each part of the work.
    fn verdicts(
        self,
        check: impl Fn(Order, Measures) -> Result<(), EngineError>,
        check_family: impl Fn(&Family) -> Result<(), EngineError>,
    ) -> Vec<Result<(), EngineError>> {
        let of_query = |query: &Query| {
            check(query.dice().order(), query.measures()).and(check_family(query.dice().family()))
        };
        match self {
            Self::Queries(queries) => queries.iter().map(of_query).collect(),
            Self::GivenKeys(orders, measures) => {
                orders.iter().map(|&n| check(n, measures)).collect()
            }
        }
    }

    fn verdicts_of_a_gpu(self) -> Vec<Result<(), EngineError>> {
        self.verdicts(gpu::check, gpu::check_family)
    }
}

/// A back end that has been checked against the work. No device is open yet.
pub(crate) struct Choice {
    backend: Backend,
    cpu: CpuEngine,
    /// Those that the options ask for or name.
    cards: Vec<Card>,
    /// Whether `Auto` could gain from a GPU. Given keys take longer to hand over than to score.
    suits_gpu: bool,
}

impl Options<'_> {
    /// Checks that the back end takes the work. It loads no driver.
    pub(crate) fn check_kernels(&self, demand: Demand) -> Result<CpuEngine> {
        let cpu = CpuEngine::new(self.simd, self.threads)?;
        let verdicts = match self.backend {
            Backend::Cpu => demand.verdicts(|n, of| cpu.check(n, of), |of| cpu.check_family(of)),
            Backend::Gpu => demand.verdicts_of_a_gpu(),
            Backend::Auto | Backend::Reference => Vec::new(),
        };
        verdicts.into_iter().collect::<Result<(), _>>()?;
        Ok(cpu)
    }

    /// Also checks that this machine has the adapters.
    pub(crate) fn choose(&self, demand: Demand) -> Result<Choice> {
        let cpu = self.check_kernels(demand)?;
        let mut cards = match (self.backend, self.adapter.as_deref()) {
            (Backend::Auto, Some(_)) if gpu::is_forked() => Vec::new(),
            (Backend::Gpu | Backend::Auto, Some(names)) => gpu::named(names)?,
            (Backend::Gpu, None) => vec![gpu::best()?],
            _ => Vec::new(),
        };
        let draws_keys = matches!(demand, Demand::Queries(_));
        if !draws_keys {
            cards.truncate(1);
        }
        Ok(Choice {
            backend: self.backend,
            cpu,
            cards,
            suits_gpu: draws_keys && demand.verdicts_of_a_gpu().iter().any(Result::is_ok),
        })
    }
}

impl Choice {
    pub(crate) fn into_engines(self, watcher: &mut dyn Watcher) -> Engines {
        let Self { backend, cpu, cards, suits_gpu } = self;
        if backend == Backend::Gpu || suits_gpu {
            let mut caveats: Vec<_> = cards.iter().filter_map(Card::caveat).collect();
            if let Some(last) = caveats.last_mut().filter(|_| backend == Backend::Gpu) {
                last.extend(
                    gpu::why_no_hardware().map(|why| format!(". No hardware GPU was found: {why}")),
                );
            }
            caveats.iter().for_each(|caveat| watcher.remark(caveat));
        } else if !cards.is_empty() {
            watcher.remark("this job gains nothing from a GPU, so it uses no adapter");
        }
        let engines_of = |cards: Vec<Card>| cards.iter().map(Card::engine).collect();
        match backend {
            Backend::Reference => Engines::only(Reference),
            Backend::Cpu => Engines::only(cpu),
            Backend::Gpu => Engines::all_audited(engines_of(cards), cpu),
            Backend::Auto if suits_gpu => Engines::only(cpu).with_fallback().joined_by(move || {
                engines_of(if cards.is_empty() { gpu::hardware() } else { cards })
            }),
            Backend::Auto => Engines::only(cpu).with_fallback(),
        }
    }
}
