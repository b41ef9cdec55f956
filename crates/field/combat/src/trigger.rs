//! Bursts and reloads, round by round.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Event, FieldSystems, InOrder, RandomStreams, Seconds, Sense, SimWorld, StableId, Ticks,
};
use dragnet_forces::{
    Arms, OnFoot, Profile, Weapon, carrier_of, is_active, is_armoured, profile_of, reload,
    spend_round,
};
use dragnet_movement::speed_of;
use dragnet_perception::{Eyes, GLANCE, head_height, make_shot_sound, top_of};
use dragnet_physics::{Motion, Obstacle, Space};
use dragnet_view::Life;
use glam::{Vec2, Vec3, Vec3Swizzles};
use rand::RngExt;

use crate::Engaging;
use crate::engaging::{Aim, Pull, weapon_holder};
use crate::safety::{friend_in_danger, report_masked};
use crate::shot::{Line, fly, since_last_shot};
use crate::turret::bears_on;

/// How far below the top of a target its middle is.
const CHEST_M: f32 = 0.4;
/// A shooter who is on the move scatters his rounds this many times as widely.
const UNSTEADY: f32 = 2.0;
const STEADY_SPEED: f32 = 0.5;
/// A round that misses flies on to this many times its weapon's range.
const CARRY: f32 = 1.25;
/// With no clear shot, he looks again after this long.
const HOLDING_FIRE: Ticks = Ticks(6);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Sense, work_triggers.in_set(FieldSystems::Fire));
}

pub(crate) fn work_triggers(
    world: &mut World,
    shooters: &mut QueryState<(&StableId, Entity, &Engaging)>,
) {
    let due = shooters.iter(world).filter(|found| found.2.next_round <= world.now());
    let due = due.in_order_of(|it| it.0).map(|(_, person, &engaging)| (person, engaging));
    for (person, mut engaging) in due.collect::<Vec<_>>() {
        let wait = work_trigger(world, person, &mut engaging).unwrap_or_else(|| {
            engaging.left_in_burst = 0;
            HOLDING_FIRE
        });
        engaging.next_round = world.now() + wait;
        world.entity_mut(person).insert(engaging);
    }
}

/// Returns the time until he can do more, or `None` if he holds his fire.
fn work_trigger(world: &mut World, person: Entity, engaging: &mut Engaging) -> Option<Ticks> {
    let was_reloading = std::mem::take(&mut engaging.is_reloading);
    let pull = std::mem::take(&mut engaging.pull);
    let holder = weapon_holder(world, person).filter(|_| is_active(world, person))?;
    let is_armour = is_at_armour(world, (person, holder), engaging.aim);
    let (arms, profile) = (Arms::against(world, holder, is_armour)?, profile_of(world, person)?);
    let (who, name, weapon) =
        (world.label_of(person).to_owned(), arms.name.to_owned(), arms.weapon.clone());
    if arms.loaded == 0 && arms.magazines > 0 {
        if was_reloading {
            reload(world, holder);
            world.record(Event::WeaponReloaded { who, weapon: name });
            return None;
        }
        (engaging.is_reloading, engaging.left_in_burst) = (true, 0);
        return Some(weapon.reload_time.ticks());
    }
    let cycle = Seconds(60.0 / f64::from(weapon.rounds_per_minute)).ticks();
    if let Some(since) =
        since_last_shot(world, person).filter(|&it| pull == Pull::Fresh && it < cycle)
    {
        engaging.pull = pull;
        return Some(cycle - since);
    }
    let is_current = match engaging.aim {
        Aim::At(_) => world.now() - engaging.renewed < GLANCE,
        Aim::Along(_) => engaging.renewed == world.now() || pull == Pull::Fresh,
    };
    let (is_last, is_heavy) = (arms.rounds() == 1, arms.is_heavy);
    let line = take_aim(world, (person, holder), engaging.aim, (&weapon, profile))
        .filter(|_| is_current)?;
    if let Some((friend, at)) = friend_in_danger(world, person, &line) {
        report_masked(world, person, &line, at);
        if engaging.target().is_none() {
            engaging.pull = Pull::Blocked;
            if pull != Pull::Blocked {
                world.record(Event::WeaponBlocked { who, by: world.label_of(friend).to_owned() });
            }
        }
        return None;
    }
    spend_round(world, holder, is_heavy).then_some(())?;
    make_shot_sound(world, person, weapon.loudness);
    if engaging.left_in_burst == 0 || is_heavy {
        engaging.left_in_burst = weapon.burst;
        let target = match engaging.aim {
            Aim::At(id) => world.entity_of(id).map(|target| world.label_of(target).to_owned()),
            Aim::Along(_) => None,
        };
        world.record(Event::WeaponFired { who: who.clone(), weapon: name.clone(), target });
    }
    // Each shooter has a stream of his own, so that a fight elsewhere changes nothing here.
    let draws: [f32; 3] =
        world.resource_mut::<RandomStreams>().stream(&format!("fire/{who}")).random();
    fly(
        world,
        person,
        scatter(line, draws[0], draws[1]),
        weapon.damage * (0.5 + draws[2]),
        weapon.piercing,
    );
    if is_last {
        world.record(Event::WeaponEmptied { who, weapon: name });
    }
    if is_heavy {
        (engaging.is_reloading, engaging.left_in_burst) = (true, 0);
        return Some(weapon.reload_time.ticks());
    }
    engaging.left_in_burst -= 1;
    Some(if engaging.left_in_burst > 0 { cycle } else { cycle.max(profile.burst_pause.ticks()) })
}

