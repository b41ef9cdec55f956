//! The shapes in roads files, sorted by what they become on a map.

use dragnet_map::{Barrier, Cover, Footway, GateState, Georef, LonLat, MAX_GATE_WIDTH_M, Way};

use crate::Bbox;
use crate::notes::{Notes, Remark};
use crate::tags::Tags;

/// The lines that bound an area, in any order. Where a file was cut, they do not all close.
pub(crate) struct Outline {
    pub outers: Vec<Vec<LonLat>>,
    pub holes: Vec<Vec<LonLat>>,
}

#[derive(Default)]
pub(crate) struct Features {
    pub roads: Vec<(Vec<LonLat>, Way)>,
    /// Centre lines, with widths.
    pub rivers: Vec<(Vec<LonLat>, f32)>,
    /// With the land on their left.
    pub coast: Vec<Vec<LonLat>>,
    /// Coasts that were written as polygons, either way round.
    pub islands: Vec<Vec<LonLat>>,
    /// With heights.
    pub buildings: Vec<(Outline, f32)>,
    pub areas: Vec<(Outline, Cover)>,
    /// Points that close the road that they are on.
    pub bollards: Vec<LonLat>,
    pub barriers: Vec<(Vec<LonLat>, Barrier)>,
    /// With widths.
    pub gates: Vec<(LonLat, f32, GateState)>,
    /// Stiles and the like.
    pub ways_through: Vec<LonLat>,
    pub paths: Vec<(Vec<LonLat>, Footway)>,
    /// The paths that lead through buildings.
    pub passages: Vec<Vec<LonLat>>,
    pub fords: Vec<LonLat>,
    pub driveways: Vec<Vec<LonLat>>,
    pub villages: Vec<(LonLat, String)>,
    /// Round all the boxes that were exported, where the files say.
    pub bounds: Option<Bbox>,
    /// Round the roads of the files that do not say.
    pub unbounded: Option<Bbox>,
    pub lacks_nodes: bool,
    pub is_from_osm: bool,
    pub notes: Notes,
}

impl Features {
    pub fn add_point(&mut self, tags: &Tags, at: LonLat) {
        self.bollards.extend(tags.stops_vehicles().then_some(at));
        self.villages.extend(tags.village().map(|name| (at, name)));
        self.fords.extend(tags.is_ford().then_some(at));
        if let Some((width, state)) = tags.gate() {
            self.gates.push((at, width, state));
        } else if tags.is_way_through() {
            self.ways_through.push(at);
        } else if tags.is_barrier() {
            self.notes.remark(Remark::OtherBarrier, at);
        }
    }

    /// A line may be a barrier as well as something else, such as the edge of a field.
    pub fn add_barrier(&mut self, tags: &Tags, line: &[LonLat]) {
        if line.len() < 2 || !tags.is_barrier() {
            return;
        }
        // On a road or a path, the tag tells of what runs beside it.
        let is_way = tags.road().is_some() || tags.footway().is_some();
        let Some(barrier) = tags.barrier().filter(|_| !is_way) else {
            return self.notes.remark(Remark::OtherBarrier, line[line.len() / 2]);
        };
        self.barriers.push((line.to_vec(), barrier));
        if let Some((_, state)) = tags.gate() {
            let georef = Georef::new(line[0]);
            let leaf = dragnet_map::Line::new(line.iter().map(|&at| georef.to_xz(at)).collect());
            let middle = georef.to_lon_lat(leaf.point_at(leaf.length() / 2.0));
            self.gates.push((middle, (leaf.length() + 1.0).min(MAX_GATE_WIDTH_M), state));
        }
    }

    pub fn add_line(&mut self, tags: &Tags, line: Vec<LonLat>) {
        if line.len() < 2 {
            return;
        }
        let middle = line[line.len() / 2];
        self.add_barrier(tags, &line);
        if let Some(way) = tags.road() {
            if way.is_barred {
                self.notes.remark(Remark::Barred, middle);
            }
            if tags.road_width().is_none() {
                self.notes.remark(Remark::GuessedWidth, middle);
            }
            self.roads.push((line, way));
        } else if let Some(path) = tags.footway() {
            self.passages.extend(tags.is_passage().then(|| line.clone()));
            self.paths.push((line, path));
        } else if let Some(width) = tags.river_width() {
            self.rivers.push((line, width));
        } else if tags.is_coastline() {
            self.coast.push(line);
        } else if tags.get("highway").is_some() {
            self.notes.remark(Remark::NoRoad, middle);
            self.driveways.extend(tags.is_driveway().then_some(line));
        } else if tags.is_river() {
            self.notes.remark(Remark::NoOpenWater, middle);
        } else if tags.is_stream() {
            self.notes.remark(Remark::Stream, middle);
        }
    }

    pub fn add_area(&mut self, tags: &Tags, outline: Outline) {
        let Some(&corner) = outline.outers.iter().chain(&outline.holes).flatten().next() else {
            return;
        };
        if tags.is_building() && !tags.has_walls() {
            self.notes.remark(Remark::NoWalls, corner);
        } else if tags.is_building() {
            if tags.building_height().is_none() {
                self.notes.remark(Remark::GuessedHeight, corner);
            }
            self.buildings.push((outline, tags.building_height().unwrap_or(USUAL_BUILDING_M)));
        } else if let Some(cover) = tags.cover() {
            self.areas.push((outline, cover));
        } else if tags.is_water() {
            self.notes.remark(Remark::NoOpenWater, corner);
        }
    }

    /// With the land on their left. An island that was clipped with the roads has no shore at the cut.
    pub fn coastlines(&self) -> Vec<Vec<LonLat>> {
        let extent = Bbox::around(self.roads.iter().flat_map(|road| &road.0));
        let is_cut = |a: &LonLat, b: &LonLat| {
            let is_along =
                |edge: &LonLat| [a.lon, b.lon] == [edge.lon; 2] || [a.lat, b.lat] == [edge.lat; 2];
            extent.is_some_and(|it| it.corners().iter().any(is_along))
        };
        let mut lines = self.coast.clone();
        for mut ring in self.islands.iter().cloned() {
            let doubled_area: f64 =
                ring.windows(2).map(|it| (it[0].lon - it[1].lon) * (it[0].lat + it[1].lat)).sum();
            if doubled_area < 0.0 {
                ring.reverse();
            }
            let shores = ring.chunk_by(|a, b| !is_cut(a, b)).filter(|line| line.len() > 1);
            lines.extend(shores.map(<[_]>::to_vec));
        }
        lines
    }
}

const USUAL_BUILDING_M: f32 = 6.0;

/// Refuses a position that cannot be in degrees.
pub(crate) fn degrees(lon: f64, lat: f64) -> Result<LonLat, String> {
    Some(LonLat { lon, lat }).filter(|at| at.is_on_earth()).ok_or_else(|| {
        format!(
            "({lon}, {lat}) is not a longitude within ±180 and a latitude within ±90; \
             convert projected coordinates to WGS 84 (EPSG:4326)"
        )
    })
}
