//! A host's terrain, roads, obstacles and places, and the build.

use std::io::Write;
use std::sync::Arc;

use dragnet_core::Checker;
use dragnet_map::{
    Blueprint, Building, CompoundPlan, Cover, MAX_SIDE_M, Map, RoadClass, Terrain, Tree, Way,
    compass_heading,
};
use glam::Vec2;

use super::compounds::add_compounds;
use crate::{InputError, Overrides};

const MAX_HEIGHT_M: f32 = 9000.0;

/// A host's terrain, roads, obstacles and places, in metres about the origin. Points are x and z.
///
/// Roads get smooth profiles, and the ground is cut and filled to meet them. Where that matters,
/// draw the ground from the `Landscape`.
#[derive(Clone, Debug)]
pub struct MapBuilder {
    pub(super) blueprint: Blueprint,
    /// They are sited on the finished map.
    pub(super) compounds: Vec<CompoundPlan>,
    pub(super) faults: Vec<String>,
}

impl MapBuilder {
    /// `size` is the width and depth. `height` is asked for every 4 m. Ground below zero is under the sea.
    pub fn new(size: [f32; 2], mut height: impl FnMut(f32, f32) -> f32) -> Self {
        let mut faults = out_of_range("the map's size", &size, 16.0, MAX_SIDE_M);
        let size = if faults.is_empty() { size.into() } else { Vec2::splat(16.0) };
        let terrain = Terrain::from_fn(size, |at| {
            let found = height(at.x, at.y);
            if faults.is_empty() && !(-MAX_HEIGHT_M..=MAX_HEIGHT_M).contains(&found) {
                faults = out_of_range(
                    &format!("the height at ({}, {})", at.x, at.y),
                    &[found],
                    -MAX_HEIGHT_M,
                    MAX_HEIGHT_M,
                );
            }
            found
        });
        let mut blueprint = Blueprint::new(terrain);
        blueprint.openings.gates_span_open_roads = true;
        Self { blueprint, compounds: Vec::new(), faults }
    }

    /// A two-way road. Roads join where they meet or cross.
    pub fn road(self, points: impl IntoIterator<Item = [f32; 2]>, width: f32) -> Self {
        self.way(points, width, |way| way)
    }

    /// A stretch of road that spans what is under it.
    pub fn bridge(self, points: impl IntoIterator<Item = [f32; 2]>, width: f32) -> Self {
        self.way(points, width, Way::bridge)
    }

    /// A stretch of road that passes under the ground, and under other roads.
    pub fn tunnel(self, points: impl IntoIterator<Item = [f32; 2]>, width: f32) -> Self {
        self.way(points, width, Way::tunnel)
    }

    /// A box on the ground that stops vehicles, people and sight: width, height and length, with
    /// its length along so many compass degrees. It is trimmed off any road, with a note.
    pub fn obstacle(mut self, at: [f32; 2], size: [f32; 3], facing: f32) -> Self {
        self.check_point("an obstacle", at);
        self.faults.extend(out_of_range("an obstacle's size", &size, 0.05, 1000.0));
        self.faults.extend(out_of_range("an obstacle's facing", &[facing], -360.0, 360.0));
        let building = Building {
            centre: at.into(),
            axis: compass_heading(facing),
            half_size: Vec2::new(size[2], size[0]) / 2.0,
            height: size[1],
        };
        self.blueprint.scenery.buildings.push(building);
        self
    }

    /// A wood within an outline of three or more points. It hides people, and its trees are not solid.
    pub fn wood(mut self, outline: impl IntoIterator<Item = [f32; 2]>) -> Self {
        let ring = self.checked_points("a wood's point", outline);
        self.faults.extend((ring.len() < 3).then(|| "a wood has three or more points".to_owned()));
        if self.faults.is_empty() {
            self.blueprint.terrain.cover_polygon(&[ring], Cover::Wood);
        }
        self
    }

