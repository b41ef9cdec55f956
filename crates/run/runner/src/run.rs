//! Steps a simulation by a scenario's script. It keeps no history, so it can run for ever.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Instant;

use dragnet_core::{JournalEntry, Refusal};
use dragnet_scenario::{Scenario, Written};
use dragnet_script::{Tally, Trigger, Watch};
use dragnet_sim::{Action, Engine, HqLines, Simulation, probe};
use serde::{Deserialize, Serialize};

/// One run of a scenario.
pub struct Run {
    pub(crate) scenario: Scenario,
    /// Its scenario's script, with each `Chance` drawn. It follows from the seed, and so is not saved.
    pub(crate) drawn: Arc<Written>,
    pub(crate) simulation: Simulation,
    pub(crate) progress: Progress,
    /// The script lines that wait for events, by index. No other need be told of one.
    listeners: Vec<usize>,
    last_step: Happenings,
    pub(crate) since_step: Happenings,
    pub(crate) started: Instant,
    /// Whether a dispatch has been refused. A run that ends for that is not saved, so this is not.
    was_refused: bool,
}

#[derive(Default)]
pub(crate) struct Happenings {
    inputs: Vec<Action>,
    pub events: Vec<JournalEntry>,
    hq: HqLines,
}

/// How far the script and the expectations have got.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The script lines that may yet fire, by index.
    pub waiting: Vec<(usize, Watch)>,
    pub until: Watch,
    pub has_until_come: bool,
    /// Whether the convoys have come through its chaos.
    pub has_settled: bool,
    pub tallies: Vec<Tally>,
    pub broken_invariant: Option<String>,
    /// What repeating lines have created outside the budget.
    pub spawned: usize,
    /// The line that the script was stopped at, and why.
    pub runaway: Option<(usize, String)>,
    /// By line, the first refusal that nothing in the scenario allows for.
    pub refusals: BTreeMap<usize, String>,
    /// By action and subject, the lines whose work goes on, and so may yet be refused.
    pub under_way: BTreeMap<(String, String), usize>,
    /// The actions of lines that have fired, each with its line, that wait for a tick with time to plan.
    pub put_off: VecDeque<(usize, Action)>,
}

impl Progress {
    pub fn unfired(&self) -> impl Iterator<Item = &(usize, Watch)> {
        self.waiting.iter().filter(|(_, watch)| watch.firings == 0)
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Run")
            .field("scenario", &self.scenario.name())
            .field("simulation", &self.simulation)
            .finish_non_exhaustive()
    }
}

impl Run {
    /// Builds the world, and fires the lines that are due at once. [`Self::events`] has what they did.
    pub fn new(scenario: Scenario) -> Self {
        let (_, in_play) = scenario.written().drawn(scenario.setup());
        let progress = Progress {
            waiting: in_play.into_iter().map(|line| (line, Watch::default())).collect(),
            until: Watch::default(),
            has_until_come: false,
            has_settled: false,
            tallies: vec![Tally::default(); scenario.written().expect.len()],
            broken_invariant: None,
            spawned: 0,
            runaway: None,
            refusals: BTreeMap::new(),
            under_way: BTreeMap::new(),
            put_off: VecDeque::new(),
        };
        let mut run =
            Self::assembled(Simulation::new(scenario.setup().clone()), scenario, progress);
        run.follow_script();
        run
    }

    pub(crate) fn continued(
        scenario: Scenario,
        simulation: Simulation,
        progress: Progress,
    ) -> Result<Self, String> {
        let mut lines =
            progress.waiting.iter().map(|it| it.0).chain(progress.put_off.iter().map(|it| it.0));
        let fits = lines.all(|line| line < scenario.written().script.len())
            && progress.tallies.len() == scenario.written().expect.len();
        fits.then(|| Self::assembled(simulation, scenario, progress))
            .ok_or_else(|| "its progress is not that of its script".to_owned())
    }

    fn assembled(simulation: Simulation, scenario: Scenario, progress: Progress) -> Self {
        let lines = scenario.written().script.iter().enumerate();
        Self {
            listeners: lines.filter(|it| it.1.when.heeds_events()).map(|it| it.0).collect(),
            drawn: scenario.written().drawn(scenario.setup()).0.into(),
            scenario,
            simulation,
            progress,
            last_step: Happenings::default(),
            since_step: Happenings::default(),
            started: Instant::now(),
            was_refused: false,
        }
    }

    /// Sets how many threads a tick may use. The run is the same with any number.
    pub fn set_threads(&mut self, threads: NonZeroUsize) {
        self.simulation.set_threads(threads);
    }

