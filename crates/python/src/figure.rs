//! The figures of studies and walks.

use std::path::PathBuf;

use pyo3::prelude::*;
use starmaze::Watcher;
use starmaze::plot::Plots;

use crate::errors::{exception, value_error};
use crate::job::Job;
use crate::results::Results;
use crate::settings::Settings;

#[pyclass(frozen, module = "starmaze._engine")]
pub(crate) struct Figure(starmaze::plot::Figure);

#[pymethods]
impl Figure {
    #[staticmethod]
    fn plot(
        py: Python,
        studies: Vec<Py<Results>>,
        labels: Vec<String>,
        settings: Settings,
        mut job: &Job,
    ) -> PyResult<Self> {
        let (mut request, name) = (settings.read(|it| it.request())?, settings.text("figure"));
        request.labels = labels;
        let studies: Vec<_> = studies.iter().map(|study| &study.get().0).collect();
        let draw = |plots: Plots| {
            plots.unmatched().iter().for_each(|warning| job.warn(warning));
            plots.draw(name.or(plots.names().next()).unwrap_or("coverage"))
        };
        py.detach(|| Plots::new(&studies, request).and_then(draw)).map(Self).map_err(exception)
    }

    fn svg(&self) -> &str {
        self.0.svg()
    }

    fn png(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.png()).map_err(value_error)
    }

    fn save(&self, py: Python, file: PathBuf) -> PyResult<()> {
        py.detach(|| starmaze::plot::save(&self.0, file)).map_err(exception)
    }
}
