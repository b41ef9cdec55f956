//! Takes escapees prisoner: those who are down, and those with nothing to fight with.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_combat::weapon_range;
use dragnet_core::{FieldSystems, RegisterState, Sense, StableId};
use dragnet_forces::{
    Dismounted, FieldRules, Forces, InfantryRules, MemberOf, OnFoot, Person, Protected, Roster,
    capture, is_at_large, is_serving,
};
use dragnet_movement::{SetOff, Walking, walk_to, walk_up_to};
use dragnet_perception::{Eyes, LYING_M, Sight, SightRules, is_glance_tick};
use dragnet_units::unit_of;
use dragnet_view::Life;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::RoundRules;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Fetching>("fetching").add_observer(drop_errand);
    app.add_systems(
        Sense,
        (take_prisoners.run_if(is_glance_tick), come_back).chain().in_set(FieldSystems::Capture),
    );
}

/// On one of a patrol who has gone over to an escapee whom he saw lying.
#[derive(Component, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Fetching {
    whom: StableId,
    /// Where he stood, or was going.
    back_to: Vec2,
}

/// Any other walk ends his errand.
fn drop_errand(walk: On<SetOff>, fetching: Query<&Fetching>, mut commands: Commands) {
    if fetching.contains(walk.0) {
        commands.entity(walk.0).remove::<Fetching>();
    }
}

fn take_prisoners(
    world: &mut World,
    people: &mut QueryState<(&StableId, Entity, &Person, &OnFoot)>,
) {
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
        if is_cornered && (is_down || weapon_range(world, escapee).is_none()) {
            capture(world, escapee);
        } else if is_down {
            send_for(world, (id, at), &soldiers);
        }
    }
}

fn is_on_patrol(world: &World, soldier: Entity) -> bool {
    let unit = world.get::<MemberOf>(soldier).and_then(|member| unit_of(world, member.0));
    unit.is_some_and(|(_, unit)| !unit.is_convoy)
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
        Eyes::of(world, soldier)
            .is_some_and(|eyes| eyes.see(Sight::of(world), at + Vec3::Y * LYING_M, range))
    };
    let is_free = |soldier| errand(soldier).is_none() && is_on_patrol(world, soldier);
    let &(_, soldier, from) =
        soldiers.iter().find(|soldier| is_free(soldier.1) && sees(soldier.1))?;
    let back_to = world.get::<Walking>(soldier).map_or(from.xz(), |walking| walking.goal);
    walk_up_to(world, soldier, at, world.resource::<InfantryRules>().speed);
    world.entity_mut(soldier).insert(Fetching { whom, back_to });
    Some(())
}

fn come_back(
    soldiers: Query<(Entity, &Fetching)>,
    (roster, rules): (Roster, Res<FieldRules>),
    mut commands: Commands,
) {
    for (soldier, &Fetching { whom, back_to }) in &soldiers {
        if roster.find(whom).and_then(|whom| roster.read(whom)) != Some(&Life::Unconscious) {
            let pace = rules.patrol_speed;
            commands.queue(move |world: &mut World| walk_to(world, soldier, back_to, pace));
        }
    }
}
