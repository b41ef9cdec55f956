//! Gathers tracks and events during a run, and draws them over the map.

use std::collections::BTreeMap;
use std::io::{self, Write};

use dragnet_core::{JournalEntry, TICKS_PER_SECOND};
use dragnet_sim::{Body, HqView, Simulation};
use glam::Vec2;

use super::canvas::{CROSS, Canvas, DIAMOND, DOT, SQUARE, Style, TRIANGLE};
use super::mind::{circle, draw_beliefs, draw_heat, draw_reach, draw_swept, draw_tasks};
use super::scenery::{draw_landmarks, draw_map};
use dragnet_scenario::{Report, Run};

const TICKS_PER_SAMPLE: u64 = TICKS_PER_SECOND / 2;
const TICKS_PER_HQ_SAMPLE: u64 = 5 * TICKS_PER_SECOND;
/// A man who has not been seen for this long is lost.
const LOST_S: f64 = 60.0;
const MIN_STEP_M: f32 = 1.0;
/// A longer step between samples is a teleport or a ride, and breaks a track.
const MAX_STEP_M: f32 = 25.0;
const MIN_VIEW_M: f32 = 500.0;
const CONVOY_COLOURS: [&str; 4] = ["#e4572e", "#1f6fd0", "#c2269a", "#00898a"];

const UNIT_COLOUR: &str = "#8e44ad";
/// The events that are marked: kind, name in the legend, and look.
const MARKS: [(&str, &str, Style); 20] = [
    ("unit.arrived", "unit arrived", Style::Mark("#5b2a86", DIAMOND)),
    ("block.set", "roadblock", Style::Mark("#5b2a86", "M-7-3h14v6h-14z")),
    ("team.reboarded", "reboarded", Style::Mark("#3c8dbc", DOT)),
    ("weapon.fired", "fired from", Style::Mark("#ff7a00", "M-2-2h4v4h-4z")),
    ("team.dismounted", "dismounted", Style::Mark("#10407a", TRIANGLE)),
    ("person.fainted", "unconscious", Style::Mark("#c86478", CROSS)),
    ("round.called", "called the helicopter", Style::Mark("#00898a", DIAMOND)),
    ("round.helicopter", "helicopter", Style::Mark("#00898a", TRIANGLE)),
    ("radio.lost", "message lost", Style::Mark("#c2269a", CROSS)),
    ("belief.new", "belief formed", Style::Mark("#d0021b", DIAMOND)),
    ("vehicle.held", "held", Style::Mark("#f2c400", SQUARE)),
    ("vehicle.resumed", "resumed", Style::Mark("#12853c", TRIANGLE)),
    ("person.killed", "killed", Style::Mark("#7a1020", CROSS)),
    ("person.captured", "captured", Style::Mark("#6b4c9a", SQUARE)),
    ("vehicle.arrived", "arrived", Style::Mark("#12853c", SQUARE)),
    ("vehicle.released", "released", Style::Mark("#e09b00", DIAMOND)),
    ("vehicle.immobilised", "immobilised", Style::Mark("#666666", CROSS)),
    ("vehicle.collided", "collision", Style::Mark("#d0021b", TRIANGLE)),
    ("vehicle.destroyed", "destroyed", Style::Mark("#000000", CROSS)),
    ("cargo.looted", "looted", Style::Mark("#8a5a00", SQUARE)),
];

#[derive(Default)]
pub struct Sketch {
    /// Each unbroken stretch of each track, by name.
    tracks: BTreeMap<String, Vec<Vec<Vec2>>>,
    marks: Vec<(&'static str, Vec2)>,
    swept: Vec<Vec2>,
    /// HQ's mind when it was last guessing at a lost man, and the seconds then.
    last_hunt: Option<(HqView, f64)>,
}

impl Sketch {
    /// Call it once for each tick.
    pub fn observe(&mut self, run: &Run) {
        let simulation = run.simulation();
        if simulation.tick().is_multiple_of(TICKS_PER_SAMPLE) {
            simulation.bodies().into_iter().for_each(|body| self.extend_track(body));
        }
        if simulation.tick().is_multiple_of(TICKS_PER_HQ_SAMPLE) {
            let hq = simulation.hq();
            if !hq.heat.is_empty()
                && hq.beliefs.iter().any(|it| it.is_actionable && it.age >= LOST_S)
            {
                self.last_hunt = Some((hq, simulation.seconds()));
            }
        }
        for entry in run.events() {
            let kind = MARKS.iter().map(|mark| mark.0).find(|&kind| kind == entry.kind());
            self.marks.extend(kind.and_then(|kind| Some((kind, scene(entry, simulation)?))));
            if entry.kind() == "area.swept" {
                let cells = simulation.hq().swept.into_iter().map(|cell| Vec2::from(cell.centre));
                self.swept
                    .extend(cells.filter(|cell| !self.swept.contains(cell)).collect::<Vec<_>>());
            }
        }
    }

