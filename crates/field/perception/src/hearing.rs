//! What each group hears: a bearing and a rough range, and never who made it.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{FieldSystems, GameEvent, Log, RandomStreams, RegisterState, Sense, Ticks};
use dragnet_forces::{FieldRules, Group, Roster, is_serving, members_of};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::cadence::{GLANCE, Glancing, is_anyones_turn};
use crate::lookout::{Lookout, look_around};
use crate::rules::HearingRules;
use crate::sight::{Sight, Vision};
use crate::sounds::{Ear, Sound, SoundKind, Sounds};

/// The most that a bearing is out by, in radians, and a range, as a share of itself.
const BEARING_ERROR: f32 = 0.2;
const RANGE_ERROR: f32 = 0.3;
/// With those errors, a sound was within this share of its range from where it seemed.
const SPREAD: f32 = 0.5;
/// Soldiers can tell that shots this near are their own side's.
const OWN_FIRE_M: f32 = 250.0;
/// They look for this long before they report, since a sighting is better news.
const LOOKING: Ticks = Ticks(180);
const QUIET: Ticks = Ticks(600);

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Hearing>("hearing");
    app.add_systems(
        Sense,
        listen.run_if(is_anyones_turn).after(look_around).in_set(FieldSystems::Look),
    );
}

/// On a group: the last thing that it heard.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct Hearing {
    pub kind: SoundKind,
    /// Where it seemed to come from, and how far out that may be.
    pub at: Vec2,
    pub spread: f32,
    pub time: Ticks,
    /// When it last heard something new, and not more of the same.
    pub began: Ticks,
    /// When it last heard anything after a quiet spell, or something more alarming.
    pub after_quiet: Ticks,
    pub report_due: Option<Ticks>,
}

fn listen(
    groups: Query<(&Group, Option<&Hearing>), With<Lookout>>,
    (roster, vision, glancing): (Roster, Vision, Res<Glancing>),
    (sounds, streams): (Res<Sounds>, Res<RandomStreams>),
    (rules, field): (Res<HearingRules>, Res<FieldRules>),
    (mut log, mut commands): (Log, Commands),
) {
    let now = log.now();
    let fresh = sounds.since(now - GLANCE);
    for &group in glancing.0.iter().filter(|_| !fresh.is_empty() && rules.keenness > 0.0) {
        let Ok((Group { name, .. }, before)) = groups.get(group) else { continue };
        let Some((sound, ear)) = loudest((&roster, group), fresh, vision.sight(), &rules) else {
            continue;
        };
        // Otherwise a stone thrown after a shot would be all that HQ heard of.
        if before.is_some_and(|it| it.report_due.is_some() && sound.kind < it.kind) {
            continue;
        }
        let [turn, stretch]: [f32; 2] = streams.at(&format!("ears/{name}"), now).random();
        let offset = Vec2::from_angle(BEARING_ERROR * (2.0 * turn - 1.0))
            .rotate((sound.at - ear).xz())
            * (1.0 + RANGE_ERROR * (2.0 * stretch - 1.0));
        let going_on = before.filter(|it| {
            let is_more = sound.kind <= it.kind && sound.kind != SoundKind::Noise;
            sound.time == it.time || (is_more && now - it.began < field.sighting_interval.ticks())
        });
        let hearing = Hearing {
            kind: going_on.map_or(sound.kind, |it| it.kind),
            at: ear.xz() + offset,
            spread: SPREAD * offset.length(),
            time: sound.time,
            began: going_on.map_or(now, |it| it.began),
            after_quiet: before
                .filter(|it| now - it.time < QUIET && sound.kind <= it.kind)
                .map_or(now, |it| it.after_quiet),
            report_due: before
                .and_then(|it| it.report_due)
                .or(going_on.is_none().then(|| now + LOOKING)),
        };
        if going_on.is_none() {
            let (x, z) = (hearing.at.x, hearing.at.y);
            log.record(GameEvent::SoundHeard {
                by: name.clone(),
                sound: sound.kind.word().into(),
                x,
                z,
            });
        }
        commands.entity(group).insert(hearing);
    }
}

/// The most alarming sound that any member hears, the nearest of its kind, and where he is.
fn loudest<'a>(
    (roster, group): (&Roster, Entity),
    sounds: &'a [Sound],
    sight: Sight,
    rules: &HearingRules,
) -> Option<(&'a Sound, Vec3)> {
    let able = members_of(roster, group).filter(|&it| is_serving(roster, it));
    let ears: Vec<Ear> =
        able.filter_map(|it| Ear::of(roster, it)).filter(|it| it.keenness > 0.0).collect();
    let heard = sounds.iter().filter_map(|sound| {
        let away = |ear: &Ear| ear.at.distance(sound.at);
        let best =
            ears.iter().min_by(|a, b| (away(a) / a.keenness).total_cmp(&(away(b) / b.keenness)))?;
        let is_own =
            sound.is_soldiers && (sound.kind != SoundKind::Shot || away(best) < OWN_FIRE_M);
        (!is_own && sound.reaches(sight, rules, *best)).then_some((sound, best.at))
    });
    heard.max_by(|(a, one), (b, other)| {
        a.kind.cmp(&b.kind).then(b.at.distance(*other).total_cmp(&a.at.distance(*one)))
    })
}
