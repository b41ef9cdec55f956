//! A copy of HQ's mind, for plots and host programs.

use bevy_ecs::prelude::*;
use dragnet_signals::Duty;
use dragnet_signals::core::SimWorld;
use dragnet_view::{BeliefView, HqView, ObjectiveView, SweptCell, TaskView, UnitView};
use glam::Vec2;

use crate::belief::Belief;
use crate::coverage::{Coverage, centre_of};
use crate::guesses::heat_map;
use crate::halts::LastHalt;
use crate::supply::Wrecks;
use crate::threat::suggested_threat;
use crate::units::Unit;
use crate::{Briefing, Doctrine, Objective, Purpose, Task};

pub(crate) fn view(world: &World) -> HqView {
    let (now, briefing @ Briefing { belief: rules, search, .. }) = (world.now(), world.resource());
    let open_tasks = || world.each::<Task>().filter(|(_, task)| !task.is_done);
    let belief = |(entity, belief): (Entity, &Belief)| {
        let id = world.id_of(entity)?;
        let searchers = open_tasks().filter(|(_, task)| task.purpose == Purpose::Belief(id));
        Some(BeliefView {
            id: id.0,
            at: belief.seen.at.into(),
            age: (now - belief.seen.time).seconds(),
            confidence: belief.confidence(now, rules),
            radius: belief.radius(now, rules),
            velocity: belief.velocity.map(Into::into),
            report: belief.report,
            is_actionable: belief.is_actionable(now, rules),
            searchers: searchers.map(|(unit, _)| world.label_of(unit).to_owned()).collect(),
        })
    };
    let objective = |objective: &Objective| {
        let beliefs = world.each::<Belief>().map(|found| found.1);
        let threat = objective.threat + suggested_threat(objective, beliefs, now, briefing);
        ObjectiveView { name: objective.name.clone(), at: objective.at.into(), threat }
    };
    let swept =
        world.resource::<Coverage>().visits(now, search).filter(|(_, visit)| visit.was_reached);
    let size = search.cell_size;
    HqView {
        beliefs: world.each::<Belief>().filter_map(belief).collect(),
        swept: (swept.map(|(cell, visit)| SweptCell {
            centre: centre_of(cell, size).into(),
            size,
            by: visit.by.clone(),
            age: (now - visit.time).seconds(),
        }))
        .collect(),
        objectives: world.resource::<Doctrine>().live(briefing).map(|it| objective(it.1)).collect(),
        units: world.each::<Unit>().map(|(entity, unit)| unit_view(world, entity, unit)).collect(),
        wrecks: world.resource::<Wrecks>().0.iter().map(Vec2::to_array).collect(),
        heat: heat_map(world),
    }
}

fn unit_view(world: &World, entity: Entity, unit @ Unit(status): &Unit) -> UnitView {
    let task = world.get::<Task>(entity);
    let task_view = |task: &Task| {
        let (order, why) = (task.directive.word().to_owned(), task.why.word().to_owned());
        Some(TaskView { order, at: task.directive.position()?.into(), why })
    };
    UnitView {
        name: world.label_of(entity).to_owned(),
        at: status.at.into(),
        age: (world.now() - status.time).seconds(),
        strength: status.strength,
        small_arms: status.ammunition.small_arms,
        mounted: status.ammunition.mounted,
        report: task.map_or_else(|| world.get::<LastHalt>(entity)?.report, |task| task.report),
        task: task.filter(|task| !task.is_done).and_then(task_view),
        is_available: unit.is_heard(world.now(), &world.resource::<Briefing>().search)
            && matches!(status.duty, Duty::Unit { takes_tasks: true, .. }),
        is_motorised: matches!(status.duty, Duty::Unit { is_motorised: true, .. }),
    }
}
