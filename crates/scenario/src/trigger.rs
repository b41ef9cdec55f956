//! When a script line fires, or a run ends.

use std::fmt;

use dragnet_core::{Checker, JournalEntry, Seconds};
use dragnet_sim::{Position, Simulation, Vetting, probe};
use glam::{Vec3, Vec3Swizzles};
use ron::value::RawValue;
use serde::{Deserialize, Deserializer, Serialize};

use crate::pattern::{Fields, Pattern};
use crate::scenario::MAX_SECONDS;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Trigger {
    At(Seconds),
    Travelled {
        who: String,
        metres: f64,
    },
    Within {
        who: String,
        #[serde(deserialize_with = "name_or_position")]
        of: Position,
        metres: f32,
    },
    After {
        event: String,
        #[serde(default)]
        with: Fields,
        #[serde(default)]
        delay: Seconds,
    },
}

fn name_or_position<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Position, D::Error> {
    let raw = Box::<RawValue>::deserialize(deserializer)?;
    let position = raw
        .into_rust()
        .map(|who: String| near(&who))
        .or_else(|_| crate::ron_file::options().from_str(raw.get_ron()));
    position.map_err(|error| {
        serde::de::Error::custom(format!("expected a name in quotes or a position: {}", error.code))
    })
}

fn near(who: &str) -> Position {
    Position::near(who, 0.0, 0.0)
}

impl Trigger {
    pub fn check(&self, checker: &mut Checker, vetting: Vetting) {
        match self {
            Self::At(time) => checker.range(0, time.0, 0.0..=MAX_SECONDS),
            Self::Travelled { who, metres } => {
                vetting.subject(checker, "who", who);
                checker.range("metres", *metres, 0.0..=1e7);
            }
            Self::Within { who, of, metres } => {
                vetting.subject(checker, "who", who);
                vetting.position(checker, "of", of);
                checker.require(
                    "of",
                    !matches!(of, Position::RandomRoad | Position::RandomOnRoute(_)),
                    || "a random position is a new point each time".into(),
                );
                checker.range("metres", *metres, 0.0..=1e5);
            }
            Self::After { event, with, delay } => {
                Pattern(event, with).check(checker, vetting);
                checker.range("delay", delay.0, 0.0..=MAX_SECONDS);
            }
        }
    }
}

impl fmt::Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::At(time) => write!(f, "at {} s", time.0),
            Self::Travelled { who, metres } => write!(f, "when {who} has travelled {metres} m"),
            Self::Within { who, metres, .. } => write!(f, "when {who} is within {metres} m"),
            Self::After { event, with, delay } => {
                write!(f, "{} s after {}", delay.0, Pattern(event, with))
            }
        }
    }
}

/// What one trigger has seen so far.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Watch {
    matched_at: Option<u64>,
}

impl Watch {
    pub fn notice(&mut self, trigger: &Trigger, entry: &JournalEntry) {
        if let (None, Trigger::After { event, with, .. }) = (self.matched_at, trigger) {
            self.matched_at = Pattern(event, with).matches(entry).then_some(entry.tick());
        }
    }

    pub fn is_due(self, trigger: &Trigger, simulation: &mut Simulation) -> bool {
        match trigger {
            Trigger::At(time) => simulation.tick() >= time.ticks().0,
            Trigger::Travelled { who, metres } => {
                simulation.odometer(who).is_some_and(|travelled| travelled >= *metres)
            }
            Trigger::Within { who, of, metres } => {
                let [from, to] = [&near(who), of]
                    .map(|at| probe::resolve(simulation, at).map(|at| Vec3::from(at).xz()));
                from.zip(to).is_some_and(|(from, to)| from.distance(to) <= *metres)
            }
            Trigger::After { delay, .. } => {
                self.matched_at.is_some_and(|tick| simulation.tick() >= tick + delay.ticks().0)
            }
        }
    }
}
