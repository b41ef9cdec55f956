//! Plans a helicopter's next legs: each is the one that flies over the most unfound guesses in a second.

use rand::seq::IndexedRandom;

use super::course::Course;
use super::front::{Front, Passer, Sense};
use super::proposals::Proposal;
use super::quarry::Quarry;
use crate::strategy::{Country, Draws, Knowledge, KnownUnit, Order, Track, Vec2, Why};

/// A sortie has at most so many legs, and ends after the one that passes so many seconds.
const LEGS: (usize, f32) = (8, 120.0);
const TRIES: usize = 8;
/// The next is planned this long before one ends.
const NOTICE_S: f32 = 25.0;
/// It flies this far past the guess that it makes for, since it turns before each point.
const OVERSHOOT_M: f32 = 150.0;
/// The seconds that it loses in turning right round.
const TURNING_S: f32 = 14.0;
/// A guess that men on the ground will meet later is worth this share of one that they will not.
const SOONER: f32 = 0.25;
const PASSING_STEPS: usize = 12;

/// Whether it has some way yet to fly, and on the latest report.
pub(super) fn is_under_way(
    knowledge: &Knowledge,
    unit: &KnownUnit,
    course: Option<&Course>,
) -> bool {
    let is_current =
        |report| knowledge.known_beliefs.iter().any(|it| Some(it.belief.report) == report);
    unit.open_task().is_some_and(|task| task.why == Why::Sweep && is_current(task.report))
        && course.is_some_and(|it| it.seconds_left(knowledge.now) > NOTICE_S)
}

/// With the steps of work that it took.
pub(super) fn sortie(
    (knowledge, country): (&Knowledge, &Country),
    (quarry, unfound): (&Quarry, &[f32]),
    from: Vec2,
    draws: &mut Draws,
) -> (Option<Proposal>, usize) {
    let (briefing, front) = (knowledge.briefing, Front::of(Sense::Aloft));
    let (light, speed) = (briefing.daylight(knowledge.now), briefing.speeds.flying);
    let mut left: Vec<f32> =
        quarry.marks.iter().zip(unfound).map(|(mark, it)| it + SOONER * mark.weight).collect();
    let (mut track, mut points, mut heading) = (Track::from(from), Vec::new(), Vec2::ZERO);
    let marks: Vec<usize> = (0..left.len()).collect();
    while points.len() < 2 || (points.len() < LEGS.0 && track.seconds() < LEGS.1) {
        let (at, begins) = (track.end(), track.seconds());
        let mut leg_to = |_| {
            let &mark = marks
                .choose_weighted(draws, |&it| left[it] * Quarry::worth(&quarry.marks[it], begins))
                .ok()?;
            let place =
                quarry.place(mark, begins + quarry.place(mark, begins)?.distance(at) / speed)?;
            let way = (place - at).normalize_or(Vec2::X);
            let to = (place + way * OVERSHOOT_M)
                .clamp(-0.49 * briefing.map.size(), 0.49 * briefing.map.size());
            Some((to, at.distance(to) / speed + TURNING_S * (1.0 - way.dot(heading)) / 2.0))
        };
        let legs: Vec<_> = (0..TRIES).filter_map(&mut leg_to).collect();
        let chance = |mark: usize, (to, seconds): (Vec2, f32)| {
            let (start, end, known) = (
                quarry.place(mark, begins)?,
                quarry.place(mark, begins + seconds)?,
                quarry.marks.get(mark)?,
            );
            let (share, _) = front.nearest((start - at, end - to));
            let (place, passes) = (start.lerp(end, share), begins + share * seconds);
            let away = Some(place.distance(at.lerp(to, share)))
                .filter(|&it| it <= briefing.eyesight.vehicle_range)?;
            let passer = Passer {
                at: place,
                speed: start.distance(end) / seconds,
                is_mounted: passes < known.dismounts,
                is_wary: known.is_wary,
            };
            (passes < known.arrives)
                .then(|| front.chance((briefing, country), passer, (away, light)))
        };
        let rate = |leg: (Vec2, f32)| {
            marks.iter().filter_map(|&it| Some(left[it] * chance(it, leg)?)).sum::<f32>()
                / leg.1.max(1.0)
        };
        let Some((_, best)) =
            legs.into_iter().map(|it| (rate(it), it)).max_by(|a, b| a.0.total_cmp(&b.0))
        else {
            break;
        };
        marks.iter().for_each(|&it| left[it] *= 1.0 - chance(it, best).unwrap_or(0.0));
        heading = (best.0 - at).normalize_or_zero();
        track.push(best.0, best.1);
        points.push(best.0);
    }
    let steps = points.len() * (TRIES + 1) * marks.len() * PASSING_STEPS;
    let mut course = Course::along(knowledge.now, track);
    course.fronts = vec![(0.0, front), (course.track.seconds(), Front::default())];
    let proposal = |points| Proposal {
        order: Order::Patrol { points },
        why: Why::Sweep,
        course,
        favour: 1.0,
        is_present: true,
    };
    (Some(points).filter(|it| it.len() >= 2).map(proposal), steps)
}
