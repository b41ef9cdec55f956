//! Flares. A patrol fires one on an order, and by itself in the dark: at a sound, or where it has lost a man.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Clock, GameEvent, InOrder, RegisterState, Seconds, Sense, SimCommands, StableId,
    TICKS_PER_SECOND, Ticks,
};
use dragnet_forces::{Forces, Group, OnFoot, Roster, is_serving, members_of};
use dragnet_perception::{Hearing, Light, Lookout, MakeSound, Sound, SoundKind, Vision};
use dragnet_signals::{Aid, Arcs, Look};
use dragnet_units::{FlareOrdered, GUARD_CHECKS_M, NoteLook, Outfit, Workforce};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::rules::LightRules;
use crate::schedule::HuntSystems;

/// It bursts no further off than this, so high, and after so long. That is a man's time to get down.
const THROW_M: f32 = 170.0;
const HEIGHT_M: f32 = 80.0;
pub(crate) const CLIMB: Seconds = Seconds(3.0);
/// It has sunk this far when it goes out.
const SINKS_M: f32 = 35.0;
const POP_CARRIES_M: f32 = 600.0;
/// A man who has been out of sight this long is lost.
const LOST: Seconds = Seconds(2.0);
const NOTE_EVERY: Seconds = Seconds(8.0);

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Flare>("flare").add_observer(fire).add_observer(fire_as_ordered);
    app.add_systems(Sense, burn.in_set(HuntSystems::Burn));
    let systems = (fire_at_suspects, note_lit_ground).chain();
    app.add_systems(Sense, systems.in_set(HuntSystems::Suspect));
}

/// It has a [`Light`], which reaches nowhere until it bursts.
#[derive(Component, Serialize, Deserialize)]
pub struct Flare {
    /// The group that fired it.
    pub by: String,
    from: Vec3,
    burst: Vec3,
    fired: Ticks,
}

/// A group has one in the air at a time. Unless it is ordered to, it fires none by day or at ground that is lit.
#[derive(Event, Clone, Copy)]
pub(crate) struct FireFlare {
    pub group: Entity,
    pub at: Vec2,
    pub is_ordered: bool,
}

pub fn issue_flares(world: &mut World, group: Entity, count: u32) {
    world.entity_mut(group).entry::<Outfit>().or_default().get_mut().0.flares = count;
}

fn fire_as_ordered(order: On<FlareOrdered>, mut commands: Commands) {
    commands.trigger(FireFlare { group: order.group, at: order.at, is_ordered: true });
}

fn fire(
    intent: On<FireFlare>,
    (mut groups, flares): (Query<(&Group, &mut Outfit)>, Query<&Flare>),
    (roster, vision): (Roster, Vision),
    (rules, clock): (Res<LightRules>, Res<Clock>),
    mut commands: Commands,
) {
    let (FireFlare { group, at, is_ordered }, sight, time) =
        (*intent.event(), vision.sight(), clock.now());
    let Ok((Group { name, .. }, mut outfit)) = groups.get_mut(group) else { return };
    let men = members_of(&roster, group).filter(|&it| is_serving(&roster, it));
    let spots = men.filter_map(|it| Some((roster.read::<OnFoot>(it)?.at, roster.id(it))));
    let Some((from, maker)) =
        spots.min_by(|a, b| a.0.xz().distance(at).total_cmp(&b.0.xz().distance(at)))
    else {
        return;
    };
    let over = from.xz().move_towards(at, THROW_M);
    let is_needless = !sight.eyesight.weather.is_dark(time.seconds())
        || over.distance(at) > rules.flare_radius
        || flares.iter().any(|it| it.burst.xz().distance(at) <= rules.flare_radius / 2.0);
    if outfit.0.flares == 0
        || flares.iter().any(|it| it.by == *name)
        || (is_needless && !is_ordered)
    {
        return;
    }
    outfit.0.flares -= 1;
    let ground = sight.map.on_top(over);
    let burst = ground.with_y(ground.y.max(from.y) + HEIGHT_M);
    let kind = SoundKind::Flare;
    commands.spawn_with_id((
        Flare { by: name.clone(), from, burst, fired: time },
        Light::overhead(from, 0.0),
    ));
    commands.trigger(MakeSound(Sound {
        kind,
        at: from,
        metres: POP_CARRIES_M,
        time,
        maker,
        is_soldiers: true,
    }));
}

fn burn(
    mut flares: Populated<(&StableId, Entity, &Flare, &mut Light)>,
    (rules, clock): (Res<LightRules>, Res<Clock>),
    mut commands: Commands,
) {
    for (_, entity, flare, mut light) in flares.iter_mut().in_order_of(|it| it.0) {
        let age = clock.now() - flare.fired;
        if age < CLIMB.ticks() {
            light.at = flare.from.lerp(flare.burst, (age.seconds() / CLIMB.0) as f32);
            continue;
        } else if light.range == 0.0 {
            commands.trigger(GameEvent::FlareLit {
                who: flare.by.clone(),
                x: flare.burst.x,
                z: flare.burst.z,
            });
        }
        let burnt = ((age.seconds() - CLIMB.0) / rules.flare_time.0) as f32;
        *light = Light::overhead(flare.burst - Vec3::Y * SINKS_M * burnt, rules.flare_radius);
        if burnt >= 1.0 {
            commands.entity(entity).despawn();
        }
    }
}

fn fire_at_suspects(
    groups: Query<(&StableId, Entity, &Outfit, &Lookout, Option<&Hearing>)>,
    (workforce, clock): (Workforce, Res<Clock>),
    mut commands: Commands,
) {
    let now = clock.now();
    for (_, group, _, lookout, hearing) in
        groups.iter().filter(|it| it.2.0.flares > 0).in_order_of(|it| it.0)
    {
        let is_new = |it: &&Hearing| {
            now - it.began <= Ticks(TICKS_PER_SECOND)
                && !matches!(it.kind, SoundKind::Engine | SoundKind::Helicopter)
        };
        // A guard does not light up his own post for a noise that he can walk over to.
        let is_for_a_torch = |heard: &Hearing| {
            let unit = workforce
                .of_group(group)
                .filter(|it| it.holds_post && heard.kind != SoundKind::Shot);
            unit.is_some_and(|it| it.goal.distance(heard.at) <= GUARD_CHECKS_M)
        };
        let suspect = match lookout.last_seen() {
            Some((_, at, time)) => (now - time >= LOST.ticks()).then_some(at),
            None => hearing.filter(is_new).filter(|it| !is_for_a_torch(it)).map(|it| it.at),
        };
        suspect
            .into_iter()
            .for_each(|at| commands.trigger(FireFlare { group, at, is_ordered: false }));
    }
}

fn note_lit_ground(
    flares: Populated<(&StableId, &Flare, &Light)>,
    (roster, clock): (Roster, Res<Clock>),
    mut commands: Commands,
) {
    let time = clock.now();
    let is_due = |light: &Light| light.range > 0.0 && time.0.is_multiple_of(NOTE_EVERY.ticks().0);
    for (_, flare, light) in flares.iter().filter(|it| is_due(it.2)).in_order_of(|it| it.0) {
        let look =
            Look { time, at: light.at.xz(), arcs: Arcs::ALL, aid: Aid::Overhead(light.range) };
        roster
            .group(&flare.by)
            .into_iter()
            .for_each(|group| commands.trigger(NoteLook(group, look)));
    }
}
