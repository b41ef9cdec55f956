//! What a unit has to carry an order out with, at this moment.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{AddView, Clock};
use dragnet_forces::{
    Boarding, Forces, OnFoot, Roster, aircraft_of, is_serving, is_stopped, locate, members_of,
};
use dragnet_journey::{Journeys, is_drivable};
use dragnet_movement::{Footpaths, Gaits};
use dragnet_perception::{Cadence, Hearing, Lookout};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::rules::UnitRules;
use crate::unit::{Unit, people_of, vehicles_of};

pub(super) fn plugin(app: &mut App) {
    app.add_view::<Parties>();
}

/// Lets a system read what units have.
#[derive(SystemParam)]
pub struct Parties<'w, 's> {
    pub journeys: Journeys<'w, 's>,
    pub(crate) gaits: Gaits<'w, 's>,
    pub(crate) lookouts:
        Query<'w, 's, (&'static Lookout, &'static Cadence, Option<&'static Hearing>)>,
    footpaths: Res<'w, Footpaths>,
    pub(crate) rules: Res<'w, UnitRules>,
    pub(crate) clock: Res<'w, Clock>,
}

pub(crate) struct Party<'a> {
    pub scene: &'a Parties<'a, 'a>,
    pub groups: Vec<Entity>,
    /// Those who are alive, free and in no player's hands, in order of ID.
    pub people: Vec<Entity>,
    /// Those of them who are on foot, or have been told to get out.
    pub on_foot: Vec<Entity>,
    pub vehicles: Vec<Entity>,
    /// Those of its vehicles that it can send somewhere.
    pub drivable: Vec<Entity>,
}

impl<'a> Party<'a> {
    pub fn of(scene: &'a Parties, unit: &Unit) -> Self {
        let (journeys, roster) = (&scene.journeys, &scene.journeys.roster);
        let (mut people, vehicles) = (people_of(roster, unit), vehicles_of(roster, unit));
        people.retain(|&person| is_serving(roster, person));
        let is_afoot = |&it: &Entity| roster.has::<OnFoot>(it) && !roster.has::<Boarding>(it);
        let can_go =
            |&it: &Entity| journeys.order_for(it).is_some_and(|it| is_drivable(roster, it.1));
        let on_foot = people.iter().copied().filter(is_afoot).collect();
        let drivable = vehicles.iter().copied().filter(can_go).collect();
        Self {
            scene,
            groups: unit.groups_in(roster).collect(),
            people,
            on_foot,
            vehicles,
            drivable,
        }
    }

    pub fn roster(&self) -> &'a Roster<'a, 'a> {
        &self.scene.journeys.roster
    }

    pub fn locate(&self, entity: Entity) -> Option<Vec2> {
        Some(locate(self.roster(), entity)?.0.xz())
    }

    /// A unit that flies does no travelling here: a plugin carries all of its order out.
    pub fn flies(&self) -> bool {
        self.people.first().is_some_and(|&it| aircraft_of(self.roster(), it).is_some())
    }

    /// Where its first man on foot is, or else its first vehicle that has anyone in it.
    pub fn position(&self) -> Option<Vec2> {
        self.locate(*self.on_foot.first().or(self.people.first())?)
    }

    /// Whether a person or a vehicle counts as being at a point.
    pub fn is_near(&self, entity: Entity, point: Vec2) -> bool {
        self.locate(entity).is_some_and(|at| at.distance(point) <= self.scene.rules.arrival_radius)
    }

    /// Men on foot who have been stopped by a wall are not there, however near they are.
    pub fn is_at(&self, point: Vec2) -> bool {
        let solids = self.scene.footpaths.solids();
        let is_shut_out = |person| {
            let body = self.roster().read::<OnFoot>(person);
            body.is_some_and(|it| !solids.is_in_reach(it.at, Vec3::new(point.x, it.at.y, point.y)))
        };
        self.people.iter().any(|&person| self.is_near(person, point) && !is_shut_out(person))
    }

    pub fn is_walking(&self) -> bool {
        self.people.iter().any(|&person| self.scene.gaits.is_walking(person))
    }

    /// Whether riders could get out. With nothing left to drive, that is from any of its vehicles.
    pub fn has_stopped(&self) -> bool {
        let moving = if self.drivable.is_empty() { &self.people } else { &self.drivable };
        moving.iter().all(|&it| is_stopped(self.roster(), it))
    }

    pub fn lookouts(&self) -> impl Iterator<Item = (&Lookout, &Cadence, Option<&Hearing>)> {
        self.scene.lookouts.iter_many(&self.groups)
    }

    /// Where an escapee was last seen, by any of it that is watching one.
    pub fn watched(&self) -> Option<Vec2> {
        self.lookouts().find_map(|it| it.0.watched())
    }

    pub fn speaker(&self) -> Option<Entity> {
        speaker_of(self.roster(), self.groups.iter().copied())
    }
}

/// The first of some groups that has anyone left to speak.
pub(crate) fn speaker_of(
    forces: &impl Forces,
    mut groups: impl Iterator<Item = Entity>,
) -> Option<Entity> {
    groups.find(|&group| members_of(forces, group).any(|member| is_serving(forces, member)))
}
