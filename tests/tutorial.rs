//! Runs the tutorial's commands, as it gives them.

use crate::support::Shell;

const TUTORIAL: &str = include_str!("../docs/tutorial.md");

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
    shell.write("town.osm", export()).write("ambush.ron", blocks("ron").next().unwrap());
    let commands =
        blocks("sh").flat_map(str::lines).filter_map(|line| line.strip_prefix("dragnet "));
    let printed: Vec<String> = commands.map(|command| shell.passes(command)).collect();
    assert!(printed.len() == 6 && printed[4].starts_with("PASS ambush"), "{printed:?}");
    assert!(shell.read("ambush.svg").contains("fired from"));
}
