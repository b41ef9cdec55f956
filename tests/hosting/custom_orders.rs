//! A host's own order, through the public API.

#[allow(unused, reason = "its `main` is not")]
#[path = "../../examples/ring.rs"]
mod ring;

use bevy::prelude::*;
use dragnet::actions::Add;
use dragnet::strategy::{Decision, Knowledge, Strategy};
use dragnet::tick::{Act, Events, Step, TickApp, TickPlugin, Units};
use dragnet::{GameEvent, Reason, RecordingWriter, Run, Scenario};
use dragnet_sim::probe::hq_state_hash;
use serde::{Deserialize, Serialize};

use self::ring::Ring;
use crate::support::{Play, at_once, straight_road};

const PATROL: &str = r#"SpawnPatrol(name: "red", at: Xz(0, 100))"#;
const ORDER: &str = r#"Order(who: "red", order: Custom("ring", Xz(80, 100)))"#;

fn scenario(fields: &str, actions: &[&str]) -> Scenario {
    Play::parse(straight_road(), fields, &at_once(actions)).unwrap()
}

fn state(play: &Play) -> String {
    play.run.simulation().units()[0].state.clone()
}

#[test]
fn a_unit_on_foot_or_driving_goes_there_and_the_plugin_leads_it_until_it_is_done() {
    let truck = r#"SpawnUnit(name: "red", at: Xz(-600, 0), formation: "reaction")"#;
    for spawn in [PATROL, truck] {
        let mut play = Play::of(scenario("", &[spawn, ORDER]).with_plugin(Ring).unwrap());
        play.until(|it| state(it) == "working").seconds(55.0);
        assert_eq!(play.run.simulation().units()[0].order.as_ref().unwrap().kind, "ring");
        let mut men = play.run.simulation().bodies();
        men.retain(|body| body.stance.is_some());
        assert!(men.len() >= 4);
        for man in men {
            let outward = Vec3::from(man.position).xz() - Vec2::new(80.0, 100.0);
            assert!((outward.length() - 25.0).abs() < 0.5, "{man:?}");
            assert!(outward.normalize().dot(man.heading.into()) > 0.99, "{man:?}");
        }
        assert_eq!(state(play.seconds(6.0)), "resting");
        assert!(play.times("action.refused").is_empty());
    }
}

