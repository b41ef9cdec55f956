//! What each patrol and crew notices.

use std::collections::{BTreeMap, BTreeSet};

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, RegisterState, Sense, StableId, Ticks, Workers};
use dragnet_forces::{
    Abilities, FieldRules, Forces, ManningGun, MemberOf, Roster, SeatedIn, Side, aim_error,
    carrier_of, is_serving, locate, members_of, profile_of, stance_of,
};
use dragnet_map::{Buckets, MAX_SIDE_M};
use dragnet_view::{Life, Stance};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::cadence::{GLANCE, Glancing, is_anyones_turn};
use crate::sight::{Eyes, Sight, Vision};
use crate::targets::{Target, TargetKind, list_targets};

/// No seat is this far from the middle of its vehicle.
const SEAT_REACH_M: f32 = 20.0;
const MIN_BUCKET_M: f32 = 500.0;
const BOUND: Vec2 = Vec2::splat(MAX_SIDE_M / 2.0);
/// A gunner attends most to what is within this of where his gun points.
const ATTENDED_RAD: f32 = 0.5;
/// Bodies this near one another are found, and reported, as one.
const ONE_FIND_M: f32 = 25.0;
/// Escapees this near one another are counted as one party.
const ONE_PARTY_M: f32 = 200.0;
/// How many groups a thread takes at a time.
const GLANCE_BATCH: usize = 2;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Lookout>("lookout").init_resource::<Notices>();

    app.add_systems(Sense, look_around.run_if(is_anyones_turn).in_set(FieldSystems::Look));
}

/// On a group that keeps watch.
#[derive(Component, Default, Serialize, Deserialize)]
pub struct Lookout {
    watching: BTreeMap<StableId, Attention>,
    /// The dead, prisoners and wrecks, which are reported once.
    found: BTreeSet<StableId>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Attention {
    /// It is noticed once this gets to 1.
    awareness: f32,
    last_in_sight: Ticks,
    last_at: Vec2,
    last_reported: Option<Ticks>,
}

/// Something that a group is due to report.
pub struct Notice {
    pub group: Entity,
    pub target: Target,
    pub seen_from: Vec2,
    /// Whether it has only now been noticed.
    pub is_first: bool,
    /// How many escapees are in sight beside the target.
    pub heads: usize,
}

/// This tick's, in order of group. They are taken before the tick ends, and so are no state.
#[derive(Resource, Default)]
pub struct Notices(pub Vec<Notice>);

/// What every glance of one tick goes by.
#[derive(Clone, Copy)]
struct Scene<'a> {
    roster: &'a Roster<'a, 'a>,
    sight: Sight<'a>,
    now: Ticks,
    /// The least time between two reports of one escapee.
    interval: Ticks,
}

pub(crate) fn look_around(
    mut lookouts: Query<&mut Lookout>,
    (roster, people, vision): (Roster, Query<(Entity, &Side, &Life)>, Vision),
    (glancing, clock, rules): (Res<Glancing>, Res<Clock>, Res<FieldRules>),
    workers: Res<Workers>,
    mut notices: ResMut<Notices>,
) {
    let (targets, sight) = (list_targets(&roster, &people), vision.sight());
    let (now, interval) = (clock.now(), rules.sighting_interval.ticks());
    let scene = Scene { roster: &roster, sight, now, interval };
    let keenest = roster.all::<Abilities>().map(|it| it.1.sight).fold(1.0, f32::max);
    let range = sight.rules.range.max(sight.rules.vehicle_range) * keenest + SEAT_REACH_M;
    // Someone who has driven far off the map must not stretch the grid.
    let spots = targets.iter().map(|target| target.at.xz().clamp(-BOUND, BOUND));
    let spots: Vec<_> = spots.map(|at| (at, at)).collect();
    let index = Buckets::new(range.max(MIN_BUCKET_M), &spots);
    let take_lookout =
        |&group| Some((group, std::mem::take(&mut *lookouts.get_mut(group).ok()?), Vec::new()));
    let mut glances: Vec<_> = glancing.0.iter().filter_map(take_lookout).collect();
    workers.for_each_by(GLANCE_BATCH, &mut glances, |(group, lookout, due)| {
        let Some((min, max)) = extent(&roster, *group) else { return };
        let near =
            index.within(min - range, max + range).into_iter().map(|at| &targets[at as usize]);
        let near: Vec<_> =
            near.filter(|it| it.at.xz().clamp(min, max).distance(it.at.xz()) <= range).collect();
        *due = lookout.glance(scene, *group, &near);
    });
    for (group, lookout, due) in glances {
        notices.0.extend(due);
        if let Ok(mut stored) = lookouts.get_mut(group) {
            *stored = lookout;
        }
    }
}

/// How many times as fast as usual a person notices what lies in a direction.
fn alertness(roster: &Roster, person: Entity, direction: Vec2) -> f32 {
    let attended = || {
        let vehicle = roster.read::<ManningGun>(person).and(roster.read::<SeatedIn>(person))?.0;
        aim_error(roster, vehicle, direction).filter(|&error| error <= ATTENDED_RAD)?;
        Some(profile_of(roster, person)?.alertness)
    };
    attended().unwrap_or(1.0)
}

