//! What a driver makes of the vehicles around him.

use bevy_ecs::prelude::*;
use dragnet_core::StableId;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::spacing::Ahead;
use crate::{Course, DrivingRules};

const SIGHT_M: f32 = 90.0;
/// A vehicle this much above or below the course is on another road.
const OTHER_LEVEL_M: f32 = 3.0;
/// The gap that a driver leaves beside what he passes, and the least that he will drive through.
const PASSING_GAP_M: f32 = 0.6;
const SQUEEZE_GAP_M: f32 = 0.2;
/// How far a hull may hang over the pavement's edge.
const OVERHANG_M: f32 = 0.4;
/// The distance that it takes to pull out around something.
const PULL_OUT_M: f32 = 9.0;
const STANDING_SPEED: f32 = 1.0;
const PASSING_SPEED: f32 = 4.0;
const BACKING_ROOM_M: f32 = 1.0;

/// One vehicle as any driver can see it.
#[derive(Clone, Copy)]
pub(crate) struct Seen {
    pub id: StableId,
    pub at: Vec3,
    pub heading: Vec2,
    pub velocity: Vec2,
    /// Half its length and half its width.
    pub half: Vec2,
    /// Its column and progress, while it keeps a place in one.
    pub place: Option<(Entity, f32)>,
    /// Whether it is coming to a stop that it may never leave.
    pub is_failing: bool,
}

impl Seen {
    /// Half its extent along and across a heading.
    fn extent(&self, along: Vec2) -> Vec2 {
        let (cos, sin) = (self.heading.dot(along).abs(), self.heading.perp_dot(along).abs());
        Vec2::new(self.half.x * cos + self.half.y * sin, self.half.x * sin + self.half.y * cos)
    }
}

/// Every vehicle, sorted for looking up.
pub(crate) struct Traffic {
    west_to_east: Vec<Seen>,
    /// By column, and then from the rear.
    columns: Vec<Seen>,
}

/// What the traffic means for one driver.
pub(crate) struct Outlook {
    pub shift: f32,
    pub speed_limit: f32,
    pub leader: Option<(StableId, Ahead)>,
    /// The nearest vehicle from outside the column that is in the way.
    pub obstruction: Option<(StableId, Ahead)>,
    /// Whether there is a way round the obstruction, but it is too near to pull out.
    pub is_boxed_in: bool,
    pub follower_gap: Option<(StableId, f32)>,
    pub has_room_behind: bool,
}

/// A vehicle from outside the column, measured against the course.
struct Hazard {
    id: StableId,
    gap: f32,
    speed: f32,
    /// The shifts between which the two would touch.
    blocks: (f32, f32),
    /// The shifts between which there is pavement beside it.
    room: (f32, f32),
}

impl Hazard {
    fn blocks(&self, shift: f32, margin: f32) -> bool {
        shift > self.blocks.0 - margin && shift < self.blocks.1 + margin
    }
}

impl Traffic {
    pub fn new(mut all: Vec<Seen>) -> Self {
        all.sort_by(|a, b| a.at.x.total_cmp(&b.at.x).then(a.id.cmp(&b.id)));
        let mut columns: Vec<Seen> =
            all.iter().copied().filter(|seen| seen.place.is_some()).collect();
        columns
            .sort_by_key(|seen| (seen.place.map(|(column, at)| (column, at.to_bits())), seen.id));
        Self { west_to_east: all, columns }
    }

    /// `offset` is how far right of the course the driver is now.
    pub fn outlook(
        &self,
        me: &Seen,
        (course, progress, offset): (&Course, f32, f32),
        rules: &DrivingRules,
    ) -> Outlook {
        let column = me.place.map(|place| place.0);
        let column_of = |seen: &Seen| seen.place.map(|place| place.0);
        let mates = &self.columns[self.columns.partition_point(|seen| column_of(seen) < column)..];
        let mates = &mates[..mates.partition_point(|seen| column_of(seen) == column)];
        let rank = mates.iter().position(|mate| mate.id == me.id).unwrap_or(0);
        let gap_to = |mate: &Seen| {
            (mate.place.map_or(0.0, |p| p.1) - progress).abs() - me.half.x - mate.half.x
        };

        let strangers = self.around(me).filter(|other| column_of(other) != column);
        let hazards: Vec<Hazard> =
            strangers.filter_map(|other| measure(other, me, course, progress)).collect();
        let way_round = way_round(&hazards, offset);
        let shift = way_round.unwrap_or(if hazards.iter().any(|h| h.gap < PULL_OUT_M) {
            offset
        } else {
            0.0
        });
        let is_in_the_way = |hazard: &&Hazard| {
            // Where the driver will be across the road by the time he gets there.
            let reached = offset + (shift - offset) * (hazard.gap / PULL_OUT_M).clamp(0.0, 1.0);
            hazard.gap > -me.half.x && hazard.blocks(reached, SQUEEZE_GAP_M)
        };
        let obstruction =
            hazards.iter().filter(is_in_the_way).min_by(|a, b| a.gap.total_cmp(&b.gap));
        let approach = |hazard: &Hazard| {
            let run =
                (hazard.gap - PULL_OUT_M).max(0.0) / if hazard.speed < 0.0 { 2.0 } else { 1.0 };
            (PASSING_SPEED * PASSING_SPEED + 2.0 * rules.deceleration * run).sqrt()
        };
        let narrow =
            hazards.iter().filter(|h| h.speed < STANDING_SPEED && h.blocks(0.0, PASSING_GAP_M));
        Outlook {
            shift,
            speed_limit: narrow.map(approach).fold(f32::MAX, f32::min),
            leader: mates.get(rank + 1).map(|mate| {
                (
                    mate.id,
                    Ahead {
                        gap: gap_to(mate),
                        speed: mate.velocity.dot(mate.heading),
                        standing_gap: if mate.is_failing {
                            PULL_OUT_M + 1.0
                        } else {
                            rules.standing_gap
                        },
                    },
                )
            }),
            obstruction: obstruction.map(|hazard| {
                (
                    hazard.id,
                    Ahead { gap: hazard.gap, speed: hazard.speed, standing_gap: PULL_OUT_M + 1.0 },
                )
            }),
            is_boxed_in: way_round.is_some()
                && obstruction.is_some_and(|h| h.speed.abs() < STANDING_SPEED),
            follower_gap: rank
                .checked_sub(1)
                .map(|behind| (mates[behind].id, gap_to(&mates[behind]))),
            has_room_behind: self.around(me).all(|other| !is_close_behind(other, me)),
        }
    }

