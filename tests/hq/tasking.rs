//! Where the `Outward` strategy sends patrols.

use dragnet_core::Ticks;
use dragnet_map::{Blueprint, Terrain};
use dragnet_signals::{CommandId, News, Status, Sweep};
use dragnet_sim::{Setup, StrategyName};
use glam::Vec2;

use crate::support::{Desk, Rig, flat};

fn sent(desk: &Desk, name: &str) -> (&'static str, [f32; 2]) {
    let directive = &desk.last_to(name).unwrap().directive;
    (directive.word(), directive.position().unwrap().into())
}

fn add_objectives(setup: &mut Setup) {
    let places = [("radio_station", Vec2::X * 3000.0), ("helipad", Vec2::X * -3000.0)];
    setup.places.extend(places.map(|(name, at)| (name.to_owned(), at)));
    // So that the ranking alone decides.
    (setup.rules.search.quiet_guards, setup.rules.search.max_guards) = (5, 5);
}

fn outward(mut setup: Setup) -> Setup {
    setup.rules.search.strategy = StrategyName::Outward;
    setup
}

fn with_objectives() -> Desk {
    Desk::with(add_objectives)
}

#[test]
fn a_search_starts_at_the_belief_and_works_outward() {
    let mut desk = Desk::new();
    desk.sight((100.0, 210.0)).seconds(600.0);
    let mut points = Vec::new();
    for _ in 0..5 {
        points.push(sent(desk.patrol("p", (0.0, 0.0)).seconds(1.0), "p").1);
        desk.sweep("p");
    }
    assert_eq!(
        points,
        [[100.0, 210.0], [-250.0, 250.0], [250.0, -250.0], [250.0, 750.0], [-250.0, -250.0]]
    );
    assert_eq!(desk.view().swept.iter().filter(|cell| cell.by == "p").count(), 5);
}

#[test]
fn only_unassigned_land_cells_that_touch_the_circle_are_searched() {
    let coast =
        Blueprint::new(Terrain::from_fn(Vec2::splat(2000.0), |at| at.x * 0.1 - 0.5)).build();
    let mut desk = Desk::of(&outward(Rig::setup(coast.into())));
    desk.patrol("p", (0.0, 0.0))
        .patrol("q", (900.0, 0.0))
        .sight((100.0, 300.0))
        .seconds(1.0)
        .sweep("p");
    // The circle gets to the sea at 62 s, and to the next land cell at 146 s.
    for _ in 0..143 {
        desk.patrol("p", (0.0, 0.0)).patrol("q", (900.0, 0.0)).ticks(58);
    }
    assert_eq!(desk.commands.len(), 1);
    desk.seconds(3.0);
    assert_eq!((sent(&desk, "p"), desk.commands.len()), (("search", [250.0, 750.0]), 2));
}

#[test]
fn a_cell_is_swept_for_900_s_and_a_new_belief_in_it_is_still_checked() {
    let mut desk = Desk::new();
    desk.patrol("p", (0.0, 0.0)).sight((250.0, 250.0)).seconds(1.0).sweep("p");
    desk.ticks(59).patrol("p", (0.0, 0.0)).sight((50.0, 50.0)).seconds(1.0);
    assert_eq!(sent(&desk, "p"), ("search", [50.0, 50.0]));
    assert_eq!(desk.ticks(54_000 - 122).view().swept.len(), 1);
    assert_eq!(desk.ticks(1).view().swept.len(), 0);
}

#[test]
fn objectives_draw_garrisons_unseen_the_radio_first_and_beliefs_add_to_their_threat() {
    let mut desk = with_objectives();
    assert_eq!(sent(desk.patrol("p", (0.0, 0.0)).seconds(1.0), "p"), ("garrison", [3000.0, 0.0]));
    assert_eq!(sent(desk.patrol("q", (0.0, 0.0)).seconds(1.0), "q"), ("garrison", [-3000.0, 0.0]));
    let threats = |desk: &Desk| {
        desk.view().objectives.iter().map(|objective| objective.threat).collect::<Vec<_>>()
    };
    assert_eq!(threats(&desk), [0.3, 0.2]);
    assert_eq!(threats(desk.sight((-2225.0, 0.0))), [0.3, 0.7]);
}

