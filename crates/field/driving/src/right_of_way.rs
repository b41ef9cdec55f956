//! Who goes first where two courses cross, merge, or meet on a road too narrow for both.
//!
//! Both drivers work it out from the same figures, so they agree without a word.

use std::cmp::Reverse;

use dragnet_map::OTHER_LEVEL_M;
use glam::Vec2;
use ordered_float::OrderedFloat;

use crate::course::{Glance, WAITING_ROOM_M};
use crate::hazard::OTHER_PASS_M;
use crate::traffic::{Place, Seen, Traffic};
use crate::{Activity, Intent};

/// How far ahead drivers compare their courses, and how far behind, for their tails.
const AHEAD_M: f32 = 90.0;
const BEHIND_M: f32 = 4.0;
/// Courses that come this near share the road.
const SHARED_M: f32 = 4.8;
/// The cosine between courses that run against each other.
const ONCOMING: f32 = -0.7;
/// Two courses that each stray less than this from one line are always that much opposed.
const STRAIGHT_SLOPE: f32 = 0.41;
pub(crate) const HARD_BRAKING: f32 = 3.0;
/// One who stands this long short of the shared stretch, or that long in it, gives up his turn.
const STALLED_S: f32 = 5.0;
const STALLED_INSIDE_S: f32 = 20.0;

/// Weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    None,
    /// The head of its column has gone through, and a column is not cut in two.
    Following,
    /// It is in the shared stretch, or cannot stop short of it.
    Committed,
    /// It has pulled out to pass something that stands.
    Passing,
    Cornered,
    /// It is opening the road for everyone.
    Pushing,
}

/// How two drivers stand to each other.
#[derive(Clone, Copy)]
pub(crate) enum Turn {
    Mine,
    /// The shared stretch begins this far ahead of the bumper; negative from inside it.
    Theirs {
        gap: f32,
    },
}

/// `None` where their ways do not meet. Each stretch that they share is settled by itself.
pub(crate) fn turn(me: &Seen, other: &Seen, traffic: &Traffic) -> Option<Turn> {
    let (mine, theirs) = (me.under_way()?, other.under_way()?);
    let stretches = match me.id < other.id {
        true => entries(&mine, &theirs),
        false => entries(&theirs, &mine).into_iter().map(|[theirs, mine]| [mine, theirs]).collect(),
    };
    let is_mate = mine.column == theirs.column;
    let rank = |seen: &Seen, place: &Place, entry: f32| {
        let mates = traffic.column(place.column).filter(|_| !is_mate);
        let claim = claim(seen, place, entry, mates.map(Seen::progress).fold(0.0, f32::max));
        // Of two who have both pulled out, the one who is nearer to being through goes on.
        let left =
            place.single_file.filter(|_| claim == Claim::Passing).map(|it| it.to - place.progress);
        (
            claim,
            Reverse(left.map(OrderedFloat)),
            Reverse(place.column),
            OrderedFloat(place.progress),
        )
    };
    let waits_for_me =
        matches!(theirs.activity, Activity::BlockedBy(_)) && theirs.activity.cause() == Some(me.id);
    let is_giving_way = theirs.is_backing && matches!(theirs.activity, Activity::YieldingTo(_));
    let is_theirs = |&&[my_entry, their_entry]: &&[f32; 2]| {
        let (my_rank, their_rank) = (rank(me, &mine, my_entry), rank(other, &theirs, their_entry));
        let is_inside = their_rank.0 >= Claim::Committed;
        let patience = if is_inside { STALLED_INSIDE_S } else { STALLED_S };
        let stops_short =
            !is_inside && theirs.progress + theirs.free_road + other.footprint.half.x < their_entry;
        let has_lapsed = (theirs.stood > patience || is_giving_way || stops_short) && !waits_for_me;
        my_rank < their_rank && !has_lapsed
    };
    stretches.first()?;
    Some(match stretches.iter().filter(is_theirs).map(|it| it[0]).min_by(f32::total_cmp) {
        None => Turn::Mine,
        Some(entry) => Turn::Theirs { gap: entry - mine.progress - me.footprint.half.x },
    })
}

/// For two who block each other where their courses do not, as beside a wreck.
pub(crate) fn is_senior(one: &Place, other: &Place) -> bool {
    let rank =
        |place: &Place| (place.is_cornered, Reverse(place.column), OrderedFloat(place.progress));
    rank(one) > rank(other)
}

