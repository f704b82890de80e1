//! Which kernel serves each order.

use std::fmt;

use starmaze_core::Order;

use crate::kernel::Kernel;
use crate::matrix::Matrix;
use crate::packed::Packed;
use crate::simd::{Matrices, Multiplier, Simd, Vector, WithMatrices, WithVector};
use crate::single::Single;
use crate::sliced::Sliced;

/// What an engine's kernels may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instructions {
    pub(crate) simd: Simd,
    pub(crate) multiplier: Option<Multiplier>,
}

/// The kernels, by how much of a vector one key takes.
#[derive(Clone, Copy)]
pub(crate) enum Choice {
    /// A bit.
    Sliced(Simd),
    /// 32 bits.
    Packed(Simd),
    /// 64 bits.
    Matrix(Multiplier),
    /// All of it.
    Single(Simd),
}

impl Instructions {
    /// All that this CPU has to go with `simd`.
    pub(crate) fn best(simd: Simd) -> Self {
        Self { simd, multiplier: Multiplier::of(simd) }
    }

    /// The work of coverage grows as 4^n in a Boolean product, as n² 2^n in a sorting network, and
    /// as 2^n in a table.
    pub(crate) fn choose(self, order: Order) -> Choice {
        match (order.get(), self.multiplier) {
            (8..=13, Some(multiplier)) => Choice::Matrix(multiplier),
            (..=10, _) => Choice::Sliced(self.simd),
            (11, _) if self.simd.has_narrow_lanes() => Choice::Sliced(self.simd),
            (..=16, _) => Choice::Packed(self.simd),
            _ => Choice::Single(self.simd),
        }
    }
}

/// The instruction set, and how these instructions differ from the best that go with it.
impl fmt::Display for Instructions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let difference = match (self.multiplier, Multiplier::of(self.simd)) {
            (Some(Multiplier::Model), _) => " with a model of GFNI",
            (None, Some(_)) => " without GFNI",
            _ => "",
        };
        write!(f, "{}{difference}", self.simd)
    }
}

impl Choice {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Sliced(_) => "sliced",
            Self::Packed(_) => "packed",
            Self::Matrix(_) => "matrix",
            Self::Single(_) => "single",
        }
    }

    pub(crate) fn build(self, order: Order) -> Box<dyn Kernel> {
        match self {
            Self::Sliced(simd) => simd.dispatch(BuildSliced(order)),
            Self::Packed(simd) => simd.dispatch(BuildPacked(order)),
            Self::Matrix(multiplier) => multiplier.dispatch(BuildMatrix(order)),
            Self::Single(simd) => simd.dispatch(BuildSingle(order)),
        }
    }
}

struct BuildSliced(Order);
struct BuildPacked(Order);
struct BuildMatrix(Order);
struct BuildSingle(Order);

impl WithVector for BuildSliced {
    type Output = Box<dyn Kernel>;

    fn run<V: Vector>(self) -> Self::Output {
        // Each generator of a team takes six registers with loaded dice.
        if const { V::REGISTERS >= 32 } {
            Box::new(Sliced::<V, 4>::new(self.0))
        } else {
            Box::new(Sliced::<V, 2>::new(self.0))
        }
    }
}

impl WithVector for BuildPacked {
    type Output = Box<dyn Kernel>;

    fn run<V: Vector>(self) -> Self::Output {
        Box::new(Packed::<V>::new(self.0))
    }
}

impl WithMatrices for BuildMatrix {
    type Output = Box<dyn Kernel>;

    fn run<M: Matrices>(self) -> Self::Output {
        match self.0.get() {
            8 => Box::new(Matrix::<M, 8, 2>::new()),
            9 => Box::new(Matrix::<M, 9, 4>::new()),
            10 => Box::new(Matrix::<M, 10, 8>::new()),
            11 => Box::new(Matrix::<M, 11, 16>::new()),
            12 => Box::new(Matrix::<M, 12, 32>::new()),
            13 => Box::new(Matrix::<M, 13, 64>::new()),
            n => unreachable!("order {n} has another kernel"),
        }
    }
}

impl WithVector for BuildSingle {
    type Output = Box<dyn Kernel>;

    fn run<V: Vector>(self) -> Self::Output {
        Box::new(Single::<V>::new(self.0))
    }
}
