//! What a bot does next: fight, hide, run an errand or go on.

use dragnet_combat::weapon_range;
use dragnet_core::Seconds;
use dragnet_forces::{Forces, SeatedIn};
use dragnet_movement::Walk;
use dragnet_view::Stance;
use glam::{Vec2, Vec3Swizzles};
use rand::RngExt;

use super::caution::Caution;
use super::goal;
use super::memory::{Bot, Doing};
use super::moment::Moment;
use super::way::{BERTH_M, hiding_place};

/// An enemy who is this near the place that he must get to is guarding it.
const GUARDING_M: f32 = 150.0;
const HIDING_S: std::ops::Range<f64> = 20.0..45.0;
/// After hiding this often from those who are too near his goal to go round, he goes in, armed or not.
const PATIENCE: u8 = 3;

impl Bot {
    pub(super) fn think(&mut self, moment: &mut Moment) {
        let Moment { view, senses, person, now, .. } = *moment;
        let (roster, at) = (moment.roster(), senses.at());
        let known = self.closed.len();
        let goal = goal::next(moment, &mut self.closed, |place| self.way.shut_off_since(place));
        if self.closed.len() > known {
            self.hid_from_guards = 0;
        }
        if roster.read::<SeatedIn>(person).is_some() {
            return self.ride(moment, goal.as_ref());
        }
        let from_goal =
            senses.threat.zip(goal.as_ref()).map(|(enemy, goal)| enemy.distance(goal.at.xz()));
        let is_within = |metres| from_goal.is_some_and(|away| away < metres);
        let bars_the_way = is_within(BERTH_M);
        let is_guard = is_within(GUARDING_M) || (bars_the_way && self.hid_from_guards >= PATIENCE);
        let is_stalemate = self.is_stalemate(moment);
        if !is_stalemate && self.fight(moment, goal.as_ref(), is_guard) {
            return;
        }
        // The last shots of an enemy who is down are no reason to run.
        let has_won = matches!(self.doing, Doing::Fighting { .. }) && senses.threat.is_none();
        let is_armed = weapon_range(roster, person).is_some();
        let presses_on = is_guard && (is_armed || self.hid_from_guards >= PATIENCE);
        let caution = match Caution::against(view, senses) {
            _ if is_stalemate || has_won => Caution::None,
            Caution::LieLow(_) | Caution::Run(_) if presses_on => Caution::Creep,
            caution => caution,
        };
        if let Some(threat) = senses.threat.filter(|_| !is_guard)
            && matches!(caution, Caution::Skirt | Caution::Creep)
            && self.way.is_news(threat, now)
            && self.doing == Doing::Travelling
        {
            self.way.avoid(threat, now);
            moment.halt();
        }
        let is_walking = moment.is_walking;
        match (caution, self.doing) {
            (_, Doing::Hiding { .. }) if is_walking => {}
            (Caution::LieLow(_), Doing::Hiding { until } | Doing::LyingLow { until })
                if now < until =>
            {
                moment.take_up(Stance::Prone)
            }
            // An enemy who has not passed by now will not, so he makes off.
            (Caution::Run(threat), _) | (Caution::LieLow(threat), Doing::LyingLow { .. }) => {
                self.hid_from_guards = self.hid_from_guards.saturating_add(bars_the_way.into());
                self.hide(moment, (at, threat), true);
            }
            (Caution::LieLow(threat), _) => self.hide(moment, (at, threat), false),
            (_, Doing::Hiding { until } | Doing::LyingLow { until }) if now < until => {
                moment.take_up(Stance::Crouched)
            }
            (_, Doing::Fighting { until }) if now < until || senses.shot_from.is_some() => {}
            _ => {
                let stays_low = caution == Caution::Creep || !is_walking && self.way.has_arrived();
                moment.take_up(if stays_low { Stance::Crouched } else { Stance::Standing });
                if !self.run_errands(moment, goal.as_ref()) && !is_walking {
                    self.travel(moment, goal.as_ref());
                }
            }
        }
    }

    /// Runs to a spot out of the threat's sight, or else lies flat where he is.
    fn hide(&mut self, moment: &mut Moment, (at, threat): (Vec2, Vec2), runs: bool) {
        let (view, person, roster) = (moment.view, moment.person, moment.roster());
        let name = format!("bot/{}", roster.name(person));
        let wait = moment.streams.stream(&name).random_range(HIDING_S);
        let until = view.now() + Seconds(wait).ticks();
        self.way.avoid(threat, view.now());
        // Or he would go back and forth for ever.
        if let Doing::Helping(comrade) = self.doing {
            self.searched.push(comrade);
        }
        if runs {
            let (spot, pace) = (hiding_place(view, at, threat), view.around.field.run_speed);
            self.doing = Doing::Hiding { until };
            moment.take_up(Stance::Standing);
            moment.intents.push(Walk::to(person, spot, pace));
        } else {
            self.doing = Doing::LyingLow { until };
            moment.take_up(Stance::Prone);
            moment.halt();
        }
    }
}
