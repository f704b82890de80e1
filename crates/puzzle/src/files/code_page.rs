//! Decoding lines that are not UTF-8.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, WINDOWS_1252};

/// Detection is slow, and this much text settles it.
const SAMPLE_BYTES: usize = 1 << 16;

/// The Windows code page of a file, as far as its lines have shown it.
///
/// A few short names cannot tell one Latin code page from another, so Western European is assumed
/// until a word turns up that is wholly outside ASCII, as in Cyrillic, Greek or Japanese.
pub(super) struct CodePage {
    encoding: &'static Encoding,
    detector: Option<Box<EncodingDetector>>,
    sampled: usize,
}

impl CodePage {
    pub(super) fn new() -> Self {
        Self { encoding: WINDOWS_1252, detector: None, sampled: 0 }
    }

    pub(super) fn decode(&mut self, line: &[u8]) -> String {
        let is_foreign = |run: &[u8]| run.iter().all(|&byte| !byte.is_ascii() && byte != 0xa0);
        if self.sampled < SAMPLE_BYTES && line.windows(3).any(is_foreign) {
            let detector = self
                .detector
                .get_or_insert_with(|| Box::new(EncodingDetector::new(Iso2022JpDetection::Deny)));
            let sample = &line[..line.len().min(SAMPLE_BYTES)];
            detector.feed(sample, false);
            detector.feed(b"\n", false);
            self.sampled += sample.len();
            self.encoding = detector.guess(None, Utf8Detection::Deny);
        }
        self.encoding.decode_without_bom_handling(line).0.into_owned()
    }
}
