//! What the traffic means for one driver: his line, his speed, and whom he must wait for.

use dragnet_core::StableId;
use ordered_float::OrderedFloat;

use crate::cab::Cab;
use crate::hazard::{
    Hazard, OTHER_PASS_M, PASSING_GAP_M, PULL_OUT_M, ROOMY_GAP_M, SQUEEZE_GAP_M, way_round,
};
use crate::narrows::{free_kerb, gap_to_trap, kerb, should_pull_in};
use crate::right_of_way::{Turn, is_senior, turn};
use crate::spacing::Ahead;
use crate::squeeze::{is_squeezed_past, on_pavement, squeeze};
use crate::traffic::{STANDING_SPEED, Seen, SingleFile, Traffic};
use crate::verge::{is_gone_round, over_verge};
use crate::{Activity, Barrier};

const PASSING_SPEED: f32 = 4.0;
/// A driver slows for a person who is this near his line.
const WARY_M: f32 = 1.5;
const YIELDING_GAP_M: f32 = 12.0;
/// A driver backs away from one who reverses to within this gap, by that much at a time.
const CROWDED_M: f32 = 8.0;
const GIVING_ROOM_M: f32 = 3.0;
/// The least and the most that he backs at a time, to let someone by.
const GIVING_WAY_M: (f32, f32) = (10.0, 50.0);
/// One who yields at a single lane rolls on this far to get to the edge, while the other is that far off.
const TO_THE_KERB_M: (f32, f32) = (5.0, 25.0);
/// A vehicle this far off its line is not on it.
const OFF_ROAD_M: f32 = 0.3;
/// A column-mate is nearer than this share of the way along the course only where that folds back.
const FOLDED: f32 = 0.75;
/// A driver with no cause to stand expects to get this far.
pub(crate) const OPEN_ROAD_M: f32 = 1000.0;
/// One who has stood for this long is not expected to get any further.
const STALLED_S: f32 = 2.0;

pub(crate) struct Outlook<'a> {
    pub shift: f32,
    /// Whether the shift is to the right edge, and not round something.
    pub is_pulling_in: bool,
    /// Whether the shift is over firm ground beside the road.
    pub is_over_verge: bool,
    /// Whether anyone of another column is under way nearby.
    pub has_company: bool,
    pub speed_limit: f32,
    /// The next ahead in the column, and the gap to it.
    pub leader: Option<(&'a Seen<'a>, f32)>,
    pub follower: Option<(StableId, f32)>,
    /// Each thing to stop short of, with what the driver is doing when it rules.
    pub stops: Vec<(Ahead, Activity)>,
    /// How far to back up for someone else, and why.
    pub room_owed: Option<(f32, Activity)>,
    /// How far he will get before he must stand, and for whom.
    pub free_road: f32,
    held_by: Option<StableId>,
    pub single_file: Option<SingleFile>,
}

impl<'a> Outlook<'a> {
    pub fn new(cab: &Cab, me: &Seen, near: &[&'a Seen<'a>], traffic: &Traffic<'a>) -> Self {
        let mut outlook = Self {
            shift: 0.0,
            is_pulling_in: false,
            is_over_verge: false,
            has_company: false,
            speed_limit: f32::MAX,
            leader: None,
            follower: None,
            stops: Vec::new(),
            room_owed: None,
            free_road: OPEN_ROAD_M,
            held_by: None,
            single_file: None,
        };
        outlook.keep_place(cab, me, traffic);
        let is_mate = |other: &Seen| other.column() == me.column();
        let strangers = near.iter().filter(|other| {
            let apart = (other.progress() - cab.progress).abs();
            !is_mate(other) || (apart > OTHER_PASS_M && other.at.distance(me.at) < FOLDED * apart)
        });
        let measure = |other: &&'a Seen<'a>| Hazard::measure(other, is_mate(other), cab);
        let hazards: Vec<Hazard> = strangers.clone().filter_map(measure).collect();
        outlook.single_file = SingleFile::past(&hazards, cab);
        strangers.for_each(|other| outlook.give_way(cab, (me, other), traffic));
        outlook.has_company =
            near.iter().any(|other| !is_mate(other) && other.under_way().is_some());
        outlook.pick_line(cab, me, &hazards);
        outlook.leave_room(cab, me, &hazards);
        outlook
    }

    /// Whether another is ahead of him in the queue for a single lane.
    pub fn is_queueing_behind(&self, other: StableId) -> bool {
        self.single_file.is_some()
            && self
                .stops
                .iter()
                .any(|it| it.1 == Activity::KeepingDistance(other) && it.0.gap > 0.0)
    }

