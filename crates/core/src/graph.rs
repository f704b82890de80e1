//! The measures that follow paths: strong components and traps.

use crate::cube::{dimensions, is_open};

/// The corners, grouped by which can reach each other.
pub(crate) struct Components {
    /// For each corner, one corner of its component, the same for all of them.
    leader: Vec<usize>,
}

impl Components {
    /// Kosaraju's algorithm: from each corner, last finished first, claim all that can reach it.
    pub(crate) fn of(patterns: &[u32]) -> Self {
        const UNCLAIMED: usize = usize::MAX;
        let mut leader = vec![UNCLAIMED; patterns.len()];
        let mut pending = Vec::new();
        for root in finishing_order(patterns).into_iter().rev() {
            pending.push(root);
            while let Some(corner) = pending.pop() {
                if leader[corner] == UNCLAIMED {
                    leader[corner] = root;
                    let incoming = dimensions(patterns).filter(|&d| !is_open(patterns, corner, d));
                    pending.extend(incoming.map(|d| corner ^ 1 << d));
                }
            }
        }
        Self { leader }
    }

    pub(crate) fn count(&self) -> u32 {
        let leads = |(corner, &leader)| u32::from(corner == leader);
        self.leader.iter().enumerate().map(leads).sum()
    }

    /// The number of components of more than one corner that no edge leaves.
    pub(crate) fn traps(&self, patterns: &[u32]) -> u32 {
        let mut size = vec![0; patterns.len()];
        let mut has_exit = vec![false; patterns.len()];
        for (corner, &leader) in self.leader.iter().enumerate() {
            size[leader] += 1;
            has_exit[leader] |= dimensions(patterns)
                .any(|d| is_open(patterns, corner, d) && self.leader[corner ^ 1 << d] != leader);
        }
        size.into_iter().zip(has_exit).map(|(size, exit)| u32::from(size > 1 && !exit)).sum()
    }
}

/// The corners in the order that a depth-first search is done with them.
fn finishing_order(patterns: &[u32]) -> Vec<usize> {
    let mut finished = Vec::with_capacity(patterns.len());
    let mut visited = vec![false; patterns.len()];
    let mut path = Vec::new();
    for root in 0..patterns.len() {
        if !visited[root] {
            path.push(root);
        }
        while let Some(&corner) = path.last() {
            visited[corner] = true;
            let onward = dimensions(patterns)
                .find(|&d| is_open(patterns, corner, d) && !visited[corner ^ 1 << d]);
            match onward {
                Some(d) => path.push(corner ^ 1 << d),
                None => finished.extend(path.pop()),
            }
        }
    }
    finished
}
