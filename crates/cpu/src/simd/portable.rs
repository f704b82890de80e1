//! Four lanes for any CPU. `wide` maps them to the vectors that the target always has, such as
//! SSE2, or else to plain integers. Arrays left to the auto-vectoriser ran three times slower.

use std::ops::Sub;

use bytemuck::cast;
use wide::{i16x8, u8x16, u32x4};

use super::{Vector, operators};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Portable(u32x4);

operators!(Portable);

/// Calls a method on lanes of `BITS` bits. SSE2 orders 16 bits only as signed numbers.
macro_rules! narrow {
    ($a:ident.$method:ident($b:ident)) => {
        match BITS {
            8 => cast(cast::<_, u8x16>($a).$method(cast::<_, u8x16>($b))),
            _ => cast(cast::<_, i16x8>($a).$method(cast::<_, i16x8>($b))),
        }
    };
}

impl Vector for Portable {
    const REGISTERS: usize = 16;
    // Plain integers would take the lanes one by one.
    const HAS_NARROW_LANES: bool =
        cfg!(any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128"));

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

    #[inline(always)]
    fn min_max<const BITS: usize>(self, other: Self) -> (Self, Self) {
        (narrow!(self.min(other)), narrow!(self.max(other)))
    }

    #[inline(always)]
    fn equals<const BITS: usize>(self, other: Self) -> Self {
        narrow!(self.simd_eq(other))
    }

    #[inline(always)]
    fn minus<const BITS: usize>(self, other: Self) -> Self {
        narrow!(self.sub(other))
    }
}
