//! Draws what the hunters have used: lines, ambushes, dogs, flares and searchlights.

use std::collections::{BTreeMap, BTreeSet};

use dragnet_core::{GameEvent, JournalEntry};
use dragnet_runner::{Moment, plan_view};
use dragnet_sim::BodyKind;
use glam::Vec2;

use super::canvas::Canvas;
use super::mind::circle;
use super::style::Style;

const LIGHT: &str = "#a8f4ff";
const LINE: &str = "#10407a";
const SMALL_DOT: &str = "M-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0";
/// A helicopter's light is drawn as a band this wide.
const BAND_PX: f32 = 9.0;

#[derive(Default)]
pub(super) struct Means {
    /// Each line as it stood at one moment.
    combs: Vec<Vec<Vec2>>,
    /// Where men have lain in wait, to the nearest 10 m.
    ambushes: BTreeSet<[i32; 2]>,
    flares: Vec<Vec2>,
    beams: Vec<[Vec2; 2]>,
    /// Each unbroken stretch of a dog's tracking, and of an aircraft's light, by name.
    trails: Stretches,
    pools: Stretches,
}

#[derive(Default)]
struct Stretches {
    open: BTreeMap<String, Vec<Vec2>>,
    ended: Vec<Vec<Vec2>>,
}

impl Stretches {
    /// Whoever is not among these has ended his stretch.
    fn extend(&mut self, points: BTreeMap<String, Vec2>) {
        self.ended
            .extend(self.open.extract_if(.., |name, _| !points.contains_key(name)).map(|it| it.1));
        points.into_iter().for_each(|(name, at)| self.open.entry(name).or_default().push(at));
    }

    fn all(&self) -> impl Iterator<Item = &Vec<Vec2>> {
        self.ended.iter().chain(self.open.values())
    }
}

impl Means {
    pub fn note(&mut self, entry: &JournalEntry) {
        if let Some(GameEvent::FlareLit { x, z, .. }) = entry.event() {
            self.flares.push(Vec2::new(x, z));
        }
    }

    /// Lines are noted only if `with_lines`, so that they do not run together.
    pub fn sample(&mut self, now: &dyn Moment, with_lines: bool) {
        let figures = now.figures();
        let (mut trails, mut pools) = (BTreeMap::new(), BTreeMap::new());
        for unit in now.units() {
            let prefix = format!("{}/", unit.name);
            let own = figures.iter().filter(|it| {
                it.identity.name.starts_with(&prefix)
                    && it.looks.riding.is_none()
                    && !it.looks.is_down
            });
            let spots = |kind| {
                own.clone()
                    .filter(move |it| it.identity.kind == kind)
                    .map(|it| plan_view(it.pose.position))
            };
            match unit.state.as_str() {
                "combing" if with_lines => self.combs.push(spots(BodyKind::Person).collect()),
                "lying in wait" => {
                    let still =
                        own.filter(|it| it.looks.stance == Some(dragnet_sim::Stance::Crouched));
                    self.ambushes.extend(still.map(|it| {
                        (plan_view(it.pose.position) / 10.0).round().as_ivec2().to_array()
                    }));
                }
                "tracking" => trails.extend(spots(BodyKind::Dog).next().map(|at| (unit.name, at))),
                _ => {}
            }
        }
        for (figure, end) in figures.iter().filter_map(|it| Some((it, plan_view(it.looks.beam?)))) {
            match figure.identity.kind {
                BodyKind::Vehicle => self.beams.push([plan_view(figure.pose.position), end]),
                BodyKind::Aircraft => _ = pools.insert(figure.identity.name.clone(), end),
                _ => {}
            }
        }
        self.trails.extend(trails);
        self.pools.extend(pools);
    }

    /// What goes under the tracks.
    pub fn draw_lights(&self, canvas: &mut Canvas, flare_radius: f32) {
        canvas.draw("helicopter's light", Style::Line("#a8f4ff99", BAND_PX), self.pools.all());
        canvas.draw("searchlight", Style::Line("#a8f4ffcc", 1.5), &self.beams);
        self.draw_flares(canvas, flare_radius);
    }

    pub fn draw_flares(&self, canvas: &mut Canvas, flare_radius: f32) {
        canvas.draw(
            "lit by a flare",
            Style::Wash(LIGHT, 0.7),
            self.flares.iter().map(|&at| circle(at, flare_radius)),
        );
    }

    pub fn draw_hunters(&self, canvas: &mut Canvas) {
        canvas.draw("line, combing", Style::Dashes(LINE, 1.2, "3 2"), &self.combs);
        self.draw_ambushes_and_dogs(canvas);
    }

    pub fn draw_ambushes_and_dogs(&self, canvas: &mut Canvas) {
        let men = self.ambushes.iter().map(|&[x, z]| [10.0 * Vec2::new(x as f32, z as f32)]);
        canvas.draw("man in ambush", Style::Mark("#000000", SMALL_DOT), men);
        canvas.draw("dog, tracking", Style::Dashes("#7a1020", 3.0, "2 4"), self.trails.all());
    }
}
