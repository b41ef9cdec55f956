//! What a vehicle does with a delivered hold or resume.

use dragnet::{OrderState, Reason};
use dragnet_convoy::ConvoyCrews;
use dragnet_convoy::Pool;
use dragnet_core::WithParams;
use dragnet_core::{SimWorld, Ticks};
use dragnet_forces::{Fault, find_group};
use dragnet_signals::{Command, CommandId, CrewAddress, CrewOrder, Directive, Duty, Evidence};
use dragnet_sim::obey;
use proptest::prelude::*;

use crate::support::{DISPATCH, Desk, Rig, seeded, straight_road};

/// The real radio is jammed, so only what a test hands over arrives.
fn cut_off() -> Rig {
    let mut rig = Rig::new();
    rig.act("Jam(true)")
        .act(r#"Dispatch(source: "c", from: Xz(-1000, 0), to: Xz(1300, 0))"#)
        .seconds(65.0);
    rig
}

fn evidence(rig: &Rig, age: u64) -> Evidence {
    Evidence { time: Ticks(rig.sim.tick() - age), sighting: age }
}

fn command(rig: &Rig, id: u64, word: &str, on: Evidence) -> Command {
    let (crew, issued) = (CrewAddress { source: "c".into(), index: 1 }, Ticks(rig.sim.tick()));
    let directive = if word == "hold" {
        Directive::Hold { crew, on, near: None }
    } else {
        Directive::Resume { crew, on }
    };
    Command {
        id: CommandId(id),
        to: "c/1".into(),
        issued,
        expires: issued + Ticks(1800),
        directive,
    }
}

fn hand_over(rig: &mut Rig, command: &Command) -> Result<(), Reason> {
    let group = find_group(rig.world(), "c/1").unwrap();
    let outcome = obey(rig.world(), group, command);
    rig.ticks(1);
    outcome
}

fn give(rig: &mut Rig, id: u64, word: &str, on: Evidence) -> Result<(), Reason> {
    hand_over(rig, &command(rig, id, word, on))
}

fn held() -> (Rig, Evidence) {
    let mut rig = cut_off();
    let on = evidence(&rig, 0);
    give(&mut rig, 5, "hold", on).unwrap();
    (rig, on)
}

#[test]
fn a_hold_stops_one_vehicle_and_a_resume_sends_it_on_from_its_kept_index() {
    let (mut rig, on) = held();
    let (index, before) =
        (rig.convoy().vehicles[1].route_index, (rig.sim.ledger(), rig.body("c/1").items));
    assert_eq!(rig.orders()[..3], [OrderState::Moving, OrderState::Held, OrderState::Moving]);
    rig.seconds(30.0);
    assert_eq!(
        ["c/1", "c/2"].map(|name| (rig.body(name).speed < 0.01, rig.body(name).state)),
        [(true, "held".into()), (true, "keeping distance".into())]
    );
    // No time-out resumes it, and the clocks of those who wait on it stand still.
    assert_eq!(
        (rig.seconds(1300.0).orders()[1], rig.count("vehicle.released")),
        (OrderState::Held, 0)
    );
    give(&mut rig, 6, "resume", on).unwrap();
    assert_eq!(rig.events("vehicle.resumed")[0].get("index").unwrap(), index);
    rig.until_next("convoy.ended");
    assert_eq!(
        (
            rig.count("vehicle.arrived"),
            rig.count("waypoint.reached"),
            rig.count("vehicle.collided")
        ),
        (6, 30, 0)
    );
    assert_eq!((rig.sim.ledger(), rig.body("c/1").items), before);
}

#[test]
fn a_resume_starts_a_new_leg_clock() {
    let mut rig = Rig::with(straight_road(), |rules, _| rules.convoy.leg_deadline.0 = 100.0);
    rig.act("Jam(true)")
        .act(DISPATCH)
        .until_next("convoy.ready")
        .act(r#"Immobilise("c/1")"#)
        .seconds(90.0);
    let on = evidence(&rig, 0);
    give(&mut rig, 1, "hold", on).and_then(|()| give(&mut rig, 2, "resume", on)).unwrap();
    assert_eq!(rig.ticks(5998).orders()[1], OrderState::Moving);
    assert_eq!(rig.ticks(1).orders()[1], OrderState::Released(Reason::LegTimeout));
}

#[test]
fn a_hold_passes_on_a_sighting_of_60_s_and_not_one_tick_older() {
    let mut rig = cut_off();
    for (id, age, outcome) in [(1, 3601, Err(Reason::StaleEvidence)), (2, 3600, Ok(()))] {
        let on = evidence(&rig, age);
        assert_eq!(give(&mut rig, id, "hold", on), outcome);
    }
}

#[test]
fn the_order_survives_a_command_that_is_for_another_seen_before_or_expired() {
    let (mut rig, on) = held();
    let resume = command(&rig, 6, "resume", on);
    let for_crew = |source: &str, index| Directive::Resume {
        crew: CrewAddress { source: source.into(), index },
        on,
    };
    let wrong = [
        (Command { to: "c/2".into(), ..resume.clone() }, Reason::Misaddressed),
        (Command { directive: for_crew("d", 1), ..resume.clone() }, Reason::Misaddressed),
        (Command { directive: for_crew("c", 2), ..resume.clone() }, Reason::Misaddressed),
        (Command { id: CommandId(5), ..resume.clone() }, Reason::Repeated),
        (Command { id: CommandId(4), ..resume.clone() }, Reason::Repeated),
        (Command { expires: Ticks(rig.sim.tick() + 4), ..resume.clone() }, Reason::Expired),
    ];
    for (command, reason) in wrong {
        assert_eq!(
            (hand_over(&mut rig, &command), rig.orders()[1]),
            (Err(reason), OrderState::Held)
        );
    }
    let expires = Ticks(rig.sim.tick());
    assert_eq!(hand_over(&mut rig, &Command { expires, ..resume }), Ok(()));
}

#[test]
fn the_executor_requires_a_spent_receipt_and_the_original_crew() {
    let mut rig = cut_off();
    let (hold, group) =
        (command(&rig, 1, "hold", evidence(&rig, 0)), find_group(rig.world(), "c/1").unwrap());
    let pool = std::mem::take(&mut *rig.world().resource_mut::<Pool>());
    assert_eq!(obey(rig.world(), group, &hold), Err(Reason::BadReceipt));
    rig.world().insert_resource(pool);
    rig.act(r#"Regroup(who: "c/2/infantry1", group: "c/1")"#);
    assert_eq!(
        hand_over(&mut rig, &Command { id: CommandId(2), ..hold }),
        Err(Reason::CrewRegrouped)
    );
}

#[test]
fn a_later_hold_only_changes_the_sighting_and_a_resume_must_name_it() {
    let (mut rig, first) = held();
    let second = Evidence { sighting: 7, ..evidence(&rig, 0) };
    give(&mut rig, 6, "hold", second).unwrap();
    let group = find_group(rig.world(), "c/1").unwrap();
    assert!(
        matches!(rig.world().view::<ConvoyCrews, _>(|crews| crews.status_of(group)).unwrap().duty, Duty::Crew { order: CrewOrder::Held(on), .. } if on == second)
    );
    for (id, on) in [
        (7, first),
        (8, Evidence { sighting: 8, ..second }),
        (9, Evidence { time: first.time, ..second }),
    ] {
        assert_eq!(give(&mut rig, id, "resume", on), Err(Reason::WrongEvidence));
    }
    assert_eq!((give(&mut rig, 10, "resume", second), rig.count("vehicle.held")), (Ok(()), 1));
}

#[test]
fn a_resume_whose_waypoint_fails_spends_its_id_and_releases_the_order() {
    let (mut rig, on) = held();
    give(rig.inject(Fault::Waypoint, "c/1"), 6, "resume", on).unwrap();
    assert_eq!(
        (rig.orders()[1], rig.count("vehicle.resumed")),
        (OrderState::Released(Reason::WaypointFailed), 0)
    );
    assert_eq!(
        [6, 7].map(|id| give(&mut rig, id, "resume", on)),
        [Err(Reason::Repeated), Err(Reason::Unable)]
    );
}

/// The real HQ and the real convoy, with a channel between them that misbehaves.
struct Exchange {
    rig: Rig,
    desk: Desk,
    /// Each with the tick that it arrives on.
    flying: Vec<(u64, Command)>,
}

impl Exchange {
    /// `fate` gives the delays of a command's copies: none if it is dropped.
    fn second(&mut self, sighting: bool, mut fate: impl FnMut() -> Vec<u64>) {
        let groups: Vec<_> = (0..6)
            .map(|index| find_group(self.rig.world(), &format!("c/{index}")).unwrap())
            .collect();
        let statuses = groups.iter().enumerate().filter_map(|(index, &group)| {
            Some((index, self.rig.world().view::<ConvoyCrews, _>(|crews| crews.status_of(group))?))
        });
        let mut reports: Vec<_> = statuses
            .collect::<Vec<_>>()
            .into_iter()
            .map(|(index, status)| self.desk.report(&format!("c/{index}"), None, Some(status)))
            .collect();
        let [x, _, z] = self.rig.body("c/2").position;
        reports.extend(sighting.then(|| {
            self.desk.report("eyes", self.desk.sighting(self.desk.observe((x, z)), false), None)
        }));
        for _ in 0..60 {
            let (before, now) = (self.rig.orders(), self.rig.ticks(1).world().now());
            assert_eq!(
                which_are_held(&before),
                which_are_held(&self.rig.orders()),
                "an order changed with no command"
            );
            for command in
                std::mem::take(&mut self.desk.step(&std::mem::take(&mut reports)).commands)
            {
                self.flying
                    .extend(fate().into_iter().map(|delay| (now.0 + delay, command.clone())));
            }
            for (_, command) in
                self.flying.extract_if(.., |flight| flight.0 <= now.0).collect::<Vec<_>>()
            {
                self.deliver(&command, now);
            }
        }
    }

    fn deliver(&mut self, command: &Command, now: Ticks) {
        let group = find_group(self.rig.world(), &command.to).unwrap();
        let held_on = |rig: &mut Rig| match rig
            .world()
            .view::<ConvoyCrews, _>(|crews| crews.status_of(group))
            .unwrap()
            .duty
        {
            Duty::Crew { order: CrewOrder::Held(on), .. } => Some(on),
            _ => None,
        };
        let before = held_on(&mut self.rig);
        if self.desk.hq.still_wants(command) {
            obey(self.rig.world(), group, command).ok();
        }
        if let (Some(evidence), None) = (before, held_on(&mut self.rig)) {
            let newest_sighting =
                self.desk.view().beliefs.iter().map(|belief| belief.age).fold(f64::MAX, f64::min);
            let is_latest = self
                .desk
                .journal
                .iter()
                .rfind(|entry| entry.text("to") == Some(&command.to))
                .unwrap()
                .get("command")
                .unwrap()
                == command.id.0;
            assert!(matches!(command.directive, Directive::Resume { on, .. } if on == evidence));
            assert!(is_latest && now <= command.expires && now - evidence.time >= Ticks(3600));
            assert!(
                newest_sighting >= 60.0
                    || (self.rig.body(&command.to).position[0] - self.rig.body("c/2").position[0])
                        .abs()
                        > 200.0
            );
        }
    }
}

fn which_are_held(orders: &[OrderState]) -> Vec<bool> {
    orders.iter().map(|&order| order == OrderState::Held).collect()
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn only_a_valid_resume_moves_a_held_vehicle_and_a_clean_radio_frees_them_all(
        sightings in proptest::collection::btree_set(10..200_u32, 1..5),
        fates in proptest::collection::vec(proptest::collection::vec(prop_oneof![180..600_u64, 180..3000_u64], 0..3), 64),
    ) {
        let mut rig = Rig::new();
        rig.act("Jam(true)").act(r#"Dispatch(source: "c", from: Xz(-1300, 0), to: Xz(1300, 0))"#);
        let mut exchange = Exchange { desk: Desk::of(&Rig::setup(straight_road())), rig, flying: Vec::new() };
        let mut fates = fates.into_iter().cycle();
        for second in 0..280 {
            let before = exchange.rig.sim.bodies();
            exchange.second(second == 9 || sightings.contains(&second), || fates.next().unwrap());
            for (was, is) in before.iter().zip(exchange.rig.sim.bodies()).filter(|(was, is)| was.state == "held" && is.state == "held") {
                prop_assert!(is.speed <= was.speed.max(dragnet_physics::REST_SPEED), "{} sped up while held", is.name);
            }
        }
        prop_assert!(exchange.rig.count("vehicle.held") > 0);
        (0..20).for_each(|_| exchange.second(false, || vec![180]));
        prop_assert!(!exchange.rig.orders().contains(&OrderState::Held));
        prop_assert_eq!((exchange.rig.count("vehicle.collided"), exchange.rig.count("vehicle.released")), (0, 0));
    }
}
