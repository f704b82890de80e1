//! A table over the moves that one flip can make from each value of the measure.

use std::ops::{Index, IndexMut, RangeInclusive};

/// Each move from one value to another within `reach` has `kinds` cells: two if it matters whether
/// the digit that flips is a 0 or a 1, else one. `band[(from, to)]` is the first of them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Band<T> {
    reach: usize,
    kinds: usize,
    /// Row by row. Moves that would lead past either end have cells too, which stay empty.
    pub(crate) cells: Vec<T>,
}

impl<T: Copy + Default> Band<T> {
    pub(crate) fn new(values: usize, reach: usize, kinds: usize) -> Self {
        Self { reach, kinds, cells: vec![T::default(); values * (2 * reach + 1) * kinds] }
    }

    /// Sets each cell from its `from`, `to` and kind.
    pub(crate) fn filled(mut self, cell: impl Fn(usize, usize, usize) -> T) -> Self {
        for from in 0..self.values() {
            for to in self.near(from) {
                let place = self.place(from, to);
                (0..self.kinds).for_each(|kind| self.cells[place + kind] = cell(from, to, kind));
            }
        }
        self
    }

    /// An empty table over the same moves, with one cell for each.
    pub(crate) fn of_one_kind(&self) -> Self {
        Self::new(self.values(), self.reach, 1)
    }

    pub(crate) fn map<U>(&self, cell: impl Fn(T) -> U) -> Band<U> {
        Band {
            reach: self.reach,
            kinds: self.kinds,
            cells: self.cells.iter().copied().map(cell).collect(),
        }
    }

    pub(crate) fn combine<U: Copy>(&mut self, other: &Band<U>, cell: impl Fn(T, U) -> T) {
        for (mine, &theirs) in self.cells.iter_mut().zip(&other.cells) {
            *mine = cell(*mine, theirs);
        }
    }
}

impl<T> Band<T> {
    pub(crate) fn values(&self) -> usize {
        self.cells.len() / self.width()
    }

    /// The values within reach of `value`, itself included.
    pub(crate) fn near(&self, value: usize) -> RangeInclusive<usize> {
        value.saturating_sub(self.reach)..=(value + self.reach).min(self.values() - 1)
    }

    pub(crate) fn row(&self, from: usize) -> &[T] {
        &self.cells[from * self.width()..][..self.width()]
    }

    pub(crate) fn row_mut(&mut self, from: usize) -> &mut [T] {
        let width = self.width();
        &mut self.cells[from * width..][..width]
    }

    /// The cells of one move.
    pub(crate) fn by_kind(&self, from: usize, to: usize) -> &[T] {
        &self.cells[self.place(from, to)..][..self.kinds]
    }

    /// Where the cells of a move begin.
    #[inline(always)]
    pub(crate) fn place(&self, from: usize, to: usize) -> usize {
        debug_assert!(from.abs_diff(to) <= self.reach);
        ((2 * from + 1) * self.reach + to) * self.kinds
    }

    fn width(&self) -> usize {
        (2 * self.reach + 1) * self.kinds
    }
}

impl<T> Index<(usize, usize)> for Band<T> {
    type Output = T;

    fn index(&self, (from, to): (usize, usize)) -> &T {
        &self.cells[self.place(from, to)]
    }
}

impl<T> IndexMut<(usize, usize)> for Band<T> {
    fn index_mut(&mut self, (from, to): (usize, usize)) -> &mut T {
        let place = self.place(from, to);
        &mut self.cells[place]
    }
}
