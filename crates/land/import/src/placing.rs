//! Puts features onto a blueprint, in metres.

use std::collections::BTreeSet;

use dragnet_map::{Blueprint, Cover, Georef, Label, Line, LonLat, RoadClass, Span, Way};
use geo::{Contains, Intersects, LineString, Polygon, Rect};
use glam::Vec2;

use crate::coords::{coord, point};
use crate::cut_areas::{CutArea, Ring};
use crate::features::{Features, Outline};
use crate::notes::{Notes, Remark};
use crate::{Bbox, footprint, rings};

/// How far apart the points are that stand for a road.
const ROAD_STEP_M: f32 = 40.0;

pub(crate) fn project(georef: Georef, line: &[LonLat]) -> Vec<Vec2> {
    line.iter().map(|&at| georef.to_xz(at)).collect()
}

pub(crate) fn place(
    features: &Features,
    georef: Georef,
    blueprint: &mut Blueprint,
    notes: &mut Notes,
) {
    let half = blueprint.terrain.size() / 2.0;
    let site = Site { georef, map: Rect::new(coord(-half), coord(half)) };
    let ways = features.roads.iter().filter(|road| site.may_hold([&road.0]));
    blueprint.ways =
        ways.map(|(line, way)| Way { points: project(georef, line), ..*way }).collect();
    site.place_bollards(features, blueprint, notes);
    site.place_buildings(features, blueprint, notes);
    site.place_areas(features, blueprint, notes);
    for (line, width) in &features.rivers {
        for pair in project(georef, line).windows(2) {
            blueprint.terrain.cover_strip(pair[0], pair[1], width / 2.0, Cover::Water);
        }
    }
    let villages = features.villages.iter().filter(|village| site.holds(village.0));
    let label = |(at, name): &(LonLat, String)| Label { name: name.clone(), at: georef.to_xz(*at) };
    blueprint.labels = villages.map(label).collect();
    blueprint.labels.sort_by(|a, b| a.name.cmp(&b.name));
    // Files that overlap name the same village.
    blueprint.labels.dedup_by(|a, b| a.name == b.name && a.at == b.at);
    blueprint.georef = Some(georef);
    if features.is_from_osm {
        blueprint.credit = "© OpenStreetMap contributors, ODbL".into();
    }
}

/// Points of the map's roads of some kind that lie on the ground.
pub(crate) fn road_points(blueprint: &Blueprint, is_kind: impl Fn(RoadClass) -> bool) -> Vec<Vec2> {
    let ways = blueprint.ways.iter().filter(|way| way.span == Span::Ground && is_kind(way.class));
    let half = blueprint.terrain.size() / 2.0;
    let points = ways.map(|way| Line::new(way.points.clone())).flat_map(|line| {
        let step = ROAD_STEP_M.max(line.length() / 1000.0);
        line.steps(step).map(move |along| line.point_at(along))
    });
    points.filter(|at| at.abs().cmple(half).all()).collect()
}

struct Site {
    georef: Georef,
    map: Rect,
}

impl Site {
    fn holds(&self, at: LonLat) -> bool {
        self.map.contains(&coord(self.georef.to_xz(at)))
    }

    fn rect(&self, Bbox { west, south, east, north }: Bbox) -> Rect {
        let corner = |lon, lat| coord(self.georef.to_xz(LonLat { lon, lat }));
        Rect::new(corner(west, south), corner(east, north))
    }

