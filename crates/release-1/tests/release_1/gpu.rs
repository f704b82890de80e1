//! `starmaze-gpu`.

use std::io::{Write, stderr};

use starmaze_core::{Engine, EngineError, EngineInfo, Reference};
use starmaze_gpu::{Adapter, AdapterKind, GpuEngine, GpuError};
use starmaze_study::Engines;

use crate::{Outcome, run_small_plan};

#[test]
fn kinds_of_adapter_are_sorted_best_first() {
    use AdapterKind::{Discrete, Integrated, Other, Software};
    assert!(Discrete < Integrated && Integrated < Other && Other < Software);
}

#[test]
fn the_best_adapter_gives_the_known_counts() -> Outcome {
    if std::env::var_os("STARMAZE_SKIP_GPU").is_some() {
        // The test harness hides what `eprintln!` prints, but not this.
        return Ok(writeln!(stderr(), "\nNOT RUN: gpu (STARMAZE_SKIP_GPU is set)")?);
    }
    let best = Adapter::find(None).expect("run scripts/test, or set STARMAZE_SKIP_GPU=1");
    assert_eq!(best.info(), Adapter::all()[0].info());
    assert_eq!(best.info(), Adapter::find(Some("0"))?.info());
    assert_eq!(best.pci_address(), Adapter::find(best.pci_address())?.pci_address());
    let unknown = Adapter::find(Some("abacus"));
    assert!(matches!(unknown, Err(GpuError::UnknownAdapter { name, .. }) if name == "abacus"));

    let engine = GpuEngine::new(best)?;
    assert_eq!(engine.info(), best.info());
    let study = run_small_plan(Engines::audited(engine, Reference));
    let stint = &study.stints()[0];
    assert_eq!((stint.backend.as_str(), stint.keys), ("gpu", 200));
    assert_eq!(stint.software, best.kind() == AdapterKind::Software);
    assert!(stint.driver.is_some() && stint.audited_keys > 0);
    Ok(())
}

mod types {
    use std::error::Error;
    use std::fmt::Debug;
    use std::fmt::Display;

    use super::*;
    use crate::Plain;

    const _: fn() -> &'static [Adapter] = Adapter::all;
    const _: fn(Option<&str>) -> Result<&'static Adapter, GpuError> = Adapter::find;
    const _: fn(&Adapter) -> AdapterKind = Adapter::kind;
    const _: fn(&Adapter) -> Option<&str> = Adapter::pci_address;
    const _: fn(&Adapter) -> EngineInfo = Adapter::info;
    implements!(Adapter: Send + Sync + Unpin + Clone + Debug);

    const _: AdapterKind = AdapterKind::Discrete;
    const _: AdapterKind = AdapterKind::Integrated;
    const _: AdapterKind = AdapterKind::Other;
    const _: AdapterKind = AdapterKind::Software;
    implements!(AdapterKind: Plain + Copy + Debug + Ord + Display);

    const _: GpuError = GpuError::NoAdapter;
    const _: fn(String, String) -> GpuError =
        |name, known| GpuError::UnknownAdapter { name, known };
    implements!(GpuError: Plain + Error);

    const _: fn(&Adapter) -> Result<GpuEngine, EngineError> = GpuEngine::new;
    implements!(GpuEngine: Send + Unpin + Engine);
}
