//! Stands in for `gpu.rs` in a build without the `gpu` feature, which has no adapters.

#![allow(missing_docs, reason = "gpu.rs documents each item")]

use starmaze_core::job::RefusalKind;
use starmaze_core::{Engine, EngineError, EngineInfo, Family, Measures, Order};

use starmaze_core::job::{Error, Result};

const NO_GPU_CODE: &str = "this build of starmaze has no GPU code; build it with the `gpu` feature";

#[derive(Clone, Copy)]
pub enum Card {}

pub(crate) fn check(_: Order, _: Measures) -> Result<(), EngineError> {
    Ok(())
}

pub(crate) fn check_family(_: &Family) -> Result<(), EngineError> {
    Ok(())
}

pub fn adapters() -> Vec<Card> {
    Vec::new()
}

pub(crate) fn best() -> Result<Card> {
    Err(Error::refused(RefusalKind::BadPlan, NO_GPU_CODE))
}

pub(crate) fn named(_: &str) -> Result<Vec<Card>> {
    best().map(|card| vec![card])
}

pub(crate) fn is_forked() -> bool {
    false
}

pub fn why_no_hardware() -> Option<&'static str> {
    Some(NO_GPU_CODE)
}

pub(crate) fn guard_exit() {}

pub fn wait_for_drivers() {}

pub(crate) fn hardware() -> Vec<Card> {
    Vec::new()
}

impl Card {
    pub fn engine(&self) -> Box<dyn Engine> {
        match *self {}
    }

    pub(crate) fn every_form(
        self,
    ) -> impl Iterator<Item = (EngineInfo, Result<Box<dyn Engine>, EngineError>)> {
        std::iter::empty()
    }

    pub(crate) fn caveat(&self) -> Option<String> {
        match *self {}
    }

    pub fn name(&self) -> &str {
        match *self {}
    }

    pub fn kind(&self) -> String {
        match *self {}
    }

    pub fn pci_address(&self) -> Option<&str> {
        match *self {}
    }

    pub fn same_card_as(&self) -> Option<usize> {
        match *self {}
    }
}
