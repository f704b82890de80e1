//! Small helpers for text that was typed, pasted or exported.

use std::fmt;

use starmaze_core::text::quoted;

/// Whether a character shows nothing: any space, or an invisible mark that pasting leaves behind.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

pub(crate) fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '`' | '‘' | '’' | '“' | '”' | '„')
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// Trims quotes too, and with them a spreadsheet's text guards, `'0110` and `="0110"`.
pub(crate) fn unquote(text: &str) -> &str {
    let text = trim(text);
    let text = text.strip_prefix("=\"").unwrap_or(text);
    text.trim_matches(|c| is_blank(c) || is_quote(c))
}

pub(crate) fn is_decimal(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The start of a user's text, quoted, and safe to show in a one-line message.
#[derive(Debug)]
pub(crate) struct Excerpt(String);

impl From<&str> for Excerpt {
    fn from(text: &str) -> Self {
        Self(quoted(text).replace(|c: char| c.is_control() || is_blank(c), " "))
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
