//! Bytes in any common encoding, as numbered lines of bounded length.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read};

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::code_page::CodePage;
use crate::error::{KeyError, Problem};
use crate::spreadsheet;
use crate::text::{is_blank, trim};

/// Enough for an order-20 key with a comma and a space after every digit.
pub(super) const MAX_LINE_MEBIBYTES: usize = 32;
const MAX_LINES_AHEAD: usize = 100;
const CHUNK_BYTES: usize = 1 << 16;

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

/// Reads UTF-16, with or without a byte-order mark, and otherwise UTF-8 or a Windows code page.
/// A line ends at LF, CR LF or CR.
pub(super) struct Lines<R> {
    reader: R,
    /// Input, already turned into UTF-8 if it was UTF-16.
    chunk: Vec<u8>,
    consumed: usize,
    utf16: Option<Decoder>,
    code_page: CodePage,
    started: bool,
    ended: bool,
    after_carriage_return: bool,
    number: u64,
    /// Lines that were looked at and are still to be given out.
    ahead: VecDeque<Line>,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(reader: R) -> Self {
        Self {
            reader,
            chunk: Vec::new(),
            consumed: 0,
            utf16: None,
            code_page: CodePage::new(),
            started: false,
            ended: false,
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
            } else if bytes > CHUNK_BYTES {
                break;
            }
        }
        Ok(None)
    }

    fn read_line(&mut self) -> Result<Option<Line>, KeyError> {
        let mut bytes = Vec::new();
        loop {
            let rest = &self.chunk[self.consumed..];
            let Some(&first) = rest.first() else {
                if self.ended {
                    return Ok((!bytes.is_empty()).then(|| self.finish_line(bytes)));
                }
                self.refill()?;
                continue;
            };
            if std::mem::take(&mut self.after_carriage_return) && first == b'\n' {
                self.consumed += 1;
                continue;
            }
            let end = memchr::memchr2(b'\n', b'\r', rest);
            let length = end.unwrap_or(rest.len());
            if bytes.len() + length > MAX_LINE_MEBIBYTES << 20 {
                let problem = Problem::TooLong { what: "line", mebibytes: MAX_LINE_MEBIBYTES };
                return Err(KeyError::from(problem).on_line(self.number + 1));
            }
            bytes.extend_from_slice(&rest[..length]);
            self.consumed += length;
            if let Some(end) = end {
                self.after_carriage_return = rest[end] == b'\r';
                self.consumed += 1;
                return Ok(Some(self.finish_line(bytes)));
            }
        }
    }

    fn finish_line(&mut self, bytes: Vec<u8>) -> Line {
        self.number += 1;
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| self.code_page.decode(error.as_bytes()));
        Line { number: self.number, text }
    }

    fn refill(&mut self) -> Result<(), Problem> {
        self.consumed = 0;
        if self.started {
            self.read_chunk()?;
        } else {
            self.read_signature()?;
        }
        if let Some(decoder) = &mut self.utf16 {
            // A unit of two bytes becomes at most three, and a split one may be left from before.
            let mut text = String::with_capacity(2 * self.chunk.len() + 16);
            let _ = decoder.decode_to_string(&self.chunk, &mut text, self.ended);
            self.chunk = text.into_bytes();
        }
        Ok(())
    }

    fn read_chunk(&mut self) -> Result<(), Problem> {
        self.chunk.resize(CHUNK_BYTES, 0);
        let length = loop {
            match self.reader.read(&mut self.chunk) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                result => break result.map_err(Problem::Io)?,
            }
        };
        self.chunk.truncate(length);
        self.ended = length == 0;
        Ok(())
    }

    /// Reads the first four bytes, which tell the encoding.
    fn read_signature(&mut self) -> Result<(), Problem> {
        self.started = true;
        let length = self.reader.by_ref().take(4).read_to_end(&mut self.chunk);
        self.ended = length.map_err(Problem::Io)? < 4;
        let utf16 = match self.chunk[..] {
            [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => return Err(Problem::NotText("UTF-32")),
            [b'P', b'K', 3, 4] | [0xd0, 0xcf, 0x11, 0xe0] => {
                return Err(Problem::NotText("a workbook, document or archive"));
            }
            [0x1f, 0x8b, ..] => return Err(Problem::NotText("a gzip file")),
            [0xff, 0xfe, ..] | [1..=0xff, 0, ..] => Some(UTF_16LE),
            [0xfe, 0xff, ..] | [0, 1..=0xff, ..] => Some(UTF_16BE),
            _ => None,
        };
        self.utf16 = utf16.map(Encoding::new_decoder_with_bom_removal);
        if let Some((encoding, length)) = Encoding::for_bom(&self.chunk)
            && encoding == UTF_8
        {
            self.consumed = length;
        }
        Ok(())
    }
}
