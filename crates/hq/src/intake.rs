//! The one way in: a delivered report. Beliefs begin here, and end here or by growing too wide.

use std::collections::VecDeque;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{Event, RegisterState, Rounded, SimWorld};
use dragnet_signals::{Duty, News, Report, Status};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::belief::Belief;
use crate::units::Unit;
use crate::{Briefing, Doctrine, coverage, guesses, halts, supply, units};

/// Reports of a stopped escapee that are this near one another are of one man.
const SAME_MAN_M: f32 = 0.5;
const MOST_STOPPED: usize = 256;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Belief>("belief").insert_state_resource("stopped", Stopped::default());
}

/// Where escapees have been reported dead or taken, oldest first.
#[derive(Resource, Default, Serialize, Deserialize)]
struct Stopped(VecDeque<Vec2>);

pub(crate) fn receive(world: &mut World, report: &Report) {
    let rules = world.resource::<Briefing>().belief;
    if let Some(status) = &report.status {
        guesses::note_looks(world, &report.from, status);
        units::note_status(world, &report.from, status);
        supply::note_status(world, status);
    }
    if let Some(Status { duty: Duty::Unit { swept: Some(sweep), .. }, .. }) = report.status {
        coverage::note_sweep(world, report, sweep);
    }
    let reporter = world.labelled(&report.from).and_then(|unit| world.get::<Unit>(unit));
    let seen_from = reporter.map(|unit| unit.0.at);
    let clue = |seen| Belief {
        seen,
        sureness: rules.clue_confidence,
        is_mounted: false,
        velocity: None,
        report: report.id,
        heads: 0,
        seen_from,
        spread: 0.0,
    };
    match report.news {
        Some(News::Sighting { id, seen, is_mounted, heads }) => {
            halts::note_sighting(world, (id, report.id), seen);
            let sureness = rules.sighting_confidence;
            believe(world, Belief { sureness, is_mounted, heads, ..clue(seen) });
        }
        Some(News::Body(seen) | News::Distress(seen)) => believe(world, clue(seen)),
        Some(News::Sound { heard, spread, is_engine }) => {
            let (sureness, spread) =
                (rules.sound_confidence, spread.clamp(1.0, rules.max_radius / 2.0));
            believe(world, Belief { sureness, spread, is_mounted: is_engine, ..clue(heard) });
        }
        Some(News::Helicopter { heard, spread }) => {
            let is_landing = world.resource_scope(|world, mut doctrine: Mut<Doctrine>| {
                doctrine.note_helicopter(world.resource(), heard.at, spread)
            });
            // Where it only flies past, there is nobody to look for.
            if is_landing {
                let spread = spread.clamp(1.0, rules.max_radius / 2.0);
                believe(world, Belief { sureness: rules.sound_confidence, spread, ..clue(heard) });
            }
        }
        Some(News::Alarm { objective, raised }) => {
            world.resource_scope(|world, mut doctrine: Mut<Doctrine>| {
                doctrine.note_alarm(world.resource(), objective)
            });
            believe(world, Belief { sureness: rules.sighting_confidence, ..clue(raised) });
        }
        Some(News::Stopped(seen)) => account_for(world, Belief { sureness: 0.0, ..clue(seen) }),
        Some(News::Wreck(seen)) => supply::note_wreck(world, seen.at),
        Some(News::Swept(sweep)) => coverage::note_sweep(world, report, sweep),
        None => {}
    }
}

/// Takes one man off the belief that he belongs to. With the last, `closed` supersedes it.
fn account_for(world: &mut World, closed: Belief) {
    let at = closed.seen.at;
    if world.resource::<Stopped>().0.iter().any(|known| known.distance(at) <= SAME_MAN_M) {
        return;
    }
    let stopped = &mut world.resource_mut::<Stopped>().into_inner().0;
    stopped.push_back(at);
    stopped.drain(..stopped.len().saturating_sub(MOST_STOPPED));
    let (now, rules) = (world.now(), world.resource::<Briefing>().belief);
    let beliefs = world.each::<Belief>().map(|(entity, &belief)| (entity, belief));
    let his = beliefs.filter(|(_, held)| {
        let lead = Belief { sureness: held.sureness, ..closed };
        !held.is_closed() && held.accounts_for(&lead, now, &rules)
    });
    match least_by(his, |held| held.seen.at.distance(at)) {
        Some((entity, held)) if held.heads > 1 => {
            world.entity_mut(entity).insert(Belief { heads: held.heads - 1, ..held });
        }
        // Whoever was seen after he was stopped is someone else.
        Some((entity, held)) if held.seen.time <= closed.seen.time => {
            replace(world, Some((entity, held)), closed)
        }
        _ => {}
    }
}

fn believe(world: &mut World, mut lead: Belief) {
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
            None => {
                // Those who were with him before are still at large.
                lead.heads = lead.heads.max(held.heads);
                Some((entity, held))
            }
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
    replace(world, replaced, lead);
}

fn replace(world: &mut World, replaced: Option<(Entity, Belief)>, lead: Belief) {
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
