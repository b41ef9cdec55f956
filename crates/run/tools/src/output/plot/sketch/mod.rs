//! Gathers tracks and events during a run, and draws them over the map.

mod ending;
mod round;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::RangeInclusive;

use dragnet_core::TICKS_PER_SECOND;
use dragnet_page::Story;
use dragnet_runner::{Moment, plan_view};
use dragnet_sim::{Body, BodyKind, HqView, Setup};
use glam::Vec2;

use self::ending::Ending;
use super::canvas::Canvas;
use super::events::Events;
use super::focus::{Zoom, frame};
use super::means::Means;
use super::mind::{circle, draw_beliefs, draw_heat, draw_reach, draw_swept, draw_tasks};
use super::obstacles::Obstacles;
use super::scenery::{draw_landmarks, draw_map, draw_objectives};
use super::story::draw_story;
use super::style::{CROSS, DIAMOND, DOT, SQUARE, Style};

const TICKS_PER_SAMPLE: u64 = TICKS_PER_SECOND / 2;
const TICKS_PER_HQ_SAMPLE: u64 = 5 * TICKS_PER_SECOND;
const TICKS_PER_LINE: u64 = 30 * TICKS_PER_SECOND;
/// A man who has not been seen for this long is lost.
const LOST_S: f64 = 60.0;
const MIN_STEP_M: f32 = 1.0;
/// A longer step between samples is a teleport or a ride, and breaks a track.
const MAX_STEP_M: f32 = 25.0;
/// What the name of an aircraft's track begins with. No other name can.
const AIRCRAFT: &str = "/";
const CONVOY_COLOURS: [&str; 4] = ["#e4572e", "#1f6fd0", "#c2269a", "#00898a"];

const UNIT_COLOUR: &str = "#8e44ad";

pub struct Sketch {
    zoom: Option<Zoom>,
    /// The seconds that are drawn.
    span: RangeInclusive<f64>,
    /// Each unbroken stretch of each track, by name.
    tracks: BTreeMap<String, Vec<Vec<Vec2>>>,
    /// Whether a mission too is drawn with every layer, and not only its story.
    has_all_layers: bool,
    events: Events,
    story: Story,
    obstacles: Obstacles,
    means: Means,
    swept: Vec<Vec2>,
    has_new_sweep: bool,
    /// HQ's mind when it was last guessing at a lost man, and the seconds then.
    last_hunt: Option<(HqView, f64)>,
    /// How things stood at the end of the span, if the run went on.
    at_end: Option<Ending>,
}

impl Default for Sketch {
    fn default() -> Self {
        Self::new(None, 0.0..=f64::MAX)
    }
}

impl Sketch {
    pub fn new(zoom: Option<Zoom>, span: RangeInclusive<f64>) -> Self {
        let (tracks, events, story, obstacles, means, swept) = Default::default();
        Self {
            zoom,
            span,
            tracks,
            has_all_layers: false,
            events,
            story,
            obstacles,
            means,
            swept,
            has_new_sweep: false,
            last_hunt: None,
            at_end: None,
        }
    }

    pub fn with_all_layers(self, has_all_layers: bool) -> Self {
        Self { has_all_layers, ..self }
    }

    /// Call it once for each tick.
    pub fn observe(&mut self, now: &dyn Moment) {
        if now.seconds() > *self.span.end() && self.at_end.is_none() {
            self.at_end = Some(Ending::of(now));
        }
        if !self.span.contains(&now.seconds()) {
            return;
        }
        let is_sampled = now.tick().is_multiple_of(TICKS_PER_SAMPLE);
        if is_sampled || now.events().iter().any(|it| it.kind().starts_with("obstacle.")) {
            self.obstacles.note(now);
        }
        if is_sampled {
            now.bodies().into_iter().for_each(|body| self.extend_track(body));
        }
        if now.tick().is_multiple_of(TICKS_PER_HQ_SAMPLE) {
            self.means.sample(now, now.tick().is_multiple_of(TICKS_PER_LINE));
        }
        if now.tick().is_multiple_of(dragnet_runner::TICKS_PER_HEAT_MAP) {
            let hq = now.hq();
            if !hq.heat.is_empty()
                && hq.beliefs.iter().any(|it| it.is_actionable && it.age >= LOST_S)
            {
                self.last_hunt = Some((hq, now.seconds()));
            }
        }
        for entry in now.events() {
            self.events.note(entry, now);
            self.story.note(entry, now);
            self.means.note(entry);
            self.has_new_sweep |= entry.kind() == "area.swept";
        }
        // A recording has HQ's mind only once a second.
        if self.has_new_sweep {
            self.has_new_sweep = !now.tick().is_multiple_of(TICKS_PER_SECOND);
            let cells = now.hq().swept.into_iter().map(|cell| Vec2::from(cell.centre));
            self.swept.extend(cells.filter(|cell| !self.swept.contains(cell)).collect::<Vec<_>>());
        }
    }

