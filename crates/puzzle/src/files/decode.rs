//! Bytes as UTF-8.

use std::io::{BufReader, Chain, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::error::Problem;

/// The encoding is guessed from this much of a file.
const HEAD_BYTES: u64 = 1 << 20;
/// Guessing is slow from the first byte outside ASCII, and this much settles it.
const SAMPLE_BYTES: usize = 1 << 12;
const BUFFER_BYTES: usize = 1 << 16;

pub(super) type Decoded<R> = BufReader<DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>>;

/// Decodes as a byte-order mark says, or else as `chardetng` guesses.
pub(super) fn decode<R: Read>(mut reader: R) -> Result<Decoded<R>, Problem> {
    let mut head = Vec::new();
    reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(Problem::Io)?;
    refuse_other_formats(&head)?;
    let sample = head.len().min(Encoding::ascii_valid_up_to(&head) + SAMPLE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&head[..sample], sample == head.len() && head.len() < HEAD_BYTES as usize);
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(Some(detector.guess(None, Utf8Detection::Allow)))
        .bom_override(true)
        .build_with_buffer(Cursor::new(head).chain(reader), vec![0; BUFFER_BYTES]);
    Ok(BufReader::with_capacity(BUFFER_BYTES, decoder.map_err(Problem::Io)?))
}

/// Names what people hand over by mistake, which would otherwise be refused as a garbled key.
fn refuse_other_formats(head: &[u8]) -> Result<(), Problem> {
    Err(Problem::NotText(match head {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "UTF-32",
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => "a workbook, document or archive",
        [b'P', b'A', b'R', b'1', 0x15, ..] => "a Parquet file",
        [0x1f, 0x8b, ..] => "a gzip file",
        _ => return Ok(()),
    }))
}
