//! Formations, and catalogs that extend the built-in one.

use dragnet::{Overrides, Reason, Run, Scenario, actions};
use dragnet_map::Blueprint;

use crate::support::{Rig, flat, road, straight_road};

const BUS: &str = r#"Catalog(version: 2, extends: BuiltIn,
    vehicles: {"bus": (like: "ural_troops", chassis: (length: 13, turning_radius: 12,
        axles: [(ahead: 3.2, steers: true), (ahead: -2.8)]))},
    characters: {"militiaman": (can_drive: true, profile: "ordinary", weapon: "ak74", magazines: 1)},
    factions: {"militia": (soldier: "militiaman", rifle: "ak74", magazine: "ak74_magazine")},
    formations: {"buses": [(vehicle: "bus", count: 12, riders: 2)]},
)"#;

fn with_catalog(catalog: &str) -> Result<Scenario, String> {
    let text = r#"Scenario(version: 2, name: "s", map: "island", time_limit: 900, script: [])"#;
    let overrides = Overrides::default().built_map(straight_road()).catalog(catalog);
    dragnet::parse_scenario(text, &overrides).map_err(|error| error.to_string())
}

fn dispatch(formation: &str) -> String {
    format!(
        r#"Dispatch(source: "c", from: Xz(-1000, 0), to: Xz(-200, 0), formation: {formation:?})"#
    )
}

#[test]
fn each_built_in_formation_has_its_vehicles_and_everyone_in_a_seat() {
    for (formation, models, bodies) in [
        ("jeep", &["uaz_pkm"][..], 4),
        ("jeeps", &["uaz_pkm", "uaz_pkm"], 8),
        ("reaction", &["uaz_pkm", "ural_troops"], 11),
        ("armour", &["bmp1"], 5),
        (
            "supply",
            &["uaz_pkm", "ural_ammunition", "ural_troops", "uaz_pkm", "bmp1", "uaz_pkm"],
            19,
        ),
    ] {
        let mut rig = Rig::new();
        rig.spawn_unit("u", formation, 0.0).seconds(2.0);
        let figures = dragnet_sim::probe::figures(&rig.sim);
        let (people, vehicles): (Vec<_>, Vec<_>) =
            figures.iter().partition(|it| it.looks.life.is_some());
        assert_eq!(vehicles.iter().map(|it| &it.identity.model).collect::<Vec<_>>(), models);
        assert!(people.iter().all(|it| it.looks.riding.is_some()));
        assert_eq!((rig.sim.ledger().bodies, rig.unit("u").strength), (bodies, bodies));
        assert_eq!(rig.unit("u").vehicles.last(), Some(&format!("u/{}", models.len() - 1)));
        assert!(rig.distance("u/0", (0.0, 0.0)) < 3.0 && rig.body("u/0").heading[0] > 0.99);
    }
}

#[test]
fn a_unit_is_put_on_the_nearest_road_that_fits_it() {
    let ways = vec![road(&[(-20.0, 0.0), (20.0, 0.0)]), road(&[(-300.0, 200.0), (300.0, 200.0)])];
    let mut rig = Rig::on(Blueprint { ways, ..flat(800.0, 800.0) }.build());
    rig.spawn_unit("long", "supply", 0.0)
        .spawn_unit("short", "jeep", 0.0)
        .spawn_unit("next", "jeep", 0.0);
    assert!(
        rig.distance("long/0", (0.0, 200.0)) < 3.0 && rig.distance("short/0", (0.0, 0.0)) < 3.0
    );
    assert!(rig.distance("next/0", (0.0, 0.0)) > 8.0);
    assert_eq!(rig.seconds(3.0).count("vehicle.collided"), 0);
}

#[test]
fn a_unit_that_cannot_be_placed_or_afforded_is_refused_and_leaves_nothing() {
    let spawn = |name: &str, formation: &str| {
        format!("SpawnUnit(name: {name:?}, at: Xz(0, 0), formation: {formation:?})")
    };
    let ways = vec![road(&[(-20.0, 0.0), (20.0, 0.0)])];
    let map = Blueprint { ways, ..flat(800.0, 800.0) }.build();
    let mut rig = Rig::with(map, |rules, _| rules.budget.bodies = 4);
    let refusal = rig.attempt(&spawn("u", "supply")).unwrap_err();
    assert!(refusal.reason == Reason::NoRoad && refusal.detail.contains("supply"), "{refusal}");
    assert_eq!(rig.refusal(&spawn("u", "armour")), Reason::Budget);
    assert!(rig.attempt(&spawn("u", "tanks")).unwrap_err().detail.contains("\"jeeps\""));
    assert!(rig.sim.bodies().is_empty() && rig.sim.ledger().formations == 0);
    assert_eq!(rig.act(&spawn("u", "jeep")).refusal(&spawn("u", "jeep")), Reason::NameTaken);
}

