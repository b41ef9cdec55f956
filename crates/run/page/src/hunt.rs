//! All that the page draws beside the figures: HQ's picture, the radio, shots, gates and the light.

use std::collections::BTreeMap;

use dragnet_core::JournalEntry;
use dragnet_runner::{Moment, point_of};
use dragnet_sim::{BarrierStatus, GateState, HqView, PlacedObstacle};
use glam::Vec2;
use serde::Serialize;

use crate::marks::steps;
use crate::timeline::Timeline;

/// The hottest cells that hold up to each share of the guesses' weight make a band.
const HEAT_BANDS: [f32; 3] = [0.4, 0.75, 0.98];
/// Guesses drift all the time, so they are kept only so often.
const HEAT_INTERVAL_S: f64 =
    (dragnet_runner::TICKS_PER_HEAT_MAP / dragnet_core::TICKS_PER_SECOND) as f64;
const SHOT_S: f64 = 0.6;
const TRAIL_S: f64 = 120.0;
/// For how long a message that was lost stays marked.
const LOST_S: f64 = 20.0;
/// The console's signs are among the last so many.
const LATEST_SIGNS: usize = 500;

type Point = [i32; 2];

#[derive(Default, Serialize)]
pub(crate) struct Hunt {
    daylight: Timeline<f32>,
    alert: Timeline<String>,
    beliefs: Timeline<Vec<Belief>>,
    heat: Timeline<Heat>,
    /// Where the escapees were to go.
    goals: Timeline<Vec<Point>>,
    solids: Timeline<Solids>,
    /// Each unit as HQ last heard of it.
    posts: BTreeMap<String, Timeline<Post>>,
    /// What each unit was really doing.
    states: BTreeMap<String, Timeline<String>>,
    signs: Vec<Sign>,
    /// About how many small records it holds.
    #[serde(skip)]
    pub size: usize,
    #[serde(skip)]
    next_heat: f64,
}

#[derive(Clone, PartialEq, Serialize)]
struct Belief {
    at: Point,
    /// In metres.
    radius: u32,
    /// The second at which he was there.
    seen: i64,
}

#[derive(Clone, Default, PartialEq, Serialize)]
struct Heat {
    /// A cell's side, in metres.
    side: f32,
    bands: [Vec<Point>; 3],
}

#[derive(Clone, PartialEq, Serialize)]
struct Post {
    at: Point,
    heard: i64,
    strength: usize,
    /// Its order, and where that sends it.
    task: Option<(String, Point)>,
}

/// The gates, gaps and obstacles that are not as the chart has them.
#[derive(Clone, PartialEq, Serialize)]
pub struct Solids {
    /// Whether each is open.
    gates: BTreeMap<u32, bool>,
    gaps: Vec<Point>,
    obstacles: Vec<[Point; 4]>,
}

/// Something that is drawn for a while.
#[derive(Clone, Serialize)]
struct Sign {
    kind: &'static str,
    from: f64,
    until: f64,
    at: Point,
    to: Option<Point>,
}

impl Solids {
    pub fn new<'a>(
        status: &BarrierStatus,
        placed: impl Iterator<Item = &'a PlacedObstacle>,
    ) -> Self {
        Self {
            gates: status.gates.iter().map(|(&gate, &it)| (gate, it == GateState::Open)).collect(),
            gaps: status.gaps.iter().map(|&at| steps(at.into())).collect(),
            obstacles: placed.map(|it| it.block().plan.corners().map(steps)).collect(),
        }
    }

    fn size(&self) -> usize {
        self.gates.len() + self.gaps.len() + self.obstacles.len()
    }
}

