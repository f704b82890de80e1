//! Figures of a study or a walk. Each comes with the name that the command gives its files.
//!
//! ```
//! let study = starmaze::census(&[starmaze::Order::new(3)?], starmaze::Measures::PLAIN)?;
//! let (name, figure) = &starmaze::plot::point(&study, &study.points()[0])[0];
//! assert!(name == "coverage" && figure.svg().contains("exact census"));
//! # Ok::<(), starmaze::Error>(())
//! ```

mod census;
mod point;
mod sweeps;
mod tails;

use std::path::{Path, PathBuf};

pub use starmaze_figures::{Figure, FigureError};

pub use self::census::coverage_census;
pub use self::point::point;
pub use self::sweeps::sweeps;
pub use self::tails::{tails, tails_with_census};
use crate::error::Result;
use crate::files::write_whole;

/// Writes `NAME.svg` and `NAME.png` into a folder that exists, and returns their paths.
pub fn save(figure: &Figure, folder: impl AsRef<Path>, name: &str) -> Result<[PathBuf; 2]> {
    let paths = ["svg", "png"].map(|extension| folder.as_ref().join(format!("{name}.{extension}")));
    for (path, bytes) in paths.iter().zip([figure.svg().as_bytes(), &figure.png()?]) {
        write_whole(path, bytes)?;
    }
    Ok(paths)
}
