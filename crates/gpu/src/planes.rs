//! Which measures share a word on the device, and where their windows of bins lie.

use starmaze_core::{Count, Filter, Histogram, Measure, Measures, Method, Tally};
use starmaze_shaders::NEAR_BINS;

use crate::parameters::{Plane, Window};

/// The measures in the two halves of a plane's word. A half that was not asked for is ignored.
pub(crate) type Pair = [Option<Measure>; 2];

const VALUES: u32 = 1 << 16;

/// The planes that these measures need, in the order of `parameters.wgsl`.
pub(crate) fn pairs(measures: Measures) -> Vec<Pair> {
    let mut pairs = [[None; 2]; 3];
    for measure in measures.iter() {
        // `GpuEngine::supports` has declined the searches.
        let Method::Count(count) = measure.method() else { continue };
        let (plane, half) = match count {
            Count::Coverage => (0, 0),
            Count::Cycles => (0, 1),
            Count::Ones => (1, 0),
            Count::Sinks => (2, 0),
            Count::Sources => (2, 1),
        };
        pairs[plane][half] = Some(measure);
    }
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

/// The rectangle round the values that the filter keeps.
pub(crate) fn kept_window(pair: Pair, filter: &Filter) -> Window {
    let ranges = pair.map(|measure| measure.map_or(0..VALUES, |it| filter.allowed(it).range));
    Window { least: ranges.clone().map(|it| it.start), size: ranges.map(|it| it.len() as u32) }
}

/// The values within those rectangles that it does not keep, as `parameters.wgsl` has them.
pub(crate) fn gaps(pairs: &[Pair], filter: &Filter) -> Vec<u32> {
    let of_half = |(half, measure): (u32, &Option<Measure>)| {
        let gaps = measure.map(|measure| filter.allowed(measure).gaps).unwrap_or_default();
        gaps.into_iter().filter(|&gap| gap < VALUES).map(move |gap| half << 16 | gap)
    };
    (0..).zip(pairs.as_flattened()).flat_map(of_half).collect()
}
