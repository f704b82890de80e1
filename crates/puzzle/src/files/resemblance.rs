//! Telling what was meant as a key from the words round it.

use crate::notation::{has_prefix, is_mostly_digits, parse_key};
use crate::text::{is_blank, trim, unquote};
use crate::{catalogue, digraph6};

pub(super) const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
pub(super) const MAX_TITLE_BYTES: usize = 4096;

/// Whether `text` is digits, a number, a recipe or a graph, perhaps with a slip in it.
pub(super) fn resembles_key(text: &str) -> bool {
    let bare = unquote(text);
    !bare.is_empty() && (has_prefix(text) || is_mostly_digits(text) || digraph6::is_graph(bare))
}

/// Whether `text` is a key that nobody would write as a title, as they might "Starmaze".
pub(super) fn is_plainly_key(text: &str) -> bool {
    resembles_key(text) && parse_key(text).is_ok() || catalogue::is_exact_name(unquote(text))
}

pub(super) fn holds_long_key(text: &str) -> bool {
    text.contains(":0x") || text.split(|c| c != '0' && c != '1').any(|run| run.len() >= 12)
}

pub(super) fn is_row_with_key(text: &str) -> bool {
    text.split(DELIMITERS).take(100).any(|cell| trim(cell).len() > 1 && parse_key(cell).is_ok())
}

/// Whether `text` reads as words, with nothing in it that might be a key.
pub(super) fn is_title(text: &str) -> bool {
    let text = unquote(text.trim_end_matches(DELIMITERS));
    let reads_as_prose = text.contains(is_blank)
        || text.ends_with(':')
        || text.starts_with(|c: char| c.is_alphabetic() && !c.is_ascii_lowercase());
    reads_as_prose
        && text.len() <= MAX_TITLE_BYTES
        && !resembles_key(text)
        && !holds_long_key(text)
        && !is_row_with_key(text)
        && catalogue::similar_name(text).is_none()
}
