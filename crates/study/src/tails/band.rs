//! A table with a cell for each value of the measure and each value that one flip can lead to.

use std::ops::{Index, IndexMut, RangeInclusive};

/// Indexed by `(from, to)`, which are at most `reach` apart.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Band<T> {
    reach: usize,
    cells: Vec<T>,
}

impl<T: Copy + Default> Band<T> {
    pub(super) fn new(values: usize, reach: usize) -> Self {
        Self { reach, cells: vec![T::default(); values * (2 * reach + 1)] }
    }

    /// A table of the same shape, with each cell made from its `from`, `to` and present content.
    pub(super) fn map<U: Copy + Default>(&self, cell: impl Fn(usize, usize, T) -> U) -> Band<U> {
        let mut mapped = Band::new(self.values(), self.reach);
        for from in 0..self.values() {
            for to in self.near(from) {
                mapped[(from, to)] = cell(from, to, self[(from, to)]);
            }
        }
        mapped
    }

    pub(super) fn combine<U: Copy>(&mut self, other: &Band<U>, cell: impl Fn(T, U) -> T) {
        for (mine, &theirs) in self.cells.iter_mut().zip(&other.cells) {
            *mine = cell(*mine, theirs);
        }
    }
}

impl<T> Band<T> {
    pub(super) fn values(&self) -> usize {
        self.cells.len() / (2 * self.reach + 1)
    }

    /// The values within reach of `value`, itself included.
    pub(super) fn near(&self, value: usize) -> RangeInclusive<usize> {
        value.saturating_sub(self.reach)..=(value + self.reach).min(self.values() - 1)
    }

    /// The cells for changes of `-reach` to `reach`. Those that lead past either end stay empty.
    pub(super) fn row(&self, from: usize) -> &[T] {
        &self.cells[from * (2 * self.reach + 1)..][..2 * self.reach + 1]
    }

    pub(super) fn row_mut(&mut self, from: usize) -> &mut [T] {
        &mut self.cells[from * (2 * self.reach + 1)..][..2 * self.reach + 1]
    }

    #[inline(always)]
    fn place(&self, (from, to): (usize, usize)) -> usize {
        debug_assert!(from.abs_diff(to) <= self.reach);
        (2 * from + 1) * self.reach + to
    }
}

impl<T> Index<(usize, usize)> for Band<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, cell: (usize, usize)) -> &T {
        &self.cells[self.place(cell)]
    }
}

impl<T> IndexMut<(usize, usize)> for Band<T> {
    #[inline(always)]
    fn index_mut(&mut self, cell: (usize, usize)) -> &mut T {
        let place = self.place(cell);
        &mut self.cells[place]
    }
}
