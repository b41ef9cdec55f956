//! A mission's objectives and its respawning, as they are written.

use std::collections::BTreeSet;

use dragnet_core::{Checker, Seconds};
use dragnet_script::MAX_SECONDS;
use dragnet_sim::{Deed, Mission, Names, Objective, Position, Respawn, Setup, Site, is_among};
use glam::Vec2;
use serde::Deserialize;

const MAX_OBJECTIVES: usize = 32;
/// Over the whole mission. HQ works out the ways to each before the run.
const MAX_SITES: usize = 64;
const MAX_LISTED: usize = 64;

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Objective", deny_unknown_fields)]
pub(crate) struct WrittenObjective {
    name: String,
    text: Option<String>,
    at: Vec<Position>,
    #[serde(default)]
    pick: bool,
    #[serde(default)]
    after: Vec<String>,
    #[serde(default)]
    opens_in: Seconds,
    radius: Option<f32>,
    #[serde(default)]
    stay: Seconds,
    destroy: Option<Vec<String>>,
    carry_to: Option<Vec<Position>>,
    free: Option<Vec<String>>,
    #[serde(default)]
    bring: Vec<String>,
    #[serde(default)]
    alarm: bool,
    ends: Option<String>,
    #[serde(default)]
    optional: bool,
    #[serde(default)]
    secret: bool,
    #[serde(default)]
    helicopter: bool,
    #[serde(default)]
    flight_path: Vec<Position>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename = "Respawn", deny_unknown_fields)]
pub(crate) struct WrittenRespawn {
    after: Seconds,
    times: Option<u32>,
    at: Option<Position>,
}

/// The places must be in the setup already.
pub(crate) fn read(
    checker: &mut Checker,
    written: &[WrittenObjective],
    setup: &Setup,
) -> Vec<Objective> {
    let sites: usize =
        written.iter().map(|it| it.at.len() + it.carry_to.iter().flatten().count()).sum();
    if written.len() > MAX_OBJECTIVES || sites > MAX_SITES {
        checker.require("objectives", false, || {
            format!("the limit is {MAX_OBJECTIVES} objectives, with {MAX_SITES} places in all")
        });
        return Vec::new();
    }
    let (names, mut objectives) = (Vec::from_iter(written.iter().map(|it| &it.name)), Vec::new());
    checker.each("objectives", written, |checker, objective| {
        checker.require("name", !names[..objectives.len()].contains(&&objective.name), || {
            format!("another objective is named {:?}", objective.name)
        });
        objective.check(checker);
        objectives.push(objective.resolve(checker, &names, setup));
    });
    checker.within("objectives", |checker| {
        for index in
            (0..objectives.len()).filter(|&it| Mission::all_before(&objectives, it).contains(&it))
        {
            checker.within(index, |checker| {
                checker.require("after", false, || {
                    format!("{:?} comes after itself, so it could never open", names[index])
                })
            });
        }
    });
    objectives
}

impl WrittenObjective {
    fn check(&self, checker: &mut Checker) {
        checker.name("name", &self.name);
        self.text.iter().for_each(|text| checker.text("text", text));
        self.ends.iter().for_each(|outcome| checker.name("ends", outcome));
        self.radius.iter().for_each(|&radius| checker.range("radius", radius, 2.0..=5000.0));
        checker.range("opens_in", self.opens_in.0, 0.0..=MAX_SECONDS);
        checker.range("stay", self.stay.0, 0.0..=MAX_SECONDS);
        let deeds = [
            ("destroy", self.destroy.as_ref().map(Vec::len)),
            ("carry_to", self.carry_to.as_ref().map(Vec::len)),
            ("free", self.free.as_ref().map(Vec::len)),
            ("bring", Some(self.bring.len()).filter(|&count| count > 0)),
        ];
        let lists =
            [("at", Some(self.at.len())), ("flight_path", Some(self.flight_path.len().max(1)))];
        for (field, count) in deeds.into_iter().chain(lists).filter_map(|it| Some((it.0, it.1?))) {
            checker.require(field, (1..=MAX_LISTED).contains(&count), || {
                format!("expected a list of 1 to {MAX_LISTED}, not of {count}")
            });
        }
        if let [_, (field, _), ..] = Vec::from_iter(deeds.iter().filter(|it| it.1.is_some()))[..] {
            checker.require(field, false, || {
                "an objective has only one of `destroy`, `carry_to`, `free` and `bring`".to_owned()
            });
        }
        checker.require("helicopter", !self.helicopter || self.pick || self.at.len() <= 1, || {
            "it lands at one place, so give one, or `pick: true`".to_owned()
        });
        checker.require("flight_path", self.helicopter || self.flight_path.is_empty(), || {
            "this needs `helicopter: true`".to_owned()
        });
    }

