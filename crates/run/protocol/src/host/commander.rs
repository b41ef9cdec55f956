//! One game's HQ: it takes messages, and thinks as far as they say that time has gone.

use std::sync::Arc;

use dragnet_core::{GameEvent, Seconds, Ticks};
use dragnet_map::Map;
use dragnet_signals::{Command, CommandId, Report};
use dragnet_view::HqView;
use serde::{Deserialize, Serialize};

use super::abilities::fitted;
use super::maps::{MapFiles, map_of};
use super::roster::Roster;
use crate::fault::Fault;
use crate::signals::{Bounds, Heard, briefing_of, heard_in, order_of, status_of};
use crate::wire::{
    Answer, Begin, Danger, Done, Event, Message, Mind, Need, Needs, OrderKind, Question, Ready,
    Status, VERSION, Verdict,
};

/// The most seconds that one line may move the time on by.
pub const MAX_JUMP_S: f64 = 3600.0;
const MAX_UNITS: usize = 4096;
/// Of reports that wait for one tick.
const MAX_WAITING: usize = 10_000;

/// The commander of one game. Its orders follow from the messages that it is told, and from nothing else.
pub struct Hq {
    pub(super) mind: dragnet_hq::Hq,
    pub(super) begin: Begin,
    pub(super) map: Arc<Map>,
    pub(super) state: State,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct State {
    /// The last tick that has been thought through, and the latest that any line has named.
    now: Ticks,
    latest: Ticks,
    /// For the next tick.
    waiting: Vec<Report>,
    /// How many reports the host has sent.
    reports: u64,
    roster: Roster,
}

impl State {
    /// For one that has come from a save, with the mind's own clock.
    pub fn agrees_with(&self, clock: Ticks) -> bool {
        self.now == clock && self.latest - self.now <= Seconds(MAX_JUMP_S).ticks()
    }
}

impl Hq {
    /// Starts a game.
    pub fn begin(begin: Begin) -> Result<Self, Fault> {
        Self::begin_with(begin, MapFiles::Any)
    }

    pub(super) fn begin_with(mut begin: Begin, files: MapFiles) -> Result<Self, Fault> {
        Fault::check(|it| it.range("version", begin.version.unwrap_or(VERSION), 1..=VERSION))?;
        let map = map_of(&begin, files)?;
        let mind = dragnet_hq::Hq::new(begin.seed, briefing_of(&begin, map.clone())?);
        begin.map_data = None;
        Ok(Self { mind, begin, map, state: State::default() })
    }

    pub(super) fn ready() -> Answer {
        let answers = vec![Question::Veto, Question::Supply, Question::View];
        Answer::Ready(Ready { version: VERSION, answers })
    }

    /// What it believes: its beliefs, its heat map, and its units as they last reported.
    pub fn view(&self) -> HqView {
        self.mind.view()
    }

    /// The game's seconds that it has thought up to.
    pub fn seconds(&self) -> f64 {
        self.bounds().seconds(self.state.now)
    }

    /// Takes one message, and gives all that HQ has to say up to its time. A refused one changes nothing.
    ///
    /// More reports may come for the same moment, so a report's own moment is thought through
    /// only with the next message that names it or a later one.
    pub fn tell(&mut self, message: &Message) -> Result<Vec<Answer>, Fault> {
        let mut answers = Vec::new();
        match message {
            Message::Begin(begin) => {
                *self = Self::begin((**begin).clone())?;
                answers.push(Self::ready());
            }
            Message::Status(line) => self.take_status(line, &mut answers)?,
            Message::Time(line) => {
                self.think_to(self.tick_of(line.t)?, &mut answers);
                let next = Some(self.bounds().seconds(self.next_turn()));
                answers.push(Answer::Done(Done { t: line.t, next }));
            }
            Message::Gone(line) => {
                self.think_to(self.tick_of(line.t)? - Ticks(1), &mut answers);
                // Its last news still counts.
                let own = self.state.waiting.iter_mut().filter(|it| it.from == line.from);
                own.for_each(|it| it.status = None);
                self.state.roster.remove(&line.from);
                self.mind.forget_unit(&line.from);
            }
            Message::Veto(line) => {
                self.think_to(self.tick_of(line.t)?, &mut answers);
                let wanted = match line.order {
                    OrderKind::Hold => self.mind.still_wants_hold(&line.to),
                    OrderKind::Resume => self.mind.still_wants_resume(&line.to, CommandId(line.id)),
                    _ => true,
                };
                answers.push(Answer::Verdict(Verdict { id: line.id, wanted }));
            }
            Message::Supply(line) => {
                self.think_to(self.tick_of(line.t)?, &mut answers);
                answers.push(Answer::Needs(needs_of(self.mind.ask_supply(&line.convoy))));
            }
            Message::Supplied(line) => {
                let (tick, places) = (self.tick_of(line.t)?, self.mind.places());
                Fault::check(|checker| {
                    Bounds::name(checker, "convoy", &line.convoy);
                    checker.one_of("base", ("place", &line.base), places.keys());
                })?;
                self.think_to(tick, &mut answers);
                self.mind.promise_supply(&line.convoy, &line.base);
            }
            Message::View(line) => {
                let tick = line.t.map_or(Ok(self.state.latest), |t| self.tick_of(t))?;
                self.think_to(tick, &mut answers);
                answers.push(Answer::View(Mind { hq: self.view() }));
            }
            news => self.take_news(news, &mut answers)?,
        }
        Ok(answers)
    }

