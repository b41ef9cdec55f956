//! Notes where a unit's vehicles have found the way closed, so that their next plan goes another way.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::Reason;
use glam::Vec3;

use crate::journeys::Journeys;
use crate::land::Atlas;
use crate::order::Closures;
use crate::plan::Standing;
use crate::release::EndOrder;

/// A vehicle that gets no further is taken to have met something this far ahead.
const STALLED_AT_M: f32 = 14.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(give_up_stalled).add_observer(forget_closures);
}

/// Gives up the orders of vehicles that get no further. The way is closed ahead of the foremost.
#[derive(Event)]
pub struct GiveUpStalled(pub Vec<Entity>);

/// For a vehicle whose unit has another goal.
#[derive(Event)]
pub struct ForgetClosures(pub Entity);

pub(crate) fn note_closures(
    journeys: &Journeys,
    vehicle: Entity,
    found: &[Vec3],
    commands: &mut Commands,
) {
    commands.entity(vehicle).insert(Closures([journeys.closures_of(vehicle), found].concat()));
}

fn forget_closures(intent: On<ForgetClosures>, mut commands: Commands) {
    commands.entity(intent.0).remove::<Closures>();
}

fn give_up_stalled(
    intent: On<GiveUpStalled>,
    journeys: Journeys,
    atlas: Atlas,
    mut commands: Commands,
) {
    let stalled: Vec<_> =
        intent.0.iter().copied().filter(|&it| journeys.metres_left(it).is_some()).collect();
    for standing in Standing::columns(atlas.land(), &journeys, &stalled) {
        let at = standing.course.road_point(standing.front() + STALLED_AT_M).at;
        note_closures(&journeys, standing.vehicles[0].vehicle, &[at], &mut commands);
    }
    for (order, _) in stalled.into_iter().filter_map(|it| journeys.order_for(it)) {
        commands.trigger(EndOrder(order, Err(Reason::NoPath.because("it got no further"))));
    }
}
