//! Eight lanes, on AVX2.

use std::arch::x86_64::*;
use std::hint::black_box;
use std::mem::MaybeUninit;

use super::{Vector, compiled_for, intrinsic, operators};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Avx2(__m256i);

operators! { Avx2:
    BitAnd::bitand(a, b: Self) { intrinsic!(_mm256_and_si256(a.0, b.0)) }
    BitOr::bitor(a, b: Self) { intrinsic!(_mm256_or_si256(a.0, b.0)) }
    BitXor::bitxor(a, b: Self) { intrinsic!(_mm256_xor_si256(a.0, b.0)) }
    Shl::shl(a, bits: u32) { intrinsic!(_mm256_sllv_epi32(a.0, Self::splat(bits).0)) }
    Shr::shr(a, bits: u32) { intrinsic!(_mm256_srlv_epi32(a.0, Self::splat(bits).0)) }
}

/// The compiler aligns a function's stack for its variables, but not for the registers that it
/// spills. Half of those could then straddle two cache lines, which slows sorting by a tenth.
#[inline(always)]
fn align_stack() {
    black_box(&mut MaybeUninit::<Avx2>::uninit());
}

impl Vector for Avx2 {
    const REGISTERS: usize = 16;
    const HAS_NARROW_LANES: bool = true;

    compiled_for!(compiled, "avx2", align_stack());

    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self(intrinsic!(_mm256_set1_epi32(word as i32)))
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        Self(intrinsic!(_mm256_add_epi32(self.0, other.0)))
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // The compiler turns `vptest` into a chain of shuffles; this shares `if_zero`'s comparison.
        intrinsic!(_mm256_movemask_epi8(_mm256_cmpeq_epi32(self.0, _mm256_setzero_si256()))) == -1
    }

    #[inline(always)]
    fn if_zero(self, then: Self, otherwise: Self) -> Self {
        let zero_lanes = intrinsic!(_mm256_cmpeq_epi32(self.0, _mm256_setzero_si256()));
        Self(intrinsic!(_mm256_blendv_epi8(otherwise.0, then.0, zero_lanes)))
    }

    #[inline(always)]
    fn swap_lanes(self, distance: usize) -> Self {
        let partners = Self::from_fn(|lane| lane as u32) ^ Self::splat(distance as u32);
        Self(intrinsic!(_mm256_permutevar8x32_epi32(self.0, partners.0)))
    }

    #[inline(always)]
    fn min_max<const BITS: usize>(self, other: Self) -> (Self, Self) {
        let (a, b) = (self.0, other.0);
        match BITS {
            8 => intrinsic!((Self(_mm256_min_epu8(a, b)), Self(_mm256_max_epu8(a, b)))),
            _ => intrinsic!((Self(_mm256_min_epi16(a, b)), Self(_mm256_max_epi16(a, b)))),
        }
    }

    #[inline(always)]
    fn equals<const BITS: usize>(self, other: Self) -> Self {
        match BITS {
            8 => Self(intrinsic!(_mm256_cmpeq_epi8(self.0, other.0))),
            _ => Self(intrinsic!(_mm256_cmpeq_epi16(self.0, other.0))),
        }
    }

    #[inline(always)]
    fn minus<const BITS: usize>(self, other: Self) -> Self {
        match BITS {
            8 => Self(intrinsic!(_mm256_sub_epi8(self.0, other.0))),
            _ => Self(intrinsic!(_mm256_sub_epi16(self.0, other.0))),
        }
    }
}
