//! One round's flight through the physical roster, and what it hits.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, RegisterState, Ticks};
use dragnet_forces::{
    Aircraft, Forces, Roster, SeatedIn, WearDown, Wound, is_armoured, locate, occupants_of,
    toughness_of,
};
use dragnet_perception::{LYING_M, Sight, Vision, head_height};
use dragnet_physics::{Motion, Obstacle};
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::line::{Line, upright_near};
use crate::rewind::{Rewind, Shifts};
use crate::safety::is_shoulder_to_shoulder;
use crate::startle::Startle;

const BODY_RADIUS_M: f32 = 0.25;
/// The head reaches this far above and below the eyes, and a hit there does that many times the harm.
const HEAD_M: f32 = 0.15;
const HEAD_HIT: f32 = 3.0;
/// Someone whom a round passes this near can tell where it came from.
const CRACK_M: f32 = 4.0;
/// A shot is shown for this long.
const TRACER: Ticks = Ticks(8);

pub(super) fn plugin(app: &mut App) {
    app.register_state::<LastShot>("last_shot").add_observer(fly);
}

/// On someone who has fired.
#[derive(Component, Serialize, Deserialize)]
pub struct LastShot {
    end: Vec3,
    pub time: Ticks,
}

impl LastShot {
    /// Where it ended, if it has only just been fired.
    pub fn tracer(&self, now: Ticks) -> Option<Vec3> {
        (now - self.time <= TRACER).then_some(self.end)
    }
}

#[derive(Event)]
pub(crate) struct Fire {
    pub shooter: Entity,
    pub line: Line,
    pub damage: f32,
    pub pierces: bool,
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
fn fly(
    intent: On<Fire>,
    (roster, rewind): (Roster, Rewind),
    (vision, clock): (Vision, Res<Clock>),
    mut commands: Commands,
) {
    let (&Fire { shooter, line, damage, pierces }, roster, time) = (&*intent, &roster, clock.now());
    let shifts = rewind.shifts(roster, shooter, time);
    let solid = first_solid((roster, vision.sight()), &line, &shifts);
    let stop = solid.map_or(line.reach, |(_, metres)| metres);
    let hull = match solid {
        Some((Obstacle::Vehicle(id), _)) => roster.find(id),
        _ => None,
    };
    let soft_hull = hull.filter(|&hull| !is_armoured(roster, hull));
    let is_reached = |pass: &Pass| match roster.read::<SeatedIn>(pass.person) {
        Some(seated) => Some(seated.0) == soft_hull,
        None => (0.0..stop).contains(&pass.along),
    };
    let others = upright_near(roster, &line).into_iter().filter(|&person| {
        person != shooter && !is_shoulder_to_shoulder(roster, shooter, person, &line)
    });
    let passes: Vec<Pass> = others
        .filter_map(|person| pass(roster, person, &line, &shifts))
        .filter(is_reached)
        .collect();
    let hits = passes.iter().filter(|pass| pass.is_level && pass.wide < BODY_RADIUS_M);
    let hit = hits.min_by(|a, b| a.along.total_cmp(&b.along));
    let end = hit.map_or(stop, |hit| hit.along);
    commands.entity(shooter).insert(LastShot { end: line.from + line.direction * end, time });
    let cracked = passes.iter().filter(|it| it.along <= end && it.wide.max(it.high) < CRACK_M);
    let mut startled: Vec<_> = cracked.map(|pass| pass.person).collect();
    startled.extend(hull.iter().filter(|_| end >= stop).flat_map(|&it| occupants_of(roster, it)));
    commands.trigger(Startle { people: startled, attacker: shooter, from: line.from.xz() });
    if let Some(hit) = hit {
        let damage = damage * if hit.is_head { HEAD_HIT } else { 1.0 };
        commands.trigger(Wound { person: hit.person, damage, by: Some(shooter) });
    }
    if let Some(hull) = hull.filter(|_| end >= stop && (pierces || soft_hull.is_some())) {
        commands.trigger(WearDown(hull, damage / toughness_of(roster, hull)));
    }
}

/// A hull that the shooter saw elsewhere is tried with the line moved the other way.
fn first_solid(
    (roster, sight): (&Roster, Sight),
    line: &Line,
    shifts: &Shifts,
) -> Option<(Obstacle, f32)> {
    let Line { from, direction, reach, vehicle, .. } = *line;
    let moved = shifts.0.iter().filter_map(|(&id, &shift)| {
        let at = roster.read::<Motion>(roster.find(id)?)?.position + shift;
        line.nearness()(at).then_some(())?;
        sight.first_hull(from - shift, direction, reach, |it| it == id)
    });
    let standing = sight
        .first_hit(from, direction, reach, |id| Some(id) != vehicle && !shifts.0.contains_key(&id));
    let flying = roster.all::<Aircraft>().filter_map(|(entity, aircraft)| {
        let along = aircraft.hit_by(from, direction).filter(|&along| along <= reach)?;
        Some((Obstacle::Vehicle(roster.id(entity)?), along))
    });
    moved.chain(standing).chain(flying).min_by(|a, b| a.1.total_cmp(&b.1))
}

fn pass(roster: &Roster, person: Entity, line: &Line, shifts: &Shifts) -> Option<Pass> {
    let at = locate(roster, person)?.0 + shifts.of(roster, person);
    let (offset, level) = (at - line.from, line.direction.xz());
    let along = offset.xz().dot(level) / level.length_squared().max(1e-6);
    let (miss, eyes) = (line.direction * along - offset, head_height(roster, person));
    let is_level = (0.0..eyes + HEAD_M).contains(&miss.y);
    // Of a man who lies flat, the shoulders are as high as the chin.
    let is_head = miss.y - eyes > if eyes > LYING_M { -HEAD_M } else { 0.0 };
    Some(Pass { person, along, wide: miss.xz().length(), high: miss.y - eyes, is_level, is_head })
}
