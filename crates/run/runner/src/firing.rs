//! Fires the lines that are due, and stops a script that runs away.

use dragnet_script::{Line, MAX_SPAWNED, is_outside_the_budget, loop_in};
use dragnet_sim::Engine;

use crate::Run;

impl Run {
    /// Says whether any was.
    pub(crate) fn fire_due_lines(&mut self) -> bool {
        let (written, mut has_fired) = (self.drawn.clone(), false);
        for place in 0..self.progress.waiting.len() {
            let (index, watch) = &mut self.progress.waiting[place];
            let line = &written.script[*index];
            let reading = watch.read(&line.when, &mut self.simulation);
            for _ in 0..line.firings_due(watch, reading) {
                if self.progress.runaway.is_none() {
                    self.fire(line, place);
                    has_fired = true;
                }
            }
        }
        if has_fired {
            self.progress
                .waiting
                .retain(|(index, watch)| written.script[*index].firings_left(watch) > 0);
        }
        has_fired
    }

    /// `place` is the line's among those that wait.
    fn fire(&mut self, line: &Line, place: usize) {
        let (now, (index, watch)) = (self.simulation.tick(), &mut self.progress.waiting[place]);
        let (last, in_a_row) = watch.streak;
        watch.firings += 1;
        watch.streak = (now, if last + 1 >= now { in_a_row + u64::from(last < now) } else { 1 });
        let (index, action) = (*index, line.action(watch.firings));
        for part in self.simulation.choose(&action) {
            let is_counted = line.repeats() && is_outside_the_budget(part);
            if is_counted && self.progress.spawned >= MAX_SPAWNED {
                let cause = format!(
                    "repeating lines may create {MAX_SPAWNED} escapees, vehicles and wrecks in all; give it `times`"
                );
                self.progress.runaway = Some((index, cause));
                break;
            }
            let is_done = self.simulation.apply(part).is_ok();
            if is_done {
                self.note_under_way(part, (!line.optional).then_some(index));
            }
            self.progress.spawned += usize::from(is_counted && is_done);
        }
        let earlier_events = self.since_step.events.len();
        self.take_in_events();
        if !line.optional {
            self.note_refusals(Some(index), earlier_events);
        }
        if let Some(cause) = loop_in(&self.progress.waiting[place].1) {
            self.progress.runaway.get_or_insert((index, cause));
        }
    }
}
