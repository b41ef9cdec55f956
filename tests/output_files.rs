//! The real binary's outputs, under a shell's redirections and when it is interrupted.

use std::process::{Command, Stdio};

use crate::command_line::scenario;
use crate::support::{Shell, eventually};

#[test]
fn an_output_that_the_shell_has_opened_is_added_to_and_not_replaced() {
    let shell = Shell::new();
    shell.write("s.ron", scenario("")).passes("run s.ron --journal journal");
    let journal = shell.read("journal");
    for (rest, has_summary) in [
        ("/dev/stdout >>log", true),
        ("log >>log", true),
        ("/proc/self/fd/1 >>log", true),
        ("/dev/stderr 2>>log >/dev/null", false),
        ("/dev/fd/5 5>>log >/dev/null", false),
        ("/dev/stdout | cat >>log", true),
    ] {
        let line = format!(r#"echo before >log; "$0" run s.ron --json --journal {rest}"#);
        let mut sh = Command::new("sh");
        sh.args(["-c", &line, env!("CARGO_BIN_EXE_dragnet")]).current_dir(shell.folder());
        assert!(sh.status().unwrap().success(), "{rest}");
        let log = shell.read("log");
        let summary = log.strip_prefix(&format!("before\n{journal}")).expect(rest);
        assert_eq!(summary.starts_with(r#"{"scenario":"t""#), has_summary, "{rest}");
    }
}

#[test]
fn an_interrupted_run_leaves_no_file_behind_and_the_old_output_as_it_was() {
    let shell = Shell::new();
    shell.write("s.ron", scenario("").replace("time_limit: 12", "time_limit: 999999"));
    let files = || shell.folder().read_dir().unwrap().count();
    let before = shell.write("journal", "old").folder().read_dir().unwrap().count();
    let arguments = "run s.ron --journal journal --trace t --plot p --junit j --record /dev/stdout";
    let mut run = Command::new(env!("CARGO_BIN_EXE_dragnet"));
    run.args(arguments.split(' ')).current_dir(shell.folder()).stdout(Stdio::piped());
    let mut child = run.spawn().unwrap();
    // The recording is opened last, so the others are open once it begins.
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0; 8]).unwrap();
    child.kill().unwrap();
    eventually("it ends", || child.try_wait().unwrap().is_some());
    assert_eq!((files(), shell.read("journal").as_str()), (before, "old"));
}

#[test]
fn what_xml_cannot_hold_never_reaches_a_report_or_a_plot() {
    let shell = Shell::new();
    let odd = r"a\u{ffff}\u{fffe}z";
    let fields = format!(
        r#"places: {{"{odd}": Xz(-900, 20)}}, until: After(event: "convoy.ended", with: {{"source": "{odd}"}}),
        expect: [Count(event: "convoy.refused", with: {{"detail": "{odd}\u{{1}}"}}, is: 1)]"#
    );
    let text = scenario(&fields).replace(r#""t""#, &format!(r#""{odd}""#));
    shell.write("s.ron", text.replace(r#""c""#, &format!(r#""{odd}""#)));
    assert_eq!(shell.run("run s.ron --plot p.svg --junit j.xml").status, 1);
    for xml in ["p.svg", "j.xml"].map(|name| shell.read(name)) {
        assert!(
            xml.contains("a\u{fffd}\u{fffd}z") && !xml.contains(['\u{1}', '\u{fffe}', '\u{ffff}'])
        );
    }
}
