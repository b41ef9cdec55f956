//! A libFuzzer target for the parser that `PARSER` names. `run` builds and starts it.

#![no_main]

mod forgery;
mod parsers;

use std::io::{Read, Write};
use std::sync::LazyLock;

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target, fuzzer_mutate};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER is set"));
const ROOM_TO_GROW: usize = 256;
const WINDOW: usize = 4;

fuzz_target!(
    // libFuzzer's hook would abort even on a panic that is caught, as in the trial of Rapier's state.
    init: drop(std::panic::take_hook()),
    // Only files that open are changed further, or almost every input would be refused at its first fault.
    |bytes: &[u8]| -> Corpus {
        if parsers::open(&PARSER, bytes) { Corpus::Keep } else { Corpus::Reject }
    }
);

// A checksum would refuse almost every change, so most are made behind it.
fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    let forged = match seed % 8 {
        0 => None,
        kind if PARSER.starts_with("hq")
            || (kind < 4 && ["save", "recording"].contains(&&**PARSER)) =>
        {
            forgery::forge_file(&bytes[..size], &mut ChaCha8Rng::seed_from_u64(seed.into()))
                .map(|it| it.0)
        }
        _ => forge(&bytes[..size], seed as usize / 8),
    };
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
        return Some([header, &repack(rest, choice)?].concat());
    }
    let mut blocks = Vec::new();
    while let Some((length, tail)) = rest.split_first_chunk() {
        let block;
        (block, rest) = tail.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        blocks.push(block.to_vec());
    }
    let (chosen, choice) = (choice.checked_rem(blocks.len())?, choice / blocks.len());
    match *PARSER == "recording" {
        true => repack_chain(&mut blocks, chosen, choice)?,
        false => blocks[chosen] = repack(&blocks[chosen], choice)?,
    }
    let framed = blocks
        .into_iter()
        .flat_map(|block| (block.len() as u32).to_le_bytes().into_iter().chain(block));
    Some(header.iter().copied().chain(framed).collect())
}

/// Each of a recording's blocks is packed against the one before, so all are packed again.
fn repack_chain(blocks: &mut [Vec<u8>], chosen: usize, choice: usize) -> Option<()> {
    let mut before = Vec::new();
    for (index, block) in blocks.iter_mut().enumerate() {
        let mut plain = Vec::new();
        zstd::Decoder::with_ref_prefix(&block[..], &before).ok()?.read_to_end(&mut plain).ok()?;
        before.clone_from(&plain);
        if index == chosen {
            mutate(&mut plain, choice)?;
        }
        *block = zstd::encode_all(&plain[..], 1).ok()?;
    }
    Some(())
}

fn repack(packed: &[u8], choice: usize) -> Option<Vec<u8>> {
    let mut plain = Vec::new();
    GzDecoder::new(packed).read_to_end(&mut plain).ok()?;
    mutate(&mut plain, choice)?;
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(&plain).ok()?;
    packer.finish().ok()
}

fn mutate(plain: &mut Vec<u8>, choice: usize) -> Option<()> {
    let size = plain.len();
    // A change of length shifts all that follows, which then seldom parses. So most keep the length.
    if choice.is_multiple_of(4) {
        plain.resize(size + ROOM_TO_GROW, 0);
        let size = fuzzer_mutate(plain, size, size + ROOM_TO_GROW);
        plain.truncate(size);
    } else {
        let window =
            plain.chunks_mut(WINDOW).nth((choice / 4).checked_rem(size.div_ceil(WINDOW))?)?;
        fuzzer_mutate(window, window.len(), window.len());
    }
    Some(())
}
