//! Keeps a safe gap to what is ahead, and keeps the column together.

use crate::DrivingRules;

/// The free-road speed of the following model. Real limits are applied apart from it, so they do
/// not widen the gap.
const FREE_SPEED: f32 = 80.0 / 3.6;
/// A vehicle is down to a crawl once its follower is this many straggler gaps behind.
const CRAWL_GAPS: f32 = 2.5;
const CRAWL_SPEED: f32 = 1.5;

/// Something ahead on a driver's line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ahead {
    /// From bumper to bumper.
    pub gap: f32,
    pub speed: f32,
    /// The gap to leave once both stand.
    pub standing_gap: f32,
}

/// The Intelligent Driver Model's acceleration.
pub(crate) fn follow(speed: f32, ahead: Ahead, rules: &DrivingRules) -> f32 {
    let braking =
        speed * (speed - ahead.speed) / (2.0 * (rules.acceleration * rules.deceleration).sqrt());
    let wanted = ahead.standing_gap + (speed * rules.headway + braking).max(0.0);
    let crowding = wanted / ahead.gap.max(0.05);
    let pace = speed / FREE_SPEED.max(rules.cruise_speed * 1.5);
    rules.acceleration * (1.0 - pace * pace * pace * pace - crowding * crowding)
}

/// The speed that lets a follower `gap` metres behind catch up. It is never a standstill.
pub(crate) fn wait_for_follower(gap: f32, cruise: f32, rules: &DrivingRules) -> f32 {
    let lag = (gap / rules.straggler_gap - 1.0) / (CRAWL_GAPS - 1.0);
    (cruise * (1.0 - lag.max(0.0))).max(CRAWL_SPEED.min(cruise))
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: DrivingRules = DrivingRules {
        cruise_speed: 13.9,
        acceleration: 1.2,
        deceleration: 1.4,
        cornering: 2.0,
        headway: 1.7,
        standing_gap: 2.0,
        straggler_gap: 60.0,
        steepest_slope: 0.42,
    };

    #[test]
    fn following_settles_at_the_published_gaps() {
        for (kmh, gap) in [(30.0, 16.33), (40.0, 21.57)] {
            let speed = kmh / 3.6;
            let at = |gap| follow(speed, Ahead { gap, speed, standing_gap: 2.0 }, &RULES);
            assert!(at(gap - 0.01) < 0.0 && at(gap + 0.01) > 0.0, "{kmh} km/h");
        }
    }

    #[test]
    fn a_vehicle_slows_for_a_straggler_but_never_stops() {
        assert_eq!(wait_for_follower(60.0, 12.0, &RULES), 12.0);
        assert_eq!(wait_for_follower(105.0, 12.0, &RULES), 6.0);
        assert_eq!(wait_for_follower(5000.0, 12.0, &RULES), CRAWL_SPEED);
    }
}