    /// Whether `until` has come and chaos has settled, time is up, an invariant is broken, the
    /// script has run away, or a program that is HQ has failed.
    /// So has one that waits for a convoy to end, if all were refused. It can still be stepped.
    pub fn has_ended(&self) -> bool {
        let (written, progress) = (self.scenario.written(), &self.progress);
        let is_over = match (&written.until, &written.chaos) {
            (None, None) => false,
            (Some(until), None) => progress.has_until_come || self.all_dispatches_refused(until),
            (None, Some(_)) => progress.has_settled,
            (Some(_), Some(_)) => progress.has_until_come && progress.has_settled,
        };
        let is_time_up = self.simulation.tick() >= written.time_limit.ticks().0;
        let has_failed = progress.broken_invariant.is_some() || progress.runaway.is_some();
        (is_over && progress.put_off.is_empty())
            || is_time_up
            || has_failed
            || self.simulation.hq_fault().is_some()
    }

    /// Whether the run waits for a convoy to end, when each that its script asks for has been refused.
    fn all_dispatches_refused(&self, until: &Trigger) -> bool {
        let dispatches = |&(line, _): &(usize, Watch)| {
            self.scenario.written().script[line].then.parts().into_iter().any(|action| {
                matches!(
                    action,
                    Action::Dispatch { .. }
                        | Action::DispatchAuthored { .. }
                        | Action::Resupply { .. }
                )
            })
        };
        self.was_refused
            && matches!(until, Trigger::After { event, .. } if event == "convoy.ended")
            && !self.progress.waiting.iter().any(dispatches)
            && self.simulation.convoys().is_empty()
    }

    /// Carries an action of your own out now, between two ticks. Its events come with the next step's.
    pub fn apply(&mut self, action: &Action) -> Result<(), Refusal> {
        self.since_step.inputs.push(action.clone());
        let outcome = self.simulation.apply(action);
        action.parts().into_iter().for_each(|part| self.note_under_way(part, None));
        self.take_in_events();
        outcome
    }

    /// Advances one tick and fires the lines that are then due. Returns what happened meanwhile.
    /// For what happened before the first tick, read [`Self::events`] first.
    pub fn step(&mut self) -> &[JournalEntry] {
        self.simulation.step();
        self.follow_script();
        self.events()
    }

    /// What the last step returned. Before the first, what the lines due at once did.
    pub fn events(&self) -> &[JournalEntry] {
        &self.last_step.events
    }

    /// What is being run.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The simulation, to read how it stands.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// For benchmarks. What is changed through it is in no recording.
    #[doc(hidden)]
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// What crossed HQ's border in the last step.
    #[doc(hidden)]
    pub fn hq_lines(&self) -> &HqLines {
        &self.last_step.hq
    }

    pub(crate) fn inputs_before_step(&self) -> &[Action] {
        &self.last_step.inputs
    }

    pub(crate) fn inputs_since_step(&self) -> &[Action] {
        &self.since_step.inputs
    }

    pub(crate) fn events_since_step(&self) -> &[JournalEntry] {
        &self.since_step.events
    }

    fn follow_script(&mut self) {
        let earlier_events = self.since_step.events.len();
        self.take_in_events();
        self.note_refusals(None, earlier_events);
        let has_fired = self.fire_due_lines();
        self.follow_chaos();
        let Self { scenario, drawn, simulation, progress, .. } = self;
        progress.has_until_come |=
            drawn.until.as_ref().is_some_and(|until| progress.until.read(until, simulation).holds);
        if progress.broken_invariant.is_none() {
            progress.broken_invariant = match has_fired || scenario.written().chaos.is_some() {
                true => simulation.broken_invariant(),
                false => probe::broken_in_turn(simulation),
            };
        }
        self.since_step.hq = self.simulation.take_hq_lines();
        self.last_step = std::mem::take(&mut self.since_step);
    }

    fn follow_chaos(&mut self) {
        let Self { scenario, simulation, progress, .. } = self;
        let Some(chaos) = &scenario.written().chaos else { return };
        if let Err(fault) = chaos.strike(&scenario.written().script, scenario.setup(), simulation) {
            progress.broken_invariant.get_or_insert(fault);
        }
        let is_script_done = progress.put_off.is_empty()
            && progress.unfired().all(|line| scenario.written().script[line.0].optional);
        progress.has_settled =
            progress.has_settled || (is_script_done && chaos.settle(scenario.setup(), simulation));
        self.take_in_events();
    }

    pub(crate) fn take_in_events(&mut self) {
        let (written, progress) = (self.scenario.written(), &mut self.progress);
        for entry in self.simulation.take_journal() {
            let simulation = &self.simulation;
            for &index in &self.listeners {
                if let Ok(place) = progress.waiting.binary_search_by_key(&index, |it| it.0) {
                    let line = &written.script[index];
                    progress.waiting[place].1.notice(
                        (&line.when, line.repeats()),
                        &entry,
                        simulation,
                    );
                }
            }
            written
                .until
                .iter()
                .for_each(|it| progress.until.notice((it, false), &entry, simulation));
            for (claim, tally) in written.expect.iter().zip(&mut progress.tallies) {
                claim.notice(tally, &entry, simulation);
            }
            self.was_refused |= entry.kind() == "convoy.refused";
            self.since_step.events.push(entry);
        }
    }
}
