//! Studies and walks.

use std::borrow::Cow;
use std::path::PathBuf;

use pyo3::prelude::*;
use starmaze::plot::{Plots, Request};
use starmaze::{Finished, Plan, Study};

use crate::errors::{exception, value_error};
use crate::job::Job;
use crate::settings::Settings;

/// Finished work, and the call or command that made it.
#[pyclass(frozen, module = "starmaze._engine")]
pub(crate) struct Results(pub(crate) Finished, String);

impl Results {
    fn new(finished: starmaze::Result<Finished>, settings: &Settings) -> PyResult<Self> {
        let command = settings.text("command").unwrap_or_default();
        Ok(Self(finished.map_err(exception)?, command.into()))
    }

    /// The study, if its rows are only in its folder.
    fn without_rows(&self) -> Option<&Study> {
        match &self.0 {
            Finished::Counts(study) if !starmaze::has_rows_in_memory(study) => Some(study),
            _ => None,
        }
    }

    /// With the rows of its folder, if they are still there, and few enough for a study in memory.
    fn with_rows(&self, home: Option<PathBuf>) -> Cow<'_, Finished> {
        let are_few = |study: &&Study| study.rows() <= Some(Plan::default().max_rows);
        let loaded = self.without_rows().filter(are_few).zip(home).and_then(|(study, home)| {
            let mut study = study.clone();
            starmaze::load_rows(&mut study, &home).ok().map(|()| Finished::Counts(study))
        });
        loaded.map_or(Cow::Borrowed(&self.0), Cow::Owned)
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
            let study = settings.options(out, &mut job)?.sample(&settings.read(|it| it.plan())?);
            Self::new(study.map(Finished::Counts), &settings)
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
            Self::new(settings.options(out, &mut job)?.any_census(&plan), &settings)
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
            let tails =
                settings.options(out, &mut job)?.tails(&settings.read(|it| it.tails_plan())?);
            Self::new(tails.map(Finished::Walk), &settings)
        })
    }

    #[staticmethod]
    fn open(py: Python, folder: PathBuf) -> PyResult<Self> {
        py.detach(|| Ok(Self(Finished::open(&folder)?, starmaze::command_of(&folder)?)))
            .map_err(exception)
    }

    #[staticmethod]
    fn unpack(py: Python, bytes: &[u8], command: String) -> PyResult<Self> {
        Ok(Self(py.detach(|| Finished::from_bytes(bytes)).map_err(exception)?, command))
    }

    /// The arguments of `unpack`. Here and below, `home` is the study's folder.
    fn pack(&self, py: Python, home: Option<PathBuf>) -> PyResult<(Vec<u8>, &str)> {
        Ok((py.detach(|| self.with_rows(home).to_bytes()).map_err(exception)?, &self.1))
    }

    fn save(&self, py: Python, home: Option<PathBuf>, out: PathBuf, mut job: &Job) -> PyResult<()> {
        py.detach(|| {
            let options = starmaze::Options::new().out(out).command(&self.1).watcher(&mut job);
            options.save(&self.0, home.as_deref()).map_err(exception)
        })
    }

    fn export(
        &self,
        py: Python,
        home: Option<PathBuf>,
        file: PathBuf,
        settings: Settings,
        mut job: &Job,
    ) -> PyResult<u64> {
        let Finished::Counts(study) = &self.0 else {
            return Err(value_error("only a sample can be exported; `table` gives what this has"));
        };
        py.detach(|| {
            let options = settings.options(None, &mut job)?;
            options.export_study(study, home.as_deref(), file).map_err(exception)
        })
    }

    /// What `compare --json` prints.
    fn compare(&self, py: Python, other: &Self) -> PyResult<String> {
        py.detach(|| {
            let tests = starmaze::compare(&self.0, &other.0).map_err(exception)?;
            Ok(starmaze::json::comparison(&tests, [&self.0, &other.0]).to_string())
        })
    }

    fn headline(&self) -> String {
        starmaze::describe(&self.0)
    }

    fn seed(&self) -> Option<u64> {
        self.0.seed()
    }

    /// The file of its rows, if they are not in memory. It fails if that is no longer this study's.
    fn rows_file(&self, py: Python, home: Option<PathBuf>) -> PyResult<Option<PathBuf>> {
        let file = |(study, home): (_, PathBuf)| py.detach(|| starmaze::rows_file(study, &home));
        self.without_rows().zip(home).map(file).transpose().map_err(exception)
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
