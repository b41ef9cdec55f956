//! A crew fights an escapee who has got in among them, hand to hand.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, InOrder, Sense, SimWorld, StableId, TICKS_PER_SECOND};
use dragnet_forces::{
    Arms, Occupants, PlayerControlled, SeatedIn, capture, is_active, is_at_large, is_escapee,
    is_serving, spend_round, wound,
};
use dragnet_movement::Boarded;
use dragnet_perception::make_shot_sound;

use crate::trigger::work_triggers;

/// The share of his health that each of the crew takes in a second.
const BLOW: f32 = 0.15;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Sense, struggle.after(work_triggers).in_set(FieldSystems::Fire));
    app.add_observer(strike_at_once);
}

type Intruders<'a> = QueryState<(&'a StableId, Entity, &'a SeatedIn), With<PlayerControlled>>;

/// Each second an armed man shoots one of them, and the rest strike him. Once he is down they take him.
fn struggle(world: &mut World, riders: &mut Intruders) {
    if !world.now().0.is_multiple_of(TICKS_PER_SECOND) {
        return;
    }
    let all = riders.iter(world).in_order_of(|it| it.0).map(|(_, man, seated)| (man, seated.0));
    let intruders = all.filter(|it| is_escapee(world, it.0) && is_at_large(world, it.0));
    for (intruder, vehicle) in intruders.collect::<Vec<_>>() {
        let crew = crew_in(world, vehicle);
        let Some(&nearest) = crew.first() else { continue };
        if !is_active(world, intruder) {
            capture(world, intruder);
            continue;
        }
        let weapon = Arms::of(world, intruder).map(|it| (it.weapon.damage, it.weapon.loudness));
        if let Some((damage, loudness)) = weapon.filter(|_| spend_round(world, intruder, false)) {
            make_shot_sound(world, intruder, loudness);
            wound(world, nearest, damage, intruder);
        }
        strike(world, intruder, vehicle);
    }
}

/// Otherwise he could hop out and in between the blows, and never be touched.
fn strike_at_once(boarded: On<Boarded>, mut commands: Commands) {
    let Boarded { person, vehicle } = *boarded;
    commands.queue(move |world: &mut World| strike(world, person, vehicle));
}

fn strike(world: &mut World, intruder: Entity, vehicle: Entity) {
    for man in crew_in(world, vehicle) {
        if is_active(world, intruder) {
            wound(world, intruder, BLOW, man);
        }
    }
}

fn crew_in(world: &World, vehicle: Entity) -> Vec<Entity> {
    let mut crew: Vec<_> =
        world.related::<Occupants>(vehicle).filter(|&it| is_serving(world, it)).collect();
    crew.sort_by_key(|&it| world.id_of(it));
    crew
}
