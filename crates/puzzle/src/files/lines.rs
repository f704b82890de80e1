//! A file as numbered lines of bounded length.

use std::collections::VecDeque;
use std::io::{BufRead, ErrorKind, Read};

use super::decode::{Decoded, decode};
use crate::error::{KeyError, Problem};
use crate::spreadsheet;
use crate::text::{is_blank, trim};

/// Enough for an order-20 key with a comma and a space after every digit.
pub(super) const MAX_LINE_MEBIBYTES: usize = 32;
const MAX_LINES_AHEAD: usize = 100;
const MAX_BYTES_AHEAD: usize = 1 << 16;

pub(super) struct Line {
    /// Counted from 1.
    pub(super) number: u64,
    pub(super) text: String,
}

impl Line {
    /// Whether the line is blank, an empty spreadsheet row, a rule such as `-----`, or a
    /// Markdown fence.
    pub(super) fn is_empty(&self) -> bool {
        let mut marks = self.text.chars().filter(|&c| !is_blank(c) && !",;|\"".contains(c));
        let length = marks.try_fold(0, |length, c| "-=+:".contains(c).then_some(length + 1));
        let fence = trim(&self.text).strip_prefix("```");
        matches!(length, Some(0 | 3..))
            || matches!(fence, Some("" | "csv" | "tsv" | "text" | "txt"))
    }

    pub(super) fn is_comment(&self) -> bool {
        // A spreadsheet quotes a comment that has a comma in it.
        let text = trim(&self.text).trim_start_matches('"');
        text.starts_with('#') && !spreadsheet::starts_with_error_value(text)
            || text.starts_with("//")
    }

    /// The text before any comment at the end of the line.
    pub(super) fn uncommented(&self) -> &str {
        let hash = memchr::memchr(b'#', self.text.as_bytes());
        let before = hash.map(|hash| &self.text[..hash]);
        before.filter(|before| before.ends_with(is_blank)).unwrap_or(&self.text)
    }
}

/// A line ends at LF, CR LF or CR.
pub(super) struct Lines<R> {
    /// The input, until the first line is asked for.
    unread: Option<R>,
    /// The input, from then until it ends.
    text: Option<Decoded<R>>,
    after_carriage_return: bool,
    number: u64,
    /// Lines that were looked at and are still to be given out.
    ahead: VecDeque<Line>,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(reader: R) -> Self {
        Self {
            unread: Some(reader),
            text: None,
            after_carriage_return: false,
            number: 0,
            ahead: VecDeque::new(),
        }
    }

    pub(super) fn next_line(&mut self) -> Result<Option<Line>, KeyError> {
        self.ahead.pop_front().map_or_else(|| self.read_line(), |line| Ok(Some(line)))
    }

    /// The next line that is neither empty nor a comment, if it is near. Nothing is used up.
    pub(super) fn peek_filled(&mut self) -> Result<Option<&Line>, KeyError> {
        let mut bytes = 0;
        for index in 0..MAX_LINES_AHEAD {
            if index == self.ahead.len() {
                let Some(line) = self.read_line()? else { break };
                self.ahead.push_back(line);
            }
            let line = &self.ahead[index];
            bytes += line.text.len();
            if !line.is_empty() && !line.is_comment() {
                return Ok(self.ahead.get(index));
            } else if bytes > MAX_BYTES_AHEAD {
                break;
            }
        }
        Ok(None)
    }

    fn read_line(&mut self) -> Result<Option<Line>, KeyError> {
        if let Some(reader) = self.unread.take() {
            self.text = Some(decode(reader)?);
        }
        let mut bytes = Vec::new();
        while let Some(text) = &mut self.text {
            let rest = match text.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                result => result.map_err(Problem::Io)?,
            };
            if rest.is_empty() {
                self.text = None;
                break;
            }
            let end = memchr::memchr2(b'\n', b'\r', rest);
            let length = end.unwrap_or(rest.len());
            if bytes.len() + length > MAX_LINE_MEBIBYTES << 20 {
                let problem = Problem::TooLong { what: "line", mebibytes: MAX_LINE_MEBIBYTES };
                return Err(KeyError::from(problem).on_line(self.number + 1));
            }
            bytes.extend_from_slice(&rest[..length]);
            let ending = end.map(|end| rest[end]);
            text.consume(length + usize::from(ending.is_some()));
            let Some(ending) = ending else { continue };
            let follows_return =
                std::mem::replace(&mut self.after_carriage_return, ending == b'\r');
            if !(follows_return && ending == b'\n' && matches!(bytes[..], [] | [0])) {
                return Ok(Some(self.finish_line(bytes)));
            }
            bytes.clear();
        }
        Ok((!bytes.is_empty()).then(|| self.finish_line(bytes)))
    }

    fn finish_line(&mut self, mut bytes: Vec<u8>) -> Line {
        self.number += 1;
        // Lone NULs are what is left of UTF-16 with no mark. A run of them is damage, and stays.
        if memchr::memchr(0, &bytes).is_some() && memchr::memmem::find(&bytes, &[0; 3]).is_none() {
            bytes.retain(|&byte| byte != 0);
        }
        // The decoder gives only UTF-8, so nothing is lost.
        Line { number: self.number, text: String::from_utf8(bytes).unwrap_or_default() }
    }
}
