//! Sends up what lookouts have noticed.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, FieldSystems, Sense, SimWorld};
use dragnet_forces::Group;
use dragnet_perception::{Notice, Notices, TargetKind};
use dragnet_radio::{Station, Topic, send_report};
use dragnet_signals::{News, Observation};
use glam::Vec3Swizzles;

use crate::status_of;
use crate::unit::unit_of;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Sense, report_notices.in_set(FieldSystems::Tell));
}

pub(crate) fn report_notices(world: &mut World) {
    for notice in std::mem::take(&mut world.resource_mut::<Notices>().0) {
        tell(world, notice);
    }
}

fn tell(world: &mut World, Notice { group, target, is_first, heads }: Notice) {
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
    if target.kind == TargetKind::Body {
        world.record(Event::BodyFound { who, by });
        return send_report(world, group, Topic::OtherNews, Some(News::Body(seen)), None);
    }
    if target.kind == TargetKind::Stopped {
        return send_report(world, group, Topic::OtherNews, Some(News::Stopped(seen)), None);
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
