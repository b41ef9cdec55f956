//! How near a unit drives, and when its riders walk.

use dragnet_map::{Blueprint, Cover, RoadClass, Terrain, Way, generate_island, proving_ground};
use glam::Vec2;

use crate::support::{DISPATCH, Rig, flat, road};

/// A road along the X axis, with a wood to the south of it that no vehicle enters.
fn wooded(more: Vec<Way>) -> Rig {
    let ways = [vec![road(&[(-1400.0, 0.0), (1400.0, 0.0)])], more].concat();
    let mut blueprint = Blueprint { ways, ..flat(3000.0, 1200.0) };
    blueprint.terrain.cover_strip(
        Vec2::new(-1600.0, 320.0),
        Vec2::new(1600.0, 320.0),
        300.0,
        Cover::Wood,
    );
    Rig::on(blueprint.build())
}

#[test]
fn a_unit_drives_over_firm_open_ground_and_back_to_the_road() {
    for formation in ["jeep", "reaction"] {
        let mut rig = wooded(vec![]);
        rig.spawn_unit("u", formation, 0.0)
            .order("u", "MoveTo(Xz(300, -250))")
            .until_next("unit.arrived");
        assert!(rig.distance("u/0", (300.0, -250.0)) < 20.0);
        rig.order("u", "MoveTo(Xz(900, 0))").until_next("unit.arrived");
        assert!(rig.distance("u/0", (900.0, 0.0)) < 20.0);
        assert_eq!((rig.count("team.dismounted"), rig.count("vehicle.collided")), (0, 0));
    }
}

#[test]
fn riders_walk_from_the_end_of_the_nearest_track_and_the_crew_stays_aboard() {
    let mut rig = wooded(vec![Way::new(
        RoadClass::Track,
        vec![Vec2::new(300.0, 0.0), Vec2::new(300.0, 200.0)],
    )]);
    rig.spawn_unit("u", "armour", 0.0)
        .order("u", "MoveTo(Xz(300, 350))")
        .until_next("unit.arrived");
    assert!(
        rig.distance("u/0", (300.0, 200.0)) < 10.0
            && rig.distance("u/0/passenger1", (300.0, 350.0)) < 5.0
    );
    assert!(
        ["driver", "gunner", "commander"]
            .iter()
            .all(|it| rig.body(&format!("u/0/{it}")).state == "riding")
    );
}

#[test]
fn riders_get_back_in_only_when_driving_is_quicker() {
    let mut rig = wooded(vec![]);
    rig.spawn_unit("u", "jeep", 0.0)
        .order("u", "Garrison(Xz(100, 150))")
        .until_next("unit.arrived");
    rig.order("u", "Garrison(Xz(200, 150))").until_next("unit.arrived");
    assert!(rig.count("team.reboarded") == 0 && rig.distance("u/0", (100.0, 0.0)) < 5.0);
    rig.order("u", "Garrison(Xz(1200, 150))").until_next("unit.arrived");
    assert!(rig.count("team.reboarded") == 1 && rig.distance("u/0", (1200.0, 0.0)) < 5.0);
}

#[test]
fn the_vehicle_comes_to_fetch_riders_who_have_walked_on() {
    let mut rig = wooded(vec![]);
    rig.spawn_unit("u", "jeep", 0.0);
    for point in ["0, 200", "150, 250", "300, 250", "400, 200"] {
        rig.order("u", &format!("Garrison(Xz({point}))")).until_next("unit.arrived");
    }
    assert!(rig.distance("u/0", (0.0, 0.0)) < 5.0);
    rig.order("u", "MoveTo(Xz(1300, 0))").until_next("team.reboarded");
    assert!(rig.distance("u/0", (400.0, 0.0)) < 30.0);
    assert!(rig.until_next("unit.arrived").distance("u/0", (1300.0, 0.0)) < 5.0);
    assert_eq!(rig.count("vehicle.collided"), 0);
}

