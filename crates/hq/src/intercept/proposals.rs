//! Thinks of things to tell one unit: where it could meet the guesses that nobody else will find.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::course::{Course, Leg};
use super::fallback::look_round;
use super::itinerary::Itinerary;
use super::quarry::{MOMENT_S, MOMENTS, Quarry};
use crate::strategy::{Draws, Duty, GUARDED_M, KnownUnit, Order, Ticks, Vec2, Why};

/// Another task must add this many times as much as the present one: on foot, and with a vehicle, which is slow to turn.
const LOYALTY: (f32, f32) = (1.25, 1.5);
/// How many posts are tried for one unit, how many shifts of the best, and how many things to do on the way there.
const TRIES: (usize, usize, usize) = (30, 6, 10);
/// A watcher picks the best view from so many spots, within this share of his sight of where he would meet a guess.
const VANTAGES: usize = 6;
const VANTAGE_SHARE: f32 = 0.5;
/// In that choice, cover is as bad as standing this much lower.
const COVER_M: f32 = 30.0;
/// Nobody is sent this near to where a unit has lately found no way.
const NO_WAY_M: f32 = 80.0;
/// A point this near a road's node is on the road.
const ROADSIDE_M: f32 = 50.0;
/// What a sighting is worth where it cannot be reported.
const UNHEARD: f32 = 0.5;
/// A roadblock may stop him as well as see him.
const BLOCKING: f32 = 1.15;
/// A line is not formed for a shorter way than this.
const LEAST_COMB_M: f32 = 150.0;
/// The work of placing one meeting, with its check of the radio.
const TRY_STEPS: usize = 4000;

/// One thing that a unit could be told. Its course has any legs that would follow.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Proposal {
    pub order: Order,
    pub why: Why,
    pub course: Course,
    /// What its catch is multiplied by.
    pub favour: f32,
    /// Whether the unit is on it already.
    pub is_present: bool,
}

pub(super) struct Proposer<'a> {
    pub quarry: &'a Quarry,
    pub plan: Itinerary<'a>,
}

/// A mark, and a second of the plan.
type Meeting = (usize, f32);

