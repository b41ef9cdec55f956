//! Paints the land for a player's map.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use dragnet::view::{Ground, Landscape};
use dragnet::{BarrierKind, BarrierStatus};

const TEXELS: f32 = 640.0;
/// Where a texel is wider than this, gates and paths would only be specks.
const DETAILED_M: f32 = 5.0;
/// A barrier that is shorter than this many texels is left out.
const SHORTEST_BARRIER: f32 = 3.0;

struct Chart {
    size: Vec2,
    /// The width of a texel.
    metres: f32,
    texels: UVec2,
    colours: Vec<[u8; 4]>,
}

impl Chart {
    fn dot(&mut self, at: Vec2, [red, green, blue]: [u8; 3]) {
        let texel = ((at + self.size / 2.0) / self.metres).as_uvec2().min(self.texels - 1);
        self.colours[(texel.y * self.texels.x + texel.x) as usize] = [red, green, blue, 255];
    }

    fn bold_dot(&mut self, at: Vec2, colour: [u8; 3]) {
        [Vec2::ZERO, Vec2::X, Vec2::Y]
            .into_iter()
            .for_each(|it| self.dot(at + it * self.metres, colour));
    }

    /// Offsets from `-half` to `half`, close enough to miss no texel.
    fn across(&self, half: f32) -> impl Iterator<Item = f32> + use<> {
        let steps = (half / self.metres * 2.0).ceil() as i16;
        (-steps..=steps).map(move |step| half * f32::from(step) / f32::from(steps.max(1)))
    }

    fn along(&self, line: &[Vec2]) -> Vec<Vec2> {
        let points = |pair: &[Vec2]| {
            let (middle, half) = (pair[0].midpoint(pair[1]), (pair[1] - pair[0]) / 2.0);
            self.across(half.length()).map(move |along| middle + half.normalize_or_zero() * along)
        };
        line.windows(2).flat_map(points).collect()
    }
}

pub(super) fn paint(landscape: &Landscape) -> Image {
    let (size, metres) = (landscape.size(), landscape.size().max_element() / TEXELS);
    let texels = (size / metres).ceil().as_uvec2().max(UVec2::ONE);
    let point = |index: u32| {
        (UVec2::new(index % texels.x, index / texels.x).as_vec2() + 0.5) * metres - size / 2.0
    };
    let colours =
        (0..texels.element_product()).map(|it| ground_colour(landscape, point(it), metres));
    let mut chart = Chart { size, metres, texels, colours: colours.collect() };
    for footway in landscape.footways().filter(|_| metres <= DETAILED_M) {
        let line: Vec<Vec2> = footway.along.iter().map(|it| it.xz()).collect();
        chart.along(&line).into_iter().for_each(|at| chart.dot(at, [190, 160, 112]));
    }
    for block in landscape.buildings() {
        for x in chart.across(block.size.x / 2.0) {
            for z in chart.across(block.size.z / 2.0) {
                chart.dot(
                    (block.centre + block.rotation * Vec3::new(x, 0.0, z)).xz(),
                    [160, 96, 78],
                );
            }
        }
    }
    paint_barriers(&mut chart, landscape);
    for road in landscape.roads() {
        let middles: Vec<Vec2> =
            road.iter().map(|section| section[1].midpoint(section[2]).xz()).collect();
        chart.along(&middles).into_iter().for_each(|at| chart.bold_dot(at, [60, 56, 52]));
    }
    for gate in landscape.gates(&BarrierStatus::default()).filter(|_| metres <= DETAILED_M) {
        chart.bold_dot(gate.at, [217, 72, 15]);
    }
    let extent = Extent3d { width: texels.x, height: texels.y, depth_or_array_layers: 1 };
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    Image::new(extent, TextureDimension::D2, chart.colours.concat(), format, usage)
}

fn paint_barriers(chart: &mut Chart, landscape: &Landscape) {
    for barrier in landscape.barriers() {
        let length: f32 = barrier.along.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        let colour = match barrier.kind {
            BarrierKind::Wall => [88, 70, 96],
            BarrierKind::Fence => [96, 124, 156],
            BarrierKind::Hedge => [70, 124, 68],
            BarrierKind::Cliff => [138, 90, 43],
            _ => [150, 144, 134],
        };
        if length >= SHORTEST_BARRIER * chart.metres {
            chart.along(&barrier.along).into_iter().for_each(|at| chart.dot(at, colour));
        }
    }
}

/// Lit from the north-west, as on printed maps.
fn ground_colour(landscape: &Landscape, at: Vec2, step: f32) -> [u8; 4] {
    let height = landscape.height(at);
    if landscape.water_level(at).is_some_and(|level| level > height) {
        return [140, 184, 216, 255];
    }
    let colour = match landscape.ground(at) {
        Ground::Wood => Vec3::new(120.0, 164.0, 112.0),
        Ground::Field => Vec3::new(228.0, 222.0, 166.0),
        _ => Vec3::new(196.0, 214.0, 168.0),
    };
    let shade = (1.0 + 0.6 * (height - landscape.height(at - step)) / step).clamp(0.6, 1.1);
    (colour * shade).extend(255.0).to_array().map(|channel| channel as u8)
}