#[test]
fn a_unit_and_a_convoy_cannot_share_a_name() {
    let mut rig = Rig::new();
    assert_eq!(rig.spawn_unit("c", "jeep", 0.0).refusal(&dispatch("jeep")), Reason::NameTaken);
    let spawn = r#"SpawnUnit(name: "d", at: Xz(500, 0), formation: "jeep")"#;
    assert_eq!(rig.act(r#"Reserve("d")"#).refusal(spawn), Reason::NameTaken);
}

#[test]
fn a_convoy_is_charged_for_its_own_formation_whatever_was_reserved() {
    let mut rig = Rig::with(straight_road(), |rules, _| rules.budget.bodies = 20);
    assert_eq!(rig.act(r#"Reserve("c")"#).refusal(&dispatch("long_supply")), Reason::Budget);
    assert_eq!(rig.sim.ledger().promised_bodies, 19);
    let ledger = rig.act(&dispatch("light_supply")).sim.ledger();
    assert_eq!((ledger.bodies, ledger.formations, ledger.promised_bodies), (5, 3, 0));
}

#[test]
fn only_a_formation_with_a_cargo_truck_is_loaded_or_sent_to_resupply() {
    let rifles =
        |formation| Rig::new().act(&dispatch(formation)).seconds(5.0).convoy().cargo.rifles;
    assert_eq!(["jeeps", "light_supply"].map(rifles), [0, 8]);
    let refusal = Rig::new().attempt(r#"Resupply(source: "c", from: Xz(0, 0), formation: "jeep")"#);
    assert!(refusal.unwrap_err().detail.contains("cargo"));
}

#[test]
fn the_road_that_a_convoy_needs_grows_with_its_count_of_vehicles() {
    let fits = |formation: &str, metres: f32| {
        let ways = vec![road(&[(0.0, 0.0), (metres, 0.0)])];
        let mut rig = Rig::on(Blueprint { ways, ..flat(1400.0, 400.0) }.build());
        rig.attempt(&format!(
            r#"Dispatch(source: "c", from: Xz(200, 0), formation: {formation:?})"#
        ))
        .is_ok()
    };
    assert_eq!([fits("jeep", 214.0), fits("jeep", 215.0)], [false, true]);
    assert_eq!([fits("long_supply", 599.0), fits("long_supply", 600.0)], [false, true]);
}

#[test]
fn an_authored_dispatch_has_a_pose_for_each_vehicle() {
    let authored = |formation: &str| {
        format!(
            r#"DispatchAuthored(source: "c", formation: {formation:?}, poses: [(at: Xz(0, 0), facing: 90)], route: [Xz(200, 0)])"#
        )
    };
    let mut rig = Rig::new();
    assert!(rig.attempt(&authored("jeeps")).unwrap_err().detail.contains("2 poses, not 1"));
    assert_eq!(rig.act(&authored("jeep")).until_next("convoy.ended").count("vehicle.arrived"), 1);
}

#[test]
fn a_few_lines_add_a_long_vehicle_a_faction_and_a_formation_that_drive_as_a_convoy_and_as_a_unit() {
    let mut rig = Rig::of(with_catalog(BUS).unwrap().setup().clone());
    rig.act(r#"Dispatch(source: "c", from: Xz(-1000, 0), to: Xz(-200, 0), formation: "buses", faction: "militia")"#);
    assert_eq!(rig.until_next("convoy.ended").count("vehicle.arrived"), 12);
    assert_eq!(rig.body("c/11/infantry2").items["ak74_magazine"], 1);
    rig.order("c", "MoveTo(Xz(300, 0))").until_next("unit.arrived");
    assert!(rig.distance("c/0", (300.0, 0.0)) < 5.0 && rig.count("vehicle.collided") == 0);
}

#[test]
fn a_hosts_catalog_is_kept_in_a_save() {
    assert!(with_catalog(&format!("\u{feff}{}", BUS.replace('\n', "\r\n"))).is_ok());
    let (mut run, mut save) = (Run::new(with_catalog(BUS).unwrap()), Vec::new());
    run.save(&mut save).unwrap();
    let spawn = actions::SpawnUnit::new("u", dragnet::Position::Xz(0.0, 0.0), "buses").build();
    assert_eq!(
        (run.apply(&spawn), dragnet::resume(&save[..]).unwrap().apply(&spawn)),
        (Ok(()), Ok(()))
    );
}

#[test]
fn a_wrong_extension_is_refused_with_its_field_and_cause() {
    for (entry, words) in [
        (
            r#"formations: {"f": [(vehicle: "uaz_pkm", riders: 3)]}"#,
            "formations.f.0.riders: a uaz_pkm has 2 seats left",
        ),
        (r#"formations: {"f": [(vehicle: "bmp1", count: 13)]}"#, "1 to 12 vehicles, not 13"),
        (r#"formations: {"f": []}"#, "1 to 12 vehicles, not 0"),
        (r#"formations: {"f": [(vehicle: "tank")]}"#, "unknown vehicle \"tank\""),
        (r#"formations: {"f": [(vehicle: "bmp1", count: 2, cargo: true)]}"#, "only one vehicle"),
        (r#"vehicles: {"tank": (toughness: 900)}"#, "vehicles.tank: `like` must name"),
        (r#"vehicles: {"bmp1": (chassis: (length: 13.1))}"#, "allowed: 2 to 13"),
        (
            r#"vehicles: {"uaz_pkm": (seats: [(name: "driver", at: (0, 1, 0))])}"#,
            "unknown seat \"gunner\"",
        ),
    ] {
        let error =
            with_catalog(&format!("Catalog(version: 2, extends: BuiltIn, {entry})")).unwrap_err();
        assert!(error.contains(words), "{error}");
    }
}
