//! Players walk, drive, throw and loot at random among barriers. The judge is plane geometry of its own.

use dragnet_map::{Blueprint, Terrain};
use glam::{Vec2, Vec3, Vec3Swizzles};
use proptest::prelude::*;

use super::on;
use crate::support::{Play, seeded};

const SIDE_M: f32 = 30.0;
const PLAYERS: [&str; 3] = ["a", "b", "c"];
const CARS: [&str; 2] = ["u", "v"];

fn point() -> impl Strategy<Value = Vec2> {
    (-SIDE_M..SIDE_M, -SIDE_M..SIDE_M).prop_map(Vec2::from)
}

fn xz(at: Vec2) -> String {
    format!("Xz({:?}, {:?})", at.x, at.y)
}

fn crosses([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    let straddles = |from: Vec2, to: Vec2, ends: [Vec2; 2]| {
        ends.map(|it| (to - from).perp_dot(it - from)).iter().product::<f32>() < 0.0
    };
    straddles(a, b, [c, d]) && straddles(c, d, [a, b])
}

fn deed(who: &str, choice: u8, to: Vec2) -> String {
    let aim = to.normalize_or(Vec2::X);
    match choice {
        0..=3 => format!(
            "Steer(who: {who:?}, control: (walk: ({:?}, {:?}), throttle: {:?}, brake: 0, steer: {:?}))",
            aim.x,
            aim.y,
            aim.x.signum(),
            aim.y
        ),
        4 => format!("Walk(who: {who:?}, to: {})", xz(to)),
        5 => format!("Board(who: {who:?}, vehicle: {:?})", CARS[usize::from(to.x > 0.0)]),
        6 => format!("Enter({who:?})"),
        7 => format!("Leave({who:?})"),
        8 => format!("Throw(who: {who:?}, to: {})", xz(to)),
        _ => format!("Loot(who: {who:?}, vehicle: {:?})", CARS[usize::from(to.x > 0.0)]),
    }
}

/// Where each vehicle is, and each player or the vehicle that he is in.
fn places(play: &Play) -> Vec<Vec2> {
    let body =
        |name: &&str| play.run.simulation().body(name).map(|it| Vec3::from(it.position).xz());
    PLAYERS.iter().chain(&CARS).map(|name| body(name).unwrap_or_default()).collect()
}

proptest! {
    #![proptest_config(seeded(24))]

    /// The barriers are too high to lob a stone over, and no jeep breaks one.
    #[test]
    fn nobody_passes_or_acts_through_a_barrier(
        lines in prop::collection::vec((0..3_usize, prop::collection::vec(point(), 2..4)), 3..8),
        starts in prop::array::uniform3(point()),
        deeds in prop::collection::vec((0..3_usize, 0..11_u8, point()), 150),
        hills in 0.0..2.0_f32,
    ) {
        let walls: Vec<[Vec2; 2]> = lines.iter().flat_map(|it| it.1.windows(2)).map(|it| [it[0], it[1]]).collect();
        let is_shut = |from: Vec2, to: Vec2| walls.iter().any(|&wall| crosses(wall, [from, to]));
        let barrier = |(kind, along): &(usize, Vec<Vec2>)| {
            let along = Vec::from_iter(along.iter().copied().map(xz)).join(",");
            format!("(kind: {}, height: 20, along: [{along}]),", ["Wall", "Fence", "Hedge"][*kind])
        };
        let height = |at: Vec2| 10.0 + hills * libm::sinf(at.x / 9.0) * libm::cosf(at.y / 13.0);
        let map = Blueprint::new(Terrain::from_fn(Vec2::splat(2.0 * SIDE_M + 12.0), height)).build();
        let mut play = on(map, &format!("barriers: [{}],", lines.iter().map(barrier).collect::<String>()), "");
        let has_room = |at: &Vec2, room: f32| walls.iter().all(|&[a, b]| dragnet_map::nearest_on_segment(*at, a, b).0.distance(*at) > room);
        let mut spots = starts.into_iter().chain(deeds.iter().map(|it| it.2));
        for name in PLAYERS {
            play.escapee(name, spots.find(|at| has_room(at, 1.0)).unwrap().into());
        }
        for name in CARS {
            let spawn = |at| format!(r#"SpawnVehicle(name: {name:?}, at: {}, kind: "uaz_pkm")"#, xz(at));
            prop_assert!(spots.any(|at| play.refusal(&spawn(at)).is_none()));
        }
        let map = play.run.scenario().setup().map.clone();
        let (mut last, mut seats) = (places(&play), [None; 3]);
        for (who, choice, to) in deeds {
            let is_done = play.refusal(&deed(PLAYERS[who], choice, to)).is_none();
            let (from, car) = (seats[who].map_or(last[who], |car: usize| last[3 + car]), last[3 + usize::from(to.x > 0.0)]);
            prop_assert!(!(is_done && choice > 8 && is_shut(from, car)) || seats[who].is_some(), "looted from {from}");
            if is_done && choice == 8 {
                let lands = map.solids().landing(map.on_top(from), map.on_top(from + (to - from).clamp_length_max(30.0)));
                prop_assert!(!is_shut(from, lands.xz()), "threw from {from} to {lands}");
            }
            for _ in 0..30 {
                let mut now = places(&play);
                for (index, name) in PLAYERS.iter().enumerate() {
                    let nearest = usize::from(now[4].distance(now[index]) < now[3].distance(now[index]));
                    seats[index] = play.body(name).stance.is_none().then_some(nearest);
                    now[index] = seats[index].map_or(now[index], |car| now[3 + car]);
                }
                for (index, (&from, &to)) in last.iter().zip(&now).enumerate() {
                    prop_assert!(!is_shut(from, to) && map.contains(to), "number {index} went from {from} to {to}");
                }
                last = now;
                play.run.step();
            }
        }
    }
}
