//! When a bot opens fire, and from where.

use bevy_ecs::prelude::*;
use dragnet_combat::{Engage, pick_target};
use dragnet_core::{Seconds, StableId, Ticks};
use dragnet_forces::{Forces, SeatedIn, Side, is_active, locate};
use dragnet_map::nearest_on_segment;
use dragnet_movement::{cheapest, rings};
use dragnet_perception::{eye_height, top_of};
use dragnet_view::Stance;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::memory::{Bot, Doing};
use super::moment::Moment;
use super::senses::View;
use super::way::Goal;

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

/// The nearest from which he sees his target, clear of where the others are or are going.
pub(super) fn firing_spot(view: &View, shooter: Entity) -> Option<Vec2> {
    let roster = &view.around.roster;
    let target = roster.find(view.fighters.engaging(shooter)?.target()?)?;
    let (at, target) = (locate(roster, shooter)?.0.xz(), locate(roster, target)?.0.xz());
    let team = roster.side(Side::Escapees).into_iter().filter(|&it| it != shooter);
    let place = |comrade| {
        let goal = view.around.gaits.goal_of(comrade);
        goal.or(locate(roster, comrade).map(|pose| pose.0.xz()))
            .filter(|_| is_active(roster, comrade))
    };
    let comrades: Vec<Vec2> = team.filter_map(place).collect();
    let is_on = |from: Vec2, point: Vec2| {
        nearest_on_segment(point, from, target).0.distance(point) < LINE_ROOM_M
    };
    cheapest(&view.footpaths, rings(at, &SIDESTEPS_M), |spot| {
        let masks =
            comrades.iter().filter(|&&comrade| is_on(spot, comrade) || is_on(comrade, spot));
        let is_behind_a_wall = [at, target].iter().any(|&end| !view.sight().are_in_view(spot, end));
        let flaws = masks.count() + 2 * usize::from(is_behind_a_wall);
        spot.distance(at) + FLAW_M * flaws as f32
    })
}

impl Bot {
    pub(super) fn is_stalemate(&mut self, &Moment { view, senses, person, .. }: &Moment) -> bool {
        let aimed_for = self.aiming_since.map_or(Ticks(0), |since| view.now() - since);
        let has_lost_sight =
            aimed_for < STALEMATE.ticks() && !matches!(self.doing, Doing::Fighting { .. });
        if has_lost_sight
            || senses.shot_from.is_some()
            || aimed_for >= BREAKING_OFF.ticks()
            || view.fighters.has_fired_within(person, LULL)
        {
            self.aiming_since = None;
        }
        self.aiming_since.is_some() && aimed_for >= STALEMATE.ticks()
    }

    /// Says whether he has taken aim at anyone.
    pub(super) fn fight(
        &mut self,
        moment: &mut Moment,
        goal: Option<&Goal>,
        is_guard: bool,
    ) -> bool {
        let Moment { view, senses, person, now, .. } = *moment;
        let roster = moment.roster();
        let away = senses.threat.map_or(f32::MAX, |threat| threat.distance(senses.at()));
        let is_stalking = away > STALKING_M;
        let must_fight = senses.is_in_a_fight || away < CORNERED_M || (is_guard && !is_stalking);
        let enemies = senses.seen.iter().copied().filter(|_| must_fight);
        let targets: Vec<StableId> = enemies.chain(goal.and_then(|goal| goal.quarry)).collect();
        let scene = (roster, view.sight(), now);
        let Some(engaging) =
            pick_target(scene, senses.eyes, view.fighters.engaging(person), &targets)
        else {
            return false;
        };
        moment.intents.push(Engage(person, engaging));
        if roster.read::<SeatedIn>(person).is_none() {
            if !matches!(self.doing, Doing::Fighting { .. }) {
                moment.halt();
            }
            moment.take_up(firing_stance(moment, engaging.target()));
            self.doing = Doing::Fighting { until: now + LULL.ticks() };
            self.aiming_since.get_or_insert(now);
        }
        true
    }
}

/// The lowest from which he still has a line to his target's chest.
fn firing_stance(
    &Moment { view, person, is_walking, .. }: &Moment,
    target: Option<StableId>,
) -> Stance {
    let roster = &view.around.roster;
    if is_walking {
        return Stance::Standing;
    }
    let has_line = |&stance: &Stance| {
        let (foot, target) = (locate(roster, person)?.0, roster.find(target?)?);
        let chest = locate(roster, target)?.0.lerp(top_of(roster, target)?, CHEST_SHARE);
        Some(view.sight().is_clear(foot + Vec3::Y * eye_height(stance) * CHEST_SHARE, chest))
    };
    [Stance::Prone, Stance::Crouched]
        .into_iter()
        .find(|it| has_line(it) == Some(true))
        .unwrap_or_default()
}
