//! What makes a sound, and how far it carries.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, InOrder, RegisterState, Sense, StableId, Ticks};
use dragnet_forces::{
    Aircraft, FieldRules, Forces, OnFoot, Person, Roster, SeatedIn, Side, Tolerated, abilities_of,
    aircraft_of, carrier_of, driver_of, is_active, is_escapee, is_stopped, locate,
};
use dragnet_map::Passer;
use dragnet_movement::{Gaits, Working};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::rules::HearingRules;
use crate::sight::Sight;

/// A sound is kept this long, which is as long as a shot gives a man away: time enough to fire back.
const KEPT: Ticks = Ticks(300);
/// Within this, nothing muffles it.
const BESIDE_M: f32 = 15.0;
/// Past this many at once, the oldest is dropped.
const MOST_SOUNDS: usize = 1024;

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("sounds", Sounds::default()).add_observer(make_sound);
    app.add_systems(Sense, make_working_sounds.in_set(FieldSystems::Turns));
}

#[derive(Event)]
pub struct MakeSound(pub Sound);

/// One listener.
#[derive(Clone, Copy)]
pub(crate) struct Ear {
    pub at: Vec3,
    pub is_driving: bool,
    /// How many times as far he hears as the rules say.
    pub keenness: f32,
}

impl Ear {
    pub fn of(forces: &impl Forces, person: Entity) -> Option<Self> {
        let (at, keenness) = (locate(forces, person)?.0, abilities_of(forces, person).hearing);
        let keenness = if aircraft_of(forces, person).is_some() { 0.0 } else { keenness };
        Some(Self { at, is_driving: !is_stopped(forces, person), keenness })
    }
}

/// From the least alarming up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SoundKind {
    Helicopter,
    Footsteps,
    Engine,
    Noise,
    Shot,
    /// Only HQ's side makes these, and soldiers take no notice of them.
    Bark,
    Flare,
}

impl SoundKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Helicopter => "helicopter",
            Self::Footsteps => "footsteps",
            Self::Engine => "engine",
            Self::Noise => "noise",
            Self::Shot => "shot",
            Self::Bark => "bark",
            Self::Flare => "flare",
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
    #[inline]
    pub(crate) fn reaches(
        &self,
        sight: Sight,
        rules: &HearingRules,
        Ear { at: ear, is_driving, keenness }: Ear,
    ) -> bool {
        let carry = self.metres
            * rules.keenness
            * keenness
            * if is_driving { rules.driving_share } else { 1.0 };
        let away = self.at.distance(ear);
        away < carry
            && (away < BESIDE_M.max(carry * rules.muffled_share)
                || sight.solids.is_clear(Passer::Sound(sight.rules.woods()), self.at, ear))
    }

    pub fn of_shot(
        forces: &impl Forces,
        shooter: Entity,
        metres: f32,
        time: Ticks,
    ) -> Option<Self> {
        let (at, maker) = (locate(forces, shooter)?.0, forces.id(carrier_of(forces, shooter)));
        let is_soldiers = !is_escapee(forces, shooter);
        Some(Self { kind: SoundKind::Shot, at, metres, time, maker, is_soldiers })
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

fn make_sound(intent: On<MakeSound>, mut sounds: ResMut<Sounds>) {
    sounds.add(intent.0);
}

fn make_working_sounds(
    workers: Populated<(&StableId, &OnFoot, &Working)>,
    clock: Res<Clock>,
    mut sounds: ResMut<Sounds>,
) {
    for (&id, &OnFoot { at, .. }, working) in workers.iter().in_order_of(|it| it.0) {
        if let Some(metres) = working.stroke_at(clock.now()) {
            sounds.add(Sound {
                kind: SoundKind::Noise,
                at,
                metres,
                time: clock.now(),
                maker: Some(id),
                is_soldiers: false,
            });
        }
    }
}

/// An aircraft that has an ID is one of HQ's.
pub(crate) fn make_rotor_sounds(
    aircraft: Query<(&Aircraft, Option<&StableId>)>,
    (rules, clock): (Res<HearingRules>, Res<Clock>),
    mut sounds: ResMut<Sounds>,
) {
    let (kind, metres, time) = (SoundKind::Helicopter, rules.helicopter, clock.now());
    let mut running: Vec<_> = aircraft.iter().filter(|it| it.0.is_running).collect();
    running.sort_by_key(|it| it.0.id);
    for (aircraft, id) in running {
        sounds.add(Sound {
            kind,
            at: aircraft.at,
            metres,
            time,
            maker: id.copied(),
            is_soldiers: id.is_some(),
        });
    }
}

/// Soldiers know their own side's feet and engines, so only escapees' are listed.
pub(crate) fn make_moving_sounds(
    (roster, gaits): (Roster, Gaits),
    (rules, field, clock): (Res<HearingRules>, Res<FieldRules>, Res<Clock>),
    mut sounds: ResMut<Sounds>,
) {
    sounds.0.retain(|sound| clock.now() - sound.time < KEPT);
    let is_suspect = |&it: &Entity| is_active(&roster, it) && !roster.has::<Tolerated>(it);
    for person in roster.side(Side::Escapees).into_iter().filter(is_suspect) {
        let speed = gaits.speed_of(person);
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
