//! Four lanes, on NEON.

use std::arch::aarch64::*;
use std::arch::asm;

use bytemuck::cast;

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

/// `into`, with the bits of `from` where `mask` is 1 (`bit`) or 0 (`bif`).
///
/// The instruction is hidden from the compiler, which would take a carry apart into three instructions, and
/// would copy a mask in order to overwrite it.
macro_rules! insert {
    ($instruction:literal, $into:expr, $from:expr, $mask:expr) => {{
        let mut into: Neon = $into;
        // SAFETY: the instruction reads three registers and writes one of them.
        unsafe {
            asm!(
                concat!($instruction, " {0:v}.16b, {1:v}.16b, {2:v}.16b"),
                inout(vreg) into.0,
                in(vreg) $from.0,
                in(vreg) $mask.0,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        into
    }};
}

/// Calls the intrinsic for lanes of `BITS` bits.
macro_rules! narrow {
    ($for_8:ident, $for_16:ident, $a:expr, $b:expr) => {
        match BITS {
            8 => cast(intrinsic!($for_8(cast($a), cast($b)))),
            _ => cast(intrinsic!($for_16(cast($a), cast($b)))),
        }
    };
}

impl Vector for Neon {
    const REGISTERS: usize = 32;
    const PREFERS_SELECT: bool = true;
    const HAS_NARROW_LANES: bool = true;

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
        (odd ^ self, insert!("bif", self, a, odd))
    }

    #[inline(always)]
    fn exchange(low: Self, high: Self, mask: Self, distance: u32) -> (Self, Self) {
        if distance == 4 {
            // One instruction shifts half of each byte into the other's.
            let (low, high) = (cast(low), cast(high));
            return intrinsic!((
                cast(vsliq_n_u8::<4>(low, high)),
                cast(vsriq_n_u8::<4>(high, low))
            ));
        }
        (insert!("bit", high << distance, low, mask), insert!("bif", low >> distance, high, mask))
    }

    #[inline(always)]
    fn min_max<const BITS: usize>(self, other: Self) -> (Self, Self) {
        (narrow!(vminq_u8, vminq_u16, self, other), narrow!(vmaxq_u8, vmaxq_u16, self, other))
    }

    #[inline(always)]
    fn equals<const BITS: usize>(self, other: Self) -> Self {
        narrow!(vceqq_u8, vceqq_u16, self, other)
    }

    #[inline(always)]
    fn minus<const BITS: usize>(self, other: Self) -> Self {
        narrow!(vsubq_u8, vsubq_u16, self, other)
    }
}
