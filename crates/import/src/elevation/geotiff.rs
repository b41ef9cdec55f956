//! Reads a GeoTIFF of heights whose pixels are in degrees, as SRTM and Copernicus come.

use std::io::{self, Cursor, Read};

use glam::DVec2;
use tiff::decoder::{Decoder, DecodingResult};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError};

use super::{EARTHLY_HEIGHTS_M, Grid};
use crate::input::{self, Input};

/// Little-endian and big-endian, each as TIFF and as BigTIFF.
pub(super) const MAGICS: [&[u8]; 4] = [b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"];
/// Keys of a GeoTIFF's directory, each with the values that matter.
const PROJECTED: [u16; 2] = [1024, 1];
const PIXEL_IS_POINT: [u16; 2] = [1025, 2];
const IN_FEET: [[u16; 2]; 2] = [[4099, 9002], [4099, 9003]];

type Tiff = Decoder<Cursor<Vec<u8>>>;

pub(super) fn read(bytes: Input) -> io::Result<Grid> {
    let mut raw = Vec::new();
    input::limited(bytes, input::MAX_FILE_MIB).read_to_end(&mut raw)?;
    decode(raw).map_err(io::Error::other)
}

fn damaged(error: TiffError) -> String {
    match error {
        TiffError::UnsupportedError(cause) => format!(
            "this kind of TIFF is not read ({cause}); convert it with `gdal_translate -co COMPRESS=DEFLATE`"
        ),
        TiffError::LimitsExceeded => "the TIFF unpacks to more than the limit of 256 MiB".into(),
        _ => format!("the TIFF is truncated or damaged: {error}"),
    }
}

fn decode(raw: Vec<u8>) -> Result<Grid, String> {
    let mut tiff = Decoder::new(Cursor::new(raw)).map_err(damaged)?;
    if !matches!(tiff.colortype().map_err(damaged)?, ColorType::Gray(16..)) {
        return Err("the TIFF is a picture, not one band of heights in 16 bits or more".into());
    }
    let directory = tiff.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    let has = |setting: [u16; 2]| {
        directory.chunks_exact(4).skip(1).any(|key| [key[0], key[3]] == setting)
    };
    if has(PROJECTED) {
        return Err("the GeoTIFF is in projected coordinates, not degrees; convert it with `gdalwarp -t_srs EPSG:4326`".into());
    }
    let (corner, step) = placement(&mut tiff).ok_or(
        "the TIFF does not say where on Earth it lies, with north up; convert it with `gdalwarp -t_srs EPSG:4326`",
    )?;
    let size =
        DVec2::from(tiff.dimensions().map(|it| (it.0.into(), it.1.into())).map_err(damaged)?);
    let inset = if has(PIXEL_IS_POINT) { 0.0 } else { 0.5 };
    let south_west = corner + DVec2::new(inset, 1.0 - inset - size.y) * step;
    let mut grid = Grid::empty(south_west, step, size)?;

    let no_data = tiff
        .get_tag_ascii_string(Tag::GdalNodata)
        .ok()
        .and_then(|it| it.trim().parse::<f32>().ok());
    grid.heights = match tiff.read_image().map_err(damaged)? {
        DecodingResult::F32(heights) => heights,
        DecodingResult::F64(heights) => heights.into_iter().map(|it| it as f32).collect(),
        DecodingResult::I16(heights) => heights.into_iter().map(f32::from).collect(),
        DecodingResult::U16(heights) => heights.into_iter().map(f32::from).collect(),
        DecodingResult::I32(heights) => heights.into_iter().map(|it| it as f32).collect(),
        _ => Vec::new(),
    };
    if grid.heights.len() != grid.size.element_product() as usize {
        return Err("the TIFF's heights are of an unusual type; convert it with `gdal_translate -ot Float32`".into());
    }
    let scale = if IN_FEET.into_iter().any(has) { 0.3048 } else { 1.0 };
    for height in &mut grid.heights {
        let is_known = Some(*height) != no_data && EARTHLY_HEIGHTS_M.contains(&(*height * scale));
        *height = if is_known { *height * scale } else { f32::NAN };
    }
    Ok(grid)
}

/// Where the image's origin is, and the size of a pixel.
fn placement(tiff: &mut Tiff) -> Option<(DVec2, DVec2)> {
    let mut numbers = |tag: Tag| tiff.get_tag_f64_vec(tag).unwrap_or_default();
    let [scale, tie, matrix] =
        [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag]
            .map(&mut numbers);
    let (corner, step) = match (&scale[..], &tie[..], &matrix[..]) {
        (&[dx, dy, ..], &[column, row, _, lon, lat, ..], _) => {
            (DVec2::new(lon - column * dx, lat + row * dy), DVec2::new(dx, dy))
        }
        (.., &[dx, 0.0, _, lon, 0.0, dy, _, lat, ..]) => {
            (DVec2::new(lon, lat), DVec2::new(dx, -dy))
        }
        _ => return None,
    };
    (corner.is_finite() && step.is_finite() && step.min_element() > 0.0).then_some((corner, step))
}
