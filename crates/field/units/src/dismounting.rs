//! The one way in which soldiers get out of their vehicle, and back in.

use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, Intents, TICKS_PER_SECOND, Ticks};
use dragnet_forces::{Forces, ManGuns, Roster, is_serving, is_stopped};
use dragnet_map::Solids;
use dragnet_movement::{ClimbDown, ClimbIn, is_at_tailgate};
use dragnet_perception::GLANCE;

/// Someone who is not on his way back to his vehicle is called again this often.
const RECALL_TICKS: u64 = 5 * TICKS_PER_SECOND;

/// A name for the journal, and the men.
pub type Team<'a> = (&'a str, &'a [Entity]);

/// Says whether they get out, which they do only from a vehicle that stands.
pub fn dismount(roster: &Roster, vehicle: Entity, teams: &[Team], intents: &mut Intents) -> bool {
    if !is_stopped(roster, vehicle) {
        return false;
    }
    intents.push(ClimbDown { soldiers: everyone(teams).collect(), vehicle });
    let who = || roster.name(vehicle).to_owned();
    intents.extend(sizes(teams).map(|(team, size)| GameEvent::TeamDismounted {
        who: who(),
        team,
        size,
    }));
    true
}

/// Says whether they get in. They do so together, once all are back and the vehicle stands, so a
/// new order that comes meanwhile finds them all still out.
pub fn remount(
    (roster, solids): (&Roster, Solids),
    vehicle: Entity,
    teams: &[Team],
    intents: &mut Intents,
) -> bool {
    let is_back = |man| is_serving(roster, man) && is_at_tailgate(roster, solids, man, vehicle);
    if !everyone(teams).all(is_back) || !is_stopped(roster, vehicle) {
        return false;
    }
    intents.extend(everyone(teams).map(|person| ClimbIn { person, vehicle }));
    intents.push(ManGuns(vehicle));
    let who = || roster.name(vehicle).to_owned();
    intents.extend(sizes(teams).map(|(team, size)| GameEvent::TeamReboarded {
        who: who(),
        team,
        size,
    }));
    true
}

/// Whether a glance at this time is the one on which stragglers are called again.
pub fn is_recall_due(now: Ticks) -> bool {
    now.0 % RECALL_TICKS < GLANCE.0
}

fn everyone(teams: &[Team]) -> impl Iterator<Item = Entity> {
    teams.iter().flat_map(|team| team.1).copied()
}

fn sizes(teams: &[Team]) -> impl Iterator<Item = (String, usize)> {
    teams.iter().filter(|team| !team.1.is_empty()).map(|team| (team.0.to_owned(), team.1.len()))
}
