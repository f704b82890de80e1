//! Files of one key, which may be wrapped over many lines.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use starmaze_core::Key;

use super::key_file::{KeyFile, parse_listed};
use super::lines::Line;
use super::many::KeyReader;
use super::note::Note;
use super::resemblance::{is_title, resembles_key};
use crate::digits::{Digits, order_with_digits};
use crate::error::{GraphFault, KeyError, Problem};
use crate::notation::{has_prefix, hex_length, is_mostly_digits, parse_key};
use crate::number::MAX_UNPADDED_HEX;
use crate::text::{trim, unquote};
use crate::{catalogue, digraph6};

/// The largest file holds an order-20 key in UTF-16, with each digit on a line of its own.
const MAX_FILE_MEBIBYTES: usize = 64;
/// Nobody wraps lines shorter than this, so a shorter number is complete.
const MIN_WRAP_WIDTH: usize = 32;
/// Nobody wraps lines longer than this, so wider lines that are keys are meant as keys.
const MAX_WRAP_WIDTH: usize = 80;

/// One key, and what was guessed to find it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FoundKey {
    /// The key.
    pub key: Key,
    /// The notes on how its file was read, to be shown to the user.
    pub notes: Vec<Note>,
}

/// The key that a command-line argument names: anything that [`parse_key`] takes, else a file
/// that holds one key, or `-` for standard input.
pub fn resolve_key(name: &str) -> Result<FoundKey, KeyError> {
    if name == "-" {
        let stdin = io::stdin().lock();
        return read_key(stdin).map_err(|error| error.in_file(Path::new("standard input")));
    }
    let parse_error = match parse_key(name) {
        Ok(key) => return Ok(FoundKey { key, notes: Vec::new() }),
        Err(error) => error,
    };
    let path = Path::new(name);
    match File::open(path) {
        _ if path.is_dir() => Err(KeyError::from(Problem::Folder).in_file(path)),
        Ok(file) => read_key(file).map_err(|error| error.in_file(path)),
        Err(error) if path.exists() || resembles_path(name) => {
            Err(KeyError::from(Problem::Io(error)).in_file(path))
        }
        Err(_) => Err(parse_error),
    }
}

/// Like [`resolve_key`], but a file may also hold many keys, which are read as [`KeyReader`] does.
pub fn resolve_keys(name: &str) -> Result<(Vec<Key>, Vec<Note>), KeyError> {
    let path = Path::new(name);
    match resolve_key(name) {
        // Only a file can be read a second time.
        Err(error) if matches!(error.problem(), Problem::SecondKey) && path.is_file() => {
            let file = File::open(path).map_err(|cause| KeyError::from(Problem::Io(cause)));
            let all = file.map(KeyReader::new).and_then(|mut reader| {
                let keys = reader.by_ref().map(|row| Ok(row?.key)).collect::<Result<_, KeyError>>();
                Ok((keys?, reader.take_notes()))
            });
            all.map_err(|error| error.in_file(path))
        }
        one => one.map(|found| (vec![found.key], found.notes)),
    }
}

fn resembles_path(name: &str) -> bool {
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    name.len() <= 1024
        && !digraph6::is_graph(name)
        && (name.contains(['/', '\\'])
            || extension.is_some_and(|extension| extension.starts_with(char::is_alphabetic)))
}

/// Reads the one key in a file of up to 64 MiB. It may have titles and comments, be wrapped over
/// many lines, or be the only row of a CSV with a `key` column.
pub fn read_key(reader: impl Read) -> Result<FoundKey, KeyError> {
    let mut limited = reader.take((MAX_FILE_MEBIBYTES << 20) as u64 + 1);
    let found = KeyFile::open(&mut limited).and_then(|mut file| {
        let key = read_only_key(&mut file)?;
        Ok(FoundKey { key, notes: file.notes })
    });
    if limited.limit() == 0 {
        return Err(Problem::TooLong { what: "file", mebibytes: MAX_FILE_MEBIBYTES }.into());
    }
    found
}

fn read_only_key(file: &mut KeyFile<impl Read>) -> Result<Key, KeyError> {
    // A lone "Key" may head wrapped digits, so it counts as a title.
    if let Some(mut table) = file.table.take().filter(|table| !table.has_one_column()) {
        let row = table.next_row(&mut file.lines, &mut file.notes)?.ok_or(Problem::Empty)?;
        return match table.next_row(&mut file.lines, &mut file.notes)? {
            Some(second) => Err(Problem::SecondKey.on_line(second.line)),
            None => Ok(row.key),
        };
    }
    // "Starmaze" above digits is a title, though alone it would be a key.
    while let [first, below @ ..] = file.pending.make_contiguous()
        && below.iter().any(|line| resembles_key(line.uncommented()))
        && (catalogue::find(unquote(&first.text)).is_some() || is_title(&first.text))
    {
        file.notes.push(Note::Title(first.number));
        file.pending.pop_front();
    }
    let first = file.next_filled_line()?.ok_or(Problem::Empty)?;
    let mut rest = std::iter::from_fn(|| file.next_filled_line().transpose()).peekable();
    let (key, note) = if rest.peek().is_none() {
        (parse_listed(&first, first.uncommented())?, None)
    } else if digraph6::is_graph(unquote(&first.text)) {
        (join_graph(first, rest)?, None)
    } else if is_mostly_digits(first.uncommented()) && !has_prefix(&first.text) {
        join_digits(first, rest)?
    } else {
        join_number(first, rest)?
    };
    file.notes.extend(note);
    Ok(key)
}

