//! Lists the work for each belief and objective, and gives each patrol its next search.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::allotment::{Candidate, Post, Urgency, allot};
use crate::strategy::{
    Assignment, Cell, Decision, Knowledge, KnownBelief, KnownUnit, Order, Purpose, Strategy, Vec2,
    Why, suggested_threat,
};

/// Checks where he was seen, and then sweeps the cells round that spot.
#[derive(Default, Serialize, Deserialize)]
pub struct Outward;

/// What there is to do about one belief.
struct Work<'a> {
    known: &'a KnownBelief<'a>,
    needs_check: bool,
    cells: Vec<(Cell, Vec2)>,
}

/// The searches that are open, by cell: whose each is, its purpose, and its point if it is a check.
#[derive(Default)]
struct Searches(BTreeMap<Cell, Vec<(usize, Purpose, Option<Vec2>)>>);

impl Strategy for Outward {
    const NAME: &'static str = "outward";

    fn plan(&mut self, knowledge: &Knowledge) -> Vec<Decision> {
        let units: Vec<&KnownUnit> = knowledge.available_units().collect();
        if units.is_empty() {
            return Vec::new();
        }
        let work: Vec<Work> =
            knowledge.known_beliefs.iter().map(|it| survey(knowledge, it)).collect();
        let mut searches = Searches::of(knowledge, &units);
        let mut posts: Vec<_> =
            work.iter().flat_map(|it| search_posts(knowledge, &searches, it)).collect();
        posts.extend(garrison_posts(knowledge, units.len()));
        let patrols: Vec<_> = units.iter().map(|unit| candidate(unit)).collect();
        let allotted = allot(&posts, &patrols);

        // Tasks that end are dropped first, so that their cells are free for others.
        let mut is_kept = vec![false; units.len()];
        allotted
            .iter()
            .for_each(|&(index, purpose)| is_kept[index] = patrols[index].purpose == Some(purpose));
        let ended =
            units.iter().zip(&is_kept).filter(|(unit, is_kept)| unit.task.is_some() && !**is_kept);
        let mut decisions: Vec<_> = ended.map(|(unit, _)| Decision::release(unit.name)).collect();
        searches.retain(|index| is_kept[index]);
        for (index, purpose) in allotted {
            let next = match purpose {
                Purpose::Objective(objective) if !is_kept[index] => {
                    let order = Order::Garrison { at: knowledge.briefing.objectives[objective].at };
                    Some(Assignment { order, purpose, why: Why::Guard, report: None })
                }
                Purpose::Belief(id) => {
                    let is_busy = is_kept[index] && units[index].open_task().is_some();
                    let work = work.iter().find(|work| work.known.id == id);
                    work.and_then(|work| searches.next(knowledge, (index, is_busy), work))
                }
                _ => None,
            };
            decisions.extend(next.map(|next| Decision::assign(units[index].name, next)));
        }
        decisions
    }
}

fn candidate<'a>(unit: &KnownUnit<'a>) -> Candidate<'a> {
    Candidate {
        at: unit.status.at,
        purpose: unit.task.map(|task| task.purpose),
        barred: unit.barred,
        can_guard: !unit.has_standing_order(),
    }
}

fn survey<'a>(knowledge: &Knowledge, known: &'a KnownBelief<'a>) -> Work<'a> {
    let at = known.belief.seen.at;
    let needs_check =
        known.checked.is_none_or(|it| it.distance(at) > knowledge.briefing.belief.nearby);
    let mut cells = knowledge.sweep_cells(known.belief);
    cells.retain(|(cell, _)| !needs_check || *cell != knowledge.cell_of(at));
    Work { known, needs_check, cells }
}

/// Every belief gets one patrol before any objective does.
fn search_posts(
    knowledge: &Knowledge,
    searches: &Searches,
    work: &Work,
) -> impl Iterator<Item = Post> + use<> {
    let (belief, most) = (work.known.belief, knowledge.briefing.search.patrols_per_belief);
    let purpose = Purpose::Belief(work.known.id);
    let open = work
        .cells
        .iter()
        .filter(|(cell, _)| searches.within(*cell).iter().all(|it| it.1 == purpose));
    let jobs = usize::from(work.needs_check) + open.take(most).count();
    let (at, confidence) =
        (belief.seen.at, belief.confidence(knowledge.now, &knowledge.briefing.belief));
    let first = match (work.needs_check, jobs) {
        (true, _) => Urgency::Checking,
        (_, 0) => Urgency::Waiting,
        _ => Urgency::Searching,
    };
    (0..most).map(move |rank| Post {
        purpose,
        at,
        urgency: if rank == 0 { first } else { Urgency::Usual },
        worth: confidence / rank.max(1) as f32,
        is_standby: rank >= jobs,
    })
}

fn garrison_posts(knowledge: &Knowledge, units: usize) -> Vec<Post> {
    let (briefing, mut posts) = (knowledge.briefing, Vec::new());
    for (index, objective) in knowledge.doctrine.live(briefing) {
        let beliefs = knowledge.known_beliefs.iter().map(|known| known.belief);
        let suggested = suggested_threat(objective, beliefs, knowledge.now, briefing);
        let most =
            if suggested > 0.0 { briefing.search.max_guards } else { briefing.search.quiet_guards };
        posts.extend((1..=units.min(most)).map(|rank| Post {
            purpose: Purpose::Objective(index),
            at: objective.at,
            urgency: Urgency::Usual,
            worth: (objective.threat + suggested) / (rank * rank) as f32,
            is_standby: false,
        }));
    }
    posts
}

impl Searches {
    fn of(knowledge: &Knowledge, units: &[&KnownUnit]) -> Self {
        let mut searches = Self::default();
        for (index, task) in
            units.iter().enumerate().filter_map(|(index, it)| Some((index, it.open_task()?)))
        {
            if let Some(&Order::Search { at }) = task.order() {
                let search = (index, task.purpose, (task.why == Why::Check).then_some(at));
                searches.0.entry(knowledge.cell_of(at)).or_default().push(search);
            }
        }
        searches
    }

    fn within(&self, cell: Cell) -> &[(usize, Purpose, Option<Vec2>)] {
        self.0.get(&cell).map_or(&[], Vec::as_slice)
    }

    fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        self.0.values_mut().for_each(|searches| searches.retain(|search| is_kept(search.0)));
    }

    /// A new order for a patrol on a belief, if it needs one: the belief's own position, or else the nearest free cell.
    fn next(
        &mut self,
        knowledge: &Knowledge,
        (patrol, is_busy): (usize, bool),
        work: &Work,
    ) -> Option<Assignment> {
        let (belief, purpose) = (work.known.belief, Purpose::Belief(work.known.id));
        let is_near = |at: Vec2| at.distance(belief.seen.at) <= knowledge.briefing.belief.nearby;
        let is_checking = |search: &(usize, Purpose, Option<Vec2>)| {
            search.1 == purpose && search.2.is_some_and(is_near)
        };
        let (at, why) = if work.needs_check && !self.0.values().flatten().any(is_checking) {
            (belief.seen.at, Why::Check)
        } else if is_busy {
            return None;
        } else {
            (work.cells.iter().find(|(cell, _)| self.within(*cell).is_empty())?.1, Why::Sweep)
        };
        if is_busy {
            self.retain(|other| other != patrol);
        }
        let search = (patrol, purpose, (why == Why::Check).then_some(at));
        self.0.entry(knowledge.cell_of(at)).or_default().push(search);
        Some(Assignment { order: Order::Search { at }, purpose, why, report: Some(belief.report) })
    }
}
