//! Dresses the island: named places, villages, fields, woods, roadside trees, power lines and masts.

use glam::Vec2;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use wide::f32x8;

use super::noise::{Noise, spaced};
use super::relief::DRY_M;
use super::sites::{COAST_STOPS, Sites};
use crate::terrain::BAND_ROWS;
use crate::{
    Blueprint, Building, CELL_M, Cover, Line, Mast, PowerLine, RoadClass, Tree, Way,
    compass_heading,
};

/// A named place lies this far from its road, with nothing standing within `OPEN_RADIUS_M`.
const PLACE_SETBACK_M: f32 = 24.0;
const OPEN_RADIUS_M: f32 = 45.0;
const VILLAGE_RADIUS_M: f32 = 230.0;
const MAST_HEIGHT_M: f32 = 30.0;

/// Gives the outlines of the fields.
pub(super) fn settle(
    blueprint: &mut Blueprint,
    sites: &Sites,
    roads: &[Way],
    rng: &mut ChaCha8Rng,
) -> Vec<Building> {
    let roads = roads.iter().map(|road| Line::new(road.points.clone())).collect();
    let mut settler = Settler { blueprint, rng, roads, fields: Vec::new() };
    let named = (COAST_STOPS.into_iter().zip(sites.coast.iter().copied()))
        .chain([(Some("hq"), sites.hq), (Some("radio_station"), sites.radio_station)]);
    for (name, site) in named.clone() {
        name.inspect(|name| settler.found_place(name, site));
    }
    settler.plant_woods(sites);
    for (name, site) in named {
        if matches!(name, None | Some("harbour")) {
            settler.build_village(site);
        }
    }
    settler.line_roads();
    for site in sites.all() {
        settler.raise_mast(site);
    }
    settler.fields
}

struct Settler<'a> {
    blueprint: &'a mut Blueprint,
    rng: &'a mut ChaCha8Rng,
    roads: Vec<Line>,
    fields: Vec<Building>,
}

