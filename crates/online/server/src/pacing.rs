//! Keeps 60 Hz by absolute deadlines, so that lateness never adds up.

use std::time::{Duration, Instant};

use dragnet_core::TICKS_PER_SECOND;

const NANOSECONDS: u128 = 1_000_000_000;

pub(crate) struct Pacer {
    started: Instant,
    /// The deadlines that have been met or given up.
    passed: u64,
    /// The most ticks that are run back to back to catch up.
    max_behind: u64,
}

impl Pacer {
    pub fn new(started: Instant, max_catch_up_s: f64) -> Self {
        Self { started, passed: 0, max_behind: (max_catch_up_s * TICKS_PER_SECOND as f64) as u64 }
    }

    /// How long to wait before the next tick, and how many were dropped for being too late.
    pub fn next(&mut self, now: Instant) -> (Duration, u64) {
        let due =
            ((now - self.started).as_nanos() * u128::from(TICKS_PER_SECOND) / NANOSECONDS) as u64;
        let dropped = due.saturating_sub(self.passed + 1 + self.max_behind);
        self.passed += dropped + 1;
        let deadline = Duration::from_nanos(
            (u128::from(self.passed) * NANOSECONDS / u128::from(TICKS_PER_SECOND)) as u64,
        );
        ((self.started + deadline).saturating_duration_since(now), dropped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn oversleeping_every_tick_does_not_add_up() {
        let started = Instant::now();
        let (mut pacer, mut now) = (Pacer::new(started, 0.25), started);
        for _ in 0..216_000 {
            now += pacer.next(now).0 + Duration::from_millis(3);
        }
        assert_eq!(now - started, Duration::from_millis(3_600_003));
    }

    #[test]
    fn after_a_stall_a_quarter_second_is_caught_up_and_the_rest_dropped() {
        let started = Instant::now();
        let (mut pacer, late) = (Pacer::new(started, 0.25), started + Duration::from_secs(2));
        assert_eq!(pacer.next(late), (Duration::ZERO, 104));
        assert_eq!(
            std::iter::repeat_with(|| pacer.next(late))
                .take_while(|next| *next == (Duration::ZERO, 0))
                .count(),
            15
        );
    }
}
