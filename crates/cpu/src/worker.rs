//! One thread's means to score a batch of keys on any set of measures.

use starmaze_core::{Count, Measure, Measures, Method, Order, Score, Search};

use crate::choice::Instructions;
use crate::feed::Keys;
use crate::graph::{Tarjan, is_unique_sink_orientation};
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
    tarjan: Tarjan,
}

impl Worker {
    pub(crate) fn new(instructions: Instructions, order: Order, measures: Measures) -> Self {
        let kernel = instructions.choose(order).build(order);
        let width = kernel.width();
        let values = vec![0; Measures::ALL.iter().count() * width];
        let columns = Columns { measures, width, keys: 0, values };
        let searches = measures.iter().any(Measure::is_graph_search);
        let corners = if searches { order.corners() as usize } else { 0 };
        Self { kernel, columns, order, patterns: vec![0; corners], tarjan: Tarjan::new(corners) }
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
        kernel + self.patterns.len() * (size_of::<u32>() + Tarjan::BYTES_PER_CORNER)
    }

    fn searches(&self) -> bool {
        !self.patterns.is_empty()
    }

    /// Scores the first `keys` keys of `source`, a batch at a time. `each` also gets the number of
    /// keys before its batch.
    pub(crate) fn score(&mut self, source: Keys, keys: u64, mut each: impl FnMut(u64, &Columns)) {
        let Columns { measures, width, .. } = self.columns;
        for done in (0..keys).step_by(width) {
            self.columns.keys = (keys - done).min(width as u64) as usize;
            self.kernel.load(source.skip(done));
            measures.iter().for_each(|measure| self.count(measure));
            if self.searches() {
                self.search_graphs(measures);
            }
            each(done, &self.columns);
        }
    }

    /// Fills a measure's column, unless that takes a search.
    pub(crate) fn count(&mut self, measure: Measure) {
        let Method::Count(count) = measure.method() else { return };
        let values = self.columns.whole_mut(measure);
        match count {
            Count::Coverage => self.kernel.coverage(values),
            Count::Cycles => self.kernel.cycles(values),
            Count::Ones => self.kernel.ones(values),
            Count::Sinks => self.kernel.uniform_corners(false, values),
            Count::Sources => self.kernel.uniform_corners(true, values),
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
            let found = needs_components.then(|| self.tarjan.connectivity(&self.patterns));
            let found = found.unwrap_or_default();
            let is_uso = may_be_uso && is_unique_sink_orientation(&self.patterns);
            for measure in measures.iter() {
                let Method::Search(search) = measure.method() else { continue };
                self.columns.whole_mut(measure)[key] = match search {
                    Search::Components => found.components,
                    Search::Traps => found.traps,
                    Search::Acyclic => u32::from(found.components == corners),
                    Search::Uso => u32::from(is_uso),
                };
            }
        }
    }
}
