//! What each patrol and crew notices, and sends up.

use std::collections::{BTreeMap, BTreeSet};

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Event, RegisterState, Sense, SimWorld, StableId, Ticks, Workers};
use dragnet_forces::{
    Group, Life, MemberOf, Members, OnFoot, Person, Record, SeatedIn, is_serving, locate,
};
use dragnet_map::{Buckets, MAX_SIDE_M};
use dragnet_physics::{Condition, Motion};
use dragnet_radio::{Topic, send_report};
use dragnet_signals::{News, Observation};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::cadence::{GLANCE, glancing};
use crate::sight::{Eyes, crown_of};
use crate::turret::alertness;
use crate::{FieldRules, FieldSystems, SightRules, status_of};

/// No seat is this far from the middle of its vehicle.
const SEAT_REACH_M: f32 = 20.0;
const MIN_BUCKET_M: f32 = 500.0;
const BOUND: Vec2 = Vec2::splat(MAX_SIDE_M / 2.0);
pub(crate) const LYING_M: f32 = 0.3;
/// Bodies this near one another are found, and reported, as one.
const ONE_FIND_M: f32 = 25.0;
/// How many groups a thread takes at a time.
const GLANCE_BATCH: usize = 2;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Lookout>("lookout")
        .insert_state_resource("sightings_made", SightingsMade(0));
    app.add_systems(Sense, look_around.in_set(FieldSystems::Look));
}

#[derive(Resource, Serialize, Deserialize)]
struct SightingsMade(u64);

/// On a group that keeps watch.
#[derive(Component, Default, Serialize, Deserialize)]
pub(crate) struct Lookout {
    watching: BTreeMap<StableId, Attention>,
    /// Bodies and wrecks, which are reported once.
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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Escapee,
    /// One of HQ's dead.
    Body,
    /// A vehicle that will not drive again.
    Wreck,
}

struct Target {
    id: StableId,
    entity: Entity,
    at: Vec3,
    kind: Kind,
    is_mounted: bool,
}

