//! Bots break out, know the counters, and do as a player says.

use dragnet::Stance;
use dragnet_map::Cover;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{CAMP, INMATE, WARDER, in_camp};
use crate::support::{Play, at_once, flat, straight_road};

const GOAL: &str = r#"objectives: [(name: "away", at: [Xz(1300, -100)], ends: "escape")],"#;
const NIGHT: &str = r#"start_time: "23:00","#;

fn bot(number: i32, (x, z): (i32, i32)) -> String {
    format!(r#"SpawnEscapee(name: "bot{number}", at: Xz({x}, {z}), bot: true)"#)
}

fn place(play: &Play, name: &str) -> Vec2 {
    Vec3::from(play.body(name).position).xz()
}

#[test]
fn bots_take_the_warders_down_together_arm_themselves_and_get_out_of_any_compound() {
    let other = r#"SpawnPatrol(name: "v", at: Xz(10, -95), facing: 270, size: 1, stay: true)"#;
    for kind in ["Fence", "Wall"] {
        let start =
            at_once(&[WARDER, other, &bot(1, (-5, -95)), &bot(2, (-7, -95)), &bot(3, (-9, -95))]);
        let mut play = Play::new(&format!("{} {GOAL}", CAMP.replace("Fence", kind)), &start);
        assert_eq!(play.outcome(), "escape");
        let times = play.times("person.taken_down");
        assert!(times.len() == 2 && times[1] - times[0] < 0.5, "{times:?}");
        assert_eq!(play.count("radio.taken"), 2, "{kind}");
        assert!(play.times("person.seen").iter().all(|&it| it > times[0] + 120.0), "{kind}");
    }
}

#[test]
fn bots_leave_the_first_move_to_a_player() {
    let other = r#"SpawnPatrol(name: "v", at: Xz(10, -95), facing: 90, size: 1, stay: true)"#;
    let mut play = in_camp(GOAL, &[other, WARDER, INMATE, &bot(1, (-5, -95))]);
    assert_eq!(play.seconds(90.0).count("person.taken_down"), 0);
    play.act(super::TAKE_HIM_DOWN).seconds(2.6);
    assert_eq!(play.texts("person.taken_down", "by"), ["anna", "bot1"]);
}

#[test]
fn bots_in_earshot_follow_wait_and_go_on_as_they_are_told() {
    let anna = r#"SpawnEscapee(name: "anna", at: Xz(0, 0))"#;
    let mut play = Play::new(GOAL, &at_once(&[anna, &bot(1, (5, 0)), &bot(2, (-600, 0))]));
    play.act(r#"Do([Tell(who: "anna", bots: Follow), Walk(who: "anna", to: Xz(-100, 100))])"#)
        .seconds(80.0);
    assert!(place(&play, "bot1").distance(Vec2::new(-100.0, 100.0)) < 8.0);
    assert!(place(&play, "bot2").x > -450.0, "he was too far off to hear");
    play.act(r#"Stance(who: "anna", stance: Prone)"#).seconds(2.0);
    assert_eq!(play.body("bot1").stance, Some(Stance::Prone));
    let spot = place(play.act(r#"Tell(who: "anna", bots: Wait)"#), "bot1");
    assert_eq!(place(play.teleport("anna", (-150, 100)).seconds(30.0), "bot1"), spot);
    assert!(place(play.act(r#"Tell(who: "anna", bots: GoOn)"#).seconds(60.0), "bot1").x > 0.0);
}

#[test]
fn a_bot_lies_flat_before_a_flare_bursts_and_until_it_is_out() {
    let patrol = r#"SpawnPatrol(name: "p", at: Xz(0, 100), facing: 180, size: 1, stay: true)"#;
    let start = at_once(&[
        patrol,
        &bot(1, (-10, -60)),
        r#"Order(who: "p", order: Illuminate(Xz(0, -40)))"#,
    ]);
    let mut play = Play::new(&format!("{GOAL} {NIGHT}"), &start);
    let spot = place(play.until(|it| it.count("flare.lit") > 0), "bot1");
    assert_eq!(play.body("bot1").stance, Some(Stance::Prone));
    assert_eq!(place(play.seconds(38.0), "bot1"), spot);
    assert!(
        place(play.seconds(60.0), "bot1").distance(spot) > 20.0 && play.count("person.seen") == 0
    );
}

#[test]
fn a_bot_makes_for_the_trees_from_a_helicopter() {
    let mut blueprint = flat(3000.0, 2000.0);
    blueprint.terrain.cover_strip(Vec2::new(-60.0, 80.0), Vec2::new(60.0, 80.0), 30.0, Cover::Wood);
    let start = [
        r#"SpawnHelicopter(name: "h", at: Xz(-400, 0), stay: true)"#,
        r#"Order(who: "h", order: Watch(Xz(-400, 0)))"#,
        &bot(1, (0, 0)),
    ];
    let mut play = Play::of(Play::parse(blueprint.build().into(), GOAL, &at_once(&start)).unwrap());
    assert!(play.until(|it| place(it, "bot1").y >= 50.0).run.simulation().seconds() < 30.0);
}

#[test]
fn bots_split_up_when_a_dog_barks() {
    let dog = r#"SpawnPatrol(name: "k", at: Xz(-55, 0), facing: 270, size: 1, stay: true, dog: true, flares: 0)"#;
    let start = at_once(&[dog, &bot(1, (0, 0)), &bot(2, (0, 2)), &bot(3, (0, 4))]);
    let mut play =
        Play::of(Play::parse(straight_road(), &format!("{GOAL} visibility: 20,"), &start).unwrap());
    let [one, two, three] = ["bot1", "bot2", "bot3"]
        .map(|it| place(play.until(|it| it.run.simulation().seconds() >= 30.0), it));
    assert!(
        one.distance(two).min(two.distance(three)).min(one.distance(three)) > 80.0,
        "{one} {two} {three}"
    );
}

#[test]
fn a_bot_who_overhears_that_a_dog_is_coming_wades_and_loses_it() {
    let mut blueprint = flat(3000.0, 2000.0);
    let stream = [Vec2::new(200.0, -900.0), Vec2::new(200.0, 900.0)];
    blueprint.terrain.cover_strip(stream[0], stream[1], 2.9, Cover::Water);
    let dogs = r#"SpawnPatrol(name: "k", at: Xz(-800, -100), dog: true)"#;
    let start = at_once(&[WARDER, dogs, &bot(1, (-5, -95))]);
    let fields = format!("{} {NIGHT} {}", CAMP, GOAL.replace("ends", "secret: true, ends"));
    let mut play = Play::of(Play::parse(blueprint.build().into(), &fields, &start).unwrap());
    play.until(|it| it.count("trail.lost") > 0);
    assert!(play.texts("radio.overheard", "text").iter().any(|it| it.contains("dog")));
    assert_eq!(play.texts("trail.lost", "reason"), ["water"]);
}

#[test]
fn a_player_who_strikes_on_his_cue_takes_every_warder_of_escape_down() {
    for seed in 1..=6 {
        let overrides = dragnet::Overrides::default().seed(seed);
        let mut play = Play::of(dragnet::open_scenario("escape", &overrides).unwrap());
        let victim =
            ["warders1/operator", "warders1/soldier1", "warders2/soldier1"][seed as usize % 3];
        play.act(r#"SpawnEscapee(name: "anna", at: Place("prison"))"#).seconds(8.0);
        let has_cue =
            |it: &Play| it.run.simulation().player_status("anna").unwrap().are_others_in_place;
        assert!(!has_cue(&play));
        play.seconds(25.0).until(has_cue);
        play.act(&format!(r#"Teleport(who: "anna", to: Near(who: "{victim}", ahead: -0.8))"#));
        play.act(&format!(r#"TakeDown(who: "anna", target: "{victim}")"#)).seconds(4.0);
        assert_eq!(
            (play.count("person.taken_down"), play.count("person.captured")),
            (4, 0),
            "{seed}"
        );
        assert_eq!(
            play.seconds(5.0).refusal(r#"Scavenge("anna")"#),
            None,
            "they leave her a rifle"
        );
    }
}
