//! From a list of layers to a figure: its axes, its legend, its picture and its table.

use std::cmp::Reverse;

use super::axis::{Axis, Kind};
use super::design::{Design, Scale};
use super::frame::{Frame, Layout};
use super::hidden::Hidden;
use super::layer::{Layer, Pen};
use super::legend::{Entry, Swatch};
use crate::data::Data;
use crate::error::FigureError;
use crate::figure::Figure;
use crate::palette::GREY;

/// On a log axis, an interval that reaches nearly to zero would squash all else. This holds the
/// 95% interval of a single key, which reaches down to a fortieth of its share.
const DEEPEST_INTERVAL: f64 = 1.0 / 50.0;

pub(super) struct Plot {
    pub(super) x_axis: Axis,
    pub(super) y_axis: Axis,
    pub(super) layers: Vec<Layer>,
    /// Whether each y is the share of keys that have its x.
    pub(super) is_law: bool,
}

impl Plot {
    pub(super) fn draw(self, design: &Design) -> Result<Figure, FigureError> {
        let Self { x_axis, y_axis, layers, is_law } = self;
        let (mut x_axis, mut y_axis) = (x_axis.with('x', &design.x)?, y_axis.with('y', &design.y)?);
        // Theory is worked out between the values, and would stretch a log axis towards 0.
        let has_data = layers.iter().any(|layer| layer.is_data && !layer.values.is_empty());
        let sets_the_ends = |layer: &&Layer| layer.is_data || layer.is_span() || !has_data;
        x_axis.fit(layers.iter().filter(sets_the_ends).flat_map(|layer| {
            let (reach, values) = (layer.reach(), layer.values.iter());
            values.flat_map(move |value| [value.x - reach, value.x + reach])
        }));
        let values = layers.iter().flat_map(|layer| &layer.values);
        let is_ratio = y_axis.scale == Scale::Log && y_axis.kind != Kind::Exponents;
        y_axis.fit(values.filter(|value| x_axis.holds(value.x)).flat_map(|value| {
            let floor = if is_ratio { value.y * DEEPEST_INTERVAL } else { f64::MIN };
            let (low, high) = value.band.unwrap_or((value.y, value.y));
            [value.y, if low < floor { value.y / 10.0 } else { low }, high]
        }));

        let mut frame = Frame::new(design, x_axis, y_axis, Layout::default());
        let hidden = count_hidden(&layers, &frame, is_law, design.y.moves_values());
        let is_drawn = |&(layer, pen): &(&Layer, &Pen)| !layer.shape(pen.way, &frame).is_empty();
        let pens = layers.iter().flat_map(|layer| layer.pens.iter().map(move |pen| (layer, pen)));
        let mut pens: Vec<_> = pens.filter(is_drawn).collect();
        let remark = remark_on_intervals(&layers, &frame);
        frame.head(hidden.warnings(), remark, &legend(&pens));

        frame.rule_across();
        if pens.iter().all(|(layer, _)| layer.is_span()) {
            frame.note_no_data();
        }
        pens.sort_by_key(|(_, pen)| Reverse(pen.depth()));
        for (layer, pen) in pens {
            let shape = layer.shape(pen.way, &frame);
            frame.canvas.draw(pen.class, &shape, pen.paint);
        }
        let rows = layers.iter().flat_map(|layer| layer.rows(&frame)).collect();
        Ok(frame.finish(Data::Series(rows)))
    }
}

fn count_hidden(layers: &[Layer], frame: &Frame, is_law: bool, counts_cuts: bool) -> Hidden {
    let (mut hidden, Frame { x_axis, y_axis, .. }) = (Hidden::default(), frame);
    let share = |y| if y_axis.kind == Kind::Exponents { libm::exp10(y) } else { y };
    for layer in layers.iter().filter(|layer| !layer.values.is_empty()) {
        if layer.is_data {
            hidden.start_series();
        }
        for value in layer.values.iter().filter(|value| !value.y.is_nan()) {
            let is_shown = match layer.is_data {
                true => {
                    let share = if is_law { share(value.y) } else { 0.0 };
                    hidden.count(&[(x_axis, value.x), (y_axis, value.y)], share)
                }
                false => frame.place(value).is_some(),
            };
            let is_cut = |(low, high)| !(y_axis.holds(low) && y_axis.holds(high));
            hidden.cut += u64::from(counts_cuts && is_shown && value.band.is_some_and(is_cut));
        }
    }
    hidden
}

/// A value with no interval could pass for exact.
fn remark_on_intervals(layers: &[Layer], frame: &Frame) -> Option<String> {
    let values = layers.iter().filter(|layer| layer.lacks_errors).flat_map(|layer| &layer.values);
    match values.filter(|value| value.band.is_none() && frame.place(value).is_some()).count() {
        0 => None,
        1 => Some("1 value has no known error".into()),
        count => Some(format!("{count} values have no known error")),
    }
}

/// A row that names the series, and a row that explains the other marks. A lone series needs one.
fn legend(pens: &[(&Layer, &Pen)]) -> Vec<Vec<Entry>> {
    let (mut names, mut marks, mut explained) = (Vec::new(), Vec::new(), Vec::new());
    for of_layer in pens.chunk_by(|a, b| std::ptr::eq(a.0, b.0)) {
        let (layer, own) = (of_layer[0].0, of_layer.iter().filter(|it| it.1.meaning.is_none()));
        let swatches: Vec<Swatch> = own.map(|(_, pen)| pen.swatch()).collect();
        if !swatches.is_empty() {
            let row = if layer.is_data { &mut names } else { &mut marks };
            row.push(Entry::new(&layer.name, swatches));
        }
        for (_, pen) in of_layer {
            let (Some(meaning), kind) = (&pen.meaning, (&pen.meaning, pen.class)) else { continue };
            if !explained.contains(&kind) {
                explained.push(kind);
                let mut alike = pens.iter().filter(|(_, it)| (&it.meaning, it.class) == kind);
                let is_one_colour = alike.all(|(_, other)| other.paint == pen.paint);
                let paint = if is_one_colour { pen.paint } else { pen.paint.coloured(GREY) };
                marks.push(Entry::new(meaning, [Pen { paint, ..(*pen).clone() }.swatch()]));
            }
        }
    }
    if names.len() == 1 {
        names.append(&mut marks);
    }
    vec![names, marks]
}

/// Names that tell series apart. An empty one becomes `unnamed`, and a repeated one gets a number.
pub(super) fn distinct<'a>(labels: impl Iterator<Item = &'a String>, unnamed: &str) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for label in labels.map(|label| if label.trim().is_empty() { unnamed } else { label }) {
        let mut choices = [label.into()].into_iter().chain((2..).map(|n| format!("{label} ({n})")));
        let name = choices.find(|name| !names.contains(name));
        names.extend(name);
    }
    names
}
