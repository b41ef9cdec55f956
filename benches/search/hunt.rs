//! One hunt, from the first sighting until it is won or lost.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;
use dragnet::{TICKS_PER_SECOND, parse_action};
use dragnet_core::Ticks;
use dragnet_forces::find_group;
use dragnet_hq::{Briefing, Hq, Objective, StrategyName};
use dragnet_perception::Lookout;
use dragnet_radio::Delivered;
use dragnet_signals::{News, Observation, Report};
use dragnet_sim::{Engine, Setup, Simulation, probe};
use glam::Vec2;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::controls::{Random, Ring};
use crate::escapees::Escapee;
use crate::layout::Layout;

const UNITS: usize = 8;
/// He is lost once nobody has seen him for this long, and must be found within that long of his last sighting.
const LOST_S: f64 = 60.0;
const LONGEST_S: f64 = 900.0;
/// This near an objective he walks into its guard, whatever HQ thinks.
const TOO_LATE_M: f32 = 350.0;
const TOLD_EVERY: u64 = 10 * TICKS_PER_SECOND;
const WALKING_SPEEDS: std::ops::Range<f32> = 2.0..4.0;
/// A man who crawls does so within this of a unit.
const WARY_M: f32 = 150.0;
const SENTRY_BEHIND_M: f32 = 8.0;
/// How long the sentry watches him before he is made blind and deaf.
const GLIMPSE_S: std::ops::Range<u64> = 5..45;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Mind {
    Intercept,
    Outward,
    Random,
    Ring,
    /// `Intercept`, told where he is. Only this file can do that: it slips reports in through `probe`.
    Ceiling,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Mission {
    OneStation,
    ThreeStations,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Forces {
    OnFoot,
    WithJeeps,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Case {
    pub map: usize,
    pub seed: u64,
    pub escapee: Escapee,
    pub mission: Mission,
    pub forces: Forces,
    pub mind: Mind,
    pub crawls: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// With the seconds since he was last seen.
    Won(f64),
    Lost,
    /// He was never seen, or never lost, so there was no hunt.
    Void,
}

struct Hunt {
    sim: Simulation,
    stations: Vec<Vec2>,
    route: VecDeque<Vec2>,
    glimpse_ends: u64,
    last_seen: Option<f64>,
    /// When he was last seen before he was first lost.
    lost_at: Option<f64>,
}

impl Case {
    pub fn run(self, base: &Setup, traces: Option<&Path>) -> Result<Outcome> {
        let (mut hunt, mut frames) = (self.begin(base)?, Vec::new());
        let outcome = loop {
            if let Some(outcome) = hunt.run_a_second(self)? {
                break outcome;
            }
            if traces.is_some() && hunt.sim.tick().is_multiple_of(TOLD_EVERY) {
                frames.push(json!({ "him": hunt.his_position()?, "units": hunt.sim.units(), "hq": hunt.sim.hq() }));
            }
        };
        if let Some(folder) = traces {
            let Self { map, seed, escapee, mission, forces, mind, .. } = self;
            let name = format!("{mind:?}-{escapee:?}-{mission:?}-{forces:?}-{map}-{seed}.json");
            let trace = json!({ "outcome": format!("{outcome:?}"), "stations": hunt.stations, "frames": frames });
            std::fs::write(folder.join(name), trace.to_string())?;
        }
        Ok(outcome)
    }

    /// A sentry sees him set off. Every HQ, and both forces, get the same layout and the same man.
    fn begin(self, base: &Setup) -> Result<Hunt> {
        let mut draws = ChaCha8Rng::seed_from_u64(self.seed);
        draws.set_stream(
            (100 * self.map + 10 * self.escapee as usize + self.mission as usize) as u64,
        );
        let count = if self.mission == Mission::OneStation { 1 } else { 3 };
        let Layout { start, stations, posts } =
            Layout::draw(&base.map, (count, UNITS), &mut draws)?;
        let route = self.escapee.route(&base.map, (start, stations[0]), &mut draws);
        let mut setup = Setup { seed: draws.random(), ..base.clone() };
        setup.places = [("radio_station".to_owned(), stations[0])].into();
        setup.rules.field.escapee_speed = draws.random_range(WALKING_SPEEDS);
        setup.rules.round.bots_keep_low = false;
        // This one is the quicker to build, and it is replaced at once.
        setup.rules.search.strategy = StrategyName::Outward;
        let hq = self.hq(&setup, &stations);
        let mut hunt = Hunt {
            sim: Simulation::new(setup),
            stations,
            route: route.into(),
            glimpse_ends: draws.random_range(GLIMPSE_S) * TICKS_PER_SECOND,
            last_seen: None,
            lost_at: None,
        };
        probe::replace_hq(&mut hunt.sim, hq);

        let heading = (hunt.route[0] - start).normalize();
        let (facing, is_bot) =
            (Vec2::NEG_Y.angle_to(heading).to_degrees(), self.escapee == Escapee::Bot);
        let sentry = start - heading * SENTRY_BEHIND_M;
        hunt.act(&format!(
            r#"SpawnEscapee(name: "him", at: Xz{}, facing: {facing}, bot: {is_bot})"#,
            pair(start)
        ))?;
        hunt.act(r#"Protect("him")"#)?;
        hunt.act(&format!(
            r#"SpawnPatrol(name: "sentry", at: Xz{}, facing: {facing}, size: 1, stay: true)"#,
            pair(sentry)
        ))?;
        if self.escapee == Escapee::Drives {
            hunt.act(&format!(
                r#"SpawnVehicle(name: "car", at: Xz{}, kind: "uaz_pkm")"#,
                pair(start + heading * 0.1)
            ))?;
            hunt.act(r#"Protect("car")"#)?;
            hunt.act(r#"Enter("him")"#)?;
        }
        for (index, &at) in posts.iter().enumerate() {
            let (name, at) = (format!("u{index}"), pair(at));
            let is_jeep = self.forces == Forces::WithJeeps && index + 2 >= UNITS;
            if !(is_jeep
                && hunt
                    .act(&format!(r#"SpawnUnit(name: "{name}", at: Xz{at}, formation: "jeep")"#))?)
            {
                hunt.act(&format!(r#"SpawnPatrol(name: "{name}", at: Xz{at})"#))?;
            }
        }
        Ok(hunt)
    }

    /// It is told of every station, and not which of them he has chosen.
    fn hq(self, setup: &Setup, stations: &[Vec2]) -> Hq {
        let mut stations = stations.to_vec();
        stations.sort_by(|a, b| a.x.total_cmp(&b.x));
        let threat = setup.rules.search.radio_station_threat;
        let objective = |&at: &Vec2| Objective::first("radio_station", at, threat);
        let mut briefing = Briefing {
            objectives: stations.iter().map(objective).collect(),
            places: [].into(),
            ..setup.briefing()
        };
        briefing.search.strategy = if matches!(self.mind, Mind::Outward | Mind::Random | Mind::Ring)
        {
            StrategyName::Outward
        } else {
            StrategyName::Intercept
        };
        match self.mind {
            Mind::Random => Hq::with_strategy(setup.seed, briefing, Random),
            Mind::Ring => Hq::with_strategy(setup.seed, briefing, Ring(UNITS)),
            _ => Hq::new(setup.seed, briefing),
        }
    }
}

impl Hunt {
    fn run_a_second(&mut self, case: Case) -> Result<Option<Outcome>> {
        let is_idle = self.sim.body("him").is_some_and(|him| him.state != "walking");
        // He stands for a moment, so that the sentry is sure to notice him.
        if case.escapee != Escapee::Bot
            && is_idle
            && self.sim.seconds() >= 1.0
            && let Some(to) = self.route.pop_front()
        {
            let verb = if case.escapee == Escapee::Drives { "Drive" } else { "Walk" };
            self.act(&format!(r#"{verb}(who: "him", to: Xz{})"#, pair(to)))?;
        }
        if self.sim.tick() == self.glimpse_ends {
            self.blind_the_sentry();
        }
        if case.crawls {
            self.keep_low()?;
        }
        (0..TICKS_PER_SECOND).for_each(|_| self.sim.step());
        let (now, at) = (self.sim.seconds(), self.his_position()?);
        if case.mind == Mind::Ceiling && self.sim.tick().is_multiple_of(TOLD_EVERY) {
            self.tell(at, case.escapee == Escapee::Drives);
        }
        let is_seen = self.sim.take_journal().iter().any(|event| {
            event.kind() == "person.seen"
                || (event.kind() == "radio.sent" && event.text("message") == Some("sighting"))
        });
        let unseen = self.last_seen.map(|last| now - last).filter(|&unseen| unseen >= LOST_S);
        self.lost_at = self.lost_at.or(self.last_seen.filter(|_| unseen.is_some()));
        self.last_seen = if is_seen { Some(now) } else { self.last_seen };
        if self.last_seen.is_none() && self.sim.tick() >= self.glimpse_ends {
            return Ok(Some(Outcome::Void));
        }
        let is_near = |station: &Vec2| station.distance(at) <= TOO_LATE_M;
        let is_over = is_near(&self.stations[0]) || now >= self.lost_at.unwrap_or(0.0) + LONGEST_S;
        Ok(match unseen {
            _ if is_over => {
                Some(if self.lost_at.is_some() { Outcome::Lost } else { Outcome::Void })
            }
            Some(unseen) if is_seen && !self.stations.iter().any(is_near) => {
                Some(Outcome::Won(unseen))
            }
            _ => None,
        })
    }

    /// Says whether the action was carried out.
    fn act(&mut self, action: &str) -> Result<bool> {
        Ok(self.sim.apply(&parse_action(action)?).is_ok())
    }

    fn blind_the_sentry(&mut self) -> Option<()> {
        let world = probe::internals(&mut self.sim);
        let group = find_group(world, "sentry")?;
        world.entity_mut(group).remove::<Lookout>();
        Some(())
    }

    /// He crawls while any unit but the sentry is near.
    fn keep_low(&mut self) -> Result<bool> {
        let at = self.his_position()?;
        let mut others = self.sim.units().into_iter().filter(|unit| unit.name != "sentry");
        let is_near = others.any(|unit| unit.at.is_some_and(|it| at.distance(it.into()) <= WARY_M));
        self.act(&format!(
            r#"Stance(who: "him", stance: {})"#,
            if is_near { "Prone" } else { "Standing" }
        ))
    }

    fn his_position(&self) -> Result<Vec2> {
        let [x, _, z] = self.sim.body("him").context("he is gone")?.position;
        Ok(Vec2::new(x, z))
    }

    fn tell(&mut self, at: Vec2, is_mounted: bool) {
        let seen = Observation { at, time: Ticks(self.sim.tick()) };
        let news = Some(News::Sighting { id: 0, seen, is_mounted, heads: 1 });
        let report = Report { id: 0, from: "truth".to_owned(), news, status: None };
        probe::internals(&mut self.sim).resource_mut::<Delivered>().reports.push(report);
    }
}

fn pair(at: Vec2) -> String {
    format!("({}, {})", at.x, at.y)
}
