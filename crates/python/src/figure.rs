//! The figures of studies and walks.

use std::path::PathBuf;

use pyo3::prelude::*;
use starmaze::Watcher;
use starmaze::figures::missing_letters;
use starmaze::plot::{self, Data, Plots};

use crate::errors::{exception, value_error};
use crate::job::Job;
use crate::results::Results;
use crate::settings::Settings;

type Row<'a> = (&'a str, f64, Option<f64>, Option<f64>, Option<f64>);

#[pyclass(frozen, module = "starmaze._engine")]
pub(crate) struct Figure(plot::Figure);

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
        let words = [&request.title, &request.x_label, &request.y_label].into_iter().flatten();
        let missing = missing_letters(&words.chain(&labels).cloned().collect::<String>());
        request.labels = labels;
        let studies: Vec<_> = studies.iter().map(|study| &study.get().0).collect();
        let draw = |plots: Plots| {
            let figure = plots.draw(name.or(plots.names().next()).unwrap_or("coverage"))?;
            plots.unmatched().iter().chain(figure.warnings()).for_each(|warning| job.warn(warning));
            if !missing.is_empty() {
                job.warn(&format!("the font lacks {missing:?}, so the figure shows boxes"));
            }
            Ok(figure)
        };
        py.detach(|| Plots::new(&studies, request).and_then(draw)).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn from_state(py: Python, state: &[u8]) -> PyResult<Self> {
        py.detach(|| serde_json::from_slice(state)).map(Self).map_err(|_| {
            value_error("this figure was pickled by another release, or is damaged; plot it again")
        })
    }

    /// All that a pickle needs.
    fn state(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| serde_json::to_vec(&self.0)).map_err(value_error)
    }

    /// Each value's series, x, y, low and high. A heat map has none.
    fn rows(&self) -> Option<Vec<Row<'_>>> {
        let Some(Data::Series(rows)) = self.0.data() else { return None };
        Some(rows.iter().map(|row| (&*row.series, row.x, row.y, row.low, row.high)).collect())
    }

    /// The x, y and count of each cell of a heat map.
    fn cells(&self) -> Option<Vec<(f64, f64, u64)>> {
        let Some(Data::Cells(cells)) = self.0.data() else { return None };
        Some(cells.iter().map(|cell| (cell.x, cell.y, cell.count)).collect())
    }

    fn svg(&self) -> &str {
        self.0.svg()
    }

    fn png(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| self.0.png()).map_err(value_error)
    }

    fn save(&self, py: Python, file: PathBuf, settings: Settings) -> PyResult<()> {
        let dpi = settings.read(|it| it.request())?.dpi;
        py.detach(|| {
            let figure = dpi.into_iter().try_fold(self.0.clone(), plot::Figure::with_dpi)?;
            plot::save(&figure, file)
        })
        .map_err(exception)
    }
}
