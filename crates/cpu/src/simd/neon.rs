//! Four lanes, on NEON.

use std::arch::aarch64::*;

use super::{Vector, compiled_for, intrinsic, operators};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Neon(uint32x4_t);

operators! { Neon:
    BitAnd::bitand(a, b: Self) { intrinsic!(vandq_u32(a.0, b.0)) }
    BitOr::bitor(a, b: Self) { intrinsic!(vorrq_u32(a.0, b.0)) }
    BitXor::bitxor(a, b: Self) { intrinsic!(veorq_u32(a.0, b.0)) }
    Shl::shl(a, bits: u32) { intrinsic!(vshlq_u32(a.0, vdupq_n_s32(bits as i32))) }
    Shr::shr(a, bits: u32) { intrinsic!(vshlq_u32(a.0, vdupq_n_s32(-(bits as i32)))) }
}

impl Vector for Neon {
    const REGISTERS: usize = 32;

    compiled_for!("neon");

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self(intrinsic!(vdupq_n_u32(word)))
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        Self(intrinsic!(vaddq_u32(self.0, other.0)))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        intrinsic!(vmaxvq_u32(self.0)) == 0
    }

    #[inline(always)]
    fn if_zero(self, then: Self, otherwise: Self) -> Self {
        Self(intrinsic!(vceqzq_u32(self.0))).select(then, otherwise)
    }

    #[inline(always)]
    fn select(self, ones: Self, zeros: Self) -> Self {
        Self(intrinsic!(vbslq_u32(self.0, ones.0, zeros.0)))
    }

    /// Where `a` and `b` agree they are the carry, and elsewhere `self` is.
    #[inline(always)]
    fn full_add(self, a: Self, b: Self) -> (Self, Self) {
        let odd = a ^ b;
        (odd ^ self, odd.select(self, a))
    }

    #[inline(always)]
    fn exchange(low: Self, high: Self, mask: Self, distance: u32) -> (Self, Self) {
        (mask.select(low, high << distance), mask.select(low >> distance, high))
    }
}
