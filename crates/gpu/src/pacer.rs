//! Sizes submissions to the device. Watchdogs reset one that is busy for too long.

use std::time::Duration;

use starmaze_core::Order;

const TARGET: Duration = Duration::from_millis(60);
/// Keeps 32-bit bins and offsets far from overflow.
const MOST_KEYS: u64 = 1 << 29;
const LEAST_KEYS: u64 = 64;
const MOST_GROWTH: u64 = 4;

#[derive(Clone, Debug)]
pub(crate) struct Pacer {
    keys: u64,
    ceiling: u64,
}

impl Pacer {
    /// Starts with a submission that even a software adapter finishes quickly.
    pub(crate) fn new(order: Order) -> Self {
        Self { keys: ((1 << 20) / order.effort()).max(LEAST_KEYS), ceiling: MOST_KEYS }
    }

    /// The size of the next submission.
    pub(crate) fn keys(&self) -> u64 {
        self.keys
    }

    /// A submission of `keys` keys came back after `elapsed`. `queued` counts its keys and those
    /// that were ahead of it.
    pub(crate) fn finished(&mut self, keys: u64, queued: u64, elapsed: Duration) {
        let fitting = (queued as f64 * TARGET.div_duration_f64(elapsed)) as u64;
        // The short end of a range is mostly latency, which says nothing against the present size.
        let is_uninformative = keys < self.keys && elapsed < TARGET;
        let least = if is_uninformative { self.keys } else { LEAST_KEYS };
        self.keys = fitting.min(self.keys.max(keys * MOST_GROWTH)).max(least).min(self.ceiling);
    }

    /// A submission of `keys` keys overflowed one of the report's lists.
    pub(crate) fn overflowed(&mut self, keys: u64) {
        self.ceiling = (keys / 2).max(LEAST_KEYS);
        self.keys = self.keys.min(self.ceiling);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time of each of 30 submissions on a device with this speed and 1 ms of latency.
    fn milliseconds(pacer: &mut Pacer, keys_per_second: f64) -> Vec<u128> {
        let submit = |_| {
            let keys = pacer.keys();
            let elapsed = Duration::from_secs_f64(0.001 + keys as f64 / keys_per_second);
            pacer.finished(keys, keys, elapsed);
            elapsed.as_millis()
        };
        (0..30).map(submit).collect()
    }

    #[test]
    fn submissions_start_small_and_settle_between_50_and_100_ms() {
        for speed in [2e4, 1e7, 3e9] {
            let times = milliseconds(&mut Pacer::new(Order::new(9).unwrap()), speed);
            assert!(times[0] < 50 && times.iter().all(|&time| time <= 100), "{times:?}");
            assert!(times[15..].iter().all(|&time| time >= 50), "{times:?}");
        }
    }

    #[test]
    fn a_device_that_slows_down_gets_less_but_a_short_tail_changes_nothing() {
        let mut pacer = Pacer::new(Order::new(9).unwrap());
        milliseconds(&mut pacer, 1e9);
        let settled = pacer.keys();
        pacer.finished(10, 10, Duration::from_millis(1));
        pacer.finished(10, settled + 10, TARGET);
        assert_eq!(pacer.keys(), settled);
        assert!(milliseconds(&mut pacer, 1e8)[1..].iter().all(|&time| time <= 100));
    }

    #[test]
    fn no_speed_lets_a_bin_overflow() {
        let mut pacer = Pacer::new(Order::new(2).unwrap());
        milliseconds(&mut pacer, 1e15);
        assert_eq!(pacer.keys(), MOST_KEYS);
    }
}
