//! What harms people and vehicles, and what mends them. A wreck stays in the world.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Checker, Clock, GameEvent, Label, Log, RegisterState, Seconds, Sense, StableId, TickSystems,
    Ticks,
};
use dragnet_physics::Condition;
use dragnet_view::Life;
use serde::{Deserialize, Serialize};

use crate::components::{Boarding, Health, Protected};
use crate::people::{health_of, is_active, is_at_large};
use crate::posture::get_down;
use crate::roster::{Forces, Roster};
use crate::vehicles::occupants_of;

/// The health at which a vehicle can no longer drive.
const IMMOBILE_AT: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Fainted>("fainted");
    app.add_observer(wound).add_observer(kill).add_observer(capture).add_observer(revive);
    app.add_observer(knock_out);
    app.add_observer(wear_down).add_observer(immobilise).add_observer(destroy).add_observer(mend);
    app.add_systems(Sense, wake.in_set(TickSystems::People).before(get_down));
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

/// When he comes round.
#[derive(Component, Serialize, Deserialize)]
struct Fainted(Ticks);

/// Takes a share of a person's health.
#[derive(Event)]
pub struct Wound {
    pub person: Entity,
    pub damage: f32,
    pub by: Option<Entity>,
}

/// Leaves someone unconscious for a while, and no worse.
#[derive(Event)]
pub struct KnockOut(pub Entity);

/// Someone has woken by himself, after being unconscious since some time.
#[derive(Event)]
pub struct CameRound(pub Entity, pub Ticks);

#[derive(Event)]
pub struct Kill(pub Entity);

#[derive(Event)]
pub struct Capture(pub Entity);

/// Puts someone back on his feet and at large, with at least so much health.
#[derive(Event)]
pub struct Revive(pub Entity, pub f32);

/// Takes a share of a vehicle's health.
#[derive(Event)]
pub struct WearDown(pub Entity, pub f32);

#[derive(Event)]
pub struct Immobilise(pub Entity);

/// It kills those inside.
#[derive(Event)]
pub struct Destroy(pub Entity);

/// Gives a person or a vehicle a share of health. With enough, he comes round, or it drives again.
#[derive(Event)]
pub struct Mend(pub Entity, pub f32);

/// `None` for what is protected.
fn weaken(roster: &Roster, entity: Entity, share: f32, commands: &mut Commands) -> Option<f32> {
    (!roster.has::<Protected>(entity)).then(|| {
        let health = (health_of(roster, entity) - share).max(0.0);
        commands.entity(entity).insert(Health(health));
        health
    })
}

fn wound(intent: On<Wound>, (roster, rules): (Roster, Res<WoundRules>), mut commands: Commands) {
    let Wound { person, damage, by } = *intent;
    let Some(health) = weaken(&roster, person, damage, &mut commands) else { return };
    let name = |entity| roster.name(entity).to_owned();
    commands.trigger(GameEvent::PersonWounded { who: name(person), by: by.map(name), health });
    if health <= 0.0 {
        commands.trigger(Kill(person));
    } else if health < rules.faint_below {
        commands.trigger(KnockOut(person));
    }
}

fn knock_out(
    intent: On<KnockOut>,
    (roster, rules, clock): (Roster, Res<WoundRules>, Res<Clock>),
    mut commands: Commands,
) {
    let KnockOut(person) = *intent;
    if is_active(&roster, person) && !roster.has::<Protected>(person) {
        let fainted = Fainted(clock.now() + rules.faint_time.ticks());
        commands.entity(person).insert((Life::Unconscious, fainted)).remove::<Boarding>();
        commands.trigger(GameEvent::PersonFainted { who: roster.name(person).to_owned() });
    }
}

