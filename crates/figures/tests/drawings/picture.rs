//! Finds the words and outlines of a class in an SVG.

use resvg::usvg::roxmltree::{Document, Node};
use resvg::{tiny_skia, usvg};
use starmaze_figures::Figure;

pub(crate) type Xy = (f64, f64);

pub(crate) const GREEN: &str = "#009e73";

pub(crate) struct Outline {
    /// The ends of the outline's lines and curves, and their control points.
    pub(crate) points: Vec<Xy>,
    /// The outline's fill, or its stroke if it has no fill.
    pub(crate) colour: String,
    pub(crate) is_round: bool,
}

impl Outline {
    pub(crate) fn centre(&self) -> Xy {
        let middle = |part: fn(&Xy) -> f64| {
            let parts = self.points.iter().map(part);
            (parts.clone().fold(f64::MAX, f64::min) + parts.fold(f64::MIN, f64::max)) / 2.0
        };
        (middle(|point| point.0), middle(|point| point.1))
    }

    /// An arrow's tail and tip.
    pub(crate) fn ends(&self) -> (Xy, Xy) {
        let tail = self.points[0];
        let reach = |point: &Xy| distance(tail, *point);
        (tail, self.points.iter().copied().max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap())
    }
}

pub(crate) fn distance(a: Xy, b: Xy) -> f64 {
    (a.0 - b.0).hypot(a.1 - b.1)
}

/// The number that is written nearest to a point, and where.
pub(crate) fn nearest(numbers: &[(u32, Xy)], point: Xy) -> (u32, Xy) {
    *numbers.iter().min_by(|a, b| distance(a.1, point).total_cmp(&distance(b.1, point))).unwrap()
}

fn of_class<T>(figure: &Figure, class: &str, read: impl Fn(Node) -> T) -> Vec<T> {
    let document = Document::parse(figure.svg()).unwrap();
    document.descendants().filter(|node| node.attribute("class") == Some(class)).map(read).collect()
}

fn coordinates(text: &str) -> Vec<f64> {
    text.split(|c: char| !"0123456789.-".contains(c)).flat_map(str::parse).collect()
}

pub(crate) fn words(figure: &Figure, class: &str) -> Vec<(String, Xy)> {
    of_class(figure, class, |node| {
        let place = coordinates(node.parent().unwrap().attribute("transform").unwrap());
        (node.text().unwrap().trim().into(), (place[0], place[1]))
    })
}

/// The first number in each text of a class.
pub(crate) fn numbers(figure: &Figure, class: &str) -> Vec<(u32, Xy)> {
    let first = |(text, at): (String, _)| Some((*coordinates(&text).first()? as u32, at));
    words(figure, class).into_iter().filter_map(first).collect()
}

pub(crate) fn outlines(figure: &Figure, class: &str) -> Vec<Outline> {
    let paths = of_class(figure, class, |node| {
        let fill = node.attribute("fill").filter(|&fill| fill != "none");
        let colour = fill.or(node.attribute("stroke")).unwrap();
        let parts = node.attribute("d").unwrap().split('M').skip(1);
        Vec::from_iter(parts.map(|data| outline(data, colour)))
    });
    paths.into_iter().flatten().collect()
}

fn outline(data: &str, colour: &str) -> Outline {
    let is_round = data.contains('a');
    let points = match coordinates(data)[..] {
        [x, y, radius, ..] if is_round => vec![(x, y), (x + 2.0 * radius, y)],
        [left, top, right, bottom, _] if data.contains('H') => vec![(left, top), (right, bottom)],
        ref numbers => numbers.chunks(2).map(|pair| (pair[0], pair[1])).collect(),
    };
    Outline { points, colour: colour.into(), is_round }
}

/// Renders a figure, and gives a test for whether it is dark at a point.
pub(crate) fn darkness(figure: &Figure) -> impl Fn(Xy) -> bool + use<> {
    const PIXELS_PER_POINT: f32 = 2.0;
    let options = usvg::Options { dpi: 72.0 * PIXELS_PER_POINT, ..Default::default() };
    let tree = usvg::Tree::from_str(figure.svg(), &options, &Default::default()).unwrap();
    let size = tree.size().to_int_size();
    let mut image = tiny_skia::Pixmap::new(size.width(), size.height()).unwrap();
    resvg::render(&tree, tiny_skia::Transform::identity(), &mut image.as_mut());
    move |(x, y)| {
        let [x, y] = [x, y].map(|length| (length as f32 * PIXELS_PER_POINT) as u32);
        image.pixel(x, y).unwrap().red() < 128
    }
}

/// Each legal move as the corners that it leaves and enters, sorted.
pub(crate) fn legal_moves(patterns: &[u32]) -> Vec<(u32, u32)> {
    let from = |(corner, &pattern): (u32, &u32)| {
        (0..u32::BITS)
            .filter(move |d| pattern >> d & 1 == 1)
            .map(move |d| (corner, corner ^ 1 << d))
    };
    sorted((0..).zip(patterns).flat_map(from))
}

pub(crate) fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}
