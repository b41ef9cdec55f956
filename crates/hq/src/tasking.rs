//! Sends patrols to search beliefs and to garrison objectives.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{
    RegisterState, SimWorld, StableId, TICKS_PER_SECOND, Tick, TickSystems, Ticks,
};
use dragnet_signals::{CommandId, Directive, Duty, Order, Status, Sweep, Tasking};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::Briefing;
use crate::allotment::{Candidate, Post, Purpose, Urgency, allot};
use crate::belief::Belief;
use crate::coverage::{Cell, Coverage, cell_of};
use crate::intake::retire_wide_beliefs;
use crate::outbox::{is_overdue, issue};
use crate::rules::SearchRules;
use crate::threat::{Objective, objectives};
use crate::units::Unit;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Task>("task").register_state::<Checked>("checked");
    app.register_state::<Barred>("barred")
        .add_systems(Tick, task_patrols.in_set(TickSystems::Orders));
}

/// What HQ means a patrol to be doing.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Task {
    pub purpose: Purpose,
    pub directive: Directive,
    pub report: Option<u64>,
    /// Whether it is the look at a belief's own position.
    is_check: bool,
    pub is_done: bool,
    /// The first command that gave it. Any later one is a repeat.
    command: CommandId,
    last_issued: Ticks,
}

/// On a belief: where its own position was searched.
#[derive(Component, Serialize, Deserialize)]
struct Checked(Vec2);

/// On a patrol: the objectives that it has found no way to.
#[derive(Component, Default, Serialize, Deserialize)]
struct Barred(Vec<Purpose>);

/// What there is to do about one belief.
struct Work {
    id: StableId,
    belief: Belief,
    needs_check: bool,
    cells: Vec<(Cell, Vec2)>,
}

/// Says whether what ended was a search, and not the walk to a garrison.
pub(crate) fn note_errand_ended(world: &mut World, name: &str, sweep: Sweep) -> bool {
    let Some(unit) = world.labelled(name) else { return true };
    let Some(mut task) = world.get_mut::<Task>(unit).filter(|task| task.command <= sweep.command)
    else {
        return true;
    };
    task.is_done = true;
    let (purpose, is_check) = (task.purpose, task.is_check);
    let Purpose::Belief(id) = purpose else {
        world.entity_mut(unit).entry::<Barred>().or_default().get_mut().0.push(purpose);
        return false;
    };
    if let Some(belief) = world.entity_of(id).filter(|_| is_check) {
        world.entity_mut(belief).insert(Checked(sweep.at));
    }
    true
}

pub(crate) fn task_patrols(world: &mut World) {
    if !world.now().0.is_multiple_of(TICKS_PER_SECOND) {
        return;
    }
    retire_wide_beliefs(world);
    let units = muster(world);
    if units.is_empty() {
        return;
    }
    let (work, objectives) = (survey(world), objectives(world));
    let garrisons = garrison_posts(&objectives, units.len(), &world.resource::<Briefing>().search);
    let posts: Vec<_> =
        work.iter().flat_map(|work| search_posts(world, work)).chain(garrisons).collect();
    let candidate = |&(unit, at): &(Entity, Vec2)| Candidate {
        at,
        purpose: world.get::<Task>(unit).map(|task| task.purpose),
        barred: match world.get::<Unit>(unit).map(|unit| &unit.0.duty) {
            // One that has a standing order is borrowed only to hunt.
            Some(Duty::Unit { has_standing_order: true, .. }) => {
                (0..objectives.len()).map(Purpose::Objective).collect()
            }
            _ => world.get::<Barred>(unit).map(|barred| barred.0.clone()).unwrap_or_default(),
        },
    };
    let patrols: Vec<_> = units.iter().map(candidate).collect();
    let allotted = allot(&posts, &patrols);
    // Tasks that end are dropped first, so that their cells are free for others.
    for (index, &(unit, _)) in units.iter().enumerate() {
        if patrols[index].purpose.is_some_and(|purpose| !allotted.contains(&(index, purpose))) {
            world.entity_mut(unit).remove::<Task>();
        }
    }
    for (index, purpose) in allotted {
        let unit = units[index].0;
        let next = match purpose {
            Purpose::Belief(id) => work
                .iter()
                .find(|work| work.id == id)
                .and_then(|work| next_search(world, unit, work)),
            Purpose::Objective(_) if world.get::<Task>(unit).is_some() => None,
            Purpose::Objective(index) => {
                Some((Directive::Order(Order::Garrison { at: objectives[index].at }), None, false))
            }
        };
        match next {
            Some((directive, report, is_check)) => {
                let (command, last_issued) =
                    (issue(world, unit, directive.clone(), report), world.now());
                world.entity_mut(unit).insert(Task {
                    purpose,
                    directive,
                    report,
                    is_check,
                    is_done: false,
                    command,
                    last_issued,
                });
            }
            None => repeat_if_unanswered(world, unit),
        }
    }
}

fn garrison_posts(objectives: &[Objective], units: usize, rules: &SearchRules) -> Vec<Post> {
    let posts = |(index, objective): (usize, &Objective)| {
        let most = if objective.is_threatened { rules.max_guards } else { rules.quiet_guards };
        let (at, threat) = (objective.at, objective.threat);
        (1..=units.min(most)).map(move |rank| Post {
            purpose: Purpose::Objective(index),
            at,
            urgency: Urgency::Usual,
            worth: threat / (rank * rank) as f32,
            is_standby: false,
        })
    };
    objectives.iter().enumerate().flat_map(posts).collect()
}

