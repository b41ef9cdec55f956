//! What each bot knows of the enemy at this moment.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_combat::Fighters;
use dragnet_core::{Seconds, StableId, Ticks};
use dragnet_forces::{Forces, SeatedIn, Side, carrier_of, is_serving, locate};
use dragnet_movement::Footpaths;
use dragnet_perception::{Eyes, Sight, Surroundings, top_of};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::rules::RoundRules;

/// He goes on fighting this long after he was shot at.
const PROVOKED: Seconds = Seconds(6.0);
/// He heeds what a comrade sees, and what he hears, within this of himself.
const HEEDED_M: f32 = 400.0;
/// He joins the fight of a comrade who is this near.
const SUPPORT_M: f32 = 150.0;
/// A sound is placed to the nearest this many metres.
const HEARD_TO_M: f32 = 50.0;

/// The land and the people on it. A bot asks it only what he could see or hear.
#[derive(SystemParam)]
pub(super) struct View<'w, 's> {
    pub around: Surroundings<'w, 's>,
    pub fighters: Fighters<'w, 's>,
    pub footpaths: Res<'w, Footpaths>,
    pub rules: Res<'w, RoundRules>,
}

impl View<'_, '_> {
    pub fn sight(&self) -> Sight<'_> {
        self.around.vision.sight()
    }

    pub fn now(&self) -> Ticks {
        self.around.clock.now()
    }
}

pub(super) struct Senses {
    pub eyes: Eyes,
    /// The enemies whom he sees himself.
    pub seen: Vec<StableId>,
    /// Where the nearest is whom he sees, hears or is told of.
    pub threat: Option<Vec2>,
    /// Where shots at him have just come from.
    pub shot_from: Option<Vec2>,
    /// Where he has just been challenged from.
    pub challenged_from: Option<Vec2>,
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

pub(super) fn sense(view: &View, bots: impl Iterator<Item = Entity>) -> Vec<Senses> {
    let roster = &view.around.roster;
    let sight = view.sight();
    let describe = |soldier| {
        let (carrier, range) =
            (carrier_of(roster, soldier), sight.range_for(roster, soldier, false));
        Some(Enemy { id: roster.id(soldier)?, carrier, at: top_of(roster, soldier)?, range })
    };
    let enemies: Vec<Enemy> = roster
        .side(Side::Hq)
        .into_iter()
        .filter(|&it| is_serving(roster, it))
        .filter_map(describe)
        .collect();
    let look = |bot| {
        // On the move he looks where he is going, and at rest or in a fight all about him.
        let eyes = Eyes::of(roster, bot)?;
        let is_travelling =
            view.around.gaits.is_walking(bot) && view.fighters.engaging(bot).is_none();
        let eyes = if is_travelling { eyes } else { eyes.all_round() };
        let seen = enemies.iter().filter(|it| eyes.see(sight, it.at, it.range));
        Some((eyes, seen.collect::<Vec<_>>()))
    };
    let views: Vec<_> = bots.filter_map(look).collect();
    let senses = |(eyes, seen): &(Eyes, Vec<&Enemy>)| {
        let at = eyes.at.xz();
        let comrades = || views.iter().filter(|it| it.0.person != eyes.person);
        let told = comrades().flat_map(|it| &it.1).map(|enemy| enemy.at.xz());
        let others =
            told.chain(heard(view, *eyes, &enemies)).filter(|it| it.distance(at) <= HEEDED_M);
        let known = seen.iter().map(|enemy| enemy.at.xz()).chain(others);
        let shot = view.fighters.shot_at_within(eyes.person, PROVOKED);
        let is_firing = |it: &Eyes| {
            it.at.distance(eyes.at) <= SUPPORT_M
                && view.fighters.has_fired_within(it.person, PROVOKED)
        };
        Senses {
            eyes: *eyes,
            seen: seen.iter().map(|enemy| enemy.id).collect(),
            threat: known.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at))),
            shot_from: shot.map(|shot| shot.from),
            challenged_from: view
                .fighters
                .challenged_within(eyes.person, PROVOKED)
                .map(|it| it.from),
            is_in_a_fight: shot.is_some() || comrades().any(|it| is_firing(&it.0)),
        }
    };
    views.iter().map(senses).collect()
}

/// Roughly where the engines, shots and running feet are that he hears on foot.
fn heard<'a>(view: &'a View, eyes: Eyes, enemies: &'a [Enemy]) -> impl Iterator<Item = Vec2> {
    let roster = &view.around.roster;
    let listens = roster.read::<SeatedIn>(eyes.person).is_none();

    let sources = enemies.chunk_by(|a, b| a.carrier == b.carrier).map(|riders| &riders[0]);
    sources
        .filter(move |it| {
            listens
                && it.at.distance(eyes.at) <= HEEDED_M
                && view.around.is_heard_from(eyes.at, it.carrier)
        })
        .filter_map(|it| {
            Some((locate(roster, it.carrier)?.0.xz() / HEARD_TO_M).round() * HEARD_TO_M)
        })
}