    /// Keeps out of a narrow stretch that he could not leave, and waits or parks at the right edge.
    fn leave_room(&mut self, cab: &Cab, me: &Seen, hazards: &[Hazard]) {
        let Some(intent) = me.place.map(|place| place.intent) else { return };
        let trap =
            self.has_company.then(|| gap_to_trap(cab, self.single_file, (self.free_road, intent)));
        let trap = trap.flatten();
        if let Some((gap, ahead)) = trap.zip(self.held_by) {
            let stop = Ahead { gap, speed: 0.0, standing_gap: YIELDING_GAP_M };
            self.stops.push((stop, Activity::KeepingDistance(ahead)));
            self.free_road = self.free_road.min((gap - YIELDING_GAP_M).max(0.0));
        }
        // He pulls out only when it is his turn, or he would stand in the way of those whose turn it is.
        let is_yielding = self.stops.iter().any(|it| matches!(it.1, Activity::YieldingTo(_)));
        let is_near = |it: SingleFile| it.from - cab.progress < 2.0 * YIELDING_GAP_M + ROOMY_GAP_M;
        let is_alongside = |it: &Hazard| it.gap < PULL_OUT_M && is_gone_round(it);
        if (trap.is_some() || is_yielding)
            && self.single_file.is_some_and(is_near)
            && !hazards.iter().any(is_alongside)
        {
            (self.shift, self.is_pulling_in, self.is_over_verge) = (kerb(cab), true, false);
        } else if self.shift >= 0.0
            && !self.is_over_verge
            && should_pull_in(cab, trap, intent)
            && let Some(kerb) = free_kerb(cab, hazards)
        {
            self.is_pulling_in = self.shift == 0.0;
            self.shift = self.shift.max(kerb);
        }
    }

    fn keep_place(&mut self, cab: &Cab, me: &Seen, traffic: &Traffic<'a>) {
        let Some(column) = me.column() else { return };
        let rank = |seen: &Seen| (OrderedFloat(seen.progress()), seen.id);
        let (mut leader, mut follower) = (None::<&Seen>, None::<&Seen>);
        for mate in traffic.column(column) {
            if rank(mate) > rank(me) && leader.is_none_or(|it| rank(mate) < rank(it)) {
                leader = Some(mate);
            } else if rank(mate) < rank(me) && follower.is_none_or(|it| rank(mate) > rank(it)) {
                follower = Some(mate);
            }
        }
        let gap_to = |mate: &Seen| {
            (mate.progress() - cab.progress).abs() - me.footprint.half.x - mate.footprint.half.x
        };
        if let Some(leader) = leader {
            let speed = leader.velocity.dot(cab.course.line().heading_at(leader.progress()));
            self.leader = Some((leader, gap_to(leader)));
            self.queue_behind(cab, leader, gap_to(leader), speed);
        }
        // Nobody waits for a vehicle that has found no way on.
        let can_come = |mate: &&Seen| mate.place.is_some_and(|place| !place.is_thwarted);
        self.follower = follower.filter(can_come).map(|mate| (mate.id, gap_to(mate)));
    }

    fn queue_behind(&mut self, cab: &Cab, ahead: &Seen, gap: f32, speed: f32) {
        let needs_room = ahead.place.is_none_or(|place| place.needs_room);
        let standing_gap = if needs_room { ROOMY_GAP_M } else { cab.rules.standing_gap };
        let activity = Activity::KeepingDistance(ahead.id);
        self.stops.push((Ahead { gap, speed, standing_gap }, activity));
        let theirs = ahead
            .place
            .map_or(OPEN_ROAD_M, |it| if it.stood > STALLED_S { 0.0 } else { it.free_road });
        self.expect_to_stand(gap - standing_gap + theirs, ahead.id);
        if gap < CROWDED_M && ahead.place.is_some_and(|place| place.is_backing) {
            self.room_owed.get_or_insert((GIVING_ROOM_M, activity));
        }
    }

    fn expect_to_stand(&mut self, metres: f32, cause: StableId) {
        if metres < self.free_road {
            (self.free_road, self.held_by) = (metres.max(0.0), Some(cause));
        }
    }

    fn give_way(&mut self, cab: &Cab, (me, other): (&Seen, &Seen), traffic: &Traffic) {
        let (Some(mine), Some(theirs)) = (me.under_way(), other.under_way()) else { return };
        let is_in_their_way = theirs.activity == Activity::BlockedBy(Barrier::Body(me.id));
        let is_in_my_way = mine.activity.cause() == Some(other.id);
        let gap = match turn(me, other, traffic) {
            Some(Turn::Theirs { gap }) => gap,
            None if is_in_their_way && is_in_my_way && is_senior(&theirs, &mine) => 0.0,
            _ => return,
        };
        let activity = Activity::YieldingTo(other.id);
        // On a narrow road he would stop where he is, and leave no way past himself.
        let rolls_on = self.single_file.is_some_and(|it| cab.progress + cab.half().x < it.from)
            && cab.offset() < kerb(cab) - OFF_ROAD_M
            && other.at.distance(me.at) > TO_THE_KERB_M.1
            && !theirs.is_thwarted;
        let run = if rolls_on { gap.max(YIELDING_GAP_M + TO_THE_KERB_M.0) } else { gap };
        let run = if cab.course.mark(cab.progress).is_narrow { run } else { gap };
        self.stops.push((Ahead { gap: run, speed: 0.0, standing_gap: YIELDING_GAP_M }, activity));
        self.expect_to_stand(gap - YIELDING_GAP_M, other.id);
        if is_in_their_way && theirs.is_thwarted && other.is_standing() {
            let metres = (YIELDING_GAP_M - gap).clamp(GIVING_WAY_M.0, GIVING_WAY_M.1);
            self.room_owed = Some((metres, activity));
        } else if let Some(metres) = theirs.room_owed_by(me) {
            self.room_owed = Some((metres + GIVING_ROOM_M, activity));
        }
    }

