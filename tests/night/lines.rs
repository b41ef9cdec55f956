//! Combing in line abreast, and lying in wait.

use dragnet::Stance;

use super::{assert_survives_a_save, at_hour, looks, night, put_man, spot};
use crate::support::{Rig, river_with_a_bridge};

fn patrol(name: &str, (x, z): (i32, i32)) -> String {
    format!(r#"SpawnPatrol(name: "{name}", at: Xz({x}, {z}), facing: 90, stay: true, flares: 0)"#)
}

/// Where each man is across the way, from north to south.
fn across(rig: &Rig, patrols: &[&str]) -> Vec<f32> {
    let men = patrols.iter().flat_map(|it| {
        ["soldier1", "soldier2", "soldier3", "operator"].map(|man| format!("{it}/{man}"))
    });
    let mut across: Vec<f32> = men.map(|name| spot(rig, &name).y).collect();
    across.sort_by(f32::total_cmp);
    across
}

#[test]
fn men_comb_as_far_apart_as_the_light_and_the_cover_allow() {
    for (hour, z, gap) in
        [(23.0, 400, 75.6), (23.0, -750, 45.4), (12.0, 400, 120.0), (12.0, -750, 60.0)]
    {
        let mut rig = at_hour(hour, &[&patrol("p", (0, z))]);
        rig.order("p", &format!("Comb(Xz(900, {z}))")).seconds(240.0);
        let line = across(&rig, &["p"]);
        assert!(line.windows(2).all(|it| (it[1] - it[0] - gap).abs() < 3.0), "{hour} {line:?}");
        assert_eq!(rig.unit("p").state, "combing");
    }
}

#[test]
fn a_line_finds_a_man_whom_a_file_walks_past() {
    for (order, sightings) in [("MoveTo", 0), ("Comb", 1)] {
        let mut rig = night(&[&patrol("p", (0, 400))]);
        put_man(&mut rig, (350.0, 530.0)).order("p", &format!("{order}(Xz(500, 400))"));
        rig.until(|it| it.count("person.seen") + it.count("unit.arrived") > 0);
        assert_eq!(rig.count("person.seen"), sightings, "{order}");
    }
}

#[test]
fn patrols_that_comb_to_one_point_make_one_line_and_end_there() {
    let mut rig = night(&[&patrol("a", (0, 380)), &patrol("b", (-30, 450))]);
    rig.order("a", "Comb(Xz(500, 415))")
        .order("b", "Comb(Xz(500, 415))")
        .until_next("unit.arrived")
        .seconds(15.0);
    let line = across(&rig, &["a", "b"]);
    assert!(line.windows(2).all(|it| (it[1] - it[0] - 75.6).abs() < 5.0), "{line:?}");
    assert_eq!(
        (rig.count("unit.arrived"), rig.unit("a").order, rig.unit("b").order),
        (2, None, None)
    );

    // They close up again for the next order.
    rig.order("a", "MoveTo(Xz(800, 300))").until_next("unit.arrived");
    let line = across(&rig, &["a"]);
    assert!(line[3] - line[0] < 15.0, "{line:?}");
}

#[test]
fn a_line_that_meets_a_river_gets_over_by_the_bridge() {
    let mut rig = Rig::alert(river_with_a_bridge(), 23.0, 1);
    rig.act(&patrol("p", (-200, 250)))
        .order("p", "Comb(Xz(200, 250))")
        .until_next("unit.arrived")
        .seconds(120.0);
    assert!(["p/soldier1", "p/operator"].iter().all(|it| spot(&rig, it).x > 100.0));
}

#[test]
fn a_patrol_in_ambush_shows_no_light_until_it_is_sprung() {
    let mut rig = night(&[&patrol("p", (0, 400))]);
    put_man(&mut rig, (200.0, 400.0)).seconds(2.0);
    let is_noticed = |rig: &mut Rig| {
        let operator = rig.entity("p/operator");
        let id = rig.world().get::<dragnet_core::StableId>(operator).unwrap().0;
        !dragnet_sim::probe::seen_by_escapees(&rig.sim, [id].into_iter()).is_empty()
    };
    assert!(is_noticed(&mut rig));
    rig.order("p", "Ambush(Xz(50, 400))").seconds(3.0);
    assert!(!looks(&rig, "p/operator").has_light && !is_noticed(&mut rig));
    rig.seconds(60.0);
    assert_eq!(
        (rig.unit("p").state.as_str(), rig.body("p/soldier1").stance),
        ("lying in wait", Some(Stance::Crouched))
    );

    rig.act(r#"Walk(who: "man", to: Xz(-200, 420))"#).until_next("person.seen");
    rig.order("p", "Free").seconds(3.0);
    assert!(looks(&rig, "p/operator").has_light);
}

#[test]
fn a_line_and_an_ambush_go_on_from_a_save() {
    assert_survives_a_save(|| {
        let mut rig = night(&[&patrol("a", (0, 400)), &patrol("b", (0, -200))]);
        rig.order("a", "Comb(Xz(500, 400))").order("b", "Ambush(Xz(20, -200))").seconds(30.0);
        rig
    });
}

#[test]
fn a_comb_ends_only_at_its_point_for_one_who_joins_late_or_has_nobody_to_walk() {
    let mut rig = night(&[&patrol("a", (0, 400)), &patrol("b", (0, 440))]);
    rig.order("a", "Comb(Xz(500, 400))").seconds(200.0).order("b", "Comb(Xz(500, 400))");
    assert!(spot(rig.until_next("unit.arrived"), "b/soldier2").x > 460.0);

    for spawn in [
        r#"SpawnUnit(name: "u", at: Xz(0, 0), formation: "light_supply")"#,
        r#"SpawnHelicopter(name: "u", at: Xz(0, 0))"#,
    ] {
        let mut rig = night(&[spawn]);
        assert!(spot(rig.order("u", "Comb(Xz(600, 0))").until_next("unit.arrived"), "u").x > 480.0);
    }
}