    /// A tree that stands alone. Its trunk and its round crown stop sight, shots and vehicles.
    pub fn tree(mut self, at: [f32; 2], height: f32, crown_radius: f32) -> Self {
        self.check_point("a tree", at);
        self.faults.extend(out_of_range("a tree's height", &[height], 0.5, 100.0));
        self.faults.extend(out_of_range("a tree's crown radius", &[crown_radius], 0.1, 30.0));
        self.blueprint.scenery.trees.push(Tree { at: at.into(), height, crown_radius });
        self
    }

    /// A place that scenarios can name. `hq`, `radio_station`, `helipad` and `prison` have their meanings.
    pub fn place(mut self, name: &str, at: [f32; 2]) -> Self {
        self.check_point(&format!("place {name:?}"), at);
        self.check_name(name);
        self.blueprint.places.insert(name.to_owned(), at.into());
        self
    }

    /// Builds the map, as overrides that put it in place of a scenario's own.
    /// It logs the notes of [`Self::build_with_notes`] as warnings.
    pub fn build(self) -> Result<Overrides, InputError> {
        let (overrides, notes) = self.build_with_notes()?;
        notes.iter().for_each(|note| tracing::warn!("map: {note}"));
        Ok(overrides)
    }

    /// Also says which obstacles, barriers and compounds gave way, and which roads were mended or closed.
    pub fn build_with_notes(self) -> Result<(Overrides, Vec<String>), InputError> {
        let (map, notes) = self.into_map()?;
        Ok((Overrides::default().built_map(Arc::new(map)), notes))
    }

    /// Builds the map, and writes it as a file for `--map` or a scenario's `map`. It returns the notes.
    pub fn write(self, out: impl Write) -> Result<Vec<String>, InputError> {
        let (map, notes) = self.into_map()?;
        map.write(out).map(|()| notes).map_err(|error| InputError::at("map", error))
    }

    fn into_map(mut self) -> Result<(Map, Vec<String>), InputError> {
        if let Some(fault) = self.faults.first() {
            return Err(InputError::at("map", fault));
        }
        let refused = |cause: String| InputError::at("map", cause);
        self.blueprint.scenery.check_limits().and_then(|()| self.snap_gates()).map_err(refused)?;
        let (map, report) = self.blueprint.build_with_report();
        let mut notes = report.notes("obstacles");
        let map = add_compounds(map, &self.compounds, &mut notes).map_err(refused)?;
        map.scenery().check_limits().map_err(refused)?;
        Ok((map, notes))
    }

    pub(super) fn check_name(&mut self, name: &str) {
        let problems = Checker::run(|checker| checker.name("name", name));
        self.faults.extend(problems.into_iter().map(|problem| problem.message));
    }

    pub(super) fn checked_points(
        &mut self,
        what: &str,
        points: impl IntoIterator<Item = [f32; 2]>,
    ) -> Vec<Vec2> {
        points.into_iter().inspect(|&at| self.check_point(what, at)).map(Vec2::from).collect()
    }

    fn way(
        mut self,
        points: impl IntoIterator<Item = [f32; 2]>,
        width: f32,
        kind: fn(Way) -> Way,
    ) -> Self {
        let points = self.checked_points("a road's point", points);
        self.faults.extend(out_of_range("a road's width", &[width], 2.0, 30.0));
        self.faults.extend((points.len() < 2).then(|| "a road has two or more points".to_owned()));
        self.blueprint.ways.push(kind(Way { width, ..Way::new(RoadClass::Tertiary, points) }));
        self
    }

    pub(super) fn check_point(&mut self, what: &str, at: [f32; 2]) {
        let half = self.blueprint.terrain.size() / 2.0;
        self.faults.extend(out_of_range(&format!("the x of {what}"), &at[..1], -half.x, half.x));
        self.faults.extend(out_of_range(&format!("the z of {what}"), &at[1..], -half.y, half.y));
    }
}

pub(super) fn out_of_range(what: &str, figures: &[f32], least: f32, most: f32) -> Vec<String> {
    let problems = Checker::run(|checker| {
        figures.iter().for_each(|&figure| checker.range("", figure, least..=most))
    });
    problems.into_iter().map(|problem| format!("{what}: {}", problem.message)).collect()
}
