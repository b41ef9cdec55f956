//! Measures what is on the road against the course, and picks a line past it.

use dragnet_map::OTHER_LEVEL_M;

use crate::cab::Cab;
use crate::traffic::{Place, STANDING_SPEED, Seen};

const LOOK_AHEAD_M: f32 = 100.0;
const LOOK_BEHIND_M: f32 = 15.0;
/// Something is passed once it is this far behind the tail.
const TAIL_M: f32 = 1.0;
/// Nothing that is further than this from the course is in the way.
const LOOK_ASIDE_M: f32 = 25.0;
/// The gap that a driver leaves beside what he passes, and the least that he will drive through.
pub(crate) const PASSING_GAP_M: f32 = 0.6;
pub(crate) const SQUEEZE_GAP_M: f32 = 0.2;
/// The distance that it takes to pull out around something.
pub(crate) const PULL_OUT_M: f32 = 9.0;
/// The gap left to what may have to be gone round, or may need to back up.
pub(crate) const ROOMY_GAP_M: f32 = PULL_OUT_M + 1.0;
/// Stretches of one course that are this far apart along it are different passes.
pub(crate) const OTHER_PASS_M: f32 = 25.0;

pub(crate) struct Hazard<'a> {
    pub what: &'a Seen<'a>,
    /// From bumper to bumper.
    pub gap: f32,
    /// From middle to middle, when the bumpers are level.
    reach: f32,
    /// Along the course.
    pub speed: f32,
    /// The cosine between its heading and the course's.
    pub alignment: f32,
    /// The shifts between which the two would touch.
    blocks: (f32, f32),
    /// The shifts between which there is pavement beside it.
    room: (f32, f32),
}

impl<'a> Hazard<'a> {
    /// A vehicle of the driver's own column is one only where it is on another pass of the course.
    pub fn measure(other: &'a Seen<'a>, is_mate: bool, cab: &Cab) -> Option<Self> {
        let (line, progress) = (cab.course.line(), cab.progress);
        let mut window = progress - LOOK_BEHIND_M..progress + LOOK_AHEAD_M;
        let middle = line.point_at(window.start.midpoint(window.end));
        let radius = LOOK_BEHIND_M.midpoint(LOOK_AHEAD_M) + LOOK_ASIDE_M + other.footprint.half.x;
        if other.footprint.centre.distance_squared(middle) > radius * radius {
            return None;
        }
        if is_mate && other.progress() > progress {
            window.end = window.end.min(other.progress() - OTHER_PASS_M);
        }
        let nearest = line.project_within(other.footprint.centre, window);
        let ((on_line, along), mark) =
            (line.point_and_heading_at(nearest.along), cab.course.mark(nearest.along));
        let reach = other.footprint.extent(along) + cab.half();
        let from_line = other.footprint.centre - on_line;
        let (ahead, offset) =
            (nearest.along + from_line.dot(along) - progress, along.perp_dot(from_line));
        let is_near = nearest.away < reach.y + mark.room.1 - mark.room.0;
        if !is_near || ahead < -reach.x - TAIL_M || (other.at.y - mark.height).abs() > OTHER_LEVEL_M
        {
            return None;
        }
        // A long vehicle's ends swing wide of a bend.
        let [before, after] = [-5.0, 5.0].map(|step| line.heading_at(nearest.along + step));
        let swept = reach.y + before.perp_dot(after).abs() / 10.0 * reach.x * reach.x / 3.0;
        let [first, last] = [-reach.x, reach.x].map(|step| cab.room(nearest.along + step));
        Some(Self {
            what: other,
            gap: ahead - reach.x,
            reach: reach.x,
            speed: other.velocity.dot(along),
            alignment: other.footprint.heading.dot(along),
            blocks: (offset - swept, offset + swept),
            room: (first.0.max(last.0), first.1.min(last.1)),
        })
    }

    pub fn blocks(&self, shift: f32, margin: f32) -> bool {
        shift > self.blocks.0 - margin && shift < self.blocks.1 + margin
    }

    /// The shifts that pass it by some gap, on the left and on the right.
    pub fn beside(&self, gap: f32) -> [f32; 2] {
        [self.blocks.0 - gap, self.blocks.1 + gap]
    }

    /// Along the course.
    pub fn length(&self, cab: &Cab) -> f32 {
        2.0 * (self.reach - cab.half().x)
    }

    /// The progress at which the driver has left it behind.
    pub fn clear_at(&self, cab: &Cab) -> f32 {
        cab.progress + self.gap + 2.0 * self.reach + TAIL_M
    }

    /// How far across the road a vehicle that passes it can move, on the better side.
    pub fn room_beside(&self) -> f32 {
        (self.blocks.0 - self.room.0).max(self.room.1 - self.blocks.1)
    }

    /// Whether it is on its way in the same direction, and so is followed and not passed.
    pub fn is_queueing(&self) -> bool {
        // What holds one up at a single lane would hold up whoever overtook him too.
        let will_go_on = |it: Place| !it.is_thwarted || it.single_file.is_some();
        self.speed >= STANDING_SPEED
            || (self.alignment > 0.5 && self.what.under_way().is_some_and(will_go_on))
    }

    pub fn is_oncoming(&self) -> bool {
        self.alignment < -0.5 && (self.speed <= -STANDING_SPEED || self.what.under_way().is_some())
    }

    /// Whether it is near enough to steer for.
    pub fn is_due(&self) -> bool {
        !self.is_queueing() && self.gap < 4.0 * PULL_OUT_M - 4.0 * self.speed
    }
}

/// The shift nearest the lane that clears the next things that stand or come the other way.
/// Whoever waits further off than `waiting_from` is met only after the driver has pulled in again.
pub(crate) fn way_round(hazards: &[Hazard], offset: f32, waiting_from: f32) -> Option<f32> {
    let waits = |it: &Hazard| it.gap > waiting_from && it.is_oncoming() && it.what.is_standing();
    let due = || hazards.iter().filter(|hazard| hazard.is_due() && !waits(hazard));
    let is_clear = |shift: &f32| {
        due().all(|hazard| {
            // Oncoming traffic is passed on the right, and nobody crosses in front of what is alongside.
            let meets = hazard.speed <= -STANDING_SPEED && hazard.blocks(0.0, PASSING_GAP_M);
            let keeps_side = (!meets || *shift > hazard.blocks.0)
                && (hazard.gap > 0.0
                    || (*shift < hazard.blocks.0)
                        == (offset < hazard.blocks.0.midpoint(hazard.blocks.1)));
            keeps_side
                && (hazard.room.0..=hazard.room.1).contains(shift)
                && !hazard.blocks(*shift, SQUEEZE_GAP_M + 0.1)
        })
    };
    if due().all(|hazard| !hazard.blocks(0.0, PASSING_GAP_M)) && is_clear(&0.0) {
        return Some(0.0);
    }
    let beside = |hazard: &Hazard| {
        let [left, right] = hazard.beside(PASSING_GAP_M);
        [left.max(hazard.room.0), right.min(hazard.room.1)]
    };
    let cost = |shift: &f32| shift.abs() + (shift - offset).abs();
    due().flat_map(beside).filter(is_clear).min_by(|a, b| cost(a).total_cmp(&cost(b)))
}
