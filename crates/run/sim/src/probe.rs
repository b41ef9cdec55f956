//! Ways into a simulation for this project's own crates and tests. The `dragnet` library offers none of them.

use bevy_ecs::prelude::*;
use dragnet_core::{Directory, GameEvent, JournalEntry, SimWorld, StableId, Ticks, WithParams};
use dragnet_forces::{Fault, Faults, Forces, PlayerControlled, Removed, is_at_large, locate};
use dragnet_hq::Hq;
use dragnet_hq_protocol::{Begin, Peer};
use dragnet_hunters::Trail;
use dragnet_movement::Steering;
use dragnet_perception::{EscapeeEyes, SoundKind, Surroundings, impressions};
use dragnet_physics::Odometer;
use dragnet_view::{Alterations, Figure, Insight, Mover};
use glam::{Vec2, Vec3Swizzles};

use crate::command::Outside;
use crate::position::Position;
use crate::simulation::Simulation;
use crate::{figure, invariants, player, settling};

/// The true world.
pub fn internals(simulation: &mut Simulation) -> &mut World {
    simulation.field.world_mut()
}

/// Puts another HQ in charge, before the first tick.
pub fn replace_hq(simulation: &mut Simulation, hq: Hq) {
    simulation.hq.own = hq;
}

/// The same, with an HQ that speaks the protocol.
pub fn replace_hq_by_peer(simulation: &mut Simulation, peer: Box<dyn Peer>, begin: Begin) {
    let outside = Outside::live(Ok(peer), Ok(begin), simulation.world().resource());
    simulation.hq.outside = Some(outside.into());
}

/// The digest of HQ's state alone.
pub fn hq_state_hash(simulation: &Simulation) -> u64 {
    simulation.hq.own.state_hash()
}

pub fn figures(simulation: &Simulation) -> Vec<Figure> {
    figure::figures(simulation.world())
}

/// The built-in HQ's heat map is left empty.
pub fn insight_without_heat(simulation: &Simulation) -> Insight {
    simulation.insight_with(simulation.hq.view_without_heat())
}

pub fn alterations(simulation: &Simulation) -> Alterations {
    let obstacles = simulation.obstacles().into_iter().map(|it| (it.name.clone(), it)).collect();
    Alterations { barriers: simulation.barriers(), obstacles }
}

/// Those of some people on foot and vehicles that the escapees could see, or soon will.
pub fn seen_by_escapees(simulation: &Simulation, ids: impl Iterator<Item = u64>) -> Vec<u64> {
    simulation.world().view::<Surroundings, _>(|scene| {
        let eyes = EscapeeEyes::of(scene);
        ids.filter(|&id| {
            scene.roster.directory().entity(StableId(id)).is_some_and(|it| eyes.notice(it))
        })
        .collect()
    })
}

/// What one escapee has heard of some people on foot and vehicles, in the last `span` of time.
pub fn heard_by(
    simulation: &Simulation,
    name: &str,
    ids: impl Iterator<Item = u64>,
    span: Ticks,
) -> Vec<JournalEntry> {
    let world = simulation.world();
    let Some(listener) = world.labelled(name) else { return Vec::new() };
    let makers = ids.filter_map(|id| world.entity_of(StableId(id)));
    let entry = |(kind, at): (SoundKind, Vec2)| {
        let (x, z) = (at.x, at.y);
        JournalEntry::new(
            world.now(),
            GameEvent::SoundHeard { by: name.to_owned(), sound: kind.word().into(), x, z },
        )
    };
    world
        .view::<Surroundings, _>(|scene| impressions(scene, listener, makers, world.now() - span))
        .into_iter()
        .map(entry)
        .collect()
}

/// What a player's input moves now.
pub fn mover(simulation: &Simulation, name: &str) -> Option<Mover> {
    player::mover(simulation.world(), simulation.world().labelled(name)?)
}

/// Whether a `Steer` still holds. Getting in, a teleport and a respawn each end it.
pub fn is_steered(simulation: &Simulation, name: &str) -> bool {
    let world = simulation.world();
    world.labelled(name).is_some_and(|it| world.get::<Steering>(it).is_some())
}

pub fn is_removed(simulation: &Simulation, name: &str) -> bool {
    let world = simulation.world();
    world.labelled(name).is_some_and(|it| world.get::<Removed>(it).is_some())
}

pub fn is_escapee(simulation: &Simulation, name: &str) -> bool {
    let world = simulation.world();
    world.labelled(name).is_some_and(|it| dragnet_forces::is_escapee(world, it))
}

/// The name, place and odometer of each escapee at large.
pub fn escapees_at_large(simulation: &Simulation) -> Vec<(String, Vec2, f64)> {
    let world = simulation.world();
    let escapees = world.each::<PlayerControlled>().map(|found| found.0);
    let free =
        escapees.filter(|&it| dragnet_forces::is_escapee(world, it) && is_at_large(world, it));
    let describe = |it| {
        Some((
            world.label_of(it).to_owned(),
            locate(world, it)?.0.xz(),
            world.get::<Odometer>(it)?.0,
        ))
    };
    free.filter_map(describe).collect()
}

/// A digest of where everything is, cheap enough for every tick.
pub fn pulse(simulation: &Simulation) -> u64 {
    figure::pulse(simulation.world())
}

pub fn is_jammed(simulation: &Simulation) -> bool {
    simulation.world().resource::<dragnet_radio::Jamming>().0
}

pub fn entity_count(simulation: &Simulation) -> usize {
    simulation.world().resource::<Directory>().count()
}

pub fn trail_marks(simulation: &Simulation) -> usize {
    simulation.world().sum_over::<&Trail>(Trail::mark_count)
}

pub fn resolve(simulation: &mut Simulation, position: &Position) -> Option<[f32; 3]> {
    position.resolve(internals(simulation)).ok().map(|at| at.to_array())
}

/// Each invariant has its turn once a second, on a tick of its own.
pub fn broken_in_turn(simulation: &Simulation) -> Option<String> {
    invariants::broken_in_turn(simulation.world(), &simulation.hq.own)
}

/// How many orders are open, if all of them are rightly held. The error names one that is not.
pub fn count_justified_holds(simulation: &Simulation) -> Result<usize, String> {
    settling::count_justified_holds(simulation.world())
}

/// The failures that are waiting to happen.
pub fn faults(simulation: &mut Simulation) -> &mut Vec<Fault> {
    &mut internals(simulation).resource_mut::<Faults>().into_inner().0
}

pub fn record(simulation: &mut Simulation, event: GameEvent) {
    internals(simulation).record(event);
}
