//! Builds meshes from primitives. Colour is in the vertices, so one material serves for all.

use std::f32::consts::TAU;

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Paints>();
}

#[derive(Resource)]
pub(crate) struct Paints {
    pub plain: Handle<StandardMaterial>,
    pub burnt: Handle<StandardMaterial>,
    pub glowing: Handle<StandardMaterial>,
    /// It is seen through, and from both sides.
    pub netting: Handle<StandardMaterial>,
}

impl FromWorld for Paints {
    fn from_world(world: &mut World) -> Self {
        let mut materials = world.resource_mut::<Assets<StandardMaterial>>();
        let glowing = materials.add(StandardMaterial { unlit: true, ..default() });
        let netting = materials.add(StandardMaterial {
            base_color: Color::WHITE.with_alpha(0.25),
            alpha_mode: AlphaMode::Blend,
            perceptual_roughness: 0.95,
            reflectance: 0.1,
            double_sided: true,
            cull_mode: None,
            ..default()
        });
        let mut matte = |base_color| {
            materials.add(StandardMaterial {
                base_color,
                perceptual_roughness: 0.95,
                reflectance: 0.1,
                ..default()
            })
        };
        Self {
            plain: matte(Color::WHITE),
            burnt: matte(Color::srgb(0.42, 0.3, 0.3)),
            glowing,
            netting,
        }
    }
}

pub(crate) fn rgb(hex: u32) -> LinearRgba {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color::srgb_u8(red, green, blue).into()
}

/// A repeatable number from 0 to 1 for a point.
pub(crate) fn speckle(at: Vec2, salt: u32) -> f32 {
    let mixed = (at.x.to_bits() ^ salt).wrapping_mul(0x9E37_79B9).rotate_left(15)
        ^ at.y.to_bits().wrapping_mul(0x85EB_CA6B).rotate_left(7);
    let mixed = (mixed ^ (mixed >> 15)).wrapping_mul(0x2C1B_3C6D);
    ((mixed ^ (mixed >> 13)).wrapping_mul(0x297A_2D39) >> 8) as f32 / (1 << 24) as f32
}

#[derive(Default)]
pub(crate) struct Sculpt {
    /// Where what is added next goes.
    pub frame: Transform,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    colours: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl Sculpt {
    /// Returns its index.
    pub fn vertex(&mut self, at: Vec3, normal: Vec3, colour: LinearRgba) -> u32 {
        self.positions.push(at);
        self.normals.push(normal);
        self.colours.push(colour.with_alpha(1.0).to_f32_array());
        self.positions.len() as u32 - 1
    }

    pub fn triangle(&mut self, corners: [u32; 3]) {
        self.indices.extend(corners);
    }

    /// A flat convex face, whose corners run anticlockwise as seen from outside.
    pub fn face(&mut self, corners: &[Vec3], colour: LinearRgba) {
        let edges =
            corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0]));
        let (normal, first) = (
            self.frame.rotation * edges.sum::<Vec3>().normalize_or(Vec3::Y),
            self.positions.len() as u32,
        );
        corners.iter().for_each(|&corner| _ = self.vertex(self.frame * corner, normal, colour));
        (2..corners.len() as u32)
            .for_each(|next| self.triangle([first, first + next - 1, first + next]));
    }

    /// Joins two rings of as many corners, which run anticlockwise as seen from beyond `to`, and caps them.
    pub fn loft(&mut self, from: &[Vec3], to: &[Vec3], colour: LinearRgba) {
        for (this, next) in (0..from.len()).map(|corner| (corner, (corner + 1) % from.len())) {
            self.face(&[from[this], from[next], to[next], to[this]], colour);
        }
        self.face(to, colour);
        self.face(&from.iter().rev().copied().collect::<Vec<_>>(), colour);
    }

    /// A box between two corners.
    pub fn block(&mut self, low: [f32; 3], high: [f32; 3], colour: LinearRgba) {
        self.slab(
            (low[0], high[0]),
            &[(low[2], low[1]), (low[2], high[1]), (high[2], high[1]), (high[2], low[1])],
            colour,
        );
    }

    /// A side view, as z and y, stretched from left to right. Its corners run up the front and down the back.
    pub fn slab(&mut self, (left, right): (f32, f32), outline: &[(f32, f32)], colour: LinearRgba) {
        let [from, to] = [left.min(right), left.max(right)]
            .map(|x| outline.iter().map(|&(z, y)| Vec3::new(x, y, z)).collect::<Vec<_>>());
        self.loft(&from, &to, colour);
    }

    /// An upright wall under a line, down to a height at each end.
    pub fn wall(&mut self, top: [Vec3; 2], feet: [f32; 2], thickness: f32, colour: LinearRgba) {
        let right = (top[1] - top[0]).cross(Vec3::Y).normalize_or(Vec3::X) * thickness / 2.0;
        let roof = [top[0] - right, top[0] + right, top[1] + right, top[1] - right];
        let floor = [0, 1, 2, 3].map(|corner| roof[corner].with_y(feet[corner / 2]));
        self.loft(&floor, &roof, colour);
    }

    /// A cylinder or a frustum, with a radius at each end.
    pub fn rod(
        &mut self,
        (from, to): (Vec3, Vec3),
        radii: (f32, f32),
        sides: u8,
        colour: LinearRgba,
    ) {
        let (across, along) = (to - from).normalize_or(Vec3::Y).any_orthonormal_pair();
        let spoke = |side: u8| Vec2::from_angle(TAU * f32::from(side) / f32::from(sides));
        let ring = |centre: Vec3, radius: f32| {
            (0..sides)
                .map(spoke)
                .map(|s| centre + (across * s.x + along * s.y) * radius)
                .collect::<Vec<_>>()
        };
        let base = ring(from, radii.0);
        if radii.1 > 0.0 {
            return self.loft(&base, &ring(to, radii.1), colour);
        }
        (0..base.len())
            .for_each(|side| self.face(&[base[side], base[(side + 1) % base.len()], to], colour));
    }

    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    pub fn finish(self) -> Mesh {
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, self.normals)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colours)
            .with_inserted_indices(Indices::U32(self.indices))
    }
}
