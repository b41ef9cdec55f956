//! A TIFF's tags, the numbers in its pixels, and its masks.

use std::io::Cursor;

use glam::UVec2;
use tiff::TiffError;
use tiff::decoder::{ChunkType, Decoder, DecodingResult};
use tiff::tags::{ByteOrder, Tag, Type, ValueBuffer};

use crate::elevation::grid::MAX_CELLS;

const WHITE_IS_ZERO: u16 = 0;
const BLACK_IS_ZERO: u16 = 1;
const TRANSPARENCY_MASK: u16 = 4;
const SEPARATE_PLANES: u16 = 2;
/// The kinds of extra sample that say how much of a pixel there is.
const ALPHAS: [u16; 2] = [1, 2];
/// Bits of `NewSubfileType`.
const IS_OVERVIEW: u16 = 1;
const IS_MASK: u16 = 4;
/// A mask comes among the overviews, of which each is half as wide as the last.
const MAX_IMAGES: usize = 64;

/// One of the images in a file: at first, the first.
pub(super) struct Image {
    tiff: Decoder<Cursor<Vec<u8>>>,
    index: usize,
}

impl Image {
    pub fn open(bytes: Vec<u8>) -> Result<Self, String> {
        Ok(Self { tiff: Decoder::new(Cursor::new(bytes)).map_err(damaged)?, index: 0 })
    }

    pub fn numbers(&mut self, tag: Tag) -> Vec<f64> {
        self.tiff.get_tag_f64_vec(tag).unwrap_or_default()
    }

    pub fn integers(&mut self, tag: Tag) -> Result<Vec<u16>, String> {
        self.tiff.find_tag_unsigned_vec(tag).map(Option::unwrap_or_default).map_err(damaged)
    }

    /// Empty if the tag is absent. Names and comments in it may be in any encoding.
    pub fn text(&mut self, tag: Tag) -> Result<String, String> {
        let mut value = ValueBuffer::empty(Type::ASCII);
        self.tiff.image_ifd().find_tag_buf(tag, &mut value).map_err(damaged)?;
        Ok(String::from_utf8_lossy(value.as_bytes()).replace('\0', " ").trim().into())
    }

    fn integer(&mut self, tag: Tag, default: u16) -> u16 {
        self.integers(tag).ok().and_then(|all| all.first().copied()).unwrap_or(default)
    }

    pub fn size(&mut self) -> UVec2 {
        self.tiff.dimensions().unwrap_or_default().into()
    }

    pub fn cells(&mut self) -> usize {
        self.size().as_usizevec2().element_product()
    }

    pub fn is_eight_bit(&mut self) -> bool {
        self.integer(Tag::BitsPerSample, 1) == 8
    }

    /// Whether each pixel is one number, apart from its alpha.
    pub fn is_one_band(&mut self) -> bool {
        self.integer(Tag::PhotometricInterpretation, BLACK_IS_ZERO) <= BLACK_IS_ZERO
            && self.integer(Tag::BitsPerSample, 1) >= 8
            && self.integer(Tag::SamplesPerPixel, 1) == 1 + u16::from(self.has_alpha())
    }

    fn has_alpha(&mut self) -> bool {
        ALPHAS.contains(&self.integer(Tag::ExtraSamples, 0))
    }

    /// Sets to NaN the cells that the alpha band or the file's mask hides.
    pub fn hide_masked(mut self, cells: &mut [f32]) -> Result<(), String> {
        let size = self.size();
        if self.has_alpha() {
            self.hide_where_zero(1, cells)?;
        }
        while self.tiff.more_images() && self.index < MAX_IMAGES {
            self.tiff.next_image().map_err(damaged)?;
            self.index += 1;
            let kind = self.integer(Tag::NewSubfileType, 0) & (IS_MASK | IS_OVERVIEW);
            if kind == IS_MASK && self.size() != size {
                return Err("the TIFF's mask is not the size of its heights".into());
            } else if kind == IS_MASK {
                return self.hide_where_zero(0, cells);
            }
        }
        Ok(())
    }

    pub fn hide_where_zero(&mut self, band: usize, cells: &mut [f32]) -> Result<(), String> {
        self.visit(band, |cell, number| {
            if number.is_none_or(|number| number == 0.0) {
                cells[cell] = f32::NAN;
            }
        })
    }

