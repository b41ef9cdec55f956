//! Another program as HQ.

use super::support::with_hq;
use crate::support::Shell;

const SCENARIO: &str = r#"Scenario(version: 2, name: "s", map: "road.map", time_limit: 30, script: [
    (when: At(0), then: SpawnPatrol(name: "p", at: Xz(0, 0))),
    (when: At(0), then: SpawnUnit(name: "j", at: Xz(100, 0), formation: "jeep")),
])"#;

/// It does `act` when the time is 5 s.
fn program(act: &str) -> String {
    format!(
        r#"
import json, sys, time
def say(**line): print(json.dumps(line), flush=True)
for line in map(json.loads, sys.stdin):
    if line["type"] == "begin": say(type="ready", version=1)
    if line["type"] == "time":
        if line["t"] == 5: {act}
        say(type="done", t=line["t"])
"#
    )
}

fn run(arguments: &str, act: &str) -> (Shell, crate::support::Output) {
    let shell = Shell::new();
    shell.write("s.ron", SCENARIO).write("my hq.py", program(act));
    let output = with_hq(&shell, arguments, &["python3", "my hq.py"]);
    (shell, output)
}

#[test]
fn its_order_goes_by_radio_and_its_recording_replays_without_it() {
    let act = r#"say(type="order", to="p", order="move", at=[0, 200], why="my_hunch")"#;
    let (shell, output) = run("run s.ron --journal j --record r", act);
    assert_eq!(output.status, 0, "{}", output.stdout);
    let journal = shell.read("j");
    assert!(
        journal.contains(r#""t":5.0,"kind":"hq.order","command":1,"to":"p","order":"move""#),
        "{journal}"
    );
    assert!(
        journal.contains("my_hunch") && journal.contains(r#""kind":"radio.delivered""#),
        "{journal}"
    );
    std::fs::remove_file(shell.path("my hq.py")).unwrap();
    assert!(shell.passes("replay r").starts_with("SAME"));
    shell.passes("review r --out r.html");
}

#[test]
fn one_that_dies_hangs_or_writes_nonsense_fails_the_run() {
    let order = |fields: &str| format!(r#"say(type="order", to="p", {fields})"#);
    let cases = [
        ("sys.exit(3)".to_owned(), "at 5.00 s it ended before the run did, with exit status: 3"),
        ("time.sleep(600)".to_owned(), "gave no answer in 4s"),
        (r#"print("thinking")"#.to_owned(), r#""thinking" is not one JSON object"#),
        (order(r#"order="dance""#), "order: unknown variant `dance`"),
        (order(r#"order="move""#), "at: this order needs it"),
        (order(r#"order="move", at=[1e9, 0]"#), "far off the map"),
        (order(r#"order="move", at=[0, 0], why="<b>""#), "why: "),
        (order(r#"order="patrol", points=[]"#), "points: "),
        (r#"[say(type="order", id=4, to="p", order="return") for _ in "ab"]"#.to_owned(), "id: 4"),
        (r#"say(type="done", t=9)"#.to_owned(), "`done` for t = 9"),
        (r#"say(type="event", event=dict(tick=1, kind="run.cut_short"))"#.to_owned(), "not HQ's"),
        (
            r#"[say(type="order", to="p", order="return") for _ in range(10**6)]"#.to_owned(),
            "limit of 10000",
        ),
    ];
    for (act, words) in cases {
        let (_, output) = run("run s.ron --hq-timeout 4", &act);
        let says_so =
            output.stdout.contains("HQ's program failed") && output.stdout.contains(words);
        assert!(output.status == 1 && says_so, "{act}: {}", output.stdout);
    }
}

#[test]
fn a_view_with_absurd_figures_fails_the_run() {
    let view = r#"say(type="view", hq=dict(beliefs=[], swept=[], objectives=[], units=[], wrecks=[[1e30, 0]]))"#;
    let text = program("pass").replace("version=1)", r#"version=1, answers=["view"])"#);
    let shell = Shell::new();
    shell
        .write("s.ron", SCENARIO)
        .write("p.py", format!("{text}    if line['type'] == 'view': {view}\n"));
    let output = with_hq(&shell, "run s.ron --record r", &["python3", "p.py"]);
    assert!(
        output.status == 1 && output.stdout.contains("a bad `view`: wrecks"),
        "{}",
        output.stdout
    );
    shell.passes("review r --out r.html");
}

#[test]
fn no_order_that_is_well_formed_breaks_the_field() {
    let act = r#"pass
        kinds = "move search watch block garrison patrol pursue track comb ambush illuminate custom return hold resume split flare change_channel".split()
        at = [[0, 0], [5000, -5000], [900, 20]][int(line["t"]) % 3]
        extra = dict(points=[at, at], keeps=0, name="n", convoy="c", index=9, on=dict(t=0, sighting=1), facing=[0, 0])
        if line["t"] % 4 == 0: [say(type="order", to=to, order=kinds[int(line["t"]) // 4 % 18], at=at, **extra) for to in ("p", "j", "nobody", "all stations")]"#;
    let (_, output) = run("run s.ron --set time_limit=240", act);
    assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
}

#[test]
fn no_shell_reads_the_command_and_no_save_is_offered() {
    let shell = Shell::new();
    shell.write("s.ron", SCENARIO);
    let output = with_hq(&shell, "run s.ron", &["true; touch made"]);
    assert!(
        output.status == 1
            && output.stdout.contains("cannot be started")
            && !shell.path("made").exists()
    );
    assert_eq!(with_hq(&shell, "run s.ron --save s --save-at 1", &["true"]).status, 2);
}

#[test]
fn a_sweep_keeps_no_result_of_a_failed_program_and_does_not_mix_two_programs() {
    let sweep = "sweep s.ron --seeds 0..2 --out d";
    let (shell, output) = run(sweep, "sys.exit(3)");
    assert!(output.status == 1 && output.stdout.contains("--hq-command"), "{}", output.stdout);
    assert_eq!(shell.path("d").read_dir().unwrap().count(), 0);
    let with = |act| {
        with_hq(shell.write("my hq.py", program(act)), sweep, &["python3", "my hq.py"]).status
    };
    assert_eq!([with("pass"), with("pass"), with("1"), shell.run(sweep).status], [0, 0, 2, 2]);
}

#[test]
fn the_python_example_hunts_in_a_sweep() {
    let (shell, example) =
        (Shell::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/examples/cordon.py"));
    let brief = "escape --set until=At(300) --set expect=[]";
    let output =
        with_hq(&shell, &format!("sweep {brief} --seeds 0..2 --out d"), &["python3", example]);
    assert!(!output.stdout.contains("HQ's program"), "{}", output.stdout);
    with_hq(&shell, &format!("run {brief} --journal j"), &["python3", example]);
    assert!(shell.read("j").contains(r#""why":"cut_off""#));
}
