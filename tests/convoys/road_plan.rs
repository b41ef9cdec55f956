//! From one point to six poses and a route.

use dragnet::{Reason, Refusal};
use dragnet_journey::{Plan, check_on_map, plan_around, plan_by_road};
use dragnet_map::{Blueprint, Danger, Direction, PowerLine, Terrain, Tree, Way, compass_heading};
use glam::{Vec2, Vec3Swizzles};
use proptest::prelude::*;

use crate::support::{Rig, flat, road, seeded, straight_road, supply};

type Point = (f32, f32);

fn plan(rig: &mut Rig, from: Point, to: Option<Point>) -> Result<Plan, Refusal> {
    plan_by_road(rig.world(), &supply(), from.into(), to.map(Vec2::from))
}

fn on(ways: Vec<Way>) -> Rig {
    Rig::on(Blueprint { ways, ..flat(2400.0, 1400.0) }.build())
}

fn reason(ways: Vec<Way>, from: Point) -> Option<Reason> {
    plan(&mut on(ways), from, None).err().map(|refusal| refusal.reason)
}

fn starts_x(plan: &Plan) -> [f32; 6] {
    <[_; 6]>::try_from(&plan.starts[..]).unwrap().map(|start| (start.at.x * 10.0).round() / 10.0)
}

/// A road along the X axis with a slight kink at each of the given points.
fn kinked(xs: impl Iterator<Item = f32>) -> Way {
    road(&xs.enumerate().map(|(index, x)| (x, (index % 2) as f32 * 0.05)).collect::<Vec<_>>())
}

#[test]
fn more_than_128_roads_in_reach_are_refused() {
    let stub = |index: u8| {
        let (x, z) = (f32::from(index % 16) * 40.0 - 320.0, f32::from(index / 16) * 25.0 + 50.0);
        road(&[(x, z), (x + 15.0, z)])
    };
    let roads =
        |count: u8| (1..count).map(stub).chain([road(&[(-600.0, 0.0), (600.0, 0.0)])]).collect();
    assert_eq!(reason(roads(128), (0.0, 0.0)), None);
    assert_eq!(reason(roads(129), (0.0, 0.0)), Some(Reason::TooManyRoads));
}

#[test]
fn a_road_under_4_m_wide_or_390_m_long_is_passed_over() {
    let of = |width, length| vec![Way { width, ..road(&[(0.0, 0.0), (length, 0.0)]) }];
    assert_eq!(reason(of(4.0, 390.0), (0.0, 0.0)), None);
    assert_eq!(reason(of(3.99, 390.0), (0.0, 0.0)), Some(Reason::NoRoad));
    assert_eq!(reason(of(4.0, 389.9), (0.0, 0.0)), Some(Reason::NoRoad));
}

#[test]
fn a_road_of_more_than_1024_points_is_passed_over() {
    for (points, outcome) in [(1024_u16, None), (1025, Some(Reason::NoRoad))] {
        let mut rig = on(vec![kinked((0..points).map(|point| f32::from(point) * 2.0 - 1024.0))]);
        assert_eq!(
            plan(&mut rig, (0.0, 0.0), Some((900.0, 0.0))).err().map(|refusal| refusal.reason),
            outcome
        );
    }
}

#[test]
fn every_start_must_be_within_500_m() {
    // The nearest formation's end starts are 87.5 m along the road, and 1.5 m nearer than its middle.
    assert!(plan(&mut Rig::new(), (0.0, 493.7), Some((900.0, 0.0))).is_ok());
    assert_eq!(
        plan(&mut Rig::new(), (0.0, 493.9), Some((900.0, 0.0))).unwrap_err().reason,
        Reason::NoRoad
    );
}

#[test]
fn the_column_is_centred_on_the_nearest_spot_35_m_apart_and_faces_the_way_to_go() {
    let east = plan(&mut Rig::new(), (10.0, 50.0), Some((900.0, 0.0))).unwrap();
    assert_eq!(starts_x(&east), [97.5, 62.5, 27.5, -7.5, -42.5, -77.5]);
    assert!(east.starts.iter().all(|s| s.heading.x > 0.999
        && (s.at.z - 1.5).abs() < 0.01
        && (s.at.y - 10.0).abs() < 0.2));
    assert_eq!(east.formations_queried, 1);
    let west = plan(&mut Rig::new(), (10.0, 50.0), Some((-900.0, 0.0))).unwrap();
    assert_eq!(starts_x(&west), [-77.5, -42.5, -7.5, 27.5, 62.5, 97.5]);
}

