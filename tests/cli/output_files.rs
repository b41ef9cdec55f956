//! The real binary's outputs, under a shell's redirections and when it is interrupted.

use std::process::{Command, Stdio};

use crate::support::{Shell, eventually, scenario};

#[test]
#[cfg(target_os = "linux")]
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
#[cfg(target_os = "linux")]
fn a_killed_run_leaves_no_file_behind_and_the_old_output_as_it_was() {
    let shell = Shell::new();
    shell.write("s.ron", scenario("").replace("time_limit: 12", "time_limit: 999999"));
    let files = || shell.folder().read_dir().unwrap().count();
    let before = shell.write("journal", r#"{"tick":0}"#).folder().read_dir().unwrap().count();
    let arguments = "run s.ron --journal journal --trace t --plot p --junit j --record /dev/stdout";
    let mut run = Command::new(env!("CARGO_BIN_EXE_dragnet"));
    run.args(arguments.split(' ')).current_dir(shell.folder()).stdout(Stdio::piped());
    let mut child = run.spawn().unwrap();
    // The recording is opened last, so the others are open once it begins.
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0; 8]).unwrap();
    child.kill().unwrap();
    eventually("it ends", || child.try_wait().unwrap().is_some());
    assert_eq!((files(), shell.read("journal").as_str()), (before, r#"{"tick":0}"#));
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

#[test]
fn an_output_replaces_only_an_earlier_one_of_its_kind() {
    let shell = Shell::new();
    let commands = [
        "run s.ron --journal",
        "run s.ron --trace",
        "run s.ron --plot",
        "run s.ron --record",
        "run s.ron --junit",
        "run s.ron --save-at 0 --save",
    ];
    shell.write("s.ron", scenario("").replace("time_limit: 12", "time_limit: 1"));
    shell
        .write("mission.ron", scenario(""))
        .write("logo.svg", r#"<svg xmlns="http://www.w3.org/2000/svg"/>"#);
    for (number, command) in commands.iter().enumerate() {
        shell.write(&format!("out{number}"), "");
        (0..2).for_each(|_| _ = shell.passes(&format!("{command} out{number}")));
    }
    let outputs = (0..commands.len()).map(|number| format!("out{number}"));
    let files: Vec<String> = outputs.chain(["mission.ron", "logo.svg"].map(String::from)).collect();
    let others = ["map plot road.map --out", "map generate --seed 1 --out"];
    for (own, command) in
        (0..commands.len()).chain([2, usize::MAX]).zip(commands.iter().chain(&others))
    {
        for (_, file) in files.iter().enumerate().filter(|it| it.0 != own) {
            let before = std::fs::read(shell.path(file)).unwrap();
            shell
                .refuses(&format!("{command} {file}"), &[file, "is not a Dragnet", "not replaced"]);
            assert!(std::fs::read(shell.path(file)).unwrap() == before, "{command} {file}");
        }
    }
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_keeps_what_it_ran_and_says_that_it_is_cut_short() {
    use std::os::unix::process::ExitStatusExt;
    for (signal, number) in [("INT", 2), ("TERM", 15), ("ALRM", 14)] {
        let shell = Shell::new();
        shell.write("s.ron", scenario("").replace("time_limit: 12", "time_limit: 999999"));
        let arguments = "run s.ron --journal j --record r --plot p --junit u --trace /dev/stdout";
        let mut run = Command::new(env!("CARGO_BIN_EXE_dragnet"));
        run.args(arguments.split(' ')).current_dir(shell.folder());
        let mut child = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0; 50_000]).unwrap();
        crate::support::send_signal(child.id(), signal);
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(number));
        assert!(String::from_utf8_lossy(&output.stderr).contains("cut short"));
        let journal = shell.read("j");
        let last: serde_json::Value =
            serde_json::from_str(journal.lines().last().unwrap()).unwrap();
        assert!(last["kind"] == "run.cut_short" && journal.contains("convoy.dispatched"));
        let replay = shell.run("replay r");
        assert!(
            replay.stdout.starts_with(&format!("SAME t: {} ticks", last["tick"])),
            "{}",
            replay.stdout
        );
        assert!(replay.stderr.contains("cut short") && shell.read("u").contains("cut short"));
        assert!(shell.read("p").ends_with("</svg>") || shell.read("p").ends_with("</svg>\n"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_output_that_fails_does_not_cost_the_others() {
    let shell = Shell::new();
    let output = shell.write("s.ron", scenario("")).run("run s.ron --trace /dev/full --record r");
    assert!(output.status == 2 && output.stderr.contains("/dev/full"), "{}", output.stderr);
    assert!(shell.passes("replay r").starts_with("SAME"));
}
