//! Studies, walks and their figures.

use std::path::PathBuf;

use pyo3::prelude::*;
use starmaze::plot::{Plots, Request};
use starmaze::{Error, Finished, Watcher};

use crate::errors::{exception, value_error};
use crate::job::Job;
use crate::settings::Settings;

#[pyclass(frozen, module = "starmaze._engine")]
pub(crate) struct Results(Finished);

#[pymethods]
impl Results {
    #[staticmethod]
    fn sample(
        py: Python,
        settings: Settings,
        out: Option<PathBuf>,
        mut job: &Job,
    ) -> PyResult<Self> {
        py.detach(|| {
            let study = settings.options(out, &mut job)?.sample(&settings.plan()?);
            study.map(|study| Self(Finished::Counts(study))).map_err(exception)
        })
    }

    #[staticmethod]
    fn census(
        py: Python,
        settings: Settings,
        out: Option<PathBuf>,
        mut job: &Job,
    ) -> PyResult<Self> {
        py.detach(|| {
            let census = settings
                .options(out, &mut job)?
                .any_census(&settings.orders()?, &settings.measures()?);
            census.map(Self).map_err(exception)
        })
    }

    #[staticmethod]
    fn tails(
        py: Python,
        settings: Settings,
        out: Option<PathBuf>,
        mut job: &Job,
    ) -> PyResult<Self> {
        py.detach(|| {
            let tails = settings.options(out, &mut job)?.tails(&settings.tails_plan()?);
            tails.map(|tails| Self(Finished::Walk(tails))).map_err(exception)
        })
    }

    #[staticmethod]
    fn open(py: Python, folder: PathBuf) -> PyResult<Self> {
        py.detach(|| Finished::open(&folder)).map(Self).map_err(exception)
    }

    fn headline(&self) -> String {
        self.0.headline()
    }

    fn seed(&self) -> Option<u64> {
        self.0.seed()
    }

    /// Whether it is a sample with a `keys.csv`, which only its folder has.
    fn has_rows(&self) -> bool {
        matches!(&self.0, Finished::Counts(study) if study.rows().is_some())
    }

    /// Fails unless the folder's `keys.csv` is still this study's.
    fn check_rows(&self, py: Python, folder: PathBuf) -> PyResult<()> {
        let Finished::Counts(study) = &self.0 else { return Ok(()) };
        py.detach(|| study.check_rows(&folder)).map_err(|error| match error.into() {
            Error::Damaged { path, .. } => value_error(format!(
                "{} has changed or gone since the study was read; open the folder again",
                path.display()
            )),
            other => exception(other),
        })
    }

    /// Why a walk has not converged, if it has not.
    fn doubts(&self) -> Vec<String> {
        match &self.0 {
            Finished::Walk(tails) => tails.convergence().doubts.clone(),
            _ => Vec::new(),
        }
    }

    fn table_names(&self) -> Vec<String> {
        self.0.tables().names()
    }

    /// The bytes of its CSV file.
    fn table(&self, py: Python, name: &str) -> PyResult<Vec<u8>> {
        let mut text = Vec::new();
        py.detach(|| self.0.tables().write(name, &mut text))?;
        Ok(text)
    }

    fn figure_names(&self, py: Python) -> PyResult<Vec<String>> {
        let names = |plots: Plots| plots.names().map(Into::into).collect();
        py.detach(|| Plots::new(&[&self.0], Request::default()).map(names)).map_err(exception)
    }
}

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
        let (mut request, name) = (settings.request()?, settings.text("figure"));
        request.labels = labels;
        let studies: Vec<_> = studies.iter().map(|study| &study.get().0).collect();
        let draw = |plots: Plots| {
            plots.unmatched().iter().for_each(|warning| job.notice(warning));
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

/// What `sample --dry-run --json` prints.
#[pyfunction]
pub(crate) fn estimate(py: Python, settings: Settings, mut job: &Job) -> PyResult<String> {
    py.detach(|| {
        let plan = settings.plan()?;
        let (forecast, engine) =
            settings.options(None, &mut job)?.forecast(&plan).map_err(exception)?;
        Ok(starmaze::cli::forecast_json(&forecast, &engine, &plan).to_string())
    })
}

#[pyfunction]
pub(crate) fn export(
    py: Python,
    folder: PathBuf,
    file: PathBuf,
    settings: Settings,
    mut job: &Job,
) -> PyResult<u64> {
    py.detach(|| settings.options(None, &mut job)?.export(folder, file).map_err(exception))
}
