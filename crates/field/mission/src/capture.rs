//! Takes escapees prisoner: those who are down, and those with nothing to fight with.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_combat::weapon_range;
use dragnet_core::{FieldSystems, InOrder, Sense, StableId};
use dragnet_forces::{
    Dismounted, Fetching, FieldRules, Forces, InfantryRules, MemberOf, OnFoot, Person, Protected,
    Roster, capture, is_at_large, is_serving, locate,
};
use dragnet_map::STANDING_EYES_M;
use dragnet_movement::{Walking, walk_to, walk_up_to};
use dragnet_perception::{Eyes, LYING_M, Lookout, Sight, Vision, is_glance_tick, top_of};
use dragnet_physics::Space;
use dragnet_units::unit_of;
use dragnet_view::Life;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::RoundRules;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Sense,
        (take_prisoners, come_back).chain().run_if(is_glance_tick).in_set(FieldSystems::Capture),
    );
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
        let is_cornered = soldiers.iter().any(|&(.., from)| {
            from.distance(at) <= reach && !world.resource::<Space>().is_wall_between(from, at)
        });
        if is_cornered && (is_down || weapon_range(world, escapee).is_none()) {
            capture(world, escapee);
        } else if is_down {
            send_for(world, (id, escapee, at), &soldiers);
        }
    }
}

fn is_on_patrol(world: &World, soldier: Entity) -> bool {
    let unit = world.get::<MemberOf>(soldier).and_then(|member| unit_of(world, member.0));
    unit.is_some_and(|(_, unit)| !unit.is_convoy)
}

/// From each group that sees him, the first who does goes, unless one of its own is on his way.
fn send_for(
    world: &mut World,
    (whom, man, at): (StableId, Entity, Vec3),
    soldiers: &[(StableId, Entity, Vec3)],
) {
    let errand = |soldier: Entity| world.get::<Fetching>(soldier).map(|fetching| fetching.whom);
    let group = |soldier: Entity| world.get::<MemberOf>(soldier).map(|member| member.0);
    let on_their_way = soldiers.iter().filter(|soldier| errand(soldier.1) == Some(whom));
    let mut busy: Vec<_> = on_their_way.map(|soldier| group(soldier.1)).collect();
    let sees = |soldier| {
        let lookout = group(soldier).and_then(|group| world.get::<Lookout>(group));
        let (sight, saw_him_fall) =
            (Sight::of(world), lookout.is_some_and(|it| it.has_noticed(whom)));
        let range = sight.range_for(world, man, saw_him_fall);
        // He may have fallen behind a rise, where he stood in plain view.
        let height = if saw_him_fall { STANDING_EYES_M } else { LYING_M };
        Eyes::of(world, soldier).is_some_and(|eyes| eyes.see(sight, at + Vec3::Y * height, range))
    };
    let mut going = Vec::new();
    for &(_, soldier, from) in soldiers {
        if errand(soldier).is_none() && !busy.contains(&group(soldier)) && sees(soldier) {
            busy.push(group(soldier));
            going.push((soldier, from));
        }
    }
    for (soldier, from) in going {
        let back_to = world.get::<Walking>(soldier).map_or(from.xz(), |walking| walking.goal);
        set_off(world, soldier, Fetching { whom, at: Some(at), back_to });
    }
}

fn set_off(world: &mut World, soldier: Entity, errand: Fetching) {
    if let Some(at) = errand.at {
        walk_up_to(world, soldier, at, world.resource::<InfantryRules>().speed);
        world.entity_mut(soldier).insert(errand);
    }
}

/// He turns back when he sees that the man is up, dead or taken, or gets there and sees nobody. Any
/// other walk that he is given meanwhile waits until then.
fn come_back(
    soldiers: Query<(&StableId, Entity, &Fetching, Option<&Walking>)>,
    (roster, vision, rules): (Roster, Vision, Res<FieldRules>),
    mut commands: Commands,
) {
    let sight = vision.sight();
    let life_as_seen = |soldier, whom| {
        let man = roster.find(whom)?;
        let life = *roster.read::<Life>(man)?;
        let at = match life {
            Life::Unconscious | Life::Dead => locate(&roster, man)?.0 + Vec3::Y * LYING_M,
            _ => top_of(&roster, man)?,
        };
        let range = sight.range_for(&roster, man, true);
        Eyes::of(&roster, soldier)?.see(sight, at, range).then_some(life)
    };
    for (_, soldier, &errand, walking) in soldiers.iter().in_order_of(|it| it.0) {
        let is_other = |goal: &Vec2| errand.at.is_some_and(|at| at.xz() != *goal);
        let other_goal = walking.map(|walk| walk.goal).filter(is_other);
        let (back_to, pace) = (other_goal.unwrap_or(errand.back_to), rules.patrol_speed);
        let is_up = life_as_seen(soldier, errand.whom).is_some_and(|it| it != Life::Unconscious);
        if is_up || walking.is_none() {
            commands.entity(soldier).remove::<Fetching>();
            commands.queue(move |world: &mut World| walk_to(world, soldier, back_to, pace));
        } else if other_goal.is_some() {
            let errand = Fetching { back_to, ..errand };
            commands.queue(move |world: &mut World| set_off(world, soldier, errand));
        }
    }
}
