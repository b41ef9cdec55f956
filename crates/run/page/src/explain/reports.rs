//! The start of a chain: what a unit noticed, whether its message arrived, and what HQ made of it.

use std::collections::BTreeMap;

use dragnet_core::{JournalEntry, distance_text};
use dragnet_runner::{Moment, point_of};
use dragnet_sim::Setup;
use glam::Vec2;
use serde::Serialize;

use super::sentences::{Gazetteer, cause, news, noticing};
use crate::marks::{steps, unit_of};

/// What a unit noticed longer ago than this is not what it is reporting.
const REPORTED_WITHIN_S: f64 = 30.0;
const REPORTS_KEPT: usize = 4096;
/// A belief that is this near a man is right.
const RIGHT_M: f32 = 30.0;

#[derive(Clone, Serialize)]
pub(crate) struct Chain {
    pub seconds: f64,
    /// `order`, `report`, or `lost` for either if it never arrived.
    pub kind: &'static str,
    pub title: String,
    /// The units and the escapees that it tells of.
    pub about: Vec<String>,
    at: Option<[i32; 2]>,
    pub steps: Vec<Step>,
}

/// A second, and what happened then.
type Step = (f64, String);

/// What has come of one report so far.
#[derive(Clone, Default)]
pub(super) struct Report {
    pub steps: Vec<Step>,
    pub about: Vec<String>,
    pub at: Option<Vec2>,
    /// Its own chain, if it told of something new.
    chain: Option<usize>,
    /// Whether its steps say what HQ made of it.
    pub tells_belief: bool,
}

pub(super) struct Reports {
    pub chains: Vec<Chain>,
    pub places: Gazetteer,
    /// The latest of each kind, by unit and message, and whether it has been reported.
    noticed: BTreeMap<(String, &'static str), (Report, bool)>,
    pub by_id: BTreeMap<u64, Report>,
    /// The last sighting that never arrived.
    pub last_loss: Option<Step>,
}

impl Reports {
    pub fn new(setup: &Setup) -> Self {
        let (chains, noticed, by_id, last_loss) = Default::default();
        Self { chains, places: Gazetteer::of(setup), noticed, by_id, last_loss }
    }

    pub fn note(&mut self, entry: &JournalEntry, now: &dyn Moment) {
        match entry.kind() {
            _ if entry.text("message") == Some("status") => {}
            "radio.sent" | "radio.dropped" => self.begin_report(entry, now),
            "radio.delivered" | "radio.lost" => _ = self.end_report(entry),
            kind if kind.starts_with("belief.") || kind == "hq.alert" => {
                self.note_belief(entry, now);
            }
            _ => _ = self.note_noticing(entry, now),
        }
    }

    fn note_noticing(&mut self, entry: &JournalEntry, now: &dyn Moment) -> Option<()> {
        let ((message, deed), by) = (noticing(entry)?, entry.text("by")?);
        let at = point_of(entry).or_else(|| now.place_of(entry.text("who")?));
        let range = at.zip(now.place_of(by)).filter(|_| message == "sighting");
        let range = range.map(|it| format!(" from {} away", distance_text(it.0.distance(it.1))));
        let place = at.map(|at| format!(" That was {}.", self.places.words(at)));
        let words =
            format!("{by} {deed}{}.{}", range.unwrap_or_default(), place.unwrap_or_default());
        let about = [Some(by), entry.text("who")].into_iter().flatten();
        let about = about.map(|name| unit_of(name).to_owned()).collect();
        let report =
            Report { steps: vec![(entry.seconds(), words)], about, at, ..Report::default() };
        // A roll call goes out by the guardroom's radio.
        let unit = if message == "roll_call" { dragnet_sim::GUARDROOM } else { by };
        self.noticed.insert((unit_of(unit).to_owned(), message), (report, false));
        Some(())
    }

