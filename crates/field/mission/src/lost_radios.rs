//! A radio that has been taken is reported by whoever next comes on its operator, or from the guardroom.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{InOrder, RegisterState, Sense, StableId, TICKS_PER_SECOND, every};
use dragnet_forces::{Forces, Roster, is_serving, locate, members_of};
use dragnet_perception::Vision;
use dragnet_radio::{FixedRadios, SendReport, Station, Topic};
use dragnet_signals::{News, Observation};
use glam::Vec3Swizzles;
use serde::{Deserialize, Serialize};

use crate::mission::{GUARDROOM, Mission};
use crate::round::RoundSystems;

/// From this near, a soldier sees that a man's radio is gone, or is told so.
const NEAR_M: f32 = 30.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<LossReported>("loss_reported");
    let system = report_lost_radios.run_if(every(TICKS_PER_SECOND));
    app.add_systems(Sense, system.in_set(RoundSystems::LostRadios));
}

/// On a group whose radio has been taken.
#[derive(Component, Serialize, Deserialize)]
struct LossReported;

fn report_lost_radios(
    stations: Query<(&StableId, Entity, &Station, Has<LossReported>)>,
    (roster, vision, mission): (Roster, Vision, Res<Mission>),
    mut radios: FixedRadios,
    mut commands: Commands,
) {
    let place = |person| Some(locate(&roster, person)?.0.xz());
    let men_of =
        |group| members_of(&roster, group).filter(|&it| is_serving(&roster, it)).filter_map(place);
    let robbed = stations.iter().filter(|it| it.2.taken_from.is_some() && !it.3);
    for (_, group, station, _) in robbed.in_order_of(|it| it.0) {
        let Some(at) = station.taken_from.and_then(|id| place(roster.find(id)?)) else { continue };
        let news = News::RadioLost(Observation { at, time: radios.log.now() });
        let is_there = |&(_, other, radio, _): &(&StableId, Entity, &Station, bool)| {
            men_of(other).any(|it| it.distance(at) <= NEAR_M && vision.sight().are_in_view(it, at))
                && radio.carrier(&roster, other).is_ok()
        };
        if let Some((_, finder, ..)) = stations.iter().filter(is_there).min_by_key(|it| it.0) {
            commands.trigger(SendReport::of(finder, Topic::OtherNews, news));
        } else if let Some(custody) = mission.custody.as_ref().filter(|it| {
            men_of(group).any(|at| it.is_post(at)) && !radios.is_busy(GUARDROOM, &it.name)
        }) {
            radios.send_news((GUARDROOM, &custody.name), custody.centre, news);
        } else {
            continue;
        }
        commands.entity(group).insert(LossReported);
    }
}
