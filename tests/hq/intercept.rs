//! Where the `Intercept` strategy sends units.

use dragnet::Overrides;
use dragnet_hq::Hq;
use dragnet_hq::strategy::{Assignment, Decision, Knowledge, Purpose, Strategy, Why};
use dragnet_signals::{CrewOrder, Directive, Duty, News, Order, Status};
use dragnet_sim::{Engine, Setup, StrategyName};
use glam::Vec2;

use crate::support::{Desk, Rig, flat, river_with_a_bridge, straight_road, wood_in_the_east};

type Point = (f32, f32);

fn with_station(at: Point) -> impl FnOnce(&mut Setup) {
    move |setup| _ = setup.places.insert("radio_station".into(), at.into())
}

/// He was seen walking east to the origin, and lost 30 s before these patrols report.
fn lose_him(desk: &mut Desk, patrols: &[(&str, Point)]) {
    desk.sight((-20.0, 0.0)).ticks(599).sight((0.0, 0.0)).seconds(30.0);
    stand(desk, patrols, 5.0);
}

/// Patrols answer each order, and stay where they are.
fn stand(desk: &mut Desk, patrols: &[(&str, Point)], seconds: f64) {
    for _ in 0..seconds as u32 {
        patrols.iter().for_each(|&(name, at)| _ = desk.patrol(name, at));
        desk.ticks(60 - patrols.len() as u64);
    }
}

#[test]
fn a_patrol_that_is_ahead_of_him_goes_to_his_line_and_not_to_where_he_was() {
    let mut desk = Desk::intercepting(|_| {});
    lose_him(&mut desk, &[("p", (1200.0, 900.0))]);
    let (_, why, at) = desk.task("p").unwrap();
    assert!(why == "cut_off" && at.x > 400.0 && at.y.abs() < 250.0, "{why} at {at}");
}

#[test]
fn two_patrols_from_one_spot_do_not_cover_the_same_ground() {
    let mut desk = Desk::intercepting(with_station((3000.0, 0.0)));
    lose_him(&mut desk, &[("g", (3000.0, 0.0)), ("p", (1500.0, 0.0)), ("q", (1500.0, 0.0))]);
    assert!(desk.task("p").unwrap().2.distance(desk.task("q").unwrap().2) > 200.0);
}

