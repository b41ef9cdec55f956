//! How the build fits barriers, gates and paths round roads, water and buildings.

#![cfg(test)]

use dragnet_map::{
    Barrier, BarrierKind, Blueprint, Building, Cover, Footway, FootwayKind, Gate, GateState, Map,
    RoadClass, Terrain, Water, Way,
};
use glam::{Vec2, Vec3, Vec3Swizzles};

type Points<'a> = &'a [(f32, f32)];

fn line(points: Points) -> Vec<Vec2> {
    points.iter().map(|&at| at.into()).collect()
}

/// Level ground, with a road 6 m wide along the x axis.
fn plain() -> Blueprint {
    let mut blueprint = Blueprint::new(Terrain::from_fn(Vec2::splat(600.0), |_| 10.0));
    blueprint.ways.push(Way::new(RoadClass::Tertiary, line(&[(-280., 0.), (0., 0.), (280., 0.)])));
    blueprint
}

fn with_walls(mut blueprint: Blueprint, walls: &[Points]) -> Blueprint {
    let walls = walls.iter().map(|it| Barrier::new(BarrierKind::Wall, line(it)));
    blueprint.scenery.barriers.extend(walls);
    blueprint
}

fn with_way(mut blueprint: Blueprint, kind: FootwayKind, points: Points) -> Blueprint {
    blueprint.scenery.footways.push(Footway::new(kind, &line(points), 2.0));
    blueprint
}

/// Where a man's feet are along a straight line. `None` if a step, deep water or something solid stops him.
fn walk(map: &Map, from: (f32, f32), to: (f32, f32)) -> Option<Vec<Vec3>> {
    let (from, to) = (Vec2::from(from), Vec2::from(to));
    let (mut height, count) = (map.terrain().height(from), (from.distance(to) * 10.0) as u32);
    let step = |index: u32| {
        let at = from.lerp(to, index as f32 / count as f32);
        let feet = map.ground_below(Vec3::new(at.x, height + 1.0, at.y));
        let is_blocked = map
            .solids()
            .at(at)
            .any(|it| it.stops_people() && it.is_level_with(feet) && it.plan.distance(at) < 0.5);
        let rise = feet.y - std::mem::replace(&mut height, feet.y);
        ((-1.2..=1.0).contains(&rise) && !is_blocked && map.water_at(feet) != Water::Deep)
            .then_some(feet)
    };
    (0..=count).map(step).collect()
}

#[test]
fn barriers_and_paths_end_at_the_edge_of_the_map() {
    let blueprint = with_walls(plain(), &[&[(0., 50.), (9e4, 50.)], &[(400., 9.), (400., 90.)]]);
    let map = with_way(blueprint, FootwayKind::Path, &[(-900., -50.), (900., -50.)]).build();
    let scenery = map.scenery();
    assert!((scenery.barrier_km() - 0.3).abs() < 1e-3 && (scenery.path_km() - 0.6).abs() < 1e-3);
    Map::read(map.to_bytes().unwrap()).unwrap();
}

#[test]
fn a_wall_beside_a_road_is_moved_aside_and_one_across_it_is_opened() {
    let walls: [Points; 2] = [&[(-200., 3.), (-100., 3.5)], &[(20., -40.), (90., 40.)]];
    let (map, report) = with_walls(plain(), &walls).build_with_report();
    assert_eq!([report.barriers_moved.len(), report.barriers_opened.len()], [1, 1]);
    let corners = map.panels().iter().flat_map(|panel| panel.plan.corners());
    assert!(corners.map(|at| at.y.abs()).all(|away| away >= 3.0 + 1.25 + 0.5));
    assert!((-198..-102).all(|x| walk(&map, (x as f32, 0.), (x as f32, 12.)).is_none()));
}

#[test]
fn a_wall_stays_under_a_bridge_and_over_a_tunnel() {
    for (rise, span) in [(-12.0, Way::bridge as fn(Way) -> Way), (20.0, Way::tunnel)] {
        let ground = |at: Vec2| 30.0 + rise * (1.0 - at.x.abs() / 60.0).max(0.0);
        let mut blueprint = Blueprint::new(Terrain::from_fn(Vec2::splat(600.0), ground));
        let road = |from, to| Way::new(RoadClass::Tertiary, line(&[(from, 0.), (to, 0.)]));
        blueprint.ways = vec![road(-280., -70.), span(road(-70., 70.)), road(70., 280.)];
        let map = with_walls(blueprint, &[&[(0., -50.), (0., 50.)]]).build();
        assert_eq!(map.scenery().barriers[0].along, line(&[(0., -50.), (0., 50.)]), "{rise}");
    }
}

#[test]
fn a_path_gets_through_a_wall_that_it_crosses_but_not_one_that_it_ends_at() {
    let blueprint = with_walls(plain(), &[&[(-100., 80.), (100., 80.)]]);
    let blueprint = with_way(blueprint, FootwayKind::Path, &[(0., 40.), (0., 80.)]);
    let blueprint = with_way(blueprint, FootwayKind::Path, &[(0., 80.), (0., 120.)]);
    let map = with_way(blueprint, FootwayKind::Path, &[(50., 40.), (50., 80.)]).build();
    assert!(walk(&map, (0., 40.), (0., 120.)).is_some());
    assert!(walk(&map, (50., 40.), (50., 120.)).is_none());
}

