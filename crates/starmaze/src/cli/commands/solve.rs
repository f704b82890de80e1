//! `starmaze solve`: a starmaze's solutions, or a shortest way through any key.

use anyhow::Result;
use serde_json::json;
use starmaze_core::Key;
use starmaze_puzzle::{MazeError, Phase, ShortestSolutions, Spot, Starmaze, Way, open_cells};

use crate::cli::exit::bad_input;
use crate::cli::output::{Style, cells, counted, grouped, spaced, table};
use crate::cli::values::{named_key, spot, starmaze};

/// Solve a starmaze, or find a shortest way between two patterns of any key
///
/// For a starmaze it gives Cartan's seven-phase solution at proper orders (5, 9, 13, ...) up to
/// 10,001. At odd orders up to 25 it also finds a shortest solution, counts them all, and counts
/// the patterns that can be reached.
///
/// A pattern is a number in which cell c counts 2^(c-1) when it is open. Write it as 21, 0b10101,
/// 0x15 or cells:1,3,5; or write corner:4 for one corner.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze solve --order 9
  starmaze solve --order 10001 --json
  starmaze solve 3:1619 --from 7 --to 0
  starmaze solve starmaze --from cells:2,4,6,8 --to cells:5")]
pub(crate) struct Args {
    /// A key of order up to 20: a name, digits, ORDER:NUMBER, a recipe or a file
    #[arg(conflicts_with = "order")]
    key: Option<String>,
    /// The starmaze's number of cells: odd, from 3 to 10001
    #[arg(long, value_name = "N", default_value = "9", value_parser = starmaze)]
    #[arg(allow_negative_numbers = true)]
    order: Starmaze,
    /// Where to set out [default: a starmaze's start, or another key's origin]
    #[arg(long, value_name = "PATTERN", value_parser = spot, allow_negative_numbers = true)]
    from: Option<Spot>,
    /// Where to arrive [default: a starmaze's goal]
    #[arg(long, value_name = "PATTERN", value_parser = spot, allow_negative_numbers = true)]
    to: Option<Spot>,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let key = self.key.as_deref().map(named_key).transpose()?;
        let maze = key.as_ref().map_or(Some(self.order), Starmaze::of);
        if let (Some(maze), None, None) = (maze, self.from, self.to) {
            return Solutions::of(maze)?.print(self.style);
        }
        let key = key.or_else(|| self.order.key()).ok_or_else(|| {
            bad_input("--from and --to need a key; use an order up to 19, or leave them out")
        })?;
        let (start, goal) = maze.and_then(Starmaze::start_and_goal).unzip();
        let from = self.from.or(start.map(Spot::Pattern)).unwrap_or(Spot::Corner(0));
        let to = self.to.or(goal.map(Spot::Pattern)).ok_or_else(|| {
            bad_input("only a starmaze has a goal of its own; name one with --to, as in --to 0")
        })?;
        print_way(&key, from, to, self.style)
    }
}

struct Solutions {
    maze: Starmaze,
    rank: u32,
    /// If the maze is proper.
    phases: Option<[Phase; 7]>,
    /// If the maze is small enough.
    search: Option<ShortestSolutions>,
}

impl Solutions {
    fn of(maze: Starmaze) -> Result<Self> {
        let phases = match maze.seven_phase() {
            Err(MazeError::Improper(_)) => None,
            phases => Some(phases?),
        };
        let search = match maze.search() {
            Err(MazeError::SearchOrder(_)) => None,
            search => Some(search?),
        };
        Ok(Self { maze, rank: maze.rank(), phases, search })
    }

    fn print(&self, style: Style) -> Result<()> {
        let (phases, search) = (self.phases.as_ref(), self.search.as_ref());
        let report = json!({
            "order": self.maze.order(),
            "proper": self.maze.is_proper(),
            "rank": self.rank,
            "moves": search.map(|search| search.path.len()),
            "solutions": search.map(|search| search.solutions.to_string()),
            "reachable": search.map(|search| search.reachable),
            "reason": self.why_no_search(),
            "path": search.map(|search| &search.path),
            "seven_phase": self.seven_phase(),
            "phases": phases.map(|phases| phases.each_ref().map(|phase| &phase.cells)),
            "notes": self.notes(),
        });
        style.print(&report, || self.text())
    }