impl Settler<'_> {
    /// An open yard beside the road, with a half ring of long buildings behind it.
    fn found_place(&mut self, name: &str, site: Vec2) {
        let (road, along) = self.nearest_road(site);
        let roadside = self.roads[road].point_at(along);
        let room = |away: Vec2| self.road_distance(roadside + away * PLACE_SETBACK_M);
        let headings = (0..16).map(|step| compass_heading(step as f32 * 22.5));
        let away = headings.max_by(|&a, &b| room(a).total_cmp(&room(b))).unwrap_or(Vec2::X);
        let place = roadside + away * PLACE_SETBACK_M;
        self.blueprint.places.insert(name.to_owned(), place);
        let count: i8 = if matches!(name, "helipad" | "radio_station") { 1 } else { 2 };
        for step in -count..=count {
            let outward = Vec2::from_angle(f32::from(step) * 0.55).rotate(away);
            let half_size = Vec2::new(self.rng.random_range(9.0..15.0), 6.0);
            let centre = place + outward * (OPEN_RADIUS_M + 18.0);
            self.build(Building { centre, axis: outward.perp(), half_size, height: 7.0 });
        }
    }

    fn build_village(&mut self, site: Vec2) {
        let (main, middle) = self.nearest_road(site);
        for (shift, side) in [(-130.0, 1.0), (-65.0, -1.0), (75.0, 1.0), (140.0, -1.0)] {
            self.lay_street(main, middle + shift, side);
        }
        for road in self.roads.clone() {
            for along in road.steps(24.0) {
                let (at, axis) = (road.point_at(along), road.heading_at(along));
                for side in [-1.0, 1.0] {
                    if at.distance(site) < VILLAGE_RADIUS_M * self.rng.random_range(0.5..1.2) {
                        let mut draw = |range| self.rng.random_range(range);
                        let half_size = Vec2::new(draw(4.0..7.5), draw(3.5..5.0));
                        let centre = at + axis.perp() * side * draw(14.0..19.0);
                        let height = draw(4.0..8.0);
                        self.build(Building { centre, axis, half_size, height });
                    }
                }
            }
        }
        for _ in 0..40 {
            let away = compass_heading(self.rng.random_range(0.0..360.0));
            let centre = site + away * self.rng.random_range(VILLAGE_RADIUS_M + 60.0..750.0);
            self.sow_field(centre, self.roads[main].heading_at(middle));
        }
    }

    fn lay_street(&mut self, main: usize, along: f32, side: f32) {
        let along = along.rem_euclid(self.roads[main].length());
        let start = self.roads[main].point_at(along);
        let mut heading = self.roads[main].heading_at(along).perp() * side;
        let mut points = vec![start];
        for step in 1..=self.rng.random_range(3..=5_u8) {
            let next = points[points.len() - 1] + heading * 45.0;
            let rise = self.blueprint.terrain.height(next) - self.blueprint.terrain.height(start);
            let is_level = rise.abs() < f32::from(step) * 3.5;
            if !(self.is_free(next, 10.0) && self.road_distance(next) > 35.0 && is_level) {
                break;
            }
            points.push(next);
            heading = Vec2::from_angle(self.rng.random_range(-0.25..0.25)).rotate(heading);
        }
        if points.len() > 2 {
            self.roads.push(Line::new(points.clone()));
            self.blueprint.ways.push(Way::new(RoadClass::Residential, points));
        }
    }

    /// Fields keep to a grid, so that they lie side by side.
    fn sow_field(&mut self, near: Vec2, axis: Vec2) {
        let plot = Vec2::new(150.0, 100.0);
        let local = Vec2::new(near.dot(axis), axis.perp_dot(near));
        let centre = axis.rotate((local / plot).round() * plot);
        let field = Building { centre, axis, half_size: plot / 2.0 - 6.0, height: 0.0 };
        let corners = field.corners();
        let terrain = &self.blueprint.terrain;
        let suits = |&at: &Vec2| {
            self.is_free(at, 30.0)
                && terrain.normal(at).y > 0.99
                && terrain.cover(at) != Cover::Wood
        };
        if corners.iter().chain([&centre]).all(suits) {
            self.blueprint.terrain.cover_polygon(&[corners.to_vec()], Cover::Field);
            self.fields.push(field);
        }
    }

    fn plant_woods(&mut self, sites: &Sites) {
        let noise = Noise::new(self.rng);
        let terrain = &mut self.blueprint.terrain;
        let (corner, sites) = (-terrain.size() / 2.0, Vec::from_iter(sites.all()));
        let columns = terrain.vertices().x as usize;
        terrain.bands_mut().enumerate().for_each(|(band, (heights, mut cover))| {
            let rows = heights.chunks(columns).enumerate();
            let groups =
                rows.flat_map(|(row, it)| it.chunks(8).enumerate().map(move |it| (row, it)));
            for (row, (group, heights)) in groups {
                let z = (band * BAND_ROWS + row) as f32 * CELL_M + corner.y;
                let height: f32x8 =
                    std::array::from_fn(|it| *heights.get(it).unwrap_or(&0.0)).into();
                let is_high = height.simd_ge(f32x8::splat(6.0));
                if is_high.none() {
                    continue;
                }
                let x = spaced(8 * group, CELL_M, corner.x);
                let squared = |it: &Vec2| (it.x - x) * (it.x - x) + (it.y - z) * (it.y - z);
                let nearest =
                    sites.iter().map(squared).fold(f32x8::splat(f32::MAX), f32x8::fast_min);
                let felled = (1.0 - nearest.sqrt() / 750.0).fast_max(f32x8::ZERO) * 2.2;
                let exposure = (height - 90.0) / 110.0;
                let growth = noise.layered_at([x, f32x8::splat(z)], 950.0, 4);
                let is_wood = is_high & growth.simd_gt(felled + exposure * exposure * 0.4 - 0.02);
                let lanes = is_wood.to_bitmask();
                for lane in (0..heights.len()).filter(|lane| lanes >> lane & 1 == 1) {
                    cover.set(row * columns + 8 * group + lane, Cover::Wood);
                }
            }
        });
    }

    /// Avenues of trees along stretches of every road, and a power line along the coast road.
    fn line_roads(&mut self) {
        let avenues = Noise::new(self.rng);
        for road in self.roads.clone() {
            for along in road.steps(22.0) {
                for side in [-1.0, 1.0] {
                    let offset = side * self.rng.random_range(7.5..9.0);
                    let at = road.point_at(along) + road.heading_at(along).perp() * offset;
                    let is_avenue = avenues.layered(at, 600.0, 1) > 0.1;
                    if is_avenue && self.is_free(at, 2.0) && self.road_distance(at) > 7.0 {
                        let height = self.rng.random_range(10.0..15.0);
                        self.blueprint.scenery.trees.push(Tree {
                            at,
                            height,
                            crown_radius: height / 4.0,
                        });
                    }
                }
            }
        }
        let ring = &self.roads[0];
        let pole = |along: f32| ring.point_at(along) - ring.heading_at(along).perp() * 11.0;
        let poles: Vec<Vec2> = ring.steps(45.0).map(pole).collect();
        let runs: Vec<_> = (poles.split(|&at| !self.is_free(at, 0.5)))
            .filter(|run| run.len() > 2)
            .map(|run| PowerLine { poles: run.to_vec(), height: 9.0 })
            .collect();
        self.blueprint.scenery.power_lines = runs;
    }

    /// A relay on the highest free ground near a site.
    fn raise_mast(&mut self, site: Vec2) {
        let terrain = &self.blueprint.terrain;
        let spots =
            (0..96).map(|i| site + compass_heading(i as f32 * 15.0) * (120 * (1 + i / 24)) as f32);
        let highest = spots
            .filter(|&at| self.is_free(at, 10.0) && self.road_distance(at) > 20.0)
            .max_by(|&a, &b| terrain.height(a).total_cmp(&terrain.height(b)));
        self.blueprint.scenery.masts.extend(highest.map(|at| Mast { at, height: MAST_HEIGHT_M }));
    }

    fn build(&mut self, building: Building) {
        let radius = building.half_size.length();
        let is_sound = |at: Vec2| self.is_free(at, 0.0) && self.road_distance(at) > 8.0;
        if self.is_free(building.centre, radius) && building.corners().into_iter().all(is_sound) {
            self.blueprint.scenery.buildings.push(building);
        }
    }

    /// Whether a point is dry, and `radius` clear of buildings and of the places' yards.
    fn is_free(&self, at: Vec2, radius: f32) -> bool {
        self.blueprint.terrain.height(at) > DRY_M
            && self.blueprint.places.values().all(|p| p.distance(at) > OPEN_RADIUS_M + radius)
            && self.blueprint.scenery.buildings.iter().all(|b| b.distance(at) > radius)
    }

    fn nearest_road(&self, at: Vec2) -> (usize, f32) {
        let spots = self.roads.iter().map(|road| road.project(at)).enumerate();
        spots.min_by(|a, b| a.1.away.total_cmp(&b.1.away)).map_or((0, 0.0), |(i, s)| (i, s.along))
    }

    fn road_distance(&self, at: Vec2) -> f32 {
        self.roads.iter().map(|road| road.project(at).away).fold(f32::MAX, f32::min)
    }
}
