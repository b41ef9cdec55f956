//! Faults drawn from the seed, and the wait for every convoy to end or be rightly held once they stop.

use dragnet_core::{Checker, GameEvent, Seconds, Ticks};
use dragnet_sim::{Action, Engine, Setup, Simulation, longest_hold, probe};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

use super::faults::{Draw, Kind};
use super::orders::give_random_order;
use crate::{Line, MAX_SECONDS};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Chaos {
    /// When the faults stop.
    until: Seconds,
    /// The mean time from one to the next.
    interval: Seconds,
    /// Kinds that are passed over when they are drawn, which leaves the other draws as they were.
    without: Vec<Kind>,
    /// The mean time from one random order to the next, if units are to be given any.
    orders: Option<Seconds>,
    /// The same for the faults that befall gates, dogs, flares and aircraft.
    more: Option<Seconds>,
}

impl Default for Chaos {
    fn default() -> Self {
        Self {
            until: Seconds(60.0),
            interval: Seconds(3.0),
            without: Vec::new(),
            orders: None,
            more: None,
        }
    }
}

impl Chaos {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("until", self.until.0, 0.0..=MAX_SECONDS);
        checker.range("interval", self.interval.0, 0.1..=MAX_SECONDS);
        self.orders.iter().for_each(|it| checker.range("orders", it.0, 0.1..=MAX_SECONDS));
        self.more.iter().for_each(|it| checker.range("more", it.0, 0.1..=MAX_SECONDS));
    }

    /// Brings this tick's fault about, if it has one. The error is a save that did not load.
    pub fn strike(
        &self,
        script: &[Line],
        setup: &Setup,
        simulation: &mut Simulation,
    ) -> Result<(), String> {
        let now = Ticks(simulation.tick());
        if now == self.until.ticks() {
            probe::faults(simulation).clear();
            simulation.apply(&Action::Jam(false)).ok();
        }
        if now >= self.until.ticks() {
            return Ok(());
        }
        // Each tick has streams of its own, so there is nothing to save.
        let [mut rng, mut for_orders, mut for_more] =
            [now.0, !now.0, now.0 | 1 << 62].map(|stream| {
                let mut rng = ChaCha8Rng::seed_from_u64(!setup.seed);
                rng.set_stream(stream);
                rng
            });
        if self.orders.is_some_and(|interval| for_orders.random_range(0..interval.ticks().0) == 0) {
            give_random_order(simulation, for_orders);
        }
        if self.more.is_some_and(|interval| for_more.random_range(0..interval.ticks().0) == 0) {
            let kind = Kind::draw_more(&mut for_more);
            if !self.without.contains(&kind) {
                Draw { script, setup, simulation, rng: for_more }.inflict(kind)?;
            }
        }
        if rng.random_range(0..self.interval.ticks().0) > 0 {
            return Ok(());
        }
        match Kind::draw(&mut rng) {
            kind if self.without.contains(&kind) => Ok(()),
            kind => Draw { script, setup, simulation, rng }.inflict(kind),
        }
    }

    /// Whether the faults are over, and nothing more is due to come of them. It is written to the journal.
    pub fn settle(&self, setup: &Setup, simulation: &mut Simulation) -> bool {
        let (now, calm) = (Ticks(simulation.tick()), self.until.ticks());
        // A hold from before the calm shows only after this long whether it would have ended.
        let has_waited = now >= calm + longest_hold(&setup.rules);
        let held = (now >= calm).then(|| probe::count_justified_holds(simulation).ok()).flatten();
        let held = held.filter(|&held| held == 0 || has_waited);
        held.map(|held| probe::record(simulation, GameEvent::ChaosSettled { held })).is_some()
    }

    /// Why it has not settled.
    pub fn failure(&self, simulation: &Simulation) -> String {
        let cause = probe::count_justified_holds(simulation).err();
        format!(
            "every unit was to stop travelling, and every convoy to end or be rightly held, after the faults stop at {} s, but at {:.0} s {}",
            self.until.0,
            simulation.seconds(),
            cause.as_deref().unwrap_or("it is too soon to tell; raise time_limit")
        )
    }
}
