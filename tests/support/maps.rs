use std::sync::{Arc, LazyLock};

use dragnet_map::{Blueprint, Building, Cover, Map, RoadClass, Terrain, Way};
use glam::Vec2;

/// Level ground, 10 m above the sea.
pub fn flat(width: f32, depth: f32) -> Blueprint {
    Blueprint::new(Terrain::from_fn(Vec2::new(width, depth), |_| 10.0))
}

/// A road 6 m wide.
pub fn road(points: &[(f32, f32)]) -> Way {
    Way::new(RoadClass::Tertiary, points.iter().copied().map(Vec2::from).collect())
}

/// One level road along the X axis, from −1400 to 1400.
pub fn straight_road() -> Arc<Map> {
    static MAP: LazyLock<Arc<Map>> = LazyLock::new(|| {
        Arc::new(
            Blueprint {
                ways: vec![road(&[(-1400.0, 0.0), (1400.0, 0.0)])],
                ..flat(3000.0, 1200.0)
            }
            .build(),
        )
    });
    MAP.clone()
}

/// The straight road, with walls 0.4 m thick along the X axis. Each has a middle, a length and a height.
pub fn walled(walls: &[((f32, f32), f32, f32)]) -> Arc<Map> {
    let mut blueprint = flat(3000.0, 1200.0);
    blueprint.ways.push(road(&[(-1400.0, 0.0), (1400.0, 0.0)]));
    blueprint.scenery.buildings.extend(walls.iter().map(|&(centre, length, height)| Building {
        centre: centre.into(),
        axis: Vec2::X,
        half_size: Vec2::new(length / 2.0, 0.2),
        height,
    }));
    blueprint.build().into()
}

/// 4 km square. A river runs along the Z axis, and a road along the X axis bridges it.
pub fn river_with_a_bridge() -> Arc<Map> {
    let mut blueprint = flat(4000.0, 4000.0);
    blueprint.terrain.cover_strip(Vec2::Y * -2000.0, Vec2::Y * 2000.0, 12.0, Cover::Water);
    let [west, deck, east] = [(-1950.0, -30.0), (-30.0, 30.0), (30.0, 1950.0)]
        .map(|(from, to)| road(&[(from, 0.0), (to, 0.0)]));
    blueprint.ways.extend([west, deck.bridge(), east]);
    blueprint.build().into()
}

/// 4 km square, with a wood from x = 100 on.
pub fn wood_in_the_east() -> Arc<Map> {
    let mut blueprint = flat(4000.0, 4000.0);
    let corners = [(100.0, -2000.0), (2000.0, -2000.0), (2000.0, 2000.0), (100.0, 2000.0)];
    blueprint.terrain.cover_polygon(&[corners.map(Vec2::from).to_vec()], Cover::Wood);
    blueprint.build().into()
}
