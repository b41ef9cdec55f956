//! HQ's own groups, as their reports describe them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{Label, RegisterState, SimWorld, Ticks};
use dragnet_signals::{Duty, Status};
use serde::{Deserialize, Serialize};

use crate::SearchRules;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Unit>("unit").register_state::<Attended>("attended");
}

/// The newest status that a group has got through. Its label is the group's name.
#[derive(Component, Debug, Serialize, Deserialize)]
pub(crate) struct Unit(pub Status);

impl Unit {
    pub fn is_heard(&self, now: Ticks, rules: &SearchRules) -> bool {
        self.0.strength > 0 && now - self.0.time <= rules.silence.ticks()
    }
}

/// On a unit that may need an order. One that is not held, and has no contact, needs none until
/// another status or a sighting near it comes in.
#[derive(Component, Serialize, Deserialize)]
pub(crate) struct Attended;

pub(crate) fn note_status(world: &mut World, name: &str, status: &Status) {
    // A convoy that has ended reports as one unit, and its crews must not be counted beside it.
    if let Duty::Unit { is_motorised: true, .. } = status.duty {
        let is_its_crew = |unit: &Unit| matches!(&unit.0.duty, Duty::Crew { address, .. } if address.source == name);
        let crews: Vec<_> = world.each_that::<Unit>(is_its_crew).map(|it| it.0).collect();
        crews.into_iter().for_each(|crew| _ = world.despawn(crew));
    }
    let unit = world.labelled(name).unwrap_or_else(|| world.spawn_with_id(Label(name.to_owned())));
    if world.get::<Unit>(unit).is_none_or(|known| known.0.time <= status.time) {
        world
            .entity_mut(unit)
            .insert((Unit(Status { looks: Vec::new(), ..status.clone() }), Attended));
    }
}