    fn seven_phase(&self) -> Option<Vec<u32>> {
        Some(self.phases.as_ref()?.iter().flat_map(|phase| phase.cells.clone()).collect())
    }

    fn why_no_search(&self) -> Option<String> {
        self.search.is_none().then(|| {
            format!(
                "Shortest solutions and reachable patterns take a search of 2^{} patterns; the limit is order {}.",
                self.maze.order(),
                Starmaze::MAX_SEARCH_ORDER
            )
        })
    }

    fn notes(&self) -> Vec<String> {
        let (order, rank) = (self.maze.order(), self.rank);
        let mut notes = Vec::new();
        if self.phases.is_none() {
            notes.push("The seven phases need a proper maze: order 5, 9, 13 and so on.".into());
        }
        if let Some(moves) = self.search.as_ref().map(|search| search.path.len() as u32) {
            let usual = order + 2;
            if moves != usual {
                let verb = if moves < usual { "beats" } else { "exceeds" };
                notes
                    .push(format!("The shortest solution, {moves} moves, {verb} n + 2 = {usual}."));
            }
        }
        // The ring's rules lose two ranks or none.
        if rank + 2 == order {
            notes.push(format!(
                "The rules have rank {rank}, so only a quarter of the patterns occur, each at four corners."
            ));
        }
        notes
    }

    fn text(&self) -> String {
        let kind = if self.maze.is_proper() { "proper" } else { "improper" };
        let (order, centre) = (self.maze.order(), self.maze.centre());
        let mut parts = vec![format!(
            "The starmaze of order {order} ({kind}): from only cell {centre} open to all but cell {centre} open\n"
        )];
        if let Some(search) = &self.search {
            let solutions = &search.solutions;
            let solutions =
                u128::try_from(solutions).map_or_else(|_| solutions.to_string(), grouped);
            let reachable = format!("{} of {}", grouped(search.reachable), grouped(1_u64 << order));
            let rows = [
                cells!["Fewest moves", search.path.len()],
                cells!["Shortest solutions", solutions],
                cells!["One of them", spaced(&search.path)],
                cells!["Patterns reachable", reachable],
            ];
            parts.push(table(&rows, 2));
        }
        if let Some((phases, all)) = self.phases.as_ref().zip(self.seven_phase()) {
            let row =
                |(number, phase): (u8, &Phase)| cells![number, phase.action, spaced(&phase.cells)];
            let rows: Vec<_> = (1..).zip(phases).map(row).collect();
            let moves = counted(all.len() as u64, "move");
            parts.push(format!(
                "Seven phases, {moves}, each checked by the rules:\n{}",
                table(&rows, 3)
            ));
        }
        let notes = self.why_no_search().into_iter().chain(self.notes());
        parts.push(notes.map(|note| note + "\n").collect());
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }
}

fn print_way(key: &Key, from: Spot, to: Spot, style: Style) -> Result<()> {
    let way = Way::shortest(key, from, to)?;
    let report = json!({
        "order": key.order().get(),
        "moves": way.as_ref().map(|way| way.cells.len()),
        "path": way.as_ref().map(|way| &way.cells),
        "corners": way.as_ref().map(|way| &way.corners),
        "patterns": way.as_ref().map(|way| &way.patterns),
    });
    style.print(&report, || {
        let ends = format!("from {} to {}", name(from), name(to));
        let Some(way) = &way else { return format!("There is no way {ends}.\n") };
        let mut rows = vec![cells!["move", "cell", "corner", "pattern", "open cells"]];
        let chosen = std::iter::once(String::new()).chain(way.cells.iter().map(u32::to_string));
        for (step, cell) in chosen.enumerate() {
            let (corner, pattern) = (way.corners[step], way.patterns[step]);
            rows.push(cells![step, cell, corner, pattern, spaced(&open_cells(pattern))]);
        }
        let moves = counted(way.cells.len() as u64, "move");
        format!("A shortest way {ends} takes {moves}.\n\n{}", table(&rows, 5))
    })
}

fn name(spot: Spot) -> String {
    match spot {
        Spot::Pattern(pattern) => format!("pattern {pattern}"),
        Spot::Corner(corner) => format!("corner {corner}"),
    }
}
