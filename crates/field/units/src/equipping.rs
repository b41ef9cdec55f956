//! Gives each of a unit's groups a radio, and has it keep watch.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, Sense, StableId};
use dragnet_forces::Group;
use dragnet_perception::{Cadence, Lookout};
use dragnet_radio::Station;

use crate::looks::Looks;
use crate::reporting::Reporter;
use crate::unit::InUnit;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(equip).add_systems(Sense, equip_new_groups.in_set(FieldSystems::Note));
}

#[derive(Event)]
pub(crate) struct Equip {
    pub group: Entity,
    /// The only one who can carry its radio. With none, any member can.
    pub operator: Option<StableId>,
}

fn equip_new_groups(
    groups: Query<Entity, (With<InUnit>, Without<Station>)>,
    mut commands: Commands,
) {
    groups.iter().for_each(|group| commands.trigger(Equip { group, operator: None }));
}

fn equip(intent: On<Equip>, groups: Query<(&StableId, &Group)>, mut commands: Commands) {
    let Ok((id, Group { name, .. })) = groups.get(intent.group) else { return };
    let station =
        Station::new(groups.iter().filter(|it| it.0 < id).count() as u64, intent.operator);
    let watch = (Cadence::of(name), Looks::default(), Lookout::default());
    commands.entity(intent.group).insert((station, watch, Reporter::default()));
}
