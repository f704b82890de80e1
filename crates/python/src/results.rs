//! Studies and walks.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use starmaze::plot::{Plots, Request};
use starmaze::{Checksums, Error, Finished};

use crate::errors::exception;
use crate::job::Job;
use crate::settings::Settings;

/// Finished work, and what the record of its folder said of the files then, if it has a folder.
#[pyclass(frozen, module = "starmaze._engine")]
pub(crate) struct Results(pub(crate) Finished, Checksums);

impl Results {
    fn new(finished: starmaze::Result<Finished>, folder: Option<&Path>) -> PyResult<Self> {
        let with_checksums = |finished| {
            Ok(Self(finished, folder.map(Checksums::of).transpose()?.unwrap_or_default()))
        };
        finished.and_then(with_checksums).map_err(exception)
    }
}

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
            let study =
                settings.options(out.clone(), &mut job)?.sample(&settings.read(|it| it.plan())?);
            Self::new(study.map(Finished::Counts), out.as_deref())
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
            let plan = settings.read(|it| it.census_plan())?;
            Self::new(settings.options(out.clone(), &mut job)?.any_census(&plan), out.as_deref())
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
            let tails = settings
                .options(out.clone(), &mut job)?
                .tails(&settings.read(|it| it.tails_plan())?);
            Self::new(tails.map(Finished::Walk), out.as_deref())
        })
    }

    #[staticmethod]
    fn open(py: Python, folder: PathBuf) -> PyResult<Self> {
        py.detach(|| Self::new(Finished::open(&folder), Some(&folder)))
    }

    fn headline(&self) -> String {
        starmaze::describe(&self.0)
    }

    fn seed(&self) -> Option<u64> {
        self.0.seed()
    }

    /// Whether it is a sample with a `keys.csv`, which only its folder has.
    fn has_rows(&self) -> bool {
        matches!(&self.0, Finished::Counts(study) if study.rows().is_some())
    }

    /// Whether the folder's file of this name is still this study's.
    fn is_unchanged(&self, py: Python, folder: PathBuf, name: &str) -> PyResult<bool> {
        match py.detach(|| self.1.check(&folder, name)) {
            Err(Error::Damaged { .. }) => Ok(false),
            checked => checked.map(|()| true).map_err(exception),
        }
    }

    /// Why a walk has not converged, if it has not.
    fn doubts(&self) -> Vec<String> {
        match &self.0 {
            Finished::Walk(tails) => tails.convergence().doubts.clone(),
            _ => Vec::new(),
        }
    }

    fn table_names(&self) -> Vec<String> {
        self.0.table_names()
    }

    /// The bytes of its CSV file.
    fn table(&self, py: Python, name: &str) -> PyResult<Vec<u8>> {
        let mut text = Vec::new();
        py.detach(|| self.0.write_table(name, &mut text))?;
        Ok(text)
    }

    fn figure_names(&self, py: Python) -> PyResult<Vec<String>> {
        let names = |plots: Plots| plots.names().map(Into::into).collect();
        py.detach(|| Plots::new(&[&self.0], Request::default()).map(names)).map_err(exception)
    }
}

/// What `sample --dry-run --json` prints.
#[pyfunction]
pub(crate) fn estimate(py: Python, settings: Settings, mut job: &Job) -> PyResult<String> {
    py.detach(|| {
        let plan = settings.read(|it| it.plan())?;
        let (forecast, engine) =
            settings.options(None, &mut job)?.forecast(&plan).map_err(exception)?;
        Ok(starmaze::json::forecast(&forecast, &engine, &plan).to_string())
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
