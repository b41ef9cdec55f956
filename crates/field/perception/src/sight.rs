//! Whether one person can see a point.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::StableId;
use dragnet_forces::{
    Conspicuity, Forces, OnFoot, SeatedIn, abilities_of, aircraft_of, carrier_of, gaze_of, has_gun,
    locate, stance_of,
};
use dragnet_map::{Cover, Eyesight, Map, Passer, STANDING_EYES_M, Solids, THROUGH_CANOPY};
use dragnet_movement::Footpaths;
use dragnet_physics::{Obstacle, Space};
use dragnet_view::Stance;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::rules::SightRules;

const SEATED_EYES_M: f32 = 0.8;
const CROUCHED_EYES_M: f32 = 1.0;
/// How high someone is who lies on the ground.
pub const LYING_M: f32 = 0.3;
/// Someone who has been noticed stands out this many times as much, so dropping flat is no way to vanish.
const ONCE_NOTICED: f32 = 2.0;

/// The model of sight, in this run's weather.
#[derive(Resource)]
pub struct Conditions(pub Eyesight);

/// All that decides what can be seen from where.
#[derive(Clone, Copy)]
pub struct Sight<'a> {
    pub map: &'a Map,
    pub solids: Solids<'a>,
    space: &'a Space,
    pub rules: &'a SightRules,
    pub eyesight: &'a Eyesight,
}

/// Gives a system its [`Sight`].
#[derive(SystemParam)]
pub struct Vision<'w> {
    footpaths: Res<'w, Footpaths>,
    space: Res<'w, Space>,
    rules: Res<'w, SightRules>,
    conditions: Res<'w, Conditions>,
}

impl Vision<'_> {
    pub fn sight(&self) -> Sight<'_> {
        let Self { footpaths, space, rules, conditions } = self;
        Sight {
            map: footpaths.map(),
            solids: footpaths.solids(),
            space,
            rules,
            eyesight: &conditions.0,
        }
    }
}

impl<'a> Sight<'a> {
    pub fn of(world: &'a World) -> Self {
        let (solids, Conditions(eyesight)) =
            (world.resource::<Footpaths>().solids(), world.resource());
        let (space, rules) = (world.resource(), world.resource());
        Self { map: solids.map, solids, space, rules, eyesight }
    }

    /// How far off a person or a vehicle can be seen, as it shows now.
    pub fn range_for(self, forces: &impl Forces, target: Entity, is_noticed: bool) -> f32 {
        let conspicuity =
            conspicuity_of(forces, target) * if is_noticed { ONCE_NOTICED } else { 1.0 };
        self.eyesight.reach(forces.read::<OnFoot>(target).is_none(), conspicuity)
    }

    /// The seconds in sight that noticing it takes, from so far off.
    pub(crate) fn time_to_notice(self, forces: &impl Forces, target: Entity, away: f32) -> f64 {
        let is_mounted = forces.read::<OnFoot>(target).is_none();
        let clear = if is_mounted { self.rules.vehicle_range } else { self.rules.range };
        let haze = clear / self.eyesight.range_for(is_mounted).max(f32::EPSILON);
        let seems = away * haze / conspicuity_of(forces, target);
        self.rules.notice_time.0 + self.rules.notice_time_per_100_m.0 * f64::from(seems) / 100.0
    }

    /// Whether people who stood at two points could see each other, as anyone can judge from the ground.
    pub fn are_in_view(self, one: Vec2, other: Vec2) -> bool {
        let [one, other] = [one, other].map(|at| self.map.on_top(at) + Vec3::Y * STANDING_EYES_M);
        self.is_open(one, other)
    }

    /// No tree grows on a road, whatever the cover says.
    pub fn is_in_wood(self, at: Vec3) -> bool {
        self.map.terrain().cover(at.xz()) == Cover::Wood
            && !self.map.surface_below(at + Vec3::Y).paved
    }

    /// Whether nothing at all stands between two points.
    pub fn is_clear(self, from: Vec3, to: Vec3) -> bool {
        self.is_open(from, to) && !self.space.is_hull_between(from, to)
    }

