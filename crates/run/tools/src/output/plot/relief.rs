//! Terrain as a shaded picture.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use dragnet_map::{Cover, Terrain};
use glam::{Vec2, Vec3};
use svg::node::element::Image;

use super::canvas::Canvas;
use super::style::Style;

const LOWLAND: Vec3 = Vec3::new(196.0, 214.0, 168.0);
const HIGHLAND: Vec3 = Vec3::new(222.0, 204.0, 176.0);
const WOOD: Vec3 = Vec3::new(132.0, 172.0, 122.0);
const FIELD: Vec3 = Vec3::new(228.0, 222.0, 166.0);
const SHALLOWS: Vec3 = Vec3::new(178.0, 216.0, 232.0);
const DEEPS: Vec3 = Vec3::new(138.0, 184.0, 216.0);
const DEEP_M: f32 = 20.0;
/// From the north-west, as on printed maps.
const SUN: Vec3 = Vec3::new(-0.5, 0.707, -0.5);

pub(super) fn draw_relief(canvas: &mut Canvas, terrain: &Terrain) -> io::Result<()> {
    let (size, heights) = (canvas.px(canvas.max), terrain.height_range());
    let (columns, rows) = (size.x.ceil().max(1.0) as u32, size.y.ceil().max(1.0) as u32);
    let mut pixels = Vec::with_capacity((columns * rows * 3) as usize);
    for index in 0..columns * rows {
        let at = canvas.min
            + (Vec2::new((index % columns) as f32, (index / columns) as f32) + 0.5)
                / canvas.px_per_m;
        // Dropping the lowest bits halves the file, and cannot be seen.
        pixels.extend(colour(terrain, at, heights).to_array().map(|channel| channel as u8 & !3));
    }
    let mut png = Vec::new();
    let mut encoder = png::Encoder::new(&mut png, columns, rows);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&pixels)?;
    let image = Image::new().set("width", columns).set("height", rows);
    canvas.add(image.set("href", format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png))));
    for (name, colour) in [
        ("open ground", "#c4d6a8"),
        ("field", "#e4dea6"),
        ("wood", "#84ac7a"),
        ("water", "#9cc6de"),
    ] {
        canvas.explain(name, Style::Area(colour));
    }
    Ok(())
}

fn colour(terrain: &Terrain, at: Vec2, (lowest, highest): (f32, f32)) -> Vec3 {
    let height = terrain.height(at);
    if let Some(level) = terrain.water_level(at).filter(|&level| level > height) {
        return SHALLOWS.lerp(DEEPS, ((level - height) / DEEP_M).min(1.0));
    }
    let ground = match terrain.cover(at) {
        Cover::Wood => WOOD,
        Cover::Field => FIELD,
        _ => LOWLAND
            .lerp(HIGHLAND, (height - lowest.max(0.0)) / (highest - lowest.max(0.0)).max(100.0)),
    };
    ground * (1.0 + 0.9 * (terrain.normal(at).dot(SUN) - SUN.y)).clamp(0.55, 1.12)
}
