//! Moves people over the ground.

use std::collections::VecDeque;
use std::task::{Poll, ready};

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, RegisterState, Seconds, Sense, TICK_S, Ticks};
use dragnet_forces::{Abilities, FieldRules, OnFoot, Posture, Side};
use dragnet_map::{BarrierKind, Block};
use dragnet_physics::{Odometer, Space};
use dragnet_view::Life;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::footpaths::Footpaths;
use crate::hulls::{CHECK_TICKS, skirt};
use crate::means::Means;
use crate::stepping::{Gates, ground_at};
use crate::ways::{Errand, Planning, Wayfinding};
use crate::working::{BeginWork, Job};

const LOOK_ON_M: f32 = 50.0;
const REHEARSAL_STEP_M: f32 = 0.5;
/// Half the longest straight stretch of a walk, and half the longest obstacle.
const REPLANNING_M: f32 = 150.0;
const FILE_GAP_M: f32 = 3.0;
/// A walk that ends short is planned anew, if it has got this much nearer since it last was.
const HEADWAY_M: f32 = 20.0;
/// He stops this far before what is in his way.
const BUMP_M: f32 = 0.55;
/// After so many surprises on one walk, he gives it up.
const MOST_SETBACKS: u8 = 8;
/// The cosine of the least turn after which a walker looks anew for a vehicle in his way.
const STRAIGHT_ON: f32 = 0.99;

/// No rules file can give anyone more.
const MAX_PACE: f32 = 1000.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Walking>("walking").add_observer(set_off).add_observer(replan);
    app.add_systems(Sense, walk.in_set(FieldSystems::Walk));
}

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Walking {
    pub goal: Vec2,
    /// `None` if a bridge there and the ground under it would both do.
    goal_height: Option<f32>,
    /// How far off the goal was when the legs were planned.
    planned_at: f32,
    /// The search for the legs. He stands while it lasts.
    wayfinding: Option<Wayfinding>,
    legs: VecDeque<Vec2>,
    /// Those of the present leg.
    corners: VecDeque<Vec2>,
    /// The search for the corners of the next leg. He stands while it lasts.
    planning: Planning,
    means: Means,
    /// How often he has found his way shut.
    setbacks: u8,
    pace: f32,
    sets_off: Ticks,
    /// How far from the end he stops, to leave room for those ahead.
    stops_short: f32,
    /// What he made on the last tick.
    pub speed: f32,
}

/// Sends people on foot to a point, or as near as there is a way.
#[derive(Event, Debug, PartialEq)]
pub struct Walk {
    pub people: Vec<Entity>,
    pub to: Vec2,
    pub pace: f32,
    height: Option<f32>,
    delay: Ticks,
    uses_force: bool,
}

impl Walk {
    pub fn to(person: Entity, to: Vec2, pace: f32) -> Self {
        Self::in_file(&[person], to, pace)
    }

    /// To someone or something, on its own level: not under its bridge, nor over it.
    pub fn up_to(person: Entity, to: Vec3, pace: f32) -> Self {
        Self { height: Some(to.y), ..Self::to(person, to.xz(), pace) }
    }

    pub fn in_file(people: &[Entity], to: Vec2, pace: f32) -> Self {
        Self { people: people.to_vec(), to, pace, height: None, delay: Ticks(0), uses_force: false }
    }

    /// An escapee cuts a fence or forces a lock, where that is his best way.
    pub fn by_force(self) -> Self {
        Self { uses_force: true, ..self }
    }

    /// They stand for a while before they look for their way.
    pub fn after(self, delay: Ticks) -> Self {
        Self { delay, ..self }
    }
}

fn set_off(
    walk: On<Walk>,
    (bodies, footpaths): (Query<(&OnFoot, &Side)>, Res<Footpaths>),
    clock: Res<Clock>,
    mut commands: Commands,
) {
    let Some((from, &side)) = walk.people.first().and_then(|&first| bodies.get(first).ok()) else {
        return;
    };
    let means = match side {
        Side::Hq => Means::Keys,
        _ if walk.uses_force => Means::Force,
        _ => Means::Hands,
    };
    // Nobody is sent to the ground under a watchtower.
    let mut towers = footpaths.map().scenery().compounds.iter().map(|it| it.tower);
    let height =
        walk.height.or_else(|| towers.find(|it| it.xz().distance(walk.to) < 1.0).map(|it| it.y));
    let errand =
        Errand { heights: [Some(from.at.y), height], ..Errand::new(from.at, walk.to, means) };
    let (wayfinding, pace) = (Wayfinding::new(errand).after(walk.delay), walk.pace);
    for (place, &person) in walk.people.iter().enumerate() {
        let stops_short = place as f32 * FILE_GAP_M;
        let sets_off = clock.now() + Seconds(f64::from(stops_short / pace)).ticks();
        let alone = Walking::new(wayfinding.clone(), errand, pace);
        commands.entity(person).insert(Walking { sets_off, stops_short, ..alone });
    }
}

