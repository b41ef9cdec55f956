//! A scenario, as it is written and as it is run.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use dragnet_core::{Checker, Seconds};
use dragnet_map::Mast;
use dragnet_sim::custom::{Custom, Strategy};
use dragnet_sim::host::TickPlugin;
use dragnet_sim::{Action, FIRING, HELICOPTER, Names, Position, Setup, Vetting, is_among};
use dragnet_store::Origin;
use glam::Vec2;
use serde::Deserialize;

use crate::InputError;
use crate::chaos::{CHAOS, Chaos};
use crate::expect::Expectation;
use crate::objectives::{self, WrittenObjective, WrittenRespawn};
use crate::script::{Line, names_of};
use crate::trigger::Trigger;

pub(crate) const VERSION: u32 = 2;
/// Thirty days.
pub(crate) const MAX_SECONDS: f64 = 2_592_000.0;
const MAX_TITLE_CHARS: usize = 200;
const USUAL_OUTCOMES: [&str; 5] = ["escape", "death", "capture", "time", "failed"];
const MAX_MASTS: usize = 256;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Scenario", deny_unknown_fields)]
pub(crate) struct Written {
    pub version: u32,
    pub name: String,
    pub map: String,
    pub time_limit: Seconds,
    pub seed: Option<u64>,
    start_time: Option<String>,
    visibility: Option<f32>,
    /// The figures that differ, or the name of a file of them.
    #[serde(default)]
    pub rules: serde_json::Value,
    pub catalog: Option<String>,
    #[serde(default)]
    places: BTreeMap<String, Position>,
    #[serde(default)]
    masts: Vec<WrittenMast>,
    player_start: Option<Position>,
    objectives: Option<Vec<WrittenObjective>>,
    respawn: Option<WrittenRespawn>,
    pub until: Option<Trigger>,
    pub chaos: Option<Chaos>,
    pub script: Vec<Line>,
    #[serde(default)]
    pub expect: Vec<Expectation>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenMast {
    at: Position,
    height: f32,
}

impl Written {
    /// Adds the scenario's places and masts to the map's, and sets its weather and its mission.
    pub fn furnish(&self, checker: &mut Checker, setup: &mut Setup) {
        if let Some(text) = &self.start_time {
            let seconds = seconds_since_midnight(text);
            checker.require("start_time", seconds.is_some(), || {
                format!("expected a time from \"00:00\" to \"23:59\", not {text:?}")
            });
            setup.start_time = seconds.unwrap_or_default();
        }
        self.visibility.iter().for_each(|&it| checker.range("visibility", it, 5.0..=100_000.0));
        setup.visibility = self.visibility;
        checker.within("places", |checker| {
            // Those given by figures come first, so that `Place` can stand for one of them.
            let (aliases, direct): (Vec<_>, Vec<_>) =
                self.places.iter().partition(|place| matches!(place.1, Position::Place(_)));
            for (name, position) in direct.into_iter().chain(aliases) {
                checker.name(name, name);
                let at = fixed(checker, name, position, setup);
                setup.places.insert(name.clone(), at);
            }
        });
        checker.require("masts", self.masts.len() <= MAX_MASTS, || {
            format!("the limit is {MAX_MASTS} masts")
        });
        checker.each("masts", &self.masts, |checker, mast| {
            checker.range("height", mast.height, 1.0..=500.0);
            let at = fixed(checker, "at", &mast.at, setup);
            setup.masts.push(Mast { at, height: mast.height });
        });
        setup.objectives = self.objectives.as_ref().map(|it| objectives::read(checker, it, setup));
        checker.within("respawn", |checker| {
            let start = self.player_start(setup);
            setup.respawn = self.respawn.as_ref().map(|it| it.read(checker, &start, setup));
        });
    }

    fn player_start(&self, setup: &Setup) -> Position {
        let prison = setup.places.get_key_value("prison").map(|it| Position::Place(it.0.clone()));
        self.player_start.clone().or(prison).unwrap_or(Position::RandomRoad)
    }

    /// The outcomes that its own objectives and lines can end the round with.
    pub fn outcomes<'a>(&'a self, setup: &'a Setup) -> Vec<&'a str> {
        let actions = self.script.iter().flat_map(|line| line.then.parts());
        let of_lines = actions.filter_map(|action| match action {
            Action::End { outcome, .. } => Some(outcome.as_str()),
            _ => None,
        });
        setup
            .objectives
            .iter()
            .flatten()
            .filter_map(|it| it.ends.as_deref())
            .chain(of_lines)
            .collect()
    }

    fn names(&self, setup: &Setup) -> Names {
        let mut names = names_of(&self.script, &setup.catalog);
        names
            .outcomes
            .extend(USUAL_OUTCOMES.into_iter().chain(self.outcomes(setup)).map(str::to_owned));
        let alarms = setup.objectives.iter().flatten().filter(|objective| objective.has_alarm);
        for alarm in alarms.map(|objective| format!("alarm/{}", objective.name)) {
            names.groups.insert(alarm.clone());
            names.subjects.insert(alarm);
        }
        names
    }

