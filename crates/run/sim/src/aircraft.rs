//! Aircraft, as bodies and as figures.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_forces::Aircraft;
use dragnet_physics::heading_rotation;
use dragnet_view::{Body, BodyKind, Figure, Identity, Looks, Pose};

/// Far above any that an entity gets, and still exact in JSON.
const FIRST_ID: u64 = 1 << 48;

fn all(world: &World) -> impl Iterator<Item = Aircraft> {
    let mut all: Vec<_> = world.unordered::<Aircraft>().cloned().collect();
    all.sort_by_key(|aircraft| aircraft.number);
    all.into_iter()
}

pub(crate) fn bodies(world: &World) -> impl Iterator<Item = Body> {
    all(world).map(|Aircraft { name, at, heading, speed, odometer, state, .. }| Body {
        name,
        kind: BodyKind::Aircraft,
        position: at.into(),
        heading: heading.into(),
        speed,
        upright: 1.0,
        odometer: odometer.into(),
        state: state.to_owned(),
        items: Default::default(),
        health: 1.0,
        rounds: None,
        stance: None,
    })
}

pub(crate) fn figures(world: &World) -> impl Iterator<Item = Figure> {
    all(world).map(|Aircraft { number, model, name, at, heading, .. }| {
        let (id, kind, model) = (FIRST_ID + number as u64, BodyKind::Aircraft, model.to_owned());
        let (position, rotation) = (at.into(), heading_rotation(heading).into());
        Figure {
            identity: Identity { id, name, kind, model },
            pose: Pose { position, rotation, steer: 0.0, turret: 0.0, aim: None },
            looks: Looks {
                is_down: false,
                life: None,
                shot: None,
                riding: None,
                stance: None,
                has_light: false,
                is_reloading: false,
            },
        }
    })
}