    /// Thinks through the latest moment that any message has named.
    pub fn catch_up(&mut self) -> Vec<Answer> {
        let mut answers = Vec::new();
        self.think_to(self.state.latest, &mut answers);
        answers
    }

    fn bounds(&self) -> Bounds {
        Bounds { size: self.map.size(), origin: self.begin.t }
    }

    fn next_turn(&self) -> Ticks {
        if self.state.waiting.is_empty() {
            self.mind.next_turn()
        } else {
            self.state.now + Ticks(1)
        }
    }

    fn tick_of(&self, t: f64) -> Result<Ticks, Fault> {
        let (mut tick, now) = (Ticks(0), self.seconds());
        Fault::check(|checker| {
            tick = self.bounds().tick(checker, "t", t);
            checker.require("t", tick - self.state.latest <= Seconds(MAX_JUMP_S).ticks(), || {
                format!(
                    "{t} is more than the limit of {MAX_JUMP_S} s after {now:.1}; \
                     if the game's clock does not start at 0, give `t` in `begin`"
                )
            });
        })?;
        Ok(tick)
    }

    /// Gets ready for a report that is due on some tick.
    fn make_room(&mut self, tick: Ticks, answers: &mut Vec<Answer>) -> Result<(), Fault> {
        if tick <= self.state.now + Ticks(1) && self.state.waiting.len() >= MAX_WAITING {
            let cause =
                format!("there are more than the limit of {MAX_WAITING} reports at one time");
            return Err(Fault::at("t", cause));
        }
        self.think_to(tick - Ticks(1), answers);
        self.state.latest = self.state.latest.max(tick);
        self.state.reports += 1;
        Ok(())
    }

    fn take_status(&mut self, line: &Status, answers: &mut Vec<Answer>) -> Result<(), Fault> {
        let (tick, roster, mut status) = (self.tick_of(line.t)?, &self.state.roster, None);
        Fault::check(|checker| {
            Bounds::name(checker, "from", &line.from);
            checker.require("from", roster.count() < MAX_UNITS || roster.can(&line.from).is_some(), || {
                format!("there are more than the limit of {MAX_UNITS} units; send `gone` for each that has left")
            });
            status = Some(status_of(checker, line, self.bounds()));
        })?;
        self.make_room(tick, answers)?;
        let habits =
            (self.begin.can.as_deref().unwrap_or(&OrderKind::USUAL), !self.begin.full_reports);
        status.iter_mut().for_each(|it| self.state.roster.note_status(line, it, habits));
        let (id, from) = (line.id.unwrap_or(self.state.reports), line.from.clone());
        self.state.waiting.push(Report { id, from, news: None, status });
        Ok(())
    }

    fn take_news(&mut self, message: &Message, answers: &mut Vec<Answer>) -> Result<(), Fault> {
        let mut heard = None;
        Fault::check(|it| heard = heard_in(it, message, (self.bounds(), self.state.reports + 1)))?;
        let Some(Heard { t, from, id, news }) = heard else { return Ok(()) };
        self.make_room(self.tick_of(t)?, answers)?;
        match self.state.waiting.last_mut() {
            Some(last) if (Some(last.id), &last.from, last.news) == (id, &from, None) => {
                last.news = Some(news);
            }
            _ => {
                let id = id.unwrap_or(self.state.reports);
                self.state.waiting.push(Report { id, from, news: Some(news), status: None });
            }
        }
        Ok(())
    }

    fn think_to(&mut self, tick: Ticks, answers: &mut Vec<Answer>) {
        while self.state.now < tick {
            self.state.now = self.state.now + Ticks(1);
            let mut commands = self.mind.step(&std::mem::take(&mut self.state.waiting)).into_iter();
            for entry in self.mind.take_journal() {
                match entry.event() {
                    Some(GameEvent::HqOrder { why, report, .. }) => {
                        answers.extend(
                            commands.next().and_then(|it| self.order(&it, Some(why), report)),
                        );
                    }
                    _ if self.begin.events => answers.push(Answer::Event(Event { event: entry })),
                    _ => {}
                }
            }
            // A change of channel comes last, and has no reason.
            answers.extend(commands.filter_map(|it| self.order(&it, None, None)));
        }
        self.state.latest = self.state.latest.max(tick);
    }

    fn order(
        &mut self,
        command: &Command,
        why: Option<String>,
        report: Option<u64>,
    ) -> Option<Answer> {
        let mut order = order_of(command, self.bounds());
        (order.why, order.report) = (why, report);
        let State { now, waiting, roster, .. } = &mut self.state;
        if !self.begin.full_reports
            && let status @ Some(_) = roster.note_order(&order, *now)
        {
            waiting.push(Report { id: 0, from: order.to.clone(), news: None, status });
        }
        let can = roster.can(&order.to).or(self.begin.can.as_deref());
        fitted(order, can.unwrap_or(&OrderKind::USUAL)).map(|it| Answer::Order(it.into()))
    }
}

fn needs_of((needs, dangers): (Vec<dragnet_hq::Need>, Vec<dragnet_map::Danger>)) -> Needs {
    let need = |it: dragnet_hq::Need| Need { base: it.base, at: it.at.into(), rounds: it.rounds };
    let danger = |it: dragnet_map::Danger| Danger {
        at: it.at.into(),
        radius: it.radius,
        seconds: it.seconds,
    };
    Needs {
        bases: needs.into_iter().map(need).collect(),
        dangers: dangers.into_iter().map(danger).collect(),
    }
}
