//! One thread's means to score a batch of keys on any set of measures.

use starmaze_core::{Measure, Measures, Order, Score};

use crate::choice::Instructions;
use crate::feed::Source;
use crate::graph::{Search, is_unique_sink_orientation};
use crate::kernel::Kernel;

/// The scores of a batch, one column for each measure.
pub(crate) struct Columns {
    measures: Measures,
    width: usize,
    keys: usize,
    values: Vec<u32>,
}

impl Columns {
    pub(crate) fn len(&self) -> usize {
        self.keys
    }

    #[inline]
    pub(crate) fn get(&self, measure: Measure) -> &[u32] {
        &self.values[measure as usize * self.width..][..self.keys]
    }

    #[inline]
    pub(crate) fn score(&self, key: usize) -> Score {
        Score::from_fn(self.measures, |measure| self.get(measure)[key])
    }

    fn whole_mut(&mut self, measure: Measure) -> &mut [u32] {
        &mut self.values[measure as usize * self.width..][..self.width]
    }
}

pub(crate) struct Worker {
    pub(crate) kernel: Box<dyn Kernel>,
    pub(crate) columns: Columns,
    order: Order,
    /// Empty unless a measure is a graph search.
    patterns: Vec<u32>,
    search: Search,
}

impl Worker {
    pub(crate) fn new(instructions: Instructions, order: Order, measures: Measures) -> Self {
        let kernel = instructions.choose(order).build(order);
        let width = kernel.width();
        let values = vec![0; Measures::ALL.iter().count() * width];
        let columns = Columns { measures, width, keys: 0, values };
        let searches = measures.iter().any(Measure::is_graph_search);
        let corners = if searches { order.corners() as usize } else { 0 };
        Self { kernel, columns, order, patterns: vec![0; corners], search: Search::new(corners) }
    }

    /// A new worker for the same job.
    pub(crate) fn another(&self, instructions: Instructions) -> Self {
        Self::new(instructions, self.order, self.columns.measures)
    }

    pub(crate) fn serves(&self, order: Order, measures: Measures) -> bool {
        (self.order, self.columns.measures) == (order, measures)
    }

    /// How many keys to take at a time: a fraction of a millisecond's work, in whole batches.
    pub(crate) fn share(&self) -> usize {
        let effort = if self.searches() { 1 << 16 } else { 1 << 21 };
        (effort / self.order.effort() as usize).max(1).next_multiple_of(self.columns.width)
    }

    /// A bound on the part of its memory that grows with the order.
    pub(crate) fn bytes(&self) -> usize {
        // A kernel's tables are smaller than its keys.
        let kernel = 2 * self.columns.width * self.order.words() * size_of::<u32>();
        kernel + self.patterns.len() * (size_of::<u32>() + Search::BYTES_PER_CORNER)
    }

    fn searches(&self) -> bool {
        !self.patterns.is_empty()
    }

    /// Scores the first `keys` keys of `source`, a batch at a time. `each` also gets the number of
    /// keys before its batch.
    pub(crate) fn score(&mut self, source: Source, keys: u64, mut each: impl FnMut(u64, &Columns)) {
        let Columns { measures, width, .. } = self.columns;
        for done in (0..keys).step_by(width) {
            self.columns.keys = (keys - done).min(width as u64) as usize;
            self.kernel.load(source.skip(done));
            for measure in measures.iter().filter(|measure| !measure.is_graph_search()) {
                self.count(measure);
            }
            if self.searches() {
                self.search_graphs(measures);
            }
            each(done, &self.columns);
        }
    }

    /// Fills the column of a measure that is not a graph search.
    pub(crate) fn count(&mut self, measure: Measure) {
        let values = self.columns.whole_mut(measure);
        match measure {
            Measure::Coverage => self.kernel.coverage(values),
            Measure::Cycles => self.kernel.cycles(values),
            Measure::Ones => self.kernel.ones(values),
            Measure::Sinks => self.kernel.uniform_corners(false, values),
            Measure::Sources => self.kernel.uniform_corners(true, values),
            _ => unreachable!("no kernel counts {measure}"),
        }
    }

    fn search_graphs(&mut self, measures: Measures) {
        use Measure::{Acyclic, Components, Coverage, Cycles, Traps, Uso};
        let corners = self.order.corners();
        for key in 0..self.columns.keys {
            // Most random keys are settled by what the kernel has already found.
            let may_be_uso = measures.contains(Uso) && self.columns.get(Coverage)[key] == corners;
            let needs_components = measures.contains(Components)
                || measures.contains(Traps)
                || measures.contains(Acyclic) && self.columns.get(Cycles)[key] == 0;
            if may_be_uso || needs_components {
                self.kernel.patterns(key, &mut self.patterns);
            }
            let found = needs_components.then(|| self.search.connectivity(&self.patterns));
            let found = found.unwrap_or_default();
            let is_uso = may_be_uso && is_unique_sink_orientation(&self.patterns);
            self.columns.whole_mut(Components)[key] = found.components;
            self.columns.whole_mut(Traps)[key] = found.traps;
            self.columns.whole_mut(Acyclic)[key] = u32::from(found.components == corners);
            self.columns.whole_mut(Uso)[key] = u32::from(is_uso);
        }
    }
}
