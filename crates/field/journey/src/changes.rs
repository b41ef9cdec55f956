//! Notes when crews or vehicles change, so that orders need not be gone over on other ticks.
//!
//! Going over them when nothing has changed does nothing, so this is no state: a loaded save simply
//! starts with everything changed.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_driving::{Driver, InColumn};
use dragnet_forces::{Dismounted, MemberOf, PlayerControlled, Seat};
use dragnet_physics::Condition;
use dragnet_view::Life;

use crate::order::Stand;

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Changes::ALL);
    app.add_observer(note::<Insert>).add_observer(note::<Remove>);
}

/// What has yet to be done about the last change.
#[derive(Resource)]
pub struct Changes {
    pub(crate) to_review: bool,
    pub(crate) to_brief: bool,
}

impl Changes {
    const ALL: Self = Self { to_review: true, to_brief: true };
}

/// All that a release or a briefing depends on, beside the order itself and a driverless vehicle's speed.
type Watched =
    (Life, Condition, MemberOf, Seat, PlayerControlled, Dismounted, InColumn, Driver, Stand);

/// A run condition, which holds until [`OrderSystems::Review`](dragnet_core::OrderSystems::Review) is over.
pub fn is_review_due(changes: Res<Changes>) -> bool {
    changes.to_review
}

fn note<E: Event>(_: On<E, Watched>, mut changes: ResMut<Changes>) {
    *changes = Changes::ALL;
}
