//! Opens any bytes as one kind of file. Each may refuse them, and must not panic.

use dragnet_import::{Request, import};
use dragnet_map::Map;
use dragnet_scenario::replay;
use dragnet_scenario::{Library, Run};
use dragnet_store::Save;

const LIBRARY: Library = Library {
    rules: include_str!("../../assets/rules.ron"),
    rules_v1: include_str!("../../assets/rules-v1.ron"),
    catalog: include_str!("../../assets/catalog.ron"),
    scenarios: &[],
};
const ROAD: &str = r#"{"type": "Feature", "properties": {"highway": "primary"},
    "geometry": {"type": "LineString", "coordinates": [[11.5005, 49.501], [11.5015, 49.501]]}}"#;

/// Says whether it opened.
pub fn open(kind: &str, bytes: &[u8]) -> bool {
    match kind {
        "map" => Map::read(bytes).is_ok(),
        "save" => Save::read(bytes).and_then(|save| LIBRARY.resume(&save)).map(run_on).is_ok(),
        "recording" => replay(bytes, &LIBRARY).is_ok(),
        "elevation" => elevation(bytes),
        _ => panic!("there is no parser {kind:?}"),
    }
}

/// Long enough for every group to take its turn.
fn run_on(mut run: Run) {
    (0..16).for_each(|_| _ = run.step());
    run.report();
}

fn elevation(bytes: &[u8]) -> bool {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let [roads, grid] = ["road.geojson", "grid"].map(|name| folder.path().join(name));
    std::fs::write(&roads, ROAD)
        .and_then(|()| std::fs::write(&grid, bytes))
        .expect("scratch files");
    import(&Request { roads, elevation: vec![grid], bbox: "11.5,49.5,11.502,49.502".parse().ok() })
        .is_ok()
}
