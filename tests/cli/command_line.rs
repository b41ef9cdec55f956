//! The real binary, on good input.

use serde_json::Value;

use crate::support::{Shell, scenario};

/// Every piece of text and every attribute in a well-formed XML file.
fn xml_texts(xml: &str) -> String {
    use quick_xml::events::Event;
    let (mut reader, mut texts) = (quick_xml::Reader::from_str(xml), String::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Eof => return texts,
            Event::Start(tag) | Event::Empty(tag) => {
                assert!(!tag.starts_with("script"));
                texts.extend(
                    tag.attributes().map(|attribute| attribute.unwrap().value.into_owned()),
                );
            }
            Event::Text(text) => texts.push_str(&text),
            _ => {}
        }
    }
}

#[test]
fn with_no_arguments_all_six_arrive_and_two_processes_agree_to_the_bit() {
    let shell = Shell::new();
    let [first, second] = ["a.jsonl", "b.jsonl --threads 2"].map(|rest| {
        serde_json::from_str::<Value>(&shell.passes(&format!("run --json --journal {rest}")))
            .unwrap()
    });
    assert_eq!(shell.read("a.jsonl").matches("vehicle.arrived").count(), 6);
    assert!(shell.read("a.jsonl") == shell.read("b.jsonl"));
    assert_eq!(first["state_hash"], second["state_hash"]);
    assert_eq!(
        (&first["scenario"], &first["passed"], &first["expectations"][0]["actual"]),
        (&"demo".into(), &true.into(), &6.into())
    );
}

#[test]
fn the_hash_tells_runs_apart() {
    let shell = Shell::new();
    shell.write("s.ron", scenario(""));
    let hash = |rest| {
        serde_json::from_str::<Value>(&shell.passes(&format!("run s.ron --json {rest}"))).unwrap()["state_hash"].clone()
    };
    assert_ne!(hash("--seed 1"), hash("--seed 2"));
    assert_ne!(hash("--seed 1"), hash("--set rules.driving.acceleration=1.21"));
}

#[test]
fn a_failed_expectation_shows_expected_beside_actual_and_exits_with_1() {
    let shell = Shell::new();
    shell.write("s.ron", scenario(r#"expect: [Count(event: "convoy.ready", is: 2)]"#));
    let output = shell.run("run s.ron --junit j.xml");
    assert_eq!(output.status, 1);
    assert!(
        output.stdout.contains("expected: count of convoy.ready is 2\n          actual:   1"),
        "{}",
        output.stdout
    );
    assert!(shell.read("j.xml").contains(r#"failures="1""#));
}

#[test]
fn the_trace_has_ten_rows_a_second_for_each_vehicle() {
    let shell = Shell::new();
    shell.write("s.ron", scenario("")).passes("run s.ron --trace t.csv");
    let trace = shell.read("t.csv");
    assert!(
        trace
            .starts_with("t,who,kind,x,y,z,lon,lat,speed,upright,state\n0.0,c/0,vehicle,-912.500,")
    );
    assert_eq!(trace.matches(",vehicle,").count(), 6 * 121);
    assert_eq!(trace.matches(",c/1/driver,person,").count(), 5);
}

#[test]
fn names_stay_text_in_every_output() {
    let shell = Shell::new();
    let text = scenario(r#"places: {"<script>&": Xz(-900, 20)}"#)
        .replace(r#""t""#, r#""</text><script>]]>""#);
    shell
        .write("s.ron", text.replace(r#""c""#, r#""=1,\"<b>""#))
        .passes("run s.ron --trace t.csv --plot p.svg --junit j.xml");
    assert!(xml_texts(&shell.read("p.svg")).contains("/textscript"));
    assert!(xml_texts(&shell.read("j.xml")).contains("&lt;script&gt;"));
    let row =
        csv::Reader::from_path(shell.path("t.csv")).unwrap().records().next().unwrap().unwrap();
    assert_eq!(&row[1], r#"'=1,"<b>/0"#);
}

#[test]
fn a_file_as_editors_save_it_runs_like_a_clean_one() {
    let shell = Shell::new();
    let (text, windows) =
        (scenario("// é"), format!("\u{feff}{}", scenario("// é").replace('\n', "\r\n")));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    shell
        .write("a.ron", text)
        .write("B.RON", windows)
        .write("mac.ron", scenario("// é").replace('\n', "\r"))
        .write("c d.ron", utf16);
    shell.write("catalog.ron", shell.passes("show catalog"));
    let reports = shell.passes("run . --json");
    let hashes: Vec<_> = reports
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["state_hash"].clone())
        .collect();
    assert_eq!(hashes, [0; 4].map(|_| hashes[0].clone()));
}

#[test]
fn what_show_prints_can_be_edited_checked_and_used() {
    let shell = Shell::new();
    shell.write("my/rules.ron", shell.passes("show rules").replace("rifles: 8", "rifles: 2"));
    shell.write("my/catalog.ron", shell.passes("show catalog").replace("bmp1", "bmp2"));
    shell.write(
        "my/s.ron",
        scenario(r#"rules: "rules.ron", catalog: "catalog.ron""#)
            .replace("road.map", "../road.map"),
    );
    assert_eq!(shell.passes("check my road.map").matches(": a valid ").count(), 4);
    let summary = shell.passes("run my/s.ron --set rules.cargo.magazines=7");
    assert!(
        summary.contains("loaded 2 rifles and 7 magazines") && summary.contains("bmp2"),
        "{summary}"
    );
    let list = shell.passes("list");
    assert!(list.contains("convoy-drive"));
    assert!(
        list.lines().filter(|row| row.starts_with(' ')).all(|row| row.ends_with('.')),
        "{list}"
    );
}
