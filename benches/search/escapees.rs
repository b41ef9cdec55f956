//! The men who are hunted. They share no path code and no random stream with HQ's guesses.

use clap::ValueEnum;
use dragnet_map::{Cover, Map};
use glam::Vec2;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::layout::{is_dry, within};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Escapee {
    Straight,
    Bot,
    DogLeg,
    LiesLow,
    DoublesBack,
    Drives,
}

impl Escapee {
    /// The points that he goes to, in turn. The bot has only the way that he first faces.
    pub fn route(
        self,
        map: &Map,
        (start, goal): (Vec2, Vec2),
        draws: &mut ChaCha8Rng,
    ) -> Vec<Vec2> {
        let tries: Vec<_> = (0..200).map(|_| self.try_route((start, goal), draws)).collect();
        let is_walkable = |route: &&Vec<Vec2>| route.iter().all(|&at| is_dry(map, at));
        let ends_well = |route: &&Vec<Vec2>| {
            self != Self::LiesLow || route.last().is_some_and(|&at| is_deep_in_wood(map, at))
        };
        let mut walkable = tries.iter().filter(is_walkable);
        walkable.clone().find(ends_well).or(walkable.next()).cloned().unwrap_or(vec![goal])
    }

    fn try_route(self, (start, goal): (Vec2, Vec2), draws: &mut ChaCha8Rng) -> Vec<Vec2> {
        let (side, ahead) = (if draws.random() { 1.0 } else { -1.0 }, (goal - start).normalize());
        match self {
            Self::Straight | Self::Bot | Self::Drives => vec![goal],
            Self::DogLeg => {
                let aside = side * draws.random_range(700.0..1200.0);
                vec![start.lerp(goal, draws.random_range(0.3..0.7)) + ahead.perp() * aside, goal]
            }
            // He goes on until he is out of the sentry's sight, and turns off.
            Self::LiesLow => {
                let turn = start + ahead * draws.random_range(300.0..400.0);
                let hideout = within(turn, 100.0..500.0, draws);
                vec![
                    turn,
                    if hideout.distance(start) > 330.0 { hideout } else { 2.0 * turn - hideout },
                ]
            }
            // He lays a false trail away from his goal, and comes back wide of the sentry.
            Self::DoublesBack => {
                let away = Vec2::from_angle(draws.random_range(-0.7..0.7)).rotate(-ahead);
                let turn = start + away * draws.random_range(350.0..550.0);
                let wide = ahead.perp() * side * draws.random_range(450.0..650.0);
                vec![turn, start - ahead * 300.0 + wide, start + ahead * 200.0 + wide, goal]
            }
        }
    }
}

fn is_deep_in_wood(map: &Map, at: Vec2) -> bool {
    let around = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|side| at + side * 30.0);
    around.into_iter().all(|at| map.terrain().cover(at) == Cover::Wood)
}
