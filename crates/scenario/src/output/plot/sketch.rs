//! Gathers tracks and events during a run, and draws them over the map.

use std::collections::BTreeMap;
use std::io::{self, Write};

use dragnet_core::TICKS_PER_SECOND;
use dragnet_sim::{Body, BodyKind};
use glam::Vec2;

use super::canvas::{CROSS, Canvas, DIAMOND, DOT, SQUARE, Style, TRIANGLE};
use super::scenery::{draw_landmarks, draw_map};
use crate::{Report, Run};

const TICKS_PER_SAMPLE: u64 = TICKS_PER_SECOND / 2;
const MIN_STEP_M: f32 = 1.0;
/// A longer step between samples is a teleport or a ride, and breaks a track.
const MAX_STEP_M: f32 = 25.0;
const MIN_VIEW_M: f32 = 500.0;
const CONVOY_COLOURS: [&str; 4] = ["#e4572e", "#1f6fd0", "#c2269a", "#00898a"];

/// The events that are marked: kind, name in the legend, and look.
const MARKS: [(&str, &str, Style); 8] = [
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
    /// By name: what it is, and each unbroken stretch of its track.
    tracks: BTreeMap<String, (BodyKind, Vec<Vec<Vec2>>)>,
    marks: Vec<(&'static str, Vec2)>,
    entries_read: usize,
}

impl Sketch {
    /// Call it once for each tick.
    pub fn observe(&mut self, run: &Run) {
        let simulation = run.simulation();
        if simulation.tick().is_multiple_of(TICKS_PER_SAMPLE) {
            simulation.bodies().into_iter().for_each(|body| self.extend_track(body));
        }
        for entry in
            &run.journal()[std::mem::replace(&mut self.entries_read, run.journal().len())..]
        {
            let kind = MARKS.iter().map(|mark| mark.0).find(|&kind| kind == entry.kind());
            self.marks.extend(
                kind.and_then(|kind| {
                    Some((kind, plan_view(&simulation.body(entry.text("who")?)?)))
                }),
            );
        }
    }

    pub fn write(&self, out: impl Write, run: &Run, report: &Report) -> io::Result<()> {
        let setup = &run.scenario().setup;
        let routes = report
            .convoys
            .iter()
            .map(|convoy| convoy.route.iter().map(|&[x, _, z]| Vec2::new(x, z)).collect());
        let routes: Vec<Vec<Vec2>> = routes.collect();
        let tracks = self.tracks.values().flat_map(|track| &track.1);
        let mut canvas = frame(tracks.chain(&routes).flatten().copied(), setup.map.size());
        draw_map(&mut canvas, &setup.map)?;

        for (index, convoy) in report.convoys.iter().enumerate() {
            let colour = CONVOY_COLOURS[index % CONVOY_COLOURS.len()];
            let name = if index < CONVOY_COLOURS.len() {
                format!("track of {:.14}", convoy.source)
            } else {
                String::new()
            };
            let tracks =
                convoy.vehicles.iter().filter_map(|vehicle| self.tracks.get(&vehicle.name));
            canvas.draw(&name, Style::Line(colour, 2.5), tracks.clone().flat_map(|track| &track.1));
            canvas.draw(
                "waypoint",
                Style::Mark(colour, "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"),
                routes[index].chunks(1),
            );
            canvas.draw("start", Style::Mark("#0b4f9e", DOT), tracks.map(|track| [track.1[0][0]]));
        }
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

    fn extend_track(&mut self, body: Body) {
        let at = plan_view(&body);
        let stretches = &mut self.tracks.entry(body.name).or_insert((body.kind, Vec::new())).1;
        match stretches.last_mut().and_then(|stretch| Some((stretch.last()?.distance(at), stretch)))
        {
            Some((step, _)) if step < MIN_STEP_M => {}
            Some((step, stretch)) if step <= MAX_STEP_M => stretch.push(at),
            _ => stretches.push(vec![at]),
        }
    }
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
