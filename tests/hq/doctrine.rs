//! What HQ knows of a mission: every place that it could lead to, and only by radio which one counts.

use dragnet::{JournalEntry, Overrides};
use dragnet_mission::Objectives;
use dragnet_sim::probe::{hq_state_hash, internals};

use crate::support::{Play, Rig, at_once, flat, straight_road};

const FIELDS: &str = r#"places: {"radio": Xz(0, 300), "west": Xz(-1800, 0), "east": Xz(1800, 0)},
    masts: [(at: Xz(-1500, 0), height: 30), (at: Xz(1500, 0), height: 30)],
    objectives: [
        (name: "call", at: [Place("radio")], stay: 5, alarm: true),
        (name: "out", at: [Place("west"), Place("east")], pick: true, after: ["call"], opens_in: 200, helicopter: true, ends: "escape"),
    ],"#;

/// The same seed, but for the pick. He calls, and is gone before anyone comes.
fn with_pick(pick: usize) -> Rig {
    let scenario = Play::parse(flat(6000.0, 3000.0).build().into(), FIELDS, "").unwrap();
    let mut rig = Rig::of(scenario.setup().clone());
    internals(&mut rig.sim).resource_mut::<Objectives>().0[1].pick = Some(pick);
    for (name, x) in [("a", -1500), ("b", 1500), ("c", 900)] {
        rig.act(&format!("SpawnPatrol(name: {name:?}, at: Xz({x}, 0), size: 2)"));
    }
    rig.act(r#"SpawnEscapee(name: "e", at: Place("radio"))"#).seconds(6.0);
    rig.act(r#"Teleport(who: "e", to: Xz(0, -1400))"#);
    rig
}

fn orders(rig: &Rig) -> Vec<&JournalEntry> {
    rig.events("hq.order")
}

fn places(rig: &Rig) -> Vec<String> {
    rig.sim.hq().objectives.into_iter().map(|objective| objective.name).collect()
}

#[test]
fn hq_is_the_same_whichever_extraction_was_picked_until_the_helicopter_is_reported() {
    let [mut west, mut east] = [0, 1].map(with_pick);
    let has_report = |rig: &Rig| {
        let mut latest = rig.journal.iter().rev().take_while(|it| it.tick() == rig.sim.tick());
        latest.any(|it| it.kind() == "radio.delivered" && it.text("message") == Some("sound"))
    };
    while !has_report(west.ticks(1)) & !has_report(east.ticks(1)) {
        if west.sim.tick().is_multiple_of(60) {
            assert_eq!(hq_state_hash(&west.sim), hq_state_hash(&east.sim));
            assert_eq!(orders(&west), orders(&east));
        }
        assert!(west.sim.seconds() < 220.0, "nobody heard the helicopter");
    }
    assert!(west.sim.seconds() > 150.0 && orders(&west).len() >= 4);
    assert_eq!([places(west.seconds(90.0)), places(east.seconds(90.0))], [["west"], ["east"]]);
    assert_ne!(orders(&west), orders(&east));
}

#[test]
fn an_alarm_goes_by_radio_and_only_one_that_arrives_moves_the_guards_on() {
    let after = |fields: &str, first: &str| {
        let call = r#"SpawnEscapee(name: "e", at: Place("radio"))"#;
        let fields = fields.replace("1800", "1300").replace("1500", "1200");
        let mut play =
            Play::of(Play::parse(straight_road(), &fields, &at_once(&[first, call])).unwrap());
        assert_eq!(play.seconds(7.0).run.simulation().hq().beliefs, []);
        let hq = play.seconds(3.0).run.simulation().hq();
        let delivered =
            play.events("radio.delivered").map(|it| it.get("id").unwrap().as_u64().unwrap());
        assert!(delivered.eq(hq.beliefs.iter().map(|belief| belief.report)));
        (hq.beliefs.len(), hq.objectives.len(), play.texts("radio.lost", "reason").concat())
    };
    assert_eq!(after(FIELDS, "Jam(false)"), (1, 2, String::new()));
    assert_eq!(after(FIELDS, "Jam(true)"), (0, 3, "jammed".to_owned()));
    assert_eq!(
        after(&FIELDS.replace("alarm: true", "alarm: false"), "Jam(false)"),
        (0, 3, String::new())
    );
    let deaf = format!("rules: (radio: (link_budget_db: 40)), {FIELDS}");
    assert_eq!(after(&deaf, "Jam(false)"), (0, 3, "no_signal".to_owned()));
}

#[test]
fn hq_is_briefed_the_same_on_every_seed_of_each_built_in_mission() {
    for name in ["escape", "sabotage", "rescue"] {
        let scenario = dragnet::open_scenario(name, &Overrides::default()).unwrap();
        let told = |seed| format!("{:?}", scenario.with_seed(seed).setup().briefing().objectives);
        assert!((1..6).all(|seed| told(seed) == told(0)), "{name}");
    }
}
