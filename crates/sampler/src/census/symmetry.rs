//! Cuts a census down by the symmetries of the cube that leave its last dimension in place.
//!
//! A key's number is its *head*, the digits of every dimension but the last, followed by its *tail*,
//! those of the last. Those symmetries map heads to heads, and the keys of one head one-to-one onto the
//! keys of the other. So it is enough to score the keys of the least head in each orbit, and count
//! each as many times as the orbit has heads. The least key with any given score is among them.

use starmaze_core::Order;

/// The least head of an orbit, and the size of the orbit.
#[derive(Clone, Copy)]
pub(super) struct Orbit {
    pub(super) head: u32,
    pub(super) size: u64,
}

/// All the symmetries at one order.
pub(super) struct Symmetries {
    all: Vec<Symmetry>,
    head_digits: usize,
    tail_digits: usize,
}

impl Symmetries {
    pub(super) fn new(order: Order) -> Self {
        let (last, mut all) = (order.get() as usize - 1, Vec::new());
        // The identity comes first.
        for mut renamed in permutations(last).into_iter().rev() {
            renamed.push(last);
            let mirrors = 0..order.corners() as usize;
            all.extend(mirrors.map(|mirror| Symmetry::new(order, &renamed, mirror)));
        }
        let tail_digits = order.edges_per_dimension();
        Self { all, head_digits: order.digits() - tail_digits, tail_digits }
    }

    fn image_of_head(&self, symmetry: &Symmetry, head: u32) -> u32 {
        symmetry.apply(head << self.tail_digits) >> self.tail_digits
    }

    /// The orbits, by rising head.
    pub(super) fn orbits(&self) -> Vec<Orbit> {
        let mut seen = vec![false; 1 << self.head_digits];
        let mut orbits = Vec::new();
        for head in 0..seen.len() as u32 {
            if !seen[head as usize] {
                let is_new = |symmetry: &&Symmetry| {
                    !std::mem::replace(&mut seen[self.image_of_head(symmetry, head) as usize], true)
                };
                orbits.push(Orbit { head, size: self.all.iter().filter(is_new).count() as u64 });
            }
        }
        orbits
    }

    /// One symmetry for each head of the orbit, which takes the least head there. The identity
    /// serves the least head itself.
    pub(super) fn spreading(&self, orbit: Orbit) -> Vec<&Symmetry> {
        let mut spreading: Vec<_> = self.all.iter().collect();
        spreading.sort_by_cached_key(|symmetry| self.image_of_head(symmetry, orbit.head));
        spreading.dedup_by_key(|symmetry| self.image_of_head(symmetry, orbit.head));
        spreading
    }
}

/// A symmetry moves a number's bits and inverts some, which four table look-ups can do.
pub(super) struct Symmetry {
    moved: [[u32; 256]; 4],
    inverted: u32,
}

impl Symmetry {
    /// Dimension `d` becomes `renamed[d]`, and then the cube is mirrored in the bits of `mirror`.
    fn new(order: Order, renamed: &[usize], mirror: usize) -> Self {
        let edges = order.edges_per_dimension();
        let bit_of_digit = |digit: usize| order.digits() - 1 - digit;
        let mut symmetry = Self { moved: [[0; 256]; 4], inverted: 0 };
        for digit in 0..order.digits() {
            let (d, edge) = (digit / edges, digit % edges);
            let corner = edge + (edge >> d << d);
            let bits = renamed.iter().enumerate().map(|(from, to)| (corner >> from & 1) << to);
            let (image, e) = (bits.sum::<usize>() ^ mirror, renamed[d]);
            let image_edge = image & ((1 << e) - 1) | image >> (e + 1) << e;
            let (from, to) = (bit_of_digit(digit), bit_of_digit(e * edges + image_edge));
            for (byte, moved) in symmetry.moved[from / 8].iter_mut().enumerate() {
                *moved |= (byte as u32 >> (from % 8) & 1) << to;
            }
            // A digit says whether its edge leaves the lower end, and a mirror swaps the ends.
            symmetry.inverted |= (mirror as u32 >> e & 1) << to;
        }
        symmetry
    }

    pub(super) fn apply(&self, number: u32) -> u32 {
        let bytes = self.moved.iter().zip(number.to_le_bytes());
        bytes.fold(self.inverted, |image, (moved, byte)| image ^ moved[usize::from(byte)])
    }
}

/// Every order of the numbers below `count`.
pub(super) fn permutations(count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![vec![]], |shorter, d| {
        let inserted = |shorter: &Vec<usize>, at| [&shorter[..at], &[d], &shorter[at..]].concat();
        shorter.iter().flat_map(|shorter| (0..=d).map(move |at| inserted(shorter, at))).collect()
    })
}
