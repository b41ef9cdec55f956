//! An escapee gives up. Nobody fires at him for as long as he keeps still.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_combat::{Attacking, Engaging};
use dragnet_core::{Clock, FieldSystems, GameEvent, RegisterState, Seconds, Sense, Ticks};
use dragnet_forces::{Forces, OnFoot, Roster, Surrendered, TakeStance, is_active};
use dragnet_movement::{Halt, Working};
use dragnet_view::Stance;
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use crate::takedown::{Grappling, miss_comrades};

/// He has changed his mind once he is this far from where he gave up.
const LEEWAY_M: f32 = 1.0;
/// Otherwise he could spoil their aim at every step.
const DISTRUST: Seconds = Seconds(120.0);

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Distrusted>("distrusted").add_observer(give_up);
    app.add_systems(Sense, end_surrenders.after(miss_comrades).in_set(FieldSystems::Grapple));
}

/// On an escapee who gave up and changed his mind. He cannot do so again until then.
#[derive(Component, Serialize, Deserialize)]
pub struct Distrusted(pub Ticks);

/// For an escapee on foot.
#[derive(Event)]
pub struct GiveUp(pub Entity);

fn give_up(intent: On<GiveUp>, roster: Roster, mut commands: Commands) {
    let GiveUp(person) = *intent;
    let Some(body) = roster.read::<OnFoot>(person).filter(|_| !roster.has::<Surrendered>(person))
    else {
        return;
    };
    commands.trigger(Halt(person));
    commands.trigger(TakeStance(person, Stance::Standing));
    commands
        .entity(person)
        .remove::<(Engaging, Attacking, Working)>()
        .insert(Surrendered(body.at.xz()));
    commands.trigger(GameEvent::PersonSurrendered { who: roster.name(person).to_owned() });
}

type Busy = Or<(With<Engaging>, With<Grappling>, With<Working>)>;

fn end_surrenders(
    people: Populated<(Entity, &Surrendered)>,
    (roster, busy): (Roster, Query<(), Busy>),
    clock: Res<Clock>,
    mut commands: Commands,
) {
    for (person, &Surrendered(spot)) in &people {
        let is_still =
            roster.read::<OnFoot>(person).is_some_and(|it| it.at.xz().distance(spot) <= LEEWAY_M);
        if !is_active(&roster, person) {
            commands.entity(person).remove::<Surrendered>();
        } else if !is_still || busy.contains(person) {
            let distrusted = Distrusted(clock.now() + DISTRUST.ticks());
            commands.entity(person).remove::<Surrendered>().insert(distrusted);
        }
    }
}
