//! The ground under a start, and the space over it.

use dragnet::Reason;
use dragnet_journey::{Start, StartFault, Survey};
use dragnet_map::{Blueprint, Building, Cover, PowerLine, Terrain};
use dragnet_physics::UprightBox;
use glam::{Vec2, Vec3};

use crate::support::{Rig, authored, flat};

const TRUCK_M: f32 = 7.37;

fn start(at: Vec3, heading: Vec2) -> Start {
    Start { at, heading, progress: 0.0 }
}

/// Judges a start at the origin that faces east.
fn judge(rig: &mut Rig, altitude: f32) -> Result<(), StartFault> {
    let survey = Survey::of(rig.world(), &[TRUCK_M]);
    survey.clearance(&survey.ground(0, &start(Vec3::Y * altitude, Vec2::X))?)
}

fn on_ground(height: impl Fn(Vec2) -> f32) -> Result<(), StartFault> {
    judge(
        &mut Rig::on(Blueprint::new(Terrain::from_fn(Vec2::splat(80.0), &height)).build()),
        height(Vec2::ZERO),
    )
}

fn among(furnish: impl FnOnce(&mut Blueprint)) -> Result<(), StartFault> {
    let mut blueprint = flat(80.0, 80.0);
    furnish(&mut blueprint);
    judge(&mut Rig::on(blueprint.build()), 10.0)
}

#[test]
fn the_ground_is_more_than_30_cm_above_the_sea() {
    assert_eq!(on_ground(|_| 0.32), Ok(()));
    assert_eq!(on_ground(|_| 0.28), Err(StartFault::TooLow));
    assert_eq!(on_ground(|_| -1.0), Err(StartFault::Wet));
}

#[test]
fn the_ground_spans_at_most_75_cm_over_9_m_ahead_and_4_m_across() {
    assert_eq!(on_ground(|at| 20.0 + at.x * 0.73 / 9.0), Ok(()));
    assert_eq!(on_ground(|at| 20.0 + at.x * 0.77 / 9.0), Err(StartFault::Uneven));
    assert_eq!(on_ground(|at| 20.0 + at.y * 0.73 / 4.0), Ok(()));
    assert_eq!(on_ground(|at| 20.0 + at.y * 0.77 / 4.0), Err(StartFault::Uneven));
}

#[test]
fn the_span_is_measured_over_both_diagonals() {
    for sign in [1.0, -1.0] {
        let tilted =
            |span: f32| on_ground(|at| 20.0 + (at.x / 9.0 + sign * at.y / 4.0) * span / 2.0);
        assert_eq!([0.73, 0.77].map(tilted), [Ok(()), Err(StartFault::Uneven)]);
    }
}

#[test]
fn the_ground_agrees_with_the_altitude_within_75_cm() {
    let mut rig = Rig::on(flat(80.0, 80.0).build());
    let wrong = Err(StartFault::WrongAltitude);
    assert_eq!(
        [9.24, 9.25, 10.75, 10.76].map(|altitude| judge(&mut rig, altitude)),
        [wrong.clone(), Ok(()), Ok(()), wrong]
    );
}

#[test]
fn a_lake_is_not_dry() {
    let lake = |blueprint: &mut Blueprint| {
        blueprint.terrain.cover_strip(Vec2::ZERO, Vec2::X, 20.0, Cover::Water)
    };
    assert_eq!(among(lake), Err(StartFault::Wet));
}

#[test]
fn the_space_is_a_box_from_5_cm_over_the_ground_to_351_cm() {
    let mut rig = Rig::on(flat(80.0, 80.0).build());
    let space =
        Survey::of(rig.world(), &[TRUCK_M]).ground(0, &start(Vec3::Y * 10.0, Vec2::X)).unwrap();
    assert!(
        space.half_size.abs_diff_eq(Vec3::new(2.0, 1.73, 4.5), 1e-4)
            && (space.centre.y - 11.78).abs() < 1e-4
    );

    let wire = |underside: f32| {
        let line = PowerLine {
            poles: vec![Vec2::Y * -20.0, Vec2::Y * 20.0],
            height: underside + PowerLine::WIRE_RADIUS_M,
        };
        among(|blueprint| blueprint.scenery.power_lines.push(line))
    };
    assert_eq!(wire(3.515), Ok(()));
    assert_eq!(wire(3.505), Err(StartFault::Blocked("a power line".into())));
}

#[test]
fn a_wall_blocks_only_if_it_reaches_over_the_rectangle() {
    let wall = |centre: Vec2| {
        let building = Building { centre, axis: Vec2::X, half_size: Vec2::splat(3.0), height: 5.0 };
        among(|blueprint| blueprint.scenery.buildings.push(building)).is_ok()
    };
    assert_eq!([7.49, 7.51].map(|x| wall(Vec2::X * x)), [false, true]);
    assert_eq!([4.99, 5.01].map(|z| wall(Vec2::Y * z)), [false, true]);
}