impl Hunt {
    /// Call it once a second.
    pub fn sample(&mut self, now: &dyn Moment, hq: &HqView) {
        let (seconds, point) = (now.seconds(), |at: [f32; 2]| steps(at.into()));
        let daylight = now.scenario().setup().eyesight().weather.daylight(seconds);
        self.daylight.set(seconds, (daylight * 20.0).round() / 20.0);
        self.alert.set(seconds, hq.alert.clone());
        let leads = hq.beliefs.iter().filter(|it| it.is_actionable).map(|it| Belief {
            at: point(it.at),
            radius: (it.radius / 5.0).ceil() as u32 * 5,
            seen: (seconds - it.age).round() as i64,
        });
        self.size += hq.beliefs.len() * usize::from(self.beliefs.set(seconds, leads.collect()));
        if seconds >= self.next_heat {
            self.size += hq.heat.len() / 8 * usize::from(self.heat.set(seconds, heat_of(hq)));
            self.next_heat = seconds + HEAT_INTERVAL_S;
        }
        let objectives = now.round().mission.objectives;
        let open = objectives.iter().filter(|it| it.state.is_next()).flat_map(|it| &it.places);
        self.size += usize::from(self.goals.set(seconds, open.copied().map(point).collect()));
        let solids = Solids::new(&now.barriers(), now.obstacles().iter());
        self.size += solids.size() * usize::from(self.solids.set(seconds, solids));
        for unit in &hq.units {
            let post = Post {
                at: point(unit.at),
                heard: (seconds - unit.age).round() as i64,
                strength: unit.strength,
                task: unit.task.as_ref().map(|it| (it.order.clone(), point(it.at))),
            };
            let posts = self.posts.entry(unit.name.clone()).or_default();
            self.size += usize::from(posts.set(seconds, post));
        }
        for unit in now.units() {
            let state = match unit.strength {
                0 => "Nobody is left".to_owned(),
                strength => format!("{strength} strong, {}", unit.state),
            };
            self.size += usize::from(self.states.entry(unit.name).or_default().set(seconds, state));
        }
    }

    pub fn note(&mut self, entry: &JournalEntry, now: &dyn Moment) {
        self.size += 1;
        self.signs.extend(sign_of(entry, now));
    }

    /// All that shows now.
    pub fn latest(&self, seconds: f64) -> Self {
        let signs = self.signs.iter().rev().take(LATEST_SIGNS).rev();
        Self {
            daylight: self.daylight.latest(),
            alert: self.alert.latest(),
            beliefs: self.beliefs.latest(),
            heat: self.heat.latest(),
            goals: self.goals.latest(),
            solids: self.solids.latest(),
            posts: self.posts.iter().map(|(name, it)| (name.clone(), it.latest())).collect(),
            states: self.states.iter().map(|(name, it)| (name.clone(), it.latest())).collect(),
            signs: signs.filter(|it| it.until >= seconds).cloned().collect(),
            ..Self::default()
        }
    }
}

fn heat_of(hq: &HqView) -> Heat {
    let (mut heat, mut held) = (Heat::default(), 0.0);
    for cell in &hq.heat {
        let Some(band) = HEAT_BANDS.iter().position(|&most| held < most) else { break };
        heat.bands[band].push(steps(cell.centre.into()));
        (heat.side, held) = (cell.size, held + cell.share);
    }
    heat.bands.iter_mut().for_each(|cells| cells.sort_unstable());
    heat
}

/// Routine reports of position are left out.
fn sign_of(entry: &JournalEntry, now: &dyn Moment) -> Option<Sign> {
    let setup = now.scenario().setup();
    let place = |field| match entry.text(field)? {
        "hq" => Some(setup.hq()),
        name => now.place_of(name),
    };
    let is_routine = || entry.text("message") == Some("status");
    let (kind, seconds, at, to): (_, _, _, Option<Vec2>) = match entry.kind() {
        "weapon.fired" => ("shot", SHOT_S, place("who")?, Some(place("target")?)),
        "trail.found" => ("trail found", TRAIL_S, point_of(entry)?, None),
        "trail.lost" => ("trail lost", TRAIL_S, point_of(entry)?, None),
        "radio.sent" if !is_routine() => {
            ("call", setup.rules.radio.air_time.0, place("from")?, Some(place("to")?))
        }
        "radio.lost" | "radio.dropped" if !is_routine() => (
            "message lost",
            LOST_S,
            place(if entry.text("from")? == "hq" { "to" } else { "from" })?,
            None,
        ),
        _ => return None,
    };
    let from = entry.seconds();
    Some(Sign { kind, from, until: from + seconds, at: steps(at), to: to.map(steps) })
}
