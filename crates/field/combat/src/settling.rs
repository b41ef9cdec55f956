//! An aim is off at first, and settles. That takes longer in the dark, and on a man who runs away or across.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_forces::{Conspicuity, Forces, OnFoot, Roster, Side, aircraft_of, locate};
use dragnet_perception::{GLANCE, Surroundings, is_in_view};
use glam::Vec3Swizzles;

use crate::engaging::{Engage, Engaging};
use crate::rules::ContactRules;

/// The darkest night and a full run each make settling take this many times as long.
const SLOWER: f32 = 3.0;
/// So much of the first error stays for as long as he runs, and twice that at night.
const ON_A_RUNNER: f32 = 0.25;
const CHARGING_DEGREES: f32 = 120.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(take_up_target);
}

fn take_up_target(
    intent: On<Engage>,
    (scene, aims): (Surroundings, Query<&Engaging>),
    rules: Res<ContactRules>,
    mut commands: Commands,
) {
    let (&Engage(shooter, engaging), roster) = (&*intent, &scene.roster);
    // A vehicle on the ground is too large to miss for that.
    let flies = |it| aircraft_of(roster, it).is_some_and(|it| it.is_running);
    let target = engaging
        .target()
        .and_then(|id| roster.find(id))
        .filter(|&it| roster.has::<OnFoot>(it) || flies(it));
    let error = target.map_or(0.0, |target| {
        let daylight = scene.vision.sight().eyesight.weather.daylight(scene.clock.now().seconds());
        let is_lit = roster.read::<Conspicuity>(target).is_none_or(|it| it.0 >= 1.0);
        let darkness = (1.0 - daylight) * if is_lit { 0.5 } else { 1.0 };
        let speed =
            if is_charging(roster, target, shooter) { 0.0 } else { scene.gaits.speed_of(target) };
        let haste = if flies(target) { 1.0 } else { (speed / scene.field.run_speed).min(1.0) };
        let skill = if roster.read(shooter) == Some(&Side::Hq) { roster.skill().0 } else { 1.0 };
        let before = aims.get(shooter).ok().filter(|it| it.aim == engaging.aim).map(|it| it.error);
        next_error(before, (darkness, haste), skill, &rules)
    });
    commands.entity(shooter).insert(Engaging { error, ..engaging });
}

/// A man who comes straight at the shooter needs no lead.
fn is_charging(roster: &Roster, target: Entity, shooter: Entity) -> bool {
    let ends = locate(roster, target).zip(locate(roster, shooter));
    ends.is_some_and(|((at, heading), (from, _))| {
        is_in_view(heading, (from - at).xz(), CHARGING_DEGREES)
    })
}

/// In radians, one glance on. `darkness` and `haste` are from 0 to 1.
fn next_error(
    before: Option<f32>,
    (darkness, haste): (f32, f32),
    skill: f32,
    rules: &ContactRules,
) -> f32 {
    let first = rules.first_error / 1000.0;
    let slowed = |share: f32| 1.0 + (SLOWER - 1.0) * share;
    let seconds = rules.settle_time.0 as f32 * slowed(darkness) * slowed(haste) / skill;
    let least = first * ON_A_RUNNER * haste * (1.0 + darkness);
    before.map_or(first, |it| (it - first * GLANCE.seconds() as f32 / seconds).max(least))
}

#[cfg(test)]
mod tests {
    use dragnet_core::Seconds;

    use super::*;

    const RULES: ContactRules =
        ContactRules { challenge_time: Seconds(3.0), settle_time: Seconds(2.0), first_error: 60.0 };

    /// In milliradians.
    fn error_after(seconds: usize, target: (f32, f32)) -> f32 {
        let mut errors = std::iter::successors(Some(0.06), |&it| {
            Some(next_error(Some(it), target, 1.0, &RULES))
        });
        (errors.nth(4 * seconds).unwrap() * 1000.0).round()
    }

    #[test]
    fn an_aim_settles_more_slowly_at_night_and_never_quite_on_a_runner() {
        assert_eq!([1, 2].map(|it| error_after(it, (0.0, 0.0))), [30.0, 0.0]);
        assert_eq!([3, 6].map(|it| error_after(it, (1.0, 0.0))), [30.0, 0.0]);
        assert_eq!([3, 60].map(|it| error_after(it, (1.0, 1.0))), [50.0, 30.0]);
    }
}