    fn around(&self, me: &Seen) -> impl Iterator<Item = &Seen> {
        let first = self.west_to_east.partition_point(|other| other.at.x < me.at.x - SIGHT_M);
        let band =
            self.west_to_east[first..].iter().take_while(|other| other.at.x <= me.at.x + SIGHT_M);
        band.filter(|other| {
            other.id != me.id && other.at.distance_squared(me.at) < SIGHT_M * SIGHT_M
        })
    }
}

fn is_close_behind(other: &Seen, me: &Seen) -> bool {
    let (offset, reach) = ((other.at - me.at).xz(), other.extent(me.heading) + me.half);
    (-reach.x - BACKING_ROOM_M..0.0).contains(&offset.dot(me.heading))
        && me.heading.perp_dot(offset).abs() < reach.y + SQUEEZE_GAP_M
        && (other.at.y - me.at.y).abs() < OTHER_LEVEL_M
}

fn measure(other: &Seen, me: &Seen, course: &Course, progress: f32) -> Option<Hazard> {
    let line = course.line();
    let nearest = line.project_within(other.at.xz(), progress - 15.0..progress + SIGHT_M);
    let (along, mark) = (line.heading_at(nearest.along), course.mark(nearest.along));
    let reach = other.extent(along) + me.half;
    let from_line = other.at.xz() - line.point_at(nearest.along);
    let (ahead, offset) =
        (nearest.along + from_line.dot(along) - progress, along.perp_dot(from_line));
    let is_near = nearest.away < reach.y + mark.room.1 - mark.room.0;
    // A long vehicle's ends swing wide of a bend.
    let bend =
        line.heading_at(nearest.along - 5.0).perp_dot(line.heading_at(nearest.along + 5.0)).abs()
            / 10.0;
    let swept = reach.y + bend * reach.x * reach.x / 3.0;
    (is_near && ahead > -reach.x - 1.0 && (other.at.y - mark.height).abs() < OTHER_LEVEL_M).then(
        || Hazard {
            id: other.id,
            gap: ahead - reach.x,
            speed: other.velocity.dot(along),
            blocks: (offset - swept, offset + swept),
            room: (mark.room.0 + me.half.y - OVERHANG_M, mark.room.1 - me.half.y + OVERHANG_M),
        },
    )
}

/// The shift nearest the lane that clears the next things that stand or come the other way.
fn way_round(hazards: &[Hazard], offset: f32) -> Option<f32> {
    let slow = || hazards.iter().filter(|hazard| hazard.speed < STANDING_SPEED);
    let is_due = |hazard: &&Hazard| hazard.gap < 4.0 * PULL_OUT_M - 4.0 * hazard.speed;
    let due = || slow().filter(is_due);
    let is_clear = |shift: &f32| {
        due().all(|hazard| {
            // Oncoming traffic is passed on the right, and nobody crosses in front of what is alongside.
            let keeps_side = (hazard.speed > -STANDING_SPEED || *shift > hazard.blocks.0)
                && (hazard.gap > 0.0
                    || (*shift < hazard.blocks.0)
                        == (offset < hazard.blocks.0.midpoint(hazard.blocks.1)));
            let fits = *shift == 0.0 || (hazard.room.0..=hazard.room.1).contains(shift);
            keeps_side && fits && !hazard.blocks(*shift, SQUEEZE_GAP_M + 0.1)
        })
    };
    if due().all(|hazard| !hazard.blocks(0.0, PASSING_GAP_M)) && is_clear(&0.0) {
        return Some(0.0);
    }
    let beside = |hazard: &Hazard| {
        let (left, right) = (hazard.blocks.0 - PASSING_GAP_M, hazard.blocks.1 + PASSING_GAP_M);
        [left.max(hazard.room.0), right.min(hazard.room.1)]
    };
    let cost = |shift: &f32| shift.abs() + (shift - offset).abs();
    due().flat_map(beside).filter(is_clear).min_by(|a, b| cost(a).total_cmp(&cost(b)))
}
