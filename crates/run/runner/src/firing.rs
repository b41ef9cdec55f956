//! Fires the lines that are due, and stops a script that runs away.

use dragnet_script::{Line, MAX_SPAWNED, is_outside_the_budget, loop_in};
use dragnet_sim::{Action, Engine};

use crate::Run;

/// With more actions than this put off, a late tick is better than a script that falls ever further behind.
const MOST_PUT_OFF: usize = 1_000;

impl Run {
    /// Says whether any action was carried out.
    pub(crate) fn fire_due_lines(&mut self) -> bool {
        let (written, mut has_fired) = (self.drawn.clone(), self.catch_up());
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
        let parts = self.simulation.choose(&action).into_iter();
        self.progress.put_off.extend(parts.map(|part| (index, part.clone())));
        self.catch_up();
        if let Some(cause) = loop_in(&self.progress.waiting[place].1) {
            self.progress.runaway.get_or_insert((index, cause));
        }
    }

    /// Carries out the actions of lines that have fired, in order, until the tick has planned enough.
    fn catch_up(&mut self) -> bool {
        let mut has_acted = false;
        while let Some(&(index, _)) = self.progress.put_off.front() {
            let mut count = 0;
            while let Some(part) = self.next_part_of(index) {
                self.carry_out(index, &part);
                count += 1;
            }
            if count == 0 {
                break;
            }
            has_acted = true;
            let earlier_events = self.since_step.events.len();
            self.take_in_events();
            if !self.drawn.script[index].optional {
                self.note_refusals(Some(index), earlier_events);
            }
        }
        has_acted
    }

    fn next_part_of(&mut self, line: usize) -> Option<Action> {
        // Before the first tick none can be late, and after the last none is left.
        let may_wait = (1..self.drawn.time_limit.ticks().0).contains(&self.simulation.tick())
            && self.progress.put_off.len() <= MOST_PUT_OFF;
        let is_due = |(index, part): &mut (usize, Action)| {
            *index == line && !(may_wait && self.simulation.has_planned_enough_for(part))
        };
        self.progress.put_off.pop_front_if(is_due).map(|(_, part)| part)
    }

    fn carry_out(&mut self, index: usize, part: &Action) {
        let line = &self.drawn.script[index];
        let (is_counted, owner) =
            (line.repeats() && is_outside_the_budget(part), (!line.optional).then_some(index));
        if is_counted && self.progress.spawned >= MAX_SPAWNED {
            let cause = format!(
                "repeating lines may create {MAX_SPAWNED} escapees, vehicles and wrecks in all; give it `times`"
            );
            self.progress.runaway = Some((index, cause));
            self.progress.put_off.clear();
        } else if self.simulation.apply(part).is_ok() {
            self.note_under_way(part, owner);
            self.progress.spawned += usize::from(is_counted);
        }
    }
}
