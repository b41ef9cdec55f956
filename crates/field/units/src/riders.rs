//! Gets a unit's riders out of its vehicles, and in again.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_combat::FireMasked;
use dragnet_forces::{
    Arms, CrewOf, Dismounted, Forces, InfantryRules, MemberOf, carrier_of, free_seat, locate,
    seat_spec,
};
use dragnet_movement::{Walk, tailgate};

use crate::dismounting::{dismount, remount};
use crate::party::Party;
use crate::turn::Turn;

const TEAM: &str = "riders";
/// They run to their vehicle from within this.
const RUN_M: f32 = 100.0;
pub(super) fn plugin(app: &mut App) {
    app.add_observer(step_aside);
}

/// A patrol keeps its place, but a rider is free to move.
fn step_aside(
    masked: On<FireMasked>,
    riders: Query<&Dismounted>,
    rules: Res<InfantryRules>,
    mut commands: Commands,
) {
    if riders.contains(masked.shooter) {
        commands.trigger(Walk::to(masked.shooter, masked.clear_at, rules.speed));
    }
}

pub(crate) fn riders_in(party: &Party, vehicle: Entity) -> Vec<Entity> {
    let roster = party.roster();
    let is_rider = |&man: &Entity| {
        seat_spec(roster, man).is_some_and(|seat| !seat.is_crews())
            && Arms::of(roster, man).is_some()
    };
    aboard(party, vehicle).filter(is_rider).collect()
}

fn aboard(party: &Party, vehicle: Entity) -> impl Iterator<Item = Entity> {
    party.people.iter().copied().filter(move |&man| carrier_of(party.roster(), man) == vehicle)
}

/// Out of those of some vehicles that stand. With nothing left to drive, the crews get out too.
pub(crate) fn get_riders_out(turn: &mut Turn, vehicles: Vec<Entity>) {
    for vehicle in vehicles {
        let men = match turn.party.drivable.is_empty() {
            true => aboard(&turn.party, vehicle).collect(),
            false => riders_in(&turn.party, vehicle),
        };
        put_down(turn, men, vehicle);
    }
}

pub(crate) fn put_down(Turn { party, intents, .. }: &mut Turn, men: Vec<Entity>, vehicle: Entity) {
    if !men.is_empty() && dismount(party.roster(), vehicle, &[(TEAM, &men)], intents) {
        party.on_foot = party.roster().sorted(party.on_foot.iter().copied().chain(men));
    }
}

/// Those on foot whose own vehicle can take them, each with that vehicle.
pub(crate) fn outside(party: &Party) -> Vec<(Entity, Entity)> {
    let roster = party.roster();
    let own = |&man| Some((man, roster.read::<CrewOf>(roster.read::<MemberOf>(man)?.0)?.0));
    let can_board = |&(_, vehicle): &(Entity, Entity)| {
        party.drivable.contains(&vehicle) && free_seat(roster, vehicle).is_some()
    };
    party.on_foot.iter().filter_map(own).filter(can_board).collect()
}

pub(crate) fn call_back(Turn { party, terrain, intents, .. }: &mut Turn, men: &[(Entity, Entity)]) {
    for &(man, vehicle) in men {
        let to = tailgate(party.roster(), vehicle).0;
        let is_near = locate(party.roster(), man).is_some_and(|(at, _)| at.distance(to) < RUN_M);
        intents.push(Walk::up_to(
            man,
            to,
            if is_near { terrain.infantry.speed } else { terrain.field.patrol_speed },
        ));
    }
}

/// Seats the riders of each vehicle that they have all come back to.
pub(crate) fn get_riders_in(Turn { party, terrain, intents, .. }: &mut Turn) {
    let outside = outside(party);
    for &vehicle in &party.drivable {
        let men: Vec<_> = outside.iter().filter(|it| it.1 == vehicle).map(|it| it.0).collect();
        if !men.is_empty() {
            remount(
                (party.roster(), terrain.footpaths.solids()),
                vehicle,
                &[(TEAM, &men)],
                intents,
            );
        }
    }
}
