//! What makes a sound, and how far it carries.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, RegisterState, Sense, SimWorld, StableId, Ticks};
use dragnet_forces::{
    FieldRules, Forces, Person, Roster, SeatedIn, carrier_of, driver_of, is_active, is_stopped,
    locate,
};
use dragnet_movement::{Steering, Walking, speed_of};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::conspicuity::note_conspicuity;
use crate::{HearingRules, Sight, is_glance_tick};

/// A sound is kept this long, which is as long as a shot gives a man away: time enough to fire back.
const KEPT: Ticks = Ticks(300);
/// Sound bends over what is lower than this, such as a wall or a bank.
const BENDS_OVER_M: f32 = 3.0;
/// Within this, nothing muffles it.
const BESIDE_M: f32 = 15.0;
/// Past this many at once, the oldest is dropped.
const MOST_SOUNDS: usize = 1024;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("sounds", Sounds::default());
    let system = make_moving_sounds.run_if(is_glance_tick).before(note_conspicuity);
    app.add_systems(Sense, system.in_set(FieldSystems::Look));
}

/// From the least alarming up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SoundKind {
    Helicopter,
    Footsteps,
    Engine,
    Noise,
    Shot,
}

impl SoundKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Helicopter => "helicopter",
            Self::Footsteps => "footsteps",
            Self::Engine => "engine",
            Self::Noise => "noise",
            Self::Shot => "shot",
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sound {
    pub kind: SoundKind,
    pub at: Vec3,
    /// How far it carries over open ground.
    pub metres: f32,
    pub time: Ticks,
    /// The person on foot or the vehicle that made it.
    pub maker: Option<StableId>,
    /// Whether that is one of HQ's.
    pub is_soldiers: bool,
}

/// Those of the last moments, oldest first. A maker's new one replaces his last of that kind.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Sounds(Vec<Sound>);

impl Sound {
    /// Whether it carries to a listener. Hills, deep woods and buildings muffle it, and so does his own engine.
    pub(crate) fn reaches(
        &self,
        sight: Sight,
        rules: &HearingRules,
        ear: Vec3,
        is_driving: bool,
    ) -> bool {
        let carry =
            self.metres * rules.keenness * if is_driving { rules.driving_share } else { 1.0 };
        let (away, lift) = (self.at.distance(ear), Vec3::Y * BENDS_OVER_M);
        away < carry
            && (away < BESIDE_M.max(carry * rules.muffled_share)
                || sight.is_open(self.at + lift, ear + lift))
    }

    /// That of a person's feet or a vehicle's engine, at some speed.
    pub(crate) fn of_moving(
        (forces, mover): (&impl Forces, Entity),
        speed: f32,
        (rules, field): (&HearingRules, &FieldRules),
        time: Ticks,
    ) -> Option<Self> {
        let (kind, metres) = match forces.read::<Person>(mover) {
            Some(_) => (
                SoundKind::Footsteps,
                rules.running * (speed / field.run_speed) * (speed / field.run_speed),
            ),
            None if is_stopped(forces, mover) => return None,
            None => (SoundKind::Engine, rules.engine),
        };
        let (at, maker) = (locate(forces, mover)?.0, forces.read::<StableId>(mover).copied());
        (metres > 0.0).then_some(Self { kind, at, metres, time, maker, is_soldiers: false })
    }
}

impl Sounds {
    pub fn add(&mut self, sound: Sound) {
        self.0
            .retain(|it| sound.maker.is_none() || (it.maker, it.kind) != (sound.maker, sound.kind));
        self.0.drain(..self.0.len().saturating_sub(MOST_SOUNDS - 1));
        self.0.push(sound);
    }

    pub fn last(&self, maker: StableId, kind: SoundKind) -> Option<&Sound> {
        self.0.iter().find(|it| it.maker == Some(maker) && it.kind == kind)
    }

    pub(crate) fn has_just_fired(&self, maker: StableId) -> bool {
        self.last(maker, SoundKind::Shot).is_some()
    }

    pub(crate) fn since(&self, time: Ticks) -> &[Sound] {
        &self.0[self.0.partition_point(|sound| sound.time < time)..]
    }
}

/// Those of a person on foot or a vehicle: its moving now, and its last shot.
pub(crate) fn sounds_of(world: &World, maker: Entity) -> impl Iterator<Item = Sound> {
    let rules = (world.resource(), world.resource());
    let moving = Sound::of_moving((world, maker), speed_of(world, maker), rules, world.now());
    let shot =
        world.id_of(maker).and_then(|id| world.resource::<Sounds>().last(id, SoundKind::Shot));
    moving.into_iter().chain(shot.copied())
}

pub fn make_shot_sound(world: &mut World, shooter: Entity, metres: f32) {
    let maker = world.id_of(carrier_of(world, shooter));
    let is_soldiers = !dragnet_forces::is_escapee(world, shooter);
    if let Some((at, _)) = locate(world, shooter) {
        let sound =
            Sound { kind: SoundKind::Shot, at, metres, time: world.now(), maker, is_soldiers };
        world.resource_mut::<Sounds>().add(sound);
    }
}

type Mover<'a> = (&'a StableId, Entity, &'a Person, Option<&'a Walking>, Option<&'a Steering>);

/// Soldiers know their own side's feet and engines, so only escapees' are listed.
fn make_moving_sounds(
    people: Query<Mover>,
    roster: Roster,
    (rules, field, clock): (Res<HearingRules>, Res<FieldRules>, Res<Clock>),
    mut sounds: ResMut<Sounds>,
) {
    sounds.0.retain(|sound| clock.now() - sound.time < KEPT);
    let mut escapees: Vec<_> =
        people.iter().filter(|it| it.2.character.is_none() && is_active(&roster, it.1)).collect();
    escapees.sort_by_key(|it| it.0);
    for (_, person, _, walking, steering) in escapees {
        let speed = walking.map(|it| it.speed).or(steering.map(|it| it.speed)).unwrap_or(0.0);
        let mover = match roster.read::<SeatedIn>(person) {
            Some(seated) if driver_of(&roster, seated.0) != Some(person) => continue,
            _ => carrier_of(&roster, person),
        };
        if let Some(sound) =
            Sound::of_moving((&roster, mover), speed, (&rules, &field), clock.now())
        {
            sounds.add(sound);
        }
    }
}
