//! Lets a plugin see as soldiers do, and tell HQ as they must: by radio.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Checker, Clock, GameEvent, Reason};
use dragnet_forces::{Forces, Roster, SeatedIn, Side, is_active};
use dragnet_perception::{Vision, is_in_view, top_of};
use dragnet_physics::Ground;
use dragnet_radio::FixedRadios;
use glam::{Vec2, Vec3, Vec3Swizzles};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Messages<Sighted>>();
}

/// A system parameter: the time, the ground, and who can be seen from where.
#[derive(SystemParam)]
pub struct Senses<'w, 's> {
    roster: Roster<'w, 's>,
    vision: Vision<'w>,
    clock: Res<'w, Clock>,
}

/// An escapee who is in sight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Seen {
    /// His name.
    pub name: String,
    /// Where he truly is, as x and z.
    pub at: [f32; 2],
    /// Whether he is in a vehicle.
    pub is_mounted: bool,
}

impl Senses<'_, '_> {
    /// The tick that is being run, from 1.
    pub fn tick(&self) -> u64 {
        self.clock.now().0
    }

    /// The point so many metres above the ground at x and z; `None` off the map.
    pub fn above_ground(&self, at: [f32; 2], metres: f32) -> Option<[f32; 3]> {
        let map = self.vision.sight().map;
        map.contains(at.into()).then(|| (map.on_top(at.into()) + Vec3::Y * metres).into())
    }

    /// The escapees at large whom a soldier's eyes could see from a point, in order of creation.
    /// Stance, cover, light, haze and all that stands between count. `facing` is x and z, and
    /// `degrees` is the whole width of the view.
    pub fn escapees_in_sight(&self, from: [f32; 3], facing: [f32; 2], degrees: f32) -> Vec<Seen> {
        let (sight, roster) = (self.vision.sight(), &self.roster);
        let (from, facing) = (Vec3::from(from), Vec2::from(facing).normalize_or_zero());
        let at_large = roster.side(Side::Escapees).into_iter().filter(|&it| is_active(roster, it));
        let seen = at_large.filter_map(|person| {
            let top = top_of(roster, person)?;
            let is_seen = from.distance(top) <= sight.range_for(roster, person, false)
                && is_in_view(facing, (top - from).xz(), degrees)
                && sight.is_clear(from, top);
            let is_mounted = roster.read::<SeatedIn>(person).is_some();
            is_seen.then(|| Seen {
                name: roster.name(person).to_owned(),
                at: top.xz().into(),
                is_mounted,
            })
        });
        seen.collect()
    }
}

/// A message: a sensor reports a sighting. It is a plugin's only way to tell HQ anything.
///
/// It goes by radio from `sensor/NAME`, on an antenna 10 m high, so it takes air time, and a hill or
/// jamming can stop it. A sensor sends one at a time: another is dropped while one is on air.
#[derive(Message, Clone, Debug)]
pub struct Sighted {
    sensor: String,
    antenna: Vec2,
    at: Vec2,
    is_mounted: bool,
    heads: usize,
}

impl Sighted {
    /// Of one man on foot. Both points are x and z.
    pub fn new(sensor: &str, antenna: [f32; 2], at: [f32; 2]) -> Self {
        Self {
            sensor: sensor.to_owned(),
            antenna: antenna.into(),
            at: at.into(),
            is_mounted: false,
            heads: 1,
        }
    }

    /// Whether he is in a vehicle.
    pub fn mounted(self, is_mounted: bool) -> Self {
        Self { is_mounted, ..self }
    }

    /// How many there are, from 1 to 255.
    pub fn heads(self, count: usize) -> Self {
        Self { heads: count.clamp(1, 255), ..self }
    }
}

pub(super) fn report_sightings(
    mut sighted: ResMut<Messages<Sighted>>,
    ground: Res<Ground>,
    mut radios: FixedRadios,
) {
    // The order of a host's query may differ once a run is resumed.
    let mut sighted: Vec<Sighted> = sighted.drain().collect();
    sighted.sort_by(|a, b| a.sensor.cmp(&b.sensor));
    for Sighted { sensor, antenna, at, is_mounted, heads } in sighted {
        let mut faults = Checker::run(|checker| {
            checker.name("sensor", &sensor);
            let is_on_map = ground.0.contains(antenna) && ground.0.contains(at);
            checker.require("at", is_on_map, || "a point of it is off the map".to_owned());
        });
        match faults.pop() {
            None => radios.send_sighting((&sensor, antenna), at, (is_mounted, heads)),
            Some(fault) => radios.log.record(GameEvent::ActionRefused {
                action: "Sighted".into(),
                who: Some(sensor),
                reason: Reason::Invalid,
                detail: fault.message,
            }),
        }
    }
}
