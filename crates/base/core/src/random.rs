//! Named random streams, so that one feature's draws never shift another's.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::Ticks;

/// A stream of random numbers.
pub type Draws = ChaCha8Rng;

#[derive(Resource, Serialize, Deserialize)]
pub struct RandomStreams {
    seed: u64,
    streams: BTreeMap<String, Draws>,
}

impl RandomStreams {
    pub fn new(seed: u64) -> Self {
        Self { seed, streams: BTreeMap::new() }
    }

    pub fn stream(&mut self, name: &str) -> &mut Draws {
        self.streams.entry(name.to_owned()).or_insert_with(|| {
            let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
            rng.set_stream(xxh3_64(name.as_bytes()));
            rng
        })
    }

    /// Up to 16 numbers that follow from the name and the time alone, so that none tells how many
    /// were drawn before it.
    pub fn at(&self, name: &str, time: Ticks) -> Draws {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        rng.set_stream(xxh3_64(name.as_bytes()));
        rng.set_word_pos(16 * u128::from(time.0));
        rng
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn drawing_from_one_stream_leaves_another_alone() {
        let (mut quiet, mut busy) = (RandomStreams::new(3), RandomStreams::new(3));
        let other = busy.stream("other").next_u64();
        let mine = quiet.stream("mine").next_u64();
        assert_eq!(busy.stream("mine").next_u64(), mine);
        assert_ne!(other, mine);
    }
}
