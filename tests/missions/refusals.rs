//! An action of the script that the game refuses.

use crate::support::{Play, Shell};

const SPAWN: &str = r#"(when: At(0), then: SpawnEscapee(name: "e", at: Xz(0, 0))),"#;
const ENTER: &str = r#"(when: At(0.5), then: Do([Enter("e"), Jam(true)])),"#;
const DISPATCH: &str =
    r#"(when: At(0.5), then: Dispatch(source: "c", from: Xz(0, 550), to: Xz(0, 551))),"#;

fn failures(line: &str, expect: &str) -> Vec<String> {
    let fields = format!("until: At(1), expect: [{expect}],");
    Play::new(&fields, &format!("{SPAWN}\n{line}")).run.finish().failures
}

#[test]
fn it_fails_the_run_and_names_its_line() {
    let [failure] = &failures(ENTER, "")[..] else { panic!() };
    assert!(failure.starts_with("line 3: at 0.5 s, Enter was refused (out_of_reach)"), "{failure}");
    assert!(failures(DISPATCH, "")[0].contains("c was refused"));
}

#[test]
fn it_passes_if_the_line_is_optional_or_an_expectation_counts_that_very_refusal() {
    assert_eq!(failures(&ENTER.replace("then:", "optional: true, then:"), ""), [""; 0]);
    for (expect, count) in [
        (r#"Count(event: "action.refused", is: 1)"#, 0),
        (r#"Sequence([(event: "action.refused", with: {"action": "Enter"})])"#, 0),
        (r#"Count(event: "action.refused", with: {"reason": "budget"}, is: 0)"#, 1),
        (r#"Count(event: "convoy.refused", is: 0)"#, 1),
    ] {
        assert_eq!(failures(ENTER, expect).len(), count, "{expect}");
    }
}

#[test]
fn a_hosts_own_refused_action_fails_nothing() {
    let mut play =
        Play::new("until: At(1),", &format!("{SPAWN} (when: At(0.01), then: Jam(true))"));
    assert!(
        play.run.apply(&dragnet::Action::Enter("e".into())).is_err() && play.run.finish().passed
    );
}

#[test]
fn it_fails_a_sweep_and_a_run_that_is_resumed_after_it() {
    let shell = Shell::new();
    shell.write("s.ron", Play::text("until: At(2),", &format!("{SPAWN}{ENTER}")));
    for command in
        ["sweep s.ron --seeds 0..2 --out o", "run s.ron --save-at 1 --save f", "run --resume f"]
    {
        let output = shell.run(command);
        assert!(output.status == 1 && output.stdout.contains("out_of_reach"), "{}", output.stdout);
    }
}

#[test]
fn one_that_comes_late_fails_the_line_that_asked_and_no_other() {
    let lines = format!(
        r#"{SPAWN} (when: At(0), then: SpawnVehicle(name: "car", at: Xz(20, 0))),
        (when: At(0), then: Board(who: "e", vehicle: "car")),
        (when: At(0.5), then: Destroy("car")),"#
    );
    let start = |lines: &str| Play::new("until: At(20),", lines);
    let [failure] = &start(&lines).run.finish().failures[..] else { panic!() };
    assert!(failure.starts_with("line 3: ") && failure.contains("Board was refused"), "{failure}");
    assert!(
        start(&lines.replace(r#""car")),"#, r#""car"), optional: true),"#)).run.finish().passed
    );
    assert!(start(&lines).act(r#"Board(who: "e", vehicle: "car")"#).run.finish().passed);
}
