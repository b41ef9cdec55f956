//! A copy of HQ's mind, for plots and host programs.

use bevy_ecs::prelude::*;
use dragnet_signals::core::SimWorld;
use dragnet_view::{
    BeliefViewFields, HqView, HqViewFields, ObjectiveViewFields, SweptCellFields, TaskViewFields,
    UnitViewFields,
};
use glam::Vec2;

use crate::Briefing;
use crate::allotment::Purpose;
use crate::belief::Belief;
use crate::coverage::{Coverage, centre_of};
use crate::halts::LastHalt;
use crate::supply::Wrecks;
use crate::tasking::Task;
use crate::threat::objectives;
use crate::units::Unit;

pub(crate) fn view(world: &World) -> HqView {
    let (now, Briefing { belief: rules, search, .. }) = (world.now(), world.resource());
    let open_tasks = || world.each::<Task>().filter(|(_, task)| !task.is_done);
    let belief = |(entity, belief): (Entity, &Belief)| {
        let id = world.id_of(entity)?;
        let searchers = open_tasks().filter(|(_, task)| task.purpose == Purpose::Belief(id));
        Some(
            BeliefViewFields {
                id: id.0,
                at: belief.seen.at.into(),
                age: (now - belief.seen.time).seconds(),
                confidence: belief.confidence(now, rules),
                radius: belief.radius(now, rules),
                velocity: belief.velocity.map(Into::into),
                report: belief.report,
                is_actionable: belief.is_actionable(now, rules),
                searchers: searchers.map(|(unit, _)| world.label_of(unit).to_owned()).collect(),
            }
            .into(),
        )
    };
    let unit = |(entity, Unit(status)): (Entity, &Unit)| {
        UnitViewFields {
            name: world.label_of(entity).to_owned(),
            at: status.at.into(),
            age: (now - status.time).seconds(),
            strength: status.strength,
            small_arms: status.ammunition.small_arms,
            mounted: status.ammunition.mounted,
            report: world
                .get::<Task>(entity)
                .map_or_else(|| world.get::<LastHalt>(entity)?.report, |task| task.report),
            task: (world.get::<Task>(entity).filter(|task| !task.is_done)).and_then(|task| {
                Some(
                    TaskViewFields {
                        order: task.directive.word().to_owned(),
                        at: task.directive.position()?.into(),
                    }
                    .into(),
                )
            }),
        }
        .into()
    };
    let swept =
        world.resource::<Coverage>().visits(now, search).filter(|(_, visit)| visit.was_reached);
    let size = search.cell_size;
    HqViewFields {
        beliefs: world.each::<Belief>().filter_map(belief).collect(),
        swept: (swept.map(|(cell, visit)| {
            SweptCellFields {
                centre: centre_of(cell, size).into(),
                size,
                by: visit.by.clone(),
                age: (now - visit.time).seconds(),
            }
            .into()
        }))
        .collect(),
        objectives: (objectives(world).into_iter())
            .map(|objective| {
                ObjectiveViewFields {
                    name: objective.name.to_owned(),
                    at: objective.at.into(),
                    threat: objective.threat,
                }
                .into()
            })
            .collect(),
        units: world.each::<Unit>().map(unit).collect(),
        wrecks: world.resource::<Wrecks>().0.iter().map(Vec2::to_array).collect(),
    }
    .into()
}
