//! Watching for `000000001001` saved as the number 1001, which is a key too, but of order 2.

/// What the way a key is written says about leading zeros in its file.
#[derive(Clone, Copy)]
pub(super) enum Spelling {
    /// A key of order 1 or 2 that could be what is left of one of order 3.
    Short,
    /// Twelve digits from a 1. A spreadsheet damages any longer key in a way that shows.
    Long,
    /// A leading zero, which proves that they were not dropped.
    Padded,
    Other,
}

impl Spelling {
    pub(super) fn of(text: &str) -> Self {
        match text.as_bytes() {
            bytes if !bytes.iter().take(13).all(|byte| matches!(byte, b'0' | b'1')) => Self::Other,
            [b'0', _, ..] => Self::Padded,
            [_] | [_, _, _, _] => Self::Short,
            bytes if bytes.len() == 12 => Self::Long,
            _ => Self::Other,
        }
    }
}

/// What all rows say about leading zeros, whatever order they come in.
#[derive(Default)]
pub(super) struct LeadingZeros {
    first_short: Option<u64>,
    has_long: bool,
    have_survived: bool,
}

impl LeadingZeros {
    pub(super) fn see(&mut self, line: u64, spelling: Spelling) {
        match spelling {
            Spelling::Short => self.first_short = self.first_short.or(Some(line)),
            Spelling::Long => self.has_long = true,
            Spelling::Padded => self.have_survived = true,
            Spelling::Other => {}
        }
    }

    /// Whether later rows may yet show that a key has lost its zeros.
    pub(super) fn are_in_doubt(&self) -> bool {
        self.first_short.is_some() && !self.have_survived
    }

    /// The first line that seems to have lost them, once every row has been seen.
    pub(super) fn lost_on(&self) -> Option<u64> {
        self.first_short.filter(|_| self.has_long && !self.have_survived)
    }
}