impl Proposer<'_> {
    /// Going on with its task, and then with the legs that were to follow.
    pub fn present(&mut self, course: Option<&Course>) -> Option<Proposal> {
        let task = self.plan.unit.open_task().filter(|task| task.why != Why::Guard)?;
        let (order, onward) = (task.order()?.clone(), course.map_or(&[][..], |it| &it.onward));
        let course = self.plan.course(&order, onward).or_else(|| self.plan.course(&order, &[]))?;
        let loyalty = if self.plan.navigator.can_drive() { LOYALTY.1 } else { LOYALTY.0 };
        let favour = loyalty * favour_of(&order, self.is_heard(*order.points().first()?));
        Some(Proposal { order, why: task.why, course, favour, is_present: true })
    }

    /// Places to go to and stay at. `unfound` has each mark's weight, less the chance that another unit finds it.
    /// The steps of work come second.
    pub fn posts(&mut self, unfound: &[f32], draws: &mut Draws) -> (Vec<Proposal>, usize) {
        let meetings = self.meetings(unfound, TRIES.0, draws);
        let mut post = |meeting| {
            let (order, why, reported) = self.post(meeting, draws)?;
            self.propose((order, why), &[], reported)
        };
        (meetings.into_iter().filter_map(&mut post).collect(), self.steps(TRIES.0))
    }

    /// Ways to better the best so far: to shift its last post a little, and to do something on the way there.
    pub fn refinements(
        &mut self,
        best: &Proposal,
        unfound: &[f32],
        draws: &mut Draws,
    ) -> (Vec<Proposal>, usize) {
        let (knowledge, mut proposals) = (self.plan.knowledge, Vec::new());
        let last =
            best.course.onward.last().map_or((&best.order, best.why), |it| (&it.order, it.why));
        let then = |begins| [Leg { order: last.0.clone(), why: last.1, begins }];
        if let Order::Ambush { at, facing: Some(facing) } = *last.0 {
            for _ in 0..TRIES.1 {
                let at = at + scatter(draws) * knowledge.briefing.sight_at(knowledge.now);
                let facing = Some(Vec2::from_angle(draws.random_range(-0.5..0.5)).rotate(facing));
                proposals.extend(self.propose(
                    (Order::Ambush { at, facing }, last.1),
                    &[],
                    knowledge.now,
                ));
            }
        }
        let Some(&post) =
            last.0.points().first().filter(|_| self.plan.unit.status.vehicle.is_none())
        else {
            return (proposals, self.steps(TRIES.1));
        };
        proposals.extend(
            self.comb(post, last.1).and_then(|it| self.propose(it, &then(None), knowledge.now)),
        );
        for meeting @ (mark, seconds) in self.meetings(unfound, TRIES.2, draws) {
            let [before, place] =
                [seconds - MOMENT_S, seconds].map(|it| self.quarry.place(mark, it));
            let comb = place.and_then(|at| {
                self.comb(at, if place == before { Why::Comb } else { Why::CutOff })
            });
            let (first, begins) = match comb.filter(|_| draws.random_bool(0.6)) {
                Some(comb) => (Some(comb), None),
                None => {
                    let post = self
                        .post(meeting, draws)
                        .map(|it| (it.0, it.1))
                        .filter(|it| it.0.needs_renewing());
                    (
                        post,
                        Some(
                            self.quarry.time_at(seconds + draws.random_range(1.0..5.0) * MOMENT_S),
                        ),
                    )
                }
            };
            proposals.extend(first.and_then(|it| self.propose(it, &then(begins), knowledge.now)));
        }
        (proposals, self.steps(TRIES.1 + TRIES.2))
    }

    fn steps(&self, tries: usize) -> usize {
        self.plan.navigator.steps() + tries * TRY_STEPS + 4 * MOMENTS * self.quarry.marks.len()
    }

    /// Most are early. In the dark, half are just before he would get to an objective, where all his ways meet.
    fn meetings(&self, unfound: &[f32], count: usize, draws: &mut Draws) -> Vec<Meeting> {
        let meets =
            |(mark, &weight): (usize, &f32)| Some((mark, self.first_meeting(mark)?, weight));
        let reachable: Vec<_> = unfound.iter().enumerate().filter_map(meets).collect();
        let is_dark = self.plan.knowledge.briefing.is_dark(self.plan.knowledge.now);
        let draw = |_| {
            let &(mark, first, _) = reachable.choose_weighted(draws, |it| it.2).ok()?;
            let last = self.quarry.marks[mark].arrives.max(first + MOMENT_S);
            let seconds = match is_dark && draws.random() {
                true => (last - draws.random_range(0.0..2.0 * MOMENT_S)).max(first),
                false => draws.random_range(first..last).min(draws.random_range(first..last)),
            };
            Some((mark, seconds))
        };
        (0..count).filter_map(draw).collect()
    }

    /// The first second at which the unit could have a mark within range.
    fn first_meeting(&self, mark: usize) -> Option<f32> {
        let (briefing, now) = (self.plan.knowledge.briefing, self.plan.knowledge.now);
        let head_start = 0.7 * briefing.sight_at(now) / briefing.speeds.hunting;
        let is_in_time = |&seconds: &f32| {
            self.quarry
                .place(mark, seconds)
                .is_some_and(|at| self.plan.navigator.rough_seconds(at) <= seconds + head_start)
        };
        (0..MOMENTS).step_by(2).map(Quarry::seconds_to).find(is_in_time)
    }

    /// With the time of the report that it goes by.
    fn post(&self, (mark, seconds): Meeting, draws: &mut Draws) -> Option<(Order, Why, Ticks)> {
        let Itinerary { knowledge, country, unit, navigator } = &self.plan;
        let (briefing, is_dark) = (knowledge.briefing, knowledge.briefing.is_dark(knowledge.now));
        let place = self.quarry.place(mark, seconds)?;
        let before = self.quarry.place(mark, seconds - 2.0 * MOMENT_S)?;
        let reported = knowledge.belief(self.quarry.marks[mark].belief)?.belief.seen.time;
        let road = country.nearest_road(place).map(|it| country.roads.graph.point(it));
        let is_mounted = seconds < self.quarry.marks[mark].dismounts;
        let block = country
            .walks
            .bridge_at(place)
            .or(road.filter(|it| is_mounted && it.distance(place) <= ROADSIDE_M));
        let (order, why) = match (block, road) {
            (Some(at), _) => (Order::Block { at }, Why::CutOff),
            (_, Some(at))
                if unit.is_bound_to_roads()
                    || (navigator.can_drive() && draws.random_bool(0.5)) =>
            {
                (Order::MoveTo { at }, Why::CutOff)
            }
            _ if place == before && country.patches.cover(place) > 0.5 => {
                (look_round(knowledge, place, reported), Why::Comb)
            }
            _ if is_dark && briefing.search.ambushes => {
                let facing = Some((before - place).normalize_or(Vec2::X));
                (Order::Ambush { at: place, facing }, Why::CutOff)
            }
            _ => {
                let from = if draws.random_bool(0.6) { self.vantage(place, draws) } else { place };
                let sees_all_round =
                    unit.status.strength as f32 * briefing.eyesight.field_of_view >= 360.0;
                (
                    Order::Watch {
                        from: Some(from),
                        over: if sees_all_round { from } else { before },
                    },
                    Why::CutOff,
                )
            }
        };
        Some((order, why, reported))
    }

    fn comb(&self, at: Vec2, why: Why) -> Option<(Order, Why)> {
        let can = self.plan.knowledge.briefing.search.combs && self.plan.unit.status.strength > 1;
        (can && at.distance(self.plan.navigator.from) >= LEAST_COMB_M)
            .then_some((Order::Comb { at }, why))
    }

    /// A unit that is out of the radio's reach cannot be called off, so it goes there only on a search, which ends by itself.
    fn propose(
        &mut self,
        (order, why): (Order, Why),
        onward: &[Leg],
        reported: Ticks,
    ) -> Option<Proposal> {
        let (knowledge, &at) = (self.plan.knowledge, order.points().first()?);
        let is_guarded = || {
            knowledge.doctrine.live(knowledge.briefing).any(|it| it.1.at.distance(at) < GUARDED_M)
        };
        let is_dead_end = |unit: &KnownUnit| matches!(unit.status.duty, Duty::Unit { swept: Some(it), .. } if !it.was_reached && it.at.distance(at) <= NO_WAY_M);
        if !self.plan.country.patches.is_dry(at)
            || is_guarded()
            || knowledge.known_units.iter().any(is_dead_end)
        {
            return None;
        }
        let is_heard = self.is_heard(at);
        if !is_heard && (!onward.is_empty() || knowledge.is_swept_since(at, reported)) {
            return None;
        }
        let order = if is_heard { order } else { Order::Search { at } };
        let (favour, course) = (favour_of(&order, is_heard), self.plan.course(&order, onward)?);
        Some(Proposal { order, why, course, favour, is_present: false })
    }

    fn is_heard(&self, at: Vec2) -> bool {
        (self.plan.knowledge.briefing.radio_reaches)(at)
    }

    /// High and open ground near a point.
    fn vantage(&self, near: Vec2, draws: &mut Draws) -> Vec2 {
        let (patches, knowledge) = (&self.plan.country.patches, self.plan.knowledge);
        let reach = VANTAGE_SHARE * knowledge.briefing.sight_at(knowledge.now);
        let spots = (0..VANTAGES).map(|_| near + scatter(draws) * reach);
        let worth = |at: &Vec2| patches.height(*at) - COVER_M * patches.cover(*at);
        spots
            .filter(|&at| patches.is_dry(at))
            .max_by(|a, b| worth(a).total_cmp(&worth(b)))
            .unwrap_or(near)
    }
}

/// From -1 to 1 each way.
fn scatter(draws: &mut Draws) -> Vec2 {
    2.0 * Vec2::from(draws.random::<[f32; 2]>()) - 1.0
}

fn favour_of(order: &Order, is_heard: bool) -> f32 {
    match order {
        _ if !is_heard => UNHEARD,
        Order::Block { .. } => BLOCKING,
        _ => 1.0,
    }
}