#[test]
fn a_gate_spans_a_closed_road_and_leaves_an_open_one_clear() {
    for is_closed in [false, true] {
        let mut blueprint = with_walls(plain(), &[&[(0., -40.), (0., 40.)]]);
        let gate = Gate { name: "g".into(), at: Vec2::ZERO, width: 3.0, state: GateState::Locked };
        blueprint.scenery.gates.push(gate);
        blueprint.bollards.extend(is_closed.then_some(Vec2::ZERO));
        let map = blueprint.build();
        assert_eq!(map.scenery().gates.len(), usize::from(is_closed));
        assert_eq!(walk(&map, (-9., 2.), (9., 2.)).is_none(), is_closed);
        assert!(map.panels().iter().all(|it| it.plan.centre.y.abs() > 4.0 || it.gate.is_some()));
    }
}

#[test]
fn a_footbridge_that_falls_short_of_the_banks_is_crossed_dry() {
    let mut blueprint = plain();
    let river = [Vec2::new(-300., 100.), Vec2::new(300., 100.)];
    blueprint.terrain.cover_strip(river[0], river[1], 21.0, Cover::Water);
    let blueprint = with_way(blueprint, FootwayKind::Bridge, &[(0., 88.), (0., 100.)]);
    let map = with_way(blueprint, FootwayKind::Bridge, &[(0., 110.), (0., 100.)]).build();
    for (from, to) in [(60., 140.), (140., 60.)] {
        let feet = walk(&map, (0., from), (0., to)).unwrap();
        assert!(feet.iter().all(|&at| map.water_at(at) == Water::Dry));
    }
    assert!(walk(&map, (20., 60.), (20., 140.)).is_none());
}

#[test]
fn a_short_footbridge_or_subway_gets_stairs_and_leaves_the_road_free() {
    for (kind, clearance) in [(FootwayKind::Bridge, 4.5), (FootwayKind::Tunnel, 3.0)] {
        let blueprint = with_way(plain(), kind, &[(30., -7.), (30., 7.)]);
        let map = with_way(blueprint, FootwayKind::Path, &[(30., 7.), (30., 60.)]).build();
        for (from, to) in [(-30., 30.), (30., -30.)] {
            let feet = walk(&map, (30., from), (30., to)).unwrap();
            let mut over_road = feet.iter().filter(|at| at.z.abs() < 4.0);
            assert!(over_road.all(|at| (at.y - 10.0).abs() > clearance), "{kind:?}");
        }
        let along_road = walk(&map, (0., 2.), (60., 2.)).unwrap();
        assert!(along_road.iter().all(|at| (at.y - 10.0).abs() < 0.3), "{kind:?}");
    }
}

#[test]
fn a_passage_leads_through_a_building_and_a_tunnel_under_it() {
    let mut blueprint = with_way(plain(), FootwayKind::Tunnel, &[(100., 50.), (100., 150.)]);
    blueprint.scenery.buildings.extend([0.0, 100.0].map(|x| Building {
        centre: Vec2::new(x, 100.),
        axis: Vec2::X,
        half_size: Vec2::new(20., 10.),
        height: 9.0,
    }));
    blueprint.openings.passages.push(line(&[(-2., 90.), (2., 110.)]));
    let (map, report) = blueprint.build_with_report();
    assert_eq!(report.buildings_opened, [Vec2::new(0., 100.)]);
    assert!(walk(&map, (-4., 80.), (4., 120.)).is_some());
    assert!(walk(&map, (12., 80.), (12., 120.)).is_none());
    let feet = walk(&map, (100., 40.), (100., 160.)).unwrap();
    assert!(feet.iter().any(|at| at.xz().distance(Vec2::splat(100.)) < 1.0 && at.y < 7.0));
}

#[test]
fn too_much_barrier_is_named_with_its_limit() {
    let mut scenery = with_walls(plain(), &[&[(0., 0.), (6e6, 0.)]]).scenery;
    assert!(scenery.check_limits().unwrap_err().contains("6000 km of walls"));
    scenery.clip(Vec2::splat(600.0));
    scenery.check_limits().unwrap();
}

#[test]
fn stairs_are_no_steeper_on_ground_that_falls_away() {
    let mut blueprint = plain();
    blueprint.terrain =
        Terrain::from_fn(Vec2::splat(600.0), |at| 30.0 - (at.y - 8.0).clamp(0.0, 12.0) * 0.9);
    let map = with_way(blueprint, FootwayKind::Bridge, &[(30., -7.), (30., 7.)]).build();
    let mut stretches = map.scenery().footways.iter().flat_map(Footway::stretches);
    assert!(stretches.all(|it| {
        let span = it.ends[1] - it.ends[0];
        span.y.abs() <= 0.62 * span.xz().length()
    }));
    assert!(walk(&map, (30., -30.), (30., 60.)).is_some());
}
