//! Reads a game's heights, from an ASCII grid in metres or a 16-bit PNG.

use std::io::{self, BufRead, Cursor};
use std::path::Path;

use glam::{DVec2, Vec2};
use png::{BitDepth, Decoder, Limits};

use super::ascii;
use super::band::{Band, EARTHLY_HEIGHTS_M};
use super::grid::Grid;
use super::voids::fill_voids;
use crate::error::ImportError;
use crate::input::{self, Input, MAX_UNPACKED_MIB};

/// Its grid is in metres, with Y north.
pub(crate) struct Heightmap(Grid);

impl Heightmap {
    pub fn read(
        path: &Path,
        size: Option<[f32; 2]>,
        range: Option<[f32; 2]>,
    ) -> Result<Self, ImportError> {
        let read = || {
            let mut bytes = input::open_unpacked(path)?;
            let mut grid = match (bytes.fill_buf()?.starts_with(b"\x89PNG"), size.zip(range)) {
                (true, Some((size, range))) => read_png(bytes, size.into(), range)?,
                (true, None) => {
                    return Err(io::Error::other(
                        "a PNG has no scale, so give --size WIDTH,DEPTH and --height-range BLACK,WHITE, in metres",
                    ));
                }
                _ if range.is_some() => {
                    return Err(io::Error::other("--height-range is only for a PNG"));
                }
                _ => ascii::read(input::text(bytes), Band::default(), Grid::empty_in_metres)?,
            };
            fill_voids(&mut grid).ok_or_else(|| io::Error::other("every height is a void"))?;
            Self(grid).covering(size).map_err(io::Error::other)
        };
        read().map_err(|cause| ImportError::in_files(&[path.to_owned()], cause))
    }

    /// A grid that is not about the centre would put every report in the wrong place.
    fn covering(self, size: Option<[f32; 2]>) -> Result<Self, String> {
        let half = size.map_or(self.size(), Vec2::from).as_dvec2() / 2.0;
        let (first, last) = (self.0.north_west, self.0.position(self.0.size - 1));
        let covers = [half, -half].into_iter().all(|corner| self.0.cells_outside(corner) <= 1.0);
        covers.then_some(self).ok_or_else(|| {
            format!(
                "the grid covers X {} to {} and Y {} to {}, but the map reaches ±{} and ±{} from its centre",
                first.x, last.x, last.y, first.y, half.x, half.y
            )
        })
    }

    pub fn size(&self) -> Vec2 {
        (self.0.size.as_dvec2() * self.0.step).as_vec2()
    }

    pub fn height(&self, at: Vec2) -> f32 {
        self.0.bilinear(DVec2::new(at.x.into(), (-at.y).into()))
    }
}

/// As in game engines, the outermost pixels lie on the map's edge.
fn read_png(bytes: Input, size: Vec2, [black, white]: [f32; 2]) -> io::Result<Grid> {
    if !(black < white && EARTHLY_HEIGHTS_M.contains(&black) && EARTHLY_HEIGHTS_M.contains(&white))
    {
        let cause =
            format!("--height-range {black},{white} must rise, within {EARTHLY_HEIGHTS_M:?} m");
        return Err(io::Error::other(cause));
    }
    let limits = Limits { bytes: (MAX_UNPACKED_MIB as usize) << 20 };
    let mut reader =
        Decoder::new_with_limits(Cursor::new(input::read_whole(bytes)?), limits).read_info()?;
    let (pixels, (colour, depth)) = (reader.info().size(), reader.output_color_type());
    if depth != BitDepth::Sixteen {
        return Err(io::Error::other("the PNG is not 16-bit, so its ground would be in steps"));
    }
    let pixels = DVec2::new(pixels.0.into(), pixels.1.into());
    let step = size.as_dvec2() / (pixels - 1.0).max(DVec2::ONE);
    let mut grid =
        Grid::empty_in_metres(size.as_dvec2() / -2.0, step, pixels).map_err(io::Error::other)?;
    let mut image = vec![0; reader.output_buffer_size().unwrap_or(0)];
    reader.next_frame(&mut image)?;
    // Of several channels, the first has the heights.
    let shares =
        image.chunks_exact(2 * colour.samples()).map(|it| u16::from_be_bytes([it[0], it[1]]));
    grid.heights =
        shares.map(|it| black + (white - black) * f32::from(it) / f32::from(u16::MAX)).collect();
    Ok(grid)
}