/// The patrols that can be tasked, and where they said they were. One that has fallen silent
/// loses its task, and so does one that has gone back to its own order.
fn muster(world: &mut World) -> Vec<(Entity, Vec2)> {
    let (now, silence) = (world.now(), world.resource::<Briefing>().search.silence.ticks());
    let patrols = world
        .each::<Unit>()
        .filter(|(_, unit)| matches!(unit.0.duty, Duty::Unit { takes_tasks: true, .. }));
    let patrols = patrols.map(|(entity, Unit(status))| {
        (entity, status.at, status.strength > 0 && now - status.time <= silence)
    });
    let (heard, silent): (Vec<_>, Vec<_>) = patrols.partition(|patrol| patrol.2);
    let has_left = |unit: &Entity| match (world.get::<Task>(*unit), world.get::<Unit>(*unit)) {
        (
            Some(task),
            Some(Unit(Status { duty: Duty::Unit { tasking: Tasking::Own, command, .. }, .. })),
        ) => *command >= task.command,
        _ => false,
    };
    let left: Vec<_> = heard.iter().map(|it| it.0).filter(has_left).collect();
    for unit in silent.into_iter().map(|it| it.0).chain(left) {
        world.entity_mut(unit).remove::<Task>();
    }
    heard.into_iter().map(|(unit, at, _)| (unit, at)).collect()
}

fn survey(world: &World) -> Vec<Work> {
    let (now, Briefing { belief: rules, search, .. }) = (world.now(), world.resource());
    let work = |(entity, &belief): (Entity, &Belief)| {
        let at = belief.seen.at;
        let needs_check = world
            .get::<Checked>(entity)
            .is_none_or(|checked| checked.0.distance(at) > rules.nearby);
        let mut cells = world.resource::<Coverage>().sweep_cells(
            world.resource(),
            (at, belief.radius(now, rules)),
            now,
            search,
        );
        cells.retain(|(cell, _)| !needs_check || *cell != cell_of(at, search.cell_size));
        Some(Work { id: world.id_of(entity)?, belief, needs_check, cells })
    };
    world
        .each::<Belief>()
        .filter(|(_, belief)| belief.is_actionable(now, rules))
        .filter_map(work)
        .collect()
}

/// Every belief gets one patrol before any objective does.
fn search_posts(world: &World, work: &Work) -> impl Iterator<Item = Post> + use<> {
    let Briefing { belief: rules, search, .. } = world.resource();
    let purpose = Purpose::Belief(work.id);
    let open = work
        .cells
        .iter()
        .filter(|(cell, _)| !is_assigned(world, *cell, |task| task.purpose != purpose));
    let jobs = usize::from(work.needs_check) + open.take(search.patrols_per_belief).count();
    let (at, confidence) = (work.belief.seen.at, work.belief.confidence(world.now(), rules));
    let first = match (work.needs_check, jobs) {
        (true, _) => Urgency::Checking,
        (_, 0) => Urgency::Waiting,
        _ => Urgency::Searching,
    };
    (0..search.patrols_per_belief).map(move |rank| Post {
        purpose,
        at,
        urgency: if rank == 0 { first } else { Urgency::Usual },
        worth: confidence / rank.max(1) as f32,
        is_standby: rank >= jobs,
    })
}

fn is_assigned(world: &World, cell: Cell, counts: impl Fn(&Task) -> bool) -> bool {
    let size = world.resource::<Briefing>().search.cell_size;
    let is_for_cell = |task: &Task| matches!(task.directive, Directive::Order(Order::Search { at }) if cell_of(at, size) == cell);
    world.each::<Task>().any(|(_, task)| !task.is_done && counts(task) && is_for_cell(task))
}

/// A new order for a patrol on a belief, if it needs one: the belief's own position, or else the nearest free cell.
fn next_search(world: &World, unit: Entity, work: &Work) -> Option<(Directive, Option<u64>, bool)> {
    let (at, nearby) = (work.belief.seen.at, world.resource::<Briefing>().belief.nearby);
    let is_open_check = |task: &Task| {
        task.is_check
            && !task.is_done
            && task.purpose == Purpose::Belief(work.id)
            && task.directive.position().is_some_and(|point| point.distance(at) <= nearby)
    };
    let search =
        |at, is_check| (Directive::Order(Order::Search { at }), Some(work.belief.report), is_check);
    if work.needs_check && !world.each::<Task>().any(|(_, task)| is_open_check(task)) {
        return Some(search(at, true));
    }
    if world.get::<Task>(unit).is_some_and(|task| !task.is_done) {
        return None;
    }
    work.cells
        .iter()
        .find(|(cell, _)| !is_assigned(world, *cell, |_| true))
        .map(|&(_, point)| search(point, false))
}

fn repeat_if_unanswered(world: &mut World, unit: Entity) {
    let (Some(task), Some(Unit(status))) = (world.get::<Task>(unit), world.get::<Unit>(unit))
    else {
        return;
    };
    let is_answered = task.is_done
        || matches!(status.duty, Duty::Unit { command, .. } if command >= task.command);
    if !is_answered && is_overdue(world, task.last_issued) {
        let task = Task { last_issued: world.now(), ..task.clone() };
        issue(world, unit, task.directive.clone(), task.report);
        world.entity_mut(unit).insert(task);
    }
}
