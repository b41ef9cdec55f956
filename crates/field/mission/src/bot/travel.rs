//! Sends a bot on to the next point of his way, in step with the others.

use bevy_ecs::prelude::*;
use dragnet_forces::OnFoot;
use dragnet_movement::{Walking, walk_to, walk_up_to};
use glam::{Vec2, Vec3Swizzles};

use super::goal::Goal;
use super::senses::Senses;
use super::{Bot, Doing, EscapePlan};
use crate::RoundRules;

/// He lets a comrade who is this near go on first.
const SPACING_M: f32 = 4.0;
/// He waits for a comrade who is on his way, and between these many metres further from the goal.
const STRAGGLING_M: std::ops::Range<f32> = 40.0..500.0;

impl Bot {
    pub(super) fn travel(
        &mut self,
        world: &mut World,
        senses: &Senses,
        goal: Option<&Goal>,
        team: &[Entity],
    ) {
        let Some(goal) = goal.filter(|goal| !should_wait(world, senses, goal, team)) else {
            return;
        };
        let (person, pace) = (senses.eyes.person, world.resource::<RoundRules>().bot_speed);
        let lean = world.resource::<EscapePlan>().0.unwrap_or_default()[goal.objective % 2];
        match self.way.next(world, senses.at(), goal, lean) {
            Some(next) if next == goal.at.xz() && goal.is_exact => {
                walk_up_to(world, person, goal.at, pace)
            }
            Some(next) => walk_to(world, person, next, pace),
            None => {}
        }
    }
}

/// Whether he should let another bot catch up, or get a few steps ahead.
fn should_wait(world: &World, senses: &Senses, goal: &Goal, team: &[Entity]) -> bool {
    let left = |at: Vec2| at.distance(goal.at.xz());
    let is_straggling = |&comrade: &Entity| {
        let is_coming = world.get::<Bot>(comrade).is_some_and(|it| it.doing == Doing::Travelling)
            && world.get::<Walking>(comrade).is_some();
        let body = world.get::<OnFoot>(comrade).filter(|_| is_coming);
        body.is_some_and(|it| {
            let is_underfoot = it.at.xz().distance(senses.at()) < SPACING_M;
            is_underfoot || STRAGGLING_M.contains(&(left(it.at.xz()) - left(senses.at())))
        })
    };
    world.resource::<RoundRules>().bots_talk
        && senses.threat.is_none()
        && team.iter().any(is_straggling)
}