#[test]
fn one_vehicle_passes_a_wreck_and_takes_a_detour_round_a_closed_bridge() {
    let mut rig = Rig::on(proving_ground());
    rig.act("PlaceWreck(at: Xz(-700, 1.5))").act(r#"PlaceWreck(at: Place("narrow_bridge"))"#);
    rig.spawn_unit("u", "jeep", -900.0).order("u", "MoveTo(Xz(500, 0))").until_next("unit.arrived");
    assert!(rig.distance("u/0", (500.0, 0.0)) < 10.0);
    assert_eq!(["vehicle.rerouted", "vehicle.collided"].map(|kind| rig.count(kind)), [1, 0]);
}

#[test]
fn where_the_only_road_is_closed_the_riders_walk_on() {
    let mut rig = Rig::on(proving_ground());
    rig.act(r#"PlaceWreck(at: Place("lane"))"#)
        .act(r#"SpawnUnit(name: "u", at: Xz(-800, 800), formation: "jeep")"#);
    rig.order("u", "MoveTo(Xz(-590, 800))").until_next("unit.arrived");
    rig.order("u", "MoveTo(Xz(-400, 800))").until_next("unit.arrived");
    assert!(
        rig.distance("u/0/passenger1", (-400.0, 800.0)) < 60.0
            && rig.count("vehicle.collided") == 0
    );
}

#[test]
fn a_unit_goes_on_with_what_is_left_of_it() {
    for (fate, survivor) in [
        (r#"Destroy("u/0")"#, "u/1/infantry1"),
        (r#"Kill("u/1/driver")"#, "u/1/infantry8"),
        (r#"Immobilise("u/1")"#, "u/0/driver"),
        (r#"TakeOver("u/0/gunner")"#, "u/1/driver"),
    ] {
        let mut rig = Rig::new();
        // Or HQ would borrow it, to look into its own losses.
        rig.act("Jam(true)");
        rig.spawn_unit("u", "reaction", 0.0).order("u", "MoveTo(Xz(500, 0))").seconds(15.0);
        rig.act(fate).until_next("unit.arrived");
        assert!(rig.distance(survivor, (500.0, 0.0)) < 30.0, "{fate}");
        assert_eq!(
            (rig.body(survivor).state == "riding", rig.count("vehicle.collided")),
            (true, 0),
            "{fate}"
        );
    }
}

#[test]
fn with_no_vehicle_left_everyone_walks() {
    let mut rig = Rig::new();
    rig.spawn_unit("u", "jeep", 0.0).order("u", "MoveTo(Xz(300, 0))").seconds(12.0);
    rig.act(r#"Immobilise("u/0")"#).until_next("unit.arrived");
    assert!(
        rig.distance("u/0/driver", (300.0, 0.0)) < 20.0
            && rig.distance("u/0", (300.0, 0.0)) > 100.0
    );
}

#[test]
fn a_convoy_that_was_stopped_takes_an_order_and_keeps_its_status() {
    let mut rig = Rig::new();
    rig.act(DISPATCH).seconds(30.0).act(r#"Stop("c")"#).order("c", "MoveTo(Xz(-1200, 0))");
    rig.until_next("unit.arrived");
    assert!(rig.unit("c").vehicles.iter().all(|it| rig.distance(it, (-1200.0, 0.0)) < 70.0));
    assert_eq!(rig.orders(), [dragnet::OrderState::Released(dragnet::Reason::Stopped); 6]);
    assert_eq!(
        ["convoy.ended", "vehicle.arrived", "vehicle.collided"].map(|it| rig.count(it)),
        [1, 0, 0]
    );
}

#[test]
fn a_loop_leaves_no_courses_or_orders_behind() {
    let mut rig = Rig::new();
    rig.spawn_unit("u", "jeeps", 0.0).order("u", "Patrol([Xz(150, 0), Xz(0, 0)])");
    let mut count_after = |laps: usize| {
        rig.until(|rig| rig.count("unit.arrived") == 2 * laps);
        rig.world().query::<&dragnet_driving::Course>().iter(rig.world()).count()
            + rig.world().query::<&dragnet_journey::VehicleOrder>().iter(rig.world()).count()
    };
    assert_eq!([count_after(1), count_after(3)], [3, 3]);
}

#[test]
fn an_escapee_drives_by_road_to_a_point_beside_it_from_on_the_road_or_off_it() {
    for start in ["-200, 1", "-200, -40"] {
        let mut rig = Rig::on(proving_ground());
        rig.act(&format!(
            r#"SpawnVehicle(name: "car", at: Xz({start}), facing: 90, kind: "uaz_pkm")"#
        ));
        rig.act(r#"SpawnEscapee(name: "e", at: Near(who: "car", right: 3))"#)
            .act(r#"Board(who: "e", vehicle: "car")"#);
        rig.act(r#"Drive(who: "e", to: Xz(200, -25))"#).seconds(120.0);
        assert!(rig.distance("car", (200.0, -25.0)) < 5.0, "{start}: {:?}", rig.body("car"));
    }
}

#[test]
fn two_jeeps_that_turn_round_on_open_ground_and_on_the_road_never_touch() {
    for step in 0..8_u8 {
        let (mut rig, x) = (Rig::new(), 60.0 * f32::from(step) - 210.0);
        rig.spawn_unit("u", "jeeps", 0.0)
            .order("u", &format!("MoveTo(Xz({x}, -120))"))
            .until_next("unit.arrived");
        rig.order("u", "Patrol([Xz(100, 0), Xz(0, 0)])")
            .until(|rig| rig.count("unit.arrived") == 4);
        assert_eq!(rig.count("vehicle.collided"), 0, "{x}");
    }
}

#[test]
fn a_column_that_turns_round_on_a_hillside_bend_never_touches() {
    let bend = |x: f32| -x * x / 400.0;
    let points: Vec<_> =
        (-12..=12_i8).map(|step| 10.0 * f32::from(step)).map(|x| (x, bend(x))).collect();
    for slope in [0.04, 0.12] {
        for width in [5.0, 5.5, 6.0, 6.5, 7.0] {
            let height = |at: Vec2| 150.0 + slope * (at.y - bend(at.x)) - 0.05 * at.x;
            let hill = Blueprint::new(Terrain::from_fn(Vec2::new(300.0, 240.0), height));
            let ways = vec![Way { width, ..road(&points) }];
            let mut rig = Rig::on(Blueprint { ways, ..hill }.build());
            rig.spawn_unit("u", "supply", 0.0).order("u", "MoveTo(Xz(-110, -30.25))");
            rig.until(|rig| rig.body("u/0").position[0] < -30.0);
            assert_eq!(rig.count("vehicle.collided"), 0, "{slope} {width}");
        }
    }
}

#[test]
fn a_driver_slows_for_a_step_where_two_roads_meet() {
    let mut rig = Rig::on(generate_island(3));
    rig.act(r#"SpawnUnit(name: "u", at: Xz(-737, -207), formation: "armour", facing: 240)"#);
    rig.order("u", "MoveTo(Xz(-859, -77))")
        .until(|rig| rig.distance("u/0", (-830.0, -157.0)) < 2.0);
    assert!(rig.body("u/0").speed < 2.5);
    assert_eq!(rig.until_next("unit.arrived").count("vehicle.collided"), 0);
}

#[test]
fn a_vehicle_does_not_set_off_while_another_works_its_way_round_it() {
    for wait in [0.0, 2.0, 4.0, 6.0, 8.0] {
        let mut rig = Rig::new();
        rig.act("PlaceWreck(at: Xz(0, -2))").spawn_unit("parked", "jeep", 12.0);
        rig.spawn_unit("truck", "armour", -100.0).order("truck", "MoveTo(Xz(300, 0))");
        rig.until(|rig| rig.body("truck/0").position[0] > -5.0).seconds(wait);
        rig.order("parked", "MoveTo(Xz(500, 0))").until(|rig| rig.count("unit.arrived") == 2);
        assert_eq!(rig.count("vehicle.collided"), 0, "{wait}");
    }
}

#[test]
fn a_jeep_that_turns_round_and_a_truck_at_full_speed_keep_clear_of_each_other() {
    for x in [-160.0, -130.0, -100.0, -70.0, -40.0] {
        let mut rig = Rig::new();
        rig.act(r#"SpawnUnit(name: "jeep", at: Xz(0, 0), formation: "jeep", facing: 270)"#);
        rig.spawn_unit("fast", "reaction", -400.0).order("fast", "MoveTo(Xz(300, 0))");
        rig.until(|rig| rig.body("fast/0").position[0] > x);
        rig.order("jeep", "MoveTo(Xz(150, 0))").until(|rig| rig.count("unit.arrived") == 2);
        assert_eq!(rig.count("vehicle.collided"), 0, "{x}");
    }
}

#[test]
fn a_unit_takes_a_track_that_is_quicker_than_the_road() {
    let around = road(&[
        (-900.0, 0.0),
        (-300.0, 0.0),
        (-300.0, 900.0),
        (300.0, 900.0),
        (300.0, 0.0),
        (900.0, 0.0),
    ]);
    let track = Way::new(RoadClass::Track, vec![Vec2::new(-300.0, 0.0), Vec2::new(300.0, 0.0)]);
    let mut blueprint = Blueprint { ways: vec![around, track], ..flat(2000.0, 2000.0) };
    blueprint.terrain.cover_strip(Vec2::X * -900.0, Vec2::X * 900.0, 200.0, Cover::Wood);
    let mut rig = Rig::on(blueprint.build());
    rig.spawn_unit("u", "jeep", -500.0).order("u", "MoveTo(Xz(500, 0))").until_next("unit.arrived");
    assert!(rig.sim.odometer("u/0").unwrap() < 1_050.0);
}

#[test]
fn riders_come_back_up_to_vehicles_that_wait_on_a_bridge() {
    let map = std::sync::Arc::new(generate_island(1));
    let mut rig = Rig::on(map.clone());
    rig.act(r#"SpawnUnit(name: "u", at: Xz(3037, -925), formation: "jeeps", facing: 180)"#);
    rig.order("u", "MoveTo(Xz(2858, -625))").until_next("unit.arrived");
    let at = rig.body("u/0").position;
    assert!(at[1] > map.terrain().height(Vec2::new(at[0], at[2])) + 3.0);
    rig.order("u", "MoveTo(Xz(2562, -2318))").until_next("unit.arrived");
    assert_eq!(rig.count("team.reboarded"), 2);
}
