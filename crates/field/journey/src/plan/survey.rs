//! Whether a vehicle can be created at a start: firm, dry, level ground, and nothing in the way.

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal, SimWorld};
use dragnet_forces::OnFoot;
use dragnet_map::Map;
use dragnet_physics::{Ground, Obstacle, Space, UprightBox};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::layout::{Start, spot};
use crate::rules::StartRules;

/// How far above a start's altitude the ground is looked for. A bridge overhead is higher.
const PROBE_M: f32 = 2.5;
const PERSON_HALF_SIZE: Vec3 = Vec3::new(0.25, 0.9, 0.25);

/// Why a start cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StartFault {
    OffTheMap,
    Wet,
    TooLow,
    Uneven,
    WrongAltitude,
    Blocked(String),
}

impl StartFault {
    pub fn reason(&self) -> Reason {
        if matches!(self, Self::Blocked(_)) { Reason::Obstructed } else { Reason::BadGround }
    }

    pub fn describe(&self, rules: &StartRules) -> String {
        match self {
            Self::OffTheMap => "off the map".to_owned(),
            Self::Wet => "in water".to_owned(),
            Self::TooLow => format!("no more than {} m above the sea", rules.min_altitude),
            Self::Uneven => {
                format!("on ground that spans more than {} m in height", rules.max_span)
            }
            Self::WrongAltitude => {
                format!("more than {} m above or below the ground", rules.altitude_tolerance)
            }
            Self::Blocked(by) => format!("blocked by {by}"),
        }
    }
}

/// The world as a dispatch sees it.
pub struct Survey<'a> {
    world: &'a World,
    map: &'a Map,
    rules: &'a StartRules,
    /// Of the vehicles that are to be created.
    lengths: &'a [f32],
    people: Vec<(Entity, UprightBox)>,
}

impl<'a> Survey<'a> {
    pub fn of(world: &'a World, lengths: &'a [f32]) -> Self {
        let solid = |stance: &OnFoot| UprightBox {
            centre: stance.at + Vec3::Y * PERSON_HALF_SIZE.y,
            heading: stance.heading,
            half_size: PERSON_HALF_SIZE,
        };
        let people =
            world.each::<OnFoot>().map(|(person, stance)| (person, solid(stance))).collect();
        Self { world, map: &world.resource::<Ground>().0, rules: world.resource(), lengths, people }
    }

    /// The space over a start, if the ground under it is sound.
    pub fn ground(
        &self,
        index: usize,
        &Start { at, heading, .. }: &Start,
    ) -> Result<UprightBox, StartFault> {
        let rules = self.rules.for_length(self.lengths[index]);
        let samples: Vec<Vec3> = self.grid((at, heading), rules.length, (3, 3)).collect();
        let (lowest, highest) = samples
            .iter()
            .fold((f32::MAX, f32::MIN), |(low, high), s| (low.min(s.y), high.max(s.y)));
        let is_sheltered = |at: Vec3| {
            self.map.terrain().is_kept_dry(at.xz()) || self.map.tunnels().floor_under(at).is_some()
        };
        let faults = [
            (samples.iter().any(|sample| !self.map.contains(sample.xz())), StartFault::OffTheMap),
            (samples.iter().any(|&sample| self.map.is_under_water(sample)), StartFault::Wet),
            (
                samples.iter().any(|&it| it.y <= rules.min_altitude && !is_sheltered(it)),
                StartFault::TooLow,
            ),
            (highest - lowest > rules.max_span, StartFault::Uneven),
            (
                (highest - at.y).max(at.y - lowest) > rules.altitude_tolerance,
                StartFault::WrongAltitude,
            ),
        ];
        if let Some((_, fault)) = faults.into_iter().find(|fault| fault.0) {
            return Err(fault);
        }
        // A box that is swept upwards fills the same space as a taller one.
        let (floor, roof) = (lowest + rules.floor, highest + rules.roof + rules.sweep);
        let half_size = Vec3::new(rules.width, roof - floor, rules.length) / 2.0;
        Ok(UprightBox { centre: at.with_y(floor.midpoint(roof)), heading, half_size })
    }

    /// Asks the physical world whether a space is empty.
    pub fn clearance(&self, space: &UprightBox) -> Result<(), StartFault> {
        let blocked = |by: &str| Err(StartFault::Blocked(by.to_owned()));
        if !(space.centre.is_finite() && space.half_size.is_finite() && space.heading.is_finite()) {
            return blocked("a figure that is not finite");
        }
        let floor = space.centre - Vec3::Y * space.half_size.y;
        let length = 2.0 * space.half_size.z;
        let metres = (self.rules.width as u16 + 1, length as u16 + 1);
        if self
            .grid((floor, space.heading), length, metres)
            .any(|at| self.map.is_under_water(at.with_y(at.y.max(floor.y))))
        {
            return Err(StartFault::Wet);
        }
        if let Some((person, _)) = self.people.iter().find(|(_, solid)| solid.intersects(space)) {
            return blocked(self.world.label_of(*person));
        }
        match self.world.resource::<Space>().obstacle_in(space) {
            Some(Obstacle::Vehicle(id)) => {
                blocked(self.world.entity_of(id).map_or("", |e| self.world.label_of(e)))
            }
            Some(scenery) => blocked(&scenery.phrase()),
            None => Ok(()),
        }
    }

    /// Checks starts, against the world and against one another.
    pub fn check_all(&self, starts: &[Start]) -> Result<(), Refusal> {
        let refuse = |index: usize, fault: StartFault| {
            let (at, what) = (spot(starts[index].at.xz()), fault.describe(self.rules));
            fault.reason().because(format!("the start of vehicle {index} at {at} is {what}"))
        };
        let ground = |(index, start): (usize, &Start)| {
            self.ground(index, start).map_err(|f| refuse(index, f))
        };
        let spaces = starts.iter().enumerate().map(ground).collect::<Result<Vec<_>, _>>()?;
        for (index, space) in spaces.iter().enumerate() {
            self.clearance(space).map_err(|fault| refuse(index, fault))?;
            if let Some(other) = spaces[..index].iter().position(|other| other.intersects(space)) {
                return Err(refuse(
                    index,
                    StartFault::Blocked(format!("the start of vehicle {other}")),
                ));
            }
        }
        Ok(())
    }

    /// Points of the ground over a start's rectangle, edge to edge.
    fn grid(
        &self,
        (at, heading): (Vec3, Vec2),
        length: f32,
        (columns, rows): (u16, u16),
    ) -> impl Iterator<Item = Vec3> {
        let share = |step: u16, count: u16| f32::from(step) / f32::from(count - 1) - 0.5;
        (0..columns * rows).map(move |index| {
            let offset = heading.perp() * (share(index % columns, columns) * self.rules.width)
                + heading * (share(index / columns, rows) * length);
            let above = at + Vec3::new(offset.x, PROBE_M, offset.y);
            self.map.ground_below(above)
        })
    }
}
