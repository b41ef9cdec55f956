//! Keeps track of which of the enemy the players may be shown, and what they hear of the rest.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use dragnet_core::{JournalEntry, Ticks};
use dragnet_net::Role;
use dragnet_sim::{Figure, Life, Simulation, probe};

use crate::players::Players;

/// Lines of sight are dear, so each figure is looked at in one frame of so many.
const TURNS: u64 = 4;
/// Once it is perceived it is shown for so many frames, so that it does not flicker behind trees.
const LINGERING: u64 = 3 * TURNS;
/// Each player listens in one frame of so many, which is twice a second.
const LISTENING_TURNS: u64 = 8;

pub(crate) const BEATS_PER_FRAME: u64 = 4;

#[derive(Default)]
pub(crate) struct Perceived {
    frame: u64,
    /// The last frame in which each is shown.
    until: BTreeMap<u64, u64>,
}

impl Perceived {
    /// Call it once for each frame.
    pub fn among(&mut self, figures: &[Figure], simulation: &Simulation) -> BTreeSet<u64> {
        self.frame += 1;
        let is_due = |id: &u64| {
            id % TURNS == self.frame % TURNS
                && self.until.get(id).is_none_or(|&until| until <= self.frame + TURNS)
        };
        let found = probe::seen_by_escapees(simulation, not_riding(figures).filter(is_due));
        self.until.extend(found.into_iter().map(|id| (id, self.frame + LINGERING)));
        self.until.retain(|_, until| *until >= self.frame);
        self.until.keys().copied().chain(known_prisoners(figures, simulation)).collect()
    }

    /// What players hear of those whom they are not shown, each with the connection that it is for.
    pub fn heard(
        &self,
        figures: &[Figure],
        simulation: &Simulation,
        players: &Players,
    ) -> Vec<(u64, JournalEntry)> {
        let unseen = not_riding(figures).filter(|id| !self.until.contains_key(id));
        let is_due = |&(id, role): &(&u64, &Role)| {
            matches!(role, Role::Player(_)) && id % LISTENING_TURNS == self.frame % LISTENING_TURNS
        };
        let listen = |(&id, role): (&u64, &Role)| {
            let span = Ticks(LISTENING_TURNS * BEATS_PER_FRAME);
            probe::heard_by(simulation, role.name(), unseen.clone(), span)
                .into_iter()
                .map(move |it| (id, it))
        };
        players.connected.iter().filter(is_due).flat_map(listen).collect()
    }
}

/// The prisoners whose places the players are told of anyway, or the vehicles that they are in.
fn known_prisoners(figures: &[Figure], simulation: &Simulation) -> impl Iterator<Item = u64> {
    // Most frames have no prisoner, and need no copy of the mission.
    let team = LazyCell::new(|| simulation.mission().team);
    let is_known = move |name: &str| team.iter().any(|mate| mate.name == name);
    figures
        .iter()
        .filter(move |it| it.looks.life == Some(Life::Captured) && is_known(&it.identity.name))
        .map(|it| it.looks.riding.unwrap_or(it.identity.id))
}

/// A rider is perceived with his vehicle.
fn not_riding(figures: &[Figure]) -> impl Iterator<Item = u64> + Clone {
    figures.iter().filter(|it| it.looks.riding.is_none()).map(|it| it.identity.id)
}
