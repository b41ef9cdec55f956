//! What befalls a gate, a dog or an aircraft.

use dragnet_map::GateState;
use dragnet_sim::{Action, Armament, Position, builders};
use glam::Vec2;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// How far from a gate, and from a dog or an aircraft, a new escapee stands each way.
const AT_GATE_M: f32 = 2.0;
const IN_RANGE_M: f32 = 40.0;

/// It is moved, whoever is in it, or a new escapee works at it.
pub(super) fn at_gate(
    rng: &mut ChaCha8Rng,
    (name, at): (String, Vec2),
    escapee: String,
) -> Vec<Action> {
    let [x, z] = at.to_array().map(|it| it + rng.random_range(-AT_GATE_M..AT_GATE_M));
    let spawn = builders::SpawnEscapee::new(&escapee, Position::Xz(x, z)).build();
    match rng.random_range(0..5) {
        0 => vec![builders::Gate::new(&name, GateState::Open).build()],
        1 => vec![builders::Gate::new(&name, GateState::Shut).build()],
        2 => vec![builders::Gate::new(&name, GateState::Locked).build()],
        3 => vec![spawn, Action::Open(escapee)],
        _ => vec![spawn, Action::Cut(escapee)],
    }
}

/// It is hurt, lost or taken out of the world, or a new escapee shoots at it.
pub(super) fn harm(
    rng: &mut ChaCha8Rng,
    (who, flies): (String, bool),
    escapee: String,
) -> Vec<Action> {
    match rng.random_range(0..6) {
        0 if flies => vec![Action::Destroy(who)],
        0 => vec![Action::Kill(who)],
        1 => vec![Action::Remove(who)],
        2 | 3 => vec![builders::Damage::new(&who, rng.random_range(0.05..0.6)).build()],
        _ => {
            let [ahead, right] = [(); 2].map(|()| rng.random_range(-IN_RANGE_M..IN_RANGE_M));
            let spawn = builders::SpawnEscapee::new(&escapee, Position::near(&who, ahead, right));
            vec![
                spawn.weapon(Armament::Usual).build(),
                builders::Attack::new(&escapee, &who).build(),
            ]
        }
    }
}