#[test]
fn an_order_that_no_plugin_has_added_is_refused_and_the_unit_keeps_its_own() {
    let garrison = r#"Order(who: "red", order: Garrison(Xz(0, 100)))"#;
    let mut play = Play::of(scenario("", &[PATROL, garrison]).with_plugin(Ring).unwrap());
    let order = dragnet::parse_action(&ORDER.replace("ring", "rnig")).unwrap();
    let refusal = play.run.apply(&order).unwrap_err();
    assert!(refusal.reason == Reason::UnknownName && refusal.detail.contains(r#"allowed: "ring""#));
    assert_eq!(play.run.simulation().units()[0].standing_order.as_ref().unwrap().kind, "garrison");
}

#[derive(Serialize, Deserialize)]
struct RingOnce(bool);

impl Strategy for RingOnce {
    const NAME: &'static str = "ring-once";

    fn plan(&mut self, knowledge: &Knowledge) -> Vec<Decision> {
        let unit = knowledge.available().next().filter(|_| !self.0);
        self.0 |= unit.is_some();
        Vec::from_iter(unit.map(|unit| Decision::custom(&unit.name, "ring", [80.0, 100.0])))
    }
}

#[test]
fn hq_gives_it_by_radio_hears_when_it_is_done_and_the_run_resumes_and_replays() {
    let plain = scenario("until: At(170),", &[PATROL]);
    let scenario = plain.with_plugin(Ring).unwrap().with_strategy(&RingOnce(false)).unwrap();
    let (mut run, mut saves, mut words) = (Run::new(scenario.clone()), Vec::new(), Vec::new());
    let mut writer = RecordingWriter::new(Vec::new(), &run).unwrap();
    while !run.has_ended() {
        let delivered = run.step().iter().filter(|it| it.kind() == "radio.delivered");
        words.extend(delivered.map(|it| it.text("message").unwrap().to_owned()));
        writer.observe(&run).unwrap();
        if run.simulation().tick() % 2000 == 300 {
            run.save(saves.push_mut(Vec::new())).unwrap();
        }
    }
    words.retain(|word| word != "status");
    assert_eq!(words[..2], ["custom", "swept"]);
    let hash = run.report().state_hash;
    for save in &saves {
        assert_eq!(dragnet::tick::resume(&save[..], &scenario).unwrap().finish().state_hash, hash);
    }
    let replay = dragnet::tick::replay(&writer.finish(&run).unwrap()[..], &scenario).unwrap();
    assert_eq!((replay.first_differing_tick, replay.state_hash), (None, hash));
}

#[test]
fn under_jamming_what_a_plugin_has_units_do_changes_nothing_in_hq() {
    let hq_after = |is_jammed: bool, order: &[&str]| {
        let jam = format!("Jam({is_jammed})");
        let lines = [&[&jam, PATROL], order].concat();
        let scenario = scenario("rules: (radio: (jamming_db: 200)),", &lines);
        let mut play = Play::of(scenario.with_plugin(Ring).unwrap());
        hq_state_hash(play.seconds(150.0).run.simulation())
    };
    assert_eq!(hq_after(true, &[ORDER]), hq_after(true, &[]));
    assert_ne!(hq_after(false, &[ORDER]), hq_after(false, &[]));
}

/// It sends men nowhere, and counts the refusals that come of that.
struct Astray;

impl TickPlugin for Astray {
    const NAME: &'static str = "astray";

    fn build(&self, app: &mut TickApp) {
        let lead = |mut units: Units| {
            for unit in units.at_work("ring") {
                units.walk(unit.soldiers[0], [f32::NAN, 0.0]);
                units.face(unit.soldiers[0], [1e9, 0.0]);
                units.finish(&unit);
                units.finish(&unit);
            }
        };
        let count = |events: Events, mut acts: MessageWriter<Act>| {
            let refusals = events.iter().filter(|it| matches!(it, GameEvent::ActionRefused { .. }));
            acts.write_batch(refusals.map(|_| Add::new("refusals").into()));
        };
        app.add_order("ring").add_systems(Step::Decide, lead).add_systems(Step::Last, count);
    }
}

#[test]
fn a_point_off_the_map_is_refused_and_a_plugin_reads_each_event_once() {
    let mut play = Play::of(scenario("", &[PATROL, ORDER]).with_plugin(Astray).unwrap());
    assert_eq!(play.seconds(90.0).texts("action.refused", "action"), ["Walk", "Face"]);
    assert_eq!(play.run.simulation().counter("refusals"), 2);
}

struct EveryStep;

#[derive(Resource, Clone, Serialize, Deserialize)]
struct Seen(Vec<usize>);

impl TickPlugin for EveryStep {
    const NAME: &'static str = "every-step";

    fn build(&self, app: &mut TickApp) {
        use Step::*;
        let steps = [First, Move, Decide, Sense, Fight, Report, Drive, Last];
        app.insert_resource("seen", Seen(Vec::new()));
        for (index, step) in steps.into_iter().enumerate().rev() {
            // With the whole world, any doubt about its place would fail the schedule.
            app.add_systems(step, move |world: &mut World| {
                world.resource_mut::<Seen>().0.push(index)
            });
        }
    }
}

#[test]
fn the_steps_run_in_the_order_in_which_they_are_listed() {
    let mut run = Run::new(scenario("", &[]).with_plugin(EveryStep).unwrap());
    run.step();
    assert_eq!(run.simulation().resource::<Seen>().unwrap().0, Vec::from_iter(0..8));
}
