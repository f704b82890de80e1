//! One thread's means to score a batch of keys on any set of measures.

use starmaze_core::{Measure, Measures, Order, Score};

use crate::feed::Source;
use crate::graph::{Search, is_unique_sink_orientation};
use crate::kernel::{Kernel, batch_width, kernel_for};
use crate::simd::Simd;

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
    patterns: Vec<u16>,
    search: Search,
}

impl Worker {
    pub(crate) fn new(simd: Simd, order: Order, measures: Measures) -> Self {
        let kernel = kernel_for(simd, order);
        let width = batch_width(simd, order);
        let values = vec![0; Measures::ALL.iter().count() * width];
        let columns = Columns { measures, width, keys: 0, values };
        Self { kernel, columns, order, patterns: Vec::new(), search: Search::default() }
    }

    /// Scores the first `keys` keys of `source`, a batch at a time. `each` also gets the number of
    /// keys before its batch.
    pub(crate) fn score(&mut self, source: Source, keys: u64, mut each: impl FnMut(u64, &Columns)) {
        let Columns { measures, width, .. } = self.columns;
        for done in (0..keys).step_by(width) {
            self.columns.keys = (keys - done).min(width as u64) as usize;
            self.kernel.load(source.skip(done));
            for measure in measures.iter().filter(|measure| !measure.is_graph_search()) {
                self.kernel.measure(measure, self.columns.whole_mut(measure));
            }
            if measures.iter().any(Measure::is_graph_search) {
                self.search_graphs(measures);
            }
            each(done, &self.columns);
        }
    }

    fn search_graphs(&mut self, measures: Measures) {
        use Measure::{Acyclic, Components, Coverage, Cycles, Traps, Uso};
        let corners = self.order.corners();
        self.patterns.resize(corners as usize, 0);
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
