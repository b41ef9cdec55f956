//! Messages on air, and the link budget.

use dragnet::{JournalEntry, Overrides};
use dragnet_core::{SimWorld, Ticks};
use dragnet_map::{Blueprint, Mast, Terrain};
use dragnet_radio::{Message, OnAir, Payload, SendCommand};
use dragnet_signals::{Command, CommandId, Directive, Order};
use glam::Vec2;

use crate::support::{Rig, Shell, flat, scenario};

const PATROL: &str = r#"SpawnPatrol(name: "p", at: Xz(0, 200))"#;

fn about<'a>(rig: &'a Rig, kind: &str, message: &str) -> Vec<&'a JournalEntry> {
    rig.events(kind).into_iter().filter(|entry| entry.text("message") == Some(message)).collect()
}

fn ticks_of(rig: &Rig, kind: &str, message: &str) -> Vec<u64> {
    about(rig, kind, message).into_iter().map(JournalEntry::tick).collect()
}

fn order(rig: &mut Rig, id: u64) {
    let directive = Directive::Order(Order::Garrison { at: Vec2::new(500.0, 200.0) });
    let issued = rig.world().now();
    rig.world().act(SendCommand(Command {
        id: CommandId(id),
        to: "p".into(),
        issued,
        expires: issued + Ticks(1800),
        directive,
    }));
}

#[test]
fn hq_hears_of_a_group_only_after_its_status_has_been_3_s_on_air_and_then_every_30_s() {
    let mut rig = Rig::new();
    rig.act(PATROL).until_next("radio.sent");
    let (operator, world) = (rig.entity("p/operator"), rig.world());
    assert_eq!(
        world.each::<OnAir>().map(|(_, air)| air.carrier).collect::<Vec<_>>(),
        [world.id_of(operator)]
    );
    assert!(rig.ticks(179).sim.hq().units.is_empty());
    let unit = rig.ticks(1).sim.hq().units.remove(0);
    assert_eq!((unit.name.as_str(), unit.at, unit.strength, unit.age), ("p", [0.0, 200.0], 4, 3.0));
    assert_eq!(ticks_of(rig.seconds(60.0), "radio.sent", "status"), [8, 1808, 3608]);
}

