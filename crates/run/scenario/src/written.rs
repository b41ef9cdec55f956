//! A scenario as its file has it, and its checks.

use std::collections::BTreeMap;

use dragnet_core::{Checker, RandomStreams, Seconds};
use dragnet_map::Mast;
use dragnet_map::Weather;
use dragnet_script::{Chaos, Expectation, Line, MAX_SECONDS, Trigger, names_of};
use dragnet_sim::{Action, Difficulty, GUARDROOM, MAX_MASTS, Names, Position, Setup, Vetting};
use serde::Deserialize;

use crate::custody::WrittenCustody;
use crate::objectives::{self, WrittenObjective, WrittenRespawn, fixed};
use crate::reserves::WrittenReserve;
use crate::works::{self, WrittenBarrier, WrittenCompound, WrittenGate};

pub(crate) const VERSION: u32 = 2;
const MAX_TITLE_CHARS: usize = 200;
const USUAL_OUTCOMES: [&str; 5] = ["escape", "death", "capture", "time", "failed"];

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Scenario", deny_unknown_fields)]
pub struct Written {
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
    #[serde(default)]
    compounds: Vec<WrittenCompound>,
    #[serde(default)]
    barriers: Vec<WrittenBarrier>,
    #[serde(default)]
    gates: Vec<WrittenGate>,
    player_start: Option<Position>,
    objectives: Option<Vec<WrittenObjective>>,
    respawn: Option<WrittenRespawn>,
    custody: Option<WrittenCustody>,
    #[serde(default)]
    difficulty: Difficulty,
    #[serde(default)]
    reserves: Vec<WrittenReserve>,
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

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MapIs {
    Bare,
    /// It is from a save, and has the scenario's barriers already.
    Built,
}

impl Written {
    /// Adds the scenario's places, masts and barriers to the map's, and sets its weather and its mission.
    /// Gives warnings about the barriers.
    pub(crate) fn furnish(
        &self,
        checker: &mut Checker,
        setup: &mut Setup,
        map: MapIs,
    ) -> Vec<String> {
        if let Some(text) = &self.start_time {
            let seconds = Weather::read_time_of_day(text);
            checker.require("start_time", seconds.is_some(), || {
                format!("expected a time from \"00:00\" to \"23:59\", not {text:?}")
            });
            setup.start_time = seconds.unwrap_or_default();
        }
        self.visibility.iter().for_each(|&it| checker.range("visibility", it, 5.0..=100_000.0));
        setup.visibility = self.visibility;
        // Those given by figures come first, so that `Place` can stand for one of them, or for a compound.
        let (aliases, direct): (Vec<_>, Vec<_>) =
            self.places.iter().partition(|place| matches!(place.1, Position::Place(_)));
        add_places(checker, direct, setup);
        let (early, late) = aliases.into_iter().partition(|it| it.1.fixed(setup).is_ok());
        add_places(checker, early, setup);
        let mut warnings = Vec::new();
        match map {
            MapIs::Bare => {
                warnings =
                    works::build(checker, (&self.compounds, &self.barriers, &self.gates), setup)
            }
            MapIs::Built => works::name_places(&self.compounds, setup),
        }
        add_places(checker, late, setup);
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
        checker.within("custody", |checker| {
            setup.custody = self.custody.as_ref().and_then(|it| it.read(checker, setup));
        });
        setup.difficulty = self.difficulty;
        warnings
    }

    /// Puts the reserves' lines before the script's. Call it once, after the checks, which go by the file's own lists.
    pub(crate) fn enlist_reserves(&mut self, setup: &Setup) {
        let lines: Vec<_> = self.reserves.drain(..).map(|it| it.line(&setup.catalog)).collect();
        self.script.splice(..0, lines);
    }

    /// The same, with each `Chance` drawn, and the indices of the lines that are in play.
    pub fn drawn(&self, setup: &Setup) -> (Self, Vec<usize>) {
        let (mut drawn, mut streams) = (self.clone(), RandomStreams::new(setup.seed));
        let draws = streams.stream("chance");
        let in_play = drawn.script.iter_mut().enumerate().filter_map(|(index, line)| {
            (line.when.draw(draws) && setup.difficulty.is_among(&line.difficulty)).then_some(index)
        });
        let in_play = in_play.collect();
        drawn.until.iter_mut().for_each(|until| _ = until.draw(draws));
        (drawn, in_play)
    }

    pub(crate) fn player_start(&self, setup: &Setup) -> Position {
        let prison = setup.places.get_key_value("prison").map(|it| Position::Place(it.0.clone()));
        self.player_start.clone().or(prison).unwrap_or(Position::RandomRoad)
    }

    /// The outcomes that its own objectives and lines can end the round with.
    pub(crate) fn outcomes<'a>(&'a self, setup: &'a Setup) -> Vec<&'a str> {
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

    pub(crate) fn names(&self, setup: &Setup) -> Names {
        let reserves: Vec<_> = self.reserves.iter().map(|it| it.line(&setup.catalog)).collect();
        let mut names = names_of(reserves.iter().chain(&self.script), &setup.catalog);
        names.subjects.extend(setup.custody.iter().map(|it| format!("{GUARDROOM}/{}", it.name)));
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

    pub(crate) fn check(&self, checker: &mut Checker, setup: &Setup) {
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
        checker.each("reserves", &self.reserves, |checker, it| it.check(checker, vetting));
        checker.each("script", &self.script, |checker, line| line.check(checker, vetting));
        checker.each("expect", &self.expect, |checker, expectation| {
            expectation.check(checker, vetting)
        });
    }
}

fn add_places(checker: &mut Checker, places: Vec<(&String, &Position)>, setup: &mut Setup) {
    checker.within("places", |checker| {
        for (name, position) in places {
            checker.name(name, name);
            let at = fixed(checker, name, position, setup);
            setup.places.insert(name.clone(), at);
        }
    });
}
