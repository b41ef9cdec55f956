//! The one way in: a delivered report. Beliefs begin here, and end here or by growing too wide.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{Event, RegisterState, Rounded, SimWorld};
use dragnet_signals::{Duty, News, Report, Status};

use crate::belief::Belief;
use crate::{Briefing, coverage, halts, supply, units};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Belief>("belief");
}

pub(crate) fn receive(world: &mut World, report: &Report) {
    let rules = world.resource::<Briefing>().belief;
    let lead = |seen, sureness, is_mounted| Belief {
        seen,
        sureness,
        is_mounted,
        velocity: None,
        report: report.id,
    };
    if let Some(status) = &report.status {
        units::note_status(world, &report.from, status);
    }
    if let Some(Status { duty: Duty::Unit { swept: Some(sweep), .. }, .. }) = report.status {
        coverage::note_sweep(world, report, sweep);
    }
    match report.news {
        Some(News::Sighting { id, seen, is_mounted }) => {
            halts::note_sighting(world, (id, report.id), seen);
            believe(world, lead(seen, rules.sighting_confidence, is_mounted));
        }
        Some(News::Body(seen) | News::Distress(seen)) => {
            believe(world, lead(seen, rules.clue_confidence, false))
        }
        Some(News::Wreck(seen)) => supply::note_wreck(world, seen.at),
        Some(News::Swept(sweep)) => coverage::note_sweep(world, report, sweep),
        None => {}
    }
}

fn believe(world: &mut World, lead: Belief) {
    let (now, rules) = (world.now(), world.resource::<Briefing>().belief);
    let beliefs = || world.each::<Belief>().map(|(entity, &belief)| (entity, belief));
    let accounting = beliefs().filter(|(_, held)| held.accounts_for(&lead, now, &rules));
    let nearest = least_by(accounting, |held| held.seen.at.distance(lead.seen.at));
    let replaced = match nearest {
        Some((_, held)) if !lead.supersedes(&held, now, &rules) => return,
        Some((entity, held)) => match held.continued_by(&lead, &rules) {
            Some(continued) => {
                world.entity_mut(entity).insert(continued);
                return;
            }
            None => Some((entity, held)),
        },
        None if beliefs().count() < rules.limit => None,
        None => match least_by(beliefs(), |held| held.confidence(now, &rules)) {
            Some((_, faintest))
                if lead.confidence(now, &rules) <= faintest.confidence(now, &rules) =>
            {
                return;
            }
            faintest => faintest,
        },
    };
    if let Some((entity, held)) = replaced {
        let (belief, x, z) = identify(world, entity, &held);
        world.record(Event::BeliefSuperseded { belief, x, z, report: lead.report });
        world.despawn(entity);
    }
    let entity = world.spawn_with_id(lead);
    let (belief, x, z) = identify(world, entity, &lead);
    world.record(Event::BeliefNew { belief, x, z, report: lead.report });
}

fn least_by(
    beliefs: impl Iterator<Item = (Entity, Belief)>,
    measure: impl Fn(&Belief) -> f32,
) -> Option<(Entity, Belief)> {
    beliefs.min_by(|a, b| measure(&a.1).total_cmp(&measure(&b.1)))
}

/// Planning calls this before it reads the beliefs.
pub(crate) fn retire_wide_beliefs(world: &mut World) {
    let (now, rules) = (world.now(), world.resource::<Briefing>().belief);
    let wide =
        world.each::<Belief>().filter(|(_, belief)| belief.radius(now, &rules) > rules.max_radius);
    for (entity, held) in wide.map(|(entity, &belief)| (entity, belief)).collect::<Vec<_>>() {
        let (belief, x, z) = identify(world, entity, &held);
        world.record(Event::BeliefRetired { belief, x, z, report: held.report });
        world.despawn(entity);
    }
}

fn identify(world: &World, entity: Entity, belief: &Belief) -> (u64, Rounded, Rounded) {
    (world.id_of(entity).map_or(0, |id| id.0), Rounded(belief.seen.at.x), Rounded(belief.seen.at.y))
}
