//! Picks events out of the journal.

use std::collections::BTreeMap;
use std::fmt;

use dragnet_core::{Checker, EVENT_KINDS, JournalEntry, Reason};
use dragnet_sim::{ANY_ESCAPEE, AlertLevel, Simulation, Vetting, Why, probe};
use serde_json::Value;

/// The fields whose values name a vehicle, a person, a group or HQ.
const SUBJECT_FIELDS: [&str; 9] =
    ["obstacle", "party", "target", "who", "by", "vehicle", "group", "from", "to"];

/// The fields that hold one of a few words.
const WORD_FIELDS: [(&str, &[&str]); 11] = [
    ("level", AlertLevel::WORDS),
    ("word", &["follow", "wait", "go_on"]),
    ("sound", &["footsteps", "engine", "noise", "shot", "helicopter"]),
    ("reaction", &["taking cover", "closing", "checking"]),
    ("why", Why::WORDS),
    ("team", &["cover", "flank", "riders"]),
    ("manoeuvre", &["go_round", "turn_round", "back_up", "realign"]),
    ("reason", Reason::CODES),
    (
        "message",
        &[
            "sighting",
            "body",
            "wreck",
            "distress",
            "swept",
            "status",
            "search",
            "garrison",
            "hold",
            "resume",
            "move",
            "watch",
            "block",
            "patrol",
            "pursue",
            "return",
            "split",
            "stopped",
            "sound",
            "alarm",
            "gap",
            "trail",
            "roll_call",
            "assault",
            "radio_lost",
            "custom",
            "track",
            "comb",
            "ambush",
            "illuminate",
        ],
    ),
    (
        "order",
        &[
            "search",
            "garrison",
            "hold",
            "resume",
            "move",
            "watch",
            "block",
            "patrol",
            "pursue",
            "return",
            "split",
            "custom",
            "track",
            "comb",
            "ambush",
            "illuminate",
        ],
    ),
    ("record", &["convoy", "patrol", "background", "unit"]),
];

pub(crate) type Fields = BTreeMap<String, Value>;

/// A kind of event, and values that some of its fields must have.
#[derive(Clone, Copy)]
pub(crate) struct Pattern<'a>(pub &'a str, pub &'a Fields);

impl Pattern<'_> {
    pub fn matches(self, entry: &JournalEntry, simulation: &Simulation) -> bool {
        let is_escapee = |name| probe::is_escapee(simulation, name);
        let agrees = |(field, wanted): (&String, &Value)| {
            entry.get(field).is_some_and(|found| {
                found == wanted
                    || found.as_f64().is_some_and(|n| Some(n) == wanted.as_f64())
                    || (wanted == ANY_ESCAPEE && found.as_str().is_some_and(is_escapee))
            })
        };
        entry.kind() == self.0 && self.1.iter().all(agrees)
    }

    pub fn check(self, checker: &mut Checker, vetting: Vetting) {
        checker.one_of("event", ("event", self.0), EVENT_KINDS.iter().map(|kind| kind.0));
        let Some((_, fields)) = EVENT_KINDS.iter().find(|kind| kind.0 == self.0) else { return };
        checker.within("with", |checker| {
            for (name, value) in self.1 {
                checker.one_of(name, ("field", name), fields.iter().map(|field| field.name));
                match (fields.iter().find(|field| field.name == name), value.as_str()) {
                    (None, _) => {}
                    (Some(field), None) => {
                        checker.require(name, !field.is_text && !value.is_null(), || {
                            format!(
                                "expected {}",
                                if field.is_text { "text in quotes" } else { "a finite number" }
                            )
                        })
                    }
                    (Some(field), Some(_)) if !field.is_text => {
                        checker.require(name, false, || "expected no quotes".into())
                    }
                    (_, Some(word))
                        if let Some((_, words)) =
                            WORD_FIELDS.iter().find(|field| field.0 == name) =>
                    {
                        checker.one_of(name, (name, word), *words)
                    }
                    (_, Some(source)) if name == "source" => vetting.source(checker, name, source),
                    (_, Some(word)) if name == "outcome" => {
                        vetting.known(checker, name, (name, word), |names| &names.outcomes)
                    }
                    (_, Some(word)) if name == "counter" => {
                        vetting.known(checker, name, (name, word), |names| &names.counters)
                    }
                    (_, Some(word)) if name == "objective" => {
                        let mission = vetting.setup.mission();
                        checker.one_of(
                            name,
                            (name, word),
                            mission.objectives.iter().map(|it| &it.name),
                        )
                    }
                    // A message may be for a player, whom no script knows of.
                    _ if self.0 == "message.said" => {}
                    (_, Some(who)) if SUBJECT_FIELDS.contains(&name.as_str()) => {
                        check_subject(checker, vetting, name, who)
                    }
                    _ => {}
                }
            }
        });
    }
}

pub(crate) fn check_subject(checker: &mut Checker, vetting: Vetting, field: &str, name: &str) {
    if name != ANY_ESCAPEE {
        vetting.subject(checker, field, name);
    }
}

impl fmt::Display for Pattern<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let fields: Vec<String> =
            self.1.iter().map(|(field, value)| format!("{field}: {value}")).collect();
        match fields.is_empty() {
            true => f.write_str(self.0),
            false => write!(f, "{} {{{}}}", self.0, fields.join(", ")),
        }
    }
}
