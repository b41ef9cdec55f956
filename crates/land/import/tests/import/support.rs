//! Files that are drawn in metres, for a map of 1200 by 800 m. X is east and Z is south.

use std::fmt::Write;

use dragnet_import::{Request, import};
use dragnet_map::{Cover, Georef, LonLat, Map};
use glam::Vec2;
use tempfile::TempDir;

pub type Point = (i32, i32);

pub const CENTRE: LonLat = LonLat { lon: 8.0, lat: 52.0 };
pub const ROAD: &[Point] = &[(-300, -300), (300, -300)];

pub fn lon_lat((x, z): Point) -> LonLat {
    Georef::new(CENTRE).to_lon_lat(Vec2::new(x as f32, z as f32))
}

pub fn square((x, z): Point, half: i32) -> Vec<Point> {
    [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
        .map(|it| (x + it.0 * half, z + it.1 * half))
        .into()
}

/// An OSM file. A node's ID comes from its position, so that files agree on it.
#[derive(Clone, Default)]
pub struct Osm {
    xml: String,
    ways: usize,
}

pub fn node_id((x, z): Point) -> i64 {
    i64::from(x + 50_000) * 100_000 + i64::from(z + 50_000)
}

impl Osm {
    pub fn with_road() -> Self {
        Self::default().way(ROAD, "highway=tertiary")
    }

    pub fn raw(mut self, xml: &str) -> Self {
        self.xml += xml;
        self
    }

    pub fn nodes(mut self, points: &[Point]) -> Self {
        for &at in points {
            let (id, LonLat { lon, lat }) = (node_id(at), lon_lat(at));
            write!(self.xml, "<node id='{id}' version='1' lon='{lon}' lat='{lat}'/>").unwrap();
        }
        self
    }

    /// Gives tags to a node, as its later version.
    pub fn node(self, at: Point, tags: &str) -> Self {
        let (id, LonLat { lon, lat }, tags) = (node_id(at), lon_lat(at), xml_tags(tags));
        self.raw(&format!("<node id='{id}' version='2' lon='{lon}' lat='{lat}'>{tags}</node>"))
    }

    /// Ways are numbered from 1. Tags are written `key=value key=value`.
    pub fn way(mut self, points: &[Point], tags: &str) -> Self {
        self.ways += 1;
        let attributes = format!("id='{}' version='1'", self.ways);
        self.nodes(points).bare_way(&attributes, points, tags)
    }

    /// One without its nodes.
    pub fn bare_way(self, attributes: &str, points: &[Point], tags: &str) -> Self {
        let nodes: String =
            points.iter().map(|&at| format!("<nd ref='{}'/>", node_id(at))).collect();
        self.raw(&format!("<way {attributes}>{nodes}{}</way>", xml_tags(tags)))
    }

    pub fn multipolygon(self, members: &[(i64, &str)], tags: &str) -> Self {
        let member =
            |(id, role): &(i64, &str)| format!("<member type='way' ref='{id}' role='{role}'/>");
        let members: String = members.iter().map(member).collect();
        let tags = xml_tags(&format!("type=multipolygon {tags}"));
        self.raw(&format!("<relation id='1' version='1'>{members}{tags}</relation>"))
    }

    pub fn bounds(self, north_west: Point, south_east: Point) -> Self {
        let (a, b) = (lon_lat(north_west), lon_lat(south_east));
        let sides =
            format!("minlon='{}' minlat='{}' maxlon='{}' maxlat='{}'", a.lon, b.lat, b.lon, a.lat);
        self.raw(&format!("<bounds {sides}/>"))
    }

    pub fn text(&self) -> String {
        format!("<osm version='0.6'>{}</osm>", self.xml)
    }
}

fn xml_tags(text: &str) -> String {
    text.split_whitespace().map(|tag| format!("<tag k='{}'/>", tag.replace('=', "' v='"))).collect()
}

/// An ASCII grid of cells about 30 m a side, between two meridians and 900 m to north and south.
pub fn ascii_grid(west_m: i32, east_m: i32, height: impl Fn(i32, i32) -> f32) -> String {
    let (first, next) = (lon_lat((west_m, 900)), lon_lat((west_m + 30, 870)));
    let row = |z: i32| {
        let cells = (west_m..=east_m).step_by(30).map(|x| format!("{} ", height(x, z)));
        cells.collect::<String>() + "\n"
    };
    format!(
        "ncols {}\nnrows 61\nxllcenter {}\nyllcenter {}\ndx {}\ndy {}\n{}",
        (east_m - west_m) / 30 + 1,
        first.lon,
        first.lat,
        next.lon - first.lon,
        next.lat - first.lat,
        (-900..=900).step_by(30).map(row).collect::<String>()
    )
}

/// The files of one import.
pub struct Job {
    folder: TempDir,
    request: Request,
}

impl Job {
    pub fn new() -> Self {
        let [low, high] = [lon_lat((-600, 400)), lon_lat((600, -400))];
        let bbox = format!("{},{},{},{}", low.lon, low.lat, high.lon, high.lat).parse().ok();
        let request = Request { roads: Vec::new(), elevation: Vec::new(), bbox };
        Self { folder: TempDir::new().unwrap(), request }
    }

    pub fn of(osm: &Osm) -> Self {
        Self::new().roads(osm.text())
    }

    pub fn with_road() -> Self {
        Self::of(&Osm::with_road())
    }

    pub fn without_box(mut self) -> Self {
        self.request.bbox = None;
        self
    }

    pub fn roads(mut self, bytes: impl AsRef<[u8]>) -> Self {
        let name = format!("roads-{}", self.request.roads.len());
        self.request.roads.push(self.folder.path().join(&name));
        self.beside(&name, bytes)
    }

    pub fn elevation(mut self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.request.elevation.push(self.folder.path().join(name));
        self.beside(name, bytes)
    }

    /// A file that the request does not name.
    pub fn beside(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.folder.path().join(name), bytes).unwrap();
        self
    }

    #[track_caller]
    pub fn map(self) -> Map {
        import(&self.request).unwrap().map
    }

    pub fn notes(self) -> String {
        import(&self.request).unwrap().notes.join("\n")
    }

    #[track_caller]
    pub fn assert_refused(self, words: &str) {
        let error = import(&self.request).map(|it| it.notes).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

fn on_map(map: &Map, at: Point) -> Vec2 {
    map.georef().unwrap().to_xz(lon_lat(at))
}

pub fn height(map: &Map, at: Point) -> f32 {
    map.terrain().height(on_map(map, at))
}

pub fn is_wet(map: &Map, at: Point) -> bool {
    map.terrain().is_sea(on_map(map, at)) || cover(map, at) == Cover::Water
}

pub fn cover(map: &Map, at: Point) -> Cover {
    map.terrain().cover(on_map(map, at))
}

#[track_caller]
pub fn assert_near(found: f32, wanted: f32, slack: f32) {
    assert!((found - wanted).abs() <= slack, "{found} is not {wanted}");
}

#[track_caller]
pub fn assert_level(map: &Map, metres: f32) {
    let (lowest, highest) = map.terrain().height_range();
    assert_near(lowest, metres, 0.5);
    assert_near(highest, metres, 0.5);
}

#[track_caller]
pub fn assert_road_length(map: &Map, metres: f32) {
    assert_near(map.network().length(), metres, 5.0);
}
