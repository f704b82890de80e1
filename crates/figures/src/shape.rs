//! Outlines to fill or stroke. Lengths are in points, and y grows downwards.

use std::f64::consts::{FRAC_PI_2, PI};
use std::fmt;

use serde::{Deserialize, Serialize};

/// A position, a direction or a size on the page.
pub(crate) type Xy = (f64, f64);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    pub(crate) left: f64,
    pub(crate) top: f64,
    pub(crate) right: f64,
    pub(crate) bottom: f64,
}

impl Rect {
    pub(crate) fn around((x, y): Xy, width: f64, height: f64) -> Self {
        let (dx, dy) = (width / 2.0, height / 2.0);
        Self { left: x - dx, top: y - dy, right: x + dx, bottom: y + dy }
    }

    pub(crate) fn width(self) -> f64 {
        self.right - self.left
    }

    pub(crate) fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub(crate) fn centre(self) -> Xy {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }
}

/// Displays a length to a hundredth of a point, finer than any printer.
pub(crate) struct Length(pub(crate) f64);

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns -0 into 0.
        ((self.0 * 100.0).round() / 100.0 + 0.0).fmt(f)
    }
}

/// The point at an angle in radians, clockwise from twelve o'clock.
pub(crate) fn clock((x, y): Xy, radius: f64, angle: f64) -> Xy {
    (x + radius * libm::sin(angle), y - radius * libm::cos(angle))
}

/// The outline of a star with this many points.
fn spokes(centre: Xy, count: u32, outer: f64, inner: f64) -> impl Iterator<Item = Xy> {
    let radius = move |corner| if corner % 2 == 0 { outer } else { inner };
    (0..2 * count).map(move |at| clock(centre, radius(at), PI * f64::from(at) / f64::from(count)))
}

/// The symbol at a data point. Shapes tell series apart where colour is lost.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Marker {
    Circle,
    Square,
    Triangle,
    Diamond,
    Nabla,
    Cross,
    Star,
}

impl Marker {
    pub(crate) const SERIES: [Self; 6] =
        [Self::Circle, Self::Square, Self::Triangle, Self::Diamond, Self::Nabla, Self::Cross];

    pub(crate) fn of_series(index: usize) -> Self {
        Self::SERIES[index % Self::SERIES.len()]
    }
}

/// Any number of outlines that share one paint.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shape(String);

impl Shape {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// The shape as SVG path data.
    pub(crate) fn data(&self) -> &str {
        &self.0
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = Xy>) -> &mut Self {
        for (i, (x, y)) in points.into_iter().enumerate() {
            let command = if i == 0 { 'M' } else { 'L' };
            self.0 += &format!("{command}{} {}", Length(x), Length(y));
        }
        self
    }

    /// Carries the last outline on in a straight line.
    pub(crate) fn line_on(&mut self, (x, y): Xy) -> &mut Self {
        self.0 += &format!("L{} {}", Length(x), Length(y));
        self
    }

    /// A cubic Bézier curve: its start, two control points, and its end.
    pub(crate) fn curve(&mut self, [start, rest @ ..]: [Xy; 4]) -> &mut Self {
        self.line([start]).curve_on(rest)
    }

    /// Carries the last outline on in a curve.
    pub(crate) fn curve_on(&mut self, points: [Xy; 3]) -> &mut Self {
        let points = points.map(|(x, y)| format!("{} {}", Length(x), Length(y)));
        self.0 += &format!("C{}", points.join(" "));
        self
    }

    /// Carries the last outline on in an arc of at most half a circle.
    fn arc_on(&mut self, (x, y): Xy, radius: f64, clockwise: bool) -> &mut Self {
        let [x, y, r] = [x, y, radius].map(Length);
        self.0 += &format!("A{r} {r} 0 0 {} {x} {y}", u8::from(clockwise));
        self
    }

