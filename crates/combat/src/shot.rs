//! One round's flight through the physical world, and what it hits.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, SimWorld, StableId, Ticks};
use dragnet_forces::{
    Occupants, OnFoot, SeatedIn, damage_vehicle, is_active, is_escapee, is_serving, kind_of,
    locate, wound,
};
use dragnet_map::nearest_on_segment;
use dragnet_perception::{LYING_M, head_height};
use dragnet_physics::{Motion, Obstacle, Space};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::Engaging;

const BODY_RADIUS_M: f32 = 0.25;
/// The head reaches this far above and below the eyes, and a hit there does that many times the harm.
const HEAD_M: f32 = 0.15;
const HEAD_HIT: f32 = 3.0;
/// Someone whom a round passes this near can tell where it came from.
const CRACK_M: f32 = 4.0;
/// A shout of warning carries this far.
const VOICE_M: f32 = 40.0;
/// Nobody further than this from where a round may go, nor any such vehicle, has anything to do with it.
const NEAR_LINE_M: f32 = 12.0;
/// A shot is shown for this long.
const TRACER: Ticks = Ticks(8);

pub(super) fn plugin(app: &mut App) {
    app.register_state::<LastShot>("last_shot").register_state::<ShotAt>("shot_at");
}

#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub from: Vec3,
    pub direction: Vec3,
    /// The radians by which a round may stray from it.
    pub spread: f32,
    pub reach: f32,
    /// The one that it is fired from.
    pub vehicle: Option<StableId>,
}

#[derive(Component, Serialize, Deserialize)]
struct LastShot {
    end: Vec3,
    time: Ticks,
}

/// On someone whom an enemy's round has hit or just missed, or a comrade beside him.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub struct ShotAt {
    pub from: Vec2,
    pub time: Ticks,
}

/// Where a round that a person has only just fired ended.
pub fn last_shot(world: &World, person: Entity) -> Option<Vec3> {
    world
        .get::<LastShot>(person)
        .filter(|shot| world.now() - shot.time <= TRACER)
        .map(|shot| shot.end)
}

pub fn has_fired_within(world: &World, person: Entity, span: Ticks) -> bool {
    world.get::<LastShot>(person).is_some_and(|shot| world.now() - shot.time <= span)
}

/// Those near a line who can be hit, in order of ID. The dead, the unconscious and prisoners are on the ground.
pub(crate) fn upright_near(world: &World, line: &Line) -> Vec<Entity> {
    let (from, to) = (line.from.xz(), (line.from + line.direction * line.reach).xz());
    let width = NEAR_LINE_M + line.spread * line.reach;
    let is_near = |at: Vec3| {
        nearest_on_segment(at.xz(), from, to).0.distance_squared(at.xz()) < width * width
    };
    let mut near = Vec::new();
    if let Some(mut walkers) = world.try_query::<(Entity, &OnFoot)>() {
        near.extend(walkers.iter(world).filter(|found| is_near(found.1.at)).map(|found| found.0));
    }
    if let Some(mut vehicles) = world.try_query::<(&Motion, &Occupants)>() {
        let vehicles = vehicles.iter(world).filter(|found| is_near(found.0.position));
        near.extend(vehicles.flat_map(|found| found.1.iter()));
    }
    near.retain(|&person| is_active(world, person));
    near.sort_by_key(|&person| world.id_of(person));
    near
}

/// Where a line comes nearest a person.
struct Pass {
    person: Entity,
    along: f32,
    wide: f32,
    /// How far above his eyes, and whether that is within his height.
    high: f32,
    is_level: bool,
    is_head: bool,
}

