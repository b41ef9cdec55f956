//! Takes escapees prisoner: those who are down, have given up, or have nothing to fight with.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_combat::weapon_range;
use dragnet_core::{FieldSystems, InOrder, Sense, StableId};
use dragnet_forces::{
    Capture, Dismounted, Fetching, FieldRules, Forces, InfantryRules, MemberOf, OnFoot, Protected,
    Roster, Side, Surrendered, Tolerated, is_active, is_serving, locate,
};
use dragnet_map::STANDING_EYES_M;
use dragnet_movement::{Gaits, Walk, Walking};
use dragnet_perception::{Eyes, LYING_M, Lookout, Vision, is_glance_tick, top_of};
use dragnet_units::Units;
use dragnet_view::Life;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::rules::RoundRules;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Sense,
        (take_prisoners, come_back).chain().run_if(is_glance_tick).in_set(FieldSystems::Capture),
    );
}

fn take_prisoners(
    (roster, vision, gaits): (Roster, Vision, Gaits),
    (units, lookouts, errands): (Units, Query<&Lookout>, Query<&Fetching>),
    (rules, infantry): (Res<RoundRules>, Res<InfantryRules>),
    mut commands: Commands,
) {
    let roster = &roster;
    let afoot = |side| {
        roster.side(side).into_iter().filter_map(|it| Some((it, roster.read::<OnFoot>(it)?.at)))
    };
    let is_down = |it| is_to_be_fetched(roster, it);
    let is_helpless =
        |it| is_down(it) || (is_active(roster, it) && weapon_range(roster, it).is_none());
    let escapees: Vec<_> = afoot(Side::Escapees)
        .filter(|it| {
            is_helpless(it.0) && !roster.has::<Protected>(it.0) && !roster.has::<Tolerated>(it.0)
        })
        .collect();
    if escapees.is_empty() {
        return;
    }
    let soldiers = afoot(Side::Hq).filter_map(|(entity, at)| {
        let group = roster.read::<MemberOf>(entity)?.0;
        let is_free = roster.has::<Dismounted>(entity)
            || (units.of(group).is_some() && !units.reports_for_itself(group));
        let errand = errands.get(entity).ok().map(|it| it.whom);
        (is_free && is_serving(roster, entity)).then_some(Soldier { entity, group, at, errand })
    });
    let (mut soldiers, sight): (Vec<_>, _) = (soldiers.collect(), vision.sight());
    for (man, at) in escapees {
        let is_noticed = |group| {
            lookouts.get(group).is_ok_and(|it| roster.id(man).is_some_and(|id| it.has_noticed(id)))
        };
        if soldiers.iter().any(|it| {
            it.at.distance(at) <= rules.capture_reach
                && (is_down(man) || is_noticed(it.group))
                && sight.solids.is_in_reach(it.at, at)
        }) {
            commands.trigger(Capture(man));
        } else if let Some(whom) = roster.id(man).filter(|_| is_down(man)) {
            let sees = |soldier: &Soldier| {
                let saw_him_fall = lookouts.get(soldier.group).is_ok_and(|it| it.has_noticed(whom));
                // He may have fallen behind a rise, where he stood in plain view.
                let top = at + Vec3::Y * if saw_him_fall { STANDING_EYES_M } else { LYING_M };
                let range = sight.range_for(roster, man, saw_him_fall);
                Eyes::of(roster, soldier.entity).is_some_and(|eyes| eyes.see(sight, top, range))
            };
            for Soldier { entity, at: from, .. } in send_for(whom, &mut soldiers, sees) {
                let back_to = gaits.goal_of(entity).unwrap_or(from.xz());
                commands.trigger(Walk::up_to(entity, at, infantry.speed));
                commands.entity(entity).insert(Fetching { whom, at, back_to });
            }
        }
    }
}

fn is_to_be_fetched(roster: &Roster, man: Entity) -> bool {
    roster.read(man) == Some(&Life::Unconscious) || roster.has::<Surrendered>(man)
}

/// One who is on foot, and free to take a prisoner.
#[derive(Clone, Copy)]
struct Soldier {
    entity: Entity,
    group: Entity,
    at: Vec3,
    /// Whom he is fetching.
    errand: Option<StableId>,
}

/// From each group that sees him, the first who does goes, unless one of its own is on his way.
fn send_for(
    whom: StableId,
    soldiers: &mut [Soldier],
    sees: impl Fn(&Soldier) -> bool,
) -> Vec<Soldier> {
    let mut busy: Vec<_> =
        soldiers.iter().filter(|it| it.errand == Some(whom)).map(|it| it.group).collect();
    let mut going = Vec::new();
    for soldier in soldiers {
        if soldier.errand.is_none() && !busy.contains(&soldier.group) && sees(soldier) {
            soldier.errand = Some(whom);
            busy.push(soldier.group);
            going.push(*soldier);
        }
    }
    going
}

/// He turns back when he sees that the man is up, dead or taken, or gets there and sees nobody. Any
/// other walk that he is given meanwhile waits until then.
fn come_back(
    soldiers: Populated<(&StableId, Entity, &Fetching, Option<&Walking>)>,
    (roster, vision): (Roster, Vision),
    (rules, infantry): (Res<FieldRules>, Res<InfantryRules>),
    mut commands: Commands,
) {
    let sight = vision.sight();
    let in_sight = |soldier, whom| {
        let man = roster.find(whom)?;
        let life = *roster.read::<Life>(man)?;
        let at = match life {
            Life::Unconscious | Life::Dead => locate(&roster, man)?.0 + Vec3::Y * LYING_M,
            _ => top_of(&roster, man)?,
        };
        let range = sight.range_for(&roster, man, true);
        Eyes::of(&roster, soldier)?.see(sight, at, range).then_some(man)
    };
    for (_, soldier, &errand, walking) in soldiers.iter().in_order_of(|it| it.0) {
        let is_other = |goal: &Vec2| errand.at.xz() != *goal;
        let other_goal = walking.map(|walk| walk.goal).filter(is_other);
        let (back_to, pace) = (other_goal.unwrap_or(errand.back_to), rules.patrol_speed);
        let is_up = in_sight(soldier, errand.whom).is_some_and(|it| !is_to_be_fetched(&roster, it));
        if is_up || walking.is_none() {
            commands.entity(soldier).remove::<Fetching>();
            commands.trigger(Walk::to(soldier, back_to, pace));
        } else if other_goal.is_some() {
            commands.trigger(Walk::up_to(soldier, errand.at, infantry.speed));
            commands.entity(soldier).insert(Fetching { back_to, ..errand });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_man_of_each_group_goes_and_nobody_has_two_errands() {
        let entity = |number| Entity::from_raw_u32(number).unwrap();
        let soldier = |(number, group)| Soldier {
            entity: entity(number),
            group: entity(group),
            at: Vec3::ZERO,
            errand: None,
        };
        let mut soldiers = [(1, 10), (2, 10), (3, 20)].map(soldier);
        let mut send = |whom| {
            Vec::from_iter(
                send_for(StableId(whom), &mut soldiers, |_| true).iter().map(|it| it.entity),
            )
        };
        assert_eq!(send(7), [entity(1), entity(3)]);
        assert_eq!(send(7), []);
        assert_eq!(send(8), [entity(2)]);
    }
}