#[test]
fn near_a_roads_end_the_column_keeps_15_m_behind_and_200_m_ahead() {
    assert_eq!(
        starts_x(&plan(&mut Rig::new(), (-1400.0, 0.0), Some((0.0, 0.0))).unwrap())[5],
        -1385.0
    );
    assert_eq!(
        starts_x(&plan(&mut Rig::new(), (1250.0, 0.0), Some((1340.0, 0.0))).unwrap())[0],
        1200.0
    );
}

#[test]
fn a_road_offers_33_formations_and_a_refusal_counts_them_by_cause() {
    let slope = Terrain::from_fn(Vec2::new(2400.0, 200.0), |at| 200.0 + 0.1 * at.x);
    let map =
        Blueprint { ways: vec![road(&[(-1100.0, 0.0), (1100.0, 0.0)])], ..Blueprint::new(slope) }
            .build();
    let mut rig = Rig::with(map, |rules, _| rules.plan.search_radius = 1000.0);
    let refusal = plan(&mut rig, (0.0, 0.0), None).unwrap_err();
    assert_eq!(refusal.reason, Reason::BadGround);
    assert!(
        refusal.detail.ends_with("33 with a start on ground that spans more than 0.75 m in height"),
        "{refusal}"
    );
}

#[test]
fn the_nearest_centre_wins_and_the_rest_get_no_query() {
    let mut rig = on([0.0, 100.0].map(|z| road(&[(-600.0, z), (600.0, z)])).to_vec());
    for (z, road_z) in [(49.0, 0.0), (50.0, 0.0), (51.0, 100.0)] {
        let plan = plan(&mut rig, (0.0, z), None).unwrap();
        assert!((plan.starts[0].at.z - road_z).abs() < 2.0, "from z = {z}");
        assert_eq!(plan.formations_queried, 1);
    }
}

#[test]
fn starts_closer_than_18_m_rule_a_bend_out() {
    // Only one formation fits, and its starts lie on both legs of a U. Lanes are 1.5 m further out.
    let u_bend = |gap: f32| {
        let leg = (390.5 - 185.0 - std::f32::consts::PI * gap / 2.0) / 2.0;
        let arc = (0..=12_u8)
            .map(|step| (compass_heading(180.0 - f32::from(step) * 15.0) * gap / 2.0).into());
        let points: Vec<Point> = [(-leg, gap / 2.0)]
            .into_iter()
            .chain(arc)
            .chain([(-leg - 186.0, -gap / 2.0)])
            .collect();
        plan(&mut on(vec![road(&points)]), (0.0, 0.0), None)
    };
    assert!(u_bend(15.5).is_ok());
    assert!(u_bend(14.5).unwrap_err().detail.contains("under 18 m apart"));
}

#[test]
fn with_no_destination_every_bend_is_a_point_up_to_64() {
    let bends = |count: u8| {
        vec![kinked([0.0].into_iter().chain((0..count).rev().map(|n| 400.0 - f32::from(n) * 3.0)))]
    };
    assert_eq!(plan(&mut on(bends(64)), (0.0, 0.0), None).unwrap().route.len(), 64);
    assert_eq!(reason(bends(65), (0.0, 0.0)), Some(Reason::RouteTooLong));
}

#[test]
fn waypoints_are_at_most_64_and_never_further_apart_than_the_limit() {
    let route = |points, widest| {
        let mut rig = Rig::with(straight_road(), |rules, _| {
            (
                rules.plan.waypoint_spacing,
                rules.plan.max_route_points,
                rules.plan.max_waypoint_spacing,
            ) = (10.0, points, widest);
        });
        plan(&mut rig, (-1000.0, 0.0), Some((1000.0, 0.0)))
            .map(|plan| plan.route.len())
            .map_err(|refusal| refusal.reason)
    };
    assert_eq!(route(64, 1500.0), Ok(64));
    assert_eq!(route(2, 1500.0), Ok(2));
    assert_eq!(route(1, 1500.0), Err(Reason::RouteTooLong));
}

#[test]
fn refusals_say_what_was_wrong_and_where() {
    let mut rig =
        on(vec![road(&[(-600.0, -600.0), (600.0, -600.0)]), road(&[(700.0, 0.0), (900.0, 0.0)])]);
    let mut says = |from, to| plan(&mut rig, from, to).unwrap_err().to_string();
    assert_eq!(
        says((120.0, 130.0), None),
        "no_road: no road 4 m wide within 500 m of (120, 130); nearest is 730 m away, at (120, -600)"
    );
    assert!(says((800.0, 0.0), None).contains("can hold a column (1 under 390 m long)"));
    assert!(
        says((0.0, -600.0), Some((800.0, 0.0)))
            .starts_with("no_path: none of the 20 formations within 500 m of (0, -600)")
    );
    assert!(
        says((0.0, -600.0), Some((0.0, -300.0)))
            .ends_with("park within 80 m of (0, -300); nearest is 300 m away, at (0, -600)")
    );
}

