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
use super::way::{BERTH_M, Goal, hiding_place};

/// An enemy who is this near the place that he must get to is guarding it.
const GUARDING_M: f32 = 150.0;
const HIDING_S: std::ops::Range<f64> = 20.0..45.0;
/// After hiding this often from those who are too near his goal to go round, he goes in, armed or not.
const PATIENCE: u8 = 3;

/// He goes round a place that the radio names if it is this near, and no further than that from his line.
const REPORTED_M: (f32, f32) = (600.0, 150.0);

fn is_on_the_way(place: Vec2, from: Vec2, goal: Vec2) -> bool {
    let (ahead, offset) = ((goal - from).normalize_or_zero(), place - from);
    (0.0..REPORTED_M.0).contains(&offset.dot(ahead))
        && ahead.perp_dot(offset).abs() < REPORTED_M.1
        && place.distance(goal) > REPORTED_M.1
}

impl Bot {
    pub(super) fn think(&mut self, moment: &mut Moment) {
        let Moment { senses, person, .. } = *moment;
        let roster = moment.roster();
        let known = self.closed.len();
        let goal = goal::next(moment, &mut self.closed, |place| self.way.shut_off_since(place));
        if self.closed.len() > known {
            self.hid_from_guards = 0;
        }
        let leader = self.leader(roster);
        if roster.read::<SeatedIn>(person).is_some() {
            return match leader {
                Some(leader) => self.obey(moment, leader),
                None => self.ride(moment, goal.as_ref()),
            };
        } else if !self.is_waiting() && self.break_out(moment) {
            return;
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
        if self.counter(moment, goal.as_ref().map(|it| it.at.xz())) {
            return;
        } else if let Some(leader) = leader {
            // He may still pick a rifle up, or a comrade.
            if self.is_waiting() || !self.run_errands(moment, None) {
                self.obey(moment, leader);
            }
            return;
        }
        self.go_warily(moment, goal.as_ref(), (is_guard, bars_the_way), is_stalemate);
    }

    /// `is_guard` and `bars_the_way` are about the nearest enemy.
    fn go_warily(
        &mut self,
        moment: &mut Moment,
        goal: Option<&Goal>,
        (is_guard, bars_the_way): (bool, bool),
        is_stalemate: bool,
    ) {
        let Moment { view, senses, person, now, .. } = *moment;
        let (roster, at) = (moment.roster(), senses.at());
        // The last shots of an enemy who is down are no reason to run.
        let has_won = matches!(self.doing, Doing::Fighting { .. }) && senses.threat.is_none();
        let is_armed = weapon_range(roster, person).is_some();
        let presses_on = is_guard && (is_armed || self.hid_from_guards >= PATIENCE);
        let caution = match Caution::against(view, senses) {
            // A yard has nowhere to hide.
            _ if is_stalemate || has_won || moment.is_in_the_yard() => Caution::None,
            Caution::LieLow(_) | Caution::Run(_) if presses_on => Caution::Creep,
            caution => caution,
        };
        let is_wary = !is_guard && matches!(caution, Caution::Skirt | Caution::Creep);
        let is_ahead = |it: &Vec2| goal.is_some_and(|goal| is_on_the_way(*it, at, goal.at.xz()));
        let reported = || {
            moment
                .overheard()
                .map(|it| it.at)
                .filter(is_ahead)
                .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
        };
        if let Some(threat) = senses.threat.map_or_else(reported, |it| is_wary.then_some(it))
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
                if !self.run_errands(moment, goal) && !is_walking {
                    self.travel(moment, goal);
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