#[test]
fn the_nearest_patrol_is_sent_and_ten_quiet_minutes_leave_it_searching() {
    let mut desk = with_objectives();
    desk.sight((2900.0, 100.0));
    for _ in 0..20 {
        desk.patrol("near", (2800.0, 0.0)).patrol("far", (-2000.0, 0.0)).seconds(30.0);
    }
    assert_eq!(
        (sent(&desk, "near").0, desk.view().beliefs[0].searchers[0].as_str()),
        ("search", "near")
    );
    assert_eq!(
        desk.commands.iter().find(|command| command.to == "far").unwrap().directive.word(),
        "garrison"
    );
}

#[test]
fn an_order_is_repeated_to_a_silent_patrol_and_in_time_given_to_another() {
    let mut desk = Desk::new();
    desk.ticks(59).patrol("dead", (250.0, 250.0)).sight((250.0, 250.0));
    for _ in 0..120 {
        desk.patrol("other", (3000.0, 0.0)).ticks(59);
    }
    assert!(desk.commands.len() == 12 && desk.commands.iter().all(|command| command.to == "dead"));
    assert_eq!(sent(desk.seconds(1.0), "other"), ("search", [250.0, 250.0]));
}

#[test]
fn a_far_off_sighting_takes_one_patrol_and_leaves_the_other_garrisons_alone() {
    let mut desk = with_objectives();
    let posts = [("p", (3000.0, 0.0)), ("q", (-3000.0, 0.0)), ("r", (0.0, 500.0))];
    for second in 0..600 {
        if second == 10 {
            desk.sight((0.0, 3500.0));
        }
        posts.iter().fold(&mut desk, |desk, (name, at)| desk.patrol(name, *at)).ticks(57);
    }
    assert_eq!(
        (desk.words(), desk.commands[3].to.as_str()),
        (vec!["garrison", "garrison", "garrison", "search"], "r")
    );
}

/// Every point that one patrol is sent to for a belief that does not grow, to the metre.
fn searched(mut setup: Setup, at: (f32, f32), radius: f32) -> Vec<[f32; 2]> {
    (setup.rules.belief.min_radius, setup.rules.belief.growth) = (radius, 0.0);
    let (mut desk, mut points) = (Desk::of(&outward(setup)), Vec::new());
    desk.sight(at);
    while desk.patrol("p", at).seconds(1.0).commands.len() > points.len() && points.len() < 20 {
        points.push(sent(&desk, "p").1.map(f32::round));
        desk.sweep("p");
    }
    points
}

#[test]
fn a_cell_is_searched_once_the_circle_touches_it_and_no_sooner() {
    let setup = Rig::setup(flat(3000.0, 3000.0).build().into());
    let cells = |radius| searched(setup.clone(), (-400.0, 210.0), radius).len();
    assert_eq!(
        [99.9, 100.0, 210.0, 232.0, 233.0, 290.0, 307.0, 400.0].map(cells),
        [1, 2, 3, 3, 4, 5, 6, 7]
    );
}

#[test]
fn a_cell_on_the_coast_is_searched_at_its_dry_point_nearest_the_middle() {
    let corner = |at: Vec2| if at.x > 400.0 && at.y < 170.0 { 5.0 } else { -5.0 };
    let setup =
        Rig::setup(Blueprint::new(Terrain::from_fn(Vec2::splat(2000.0), corner)).build().into());
    assert_eq!(
        searched(setup, (600.0, 100.0), 100.0),
        [[600.0, 100.0], [417.0, 139.0], [750.0, -250.0]]
    );
}

#[test]
fn a_cell_remembers_its_newest_sweep_whichever_is_reported_last() {
    let mut desk = Desk::new();
    let mut sweeper = |name: &str, time: u64| {
        let sweep =
            Sweep { command: CommandId(1), at: Vec2::ONE, time: Ticks(time), was_reached: true };
        desk.ticks(10).tell(name, Some(News::Swept(sweep)), None).view().swept[0].by.clone()
    };
    assert_eq!([sweeper("p", 5), sweeper("q", 9), sweeper("r", 7)], ["p", "q", "q"]);
}