#[test]
fn a_unit_keeps_its_task_while_nothing_new_is_known() {
    let mut rig = hunt_on_the_plain();
    rig.until_next("person.seen").seconds(30.0).act(r#"Teleport(who: "r", to: Xz(-2900, 2900))"#);
    let before = rig.seconds(30.0).count("hq.order");
    // It has planned ten times by then.
    let points = |rig: &Rig| {
        rig.events("hq.order")[before..]
            .iter()
            .map(|it| it.get("x").unwrap().to_string())
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert!(points(rig.seconds(200.0)).len() <= 3);
    assert!(rig.unit("far").is_tasked);
}

#[test]
fn the_only_bridge_on_his_way_is_blocked() {
    let mut desk = Desk::intercepting_on(river_with_a_bridge(), with_station((1800.0, 0.0)));
    for x in [-1900.0, -1860.0] {
        desk.ticks(599).sight_mounted((x, 0.0));
    }
    stand(desk.seconds(25.0), &[("g", (1800.0, 0.0)), ("p", (100.0, 150.0))], 5.0);
    let (order, _, at) = desk.task("p").unwrap();
    assert!(order == "block" && at.y.abs() < 10.0, "{order} at {at}");
}

#[test]
fn a_jeep_is_sent_along_the_road_to_where_a_patrol_could_not_get_in_time() {
    let goal_of = |has_vehicle: bool| {
        let mut desk = Desk::intercepting_on(river_with_a_bridge(), |_| {});
        desk.sight((-1500.0, 220.0)).ticks(599).sight((-1520.0, 220.0)).seconds(30.0);
        let at = Vec2::new(1900.0, 0.0);
        let status = Status { at, vehicle: has_vehicle.then_some(at), ..desk.patrol_status("u") };
        desk.tell("u", None, Some(status)).seconds(5.0).task("u").unwrap()
    };
    let (jeep, patrol) = (goal_of(true), goal_of(false));
    assert!(jeep.1 == "cut_off" && jeep.2.x < -1000.0, "{jeep:?}");
    assert_ne!(jeep, patrol);
}

#[test]
fn a_wood_is_combed_and_no_cell_is_searched_twice_for_one_report() {
    // HQ draws its plans at random, and combs in about half of such hunts.
    assert!((-100..-94).any(combs_and_searches_no_cell_twice));
}

fn combs_and_searches_no_cell_twice(start_x: i32) -> bool {
    let mut rig = Rig::on(wood_in_the_east());
    rig.act(&format!(r#"SpawnPatrol(name: "p", at: Xz({start_x}, 0), facing: 90)"#))
        .act(r#"SpawnPatrol(name: "q", at: Xz(-100, 300))"#);
    rig.act(r#"SpawnEscapee(name: "r", at: Xz(50, 0))"#).until_next("person.seen");
    rig.act(r#"Teleport(who: "r", to: Xz(-1900, 1900))"#).seconds(1200.0);
    let cell = |entry: &dragnet::JournalEntry| {
        ["x", "z"].map(|it| (entry.get(it).unwrap().as_f64().unwrap() / 500.0).floor())
    };
    let mut swept = Vec::new();
    for entry in rig.journal.iter().filter(|entry| entry.seconds() < 900.0) {
        if entry.kind() == "area.swept" {
            swept.push(cell(entry));
        } else if entry.kind() == "hq.order" && entry.text("order") == Some("search") {
            assert!(!swept.contains(&cell(entry)), "{entry:?}");
        }
    }
    assert!(!swept.is_empty());
    rig.events("hq.order").iter().any(|it| it.text("why") == Some("comb"))
}

#[test]
fn a_unit_that_can_reach_no_guess_sweeps_outward() {
    let mut desk = Desk::intercepting(|setup| {
        (setup.rules.field.patrol_speed, setup.rules.field.run_speed) = (0.2, 1.0)
    });
    stand(desk.sight((-3000.0, 0.0)).seconds(30.0), &[("p", (3000.0, 0.0))], 5.0);
    assert_eq!(desk.task("p").unwrap().1, "sweep");
}

#[test]
fn while_he_is_in_sight_the_nearest_pursues_and_finding_him_again_sends_nobody_home() {
    let patrols = [
        ("a", (300.0, 500.0)),
        ("b", (1500.0, 600.0)),
        ("c", (1500.0, -900.0)),
        ("d", (-1200.0, 0.0)),
    ];
    let mut desk = Desk::intercepting(|_| {});
    lose_him(&mut desk, &patrols);
    stand(&mut desk, &patrols, 120.0);
    for x in [300.0, 320.0, 340.0, 360.0] {
        stand(desk.sight((x, 0.0)), &patrols, 10.0);
        assert!(patrols.iter().all(|patrol| desk.task(patrol.0).is_some()));
    }
    let whys = patrols.map(|patrol| desk.task(patrol.0).unwrap().1);
    assert!(
        whys[..2] == ["in_sight", "cut_off"] && !whys[2..].contains(&"in_sight".to_owned()),
        "{whys:?}"
    );
    assert_eq!(desk.task("a").unwrap().0, "pursue");
}

#[test]
fn an_order_to_watch_is_renewed_every_90_s() {
    let mut desk = Desk::intercepting(|setup| setup.rules.search.combs = false);
    lose_him(&mut desk, &[("p", (2200.0, 0.0))]);
    for _ in 0..40 {
        let (_, _, post) = desk.task("p").unwrap();
        stand(&mut desk, &[("p", post.into())], 10.0);
    }
    let watches: Vec<_> =
        desk.commands.iter().filter(|it| it.directive.word() == "watch").collect();
    let renewal = watches.windows(2).find(|pair| pair[0].directive == pair[1].directive).unwrap();
    assert!((90.0..91.0).contains(&(renewal[1].issued - renewal[0].issued).seconds()));
}

#[test]
fn the_last_guard_stays_whatever_is_seen() {
    let mut desk = Desk::intercepting(with_station((0.0, 0.0)));
    for _ in 0..6 {
        stand(desk.sight((225.0, 0.0)), &[("g", (0.0, 0.0))], 10.0);
    }
    assert_eq!(desk.words(), ["garrison"]);
}

#[test]
fn a_guard_of_six_is_split_for_a_hunt_and_one_of_five_is_not() {
    for (strength, orders) in [(5, 1), (6, 2)] {
        let mut desk = Desk::intercepting(with_station((0.0, 0.0)));
        for second in 0..60 {
            desk.tell("g", None, Some(Status { strength, ..desk.patrol_status("g") })).ticks(59);
            if second == 30 {
                assert_eq!(desk.sight((225.0, 0.0)).words(), ["garrison"]);
            }
        }
        assert_eq!(desk.words(), ["garrison", "split"][..orders]);
    }
}

#[test]
fn a_party_that_is_split_off_hunts_and_goes_back_while_the_rest_stand_guard() {
    let mut setup = Rig::setup(flat(3000.0, 3000.0).build().into());
    with_station((0.0, 0.0))(&mut setup);
    setup.rules.belief.max_radius = 300.0;
    let mut rig = Rig::of(setup);
    rig.act(r#"SpawnPatrol(name: "g", at: Xz(0, 0), size: 8)"#).seconds(20.0);
    rig.act(r#"SpawnEscapee(name: "r", at: Xz(0, -225))"#).until_next("person.seen");
    rig.act(r#"Teleport(who: "r", to: Xz(1400, 1400))"#).seconds(150.0);
    assert_eq!([rig.unit("g").strength, rig.unit("g/party1").strength], [4, 4]);
    assert!(rig.distance("g", (0.0, 0.0)) < 30.0 && rig.distance("g/party1", (0.0, 0.0)) > 150.0);
    assert!(rig.seconds(700.0).distance("g/party1", (0.0, 0.0)) < 130.0);
    assert_eq!(rig.count("unit.split"), 1);
}

#[test]
fn a_unit_that_keeps_its_own_orders_at_an_objective_is_its_guard() {
    let mut desk = Desk::intercepting(with_station((0.0, 0.0)));
    let mut status = desk.patrol_status("g");
    if let Duty::Unit { has_standing_order, .. } = &mut status.duty {
        *has_standing_order = true;
    }
    stand(desk.tell("g", None, Some(status)).sight((200.0, 0.0)), &[("p", (600.0, 0.0))], 10.0);
    assert_eq!((desk.task("g"), desk.task("p").unwrap().1), (None, "in_sight".to_owned()));
}

#[test]
fn a_unit_is_looked_for_after_120_s_of_silence_where_the_radio_should_reach() {
    for (reach, is_sought) in [(250.0, true), (90.0, false)] {
        let mut desk = Desk::intercepting(|setup| setup.rules.radio.link_budget_db = reach);
        let others = [("near", (2000.0, 0.0)), ("far", (0.0, 0.0))];
        stand(desk.patrol("lost", (3000.0, 0.0)), &others, 120.0);
        assert!(desk.commands.is_empty());
        stand(&mut desk, &others, 2.0);
        let sought = ("search".to_owned(), "silent_unit".to_owned(), Vec2::new(3000.0, 0.0));
        assert_eq!((desk.task("near"), desk.task("far")), (is_sought.then_some(sought), None));
        assert!(desk.view().beliefs.is_empty());
        stand(desk.patrol("lost", (3000.0, 0.0)), &others, 2.0);
        assert_eq!(desk.task("near"), None);
    }
}

#[test]
fn a_vehicle_that_may_have_driven_out_of_reach_is_not_looked_for() {
    // On this plain the radio reaches 1,050 m from HQ.
    let cases = [
        (CrewOrder::Moving, 400.0, true),
        (CrewOrder::Moving, 850.0, false),
        (CrewOrder::Finished, 850.0, true),
    ];
    for (order, x, is_sought) in cases {
        let mut desk = Desk::intercepting_on(straight_road(), |setup| {
            (setup.rules.radio.link_budget_db, setup.rules.radio.hq_antenna_height) = (108.8, 2.0);
        });
        let status = Status { at: Vec2::X * x, ..desk.crew_status(order) };
        stand(desk.tell("c/0", None, Some(status)), &[("p", (0.0, 0.0))], 125.0);
        assert_eq!(desk.task("p").is_some(), is_sought, "{order:?} at {x}");
    }
}

#[test]
fn a_silent_unit_is_looked_for_once() {
    let mut desk = Desk::intercepting(|_| {});
    stand(desk.patrol("lost", (900.0, 0.0)), &[("p", (0.0, 0.0))], 130.0);
    stand(desk.sweep("p"), &[("p", (500.0, 0.0))], 300.0);
    assert_eq!(desk.words(), ["search"]);
}

fn stop(desk: &mut Desk, at: Point) -> Vec<bool> {
    desk.tell("eyes", Some(News::Stopped(desk.observe(at))), None);
    desk.view().beliefs.iter().map(|belief| belief.is_actionable).collect()
}

#[test]
fn a_belief_is_closed_once_as_many_are_stopped_as_were_seen() {
    let mut desk = Desk::intercepting(|_| {});
    let seen = desk.observe((0.0, 0.0));
    desk.tell("eyes", Some(News::Sighting { id: 1, seen, is_mounted: false, heads: 2 }), None);
    assert_eq!(stop(&mut desk, (2000.0, 0.0)), [true]);
    assert_eq!(stop(&mut desk, (5.0, 0.0)), [true]);
    // Another group tells of the same man.
    assert_eq!(stop(&mut desk, (5.0, 0.0)), [true]);
    assert_eq!(stop(&mut desk, (7.0, 0.0)), [false]);
    assert_eq!(desk.kinds(), ["belief.new", "belief.superseded", "belief.closed"]);
    assert!(desk.ticks(1).view().heat.is_empty());
    assert!(
        desk.sight((10.0, 0.0))
            .view()
            .beliefs
            .iter()
            .all(|it| it.is_actionable && it.velocity.is_none())
    );
}

#[test]
fn a_patrol_reports_a_man_whom_it_sees_dead_or_taken_and_counts_those_whom_it_saw() {
    for (fate, is_alone, is_closed) in
        [("Kill", true, true), ("Capture", true, true), ("Kill", false, false)]
    {
        let mut rig = Rig::new();
        rig.act(r#"SpawnPatrol(name: "p", at: Xz(0, -100), stay: true)"#)
            .act(r#"SpawnEscapee(name: "r", at: Xz(0, -350))"#);
        if !is_alone {
            rig.act(r#"SpawnEscapee(name: "s", at: Xz(10, -350))"#);
        }
        rig.until_next("belief.new").act(&format!(r#"{fate}("r")"#));
        _ = rig.attempt(r#"Teleport(who: "s", to: Xz(1400, 500))"#);
        assert_eq!(rig.seconds(15.0).sim.hq().beliefs[0].is_actionable, !is_closed, "{fate}");
    }
}

fn hunt_on_the_plain() -> Rig {
    let mut rig = Rig::on(flat(6000.0, 6000.0).build());
    rig.act(r#"SpawnPatrol(name: "eye", at: Xz(0, 200), size: 1, stay: true)"#);
    rig.act(r#"SpawnPatrol(name: "far", at: Xz(1600, 900))"#);
    rig.act(r#"SpawnEscapee(name: "r", at: Xz(-50, 0))"#)
        .act(r#"Protect("r")"#)
        .act(r#"Walk(who: "r", to: Xz(2900, 0))"#);
    rig
}

#[test]
fn a_plan_in_the_making_goes_on_the_same_after_a_save() {
    let (mut plain, mut reloaded) = (hunt_on_the_plain(), hunt_on_the_plain());
    plain.until_next("hq.order").seconds(2.0);
    reloaded.until_next("belief.new");
    while reloaded.count("hq.order") == 0 {
        reloaded.ticks(1).sim.reload().unwrap();
    }
    assert_eq!(reloaded.seconds(2.0).sim.state_hash(), plain.sim.state_hash());
    assert_eq!(plain.events("hq.order")[0].text("why"), Some("cut_off"));
}

#[test]
fn a_strategy_from_outside_is_given_hqs_knowledge_and_its_orders_go_out() {
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Mirror;
    impl Strategy for Mirror {
        const NAME: &'static str = "mirror";

        fn plan(&mut self, knowledge: &Knowledge) -> Vec<Decision> {
            let pairs = knowledge.available_units().zip(&knowledge.known_beliefs);
            let assign = pairs.map(|(unit, known)| {
                let (order, purpose) =
                    (Order::MoveTo { at: -known.belief.seen.at }, Purpose::Belief(known.id));
                Decision::assign(
                    unit.name,
                    Assignment { order, purpose, why: Why::CutOff, report: None },
                )
            });
            assign.collect()
        }
    }
    let mut desk = Desk::new();
    desk.hq = Hq::with_strategy(1, Rig::setup(wood_in_the_east()).briefing(), Mirror);
    stand(desk.sight((10.0, 20.0)), &[("p", (0.0, 0.0))], 30.0);
    let given: Vec<_> = desk.commands.iter().map(|it| it.directive.clone()).collect();
    assert_eq!(given, [Directive::Order(Order::MoveTo { at: Vec2::new(-10.0, -20.0) })]);
}

#[test]
fn the_strategy_follows_the_files_version_unless_the_rules_name_one() {
    let strategy = |version: u8, rules: &str, overrides: Overrides| {
        let text = format!(
            r#"Scenario(version: {version}, name: "s", map: "proving-ground", time_limit: 1, rules: ({rules}), script: [])"#
        );
        dragnet::parse_scenario(&text, &overrides).map(|it| it.setup().rules.search.strategy)
    };
    let plain = Overrides::default;
    assert_eq!(strategy(1, "", plain()).unwrap(), StrategyName::Outward);
    assert_eq!(strategy(2, "", plain()).unwrap(), StrategyName::Intercept);
    assert_eq!(
        strategy(1, "search: (strategy: Intercept)", plain()).unwrap(),
        StrategyName::Intercept
    );
    assert_eq!(
        strategy(2, "", plain().set("rules.search.strategy=Outward")).unwrap(),
        StrategyName::Outward
    );
    let fault = strategy(2, "search: (strategy: Inward)", plain()).unwrap_err().to_string();
    assert!(fault.ends_with("rules.search.strategy: expected Intercept or Outward"), "{fault}");
}

#[test]
fn a_unit_at_the_objective_relieves_a_guard_that_is_still_far_off() {
    let mut desk = Desk::intercepting(with_station((0.0, 0.0)));
    stand(&mut desk, &[("far", (3000.0, 0.0))], 5.0);
    stand(&mut desk, &[("far", (3000.0, 0.0)), ("nearer", (2000.0, 0.0))], 5.0);
    assert!(desk.task("far").is_some() && desk.task("nearer").is_none());
    stand(&mut desk, &[("far", (3000.0, 0.0)), ("there", (50.0, 0.0))], 5.0);
    assert!(desk.task("far").is_none() && desk.task("there").is_some());
}

#[test]
fn a_guard_that_is_down_to_one_man_is_reinforced() {
    for (strength, is_reinforced) in [(2, false), (1, true)] {
        let mut desk = Desk::intercepting(with_station((0.0, 0.0)));
        desk.tell("g", None, Some(Status { strength, ..desk.patrol_status("g") }));
        stand(&mut desk, &[("p", (900.0, 0.0))], 3.0);
        assert_eq!((desk.task("g").is_some(), desk.task("p").is_some()), (true, is_reinforced));
    }
}

#[test]
fn a_silent_guard_is_replaced_unless_its_objective_is_out_of_the_radios_reach() {
    for (reach, is_replaced) in [(250.0, true), (90.0, false)] {
        let mut desk = Desk::intercepting(|setup| {
            with_station((3500.0, 0.0))(setup);
            setup.rules.radio.link_budget_db = reach;
        });
        stand(desk.patrol("g", (3000.0, 0.0)), &[("p", (0.0, 0.0))], 130.0);
        assert_eq!(desk.task("p").is_some(), is_replaced);
    }
}

#[test]
fn the_helipads_guard_is_lent_to_the_hunt_only_until_he_is_reported_at_the_radio_station() {
    let mut desk = Desk::intercepting(|setup| {
        setup
            .places
            .extend([("radio_station".into(), Vec2::X * 1500.0), ("helipad".into(), Vec2::ZERO)]);
    });
    let guards = [("g", (1500.0, 0.0)), ("h", (0.0, 0.0))];
    stand(desk.sight((500.0, 0.0)), &guards, 10.0);
    assert_ne!(desk.task("h").unwrap().1, "guard");
    stand(desk.sight((1400.0, 0.0)), &guards, 3.0);
    assert_eq!(desk.task("h").unwrap().1, "guard");
}

#[test]
fn a_guard_that_stays_whole_is_told_to_split_only_twice() {
    let mut desk = Desk::intercepting(with_station((0.0, 0.0)));
    desk.sight((900.0, 0.0));
    for _ in 0..60 {
        desk.tell("g", None, Some(Status { strength: 8, ..desk.patrol_status("g") })).seconds(10.0);
    }
    assert_eq!(desk.words(), ["garrison", "split", "split"]);
}

#[test]
fn a_second_man_is_remembered_when_the_first_is_found_alone() {
    let mut desk = Desk::intercepting(|_| {});
    let seen = desk.observe((0.0, 0.0));
    desk.tell("eyes", Some(News::Sighting { id: 1, seen, is_mounted: false, heads: 2 }), None);
    assert_eq!(stop(desk.seconds(60.0).sight((50.0, 0.0)), (50.0, 0.0)), [true]);
}

#[test]
fn a_dead_man_whom_hq_knew_of_ends_no_later_hunt() {
    let mut desk = Desk::intercepting(|_| {});
    assert!(stop(&mut desk, (50.0, 0.0)).is_empty());
    assert_eq!(stop(desk.sight((0.0, 0.0)).seconds(60.0), (50.0, 0.0)), [true]);
}
