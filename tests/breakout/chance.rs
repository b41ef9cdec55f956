//! Difficulty, and what the seed decides.

use dragnet::{Run, Scenario};

use crate::support::{Play, at_once, straight_road};

fn scenario(fields: &str, lines: &str) -> Scenario {
    Play::parse(straight_road(), fields, lines).unwrap()
}

#[test]
fn a_line_is_in_play_only_at_its_difficulties_and_is_not_missed_at_the_others() {
    let lines = r#"(when: At(1), difficulty: [Normal, Hard], then: Add(counter: "n")),
        (when: At(1), difficulty: [Hard], then: Add(counter: "n")),"#;
    let counts = ["difficulty: Easy,", "", "difficulty: Hard,"].map(|field| {
        let mut run = Run::new(scenario(&format!("{field} until: At(2),"), lines));
        assert!(run.finish().passed);
        run.simulation().counter("n")
    });
    assert_eq!(counts, [0, 1, 2]);
}

#[test]
fn soldiers_notice_sooner_and_hit_more_the_harder_it_is() {
    let start = [
        r#"SpawnPatrol(name: "p", at: Xz(0, 0), facing: 90, stay: true)"#,
        r#"SpawnEscapee(name: "e", at: Xz(150, 0))"#,
    ];
    let times = ["Easy", "Normal", "Hard"].map(|level| {
        let scenario = scenario(&format!("difficulty: {level},"), &at_once(&start));
        let plays = (0..8).map(|seed| {
            let mut play = Play::of(scenario.with_seed(seed));
            play.until(|it| it.count("person.wounded") > 0);
            [play.times("person.seen")[0], play.times("person.wounded")[0]]
        });
        plays.fold([0.0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]])
    });
    assert!(times.windows(2).all(|it| it[0][0] > it[1][0] && it[0][1] > it[1][1]), "{times:?}");
}

#[test]
fn a_chance_is_drawn_once_from_the_seed_and_a_line_that_loses_is_not_missed() {
    let lines = r#"(when: All([Every(1), Chance(0.3)]), then: Add(counter: "n")),
        (when: At(0), then: OneOf([Add(counter: "a"), Do([Add(counter: "b"), Add(counter: "b")])])),"#;
    let scenario = scenario("until: At(3),", lines);
    let counts = |seed| {
        let mut run = Run::new(scenario.with_seed(seed));
        assert!(run.finish().passed);
        ["n", "a", "b"].map(|it| run.simulation().counter(it))
    };
    let all: Vec<_> = (0..100).map(counts).collect();
    assert!(all.iter().all(|it| matches!(it, [0 | 3, 1, 0] | [0 | 3, 0, 2])));
    let share = |index: usize| all.iter().filter(|it| it[index] > 0).count();
    assert!((18..=42).contains(&share(0)) && (35..=65).contains(&share(1)));
    assert_eq!(Vec::from_iter((0..5).map(counts)), all[..5]);
}

#[test]
fn a_chance_that_was_drawn_holds_after_a_save() {
    let scenario = scenario(
        "until: At(3),",
        r#"(when: All([At(2), Any([Chance(0.5), At(9)])]), optional: true, then: Add(counter: "n")),"#,
    );
    for seed in 0..6 {
        let (mut run, mut save) = (Run::new(scenario.with_seed(seed)), Vec::new());
        run.save(&mut save).unwrap();
        assert_eq!(
            dragnet::resume(&save[..]).unwrap().finish().state_hash,
            run.finish().state_hash
        );
    }
}

#[test]
fn odds_over_one_and_an_empty_choice_are_errors() {
    assert!(Play::fault("", r#"(when: Chance(30), then: Jam(true)),"#).contains("0 to 1"));
    assert!(Play::fault("", r#"(when: At(0), then: OneOf([])),"#).contains("OneOf has 1 to"));
}
