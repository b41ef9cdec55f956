//! A host's own strategy.

#[path = "../../examples/strategy.rs"]
#[allow(dead_code, reason = "the example has a main")]
mod example;
// These compile here only so long as they use nothing that a host lacks.
#[path = "../../crates/hq/src/intercept/mod.rs"]
mod intercept;
#[path = "../../crates/hq/src/outward/mod.rs"]
mod outward;

use dragnet::strategy::{self, Decision, Knowledge, Strategy};
use dragnet::{GameEvent, Reason, RecordingWriter, Run, Scenario};
use dragnet_sim::probe::hq_state_hash;
use serde::{Deserialize, Serialize};

use self::example::Cordon;
use crate::support::{Play, at_once, straight_road};

/// Sends every unit further east on each tenth plan. A stored save has one, so it stays as it is.
#[derive(Default, Serialize, Deserialize)]
pub struct Eastward {
    plans: u32,
}

impl Strategy for Eastward {
    const NAME: &'static str = "eastward";

    fn plan(&mut self, knowledge: &Knowledge) -> Vec<Decision> {
        self.plans += 1;
        let due = knowledge.available().filter(|_| self.plans.is_multiple_of(10));
        due.map(|unit| Decision::move_to(&unit.name, [self.plans as f32, 100.0])).collect()
    }
}

fn hunt(strategy: &impl Strategy) -> Scenario {
    let lines = at_once(&[
        r#"SpawnPatrol(name: "sentry", at: Xz(0, 0), size: 1, stay: true)"#,
        r#"SpawnPatrol(name: "near", at: Xz(500, 100))"#,
        r#"SpawnPatrol(name: "far", at: Xz(-800, 100))"#,
        r#"SpawnUnit(name: "jeep", at: Xz(1000, 0), formation: "jeep")"#,
        r#"SpawnEscapee(name: "anna", at: Xz(0, -60))"#,
        r#"Protect("anna")"#,
    ]);
    Play::parse(straight_road(), "", &lines).unwrap().with_strategy(strategy).unwrap()
}

#[test]
fn the_examples_orders_wait_for_a_report_go_by_radio_and_are_carried_out() {
    let mut play = Play::of(hunt(&Cordon::default()));
    play.seconds(25.0);
    assert!(play.times("hq.order")[0] >= play.times("belief.new")[0]);
    assert!(
        play.events("hq.order")
            .all(|it| it.text("why") == Some("strategy") && it.get("report").is_some())
    );
    let order_of =
        |name: &str| play.events("hq.order").find(|it| it.text("to") == Some(name))?.text("order");
    assert_eq!(["near", "far", "sentry"].map(order_of), [Some("pursue"), Some("watch"), None]);
    assert!(play.body("near").position[0] < 470.0);
}

#[test]
fn the_built_in_strategies_work_as_a_hosts_own() {
    let reasons = |scenario| {
        let mut play = Play::of(scenario);
        play.seconds(20.0).teleport("anna", (-1400, -550)).seconds(60.0);
        assert!(play.times("action.refused").is_empty());
        Vec::from_iter(play.events("hq.order").filter_map(|it| it.text("why")).map(str::to_owned))
    };
    assert!(reasons(hunt(&outward::Outward)).contains(&"check".to_owned()));
    let given = reasons(hunt(&intercept::Intercept::default()));
    assert!(
        ["in_sight", "cut_off"].iter().all(|why| given.iter().any(|it| it == why)),
        "{given:?}"
    );
}

#[test]
fn it_learns_nothing_of_what_is_not_reported() {
    let minds = [false, true].map(|has_stranger| {
        let mut play = Play::of(hunt(&Cordon::default()));
        play.seconds(10.0).act("Jam(true)");
        if has_stranger {
            play.teleport("anna", (-1400, -550))
                .act(r#"SpawnEscapee(name: "ben", at: Xz(520, 60))"#);
        }
        hq_state_hash(play.seconds(60.0).run.simulation())
    });
    assert_eq!(minds[0], minds[1]);
}

#[test]
fn its_state_is_saved_and_recorded_and_only_its_own_host_can_go_on() {
    let (mut run, mut save) = (Run::new(hunt(&Eastward::default())), Vec::new());
    let mut writer = RecordingWriter::new(Vec::new(), &run).unwrap();
    for tick in 1..=1800 {
        run.step();
        writer.observe(&run).unwrap();
        (tick == 900).then(|| run.save(&mut save).unwrap());
    }
    let mut resumed = strategy::resume(&save[..], &Eastward::default()).unwrap();
    (0..900).for_each(|_| _ = resumed.step());
    assert_eq!(resumed.simulation().state_hash(), run.simulation().state_hash());
    let recording = writer.finish(&run).unwrap();
    let replay = strategy::replay(&recording[..], &Eastward::default()).unwrap();
    assert_eq!((replay.ticks, replay.first_differing_tick), (1800, None));

    let faults = [
        dragnet::resume(&save[..]).unwrap_err(),
        strategy::resume(&save[..], &Cordon::default()).unwrap_err(),
        dragnet::replay(&recording[..]).unwrap_err(),
    ];
    assert!(
        faults.iter().all(|it| it.to_string().contains(r#"the strategy "eastward""#)),
        "{faults:?}"
    );
    assert!(dragnet::view::open_recording(&recording[..], 1).is_ok());
}

#[derive(Serialize, Deserialize)]
struct Wild;

impl Strategy for Wild {
    const NAME: &'static str = "eastward";

    fn plan(&mut self, knowledge: &Knowledge) -> Vec<Decision> {
        assert!(
            knowledge.nearest_road([f32::NAN; 2], 1.0).is_none() && !knowledge.is_dry([1e9; 2])
        );
        assert_eq!(
            knowledge.nearest_road([5.0, 40.0], f32::INFINITY).map(|it| it.map(f32::round)),
            Some([5.0, 0.0])
        );
        let orders = [
            Decision::search("anna", [0.0; 2]),
            Decision::search("sentry", [0.0; 2]),
            Decision::search("near", [f32::NAN, 0.0]),
            Decision::patrol("near", []),
        ];
        orders.into_iter().filter(|_| knowledge.seconds() == 15.0).collect()
    }
}

#[test]
fn an_order_that_cannot_be_given_is_refused_with_its_cause_and_so_is_a_state_of_another_shape() {
    let mut play = Play::of(hunt(&Wild));
    let reason = |entry: &dragnet::JournalEntry| match entry.event()? {
        GameEvent::ActionRefused { reason, .. } => Some(reason),
        _ => None,
    };
    let reasons: Vec<_> = play.seconds(20.0).journal.iter().filter_map(reason).collect();
    assert_eq!(reasons, [Reason::UnknownName, Reason::Unable, Reason::Invalid, Reason::Invalid]);
    assert!(play.times("hq.order").is_empty());
    let mut save = Vec::new();
    play.run.save(&mut save).unwrap();
    assert!(
        strategy::resume(&save[..], &Eastward::default())
            .unwrap_err()
            .to_string()
            .contains("cannot be read")
    );
}