const RADIO: (&str, [f32; 2]) = ("garrison", [3000.0, 0.0]);
const HELIPAD: (&str, [f32; 2]) = ("garrison", [-3000.0, 0.0]);
const FIVE: [&str; 5] = ["p", "q", "r", "s", "t"];

/// Five patrols at the origin answer, and HQ plans once.
fn plan_for_five(desk: &mut Desk) -> &mut Desk {
    FIVE.iter().fold(desk, |desk, name| desk.patrol(name, (0.0, 0.0))).seconds(1.0)
}

#[test]
fn each_further_patrol_at_an_objective_is_worth_less_by_the_square_of_its_rank() {
    let first_at_helipad = |threat| {
        let mut desk = Desk::with(|setup| {
            add_objectives(setup);
            setup.rules.search.helipad_threat = threat;
        });
        plan_for_five(&mut desk);
        FIVE.iter().position(|name| sent(&desk, name) == HELIPAD)
    };
    // The radio station's second post is worth 0.3 / 4, and its third 0.3 / 9.
    assert_eq!([0.076, 0.074, 0.034, 0.033].map(first_at_helipad), [1, 2, 2, 3].map(Some));
}

#[test]
fn a_post_is_worth_half_at_1_km_and_two_and_a_half_times_to_the_patrol_that_has_it() {
    let goes = |xs: &[f32]| {
        let mut desk = with_objectives();
        xs.iter().fold(&mut desk, |desk, &x| desk.patrol("p", (x, 0.0)).seconds(1.0));
        sent(&desk, "p")
    };
    assert_eq!([goes(&[-790.0]), goes(&[-810.0])], [RADIO, HELIPAD]);
    assert_eq!([goes(&[0.0, -2300.0]), goes(&[0.0, -2330.0])], [RADIO, HELIPAD]);
}

#[test]
fn a_patrol_that_finds_no_way_to_its_objective_is_sent_to_the_other_and_sweeps_nothing() {
    let mut desk = with_objectives();
    desk.patrol("p", (0.0, 0.0)).seconds(1.0).sweep("p").seconds(1.0);
    assert_eq!((sent(&desk, "p"), desk.view().swept.len()), (HELIPAD, 0));
}

#[test]
fn four_patrols_at_most_search_one_belief_each_in_a_cell_of_its_own() {
    let mut desk = Desk::new();
    plan_for_five(plan_for_five(desk.sight((100.0, 210.0)).seconds(600.0)));
    let points: Vec<_> = FIVE[..4].iter().map(|name| sent(&desk, name).1).collect();
    assert_eq!(points, [[100.0, 210.0], [-250.0, 250.0], [250.0, -250.0], [250.0, 750.0]]);
    assert_eq!(desk.commands.len(), 4);
}

#[test]
fn a_beliefs_further_patrols_are_worth_its_confidence_over_their_rank() {
    let searchers = |threat| {
        let mut desk = Desk::with(|setup| {
            setup.places.insert("helipad".to_owned(), Vec2::X * -3000.0);
            setup.rules.search.quiet_guards = 5;
            (setup.rules.search.helipad_threat, setup.rules.belief.min_radius) = (threat, 600.0);
        });
        FIVE[..4].iter().fold(desk.find_body((3000.0, 0.0)), |desk, p| desk.patrol(p, (0.0, 0.0)));
        desk.seconds(1.0).view().beliefs[0].searchers.len()
    };
    // After the first they are worth 0.5, 0.25 and 0.167.
    assert_eq!([0.16, 0.17, 0.9, 1.1].map(searchers), [4, 3, 3, 2]);
}

#[test]
fn the_report_of_an_earlier_search_does_not_end_the_present_one() {
    let mut desk = Desk::new();
    desk.sight((100.0, 210.0)).seconds(600.0).patrol("p", (0.0, 0.0)).seconds(1.0);
    let (command, at) = (desk.commands[0].id, Vec2::new(100.0, 210.0));
    desk.sweep("p").seconds(1.0).patrol("p", (0.0, 0.0));
    let late = Sweep { command, at, time: desk.now, was_reached: true };
    assert_eq!(desk.tell("p", Some(News::Swept(late)), None).seconds(20.0).commands.len(), 2);
}

