//! What one column of results is measured with.

use anyhow::{Context, Result, anyhow};
use clap::ValueEnum;
use dragnet_sim::Rules;

use crate::habits::{Habits, LEVELS};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Mind {
    Intercept,
    Outward,
    Random,
    Ring,
    /// `Intercept`, told where he is. Only a benchmark can do that: it slips reports in through `probe`.
    Ceiling,
    /// `Intercept`, through the protocol, with only positions and sightings.
    Thin,
}

#[derive(Clone)]
pub struct Settings {
    pub mind: Mind,
    pub hour: f64,
    /// Whether a dog team takes the place of a jeep, and a helicopter that of a patrol.
    pub has_dog: bool,
    pub has_helicopter: bool,
    /// Whether those two are the only hunters, so that a counter is measured against them alone.
    pub is_alone: bool,
    pub drives: bool,
    /// Whether every hunt starts near a stream that he could wade.
    pub by_a_stream: bool,
    pub rules: Rules,
    /// Those that are not drawn at random.
    pub habits: [Option<f32>; LEVELS.len()],
}

impl Settings {
    pub fn new(rules: Rules) -> Self {
        Self {
            mind: Mind::Intercept,
            hour: 23.0,
            has_dog: false,
            has_helicopter: false,
            is_alone: false,
            drives: false,
            by_a_stream: false,
            rules,
            habits: [None; LEVELS.len()],
        }
    }

    /// Takes pairs such as `hq=random,dog=true,wades=300,lights.flares=0`.
    pub fn with(mut self, pairs: &str) -> Result<Self> {
        for pair in pairs.split(',').filter(|it| !it.is_empty()) {
            let (name, value) = pair.split_once('=').context("write NAME=VALUE")?;
            match (name, LEVELS.iter().position(|it| it.0 == name)) {
                (_, Some(habit)) => self.habits[habit] = Some(value.parse()?),
                ("hq", _) => self.mind = Mind::from_str(value, true).map_err(|it| anyhow!(it))?,
                ("hour", _) => self.hour = value.parse()?,
                ("dog", _) => self.has_dog = value.parse()?,
                ("helicopter", _) => self.has_helicopter = value.parse()?,
                ("alone", _) => self.is_alone = value.parse()?,
                ("drives", _) => self.drives = value.parse()?,
                ("by_a_stream", _) => self.by_a_stream = value.parse()?,
                _ => {
                    let mut rules = serde_json::to_value(&self.rules)?;
                    let rule = rules.pointer_mut(&format!("/{}", name.replace('.', "/")));
                    *rule.with_context(|| format!("{name} is no setting, habit or rule"))? =
                        value.parse()?;
                    self.rules = serde_json::from_value(rules)?;
                }
            }
        }
        Ok(self)
    }

    pub fn habits_over(&self, drawn: Habits) -> Habits {
        Habits(std::array::from_fn(|habit| self.habits[habit].unwrap_or(drawn.0[habit])))
    }
}
