//! What hits do to people and to vehicles.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Checker, Event, Label, Log, RegisterState, Rounded, Seconds, Sense, SimWorld, StableId,
    TickSystems, Ticks,
};
use dragnet_physics::Condition;
use dragnet_view::Life;
use serde::{Deserialize, Serialize};

use crate::people::change_life;
use crate::{Protected, destroy, immobilise, kill, kind_of};

/// The health at which a vehicle can no longer drive.
const IMMOBILE_AT: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Health>("health").register_state::<Fainted>("fainted");
    app.add_systems(Sense, wake.in_set(TickSystems::People).before(crate::seats::take_seats));
}

#[derive(Resource, Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WoundRules {
    pub faint_below: f32,
    pub faint_time: Seconds,
}

impl WoundRules {
    pub fn check(&self, checker: &mut Checker) {
        checker.range("faint_below", self.faint_below, 0.0..=1.0);
        checker.range("faint_time", self.faint_time.0, 1.0..=86_400.0);
    }
}

/// On a person or a vehicle that has been hit: from 1 down to 0.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
struct Health(f32);

/// When he comes round.
#[derive(Component, Serialize, Deserialize)]
struct Fainted(Ticks);

pub fn health_of(world: &World, entity: Entity) -> f32 {
    world.get::<Health>(entity).map_or(1.0, |health| health.0)
}

/// `None` for what is protected.
fn weaken(world: &mut World, entity: Entity, share: f32) -> Option<f32> {
    world.get::<Protected>(entity).is_none().then(|| {
        let health = (health_of(world, entity) - share).max(0.0);
        world.entity_mut(entity).insert(Health(health));
        health
    })
}

pub fn wound(world: &mut World, person: Entity, damage: f32, by: impl Into<Option<Entity>>) {
    let Some(health) = weaken(world, person, damage) else { return };
    let name = |entity| world.label_of(entity).to_owned();
    let (who, by) = (name(person), by.into().map(name));
    world.record(Event::PersonWounded { who, by, health: Rounded(health) });
    let rules = *world.resource::<WoundRules>();
    if health <= 0.0 {
        kill(world, person);
    } else if health < rules.faint_below && world.get(person) == Some(&Life::Active) {
        change_life(world, person, Life::Unconscious, |who| Event::PersonFainted { who });
        let wakes = world.now() + rules.faint_time.ticks();
        world.entity_mut(person).insert(Fainted(wakes));
    }
}

/// Puts someone back on his feet and at large, with at least so much health.
pub fn revive(world: &mut World, person: Entity, least_health: f32) {
    let health = Health(health_of(world, person).max(least_health));
    world.entity_mut(person).remove::<Fainted>().insert((health, Life::Active));
}

fn strengthen(world: &mut World, entity: Entity, share: f32) -> (String, f32) {
    let health = (health_of(world, entity) + share).min(1.0);
    world.entity_mut(entity).insert(Health(health));
    (world.label_of(entity).to_owned(), health)
}

/// Someone who is unconscious comes round once he has the health for it.
pub fn heal(world: &mut World, person: Entity, share: f32) {
    let (who, health) = strengthen(world, person, share);
    world.record(Event::PersonHealed { who: who.clone(), health: Rounded(health) });
    let is_well = health >= world.resource::<WoundRules>().faint_below;
    if is_well && world.get(person) == Some(&Life::Unconscious) {
        revive(world, person, health);
        world.record(Event::PersonWoke { who });
    }
}

/// One that is immobilised can drive again once it has the health for it.
pub fn repair(world: &mut World, vehicle: Entity, share: f32) {
    let (who, health) = strengthen(world, vehicle, share);
    world.record(Event::VehicleRepaired { who, health: Rounded(health) });
    if health > IMMOBILE_AT && world.get(vehicle) == Some(&Condition::Immobilised) {
        world.entity_mut(vehicle).insert(Condition::Sound);
    }
}

/// By a round that its hull does not stop.
pub fn damage_vehicle(world: &mut World, vehicle: Entity, damage: f32) {
    if let Some(toughness) = kind_of(world, vehicle).map(|kind| kind.toughness) {
        wear_down(world, vehicle, damage / toughness);
    }
}

/// Takes a share of a vehicle's health.
pub fn wear_down(world: &mut World, vehicle: Entity, share: f32) {
    match weaken(world, vehicle, share) {
        Some(..=0.0) => _ = destroy(world, vehicle),
        Some(..=IMMOBILE_AT) => _ = immobilise(world, vehicle),
        _ => {}
    }
}

fn wake(
    people: Query<(&StableId, Entity, &Fainted, &Life, &Label)>,
    mut commands: Commands,
    mut log: Log,
) {
    let mut due: Vec<_> = people.iter().filter(|found| found.2.0 <= log.now()).collect();
    due.sort_by_key(|found| found.0);
    for (_, person, _, &life, Label(name)) in due {
        commands.entity(person).remove::<Fainted>();
        if life == Life::Unconscious {
            commands.entity(person).insert(Life::Active);
            log.record(Event::PersonWoke { who: name.clone() });
        }
    }
}
