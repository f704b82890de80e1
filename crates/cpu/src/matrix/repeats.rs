//! Finds the corners that repeat the pattern of a lower bit of their byte.
//!
//! The plain form compares 28 pairs of patterns. Here one product compares a cell of each corner
//! with that of the corner some bits back, going round the byte, and the answers for all the cells
//! are joined by or. Distances 1 to 4 bring every two corners together.

use crate::simd::Matrices;

/// Which corners differ in any of the cells added so far.
#[derive(Clone, Copy)]
pub(super) struct Differences<M> {
    /// In bit `k`, whether corner `k` differs from corner `k - 1`, from `k - 3` and from `k - 4`.
    from_back: [M; 3],
    /// In bit `k`, whether corners `k - 1` and `k - 3` differ. That is distance 2, and it follows
    /// from the other answers with no product of its own.
    between: M,
    /// One cell's answers, which wait for the next cell's, because one instruction takes in both.
    waiting: Option<[M; 3]>,
}

impl<M: Matrices> Differences<M> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { from_back: [M::zeroed(); 3], between: M::zeroed(), waiting: None }
    }

    /// Takes in the corners at which one more cell is open.
    #[inline(always)]
    pub(super) fn add(&mut self, cell: M) {
        let answers = [
            cell.times(xor_of!(k => 1 << k | 1 << ((k + 8 - 1) % 8))),
            cell.times(xor_of!(k => 1 << k | 1 << ((k + 8 - 3) % 8))),
            cell.times(xor_of!(k => 1 << k | 1 << ((k + 8 - 4) % 8))),
        ];
        self.between = self.between.or_xor(answers[0], answers[1]);
        match self.waiting.take() {
            None => self.waiting = Some(answers),
            Some(waiting) => {
                for i in 0..3 {
                    self.from_back[i] = self.from_back[i].or_both(waiting[i], answers[i]);
                }
            }
        }
    }

    /// The corners that differ from all the lower bits of their byte.
    #[inline(always)]
    pub(super) fn first_of_their_kind(mut self) -> M {
        if let Some(waiting) = self.waiting {
            for (any, last) in self.from_back.iter_mut().zip(waiting) {
                *any = *any | last;
            }
        }
        let [one, three, four] = self.from_back;
        let two = self.between.times(xor_of!(k => 1 << ((k + 1) % 8)));
        // Seven bits back is one bit on, so that answer is in the other corner's bit; and so forth.
        let by_distance = [one, two, three, four, three << 5, two << 6, one << 7];
        let mut first = M::filled(true);
        for (distance, differs) in (1..).zip(by_distance) {
            let too_low = M::splat(0x0101_0101 * ((1 << distance) - 1));
            first = first & (differs | too_low);
        }
        first
    }
}
