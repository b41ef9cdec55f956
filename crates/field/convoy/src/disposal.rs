//! Hands a convoy that has ended, and is unloaded, to HQ.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, InOrder, Sense, StableId};
use dragnet_journey::{Orders, VehicleOrder};
use dragnet_perception::is_glance_tick;
use dragnet_units::{Assigned, EndAssignment, UnitRules};

use crate::convoy::Convoy;
use crate::unloading::Unloading;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Sense, hand_over.run_if(is_glance_tick).in_set(FieldSystems::Enlist));
}

type Idle = (With<Convoy>, With<Assigned>, Without<Unloading>);

fn hand_over(
    convoys: Query<(&StableId, Entity, &Orders), Idle>,
    orders: Query<&VehicleOrder>,
    rules: Res<UnitRules>,
    mut commands: Commands,
) {
    for (_, convoy, own) in convoys.iter().in_order_of(|it| it.0) {
        let has_ended = || orders.iter_many(own.iter()).all(|order| order.state.has_ended());
        if rules.borrow_convoys && has_ended() {
            commands.trigger(EndAssignment(convoy));
        }
    }
}
