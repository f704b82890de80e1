//! Stands in for `gpu.rs` in a build without the `gpu` feature, which has no adapters.

#![allow(missing_docs, reason = "gpu.rs documents each item")]

use starmaze_core::job::{Error, RefusalKind, Result};
use starmaze_core::{EngineError, Family, Measures, Order};

use crate::adapter::Adapter;

const NO_GPU_CODE: &str = "this build of starmaze has no GPU code; build it with the `gpu` feature";

pub(crate) fn check(_: Order, _: Measures) -> Result<(), EngineError> {
    Ok(())
}

pub(crate) fn check_family(_: &Family) -> Result<(), EngineError> {
    Ok(())
}

pub fn adapters() -> Vec<Adapter> {
    Vec::new()
}

pub(crate) fn best() -> Result<Adapter> {
    Err(Error::refused(RefusalKind::BadPlan, NO_GPU_CODE))
}

pub(crate) fn named(_: &str) -> Result<Vec<Adapter>> {
    best().map(|adapter| vec![adapter])
}

pub(crate) fn is_forked() -> bool {
    false
}

pub fn why_no_hardware() -> Option<&'static str> {
    Some(NO_GPU_CODE)
}

pub(crate) fn guard_exit() {}

pub fn wait_for_drivers() {}

pub(crate) fn hardware() -> Vec<Adapter> {
    Vec::new()
}
