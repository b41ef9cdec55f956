//! What an import makes of lakes, coasts, buildings and barriers.

use std::fmt::Write;

use dragnet_import::{Imported, Request, import};
use dragnet_map::{Georef, LonLat, Map};
use glam::{Vec2, Vec3};

use crate::support::{Rig, Shell};

const CENTRE: LonLat = LonLat { lon: 11.0, lat: 50.0 };
const ROAD: &[(i32, i32)] = &[(-550, 0), (550, 0)];

/// An OSM file that is drawn in metres, for a map of 1200 by 800 m.
#[derive(Default)]
struct Sketch {
    nodes: Vec<(i32, i32)>,
    ways: usize,
    xml: String,
    elevation: Option<String>,
}

fn tags(text: &str) -> String {
    let tag = |tag: &str| format!("<tag k=\"{}\"/>", tag.replace('=', "\" v=\""));
    text.split_whitespace().map(tag).collect()
}

fn lon_lat(x: i32, z: i32) -> LonLat {
    Georef::new(CENTRE).to_lon_lat(Vec2::new(x as f32, z as f32))
}

fn square(x: i32, z: i32, half: i32) -> Vec<(i32, i32)> {
    [(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]
        .map(|it| (x + it.0 * half, z + it.1 * half))
        .into()
}

impl Sketch {
    fn with_road() -> Self {
        Self::default().way(ROAD, "highway=secondary")
    }

    fn node(mut self, at: (i32, i32), text: &str) -> Self {
        if !self.nodes.contains(&at) {
            self.nodes.push(at);
            let (id, LonLat { lon, lat }) = (self.nodes.len(), lon_lat(at.0, at.1));
            write!(self.xml, r#"<node id="{id}" lon="{lon}" lat="{lat}">{}</node>"#, tags(text))
                .unwrap();
        }
        self
    }

    fn way(mut self, points: &[(i32, i32)], text: &str) -> Self {
        self = points.iter().fold(self, |sketch, &at| sketch.node(at, ""));
        let id = |at| self.nodes.iter().position(|it| it == at).unwrap() + 1;
        let nodes: String = points.iter().map(|at| format!("<nd ref=\"{}\"/>", id(at))).collect();
        self.ways += 1;
        write!(self.xml, "<way id=\"{}\">{nodes}{}</way>", self.ways, tags(text)).unwrap();
        self
    }

    /// It also names a way that the file lacks.
    fn relation(mut self, members: &[(&str, &[(i32, i32)])], text: &str) -> Self {
        let mut list = r#"<member type="way" ref="999" role="outer"/>"#.to_owned();
        for (role, points) in members {
            self = self.way(points, "");
            write!(list, r#"<member type="way" ref="{}" role="{role}"/>"#, self.ways).unwrap();
        }
        let text = tags(&format!("type=multipolygon {text}"));
        write!(self.xml, "<relation id=\"{}\">{list}{text}</relation>", self.ways).unwrap();
        self
    }

    /// Heights by the metres south of the middle.
    fn ground(mut self, height: fn(f32) -> f32) -> Self {
        let row = |row: i16| format!("{} ", height(f32::from(row - 25) * 22.2)).repeat(101) + "\n";
        let header = "ncols 101\nnrows 51\nxllcenter 10.99\nyllcenter 49.995\ncellsize 0.0002\n";
        self.elevation = Some(header.to_owned() + &(0..51).map(row).collect::<String>());
        self
    }

    fn import(self) -> (Map, String) {
        let (shell, [low, high]) = (Shell::new(), [lon_lat(-600, 400), lon_lat(600, -400)]);
        let file = |name, text: String| shell.write(name, text).path(name);
        let request = Request {
            roads: vec![file("t.osm", format!("<osm>{}</osm>", self.xml))],
            elevation: self.elevation.into_iter().map(|text| file("t.asc", text)).collect(),
            bbox: format!("{},{},{},{}", low.lon, low.lat, high.lon, high.lat).parse().ok(),
        };
        let Imported { map, notes } = import(&request).unwrap();
        (Map::read(map.to_bytes().unwrap()).unwrap(), notes.join("\n"))
    }
}

fn is_wet(map: &Map, x: f32, z: f32) -> bool {
    map.is_under_water(map.on_top(Vec2::new(x, z)))
}

fn is_built(map: &Map, x: f32, z: f32) -> bool {
    map.scenery().buildings.iter().any(|building| building.distance(Vec2::new(x, z)) == 0.0)
}

#[test]
fn a_cut_lake_lies_on_the_side_that_has_no_roads_whichever_way_its_shore_is_drawn() {
    let mut shore = vec![(-3000, 100), (580, 100), (580, -100), (-3000, -100)];
    for _ in 0..2 {
        let (map, notes) =
            Sketch::with_road().relation(&[("outer", &shore)], "natural=water").import();
        assert!(!is_wet(&map, 0.0, 50.0) && is_wet(&map, 0.0, 200.0) && is_wet(&map, 595.0, 50.0));
        assert!((map.terrain().water_fraction() - 0.754).abs() < 0.01);
        assert!(notes.contains("closed along the edge of the data: 1"), "{notes}");
        shore.reverse();
    }
}

#[test]
fn the_two_banks_of_a_cut_canal_keep_its_water_between_them() {
    let [near, far] = [100, 130].map(|z| [(-900, z), (0, z + 100), (900, z)]);
    let (map, _) = Sketch::with_road()
        .relation(&[("outer", &near), ("outer", &far)], "natural=water")
        .import();
    assert!(is_wet(&map, 0.0, 215.0) && !is_wet(&map, 0.0, 160.0) && !is_wet(&map, 0.0, 300.0));
}

#[test]
fn an_island_shows_that_a_lake_lies_round_it_though_its_shore_is_missing() {
    let island = [(-580, -50), (580, -50), (580, 50), (-580, 50), (-580, -50)];
    let (map, _) = Sketch::with_road().relation(&[("inner", &island)], "natural=water").import();
    assert!(is_wet(&map, 0.0, 200.0) && !is_wet(&map, 0.0, 30.0));
}

#[test]
fn a_cut_lake_whose_side_is_not_known_is_left_out_with_a_note() {
    let (stops_short, splits_the_road) =
        ([(-900, 200), (0, 200), (0, 100)], [(0, -900), (0, 0), (0, 900)]);
    for shore in [stops_short, splits_the_road] {
        let (map, notes) =
            Sketch::with_road().relation(&[("outer", &shore)], "natural=water").import();
        assert_eq!(map.terrain().water_fraction(), 0.0);
        assert!(notes.contains("only part of their outline: 1, such as at LonLat("), "{notes}");
    }
}

#[test]
fn the_sea_is_right_of_a_coastline_even_one_with_a_gap_and_low_land_is_dry() {
    let coast = Sketch::with_road().way(&[(-700, 100), (-20, 100)], "natural=coastline");
    let (map, notes) =
        coast.way(&[(20, 100), (700, 100)], "natural=coastline").ground(|_| -4.0).import();
    assert!(is_wet(&map, 0.0, 120.0) && is_wet(&map, 500.0, 390.0) && !notes.contains("coastline"));
    assert!(!is_wet(&map, 0.0, 80.0) && map.on_top(Vec2::new(0.0, -200.0)).y == -4.0);
    let mut rig = Rig::on(map);
    rig.act(r#"Dispatch(source: "c", from: Xz(-400, 0), to: Xz(400, 0))"#)
        .until_next("convoy.ended");
    assert_eq!(rig.count("vehicle.arrived"), 6);
}

#[test]
fn with_no_coastline_the_sea_is_told_by_height() {
    let [at_zero, sea_bed, void, polder, hollow]: [fn(f32) -> f32; 5] = [
        |z| if z > 100.0 { 0.0 } else { 8.0 },
        |z| (100.0 - z) / 20.0,
        |z| if z > 100.0 { -9999.0 } else { 8.0 },
        |_| -4.0,
        |z| z.abs() / 100.0 - 4.0,
    ];
    for (ground, has_sea) in
        [(at_zero, true), (sea_bed, true), (void, true), (polder, false), (hollow, false)]
    {
        let (map, notes) = Sketch::with_road().ground(ground).import();
        assert_eq!(
            (is_wet(&map, 0.0, 200.0), notes.contains("sea was guessed")),
            (has_sea, has_sea)
        );
        assert!(!is_wet(&map, 0.0, -200.0));
    }
}

#[test]
fn courtyards_and_archways_are_open_and_what_has_no_walls_is_left_out() {
    let (map, notes) = Sketch::default()
        .way(&[(-550, 0), (-10, 0)], "highway=secondary")
        .way(&[(-10, 0), (10, 0)], "highway=secondary tunnel=building_passage")
        .way(&[(10, 0), (550, 0)], "highway=secondary tunnel=avalanche_protector")
        .way(&[(-10, -30), (10, -30), (10, 30), (-10, 30), (-10, -30)], "building=yes")
        .relation(&[("outer", &square(0, 200, 50)), ("inner", &square(0, 200, 35))], "building=yes")
        .way(&square(200, 200, 20), "building=parking location=underground")
        .way(&square(300, 200, 20), "building=yes min_height=6")
        .import();
    assert!(is_built(&map, 0.0, -20.0) && is_built(&map, 0.0, 20.0) && !is_built(&map, 0.0, 0.0));
    assert!(is_built(&map, 40.0, 200.0) && !is_built(&map, 33.0, 233.0));
    assert!(!is_built(&map, 200.0, 200.0) && !is_built(&map, 300.0, 200.0));
    assert_eq!((map.network().roads().len(), map.network().tunnels()), (1, 0));
    assert!(notes.contains("only a roof: 2") && notes.contains("trimmed off a road: 1"), "{notes}");
}

#[test]
fn roads_on_different_layers_pass_over_each_other() {
    let (map, _) =
        Sketch::with_road().way(&[(0, -350), (0, 350)], "highway=primary layer=-1").import();
    let under = map.surface_below(map.on_top(Vec2::ZERO) - Vec3::Y * 4.5);
    assert!(under.paved && map.network().junctions() == 0);
}

#[test]
fn a_fixed_barrier_or_a_ban_closes_a_road_and_a_gate_does_not() {
    let cases = [
        ("barrier=bollard", "", false),
        ("barrier=gate locked=yes", "", false),
        ("", "access=no", false),
        ("", "motor_vehicle=no", false),
        ("barrier=gate", "access=private", true),
        ("", "access=no motor_vehicle=yes", true),
    ];
    for (node, way, is_open) in cases {
        let (map, _) = Sketch::default()
            .node((120, 0), node)
            .way(&[(-550, 0), (100, 0)], "highway=secondary")
            .way(&[(100, 0), (120, 0), (140, 0)], &format!("highway=secondary {way}"))
            .way(&[(140, 0), (550, 0)], "highway=secondary")
            .import();
        let outcome =
            Rig::on(map).attempt(r#"Dispatch(source: "c", from: Xz(-400, 0), to: Xz(400, 0))"#);
        assert_eq!(outcome.is_ok(), is_open, "{node} {way}");
    }
}
