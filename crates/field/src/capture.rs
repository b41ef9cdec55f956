//! Takes escapees prisoner: those who are down, and those with nothing to fight with.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_convoy::Dismounted;
use dragnet_core::{RegisterState, Sense, SimWorld, StableId};
use dragnet_forces::{Life, MemberOf, OnFoot, Person, Protected, capture, is_at_large, is_serving};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::cadence::GLANCE;
use crate::fire::reach_of;
use crate::lookout::LYING_M;
use crate::sight::Eyes;
use crate::{
    FieldRules, FieldSystems, InfantryRules, Patrol, RoundRules, SightRules, Walking, walk_to,
};

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Fetching>("fetching");
    app.add_systems(Sense, (take_prisoners, come_back).chain().in_set(FieldSystems::Capture));
}

/// On one of a patrol who has gone over to an escapee whom he saw lying.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Fetching {
    whom: StableId,
    /// Where he stood, or was going.
    back_to: Vec2,
}

fn take_prisoners(
    world: &mut World,
    people: &mut QueryState<(&StableId, Entity, &Person, &OnFoot)>,
) {
    if !world.now().0.is_multiple_of(GLANCE.0) {
        return;
    }
    people.update_archetypes(world);
    let on_foot = |is_escapee: bool| {
        let side = people
            .iter_manual(world)
            .filter(move |found| found.2.character.is_none() == is_escapee);
        let mut side: Vec<_> =
            side.map(|(&id, person, _, stance)| (id, person, stance.at)).collect();
        side.sort_by_key(|found| found.0);
        side
    };
    let (mut escapees, mut soldiers) = (on_foot(true), on_foot(false));
    escapees.retain(|&(_, escapee, _)| {
        is_at_large(world, escapee) && world.get::<Protected>(escapee).is_none()
    });
    soldiers.retain(|&(_, soldier, _)| {
        is_serving(world, soldier)
            && (is_on_patrol(world, soldier) || world.get::<Dismounted>(soldier).is_some())
    });
    let reach = world.resource::<RoundRules>().capture_reach;
    for (id, escapee, at) in escapees {
        let is_down = world.get(escapee) == Some(&Life::Unconscious);
        let is_cornered = soldiers.iter().any(|soldier| soldier.2.distance(at) <= reach);
        if is_cornered && (is_down || reach_of(world, escapee).is_none()) {
            capture(world, escapee);
        } else if is_down {
            send_for(world, (id, at), &soldiers);
        }
    }
}

fn is_on_patrol(world: &World, soldier: Entity) -> bool {
    world.get::<MemberOf>(soldier).is_some_and(|member| world.get::<Patrol>(member.0).is_some())
}

/// The first of a patrol who sees him goes, unless someone is on his way.
fn send_for(
    world: &mut World,
    (whom, at): (StableId, Vec3),
    soldiers: &[(StableId, Entity, Vec3)],
) -> Option<()> {
    let errand = |soldier: Entity| world.get::<Fetching>(soldier).map(|fetching| fetching.whom);
    if soldiers.iter().any(|soldier| errand(soldier.1) == Some(whom)) {
        return None;
    }
    let range = world.resource::<SightRules>().range;
    let sees = |soldier| {
        Eyes::of(world, soldier).is_some_and(|eyes| eyes.see(world, at + Vec3::Y * LYING_M, range))
    };
    let is_free = |soldier| errand(soldier).is_none() && is_on_patrol(world, soldier);
    let &(_, soldier, from) =
        soldiers.iter().find(|soldier| is_free(soldier.1) && sees(soldier.1))?;
    let back_to = world.get::<Walking>(soldier).map_or(from.xz(), |walking| walking.goal);
    walk_to(world, soldier, at.xz(), world.resource::<InfantryRules>().speed);
    world.entity_mut(soldier).insert(Fetching { whom, back_to });
    Some(())
}

fn come_back(world: &mut World, soldiers: &mut QueryState<(Entity, &Fetching)>) {
    let is_over = |(_, fetching): &(Entity, &Fetching)| {
        world.entity_of(fetching.whom).and_then(|whom| world.get(whom)) != Some(&Life::Unconscious)
    };
    let done: Vec<_> =
        soldiers.iter(world).filter(is_over).map(|(it, errand)| (it, errand.back_to)).collect();
    for (soldier, back_to) in done {
        walk_to(world, soldier, back_to, world.resource::<FieldRules>().patrol_speed);
    }
}
