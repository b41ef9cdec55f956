//! Picks the meshes for each figure.

use std::collections::BTreeMap;

use bevy::prelude::*;
use dragnet::view::{Landscape, Parts, Playback};
use dragnet::{BodyKind, Identity, Life, Looks};

use super::people::Posture;
use super::{beams, dog, helicopter, lamps, obstacles, people, vehicles};
use crate::sculpt::Paints;
use crate::{Layers, ViewerSystems};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Wardrobe>().add_systems(Startup, lamps::sort_on_the_cpu);
    app.add_systems(
        Update,
        (dress, obstacles::dress, move_parts, show_the_truth, beams::switch_on, beams::aim)
            .chain()
            .in_set(ViewerSystems::Draw),
    );
}

/// Meshes by model and part.
#[derive(Resource, Default)]
struct Wardrobe(BTreeMap<(String, String), Handle<Mesh>>);

/// What a figure looked like when it got its meshes.
#[derive(Component, PartialEq)]
struct Dressed(Looks);

#[derive(Component, Clone, Copy)]
enum Part {
    Wheel(usize),
    Turret,
    Rotor,
}

fn dress(
    figures: Query<(Entity, &Identity, &Looks, Option<&Dressed>), Changed<Looks>>,
    (landscape, paints): (Res<Landscape>, Res<Paints>),
    (mut wardrobe, mut meshes): (ResMut<Wardrobe>, ResMut<Assets<Mesh>>),
    mut commands: Commands,
) {
    for (entity, identity, looks, dressed) in &figures {
        let now = Dressed(Looks { beam: None, shot: None, ..looks.clone() });
        if dressed == Some(&now) {
            continue;
        }
        let shape = landscape.shape_of(identity);
        let paint = if looks.is_down && (shape.is_some() || identity.kind == BodyKind::Aircraft) {
            &paints.burnt
        } else {
            &paints.plain
        };
        let mut wear = |part: &str, make: &dyn Fn() -> Mesh| {
            let mesh = wardrobe
                .0
                .entry((identity.model.clone(), part.to_owned()))
                .or_insert_with(|| meshes.add(make()));
            (Mesh3d(mesh.clone()), MeshMaterial3d(paint.clone()), ChildOf(entity))
        };
        commands.entity(entity).despawn_related::<Children>().insert((Visibility::default(), now));
        if identity.kind == BodyKind::Flare {
            commands
                .spawn(wear("spark", &beams::spark))
                .insert(MeshMaterial3d(paints.glowing.clone()));
            continue;
        } else if identity.kind == BodyKind::Dog {
            commands.spawn(wear(&looks.is_down.to_string(), &|| dog::dog(looks.is_down)));
            continue;
        } else if looks.has_light && identity.kind != BodyKind::Aircraft {
            commands.spawn((lamps::beam(shape), ChildOf(entity)));
            let glass = wear("lamps", &|| lamps::glass(shape));
            commands.spawn(glass).insert(MeshMaterial3d(paints.glowing.clone()));
        }
        if identity.kind == BodyKind::Aircraft {
            let mut hull =
                commands.spawn(wear("hull", &|| helicopter::hull(identity.model != "helicopter")));
            // One that flies shows by its own light, so that it can be found at night.
            hull.insert_if(MeshMaterial3d(paints.glowing.clone()), || looks.has_light);
            let rotor =
                (wear("rotor", &helicopter::rotor), Transform::from_translation(helicopter::HUB));
            commands.spawn(rotor).insert_if(Part::Rotor, || looks.has_light);
            continue;
        }
        if looks.life == Some(Life::Escaped) {
            continue;
        }
        let Some(shape) = shape else {
            let posture = Posture::of(looks);
            commands.spawn(wear(&format!("{posture:?}"), &|| {
                people::person(identity.model == "escapee", posture)
            }));
            continue;
        };
        commands.spawn(wear("hull", &|| vehicles::hull(shape, &identity.model)));
        for wheel in 0..shape.wheels.len() {
            commands.spawn((wear("wheel", &|| vehicles::wheel(shape)), Part::Wheel(wheel)));
        }
        if shape.gun.is_some() {
            commands.spawn((wear("turret", &|| vehicles::turret(shape)), Part::Turret));
        }
    }
}

fn move_parts(
    mut parts: Query<(&Part, &ChildOf, &mut Transform)>,
    vehicles: Query<&Parts>,
    playback: Res<Playback>,
) {
    let turn = (playback.seconds() * helicopter::RADIANS_PER_SECOND % std::f64::consts::TAU) as f32;
    let rotor =
        Transform::from_translation(helicopter::HUB).with_rotation(Quat::from_rotation_y(turn));
    for (part, parent, mut transform) in &mut parts {
        let pose = vehicles.get(parent.parent()).ok().and_then(|poses| match *part {
            Part::Wheel(wheel) => poses.wheels.get(wheel).copied(),
            Part::Turret => poses.turret,
            Part::Rotor => Some(rotor),
        });
        transform.set_if_neq(pose.unwrap_or_default());
    }
}

fn show_the_truth(mut figures: Query<&mut Visibility, With<Identity>>, layers: Res<Layers>) {
    let wanted = if layers.is_truth { Visibility::Inherited } else { Visibility::Hidden };
    figures.iter_mut().for_each(|mut visibility| _ = visibility.set_if_neq(wanted));
}