/// The box around a group's members on foot and the vehicles that the rest are in.
fn extent(roster: &Roster, group: Entity) -> Option<(Vec2, Vec2)> {
    let spots = members_of(roster, group)
        .filter_map(|it| Some(locate(roster, carrier_of(roster, it))?.0.xz()));
    spots.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

impl Lookout {
    /// The escapees whom it has noticed, and had in sight at its last glance.
    pub fn in_sight(&self, now: Ticks) -> Vec<StableId> {
        let seen = self.watching.iter().filter(|(id, attention)| {
            attention.awareness >= 1.0 && attention.last_in_sight == now && !self.found.contains(id)
        });
        seen.map(|(&id, _)| id).collect()
    }

    /// Whether it has noticed someone, and not yet forgotten him.
    pub fn has_noticed(&self, id: StableId) -> bool {
        self.watching.get(&id).is_some_and(|attention| attention.awareness >= 1.0)
    }

    /// Whether it has an escapee in mind, or has ever found a body, a wreck or a prisoner.
    pub fn has_noticed_anything(&self) -> bool {
        !self.found.is_empty() || self.noticed().next().is_some()
    }

    /// The escapee whom it is watching, and where and when he was last seen.
    pub fn last_seen(&self) -> Option<(StableId, Vec2, Ticks)> {
        self.noticed().map(|(id, it)| (id, it.last_at, it.last_in_sight)).max_by_key(|it| it.2)
    }

    /// Where the escapee that it is watching was last seen.
    pub fn watched(&self) -> Option<Vec2> {
        self.last_seen().map(|(_, at, _)| at)
    }

    fn glance(&mut self, scene: Scene, group: Entity, targets: &[&Target]) -> Vec<Notice> {
        let Scene { roster, sight, now, interval } = scene;
        let rules = sight.rules;
        self.watching
            .retain(|_, attention| now - attention.last_in_sight <= rules.forget_time.ticks());
        // A prisoner who has been freed is an escapee like any other.
        for target in targets.iter().filter(|target| target.kind == TargetKind::Escapee) {
            if self.found.remove(&target.id) {
                self.watching.remove(&target.id);
            }
        }
        if targets.iter().all(|target| self.found.contains(&target.id)) {
            return Vec::new();
        }
        let watchers = members_of(roster, group).filter(|&member| is_serving(roster, member));
        let eyes: Vec<Eyes> = watchers.filter_map(|member| Eyes::of(roster, member)).collect();
        let mut due = Vec::new();
        for &target in targets {
            // A group's own dead are a distress call, not a find.
            let is_own =
                roster.read::<MemberOf>(target.entity).is_some_and(|member| member.0 == group);
            let range = sight.range_for(roster, target.entity, self.has_noticed(target.id));
            let is_known = is_own || self.found.contains(&target.id);
            // A man who keeps low can get right behind a soldier.
            let is_creeping = !self.has_noticed(target.id)
                && target.kind == TargetKind::Escapee
                && stance_of(roster, target.entity).is_some_and(|it| it != Stance::Standing);
            let mut seers = eyes.iter().filter(|eyes| {
                !is_known
                    && (!is_creeping || eyes.face(rules, (target.at - eyes.at).xz()))
                    && eyes.see(sight, target.at, range)
            });
            let Some(seer) = seers.next() else {
                continue;
            };
            let alert = |eyes: &Eyes| alertness(roster, eyes.person, (target.at - eyes.at).xz());
            let keener = eyes
                .iter()
                .filter(|eyes| alert(eyes) > alert(seer) && eyes.see(sight, target.at, range));
            let pace = keener.map(alert).fold(alert(seer), f32::max) * roster.skill().0;
            let needed = sight.time_to_notice(
                roster,
                target.entity,
                seer.at.distance(target.at) / seer.keenness,
            );
            let attention = self.watching.entry(target.id).or_default();
            attention.awareness =
                (attention.awareness + pace * (GLANCE.seconds() / needed) as f32).min(1.0);
            (attention.last_in_sight, attention.last_at) = (now, target.at.xz());
            if attention.awareness >= 1.0
                && (target.kind == TargetKind::Stopped
                    || attention.last_reported.is_none_or(|last| now - last >= interval))
            {
                let is_first = attention.last_reported.replace(now).is_none();
                due.push(Notice {
                    group,
                    target: *target,
                    seen_from: seer.at.xz(),
                    is_first,
                    heads: 0,
                });
                let beside = targets.iter().filter(|other| {
                    other.kind == target.kind
                        && other.at.distance(target.at)
                            <= if target.kind == TargetKind::Body { ONE_FIND_M } else { 0.0 }
                });
                self.found.extend(
                    beside.filter(|_| target.kind != TargetKind::Escapee).map(|body| body.id),
                );
            }
        }
        for notice in &mut due {
            notice.heads = self.escapees_near(notice.target.at.xz());
        }
        due
    }

    fn escapees_near(&self, at: Vec2) -> usize {
        self.noticed()
            .filter(|(_, attention)| attention.last_at.distance(at) <= ONE_PARTY_M)
            .count()
    }

    /// The escapees whom it has noticed, and not yet forgotten.
    fn noticed(&self) -> impl Iterator<Item = (StableId, &Attention)> {
        let open = self.watching.iter().filter(|(id, _)| !self.found.contains(id));
        open.map(|(&id, attention)| (id, attention))
            .filter(|(_, attention)| attention.awareness >= 1.0)
    }
}
