//! Counts bits in every position of a vector at once.

use crate::bits::transpose;
use crate::simd::{Vector, lanes};

/// A count for every bit position of a vector, held as one vector for each binary digit.
///
/// The plain form is `count[position] += bit`. Here a full adder takes two bits and a digit of the
/// count, in all positions at once, and its carries are saved up and added in pairs in turn.
pub(crate) struct BitCounter<V, const DIGITS: usize> {
    digits: [V; DIGITS],
    /// Carries of weight 16, which wait to be added sixteen at a time.
    carries: [V; 16],
    waiting: usize,
}

impl<V: Vector, const DIGITS: usize> BitCounter<V, DIGITS> {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { digits: [V::zeroed(); DIGITS], carries: [V::zeroed(); 16], waiting: 0 }
    }

    #[inline(always)]
    pub(crate) fn add_all(&mut self, bits: &[V]) {
        self.add_each(
            bits.len(),
            #[inline(always)]
            |i| bits[i],
        );
    }

    /// Adds `bits(i)` for each `i` below `count`.
    #[inline(always)]
    pub(crate) fn add_each(&mut self, count: usize, bits: impl Fn(usize) -> V) {
        self.add_sixteens(
            count.div_ceil(16),
            #[inline(always)]
            |sixteen| 16 * sixteen,
            #[inline(always)]
            |&first, k| if first + k < count { bits(first + k) } else { V::zeroed() },
        );
    }

    /// Adds `bits(&locate(s), k)` for each `s` below `sixteens` and each `k` below 16. In the
    /// compiled code `k` is a constant, so `locate` is the place for index arithmetic.
    #[inline(always)]
    pub(crate) fn add_sixteens<T>(
        &mut self,
        sixteens: usize,
        locate: impl Fn(usize) -> T,
        bits: impl Fn(&T, usize) -> V,
    ) {
        let mut low = [self.digits[0], self.digits[1], self.digits[2], self.digits[3]];
        for sixteen in 0..sixteens {
            let place = locate(sixteen);
            self.carries[self.waiting % 16] = add_sixteen(
                &mut low,
                #[inline(always)]
                |k| bits(&place, k),
            );
            self.waiting += 1;
            if self.waiting == 16 {
                self.add_carries();
            }
        }
        self.digits[..4].copy_from_slice(&low);
    }

    /// Lets `add` add to the four lowest digits, and list its `carries`. Their number must divide
    /// 16, and be the same in every call since the counter was made.
    #[inline(always)]
    pub(crate) fn add_by(&mut self, carries: usize, add: impl FnOnce(&mut [V; 4], &mut [V])) {
        add(&mut self.digits.as_chunks_mut().0[0], &mut self.carries[self.waiting..][..carries]);
        self.waiting += carries;
        if self.waiting == 16 {
            self.add_carries();
        }
    }

    #[inline(always)]
    fn add_carries(&mut self) {
        let (middle, high) = self.digits[4..DIGITS.min(20)].split_at_mut(4);
        let (carries, waiting) = (&self.carries, self.waiting);
        let mut carry = add_sixteen(
            middle,
            #[inline(always)]
            |k| if k < waiting { carries[k] } else { V::zeroed() },
        );
        for digit in high {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
        self.waiting = 0;
    }

    /// Turns the vectors of digits into vectors of counts, which must be below 2^20.
    #[inline(always)]
    fn finish(&mut self) -> &[V; DIGITS] {
        self.add_carries();
        transpose(&mut self.digits);
        &self.digits
    }
}

impl<V: Vector> BitCounter<V, 16> {
    /// Writes the count of bit `i` of lane `l` to `counts[i * LANES + l]`.
    #[inline(always)]
    pub(crate) fn write_counts(&mut self, counts: &mut [u32]) {
        let (low, high) = counts[..32 * V::LANES].split_at_mut(16 * V::LANES);
        for (i, &both) in self.finish().iter().enumerate() {
            low[i * V::LANES..][..V::LANES].copy_from_slice(lanes(&[both & V::splat(0xFFFF)]));
            high[i * V::LANES..][..V::LANES].copy_from_slice(lanes(&[both >> 16]));
        }
    }
}

impl<V: Vector> BitCounter<V, 32> {
    /// For each lane, the sum of the counts of its 32 bits.
    #[inline(always)]
    pub(crate) fn lane_totals(&mut self) -> V {
        let mut total = V::zeroed();
        for &count in self.finish() {
            total = total.wrapping_add(count);
        }
        total
    }
}

/// Adds sixteen bits to a four-digit number with a tree of carry-save adders (Harley and Seal),
/// and returns the carry. It goes depth first, so that few values are live at once.
#[inline(always)]
fn add_sixteen<V: Vector>(digits: &mut [V], bits: impl Fn(usize) -> V) -> V {
    macro_rules! carry {
        ($digit:literal, $a:expr, $b:expr) => {{
            let (a, b) = ($a, $b);
            let (sum, carry) = digits[$digit].full_add(a, b);
            digits[$digit] = sum;
            carry
        }};
    }
    macro_rules! four {
        ($k:literal) => {
            carry!(1, carry!(0, bits($k), bits($k + 1)), carry!(0, bits($k + 2), bits($k + 3)))
        };
    }
    carry!(3, carry!(2, four!(0), four!(4)), carry!(2, four!(8), four!(12)))
}
