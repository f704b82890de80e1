//! How the patterns of one key repeat.

/// The two measures of repeats, for each key of a batch.
pub(crate) struct RepeatColumns<'a> {
    pub(crate) unique: &'a mut [u32],
    pub(crate) multiplicity: &'a mut [u32],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Repeats {
    pub(crate) unique: u32,
    pub(crate) multiplicity: u32,
}

impl Repeats {
    /// `showings` has a zero for each possible pattern, and is left so.
    pub(crate) fn of(patterns: &[u32], showings: &mut [u32]) -> Self {
        for &pattern in patterns {
            showings[pattern as usize] += 1;
        }
        let mut repeats = Self::default();
        for corners in showings.iter_mut().map(std::mem::take) {
            repeats.unique += u32::from(corners == 1);
            repeats.multiplicity = repeats.multiplicity.max(corners);
        }
        repeats
    }
}
