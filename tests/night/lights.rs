//! Flares, and the searchlight of a jeep.

use super::{assert_survives_a_save, at_hour, looks, night, place_of, put_man};
use crate::support::Rig;

const PATROL: &str = r#"SpawnPatrol(name: "p", at: Xz(0, 400), facing: 90, stay: true, flares: 2)"#;
const JEEP: &str =
    r#"SpawnUnit(name: "j", at: Xz(0, 0), formation: "jeep", facing: 90, stay: true)"#;

#[test]
fn a_flare_shows_a_man_within_its_circle_unless_he_is_flat() {
    for (z, stance, sightings) in
        [(490.0, "Standing", 1), (510.0, "Standing", 0), (400.0, "Prone", 0)]
    {
        let mut rig = night(&[PATROL]);
        put_man(&mut rig, (140.0, z))
            .act(&format!(r#"Stance(who: "man", stance: {stance})"#))
            .seconds(5.0);
        rig.order("p", "Illuminate(Xz(140, 400))").seconds(30.0);
        assert_eq!(
            (rig.count("flare.lit"), rig.count("person.seen")),
            (1, sightings),
            "{z} {stance}"
        );
    }
}

#[test]
fn a_flare_gives_warning_burns_40_s_and_lights_soldiers_too() {
    let mut rig =
        night(&[PATROL, r#"SpawnPatrol(name: "hidden", at: Xz(160, 400), stay: true, flares: 0)"#]);
    rig.order("hidden", "Ambush(Xz(160, 400))")
        .seconds(10.0)
        .order("p", "Illuminate(Xz(140, 400))");
    let flares = |rig: &Rig| {
        dragnet_sim::probe::figures(&rig.sim)
            .iter()
            .filter(|it| it.identity.model == "flare")
            .count()
    };
    let shows = |rig: &mut Rig| {
        let man = rig.entity("hidden/operator");
        rig.world().get::<dragnet_forces::Conspicuity>(man).unwrap().0
    };
    let (fired, unlit) = (rig.until(|it| flares(it) == 1).sim.seconds(), shows(&mut rig));
    let lit = rig.until_next("flare.lit").sim.seconds();
    assert!(shows(rig.seconds(1.0)) > 6.0 * unlit);
    let out = rig.until(|it| flares(it) == 0).sim.seconds();
    assert!(
        (lit - fired - 3.0).abs() < 0.1 && (out - lit - 40.0).abs() < 0.1,
        "{fired} {lit} {out}"
    );
}

#[test]
fn a_patrol_has_only_so_many_flares() {
    let mut rig = night(&[PATROL]);
    for _ in 0..3 {
        rig.order("p", "Illuminate(Xz(140, 400))").until(|it| it.unit("p").order.is_none());
    }
    assert_eq!(rig.count("flare.lit"), 2);
}

#[test]
fn a_patrol_fires_one_by_itself_at_a_sound_and_at_a_man_it_has_lost_but_not_by_day() {
    for (hour, count) in [(23.0, 1), (12.0, 0)] {
        let mut rig = at_hour(hour, &[PATROL]);
        rig.seconds(1.0).act("Noise(at: Xz(130, 400), metres: 300)").seconds(10.0);
        assert_eq!(rig.count("flare.lit"), count);

        let mut rig = at_hour(hour, &[PATROL]);
        put_man(&mut rig, (40.0, 400.0)).until_next("person.seen");
        rig.act(r#"Teleport(who: "man", to: Xz(-900, 900))"#).seconds(10.0);
        assert_eq!(rig.count("flare.lit"), count);
        assert!(
            rig.events("flare.lit")
                .iter()
                .all(|it| place_of(it).distance([40.0, 400.0].into()) < 1.0)
        );
    }
}

#[test]
fn a_searchlight_goes_round_while_the_jeep_is_on_an_order_and_its_gunner_lives() {
    let cases = [
        ("Free", "Standing", 0),
        ("MoveTo(Xz(20, 0))", "Standing", 1),
        ("MoveTo(Xz(20, 0))", "Prone", 0),
    ];
    for (order, stance, sightings) in cases {
        let mut rig = night(&[JEEP]);
        put_man(&mut rig, (-60.0, 150.0)).act(&format!(r#"Stance(who: "man", stance: {stance})"#));
        rig.order("j", order).seconds(70.0);
        assert_eq!(rig.count("person.seen"), sightings, "{order} {stance}");
        assert_eq!(looks(&rig, "j/0").beam.is_some(), order != "Free");
        assert!(looks(rig.act(r#"Kill("j/0/gunner")"#).seconds(1.0), "j/0").beam.is_none());
    }
}

#[test]
fn a_flare_and_a_searchlight_go_on_from_a_save() {
    assert_survives_a_save(|| {
        let mut rig = night(&[PATROL, JEEP]);
        put_man(&mut rig, (200.0, 400.0))
            .order("p", "Illuminate(Xz(140, 400))")
            .order("j", "Watch(Xz(20, 0))")
            .seconds(5.0);
        rig
    });
}
