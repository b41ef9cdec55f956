//! A person whom a host's own controller moves.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, Ticks};
use dragnet_forces::OnFoot;
use dragnet_physics::{Controls, Odometer};
use glam::{Vec2, Vec3Swizzles};

use crate::gaits::{Halt, Posed, Steering};

/// With no newer pose for this long, he has stopped.
const LASTING: Ticks = Ticks(15);
/// Anything faster is a teleport, which nobody hears.
const TOP_SPEED: f32 = 15.0;
/// The share of a change of speed that shows in each tick. A host's frames do not fall on ticks,
/// so his poses come unevenly.
const SMOOTHING: f32 = 0.3;
const STILL_SPEED: f32 = 0.05;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(pose);
}

impl Posed {
    /// `None` once the poses have stopped coming.
    pub fn speed(&self, now: Ticks) -> Option<f32> {
        (now - self.time <= LASTING).then_some(self.speed)
    }

    /// His speed once he has gone so far since this pose. `None` if he stands or has jumped.
    fn smoothed(&self, metres: f32, now: Ticks) -> Option<f32> {
        let ticks = (now - self.time).max(Ticks(1));
        let speed = metres / ticks.seconds() as f32;
        let (before, share) = (self.speed(now)?, (SMOOTHING * ticks.0 as f32).min(1.0));
        Some(before + (speed - before) * share)
            .filter(|&it| speed <= TOP_SPEED && it >= STILL_SPEED)
    }
}

/// Puts someone on foot where his host says, and ends any walk of his own. He keeps hold of his trigger.
#[derive(Event)]
pub struct TakePose(pub Entity, pub OnFoot);

type Puppet<'a> = (&'a mut OnFoot, &'a mut Odometer, Option<&'a Posed>, Option<&'a Steering>);

fn pose(
    intent: On<TakePose>,
    mut people: Query<Puppet>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    let (TakePose(person, to), now) = (&*intent, clock.now());
    let Ok((mut body, mut odometer, posed, steering)) = people.get_mut(*person) else { return };
    let speed = posed.and_then(|last| last.smoothed(body.at.xz().distance(to.at.xz()), now));
    let (speed, fire) = (speed.unwrap_or(0.0), steering.and_then(|it| it.fire));
    let steering =
        Steering { walk: Vec2::ZERO, facing: None, controls: Controls::PARKED, fire, speed };
    odometer.0 += f64::from(body.at.distance(to.at));
    *body = *to;
    commands.trigger(Halt(*person));
    commands.entity(*person).insert((steering, Posed { time: now, speed }));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_or_a_late_pose_makes_no_speed() {
        let last = Posed { time: Ticks(100), speed: 3.0 };
        assert!((last.smoothed(0.1, Ticks(101)).unwrap() - 3.9).abs() < 1e-4);
        assert_eq!(last.smoothed(50.0, Ticks(101)), None);
        assert_eq!(last.smoothed(1.0, Ticks(116)), None);
    }
}
