//! The light of searchlights and flares. Each is an entity of its own, which swings to where it is told to fall.

use bevy::prelude::*;
use dragnet::{BodyKind, Identity, Looks};

use crate::sculpt::{Paints, Sculpt, rgb};

/// The lux that each gives where it falls, and the radius of its pool there.
const FLARE: (f32, f32) = (2200.0, 100.0);
const FROM_THE_AIR: (f32, f32) = (3000.0, 70.0);
const ON_A_JEEP: (f32, f32) = (9000.0, 65.0);
const MAST_M: f32 = 2.6;
/// A beam is told where to point four times a second, and goes this share of the rest of the way in one.
const SWING: f32 = 6.0;

/// Links a beam to the figure that it comes from.
#[derive(Component)]
pub(super) struct Beam {
    source: Entity,
    falls_on: Vec3,
}

/// The flare itself, which is drawn far larger than life so that it shows from afar.
pub(super) fn spark() -> Mesh {
    let mut sculpt = Sculpt::default();
    for end in [Vec3::Y, Vec3::NEG_Y] {
        sculpt.rod((Vec3::ZERO, end * 1.6), (1.1, 0.05), 8, rgb(0xFFF6D8));
    }
    sculpt.finish()
}

fn lens_mesh() -> Mesh {
    let mut sculpt = Sculpt::default();
    sculpt.rod((Vec3::ZERO, Vec3::NEG_Z * 0.5), (0.3, 0.4), 8, rgb(0xFFF6D8));
    sculpt.finish()
}

pub(super) fn switch_on(
    figures: Query<(Entity, &Looks), Changed<Looks>>,
    beams: Query<&Beam>,
    (paints, mut meshes): (Res<Paints>, ResMut<Assets<Mesh>>),
    mut lens: Local<Option<Handle<Mesh>>>,
    mut commands: Commands,
) {
    for (source, falls_on) in figures.iter().filter_map(|it| Some((it.0, it.1.beam?.into()))) {
        if beams.iter().all(|it| it.source != source) {
            let lens = Mesh3d(lens.get_or_insert_with(|| meshes.add(lens_mesh())).clone());
            // A light that had a mesh of its own would go out whenever that was off the screen.
            let lens = (lens, MeshMaterial3d(paints.glowing.clone()));
            commands.spawn((Beam { source, falls_on }, SpotLight::default())).with_child(lens);
        }
    }
}

type Source<'a> = (&'a Identity, &'a Looks, &'a Transform, &'a Visibility);
type Lamp<'a> = (Entity, &'a mut Beam, &'a mut SpotLight, &'a mut Transform, &'a mut Visibility);

pub(super) fn aim(
    mut beams: Query<Lamp>,
    figures: Query<Source, Without<Beam>>,
    time: Res<Time<Real>>,
    mut commands: Commands,
) {
    for (entity, mut beam, mut light, mut transform, mut visibility) in &mut beams {
        let source = figures.get(beam.source).ok();
        let Some(((identity, _, body, &shown), target)) =
            source.and_then(|it| Some((it, it.1.beam?)))
        else {
            commands.entity(entity).despawn();
            continue;
        };
        beam.falls_on = beam.falls_on.lerp(target.into(), (SWING * time.delta_secs()).min(1.0));
        let (from, (lux, radius)) = match identity.kind {
            BodyKind::Flare => (body.translation, FLARE),
            BodyKind::Aircraft => (body.translation, FROM_THE_AIR),
            _ => (body.translation + Vec3::Y * MAST_M, ON_A_JEEP),
        };
        let throw = from.distance(beam.falls_on).max(1.0);
        let outer_angle = Vec2::new(throw, radius).to_angle();
        *light = SpotLight {
            color: Color::srgb(0.95, 0.97, 1.0),
            intensity: lux * 4.0 * std::f32::consts::PI * throw * throw,
            range: 2.0 * Vec2::new(throw, radius).length(),
            inner_angle: 0.8 * outer_angle,
            outer_angle,
            ..default()
        };
        *transform = Transform::from_translation(from).looking_at(beam.falls_on, Vec3::X + Vec3::Y);
        visibility.set_if_neq(shown);
    }
}
