//! A map of hard cases for drivers, each on a road of its own.

use glam::Vec2;

use crate::{Blueprint, Building, Cover, Map, RoadClass, Terrain, Way};

const SIDE_M: f32 = 3_200.0;
const PLAIN_M: f32 = 10.0;
const HILL_GRADE: f32 = 0.15;
const KNOLL: Vec2 = Vec2::new(900.0, -700.0);
const PLACES: [(&str, f32, f32); 20] = [
    ("hq", 0.0, -300.0),
    ("hill_west", -1100.0, -1300.0),
    ("hill_slope", -550.0, -1300.0),
    ("hill_east", 350.0, -1300.0),
    ("hairpins_start", -1100.0, -700.0),
    ("hairpins_end", -250.0, -660.0),
    ("knoll", KNOLL.x, KNOLL.y),
    ("river_west", -900.0, 0.0),
    ("narrow_bridge", 0.0, 0.0),
    ("river_east", 900.0, 0.0),
    ("lane_west", -1100.0, 800.0),
    ("lane", -600.0, 800.0),
    ("lane_east", -100.0, 800.0),
    ("cross_west", 400.0, 1000.0),
    ("cross_east", 1400.0, 1000.0),
    ("cross_north", 900.0, 500.0),
    ("cross_south", 900.0, 1500.0),
    ("fork_start", -1100.0, 1300.0),
    ("fork", -500.0, 1300.0),
    ("fork_end", -780.0, 1405.0),
];

pub fn proving_ground() -> Map {
    let mut blueprint = Blueprint::new(Terrain::par_from_fn(Vec2::splat(SIDE_M), height));
    let river = [Vec2::new(0.0, -200.0), Vec2::new(0.0, 500.0)];
    blueprint.terrain.cover_strip(river[0], river[1], 22.0, Cover::Water);
    blueprint.ways = ways();
    let wall = |z: f32| Building {
        centre: Vec2::new(-600.0, z),
        axis: Vec2::X,
        half_size: Vec2::new(80.0, 2.0),
        height: 3.0,
    };
    blueprint.scenery.buildings = vec![wall(794.7), wall(805.3)];
    blueprint.places =
        PLACES.iter().map(|&(name, x, z)| (name.to_owned(), Vec2::new(x, z))).collect();
    blueprint.build()
}

/// A plain, with a ridge in the north and a knoll too steep to climb.
fn height(at: Vec2) -> f32 {
    let ridge = HILL_GRADE * (400.0 - (at.x + 300.0).abs()).clamp(0.0, 300.0);
    let knoll = (1.0 - at.distance(KNOLL) / 20.0).max(0.0);
    PLAIN_M + ridge * ((-1000.0 - at.y) / 200.0).clamp(0.0, 1.0) + 13.0 * knoll * knoll
}

fn ways() -> Vec<Way> {
    let way = |class, points: &[(f32, f32)]| {
        Way::new(class, points.iter().copied().map(Vec2::from).collect())
    };
    let road = |points: &[(f32, f32)]| way(RoadClass::Tertiary, points);
    let narrow = |points: &[(f32, f32)]| Way { width: 3.0, ..way(RoadClass::Minor, points) };
    let hairpins = [
        (-1500.0, -700.0),
        (-500.0, -700.0),
        (-494.0, -694.0),
        (-500.0, -688.0),
        (-620.0, -684.0),
        (-626.0, -678.0),
        (-620.0, -672.0),
        (-500.0, -660.0),
        (-100.0, -660.0),
    ];
    vec![
        road(&[(-1500.0, -1300.0), (600.0, -1300.0)]),
        road(&hairpins),
        road(&[(-1500.0, 0.0), (-500.0, 0.0), (-40.0, 0.0)]),
        narrow(&[(-40.0, 0.0), (40.0, 0.0)]).bridge(),
        road(&[(40.0, 0.0), (300.0, 0.0), (1500.0, 0.0)]),
        road(&[(-500.0, 0.0), (-400.0, 200.0), (-40.0, 200.0)]),
        road(&[(-40.0, 200.0), (40.0, 200.0)]).bridge(),
        road(&[(40.0, 200.0), (200.0, 200.0), (300.0, 0.0)]),
        road(&[(-1550.0, 800.0), (-700.0, 800.0)]),
        narrow(&[(-700.0, 800.0), (-500.0, 800.0)]),
        road(&[(-500.0, 800.0), (200.0, 800.0)]),
        road(&[(250.0, 1000.0), (900.0, 1000.0), (1550.0, 1000.0)]),
        road(&[(900.0, 350.0), (900.0, 1000.0), (900.0, 1590.0)]),
        road(&[(-1500.0, 1300.0), (-500.0, 1300.0), (-200.0, 1300.0)]),
        road(&[(-500.0, 1300.0), (-900.0, 1450.0)]),
    ]
}