#[test]
fn a_route_goes_the_long_way_round_rather_than_end_too_far_from_its_destination() {
    let detour = road(&[
        (-1100.0, 0.0),
        (1100.0, 0.0),
        (1100.0, 600.0),
        (-900.0, 600.0),
        (-900.0, 79.0),
        (-500.0, 79.0),
    ]);
    let map = Blueprint {
        ways: vec![Way { class: dragnet_map::RoadClass::Service, ..detour }],
        ..flat(2400.0, 1400.0)
    };
    let plan = plan(&mut Rig::on(map.build()), (-1000.0, 0.0), Some((-600.0, 79.0))).unwrap();
    assert!(plan.route.last().unwrap().at.z > 70.0);
}

#[test]
fn a_tree_and_a_power_line_whose_boxes_overlap_a_start_are_no_obstacle() {
    // On a diagonal road, the axis-aligned boxes of starts and scenery overlap widely.
    let along = Vec2::ONE.normalize();
    let beside = |ahead: f32, right: f32| along * ahead + along.perp() * right;
    let mut blueprint =
        Blueprint { ways: vec![road(&[(-400.0, -400.0), (400.0, 400.0)])], ..flat(1000.0, 1000.0) };
    blueprint.scenery.trees.push(Tree { at: beside(17.5, 7.0), height: 8.0, crown_radius: 3.0 });
    blueprint
        .scenery
        .power_lines
        .push(PowerLine { poles: vec![beside(-40.0, -9.0), beside(5.0, 9.0)], height: 8.0 });
    let map = blueprint.build();
    assert_eq!((map.scenery().trees.len(), map.scenery().power_lines[0].poles.len()), (1, 2));
    let plan = plan(&mut Rig::on(map), (0.0, 0.0), Some((350.0, 350.0))).unwrap();
    assert!(plan.starts[2].at.xz().distance(beside(17.5, 1.5)) < 0.1);
    assert_eq!(plan.formations_queried, 1);
}