    fn begin_report(&mut self, entry: &JournalEntry, now: &dyn Moment) {
        let [from, message] = ["from", "message"].map(|it| entry.text(it).unwrap_or_default());
        let (seconds, unit, what) = (entry.seconds(), unit_of(from).to_owned(), news(message));
        let own = self.noticed.range_mut((unit.clone(), "")..).take_while(|it| it.0.0 == unit);
        let mut own = own.filter(|it| it.0.1 == message).map(|it| it.1);
        let noticed = own.find(|it| seconds - it.0.steps[0].0 <= REPORTED_WITHIN_S);
        let is_new = match &noticed {
            Some((_, was_reported)) => !was_reported,
            None => matches!(message, "alarm" | "assault" | "distress"),
        };
        let mut report = match noticed {
            Some((report, was_reported)) => {
                *was_reported = true;
                report.clone()
            }
            None => Report { about: vec![unit], at: now.place_of(from), ..Report::default() },
        };
        if entry.kind() == "radio.dropped" {
            let why = cause(entry.text("reason").unwrap_or_default());
            report.steps.push((seconds, format!("{from} could not report {what}: {why}.")));
            if is_new {
                self.lose(&mut report, entry);
            }
            return;
        }
        report.steps.push((seconds, format!("{from} radioed HQ to report {what}.")));
        if is_new {
            report.chain =
                Some(self.list("report", format!("{from} reports {what}"), seconds, &report));
        }
        self.by_id.extend(id_of(entry, "id").map(|id| (id, report)));
        if self.by_id.len() > REPORTS_KEPT {
            self.by_id.pop_first();
        }
    }

    fn end_report(&mut self, entry: &JournalEntry) -> Option<()> {
        let id = id_of(entry, "id")?;
        let Some(reason) = entry.text("reason") else {
            return self.add_step(id, (entry.seconds(), "The message arrived.".to_owned()));
        };
        self.add_step(id, (entry.seconds(), format!("It never arrived: {}.", cause(reason))));
        let mut report = self.by_id.remove(&id)?;
        self.lose(&mut report, entry);
        Some(())
    }

    fn lose(&mut self, report: &mut Report, entry: &JournalEntry) {
        let [from, message, reason] =
            ["from", "message", "reason"].map(|it| entry.text(it).unwrap_or_default());
        let title = format!("{from} cannot get word of {} to HQ", news(message));
        match report.chain {
            Some(index) => (self.chains[index].kind, self.chains[index].title) = ("lost", title),
            None => _ = self.list("lost", title, entry.seconds(), report),
        }
        if message == "sighting" {
            let words = format!("A later sighting by {from} never reached HQ: {}.", cause(reason));
            self.last_loss = Some((entry.seconds(), words));
        }
    }

    fn note_belief(&mut self, entry: &JournalEntry, now: &dyn Moment) -> Option<()> {
        let words = match (entry.kind(), point_of(entry)) {
            ("hq.alert", _) => format!("HQ raised its alert to {}.", entry.text("level")?),
            ("belief.new" | "belief.superseded", Some(at)) => {
                format!(
                    "HQ now believed that a man had been{}.{}",
                    self.place(Some(at)),
                    truth_about(at, now)
                )
            }
            ("belief.closed", _) => "HQ called that hunt off.".to_owned(),
            _ => return None,
        };
        let report = id_of(entry, "report")?;
        self.by_id.get_mut(&report)?.tells_belief |= entry.kind() != "hq.alert";
        self.add_step(report, (entry.seconds(), words))
    }

    fn add_step(&mut self, report: u64, step: Step) -> Option<()> {
        let report = self.by_id.get_mut(&report)?;
        report.steps.push(step.clone());
        self.chains[report.chain?].steps.push(step);
        Some(())
    }

    /// Gives the new chain's index.
    pub fn list(
        &mut self,
        kind: &'static str,
        title: String,
        seconds: f64,
        from: &Report,
    ) -> usize {
        let (about, at) = (from.about.clone(), from.at.map(steps));
        self.chains.push(Chain { seconds, kind, title, about, at, steps: from.steps.clone() });
        self.chains.len() - 1
    }

    /// With a space before it.
    pub fn place(&self, at: Option<Vec2>) -> String {
        at.map(|at| format!(" {}", self.places.words(at))).unwrap_or_default()
    }
}

pub(super) fn id_of(entry: &JournalEntry, field: &str) -> Option<u64> {
    entry.get(field)?.as_u64()
}

/// How far off a point is from the nearest escapee, with a space before it.
pub(super) fn truth_about(at: Vec2, now: &dyn Moment) -> String {
    let free = now.escapees_at_large().into_iter();
    match free.min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at))) {
        Some((name, place)) if place.distance(at) <= RIGHT_M => {
            format!(" In truth, {name} was there.")
        }
        Some((name, place)) => {
            let way = dragnet_core::way_text((place - at).into());
            format!(" In truth, the nearest escapee was {name}, {way} of there.")
        }
        None => String::new(),
    }
}
