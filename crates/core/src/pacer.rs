//! Sizes batches of keys to an engine's speed.

use std::time::Duration;

use crate::Order;

/// Learns an engine's speed, and says how many keys it does in a target time.
///
/// A pacer counts [`Order::effort`], not keys, so what it learns at one point of a sweep serves at the next.
#[derive(Clone, Debug)]
pub struct Pacer {
    target: Duration,
    /// Recent effort and the time that it took. Both fade over about one `target`.
    effort: f64,
    seconds: f64,
    first_effort: f64,
    order: Option<Order>,
    /// The most effort in a batch since the last failure, and the most that a batch may have.
    largest: f64,
    ceiling: f64,
}

/// The effort of this many keys.
fn effort(order: Order, keys: u64) -> f64 {
    order.effort() as f64 * keys as f64
}

impl Pacer {
    /// Batches have `first_effort` until one has been timed.
    pub fn new(target: Duration, first_effort: u64) -> Self {
        Self {
            target,
            effort: 0.0,
            seconds: 0.0,
            first_effort: first_effort as f64,
            order: None,
            largest: 0.0,
            ceiling: f64::INFINITY,
        }
    }

    /// Effort a second, once a batch has been timed.
    pub fn speed(&self) -> Option<f64> {
        (self.seconds > 0.0).then(|| self.effort / self.seconds)
    }

    /// The effort of a full batch of this order.
    pub fn batch_effort(&self, order: Order) -> f64 {
        let fitting = self.speed().map(|speed| speed * self.target.as_secs_f64());
        // Another order may have another kernel, several times as slow for the same effort.
        let caution = if self.order == Some(order) { 1.0 } else { 4.0 };
        fitting.map_or(self.first_effort, |effort| effort / caution).min(self.ceiling)
    }

    /// The keys in a full batch: at least one.
    pub fn batch_keys(&self, order: Order) -> u64 {
        ((self.batch_effort(order) / order.effort() as f64) as u64).max(1)
    }

    /// The engine has been given a batch.
    pub fn started(&mut self, order: Order, keys: u64) {
        self.largest = self.largest.max(effort(order, keys));
    }

    /// A batch kept the engine busy for `elapsed`.
    pub fn finished(&mut self, order: Order, keys: u64, elapsed: Duration) {
        let fading = (-elapsed.div_duration_f64(self.target)).exp();
        let kept = if self.order.replace(order) == Some(order) { fading } else { 0.0 };
        self.effort = self.effort * kept + effort(order, keys);
        self.seconds = self.seconds * kept + elapsed.as_secs_f64();
        self.ceiling *= 1.0 + 1.0 / 64.0;
    }

    /// The device failed, perhaps at the hands of a watchdog. Batches shrink, and then creep back.
    pub fn failed(&mut self) {
        if self.largest > 0.0 {
            self.ceiling = std::mem::take(&mut self.largest) / 4.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(dimensions: u32) -> Order {
        Order::new(dimensions).unwrap()
    }

    fn pacer() -> Pacer {
        Pacer::new(Duration::from_millis(60), 1 << 20)
    }

    /// The time of each of 30 batches on a device with this speed and 1 ms of latency.
    fn milliseconds(pacer: &mut Pacer, order: Order, keys_per_second: f64) -> Vec<u128> {
        let batch = |_| {
            let keys = pacer.batch_keys(order);
            let elapsed = Duration::from_secs_f64(0.001 + keys as f64 / keys_per_second);
            pacer.started(order, keys);
            pacer.finished(order, keys, elapsed);
            elapsed.as_millis()
        };
        (0..30).map(batch).collect()
    }

    #[test]
    fn batches_start_small_and_soon_settle_near_the_target() {
        for speed in [2e4, 1e7, 3e9] {
            let times = milliseconds(&mut pacer(), order(9), speed);
            assert!(times[0] < 50 && times.iter().all(|&time| time <= 61), "{times:?}");
            assert!(times[7..].iter().all(|&time| time >= 50), "{times:?}");
        }
    }

    #[test]
    fn a_device_that_slows_down_gets_less_but_a_short_tail_changes_little() {
        let mut pacer = pacer();
        milliseconds(&mut pacer, order(9), 1e9);
        let settled = pacer.batch_keys(order(9));
        pacer.finished(order(9), 10, Duration::from_millis(1));
        assert!(pacer.batch_keys(order(9)) > settled / 100 * 98);
        assert!(milliseconds(&mut pacer, order(9), 1e8)[1..].iter().all(|&time| time <= 61));
    }

    #[test]
    fn the_pace_carries_over_to_a_slower_order_without_a_long_batch() {
        let mut pacer = pacer();
        milliseconds(&mut pacer, order(9), 2e9);
        let times = milliseconds(&mut pacer, order(12), 4e7);
        assert!(times.iter().all(|time| (50..=100).contains(time)), "{times:?}");
    }

    #[test]
    fn a_failure_quarters_the_batches_and_they_creep_back() {
        let mut pacer = pacer();
        milliseconds(&mut pacer, order(9), 1e9);
        pacer.failed();
        let times = milliseconds(&mut pacer, order(9), 1e9);
        assert!(times[0] <= 16 && (20..30).contains(&times[29]), "{times:?}");
    }
}