    fn pick_line(&mut self, cab: &Cab, me: &Seen, hazards: &[Hazard]) {
        let offset = cab.offset();
        let meets = |hazard: &Hazard| hazard.is_due() && hazard.is_oncoming();
        let waiting_from =
            self.single_file.map_or(f32::MAX, |it| it.to - cab.progress - cab.half().x);
        let roomy = way_round(hazards, offset, waiting_from);
        let tight = if roomy.is_none() { squeeze(cab, hazards) } else { None };
        // One who has stood blocked for a while has already looked at the verge.
        let has_looked = me.place.is_none_or(|it| {
            it.is_manoeuvring
                || (it.stood > STALLED_S && matches!(it.activity, Activity::BlockedBy(_)))
        });
        // With nobody else waiting there is time for a manoeuvre, which picks its ground with more care.
        let (left, right) = cab.room(cab.progress);
        let is_wanted =
            self.has_company || !(left - OFF_ROAD_M..right + OFF_ROAD_M).contains(&offset);
        let wide = (roomy.or(tight).is_none() && is_wanted && !has_looked)
            .then(|| over_verge(cab, hazards))
            .flatten();
        let shift = roomy.or(tight).unwrap_or_else(|| {
            match (hazards.iter().any(|h| h.gap < PULL_OUT_M / 2.0), hazards.iter().any(meets)) {
                (true, _) => offset,
                (_, true) => f32::MAX,
                _ => 0.0,
            }
        });
        if shift != 0.0 {
            self.shift = on_pavement(cab, cab.progress, shift);
        }
        (self.shift, self.is_over_verge) = (wide.unwrap_or(self.shift), wide.is_some());
        for hazard in hazards.iter().filter(|hazard| hazard.gap > -cab.half().x) {
            // Where the driver will be across the road by the time he gets there.
            let reached =
                offset + (self.shift - offset) * (hazard.gap / PULL_OUT_M).clamp(0.0, 1.0);
            let Hazard { what, gap, speed, .. } = *hazard;
            // One who is turning round may come back across the lane at any moment.
            let is_turning = what.is_manoeuvring()
                && what.place.is_some_and(|it| {
                    matches!(it.activity, Activity::TurningRound | Activity::Blocking)
                });
            if is_turning && gap > 0.0 {
                let ahead = Ahead { gap, speed: 0.0, standing_gap: YIELDING_GAP_M };
                self.stops.push((ahead, Activity::KeepingDistance(what.id)));
            }
            // Nobody overtakes the queue for a single lane.
            let is_in_line = hazard.blocks(reached, SQUEEZE_GAP_M)
                || (self.single_file.is_some() && hazard.is_queueing() && gap > 0.0);
            match (is_in_line, hazard.is_queueing()) {
                (true, true) => self.queue_behind(cab, what, gap, speed),
                (true, false) if tight.is_some() && is_squeezed_past(hazard) => {}
                (true, false)
                    if wide.is_some() && is_gone_round(hazard) && gap < ROOMY_GAP_M * 2.0 => {}
                (true, false) => self.stops.push((
                    Ahead { gap, speed, standing_gap: ROOMY_GAP_M },
                    Activity::BlockedBy(Barrier::Body(what.id)),
                )),
                _ => {}
            }
        }
        let is_tight = |hazard: &&Hazard| {
            let margin = if hazard.what.is_person { WARY_M } else { PASSING_GAP_M };
            hazard.speed < STANDING_SPEED && hazard.blocks(0.0, margin)
        };
        let approach = |hazard: &Hazard| {
            let run =
                (hazard.gap - PULL_OUT_M).max(0.0) / if hazard.speed < 0.0 { 2.0 } else { 1.0 };
            (PASSING_SPEED * PASSING_SPEED + 2.0 * cab.rules.deceleration * run).sqrt()
        };
        self.speed_limit = hazards.iter().filter(is_tight).map(approach).fold(f32::MAX, f32::min);
    }
}
