//! A file as numbered lines of bounded length.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Chain, Cursor, ErrorKind, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::error::{KeyError, Problem};
use crate::text::{is_blank, trim};
use crate::{digraph6, spreadsheet};

/// The longest line holds an order-14 key in digraph6, or one of order 20 as Python prints a list.
pub(super) const MAX_LINE_MEBIBYTES: usize = 48;
const MAX_LINES_AHEAD: usize = 100;
const BUFFER_BYTES: usize = 1 << 16;

pub(super) struct Line {
    pub(super) number: u64,
    pub(super) text: String,
}

impl Line {
    /// Whether the line is blank, an empty spreadsheet row, a rule such as `-----`, a
    /// Markdown fence, or only the header of digraph6.
    pub(super) fn is_empty(&self) -> bool {
        let mut marks = self.text.chars().filter(|&c| !is_blank(c) && !",;|\"".contains(c));
        let length = marks.try_fold(0, |length, c| "-=+:".contains(c).then_some(length + 1));
        matches!(length, Some(0 | 3..))
            || matches!(trim(&self.text), "```" | "```csv" | "```tsv" | "```text" | "```txt")
            || trim(&self.text) == digraph6::HEADER
    }

    pub(super) fn is_comment(&self) -> bool {
        // A spreadsheet quotes a comment that has a comma in it.
        let text = trim(&self.text).trim_start_matches('"');
        text.starts_with('#') && !spreadsheet::starts_with_error_value(text)
            || text.starts_with("//")
    }

    pub(super) fn is_filled(&self) -> bool {
        !self.is_empty() && !self.is_comment()
    }

    /// The text before any comment at the end of the line.
    pub(super) fn uncommented(&self) -> &str {
        let hash = memchr::memchr(b'#', self.text.as_bytes());
        let before = hash.map(|hash| &self.text[..hash]);
        before.filter(|before| before.ends_with(is_blank)).unwrap_or(&self.text)
    }
}

/// Lines that end at LF, CR LF or CR, counted from 1.
pub(super) struct Lines<R> {
    text: BufReader<Decoded<R>>,
    number: u64,
    /// Lines that were peeked at and are still to be given out.
    ahead: VecDeque<Line>,
}

impl<R: Read> Lines<R> {
    pub(super) fn new(reader: R) -> Result<Self, KeyError> {
        let text = BufReader::with_capacity(BUFFER_BYTES, decode(reader).map_err(Problem::Io)?);
        Ok(Self { text, number: 0, ahead: VecDeque::new() })
    }

    pub(super) fn next_line(&mut self) -> Result<Option<Line>, KeyError> {
        self.ahead.pop_front().map_or_else(|| self.read_line(), |line| Ok(Some(line)))
    }

    /// The next filled line, if it is near. Nothing is used up.
    pub(super) fn peek_filled(&mut self) -> Result<Option<&Line>, KeyError> {
        let is_passed = |line: &Line| !line.is_filled() && line.text.len() < BUFFER_BYTES;
        while self.ahead.len() < MAX_LINES_AHEAD
            && self.ahead.back().is_none_or(is_passed)
            && let Some(line) = self.read_line()?
        {
            self.ahead.push_back(line);
        }
        Ok(self.ahead.back().filter(|line| line.is_filled()))
    }

    fn read_line(&mut self) -> Result<Option<Line>, KeyError> {
        self.number += 1;
        let mut bytes = Vec::new();
        let ending = loop {
            let rest = self.buffered()?;
            let length = memchr::memchr3(b'\n', b'\r', 0, rest).unwrap_or(rest.len());
            let ending = rest.get(length).copied();
            bytes.extend_from_slice(&rest[..length]);
            self.text.consume(length + usize::from(ending.is_some()));
            if bytes.len() > MAX_LINE_MEBIBYTES << 20 {
                let problem = Problem::TooLong { what: "line", mebibytes: MAX_LINE_MEBIBYTES };
                return Err(problem.on_line(self.number));
            } else if ending.is_some() || length == 0 {
                break ending;
            }
        };
        match ending {
            None if bytes.is_empty() => return Ok(None),
            Some(0) => return Err(Problem::NotText.on_line(self.number)),
            Some(b'\r') if self.buffered()?.starts_with(b"\n") => self.text.consume(1),
            _ => {}
        }
        let text = String::from_utf8(bytes).map_err(|_| Problem::NotText.on_line(self.number))?;
        Ok(Some(Line { number: self.number, text }))
    }

    /// The text that is ready, which is empty only at the end of the file.
    fn buffered(&mut self) -> Result<&[u8], Problem> {
        while let Err(error) = self.text.fill_buf() {
            if error.kind() != ErrorKind::Interrupted {
                return Err(Problem::Io(error));
            }
        }
        Ok(self.text.buffer())
    }
}

type Decoded<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>;

/// Bytes as UTF-8, from the encoding of their byte-order mark or the one that `chardetng` names.
fn decode<R: Read>(mut reader: R) -> io::Result<Decoded<R>> {
    const HEAD_BYTES: usize = 1 << 20;
    // The detector is slow from the first byte outside ASCII, and needs only this many more.
    const TELLING_BYTES: usize = 1 << 12;
    let mut head = Vec::new();
    reader.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    let shown = head.len().min(Encoding::ascii_valid_up_to(&head) + TELLING_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&head[..shown], shown == head.len() && shown < HEAD_BYTES);
    DecodeReaderBytesBuilder::new()
        .encoding(Some(detector.guess(None, Utf8Detection::Allow)))
        .bom_override(true)
        .build_with_buffer(Cursor::new(head).chain(reader), vec![0; BUFFER_BYTES])
}
