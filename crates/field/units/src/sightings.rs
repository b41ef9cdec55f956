//! Sends up what lookouts have noticed and heard.

use std::f32::consts::TAU;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, FieldSystems, RandomStreams, Sense, SimWorld};
use dragnet_forces::Group;
use dragnet_perception::{
    Glancing, Hearing, Lookout, Notice, Notices, Sight, SoundKind, TargetKind,
};
use dragnet_radio::{Station, Topic, send_report};
use dragnet_signals::{News, Observation};
use glam::{Vec2, Vec3Swizzles};
use rand::RngExt;

use crate::status_of;
use crate::unit::unit_of;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Sense, report_notices.in_set(FieldSystems::Tell));
}

pub(crate) fn report_notices(world: &mut World) {
    for notice in std::mem::take(&mut world.resource_mut::<Notices>().0) {
        tell(world, notice);
    }
    for group in world.resource::<Glancing>().0.clone() {
        tell_of_sound(world, group);
    }
}

/// A group that has seen someone meanwhile has better to tell.
fn tell_of_sound(world: &mut World, group: Entity) -> Option<()> {
    let now = world.now();
    let mut hearing = world.get_mut::<Hearing>(group)?;
    hearing.report_due.take_if(|due| *due <= now)?;
    let Hearing { kind, at, spread, time, .. } = *hearing;
    let heard = Observation { at, time };
    let news = match kind {
        SoundKind::Helicopter => News::Helicopter { heard, spread },
        _ => News::Sound { heard, spread, is_engine: kind == SoundKind::Engine },
    };
    let has_seen_nobody = world.get::<Lookout>(group)?.watched().is_none();
    has_seen_nobody.then(|| send_report(world, group, Topic::Sound, Some(news), None))
}

/// Where a group puts what it has seen. It is out by up to a share of the range, which triples at night.
fn as_judged(world: &World, by: &str, seen: Observation, from: Vec2) -> Observation {
    let (sight, name) = (Sight::of(world), format!("eyes/{by}"));
    let darkness = 1.0 - sight.eyesight.weather.daylight(seen.time.seconds());
    let most = sight.rules.report_error * from.distance(seen.at) * (1.0 + 2.0 * darkness);
    let [turn, share]: [f32; 2] = world.resource::<RandomStreams>().at(&name, seen.time).random();
    Observation { at: seen.at + Vec2::from_angle(turn * TAU) * most * share, ..seen }
}

fn tell(world: &mut World, Notice { group, target, seen_from, is_first, heads }: Notice) {
    let Some(Group { name, .. }) = world.get(group) else { return };
    let (who, by, is_crew) = (
        world.label_of(target.entity).to_owned(),
        name.clone(),
        unit_of(world, group).is_some_and(|(_, unit)| unit.is_convoy),
    );
    let seen = Observation { at: target.at.xz(), time: world.now() };
    if target.kind == TargetKind::Wreck {
        world.record(Event::WreckFound { who, by });
        return send_report(world, group, Topic::OtherNews, Some(News::Wreck(seen)), None);
    }
    if target.kind == TargetKind::Stopped {
        return send_report(world, group, Topic::OtherNews, Some(News::Stopped(seen)), None);
    }
    // What is counted must be exact, or HQ would take two reports of one for two. The rest errs.
    let seen = as_judged(world, &by, seen, seen_from);
    if target.kind == TargetKind::Body {
        world.record(Event::BodyFound { who, by });
        return send_report(world, group, Topic::OtherNews, Some(News::Body(seen)), None);
    }
    if is_first {
        world.record(Event::PersonSeen { who, by });
    }
    let id = world.get::<Station>(group).map_or(0, |station| station.id_at(seen.time, false));
    let news = News::Sighting { id, seen, is_mounted: target.is_mounted, heads };
    // At road speed, a crew's last status is soon too far behind to judge a contact by.
    let status = is_crew.then(|| status_of(world, group)).flatten();
    send_report(world, group, Topic::Target(target.id), Some(news), status);
}
