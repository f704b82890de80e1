//! The measures that search one key's graph. Nothing here recurses or allocates for each key.

/// Marks a corner whose component is complete. It exceeds every rank, so `min` passes over it.
const DONE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
pub(crate) struct Connectivity {
    pub(crate) components: u32,
    pub(crate) traps: u32,
}

/// A corner on the search's path.
#[derive(Clone, Copy)]
struct Visit {
    corner: u32,
    /// The open cells that have not been followed yet.
    untried: u32,
    /// The least rank that the search has reached from here.
    lowest: u32,
    /// Whether this corner, or one of its component found from it, has an edge out of it.
    has_exit: bool,
}

/// Working memory for Tarjan's algorithm.
pub(crate) struct Tarjan {
    /// For each corner: 0 until it is reached, then its place in `open` from 1, then [`DONE`].
    rank: Vec<u32>,
    /// The corners whose component is not complete.
    open: Vec<u32>,
    path: Vec<Visit>,
}

impl Tarjan {
    /// The most memory that a search takes for each corner.
    pub(crate) const BYTES_PER_CORNER: usize = 2 * size_of::<u32>() + size_of::<Visit>();

    /// Takes all its memory now, since vectors that grow leave holes in each thread's heap.
    pub(crate) fn new(corners: usize) -> Self {
        Self {
            rank: Vec::with_capacity(corners),
            open: Vec::with_capacity(corners),
            path: Vec::with_capacity(corners),
        }
    }

    pub(crate) fn connectivity(&mut self, patterns: &[u32]) -> Connectivity {
        self.rank.clear();
        self.rank.resize(patterns.len(), 0);
        let mut found = Connectivity::default();
        for root in 0..patterns.len() {
            if self.rank[root] == 0 {
                self.search_from(root as u32, patterns, &mut found);
            }
        }
        found
    }

    fn search_from(&mut self, root: u32, patterns: &[u32], found: &mut Connectivity) {
        let mut visit = self.enter(root, patterns);
        loop {
            if visit.untried != 0 {
                let next = visit.corner ^ 1 << visit.untried.trailing_zeros();
                visit.untried &= visit.untried - 1;
                let rank = self.rank[next as usize];
                if rank == 0 {
                    self.path.push(visit);
                    visit = self.enter(next, patterns);
                } else {
                    visit.lowest = visit.lowest.min(rank);
                    visit.has_exit |= rank == DONE;
                }
                continue;
            }
            let rank = self.rank[visit.corner as usize];
            let completes_component = visit.lowest == rank;
            if completes_component {
                let members = self.open.drain(rank as usize - 1..);
                found.components += 1;
                found.traps += u32::from(members.len() > 1 && !visit.has_exit);
                members.for_each(|corner| self.rank[corner as usize] = DONE);
            }
            let Some(mut parent) = self.path.pop() else { return };
            parent.lowest = parent.lowest.min(visit.lowest);
            parent.has_exit |= visit.has_exit || completes_component;
            visit = parent;
        }
    }

    fn enter(&mut self, corner: u32, patterns: &[u32]) -> Visit {
        self.open.push(corner);
        let rank = self.open.len() as u32;
        self.rank[corner as usize] = rank;
        Visit { corner, untried: patterns[corner as usize], lowest: rank, has_exit: false }
    }
}

/// Whether the opposite corners of every subcube differ in one of its cells, which makes the key a
/// unique-sink orientation.
pub(crate) fn is_unique_sink_orientation(patterns: &[u32]) -> bool {
    (0..patterns.len()).all(|high| {
        let spans = std::iter::successors(Some(high), |span| Some(span.checked_sub(1)? & high));
        spans
            .take_while(|&span| span != 0)
            .all(|span| (patterns[high] ^ patterns[high ^ span]) as usize & span != 0)
    })
}
