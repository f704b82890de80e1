//! Play as lines of text: moves from stdin, and a line for each on stdout.

use std::io::{self, BufRead, IsTerminal, Read};

use anyhow::{Context, Result};
use serde_json::json;

use super::controls::Action;
use super::playthrough::Playthrough;
use crate::cli::exit::bad_input;
use crate::cli::output::{Style, note, spaced};

const MAX_LINE_MEBIBYTES: u64 = 16;

/// `seed` is that of a random key.
pub(super) fn run(playthrough: &mut Playthrough, seed: Option<u64>, style: Style) -> Result<()> {
    style.say(format!("{}\n{}", playthrough.task().full, report("start", playthrough)))?;
    let mut stdin = io::stdin().lock();
    'lines: for number in 1_u64.. {
        let Some(line) = read_line(&mut stdin)? else { break };
        let moves = line.split('#').next().unwrap_or_default();
        let is_gap = |c: char| c.is_whitespace() || ",[]\u{feff}".contains(c);
        for word in moves.split(is_gap).filter(|word| !word.is_empty()) {
            match obey(word, playthrough) {
                Ok(Some(text)) => style.say(text)?,
                Ok(None) => break 'lines,
                // Someone at a keyboard can try again, but the rest of a script would be nonsense.
                Err(error) if stdin.is_terminal() => {
                    note(error);
                    break;
                }
                Err(error) => {
                    return Err(error
                        .context(format!("line {number}, move {}", playthrough.game.moves() + 1)));
                }
            }
        }
    }
    let (way, (seen, coverage)) = (playthrough.game.way(), playthrough.game.patterns_seen());
    let outcome = json!({
        "order": playthrough.game.order().get(),
        "status": playthrough.status(),
        "moves": way.cells.len(),
        "path": way.cells,
        "corner": playthrough.game.corner(),
        "pattern": playthrough.game.pattern(),
        "open": playthrough.open_cells(),
        "hint": playthrough.hint().cell,
        "patterns_seen": seen,
        "coverage": coverage,
        "seed": seed.map(|seed| seed.to_string()),
    });
    style.print(&outcome, || playthrough.seen() + "\n")
}

fn read_line(input: &mut impl BufRead) -> Result<Option<String>> {
    let (mut line, limit) = (Vec::new(), MAX_LINE_MEBIBYTES << 20);
    input.take(limit).read_until(b'\n', &mut line).context("cannot read standard input")?;
    if line.len() as u64 == limit {
        return Err(bad_input(format!(
            "a line of input is over {MAX_LINE_MEBIBYTES} MiB; put the moves on shorter lines"
        )));
    }
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned()))
}

/// Does what a word says. It gives the text to print, or `None` to end the game.
fn obey(word: &str, playthrough: &mut Playthrough) -> Result<Option<String>> {
    Ok(Some(match parse(word, playthrough)? {
        Action::Choose(cell) => {
            playthrough.choose(cell)?;
            report(&format!("move {}, cell {cell}", playthrough.game.moves()), playthrough)
        }
        Action::Miss => {
            return Err(bad_input(format!(
                "the king cannot go to {word}; it has {}",
                exits(playthrough)
            )));
        }
        Action::Undo => {
            report(if playthrough.undo() { "undone" } else { "nothing to undo" }, playthrough)
        }
        Action::Restart => {
            playthrough.restart();
            report("start", playthrough)
        }
        Action::Hint => playthrough.hint().text.full + "\n",
        Action::Quit => return Ok(None),
    }))
}

fn parse(word: &str, playthrough: &Playthrough) -> Result<Action> {
    let word = word.to_ascii_lowercase();
    Ok(match word.as_bytes() {
        b"u" | b"undo" => Action::Undo,
        b"r" | b"restart" => Action::Restart,
        b"h" | b"hint" => Action::Hint,
        b"q" | b"quit" => Action::Quit,
        [b'a'..=b'h', b'1'..=b'8'] if playthrough.board.is_some() => {
            let exit = playthrough.chess_moves().into_iter().find(|(_, square)| *square == word);
            exit.map_or(Action::Miss, |(step, _)| Action::Choose(step.cell))
        }
        _ => Action::Choose(word.parse().map_err(|_| {
            let shown: String = word.chars().take(20).flat_map(char::escape_debug).collect();
            bad_input(format!(
                "'{shown}' is no move; write a cell number, undo, restart, hint or quit"
            ))
        })?),
    })
}

fn report(event: &str, playthrough: &Playthrough) -> String {
    let notice = playthrough.notice().map(|notice| notice.full + "\n").unwrap_or_default();
    format!("{event}: {}; {}\n{notice}", playthrough.position(), exits(playthrough))
}

fn exits(playthrough: &Playthrough) -> String {
    let open = playthrough.open_cells();
    if playthrough.board.is_none() {
        return format!("open: {}", spaced(&open));
    }
    let moves: Vec<_> = open.into_iter().map(|cell| playthrough.name_move(cell)).collect();
    if moves.is_empty() { "no moves".into() } else { format!("moves to {}", moves.join(", ")) }
}