#[test]
fn a_belief_that_moves_over_100_m_is_checked_again_whether_or_not_its_check_was_done() {
    for is_done in [false, true] {
        let orders = |x: f32| {
            let mut desk = Desk::new();
            desk.sight((150.0, 250.0)).patrol("p", (0.0, 0.0)).seconds(1.0).patrol("p", (0.0, 0.0));
            if is_done {
                desk.sweep("p");
            }
            desk.seconds(20.0).sight((x, 250.0)).seconds(1.0).commands.len()
        };
        assert_eq!([250.0, 250.1].map(orders), [1, 2], "done: {is_done}");
    }
}

#[test]
fn a_patrol_with_nobody_left_gets_no_order() {
    let mut desk = with_objectives();
    let status = Status { strength: 0, ..desk.patrol_status("p") };
    assert!(desk.tell("p", None, Some(status)).seconds(2.0).commands.is_empty());
}

/// Beliefs keep a radius of 100 m.
fn with_fixed_circles() -> Desk {
    Desk::with(|setup| (setup.rules.belief.min_radius, setup.rules.belief.growth) = (100.0, 0.0))
}

#[test]
fn a_check_comes_before_a_search_and_a_search_before_standing_by_however_far_off() {
    let (mut desk, at) = (with_fixed_circles(), (1450.0, 250.0));
    desk.sight(at).sight((250.0, 250.0)).patrol("p", at).seconds(1.0).sweep("p");
    assert_eq!(sent(desk.patrol("p", at).seconds(1.0), "p").1, [250.0, 250.0]);
    desk.sweep("p").patrol("p", (250.0, 250.0)).seconds(1.0);
    assert_eq!(sent(&desk, "p").1, [1750.0, 250.0]);
}

#[test]
fn a_beliefs_own_cell_is_searched_again_once_its_sweep_is_old() {
    let mut desk = with_fixed_circles();
    desk.sight((200.0, 200.0)).patrol("p", (0.0, 0.0)).seconds(1.0).sweep("p").seconds(900.0);
    assert_eq!(sent(desk.patrol("p", (0.0, 0.0)).seconds(1.0), "p").1, [250.0, 250.0]);
}

#[test]
fn a_patrol_that_turns_up_later_takes_the_cell_that_the_first_has_left_free() {
    let (mut desk, at) = (with_fixed_circles(), (430.0, 420.0));
    desk.sight(at).patrol("p", at).seconds(1.0).sweep("p").seconds(1.0);
    desk.patrol("p", at).patrol("q", at).seconds(1.0);
    assert_eq!([sent(&desk, "p").1, sent(&desk, "q").1], [[750.0, 250.0], [250.0, 750.0]]);
}

#[test]
fn an_objective_gets_one_guard_and_up_to_three_once_a_belief_threatens_it() {
    let mut desk = Desk::with(|setup| {
        setup.places.insert("helipad".to_owned(), Vec2::ZERO);
        setup.rules.search.patrols_per_belief = 1;
    });
    let guards = |desk: &mut Desk| desk.words().iter().filter(|&&word| word == "garrison").count();
    assert_eq!(guards(plan_for_five(&mut desk)), 1);
    let tasks =
        plan_for_five(desk.sight((0.0, 300.0))).view().units.into_iter().filter_map(|it| it.task);
    assert_eq!(tasks.filter(|task| task.order == "garrison").count(), 3);
}

#[test]
fn a_lesser_objective_is_guarded_first_once_a_belief_threatens_it() {
    let mut desk = Desk::with(|setup| {
        setup.places.insert("radio_station".to_owned(), Vec2::X * -3000.0);
        setup.places.insert("helipad".to_owned(), Vec2::X * 3000.0);
        setup.rules.search.patrols_per_belief = 1;
    });
    desk.sight((3000.0, 300.0)).patrol("p", (3000.0, 300.0)).patrol("q", (0.0, 0.0)).seconds(1.0);
    assert_eq!(sent(&desk, "q"), ("garrison", [3000.0, 0.0]));
}
