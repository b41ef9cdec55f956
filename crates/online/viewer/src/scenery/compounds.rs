//! A compound's watchtower, and the lamp at its gate.

use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use dragnet::view::{Compound, Footway, Landscape, Playback};

use super::barriers::{FOOTING_M, STEEL};
use super::clearing::Scenery;
use super::footways::{TIMBER, build_rail, is_platform};
use crate::ViewerSystems;
use crate::sculpt::{Paints, Sculpt, rgb};

const WARM: Color = Color::srgb(1.0, 0.88, 0.62);
const LAMP_LUMENS: f32 = 1.5e6;
const LAMP_RANGE_M: f32 = 30.0;
/// The lamp stands in the wall, and would light neither face of it. So its light comes from this far to each side.
const LIGHTS_ASIDE_M: f32 = 1.5;
/// From the platform to the eaves.
const HEADROOM_M: f32 = 2.4;

pub(super) fn plugin(app: &mut App) {
    let systems = (build_compounds.run_if(resource_added::<Landscape>), switch_lamps);
    app.add_systems(Update, systems.chain().in_set(ViewerSystems::Draw));
}

#[derive(Component)]
struct Lamp;

fn build_compounds(
    (landscape, paints): (Res<Landscape>, Res<Paints>),
    mut meshes: ResMut<Assets<Mesh>>,
    mut commands: Commands,
) {
    let mut put_up = |sculpt: Sculpt, paint: &Handle<StandardMaterial>| {
        (Scenery, Mesh3d(meshes.add(sculpt.finish())), MeshMaterial3d(paint.clone()))
    };
    for platform in landscape.footways().filter(|it| is_platform(it, &landscape)) {
        commands.spawn(put_up(tower(&platform, &landscape), &paints.plain));
    }
    for Compound { lamp, centre, .. } in landscape.compounds() {
        let (mut post, mut bulb) = (Sculpt::default(), Sculpt::default());
        let (foot, up) = (lamp.with_y(landscape.height(lamp.xz()) - FOOTING_M), Vec3::Y * 0.2);
        post.rod((foot, lamp - up), (0.1, 0.06), 6, rgb(STEEL));
        post.rod((lamp - up, lamp + up), (0.12, 0.2), 6, rgb(0xD8DCD8));
        post.rod((lamp + up, lamp + 2.0 * up), (0.4, 0.0), 6, rgb(STEEL));
        bulb.rod((-up, up), (0.18, 0.28), 6, WARM.into());
        commands.spawn(put_up(post, &paints.plain));
        let light =
            PointLight { color: WARM, intensity: LAMP_LUMENS, range: LAMP_RANGE_M, ..default() };
        let at = Transform::from_translation(lamp);
        let inwards = (centre.extend(lamp.y).xzy() - lamp).normalize_or_zero() * LIGHTS_ASIDE_M;
        let lights = [inwards, -inwards].map(|it| (light, Transform::from_translation(it)));
        let bulb = (put_up(bulb, &paints.glowing), NotShadowCaster);
        commands.spawn((Lamp, bulb, at, Children::spawn(SpawnIter(lights.into_iter()))));
    }
}

/// A square on four braced legs, with a roof, and railings but towards the stairs.
fn tower(platform: &Footway, landscape: &Landscape) -> Sculpt {
    let (mut sculpt, middle) = (Sculpt::default(), platform.along[platform.along.len() - 1]);
    let back =
        (platform.along[0] - middle).with_y(0.0).normalize_or(Vec3::X) * platform.width / 2.0;
    let (side, timber) = (back.cross(Vec3::Y), rgb(TIMBER));
    let corners = [back + side, side - back, -back - side, back - side].map(|it| middle + it);
    let feet = corners.map(|it| it.with_y(landscape.height(it.xz())));
    sculpt.wall([middle + back, middle - back], [middle.y - 0.2; 2], platform.width, timber);
    for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        let leg = (feet[this] - Vec3::Y * FOOTING_M, corners[this] + Vec3::Y * HEADROOM_M);
        sculpt.rod(leg, (0.13, 0.08), 4, timber * 0.7);
        sculpt.rod((feet[this], corners[next]), (0.05, 0.05), 4, timber * 0.7);
        sculpt.rod((feet[next], corners[this]), (0.05, 0.05), 4, timber * 0.7);
        if next != 0 {
            build_rail(&mut sculpt, [corners[this], corners[next]]);
        }
    }
    let eaves = corners.map(|it| middle + (it - middle) * 1.2 + Vec3::Y * HEADROOM_M);
    let peak = middle + Vec3::Y * (HEADROOM_M + 0.8);
    for (this, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        sculpt.face(&[eaves[next], eaves[this], peak], rgb(0x666468));
    }
    sculpt.face(&eaves, timber);
    sculpt
}

fn switch_lamps(
    mut lamps: Query<&mut Visibility, With<Lamp>>,
    (landscape, playback): (Res<Landscape>, Res<Playback>),
) {
    let is_lit = landscape.is_dark(playback.seconds());
    let wanted = if is_lit { Visibility::Inherited } else { Visibility::Hidden };
    lamps.iter_mut().for_each(|mut visibility| _ = visibility.set_if_neq(wanted));
}