    fn resolve(&self, checker: &mut Checker, names: &[&String], setup: &Setup) -> Objective {
        let mut after = Vec::new();
        checker.each("after", &self.after, |checker, name| {
            match names.iter().position(|it| *it == name) {
                Some(index) => after.push(index),
                None => checker.fail(format!(
                    "unknown objective {name:?}; allowed: {}",
                    dragnet_core::listed(names)
                )),
            }
        });
        let mut sites =
            |field: &str, positions: &[Position]| self.sites(checker, field, positions, setup);
        let deed = match (&self.destroy, &self.carry_to, &self.free) {
            (Some(targets), ..) => Deed::Destroy(targets.clone()),
            (_, Some(to), _) => Deed::Carry(sites("carry_to", to)),
            (.., Some(captives)) => Deed::Free(captives.clone()),
            _ => Deed::Reach,
        };
        let path = sites("flight_path", &self.flight_path).iter().map(|point| point.at).collect();
        Objective {
            name: self.name.clone(),
            text: self.text.clone().unwrap_or_else(|| self.name.clone()),
            sites: sites("at", &self.at),
            is_picked: self.pick,
            after,
            opens_in: self.opens_in,
            radius: self.radius.unwrap_or(setup.rules.round.objective_radius),
            stay: self.stay,
            deed,
            bring: self.bring.clone(),
            has_alarm: self.alarm,
            ends: self.ends.clone(),
            is_optional: self.optional,
            is_secret: self.secret,
            helicopter: self.helicopter.then_some(path),
        }
    }

    fn sites(
        &self,
        checker: &mut Checker,
        field: &str,
        positions: &[Position],
        setup: &Setup,
    ) -> Vec<Site> {
        let mut sites = Vec::new();
        checker.within(field, |checker| {
            for (index, position) in positions.iter().enumerate() {
                let name =
                    if let Position::Place(name) = position { name } else { &self.name }.clone();
                sites.push(Site { name, at: fixed(checker, &index.to_string(), position, setup) });
            }
        });
        sites
    }

    /// Checks those whom it names against the ones that the script makes.
    pub fn check_names(&self, checker: &mut Checker, names: &Names) {
        let is_one_of_hqs = |name: &&String| {
            *name != "hq" && !names.groups.contains(*name) && !names.escapees.contains(*name)
        };
        let targets: BTreeSet<String> =
            names.subjects.iter().filter(is_one_of_hqs).cloned().collect();
        let lists = [
            (
                "destroy",
                "vehicle or soldier",
                self.destroy.as_deref().unwrap_or_default(),
                &targets,
            ),
            ("free", "escapee", self.free.as_deref().unwrap_or_default(), &names.escapees),
            ("bring", "escapee", &self.bring, &names.escapees),
        ];
        for (field, what, given, known) in lists {
            for name in given.iter().filter(|name| !is_among(known, name)) {
                checker.one_of(field, (what, name), known);
            }
        }
    }
}

impl WrittenRespawn {
    /// `start` is where players begin.
    pub fn read(&self, checker: &mut Checker, start: &Position, setup: &Setup) -> Respawn {
        checker.range("after", self.after.0, 1.0..=MAX_SECONDS);
        let position = self.at.as_ref().unwrap_or(start);
        let is_given = self.at.is_some() || position.fixed(setup) != Ok(None);
        checker.require("at", is_given, || "players have no fixed start, so give `at`".to_owned());
        let at = if is_given { fixed(checker, "at", position, setup) } else { Default::default() };
        checker.require("at", !is_given || !setup.map.is_under_water(setup.map.on_top(at)), || {
            format!("({:.0}, {:.0}) is under water", at.x, at.y)
        });
        Respawn { after: self.after, times: self.times.unwrap_or(u32::MAX), at }
    }
}

/// A position that must be known before the run.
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
