//! Two vector types that need no instructions: one lane, and the model of a 512-bit vector.

use std::array::from_fn;

use super::{Matrices, Vector, operators};

/// One lane, for drawing one key.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Scalar(pub(crate) u32);

operators!(Scalar);

impl Vector for Scalar {
    const REGISTERS: usize = 16;

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self(word)
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    fn if_zero(self, then: Self, otherwise: Self) -> Self {
        if self.is_zero() { then } else { otherwise }
    }
}

/// Sixteen lanes that take every operation of [`Matrices`] by its definition.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Model([u32; 16]);

impl Model {
    /// Out of line, because the model must be quick to compile and need not be quick to run.
    #[inline(never)]
    fn zip(self, other: Self, lane: impl Fn(u32, u32) -> u32) -> [u32; 16] {
        from_fn(|i| lane(self.0[i], other.0[i]))
    }
}

operators! { Model:
    BitAnd::bitand(a, b: Self) { a.zip(b, |a, b| a & b) }
    BitOr::bitor(a, b: Self) { a.zip(b, |a, b| a | b) }
    BitXor::bitxor(a, b: Self) { a.zip(b, |a, b| a ^ b) }
    Shl::shl(a, bits: u32) { a.zip(a, |a, _| a << bits) }
    Shr::shr(a, bits: u32) { a.zip(a, |a, _| a >> bits) }
}

impl Vector for Model {
    const REGISTERS: usize = 32;

    fn splat(word: u32) -> Self {
        Self([word; 16])
    }

    fn wrapping_add(self, other: Self) -> Self {
        Self(self.zip(other, u32::wrapping_add))
    }

    fn is_zero(self) -> bool {
        self.0 == [0; 16]
    }

    fn if_zero(self, then: Self, otherwise: Self) -> Self {
        Self(self.zip(self, |a, _| u32::from(a == 0).wrapping_neg())).select(then, otherwise)
    }
}

impl Matrices for Model {}