    /// The part of a ring between two radii and two angles, as for [`clock`].
    pub(crate) fn sector(
        &mut self,
        centre: Xy,
        radii: (f64, f64),
        angles: (f64, f64),
    ) -> &mut Self {
        let ((inner, outer), (first, last)) = (radii, angles);
        // The ends of a long arc fix its middle badly once they are rounded, so arcs are short.
        let arcs = ((last - first) / FRAC_PI_2).ceil() as u32;
        let angle = |arc: u32| first + (last - first) * f64::from(arc) / f64::from(arcs);
        self.line([clock(centre, outer, first)]);
        for arc in 1..=arcs {
            self.arc_on(clock(centre, outer, angle(arc)), outer, true);
        }
        self.line_on(clock(centre, inner, last));
        for arc in (0..arcs).rev() {
            self.arc_on(clock(centre, inner, angle(arc)), inner, false);
        }
        self.0.push('Z');
        self
    }

    /// A rectangle whose corners have this radius.
    pub(crate) fn rounded(&mut self, rect: Rect, radius: f64) -> &mut Self {
        let Rect { left, top, right, bottom } = rect;
        let r = radius;
        self.line([(left, top + r)]).arc_on((left + r, top), r, true);
        self.line_on((right - r, top)).arc_on((right, top + r), r, true);
        self.line_on((right, bottom - r)).arc_on((right - r, bottom), r, true);
        self.line_on((left + r, bottom)).arc_on((left, bottom - r), r, true);
        self.0.push('Z');
        self
    }

    pub(crate) fn polygon(&mut self, points: impl IntoIterator<Item = Xy>) -> &mut Self {
        let before = self.0.len();
        if self.line(points).0.len() > before {
            self.0.push('Z');
        }
        self
    }

    pub(crate) fn rect(&mut self, rect: Rect) -> &mut Self {
        let [left, top, right, bottom] = [rect.left, rect.top, rect.right, rect.bottom].map(Length);
        self.0 += &format!("M{left} {top}H{right}V{bottom}H{left}Z");
        self
    }

    pub(crate) fn circle(&mut self, (x, y): Xy, radius: f64) -> &mut Self {
        // A radius that is rounded to more than half the diameter would flatten the circle.
        let radius = (radius * 100.0).round() / 100.0;
        let [left, y, r, across] = [x - radius, y, radius, 2.0 * radius].map(Length);
        self.0 += &format!("M{left} {y}a{r} {r} 0 0 0 {across} 0a{r} {r} 0 0 0 -{across} 0Z");
        self
    }

    /// A marker that looks as large as a circle of this radius.
    pub(crate) fn marker(&mut self, marker: Marker, (x, y): Xy, radius: f64) -> &mut Self {
        let corners: &[Xy] = match marker {
            Marker::Circle => return self.circle((x, y), radius),
            Marker::Cross => return self.polygon(spokes((x, y), 4, 1.5 * radius, 0.5 * radius)),
            Marker::Star => return self.polygon(spokes((x, y), 5, 1.5 * radius, 0.6 * radius)),
            Marker::Square => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            Marker::Triangle => &[(0.0, -1.4), (1.2, 0.75), (-1.2, 0.75)],
            Marker::Diamond => &[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)],
            Marker::Nabla => &[(0.0, 1.4), (1.2, -0.75), (-1.2, -0.75)],
        };
        self.polygon(corners.iter().map(|(dx, dy)| (x + radius * dx, y + radius * dy)))
    }

    /// An upright or level line, with a cap of this length across each end.
    pub(crate) fn whisker(&mut self, from: Xy, to: Xy, cap: f64) -> &mut Self {
        let (dx, dy) = if from.0 == to.0 { (cap / 2.0, 0.0) } else { (0.0, cap / 2.0) };
        for (x, y) in [from, to] {
            self.line([(x - dx, y - dy), (x + dx, y + dy)]);
        }
        self.line([from, to])
    }
}
