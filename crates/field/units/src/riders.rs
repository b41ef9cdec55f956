//! Gets a unit's riders out of its vehicles, off the road, and in again.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_combat::FireMasked;
use dragnet_core::{Event, SimWorld};
use dragnet_forces::{
    Arms, CrewOf, Dismounted, FieldRules, InfantryRules, MemberOf, SeatedIn, free_seat, is_stopped,
    locate, man_guns, occupant, seat, seat_spec,
};
use dragnet_movement::{
    cheapest, climb_down, halt, is_at_tailgate, rings, tailgate, walk_to, walk_up_to,
};
use dragnet_physics::Ground;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::party::Party;

const TEAM: &str = "riders";
/// They run to their vehicle from within this.
const RUN_M: f32 = 100.0;
const ROADSIDE_RINGS_M: [f32; 7] = [7.0, 10.0, 14.0, 19.0, 26.0, 35.0, 48.0];
/// The room that someone at the roadside leaves to the pavement, and to the next man.
const VERGE_M: f32 = 3.0;
const ELBOW_ROOM_M: f32 = 1.5;
/// In choosing a spot at the roadside, a metre up or down counts as this many along.
const CLIMB_COST: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(step_aside);
}

/// A patrol keeps its place, but a rider is free to move.
fn step_aside(masked: On<FireMasked>, riders: Query<&Dismounted>, mut commands: Commands) {
    if riders.contains(masked.shooter) {
        masked.step_aside(&mut commands);
    }
}

pub(crate) fn riders_in(world: &World, party: &Party, vehicle: Entity) -> Vec<Entity> {
    let is_rider = |&man: &Entity| {
        seat_spec(world, man).is_some_and(|seat| !seat.is_crews()) && Arms::of(world, man).is_some()
    };
    aboard(world, party, vehicle).filter(is_rider).collect()
}

fn aboard(world: &World, party: &Party, vehicle: Entity) -> impl Iterator<Item = Entity> {
    let is_in = move |&man: &Entity| world.get::<SeatedIn>(man).is_some_and(|it| it.0 == vehicle);
    party.people.iter().copied().filter(is_in)
}

/// Out of those of some vehicles that stand. With nothing left to drive, the crews get out too.
pub(crate) fn get_riders_out(world: &mut World, party: &Party, vehicles: &[Entity]) {
    for &vehicle in vehicles {
        let men = match party.drivable.is_empty() {
            true => aboard(world, party, vehicle).collect(),
            false => riders_in(world, party, vehicle),
        };
        put_down(world, &men, vehicle);
    }
}

pub(crate) fn put_down(world: &mut World, men: &[Entity], vehicle: Entity) {
    if !men.is_empty() && is_stopped(world, vehicle) {
        climb_down(world, men, vehicle);
        let who = world.label_of(vehicle).to_owned();
        world.record(Event::TeamDismounted { who, team: TEAM, size: men.len() });
    }
}

/// Those on foot whose own vehicle can take them, each with that vehicle.
pub(crate) fn outside(world: &World, party: &Party) -> Vec<(Entity, Entity)> {
    let own = |man| Some((man, world.get::<CrewOf>(world.get::<MemberOf>(man)?.0)?.0));
    let can_board = |&(_, vehicle): &(Entity, Entity)| {
        party.drivable.contains(&vehicle) && free_seat(world, vehicle).is_some()
    };
    party.on_foot(world).into_iter().filter_map(own).filter(can_board).collect()
}

pub(crate) fn call_back(world: &mut World, men: &[(Entity, Entity)]) {
    for &(man, vehicle) in men {
        let to = tailgate(world, vehicle).0;
        let pace = match locate(world, man).is_some_and(|(at, _)| at.distance(to) < RUN_M) {
            true => world.resource::<InfantryRules>().speed,
            false => world.resource::<FieldRules>().patrol_speed,
        };
        walk_up_to(world, man, to, pace);
    }
}

/// Seats the riders of each vehicle that they have all come back to.
pub(crate) fn get_riders_in(world: &mut World, party: &Party) {
    let outside = outside(world, party);
    for &vehicle in &party.drivable {
        let men: Vec<_> = outside.iter().filter(|it| it.1 == vehicle).map(|it| it.0).collect();
        let are_back = men.iter().all(|&man| is_at_tailgate(world, man, vehicle));
        if men.is_empty() || !are_back || !is_stopped(world, vehicle) {
            continue;
        }
        for &man in &men {
            halt(world, man);
            let own = world.entity_mut(man).take::<Dismounted>().map(|left| left.0);
            let own = own.filter(|&own| occupant(world, vehicle, own).is_none());
            if let Some(place) = own.or_else(|| free_seat(world, vehicle)) {
                seat(world, man, vehicle, place);
            }
        }
        man_guns(world, vehicle);
        let who = world.label_of(vehicle).to_owned();
        world.record(Event::TeamReboarded { who, team: TEAM, size: men.len() });
    }
}

pub(crate) fn is_clear_of_roads(world: &World, at: Vec2) -> bool {
    let Ground(map) = world.resource();
    let is_paved = |at: Vec2| map.surface_below(map.on_top(at) + Vec3::Y).paved;
    !rings(at, &[VERGE_M]).chain([at]).any(is_paved)
}

/// The nearest spots off the road, nearest first.
pub(crate) fn roadside(world: &World, near: Vec2, count: usize) -> Vec<Vec2> {
    let Ground(map) = world.resource();
    let cost =
        |at: Vec2| at.distance(near) + CLIMB_COST * (map.on_top(at).y - map.on_top(near).y).abs();
    let clear: Vec<_> =
        rings(near, &ROADSIDE_RINGS_M).filter(|&at| is_clear_of_roads(world, at)).collect();
    let mut chosen: Vec<Vec2> = Vec::new();
    for _ in 0..count {
        let is_free = |at: &Vec2| chosen.iter().all(|taken| taken.distance(*at) >= ELBOW_ROOM_M);
        let best = cheapest(world, clear.iter().copied().filter(is_free), cost);
        chosen.extend(best);
    }
    chosen
}

/// Sends those who are on a road or at its edge to the roadside near a point.
pub(crate) fn clear_the_road(world: &mut World, party: &Party, near: Vec2) {
    let mut men = party.on_foot(world);
    men.retain(|&man| locate(world, man).is_some_and(|(at, _)| !is_clear_of_roads(world, at.xz())));
    let speed = world.resource::<InfantryRules>().speed;
    for (&man, at) in men.iter().zip(roadside(world, near, men.len())) {
        walk_to(world, man, at, speed);
    }
}
