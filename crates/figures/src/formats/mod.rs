//! A sheet as a file of each format.

pub(crate) mod pdf;
pub(crate) mod png;
pub(crate) mod svg;
