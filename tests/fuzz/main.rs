//! A libFuzzer target for the parser that `PARSER` names. `run` builds and starts it.

#![no_main]

mod parsers;

use std::io::{Read, Write};
use std::sync::LazyLock;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER is set"));
const ROOM_TO_GROW: usize = 256;

fuzz_target!(|bytes: &[u8]| {
    parsers::open(&PARSER, bytes);
});

// A checksum would refuse almost every change, so most are made behind it.
fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let forged = (seed % 8 != 0).then(|| forge(&bytes[..size], seed as usize / 8)).flatten();
    match forged.filter(|forged| forged.len() <= most) {
        Some(forged) => {
            bytes[..forged.len()].copy_from_slice(&forged);
            forged.len()
        }
        None => fuzzer_mutate(bytes, size, most),
    }
});

/// The same file with one of its packed parts changed, and packed again.
fn forge(file: &[u8], choice: usize) -> Option<Vec<u8>> {
    let (header, mut rest) =
        file.split_at_checked(file.iter().position(|&byte| byte == b'\n')? + 5)?;
    if *PARSER == "map" {
        return Some([header, &repack(rest)?].concat());
    }
    let mut blocks = Vec::new();
    while let Some((length, tail)) = rest.split_first_chunk() {
        let block;
        (block, rest) = tail.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        blocks.push(block.to_vec());
    }
    let chosen = choice.checked_rem(blocks.len())?;
    blocks[chosen] = repack(&blocks[chosen])?;
    let framed = blocks
        .into_iter()
        .flat_map(|block| (block.len() as u32).to_le_bytes().into_iter().chain(block));
    Some(header.iter().copied().chain(framed).collect())
}

fn repack(packed: &[u8]) -> Option<Vec<u8>> {
    let mut plain = Vec::new();
    let size = GzDecoder::new(packed).read_to_end(&mut plain).ok()?;
    plain.resize(size + ROOM_TO_GROW, 0);
    let size = fuzzer_mutate(&mut plain, size, size + ROOM_TO_GROW);
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(&plain[..size]).ok()?;
    packer.finish().ok()
}
