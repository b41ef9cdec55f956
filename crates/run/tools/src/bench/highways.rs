//! The loads on roads that never cross: `roads` and `parked`.

use dragnet_map::Highways;
use glam::Vec2;

use super::layout::{Layout, xz};

/// Half of them drive east, and half west.
const CONVOYS_PER_ROAD: usize = 24;
const CONVOY_VEHICLES: usize = 6;
pub const MAX_VEHICLES: usize = Highways::MAX_ROADS * CONVOYS_PER_ROAD * CONVOY_VEHICLES;
/// Between convoys that drive the same way.
const CONVOY_SPACING_M: f32 = 760.0;
const TRIP_M: f32 = 2_800.0;
/// For each so many vehicles, one escapee stands in plain sight. Those who see him fire, and are held.
const VEHICLES_PER_SIGHTING: usize = 300;

pub(super) fn driving(vehicles: usize) -> Layout {
    let mut layout = convoys(vehicles, |name, [from, to]| {
        format!("Dispatch(source: {name}, from: {from}, to: {to})")
    });
    for seen in 0..vehicles.next_multiple_of(CONVOY_VEHICLES) / VEHICLES_PER_SIGHTING {
        let at = xz(Highways::point(2 * seen, 4_000.0) + Vec2::Y * 30.0);
        layout.actions.push(format!(r#"SpawnEscapee(name: "seen{seen}", at: {at})"#));
        layout.actions.push(format!(r#"Protect("seen{seen}")"#));
    }
    layout
}

pub(super) fn parked(vehicles: usize) -> Layout {
    convoys(vehicles, |name, [at, _]| {
        format!(r#"SpawnUnit(name: {name}, at: {at}, formation: "supply", stay: true)"#)
    })
}

/// `spawn` makes one convoy's action from its quoted name and the two ends of its trip.
fn convoys(vehicles: usize, spawn: impl Fn(String, [String; 2]) -> String) -> Layout {
    let convoys = vehicles.div_ceil(CONVOY_VEHICLES);
    let (roads, mut actions) = (convoys.div_ceil(CONVOYS_PER_ROAD), Vec::new());
    for convoy in 0..convoys {
        let (road, place) = (convoy / CONVOYS_PER_ROAD, convoy % CONVOYS_PER_ROAD);
        let east = if place.is_multiple_of(2) { 1.0 } else { -1.0 };
        let start = 3_000.0 - (place / 2) as f32 * CONVOY_SPACING_M;
        let ends = [start, start + TRIP_M].map(|x| xz(Highways::point(road, east * x)));
        actions.push(spawn(format!(r#""c{convoy}""#), ends));
    }
    for road in 0..roads {
        let [hidden, patrol] =
            [Highways::thicket(road), Highways::point(road, 900.0) + 60.0].map(xz);
        actions.push(format!(r#"SpawnEscapee(name: "hidden{road}", at: {hidden})"#));
        actions.push(format!(r#"SpawnPatrol(name: "patrol{road}", at: {patrol})"#));
    }
    Layout { map: Highways { roads }.build(), version: 1, actions }
}