    /// What stops a round, and how far off: one of some vehicles, or else `Ground` for all that is not one.
    pub fn first_hit(
        self,
        from: Vec3,
        direction: Vec3,
        range: f32,
        is_among: impl Fn(StableId) -> bool,
    ) -> Option<(Obstacle, f32)> {
        let stop = self.solids.first_stop(
            Passer::Round(self.rules.woods()),
            from,
            from + direction * range,
        );
        let hull = self.first_hull(from, direction, range * stop.unwrap_or(1.0), is_among);
        hull.or(stop.map(|share| (Obstacle::Ground, share * range)))
    }

    /// The same, with nothing but those vehicles in the way.
    pub fn first_hull(
        self,
        from: Vec3,
        direction: Vec3,
        range: f32,
        is_among: impl Fn(StableId) -> bool,
    ) -> Option<(Obstacle, f32)> {
        self.space.first_among(
            from,
            direction,
            range,
            |it| matches!(it, Obstacle::Vehicle(id) if is_among(id)),
        )
    }

    /// Like [`Self::is_clear`], but for vehicles.
    pub(crate) fn is_open(self, from: Vec3, to: Vec3) -> bool {
        self.solids.is_clear(Passer::Eye(self.rules.woods()), from, to)
    }
}

/// A rider's is his vehicle's.
fn conspicuity_of(forces: &impl Forces, target: Entity) -> f32 {
    forces.read::<Conspicuity>(carrier_of(forces, target)).map_or(1.0, |it| it.0)
}

/// One person's eyes.
#[derive(Clone, Copy)]
pub struct Eyes {
    pub person: Entity,
    pub at: Vec3,
    /// How many times as far they see as the rules say.
    pub keenness: f32,
    heading: Vec2,
    view: View,
}

#[derive(Clone, Copy)]
enum View {
    Ahead,
    Gunner,
    AllRound,
    /// All round, from above the trees.
    Aloft,
}

impl Eyes {
    pub fn of(forces: &impl Forces, person: Entity) -> Option<Self> {
        let (at, heading) = locate(forces, person)?;
        let at = at + Vec3::Y * head_height(forces, person);
        let heading = gaze_of(forces, person).unwrap_or(heading);
        let view = match aircraft_of(forces, person) {
            Some(_) => View::Aloft,
            None if has_gun(forces, person) => View::Gunner,
            None => View::Ahead,
        };
        Some(Self { person, at, keenness: abilities_of(forces, person).sight, heading, view })
    }

    pub fn see(&self, sight: Sight, target: Vec3, range: f32) -> bool {
        let (towards, rules) = ((target - self.at).xz(), sight.rules);
        let away = match self.view {
            View::Aloft if sight.is_in_wood(target) => self.at.distance(target) / THROUGH_CANOPY,
            View::Aloft => self.at.distance(target),
            _ => towards.length(),
        };
        away <= range * self.keenness
            && (towards.length() <= rules.close_range || self.face(rules, towards))
            && sight.is_clear(self.at, target)
    }

    /// Whether a direction is within their field of view.
    pub fn face(&self, rules: &SightRules, towards: Vec2) -> bool {
        let degrees = match self.view {
            View::Ahead => rules.field_of_view,
            View::Gunner => rules.gunner_field_of_view,
            View::AllRound | View::Aloft => 360.0,
        };
        is_in_view(self.heading, towards, degrees)
    }

    /// For someone who is looking about him.
    pub fn all_round(self) -> Self {
        Self { view: View::AllRound, ..self }
    }
}

/// `degrees` is the whole width of the view.
pub fn is_in_view(heading: Vec2, towards: Vec2, degrees: f32) -> bool {
    degrees >= 360.0
        || heading.dot(towards) >= towards.length() * libm::cosf(degrees.to_radians() / 2.0)
}

/// The height of someone's head above where he stands or sits. A vehicle is seen at a standing man's.
pub fn head_height(forces: &impl Forces, person: Entity) -> f32 {
    match forces.read::<SeatedIn>(person) {
        Some(_) => SEATED_EYES_M,
        None => eye_height(stance_of(forces, person).unwrap_or_default()),
    }
}

pub fn eye_height(stance: Stance) -> f32 {
    match stance {
        Stance::Crouched => CROUCHED_EYES_M,
        Stance::Prone => LYING_M,
        _ => STANDING_EYES_M,
    }
}

/// The point that must be in view for a person or a vehicle to be seen.
pub fn top_of(forces: &impl Forces, entity: Entity) -> Option<Vec3> {
    Some(locate(forces, entity)?.0 + Vec3::Y * head_height(forces, entity))
}
