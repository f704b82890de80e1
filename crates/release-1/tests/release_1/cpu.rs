//! `starmaze-cpu`.

use starmaze_core::Engine;
use starmaze_cpu::{CpuEngine, CpuError, Simd};
use starmaze_study::Engines;

use crate::{Outcome, run_small_plan};

#[test]
fn every_instruction_set_gives_the_known_counts() -> Outcome {
    assert_eq!(Simd::available().last(), Some(Simd::Portable));
    for simd in Simd::available() {
        let engine = CpuEngine::new(Some(simd), Some(1))?;
        assert!(engine.info().to_string().contains(&simd.to_string()));
        assert_eq!(run_small_plan(Engines::only(engine)).stints()[0].backend, "cpu");
    }
    run_small_plan(Engines::only(CpuEngine::new(None, None)?));
    Ok(())
}

#[test]
fn instruction_sets_have_names() {
    let names = [Simd::Avx512, Simd::Avx2, Simd::Neon, Simd::Portable].map(|simd| simd.to_string());
    assert_eq!(names, ["avx512", "avx2", "neon", "portable"]);
}

#[test]
fn refusals() {
    let foreign = if cfg!(target_arch = "aarch64") { Simd::Avx2 } else { Simd::Neon };
    let refusal = CpuEngine::new(Some(foreign), None);
    assert!(matches!(refusal, Err(CpuError::Simd(simd)) if simd == foreign));
    assert!(matches!(CpuEngine::new(None, Some(0)), Err(CpuError::Threads(0))));
}

mod types {
    use std::error::Error;
    use std::fmt::Debug;
    use std::fmt::Display;

    use super::*;
    use crate::Plain;

    const _: fn(Option<Simd>, Option<usize>) -> Result<CpuEngine, CpuError> = CpuEngine::new;
    implements!(CpuEngine: Send + Sync + Unpin + Debug + Engine);

    const _: fn(Simd) -> CpuError = CpuError::Simd;
    const _: fn(usize) -> CpuError = CpuError::Threads;
    const _: fn(usize, String) -> CpuError = CpuError::Spawn;
    implements!(CpuError: Plain + Error);

    const _: Simd = Simd::Avx512;
    const _: Simd = Simd::Avx2;
    const _: Simd = Simd::Neon;
    const _: Simd = Simd::Portable;
    const _: fn() -> Option<Simd> = || Simd::available().next();
    implements!(Simd: Plain + Copy + Debug + Eq + Display);
}
