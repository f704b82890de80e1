//! A figure as a file.

use std::io;
use std::path::{Path, PathBuf};

use starmaze_core::job::{Error, RefusalKind, Result};
use starmaze_figures::{Data, Figure, Row};

use super::bench::holds_speeds;
use crate::whole_file::{draft, write_whole};

/// A format, as a file's extension names it.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum FileType {
    Svg,
    Png,
    Pdf,
    /// The numbers that a chart draws.
    Csv,
}

fn refusal(kind: RefusalKind, file: &Path, reason: impl std::fmt::Display) -> Error {
    Error::refused(kind, format!("cannot write {}: {reason}", file.display()))
}

impl FileType {
    /// Also checks the file's place, so that a caller can do that before any work.
    pub fn of(file: &Path) -> Result<Self> {
        let refuse = |kind, reason| Err(refusal(kind, file, reason));
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
        match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            _ if file.is_dir() => refuse(
                RefusalKind::Unwritable,
                "it is a folder; name a file that ends in .svg, .png or .pdf",
            ),
            _ if folder.is_some_and(|folder| !folder.is_dir()) => {
                refuse(RefusalKind::Unwritable, "its folder does not exist; make it first")
            }
            Some("csv") if file.is_file() && holds_speeds(file) => refuse(
                RefusalKind::Unwritable,
                "it holds the speeds that bench measured; name another file",
            ),
            Some("svg") => Ok(Self::Svg),
            Some("png") => Ok(Self::Png),
            Some("pdf") => Ok(Self::Pdf),
            Some("csv") => Ok(Self::Csv),
            _ => refuse(
                RefusalKind::BadPlan,
                "the name gives the format, so end it in .svg, .png or .pdf, or in .csv for a chart's numbers",
            ),
        }
    }

    fn bytes(self, figure: &Figure) -> Result<Vec<u8>> {
        Ok(match self {
            Self::Svg => figure.svg().into(),
            Self::Png => figure.png()?,
            Self::Pdf => figure.pdf(),
            Self::Csv => {
                let message =
                    "a drawing has no table of numbers; end the file's name in .svg, .png or .pdf";
                let data = figure.data().ok_or(Error::refused(RefusalKind::BadPlan, message))?;
                table(data).map_err(|cause| Error::Failed(cause.into()))?
            }
        })
    }
}

fn table(data: &Data) -> io::Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    match data {
        Data::Series(rows) => {
            csv.write_record(["series", "x", "y", "low", "high"])?;
            for row in rows {
                // A spreadsheet would take such a label for a formula.
                let is_formula = row.series.trim_start().starts_with(['=', '+', '-', '@']);
                let series = format!("{}{}", if is_formula { "'" } else { "" }, row.series);
                csv.serialize(Row { series, ..*row })?;
            }
        }
        Data::Cells(cells) => {
            csv.write_record(["x", "y", "count"])?;
            cells.iter().try_for_each(|cell| csv.serialize(cell))?;
        }
    }
    csv.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// Writes a figure as SVG, PNG or PDF, or its numbers as CSV, by the file's extension.
/// The file appears whole or not at all.
pub fn save(figure: &Figure, file: impl AsRef<Path>) -> Result<()> {
    let file = file.as_ref();
    let bytes = FileType::of(file)?.bytes(figure)?;
    let unwritable = |cause: io::Error| {
        refusal(RefusalKind::Unwritable, file, format!("{cause}; name another file"))
    };
    let written = draft(file).map_err(unwritable)?.finish(&bytes);
    written.map_err(|cause| Error::Io { action: "write", path: file.into(), cause })
}

/// Writes `NAME.svg` and `NAME.png` into a folder that exists, and returns their paths.
pub fn save_both(figure: &Figure, folder: impl AsRef<Path>, name: &str) -> Result<[PathBuf; 2]> {
    let paths = ["svg", "png"].map(|extension| folder.as_ref().join(format!("{name}.{extension}")));
    for (path, bytes) in paths.iter().zip([figure.svg().into(), figure.png()?]) {
        write_whole(path, &bytes)?;
    }
    Ok(paths)
}
