//! When a bot opens fire, and from where.

use bevy_ecs::prelude::*;
use dragnet_combat::{Engaging, FireMasked, has_fired_within, pick_target};
use dragnet_core::{Seconds, SimWorld, StableId, Ticks};
use dragnet_forces::{InfantryRules, Person, SeatedIn, is_active, locate};
use dragnet_map::nearest_on_segment;
use dragnet_movement::{Walking, cheapest, halt, rings, walk_to};
use dragnet_perception::{Sight, eye_height, top_of};
use dragnet_view::Stance;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::goal::Goal;
use super::senses::Senses;
use super::{Bot, Doing, take_up};
use crate::RoundRules;

/// He fights an enemy who is this near.
const CORNERED_M: f32 = 80.0;
/// One who keeps low holds his fire on a guard until he is this near.
const STALKING_M: f32 = 110.0;
/// He stays put this long after the last enemy.
const LULL: Seconds = Seconds(4.0);
/// After aiming for this long without a clear shot he goes on his way, until that long is up.
const STALEMATE: Seconds = Seconds(15.0);
const BREAKING_OFF: Seconds = Seconds(45.0);
const CHEST_SHARE: f32 = 0.7;
/// Where he looks for a spot with a clear shot, and how wide of his line of fire a comrade must be.
const SIDESTEPS_M: [f32; 3] = [3.0, 6.0, 10.0];
const LINE_ROOM_M: f32 = 2.5;
/// What a spot costs, in metres, for each thing that is wrong with it.
const FLAW_M: f32 = 50.0;

/// A comrade is in his line of fire.
pub(super) fn step_aside(masked: On<FireMasked>, bots: Query<&Bot>, mut commands: Commands) {
    let FireMasked { shooter, clear_at } = *masked;
    if bots.contains(shooter) {
        commands.queue(move |world: &mut World| {
            let spot = firing_spot(world, shooter).unwrap_or(clear_at);
            take_up(world, shooter, Stance::Standing);
            walk_to(world, shooter, spot, world.resource::<InfantryRules>().speed);
        });
    }
}

/// The nearest from which he sees his target, clear of where the others are or are going.
fn firing_spot(world: &World, shooter: Entity) -> Option<Vec2> {
    let target = world.entity_of(world.get::<Engaging>(shooter)?.target()?)?;
    let (at, target) = (locate(world, shooter)?.0.xz(), locate(world, target)?.0.xz());
    let team = world.each_that::<Person>(|it| it.character.is_none()).filter(|it| it.0 != shooter);
    let place = |(comrade, _)| {
        let goal = world.get::<Walking>(comrade).map(|walking| walking.goal);
        goal.or(locate(world, comrade).map(|pose| pose.0.xz()))
            .filter(|_| is_active(world, comrade))
    };
    let comrades: Vec<Vec2> = team.filter_map(place).collect();
    let is_on = |from: Vec2, point: Vec2| {
        nearest_on_segment(point, from, target).0.distance(point) < LINE_ROOM_M
    };
    cheapest(world, rings(at, &SIDESTEPS_M), |spot| {
        let masks =
            comrades.iter().filter(|&&comrade| is_on(spot, comrade) || is_on(comrade, spot));
        let is_behind_a_wall =
            [at, target].iter().any(|&end| !Sight::of(world).are_in_view(spot, end));
        let flaws = masks.count() + 2 * usize::from(is_behind_a_wall);
        spot.distance(at) + FLAW_M * flaws as f32
    })
}

impl Bot {
    pub(super) fn is_stalemate(&mut self, world: &World, senses: &Senses) -> bool {
        let person = senses.eyes.person;
        let aimed_for = self.aiming_since.map_or(Ticks(0), |since| world.now() - since);
        let has_lost_sight =
            aimed_for < STALEMATE.ticks() && !matches!(self.doing, Doing::Fighting { .. });
        if has_lost_sight
            || senses.shot_from.is_some()
            || aimed_for >= BREAKING_OFF.ticks()
            || has_fired_within(world, person, LULL.ticks())
        {
            self.aiming_since = None;
        }
        self.aiming_since.is_some() && aimed_for >= STALEMATE.ticks()
    }

    /// Says whether he has taken aim at anyone.
    pub(super) fn fight(
        &mut self,
        world: &mut World,
        senses: &Senses,
        goal: Option<&Goal>,
        is_guard: bool,
    ) -> bool {
        let (person, now) = (senses.eyes.person, world.now());
        let away = senses.threat.map_or(f32::MAX, |threat| threat.distance(senses.at()));
        let is_stalking = world.resource::<RoundRules>().bots_keep_low && away > STALKING_M;
        let must_fight = senses.is_in_a_fight || away < CORNERED_M || (is_guard && !is_stalking);
        let enemies = senses.seen.iter().copied().filter(|_| must_fight);
        let targets: Vec<StableId> = enemies.chain(goal.and_then(|goal| goal.quarry)).collect();
        let scene = (&*world, Sight::of(world), now);
        let Some(engaging) = pick_target(scene, senses.eyes, world.get(person), &targets) else {
            return false;
        };
        world.entity_mut(person).insert(engaging);
        if world.get::<SeatedIn>(person).is_none() {
            if !matches!(self.doing, Doing::Fighting { .. }) {
                halt(world, person);
            }
            take_up(world, person, firing_stance(world, person, engaging.target()));
            self.doing = Doing::Fighting { until: now + LULL.ticks() };
            self.aiming_since.get_or_insert(now);
        }
        true
    }
}

/// The lowest from which he still has a line to his target's chest.
fn firing_stance(world: &World, person: Entity, target: Option<StableId>) -> Stance {
    if world.get::<Walking>(person).is_some() {
        return Stance::Standing;
    }
    let has_line = |&stance: &Stance| {
        let (foot, target) = (locate(world, person)?.0, world.entity_of(target?)?);
        let chest = locate(world, target)?.0.lerp(top_of(world, target)?, CHEST_SHARE);
        Some(Sight::of(world).is_clear(foot + Vec3::Y * eye_height(stance) * CHEST_SHARE, chest))
    };
    [Stance::Prone, Stance::Crouched]
        .into_iter()
        .find(|it| has_line(it) == Some(true))
        .unwrap_or_default()
}
