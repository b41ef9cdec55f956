use std::sync::{Arc, LazyLock};

use dragnet::{HqView, JournalEntry};
use dragnet_core::{Seconds, Sections, Ticks};
use dragnet_hq::{Hq, StrategyName};
use dragnet_map::Map;
use dragnet_signals::{
    Command, CommandId, CrewAddress, CrewOrder, Duty, Evidence, News, Observation, Report, Status,
    Sweep, Tasking,
};
use dragnet_sim::Setup;
use glam::Vec2;

use super::{Rig, flat};

type Point = (f32, f32);

static PLAIN: LazyLock<Arc<Map>> = LazyLock::new(|| flat(8000.0, 8000.0).build().into());

/// HQ alone, with reports handed to it. Each of them takes one tick.
pub struct Desk {
    pub hq: Hq,
    pub now: Ticks,
    pub commands: Vec<Command>,
    pub journal: Vec<JournalEntry>,
    reports: u64,
}

impl Desk {
    /// On dry ground 8 km across, with the `Outward` strategy.
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(change: impl FnOnce(&mut Setup)) -> Self {
        let mut setup = Rig::setup(PLAIN.clone());
        setup.rules.search.strategy = StrategyName::Outward;
        change(&mut setup);
        Self::of(&setup)
    }

    /// The same, with the `Intercept` strategy and a radio that reaches everywhere.
    pub fn intercepting(change: impl FnOnce(&mut Setup)) -> Self {
        Self::intercepting_on(PLAIN.clone(), change)
    }

    pub fn intercepting_on(map: Arc<Map>, change: impl FnOnce(&mut Setup)) -> Self {
        let mut setup = Rig::setup(map);
        setup.rules.radio.link_budget_db = 250.0;
        change(&mut setup);
        Self::of(&setup)
    }

    pub fn of(setup: &Setup) -> Self {
        Self::at(Hq::new(setup.seed, setup.briefing()))
    }

    pub fn at(hq: Hq) -> Self {
        Self { hq, now: Ticks(0), commands: Vec::new(), journal: Vec::new(), reports: 0 }
    }

    pub fn step(&mut self, reports: &[Report]) -> &mut Self {
        self.now = self.now + Ticks(1);
        self.commands.extend(self.hq.step(reports));
        self.journal.extend(self.hq.take_journal());
        self
    }

    pub fn ticks(&mut self, count: u64) -> &mut Self {
        (0..count).fold(self, |desk, _| desk.step(&[]))
    }

    pub fn seconds(&mut self, seconds: f64) -> &mut Self {
        self.ticks(Seconds(seconds).ticks().0)
    }

    pub fn report(&mut self, from: &str, news: Option<News>, status: Option<Status>) -> Report {
        self.reports += 1;
        Report { id: self.reports, from: from.to_owned(), news, status }
    }

    pub fn tell(&mut self, from: &str, news: Option<News>, status: Option<Status>) -> &mut Self {
        let report = self.report(from, news, status);
        self.step(&[report])
    }

    /// Something seen on the tick that it will be delivered on.
    pub fn observe(&self, at: Point) -> Observation {
        Observation { at: at.into(), time: self.now + Ticks(1) }
    }

    pub fn sighting(&self, seen: Observation, is_mounted: bool) -> Option<News> {
        Some(News::Sighting { id: self.reports + 1, seen, is_mounted, heads: 1 })
    }

    pub fn sight(&mut self, at: Point) -> &mut Self {
        self.tell("eyes", self.sighting(self.observe(at), false), None)
    }

    pub fn sight_mounted(&mut self, at: Point) -> &mut Self {
        self.tell("eyes", self.sighting(self.observe(at), true), None)
    }

    pub fn hear(&mut self, news: impl FnOnce(Observation) -> News, at: Point) -> &mut Self {
        self.tell("eyes", Some(news(self.observe(at))), None)
    }

    pub fn find_body(&mut self, at: Point) -> &mut Self {
        self.hear(News::Body, at)
    }