fn join_digits(
    first: Line,
    rest: impl Iterator<Item = Result<Line, KeyError>>,
) -> Result<(Key, Option<Note>), KeyError> {
    let mut digits = Digits::default();
    let (first_line, mut second_line, mut last_line) = (first.number, None, first.number);
    let (mut count, mut narrowest, mut widest) = (0, usize::MAX, 0);
    let mut every_line_is_a_key = true;
    for line in std::iter::once(Ok(first)).chain(rest) {
        let line = line?;
        let before = digits.count();
        digits.extend(line.uncommented()).map_err(|error| match parse_key(line.uncommented()) {
            Ok(_) if !matches!(error.problem(), Problem::TooManyDigits) => {
                Problem::SecondKey.on_line(line.number)
            }
            _ => error.on_line(line.number),
        })?;
        last_line = line.number;
        let width = digits.count() - before;
        if width == 0 {
            continue; // only a bracket
        }
        every_line_is_a_key &= order_with_digits(width).is_some();
        (count, narrowest, widest) = (count + 1, narrowest.min(width), widest.max(width));
        second_line = second_line.or((count == 2).then_some(line.number));
    }
    // Six keys of order 4 have as many digits as one of order 6. Only a key in small groups, or at
    // a width that text is commonly wrapped at, gets the benefit of the doubt.
    let is_common_width = narrowest == widest && narrowest >= MIN_WRAP_WIDTH;
    let may_be_wrapped = widest <= MAX_WRAP_WIDTH
        && (narrowest < 12 || is_common_width && order_with_digits(digits.count()).is_some());
    let note = match second_line.filter(|_| every_line_is_a_key) {
        Some(line) if !may_be_wrapped => return Err(Problem::SecondKey.on_line(line)),
        Some(_) => Some(Note::JoinedKeys(count)),
        None => None,
    };
    Ok((digits.into_key().map_err(|error| error.on_lines(first_line, last_line))?, note))
}

/// A graph gives its own length, so lines are joined only if the first falls short of that.
fn join_graph(
    first: Line,
    rest: impl Iterator<Item = Result<Line, KeyError>>,
) -> Result<Key, KeyError> {
    let is_cut = |error: &KeyError| {
        matches!(error.problem(), Problem::Graph(GraphFault::CutShort { .. } | GraphFault::NoSize))
    };
    let is_wrapped = match parse_listed(&first, first.uncommented()) {
        Err(error) if !is_cut(&error) => return Err(error),
        alone => alone.is_err(),
    };
    let (mut text, mut last_line) = (first.uncommented().to_owned(), first.number);
    for line in rest {
        let line = line?;
        if !is_wrapped || line.uncommented().contains('&') {
            parse_key(&text).map_err(|error| error.on_lines(first.number, last_line))?;
            return Err(Problem::SecondKey.on_line(line.number));
        }
        text.push_str(line.uncommented());
        last_line = line.number;
    }
    parse_key(&text).map_err(|error| error.on_lines(first.number, last_line))
}

fn join_number(
    first: Line,
    rest: impl Iterator<Item = Result<Line, KeyError>>,
) -> Result<(Key, Option<Note>), KeyError> {
    let mut text = trim(first.uncommented()).to_owned();
    let mut hex = hex_length(&text);
    let is_wrapped = has_prefix(&text) && text.len() >= MIN_WRAP_WIDTH
        || hex.is_some_and(|hex| hex.found > MAX_UNPADDED_HEX);
    if !is_wrapped {
        parse_listed(&first, first.uncommented())?;
    }
    let (mut count, mut last_line) = (1, first.number);
    for line in rest {
        let line = line?;
        let part = trim(line.uncommented());
        // Wrapping never makes a later line longer than the first.
        let continues = part.len() <= first.text.len() && !part.contains(':');
        let is_complete = !is_wrapped || hex.is_some_and(|hex| hex.is_full());
        if is_complete || !continues || catalogue::find(part).is_some() {
            return Err(Problem::SecondKey.on_line(line.number));
        }
        text.push_str(part);
        hex = hex.map(|hex| hex.and(part));
        (count, last_line) = (count + 1, line.number);
    }
    let placed = |error: KeyError| error.on_lines(first.number, last_line);
    let key = parse_key(&text).map_err(placed)?;
    match hex {
        Some(hex) => hex.check().map(|()| (key, None)).map_err(|problem| placed(problem.into())),
        None => Ok((key, Some(Note::JoinedNumber(count)))),
    }
}
