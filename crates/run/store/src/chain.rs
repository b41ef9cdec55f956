//! Packs each block of a recording against the one before, since a second is much like the last.

use std::io::{self, Write};

use zstd::stream::{read::Decoder, write::Encoder};

use crate::block::{
    FREE_BYTES, MAX_BLOCK_MIB, Packed, StoredError, check_size, room_for, write_packed,
};

const LEVEL: i32 = 3;
/// Starts a Zstandard frame that readers pass over.
const SKIPPED_FRAME: u32 = 0x184D_2A50;
const PADDING_BYTES: u32 = 256;
/// A whole recording unpacks to at most so many times its size, so that a small file cannot take long to read.
const MAX_RATIO: u64 = 256;

/// What the next block is packed against. A writer and a reader each keep one, and keep it alike.
pub(crate) struct Chain {
    last: Vec<u8>,
    /// The bytes that the file may yet unpack to.
    credit: u64,
}

impl Default for Chain {
    fn default() -> Self {
        Self { last: Vec::new(), credit: FREE_BYTES }
    }
}

impl Chain {
    pub fn write(&mut self, out: impl Write, plain: Vec<u8>) -> io::Result<()> {
        check_size(&plain)?;
        let mut packed = pack(&plain, &self.last)?;
        // What packs too well to be read again is padded.
        while self.room_for(&packed) < plain.len() as u64 {
            packed.extend([SKIPPED_FRAME, PADDING_BYTES].map(u32::to_le_bytes).as_flattened());
            packed.resize(packed.len() + PADDING_BYTES as usize, 0);
        }
        write_packed(out, &packed)?;
        self.add(&packed, plain);
        Ok(())
    }

    pub fn unpack(&mut self, block: &Packed) -> Result<Vec<u8>, StoredError> {
        let unpacker = Decoder::with_ref_prefix(&block.bytes[..], &self.last)?.single_frame();
        let plain = block.unpack_by(unpacker, self.room_for(&block.bytes))?;
        self.add(&block.bytes, plain.clone());
        Ok(plain)
    }

    fn room_for(&self, packed: &[u8]) -> u64 {
        let own = (room_for(packed) + self.last.len() as u64).min(MAX_BLOCK_MIB << 20);
        own.min(self.credit + MAX_RATIO * packed.len() as u64)
    }

    fn add(&mut self, packed: &[u8], plain: Vec<u8>) {
        self.credit = self.credit + MAX_RATIO * packed.len() as u64 - plain.len() as u64;
        self.last = plain;
    }
}

fn pack(plain: &[u8], before: &[u8]) -> io::Result<Vec<u8>> {
    let mut packer = Encoder::with_ref_prefix(Vec::new(), LEVEL, before)?;
    packer.include_checksum(true)?;
    packer.set_pledged_src_size(Some(plain.len() as u64))?;
    packer.write_all(plain)?;
    packer.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::block::read_packed;

    /// A megabyte that does not pack by itself.
    fn noise() -> Vec<u8> {
        let states = std::iter::successors(Some(1_u64), |it| {
            Some(it.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1))
        });
        states.map(|it| (it >> 40) as u8).take(1 << 20).collect()
    }

    fn read_all(mut file: &[u8]) -> Result<Vec<Vec<u8>>, StoredError> {
        let mut chain = Chain::default();
        std::iter::from_fn(|| read_packed(&mut file).transpose())
            .map(|it| chain.unpack(&it?))
            .collect()
    }

    #[test]
    fn what_is_written_reads_again_however_well_it_packs() {
        let blocks = [vec![vec![0; 20 << 20]], vec![noise(); 300]].concat();
        let (mut chain, mut file) = (Chain::default(), Vec::new());
        blocks.iter().for_each(|block| chain.write(&mut file, block.clone()).unwrap());
        assert!(read_all(&file).unwrap() == blocks);
    }

    #[test]
    fn a_file_that_unpacks_to_far_more_than_its_size_is_refused() {
        let (mut chain, mut file) = (Chain { last: Vec::new(), credit: u64::MAX / 2 }, Vec::new());
        (0..20).for_each(|_| chain.write(&mut file, vec![0; 1 << 20]).unwrap());
        assert!(read_all(&file).unwrap_err().to_string().contains("unpacks to"));
    }
}
