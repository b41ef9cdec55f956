//! When a script line fires, or a run ends.

use std::fmt;

use dragnet_core::{Checker, Draws, Seconds};
use dragnet_sim::{ANY_ESCAPEE, Position, Vetting};
use rand::RngExt;
use ron::value::RawValue;
use serde::{Deserialize, Deserializer};

use crate::pattern::{Fields, Pattern, check_subject};
use crate::syntax::{MAX_SECONDS, ron_options};

const LEAST_PERIOD_S: f64 = 0.1;
const MAX_LEAVES: usize = 64;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Trigger {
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
    Every(Seconds),
    Counter {
        name: String,
        at_least: i64,
    },
    All(Vec<Trigger>),
    Any(Vec<Trigger>),
    Chance(f64),
}

fn name_or_position<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Position, D::Error> {
    let raw = Box::<RawValue>::deserialize(deserializer)?;
    let position = raw
        .into_rust()
        .map(|who: String| near(&who))
        .or_else(|_| ron_options().from_str(raw.get_ron()));
    position.map_err(|error| {
        serde::de::Error::custom(format!("expected a name in quotes or a position: {}", error.code))
    })
}

pub(crate) fn near(who: &str) -> Position {
    Position::near(who, 0.0, 0.0)
}

impl Trigger {
    /// Whether any event could bear on it.
    pub fn heeds_events(&self) -> bool {
        self.leaves().into_iter().any(|it| matches!(it, Self::After { .. }))
    }

    pub fn check(&self, checker: &mut Checker, vetting: Vetting) {
        match self {
            Self::At(time) => checker.range(0, time.0, 0.0..=MAX_SECONDS),
            Self::Travelled { who, metres } => {
                check_subject(checker, vetting, "who", who);
                checker.range("metres", *metres, 0.0..=1e7);
            }
            Self::Within { who, of, metres } => {
                check_subject(checker, vetting, "who", who);
                if *of != near(ANY_ESCAPEE) {
                    vetting.position(checker, "of", of);
                }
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
            Self::Every(period) => checker.range(0, period.0, LEAST_PERIOD_S..=MAX_SECONDS),
            Self::Chance(odds) => checker.range(0, *odds, 0.0..=1.0),
            Self::Counter { name, .. } => {
                vetting.known(checker, "name", ("counter", name), |names| &names.counters)
            }
            Self::All(parts) | Self::Any(parts) => match self.leaf_count() {
                1..=MAX_LEAVES => {
                    checker.each("0", parts, |checker, it| it.check(checker, vetting))
                }
                count => checker.fail(format!("expected 1 to {MAX_LEAVES} triggers, not {count}")),
            },
        }
    }

    /// Makes each `Chance` in it certain or impossible, and says whether it can still come.
    pub fn draw(&mut self, draws: &mut Draws) -> bool {
        match self {
            Self::Chance(odds) => {
                *odds = f64::from(draws.random::<f64>() < *odds);
                *odds > 0.0
            }
            Self::All(parts) => parts.iter_mut().fold(true, |all, it| it.draw(draws) & all),
            Self::Any(parts) => parts.iter_mut().fold(false, |any, it| it.draw(draws) | any),
            _ => true,
        }
    }

    /// Whether it comes again and again by itself.
    pub fn recurs(&self) -> bool {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::recurs),
            _ => matches!(self, Self::Every(_)),
        }
    }

    pub fn waits_for(&self, kind: &str) -> bool {
        self.leaves().iter().any(|it| matches!(it, Self::After { event, .. } if event == kind))
    }

    /// Itself, or all that an `All` or an `Any` holds.
    pub(crate) fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::leaves).collect(),
            _ => vec![self],
        }
    }

    pub(crate) fn leaf_count(&self) -> usize {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().map(Self::leaf_count).sum(),
            _ => 1,
        }
    }
}

impl fmt::Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::At(time) => write!(f, "at {} s", time.0),
            Self::Travelled { who, metres } => write!(f, "when {who} has travelled {metres} m"),
            Self::Within { who, of, metres } => {
                write!(f, "when {who} is within {metres} m of ")?;
                match of {
                    Position::Place(name) | Position::Near { who: name, .. } => f.write_str(name),
                    _ => write!(f, "{of:?}"),
                }
            }
            Self::Every(period) => write!(f, "every {} s", period.0),
            Self::Chance(odds) => write!(f, "by a chance of {odds}"),
            Self::Counter { name, at_least } => write!(f, "when {name} is at least {at_least}"),
            Self::All(parts) | Self::Any(parts) => {
                let words: Vec<String> = parts.iter().map(Self::to_string).collect();
                let link = if matches!(self, Self::All(_)) { ", and " } else { ", or " };
                write!(f, "({})", words.join(link))
            }
            Self::After { event, with, delay } => {
                write!(f, "{} s after {}", delay.0, Pattern(event, with))
            }
        }
    }
}
