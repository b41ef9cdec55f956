//! How someone on foot holds himself, where he looks, and how much he stands out.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, RegisterState, Sense, SimWorld, TickSystems, Ticks};
use dragnet_view::Stance;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{FieldRules, Forces, OnFoot};

/// Getting down takes this long. Otherwise a runner could be prone for just the tick of each glance.
const GETTING_DOWN: Ticks = Ticks(30);

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Posture>("posture").register_state::<Gaze>("gaze");
    app.register_state::<Conspicuity>("conspicuity");
    app.add_systems(Sense, get_down.after(crate::seats::take_seats).in_set(TickSystems::People));
}

/// On someone on foot who is not standing, or is on his way down.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Posture {
    shown: Stance,
    pub wanted: Stance,
    due: Ticks,
}

/// On a soldier on foot who looks another way than he stands or walks.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Gaze(pub Vec2);

/// On a person on foot or a vehicle: how much it stands out, where that is not 1.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Conspicuity(pub f32);

impl Posture {
    /// The most that someone can make of a pace.
    pub fn limit(posture: Option<&Self>, pace: f32, rules: &FieldRules) -> f32 {
        rules.limit_pace(Self::wanted_by(posture), pace)
    }

    pub fn wanted_by(posture: Option<&Self>) -> Stance {
        posture.map_or(Stance::Standing, |it| it.wanted)
    }
}

/// `None` for anyone who is not on foot.
pub fn stance_of(forces: &impl Forces, person: Entity) -> Option<Stance> {
    forces.read::<OnFoot>(person)?;
    Some(forces.read::<Posture>(person).map_or(Stance::Standing, |it| it.shown))
}

/// The way that someone on foot looks.
pub fn gaze_of(forces: &impl Forces, person: Entity) -> Option<Vec2> {
    let heading = forces.read::<OnFoot>(person)?.heading;
    Some(forces.read::<Gaze>(person).map_or(heading, |gaze| gaze.0))
}

/// He rises at once, and is slow from the moment that he starts to get down. A rider takes none.
pub fn take_stance(world: &mut World, person: Entity, wanted: Stance) {
    let Some(shown) = stance_of(world, person) else { return };
    if wanted == Stance::Standing {
        world.entity_mut(person).remove::<Posture>();
    } else if world.get::<Posture>(person).is_none_or(|it| it.wanted != wanted) {
        let due = world.now() + GETTING_DOWN;
        world.entity_mut(person).insert(Posture { shown: shown.min(wanted), wanted, due });
    }
}

fn get_down(mut people: Query<&mut Posture>, clock: Res<Clock>) {
    for mut posture in people.iter_mut().filter(|it| it.shown != it.wanted && it.due <= clock.now())
    {
        posture.shown = posture.wanted;
    }
}
