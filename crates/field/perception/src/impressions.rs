//! What a player is told of a sound: its kind, a rough bearing and a rough range.
//!
//! Both are rounded and not made noisy, since a client could average noise away.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use bevy_ecs::prelude::*;
use dragnet_core::Ticks;
use dragnet_forces::is_active;
use glam::{Vec2, Vec3Swizzles};

use crate::sounds::{Ear, SoundKind};
use crate::surroundings::Surroundings;

/// So a bearing is out by up to 11°, as a soldier's is.
const BEARINGS: i32 = 16;
/// Each range is this many times the one before, and so is out by up to 30%, as a soldier's is.
const RANGE_STEP: f32 = 1.69;

/// Where the sounds that some makers have made after `since` seem to come from. Those that seem alike are one.
pub fn impressions(
    scene: &Surroundings,
    listener: Entity,
    makers: impl Iterator<Item = Entity>,
    since: Ticks,
) -> Vec<(SoundKind, Vec2)> {
    let roster = &scene.roster;
    let Some(ear) = Ear::of(roster, listener).filter(|_| is_active(roster, listener)) else {
        return Vec::new();
    };
    let heard = makers.flat_map(|maker| scene.heard_of(maker, ear)).filter(|it| it.time > since);
    let rounded: BTreeSet<_> = heard.map(|it| (it.kind, round((it.at - ear.at).xz()))).collect();
    rounded.into_iter().map(|(kind, steps)| (kind, ear.at.xz() + offset(steps))).collect()
}

/// As a count of bearings and a count of ranges.
fn round(offset: Vec2) -> (i32, i32) {
    let bearing = (offset.to_angle() / TAU * BEARINGS as f32).round() as i32;
    let range = libm::logf(offset.length().max(1.0)) / libm::logf(RANGE_STEP);
    (bearing.rem_euclid(BEARINGS), range.round() as i32)
}

fn offset((bearing, range): (i32, i32)) -> Vec2 {
    Vec2::from_angle(TAU * bearing as f32 / BEARINGS as f32) * libm::powf(RANGE_STEP, range as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_is_placed_as_well_as_a_soldier_would_and_no_better() {
        let truths =
            (0..2000).map(|step| Vec2::from_angle(step as f32) * (50.0 + step as f32 / 8.0));
        for truth in truths.clone() {
            let seems = offset(round(truth));
            assert!(seems.angle_to(truth).abs() < 11.3_f32.to_radians(), "{truth}");
            assert!((0.76..1.31).contains(&(seems.length() / truth.length())), "{truth}");
        }
        assert!(truths.map(round).collect::<BTreeSet<_>>().len() <= 16 * 5);
    }
}
