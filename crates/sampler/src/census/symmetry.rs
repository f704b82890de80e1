//! Cuts a census down by the symmetries of the cube that leave its last dimension in place.
//!
//! A key's number is its *head*, the digits of every dimension but the last, followed by the digits
//! of the last. Those symmetries map heads to heads, and the keys of one head one-to-one onto the
//! keys of the other. So it is enough to score the keys of the least head in each orbit, and count
//! each as many times as the orbit has heads. The least key with any given score is among them.

use starmaze_core::Order;

/// The least head of an orbit, and the size of the orbit.
#[derive(Clone, Copy)]
pub(super) struct Orbit {
    pub(super) head: u32,
    pub(super) size: u64,
}

/// The orbits, by rising head.
pub(super) fn orbits(order: Order) -> Vec<Orbit> {
    let symmetries = symmetries(order);
    let mut seen = vec![false; 1 << head_digits(order)];
    let mut orbits = Vec::new();
    for head in 0..seen.len() as u32 {
        if !seen[head as usize] {
            let is_new = |symmetry: &&Symmetry| {
                !std::mem::replace(&mut seen[symmetry.apply(head) as usize], true)
            };
            orbits.push(Orbit { head, size: symmetries.iter().filter(is_new).count() as u64 });
        }
    }
    orbits
}

fn head_digits(order: Order) -> usize {
    order.digits() - order.edges_per_dimension()
}

/// A symmetry moves a head's bits and inverts some, which three table look-ups can do.
struct Symmetry {
    moved: [[u32; 256]; 3],
    inverted: u32,
}

impl Symmetry {
    /// Dimension `d` becomes `renamed[d]`, and then the cube is mirrored in the bits of `mirror`.
    fn new(order: Order, renamed: &[usize], mirror: usize) -> Self {
        let edges = order.edges_per_dimension();
        let bit_of_digit = |digit: usize| head_digits(order) - 1 - digit;
        let mut symmetry = Self { moved: [[0; 256]; 3], inverted: 0 };
        for digit in 0..head_digits(order) {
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

    fn apply(&self, head: u32) -> u32 {
        let bytes = self.moved.iter().zip(head.to_le_bytes());
        bytes.fold(self.inverted, |image, (moved, byte)| image ^ moved[usize::from(byte)])
    }
}

fn symmetries(order: Order) -> Vec<Symmetry> {
    let last = order.get() as usize - 1;
    let mut symmetries = Vec::new();
    for mut renamed in permutations(last) {
        renamed.push(last);
        symmetries.extend(
            (0..order.corners() as usize).map(|mirror| Symmetry::new(order, &renamed, mirror)),
        );
    }
    symmetries
}

/// Every order of the numbers below `count`.
pub(super) fn permutations(count: usize) -> Vec<Vec<usize>> {
    (0..count).fold(vec![vec![]], |shorter, d| {
        let inserted = |shorter: &Vec<usize>, at| [&shorter[..at], &[d], &shorter[at..]].concat();
        shorter.iter().flat_map(|shorter| (0..=d).map(move |at| inserted(shorter, at))).collect()
    })
}
