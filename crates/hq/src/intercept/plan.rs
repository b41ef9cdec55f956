//! A plan in the making. It takes the hunters one after another, a fixed amount of work a tick.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::course::{Course, Navigator, position_of};
use super::fallback::fall_back;
use super::flares::Flares;
use super::itinerary::Itinerary;
use super::proposals::{Proposal, Proposer};
use super::quarry::{Catch, Find, Quarry};
use super::sortie;
use crate::strategy::{
    Assignment, Country, Decision, Draws, Knowledge, KnownUnit, Purpose, StableId,
};

/// A step is about the work of measuring one distance.
const STEPS_PER_TICK: usize = 200_000;
/// A new task must add the weight of so many guesses, since fewer may be there by chance. It need never add more than the second.
const MARGIN: (f32, f32) = (2.0, 0.01);
/// The work of deciding for one unit, beside that of its proposals.
const DECIDING_STEPS: usize = 20_000;

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    quarry: Quarry,
    /// The units whose present courses are yet to be counted, and then those yet to be decided for. The last goes first.
    to_count: Vec<StableId>,
    to_decide: Vec<StableId>,
    /// What each unit is expected to find.
    catches: BTreeMap<StableId, Catch>,
    choice: Option<Choice>,
}

/// One unit's proposals, as they are tried.
#[derive(Serialize, Deserialize)]
struct Choice {
    unit: StableId,
    /// For each mark, what the other units have of it.
    others: Vec<Find>,
    untried: Vec<Proposal>,
    best: Option<(f32, Proposal, Catch)>,
    /// Whether ways to better the best have been thought of.
    is_refined: bool,
}

impl Plan {
    /// The unit that is nearest to a belief chooses first.
    pub fn begin(
        knowledge: &Knowledge,
        hunters: &[&KnownUnit],
        courses: &BTreeMap<StableId, Course>,
    ) -> Self {
        let away = |unit: &KnownUnit| {
            let beliefs = knowledge.known_beliefs.iter();
            beliefs
                .map(|it| it.belief.seen.at.distance_squared(unit.status.at))
                .fold(f32::MAX, f32::min)
        };
        let mut order: Vec<_> = hunters.iter().map(|unit| (away(unit), unit.id)).collect();
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        Self {
            quarry: Quarry::of(knowledge),
            to_count: courses.keys().copied().collect(),
            to_decide: order.into_iter().map(|it| it.1).collect(),
            catches: BTreeMap::new(),
            choice: None,
        }
    }

    pub fn is_finished(&self) -> bool {
        self.to_decide.is_empty() && self.choice.is_none()
    }

    /// One tick's work. It stops at a decision, so that the next is made knowing of it.
    pub fn advance(
        &mut self,
        knowledge: &Knowledge,
        hunters: &[&KnownUnit],
        (courses, flares): (&mut BTreeMap<StableId, Course>, &mut Flares),
        draws: &mut Draws,
    ) -> Vec<Decision> {
        let Some(country) = knowledge.country else { return Vec::new() };
        let hunter = |id: StableId| hunters.iter().copied().find(|unit| unit.id == id);
        let catch_of =
            |quarry: &Quarry, course: &Course| quarry.catch_of(course, knowledge.briefing, country);
        let mut steps = 0;
        while steps < STEPS_PER_TICK && !self.is_finished() {
            if let Some(id) = self.to_count.pop() {
                let (catch, work) = courses
                    .get(&id)
                    .map(|course| catch_of(&self.quarry, course))
                    .unwrap_or_default();
                self.catches.insert(id, catch);
                steps += work;
            } else if let Some(choice) = &mut self.choice {
                let Some(proposal) = choice.untried.pop() else {
                    let unit = hunter(choice.unit);
                    if let Some(unit) =
                        unit.filter(|_| !std::mem::replace(&mut choice.is_refined, true))
                    {
                        steps +=
                            self.refine((knowledge, country), (unit, courses.get(&unit.id)), draws);
                        continue;
                    }
                    return self.decide(knowledge, unit, courses).into_iter().collect();
                };
                let (catch, work) = catch_of(&self.quarry, &proposal.course);
                choice.consider(&self.quarry, proposal, catch);
                steps += work;
            } else if let Some(unit) = self.to_decide.pop().and_then(hunter) {
                let course = courses.get(&unit.id);
                let from = position_of(unit, course, knowledge.now);
                if let Some(flare) =
                    flares.light_up((knowledge, country), &self.quarry, (unit, from))
                {
                    self.to_decide.push(unit.id);
                    return vec![flare];
                } else if !(unit.flies() && sortie::is_under_way(knowledge, unit, course)) {
                    steps += self.propose((knowledge, country), (unit, course), draws);
                }
            }
        }
        Vec::new()
    }

