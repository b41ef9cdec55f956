//! The header of a file, and its blocks.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) const MAX_BLOCK_MIB: u64 = 256;
/// A block unpacks to at most this, and so many times its own size more. State packs some ten to one.
pub(crate) const FREE_BYTES: u64 = 8 << 20;
const MAX_RATIO: u64 = 64;

/// The most that a block may unpack to, so that a small file cannot take much memory.
pub(crate) fn room_for(packed: &[u8]) -> u64 {
    (FREE_BYTES + MAX_RATIO * packed.len() as u64).min(MAX_BLOCK_MIB << 20)
}

/// Why a save or a recording cannot be opened.
#[derive(Debug, thiserror::Error)]
pub enum StoredError {
    #[error("this is not a Dragnet {0}, or its start is damaged")]
    NotOurs(&'static str),
    #[error(
        "this {kind} is of format version {found}, from a newer Dragnet; this one reads up to version {newest}"
    )]
    Newer { kind: &'static str, found: u32, newest: u32 },
    #[error("it has no round {wanted}, but only {found}")]
    NoSuchRound { wanted: usize, found: usize },
    #[error("the file is truncated")]
    Truncated,
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// Its checksums hold, so it was written this way.
    #[error("this version of Dragnet cannot use it: {0}")]
    Unusable(String),
    #[error("{0}")]
    Unreadable(#[from] io::Error),
}

/// One kind of file.
pub struct Format {
    pub(crate) kind: &'static str,
    pub magic: &'static [u8],
    pub(crate) version: u32,
}

impl Format {
    pub fn write_header(&self, mut out: impl Write) -> io::Result<()> {
        out.write_all(self.magic)?;
        out.write_all(&self.version.to_le_bytes())
    }

    /// Gives the file's version.
    pub(crate) fn read_header(&self, input: &mut impl Read) -> Result<u32, StoredError> {
        let header = read_up_to(input, self.magic.len() as u64 + 4)?;
        let version = header
            .strip_prefix(self.magic)
            .and_then(|rest| rest.try_into().ok())
            .map(u32::from_le_bytes);
        match version {
            None | Some(0) => Err(StoredError::NotOurs(self.kind)),
            Some(found) if found > self.version => {
                Err(StoredError::Newer { kind: self.kind, found, newest: self.version })
            }
            Some(found) => Ok(found),
        }
    }
}

pub(crate) fn write_block(out: impl Write, value: &impl Serialize) -> io::Result<()> {
    let plain = encode(value)?;
    let pack = |level| {
        let mut packer = GzEncoder::new(Vec::new(), level);
        packer.write_all(&plain)?;
        packer.finish()
    };
    // Nothing is written that could not be read again.
    let mut packed = pack(Compression::fast())?;
    if plain.len() as u64 > room_for(&packed) {
        packed = pack(Compression::none())?;
    }
    write_packed(out, &packed)
}

pub(crate) fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut plain = Vec::new();
    ciborium::into_writer(value, &mut plain).map_err(io::Error::other)?;
    Ok(plain)
}

pub(crate) fn decode<T: DeserializeOwned>(plain: &[u8]) -> Result<T, StoredError> {
    ciborium::from_reader(plain).map_err(|error| StoredError::Unusable(error.to_string()))
}

pub(crate) fn check_size(block: &[u8]) -> io::Result<()> {
    if block.len() as u64 > MAX_BLOCK_MIB << 20 {
        let cause = format!("the state is over the limit of {MAX_BLOCK_MIB} MiB");
        return Err(io::Error::other(cause));
    }
    Ok(())
}

pub(crate) fn write_packed(mut out: impl Write, packed: &[u8]) -> io::Result<()> {
    check_size(packed)?;
    out.write_all(&u32::try_from(packed.len()).map_err(io::Error::other)?.to_le_bytes())?;
    out.write_all(packed)
}

pub(crate) fn read_needed_block<T: DeserializeOwned>(
    input: &mut impl Read,
) -> Result<T, StoredError> {
    read_block(input)?.ok_or(StoredError::Truncated)
}

/// `None` at the end of the file.
fn read_block<T: DeserializeOwned>(input: &mut impl Read) -> Result<Option<T>, StoredError> {
    read_packed(input)?.map(|it| decode(&it.gunzip()?)).transpose()
}

/// A block as it lies in the file.
pub(crate) struct Packed {
    pub bytes: Vec<u8>,
    is_short: bool,
}

/// `None` at the end of the file.
pub(crate) fn read_packed(input: &mut impl Read) -> Result<Option<Packed>, StoredError> {
    let too_large =
        || StoredError::Damaged(format!("a part of it is over the limit of {MAX_BLOCK_MIB} MiB"));
    let length = match read_up_to(input, 4)?.try_into() {
        Ok(bytes) => u64::from(u32::from_le_bytes(bytes)),
        Err(bytes) => return if bytes.is_empty() { Ok(None) } else { Err(StoredError::Truncated) },
    };
    let packed = read_up_to(
        input,
        (length <= MAX_BLOCK_MIB << 20).then_some(length).ok_or_else(too_large)?,
    )?;
    Ok(Some(Packed { is_short: (packed.len() as u64) < length, bytes: packed }))
}

impl Packed {
    pub fn gunzip(&self) -> Result<Vec<u8>, StoredError> {
        self.unpack_by(GzDecoder::new(&self.bytes[..]), room_for(&self.bytes))
    }

    pub fn unpack_by(&self, mut unpacker: impl Read, room: u64) -> Result<Vec<u8>, StoredError> {
        let plain = read_up_to(&mut unpacker, room + 1);
        let plain = match (self.is_short, plain) {
            (false, plain) => plain.map_err(|error| StoredError::Damaged(error.to_string()))?,
            (true, Err(_)) => return Err(StoredError::Truncated),
            (true, Ok(_)) => {
                return Err(StoredError::Damaged("a block's length is wrong".to_owned()));
            }
        };
        if plain.len() as u64 > room {
            return Err(StoredError::Damaged(format!(
                "a part of it unpacks to over the limit of {MAX_BLOCK_MIB} MiB, or to too many times its size"
            )));
        }
        Ok(plain)
    }
}

fn read_up_to(input: &mut impl Read, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}
