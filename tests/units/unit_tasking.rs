//! Standing orders, HQ's tasks, and units that have neither.

use dragnet_core::SimWorld;
use dragnet_sim::StrategyName;

use crate::support::{DISPATCH, Rig, straight_road};

/// A sentry at (500, −100) sees a man for a moment. HQ's belief is soon too wide to act on.
fn glimpse(rig: &mut Rig) -> &mut Rig {
    rig.act(r#"SpawnPatrol(name: "sentry", at: Xz(500, -100), facing: 180, size: 1, stay: true)"#);
    rig.act(r#"SpawnEscapee(name: "e", at: Xz(500, -30))"#)
        .act(r#"Protect("e")"#)
        .until_next("person.seen");
    rig.act(r#"Teleport(who: "e", to: Xz(-1400, 580))"#)
}

fn brief_hunts() -> Rig {
    brief_hunts_by(StrategyName::Outward)
}

fn brief_hunts_by(strategy: StrategyName) -> Rig {
    Rig::with(straight_road(), |rules, _| {
        (rules.belief.max_radius, rules.search.strategy) = (200.0, strategy)
    })
}

fn with_radio_station(change: impl FnOnce(&mut dragnet_sim::Rules)) -> Rig {
    let mut setup = Rig::setup(straight_road());
    setup.places.insert("radio_station".into(), [400.0, 20.0].into());
    change(&mut setup.rules);
    Rig::of(setup)
}

fn orders_to(rig: &Rig, name: &str) -> Vec<String> {
    let own = rig.events("hq.order").into_iter().filter(|it| it.text("to") == Some(name));
    own.map(|it| it.text("order").unwrap().to_owned()).collect()
}

#[test]
fn hq_borrows_a_unit_by_radio_and_sends_it_back() {
    let mut rig = brief_hunts();
    rig.spawn_unit("u", "jeep", 0.0).order("u", "Garrison(Xz(-100, 0))").until_next("unit.arrived");
    glimpse(&mut rig).until_next("hq.order");
    assert!(!rig.seconds(2.5).unit("u").is_tasked && rig.seconds(1.0).unit("u").is_tasked);
    rig.until_next("area.swept").until(|rig| rig.unit("u").state == "guarding");
    assert_eq!(orders_to(&rig, "u").last().unwrap(), "return");
    assert!(rig.distance("u/0", (-100.0, 0.0)) < 30.0 && !rig.unit("u").is_tasked);
    let orders = rig.count("hq.order");
    assert_eq!(rig.seconds(120.0).count("hq.order"), orders);
}

#[test]
fn a_unit_that_is_to_stay_is_never_borrowed() {
    let mut rig = brief_hunts();
    rig.act(r#"SpawnUnit(name: "u", at: Xz(0, 0), formation: "jeep", stay: true)"#);
    glimpse(&mut rig).seconds(200.0);
    assert_eq!((rig.count("belief.new"), rig.count("hq.order")), (1, 0));
    assert!(rig.sim.odometer("u/0").unwrap() < 1.0);
}

#[test]
fn a_borrowed_unit_that_hears_no_more_goes_back_by_itself_and_not_sooner() {
    let mut rig = brief_hunts();
    rig.spawn_unit("u", "jeep", 0.0).order("u", "MoveTo(Xz(100, 0))");
    glimpse(&mut rig).until(|rig| rig.unit("u").is_tasked).act("Jam(true)");
    rig.until(|rig| rig.unit("u").state == "resting");
    assert!(rig.seconds(299.0).unit("u").is_tasked && !rig.seconds(2.0).unit("u").is_tasked);
    assert_eq!(rig.unit("u").order.unwrap().kind, "move");
}

#[test]
fn a_watch_lasts_while_hq_renews_it_and_300_s_longer() {
    let mut rig = Rig::new();
    rig.act(r#"SpawnPatrol(name: "u", at: Xz(-300, 0))"#).order("u", "MoveTo(Xz(-300, 0))");
    let is_watching = |rig: &mut Rig| rig.unit("u").order.is_some_and(|it| it.kind == "watch");
    glimpse(&mut rig).seconds(40.0).until(is_watching).seconds(1.0).act("Jam(true)");
    assert!(is_watching(rig.seconds(290.0)));
    assert_eq!(rig.seconds(10.0).unit("u").order.unwrap().kind, "move");
}

#[test]
fn a_unit_that_intercept_borrowed_is_sent_back_when_the_hunt_is_over() {
    let mut rig = brief_hunts_by(StrategyName::Intercept);
    rig.spawn_unit("u", "jeep", 0.0).order("u", "Garrison(Xz(-100, 0))").until_next("unit.arrived");
    glimpse(&mut rig).until(|rig| rig.unit("u").is_tasked).until_next("belief.retired");
    rig.until(|rig| rig.unit("u").state == "guarding");
    assert_eq!(orders_to(&rig, "u").last().unwrap(), "return");
}

#[test]
fn a_standing_order_takes_a_guard_from_hq_who_sends_another() {
    let mut rig = with_radio_station(|_| {});
    rig.spawn_unit("near", "jeep", 100.0).spawn_unit("far", "jeep", -600.0).seconds(20.0);
    assert!(rig.unit("near").is_tasked && !rig.unit("far").is_tasked);
    rig.order("near", "MoveTo(Xz(900, 0))").seconds(20.0);
    assert!(!rig.unit("near").is_tasked && rig.unit("far").is_tasked);
    assert_eq!(rig.sim.hq().units.iter().filter(|unit| unit.task.is_some()).count(), 1);
}

#[test]
fn hq_sends_one_guard_to_a_quiet_objective_and_the_rest_patrol_near_where_they_were_put() {
    let mut rig = with_radio_station(|_| {});
    let posts = [("a", -200.0), ("b", -500.0)];
    for (name, x) in [("guard", 300.0)].iter().chain(&posts) {
        rig.act(&format!("SpawnPatrol(name: {name:?}, at: Xz({x}, 200))"));
    }
    rig.spawn_unit("jeep", "jeep", -900.0);
    for _ in 0..60 {
        rig.seconds(10.0);
        assert!(posts.iter().all(|&(name, x)| rig.distance(name, (x, 200.0)) < 101.0));
        assert!(rig.distance("jeep/0", (-900.0, 0.0)) < 310.0);
    }
    assert!(["a", "b", "jeep/0"].iter().all(|name| rig.sim.odometer(name).unwrap() > 200.0));
    assert_eq!((orders_to(&rig, "guard"), rig.count("hq.order")), (vec!["garrison".into()], 1));
}

#[test]
fn a_unit_that_is_set_free_goes_back_to_where_it_was_put() {
    let mut rig = Rig::new();
    rig.spawn_unit("u", "jeep", 0.0).order("u", "MoveTo(Xz(900, 0))").until_next("unit.arrived");
    assert!(rig.seconds(200.0).distance("u/0", (900.0, 0.0)) < 5.0);
    assert!(rig.order("u", "Free").seconds(200.0).distance("u/0", (0.0, 0.0)) < 310.0);
}

#[test]
fn a_unit_reports_as_one_through_any_vehicle_that_is_left() {
    let mut rig = Rig::new();
    let known = |rig: &Rig| {
        rig.sim.hq().units.into_iter().map(|it| (it.name, it.strength)).collect::<Vec<_>>()
    };
    assert_eq!(known(rig.spawn_unit("u", "jeeps", 0.0).seconds(5.0)), [("u".into(), 8)]);
    assert_eq!(known(rig.act(r#"Destroy("u/0")"#).seconds(40.0)), [("u".into(), 4)]);
    // It has found the dead, and HQ's search gets through to it.
    assert!(rig.unit("u").is_tasked);
}

#[test]
fn a_convoy_that_has_ended_is_at_hqs_disposal_unless_the_rules_say_otherwise() {
    for is_borrowed in [true, false] {
        let mut rig = with_radio_station(|rules| rules.units.borrow_convoys = is_borrowed);
        rig.act(DISPATCH).until_next("convoy.ended");
        assert_eq!(rig.count("hq.order"), 0);
        rig.seconds(150.0);
        assert_eq!(rig.distance("c/2/infantry1", (400.0, 20.0)) < 60.0, is_borrowed);
        assert_eq!(rig.sim.hq().units.len(), if is_borrowed { 1 } else { 6 });
        assert_eq!(rig.sim.ledger().bodies, 19);
    }
}

#[test]
fn a_convoy_that_has_ended_defends_itself_with_guns_and_riders() {
    let mut rig = Rig::new();
    rig.act(DISPATCH).seconds(8.0).act(r#"Stop("c")"#).seconds(10.0).act("Jam(true)");
    rig.act(r#"SpawnEscapee(name: "e", at: Near(who: "c/2", right: 80))"#)
        .act(r#"Protect("e")"#)
        .seconds(20.0);
    let has_fired = |who: &str| {
        rig.events("weapon.fired").iter().any(|it| it.text("who").unwrap().contains(who))
    };
    assert!(has_fired("gunner") && has_fired("infantry"));
}

#[test]
fn under_version_1_an_idle_patrol_stands_still() {
    let text = r#"Scenario(version: 1, name: "s", map: "proving-ground", time_limit: 200, script: [
        (when: At(0), then: SpawnPatrol(name: "p", at: Xz(200, -200)))])"#;
    let walked = |text: &str| {
        let mut run =
            dragnet::Run::new(dragnet::parse_scenario(text, &Default::default()).unwrap());
        run.finish();
        run.simulation().odometer("p").unwrap() > 0.0
    };
    assert_eq!([walked(text), walked(&text.replace("version: 1", "version: 2"))], [false, true]);
}

#[test]
fn any_order_of_hqs_acts_only_once_it_is_delivered_and_is_checked_then() {
    use dragnet_signals::{Command, CommandId, Directive, Order};
    // With nothing to go back to, it gets no `return` from the real HQ in between.
    let mut rig = Rig::with(straight_road(), |rules, _| rules.units.idle_road_radius = 0.0);
    rig.spawn_unit("u", "jeeps", 0.0).seconds(4.0);
    let mut send = |id: u64, life: u64, is_jammed: bool, order: Order| {
        let (issued, directive) = (dragnet_core::Ticks(rig.sim.tick()), Directive::Order(order));
        let expires = issued + dragnet_core::Ticks(life);
        let before = rig.act(&format!("Jam({is_jammed})")).unit("u").order;
        rig.world().act(dragnet_radio::SendCommand(Command {
            id: CommandId(id),
            to: "u".into(),
            issued,
            expires,
            directive,
        }));
        assert_eq!(rig.seconds(2.9).unit("u").order, before);
        rig.seconds(0.2).unit("u").order.map(|order| order.kind).unwrap_or_default()
    };
    let at = glam::Vec2::X * 600.0;
    assert_eq!(send(5, 600, true, Order::Block { at }), "");
    assert_eq!(send(5, 600, false, Order::Block { at }), "block");
    assert_eq!(send(5, 600, false, Order::MoveTo { at }), "block");
    assert_eq!(send(6, 60, false, Order::MoveTo { at }), "block");
    assert_eq!(send(7, 600, false, Order::Patrol { points: vec![at, -at] }), "patrol");
}
