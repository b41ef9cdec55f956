//! Roads that crowd one another, as in a steep town, leave a truck room on every one that is open.

use dragnet_map::{
    Blueprint, Building, Georef, Line, LonLat, Map, Ribbon, RoadClass, TUNNEL_HEIGHT_M, Terrain,
    Way, ease, lane_offset,
};
use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

/// From a truck's middle to its side, and from the road to its belly and its roof.
const TRUCK_SIDE_M: f32 = 1.25;
const TRUCK_HEIGHTS_M: [f32; 2] = [0.55, 2.9];

fn points(line: &[(f32, f32)]) -> Vec<Vec2> {
    line.iter().copied().map(Vec2::from).collect()
}

fn road(line: &[(f32, f32)]) -> Way {
    Way::new(RoadClass::Residential, points(line))
}

fn town(ground: impl Fn(Vec2) -> f32, ways: Vec<Way>) -> Blueprint {
    Blueprint { ways, ..Blueprint::new(Terrain::from_fn(Vec2::new(900.0, 400.0), ground)) }
}

fn pierces([from, to]: [Vec3; 2], [a, b, c]: [Vec3; 3]) -> bool {
    let shares = Mat3::from_cols(b - a, c - a, from - to).inverse() * (from - a);
    shares.cmpge(Vec3::ZERO).all() && shares.x + shares.y <= 1.0 && shares.z <= 1.0
}

/// Where a truck in either lane of an open road meets pavement, a skirt, or a tunnel's wall or roof.
fn strikes(map: &Map) -> Vec<Vec3> {
    let pavement = map.pavement().iter().flat_map(|it| Ribbon::TRIANGLES.map(|t| t.map(|i| it[i])));
    let panels = map.tunnels().panels().iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let solids: Vec<[Vec3; 3]> = pavement.chain(panels).collect();
    let is_open = |at: Vec3| map.spots_at(at, 0.1).next().is_some();
    let segments = map.ribbons().iter().flat_map(|ribbon| ribbon.stations.windows(2));
    let mut found = Vec::new();
    for ends in segments.filter(|ends| is_open(ends[0].at.midpoint(ends[1].at))) {
        let near = || solids.iter().filter(|it| it[0].xz().distance(ends[0].at.xz()) < 20.0);
        for (side, up) in [-1.0, 1.0].into_iter().flat_map(|it| TRUCK_HEIGHTS_M.map(|up| (it, up)))
        {
            let [left, right] = [-TRUCK_SIDE_M, TRUCK_SIDE_M].map(|aside| {
                [ends[0], ends[1]]
                    .map(|end| end.across(side * lane_offset(end.width) + aside) + Vec3::Y * up)
            });
            let mut edges = [left, right, [left[0], right[0]]].into_iter();
            let is_struck = edges.any(|edge| near().any(|&solid| pierces(edge, solid)));
            found.extend(is_struck.then_some(left[0]));
        }
    }
    found
}

fn assert_open_and_clear(blueprint: Blueprint) -> Map {
    let (map, report) = blueprint.build_with_report();
    assert_eq!(strikes(&map), []);
    assert_eq!(report.roads_closed, []);
    map
}

fn hill(at: Vec2) -> f32 {
    20.0 + (60.0 - at.x.abs() / 4.0).max(0.0) + at.x * 0.03
}

#[test]
fn no_wall_stands_across_the_road_where_a_tunnel_forks() {
    for spread in [25.0, 40.0, 60.0] {
        let main = road(&[(-400.0, 0.0), (0.0, 0.0), (400.0, 0.0)]).tunnel();
        let branch = road(&[(0.0, 0.0), (200.0, spread), (400.0, spread)]).tunnel();
        let map = assert_open_and_clear(town(hill, vec![main, branch]));
        assert_eq!(strikes(&Map::read(map.to_bytes().unwrap()).unwrap()), []);
    }
}

#[test]
fn a_tunnels_roof_stays_out_of_a_street_that_it_dives_under() {
    // At 60 m the ramp must fall so steeply that it warps the junction, and a few metres are closed.
    for (run, is_mended) in [(40.0, true), (60.0, false), (90.0, true)] {
        let street = road(&[(-400.0, 0.0), (-100.0, 0.0), (400.0, 0.0)]);
        let ramp = road(&[(-100.0, 0.0), (-80.0, 9.0)]);
        let tunnel =
            road(&[(-80.0, 9.0), (run - 80.0, 6.0), (100.0, -40.0), (400.0, -90.0)]).tunnel();
        let ground = |at: Vec2| {
            20.0 + 0.14 * (at.x + 100.0).clamp(0.0, 200.0) - 0.1 * (at.x - 100.0).max(0.0)
        };
        let (map, report) = town(ground, vec![street, ramp, tunnel]).build_with_report();
        assert_eq!(strikes(&map), []);
        assert!(report.roads_closed.is_empty() || !is_mended, "{report:?}");
    }
}

