//! One round's flight through the physical world, and what it hits.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, SimWorld, StableId, Ticks};
use dragnet_forces::{
    Occupants, OnFoot, SeatedIn, damage_vehicle, is_active, kind_of, locate, wound,
};
use dragnet_map::nearest_on_segment;
use dragnet_perception::{LYING_M, head_height};
use dragnet_physics::{Motion, Obstacle, Space};
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::rewind::Shifts;
use crate::safety::is_shoulder_to_shoulder;
use crate::startle;

const BODY_RADIUS_M: f32 = 0.25;
/// The head reaches this far above and below the eyes, and a hit there does that many times the harm.
const HEAD_M: f32 = 0.15;
const HEAD_HIT: f32 = 3.0;
/// Someone whom a round passes this near can tell where it came from.
const CRACK_M: f32 = 4.0;
/// Nobody further than this from where a round may go, nor any such vehicle, has anything to do with it.
const NEAR_LINE_M: f32 = 12.0;
/// A shot is shown for this long.
const TRACER: Ticks = Ticks(8);

pub(super) fn plugin(app: &mut App) {
    app.register_state::<LastShot>("last_shot");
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

impl Line {
    /// Makes a test of whether a point is near it.
    fn nearness(&self) -> impl Fn(Vec3) -> bool + use<> {
        let (from, to) = (self.from.xz(), (self.from + self.direction * self.reach).xz());
        let width = NEAR_LINE_M + self.spread * self.reach;
        let (min, max) = (from.min(to) - width, from.max(to) + width);
        move |at| {
            let at = at.xz();
            (at.cmpge(min) & at.cmple(max)).all()
                && nearest_on_segment(at, from, to).0.distance_squared(at) < width * width
        }
    }
}

#[derive(Component, Serialize, Deserialize)]
struct LastShot {
    end: Vec3,
    time: Ticks,
}

/// Where a round that a person has only just fired ended.
pub fn last_shot(world: &World, person: Entity) -> Option<Vec3> {
    world
        .get::<LastShot>(person)
        .filter(|shot| world.now() - shot.time <= TRACER)
        .map(|shot| shot.end)
}

pub(crate) fn since_last_shot(world: &World, person: Entity) -> Option<Ticks> {
    world.get::<LastShot>(person).map(|shot| world.now() - shot.time)
}

pub fn has_fired_within(world: &World, person: Entity, span: Ticks) -> bool {
    since_last_shot(world, person).is_some_and(|since| since <= span)
}

/// Those near a line who can be hit, in order of ID. The dead, the unconscious and prisoners are on the ground.
pub(crate) fn upright_near(world: &World, line: &Line) -> Vec<Entity> {
    let is_near = line.nearness();
    let mut near = Vec::new();
    world.visit::<(Entity, &OnFoot)>(|(person, on_foot)| {
        if is_near(on_foot.at) {
            near.push(person);
        }
    });
    world.visit::<(&Motion, &Occupants)>(|(motion, occupants)| {
        if is_near(motion.position) {
            near.extend(occupants.iter());
        }
    });
    near.retain(|&person| is_active(world, person));
    near.sort_by_cached_key(|&person| world.id_of(person));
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
    let shifts = Shifts::seen_by(world, shooter);
    let solid = first_solid(world, &line, &shifts);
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
    let others = upright_near(world, &line).into_iter().filter(|&person| {
        person != shooter && !is_shoulder_to_shoulder(world, shooter, person, &line)
    });
    let passes: Vec<Pass> = others
        .filter_map(|person| pass(world, person, &line, &shifts))
        .filter(is_reached)
        .collect();
    let hits = passes.iter().filter(|pass| pass.is_level && pass.wide < BODY_RADIUS_M);
    let hit = hits.min_by(|a, b| a.along.total_cmp(&b.along));
    let (end, time) = (hit.map_or(stop, |hit| hit.along), world.now());
    world.entity_mut(shooter).insert(LastShot { end: line.from + line.direction * end, time });
    let cracked = passes.iter().filter(|it| it.along <= end && it.wide.max(it.high) < CRACK_M);
    let mut startled: Vec<_> = cracked.map(|pass| pass.person).collect();
    startled
        .extend(hull.iter().filter(|_| end >= stop).flat_map(|&it| world.related::<Occupants>(it)));
    startle(world, startled, shooter, line.from.xz());
    if let Some(hit) = hit {
        wound(world, hit.person, damage * if hit.is_head { HEAD_HIT } else { 1.0 }, shooter);
    }
    if let Some(hull) = hull.filter(|_| end >= stop && (pierces || soft_hull.is_some())) {
        damage_vehicle(world, hull, damage);
    }
}

/// A hull that the shooter saw elsewhere is tried with the line moved the other way.
fn first_solid(world: &World, line: &Line, shifts: &Shifts) -> Option<(Obstacle, f32)> {
    let (space, &Line { from, direction, reach, vehicle, .. }) = (world.resource::<Space>(), line);
    let stands = |obstacle| match obstacle {
        Obstacle::Vehicle(id) => Some(id) != vehicle && !shifts.0.contains_key(&id),
        _ => true,
    };
    let moved = shifts.0.iter().filter_map(|(&id, &shift)| {
        let at = world.get::<Motion>(world.entity_of(id)?)?.position + shift;
        line.nearness()(at).then_some(())?;
        space.first_among(from - shift, direction, reach, |it| it == Obstacle::Vehicle(id))
    });
    let standing = space.first_among(from, direction, reach, stands);
    moved.chain(standing).min_by(|a, b| a.1.total_cmp(&b.1))
}

fn pass(world: &World, person: Entity, line: &Line, shifts: &Shifts) -> Option<Pass> {
    let at = locate(world, person)?.0 + shifts.of(world, person);
    let (offset, level) = (at - line.from, line.direction.xz());
    let along = offset.xz().dot(level) / level.length_squared().max(1e-6);
    let (miss, eyes) = (line.direction * along - offset, head_height(world, person));
    let is_level = (0.0..eyes + HEAD_M).contains(&miss.y);
    // Of a man who lies flat, the shoulders are as high as the chin.
    let is_head = miss.y - eyes > if eyes > LYING_M { -HEAD_M } else { 0.0 };
    Some(Pass { person, along, wide: miss.xz().length(), high: miss.y - eyes, is_level, is_head })
}
