//! The escapees as an objective sees them, and how long each has stayed.

use bevy_ecs::prelude::*;
use dragnet_core::{Seconds, StableId, Ticks};
use dragnet_forces::Forces;
use dragnet_map::Solids;
use dragnet_physics::Condition;
use dragnet_view::Life;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::progress::Progress;

/// A charge is set, and a dropped thing is taken up, from within this.
pub(super) const REACH_M: f32 = 5.0;
/// An objective of a wider radius than this is a zone, which walls do not divide.
pub const WIDEST_SITE_M: f32 = 50.0;

pub(crate) struct Escapee<'a> {
    pub id: StableId,
    pub entity: Entity,
    pub name: &'a str,
    pub at: Vec3,
    pub life: Life,
    pub is_on_foot: bool,
    pub is_bot: bool,
    pub has_surrendered: bool,
    pub solids: Solids<'a>,
}

impl Escapee<'_> {
    pub(super) fn can_work(&self) -> bool {
        self.life == Life::Active && self.is_on_foot && !self.has_surrendered
    }

    /// Whether he could work at a place: he is on foot within its radius, with nothing between.
    pub(super) fn is_within(&self, radius: f32, place: Vec2) -> bool {
        let is_open = || {
            radius > WIDEST_SITE_M
                || self.solids.is_in_reach(self.at, self.solids.map.on_top(place))
        };
        self.can_work() && self.is_present(radius, place) && is_open()
    }

    /// Seated or not.
    pub(super) fn is_present(&self, radius: f32, place: Vec2) -> bool {
        self.life == Life::Active && self.at.xz().distance(place) <= radius
    }
}

pub(crate) fn is_destroyed(forces: &impl Forces, target: Entity) -> bool {
    forces.read(target) == Some(&Condition::Destroyed) || forces.read(target) == Some(&Life::Dead)
}

/// Keeps count of who is there, and gives the first who has been for long enough without a break.
pub(super) fn stayed<'a>(
    team: &'a [Escapee],
    progress: &mut Progress,
    now: Ticks,
    is_there: impl Fn(&Escapee) -> bool,
    stay: impl Fn(&Escapee) -> Seconds,
) -> Option<&'a Escapee<'a>> {
    let since = |id| progress.waiting.get(&id).copied().unwrap_or(now);
    progress.waiting =
        team.iter().filter(|it| is_there(it)).map(|it| (it.id, since(it.id))).collect();
    team.iter().find(|it| {
        progress.waiting.get(&it.id).is_some_and(|&since| now - since >= stay(it).ticks())
    })
}

/// Those who are up come before the rest.
pub(super) fn nearest<'a>(
    among: impl Iterator<Item = &'a Escapee<'a>>,
    places: &[Vec2],
) -> Option<&'a Escapee<'a>> {
    let away = |it: &Escapee| {
        places.iter().map(|place| place.distance(it.at.xz())).fold(f32::MAX, f32::min)
    };
    let is_down = |it: &Escapee| it.life != Life::Active;
    among.min_by(|a, b| is_down(a).cmp(&is_down(b)).then(away(a).total_cmp(&away(b))))
}
