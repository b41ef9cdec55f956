//! Where players spawn and respawn.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{WARDER, in_camp};
use crate::support::{Play, at_once, walled};

const GUARD: &str = r#"SpawnPatrol(name: "p", at: Xz(20, 0), facing: 270, stay: true)"#;

fn place(play: &Play) -> Vec2 {
    Vec3::from(play.body("anna").position).xz()
}

#[test]
fn a_player_comes_back_out_of_sight_of_those_who_stand_on_his_start() {
    let start = at_once(&[GUARD, r#"SpawnEscapee(name: "anna", at: Xz(0, 0), weapon: true)"#]);
    for time in ["12:00", "23:00"] {
        let fields = format!(r#"start_time: "{time}", respawn: (after: 5, at: Xz(0, 0)),"#);
        let mut play =
            Play::of(Play::parse(walled(&[((0.0, -150.0), 200.0, 4.0)]), &fields, &start).unwrap());
        play.until(|it| it.count("person.respawned") > 0);
        let seen = play.count("person.seen");
        assert!((65.0..=300.0).contains(&place(&play).length()), "{}", place(&play));
        assert_eq!(play.seconds(15.0).count("person.seen"), seen);
    }
}

#[test]
fn a_start_that_is_safe_is_kept_and_so_is_one_that_a_script_gives() {
    for (spawn, x) in [("at: Xz(-900, 0), safe: true", -900.0), ("at: Xz(0, 0)", 0.0)] {
        let play =
            Play::new("", &at_once(&[GUARD, &format!(r#"SpawnEscapee(name: "anna", {spawn})"#)]));
        assert_eq!(place(&play), Vec2::new(x, 0.0));
    }
}

#[test]
fn a_player_who_starts_in_the_yard_is_an_unarmed_inmate() {
    let mut play = in_camp(
        "",
        &[WARDER, r#"SpawnEscapee(name: "anna", at: Xz(0, -105), weapon: true, safe: true)"#],
    );
    assert_eq!(
        (play.seconds(20.0).count("person.seen"), place(&play)),
        (0, Vec2::new(0.0, -105.0))
    );
    assert_eq!(play.run.simulation().player_status("anna").unwrap().weapon, None);
}
