//! One hunt, from the first sighting until it is won or lost.

use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use dragnet::{TICKS_PER_SECOND, parse_action};
use dragnet_core::{SimWorld, Ticks};
use dragnet_forces::{Group, find_group, locate, members_of};
use dragnet_hq::{Briefing, Hq, Objective, StrategyName};
use dragnet_hq_protocol::Begin;
use dragnet_perception::Lookout;
use dragnet_radio::Delivered;
use dragnet_signals::{News, Observation, Report};
use dragnet_sim::{BodyKind, Engine, Figure, Setup, Simulation, probe};
use glam::{Vec2, Vec3Swizzles};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::controls::{Random, Ring};
use crate::escapee::{Escapee, NAME, plan_view};
use crate::habits::Habits;
use crate::layout::{Layout, UNITS};
use crate::route::route;
use crate::settings::{Mind, Settings};
use crate::thin::Thin;

/// A hunt is won by holding him in sight for this long, or by getting this near.
const WIN: (f64, f32) = (10.0, 30.0);
/// Whoever is this near a station is one of its guards, and wins nothing.
const GUARDS_M: f32 = 100.0;
pub const LONGEST_S: f64 = 2700.0;
const TOLD_EVERY: u64 = 10 * TICKS_PER_SECOND;
/// A man on foot has this start, so that he is lost before anyone is after him.
const TURNING_OUT: u64 = 150 * TICKS_PER_SECOND;
/// A stream that is further off than this is not worth the way to it.
const BY_A_STREAM_M: f32 = 150.0;
const SENTRY_BEHIND_M: f32 = 8.0;
/// How long the sentry watches him before he is made blind and deaf.
const GLIMPSE_S: Range<u64> = 5..30;
/// What the name of every unit that hunts begins with.
const HUNTER: &str = "u";

/// Whatever the settings, it gives the same layout and the same man.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub map: usize,
    pub seed: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// The second at which he was found.
    pub found: Option<f64>,
    pub habits: Habits,
}

struct Hunt {
    sim: Simulation,
    stations: Vec<Vec2>,
    posts: Vec<Vec2>,
    habits: Habits,
    /// `None` if he drives.
    escapee: Option<Escapee>,
    glimpse_ends: u64,
    in_sight_since: Option<f64>,
    arrival_m: f32,
}

impl Case {
    pub fn stations(self) -> usize {
        if self.seed.is_multiple_of(2) { 1 } else { 3 }
    }

    pub fn run(self, base: &Setup, settings: &Settings, traces: Option<&Path>) -> Result<Outcome> {
        let (mut hunt, mut frames, mut events) =
            (self.begin(base, settings)?, Vec::new(), Vec::new());
        let found = loop {
            let (is_over, journal) = (hunt.run_a_second(settings)?, hunt.sim.take_journal());
            if traces.is_some() {
                events.extend(journal.into_iter().filter(|it| !it.kind().starts_with("radio.")));
                if hunt.sim.tick().is_multiple_of(TOLD_EVERY) {
                    frames.push(json!({ "bodies": hunt.sim.bodies(), "heat": hunt.sim.hq().heat }));
                }
            }
            if let Some(is_won) = is_over {
                break is_won.then(|| hunt.sim.seconds());
            }
        };
        if let Some(folder) = traces {
            let (stations, habits) = (&hunt.stations, hunt.habits.to_string());
            let trace = json!({ "found": found, "stations": stations, "habits": habits, "frames": frames, "events": events });
            std::fs::write(
                folder.join(format!("{}-{}.json", self.map, self.seed)),
                trace.to_string(),
            )?;
        }
        Ok(Outcome { found, habits: hunt.habits })
    }

