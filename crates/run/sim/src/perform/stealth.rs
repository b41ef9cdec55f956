//! Keeping low, taking a soldier down, and making a noise on purpose.

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal, Seconds, SimWorld, WithParams};
use dragnet_forces::{FieldRules, OnFoot, Roster, TakeStance};
use dragnet_mission::Takedowns;
use dragnet_movement::Footpaths;
use dragnet_perception::{HearingRules, MakeSound, Sound, SoundKind, Sounds};
use dragnet_view::Stance;
use glam::{Vec3, Vec3Swizzles};

use super::escapees::afoot;
use crate::lookup;
use crate::position::Position;

const FINDING_A_STONE: Seconds = Seconds(2.0);
const HEADROOM_M: f32 = 2.0;

pub(super) fn stance(world: &mut World, who: &str, stance: Stance) -> Result<(), Refusal> {
    afoot(world, who).map(|(person, _)| world.act(TakeStance(person, stance)))
}

pub(super) fn take_down(world: &mut World, who: &str, target: Option<&str>) -> Result<(), Refusal> {
    let (person, _) = afoot(world, who)?;
    let targets = target.map(|name| lookup::people(world, name)).transpose()?;
    let seize = world.with::<(Takedowns, Roster), _>(|(takedowns, roster), _| {
        takedowns.plan(roster, person, targets.as_deref())
    });
    seize.map(|seize| world.act(seize))
}

pub(super) fn noise(world: &mut World, at: &Position, metres: f32) -> Result<(), Refusal> {
    at.resolve(world).map(|at| make_noise(world, None, at, metres))
}

/// A stone falls short of a point that is out of his range, and before whatever it cannot be lobbed over.
pub(super) fn throw(world: &mut World, who: &str, to: Option<&Position>) -> Result<(), Refusal> {
    let (person, OnFoot { at, heading }) = afoot(world, who)?;
    let last =
        world.id_of(person).and_then(|id| world.resource::<Sounds>().last(id, SoundKind::Noise));
    if last.is_some_and(|last| world.now() - last.time < FINDING_A_STONE.ticks()) {
        return Err(Reason::Unable.because(format!("{who} has only just thrown one")));
    }
    let range = world.resource::<FieldRules>().throw_range;
    let flight = match to {
        Some(to) => (to.resolve(world)? - at).xz().clamp_length_max(range),
        None => heading * range,
    };
    let (solids, target) = (world.resource::<Footpaths>().solids(), at.xz() + flight);
    let above = Vec3::new(target.x, at.y + HEADROOM_M, target.y);
    // From under a bridge or in a tunnel he throws along his own level.
    let is_covered = solids.map.on_top(at.xz()).y > at.y + 1.0;
    let lands = solids.landing(
        at,
        if is_covered { solids.map.ground_below(above) } else { solids.map.on_top(target) },
    );
    make_noise(world, Some(person), lands, world.resource::<HearingRules>().thrown);
    Ok(())
}

fn make_noise(world: &mut World, maker: Option<Entity>, at: Vec3, metres: f32) {
    let (maker, time) = (maker.and_then(|it| world.id_of(it)), world.now());
    let sound = Sound { kind: SoundKind::Noise, at, metres, time, maker, is_soldiers: false };
    world.act(MakeSound(sound));
}