type Vehicles = QueryState<(&'static StableId, Entity, &'static Condition)>;
type People = QueryState<(&'static StableId, Entity, &'static Person, &'static Life)>;

fn look_around(world: &mut World, vehicles: &mut Vehicles, people: &mut People) {
    let groups = glancing(world);
    if groups.is_empty() {
        return;
    }
    let (targets, rules) = (targets(world, vehicles, people), world.resource::<SightRules>());
    let range = rules.range.max(rules.vehicle_range) + SEAT_REACH_M;
    // Someone who has driven far off the map must not stretch the grid.
    let spots = targets.iter().map(|target| target.at.xz().clamp(-BOUND, BOUND));
    let spots: Vec<_> = spots.map(|at| (at, at)).collect();
    let index = Buckets::new(range.max(MIN_BUCKET_M), &spots);
    let take_lookout =
        |group| Some((group, std::mem::take(&mut *world.get_mut::<Lookout>(group)?), Vec::new()));
    let mut glances: Vec<_> = groups.into_iter().filter_map(take_lookout).collect();
    let workers = world.resource::<Workers>();
    workers.for_each_by(GLANCE_BATCH, &mut glances, |(group, lookout, due)| {
        let Some((min, max)) = extent(world, *group) else { return };
        let near =
            index.within(min - range, max + range).into_iter().map(|at| &targets[at as usize]);
        let near: Vec<_> =
            near.filter(|it| it.at.xz().clamp(min, max).distance(it.at.xz()) <= range).collect();
        *due = lookout.glance(world, *group, &near);
    });
    for (group, lookout, due) in glances {
        due.into_iter().for_each(|(target, is_first)| tell(world, group, target, is_first));
        if let Some(mut stored) = world.get_mut::<Lookout>(group) {
            *stored = lookout;
        }
    }
}

/// All that is worth reporting, in order of ID.
fn targets(world: &World, vehicles: &mut Vehicles, people: &mut People) -> Vec<Target> {
    let people = people.iter(world).filter_map(|(&id, entity, person, life)| {
        match (life, &person.character) {
            (Life::Active, None) => Some((id, entity, Kind::Escapee)),
            (Life::Dead, Some(_)) => Some((id, entity, Kind::Body)),
            _ => None,
        }
    });
    let wrecks = vehicles.iter(world).filter(|found| *found.2 != Condition::Sound);
    let place = |(id, entity, kind)| {
        let is_mounted = world.get::<SeatedIn>(entity).is_some();
        let at = match kind == Kind::Body && !is_mounted {
            true => locate(world, entity)?.0 + Vec3::Y * LYING_M,
            false => crown_of(world, entity)?,
        };
        Some(Target { id, entity, at, kind, is_mounted })
    };
    let all = people.chain(wrecks.map(|(&id, entity, _)| (id, entity, Kind::Wreck)));
    let mut targets: Vec<Target> = all.filter_map(place).collect();
    targets.sort_by_key(|target| target.id);
    targets
}

/// The box around a group's members on foot and the vehicles that the rest are in.
fn extent(world: &World, group: Entity) -> Option<(Vec2, Vec2)> {
    let spots =
        world.related::<Members>(group).filter_map(|member| match world.get::<SeatedIn>(member) {
            Some(seated) => Some(world.get::<Motion>(seated.0)?.position.xz()),
            None => Some(world.get::<OnFoot>(member)?.at.xz()),
        });
    spots.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

impl Lookout {
    /// The escapees whom it has noticed, and had in sight at its last glance.
    pub fn in_sight(&self, world: &World) -> Vec<StableId> {
        let seen = self.watching.iter().filter(|(id, attention)| {
            attention.awareness >= 1.0
                && attention.last_in_sight == world.now()
                && !self.found.contains(id)
        });
        seen.map(|(&id, _)| id).collect()
    }

    /// Where the escapee that it is watching was last seen.
    pub fn watched(&self) -> Option<Vec2> {
        let noticed = self
            .watching
            .iter()
            .filter(|(id, attention)| attention.awareness >= 1.0 && !self.found.contains(id));
        noticed
            .max_by_key(|(_, attention)| attention.last_in_sight)
            .map(|(_, attention)| attention.last_at)
    }

    /// The targets that are due a report, each with whether it has only now been noticed.
    fn glance<'t>(
        &mut self,
        world: &World,
        group: Entity,
        targets: &[&'t Target],
    ) -> Vec<(&'t Target, bool)> {
        let (now, rules) = (world.now(), world.resource::<SightRules>());
        let interval = world.resource::<FieldRules>().sighting_interval.ticks();
        self.watching
            .retain(|_, attention| now - attention.last_in_sight <= rules.forget_time.ticks());
        if targets.iter().all(|target| self.found.contains(&target.id)) {
            return Vec::new();
        }
        let watchers = world.related::<Members>(group).filter(|&member| is_serving(world, member));
        let eyes: Vec<Eyes> = watchers.filter_map(|member| Eyes::of(world, member)).collect();
        let mut due = Vec::new();
        for &target in targets {
            // A group's own dead are a distress call, not a find.
            let is_own =
                world.get::<MemberOf>(target.entity).is_some_and(|member| member.0 == group);
            let range = if target.is_mounted { rules.vehicle_range } else { rules.range };
            let is_known = is_own || self.found.contains(&target.id);
            let mut seers =
                eyes.iter().filter(|eyes| !is_known && eyes.see(world, target.at, range));
            let Some(seer) = seers.next() else {
                continue;
            };
            let keenness = |eyes: &Eyes| alertness(world, eyes.person, (target.at - eyes.at).xz());
            let keener = eyes.iter().filter(|eyes| {
                keenness(eyes) > keenness(seer) && eyes.see(world, target.at, range)
            });
            let pace = keener.map(keenness).fold(keenness(seer), f32::max);
            let needed = rules.notice_time.0
                + rules.notice_time_per_100_m.0 * f64::from(seer.at.distance(target.at)) / 100.0;
            let attention = self.watching.entry(target.id).or_default();
            attention.awareness =
                (attention.awareness + pace * (GLANCE.seconds() / needed) as f32).min(1.0);
            (attention.last_in_sight, attention.last_at) = (now, target.at.xz());
            if attention.awareness >= 1.0
                && attention.last_reported.is_none_or(|last| now - last >= interval)
            {
                due.push((target, attention.last_reported.replace(now).is_none()));
                let beside = targets.iter().filter(|other| {
                    other.kind == target.kind
                        && other.at.distance(target.at)
                            <= if target.kind == Kind::Body { ONE_FIND_M } else { 0.0 }
                });
                self.found
                    .extend(beside.filter(|_| target.kind != Kind::Escapee).map(|body| body.id));
            }
        }
        due
    }
}

fn tell(world: &mut World, group: Entity, target: &Target, is_first: bool) {
    let Some(Group { name, record }) = world.get(group) else { return };
    let (who, by, is_crew) = (
        world.label_of(target.entity).to_owned(),
        name.clone(),
        matches!(record, Record::Convoy { .. }),
    );
    let seen = Observation { at: target.at.xz(), time: world.now() };
    if target.kind == Kind::Wreck {
        world.record(Event::WreckFound { who, by });
        return send_report(world, group, Topic::OtherNews, Some(News::Wreck(seen)), None);
    }
    if target.kind == Kind::Body {
        world.record(Event::BodyFound { who, by });
        return send_report(world, group, Topic::OtherNews, Some(News::Body(seen)), None);
    }
    if is_first {
        world.record(Event::PersonSeen { who, by });
    }
    world.resource_mut::<SightingsMade>().0 += 1;
    let news = News::Sighting {
        id: world.resource::<SightingsMade>().0,
        seen,
        is_mounted: target.is_mounted,
    };
    // At road speed, a crew's last status is soon too far behind to judge a contact by.
    let status = is_crew.then(|| status_of(world, group)).flatten();
    send_report(world, group, Topic::Target(target.id), Some(news), status);
}