    /// A recording does not say whether its run `passed`.
    pub fn write(
        &self,
        out: impl Write,
        last: &dyn Moment,
        passed: Option<bool>,
    ) -> io::Result<()> {
        let (scenario, whole) = (last.scenario(), Ending::of(last));
        let (setup, ending) = (scenario.setup(), self.at_end.as_ref().unwrap_or(&whole));
        let is_mission = setup.objectives.is_some() || setup.custody.is_some();
        let mut canvas =
            match is_mission && !self.has_all_layers && !ending.round.escapees.is_empty() {
                true => self.draw_round(setup, ending)?,
                false => self.draw_all(setup, ending)?,
            };
        draw_story(&mut canvas, &self.story);
        let subtitle = self.subtitle(&whole, scenario.seed(), passed);
        canvas.write(out, [scenario.name(), &subtitle, setup.map.credit()])
    }

    fn canvas(&self, points: impl Iterator<Item = Vec2>, setup: &Setup) -> Canvas {
        self.zoom.map_or_else(|| frame(points, setup.map.size()), |it| it.canvas(setup.map.size()))
    }

    fn draw_all(&self, setup: &Setup, ending: &Ending) -> io::Result<Canvas> {
        let routes = ending
            .convoys
            .iter()
            .map(|convoy| convoy.route.iter().map(|&[x, _, z]| Vec2::new(x, z)).collect());
        let routes: Vec<Vec<Vec2>> = routes.collect();
        let tracks =
            self.tracks.iter().filter(|it| !it.0.starts_with(AIRCRAFT)).flat_map(|it| it.1);
        let rims: Vec<_> = ending
            .hq
            .beliefs
            .iter()
            .map(|belief| circle(belief.at.into(), belief.radius))
            .collect();
        let mut canvas = self.canvas(tracks.chain(&routes).chain(&rims).flatten().copied(), setup);
        draw_map(&mut canvas, &setup.map, &ending.barriers)?;
        self.obstacles.draw(&mut canvas);
        draw_reach(&mut canvas, setup);
        draw_swept(&mut canvas, &self.swept, setup.rules.search.cell_size);
        let (hunt, seconds) =
            self.last_hunt.as_ref().map_or((&ending.hq, ending.seconds), |it| (&it.0, it.1));
        draw_heat(&mut canvas, hunt, seconds);
        draw_beliefs(&mut canvas, &ending.hq);
        self.means.draw_lights(&mut canvas, setup.rules.lights.flare_radius);

        for (index, convoy) in ending.convoys.iter().enumerate() {
            let colour = CONVOY_COLOURS[index % CONVOY_COLOURS.len()];
            let name = if index < CONVOY_COLOURS.len() {
                format!("track of {:.14}", convoy.source)
            } else {
                String::new()
            };
            let tracks =
                convoy.vehicles.iter().filter_map(|vehicle| self.tracks.get(&vehicle.name));
            canvas.draw(&name, Style::Line(colour, 2.5), tracks.clone().flatten());
            canvas.draw(
                "waypoint",
                Style::Mark(colour, "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"),
                routes[index].chunks(1),
            );
            canvas.draw("start", Style::Mark("#0b4f9e", DOT), tracks.map(|track| [track[0][0]]));
        }
        draw_tasks(&mut canvas, hunt, seconds);
        self.draw_units(&mut canvas, ending);
        self.draw_people(&mut canvas, ending);
        self.means.draw_hunters(&mut canvas);
        // Only someone who came in a vehicle has a name of three parts.
        let infantry = self
            .tracks
            .iter()
            .filter(|(name, _)| name.matches('/').count() == 2)
            .flat_map(|it| it.1);
        canvas.draw(
            "track of infantry",
            Style::Line("#10407a", 1.0),
            infantry.filter(|stretch| stretch.len() > 2),
        );
        let stocks = ending.round.stocks.keys().filter_map(|base| setup.places.get(base));
        canvas.draw("stock", Style::Mark("#8a5a00", DIAMOND), stocks.map(|&at| [at]));
        let wrecks = ending.bodies.iter().filter(|body| body.state == "destroyed");
        canvas.draw(
            "wreck",
            Style::Mark("#444444", SQUARE),
            wrecks.map(|wreck| [plan_view(wreck.position)]),
        );
        let flights =
            self.tracks.iter().filter(|it| it.0.starts_with(AIRCRAFT)).flat_map(|it| it.1);
        canvas.draw("track of helicopter", Style::Line("#00898a", 1.0), flights);
        draw_objectives(&mut canvas, &setup.mission().objectives, setup);
        draw_landmarks(&mut canvas, &setup.map, &setup.places, &setup.masts);
        self.events.draw(&mut canvas);
        Ok(canvas)
    }

