//! A histogram drawn in text.

use starmaze_core::Histogram;

use crate::output::{cells, grouped, table};

const HISTOGRAM_ROWS: u32 = 24;
const BAR_WIDTH: u64 = 44;

/// The coverage histogram, with as many values to a row as it takes to fit a screen.
pub(super) fn bars(histogram: &Histogram) -> String {
    let Some((&least, &most)) = histogram.keys().next().zip(histogram.keys().next_back()) else {
        return String::new();
    };
    // An odd width would give rows unequal shares when only even values occur.
    let width = match (most - least + 1).div_ceil(HISTOGRAM_ROWS) {
        1 => 1,
        wider => wider.next_multiple_of(2),
    };
    let row =
        |low: u32| (low, histogram.range(low..low + width).map(|(_, keys)| keys).sum::<u64>());
    let counts: Vec<_> = (least - least % width..=most).step_by(width as usize).map(row).collect();
    let tallest = counts.iter().map(|&(_, keys)| keys).max().unwrap_or(1);

    let mut rows = vec![cells!["coverage", "", "keys"]];
    for (low, keys) in counts {
        let label = if width == 1 { low.to_string() } else { format!("{low}-{}", low + width - 1) };
        let eighths =
            (u128::from(keys) * u128::from(8 * BAR_WIDTH)).div_ceil(tallest.into()) as usize;
        let tip = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        rows.push(cells![label, "█".repeat(eighths / 8) + tip, grouped(keys)]);
    }
    table(&rows, 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_histogram_fits_a_screen_and_loses_no_key() {
        let text = bars(&(283..=366).map(|value| (value, 1)).collect());
        let counts: Vec<u64> = text
            .lines()
            .skip(1)
            .map(|line| line.rsplit(' ').next().unwrap().parse().unwrap())
            .collect();
        assert!(counts.len() <= 25, "{text}");
        assert_eq!(counts.iter().sum::<u64>(), 84);
    }
}