    /// The last report, if it was a sighting.
    pub fn evidence(&self) -> Evidence {
        Evidence { time: self.now, sighting: self.reports }
    }

    /// The lead of convoy `c`, at the origin.
    pub fn crew_status(&self, order: CrewOrder) -> Status {
        let duty = Duty::Crew {
            address: CrewAddress { source: "c".into(), index: 0 },
            is_original: true,
            dismounts: false,
            order,
        };
        Status {
            reserve: None,
            time: self.now + Ticks(1),
            at: Vec2::ZERO,
            strength: 2,
            ammunition: Default::default(),
            duty,
            looks: Vec::new(),
            vehicle: None,
            kit: Default::default(),
        }
    }

    pub fn crew(&mut self, order: CrewOrder) -> &mut Self {
        self.tell("c/0", None, Some(self.crew_status(order)))
    }

    pub fn last_to(&self, name: &str) -> Option<&Command> {
        self.commands.iter().rfind(|command| command.to == name)
    }

    /// A patrol at the origin that has taken up its last command.
    pub fn patrol_status(&self, name: &str) -> Status {
        let command = self.last_to(name).map_or(CommandId::default(), |command| command.id);
        Status {
            reserve: None,
            time: self.now + Ticks(1),
            at: Vec2::ZERO,
            strength: 4,
            ammunition: Default::default(),
            duty: Duty::Unit {
                takes_tasks: true,
                is_motorised: false,
                has_standing_order: false,
                tasking: if command == CommandId::default() {
                    Tasking::Own
                } else {
                    Tasking::Tasked
                },
                command,
                swept: None,
            },
            looks: Vec::new(),
            vehicle: None,
            kit: Default::default(),
        }
    }

    /// One that takes no tasks.
    pub fn sentry_status(&self, name: &str) -> Status {
        let mut status = self.patrol_status(name);
        if let Duty::Unit { takes_tasks, .. } = &mut status.duty {
            *takes_tasks = false;
        }
        status
    }

    pub fn patrol(&mut self, name: &str, at: Point) -> &mut Self {
        self.tell(name, None, Some(Status { at: at.into(), ..self.patrol_status(name) }))
    }

    /// A patrol reports that it has done its last search.
    pub fn sweep(&mut self, name: &str) -> &mut Self {
        let command = self.last_to(name).unwrap();
        let sweep = Sweep {
            command: command.id,
            at: command.directive.position().unwrap(),
            time: self.now + Ticks(1),
            was_reached: true,
        };
        self.tell(name, Some(News::Swept(sweep)), None)
    }

    pub fn view(&self) -> HqView {
        self.hq.view()
    }

    /// The share of the heat map in cells whose middle passes a test.
    pub fn heat(&self, counts: impl Fn(Vec2) -> bool) -> f32 {
        self.view()
            .heat
            .iter()
            .filter(|cell| counts(cell.centre.into()))
            .map(|cell| cell.share)
            .sum()
    }

    /// A unit's open order, its reason and its point.
    pub fn task(&self, name: &str) -> Option<(String, String, Vec2)> {
        let task = self.view().units.into_iter().find(|unit| unit.name == name)?.task?;
        Some((task.order, task.why, task.at.into()))
    }

    /// What a save would hold under a name.
    pub fn section(&self, name: &str) -> ciborium::Value {
        let mut sections = Sections::default();
        self.hq.save(&mut sections);
        sections.get(name).unwrap()
    }

    pub fn words(&self) -> Vec<&'static str> {
        self.commands.iter().map(|command| command.directive.word()).collect()
    }

    pub fn count(&self, kind: &str) -> usize {
        self.journal.iter().filter(|entry| entry.kind() == kind).count()
    }

    /// All but changes of the alert level, which have tests of their own.
    pub fn kinds(&self) -> Vec<&str> {
        self.journal.iter().map(JournalEntry::kind).filter(|&it| it != "hq.alert").collect()
    }
}