#[test]
fn a_parked_uaz_gives_the_best_formation_with_no_start_on_it() {
    let mut rig = Rig::new();
    rig.act(r#"PlaceWreck(at: Xz(52.5, 1.5), kind: "uaz_pkm")"#);
    // Shifts of 0, ±35, +70 and +105 and +140 all put a start on it; −70 is the nearest that does not.
    let plan = plan(&mut rig, (0.0, 0.0), Some((900.0, 0.0))).unwrap();
    assert_eq!(starts_x(&plan), [17.5, -17.5, -52.5, -87.5, -122.5, -157.5]);
    assert_eq!(plan.formations_queried, 4);
}

fn grid() -> Vec<Way> {
    let lines = [-300.0, 0.0, 300.0].into_iter();
    lines
        .flat_map(|at| {
            [road(&[(-450.0, at), (0.0, at), (450.0, at)]), road(&[(at, -450.0), (at, 450.0)])]
        })
        .collect()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn shuffling_the_roads_never_changes_a_plan(
        mut ways in Just(grid()).prop_shuffle(),
        reversed in any::<[bool; 6]>(),
        // Whole steps of 150 m make many ties.
        from in (-2..=2_i8, -2..=2_i8).prop_map(|(x, z)| (f32::from(x) * 150.0, f32::from(z) * 150.0)),
        to in proptest::option::of(Just((300.0, 380.0))),
    ) {
        ways.iter_mut().zip(reversed).filter(|way| way.1).for_each(|(way, _)| way.points.reverse());
        let [expected, found] = [grid(), ways].map(|ways| plan(&mut on(ways), from, to).unwrap());
        prop_assert_eq!((found.starts, found.route), (expected.starts, expected.route));
    }
}

#[test]
fn a_route_ends_at_its_destination_wherever_along_a_link_that_is() {
    let ways =
        vec![road(&[(-1100.0, 0.0), (1100.0, 7.0)]), road(&[(900.0, -300.0), (900.0, 300.0)])];
    let mut rig = on(ways);
    for x in (0..200_u8).map(|step| f32::from(step) * 7.31 - 700.0) {
        let end = plan(&mut rig, (-1000.0, 0.0), Some((x, 0.0))).unwrap().route.pop().unwrap();
        assert!((20.0..35.0).contains(&(end.at.x - x)), "{} for {x}", end.at.x);
    }
}

/// Whether the route from the west takes the bypass, which leaves the straight road at x = ±400.
fn takes_the_bypass(to: Point, danger: Danger) -> bool {
    let ways = vec![
        road(&[(-1100.0, 0.0), (-400.0, 0.0), (400.0, 0.0), (1100.0, 0.0)]),
        road(&[(-400.0, 0.0), (-400.0, 600.0), (400.0, 600.0), (400.0, 0.0)]),
    ];
    let ends = (Vec2::new(-900.0, 0.0), Some(to.into()));
    let plan = plan_around(on(ways).world(), &supply(), ends, &[danger]).unwrap();
    plan.route.iter().any(|point| point.at.z > 300.0)
}

#[test]
fn a_route_goes_round_a_danger_unless_the_destination_is_in_it() {
    let danger = |radius| Danger { at: Vec2::ZERO, radius, seconds: 5000.0 };
    assert!(takes_the_bypass((500.0, 0.0), danger(499.0)));
    assert!(!takes_the_bypass((500.0, 0.0), danger(500.0)));
    assert!(!takes_the_bypass((500.0, 0.0), Danger { seconds: 1.0, ..danger(499.0) }));
}

#[test]
fn the_column_takes_a_longer_way_so_as_to_start_nearer_at_5_m_a_second() {
    // To have room ahead, a column that faces east must start 185 m further from the point.
    let faces_east = |to_x: f32| {
        let narrow = |points: &[Point]| Way { width: 3.5, ..road(points) };
        let ways = vec![
            road(&[(-300.0, 0.0), (300.0, 0.0)]),
            narrow(&[(300.0, 0.0), (300.0, 600.0)]),
            narrow(&[(-300.0, 0.0), (-300.0, 600.0)]),
            narrow(&[(-300.0, 600.0), (300.0, 600.0)]),
        ];
        plan(&mut on(ways), (200.0, 0.0), Some((to_x, 600.0))).unwrap().starts[0].heading.x > 0.0
    };
    // East is shorter by 210 m and twice `to_x`, at 13.9 m/s. Starting so far off counts as 37 s.
    assert_eq!([140.0, 180.0].map(faces_east), [false, true]);
}

#[test]
fn with_no_destination_the_column_faces_the_lawful_way_and_else_the_longer_one() {
    let faces_east = |one_way, x| {
        let way = Way { one_way, ..road(&[(-1000.0, 0.0), (1000.0, 0.0)]) };
        plan(&mut on(vec![way]), (x, 0.0), None).unwrap().starts[0].heading.x > 0.0
    };
    for x in [-600.0, -1.0, 1.0, 600.0] {
        assert_eq!(faces_east(None, x), x < 0.0, "from x = {x}");
        assert!(faces_east(Some(Direction::Forward), x), "from x = {x}");
        assert!(!faces_east(Some(Direction::Backward), x), "from x = {x}");
    }
}

#[test]
fn with_no_destination_the_route_is_the_roads_own_points_through_every_junction() {
    let xs = [-1000.0, -600.0, -200.0, 200.0, 600.0, 1000.0];
    let side_road = |&x: &f32| Way { width: 3.5, ..road(&[(x, -100.0), (x, 100.0)]) };
    let mut rig = on(xs[1..5].iter().map(side_road).chain([kinked(xs.into_iter())]).collect());
    for sign in [1.0, -1.0] {
        let plan = plan(&mut rig, (-450.0 * sign, 0.0), None).unwrap();
        let found: Vec<f32> = plan.route.iter().map(|point| point.at.x.round() * sign).collect();
        assert_eq!(found, xs[2..]);
        // The course begins 15 m behind the last vehicle.
        assert_eq!(
            <[_; 6]>::try_from(&plan.starts[..]).unwrap().map(|start| start.progress.round()),
            [190.0, 155.0, 120.0, 85.0, 50.0, 15.0]
        );
    }
}

#[test]
fn waypoints_are_the_fewest_that_are_evenly_spaced_within_500_m() {
    for (to, count) in [(-450.0, 1), (-400.0, 2), (550.0, 3), (600.0, 4)] {
        let plan = plan(&mut Rig::new(), (-1000.0, 0.0), Some((to, 0.0))).unwrap();
        let (start, end) = (plan.starts[0].at.x, plan.route.last().unwrap().at.x);
        assert_eq!(plan.route.len(), count, "to x = {to}");
        for (step, point) in (1_u8..).zip(&plan.route) {
            let expected = start + (end - start) * f32::from(step) / count as f32;
            assert!((point.at.x - expected).abs() < 0.1, "{} for {expected}", point.at.x);
        }
    }
}

#[test]
fn every_parking_place_is_a_metre_inside_the_80_m_radius() {
    // The road ends at x = 1400, so the last vehicle parks at x = 1343.9.
    let refusal = |x| plan(&mut Rig::new(), (0.0, 0.0), Some((x, 0.0))).err().map(|r| r.reason);
    assert_eq!([1422.6, 1423.2].map(refusal), [None, Some(Reason::NoPath)]);
}

#[test]
fn on_a_curve_each_start_faces_along_the_road_in_its_right_hand_lane() {
    let arc: Vec<Point> =
        (0..=180_u8).map(|degree| (compass_heading(degree.into()) * 300.0).into()).collect();
    let to = compass_heading(170.0) * 300.0;
    let plan = plan(&mut on(vec![road(&arc)]), (260.0, -150.0), Some(to.into())).unwrap();
    for start in plan.starts {
        let (outward, radius) = start.at.xz().normalize_and_length();
        assert!(start.heading.abs_diff_eq(outward.perp(), 0.005), "{start:?}");
        assert!((radius - 298.5).abs() < 0.1, "{start:?}");
    }
}

#[test]
fn a_road_offers_only_the_formations_that_it_has_room_for() {
    let mut rig = on(vec![road(&[(0.0, 0.0), (425.0, 0.0)])]);
    // The road is one shift longer than a column needs, so it has two places, and this is in both.
    rig.act(r#"PlaceWreck(at: Xz(120, 1.5), kind: "uaz_pkm")"#);
    for from in [(0.0, 0.0), (140.0, 0.0)] {
        let refusal = plan(&mut rig, from, Some((390.0, 0.0))).unwrap_err();
        assert!(refusal.detail.contains("none of the 2 formations"), "{refusal}");
    }
}

#[test]
fn a_column_that_forms_up_on_a_bridge_stands_on_its_deck() {
    let strait = |at: Vec2| if at.x.abs() < 200.0 { -5.0 } else { 3.0 };
    let ways = vec![
        road(&[(-600.0, 0.0), (-220.0, 0.0)]),
        road(&[(-220.0, 0.0), (220.0, 0.0)]).bridge(),
        road(&[(220.0, 0.0), (600.0, 0.0)]),
    ];
    let map =
        Blueprint { ways, ..Blueprint::new(Terrain::from_fn(Vec2::new(1400.0, 200.0), strait)) };
    let plan = plan(&mut Rig::on(map.build()), (0.0, 0.0), Some((500.0, 0.0))).unwrap();
    assert_eq!(starts_x(&plan), [87.5, 52.5, 17.5, -17.5, -52.5, -87.5]);
    assert!(plan.starts.iter().all(|start| start.at.y > 2.0), "{:?}", plan.starts);
}

#[test]
fn a_column_that_stands_across_a_junction_leaves_its_road_at_the_next() {
    let side_road = |x: f32| Way { width: 3.5, ..road(&[(x, 0.0), (x, 600.0)]) };
    let main = road(&[(-1000.0, 0.0), (0.0, 0.0), (300.0, 0.0), (700.0, 0.0), (1000.0, 0.0)]);
    let mut rig = on(vec![main, side_road(0.0), side_road(300.0), side_road(700.0)]);
    let plan = plan(&mut rig, (0.0, 0.0), Some((300.0, 400.0))).unwrap();
    // 212.5 m to the turning, 400 m down it, and half of the parked column.
    let length = plan.route.last().unwrap().progress - plan.starts[0].progress;
    assert!((620.0..650.0).contains(&length), "{length}");
}

#[test]
fn a_check_on_the_map_sees_the_roads_but_not_what_stands_on_them() {
    let mut rig = on(vec![road(&[(0.0, 0.0), (425.0, 0.0)])]);
    rig.act(r#"PlaceWreck(at: Xz(120, 1.5), kind: "uaz_pkm")"#);
    let mut passes = |z: f32| {
        check_on_map(rig.world(), &supply(), (Vec2::ZERO, Vec2::new(390.0, z)), &[]).is_ok()
    };
    assert_eq!([passes(0.0), passes(600.0)], [true, false]);
}
