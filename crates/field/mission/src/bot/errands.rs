//! What a bot goes out of his way for while no enemy is near: a comrade who is down, ammunition, or a car.

use bevy_ecs::prelude::*;
use dragnet_core::{SimWorld, StableId};
use dragnet_forces::{Arms, OnFoot, locate};
use dragnet_movement::{Walking, walk_up_to};
use dragnet_perception::{LYING_M, Sight};
use dragnet_view::Life;
use glam::{Vec3, Vec3Swizzles};

use super::goal::Goal;
use super::senses::Senses;
use super::{Bot, Doing, car};
use crate::help::Helped;
use crate::scavenging::loot_sources;
use crate::{Objectives, RoundRules, scavenge};

const LOOTING_M: f32 = 120.0;
const HELPING_M: f32 = 200.0;
/// He does not go to a comrade who has an enemy within this.
const CLEAR_M: f32 = 120.0;
const BESIDE_M: f32 = 2.0;

impl Bot {
    /// Helps a comrade, fetches ammunition or takes a car. Says whether he is busy with that.
    pub(super) fn run_errands(
        &mut self,
        world: &mut World,
        senses: &Senses,
        goal: Option<&Goal>,
        team: &[Entity],
    ) -> bool {
        let (person, pace) = (senses.eyes.person, world.resource::<RoundRules>().bot_speed);
        let is_walking = world.get::<Walking>(person).is_some();
        let doing = self.doing;
        match doing {
            Doing::Looting | Doing::Helping(_) if is_walking => return true,
            Doing::Looting => {
                scavenge(world, person).ok();
                self.doing = Doing::Travelling;
                return true;
            }
            Doing::Riding(ride) if self.go_to_car(world, senses, ride) => return true,
            _ => {}
        }
        let was_helping = matches!(std::mem::take(&mut self.doing), Doing::Helping(_));
        let errand = comrade_to_help(world, senses, team, (was_helping, &mut self.searched))
            .map(|(id, at)| (Doing::Helping(id), at))
            .or_else(|| Some((Doing::Looting, loot(world, senses, &mut self.searched)?)))
            .or_else(|| car::find(world, senses, goal?, &mut self.searched));
        let Some((doing, at)) = errand else { return false };
        self.doing = doing;
        self.way.forget();
        if !is_beside(senses, at) {
            walk_up_to(world, person, at, pace);
        }
        true
    }
}

fn is_beside(senses: &Senses, at: Vec3) -> bool {
    senses.at().distance(at.xz()) <= BESIDE_M
}

/// The nearest comrade who can be revived or freed, and where he is. He gives up one whom he went to and could not help.
fn comrade_to_help(
    world: &World,
    senses: &Senses,
    team: &[Entity],
    (has_tried, searched): (bool, &mut Vec<StableId>),
) -> Option<(StableId, Vec3)> {
    searched
        .retain(|&id| world.entity_of(id).is_none_or(|it| world.get(it) != Some(&Life::Active)));
    let is_possible = world.resource::<RoundRules>().help_time.0 > 0.0;
    let in_need = team.iter().filter(|_| is_possible).filter_map(|&comrade| {
        matches!(world.get(comrade)?, Life::Unconscious | Life::Captured).then_some(())?;
        let (id, at) = (world.id_of(comrade)?, locate(world, comrade)?.0);
        let captivity =
            world.resource::<Objectives>().captivity(world.resource(), world.label_of(comrade));
        let is_clear = senses.threat.is_none_or(|threat| threat.distance(at.xz()) > CLEAR_M);
        let is_near = at.xz().distance(senses.at()) <= HELPING_M;
        (is_near && is_clear && captivity.is_none() && !searched.contains(&id))
            .then_some((comrade, id, at))
    });
    let away = |at: Vec3| at.distance(senses.eyes.at);
    let (comrade, id, at) = in_need.min_by(|a, b| away(a.2).total_cmp(&away(b.2)))?;
    if has_tried && world.get::<Helped>(comrade).is_none() {
        searched.push(id);
        return None;
    }
    Some((id, at))
}

/// The nearest body, truck or store in sight that has ammunition, for one who has little or none.
fn loot(world: &World, senses: &Senses, searched: &mut Vec<StableId>) -> Option<Vec3> {
    let (eyes, thinks_ahead) = (senses.eyes, world.resource::<RoundRules>().bots_keep_low);
    let arms = Arms::against(world, eyes.person, false);
    let is_short = arms.is_none_or(|it| it.rounds() == 0 || (thinks_ahead && it.magazines == 0));
    (is_short && senses.seen.is_empty()).then_some(())?;
    let in_sight = loot_sources(world, eyes.person).filter_map(|(holder, at)| {
        let id = world.id_of(holder).filter(|id| !searched.contains(id))?;
        let top = if world.get::<OnFoot>(holder).is_some() { LYING_M } else { 1.0 };
        eyes.see(Sight::of(world), at + Vec3::Y * top, LOOTING_M).then_some((id, at))
    });
    let (id, at) =
        in_sight.min_by(|a, b| a.1.distance(eyes.at).total_cmp(&b.1.distance(eyes.at)))?;
    searched.push(id);
    Some(at)
}
