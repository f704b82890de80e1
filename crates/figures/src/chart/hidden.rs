//! How much of the data a chart's axes leave out.

use starmaze_core::text::grouped;

use super::axis::Axis;
use super::number;

/// Counts values one at a time, and then says what became of them.
#[derive(Default)]
pub(super) struct Hidden {
    values: u64,
    by_scale: Part,
    by_range: Part,
    /// Intervals that run off the axis, although their values lie on it.
    pub(super) cut: u64,
    series: usize,
}

#[derive(Default)]
struct Part {
    values: u64,
    /// The share of keys in the series that is being counted, and the most in any.
    share: f64,
    greatest_share: f64,
}

impl Hidden {
    pub(super) fn start_series(&mut self) {
        (self.by_scale.share, self.by_range.share) = (0.0, 0.0);
        self.series += 1;
    }

    /// Counts a value by its place on each axis, and says whether it shows.
    /// `share` is that of the keys which it stands for, or else 0.
    pub(super) fn count(&mut self, places: &[(&Axis, f64)], share: f64) -> bool {
        self.values += 1;
        let part = if places.iter().any(|(axis, value)| !axis.can_show(*value)) {
            &mut self.by_scale
        } else if places.iter().any(|(axis, value)| !axis.holds(*value)) {
            &mut self.by_range
        } else {
            return true;
        };
        (part.values, part.share) = (part.values + 1, part.share + share);
        part.greatest_share = part.greatest_share.max(part.share);
        false
    }

    /// Sentences with no capital or full stop.
    pub(super) fn warnings(&self) -> Vec<String> {
        let of_part = |(cause, part, remark): (&str, &Part, &str)| {
            let share = number::percentage(part.greatest_share);
            let keys = match self.series {
                _ if part.greatest_share == 0.0 => String::new(),
                ..=1 => format!(", with {share} of the keys"),
                _ => format!(", with {share} of the keys of the series that loses most"),
            };
            let [some, all] = [part.values, self.values].map(grouped);
            (part.values > 0).then(|| format!("{cause} hides {some} of {all} values{remark}{keys}"))
        };
        let parts =
            [("the log scale", &self.by_scale, " (0 or less)"), ("the range", &self.by_range, "")];
        let cut = (self.cut > 0).then(|| match self.cut {
            1 => "1 interval runs off the axis".into(),
            cut => format!("{} intervals run off the axis", grouped(cut)),
        });
        parts.into_iter().filter_map(of_part).chain(cut).collect()
    }
}
