//! `starmaze draw`: a picture of a key, or a map of the order-5 starmaze.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use starmaze_core::Key;
use starmaze_figures::{Figure, FigureError};
use starmaze_puzzle::{known_name, parse_key};

use crate::cli::exit::bad_input;
use crate::cli::output::{note_missing_letters, print};
use crate::cli::values;
use crate::plot::{self, FileType};

/// The only key that has maps.
const MAPPED_KEY: &str = "starmaze:5";
/// A longer argument is the key's own digits, or a path that is no use as a title.
const MAX_TITLE_CHARACTERS: usize = 60;

/// Draw a key, or a map of the order-5 starmaze, as SVG, PNG or PDF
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
    /// The file to write, ending in .svg, .png (300 dots an inch) or .pdf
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

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        FileType::of(&self.out)?;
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
        plot::save(&figure, &self.out)?;
        print(format!("{}\n", self.out.display()))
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
        draw(&title, &key).map_err(bad_input).inspect(|_| note_missing_letters(&title, "--title"))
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
        note_missing_letters(&title, "--title");
        Ok(draw(&title, self.solution))
    }
}

fn title_for(argument: &str, key: &Key) -> String {
    if argument != "-" && argument.chars().count() <= MAX_TITLE_CHARACTERS {
        argument.into()
    } else {
        known_name(key).unwrap_or_else(|| format!("A key of order {}", key.order()))
    }
}
