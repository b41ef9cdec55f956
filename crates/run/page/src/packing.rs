//! Packs JSON as the page unpacks it.

use std::io::{self, BufWriter};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

pub(crate) fn gzipped(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut packer = BufWriter::new(GzEncoder::new(Vec::new(), Compression::default()));
    serde_json::to_writer(&mut packer, value)?;
    packer.into_inner()?.finish()
}