#[test]
fn a_message_is_lost_if_anything_befalls_it_up_to_its_last_tick() {
    for (action, reason) in [
        (r#"Kill("p/operator")"#, "carrier_dead"),
        (r#"Capture("p/operator")"#, "carrier_captured"),
        ("Jam(true)", "jammed"),
    ] {
        let mut rig = Rig::new();
        rig.act(PATROL).until_next("radio.sent").ticks(179).act(action).ticks(1);
        assert_eq!(
            (rig.events("radio.lost")[0].text("reason"), rig.sim.hq().units.len()),
            (Some(reason), 0)
        );
    }
    let mut rig = Rig::new();
    rig.act(PATROL).seconds(1.0).act("Jam(true)").ticks(1).act("Jam(false)").seconds(35.0);
    assert_eq!((rig.count("radio.lost"), rig.count("radio.delivered")), (1, 1));
}

#[test]
fn nobody_inherits_a_patrols_radio_but_any_of_a_crew_can_carry() {
    let mut rig = Rig::new();
    rig.act(PATROL).act(r#"Kill("p/operator")"#).act(r#"SpawnEscapee(name: "e", at: Xz(0, 180))"#);
    order(rig.act(r#"Protect("e")"#), 1);
    rig.seconds(100.0);
    assert_eq!(
        (rig.count("person.seen"), rig.count("radio.sent"), rig.body("p").odometer),
        (1, 1, 0.0)
    );
    assert_eq!(rig.events("radio.lost")[0].text("reason"), Some("carrier_dead"));

    let mut rig = Rig::under_way();
    rig.act(r#"Kill("c/0/driver")"#).seconds(4.0);
    assert_eq!(about(&rig, "radio.delivered", "distress")[0].text("from"), Some("c/0"));
}

#[test]
fn orders_share_one_downlink_and_change_nothing_until_delivered() {
    let mut rig = Rig::new();
    rig.act(PATROL);
    (1..=3).for_each(|id| order(&mut rig, id));
    assert_eq!(rig.ticks(180).body("p").state, "standing");
    assert_eq!(rig.ticks(1).body("p").state, "walking");
    assert_eq!(ticks_of(rig.seconds(10.0), "radio.delivered", "garrison"), [181, 361, 541]);
}

#[test]
fn a_crews_sighting_carries_its_status() {
    let mut rig = Rig::under_way();
    rig.act(r#"SpawnEscapee(name: "e", at: Near(who: "c/0", ahead: 30, right: 10))"#)
        .until_next("person.seen");
    let (now, lead) = (Ticks(rig.sim.tick()), rig.body("c/0/driver").position[0]);
    let statuses: Vec<_> = (rig.world().each::<Message>())
        .filter_map(|(_, message)| {
            if let Payload::Up(report) = &message.payload {
                report.news.and(report.status.clone())
            } else {
                None
            }
        })
        .collect();
    assert!(
        statuses[0].time == now
            && statuses[0].strength == 2
            && (statuses[0].at.x - lead).abs() < 0.3
    );
}

#[test]
fn a_flood_of_sightings_is_bounded_and_starves_neither_statuses_nor_orders() {
    let mut rig = Rig::new();
    rig.act(r#"SpawnPatrol(name: "p", at: Xz(0, 200), stay: true)"#);
    (0..100).for_each(|number| {
        rig.act(&format!(r#"SpawnEscapee(name: "e{number}", at: Xz({}, 150))"#, number - 50));
        rig.act(&format!(r#"Protect("e{number}")"#));
    });
    for _ in 0..120 {
        assert!(rig.seconds(1.0).world().each::<Message>().count() <= 10);
    }
    order(&mut rig, 1);
    assert_eq!(ticks_of(rig.ticks(181), "radio.delivered", "garrison"), [7381]);
    let statuses = ticks_of(&rig, "radio.delivered", "status");
    assert!(statuses.len() >= 4 && statuses.windows(2).all(|pair| pair[1] - pair[0] <= 33 * 60));
    assert!(
        about(&rig, "radio.delivered", "sighting").len() > 30 && rig.count("radio.dropped") > 0
    );
}

#[test]
fn the_link_budget_closes_by_distance_terrain_and_masts() {
    let ridge = |at: Vec2| 10.0 + (300.0 - (at.x + 800.0).abs()).max(0.0);
    let mut setup = Rig::setup(
        Blueprint::new(Terrain::from_fn(Vec2::new(6000.0, 100.0), ridge)).build().into(),
    );
    setup.rules.radio.hq_antenna_height = 2.0;
    let reaches = |setup: &dragnet_sim::Setup| {
        [1990.0, 2010.0, -1500.0].map(|x| setup.coverage().reaches(Vec2::X * x, false))
    };
    assert_eq!(reaches(&setup), [true, false, false]);
    // A mast that cannot itself reach HQ is no help.
    setup.masts.push(Mast { at: Vec2::X * -2900.0, height: 5.0 });
    assert_eq!(reaches(&setup), [true, false, false]);
    setup.masts.extend([-800.0, 1000.0].map(|x| Mast { at: Vec2::X * x, height: 30.0 }));
    assert_eq!(reaches(&setup), [true; 3]);
    assert!(!setup.coverage().reaches(Vec2::ZERO, true));
}

#[test]
fn a_patrol_out_of_reach_is_never_heard() {
    let mut rig =
        Rig::with(flat(1000.0, 1000.0).build(), |rules, _| rules.radio.link_budget_db = 50.0);
    rig.act(PATROL).seconds(4.0);
    assert_eq!(rig.events("radio.lost")[0].text("reason"), Some("no_signal"));
}

#[test]
fn the_islands_places_are_in_reach_and_check_warns_of_one_that_is_not() {
    assert_eq!(dragnet::open_scenario("demo", &Overrides::default()).unwrap().warnings(), [""; 0]);
    let shell = Shell::new();
    shell.write("s.ron", scenario(r#"rules: (radio: (link_budget_db: 80)), places: {"far": Xz(1400, 0), "near": Xz(90, 0)}"#));
    let output = shell.run("check s.ron");
    assert!(
        output.status == 0
            && output.stderr.contains("\"far\" is out of HQ's radio reach")
            && !output.stderr.contains("near")
    );
}