    fn subtitle(&self, ending: &Ending, seed: u64, passed: Option<bool>) -> String {
        let verdict = passed.map_or("", |it| if it { ", passed" } else { ", failed" });
        let outcome =
            ending.round.outcome.as_ref().map(|it| format!(", ended in {it}")).unwrap_or_default();
        let (from, to) = (*self.span.start(), self.span.end().min(ending.seconds));
        let shown = match from > 0.0 || self.at_end.is_some() {
            true => format!("; showing {from:.0} to {to:.0} s"),
            false => String::new(),
        };
        format!("seed {seed}, {:.0} s simulated{verdict}{outcome}{shown}", ending.seconds)
    }

    /// The tracks of motorised units, and the order that each unit ends on.
    fn draw_units(&self, canvas: &mut Canvas, ending: &Ending) {
        for unit in &ending.units {
            if ending.convoys.iter().all(|convoy| convoy.source != unit.name) {
                let tracks = unit.vehicles.iter().filter_map(|vehicle| self.tracks.get(vehicle));
                canvas.draw(
                    "track of unit",
                    Style::Line(UNIT_COLOUR, 2.5),
                    tracks.clone().flatten(),
                );
                canvas.draw(
                    "start",
                    Style::Mark("#0b4f9e", DOT),
                    tracks.map(|track| [track[0][0]]),
                );
            }
            let points = unit.order.iter().flat_map(|order| &order.points).map(|&at| [at.into()]);
            canvas.draw("point of an order", Style::Mark(UNIT_COLOUR, CROSS), points);
            if let Some(at) = unit
                .at
                .map(Vec2::from)
                .filter(|_| unit.formation.is_some() && unit.state != "in convoy")
            {
                let order = unit.order.as_ref().map(|order| format!(": {}", order.kind));
                canvas.draw("unit, at the end", Style::Mark(UNIT_COLOUR, DOT), [[at]]);
                canvas.remark(at, format!("{}{}", unit.name, order.unwrap_or_default()));
            }
        }
    }

    /// A patrol is drawn by its operator. A vehicle that is of no unit is driven only by escapees.
    fn draw_people(&self, canvas: &mut Canvas, ending: &Ending) {
        let operators = self
            .tracks
            .iter()
            .filter_map(|(name, track)| Some((name.strip_suffix("/operator")?, track)));
        let loose = self.tracks.iter().filter(|(name, _)| !name.contains('/'));
        let (others, cars): (Vec<_>, Vec<_>) = loose
            .map(|(name, track)| (name.as_str(), track))
            .partition(|it| ending.round.escapees.contains_key(it.0));
        let drives = cars.iter().flat_map(|it| it.1).filter(|stretch| stretch.len() > 1);
        canvas.draw("track of stolen vehicle", Style::Line("#b45f00", 3.5), drives);
        let kinds =
            [("patrol", "#10407a", operators.collect::<Vec<_>>()), ("escapee", "#b45f00", others)];
        for (kind, colour, people) in kinds {
            for (name, track) in people {
                canvas.draw(
                    &format!("track of {kind}"),
                    Style::Line(colour, 2.0),
                    track.iter().filter(|stretch| stretch.len() > 1),
                );
                if let Some(&end) = track.last().and_then(|stretch| stretch.last()) {
                    canvas.draw(&format!("{kind}, at the end"), Style::Mark(colour, DOT), [[end]]);
                    canvas.remark(end, name.to_owned());
                }
            }
        }
    }

    fn extend_track(&mut self, body: Body) {
        let at = dragnet_runner::recorded_plan_view(body.position);
        let is_aircraft = body.kind == BodyKind::Aircraft;
        let name = if is_aircraft { format!("{AIRCRAFT}{}", body.name) } else { body.name };
        let stretches = self.tracks.entry(name).or_default();
        match stretches.last_mut().and_then(|stretch| Some((stretch.last()?.distance(at), stretch)))
        {
            Some((step, _)) if step < MIN_STEP_M => {}
            Some((step, stretch)) if step <= MAX_STEP_M || is_aircraft => stretch.push(at),
            _ => stretches.push(vec![at]),
        }
    }
}
