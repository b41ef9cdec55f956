//! Searches for the habits that do best against one HQ, by the cross-entropy method.
//!
//! Each round draws a man for each hunt, and moves the odds of every habit towards the men who got away.

use anyhow::Result;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::habits::{Habits, LEVELS};
use crate::hunt::{Case, Outcome};
use crate::settings::Settings;

/// How much of the odds one round decides.
const LEARNING: f32 = 0.7;

/// `cases` gives those of a round, by its number. The answer is the likeliest man at the end.
pub fn optimise(
    (settings, rounds): (&Settings, u64),
    cases: impl Fn(u64) -> Vec<Case>,
    run: impl Fn(&[(Case, Settings)]) -> Result<Vec<Outcome>>,
) -> Result<Habits> {
    let mut draws = ChaCha8Rng::seed_from_u64(rounds);
    let mut odds = LEVELS.map(|(_, levels)| {
        let mut levels = levels.to_vec();
        levels.dedup();
        levels.iter().map(|&level| (level, 1.0 / levels.len() as f32)).collect::<Vec<_>>()
    });
    for round in 0..rounds {
        let draw = |case| {
            let habits = odds
                .each_ref()
                .map(|it| it.choose_weighted(&mut draws, |it| it.1).ok().map(|it| it.0));
            (case, Settings { habits, ..settings.clone() })
        };
        let outcomes = run(&cases(round).into_iter().map(draw).collect::<Vec<_>>())?;
        let free: Vec<_> = outcomes.iter().filter(|it| it.found.is_none()).collect();
        eprintln!("round {round}: {} of {} got away", free.len(), outcomes.len());
        for (habit, levels) in odds.iter_mut().enumerate() {
            for (level, odds) in levels {
                // The old odds count as one man more, so that no level is ever ruled out.
                let count = free.iter().filter(|it| it.habits.0[habit] == *level).count() as f32;
                *odds += LEARNING * ((count + *odds) / (free.len() + 1) as f32 - *odds);
            }
        }
    }
    Ok(Habits(
        odds.map(|it| it.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |it| it.0)),
    ))
}