fn claim(seen: &Seen, place: &Place, entry: f32, head: f32) -> Claim {
    let gap = entry - place.progress - seen.footprint.half.x;
    if place.is_pushing {
        Claim::Pushing
    } else if place.is_cornered {
        Claim::Cornered
    } else if place.single_file.is_some_and(|it| it.contains(place.progress)) {
        Claim::Passing
    } else if gap < seen.velocity.length_squared() / (2.0 * HARD_BRAKING) {
        Claim::Committed
    } else if head > entry {
        Claim::Following
    } else {
        Claim::None
    }
}

fn ahead(place: &Place) -> impl Iterator<Item = Glance> {
    let end = if let Intent::Drive { park_at } = place.intent { park_at } else { 0.0 };
    let range = place.progress - BEHIND_M..(end + BEHIND_M).min(place.progress + AHEAD_M);
    let is_single_file = |progress| place.single_file.is_some_and(|it| it.contains(progress));
    (place.course.glances(range))
        .map(move |it| Glance { is_narrow: it.is_narrow || is_single_file(it.progress), ..it })
}

/// Where the stretch for one vehicle that leads up to some progress begins.
fn start_of_narrows(place: &Place, progress: f32) -> f32 {
    let start = place.course.start_of_narrows(progress);
    match place.single_file.filter(|it| it.from < progress && start < it.to) {
        Some(single_file) => start.min(place.course.start_of_narrows(single_file.from)),
        None => start,
    }
}

/// The usual meeting, which needs no closer look: opposite ways along a wide and fairly straight road.
fn pass_freely(one: &Place, other: &Place) -> bool {
    let axis = one.course.line().heading_at(one.progress + AHEAD_M / 2.0);
    let runs = |place, axis: Vec2| {
        for it in ahead(place) {
            let is_straight =
                it.towards.perp_dot(axis).abs() < STRAIGHT_SLOPE * it.towards.dot(axis);
            if it.is_narrow || !is_straight {
                return false;
            }
        }
        true
    };
    runs(other, -axis) && runs(one, axis)
}

/// The progress at which each of two comes to each stretch of road that both need.
fn entries(one: &Place, other: &Place) -> Vec<[f32; 2]> {
    if pass_freely(one, other) {
        return Vec::new();
    }
    let others: Vec<_> = ahead(other).collect();
    // Most of one course is nowhere near the other, which the box round that shows.
    let widen = |(min, max): (Vec2, Vec2), it: &Glance| (min.min(it.at), max.max(it.at));
    let (min, max) = others.iter().fold((Vec2::MAX, Vec2::MIN), widen);
    let is_near = |at: Vec2| (at.cmpge(min - SHARED_M) & at.cmple(max + SHARED_M)).all();
    let (mut found, mut last_shared) = (Vec::<[f32; 2]>::new(), f32::MIN);
    for (index, a) in ahead(one).enumerate().filter(|it| is_near(it.1.at)) {
        let away = |b: &Glance| a.at.distance_squared(b.at);
        let shared = others.iter().enumerate().filter(|(_, b)| {
            away(b) < SHARED_M * SHARED_M
                && (a.height - b.height).abs() < OTHER_LEVEL_M
                && (one.column != other.column || (a.progress - b.progress).abs() > OTHER_PASS_M)
        });
        let Some((other_index, b)) = shared.min_by(|b, c| away(b.1).total_cmp(&away(c.1))) else {
            continue;
        };
        let alignment = a.towards.normalize_or_zero().dot(b.towards.normalize_or_zero());
        if found.is_empty() && alignment > 0.3 && index.min(other_index) == 0 {
            // One merely follows the other.
            return found;
        }
        let here = match (alignment < ONCOMING, a.is_narrow || b.is_narrow) {
            (true, false) => continue,
            (true, true) => {
                [start_of_narrows(one, a.progress), start_of_narrows(other, b.progress)]
            }
            (false, _) => [a.progress, b.progress],
        };
        match found.last_mut().filter(|_| a.progress - last_shared < WAITING_ROOM_M) {
            Some([a, b]) => (*a, *b) = (a.min(here[0]), b.min(here[1])),
            None => found.push(here),
        }
        last_shared = a.progress;
    }
    found
}
