//! Something to say, in forms that suit windows of different sizes.

use ratatui::layout::Size;

pub(super) struct Wording {
    pub(super) full: String,
    /// Longest first. The last should fit the 14 columns of the smallest window.
    shorter: Vec<String>,
}

impl Wording {
    pub(super) fn new(full: impl Into<String>) -> Self {
        Self { full: full.into(), shorter: Vec::new() }
    }

    /// Adds a shorter form.
    pub(super) fn or(mut self, shorter: impl Into<String>) -> Self {
        self.shorter.push(shorter.into());
        self
    }

    /// The longest form that fits when broken at spaces, or else the shortest.
    pub(super) fn fitting(&self, room: Size) -> &str {
        let mut forms = std::iter::once(&self.full).chain(&self.shorter);
        forms.find(|form| fits(form, room)).or(self.shorter.last()).unwrap_or(&self.full)
    }
}

fn fits(text: &str, room: Size) -> bool {
    let (mut lines, mut used) = (1, 0);
    for length in text.split(' ').map(|word| word.chars().count()) {
        if length > room.width.into() {
            return false;
        }
        if used + length > room.width.into() {
            (lines, used) = (lines + 1, 0);
        }
        used += length + 1;
    }
    lines <= room.height
}
