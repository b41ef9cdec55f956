//! Meshes barriers, gates and footways in squares round the camera, and again when a gate or a gap changes.
//!
//! A town has too many panels for an entity each, or for all of them to be meshed at once.

use std::collections::{BTreeMap, BTreeSet};

use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use dragnet::BarrierStatus;
use dragnet::view::{Landscape, Panel};

use super::clearing::Scenery;
use super::footways::Stretch;
use super::tiles::{FORESHORTENING, JUMP_M};
use super::{barriers, footways, gates};
use crate::ViewerSystems;
use crate::sculpt::{Paints, Sculpt};

const PATCH_M: f32 = 128.0;
/// A patch is meshed when the camera comes within the first, and dropped when it is beyond the second.
const SHOWN_M: (f32, f32) = (700.0, 850.0);

pub(super) fn plugin(app: &mut App) {
    let systems = (
        lay_patches.run_if(resource_added::<Landscape>),
        mark_changes.run_if(resource_changed::<BarrierStatus>),
        mesh_patches,
    );
    app.add_systems(Update, systems.chain().in_set(ViewerSystems::Draw));
}

#[derive(Component)]
struct Patch {
    index: IVec2,
    middle: Vec3,
    footways: Vec<Stretch>,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Bare,
    Meshed,
    Outdated,
}

fn patch_of(at: Vec2) -> IVec2 {
    (at / PATCH_M).floor().as_ivec2()
}

fn area_of(patch: IVec2) -> Rect {
    Rect::from_corners(patch.as_vec2() * PATCH_M, (patch + 1).as_vec2() * PATCH_M)
}

fn middle_of(panel: &Panel) -> Vec2 {
    panel.top[0].midpoint(panel.top[1]).xz()
}

/// Only a square with something on it has a patch.
fn lay_patches(landscape: Res<Landscape>, mut commands: Commands) {
    let mut patches: BTreeMap<[i32; 2], Vec<Stretch>> = BTreeMap::new();
    let (all, whole) = (Rect::from_center_size(Vec2::ZERO, landscape.size()), default());
    let panels = landscape.panels(all, &whole).map(|it| middle_of(&it));
    for at in panels.chain(landscape.gates(&whole).map(|it| it.at)) {
        patches.entry(patch_of(at).to_array()).or_default();
    }
    for stretch in footways::stretches(&landscape) {
        patches.entry(patch_of(stretch.ends[0].xz()).to_array()).or_default().push(stretch);
    }
    for (index, footways) in patches.into_iter().map(|it| (IVec2::from(it.0), it.1)) {
        let middle = landscape.surface(area_of(index).center());
        let patch = Patch { index, middle, footways, state: State::Bare };
        commands.spawn((Scenery, patch, Transform::IDENTITY, Visibility::default()));
    }
}

fn mark_changes(
    (landscape, status): (Res<Landscape>, Res<BarrierStatus>),
    mut patches: Query<&mut Patch>,
    mut shown: Local<BarrierStatus>,
) {
    let gates = landscape.gates(&status).zip(landscape.gates(&shown));
    let gates = gates.filter(|(now, then)| now.state != then.state).map(|it| it.0.at);
    let gaps = status.gaps.iter().chain(&shown.gaps);
    let gaps = gaps.filter(|gap| status.gaps.contains(gap) != shown.gaps.contains(gap));
    // A panel on a border may be counted to either side.
    let spots = gaps.flat_map(|&gap| [-0.1, 0.1].map(|it| Vec2::from(gap) + it)).chain(gates);
    let changed: BTreeSet<_> = spots.map(|at| patch_of(at).to_array()).collect();
    for mut patch in &mut patches {
        if patch.state == State::Meshed && changed.contains(&patch.index.to_array()) {
            patch.state = State::Outdated;
        }
    }
    *shown = status.clone();
}

/// One new patch a frame, the nearest first, so that a moving camera never stutters.
fn mesh_patches(
    mut patches: Query<(Entity, &mut Patch)>,
    camera: Single<&Transform, With<Camera3d>>,
    mut mesher: Mesher,
    mut last_eye: Local<Option<Vec3>>,
) {
    let eye = camera.translation;
    let has_jumped = last_eye.replace(eye).is_none_or(|last| last.distance(eye) > JUMP_M);
    let mut wanted = Vec::new();
    for (entity, mut patch) in &mut patches {
        let away = ((patch.middle - eye) * FORESHORTENING).length();
        match patch.state {
            State::Bare if away <= SHOWN_M.0 => wanted.push((away, entity, patch)),
            State::Bare => {}
            _ if away > SHOWN_M.1 => {
                mesher.commands.entity(entity).despawn_related::<Children>();
                patch.state = State::Bare;
            }
            State::Outdated => mesher.mesh(entity, &mut patch),
            State::Meshed => {}
        }
    }
    wanted.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, entity, mut patch) in wanted.into_iter().take(if has_jumped { usize::MAX } else { 1 }) {
        mesher.mesh(entity, &mut patch);
    }
}

#[derive(SystemParam)]
struct Mesher<'w, 's> {
    landscape: Res<'w, Landscape>,
    status: Res<'w, BarrierStatus>,
    paints: Res<'w, Paints>,
    meshes: ResMut<'w, Assets<Mesh>>,
    commands: Commands<'w, 's>,
}

impl Mesher<'_, '_> {
    fn mesh(&mut self, entity: Entity, patch: &mut Patch) {
        let (landscape, status) = (&*self.landscape, &*self.status);
        let (mut solid, mut netting) = (Sculpt::default(), Sculpt::default());
        let is_own = |at: Vec2| patch_of(at) == patch.index;
        let panels = landscape.panels(area_of(patch.index), status);
        for panel in panels.filter(|it| it.gate.is_none() && is_own(middle_of(it))) {
            barriers::build((&mut solid, &mut netting), &panel, landscape);
        }
        for gate in landscape.gates(status).filter(|it| is_own(it.at)) {
            let near =
                landscape.panels(Rect::from_center_size(gate.at, Vec2::splat(gate.width)), status);
            let panels: Vec<_> = near.filter(|it| it.gate == Some(gate.index)).collect();
            gates::hang((&mut solid, &mut netting), &gate, &panels, landscape);
        }
        patch.footways.iter().for_each(|it| footways::lay(&mut solid, it, landscape));

        self.commands.entity(entity).despawn_related::<Children>();
        let mut part = |sculpt: Sculpt, paint: &Handle<StandardMaterial>| {
            let mesh = (!sculpt.is_empty()).then(|| self.meshes.add(sculpt.finish()))?;
            Some((Mesh3d(mesh), MeshMaterial3d(paint.clone()), ChildOf(entity)))
        };
        if let Some(solid) = part(solid, &self.paints.plain) {
            self.commands.spawn(solid);
        }
        if let Some(netting) = part(netting, &self.paints.netting) {
            self.commands.spawn((netting, NotShadowCaster));
        }
        patch.state = State::Meshed;
    }
}
