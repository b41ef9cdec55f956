//! A crew fights an escapee who has got in among them, hand to hand.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{
    Clock, FieldSystems, InOrder, Sense, SimCommands, StableId, TICKS_PER_SECOND, every,
};
use dragnet_forces::{
    Arms, Capture, Forces, MemberOf, OnFoot, Person, PlayerControlled, Roster, SeatedIn, Side,
    Wound, is_active, is_serving, occupants_of,
};
use dragnet_movement::{Boarded, Footpaths, is_at_tailgate};
use dragnet_perception::{Lookout, MakeSound, Sound};
use dragnet_physics::Motion;
use dragnet_view::Life;

use crate::trigger::work_triggers;

/// The share of his health that each of the crew takes in a second.
const BLOW: f32 = 0.15;
/// Men on foot can reach into a vehicle that is slower than this.
const STANDING_SPEED: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    let system = find_intruders.run_if(every(TICKS_PER_SECOND)).after(work_triggers);
    app.add_systems(Sense, system.in_set(FieldSystems::Fire));
    app.add_observer(struggle)
        .add_observer(strike_at_once)
        .add_observer(strike)
        .add_observer(land_blow);
}

#[derive(Event)]
struct Struggle {
    intruder: Entity,
    vehicle: Entity,
}

/// Each of the crew who is still up strikes him once.
#[derive(Event)]
struct Strike {
    intruder: Entity,
    vehicle: Entity,
}

#[derive(Event)]
struct Blow {
    intruder: Entity,
    by: Entity,
}

fn find_intruders(
    riders: Query<(&StableId, Entity, &SeatedIn, &Side), With<PlayerControlled>>,
    mut commands: Commands,
) {
    let escapees = riders.iter().filter(|it| *it.3 == Side::Escapees);
    for (_, intruder, &SeatedIn(vehicle), _) in escapees.in_order_of(|it| it.0) {
        commands.trigger(Struggle { intruder, vehicle });
    }
}

/// Each second an armed man shoots one of them, and the rest strike him. Once he is down they take him.
fn struggle(turn: On<Struggle>, opponents: Opponents, clock: Res<Clock>, mut commands: Commands) {
    let Struggle { intruder, vehicle } = *turn;
    let roster = &opponents.roster;
    let Some(&nearest) = opponents.of(intruder, vehicle).first() else { return };
    if !is_active(roster, intruder) {
        return commands.trigger(Capture(intruder));
    }
    commands.decide(|intents| {
        if let Some(arms) = Arms::of(roster, intruder)
            && let Some(round) = arms.spend_round()
        {
            intents.push(round);
            intents.extend(
                Sound::of_shot(roster, intruder, arms.weapon.loudness, clock.now()).map(MakeSound),
            );
            intents.push(Wound { person: nearest, damage: arms.weapon.damage, by: Some(intruder) });
        }
        intents.push(Strike { intruder, vehicle });
    });
}

/// Otherwise he could hop out and in between the blows, and never be touched.
fn strike_at_once(boarded: On<Boarded>, mut commands: Commands) {
    commands.trigger(Strike { intruder: boarded.person, vehicle: boarded.vehicle });
}

fn strike(intent: On<Strike>, opponents: Opponents, mut commands: Commands) {
    for by in opponents.of(intent.intruder, intent.vehicle) {
        commands.trigger(Blow { intruder: intent.intruder, by });
    }
}

fn land_blow(blow: On<Blow>, lives: Query<&Life>, mut commands: Commands) {
    if lives.get(blow.intruder) == Ok(&Life::Active) {
        commands.trigger(Wound { person: blow.intruder, damage: BLOW, by: Some(blow.by) });
    }
}

/// Whether he rides beside a soldier in a moving vehicle, so that men outside can neither shoot him nor drag him out.
pub fn is_out_of_reach(roster: &Roster, escapee: Entity) -> bool {
    let vehicle = roster.read::<SeatedIn>(escapee).map(|it| it.0);
    vehicle.is_some_and(|it| carries_a_soldier(roster, it) && !is_standing(roster, it))
}

fn carries_a_soldier(roster: &Roster, vehicle: Entity) -> bool {
    occupants_of(roster, vehicle).any(|it| {
        roster.has::<Person>(it) && is_active(roster, it) && roster.read(it) == Some(&Side::Hq)
    })
}

fn is_standing(roster: &Roster, vehicle: Entity) -> bool {
    roster.read::<Motion>(vehicle).is_some_and(|it| it.velocity.length() < STANDING_SPEED)
}

#[derive(SystemParam)]
struct Opponents<'w, 's> {
    roster: Roster<'w, 's>,
    lookouts: Query<'w, 's, &'static Lookout>,
    footpaths: Res<'w, Footpaths>,
}

impl Opponents<'_, '_> {
    /// The crew. Nobody fires on a vehicle with a soldier in it, so where that one will not fight, those outside do.
    fn of(&self, intruder: Entity, vehicle: Entity) -> Vec<Entity> {
        let roster = &self.roster;
        let crew =
            roster.sorted(occupants_of(roster, vehicle).filter(|&it| is_serving(roster, it)));
        match crew.is_empty() && carries_a_soldier(roster, vehicle) && is_standing(roster, vehicle)
        {
            true => self.reaching_in(intruder, vehicle),
            false => crew,
        }
    }

    fn reaching_in(&self, intruder: Entity, vehicle: Entity) -> Vec<Entity> {
        let roster = &self.roster;
        let knows_of_him = |soldier| {
            let lookout =
                roster.read::<MemberOf>(soldier).and_then(|it| self.lookouts.get(it.0).ok());
            lookout.zip(roster.id(intruder)).is_some_and(|(it, id)| it.has_noticed(id))
        };
        let can_reach = |&soldier: &Entity| {
            roster.has::<Person>(soldier)
                && is_serving(roster, soldier)
                && knows_of_him(soldier)
                && is_at_tailgate(roster, self.footpaths.solids(), soldier, vehicle)
        };
        roster.sorted(roster.all::<OnFoot>().map(|it| it.0).filter(can_reach))
    }
}