    pub fn check(&self, checker: &mut Checker, setup: &Setup) {
        checker.range("version", self.version, 1..=VERSION);
        let is_plain = (1..=MAX_TITLE_CHARS).contains(&self.name.chars().count())
            && !self.name.contains(char::is_control);
        checker.require("name", is_plain, || {
            format!("a name has 1 to {MAX_TITLE_CHARS} characters, with no control character")
        });
        checker.range("time_limit", self.time_limit.0, 0.0..=MAX_SECONDS);
        let names = self.names(setup);
        let vetting = Vetting { setup, names: Some(&names) };
        self.player_start.iter().for_each(|start| vetting.position(checker, "player_start", start));
        checker.within("until", |checker| {
            self.until.iter().for_each(|until| until.check(checker, vetting))
        });
        checker.within("chaos", |checker| self.chaos.iter().for_each(|chaos| chaos.check(checker)));
        let objectives = self.objectives.as_deref().unwrap_or_default();
        checker.each("objectives", objectives, |checker, it| it.check_names(checker, &names));
        checker.each("script", &self.script, |checker, line| line.check(checker, vetting));
        checker.each("expect", &self.expect, |checker, expectation| {
            expectation.check(checker, vetting)
        });
    }
}

fn seconds_since_midnight(text: &str) -> Option<f64> {
    let (hours, minutes) = text.trim().split_once(':').filter(|parts| parts.1.len() == 2)?;
    let (hours, minutes): (u32, u32) = (hours.parse().ok()?, minutes.parse().ok()?);
    (hours < 24 && minutes < 60).then(|| f64::from(60 * (60 * hours + minutes)))
}

pub(crate) fn fixed(
    checker: &mut Checker,
    field: &str,
    position: &Position,
    setup: &Setup,
) -> Vec2 {
    let at = position
        .fixed(setup)
        .and_then(|at| at.ok_or_else(|| "allowed here: Xz, LonLat or Place".to_owned()));
    at.map_err(|fault| checker.require(field, false, || fault)).unwrap_or_default()
}

/// A scenario that has passed its checks, with its map, catalog and rules.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) written: Arc<Written>,
    pub(crate) origin: Origin,
    pub(crate) setup: Setup,
    /// Where in the file each script line is.
    pub(crate) line_numbers: Vec<usize>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) is_seed_given: bool,
}

impl Scenario {
    /// The name that it gives itself.
    pub fn name(&self) -> &str {
        &self.written.name
    }

    /// What all its random numbers come from.
    pub fn seed(&self) -> u64 {
        self.setup.seed
    }

    /// The same scenario on another seed.
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { setup: Setup { seed, ..self.setup.clone() }, is_seed_given: true, ..self.clone() }
    }

    /// Whether its file or its user chose the seed. If not, a server draws its own.
    #[doc(hidden)]
    pub fn is_seed_given(&self) -> bool {
        self.is_seed_given
    }

    /// The same scenario, with your own strategy in charge of HQ. It fails if `serde` cannot write
    /// the strategy and read it back.
    pub fn with_strategy(&self, strategy: &impl Strategy) -> Result<Self, InputError> {
        let mut scenario = self.clone();
        scenario.setup.host.strategy =
            Some(Custom::new(strategy).map_err(|it| InputError::at("strategy", it))?);
        Ok(scenario)
    }

    /// The same scenario, with a plugin of your own in its tick. It fails if the plugin's name is
    /// not plain, or is taken.
    pub fn with_plugin<P: TickPlugin>(&self, plugin: P) -> Result<Self, InputError> {
        let mut scenario = self.clone();
        let added = scenario.setup.host.add_plugin(plugin);
        added.map(|()| scenario).map_err(|it| InputError::at(format!("plugin {:?}", P::NAME), it))
    }

    /// Where a player begins: where the scenario says, else at the prison, else on any road.
    #[doc(hidden)]
    pub fn player_start(&self) -> Position {
        self.written.player_start(&self.setup)
    }

    /// The most simulated seconds that a run of it takes.
    pub fn time_limit(&self) -> f64 {
        self.written.time_limit.0
    }

    /// Checks an action's own words and figures against this scenario's map and catalog.
    #[doc(hidden)]
    pub fn check_action(&self, action: &Action) -> Result<(), InputError> {
        let vetting = Vetting { setup: &self.setup, names: None };
        let fault = vetting.first_fault(action);
        fault.map_or(Ok(()), |(field, why)| Err(InputError::at(format!("action: {field}"), why)))
    }

    /// Whether its script, its chaos, its mission or a plugin can give that name to something.
    #[doc(hidden)]
    pub fn uses_name(&self, name: &str) -> bool {
        let Names { mut subjects, sources, .. } = self.written.names(&self.setup);
        subjects.extend(sources.into_iter().chain(self.setup.host.names()));
        subjects.extend([HELICOPTER.to_owned(), format!("{HELICOPTER}{FIRING}")]);
        subjects.extend(self.written.chaos.as_ref().map(|_| format!("{CHAOS}{FIRING}")));
        is_among(&subjects, name)
    }

    /// The files that it was made from.
    #[doc(hidden)]
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    #[doc(hidden)]
    pub fn setup(&self) -> &Setup {
        &self.setup
    }
}
