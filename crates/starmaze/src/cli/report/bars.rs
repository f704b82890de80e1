//! A histogram drawn in text.

use starmaze_core::{Histogram, Order};

use crate::cli::output::{cells, grouped, table};

const HISTOGRAM_ROWS: u32 = 24;
const BAR_WIDTH: u64 = 44;

/// The coverage histogram, with as many values to a row as it takes to fit a screen.
pub(super) fn bars(histogram: &Histogram, order: Order) -> String {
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
        // No key has a coverage below 2, or above full.
        let (low, high) = (low.max(2), (low + width - 1).min(order.corners()));
        let label = if low >= high { high.to_string() } else { format!("{low}-{high}") };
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
        let text = bars(&(283..=366).map(|value| (value, 1)).collect(), Order::new(9).unwrap());
        let counts: Vec<u64> = text
            .lines()
            .skip(1)
            .map(|line| line.rsplit(' ').next().unwrap().parse().unwrap())
            .collect();
        assert!(counts.len() <= 25, "{text}");
        assert_eq!(counts.iter().sum::<u64>(), 84);
    }

    #[test]
    fn no_row_names_a_coverage_that_no_key_can_have() {
        let text = bars(&[(2, 1), (512, 1)].into(), Order::new(9).unwrap());
        let labels: Vec<_> = text.lines().filter_map(|line| line.split(' ').next()).collect();
        assert_eq!((labels[1], labels[labels.len() - 1]), ("2-21", "506-512"));
        let text = bars(&[(480, 1), (512, 1)].into(), Order::new(9).unwrap());
        assert!(text.lines().last().unwrap().starts_with("512 "), "{text}");
    }
}
