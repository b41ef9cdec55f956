//! Checks a line's times, points and names. HQ's work grows with distances, so it must get no absurd one.

use dragnet_core::{Checker, Seconds, Ticks};
use glam::Vec2;

use crate::wire::Point;

/// A sound or a unit may be this far beyond the map's edge.
const MARGIN_M: f32 = 5000.0;
/// A game's clock may count from 1970.
const LATEST_S: f64 = 1e10;
/// A name may be a path of several, as in `convoy/1/crew`.
const MAX_NAME_CHARS: usize = 256;
const MAX_COUNT: usize = 100_000;

/// Where and when one game is.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// The map's width and depth.
    pub size: Vec2,
    /// The game's seconds at HQ's tick 0.
    pub origin: f64,
}

impl Bounds {
    pub(crate) fn seconds(&self, tick: Ticks) -> f64 {
        self.origin + tick.seconds()
    }

    pub(crate) fn tick(&self, checker: &mut Checker, field: &str, t: f64) -> Ticks {
        checker.range(field, t, 0.0..=LATEST_S);
        Seconds(t - self.origin).ticks()
    }

    /// The tick of something that a line of the time `t` tells of.
    pub(super) fn earlier(&self, checker: &mut Checker, field: &str, when: f64, t: f64) -> Ticks {
        let [tick, latest] = [when, t].map(|it| self.tick(checker, field, it));
        checker.require(field, tick <= latest, || format!("{when} is after the line's own t, {t}"));
        tick
    }

    pub fn point(&self, checker: &mut Checker, field: &str, [x, z]: Point) -> Vec2 {
        let (at, half) = (Vec2::new(x, z), self.size / 2.0);
        checker.require(field, at.abs().cmple(half + MARGIN_M).all(), || {
            format!("[{x:?}, {z:?}] is far off the map, which reaches ±{} and ±{}", half.x, half.y)
        });
        at
    }

    pub(super) fn direction(checker: &mut Checker, field: &str, towards: Point) -> Vec2 {
        towards.into_iter().for_each(|it| checker.range(field, it, -MARGIN_M..=MARGIN_M));
        towards.into()
    }

    pub(super) fn metres(checker: &mut Checker, field: &str, metres: f32) -> f32 {
        checker.range(field, metres, 0.0..=20_000.0);
        metres
    }

    pub(super) fn count(checker: &mut Checker, field: &str, count: usize) -> usize {
        checker.range(field, count, 0..=MAX_COUNT);
        count
    }

    pub fn name(checker: &mut Checker, field: &str, name: &str) -> String {
        let fits = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
        checker.require(field, fits && !name.contains(char::is_control), || {
            format!("a name has 1 to {MAX_NAME_CHARS} characters, with no control character")
        });
        name.to_owned()
    }
}