    /// Gives each cell's index and its number in a band, or `None` where a sparse file leaves it out.
    pub fn visit(
        &mut self,
        band: usize,
        mut visit: impl FnMut(usize, Option<f32>),
    ) -> Result<(), String> {
        self.read_as_plain_grey()?;
        let (size, (chunk, lengths)) = (self.size().as_usizevec2(), self.chunks()?);
        let chunk = chunk.as_usizevec2();
        let across = size.x.div_ceil(chunk.x);
        let per_plane = across * size.y.div_ceil(chunk.y);
        let (first, band, samples) = match self.integer(Tag::PlanarConfiguration, 1) {
            SEPARATE_PLANES => (band * per_plane, 0, 1),
            _ => (0, band, self.integer(Tag::SamplesPerPixel, 1).into()),
        };
        let bits = self.integer(Tag::BitsPerSample, 1);
        if (2..8).contains(&bits) || samples > 2 {
            return Err("the TIFF's mask is not one band of 1 or 8 bits".into());
        }
        for (index, &length) in lengths.iter().enumerate().skip(first).take(per_plane) {
            let (left, top) = (index % across * chunk.x, index % per_plane / across * chunk.y);
            let (width, height) = (chunk.x.min(size.x - left), chunk.y.min(size.y - top));
            let data = (length > 0).then(|| self.tiff.read_chunk(index as u32));
            let data = data.transpose().map_err(damaged)?;
            for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
                let number = data.as_ref().and_then(|data| match bits {
                    1 => bit(data, y * (width * samples).next_multiple_of(8) + x * samples + band),
                    _ => number(data, (y * width + x) * samples + band),
                });
                visit((top + y) * size.x + left + x, number);
            }
        }
        Ok(())
    }

    /// The size of its strips or tiles, and how many bytes of the file each takes.
    fn chunks(&mut self) -> Result<(UVec2, Vec<u64>), String> {
        let (size, chunk) = (self.size(), UVec2::from(self.tiff.chunk_dimensions()));
        // A tile's padding is unpacked too.
        let padded_width = f64::from(size.x.div_ceil(chunk.x)) * f64::from(chunk.x);
        if padded_width * f64::from(size.y) > 2.0 * MAX_CELLS {
            return Err(format!("the TIFF's tiles hold more than the limit of {MAX_CELLS} cells"));
        }
        let lengths = self.tiff.get_tag_u64_vec(match self.tiff.get_chunk_type() {
            ChunkType::Strip => Tag::StripByteCounts,
            ChunkType::Tile => Tag::TileByteCounts,
        });
        Ok((chunk, lengths.map_err(damaged)?))
    }

    /// The decoder refuses a mask, and inverts an image that is shown with zero as white. Only the
    /// numbers matter here, so the tag that says how to show them is rewritten in memory.
    fn read_as_plain_grey(&mut self) -> Result<(), String> {
        let shown = self.integer(Tag::PhotometricInterpretation, BLACK_IS_ZERO);
        let directory = self.tiff.ifd_pointer().map_or(0, |pointer| pointer.0 as usize);
        if ![WHITE_IS_ZERO, TRANSPARENCY_MASK].contains(&shown) {
            return Ok(());
        }
        let encode = match self.tiff.byte_order() {
            ByteOrder::LittleEndian => u16::to_le_bytes,
            ByteOrder::BigEndian => u16::to_be_bytes,
        };
        let file = self.tiff.inner().get_mut();
        // An entry is a tag, a type, a count and a value. BigTIFF has wider counts and values.
        let (header, entry, value) =
            if file[2..4].contains(&b'+') { (8, 20, 12) } else { (2, 12, 8) };
        let start = [Tag::PhotometricInterpretation.to_u16(), Type::SHORT.to_u16()];
        let entries = file.get_mut(directory + header..).unwrap_or_default();
        let found =
            entries.chunks_exact_mut(entry).find(|it| it[..4] == *start.map(encode).as_flattened());
        found.into_iter().for_each(|it| it[value..][..2].copy_from_slice(&encode(BLACK_IS_ZERO)));
        self.tiff.seek_to_image(self.index).map_err(damaged)?;
        match self.integer(Tag::PhotometricInterpretation, 0) {
            BLACK_IS_ZERO => Ok(()),
            _ => Err("the TIFF is damaged: its PhotometricInterpretation is not a SHORT".into()),
        }
    }
}

fn bit(data: &DecodingResult, index: usize) -> Option<f32> {
    Some((number(data, index / 8)? as u8 >> (7 - index % 8) & 1).into())
}

fn number(data: &DecodingResult, index: usize) -> Option<f32> {
    match data {
        DecodingResult::U8(all) => all.get(index).map(|&it| it.into()),
        DecodingResult::I8(all) => all.get(index).map(|&it| it.into()),
        DecodingResult::U16(all) => all.get(index).map(|&it| it.into()),
        DecodingResult::I16(all) => all.get(index).map(|&it| it.into()),
        DecodingResult::U32(all) => all.get(index).map(|&it| it as f32),
        DecodingResult::I32(all) => all.get(index).map(|&it| it as f32),
        DecodingResult::U64(all) => all.get(index).map(|&it| it as f32),
        DecodingResult::I64(all) => all.get(index).map(|&it| it as f32),
        DecodingResult::F16(all) => all.get(index).map(|it| it.to_f32()),
        DecodingResult::F32(all) => all.get(index).copied(),
        DecodingResult::F64(all) => all.get(index).map(|&it| it as f32),
    }
}

fn damaged(error: TiffError) -> String {
    match error {
        TiffError::UnsupportedError(cause) => format!(
            "this kind of TIFF is not read ({cause}); convert it with `gdal_translate -ot Float32 -co COMPRESS=DEFLATE`"
        ),
        TiffError::LimitsExceeded => "the TIFF unpacks to more than the limit of 256 MiB".into(),
        _ => format!("the TIFF is truncated or damaged: {error}"),
    }
}