#[test]
fn a_person_blocks_a_start_and_so_does_a_figure_that_is_not_finite() {
    let mut rig = Rig::on(flat(80.0, 80.0).build());
    let nowhere = UprightBox { centre: Vec3::NAN, heading: Vec2::X, half_size: Vec3::ONE };
    assert!(matches!(
        Survey::of(rig.world(), &[TRUCK_M]).clearance(&nowhere),
        Err(StartFault::Blocked(_))
    ));
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(1, 1))"#);
    assert_eq!(judge(&mut rig, 10.0), Err(StartFault::Blocked("e".into())));
}

#[test]
fn a_convoy_of_the_same_tick_and_a_convoys_own_poses_block_a_start() {
    let mut rig = Rig::new();
    rig.act(&authored("a", (0.0, 100.0), &[(300.0, 100.0)]));
    assert_eq!(rig.refusal(&authored("b", (-2.0, 98.5), &[(300.0, 100.0)])), Reason::Obstructed);
    let crowded = authored("b", (0.0, 200.0), &[(300.0, 200.0)]).replace("Xz(-20,", "Xz(-8,");
    assert!(
        rig.attempt(&crowded)
            .unwrap_err()
            .detail
            .ends_with("at (-8, 200) is blocked by the start of vehicle 0")
    );
}

#[test]
fn a_person_is_half_a_metre_wide_and_180_cm_tall() {
    let mut rig = Rig::on(flat(80.0, 80.0).build());
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(0, 0))"#);
    let survey = Survey::of(rig.world(), &[TRUCK_M]);
    let is_clear = |x: f32, y: f32| {
        let centre = Vec3::new(x, y, 0.0);
        survey.clearance(&UprightBox { centre, heading: Vec2::X, half_size: Vec3::ONE }).is_ok()
    };
    assert_eq!([1.24, 1.26].map(|x| is_clear(x, 11.5)), [false, true]);
    assert_eq!([12.79, 12.81].map(|y| is_clear(0.0, y)), [false, true]);
}

#[test]
fn any_one_figure_that_is_not_finite_blocks_a_start() {
    let mut rig = Rig::on(flat(80.0, 80.0).build());
    let survey = Survey::of(rig.world(), &[TRUCK_M]);
    let sound = survey.ground(0, &start(Vec3::Y * 10.0, Vec2::X)).unwrap();
    for space in [
        UprightBox { centre: Vec3::NAN, ..sound },
        UprightBox { heading: Vec2::NAN, ..sound },
        UprightBox { half_size: Vec3::INFINITY, ..sound },
    ] {
        let fault = StartFault::Blocked("a figure that is not finite".into());
        assert_eq!(survey.clearance(&space), Err(fault));
    }
}

#[test]
fn a_start_that_reaches_over_the_maps_edge_is_off_the_map() {
    let mut rig = Rig::on(flat(80.0, 80.0).build());
    let survey = Survey::of(rig.world(), &[TRUCK_M]);
    let fault = |x, z| survey.ground(0, &start(Vec3::new(x, 10.0, z), Vec2::X)).err();
    for sign in [1.0, -1.0] {
        assert_eq!([35.4, 35.6].map(|x| fault(x * sign, 0.0)), [None, Some(StartFault::OffTheMap)]);
        assert_eq!([37.9, 38.1].map(|z| fault(0.0, z * sign)), [None, Some(StartFault::OffTheMap)]);
    }
}

#[test]
fn water_counts_only_if_it_rises_into_the_space() {
    // A ditch crosses the start, a little under the sea's level, ahead of its middle.
    let ditch = |at: Vec2| if at.x.abs() < 1.0 { -0.2 } else { 0.5 };
    let mut rig = Rig::on(Blueprint::new(Terrain::from_fn(Vec2::splat(80.0), ditch)).build());
    let survey = Survey::of(rig.world(), &[TRUCK_M]);
    let over = |x: f32, floor: f32| {
        let half_size = Vec3::new(2.0, 1.7, 4.5);
        let centre = Vec3::new(x, floor + half_size.y, 0.0);
        survey.clearance(&UprightBox { centre, heading: Vec2::X, half_size })
    };
    assert_eq!(over(-2.5, -0.1), Err(StartFault::Wet));
    assert_eq!(over(-2.5, 0.55), Ok(()));
}

#[test]
fn land_that_is_kept_dry_may_lie_below_the_sea() {
    let mut terrain = Terrain::from_fn(Vec2::splat(80.0), |_| -1.0);
    terrain.shape_shore(|_, height| (height, true));
    assert_eq!(judge(&mut Rig::on(Blueprint::new(terrain).build()), -1.0), Ok(()));
}
