//! `starmaze draw`: a picture of a key, or a map of the order-5 starmaze.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use starmaze::files::Draft;
use starmaze_core::Key;
use starmaze_figures::{Figure, FigureError, missing_letters};
use starmaze_puzzle::{known_name, parse_key};

use crate::exit::bad_input;
use crate::output::{note, print};
use crate::values;

/// The only key that has maps.
const MAPPED_KEY: &str = "starmaze:5";
/// A longer argument is the key's own digits, or a path that is no use as a title.
const MAX_TITLE_CHARACTERS: usize = 60;
const MOST_LETTERS_NAMED: usize = 8;

/// Draw a key, or a map of the order-5 starmaze, as SVG or PNG
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze draw grid gray --out gray.png
  starmaze draw circles starmaze --out circles.svg
  starmaze draw cube 3:1638 --out cube.svg --title ''
  starmaze draw colour-maze --solution --out maze.png")]
pub(crate) struct Args {
    /// What to draw
    #[arg(ignore_case = true)]
    kind: Kind,
    /// A name, digits, ORDER:NUMBER, a recipe, a file of up to 64 MiB, or - for standard input
    /// [default: the starmaze, at an order that suits the kind]
    key: Option<String>,
    /// The file to write, ending in .svg or .png (300 dots an inch)
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Show the way from the start to the goal, on a map or on the cube of starmaze:3
    #[arg(long)]
    solution: bool,
    /// The heading; '' leaves it out [default: the name of the key or the map]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// The digits as black and white squares, up to order 16
    Grid,
    /// The digits as a disc for each cell, up to order 14
    Circles,
    /// Arrows and patterns on a cube, at order 3
    Cube,
    /// Map: the address, pattern and moves of each of the 32 corners
    Chart,
    /// Map: each tesseract as a torus of rooms and arrows
    #[value(alias = "floorplans")]
    Floorplan,
    /// Map: 16 rooms, with red and blue pipes to be taken by turns
    #[value(alias = "color-maze")]
    ColourMaze,
    /// Map: a chessboard with kings, hearts and bombs
    Chess,
}

#[derive(Clone, Copy)]
enum FileType {
    Svg,
    Png,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let file_type = check_out(&self.out)?;
        let figure = match self.kind {
            Kind::Grid => self.draw_digits(Figure::grid),
            Kind::Circles => self.draw_digits(Figure::circles),
            Kind::Cube => {
                self.draw_key("starmaze:3", |title, key| Figure::cube(title, key, self.solution))
            }
            Kind::Chart => self.draw_map("Chart", Figure::chart),
            Kind::Floorplan => self.draw_map("Floorplans", Figure::floorplan),
            Kind::ColourMaze => self.draw_map("Colour maze", Figure::colour_maze),
            Kind::Chess => self.draw_map("Chessboard", Figure::chess),
        }?;
        let bytes = match file_type {
            FileType::Svg => figure.svg().into(),
            FileType::Png => figure.png()?,
        };
        let name = self.out.display();
        let draft = Draft::create(&self.out).map_err(|cause| {
            bad_input(format!("cannot write {name}: {cause}; give another --out"))
        })?;
        draft.finish(&bytes).with_context(|| format!("cannot write {name}"))?;
        print(format!("{name}\n"))
    }

    fn draw_digits(&self, draw: fn(&str, &Key) -> Result<Figure, FigureError>) -> Result<Figure> {
        if self.solution {
            return Err(bad_input(
                "a picture of digits has no moves to mark; use --solution with cube, chart, floorplan, colour-maze or chess",
            ));
        }
        self.draw_key("starmaze", draw)
    }

    fn draw_key(
        &self,
        default: &str,
        draw: impl Fn(&str, &Key) -> Result<Figure, FigureError>,
    ) -> Result<Figure> {
        let name = self.key.as_deref().unwrap_or(default);
        let key = values::named_key(name)?;
        let title = self.title.clone().unwrap_or_else(|| title_for(name, &key));
        draw(&title, &key).map_err(bad_input).inspect(|_| note_missing_letters(&title))
    }

    fn draw_map(&self, name: &str, draw: fn(&str, bool) -> Figure) -> Result<Figure> {
        if let Some(key) = self.key.as_deref().map(values::named_key).transpose()?
            && key != parse_key(MAPPED_KEY)?
        {
            return Err(bad_input(format!(
                "only {MAPPED_KEY} has maps, and this is another key, of order {}; leave out the key, or draw its grid or circles",
                key.order()
            )));
        }
        let title = self.title.clone().unwrap_or_else(|| format!("{name} of the order-5 starmaze"));
        note_missing_letters(&title);
        Ok(draw(&title, self.solution))
    }
}

/// Checks where the figure is to go before any key is read, and gives the file's type.
fn check_out(path: &Path) -> Result<FileType> {
    let refusal =
        |reason: &str| Err(bad_input(format!("cannot write {}: {reason}", path.display())));
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str() {
        _ if path.is_dir() => refusal("it is a folder; name a file that ends in .svg or .png"),
        _ if folder.is_some_and(|folder| !folder.is_dir()) => {
            refusal("its folder does not exist; make it first")
        }
        Some("svg") => Ok(FileType::Svg),
        Some("png") => Ok(FileType::Png),
        _ => refusal("the name gives the format, so end it in .svg or .png"),
    }
}

fn note_missing_letters(title: &str) {
    let missing = missing_letters(title);
    let shown: Vec<_> = missing.iter().take(MOST_LETTERS_NAMED).map(|c| format!("{c:?}")).collect();
    if !shown.is_empty() {
        let more = if missing.len() > shown.len() { " and more" } else { "" };
        note(format!(
            "note: the font lacks {}{more}, so the title shows boxes; give another --title",
            shown.join(", ")
        ));
    }
}

fn title_for(argument: &str, key: &Key) -> String {
    if argument != "-" && argument.chars().count() <= MAX_TITLE_CHARACTERS {
        argument.into()
    } else {
        known_name(key).unwrap_or_else(|| format!("A key of order {}", key.order()))
    }
}
