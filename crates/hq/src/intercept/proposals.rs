//! Thinks of places to send one unit: where it could meet the guesses that nobody else will find.

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

use super::course::{Course, Navigator};
use super::fallback::look_round;
use super::quarry::{MOMENTS, Quarry};
use crate::strategy::{Country, Draws, Duty, Knowledge, KnownUnit, Order, Ticks, Vec2, Why};

/// Another task must add this many times as much as the present one: on foot, and with a vehicle, which is slow to turn.
const LOYALTY: (f32, f32) = (1.25, 1.5);
/// How many guesses are tried for one unit.
const TRIES: usize = 36;
/// A watcher picks the best view from so many spots, within this of where he would meet a guess.
const VANTAGES: usize = 6;
const VANTAGE_M: f32 = 150.0;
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
/// The work of placing one meeting, with its check of the radio.
const TRY_STEPS: usize = 4000;

/// One thing that a unit could be told.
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
    pub knowledge: &'a Knowledge<'a>,
    pub country: &'a Country,
    pub quarry: &'a Quarry,
    pub unit: &'a KnownUnit<'a>,
    pub navigator: Navigator<'a>,
}

impl Proposer<'_> {
    /// Going on with its task.
    pub fn present(&mut self) -> Option<Proposal> {
        let task = self.unit.open_task().filter(|task| task.why != Why::Guard)?;
        let (order, speeds) = (task.order()?.clone(), self.knowledge.briefing.speeds);
        let course = match order {
            Order::MoveTo { at } if self.navigator.can_drive() => {
                self.navigator.drive_towards(at)?
            }
            Order::Pursue { at } => self.navigator.course_to(at, speeds.pursuing)?,
            _ => self.navigator.course_to(*order.points().first()?, speeds.hunting)?,
        };
        let loyalty = if self.navigator.can_drive() { LOYALTY.1 } else { LOYALTY.0 };
        let favour = loyalty
            * favour_of(&order, (self.knowledge.briefing.radio_reaches)(course.track.end()));
        Some(Proposal { order, why: task.why, course, favour, is_present: true })
    }

    /// `unfound` has each mark's weight, less the chance that another unit finds it. The steps of work come second.
    pub fn others(&mut self, unfound: &[f32], draws: &mut Draws) -> (Vec<Proposal>, usize) {
        let meets =
            |(mark, &weight): (usize, &f32)| Some((mark, self.first_meeting(mark)?, weight));
        let reachable: Vec<_> = unfound.iter().enumerate().filter_map(meets).collect();
        let no_way = self.dead_ends();
        let mut proposals = Vec::new();
        for _ in 0..TRIES {
            let Ok(&(mark, first, _)) = reachable.choose_weighted(draws, |it| it.2) else { break };
            let last = usize::from(self.quarry.marks[mark].arrives).clamp(first + 1, MOMENTS);
            let moment = draws.random_range(first..last).min(draws.random_range(first..last));
            let proposal = self.meeting((mark, moment), draws);
            proposals.extend(proposal.filter(|it| {
                no_way.iter().all(|at| at.distance(it.course.track.end()) > NO_WAY_M)
            }));
        }
        (proposals, self.navigator.steps() + TRIES * TRY_STEPS + 4 * MOMENTS * unfound.len())
    }

    /// The first moment at which the unit could have a mark within range.
    fn first_meeting(&self, mark: usize) -> Option<usize> {
        let briefing = self.knowledge.briefing;
        let head_start = 0.7 * briefing.eyesight.range / briefing.speeds.hunting;
        let is_in_time = |&moment: &usize| {
            let place = self.quarry.place(mark, moment);
            place.is_some_and(|at| {
                self.navigator.rough_seconds(at) <= Quarry::seconds_to(moment) + head_start
            })
        };
        (0..MOMENTS).step_by(2).find(is_in_time)
    }

    fn meeting(&mut self, (mark, moment): (usize, usize), draws: &mut Draws) -> Option<Proposal> {
        let (briefing, patches) = (self.knowledge.briefing, &self.country.patches);
        let (place, before) =
            (self.quarry.place(mark, moment)?, self.quarry.place(mark, moment.saturating_sub(3))?);
        let known = self.knowledge.belief(self.quarry.marks[mark].belief)?;
        let road = self.country.nearest_road(place).map(|it| self.country.roads.graph.point(it));
        let is_mounted = moment < usize::from(self.quarry.marks[mark].dismounts);
        let block = self
            .country
            .walks
            .bridge_at(place)
            .or(road.filter(|it| is_mounted && it.distance(place) <= ROADSIDE_M));
        let (order, why) = match (block, road) {
            (Some(at), _) => (Order::Block { at }, Why::CutOff),
            (_, Some(at))
                if self.unit.is_bound_to_roads()
                    || (self.navigator.can_drive() && draws.random_bool(0.5)) =>
            {
                (Order::MoveTo { at }, Why::CutOff)
            }
            _ if place == before && patches.cover(place) > 0.5 => {
                (look_round(self.knowledge, place, known.belief.seen.time), Why::Comb)
            }
            _ => {
                let from = if draws.random_bool(0.6) { self.vantage(place, draws) } else { place };
                let sees_all_round =
                    self.unit.status.strength as f32 * briefing.eyesight.field_of_view >= 360.0;
                (
                    Order::Watch {
                        from: Some(from),
                        over: if sees_all_round { from } else { before },
                    },
                    Why::CutOff,
                )
            }
        };
        self.propose(order, why, known.belief.seen.time)
    }

    /// A unit that is out of the radio's reach cannot be called off, so it goes there only on a search, which ends by itself.
    fn propose(&mut self, order: Order, why: Why, reported: Ticks) -> Option<Proposal> {
        let (briefing, &at) = (self.knowledge.briefing, order.points().first()?);
        if !self.country.patches.is_dry(at) {
            return None;
        }
        let is_heard = (briefing.radio_reaches)(at);
        if !is_heard && self.knowledge.is_swept_since(at, reported) {
            return None;
        }
        let order = if is_heard { order } else { Order::Search { at } };
        let favour = favour_of(&order, is_heard);
        let course = match order {
            Order::MoveTo { .. } => self.navigator.drive_towards(at)?,
            _ => self.navigator.course_to(at, briefing.speeds.hunting)?,
        };
        Some(Proposal { order, why, course, favour, is_present: false })
    }

    /// High and open ground near a point.
    fn vantage(&self, near: Vec2, draws: &mut Draws) -> Vec2 {
        let patches = &self.country.patches;
        let spots = (0..VANTAGES)
            .map(|_| near + (2.0 * Vec2::from(draws.random::<[f32; 2]>()) - 1.0) * VANTAGE_M);
        let worth = |at: &Vec2| patches.height(*at) - COVER_M * patches.cover(*at);
        spots
            .filter(|&at| patches.is_dry(at))
            .max_by(|a, b| worth(a).total_cmp(&worth(b)))
            .unwrap_or(near)
    }

    fn dead_ends(&self) -> Vec<Vec2> {
        let failure = |unit: &KnownUnit| match unit.status.duty {
            Duty::Unit { swept: Some(sweep), .. } if !sweep.was_reached => Some(sweep.at),
            _ => None,
        };
        self.knowledge.known_units.iter().filter_map(failure).collect()
    }
}

fn favour_of(order: &Order, is_heard: bool) -> f32 {
    match order {
        _ if !is_heard => UNHEARD,
        Order::Block { .. } => BLOCKING,
        _ => 1.0,
    }
}
