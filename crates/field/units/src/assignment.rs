//! Hands a unit that another plugin has led over to orders.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal};
use dragnet_forces::ManGuns;
use dragnet_journey::Journeys;
use dragnet_radio::{HQ, Station};

use crate::equipping::Equip;
use crate::rules::UnitRules;
use crate::unit::{Assigned, Unit, vehicles_of};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(end_assignment);
}

/// Has an [`Assigned`] unit report and take orders as one, unless it is under way or its name is taken.
#[derive(Event)]
pub struct EndAssignment(pub Entity);

pub(crate) fn check_can_go(journeys: &Journeys, entity: Entity, name: &str) -> Result<(), Refusal> {
    if journeys.is_under_way(entity) {
        Err(Reason::Unable.because(format!("convoy {name:?} is under way; `Stop` it first")))
    } else if journeys.roster.group(name).is_some() || name == HQ {
        Err(Reason::NameTaken.because(format!("something else has the name {name:?}")))
    } else {
        Ok(())
    }
}

fn end_assignment(
    intent: On<EndAssignment>,
    mut units: Query<&mut Unit, With<Assigned>>,
    stations: Query<(), With<Station>>,
    (journeys, rules): (Journeys, Res<UnitRules>),
    mut commands: Commands,
) {
    let Ok(mut unit) = units.get_mut(intent.0) else { return };
    if check_can_go(&journeys, intent.0, &unit.name).is_ok() {
        for group in unit.groups_in(&journeys.roster) {
            if !stations.contains(group) {
                commands.trigger(Equip { group, operator: None });
            }
            let call_sign = Some(unit.name.clone());
            commands.entity(group).entry::<Station>().and_modify(|mut it| it.call_sign = call_sign);
        }
        vehicles_of(&journeys.roster, &unit)
            .into_iter()
            .for_each(|it| commands.trigger(ManGuns(it)));
        unit.stays = !rules.borrow_convoys;
        commands.entity(intent.0).remove::<Assigned>();
    }
}
