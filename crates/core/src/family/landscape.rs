//! Random fitness landscapes: the House of Cards, and Rough Mount Fuji.

use crate::stream::Address;
use crate::{InputError, Key, Order};

/// The settings of [`Family::Landscape`](super::Family::Landscape). A corner's height is uniform
/// on [0, 1), plus the slope for each 1 in its address.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Landscape {
    order: Order,
    slope: f64,
}

impl Landscape {
    /// How many corners in a row share a generator. A GPU can then share a key among its threads.
    pub const CORNERS_IN_A_PART: usize = 32;

    /// Checks that the slope is a number from 0.
    pub fn new(order: Order, slope: f64) -> Result<Self, InputError> {
        if slope.is_finite() && slope >= 0.0 {
            Ok(Self { order, slope: slope.abs() }) // -0 would print its sign
        } else {
            Err(InputError::Slope(slope))
        }
    }

    /// The order of the keys.
    pub fn order(self) -> Order {
        self.order
    }

    /// The slope as given.
    pub fn slope(self) -> f64 {
        self.slope
    }

    /// The slope in steps of 2^-32. It stops at 2^32 - 1, where no edge can run down any more.
    pub fn threshold(self) -> u32 {
        (self.slope * (1u64 << 32) as f64).round() as u32
    }

    /// The chance that a digit is 1.
    pub fn share_of_ones(self) -> f64 {
        let room_to_fall = (1.0 - self.slope).max(0.0);
        1.0 - room_to_fall * room_to_fall / 2.0
    }

    pub(super) fn key(self, address: Address) -> Key {
        let (corners, edges) = (self.order.corners() as usize, self.order.edges_per_dimension());
        let part = |part| {
            let mut generator = address.generator(part);
            (0..Self::CORNERS_IN_A_PART).map(move |_| u64::from(generator.draw()))
        };
        let noise: Vec<u64> = (0..).flat_map(part).take(corners).collect();
        let rise = u64::from(self.threshold());
        Key::from_fn(self.order, |j| {
            let (d, edge) = (j / edges, j % edges);
            let lower = edge + (edge >> d << d);
            noise[lower] <= noise[lower | 1 << d] + rise
        })
    }
}
