//! Cuts a player's input into steps of one tick.

use std::collections::VecDeque;

use bevy::prelude::*;
use dragnet_view::Control;
use serde::{Deserialize, Serialize};

/// The most steps in one message, and the most that either end keeps.
pub const MOST_STEPS: usize = 64;
/// Each message repeats so many earlier steps, which makes good the loss of as many messages.
pub(crate) const REPEATED: usize = 4;

/// What a player asks for on one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub control: Control,
    /// Where a host's own controller has moved him to, as x and z. It takes the place of the walk.
    pub pose: Option<[f32; 2]>,
    /// While he fires: the server's tick that his screen showed.
    pub seen: Option<f64>,
}

impl Step {
    pub fn is_valid(&self) -> bool {
        self.control.is_valid()
            && self.pose.iter().flatten().all(|it| it.is_finite())
            && self.seen.is_none_or(f64::is_finite)
    }
}

/// A player's latest steps. They are numbered from 1.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct Input {
    pub newest: u32,
    /// Oldest first, each with how many times in a row it comes.
    pub runs: Vec<(u8, Step)>,
}

impl Input {
    /// Each with its number; `None` if they are too many, or any is out of range.
    pub(crate) fn steps(&self) -> Option<Vec<(u32, Step)>> {
        let count: usize = self.runs.iter().map(|run| usize::from(run.0)).sum();
        let is_sound = count.max(self.runs.len()) <= MOST_STEPS
            && self.runs.iter().all(|run| run.1.is_valid());
        let before = self.newest.checked_sub(count as u32).filter(|_| is_sound)?;
        let steps =
            self.runs.iter().flat_map(|&(times, step)| std::iter::repeat_n(step, times.into()));
        Some((before..self.newest).map(|number| number + 1).zip(steps).collect())
    }
}

/// The steps that this client has taken.
#[derive(Resource, Default)]
pub struct Steps {
    /// The tick that the screen shows, if that is not the last that the server sent.
    pub shown: Option<f64>,
    /// Where a host's own controller has the player now, and the compass degrees that he faces.
    pub pose: Option<(Vec2, f32)>,
    newest: u32,
    history: VecDeque<Step>,
    /// The step that is under way, and the share of its tick that has passed.
    pending: (Step, f32),
    /// What was asked for in the frames since the last step.
    unsent: Step,
}

impl Steps {
    /// Those after the one of some number.
    pub fn after(&self, number: u32) -> impl Iterator<Item = &Step> {
        let count = self.newest.saturating_sub(number) as usize;
        self.history.iter().skip(self.history.len().saturating_sub(count))
    }

    pub fn numbered(&self, number: u32) -> Option<&Step> {
        self.history.iter().rev().nth(self.newest.checked_sub(number)? as usize)
    }

    pub fn pending(&self) -> (&Step, f32) {
        (&self.pending.0, self.pending.1)
    }

    /// For when the host's controller is moved, so that the same fault is not corrected twice.
    pub fn correct_poses(&mut self, correct: impl Fn(Vec2) -> Option<Vec2>) {
        for step in self.history.iter_mut().chain([&mut self.pending.0]) {
            step.pose = step.pose.and_then(|at| correct(at.into())).map(Into::into);
        }
    }

    /// For a frame of so many ticks. Returns how many steps it completed.
    pub(crate) fn advance(&mut self, now: Step, ticks: f32) -> usize {
        let (before, passed) = (self.pending.0, self.pending.1 + ticks);
        let count = (passed as usize).min(MOST_STEPS - REPEATED);
        for later in (0..count).rev() {
            let share = 1.0 - (later as f32 + passed.fract()) / ticks;
            let between =
                |(from, to): ([f32; 2], [f32; 2])| Vec2::from(from).lerp(to.into(), share);
            let pose = before.pose.zip(now.pose).map(between).map(Into::into).or(now.pose);
            let step = if later + 1 == count { self.with_unsent(now) } else { now };
            self.history.push_back(Step { pose, ..step });
        }
        self.history.drain(..self.history.len().saturating_sub(MOST_STEPS));
        self.newest = self.newest.saturating_add(count as u32);
        self.unsent = if count == 0 { self.with_unsent(now) } else { Step::default() };
        self.pending = (now, passed.fract());
        count
    }

    /// A frame can be shorter than a tick, and a click or a key that lasts only that long must still count.
    fn with_unsent(&self, mut step: Step) -> Step {
        if step.control.fire.is_none() {
            (step.control.fire, step.seen) = (self.unsent.control.fire, self.unsent.seen);
        }
        step.control.stance = step.control.stance.or(self.unsent.control.stance);
        step
    }

    pub(crate) fn input(&self, count: usize) -> Input {
        let latest: Vec<Step> =
            self.after(self.newest.saturating_sub(count as u32)).copied().collect();
        let runs = latest.chunk_by(|a, b| a == b).map(|run| (run.len() as u8, run[0])).collect();
        Input { newest: self.newest, runs }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_in_a_frame_that_completes_no_step_goes_with_the_next_step_alone() {
        let click = Step { control: Control::default().firing([1.0, 0.0, 0.0]), ..default() };
        let mut steps = Steps::default();
        let counts = [click, default(), default(), default(), default(), default()]
            .map(|step| steps.advance(step, 0.4));
        let fired: Vec<_> = steps.after(0).map(|step| step.control.fire.is_some()).collect();
        assert_eq!((counts, fired), ([0, 0, 1, 0, 1, 0], vec![true, false]));
    }

    #[test]
    fn a_long_frames_pose_is_spread_over_its_steps() {
        let at = |x| Step { pose: Some([x, 0.0]), ..default() };
        let mut steps = Steps::default();
        steps.advance(at(0.0), 0.0);
        steps.advance(at(4.0), 4.0);
        let sent = steps.input(8).steps().unwrap();
        assert_eq!(sent, [(1, at(1.0)), (2, at(2.0)), (3, at(3.0)), (4, at(4.0))]);
    }
}
