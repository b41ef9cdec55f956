//! An island's hedges, field walls, streams and footbridges.

#![cfg(test)]

use dragnet_map::{BarrierKind, Cover, FootwayKind, Map, Water, generate_island};
use glam::{IVec2, Vec3, Vec3Swizzles};

/// Seeds, each with its count of links and its digest from when islands had none of these.
const BEFORE: [(u64, usize, u64); 3] =
    [(1, 123, 2420744630371583824), (2, 119, 470817504394408197), (7, 126, 15767906092915741581)];

fn digest_of_roads_and_places(map: &Map) -> u64 {
    let stations = map.ribbons().iter().flat_map(|it| &it.stations);
    let figures = stations.flat_map(|it| [it.at.x, it.at.y, it.at.z, it.width, it.bank]);
    let figures = figures.chain(map.places().values().flat_map(|at| at.to_array()));
    figures.fold(0, |sum, it| sum.wrapping_mul(31).wrapping_add(it.to_bits().into()))
}

#[test]
fn an_island_gains_a_countryside_and_keeps_its_roads_and_places() {
    for (seed, links, digest) in BEFORE {
        let map = generate_island(seed);
        check_barriers(&map);
        check_streams(&map);
        let bridges = map.scenery().footways.iter().filter(|it| it.kind == FootwayKind::Bridge);
        let mut decks =
            bridges.flat_map(|it| it.stretches()).map(|it| it.ends[0].midpoint(it.ends[1]));
        assert!(decks.any(|at| map.terrain().is_sea(at.xz()) && at.y > 0.5), "seed {seed}");
        let found = (map.network().links().len(), digest_of_roads_and_places(&map));
        assert_eq!(found, (links, digest), "seed {seed}");
    }
}

fn check_barriers(map: &Map) {
    let barriers = &map.scenery().barriers;
    for kind in [BarrierKind::Hedge, BarrierKind::LowWall] {
        assert!(barriers.iter().any(|it| it.kind == kind));
    }
    assert!(!map.scenery().gates.is_empty());
    // None goes even half way round a field.
    assert!(barriers.iter().all(|it| it.length() < 226.0));
    for at in map.panels().iter().map(|panel| panel.plan.centre) {
        assert!(map.places().values().all(|place| place.distance(at) > 100.0));
        assert!(map.network().links_near(at, 20.0).is_empty());
    }
}

fn check_streams(map: &Map) {
    let (terrain, count) = (map.terrain(), map.terrain().vertices());
    let vertices = (0..count.y).flat_map(|row| (0..count.x).map(move |x| IVec2::new(x, row)));
    let points = vertices.map(|vertex| terrain.vertex_position(vertex));
    let wet: Vec<_> = points.filter(|&at| terrain.cover(at) == Cover::Water).collect();
    assert!(wet.len() > 200 && wet.iter().any(|&at| terrain.is_sea(at)), "{}", wet.len());
    for at in wet.into_iter().filter(|&at| !terrain.is_sea(at)) {
        assert_eq!(map.water_at(Vec3::new(at.x, terrain.height(at), at.y)), Water::Shallow, "{at}");
        assert!(map.network().links_near(at, 20.0).is_empty());
    }
}
