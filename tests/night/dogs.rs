//! Trails, and the dogs that follow them.

use dragnet::{BodyKind, Reason};
use dragnet_hunters::Trail;
use dragnet_sim::Engine;
use glam::Vec2;

use super::{assert_survives_a_save, fields, night, place_of, put_man, spot};
use crate::support::Rig;

fn dog_patrol(rig: &mut Rig, (x, z): (i32, i32)) -> &mut Rig {
    rig.act(&format!(
        r#"SpawnPatrol(name: "p", at: Xz({x}, {z}), stay: true, dog: true, flares: 0)"#
    ))
}

/// The man walks through some points, and stands at the last.
fn trail(points: &[(f32, f32)]) -> Rig {
    let mut rig = night(&[]);
    rig.world().resource_mut::<dragnet_forces::FieldRules>().escapee_speed = 5.0;
    put_man(&mut rig, points[0]).seconds(1.0);
    for (x, z) in &points[1..] {
        rig.act(&format!(r#"Walk(who: "man", to: Xz({x}, {z}))"#))
            .until(|it| it.body("man").state != "walking");
    }
    rig
}

/// Without the checks at every tick.
fn wait(rig: &mut Rig, seconds: u64) -> &mut Rig {
    (0..60 * seconds).for_each(|_| rig.sim.step());
    rig
}

fn lost_for(rig: &Rig) -> Vec<&str> {
    rig.events("trail.lost").iter().filter_map(|it| it.text("reason")).collect()
}

#[test]
fn a_dog_that_crosses_a_trail_follows_it_the_right_way_at_a_run_and_barks_at_the_man() {
    for end in [500.0, -500.0] {
        let mut rig = trail(&[(-end, 400.0), (end, 400.0), (end, 700.0)]);
        rig.act(r#"Stance(who: "man", stance: Prone)"#);
        let found = dog_patrol(&mut rig, (0, 300))
            .order("p", "MoveTo(Xz(0, 600))")
            .until_next("trail.found")
            .sim
            .seconds();
        let barked = rig.until_next("dog.barked").sim.seconds();
        assert!((740.0 / (barked - found) - 4.0).abs() < 0.4, "{}", barked - found);
        assert!((spot(&rig, "p/dog").distance(spot(&rig, "man")) - 60.0).abs() < 2.0);
        assert_eq!(
            (rig.body("p/dog").kind, rig.count("trail.found"), rig.count("trail.lost")),
            (BodyKind::Dog, 1, 0)
        );
        rig.until_next("person.seen");
    }
}

#[test]
fn hq_hears_where_the_trail_is_which_way_it_runs_and_about_how_old_it_is() {
    let mut rig = trail(&[(0.0, 400.0), (1200.0, 400.0)]);
    dog_patrol(wait(&mut rig, 60), (0, 420)).order("p", "Track(Xz(0, 400))").seconds(100.0);
    let [belief] = &rig.sim.hq().beliefs[..] else { panic!("{:?}", rig.sim.hq().beliefs) };
    let true_age = rig.sim.seconds() - 1.0 - f64::from(belief.at[0]) / 5.0;
    assert!(
        belief.at[0] > 200.0
            && belief.at[1] == 400.0
            && (belief.age / true_age - 1.0).abs() <= 0.16,
        "{belief:?}"
    );
    assert!(Vec2::from(belief.velocity.unwrap()).normalize().x > 0.99);
    let ahead = rig.sim.hq().heat.into_iter().filter(|it| it.centre[0] > belief.at[0]);
    assert!(ahead.map(|it| it.share).sum::<f32>() > 0.6);
}

#[test]
fn a_trail_fades_sooner_on_pavement_and_later_if_he_bleeds() {
    let cases = [
        (400, false, 1700, 1),
        (400, false, 1900, 0),
        (400, true, 1900, 1),
        (0, false, 100, 1),
        (0, false, 200, 0),
    ];
    for (z, is_wounded, seconds, found) in cases {
        let mut rig = night(&[&format!(r#"SpawnEscapee(name: "man", at: Xz(0, {z}))"#)]);
        _ = is_wounded && rig.attempt(r#"Damage(who: "man", amount: 0.2)"#).is_ok();
        rig.act(&format!(r#"Walk(who: "man", to: Xz(900, {z}))"#));
        dog_patrol(wait(&mut rig, seconds), (10, z - 20))
            .order("p", &format!("MoveTo(Xz(10, {}))", z + 20))
            .seconds(30.0);
        assert_eq!(rig.count("trail.found"), found, "{z} {is_wounded} {seconds}");
    }
}

#[test]
fn wading_along_a_brook_breaks_a_trail_and_stepping_over_it_does_not() {
    for (leaves_at, is_found) in [(-200.0, true), (-245.0, true), (-420.0, false)] {
        let mut rig =
            trail(&[(-800.0, -200.0), (-600.0, -200.0), (-600.0, leaves_at), (-300.0, leaves_at)]);
        dog_patrol(&mut rig, (-800, -180)).order("p", "Track(Xz(-800, -200))");
        rig.until(|it| it.count("dog.barked") > 0 || it.unit("p").order.is_none());
        assert_eq!(rig.count("dog.barked") > 0, is_found, "{leaves_at}");
        assert_eq!(
            lost_for(&rig),
            Vec::from_iter((leaves_at != -200.0).then_some(Reason::Water.code()))
        );
        assert!(
            rig.events("trail.lost")
                .iter()
                .all(|it| place_of(it).distance([-600.0, -200.0].into()) < 15.0)
        );
    }
}

#[test]
fn riding_leaves_no_trail_and_the_dog_casts_round_before_it_gives_up() {
    let mut rig = trail(&[(0.0, 200.0), (0.0, 6.0)]);
    rig.act(r#"Do([SpawnVehicle(name: "car", at: Xz(0, 0), facing: 90, kind: "uaz_pkm"), Enter("man")])"#).seconds(1.0);
    rig.act(r#"Drive(who: "man", to: Xz(1200, 0))"#).seconds(60.0);
    let lost = dog_patrol(&mut rig, (0, 220))
        .order("p", "Track(Xz(0, 200))")
        .until_next("trail.lost")
        .sim
        .seconds();
    let cast = rig.until(|it| it.unit("p").order.is_none()).sim.seconds() - lost;
    assert!(lost_for(&rig) == ["vehicle"] && (60.0..180.0).contains(&cast), "{cast}");
}

#[test]
fn a_dog_or_its_handler_can_be_shot_and_the_tracking_ends() {
    for target in ["p/dog", "p/soldier1"] {
        let mut rig = trail(&[(0.0, 400.0), (900.0, 400.0)]);
        dog_patrol(&mut rig, (0, 420))
            .order("p", "Track(Xz(0, 400))")
            .until_next("trail.found")
            .seconds(5.0);
        rig.act(&format!(r#"Kill("{target}")"#)).seconds(30.0);
        assert!(rig.unit("p").order.is_none() && spot(&rig, "p/operator").x < 100.0);
    }
    let mut rig = super::at_hour(
        12.0,
        &[r#"Do([SpawnEscapee(name: "man", at: Xz(0, 390), weapon: true), Protect("man")])"#],
    );
    dog_patrol(&mut rig, (0, 400))
        .act(r#"Attack(who: "man", target: "p/dog")"#)
        .until(|it| it.body("p/dog").state != "standing");
    assert!(
        rig.events("person.wounded")
            .iter()
            .any(|it| it.text("who") == Some("p/dog") && it.text("by") == Some("man"))
    );
}

#[test]
fn a_dog_team_drives_to_the_trail_and_a_new_order_calls_it_off_and_back_aboard() {
    let mut rig = trail(&[(300.0, 30.0), (300.0, 900.0)]);
    rig.act(
        r#"SpawnUnit(name: "k", at: Xz(-400, 0), formation: "dog_team", facing: 90, stay: true)"#,
    );
    assert_eq!(rig.seconds(1.0).body("k/dog").state, "riding");
    rig.order("k", "Track(Xz(300, 30))").until_next("trail.found").seconds(20.0);
    assert!(spot(&rig, "k/dog").y > 80.0);
    rig.order("k", "MoveTo(Xz(1200, 0))").until_next("unit.arrived");
    assert!(rig.body("k/dog").state == "riding" && spot(&rig, "k/dog").x > 1100.0);
}

#[test]
fn a_dog_that_is_left_in_a_stolen_jeep_does_not_shield_the_thief() {
    let mut rig = night(&[]);
    rig.act(r#"SpawnUnit(name: "k", at: Xz(360, 0), formation: "dog_team")"#).seconds(1.0);
    rig.act(r#"Kill("k/0")"#)
        .act(r#"SpawnEscapee(name: "man", at: Near(who: "k/0", right: -3))"#)
        .act(r#"Enter("man")"#)
        .act(r#"Steer(who: "man", control: (throttle: 0.3, steer: 0.1))"#)
        .seconds(8.0)
        .act(r#"SpawnPatrol(name: "p", at: Xz(390, -100), facing: 180)"#);
    assert_eq!(rig.body("k/dog").state, "riding");
    assert!(rig.seconds(15.0).count("weapon.fired") > 0);
}

#[test]
fn a_trail_holds_a_bounded_count_of_marks_however_long_he_runs() {
    let mut setup = Rig::setup(fields());
    (setup.rules.field.escapee_speed, setup.rules.dogs.trail_time.0) = (10.0, 7200.0);
    let mut rig = Rig::of(setup);
    put_man(&mut rig, (-1400.0, 400.0));
    for lap in 0..9 {
        wait(
            rig.act(&format!(r#"Walk(who: "man", to: Xz({}, 400))"#, [1400, -1400][lap % 2])),
            285,
        );
    }
    let man = rig.entity("man");
    assert!(rig.body("man").odometer > 24_000.0);
    assert!((2000..=2048).contains(&rig.world().get::<Trail>(man).unwrap().mark_count()));
}

#[test]
fn a_dog_on_a_trail_goes_on_from_a_save() {
    assert_survives_a_save(|| {
        let mut rig = night(&[]);
        put_man(&mut rig, (0.0, 400.0)).act(r#"Walk(who: "man", to: Xz(900, 400))"#).seconds(70.0);
        dog_patrol(&mut rig, (0, 420))
            .order("p", "Track(Xz(0, 400))")
            .until_next("trail.found")
            .seconds(5.0);
        rig
    });
}

#[test]
fn a_dog_goes_with_its_handler_to_another_group() {
    let mut rig = trail(&[(0.0, 400.0), (900.0, 400.0)]);
    dog_patrol(&mut rig, (0, 440)).seconds(1.0).act(r#"Regroup(who: "p/soldier1", group: "away")"#);
    rig.order("p", "Track(Xz(0, 400))").until(|it| it.unit("p").order.is_none());
    assert_eq!(rig.count("trail.found"), 0);
}

#[test]
fn a_dog_gives_up_a_man_whom_there_is_no_way_to_and_its_patrol_goes_on() {
    let mut rig = night(&[]);
    for (name, at, facing) in
        [("n", "0, 380", 90), ("s", "0, 420", 90), ("w", "-20, 400", 0), ("e", "20, 400", 0)]
    {
        rig.act(&format!(
            r#"PlaceObstacle(name: "{name}", at: Xz({at}), size: (1, 4, 42), facing: {facing})"#
        ));
    }
    dog_patrol(put_man(&mut rig, (0.0, 402.0)), (-150, 350)).order("p", "MoveTo(Xz(300, 350))");
    rig.until_next("dog.barked").until_next("unit.arrived");
    assert!(spot(&rig, "p/dog").x > 280.0 && rig.sim.seconds() < 500.0, "{}", rig.sim.seconds());
}

#[test]
fn a_dog_is_protected_and_removed_with_its_patrol_and_no_player_can_be_it() {
    let mut rig = night(&[]);
    dog_patrol(&mut rig, (0, 400)).act(r#"Protect("p")"#);
    assert_eq!(
        [r#"Kill("p/dog")"#, r#"TakeOver("p/dog")"#].map(|it| rig.refusal(it)),
        [Reason::Unable; 2]
    );
    assert!(rig.act(r#"Remove("p")"#).seconds(1.0).sim.bodies().is_empty());
}
