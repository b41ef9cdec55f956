//! The scent that an escapee leaves on the ground.

use std::collections::VecDeque;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, Reason, RegisterState, Seconds, Sense, Ticks};
use dragnet_forces::{Forces, OnFoot, Roster, Side, Tolerated, health_of, is_at_large};
use dragnet_map::Water;
use dragnet_physics::Ground;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::rules::DogRules;
use crate::schedule::HuntSystems;

const MARK_EVERY_M: f32 = 8.0;
/// That is 16 km: an hour at a run. Past it, the oldest are dropped.
const MOST_MARKS: usize = 2048;
/// A dog carries a trail over a gap as wide as this, such as a road or a brook.
const WIDEST_GAP_M: f32 = 28.0;
/// A wounded man's trail lasts this many times as long.
const BLEEDING: f64 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Trail>("trail").add_systems(Sense, leave_marks.in_set(HuntSystems::Mark));
}

/// On an escapee. Oldest first.
#[derive(Component, Default, Serialize, Deserialize)]
pub struct Trail(VecDeque<Mark>);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub at: Vec2,
    pub left: Ticks,
    fades: Ticks,
    /// Why no mark followed it for a while, if none did.
    pub cut_by: Option<Reason>,
}

impl Trail {
    pub fn mark_count(&self) -> usize {
        self.0.len()
    }

    /// Those that have not faded, from some time on.
    fn since(&self, time: Ticks, now: Ticks) -> impl DoubleEndedIterator<Item = &Mark> {
        self.0.range(self.0.partition_point(|it| it.left < time)..).filter(move |it| it.fades > now)
    }

    /// The freshest within some distance of a point.
    pub(crate) fn near(
        &self,
        (at, within): (Vec2, f32),
        since: Ticks,
        now: Ticks,
    ) -> Option<&Mark> {
        self.since(since, now).rfind(|it| it.at.distance_squared(at) <= within * within)
    }

    /// From the mark that was left at some time, as far as the trail runs unbroken.
    pub(crate) fn onward(&self, from: &Mark, now: Ticks) -> impl Iterator<Item = &Mark> {
        self.since(from.left, now).scan(from.at, |last, mark| {
            (std::mem::replace(last, mark.at).distance(mark.at) <= WIDEST_GAP_M).then_some(mark)
        })
    }
}

fn leave_marks(
    mut trails: Query<&mut Trail>,
    (roster, ground): (Roster, Res<Ground>),
    (rules, clock): (Res<DogRules>, Res<Clock>),
    mut commands: Commands,
) {
    let (map, now) = (&ground.0, clock.now());
    for (person, _) in roster.all::<Side>().filter(|it| *it.1 == Side::Escapees) {
        let Ok(mut trail) = trails.get_mut(person) else {
            commands.entity(person).insert(Trail::default());
            continue;
        };
        let marks = &mut trail.0;
        while marks.len() >= MOST_MARKS || marks.front().is_some_and(|it| it.fades <= now) {
            marks.pop_front();
        }
        let footing = match roster.read::<OnFoot>(person) {
            _ if !is_at_large(&roster, person) || roster.has::<Tolerated>(person) => continue,
            None => Err(Reason::Vehicle),
            Some(body) if map.water_at(body.at) != Water::Dry => Err(Reason::Water),
            Some(body) => Ok(body.at),
        };
        match (footing, marks.back_mut()) {
            (Err(cause), Some(last)) => last.cut_by = last.cut_by.or(Some(cause)),
            (Ok(at), last)
                if last.as_ref().is_none_or(|it| it.at.distance(at.xz()) >= MARK_EVERY_M) =>
            {
                let lasts = if map.is_paved(at + Vec3::Y) {
                    rules.paved_trail_time
                } else {
                    rules.trail_time
                };
                let lasts = Seconds(
                    lasts.0 * if health_of(&roster, person) < 1.0 { BLEEDING } else { 1.0 },
                );
                marks.push_back(Mark {
                    at: at.xz(),
                    left: now,
                    fades: now + lasts.ticks(),
                    cut_by: None,
                });
            }
            _ => {}
        }
    }
}
