//! Aircraft and flares, as bodies and as figures.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_forces::{Aircraft, health_of};
use dragnet_hunters::Flare;
use dragnet_perception::Light;
use dragnet_physics::{Condition, Ground, heading_rotation};
use dragnet_view::{Body, BodyKind, Figure, Identity, Looks, Pose};
use glam::Quat;

fn all(world: &World) -> Vec<(Entity, &Aircraft)> {
    let mut all = Vec::new();
    world.visit::<(Entity, &Aircraft)>(|it| all.push(it));
    all.sort_by_key(|it| it.1.id);
    all
}

fn is_wreck(world: &World, entity: Entity) -> bool {
    world.get(entity) == Some(&Condition::Destroyed)
}

/// Where the searchlight or the flare that is on an entity shines.
pub(crate) fn beam(world: &World, entity: Entity) -> Option<[f32; 3]> {
    let light = world.get::<Light>(entity).filter(|it| it.range > 0.0)?;
    Some(light.falls_on(&world.resource::<Ground>().0).into())
}

pub(crate) fn bodies(world: &World) -> impl Iterator<Item = Body> {
    all(world).into_iter().map(|(entity, aircraft)| Body {
        name: aircraft.name.clone(),
        kind: BodyKind::Aircraft,
        position: aircraft.at.into(),
        heading: aircraft.heading.into(),
        speed: aircraft.speed,
        upright: 1.0,
        odometer: aircraft.odometer.into(),
        state: aircraft.state.clone(),
        items: Default::default(),
        health: if is_wreck(world, entity) { 0.0 } else { health_of(world, entity) },
        rounds: None,
        stance: None,
    })
}

pub(crate) fn figures(world: &World) -> impl Iterator<Item = Figure> {
    let aircraft = all(world).into_iter().map(|(entity, aircraft)| {
        let Aircraft { id, model, name, at, heading, .. } = aircraft.clone();
        Figure {
            identity: Identity { id, name, kind: BodyKind::Aircraft, model },
            pose: Pose {
                position: at.into(),
                rotation: heading_rotation(heading).into(),
                ..Pose::default()
            },
            looks: Looks {
                is_down: is_wreck(world, entity),
                has_light: aircraft.is_running,
                beam: beam(world, entity),
                ..Looks::default()
            },
        }
    });
    let flares = world.each::<Flare>().filter_map(|(entity, flare)| {
        let (id, name, model) =
            (world.id_of(entity)?.0, format!("{}/flare", flare.by), "flare".to_owned());
        let position = world.get::<Light>(entity)?.at.into();
        Some(Figure {
            identity: Identity { id, name, kind: BodyKind::Flare, model },
            pose: Pose { position, rotation: Quat::IDENTITY.into(), ..Pose::default() },
            looks: Looks { beam: beam(world, entity), ..Looks::default() },
        })
    });
    aircraft.chain(flares)
}
