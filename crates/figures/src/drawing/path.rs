//! Straight and curved ways from one place to another.

use crate::shape::{Shape, Xy};

/// The point that lies `along` a direction of length 1 from `from`, and then `aside` to the right.
pub(super) fn offset(from: Xy, direction: Xy, along: f64, aside: f64) -> Xy {
    let (dx, dy) = direction;
    (from.0 + dx * along - dy * aside, from.1 + dy * along + dx * aside)
}

/// The direction of length 1 from one point to another.
pub(super) fn direction(from: Xy, to: Xy) -> Xy {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let length = libm::hypot(dx, dy);
    (dx / length, dy / length)
}

/// The point that lies a `share` of the way from one point to another.
pub(super) fn between(from: Xy, to: Xy, share: f64) -> Xy {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}

/// A cubic Bézier curve: its start, two control points, and its end.
#[derive(Clone, Copy)]
pub(super) struct Curve(pub(super) [Xy; 4]);

impl Curve {
    pub(super) fn straight(from: Xy, to: Xy) -> Self {
        Self([from, between(from, to, 1.0 / 3.0), between(from, to, 2.0 / 3.0), to])
    }

    pub(super) fn at(self, share: f64) -> Xy {
        let (before, after) = self.tangent(share);
        between(before, after, share)
    }

    pub(super) fn direction_at(self, share: f64) -> Xy {
        let (before, after) = self.tangent(share);
        direction(before, after)
    }

    pub(super) fn shape(self) -> Shape {
        let mut shape = Shape::new();
        shape.curve(self.0);
        shape
    }

    /// The last pair of points in de Casteljau's construction.
    fn tangent(self, share: f64) -> (Xy, Xy) {
        let [a, b, c] = [0, 1, 2].map(|i| between(self.0[i], self.0[i + 1], share));
        (between(a, b, share), between(b, c, share))
    }
}
