//! What a bot goes out of his way for while no enemy is near: a comrade who is down, ammunition, or a car.

use bevy_ecs::prelude::Entity;
use dragnet_core::StableId;
use dragnet_forces::{Arms, Forces, OnFoot, Side, is_active, locate};
use dragnet_movement::Walk;
use dragnet_perception::LYING_M;
use dragnet_view::Life;
use glam::{Vec3, Vec3Swizzles};

use super::car;
use super::memory::{Bot, Doing};
use super::moment::Moment;
use super::senses::Senses;
use super::way::Goal;

const LOOTING_M: f32 = 120.0;
const HELPING_M: f32 = 200.0;
/// He does not go to a comrade who has an enemy within this.
const CLEAR_M: f32 = 120.0;
const BESIDE_M: f32 = 2.0;

impl Bot {
    /// Helps a comrade, fetches ammunition or takes a car. Says whether he is busy with that.
    pub(super) fn run_errands(&mut self, moment: &mut Moment, goal: Option<&Goal>) -> bool {
        let Moment { view, brief, senses, person, is_walking, .. } = *moment;
        let doing = self.doing;
        match doing {
            Doing::Looting | Doing::Helping(_) if is_walking => return true,
            Doing::Looting => {
                let spared = left_for_players(moment);
                let loot = brief.loot_sources.scavenge_but(&view.around.roster, person, &spared);
                moment.intents.extend(loot.ok());
                self.doing = Doing::Travelling;
                return true;
            }
            Doing::Riding(ride) if self.go_to_car(moment, ride) => return true,
            _ => {}
        }
        let was_helping = matches!(std::mem::take(&mut self.doing), Doing::Helping(_));
        let errand = comrade_to_help(moment, (was_helping, &mut self.searched))
            .map(|(id, at)| (Doing::Helping(id), at))
            .or_else(|| Some((Doing::Looting, loot(moment, &mut self.searched)?)))
            .or_else(|| car::find(moment, goal?, &mut self.searched));
        let Some((doing, at)) = errand else { return false };
        self.doing = doing;
        self.way.forget();
        if !is_beside(senses, at) {
            moment.intents.push(Walk::up_to(person, at, view.rules.bot_speed));
        }
        true
    }
}

fn is_beside(senses: &Senses, at: Vec3) -> bool {
    senses.at().distance(at.xz()) <= BESIDE_M
}

/// The nearest comrade who can be revived or freed, and where he is. He gives up one whom he went to and could not help.
fn comrade_to_help(
    &Moment { view, brief, senses, .. }: &Moment,
    (has_tried, searched): (bool, &mut Vec<StableId>),
) -> Option<(StableId, Vec3)> {
    let roster = &view.around.roster;
    searched.retain(|&id| roster.find(id).is_none_or(|it| roster.read(it) != Some(&Life::Active)));
    let is_possible = view.rules.help_time.0 > 0.0;
    let in_need =
        roster.side(Side::Escapees).into_iter().filter(|_| is_possible).filter_map(|comrade| {
            matches!(roster.read(comrade)?, Life::Unconscious | Life::Captured).then_some(())?;
            let (id, at) = (roster.id(comrade)?, locate(roster, comrade)?.0);
            let captivity = brief.objectives.captivity(&brief.mission, roster.name(comrade));
            let is_clear = senses.threat.is_none_or(|threat| threat.distance(at.xz()) > CLEAR_M);
            let is_near = at.xz().distance(senses.at()) <= HELPING_M;
            (is_near && is_clear && captivity.is_none() && !searched.contains(&id))
                .then_some((comrade, id, at))
        });
    let away = |at: Vec3| at.distance(senses.eyes.at);
    let (comrade, id, at) = in_need.min_by(|a, b| away(a.2).total_cmp(&away(b.2)))?;
    if has_tried && !brief.helped.contains(comrade) {
        searched.push(id);
        return None;
    }
    Some((id, at))
}

/// The nearest body, truck or store in sight that has ammunition, for one who has little or none.
fn loot(moment: &Moment, searched: &mut Vec<StableId>) -> Option<Vec3> {
    let Moment { view, brief, senses, .. } = *moment;
    let roster = &view.around.roster;
    let eyes = senses.eyes;
    let arms = Arms::against(roster, eyes.person, false);
    let is_short = arms.is_none_or(|it| it.rounds() == 0 || it.magazines == 0);
    (is_short && senses.seen.is_empty()).then_some(())?;
    let spared = left_for_players(moment);
    let sources =
        brief.loot_sources.sources(roster, eyes.person).filter(|it| !spared.contains(&it.0));
    let in_sight = sources.filter_map(|(holder, at)| {
        let id = roster.id(holder).filter(|id| !searched.contains(id))?;
        let top = if roster.read::<OnFoot>(holder).is_some() { LYING_M } else { 1.0 };
        eyes.see(view.sight(), at + Vec3::Y * top, LOOTING_M).then_some((id, at))
    });
    let (id, at) =
        in_sight.min_by(|a, b| a.1.distance(eyes.at).total_cmp(&b.1.distance(eyes.at)))?;
    searched.push(id);
    Some(at)
}

/// What each unarmed player stands beside. Bots are quicker, and would leave him no rifle.
fn left_for_players(Moment { view, brief, bots, .. }: &Moment) -> Vec<Entity> {
    let roster = &view.around.roster;
    let is_unarmed_player = |it: &Entity| {
        !bots.contains(it) && is_active(roster, *it) && Arms::of(roster, *it).is_none()
    };
    let beside = |player: Entity| {
        let here = roster.read::<OnFoot>(player)?.at;
        let ranges =
            brief.loot_sources.sources(roster, player).map(|it| (it.0, it.1.distance(here)));
        ranges.filter(|it| it.1 <= BESIDE_M).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    };
    roster.side(Side::Escapees).into_iter().filter(is_unarmed_player).filter_map(beside).collect()
}
