//! Places an image's pixels, and turns them into heights.

use std::collections::BTreeSet;
use std::io;

use glam::DVec2;
use tiff::tags::Tag;

use super::image::Image;
use super::keys::Keys;
use crate::elevation::band::{Band, EARTHLY_HEIGHTS_M};
use crate::elevation::grid::Grid;
use crate::elevation::metadata;
use crate::input::{self, Input};

/// Little-endian and big-endian, each as TIFF and as BigTIFF.
pub(crate) const MAGICS: [&[u8]; 4] = [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"];
const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// A few impossible values mark voids. More different ones than this are heights in another unit.
const MAX_VOID_MARKS: usize = 16;

/// A sound TIFF that is not a grid of heights in degrees.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct NotHeights(&'static str);

/// `overruling` is what the files beside it say.
pub(crate) fn read(bytes: Input, overruling: Band) -> io::Result<Grid> {
    let mut image = Image::open(input::read_whole(bytes)?).map_err(io::Error::other)?;
    let keys = Keys::read(&mut image).map_err(io::Error::other)?;
    let (corner, step) = placement(&mut image, &keys).map_err(io::Error::other)?;
    let size = image.size().as_dvec2();
    let inset = if keys.is_pixel_a_point() { 0.0 } else { 0.5 };
    let south_west = corner + DVec2::new(inset, 1.0 - inset - size.y) * step;
    let grid = Grid::empty(south_west, step, size).map_err(io::Error::other)?;
    let band = band(&mut image, &keys, overruling).map_err(io::Error::other)?;
    let is_eight_bit = image.is_eight_bit();
    let heights = heights(image, band).map_err(io::Error::other)?;
    Ok(Grid { heights, is_eight_bit, epsg: keys.geographic_epsg(), ..grid })
}

/// Makes voids where a TIFF of the grid's size is zero.
pub(crate) fn apply_mask_file(tiff: Vec<u8>, grid: &mut Grid) -> Result<(), String> {
    let mut mask = Image::open(tiff)?;
    if mask.size().as_ivec2() != grid.size {
        return Err("the mask is not the size of the grid".into());
    }
    mask.hide_where_zero(0, &mut grid.heights)
}

/// Where the image's origin is, and the size of a pixel.
fn placement(image: &mut Image, keys: &Keys) -> Result<(DVec2, DVec2), NotHeights> {
    let unplaced = NotHeights(
        "the TIFF does not say where on Earth it lies, with north up; convert it with `gdalwarp -t_srs EPSG:4326`",
    );
    if !image.is_one_band() {
        return Err(NotHeights("the TIFF is a picture, not one band of heights in 8 bits or more"));
    }
    if !keys.is_in_degrees() {
        return Err(NotHeights(
            "the GeoTIFF is in projected coordinates or other angles, not degrees from Greenwich; convert it with `gdalwarp -t_srs EPSG:4326`",
        ));
    }
    let [scale, tie, matrix] =
        [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag]
            .map(|tag| image.numbers(tag));
    let (corner, step) = match (&scale[..], &tie[..], &matrix[..]) {
        (&[dx, dy, ..], &[column, row, _, lon, lat, ..], _) => {
            (DVec2::new(lon - column * dx, lat + row * dy), DVec2::new(dx, dy))
        }
        (.., &[dx, 0.0, _, lon, 0.0, dy, _, lat, ..]) => {
            (DVec2::new(lon, lat), DVec2::new(dx, -dy))
        }
        _ => return Err(unplaced),
    };
    let is_sound = corner.is_finite() && step.is_finite() && step.min_element() > 0.0;
    is_sound.then_some((corner, step)).ok_or(unplaced)
}

fn band(image: &mut Image, keys: &Keys, overruling: Band) -> Result<Band, String> {
    let gdal = match image.text(GDAL_METADATA)?.as_str() {
        "" => Band::default(),
        xml => metadata::from_gdal_tag(xml)?,
    };
    let no_data = image.text(Tag::GdalNodata)?.parse().ok();
    let own = Band { no_data, ..vertical_scale(image) };
    keys.complete(overruling.or(gdal).or(own))
}

/// The third axis of the placement. GDAL puts a scale and an offset there if there is a vertical system.
fn vertical_scale(image: &mut Image) -> Band {
    let [scale, tie, matrix] =
        [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag]
            .map(|tag| image.numbers(tag));
    let (scale, offset) = match (&scale[..], &tie[..], &matrix[..]) {
        // A copy of the pixel's width, in degrees, says nothing of heights.
        (&[dx, _, dz], &[_, _, number, _, _, z, ..], _) if dz != dx => (dz, z - number * dz),
        (.., &[_, _, _, _, _, _, _, _, _, _, dz, z, ..]) => (dz, z),
        _ => return Band::default(),
    };
    let is_set = scale.is_normal() && offset.is_finite();
    Band { scale: is_set.then_some(scale), offset: is_set.then_some(offset), ..Band::default() }
}

fn heights(mut image: Image, band: Band) -> Result<Vec<f32>, String> {
    let (mut heights, mut has_zero) = (vec![f32::NAN; image.cells()], false);
    let mut impossible = BTreeSet::new();
    let mut absent = Vec::new();
    image.visit(0, |cell, number| match number {
        Some(number) => (heights[cell], has_zero) = (number, has_zero || number == 0.0),
        None => match absent.last_mut() {
            Some(std::ops::Range { end, .. }) if *end == cell => *end += 1,
            _ => absent.push(cell..cell + 1),
        },
    })?;
    // With no value for voids, GDAL leaves out tiles of zeros too, as where there is only sea.
    if band.no_data.is_none() && has_zero {
        absent.into_iter().for_each(|cells| heights[cells].fill(0.0));
    }
    image.hide_masked(&mut heights)?;
    for height in &mut heights {
        *height = band.metres(*height);
        if !height.is_nan() && !EARTHLY_HEIGHTS_M.contains(height) {
            impossible.insert(height.to_bits());
            if impossible.len() > MAX_VOID_MARKS {
                return Err(format!(
                    "it has many values such as {height} that are no height on Earth in metres; \
                     give it its unit or scale with `gdal_edit -units` or `-scale`"
                ));
            }
            *height = f32::NAN;
        }
    }
    Ok(heights)
}
