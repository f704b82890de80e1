//! Counts keys by coverage and cycles, in a dense table round the bulk of them.
//!
//! The plain form is `Tally::add_key`, which searches three maps. Here nearly every key only adds
//! 1 to a bin, and one test finds all those that need more:
//!
//! - The first key in its bin. No later one can set a record.
//! - The key that makes a bin's 16 bits wrap round to 0.
//! - A key outside the window. Those share a bin that is always emptied again.
//!
//! Keys that fail a condition go to bins that are never read, which takes no branch.

use starmaze_core::{Measure, Tally, Witness};

use crate::simd::Simd;

const COVERAGES: u32 = 120;
/// Not a power of two, which would put the busy part of every row in the same few cache sets.
const CYCLES: u32 = 544;
const OUTSIDE: u16 = u16::MAX;
/// The first of the bins for keys that fail. A key keeps the low bits of its own bin, so that no
/// more additions wait for the last than would without a condition.
const FAILED: u16 = (COVERAGES * CYCLES) as u16;
const LOW_BITS: u16 = 127;

pub(crate) struct Window {
    simd: Simd,
    least_coverage: u32,
    least_cycles: u32,
    counts: Box<[u16; 1 << 16]>,
    /// The bin of each key of the batch.
    bins: Vec<u16>,
}

impl Window {
    /// An empty window, centred on these keys.
    pub(crate) fn around(simd: Simd, coverages: &[u32], cycles: &[u32]) -> Self {
        let mean = |values: &[u32]| values.iter().sum::<u32>() / values.len() as u32;
        Self {
            simd,
            least_coverage: mean(coverages).saturating_sub(COVERAGES / 2),
            least_cycles: mean(cycles).saturating_sub(CYCLES / 2),
            counts: bytemuck::zeroed_box(),
            bins: Vec::new(),
        }
    }

    /// Counts keys from index `first`, which must be higher than any so far. It leaves out those
    /// whose mark is 0.
    pub(crate) fn add(
        &mut self,
        first: u64,
        coverages: &[u32],
        cycles: &[u32],
        marks: Option<&[u32]>,
        tally: &mut Tally,
    ) {
        self.bins.resize(coverages.len(), 0);
        let (least_coverage, least_cycles, bins) =
            (self.least_coverage, self.least_cycles, &mut self.bins[..]);
        // A loop of its own, so that it vectorises.
        self.simd.compiled(
            #[inline(always)]
            move || {
                for ((bin, coverage), cycles) in bins.iter_mut().zip(coverages).zip(cycles) {
                    let row = coverage.wrapping_sub(least_coverage);
                    let column = cycles.wrapping_sub(least_cycles);
                    let is_inside = (row < COVERAGES) & (column < CYCLES);
                    *bin = if is_inside { (row * CYCLES + column) as u16 } else { OUTSIDE };
                }
                for (bin, &mark) in bins.iter_mut().zip(marks.unwrap_or(&[])) {
                    let fails = (mark as u16).wrapping_sub(1);
                    *bin = *bin & (!fails | LOW_BITS) | fails & FAILED;
                }
            },
        );
        let counts = &mut *self.counts;
        for (key, &bin) in self.bins.iter().enumerate() {
            let count = &mut counts[usize::from(bin)];
            *count = count.wrapping_add(1);
            if *count <= 1 {
                note_rare_key(first + key as u64, coverages[key], cycles[key], bin, count, tally);
            }
        }
    }

    /// Adds the counts that are still in the window to the tally.
    pub(crate) fn finish(self, tally: &mut Tally) {
        let rows = self.counts.as_chunks::<{ CYCLES as usize }>().0;
        for (coverage, row) in (self.least_coverage..).zip(rows) {
            if *row != [0; CYCLES as usize] {
                for (cycles, &keys) in (self.least_cycles..).zip(row).filter(|(_, keys)| **keys > 0)
                {
                    tally.add_joint(coverage, cycles, keys.into());
                }
            }
        }
    }
}

#[cold]
fn note_rare_key(
    index: u64,
    coverage: u32,
    cycles: u32,
    bin: u16,
    count: &mut u16,
    tally: &mut Tally,
) {
    if (FAILED..OUTSIDE).contains(&bin) {
        return;
    }
    tally.add_witness(Measure::Coverage, Witness { value: coverage, index });
    tally.add_witness(Measure::Cycles, Witness { value: cycles, index });
    if bin == OUTSIDE {
        *count = 0;
        tally.add_joint(coverage, cycles, 1);
    } else if *count == 0 {
        tally.add_joint(coverage, cycles, 1 << 16);
    }
}
