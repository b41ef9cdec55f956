//! One player's steps, between their arrival and their tick.
//!
//! Each tick takes exactly one, so no client can hurry its body. The queue finds its own depth: it
//! grows a little when steps come late, and shrinks when there have been steps to spare for a while.

use std::collections::VecDeque;

use dragnet_net::{MOST_STEPS, Step};

/// The fewest steps that should wait before a tick, so that one lost message leaves no gap.
const DEPTH: usize = 2;
/// The most that it grows by at once. The rest of a stall is made up by skipping steps.
const GROWTH: u32 = 2;
/// The ticks over which steps to spare are counted.
const WINDOW: u32 = 60;
/// Up to so many spare steps are shed one by one, since each moves a runner by 8 cm.
const GENTLY_SHED: usize = 4;
/// A player who sends nothing for so many ticks stands still.
const SILENCE: u32 = 60;

#[derive(Default)]
pub(crate) struct StepQueue {
    waiting: VecDeque<(u32, Step)>,
    newest: u32,
    last_taken: (u32, Step),
    /// The ticks on which the last step has stood in for those that are late.
    repeats: u32,
    /// The window's ticks so far, and the fewest steps that waited on any.
    window: (u32, usize),
}

impl StepQueue {
    pub fn push(&mut self, steps: Vec<(u32, Step)>) {
        let Some(&(newest, _)) = steps.last().filter(|last| last.0 > self.newest) else { return };
        let (known, before) = (std::mem::replace(&mut self.newest, newest), self.waiting.len());
        self.waiting.extend(steps.into_iter().filter(|step| step.0 > known));
        let lost = (newest - known).saturating_sub((self.waiting.len() - before) as u32);
        let stood_in_for = std::mem::take(&mut self.repeats).saturating_sub(lost);
        self.skip(stood_in_for.saturating_sub(GROWTH) as usize);
        self.waiting.drain(..self.waiting.len().saturating_sub(MOST_STEPS));
    }

    /// The step for this tick.
    pub fn take(&mut self) -> Step {
        self.shed_spare_steps();
        match self.waiting.pop_front() {
            Some(next) => self.last_taken = next,
            None => self.repeats = self.repeats.saturating_add(1),
        }
        if self.repeats > SILENCE { Step::default() } else { self.last_taken.1 }
    }

    /// The number of the last step that was taken, or stood in for.
    pub fn position(&self) -> u32 {
        self.last_taken.0.saturating_add(self.repeats)
    }

    fn shed_spare_steps(&mut self) {
        let (ticks, fewest) = self.window;
        let fewest = if ticks == 0 { self.waiting.len() } else { fewest.min(self.waiting.len()) };
        self.window = ((ticks + 1) % WINDOW, fewest);
        if self.window.0 == 0 {
            let spare = fewest.saturating_sub(DEPTH);
            let is_still = |step: &(u32, Step)| step.1.control.is_idle() && step.1.pose.is_none();
            let is_free = self.waiting.iter().all(is_still);
            self.skip(if is_free || spare > GENTLY_SHED { spare } else { spare.min(1) });
        }
    }

    /// Drops the oldest steps, but never the newest, nor one that works the trigger or changes the stance.
    fn skip(&mut self, mut count: usize) {
        let switches = |step: &Step| (step.control.fire.is_some(), step.control.stance);
        let (mut before, newest) = (switches(&self.last_taken.1), self.newest);
        self.waiting.retain(|(number, step)| {
            let is_same = std::mem::replace(&mut before, switches(step)) == switches(step);
            let is_skipped = count > 0 && is_same && *number != newest;
            count -= usize::from(is_skipped);
            !is_skipped
        });
    }
}

#[cfg(test)]
mod tests {
    use std::ops::RangeInclusive;

    use dragnet_sim::Control;

    use super::*;

    fn running(numbers: RangeInclusive<u32>) -> Vec<(u32, Step)> {
        let step = Step { control: Control::walking(1.0, 0.0), ..Step::default() };
        numbers.map(|number| (number, step)).collect()
    }

    #[test]
    fn a_stall_is_ridden_out_on_the_last_step_and_a_click_within_it_is_kept() {
        let mut queue = StepQueue::default();
        queue.push(running(1..=1));
        assert!((0..21).all(|_| queue.take().control.walk.0 == 1.0) && queue.position() == 21);
        let mut late = running(2..=22);
        late[3].1.control = late[3].1.control.firing([1.0, 0.0, 0.0]);
        queue.push(late);
        let fired = [(); 3].map(|()| queue.take().control.fire.is_some());
        assert_eq!((fired, queue.position()), ([true, false, false], 22));
    }

    #[test]
    fn steps_to_spare_are_shed_until_one_is_left() {
        let mut queue = StepQueue::default();
        queue.push(running(1..=30));
        for number in 31..=200 {
            queue.push(running(number - 4..=number));
            queue.take();
        }
        assert_eq!(queue.position(), 199);
    }

    #[test]
    fn a_player_who_falls_silent_stands_still_after_a_second() {
        let mut queue = StepQueue::default();
        queue.push(running(u32::MAX..=u32::MAX));
        assert_eq!((0..100).filter(|_| !queue.take().control.is_idle()).count(), 61);
    }
}
