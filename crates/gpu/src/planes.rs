//! Which measures share a word on the device, and where their windows of bins lie.

use starmaze_core::{Filter, Histogram, Measure, Measures, Relation, Tally};
use starmaze_shaders::NEAR_BINS;

use crate::job::{Plane, Window};

/// The measures in the two halves of a plane's word. A half that was not asked for is ignored.
pub(crate) type Pair = [Option<Measure>; 2];

const VALUES: u32 = 1 << 16;

/// The planes that these measures need, in the order of `job.wgsl`.
pub(crate) fn pairs(measures: Measures) -> Vec<Pair> {
    use Measure::{Coverage, Cycles, Ones, Sinks, Sources};
    let asked = |measure| measures.contains(measure).then_some(measure);
    let pairs =
        [[Some(Coverage), Some(Cycles)], [asked(Ones), None], [asked(Sinks), asked(Sources)]];
    pairs.into_iter().filter(|pair| *pair != [None; 2]).collect()
}

/// Centres a plane's windows on a pilot sample. Their place affects speed, never the counts.
pub(crate) fn place_windows(pair: Pair, pilot: &Tally) -> Plane {
    // The device counts sinks and sources together even if just one is wanted, and they are alike.
    let both = match pair {
        [Some(Measure::Ones), _] => [Some(Measure::Ones), None],
        [low, high] => [low.or(high), high.or(low)],
    };
    let spans = both.map(|measure| measure.map(|measure| span(&pilot.histogram(measure))));
    let (near_size, least_wide, most_wide) = match spans[1] {
        Some(_) => ([NEAR_BINS / 128, 128], [128, 256], [512, 2048]),
        None => ([NEAR_BINS, 1], [NEAR_BINS, 1], [VALUES, 1]),
    };
    let mut plane = Plane::default();
    for half in 0..2 {
        let (middle, width) = spans[half].unwrap_or_default();
        // The 32 keys of a pilot span about four standard deviations.
        let wide_size = (3 * width).clamp(least_wide[half], most_wide[half]);
        for (window, size) in [(&mut plane.near, near_size[half]), (&mut plane.wide, wide_size)] {
            (window.least[half], window.size[half]) = (middle.saturating_sub(size / 2), size);
        }
    }
    plane
}

/// The middle and the width of the values that occurred.
fn span(histogram: &Histogram) -> (u32, u32) {
    let least = histogram.keys().next().copied().unwrap_or(0);
    let most = histogram.keys().next_back().copied().unwrap_or(0);
    (least.midpoint(most), most - least)
}

/// The rectangle round the values that the filter keeps. The host then applies any `!=`.
pub(crate) fn kept_window(pair: Pair, filter: &Filter) -> Window {
    let mut window = Window::default();
    for (half, measure) in pair.into_iter().enumerate() {
        let (mut least, mut end) = (0, VALUES);
        for comparison in filter.comparisons().iter().filter(|c| Some(c.measure) == measure) {
            let bound = comparison.bound.min(VALUES);
            let (from, to) = match comparison.relation {
                Relation::Less => (0, bound),
                Relation::AtMost => (0, bound + 1),
                Relation::Equal => (bound, bound + 1),
                Relation::NotEqual => (0, VALUES),
                Relation::AtLeast => (bound, VALUES),
                Relation::Greater => (bound + 1, VALUES),
            };
            (least, end) = (least.max(from), end.min(to));
        }
        (window.least[half], window.size[half]) = (least, end.saturating_sub(least));
    }
    window
}
