use std::sync::{Arc, LazyLock};

use dragnet_map::{Blueprint, Map, RoadClass, Terrain, Way};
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
