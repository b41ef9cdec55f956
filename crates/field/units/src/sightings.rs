//! Sends up what lookouts have noticed and heard.

use std::f32::consts::TAU;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, GameEvent, Label, RandomStreams, Sense, SimCommands};
use dragnet_forces::Group;
use dragnet_perception::{
    Glancing, Hearing, Lookout, Notice, Notices, Sight, SoundKind, TargetKind, Vision,
    is_anyones_turn,
};
use dragnet_radio::{SendReport, Station, Topic};
use dragnet_signals::{News, Observation};
use glam::{Vec2, Vec3Swizzles};
use rand::RngExt;

use crate::reporting::ReportSighting;

pub(super) fn plugin(app: &mut App) {
    let systems = (report_notices, report_sounds).chain().run_if(is_anyones_turn);
    app.add_systems(Sense, systems.in_set(FieldSystems::Tell));
}

fn report_notices(
    mut notices: ResMut<Notices>,
    (groups, labels): (Query<(&Group, &Station)>, Query<&Label>),
    (vision, streams, clock): (Vision, Res<RandomStreams>, Res<Clock>),
    mut commands: Commands,
) {
    for Notice { group, target, seen_from, is_first, heads } in notices.0.drain(..) {
        let (Ok((Group { name, .. }, station)), Ok(Label(who))) =
            (groups.get(group), labels.get(target.entity))
        else {
            continue;
        };
        let (who, by) = (who.clone(), name.clone());
        // What is counted must be exact, or HQ would take two reports of one for two. The rest errs.
        let exact = Observation { at: target.at.xz(), time: clock.now() };
        let seen = as_judged((vision.sight(), &streams), name, exact, seen_from);
        let other = |news| SendReport::of(group, Topic::OtherNews, news);
        commands.decide(|intents| match target.kind {
            TargetKind::Stopped => intents.push(other(News::Stopped(exact))),
            TargetKind::Wreck => {
                intents.push(GameEvent::WreckFound { who, by });
                intents.push(other(News::Wreck(exact)));
            }
            TargetKind::Body => {
                intents.push(GameEvent::BodyFound { who, by });
                intents.push(other(News::Body(seen)));
            }
            TargetKind::Escapee => {
                intents.extend(is_first.then_some(GameEvent::PersonSeen { who, by }));
                let news = News::Sighting {
                    id: station.id_at(seen.time, false),
                    seen,
                    is_mounted: target.is_mounted,
                    heads,
                };
                intents.push(ReportSighting { group, target: target.id, news });
            }
        });
    }
}

/// A group that has seen someone meanwhile has better to tell.
fn report_sounds(
    mut groups: Query<(&mut Hearing, &Lookout)>,
    (glancing, clock): (Res<Glancing>, Res<Clock>),
    mut commands: Commands,
) {
    for &group in &glancing.0 {
        let Ok((mut hearing, lookout)) = groups.get_mut(group) else { continue };
        if hearing.report_due.take_if(|due| *due <= clock.now()).is_some()
            && lookout.watched().is_none()
        {
            let Hearing { kind, at, spread, time, .. } = *hearing;
            let heard = Observation { at, time };
            let news = match kind {
                SoundKind::Helicopter => News::Helicopter { heard, spread },
                _ => News::Sound { heard, spread, is_engine: kind == SoundKind::Engine },
            };
            commands.trigger(SendReport::of(group, Topic::Sound, news));
        }
    }
}

/// Where a group puts what it has seen. It is out by up to a share of the range, which triples at night.
fn as_judged(
    (sight, streams): (Sight, &RandomStreams),
    by: &str,
    seen: Observation,
    from: Vec2,
) -> Observation {
    let darkness = 1.0 - sight.eyesight.weather.daylight(seen.time.seconds());
    let most = sight.rules.report_error * from.distance(seen.at) * (1.0 + 2.0 * darkness);
    let [turn, share]: [f32; 2] = streams.at(&format!("eyes/{by}"), seen.time).random();
    Observation { at: seen.at + Vec2::from_angle(turn * TAU) * most * share, ..seen }
}
