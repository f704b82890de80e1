//! One thread's means to score a batch of keys on any set of measures.

use starmaze_core::{Count, Measure, Measures, Method, Order, Score, Search};

use crate::batch::Batch;
use crate::choice::Instructions;
use crate::feed::{Keys, Stream};
use crate::graph::{Tarjan, is_unique_sink_orientation};
use crate::kernel::Kernel;
use crate::repeats::{RepeatColumns, Repeats};

/// The measures that sorted patterns give.
const SORTED: [Measure; 3] = [Measure::Coverage, Measure::Unique, Measure::Multiplicity];

fn asks_for_repeats(measures: Measures) -> bool {
    measures.contains(Measure::Unique) || measures.contains(Measure::Multiplicity)
}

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
    batch: Batch,
    /// Empty unless a measure is a search.
    patterns: Vec<u32>,
    tarjan: Tarjan,
    showings: Vec<u32>,
}

impl Worker {
    pub(crate) fn new(instructions: Instructions, order: Order, measures: Measures) -> Self {
        let kernel = instructions.choose(order).build(order);
        let width = kernel.width();
        let values = vec![0; Measures::ALL.iter().count() * width];
        let columns = Columns { measures, width, keys: 0, values };
        let searches = measures.iter().any(Measure::is_search);
        let corners = if searches { order.corners() as usize } else { 0 };
        let batch = Batch::new(instructions.simd, order, width);
        let (patterns, showings) = (vec![0; corners], vec![0; corners]);
        Self { kernel, columns, order, batch, patterns, tarjan: Tarjan::new(corners), showings }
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
        let searches = self.patterns.len() * (2 * size_of::<u32>() + Tarjan::BYTES_PER_CORNER);
        kernel + self.kernel.list_bytes() + searches
    }

    /// The further memory that the worker needs to draw from `stream`.
    pub(crate) fn bytes_for(&self, stream: &Stream) -> usize {
        match stream {
            Stream::Tossed(_) => 0,
            Stream::Made(recipe) => self.batch.bytes(recipe),
        }
    }

    fn searches(&self) -> bool {
        !self.patterns.is_empty()
    }

    /// Gives the kernel the batch of keys that starts at index `first`.
    pub(crate) fn draw(&mut self, stream: &Stream, first: u64) {
        self.kernel.load(match stream {
            Stream::Tossed(stream) => Keys::Tossed { stream, first },
            Stream::Made(recipe) => self.batch.make(recipe, first),
        });
    }

    /// Scores `keys` keys, a batch at a time. `load` gives the kernel each batch, and `each` takes
    /// its scores. Both also get the number of keys before it.
    pub(crate) fn score(
        &mut self,
        keys: u64,
        load: impl Fn(&mut Self, u64),
        mut each: impl FnMut(u64, &Columns),
    ) {
        let Columns { measures, width, .. } = self.columns;
        let wants_repeats = asks_for_repeats(measures);
        for done in (0..keys).step_by(width) {
            self.columns.keys = (keys - done).min(width as u64) as usize;
            load(self, done);
            let has_repeats = wants_repeats && self.count_with_repeats();
            let left = measures.iter().filter(|measure| !(has_repeats && SORTED.contains(measure)));
            left.clone().for_each(|measure| self.count(measure));
            if self.searches() && left.clone().any(Measure::is_search) {
                self.search(left.collect());
            }
            each(done, &self.columns);
        }
    }

    /// Fills the columns of [`SORTED`], if the kernel finds them together. Says whether it has.
    fn count_with_repeats(&mut self) -> bool {
        let Columns { width, values, .. } = &mut self.columns;
        let places =
            SORTED.map(|measure| measure as usize * *width..(measure as usize + 1) * *width);
        let [coverage, unique, multiplicity] =
            values.get_disjoint_mut(places).expect("each measure has a column of its own");
        self.kernel.coverage_and_repeats(coverage, RepeatColumns { unique, multiplicity })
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

    fn search(&mut self, measures: Measures) {
        use Measure::{Acyclic, Components, Coverage, Cycles, Traps, Uso};
        let corners = self.order.corners();
        let needs_repeats = asks_for_repeats(measures);
        for key in 0..self.columns.keys {
            // Most random keys are settled by what the kernel has already found.
            let may_be_uso = measures.contains(Uso) && self.columns.get(Coverage)[key] == corners;
            let needs_components = measures.contains(Components)
                || measures.contains(Traps)
                || measures.contains(Acyclic) && self.columns.get(Cycles)[key] == 0;
            if may_be_uso || needs_components || needs_repeats {
                self.kernel.patterns(key, &mut self.patterns);
            }
            let found = needs_components.then(|| self.tarjan.connectivity(&self.patterns));
            let found = found.unwrap_or_default();
            let is_uso = may_be_uso && is_unique_sink_orientation(&self.patterns);
            let repeats = needs_repeats.then(|| Repeats::of(&self.patterns, &mut self.showings));
            let repeats = repeats.unwrap_or_default();
            for measure in measures.iter() {
                let Method::Search(search) = measure.method() else { continue };
                self.columns.whole_mut(measure)[key] = match search {
                    Search::Components => found.components,
                    Search::Traps => found.traps,
                    Search::Acyclic => u32::from(found.components == corners),
                    Search::Uso => u32::from(is_uso),
                    Search::Unique => repeats.unique,
                    Search::Multiplicity => repeats.multiplicity,
                };
            }
        }
    }
}
