//! Runs the tutorial's commands, as it gives them.

use crate::support::Shell;

const TUTORIAL: &str = include_str!("../../docs/tutorial.md");

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    TUTORIAL.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

/// An export with one bent road, 2.5 km long.
fn export() -> String {
    let points = [(11.0, 50.0), (11.012, 50.001), (11.022, 50.004), (11.033, 50.004)];
    let nodes: String = (1..)
        .zip(points)
        .map(|(id, (lon, lat))| format!(r#"<node id="{id}" lon="{lon}" lat="{lat}"/>"#))
        .collect();
    let way = r#"<way id="1"><nd ref="1"/><nd ref="2"/><nd ref="3"/><nd ref="4"/><tag k="highway" v="secondary"/></way>"#;
    let bounds = r#"<bounds minlat="49.995" minlon="10.998" maxlat="50.009" maxlon="11.035"/>"#;
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?><osm version="0.6">{bounds}{nodes}{way}</osm>"#
    )
}

#[test]
fn every_command_of_the_tutorial_passes() {
    let shell = Shell::new();
    let commands =
        blocks("sh").flat_map(str::lines).filter_map(|line| line.strip_prefix("dragnet "));
    shell.write("town.osm", export());
    let mut printed = Vec::new();
    for command in commands {
        if command.starts_with("check") {
            let (call, book) = (r#"(name: "call","#, blocks("ron").next().unwrap());
            let edited = format!(r#"{book}{call} after: ["codes"],"#);
            shell.write("mission.ron", shell.read("mission.ron").replacen(call, &edited, 1));
        }
        match command.split_once(" > ") {
            Some((command, file)) => _ = shell.write(file, shell.passes(command)),
            None => printed.push(shell.passes(command)),
        }
    }
    assert!(printed.len() == 5 && printed[1].starts_with("PASS town"), "{printed:?}");
    assert!(
        shell.read("round.svg").contains("radio_a") && shell.read("mission.ron").contains("codes")
    );
}
