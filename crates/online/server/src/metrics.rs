//! What `/metrics` and `/health` read, without troubling the tick.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use dragnet_net::RelayStats;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

/// A game that has not come round for this long has stalled.
const STALL: Duration = Duration::from_secs(2);

pub(crate) struct Metrics {
    pub tick_seconds: Histogram,
    pub dropped_ticks: Counter,
    pub rounds: Counter,
    pub clients: Gauge,
    pub entities: Gauge,
    pub radio_losses: Family<[(&'static str, String); 1], Counter>,
    pub saves: Counter,
    pub save_failures: Counter,
    relay: Arc<RelayStats>,
    started: Instant,
    last_beat_ms: AtomicU64,
}

impl Metrics {
    pub fn new(relay: Arc<RelayStats>, started: Instant) -> Self {
        Self {
            tick_seconds: Histogram::new(exponential_buckets(0.000_125, 2.0, 12)),
            dropped_ticks: Counter::default(),
            rounds: Counter::default(),
            clients: Gauge::default(),
            entities: Gauge::default(),
            radio_losses: Family::default(),
            saves: Counter::default(),
            save_failures: Counter::default(),
            relay,
            started,
            last_beat_ms: AtomicU64::new(0),
        }
    }

    /// The game calls it each time round, paused or not.
    pub fn beat(&self, now: Instant) {
        self.last_beat_ms.store((now - self.started).as_millis() as u64, Ordering::Relaxed);
    }

    /// For how long the tick has stalled, if it has.
    pub fn stall(&self, now: Instant) -> Option<Duration> {
        let last = self.started + Duration::from_millis(self.last_beat_ms.load(Ordering::Relaxed));
        Some(now.saturating_duration_since(last)).filter(|&since| since > STALL)
    }

    pub fn encode(&self) -> String {
        let (mut registry, read) =
            (Registry::with_prefix("dragnet"), |count: &AtomicU64| count.load(Ordering::Relaxed));
        registry.register("tick_seconds", "The time that a tick takes", self.tick_seconds.clone());
        registry.register(
            "dropped_ticks",
            "Ticks given up for being too late",
            self.dropped_ticks.clone(),
        );
        registry.register("rounds", "Rounds that have ended", self.rounds.clone());
        registry.register("clients", "Players and spectators", self.clients.clone());
        registry.register("entities", "Entities in the field", self.entities.clone());
        registry.register("radio_losses", "Radio messages lost", self.radio_losses.clone());
        registry.register("saves", "Saves written", self.saves.clone());
        registry.register(
            "save_failures",
            "Saves that could not be written",
            self.save_failures.clone(),
        );
        registry.register(
            "sent_bytes",
            "Game traffic to clients",
            ConstCounter::new(read(&self.relay.bytes_sent)),
        );
        registry.register(
            "received_bytes",
            "Game traffic from clients",
            ConstCounter::new(read(&self.relay.bytes_received)),
        );
        registry.register(
            "refused_inputs",
            "Inputs out of range or over the rate",
            ConstCounter::new(read(&self.relay.inputs_refused)),
        );
        let busy = ConstCounter::new(read(&self.relay.busy_microseconds) as f64 / 1e6);
        registry.register(
            "network_busy_seconds",
            "The time that the network's thread has worked",
            busy,
        );
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry).ok();
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tick_has_stalled_once_it_is_two_seconds_late() {
        let at = |start: Instant, ms| start + Duration::from_millis(ms);
        let start = Instant::now();
        let metrics = Metrics::new(Arc::default(), start);
        metrics.beat(at(start, 5000));
        assert_eq!([7000, 7001].map(|ms| metrics.stall(at(start, ms)).is_some()), [false, true]);
    }
}
