//! HQ's own groups, as their reports describe them.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{Directory, Label, RegisterState, Ticks};
use dragnet_signals::{Duty, Status};
use serde::{Deserialize, Serialize};

use crate::SearchRules;
use crate::schedule::{Incoming, Intake, IntakeSystems};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Unit>("unit").register_state::<Attended>("attended");
    app.add_systems(Intake, note_status.in_set(IntakeSystems::Status));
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

fn note_status(
    incoming: Res<Incoming>,
    units: Query<(Entity, &Unit)>,
    mut directory: ResMut<Directory>,
    mut commands: Commands,
) {
    let (name, Some(status)) = (&incoming.0.from, &incoming.0.status) else { return };
    // A convoy that has ended reports as one unit, and its crews must not be counted beside it.
    let is_motorised = matches!(status.duty, Duty::Unit { is_motorised: true, .. });
    let is_its_crew = |unit: &Unit| is_motorised && convoy_of(&unit.0) == Some(name);
    if is_motorised {
        units.iter().filter(|it| is_its_crew(it.1)).for_each(|it| commands.entity(it.0).despawn());
    }
    let noted = (Unit(Status { looks: Vec::new(), ..status.clone() }), Attended);
    let known = directory.labelled(name).and_then(|unit| units.get(unit).ok());
    match known.filter(|it| !is_its_crew(it.1)) {
        Some((_, Unit(newer))) if newer.time > status.time => {}
        Some((unit, _)) => _ = commands.entity(unit).insert(noted),
        None => _ = commands.spawn((directory.issue(), Label(name.clone()), noted)),
    }
}

/// The name of a crew's convoy.
pub(crate) fn convoy_of(status: &Status) -> Option<&str> {
    match &status.duty {
        Duty::Crew { address, .. } => Some(&address.source),
        Duty::Unit { .. } => None,
    }
}
