//! Hands reports and questions to the built-in HQ or to another program, and can keep a copy.

use std::sync::{Mutex, MutexGuard, PoisonError};

use dragnet_core::{JournalEntry, TICKS_PER_SECOND, Ticks};
use dragnet_hq::{Hq, Need};
use dragnet_hq_protocol::{Message, OrderKind, Supplied, Supply, Veto, messages_of};
use dragnet_map::Danger;
use dragnet_signals::{Command, Directive, Report};
use dragnet_view::HqView;

use super::commander::{Commander, HqLines};
use super::outside::Outside;
use crate::setup::Setup;

pub(crate) struct CommandPost {
    /// With another program in charge it is never stepped, and only fills HQ's part of a save.
    pub own: Hq,
    /// A view is asked for through a shared reference.
    pub outside: Option<Mutex<Outside>>,
    told: Option<Vec<Message>>,
}

impl CommandPost {
    pub fn new(setup: &Setup) -> Self {
        let (host, mut briefing) = (&setup.host, setup.briefing());
        let outside = match &host.commander {
            Commander::BuiltIn => None,
            Commander::Program(launch) => Some(Outside::live(launch.start(), setup.begin(), setup)),
            Commander::Recorded => Some(Outside::recorded(setup)),
        };
        if outside.is_some() {
            // It surveys no country.
            briefing.search.strategy = dragnet_hq::StrategyName::Outward;
        }
        let own = match &host.strategy {
            Some(custom) => Hq::with_custom(setup.seed, briefing, custom),
            None => Hq::new(setup.seed, briefing),
        };
        let begin = || Vec::from_iter(setup.begin().map(|it| Message::Begin(it.into())));
        Self { own, outside: outside.map(Mutex::new), told: host.keeps_hq_input.then(begin) }
    }

    /// Goes on with the program and the copy of a run that has been saved and loaded.
    pub fn take_over_from(&mut self, earlier: &mut Self) {
        (self.outside, self.told) = (earlier.outside.take(), earlier.told.take());
    }

    pub fn outside(&self) -> Option<MutexGuard<'_, Outside>> {
        self.outside.as_ref().map(|it| it.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// HQ's turn on the tick `now`, on which these reports were delivered.
    pub fn step(&mut self, now: Ticks, reports: &[Report]) -> (Vec<Command>, Vec<JournalEntry>) {
        if let Some(told) = &mut self.told {
            told.extend(reports.iter().flat_map(|it| messages_of(it, now)));
            told.extend(
                now.0.is_multiple_of(TICKS_PER_SECOND).then(|| Message::time(now.seconds())),
            );
        }
        if let Some(mut outside) = self.outside() {
            return outside.step(now, reports);
        }
        (self.own.step(reports), self.own.take_journal())
    }

    pub fn still_wants(&mut self, now: Ticks, command: &Command) -> bool {
        let order = match command.directive {
            Directive::Hold { .. } => OrderKind::Hold,
            Directive::Resume { .. } => OrderKind::Resume,
            _ => return true,
        };
        let veto = Veto { t: now.seconds(), id: command.id.0, to: command.to.clone(), order };
        self.copy(&Message::Veto(veto.clone()));
        self.outside().map_or_else(|| self.own.still_wants(command), |mut it| it.still_wants(veto))
    }

    pub fn ask_supply(&mut self, now: Ticks, source: &str) -> (Vec<Need>, Vec<Danger>) {
        let question = Message::Supply(Supply { t: now.seconds(), convoy: source.to_owned() });
        self.copy(&question);
        let answer = self.outside().map(|mut it| it.ask_supply(question));
        answer.unwrap_or_else(|| self.own.ask_supply(source))
    }

    pub fn promise_supply(&mut self, now: Ticks, source: &str, base: &str) {
        let (convoy, t) = (source.to_owned(), now.seconds());
        let promise = Message::Supplied(Supplied { t, convoy, base: base.to_owned() });
        self.copy(&promise);
        if self.outside().map(|mut it| it.tell(promise)).is_none() {
            self.own.promise_supply(source, base);
        }
    }

    fn copy(&mut self, message: &Message) {
        self.told.iter_mut().for_each(|told| told.push(message.clone()));
    }

    pub fn view(&self) -> HqView {
        self.outside().map_or_else(|| self.own.view(), |mut it| it.view())
    }

    pub fn view_without_heat(&self) -> HqView {
        self.outside().map_or_else(|| self.own.view_without_heat(), |mut it| it.view())
    }

    pub fn take_lines(&mut self) -> HqLines {
        HqLines {
            told: self.told.as_mut().map(std::mem::take).unwrap_or_default(),
            answered: self.outside().map(|mut it| it.take_answers()).unwrap_or_default(),
        }
    }
}