    fn propose(
        &mut self,
        (knowledge, country): (&Knowledge, &Country),
        (unit, course): (&KnownUnit, Option<&Course>),
        draws: &mut Draws,
    ) -> usize {
        let mut others = vec![Find::default(); self.quarry.marks.len()];
        for &(mark, find) in self.catches.iter().filter(|it| *it.0 != unit.id).flat_map(|it| it.1) {
            if let Some(known) = others.get_mut(usize::from(mark)) {
                *known = known.or(find);
            }
        }
        let unfound = self.unfound(&others);
        let (untried, steps) = if unit.flies() {
            let from = position_of(unit, course, knowledge.now);
            let (sortie, steps) =
                sortie::sortie((knowledge, country), (&self.quarry, &unfound), from, draws);
            (Vec::from_iter(sortie), steps)
        } else {
            let mut proposer = self.proposer((knowledge, country), (unit, course));
            let (mut posts, steps) = proposer.posts(&unfound, draws);
            posts.extend(proposer.present(course));
            (posts, steps)
        };
        self.choice =
            Some(Choice { unit: unit.id, others, untried, best: None, is_refined: unit.flies() });
        steps + DECIDING_STEPS
    }

    fn refine(
        &mut self,
        known: (&Knowledge, &Country),
        unit: (&KnownUnit, Option<&Course>),
        draws: &mut Draws,
    ) -> usize {
        let Some(Choice { others, best: Some((_, best, _)), .. }) = &self.choice else { return 0 };
        let (untried, steps) =
            self.proposer(known, unit).refinements(best, &self.unfound(others), draws);
        self.choice = self.choice.take().map(|choice| Choice { untried, ..choice });
        steps
    }

    fn unfound(&self, others: &[Find]) -> Vec<f32> {
        self.quarry
            .marks
            .iter()
            .zip(others)
            .map(|(mark, find)| mark.weight * (1.0 - find.chance))
            .collect()
    }

    fn proposer<'a>(
        &'a self,
        (knowledge, country): (&'a Knowledge, &'a Country),
        (unit, course): (&'a KnownUnit, Option<&Course>),
    ) -> Proposer<'a> {
        let from = position_of(unit, course, knowledge.now);
        let navigator =
            Navigator::new(country, knowledge.briefing.speeds, knowledge.now, (unit, from));
        Proposer { quarry: &self.quarry, plan: Itinerary { knowledge, country, unit, navigator } }
    }

    /// `unit` is `None` if it has been given something more pressing since.
    fn decide(
        &mut self,
        knowledge: &Knowledge,
        unit: Option<&KnownUnit>,
        courses: &mut BTreeMap<StableId, Course>,
    ) -> Option<Decision> {
        let (Choice { others, best, .. }, unit) = (self.choice.take()?, unit?);
        let Some((_, Proposal { order, why, course, .. }, catch)) = best else {
            self.catches.remove(&unit.id);
            courses.remove(&unit.id);
            let Some(assignment) = fall_back(knowledge, unit) else {
                return unit.task.map(|_| Decision::release(unit.name));
            };
            let ends = (unit.status.at, *assignment.order.points().first()?);
            courses.insert(
                unit.id,
                Course::straight(unit.status.time, ends, knowledge.briefing.speeds.hunting),
            );
            return Some(Decision::assign(unit.name, assignment));
        };
        let gain = |found: &(u16, Find)| gain_of(&self.quarry, &others, *found);
        let &(likeliest, _) = catch.iter().max_by(|a, b| gain(a).total_cmp(&gain(b)))?;
        // A belief that has ended since the plan began is nothing to give an order for.
        let known = knowledge.belief(self.quarry.marks.get(usize::from(likeliest))?.belief)?;
        self.catches.insert(unit.id, catch);
        courses.insert(unit.id, course);
        let (purpose, report) = (Purpose::Belief(known.id), Some(known.belief.report));
        Some(Decision::assign(unit.name, Assignment { order, purpose, why, report }))
    }
}

impl Choice {
    fn consider(&mut self, quarry: &Quarry, proposal: Proposal, catch: Catch) {
        let gain: f32 = catch.iter().map(|&found| gain_of(quarry, &self.others, found)).sum();
        let mean = quarry.marks.iter().map(|mark| mark.weight).sum::<f32>()
            / quarry.marks.len().max(1) as f32;
        let margin = if proposal.is_present { 0.0 } else { (MARGIN.0 * mean).min(MARGIN.1) };
        let score = gain * proposal.favour - margin;
        if score > self.best.as_ref().map_or(0.0, |best| best.0) {
            self.best = Some((score, proposal, catch));
        }
    }
}

fn gain_of(quarry: &Quarry, others: &[Find], (mark, find): (u16, Find)) -> f32 {
    let known = quarry.marks.get(usize::from(mark)).zip(others.get(usize::from(mark)));
    known.map_or(0.0, |(mark, &others)| mark.weight * find.adds_to(others))
}
