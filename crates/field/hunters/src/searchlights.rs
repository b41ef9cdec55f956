//! The searchlight of a jeep. It is lit after dark, while its unit is on an order or has someone in sight.

use std::f32::consts::TAU;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, InOrder, RandomStreams, Seconds, Sense, StableId, Ticks};
use dragnet_forces::{
    CrewOf, Forces, Hiding, Roster, has_gun, is_serving, kind_of, locate, occupants_of,
};
use dragnet_perception::{GLANCE, Light, Lookout, Vision, is_in_view};
use dragnet_signals::{Aid, Arcs, Look, Order};
use dragnet_units::{NoteLook, Outfit, Workforce};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rand::RngExt;

use crate::rules::LightRules;
use crate::schedule::HuntSystems;

const BEAM_DEGREES: f32 = 36.0;
/// It goes once round in this time, so it dwells on a man for 3 s. It shines from that high above the hull.
const TURN: Seconds = Seconds(30.0);
const MAST_M: f32 = 0.5;
const NOTE_EVERY: Seconds = Seconds(5.0);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Sense, shine.in_set(HuntSystems::Shine));
}

/// Only a vehicle that has a gunner in the open gets one.
pub fn fit_searchlight(world: &mut World, group: Entity) {
    let kind = world.get::<CrewOf>(group).and_then(|it| kind_of(world, it.0));
    let fits = kind.is_some_and(|it| !it.armoured && it.seats.iter().any(|seat| seat.gun));
    if fits && world.resource::<LightRules>().searchlight_range > 0.0 {
        world.entity_mut(group).entry::<Outfit>().or_default().get_mut().0.has_searchlight = true;
    }
}

fn shine(
    groups: Populated<(&StableId, Entity, &Outfit, &CrewOf, &Lookout)>,
    (roster, vision, workforce, lights): (Roster, Vision, Workforce, Query<(), With<Light>>),
    (rules, streams, clock): (Res<LightRules>, Res<RandomStreams>, Res<Clock>),
    mut commands: Commands,
) {
    let (time, range) = (clock.now(), rules.searchlight_range);
    let is_dark = vision.sight().eyesight.weather.is_dark(time.seconds());
    let fitted =
        groups.iter().filter(|it| it.2.0.has_searchlight && (is_dark || lights.contains(it.3.0)));
    for (_, group, _, &CrewOf(vehicle), lookout) in fitted.in_order_of(|it| it.0) {
        let beam = || {
            let is_gunner = |it| has_gun(&roster, it) && is_serving(&roster, it);
            let is_manned = is_dark
                && !roster.has::<Hiding>(vehicle)
                && occupants_of(&roster, vehicle).any(is_gunner);
            let (unit, (foot, _)) =
                is_manned.then(|| workforce.of_group(group).zip(locate(&roster, vehicle)))??;
            let start: f32 = streams.at(roster.name(vehicle), Ticks(0)).random();
            let heading = match (lookout.watched(), unit.order) {
                (Some(at), _) | (_, Some(&Order::Illuminate { at })) => {
                    (at - foot.xz()).normalize_or(Vec2::X)
                }
                _ => unit.is_ordered.then(|| {
                    Vec2::from_angle(TAU * (start + (time.seconds() / TURN.0).fract() as f32))
                })?,
            };
            let at = foot + Vec3::Y * (kind_of(&roster, vehicle)?.chassis.height + MAST_M);
            Some(Light { at, heading, degrees: BEAM_DEGREES, range, brightness: 1.0 })
        };
        let Some(light) = beam() else {
            commands.entity(vehicle).remove::<Light>();
            continue;
        };
        commands.entity(vehicle).insert(light);
        if time.0 % NOTE_EVERY.ticks().0 < GLANCE.0 {
            let arcs = Arcs::of(|it| {
                is_in_view(light.heading, it, 360.0 * (NOTE_EVERY.0 / TURN.0) as f32)
            });
            commands.trigger(NoteLook(
                group,
                Look { time, at: light.at.xz(), arcs, aid: Aid::Beam(range) },
            ));
        }
    }
}
