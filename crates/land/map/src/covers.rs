//! What covers the ground at each vertex, packed four to a byte.

use serde::{Deserialize, Serialize};

/// What covers the ground. The order of the variants is part of the map file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cover {
    Open,
    Wood,
    /// A lake or river. The sea is no cover: see [`crate::Terrain::is_sea`].
    Water,
    Field,
}

pub(crate) const COVERS_PER_BYTE: usize = 4;

/// All of a terrain's, or a borrowed part of them.
#[derive(Clone, Debug)]
pub(crate) struct Covers<Bytes = Vec<u8>>(pub Bytes);

impl Covers {
    pub fn open(count: usize) -> Self {
        Self(vec![0; count.div_ceil(COVERS_PER_BYTE)])
    }

    pub fn of(all: &[Cover]) -> Self {
        let pack = |four: &[Cover]| four.iter().rfold(0, |byte, &cover| byte << 2 | cover as u8);
        Self(all.chunks(COVERS_PER_BYTE).map(pack).collect())
    }
}

impl<Bytes: AsRef<[u8]> + AsMut<[u8]>> Covers<Bytes> {
    #[inline]
    pub fn get(&self, index: usize) -> Cover {
        match self.0.as_ref()[index / COVERS_PER_BYTE] >> shift(index) & 3 {
            0 => Cover::Open,
            1 => Cover::Wood,
            2 => Cover::Water,
            _ => Cover::Field,
        }
    }

    #[inline]
    pub fn set(&mut self, index: usize, cover: Cover) {
        let byte = &mut self.0.as_mut()[index / COVERS_PER_BYTE];
        *byte = *byte & !(3 << shift(index)) | (cover as u8) << shift(index);
    }
}

#[inline]
fn shift(index: usize) -> usize {
    2 * (index % COVERS_PER_BYTE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_cover_reads_back_and_leaves_its_neighbours_alone() {
        let kinds = [Cover::Open, Cover::Wood, Cover::Water, Cover::Field];
        let mut plain = Vec::from_iter((0..11).map(|index| kinds[index % 3 + 1]));
        let mut packed = Covers::of(&plain);
        for (index, cover) in (0..plain.len()).flat_map(|index| kinds.map(|it| (index, it))) {
            plain[index] = cover;
            packed.set(index, cover);
            assert_eq!(Vec::from_iter((0..plain.len()).map(|it| packed.get(it))), plain);
        }
    }
}