    /// A sentry sees him set off.
    fn begin(self, base: &Setup, settings: &Settings) -> Result<Hunt> {
        let mut draws = ChaCha8Rng::seed_from_u64(self.seed);
        draws.set_stream(self.map as u64);
        let habits = settings.habits_over(Habits::draw(&mut draws));
        let (rules, start_time) = (settings.rules.clone(), settings.hour * 3600.0);
        let base = Setup { seed: draws.random(), rules, start_time, ..base.clone() };
        let (mut setup, layout) = (0..2000)
            .filter_map(|_| {
                let mut setup = base.clone();
                Layout::draw(&mut setup, self.stations(), &mut draws).ok().map(|it| (setup, it))
            })
            .find(|it| {
                !settings.by_a_stream
                    || base.map.stream_near((it.1.start, BY_A_STREAM_M), Vec2::X, 200.0).len() > 30
            })
            .context("the map has no room for such a hunt")?;
        let Layout { start, stations, posts } = layout;
        let (goal, side) = (stations[0], if draws.random() { 1.0 } else { -1.0 });
        let walker = || Escapee::new(habits, route(&base.map, (start, goal), &habits, side), goal);
        // This one is the quicker to build, and it is replaced at once.
        setup.rules.search.strategy = StrategyName::Outward;
        let (briefing, seed, radio) = (briefing(&setup, &stations), setup.seed, setup.rules.radio);
        let mut hunt = Hunt {
            arrival_m: setup.rules.round.objective_radius,
            sim: Simulation::new(setup),
            stations,
            posts,
            habits,
            escapee: (!settings.drives).then(walker),
            glimpse_ends: draws.random_range(GLIMPSE_S) * TICKS_PER_SECOND,
            in_sight_since: None,
        };
        if settings.mind == Mind::Thin {
            let begin = Begin::of(&briefing, seed, (Default::default(), radio))?;
            probe::replace_hq_by_peer(&mut hunt.sim, Box::new(Thin::default()), begin);
        } else {
            probe::replace_hq(&mut hunt.sim, headquarters(seed, briefing, settings.mind));
        }
        hunt.put_him_down(start, settings.drives)?;
        for (index, at) in hunt.stations.clone().into_iter().map(xz).enumerate() {
            hunt.act(&format!(
                r#"SpawnPatrol(name: "guard{index}", at: {at}, size: 2, stay: true, flares: 0)"#
            ))?;
        }
        Ok(hunt)
    }
}

/// It is told of every station, and not which of them he has chosen.
fn briefing(setup: &Setup, stations: &[Vec2]) -> Briefing {
    let mut stations = stations.to_vec();
    stations.sort_by(|a, b| a.x.total_cmp(&b.x));
    let threat = setup.rules.search.radio_station_threat;
    let objective = |&at: &Vec2| Objective::first("radio_station", at, threat);
    let objectives = stations.iter().map(objective).collect();
    Briefing { objectives, places: [].into(), ..setup.briefing() }
}

fn headquarters(seed: u64, mut briefing: Briefing, mind: Mind) -> Hq {
    if matches!(mind, Mind::Intercept | Mind::Ceiling) {
        briefing.search.strategy = StrategyName::Intercept;
    }
    match mind {
        Mind::Random => Hq::with_strategy(seed, briefing, Random),
        Mind::Ring => Hq::with_strategy(seed, briefing, Ring(UNITS)),
        _ => Hq::new(seed, briefing),
    }
}

