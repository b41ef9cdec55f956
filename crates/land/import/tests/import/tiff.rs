//! Writes a GeoTIFF tag by tag, so that a test can say exactly what it holds.

use std::collections::BTreeMap;

use crate::support::CENTRE;

pub const SIDE: usize = 44;
const STEP_DEGREES: f64 = 0.0006;

/// An image round the middle of the map, with one strip for each row.
#[derive(Clone)]
pub struct Tiff {
    /// Each tag's type, count and bytes.
    tags: BTreeMap<u16, (u16, usize, Vec<u8>)>,
    keys: BTreeMap<u16, u16>,
    pub rows: Vec<Vec<u8>>,
}

impl Tiff {
    /// `format` is 1 for unsigned numbers, 2 for signed ones and 3 for floats.
    pub fn of_rows(bits: u16, format: u16, row: impl Fn(usize) -> Vec<u8>) -> Self {
        let keys = BTreeMap::from([(1024, 2), (2048, 4326)]);
        let tiff = Self { tags: BTreeMap::new(), keys, rows: (0..SIDE).map(row).collect() };
        [(256, SIDE as u16), (257, SIDE as u16), (258, bits), (262, 1), (278, 1), (339, format)]
            .into_iter()
            .fold(tiff, |tiff, (tag, value)| tiff.shorts(tag, &[value]))
            .vertical_axis(0.0, 0.0)
    }

    /// By column and row.
    pub fn of(value: impl Fn(usize, usize) -> i16) -> Self {
        Self::of_rows(16, 2, |y| (0..SIDE).flat_map(|x| value(x, y).to_le_bytes()).collect())
    }

    pub fn level(value: i16) -> Self {
        Self::of(|_, _| value)
    }

    pub fn eight_bit(value: impl Fn(usize, usize) -> u8) -> Self {
        Self::of_rows(8, 1, |y| (0..SIDE).map(|x| value(x, y)).collect())
    }

    pub fn shorts(mut self, tag: u16, values: &[u16]) -> Self {
        self.tags.insert(
            tag,
            (3, values.len(), values.iter().flat_map(|it| it.to_le_bytes()).collect()),
        );
        self
    }

    fn doubles(mut self, tag: u16, values: &[f64]) -> Self {
        self.tags.insert(
            tag,
            (12, values.len(), values.iter().flat_map(|it| it.to_le_bytes()).collect()),
        );
        self
    }

    pub fn text(mut self, tag: u16, text: &str) -> Self {
        self.tags.insert(tag, (2, text.len() + 1, [text.as_bytes(), &[0]].concat()));
        self
    }

    pub fn key(mut self, key: u16, value: u16) -> Self {
        self.keys.insert(key, value);
        self
    }

    pub fn vertical_axis(self, scale: f64, offset: f64) -> Self {
        let half = STEP_DEGREES * SIDE as f64 / 2.0;
        self.doubles(33550, &[STEP_DEGREES, STEP_DEGREES, scale])
            .doubles(33922, &[0.0, 0.0, 0.0, CENTRE.lon - half, CENTRE.lat + half, offset])
    }

    /// GDAL's roles of a band's metadata, with their values.
    pub fn gdal(self, items: &[(&str, &str)]) -> Self {
        let item = |(role, value): &(&str, &str)| {
            format!(
                "<Item name='{}' sample='0' role='{role}'>{value}</Item>\n",
                role.to_uppercase()
            )
        };
        let items: String = items.iter().map(item).collect();
        self.text(42112, &format!("<GDALMetadata>\n<Item name='A'>b</Item>{items}</GDALMetadata>"))
    }

    pub fn bytes(&self) -> Vec<u8> {
        file(std::slice::from_ref(self))
    }
}

/// A file of several images.
pub fn file(images: &[Tiff]) -> Vec<u8> {
    let (mut file, mut link) = (b"II*\0\0\0\0\0".to_vec(), 4);
    let long = |number: usize| (number as u32).to_le_bytes();
    let append = |file: &mut Vec<u8>, bytes: &[u8]| {
        file.extend(bytes);
        // A strip that is left out has an offset of zero.
        long(if bytes.is_empty() { 0 } else { file.len() - bytes.len() })
    };
    for image in images {
        let keys = image.keys.iter().flat_map(|(&key, &value)| [key, 0, 1, value]);
        let keys: Vec<_> = [1, 1, 1, image.keys.len() as u16].into_iter().chain(keys).collect();
        let mut tags = image.clone().shorts(34735, &keys).tags;
        tags.insert(
            273,
            (4, SIDE, image.rows.iter().flat_map(|it| append(&mut file, it)).collect()),
        );
        tags.insert(279, (4, SIDE, image.rows.iter().flat_map(|it| long(it.len())).collect()));
        let mut directory = (tags.len() as u16).to_le_bytes().to_vec();
        for (tag, (kind, count, mut value)) in tags {
            if value.len() > 4 {
                value = append(&mut file, &value).into();
            }
            value.resize(4, 0);
            directory.extend(
                [&tag.to_le_bytes()[..], &kind.to_le_bytes(), &long(count), &value].concat(),
            );
        }
        let start = append(&mut file, &directory);
        file[link..link + 4].copy_from_slice(&start);
        link = file.len();
        file.extend([0; 4]);
    }
    file
}
