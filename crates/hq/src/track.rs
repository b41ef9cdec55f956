//! A timed path.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// Points with the seconds at which each is reached, in order. It stays at the last.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Track {
    start: Vec2,
    onward: Vec<(f32, Vec2)>,
}

impl Track {
    pub fn from(start: Vec2) -> Self {
        Self { start, onward: Vec::new() }
    }

    pub fn end(&self) -> Vec2 {
        self.onward.last().map_or(self.start, |last| last.1)
    }

    pub fn seconds(&self) -> f32 {
        self.onward.last().map_or(0.0, |last| last.0)
    }

    /// Goes straight on to a point, which takes so long.
    pub fn push(&mut self, to: Vec2, seconds: f32) {
        self.onward.push((self.seconds() + seconds, to));
    }

    pub fn wait(&mut self, seconds: f32) {
        self.push(self.end(), seconds);
    }

    /// Where it is, so many seconds from its start.
    #[inline]
    pub fn at(&self, seconds: f32) -> Vec2 {
        // A track is short and seldom in the cache, so reading from its start beats halving.
        let next = self.onward.iter().take_while(|point| point.0 <= seconds).count();
        let (left, from) = next
            .checked_sub(1)
            .and_then(|it| self.onward.get(it))
            .copied()
            .unwrap_or((0.0, self.start));
        match self.onward.get(next).filter(|_| seconds > left) {
            Some(&(due, to)) => from.lerp(to, (seconds - left) / (due - left)),
            None => from,
        }
    }
}
