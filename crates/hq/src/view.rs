//! A copy of HQ's mind, for plots and host programs.

use bevy_ecs::prelude::*;
use dragnet_signals::core::SimWorld;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Briefing;
use crate::allotment::Purpose;
use crate::belief::Belief;
use crate::coverage::{Coverage, centre_of};
use crate::halts::LastHalt;
use crate::supply::Wrecks;
use crate::tasking::Task;
use crate::threat::objectives;
use crate::units::Unit;

/// What HQ believes. Points are x and z, and ages are seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HqView {
    /// Oldest first.
    pub beliefs: Vec<BeliefView>,
    /// The cells that count as swept.
    pub swept: Vec<SweptCell>,
    /// The radio station and the helipad, where they exist.
    pub objectives: Vec<ObjectiveView>,
    /// Every group that HQ has heard from.
    pub units: Vec<UnitView>,
    /// The wrecks that have been reported.
    pub wrecks: Vec<[f32; 2]>,
}

/// Where an escapee is thought to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BeliefView {
    /// The `belief` of its journal events.
    pub id: u64,
    /// Where he was seen.
    pub at: [f32; 2],
    /// Since he was seen.
    pub age: f64,
    /// From 0 to 1.
    pub confidence: f32,
    /// How far he may have got.
    pub radius: f32,
    /// Known once two reports have come close together.
    pub velocity: Option<[f32; 2]>,
    /// The radio message that it last came by.
    pub report: u64,
    /// Whether patrols may be sent for it.
    pub is_actionable: bool,
    /// The patrols that have an unfinished search for it.
    pub searchers: Vec<String>,
}

/// A square of the coverage grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SweptCell {
    /// Its middle.
    pub centre: [f32; 2],
    /// Its side.
    pub size: f32,
    /// The patrol that swept it last.
    pub by: String,
    /// Since then.
    pub age: f64,
}

/// A place that escapees must reach.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ObjectiveView {
    /// The place's name.
    pub name: String,
    /// Where it is.
    pub at: [f32; 2],
    /// What the plot and nearby beliefs add up to.
    pub threat: f32,
}

/// A group, as its last status gave it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UnitView {
    /// The group's name.
    pub name: String,
    /// Where it said that it was.
    pub at: [f32; 2],
    /// Since it said so.
    pub age: f64,
    /// Those who were alive and free.
    pub strength: usize,
    /// The rounds that it said it had for its small arms.
    pub small_arms: u32,
    /// Those for its vehicle's gun.
    pub mounted: u32,
    /// What HQ means it to be doing.
    pub task: Option<TaskView>,
    /// The radio message behind its present task, or behind its last hold.
    pub report: Option<u64>,
}

/// A patrol's open task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TaskView {
    /// `search` or `garrison`.
    pub order: String,
    /// The point that it was sent to.
    pub at: [f32; 2],
}

pub(crate) fn view(world: &World) -> HqView {
    let (now, Briefing { belief: rules, search, .. }) = (world.now(), world.resource());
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
    let unit = |(entity, Unit(status)): (Entity, &Unit)| UnitView {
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
            Some(TaskView {
                order: task.directive.word().to_owned(),
                at: task.directive.position()?.into(),
            })
        }),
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
        objectives: (objectives(world).into_iter())
            .map(|objective| ObjectiveView {
                name: objective.name.to_owned(),
                at: objective.at.into(),
                threat: objective.threat,
            })
            .collect(),
        units: world.each::<Unit>().map(unit).collect(),
        wrecks: world.resource::<Wrecks>().0.iter().map(Vec2::to_array).collect(),
    }
}
