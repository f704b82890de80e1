//! Reads a file as it was written, even if git has since given it CR LF line ends.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

const BUFFER_BYTES: usize = 1 << 16;

pub(crate) type Text = BufReader<LineFeeds<BufReader<File>>>;

/// The file from `offset` on, with LF for each CR LF.
pub(crate) fn open_text(path: &Path, offset: u64) -> io::Result<Text> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(offset))?;
    let file = BufReader::with_capacity(BUFFER_BYTES, file);
    Ok(BufReader::with_capacity(BUFFER_BYTES, LineFeeds(file)))
}

pub(crate) fn read_text(path: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    open_text(path, 0)?.read_to_end(&mut text).map(|_| text)
}

pub(crate) struct LineFeeds<R>(R);

impl<R: BufRead> Read for LineFeeds<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut filled = 0;
        while filled < out.len() {
            let text = self.0.fill_buf()?;
            let text = &text[..text.len().min(out.len() - filled)];
            let plain = memchr::memchr(b'\r', text).unwrap_or(text.len());
            out[filled..][..plain].copy_from_slice(&text[..plain]);
            let has_return = plain < text.len();
            if text.is_empty() {
                break;
            }
            self.0.consume(plain + usize::from(has_return));
            filled += plain;
            if has_return && !self.0.fill_buf()?.starts_with(b"\n") {
                out[filled] = b'\r';
                filled += 1;
            }
        }
        Ok(filled)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_return_before_a_line_feed_goes_wherever_the_buffers_end() {
        for (inner, outer) in (1..6).flat_map(|inner| (1..6).map(move |outer| (inner, outer))) {
            let file = BufReader::with_capacity(inner, &b"\r\na\r\nb\rc\r\r\n\n\r"[..]);
            let text = BufReader::with_capacity(outer, LineFeeds(file)).bytes();
            assert_eq!(text.map(Result::unwrap).collect::<Vec<_>>(), b"\na\nb\rc\r\n\n\r");
        }
    }
}