    fn may_hold<'a>(&self, lines: impl IntoIterator<Item = &'a Vec<LonLat>>) -> bool {
        Bbox::around(lines.into_iter().flatten())
            .is_some_and(|it| self.rect(it).intersects(&self.map))
    }

    fn line(&self, line: &[LonLat]) -> LineString {
        line.iter().map(|&at| coord(self.georef.to_xz(at))).collect()
    }

    /// Most stand on paths, and close no road.
    fn place_bollards(&self, features: &Features, blueprint: &mut Blueprint, notes: &mut Notes) {
        let mut waiting: BTreeSet<_> = features.bollards.iter().copied().map(rings::key).collect();
        for &at in features.roads.iter().flat_map(|road| &road.0) {
            if self.holds(at) && waiting.remove(&rings::key(at)) {
                blueprint.bollards.push(self.georef.to_xz(at));
                notes.remark(Remark::Barrier, at);
            }
        }
    }

    fn place_buildings(&self, features: &Features, blueprint: &mut Blueprint, notes: &mut Notes) {
        let mut seen = BTreeSet::new();
        for (outline, height) in features.buildings.iter().filter(|it| self.may_hold(&it.0.outers))
        {
            let (walls, broken) = rings::join(&outline.outers);
            broken.iter().for_each(|chain| notes.remark(Remark::OddBuilding, chain[0]));
            let yards: Vec<_> =
                rings::join(&outline.holes).0.iter().map(|it| self.line(it)).collect();
            for wall in walls {
                // Some exports write each building twice, as a line and as a polygon.
                if seen.insert(wall.iter().copied().map(rings::key).collect::<BTreeSet<_>>()) {
                    let whole = Polygon::new(self.line(&wall), Vec::new());
                    let own =
                        yards.iter().filter(|yard| whole.intersects(&yard[0])).cloned().collect();
                    let boxes = footprint::boxes(Polygon::new(whole.into_inner().0, own), *height);
                    if boxes.is_empty() {
                        notes.remark(Remark::OddBuilding, wall[0]);
                    }
                    blueprint.scenery.buildings.extend(boxes);
                }
            }
        }
    }

    fn place_areas(&self, features: &Features, blueprint: &mut Blueprint, notes: &mut Notes) {
        let houses: Vec<Vec2> = blueprint.scenery.buildings.iter().map(|it| it.centre).collect();
        let dry = [road_points(blueprint, |_| true), houses.clone()].concat();
        let settled =
            [road_points(blueprint, |class| class == RoadClass::Residential), houses].concat();
        let frames: Vec<_> =
            [self.map].into_iter().chain(features.bounds.map(|it| self.rect(it))).collect();
        for cover in [Cover::Field, Cover::Wood, Cover::Water] {
            for (outline, _) in features.areas.iter().filter(|area| area.1 == cover) {
                let outside = if cover == Cover::Water { &dry } else { &settled };
                let rings = self.fill(outline, (&frames, outside), notes);
                let points = |ring: &LineString| ring.coords().copied().map(point).collect();
                blueprint
                    .terrain
                    .cover_polygon(&rings.iter().map(points).collect::<Vec<_>>(), cover);
            }
        }
    }

    /// The rings to cover, of which one within another is a hole. `outside` has points that are seldom in it.
    fn fill(
        &self,
        outline: &Outline,
        (frames, outside): (&[Rect], &[Vec2]),
        notes: &mut Notes,
    ) -> Vec<LineString> {
        let lines = || outline.outers.iter().chain(&outline.holes);
        if !self.may_hold(lines()) {
            return Vec::new();
        }
        let mut area = CutArea::default();
        for (lines, is_hole) in [(&outline.outers, false), (&outline.holes, true)] {
            let (rings, chains) = rings::join(lines);
            area.rings.extend(rings.iter().map(|ring| Ring { line: self.line(ring), is_hole }));
            area.chains.extend(chains.iter().map(|chain| self.line(chain)));
        }
        if area.is_whole_on(self.map) {
            return area.closed_parts();
        }
        let closed = frames.iter().find_map(|&frame| area.close(frame, outside));
        let seen_at = lines().flatten().find(|&&at| self.holds(at)).copied();
        let remark = if closed.is_some() { Remark::CutAreaClosed } else { Remark::CutAreaLeftOut };
        notes.remark(remark, seen_at.unwrap_or(self.georef.to_lon_lat(Vec2::ZERO)));
        closed.unwrap_or_else(|| area.closed_parts())
    }
}