/// Any hull stops a round. One that is not armoured does so only after it has gone among the riders.
pub(crate) fn fly(world: &mut World, shooter: Entity, line: Line, damage: f32, pierces: bool) {
    let solid =
        world.resource::<Space>().first_along(line.from, line.direction, line.reach, line.vehicle);
    let stop = solid.map_or(line.reach, |(_, metres)| metres);
    let hull = match solid {
        Some((Obstacle::Vehicle(id), _)) => world.entity_of(id),
        _ => None,
    };
    let soft_hull = hull.filter(|&hull| kind_of(world, hull).is_some_and(|kind| !kind.armoured));
    let is_reached = |pass: &Pass| match world.get::<SeatedIn>(pass.person) {
        Some(seated) => Some(seated.0) == soft_hull,
        None => (0.0..stop).contains(&pass.along),
    };
    let others = upright_near(world, &line).into_iter().filter(|&person| person != shooter);
    let passes: Vec<Pass> =
        others.filter_map(|person| pass(world, person, &line)).filter(is_reached).collect();
    let hits = passes.iter().filter(|pass| pass.is_level && pass.wide < BODY_RADIUS_M);
    let hit = hits.min_by(|a, b| a.along.total_cmp(&b.along));
    let (end, time) = (hit.map_or(stop, |hit| hit.along), world.now());
    world.entity_mut(shooter).insert(LastShot { end: line.from + line.direction * end, time });
    let cracked = passes.iter().filter(|it| it.along <= end && it.wide.max(it.high) < CRACK_M);
    let mut startled: Vec<_> = cracked.map(|pass| pass.person).collect();
    startled
        .extend(hull.iter().filter(|_| end >= stop).flat_map(|&it| world.related::<Occupants>(it)));
    startled.retain(|&it| is_escapee(world, it) != is_escapee(world, shooter));
    for person in with_comrades(world, startled) {
        startle(world, person, ShotAt { from: line.from.xz(), time });
    }
    if let Some(hit) = hit {
        wound(world, hit.person, damage * if hit.is_head { HEAD_HIT } else { 1.0 }, shooter);
    }
    if let Some(hull) = hull.filter(|_| end >= stop && (pierces || soft_hull.is_some())) {
        damage_vehicle(world, hull, damage);
    }
}

fn pass(world: &World, person: Entity, line: &Line) -> Option<Pass> {
    let (offset, level) = (locate(world, person)?.0 - line.from, line.direction.xz());
    let along = offset.xz().dot(level) / level.length_squared().max(1e-6);
    let (miss, eyes) = (line.direction * along - offset, head_height(world, person));
    let is_level = (0.0..eyes + HEAD_M).contains(&miss.y);
    // Of a man who lies flat, the shoulders are as high as the chin.
    let is_head = miss.y - eyes > if eyes > LYING_M { -HEAD_M } else { 0.0 };
    Some(Pass { person, along, wide: miss.xz().length(), high: miss.y - eyes, is_level, is_head })
}

/// Adds the soldiers on foot who hear one of these cry out, or see him fall.
fn with_comrades(world: &World, mut people: Vec<Entity>) -> Vec<Entity> {
    let soldiers = people.iter().filter(|&&it| is_serving(world, it));
    let voices: Vec<Vec3> = soldiers.filter_map(|&it| Some(locate(world, it)?.0)).collect();
    if let Some(mut walkers) = world.try_query::<(Entity, &OnFoot)>().filter(|_| !voices.is_empty())
    {
        let hears = |at: Vec3| voices.iter().any(|voice| voice.distance(at) <= VOICE_M);
        let near = walkers.iter(world).filter(|it| hears(it.1.at) && is_serving(world, it.0));
        people.extend(near.map(|found| found.0));
    }
    people
}

fn startle(world: &mut World, person: Entity, shot: ShotAt) {
    let turns = is_serving(world, person) && world.get::<Engaging>(person).is_none();
    if let Some(mut stance) = world.get_mut::<OnFoot>(person).filter(|_| turns) {
        stance.heading = (shot.from - stance.at.xz()).normalize_or(stance.heading);
    }
    world.entity_mut(person).insert(shot);
}
