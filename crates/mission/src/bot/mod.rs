//! Escapees who play by themselves. They know the map and the plot, and of the enemy only what they see.

mod way;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_combat::{FireMasked, ShotAt, pick_target, weapon_range};
use dragnet_core::{
    FieldSystems, RandomStreams, RegisterState, Seconds, Sense, SimWorld, StableId, Ticks,
};
use dragnet_forces::{FieldRules, OnFoot, Person, is_active, is_serving};
use dragnet_movement::{Walking, halt, walk_to, walk_up_to};
use dragnet_perception::{Eyes, LYING_M, Sight, is_glance_tick, top_of};
use dragnet_view::Stage;
use glam::{Vec2, Vec3, Vec3Swizzles};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use self::way::Way;
use crate::round::{helipad, radio_station};
use crate::scavenging::loot_sources;
use crate::{Round, RoundRules, scavenge};

/// From this near the radio station, a bot can tell that the call has been made.
const EARSHOT_M: f32 = 100.0;
/// He fights an enemy who is this near, or who is that near the place that he must get to.
const CORNERED_M: f32 = 80.0;
const GUARDING_M: f32 = 150.0;
/// He goes on fighting this long after he was shot at, and stays put that long after the last enemy.
const PROVOKED: Seconds = Seconds(6.0);
const LULL: Seconds = Seconds(4.0);
const HIDING_S: std::ops::Range<f64> = 20.0..45.0;
/// After hiding this often from those who guard his goal, an unarmed bot makes a dash for it.
const PATIENCE: u8 = 3;
const LOOTING_M: f32 = 120.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Bot>("bot").insert_state_resource("escape_plan", EscapePlan(None));
    app.add_systems(Sense, think.run_if(is_glance_tick).in_set(FieldSystems::Bots));
    app.add_observer(step_aside);
}

/// What the bots agreed before they broke out: how far to each side of the straight line to bear.
#[derive(Resource, Serialize, Deserialize)]
struct EscapePlan(Option<[f32; 2]>);

#[derive(Component, Default, Serialize, Deserialize)]
pub struct Bot {
    knows_of_call: bool,
    doing: Doing,
    way: Way,
    hid_from_guards: u8,
    /// What he has been to for ammunition.
    searched: Vec<StableId>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Doing {
    #[default]
    Travelling,
    Hiding {
        until: Ticks,
    },
    Fighting {
        until: Ticks,
    },
    Looting,
}

impl Bot {
    /// What he is doing, unless he is just on his way.
    pub fn state(&self) -> Option<&'static str> {
        match self.doing {
            Doing::Travelling => None,
            Doing::Hiding { .. } => Some("hiding"),
            Doing::Fighting { .. } => Some("fighting"),
            Doing::Looting => Some("looting"),
        }
    }
}

pub fn make_bot(world: &mut World, person: Entity) {
    if world.resource::<EscapePlan>().0.is_none() {
        let draws: [f32; 2] = world.resource_mut::<RandomStreams>().stream("escape_plan").random();
        world.insert_resource(EscapePlan(Some(draws.map(|draw| 2.0 * draw - 1.0))));
    }
    world.entity_mut(person).insert(Bot::default());
}

fn step_aside(masked: On<FireMasked>, bots: Query<&Bot>, mut commands: Commands) {
    if bots.contains(masked.shooter) {
        masked.step_aside(&mut commands);
    }
}

/// One of HQ's people, and the point by which he would be seen.
struct Enemy {
    id: StableId,
    at: Vec3,
    range: f32,
}

type Afoot = (With<Bot>, With<OnFoot>);

fn think(
    world: &mut World,
    bots: &mut QueryState<(&StableId, Entity), Afoot>,
    people: &mut QueryState<(&StableId, Entity, &Person)>,
) {
    if bots.iter(world).next().is_none() {
        return;
    }
    let soldiers = people
        .iter(world)
        .filter(|found| found.2.character.is_some() && is_serving(world, found.1));
    let mut enemies: Vec<Enemy> = soldiers
        .filter_map(|(&id, soldier, _)| {
            let range = Sight::of(world).range_for(world, soldier, false);
            Some(Enemy { id, at: top_of(world, soldier)?, range })
        })
        .collect();
    enemies.sort_by_key(|enemy| enemy.id);
    let able = bots
        .iter(world)
        .sort::<&StableId>()
        .map(|found| found.1)
        .filter(|&it| is_active(world, it));
    for person in able.collect::<Vec<_>>() {
        let (Some(eyes), Some(mut bot)) = (
            Eyes::of(world, person),
            world.get_mut::<Bot>(person).map(|mut bot| std::mem::take(&mut *bot)),
        ) else {
            continue;
        };
        // On the move he looks where he is going, and at rest all about him.
        let eyes = if world.get::<Walking>(person).is_some() { eyes } else { eyes.all_round() };
        let seen: Vec<&Enemy> =
            enemies.iter().filter(|it| eyes.see(Sight::of(world), it.at, it.range)).collect();
        bot.think(world, eyes, &seen);
        world.entity_mut(person).insert(bot);
    }
}

