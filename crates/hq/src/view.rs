//! A copy of HQ's mind, for plots and host programs.

use dragnet_signals::core::Ticks;
use dragnet_view::{BeliefView, HqView, ObjectiveView, SweptCell, TaskView, UnitView};
use glam::Vec2;

use crate::coverage::centre_of;
use crate::guesses::heat_map;
use crate::records::{KnownBelief, KnownUnit, Records};
use crate::threat::suggested_threat;
use crate::{Briefing, Objective, Purpose, Task};

pub(crate) fn view(records: &Records, has_heat: bool) -> HqView {
    let (now, briefing @ Briefing { belief: rules, search, .. }) =
        (records.clock.now(), &*records.briefing);
    let (beliefs, units) = (records.known_beliefs(), records.known_units());
    let belief = |&KnownBelief { id, belief, .. }: &KnownBelief| {
        let is_on_it = |task: &Task| task.purpose == Purpose::Belief(id);
        let searchers = units.iter().filter(|unit| unit.open_task().is_some_and(is_on_it));
        BeliefView {
            id: id.0,
            at: belief.seen.at.into(),
            age: (now - belief.seen.time).seconds(),
            confidence: belief.confidence(now, rules),
            radius: belief.radius(now, rules),
            velocity: belief.velocity.map(Into::into),
            report: belief.report,
            is_actionable: belief.is_actionable(now, rules),
            searchers: searchers.map(|unit| unit.name.to_owned()).collect(),
        }
    };
    let objective = |objective: &Objective| {
        let beliefs = beliefs.iter().map(|known| known.belief);
        let threat = objective.threat + suggested_threat(objective, beliefs, now, briefing);
        ObjectiveView { name: objective.name.clone(), at: objective.at.into(), threat }
    };
    let swept = records.coverage.visits(now, search).filter(|(_, visit)| visit.was_reached);
    let guessed = beliefs
        .iter()
        .filter(|_| has_heat)
        .filter_map(|it| Some((it.guesses?, it.belief.confidence(now, rules))));
    let size = search.cell_size;
    HqView {
        beliefs: beliefs.iter().map(belief).collect(),
        swept: (swept.map(|(cell, visit)| SweptCell {
            centre: centre_of(cell, size).into(),
            size,
            by: visit.by.clone(),
            age: (now - visit.time).seconds(),
        }))
        .collect(),
        objectives: records.doctrine.live(briefing).map(|it| objective(it.1)).collect(),
        units: units.iter().map(|unit| unit_view(unit, now)).collect(),
        wrecks: records.wrecks.0.iter().map(Vec2::to_array).collect(),
        heat: heat_map(guessed, now),
        alert: records.alert.level.word().to_owned(),
        at_large: records.breakout.at_large(),
    }
}

fn unit_view(unit @ KnownUnit { status, .. }: &KnownUnit, now: Ticks) -> UnitView {
    let task_view = |task: &Task| {
        let (order, why) = (task.directive.word().to_owned(), task.why.word().to_owned());
        Some(TaskView { order, at: task.directive.position()?.into(), why })
    };
    UnitView {
        name: unit.name.to_owned(),
        at: status.at.into(),
        age: (now - status.time).seconds(),
        strength: status.strength,
        small_arms: status.ammunition.small_arms,
        mounted: status.ammunition.mounted,
        report: unit.task.map_or_else(|| unit.last_halt?.report, |task| task.report),
        task: unit.open_task().and_then(task_view),
        is_available: unit.is_available(),
        is_motorised: unit.is_motorised(),
    }
}