/// Has those whose present leg may pass a point look for their way again.
#[derive(Event)]
pub struct ReplanWalksNear(pub Vec2);

fn replan(intent: On<ReplanWalksNear>, mut walkers: Query<(&mut Walking, &OnFoot)>) {
    for (mut walking, stance) in &mut walkers {
        let mut way = walking.corners.iter().copied().chain([stance.at.xz()]);
        if walking.wayfinding.is_none() && way.any(|point| point.distance(intent.0) <= REPLANNING_M)
        {
            walking.look_anew(stance.at);
        }
    }
}

type Walker<'a> = (Entity, &'a Life, &'a mut Walking, Option<&'a mut OnFoot>, &'a mut Odometer);
type Build<'a> = (Option<&'a Posture>, Option<&'a Abilities>);

fn walk(
    mut walkers: Query<Walker>,
    (footpaths, clock): (Res<Footpaths>, Res<Clock>),
    (builds, space, rules): (Query<Build>, Res<Space>, Res<FieldRules>),
    mut commands: Commands,
) {
    for (person, &life, mut walking, stance, mut odometer) in &mut walkers {
        let able = stance.filter(|_| life == Life::Active);
        if able.is_some() && walking.find_legs(&footpaths).is_pending() {
            // The gaps in a file count from when it has its way.
            (walking.sets_off, walking.speed) = (walking.sets_off + Ticks(1), 0.0);
            continue;
        }
        if able.is_some() && clock.now() < walking.sets_off {
            continue;
        }
        let next = able.map(|stance| (walking.next_corner(stance.at, &footpaths), stance));
        let (corner, mut stance) = match next {
            Some((Poll::Ready(Some(corner)), stance)) => (corner, stance),
            Some((Poll::Pending, _)) => {
                walking.speed = 0.0;
                continue;
            }
            _ => {
                commands.entity(person).remove::<Walking>();
                continue;
            }
        };
        let (from, faced) = (stance.at, stance.heading);
        let towards = |corner: Vec2| (corner - from.xz()).normalize_or(faced);
        let has_turned = walking.speed == 0.0 || towards(corner).dot(faced) < STRAIGHT_ON;
        if has_turned || clock.now().0.is_multiple_of(CHECK_TICKS) {
            skirt(&mut walking.corners, from, (&space, &footpaths));
        }
        let corner = walking.corners.front().copied().unwrap_or(from.xz());
        if walking.means == Means::Keys && clock.now().0.is_multiple_of(CHECK_TICKS) {
            // He holds a gate that he is passing open for the next man.
            let mut near =
                footpaths.blocks_at(Gates::All, from).filter(|it| !footpaths.solids().is_shut(it));
            near.find_map(|it| it.gate)
                .into_iter()
                .for_each(|gate| commands.trigger(BeginWork(person, Job::Open(gate))));
        }
        if let Some(block) = footpaths.in_the_way(from, corner) {
            (stance.heading, walking.speed) = (towards(corner), 0.0);
            if walking.means.gets_through(footpaths.solids(), block) {
                commands.trigger(BeginWork(person, Job::on(&footpaths, block)));
            } else if !walking.start_again(from) {
                commands.entity(person).remove::<Walking>();
            }
            continue;
        }
        let (posture, abilities) = builds.get(person).unwrap_or_default();
        let pace =
            Posture::limit(posture, walking.pace, &rules) * abilities.map_or(1.0, |it| it.speed);
        *stance =
            OnFoot { at: footpaths.stride_along_way(from, corner, pace), heading: towards(corner) };
        walking.speed = from.distance(stance.at) / TICK_S;
        odometer.0 += f64::from(from.distance(stance.at));
    }
}

impl Footpaths {
    /// Where someone who was sent from one point to another would stop, and how far he would have walked.
    pub fn rehearse(&self, from: Vec3, to: Vec2) -> (Vec3, f32) {
        let errand = Errand::new(from, to, Means::Hands);
        let mut walking = Walking::new(Wayfinding::new(errand), errand, 1.0);
        let (mut at, mut metres) = (from, 0.0);
        loop {
            let Poll::Ready(corner) = walking.next_corner(at, self) else { continue };
            let Some(corner) = corner else { return (at, metres) };
            let next = at.xz().move_towards(corner, REHEARSAL_STEP_M);
            metres += next.distance(at.xz());
            at = ground_at(self.map(), at, next);
        }
    }