/// Whether he aims at an armoured vehicle, or at someone in one.
fn is_at_armour(world: &World, (person, holder): (Entity, Entity), aim: Aim) -> bool {
    let target = || match aim {
        Aim::At(id) => world.entity_of(id),
        Aim::Along(direction) => {
            let (from, range) =
                (Eyes::of(world, person)?.at, Arms::heavy(world, holder)?.weapon.range);
            match world.resource::<Space>().first_along(
                from,
                direction,
                range,
                world.id_of(holder),
            )? {
                (Obstacle::Vehicle(id), _) => world.entity_of(id),
                _ => None,
            }
        }
    };
    target().is_some_and(|target| is_armoured(world, target))
}

/// `None` while his gun does not bear, or the target is behind cover.
fn take_aim(
    world: &World,
    (person, holder): (Entity, Entity),
    aim: Aim,
    (weapon, profile): (&Weapon, Profile),
) -> Option<Line> {
    let (from, is_mounted) = (Eyes::of(world, person)?.at, world.get::<OnFoot>(person).is_none());
    let vehicle = world.id_of(holder).filter(|_| is_mounted);
    let direction = match aim {
        Aim::Along(direction) => direction,
        Aim::At(id) => clear_shot(world, (from, vehicle), world.entity_of(id)?, weapon)?,
    };
    let speed = world
        .get::<Motion>(holder)
        .map_or_else(|| speed_of(world, person), |it| it.velocity.length());
    let unsteadiness = if speed > STEADY_SPEED { UNSTEADY } else { 1.0 };
    let spread = weapon.dispersion / 1000.0 * profile.dispersion * unsteadiness;
    let line = Line { from, direction, spread, reach: weapon.range * CARRY, vehicle };
    let bears = !is_mounted || bears_on(world, holder, direction.xz());
    bears.then_some(line)
}

/// The direction of a target's chest, or of its head if only that shows.
fn clear_shot(
    world: &World,
    (from, vehicle): (Vec3, Option<StableId>),
    target: Entity,
    weapon: &Weapon,
) -> Option<Vec3> {
    if world.get::<Life>(target).is_some_and(|&life| life != Life::Active) {
        return None;
    }
    let carrier = carrier_of(world, target);
    let target = match carrier != target && is_armoured(world, carrier) {
        true => weapon.piercing.then_some(carrier)?,
        false => target,
    };
    let (crown, its_hull) = (top_of(world, target)?, world.id_of(carrier).map(Obstacle::Vehicle));
    [crown - Vec3::Y * CHEST_M.min(head_height(world, target) / 2.0), crown].into_iter().find_map(
        |at| {
            let direction = (at - from).try_normalize()?;
            let first =
                world.resource::<Space>().first_along(from, direction, from.distance(at), vehicle);
            first.is_none_or(|(obstacle, _)| Some(obstacle) == its_hull).then_some(direction)
        },
    )
}

/// The draws are from 0 to 1. Rounds fall thickest at the aim, and none outside the spread.
fn scatter(line: Line, how_far: f32, which_way: f32) -> Line {
    let stray = Vec2::from_angle(which_way * std::f32::consts::TAU) * line.spread * how_far;
    let (one, other) = line.direction.any_orthonormal_pair();
    Line { direction: (line.direction + one * stray.x + other * stray.y).normalize(), ..line }
}