fn kill(intent: On<Kill>, roster: Roster, mut commands: Commands) {
    let Kill(person) = *intent;
    let can_die = roster.read(person).is_some_and(|it| !matches!(it, Life::Dead | Life::Escaped));
    if can_die && !roster.has::<Protected>(person) {
        commands.entity(person).insert(Life::Dead).remove::<Boarding>();
        commands.trigger(GameEvent::PersonKilled { who: roster.name(person).to_owned() });
    }
}

fn capture(intent: On<Capture>, roster: Roster, mut commands: Commands) {
    let Capture(person) = *intent;
    if is_at_large(&roster, person) && !roster.has::<Protected>(person) {
        commands.entity(person).insert(Life::Captured).remove::<Boarding>();
        commands.trigger(GameEvent::PersonCaptured { who: roster.name(person).to_owned() });
    }
}

fn revive(intent: On<Revive>, roster: Roster, mut commands: Commands) {
    let Revive(person, least_health) = *intent;
    let health = Health(health_of(&roster, person).max(least_health));
    commands.entity(person).remove::<Fainted>().insert((health, Life::Active));
}

fn wear_down(intent: On<WearDown>, roster: Roster, mut commands: Commands) {
    let WearDown(vehicle, share) = *intent;
    match weaken(&roster, vehicle, share, &mut commands) {
        Some(..=0.0) => commands.trigger(Destroy(vehicle)),
        Some(..=IMMOBILE_AT) => commands.trigger(Immobilise(vehicle)),
        _ => {}
    }
}

fn immobilise(intent: On<Immobilise>, roster: Roster, mut commands: Commands) {
    let Immobilise(vehicle) = *intent;
    if roster.read(vehicle) == Some(&Condition::Sound) {
        commands.entity(vehicle).insert(Condition::Immobilised);
        commands.trigger(GameEvent::VehicleImmobilised { who: roster.name(vehicle).to_owned() });
    }
}

fn destroy(intent: On<Destroy>, roster: Roster, mut commands: Commands) {
    let Destroy(vehicle) = *intent;
    if roster.read::<Condition>(vehicle).is_some_and(|&it| it != Condition::Destroyed) {
        commands.entity(vehicle).insert(Condition::Destroyed);
        commands.trigger(GameEvent::VehicleDestroyed { who: roster.name(vehicle).to_owned() });
    }
    for person in roster.sorted(occupants_of(&roster, vehicle)) {
        commands.trigger(Kill(person));
    }
}

fn mend(intent: On<Mend>, roster: Roster, rules: Res<WoundRules>, mut commands: Commands) {
    let Mend(entity, share) = *intent;
    let (who, health) =
        (roster.name(entity).to_owned(), (health_of(&roster, entity) + share).min(1.0));
    commands.entity(entity).insert(Health(health));
    if let Some(&life) = roster.read::<Life>(entity) {
        commands.trigger(GameEvent::PersonHealed { who: who.clone(), health });
        if health >= rules.faint_below && life == Life::Unconscious {
            commands.trigger(Revive(entity, health));
            commands.trigger(GameEvent::PersonWoke { who });
        }
    } else {
        commands.trigger(GameEvent::VehicleRepaired { who, health });
        if health > IMMOBILE_AT && roster.read(entity) == Some(&Condition::Immobilised) {
            commands.entity(entity).insert(Condition::Sound);
        }
    }
}

fn wake(
    people: Query<(&StableId, Entity, &Fainted, &Life, &Label)>,
    rules: Res<WoundRules>,
    mut commands: Commands,
    mut log: Log,
) {
    let mut due: Vec<_> = people.iter().filter(|found| found.2.0 <= log.now()).collect();
    due.sort_by_key(|found| found.0);
    for (_, person, &Fainted(until), &life, Label(name)) in due {
        commands.entity(person).remove::<Fainted>();
        if life == Life::Unconscious {
            commands.entity(person).insert(Life::Active);
            log.record(GameEvent::PersonWoke { who: name.clone() });
            commands.trigger(CameRound(person, until - rules.faint_time.ticks()));
        }
    }
}
