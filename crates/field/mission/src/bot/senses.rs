//! What each bot knows of the enemy at this moment.

use bevy_ecs::prelude::*;
use dragnet_combat::{Engaging, ShotAt, has_fired_within};
use dragnet_core::{Seconds, SimWorld, StableId};
use dragnet_forces::{SeatedIn, carrier_of, locate};
use dragnet_movement::Walking;
use dragnet_perception::{EscapeeSenses, Eyes, Sight, top_of};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::RoundRules;

/// He goes on fighting this long after he was shot at.
const PROVOKED: Seconds = Seconds(6.0);
/// He heeds what a comrade sees, and what he hears, within this of himself.
const HEEDED_M: f32 = 400.0;
/// He joins the fight of a comrade who is this near.
const SUPPORT_M: f32 = 150.0;
/// A sound is placed to the nearest this many metres.
const HEARD_TO_M: f32 = 50.0;

pub(super) struct Senses {
    pub eyes: Eyes,
    /// The enemies whom he sees himself.
    pub seen: Vec<StableId>,
    /// Where the nearest is whom he sees, hears or is told of.
    pub threat: Option<Vec2>,
    /// Where shots at him have just come from.
    pub shot_from: Option<Vec2>,
    /// Whether he is being shot at, or a comrade near him is firing.
    pub is_in_a_fight: bool,
}

impl Senses {
    pub fn at(&self) -> Vec2 {
        self.eyes.at.xz()
    }
}

/// One of HQ's people, and the point by which he would be seen.
struct Enemy {
    id: StableId,
    carrier: Entity,
    at: Vec3,
    range: f32,
}

pub(super) fn sense(world: &World, bots: &[Entity], soldiers: &[Entity]) -> Vec<Senses> {
    let (sight, rules) = (Sight::of(world), world.resource::<RoundRules>());
    let describe = |&soldier: &Entity| {
        let (carrier, range) = (carrier_of(world, soldier), sight.range_for(world, soldier, false));
        Some(Enemy { id: world.id_of(soldier)?, carrier, at: top_of(world, soldier)?, range })
    };
    let enemies: Vec<Enemy> = soldiers.iter().filter_map(describe).collect();
    let look = |&bot: &Entity| {
        // On the move he looks where he is going, and at rest or in a fight all about him.
        let eyes = Eyes::of(world, bot)?;
        let is_travelling =
            world.get::<Walking>(bot).is_some() && world.get::<Engaging>(bot).is_none();
        let eyes = if is_travelling { eyes } else { eyes.all_round() };
        let seen = enemies.iter().filter(|it| eyes.see(sight, it.at, it.range));
        Some((eyes, seen.collect::<Vec<_>>()))
    };
    let views: Vec<_> = bots.iter().filter_map(look).collect();
    let senses = |(eyes, seen): &(Eyes, Vec<&Enemy>)| {
        let at = eyes.at.xz();
        let comrades = || views.iter().filter(|it| rules.bots_talk && it.0.person != eyes.person);
        let told = comrades().flat_map(|it| &it.1).map(|enemy| enemy.at.xz());
        let others =
            told.chain(heard(world, *eyes, &enemies)).filter(|it| it.distance(at) <= HEEDED_M);
        let known = seen.iter().map(|enemy| enemy.at.xz()).chain(others);
        let shot =
            world.get::<ShotAt>(eyes.person).filter(|it| world.now() - it.time <= PROVOKED.ticks());
        let is_firing = |it: &Eyes| {
            it.at.distance(eyes.at) <= SUPPORT_M
                && has_fired_within(world, it.person, PROVOKED.ticks())
        };
        Senses {
            eyes: *eyes,
            seen: seen.iter().map(|enemy| enemy.id).collect(),
            threat: known.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at))),
            shot_from: shot.map(|shot| shot.from),
            is_in_a_fight: shot.is_some() || comrades().any(|it| is_firing(&it.0)),
        }
    };
    views.iter().map(senses).collect()
}

/// Roughly where the engines, shots and running feet are that he hears on foot.
fn heard<'a>(world: &'a World, eyes: Eyes, enemies: &'a [Enemy]) -> impl Iterator<Item = Vec2> {
    let listens = world.resource::<RoundRules>().bots_keep_low
        && world.get::<SeatedIn>(eyes.person).is_none();
    let ears = EscapeeSenses::at(world, eyes.at);
    let sources = enemies.chunk_by(|a, b| a.carrier == b.carrier).map(|riders| &riders[0]);
    sources
        .filter(move |it| listens && it.at.distance(eyes.at) <= HEEDED_M && ears.hears(it.carrier))
        .filter_map(|it| {
            Some((locate(world, it.carrier)?.0.xz() / HEARD_TO_M).round() * HEARD_TO_M)
        })
}
