//! The evenly spaced whole numbers on which some values lie.

/// Some dice give only even values, say. Drawing the gaps would make stripes of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lattice {
    pub(super) first: u32,
    pub(super) last: u32,
    pub(super) step: u32,
}

impl Lattice {
    /// The coarsest lattice that holds the values, if there are any.
    pub(super) fn of(values: impl Iterator<Item = u32> + Clone) -> Option<Self> {
        let (first, last) = (values.clone().min()?, values.clone().max()?);
        let step = values.clone().fold(0, |step, value| gcd(value - first, step));
        // Any two values lie on a lattice, and three often do by chance.
        let mut distinct = Vec::new();
        let is_convincing = values.into_iter().any(|value| {
            if !distinct.contains(&value) {
                distinct.push(value);
            }
            distinct.len() > 3
        });
        Some(Self { first, last, step: if is_convincing { step } else { 1 } })
    }
}

fn gcd(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_needs_four_distinct_values() {
        let of = |values: &[u32]| Lattice::of(values.iter().copied());
        assert_eq!(of(&[9, 3, 21, 5]), Some(Lattice { first: 3, last: 21, step: 2 }));
        assert_eq!(of(&[2, 512, 2, 512]), Some(Lattice { first: 2, last: 512, step: 1 }));
        assert_eq!(of(&[]), None);
    }
}
