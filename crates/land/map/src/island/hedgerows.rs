//! Puts hedges and low walls round fields.

use glam::Vec2;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::clearance::is_out_of_the_way;
use crate::polyline::densify;
use crate::{Barrier, BarrierKind, Building, Gate, GateState, Map, Scenery};

/// The shares of fields that have a hedge, and a wall. The rest lie open.
const HEDGED: f32 = 0.45;
const WALLED: f32 = 0.25;
/// A barrier is left out in pieces this long, where something is near.
const PIECE_M: f32 = 4.0;
const SHORTEST_M: f32 = 15.0;
const GAP_M: f32 = 8.0;
/// The fields of two villages can overlap, and barriers that crossed would seal off the corners.
const APART_M: f32 = 4.0;

/// Each has a gate in one side, and a gap in the middle of each of the others.
pub(super) fn enclose(scenery: &mut Scenery, map: &Map, fields: &[Building], rng: &mut ChaCha8Rng) {
    let mut taken: Vec<&Building> = Vec::new();
    for field in fields {
        let corners = field.corners();
        let ring = densify(&[&corners[..], &corners[..1]].concat(), |_| PIECE_M);
        if taken.iter().any(|other| ring.iter().any(|&at| other.distance(at) < APART_M)) {
            continue;
        }
        taken.push(field);
        let kind = match rng.random_range(0.0..1.0) {
            draw if draw < HEDGED => BarrierKind::Hedge,
            draw if draw < HEDGED + WALLED => BarrierKind::LowWall,
            _ => continue,
        };
        let mut middles = [0, 1, 2, 3].map(|side| corners[side].midpoint(corners[(side + 1) % 4]));
        middles.rotate_left(rng.random_range(0..4_u8).into());
        let stands = |at: Vec2| {
            let is_dry = |way: Vec2| map.terrain().water_level(at + way * PIECE_M).is_none();
            middles[1..].iter().all(|gap| gap.distance(at) > GAP_M / 2.0)
                && [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().all(is_dry)
                && is_out_of_the_way(map, at)
        };
        let runs = ring.split(|&at| !stands(at)).map(|run| Barrier::new(kind, run.to_vec()));
        let runs: Vec<_> = runs.filter(|run| run.length() >= SHORTEST_M).collect();
        if let [Some(at)] = Barrier::nearest_spots(runs.iter(), &middles[..1], 0.1)[..] {
            let name = format!("gate-{}", scenery.gates.len() + 1);
            scenery.gates.push(Gate {
                name,
                at,
                width: Gate::USUAL_WIDTH_M,
                state: GateState::Shut,
            });
        }
        scenery.barriers.extend(runs);
    }
}
