//! Keeps another program in step as HQ, or plays back what one said.

use std::collections::VecDeque;
use std::io;

use dragnet_core::{GameEvent, JournalEntry, Seconds, TICKS_PER_SECOND, Ticks};
use dragnet_hq::Need;
use dragnet_hq_protocol::{
    Answer, Begin, Bounds, Message, Order, Peer, Question, VERSION, Veto, View, command_of,
    event_of, messages_of,
};
use dragnet_map::Danger;
use dragnet_signals::{Command, Report};
use dragnet_view::HqView;

use super::replies::{check_view, read_needs};
use crate::setup::Setup;

/// In one answer.
const MAX_LINES: usize = 10_000;
const MAX_ID: u64 = 1 << 53;

type Turn = (Vec<Command>, Vec<JournalEntry>);

pub(crate) struct Outside {
    /// `None` in a replay, and once it has failed.
    peer: Option<Box<dyn Peer>>,
    /// When it failed, and what it did.
    fault: Option<String>,
    questions: Vec<Question>,
    /// What needs no answer, and goes with the next lines that do.
    unsent: Vec<Message>,
    now: Ticks,
    next_turn: Ticks,
    last_id: u64,
    answered: Vec<(u64, Answer)>,
    /// For a replay.
    to_come: VecDeque<(u64, Answer)>,
    recorded_view: HqView,
    bounds: Bounds,
    command_life: Ticks,
}

impl Outside {
    pub fn recorded(setup: &Setup) -> Self {
        Self {
            peer: None,
            fault: None,
            questions: Vec::new(),
            unsent: Vec::new(),
            now: Ticks(0),
            next_turn: Ticks(0),
            last_id: 0,
            answered: Vec::new(),
            to_come: VecDeque::new(),
            recorded_view: HqView::default(),
            bounds: Bounds { size: setup.map.size(), origin: 0.0 },
            command_life: setup.rules.hold.command_life.ticks(),
        }
    }

    pub fn live(
        peer: Result<Box<dyn Peer>, String>,
        begin: io::Result<Begin>,
        setup: &Setup,
    ) -> Self {
        let mut outside = Self::recorded(setup);
        outside.attempt(|it| {
            let begin = begin.map_err(|error| format!("cannot be given the map: {error}"))?;
            it.peer = Some(peer?);
            match it.ask(Message::Begin(begin.into()))? {
                Answer::Ready(ready) if ready.version == VERSION => it.questions = ready.answers,
                Answer::Ready(it) => {
                    return Err(format!(
                        "speaks version {} of the protocol, not {VERSION}",
                        it.version
                    ));
                }
                other => return Err(out_of_turn(&other, "`ready`")),
            }
            Ok(())
        });
        outside
    }

    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    pub fn play_back(&mut self, answers: Vec<(u64, Answer)>, view: HqView) {
        (self.to_come, self.recorded_view) = (answers.into(), view);
    }

    pub fn take_answers(&mut self) -> Vec<(u64, Answer)> {
        std::mem::take(&mut self.answered)
    }

    /// The program is left alone until it has something to hear, or has said that it may speak.
    pub fn step(&mut self, now: Ticks, reports: &[Report]) -> Turn {
        self.now = now;
        self.attempt(|it| {
            let mut turn = Turn::default();
            if it.peer.is_some() && (now >= it.next_turn || !reports.is_empty()) {
                it.unsent.extend(reports.iter().flat_map(|report| messages_of(report, now)));
                it.converse(&mut turn)?;
            }
            let is_due = |(tick, line): &mut (u64, Answer)| {
                *tick == now.0 && matches!(line, Answer::Order(_) | Answer::Event(_))
            };
            while let Some((_, answer)) = it.to_come.pop_front_if(is_due) {
                it.take(answer, &mut turn)?;
            }
            Ok(turn)
        })
    }

    fn converse(&mut self, turn: &mut Turn) -> Result<(), String> {
        let mut answer = self.ask(Message::time(self.now.seconds()))?;
        for _ in 0..MAX_LINES {
            match answer {
                Answer::Done(done) if Seconds(done.t).ticks() == self.now => {
                    let second = Ticks((self.now.0 + 1).next_multiple_of(TICKS_PER_SECOND));
                    self.next_turn = done.next.map_or(second, |it| Seconds(it).ticks());
                    return Ok(());
                }
                Answer::Done(done) => return Err(format!("wrote `done` for t = {}", done.t)),
                other => self.take(other, turn)?,
            }
            answer = self.receive()?;
        }
        Err(format!("wrote more than the limit of {MAX_LINES} lines with no `done`"))
    }

