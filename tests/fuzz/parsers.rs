//! Opens any bytes as one kind of file. Each may refuse them, and must not panic.

use dragnet_hq_protocol::{Desk, Hq, Lines, MapFiles, Message};
use dragnet_import::{Request, import};
use dragnet_map::Map;
use dragnet_runner::{Run, replay};
use dragnet_scenario::{Library, Overrides};
use dragnet_store::Save;

const LIBRARY: Library = Library {
    rules: include_str!("../../assets/rules.ron"),
    rules_v1: include_str!("../../assets/rules-v1.ron"),
    catalog: include_str!("../../assets/catalog.ron"),
    scenarios: &[],
};
const ON_ANY_MAP: &str = r#"Scenario(version: 2, name: "t", map: "", time_limit: 9, script: [
    (when: At(0), then: Dispatch(source: "c", from: RandomRoad, to: RandomRoad)),
    (when: At(0), then: SpawnPatrol(name: "p", at: Xz(0, 0))),
    (when: At(0), then: SpawnEscapee(name: "e", at: Xz(0, -20), bot: true)),
])"#;
const ROAD: &str = r#"{"type": "Feature", "properties": {"highway": "primary"},
    "geometry": {"type": "LineString", "coordinates": [[11.5005, 49.501], [11.5015, 49.501]]}}"#;

/// Says whether it opened.
pub fn open(kind: &str, bytes: &[u8]) -> bool {
    match kind {
        "map" => Map::read(bytes).map(play_on).is_ok(),
        "save" => Save::read(bytes)
            .and_then(|save| Run::resume(&save, &LIBRARY, &Default::default()))
            .map(run_on)
            .is_ok(),
        "recording" => replay(bytes, &LIBRARY, &Default::default()).is_ok(),
        "elevation" => imports(ROAD.as_bytes(), Some(bytes)),
        "roads" => imports(bytes, None),
        "hq" => commands(bytes),
        "hq-save" => Hq::restore(bytes).map(think_on).is_ok(),
        _ => panic!("there is no parser {kind:?}"),
    }
}

/// A save or a recording brings its own map.
fn play_on(map: Map) {
    let scenario =
        LIBRARY.scenario_from_text("t", ON_ANY_MAP, &Overrides::default().built_map(map.into()));
    scenario.into_iter().for_each(|scenario| run_on(Run::new(scenario)));
}

/// Long enough for every group and for HQ to take a turn.
fn run_on(mut run: Run) {
    (0..70).for_each(|_| _ = run.step());
    run.report();
    run.simulation().insight();
}

/// It opens if HQ takes every line. The time that a host may ask for is bounded, but far too long to fuzz.
fn commands(lines: &[u8]) -> bool {
    let (mut desk, mut is_taken) = (Desk::new(MapFiles::InWorkingFolder), lines.ends_with(b"\n"));
    for line in Lines::new(lines) {
        let line =
            line.ok().and_then(Result::ok).filter(|it| it["t"].as_f64().is_none_or(|t| t < 200.0));
        is_taken &= line.is_some_and(|line| desk.take(line).is_ok());
    }
    is_taken
}

fn think_on(mut hq: Hq) {
    hq.tell(&Message::time(hq.seconds() + 25.0)).ok();
    hq.view();
}

/// The box is small, so that a file which opens is soon built.
fn imports(roads: &[u8], elevation: Option<&[u8]>) -> bool {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let file = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join(name), bytes).expect("a scratch file");
        vec![folder.path().join(name)]
    };
    let elevation = elevation.map(|bytes| file("grid", bytes)).unwrap_or_default();
    let bbox = "11.5,49.5,11.502,49.502".parse().ok();
    import(&Request { roads: file("roads", roads), elevation, bbox }).is_ok()
}
