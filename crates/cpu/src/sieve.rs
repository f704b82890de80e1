//! Marks the keys of a batch that pass a filter.
//!
//! The plain form is `Filter::keeps`. Here each measure's comparisons are one range and its gaps,
//! so that the loops have no branch, and vectorise.

use starmaze_core::{Allowed, Filter};

use crate::simd::Simd;
use crate::worker::Columns;

pub(crate) struct Sieve {
    simd: Simd,
    allowed: Vec<Allowed>,
    marks: Vec<u32>,
}

impl Sieve {
    pub(crate) fn new(simd: Simd, filter: &Filter) -> Self {
        Self { simd, allowed: filter.limits().collect(), marks: Vec::new() }
    }

    /// For each key, 1 if it passes and 0 if not.
    pub(crate) fn sift(&mut self, columns: &Columns) -> &[u32] {
        self.marks.resize(columns.len(), 1);
        let (allowed, marks) = (&self.allowed[..], &mut self.marks[..]);
        self.simd.compiled(
            #[inline(always)]
            move || {
                for (at, Allowed { measure, range, gaps }) in allowed.iter().enumerate() {
                    let (values, least, width) =
                        (columns.get(*measure), range.start, range.len() as u32);
                    // The first measure also wipes the last batch's marks.
                    let wipe = u32::from(at == 0);
                    for (mark, value) in marks.iter_mut().zip(values) {
                        *mark = (*mark | wipe) & u32::from(value.wrapping_sub(least) < width);
                    }
                    for &gap in gaps {
                        for (mark, &value) in marks.iter_mut().zip(values) {
                            *mark &= u32::from(value != gap);
                        }
                    }
                }
            },
        );
        &self.marks
    }
}
