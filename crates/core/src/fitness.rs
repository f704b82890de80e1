//! The key of a fitness landscape that the caller gives.

use std::cmp::Ordering;

use crate::{Key, Order};

/// Which way an edge runs between two equal values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ties {
    /// Such an edge is an error.
    Refuse,
    /// Towards the corner with more ones.
    Up,
    /// Towards the corner with fewer ones.
    Down,
}

/// Why some values give no key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named in each message")]
pub enum FitnessError {
    /// There is not one value for each corner of a cube.
    #[error(
        "there are {found} values, but a cube needs one for each corner: {needed} at order {order}"
    )]
    Count { found: usize, needed: u32, order: u32 },
    /// A value cannot be compared.
    #[error("the value of corner {corner} is NaN")]
    NotANumber { corner: usize },
    /// Some neighbours have equal values.
    #[error(
        "{edges} of the edges have tied values, as between corners {low} and {high}; say with `ties` whether they run up or down"
    )]
    Tied { edges: usize, low: usize, high: usize },
}

impl Key {
    /// The key whose edges run uphill, so that its sinks are the peaks. `values[v]` is the height
    /// of corner `v`, whose bit `d` is its place along dimension `d`.
    pub fn uphill<T: PartialOrd>(values: &[T], ties: Ties) -> Result<Self, FitnessError> {
        let found = values.len();
        let fitting = found.next_power_of_two().ilog2().clamp(1, Order::MAX);
        let order = Order::new(fitting).ok().filter(|order| order.corners() as usize == found);
        let order =
            order.ok_or(FitnessError::Count { found, needed: 1 << fitting, order: fitting })?;
        if let Some(corner) = values.iter().position(|value| value.partial_cmp(value).is_none()) {
            return Err(FitnessError::NotANumber { corner });
        }
        let (mut edges, mut first_tie) = (0, None);
        let key = Self::from_fn(order, |j| {
            let (d, edge) = (j / order.edges_per_dimension(), j % order.edges_per_dimension());
            let low = edge & ((1 << d) - 1) | edge >> d << (d + 1);
            let high = low | 1 << d;
            let rise = values[high].partial_cmp(&values[low]);
            if rise == Some(Ordering::Equal) {
                edges += 1;
                first_tie.get_or_insert((low, high));
                return ties == Ties::Up;
            }
            rise == Some(Ordering::Greater)
        });
        match first_tie {
            Some((low, high)) if ties == Ties::Refuse => {
                Err(FitnessError::Tied { edges, low, high })
            }
            _ => Ok(key),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_leaves_a_corner_just_when_its_neighbour_is_higher() {
        let values: Vec<_> = (0..32).map(|corner| corner * 13 % 32).collect();
        let patterns = Key::uphill(&values, Ties::Refuse).unwrap().patterns();
        for (corner, d) in (0..32).flat_map(|corner| (0..5).map(move |d| (corner, d))) {
            assert_eq!(patterns[corner] >> d & 1 == 1, values[corner ^ 1 << d] > values[corner]);
        }
    }

    #[test]
    fn ties_run_as_asked_and_what_is_no_landscape_is_refused() {
        let key = |values: &[f64], ties| Key::uphill(values, ties).map(|key| key.to_string());
        let level = [0.0, -0.0, 1.0, 1.0];
        assert_eq!(
            [Ties::Up, Ties::Down].map(|ties| key(&level, ties).unwrap()),
            ["2:0xf", "2:0x3"]
        );
        assert_eq!(
            key(&level, Ties::Refuse),
            Err(FitnessError::Tied { edges: 2, low: 0, high: 1 })
        );
        assert_eq!(key(&[1.0, f64::NAN], Ties::Up), Err(FitnessError::NotANumber { corner: 1 }));
        for (found, needed) in [(0, "2 at order 1"), (15, "16 at order 4")] {
            assert!(key(&vec![0.0; found], Ties::Up).unwrap_err().to_string().ends_with(needed));
        }
    }
}
