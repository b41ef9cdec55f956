//! What HQ does with a strategy's decisions: it checks them, repeats them, and lets them lapse.

use std::sync::{Arc, Mutex};

use dragnet_core::StableId;
use dragnet_hq::Hq;
use dragnet_hq::strategy::{Assignment, Decision, Knowledge, Purpose, Strategy, Why};
use dragnet_signals::{AlertLevel, CrewOrder, Duty, Order, Status, Tasking};
use glam::Vec2;

use crate::support::{Desk, Rig, flat};

const HERE: [f32; 2] = [100.0, 0.0];
const OFF_THE_MAP: [f32; 2] = [1500.0, 0.0];

/// Decides what the test hands it.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct Handed {
    #[serde(skip)]
    decisions: Arc<Mutex<Vec<Decision>>>,
}

impl Strategy for Handed {
    const NAME: &'static str = "handed";

    fn plan(&mut self, _: &Knowledge) -> Vec<Decision> {
        std::mem::take(&mut self.decisions.lock().unwrap())
    }
}

impl Handed {
    /// With a patrol, `p`.
    fn desk(&self) -> Desk {
        let briefing = Rig::setup(flat(2000.0, 2000.0).build().into()).briefing();
        let mut desk = Desk::at(Hq::with_strategy(1, briefing, self.clone()));
        desk.patrol("p", (0.0, 0.0));
        desk
    }

    /// Says whether it was accepted.
    fn decide(&self, desk: &mut Desk, decision: Decision) -> bool {
        let refused = desk.count("action.refused");
        self.decisions.lock().unwrap().push(decision);
        desk.seconds(1.0).count("action.refused") == refused
    }
}

#[test]
fn an_order_that_makes_no_sense_is_refused_and_never_sent() {
    let strategy = Handed::default();
    let mut desk = strategy.desk();
    let order = |order| {
        let (purpose, why) = (Purpose::Unit(StableId(1)), Why::CutOff);
        Decision::assign("p", Assignment { order, purpose, why, report: None })
    };
    let watch = |over| order(Order::Watch { from: Some(HERE.into()), over });
    let reserve = Status { reserve: Some(AlertLevel::Hunt), ..desk.patrol_status("r") };
    let sentry = desk.sentry_status("s");
    desk.tell("r", None, Some(reserve)).tell("s", None, Some(sentry));
    for decision in [
        Decision::move_to("nobody", HERE),
        Decision::move_to("r", HERE),
        Decision::move_to("s", HERE),
        Decision::move_to("p", OFF_THE_MAP),
        Decision::patrol("p", [HERE]),
        watch(Vec2::X * 1e9),
        order(Order::Ambush { at: HERE.into(), facing: Some(Vec2::NAN) }),
    ] {
        assert!(!strategy.decide(&mut desk, decision.clone()), "{decision:?}");
    }
    assert!(desk.commands.is_empty());
    for decision in [
        Decision::release("r"),
        Decision::release("s"),
        Decision::patrol("p", [HERE, [0.0; 2]]),
        watch(OFF_THE_MAP.into()),
    ] {
        assert!(strategy.decide(&mut desk, decision.clone()), "{decision:?}");
    }
}

#[test]
fn a_unit_is_sent_beyond_the_edge_only_to_a_belief_a_unit_or_its_present_point() {
    let strategy = Handed::default();
    let mut desk = strategy.desk();
    let may_go = |desk: &mut Desk, x: f32| strategy.decide(desk, Decision::search("p", [x, 0.0]));
    desk.sight((1500.0, 0.0)).patrol("q", (1600.0, 0.0));
    assert_eq!([1500.0, 1700.0, 1600.0].map(|x| may_go(&mut desk, x)), [true, false, true]);
    assert!(may_go(desk.patrol("q", (0.0, 0.0)), 1600.0));
}

#[test]
fn an_order_is_sent_once_and_renewed_every_90_s_only_if_it_would_lapse() {
    for (decision, sent) in
        [(Decision::move_to("p", HERE), [1, 1, 2]), (Decision::garrison("p", HERE), [1, 1, 1])]
    {
        let strategy = Handed::default();
        let mut desk = strategy.desk();
        strategy.decide(&mut desk, decision.clone());
        strategy.decide(desk.patrol("p", (0.0, 0.0)), decision);
        let counts = [0.0, 86.0, 4.0].map(|wait| desk.seconds(wait).commands.len());
        assert_eq!(counts, sent);
    }
}

#[test]
fn a_task_is_dropped_when_its_unit_goes_back_is_stood_down_or_falls_silent() {
    let keeps_task = |change: &dyn Fn(&mut Status), seconds: f64| {
        let strategy = Handed::default();
        let mut desk = strategy.desk();
        strategy.decide(&mut desk, Decision::garrison("p", HERE));
        let mut status = desk.patrol_status("p");
        change(&mut status);
        desk.tell("p", None, Some(status)).seconds(seconds).task("p").is_some()
    };
    let go_back = |status: &mut Status| {
        if let Duty::Unit { tasking, .. } = &mut status.duty {
            *tasking = Tasking::Own;
        }
    };
    assert_eq!([118.0, 122.0].map(|seconds| keeps_task(&|_| {}, seconds)), [true, false]);
    assert!(!keeps_task(&go_back, 2.0));
    assert!(!keeps_task(&|status| status.reserve = Some(AlertLevel::Hunt), 2.0));
}

#[test]
fn a_convoy_that_reports_as_a_unit_takes_the_place_of_its_own_crews() {
    let names_after = |name: &str, drives: bool| {
        let mut desk = Desk::new();
        let mut status = desk.crew(CrewOrder::Moving).patrol_status(name);
        if let Duty::Unit { is_motorised, .. } = &mut status.duty {
            *is_motorised = drives;
        }
        let units = desk.tell(name, None, Some(status)).view().units;
        Vec::from_iter(units.into_iter().map(|unit| unit.name)).join(" ")
    };
    assert_eq!(names_after("c", true), "c");
    assert_eq!([names_after("c", false), names_after("d", true)], ["c/0 c", "c/0 d"]);
}

#[test]
fn of_two_statuses_of_one_time_the_later_delivered_stands() {
    let mut desk = Desk::new();
    let first = desk.patrol_status("p");
    let second = Status { at: Vec2::X, ..first.clone() };
    desk.tell("p", None, Some(first)).tell("p", None, Some(second));
    assert_eq!(desk.view().units[0].at, [1.0, 0.0]);
}

#[test]
fn hq_asks_for_every_tick_only_while_a_crew_may_need_an_order() {
    let wait = |desk: &Desk| (desk.hq.next_turn() - desk.now).0;
    let mut desk = Desk::new();
    assert_eq!(wait(desk.seconds(1.0)), 60);
    assert_eq!(wait(desk.crew(CrewOrder::Moving).sight((100.0, 0.0))), 1);
}