    /// What he is about to walk into: a gate or a fence that he meant to get through, or something new.
    fn in_the_way(&self, from: Vec3, corner: Vec2) -> Option<&Block> {
        let ahead = from.xz().move_towards(corner, BUMP_M);
        let mut near = self.blocks_at(Gates::Shut, from);
        near.find(|it| it.plan.is_crossed_by(from.xz(), ahead) && it.plan.distance(from.xz()) > 0.0)
    }

    /// Whether a leg that ends at a point may be the one before a gate or a fence, or the one through it.
    pub fn is_at_a_crossing(&self, point: Vec2) -> bool {
        let can_be_crossed =
            |it: &Block| it.gate.is_some() || it.barrier() == Some(BarrierKind::Fence);
        self.solids().at(point).any(|it| can_be_crossed(it) && it.plan.distance(point) < 1.0)
    }
}

impl Walking {
    pub fn is_sound(&self) -> bool {
        [self.pace, self.speed].iter().all(|it| (0.0..=MAX_PACE).contains(it))
    }

    fn new(
        wayfinding: Wayfinding,
        Errand { from, to, heights, means, .. }: Errand,
        pace: f32,
    ) -> Self {
        Self {
            goal: to,
            goal_height: heights[1],
            planned_at: from.distance(to),
            wayfinding: Some(wayfinding),
            legs: VecDeque::new(),
            corners: VecDeque::new(),
            planning: Planning::default(),
            means,
            setbacks: 0,
            pace,
            sets_off: Ticks(0),
            stops_short: 0.0,
            speed: 0.0,
        }
    }

    pub(crate) fn wait_until(&mut self, moment: Ticks) {
        (self.sets_off, self.speed) = (self.sets_off.max(moment), 0.0);
    }

    fn look_anew(&mut self, from: Vec3) {
        let errand = Errand {
            heights: [Some(from.y), self.goal_height],
            ..Errand::new(from, self.goal, self.means)
        };
        (self.wayfinding, self.planned_at) =
            (Some(Wayfinding::new(errand)), from.xz().distance(self.goal));
        (self.legs, self.corners, self.planning) = Default::default();
    }

    /// After a setback. Says whether he will.
    fn start_again(&mut self, from: Vec3) -> bool {
        self.setbacks = self.setbacks.saturating_add(1);
        self.look_anew(from);
        self.setbacks <= MOST_SETBACKS
    }

    fn find_legs(&mut self, footpaths: &Footpaths) -> Poll<()> {
        if let Some(wayfinding) = &mut self.wayfinding {
            let Some(way) = wayfinding.advance(footpaths) else { return Poll::Pending };
            (self.legs, self.wayfinding) = (way.legs.into(), None);
        }
        Poll::Ready(())
    }

    /// `None` once the walk is over, and pending while he looks for his way.
    fn next_corner(&mut self, stance: Vec3, footpaths: &Footpaths) -> Poll<Option<Vec2>> {
        let (at, left) = (stance.xz(), stance.xz().distance(self.goal));
        ready!(self.find_legs(footpaths));
        // A leg's end is arbitrary, so the next is taken up well before it. A gate must be walked up to.
        let is_passed =
            |end: &Vec2| end.distance(at) < LOOK_ON_M && !footpaths.is_at_a_crossing(*end);
        if !self.legs.is_empty()
            && self.corners.len() == 1
            && self.corners.back().is_some_and(is_passed)
        {
            self.corners.clear();
        }
        while self.corners.front().is_none_or(|&corner| corner == at) {
            if self.corners.pop_front().is_some() {
                continue;
            }
            if self.legs.is_empty() && (HEADWAY_M..self.planned_at - HEADWAY_M).contains(&left) {
                self.look_anew(stance);
                ready!(self.find_legs(footpaths));
            }
            let Some(&end) = self.legs.front() else { return Poll::Ready(None) };
            let height = self.goal_height.filter(|_| end == self.goal);
            let Some(corners) =
                self.planning.advance((stance, end, height), (footpaths, self.means))
            else {
                return Poll::Pending;
            };
            self.legs.pop_front();
            // The way that was found is shut, or he has strayed from it.
            let is_lost =
                !self.legs.is_empty() && corners.last().is_none_or(|it| it.distance(end) > 1.0);
            if is_lost && self.setbacks < MOST_SETBACKS {
                // Every other time he makes for the end of the next leg, since a new way may well be the same.
                if self.setbacks.is_multiple_of(2) && !footpaths.is_at_a_crossing(end) {
                    self.setbacks += 1;
                } else {
                    self.start_again(stance);
                }
                return Poll::Pending;
            }
            self.corners = corners.into();
        }
        let is_last = self.legs.is_empty() && self.corners.len() == 1;
        let next = self.corners.front().copied();
        Poll::Ready(next.filter(|corner| !is_last || corner.distance(at) > self.stops_short))
    }
}
