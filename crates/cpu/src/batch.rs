//! Makes a batch of whole keys, for the families that cannot give a key's words one by one.
//!
//! Each lane makes a key. The generators stand apart from the kernels, so that each is compiled
//! once for an instruction set and not once for each kernel too.

use starmaze_core::Order;

use crate::feed::{Keys, Recipe};
use crate::simd::{Scalar, Simd, Vector, WithVector, lanes};
use crate::{flips, landscape};

impl Recipe<'_> {
    /// The working memory for one key, in words.
    fn scratch_words(&self, order: Order) -> usize {
        match self {
            Self::Flips(..) => order.words(),
            Self::Landscape(..) => landscape::LEAST_CORNERS.max(order.corners() as usize),
        }
    }
}

/// Aligned for any vector, and as large as the largest.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Line([u32; 16]);

/// A batch takes no memory until it is used.
pub(crate) struct Batch {
    simd: Simd,
    order: Order,
    width: usize,
    rows: Vec<Line>,
    scratch: Vec<Line>,
}

impl Batch {
    pub(crate) fn new(simd: Simd, order: Order, width: usize) -> Self {
        Self { simd, order, width, rows: Vec::new(), scratch: Vec::new() }
    }

    /// The lines of `rows`, and of `scratch` with one vector of keys.
    fn lines(&self, recipe: &Recipe) -> [usize; 2] {
        let words = self.order.words();
        let scratch = (words + recipe.scratch_words(self.order)) * self.width.min(16);
        [words * self.width, scratch].map(|words| words.div_ceil(16))
    }

    pub(crate) fn bytes(&self, recipe: &Recipe) -> usize {
        self.lines(recipe).iter().sum::<usize>() * size_of::<Line>()
    }

    /// Makes the keys from index `first`.
    pub(crate) fn make(&mut self, recipe: &Recipe, first: u64) -> Keys<'_> {
        let [rows, scratch] = self.lines(recipe);
        self.rows.resize(rows, Line([0; 16]));
        self.scratch.resize(scratch, Line([0; 16]));
        let (simd, is_one_key) = (self.simd, self.width == 1);
        let making = Making { batch: self, recipe, first };
        if is_one_key {
            making.run::<Scalar>()
        } else {
            simd.dispatch(making)
        }
        Keys::Made { rows: bytemuck::cast_slice(&self.rows), width: self.width }
    }
}

struct Making<'a> {
    batch: &'a mut Batch,
    recipe: &'a Recipe<'a>,
    first: u64,
}

impl WithVector for Making<'_> {
    type Output = ();

    fn run<V: Vector>(self) {
        let Batch { order, width, rows, scratch, .. } = self.batch;
        let rows: &mut [u32] = bytemuck::cast_slice_mut(rows);
        let (keys, scratch) = bytemuck::cast_slice_mut::<_, V>(scratch).split_at_mut(order.words());
        let scratch = &mut scratch[..self.recipe.scratch_words(*order)];
        for column in (0..*width).step_by(V::LANES) {
            let first = self.first.wrapping_add(column as u64);
            V::compiled(
                #[inline(always)]
                || {
                    match self.recipe {
                        Recipe::Flips(schedule, flips) => {
                            flips::make(flips, schedule, first, keys, scratch)
                        }
                        Recipe::Landscape(schedule, landscape) => {
                            landscape::make(*landscape, schedule, first, keys, scratch)
                        }
                    }
                    for (word, row) in keys.iter().zip(rows.chunks_mut(*width)) {
                        row[column..][..V::LANES].copy_from_slice(lanes(&[*word]));
                    }
                },
            );
        }
    }
}
