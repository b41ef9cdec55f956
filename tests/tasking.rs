//! Where HQ sends patrols.

use dragnet_core::Ticks;
use dragnet_map::{Blueprint, Terrain};
use dragnet_signals::{CommandId, News, Sweep};
use dragnet_sim::Setup;
use glam::Vec2;

use crate::support::{Desk, Rig, flat};

fn sent(desk: &Desk, name: &str) -> (&'static str, [f32; 2]) {
    let directive = &desk.last_to(name).unwrap().directive;
    (directive.word(), directive.position().unwrap().into())
}

fn with_objectives() -> Desk {
    let places = [("radio_station", Vec2::X * 3000.0), ("helipad", Vec2::X * -3000.0)];
    Desk::with(|setup| setup.places.extend(places.map(|(name, at)| (name.to_owned(), at))))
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
    let mut desk = Desk::of(&Rig::setup(coast.into()));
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
    let (mut desk, mut points) = (Desk::of(&setup), Vec::new());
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