impl Bot {
    fn think(&mut self, world: &mut World, eyes: Eyes, seen: &[&Enemy]) {
        let (person, at, now) = (eyes.person, eyes.at.xz(), world.now());
        let goal = self.goal(world, at);
        let shot = world
            .get::<ShotAt>(person)
            .filter(|shot| now - shot.time <= PROVOKED.ticks())
            .map(|shot| shot.from);
        let nearest = seen
            .iter()
            .map(|enemy| enemy.at.xz())
            .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
        let is_guard =
            nearest.zip(goal).is_some_and(|(enemy, goal)| enemy.distance(goal) < GUARDING_M);
        let is_armed = weapon_range(world, person).is_some();
        let must_fight =
            shot.is_some() || is_guard || nearest.is_some_and(|it| it.distance(at) < CORNERED_M);
        let targets: Vec<StableId> = seen.iter().map(|enemy| enemy.id).collect();
        if must_fight
            && let Some(engaging) =
                pick_target((&*world, Sight::of(world), now), eyes, world.get(person), &targets)
        {
            world.entity_mut(person).insert(engaging);
            if !matches!(self.doing, Doing::Fighting { .. }) {
                halt(world, person);
            }
            self.doing = Doing::Fighting { until: now + LULL.ticks() };
            return;
        }
        let presses_on = is_guard && (is_armed || self.hid_from_guards >= PATIENCE);
        let is_walking = world.get::<Walking>(person).is_some();
        match (nearest.or(shot).filter(|_| !presses_on), self.doing) {
            (_, Doing::Hiding { .. }) if is_walking => {}
            (Some(threat), _) => {
                self.hid_from_guards = self.hid_from_guards.saturating_add(is_guard.into());
                self.hide(world, person, at, threat);
            }
            (_, Doing::Hiding { until } | Doing::Fighting { until }) if now < until => {}
            (_, Doing::Looting) if is_walking => {}
            (_, Doing::Looting) => {
                scavenge(world, person).ok();
                self.doing = Doing::Travelling;
            }
            _ if !is_armed && seen.is_empty() && self.go_looting(world, eyes).is_some() => {}
            _ if is_walking => {}
            _ => {
                self.doing = Doing::Travelling;
                let lean = world.resource::<EscapePlan>().0.unwrap_or_default()
                    [usize::from(self.knows_of_call)];
                if let Some(next) = goal.and_then(|goal| self.way.next(world, (at, goal), lean)) {
                    walk_to(world, person, next, world.resource::<RoundRules>().bot_speed);
                }
            }
        }
    }

    fn goal(&mut self, world: &World, at: Vec2) -> Option<Vec2> {
        let is_called = !matches!(world.resource::<Round>().stage, Stage::Idle | Stage::Breakout);
        self.knows_of_call |= radio_station(world.resource())
            .is_none_or(|radio| is_called && radio.distance(at) <= EARSHOT_M);
        if self.knows_of_call { helipad(world.resource()) } else { radio_station(world.resource()) }
    }

    fn hide(&mut self, world: &mut World, person: Entity, at: Vec2, threat: Vec2) {
        let name = format!("bot/{}", world.label_of(person));
        let wait = world.resource_mut::<RandomStreams>().stream(&name).random_range(HIDING_S);
        self.doing = Doing::Hiding { until: world.now() + Seconds(wait).ticks() };
        self.way.avoid(threat, world.now());
        walk_to(
            world,
            person,
            way::hiding_place(world, at, threat),
            world.resource::<FieldRules>().run_speed,
        );
    }

    /// Makes for the nearest body, truck or store in sight that has ammunition.
    fn go_looting(&mut self, world: &mut World, eyes: Eyes) -> Option<()> {
        let in_sight = loot_sources(world, eyes.person).filter_map(|(holder, at)| {
            let id = world.id_of(holder).filter(|id| !self.searched.contains(id))?;
            let top = if world.get::<OnFoot>(holder).is_some() { LYING_M } else { 1.0 };
            eyes.see(Sight::of(world), at + Vec3::Y * top, LOOTING_M).then_some((id, at))
        });
        let (id, at) =
            in_sight.min_by(|a, b| a.1.distance(eyes.at).total_cmp(&b.1.distance(eyes.at)))?;
        self.searched.push(id);
        self.doing = Doing::Looting;
        walk_up_to(world, eyes.person, at, world.resource::<RoundRules>().bot_speed);
        Some(())
    }
}