    fn take(&mut self, mut answer: Answer, (commands, journal): &mut Turn) -> Result<(), String> {
        let event = match &mut answer {
            Answer::Order(order) => {
                let command =
                    self.command(order).map_err(|it| format!("gave a bad order: {it}"))?;
                let event = event_of(order, &command);
                commands.push(command);
                event
            }
            Answer::Event(line) => Some(line.event.event().filter(is_of_hq).ok_or_else(|| {
                format!(
                    "wrote an event {:.40?} that is not HQ's, or lacks a field",
                    line.event.kind()
                )
            })?),
            other => return Err(out_of_turn(other, "`order` or `done`")),
        };
        journal.extend(event.map(|it| JournalEntry::new(self.now, it)));
        self.answered.push((self.now.0, answer));
        Ok(())
    }

    fn command(&mut self, order: &mut Order) -> Result<Command, String> {
        let least = self.last_id + 1;
        order.id = if order.id == 0 { least } else { order.id };
        if !(least..=MAX_ID).contains(&order.id) {
            return Err(format!("id: {} is out of range; allowed: {least} to {MAX_ID}", order.id));
        }
        self.last_id = order.id;
        let times = (self.now, self.now + self.command_life);
        command_of(order, self.bounds, times).map_err(|it| it.to_string())
    }

    /// One that does not answer this question wants every order.
    pub fn still_wants(&mut self, veto: Veto) -> bool {
        let id = veto.id;
        !self.attempt(|it| match it.put(Question::Veto, Message::Veto(veto))? {
            Some(Answer::Verdict(verdict)) if verdict.id == id => Ok(!verdict.wanted),
            Some(other) => Err(out_of_turn(&other, &format!("the `verdict` on order {id}"))),
            None => Ok(false),
        })
    }

    /// One that does not answer this question knows of no need.
    pub fn ask_supply(&mut self, question: Message) -> (Vec<Need>, Vec<Danger>) {
        self.attempt(|it| match it.put(Question::Supply, question)? {
            Some(Answer::Needs(needs)) => read_needs(&needs, it.bounds),
            Some(other) => Err(out_of_turn(&other, "`needs`")),
            None => Ok(Default::default()),
        })
    }

    pub fn tell(&mut self, message: Message) {
        self.unsent.extend(self.peer.is_some().then_some(message));
    }

    /// It is no input of the run, so it is not recorded as one.
    pub fn view(&mut self) -> HqView {
        if self.peer.is_none() || !self.questions.contains(&Question::View) {
            return self.recorded_view.clone();
        }
        self.attempt(|it| match it.ask(Message::View(View { t: Some(it.now.seconds()) }))? {
            Answer::View(mind) => check_view(&mind.hq, it.bounds).map(|()| mind.hq),
            other => Err(out_of_turn(&other, "`view`")),
        })
    }

    /// `None` if it does not answer such questions.
    fn put(&mut self, kind: Question, question: Message) -> Result<Option<Answer>, String> {
        if self.peer.is_some() && self.questions.contains(&kind) {
            let answer = self.ask(question)?;
            self.answered.push((self.now.0, answer.clone()));
            return Ok(Some(answer));
        }
        let is_its = |(tick, answer): &mut (u64, Answer)| {
            *tick == self.now.0
                && matches!(
                    (kind, answer),
                    (Question::Veto, Answer::Verdict(_)) | (Question::Supply, Answer::Needs(_))
                )
        };
        Ok(self.to_come.pop_front_if(is_its).map(|it| it.1))
    }

    fn ask(&mut self, message: Message) -> Result<Answer, String> {
        self.unsent.push(message);
        self.peer.iter_mut().for_each(|peer| peer.send(std::mem::take(&mut self.unsent)));
        self.receive()
    }

    fn receive(&mut self) -> Result<Answer, String> {
        self.peer.as_mut().ok_or("has ended")?.receive()
    }

    /// After a fault the program is ended, and HQ is silent.
    fn attempt<T: Default>(&mut self, work: impl FnOnce(&mut Self) -> Result<T, String>) -> T {
        work(self).unwrap_or_else(|fault| {
            let fault = format!(
                "at {:.2} s it {}",
                self.now.seconds(),
                fault.replace(char::is_control, " ")
            );
            self.fault.get_or_insert(fault);
            self.peer = None;
            T::default()
        })
    }
}

fn out_of_turn(answer: &Answer, due: &str) -> String {
    match answer {
        Answer::Error(error) => format!("refused a line: {:.600}", error.detail),
        other => format!("wrote `{}` where {due} was due", other.word()),
    }
}

/// A script can wait for any event, so a program must not be able to make up the field's.
fn is_of_hq(event: &GameEvent) -> bool {
    matches!(
        event,
        GameEvent::BeliefNew { .. }
            | GameEvent::BeliefSuperseded { .. }
            | GameEvent::BeliefClosed { .. }
            | GameEvent::BeliefRetired { .. }
            | GameEvent::AreaSwept { .. }
            | GameEvent::HqAlert { .. }
            | GameEvent::HqChannel { .. }
            | GameEvent::ActionRefused { .. }
    )
}