    pub fn write(&self, out: impl Write, run: &Run, report: &Report) -> io::Result<()> {
        let setup = run.scenario().setup();
        let routes = report
            .convoys
            .iter()
            .map(|convoy| convoy.route.iter().map(|&[x, _, z]| Vec2::new(x, z)).collect());
        let routes: Vec<Vec<Vec2>> = routes.collect();
        let tracks = self.tracks.values().flatten();
        let rims: Vec<_> = report
            .hq
            .beliefs
            .iter()
            .map(|belief| circle(belief.at.into(), belief.radius))
            .collect();
        let mut canvas =
            frame(tracks.chain(&routes).chain(&rims).flatten().copied(), setup.map.size());
        draw_map(&mut canvas, &setup.map)?;
        draw_reach(&mut canvas, setup);
        draw_swept(&mut canvas, &self.swept, setup.rules.search.cell_size);
        let (hunt, seconds) =
            self.last_hunt.as_ref().map_or((&report.hq, report.sim_seconds), |it| (&it.0, it.1));
        draw_heat(&mut canvas, hunt, seconds);
        draw_beliefs(&mut canvas, &report.hq);

        for (index, convoy) in report.convoys.iter().enumerate() {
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
        self.draw_units(&mut canvas, report);
        self.draw_people(&mut canvas);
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
        let stocks = report.round.stocks.keys().filter_map(|base| setup.places.get(base));
        canvas.draw("stock", Style::Mark("#8a5a00", DIAMOND), stocks.map(|&at| [at]));
        let wrecks = run.simulation().bodies().into_iter().filter(|body| body.state == "destroyed");
        canvas.draw(
            "wreck",
            Style::Mark("#444444", SQUARE),
            wrecks.map(|wreck| [plan_view(&wreck)]),
        );
        for (kind, name, style) in MARKS {
            canvas.draw(
                name,
                style,
                self.marks.iter().filter(|mark| mark.0 == kind).map(|mark| [mark.1]),
            );
        }
        draw_landmarks(&mut canvas, &setup.places, &setup.masts);
        let verdict = if report.passed { "passed" } else { "failed" };
        let subtitle =
            format!("seed {}, {:.0} s simulated, {verdict}", report.seed, report.sim_seconds);
        canvas.write(out, [&report.scenario, &subtitle, setup.map.credit()])
    }

    /// The tracks of motorised units, and the order that each unit ends on.
    fn draw_units(&self, canvas: &mut Canvas, report: &Report) {
        for unit in &report.units {
            if report.convoys.iter().all(|convoy| convoy.source != unit.name) {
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
                canvas.label(at, &format!("{}{}", unit.name, order.unwrap_or_default()));
            }
        }
    }

    /// A patrol is drawn by its operator, and anyone who is of no group is an escapee.
    fn draw_people(&self, canvas: &mut Canvas) {
        let operators = self
            .tracks
            .iter()
            .filter_map(|(name, track)| Some((name.strip_suffix("/operator")?, track)));
        let others = self
            .tracks
            .iter()
            .filter(|(name, _)| !name.contains('/'))
            .map(|(name, track)| (name.as_str(), track));
        let kinds = [
            ("patrol", "#10407a", operators.collect::<Vec<_>>()),
            ("escapee", "#b45f00", others.collect()),
        ];
        for (kind, colour, people) in kinds {
            for (name, track) in people {
                canvas.draw(
                    &format!("track of {kind}"),
                    Style::Line(colour, 2.0),
                    track.iter().filter(|stretch| stretch.len() > 1),
                );
                if let Some(&end) = track.last().and_then(|stretch| stretch.last()) {
                    canvas.draw(&format!("{kind}, at the end"), Style::Mark(colour, DOT), [[end]]);
                    canvas.label(end, name);
                }
            }
        }
    }

    fn extend_track(&mut self, body: Body) {
        let at = plan_view(&body);
        let stretches = self.tracks.entry(body.name).or_default();
        match stretches.last_mut().and_then(|stretch| Some((stretch.last()?.distance(at), stretch)))
        {
            Some((step, _)) if step < MIN_STEP_M => {}
            Some((step, stretch)) if step <= MAX_STEP_M => stretch.push(at),
            _ => stretches.push(vec![at]),
        }
    }
}

/// Where an event happened. For a message that is where its group was.
fn scene(entry: &JournalEntry, simulation: &Simulation) -> Option<Vec2> {
    let figure = |field| Some(entry.get(field)?.as_f64()? as f32);
    let body =
        || ["who", "from", "to"].into_iter().find_map(|field| simulation.body(entry.text(field)?));
    figure("x").zip(figure("z")).map(Vec2::from).or_else(|| body().as_ref().map(plan_view))
}

fn plan_view(body: &Body) -> Vec2 {
    Vec2::new(body.position[0], body.position[2])
}

/// The part of the map where something happened, or all of it if nothing did.
fn frame(points: impl Iterator<Item = Vec2>, map_size: Vec2) -> Canvas {
    let (low, high) =
        points.fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at), high.max(at)));
    if low.x > high.x {
        return Canvas::new(-map_size / 2.0, map_size / 2.0);
    }
    let span = (high - low).max_element().max(MIN_VIEW_M);
    let size = ((high - low).max(Vec2::splat(span / 2.0)) + span / 4.0).min(map_size);
    let centre = low.midpoint(high).clamp((size - map_size) / 2.0, (map_size - size) / 2.0);
    Canvas::new(centre - size / 2.0, centre + size / 2.0)
}
