//! Which objective a bot takes on next, and where that leads him.

use std::collections::BTreeSet;

use bevy_ecs::prelude::*;
use dragnet_core::Ticks;
use dragnet_forces::{Forces, Roster, Vehicle, is_stopped, locate};
use dragnet_perception::{Eyes, top_of};
use dragnet_view::Life;
use glam::{Vec2, Vec3, Vec3Swizzles};
use rand::seq::IndexedRandom;

use super::moment::{Brief, Moment};
use super::senses::View;
use super::way::Goal;
use crate::deeds::team::is_destroyed;
use crate::mission::{Deed, Mission, Objective};
use crate::progress::{Load, Progress, State};

/// A target that is parked this near a site is where the mission says.
const AS_BRIEFED_M: f32 = 100.0;
/// How near he goes to a site or a vehicle's middle, and to a person or a thing.
const AT_SITE_M: f32 = 6.0;
const BESIDE_M: f32 = 2.0;
/// He stops this far inside a site's radius at least.
const LEEWAY_M: f32 = 0.5;
/// He waits this far from a site that is not open yet, and leaves this many times the time to walk in.
const WAITING_M: f32 = 150.0;
const LEEWAY: f32 = 2.5;

/// He takes objectives in their order, those that are open first, and one that ends the round last.
/// `shut_off_since` says when he last found no way to a place.
pub(super) fn next(
    moment: &Moment,
    closed: &mut BTreeSet<usize>,
    shut_off_since: impl Fn(Vec2) -> Option<Ticks>,
) -> Option<Goal> {
    let Brief { mission, objectives, .. } = moment.brief;
    for (index, (objective, progress)) in objectives.of(mission).enumerate() {
        if objective.sites.is_empty() || progress.closed().is_some() {
            closed.insert(index);
        }
    }
    let is_wanted = |index: usize, objective: &Objective| {
        let is_needed = || {
            let mut wanted = mission.objectives.iter().enumerate().filter(|it| !it.1.is_optional);
            wanted
                .any(|(later, _)| Mission::all_before(&mission.objectives, later).contains(&index))
        };
        !objective.is_trap() && (!objective.is_optional || is_needed())
    };
    let left = objectives.of(mission).enumerate().filter(|&(index, (objective, _))| {
        !closed.contains(&index)
            && objective.after.iter().all(|earlier| closed.contains(earlier))
            && is_wanted(index, objective)
    });
    let (index, chosen) =
        left.min_by_key(|(_, it)| (it.0.ends.is_some(), it.1.state == State::Opening))?;
    goal_of(moment, index, chosen, shut_off_since)
}

fn goal_of(
    moment: &Moment,
    index: usize,
    (objective, progress): (&Objective, &Progress),
    shut_off_since: impl Fn(Vec2) -> Option<Ticks>,
) -> Option<Goal> {
    let (view, eyes, roster) = (moment.view, moment.senses.eyes, moment.roster());
    // Where any place will do, they all agreed on one.
    let places = progress.places(objective);
    let mut draws = moment.streams.at(&format!("bots/{}", objective.name), Ticks(0));
    let agreed = places.choose(&mut draws)?;
    // With no way to that one he takes the next, and with none to any he tries each in turn.
    let in_turn = places.iter().cycle().skip_while(|&it| it != agreed).take(places.len());
    let at = view.sight().map.on_top(*in_turn.min_by_key(|&&it| shut_off_since(it))?);
    let within = AT_SITE_M.min(objective.radius / 2.0);
    let site = Goal {
        objective: index,
        at,
        within,
        reach: objective.radius - LEEWAY_M,
        is_exact: false,
        quarry: None,
    };
    if progress.state == State::Opening {
        let rules = &view.rules;
        let left = (progress.opens? - view.now()).seconds() as f32;
        let waits = left > LEEWAY * WAITING_M / rules.bot_speed;
        return Some(Goal { within: if waits { WAITING_M } else { within }, ..site });
    }
    let exactly = |at, within| Goal { at, within, reach: within, is_exact: true, ..site };
    let named = |names: &[String]| {
        Vec::from_iter(names.iter().filter_map(|it| roster.directory().labelled(it)))
    };
    Some(match &objective.deed {
        Deed::Carry(_) if matches!(progress.load, Load::Dropped(_)) => {
            Goal { within: BESIDE_M, reach: BESIDE_M, ..site }
        }
        Deed::Free(names) => {
            let held =
                named(names).into_iter().find(|&it| roster.read(it) == Some(&Life::Captured));
            held.and_then(|it| locate(roster, it)).map_or(site, |(at, _)| exactly(at, BESIDE_M))
        }
        Deed::Destroy(names) => {
            let is_left = |&target: &Entity| {
                !is_destroyed(roster, target)
                    && roster.id(target).is_some_and(|it| !progress.charges.contains_key(&it))
            };
            let mut left = named(names).into_iter().filter(is_left);
            match left.find_map(|it| Some((it, whereabouts(view, eyes, it, &places)?))) {
                Some((it, at)) if is_parked(roster, it) => exactly(at, AT_SITE_M),
                Some((it, _)) => Goal { quarry: roster.id(it), ..site },
                None => site,
            }
        }
        _ => site,
    })
}

fn is_parked(roster: &Roster, target: Entity) -> bool {
    roster.read::<Vehicle>(target).is_some() && is_stopped(roster, target)
}

/// He knows where a target is if he sees it, or if it is parked where the mission says.
fn whereabouts(view: &View, eyes: Eyes, target: Entity, sites: &[Vec2]) -> Option<Vec3> {
    let roster = &view.around.roster;
    let (sight, at) = (view.sight(), locate(roster, target)?.0);
    let is_as_briefed =
        is_parked(roster, target) && sites.iter().any(|it| it.distance(at.xz()) <= AS_BRIEFED_M);
    let is_seen = || {
        top_of(roster, target)
            .is_some_and(|top| eyes.see(sight, top, sight.range_for(roster, target, false)))
    };
    (is_as_briefed || is_seen()).then_some(at)
}