#[test]
fn tunnels_side_by_side_keep_their_walls_and_roofs_out_of_each_other() {
    for fall in [3.0, 4.0, 5.0] {
        let bore = |z: f32, end: f32| {
            road(&[(-400.0, end), (-150.0, z), (150.0, z), (400.0, end)]).tunnel()
        };
        let ground = |at: Vec2| hill(at) + fall * at.y / 100.0;
        assert_open_and_clear(town(ground, vec![bore(-3.0, -50.0), bore(3.0, 50.0)]));
    }
}

#[test]
fn a_road_on_a_ledge_hangs_no_skirt_into_a_tunnel_below() {
    let ledge = road(&[(-150.0, 0.0), (150.0, 0.0)]);
    let below = road(&[(-150.0, 13.0), (150.0, 13.0)]);
    let tunnel = road(&[(-420.0, 3.0), (420.0, 3.0)]).tunnel();
    let ground = |at: Vec2| {
        if at.x.abs() > 400.0 {
            21.0
        } else if at.y > 8.0 {
            22.0
        } else {
            45.0
        }
    };
    assert_open_and_clear(town(ground, vec![ledge, below, tunnel]));
}

#[test]
fn a_house_stays_over_a_tunnel_unless_its_footing_reaches_into_it() {
    let ground = |at: Vec2| 20.0 + (hill(at) - 20.0) * (1.0 - (at.y - 10.0) / 20.0).clamp(0.0, 1.0);
    let mut blueprint = town(ground, vec![road(&[(-400.0, 0.0), (400.0, 0.0)]).tunnel()]);
    let house = |x: f32, depth: f32| Building {
        centre: Vec2::new(x, 0.0),
        axis: Vec2::X,
        half_size: Vec2::new(10.0, depth),
        height: 9.0,
    };
    blueprint.scenery.buildings = vec![house(-50.0, 8.0), house(50.0, 40.0)];
    let map = blueprint.build();
    let over = |x: f32| map.scenery().buildings.iter().find(|it| it.distance(Vec2::X * x) == 0.0);
    let (spot, _) = map.spots_near(Vec2::X * 50.0, 1.0).next().unwrap();
    let roof = map.road_point(spot).at.y + TUNNEL_HEIGHT_M;
    assert_eq!(over(-50.0).unwrap().half_size, Vec2::new(10.0, 8.0));
    assert!(over(50.0).is_none_or(|it| it.floor_and_roof(map.terrain()).0 >= roof));
}

#[test]
fn the_line_through_two_sharp_turns_in_a_row_is_paved() {
    let half = [(-200.0, -10.0), (-4.0, -10.0), (3.0, -8.0), (10.0, 0.0)];
    let zigzag: Vec<_> =
        half.into_iter().chain(half.iter().rev().map(|&(x, z)| (-x, -z))).collect();
    let through = road(&[(-400.0, 0.0), (-10.0, 0.0), (10.0, 0.0), (400.0, 0.0)]);
    let map = town(|_| 10.0, vec![through, road(&zigzag[..4]), road(&zigzag[4..])]).build();
    let line = ease(&Line::new(points(&zigzag))).points;
    for pair in line.windows(2).filter(|pair| pair[0].length() < 40.0) {
        let aside = (pair[1] - pair[0]).normalize().perp() * 1.5;
        let is_paved = |at: Vec2| map.surface_below(Vec3::new(at.x, 12.0, at.y)).paved;
        assert!(is_paved(pair[0] + aside) && is_paved(pair[0] - aside), "{}", pair[0]);
    }
}

#[test]
fn a_real_towns_houses_stand_back_for_a_trucks_nose_in_a_bend() {
    let arc = (-8..=8).map(|step| dragnet_map::compass_heading(step as f32 * 10.0) * 25.0);
    let mut blueprint = town(|_| 10.0, vec![Way::new(RoadClass::Residential, arc.collect())]);
    let (centre, half_size) = (Vec2::new(0.0, -35.0), Vec2::splat(8.0));
    blueprint.scenery.buildings = vec![Building { centre, axis: Vec2::X, half_size, height: 9.0 }];
    blueprint.georef = Some(Georef::new(LonLat { lon: 0.0, lat: 0.0 }));
    let map = blueprint.build();
    let half_span = map.ribbons()[0].stations[0].half_span();
    let gaps = map.scenery().buildings.iter().map(|it| it.distance(Vec2::new(0.0, -25.0)));
    assert!(gaps.reduce(f32::min).unwrap() > half_span + 0.9);
}
