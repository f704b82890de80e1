//! Four lanes for any CPU. `wide` maps them to the vectors that the target always has, such as
//! SSE2, or else to plain integers. Arrays left to the auto-vectoriser ran three times slower.

use wide::u32x4;

use super::{Vector, operators};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Portable(u32x4);

operators!(Portable);

impl Vector for Portable {
    const REGISTERS: usize = 16;

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self(u32x4::splat(word))
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self.0.simd_eq(u32x4::ZERO).all()
    }

    #[inline(always)]
    fn if_zero(self, then: Self, otherwise: Self) -> Self {
        Self(self.0.simd_eq(u32x4::ZERO)).select(then, otherwise)
    }
}
