//! Keyword arguments as plans and options.

use std::collections::HashMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use starmaze::{BadSetting, Caller, Options, Watcher};

use crate::errors::value_error;

/// Each argument that was given, as the text that its flag takes.
#[derive(FromPyObject)]
pub(crate) struct Settings(HashMap<String, String>);

impl Settings {
    pub(crate) fn read<T>(
        &self,
        what: impl FnOnce(&starmaze::Settings) -> Result<T, BadSetting>,
    ) -> PyResult<T> {
        what(&self.0.iter().collect()).map_err(|bad| value_error(bad.worded(Caller::Python)))
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    pub(crate) fn options<'a>(
        &self,
        out: Option<PathBuf>,
        watcher: &'a mut dyn Watcher,
    ) -> PyResult<Options<'a>> {
        Ok(out.into_iter().fold(self.read(|it| it.options())?.watcher(watcher), Options::out))
    }
}
