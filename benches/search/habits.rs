//! An escapee as a set of parameters, each of which has a few levels.

use std::fmt;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

#[derive(Clone, Copy)]
pub enum Habit {
    /// How far he turns aside, and at what share of the way. Below 0 he doubles back.
    Aside,
    TurnsAt,
    /// The degrees round the objective from which he comes in.
    ComesRound,
    /// The seconds that he lies still at his first turn.
    Pause,
    /// Metres a second, up to his first turn and after it.
    FirstSpeed,
    Speed,
    /// The last metres that he goes crouched, and that he crawls.
    Crouches,
    Crawls,
    /// On seeing a hunter near he walks on (0), lies flat (1) or goes round him (2).
    Reacts,
    /// Whether he lies flat under a flare or a helicopter.
    FlatInLight,
    /// What a metre of open ground costs him, against one of wood. Then the same against one of road.
    LikesWoods,
    LikesRoads,
    /// The metres that he wades along a stream, if one is near his start.
    Wades,
}

/// Names and levels, in the order of [`Habit`].
pub const LEVELS: [(&str, &[f32]); 13] = [
    ("aside", &[0.0, 300.0, 600.0, 1000.0]),
    ("turns_at", &[-0.15, 0.15, 0.3, 0.6]),
    ("comes_round", &[0.0, 0.0, 60.0, 120.0, 180.0]),
    ("pause", &[0.0, 0.0, 120.0, 400.0]),
    ("first_speed", &[2.0, 3.0, 4.0, 5.0]),
    ("speed", &[2.0, 2.5, 3.0, 4.0, 5.0]),
    ("crouches", &[0.0, 0.0, 200.0, 400.0]),
    ("crawls", &[0.0, 0.0, 0.0, 200.0]),
    ("reacts", &[0.0, 1.0, 2.0]),
    ("flat_in_light", &[0.0, 1.0]),
    ("likes_woods", &[1.0, 1.0, 2.0, 4.0]),
    ("likes_roads", &[1.0, 1.0, 2.0]),
    ("wades", &[0.0, 0.0, 300.0]),
];

#[derive(Clone, Copy, Debug)]
pub struct Habits(pub [f32; LEVELS.len()]);

impl Habits {
    pub fn draw(draws: &mut ChaCha8Rng) -> Self {
        Self(LEVELS.map(|(_, levels)| levels[draws.random_range(0..levels.len())]))
    }

    pub fn get(&self, habit: Habit) -> f32 {
        self.0[habit as usize]
    }
}

/// As the command line takes them.
impl fmt::Display for Habits {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pairs = LEVELS.iter().zip(self.0).map(|(habit, level)| format!("{}={level}", habit.0));
        f.write_str(&pairs.collect::<Vec<_>>().join(","))
    }
}
