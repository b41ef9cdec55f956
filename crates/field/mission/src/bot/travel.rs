//! Sends a bot on to the next point of his way, in step with the others.

use dragnet_forces::{Forces, OnFoot};
use dragnet_movement::Walk;
use glam::{Vec2, Vec3Swizzles};

use super::memory::Bot;
use super::moment::Moment;
use super::way::Goal;

/// He lets a comrade who is this near go on first.
const SPACING_M: f32 = 4.0;
/// He waits for a comrade who is on his way, and between these many metres further from the goal.
const STRAGGLING_M: std::ops::Range<f32> = 40.0..500.0;

impl Bot {
    pub(super) fn travel(&mut self, moment: &mut Moment, goal: Option<&Goal>) {
        let Some(goal) =
            goal.filter(|goal| self.counters.is_alone(moment.now) || !should_wait(moment, goal))
        else {
            return;
        };
        let Moment { view, brief, senses, person, .. } = *moment;
        let (pace, lean) =
            (view.rules.bot_speed, brief.plan.0.unwrap_or_default()[goal.objective % 2]);
        let feet = moment.roster().read::<OnFoot>(person).map_or(senses.eyes.at, |it| it.at);
        let next = self.way.next(view, feet, goal, lean);
        moment.intents.extend(next.map(|next| match goal.is_exact && next == goal.at.xz() {
            true => Walk::up_to(person, goal.at, pace).by_force(),
            false => Walk::to(person, next, pace).by_force(),
        }));
    }
}

/// Whether he should let another bot catch up, or get a few steps ahead.
fn should_wait(moment: &Moment, goal: &Goal) -> bool {
    let mut others = moment.travellers.iter().filter_map(|&it| moment.roster().read::<OnFoot>(it));
    moment.senses.threat.is_none()
        && others.any(|it| holds_up(it.at.xz(), moment.senses.at(), goal.at.xz()))
}

fn holds_up(comrade: Vec2, own: Vec2, goal: Vec2) -> bool {
    comrade.distance(own) < SPACING_M
        || STRAGGLING_M.contains(&(comrade.distance(goal) - own.distance(goal)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn he_waits_for_one_who_is_underfoot_or_behind_but_not_for_one_who_is_ahead_or_lost() {
        let waits = |x| holds_up(Vec2::X * x, Vec2::ZERO, Vec2::X * 1000.0);
        assert_eq!(
            [100.0, 2.0, -20.0, -100.0, -600.0].map(waits),
            [false, true, false, true, false]
        );
    }
}