impl Hunt {
    fn put_him_down(&mut self, start: Vec2, drives: bool) -> Result<()> {
        let heading = (self.stations[0] - start).normalize();
        let facing = Vec2::NEG_Y.angle_to(heading).to_degrees();
        let (at, sentry) = (xz(start), xz(start - heading * SENTRY_BEHIND_M));
        self.act(&format!(r#"SpawnEscapee(name: "{NAME}", at: {at}, facing: {facing})"#))?;
        self.act(&format!(r#"Protect("{NAME}")"#))?;
        self.act(&format!(r#"SpawnPatrol(name: "sentry", at: {sentry}, facing: {facing}, size: 1, stay: true, flares: 0)"#))?;
        if drives {
            let at = xz(start + heading * 0.1);
            self.act(&format!(r#"SpawnVehicle(name: "car", at: {at}, kind: "uaz_pkm")"#))?;
            self.act(&format!(r#"Do([Protect("car"), Enter("{NAME}")])"#))?;
        }
        Ok(())
    }

    /// Of those behind him the first is a jeep or the dog team, and of the others the first is a jeep.
    fn post_units(&mut self, settings: &Settings) -> Result<()> {
        for (index, at) in self.posts.clone().into_iter().enumerate() {
            let who = format!(r#"name: "{HUNTER}{index}", at: {}"#, xz(at));
            let action = match index {
                0 if settings.has_dog => format!(r#"SpawnUnit({who}, formation: "dog_team")"#),
                7 if settings.has_helicopter => format!("SpawnHelicopter({who})"),
                _ if settings.is_alone => continue,
                0 | 3 => format!(r#"SpawnUnit({who}, formation: "jeep")"#),
                _ => format!("SpawnPatrol({who})"),
            };
            if !self.act(&action)? {
                self.act(&format!("SpawnPatrol({who})"))?;
            }
        }
        Ok(())
    }

    /// Once the hunt is over, it says whether HQ has won.
    fn run_a_second(&mut self, settings: &Settings) -> Result<Option<bool>> {
        if self.sim.tick() == self.glimpse_ends {
            let world = probe::internals(&mut self.sim);
            let sentry = find_group(world, "sentry").context("the sentry has no footing")?;
            world.entity_mut(sentry).remove::<Lookout>();
        }
        if self.sim.tick() == if settings.drives { 0 } else { TURNING_OUT } {
            self.post_units(settings)?;
        }
        (0..TICKS_PER_SECOND).for_each(|_| self.sim.step());
        self.sim.take_hq_lines();
        ensure!(self.sim.hq_fault().is_none(), "{:?}", self.sim.hq_fault());
        let him = self.sim.body(NAME).context("he is gone")?;
        let (at, figures) = (plan_view(him.position), probe::figures(&self.sim));
        let is_hunter =
            |it: &&Figure| it.identity.name.starts_with(HUNTER) && it.looks.riding.is_none();
        let hunters: Vec<&Figure> = figures.iter().filter(is_hunter).collect();
        match &mut self.escapee {
            Some(escapee) => escapee.act(&mut self.sim, (at, him.state == "walking"), &hunters),
            None if self.sim.tick() == TICKS_PER_SECOND => {
                self.act(&format!(r#"Drive(who: "{NAME}", to: {})"#, xz(self.stations[0])))?;
            }
            None => {}
        }
        if settings.mind == Mind::Ceiling && self.sim.tick().is_multiple_of(TOLD_EVERY) {
            self.tell(at, settings.drives);
        }

        let is_close = |it: &&Figure| {
            let place = plan_view(it.pose.position);
            matches!(it.identity.kind, BodyKind::Person | BodyKind::Vehicle)
                && place.distance(at) <= WIN.1
                && !self.is_guarding(place)
        };
        let (is_close, now) = (hunters.iter().any(is_close), self.sim.seconds());
        self.in_sight_since = self.is_in_sight(at).then(|| self.in_sight_since.unwrap_or(now));
        let is_won = is_close || self.in_sight_since.is_some_and(|since| now - since >= WIN.0);
        // A car parks short of its goal.
        let arrival = if settings.drives { GUARDS_M / 2.0 } else { self.arrival_m };
        let is_lost = at.distance(self.stations[0]) <= arrival || now >= LONGEST_S;
        Ok((is_won || is_lost).then_some(is_won))
    }

    fn is_guarding(&self, at: Vec2) -> bool {
        self.stations.iter().any(|station| station.distance(at) <= GUARDS_M)
    }

    /// A group's sight of him is put down to its nearest man.
    fn is_in_sight(&mut self, him: Vec2) -> bool {
        let world = &*probe::internals(&mut self.sim);
        let mut seers = world.each::<Lookout>().filter_map(|(group, lookout)| {
            lookout.last_seen().filter(|it| world.now() - it.2 <= Ticks(TICKS_PER_SECOND))?;
            world.get::<Group>(group).filter(|it| it.name.starts_with(HUNTER))?;
            let men = members_of(world, group).filter_map(|it| Some(locate(world, it)?.0.xz()));
            men.min_by(|a, b| a.distance(him).total_cmp(&b.distance(him)))
        });
        seers.any(|at| self.stations.iter().all(|station| station.distance(at) > GUARDS_M))
    }

    /// Says whether the action was carried out.
    fn act(&mut self, action: &str) -> Result<bool> {
        Ok(self.sim.apply(&parse_action(action)?).is_ok())
    }

    fn tell(&mut self, at: Vec2, is_mounted: bool) {
        let seen = Observation { at, time: Ticks(self.sim.tick()) };
        let news = Some(News::Sighting { id: 0, seen, is_mounted, heads: 1 });
        let report = Report { id: 0, from: "truth".to_owned(), news, status: None };
        probe::internals(&mut self.sim).resource_mut::<Delivered>().reports.push(report);
    }
}

fn xz(at: Vec2) -> String {
    format!("Xz({}, {})", at.x, at.y)
}
