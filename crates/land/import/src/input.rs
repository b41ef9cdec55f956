//! Opens input files within their size limits.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use bzip2::read::MultiBzDecoder;
use encoding_rs_io::DecodeReaderBytes;
use flate2::read::MultiGzDecoder;

pub(crate) const MAX_FILE_MIB: u64 = 256;
pub(crate) const MAX_UNPACKED_MIB: u64 = 512;

pub(crate) type Input<'a> = BufReader<Box<dyn Read + Send + 'a>>;

pub(crate) fn open(path: &Path) -> io::Result<File> {
    let file = File::open(path)?;
    if file.metadata()?.len() > MAX_FILE_MIB << 20 {
        return Err(io::Error::other(format!("the file is over the limit of {MAX_FILE_MIB} MiB")));
    }
    Ok(file)
}

/// A file's bytes, unpacked if it is gzip or bzip2.
pub(crate) fn open_unpacked(path: &Path) -> io::Result<Input<'static>> {
    let mut file = BufReader::new(open(path)?);
    Ok(match file.fill_buf()? {
        [0x1f, 0x8b, ..] => limited(MultiGzDecoder::new(file), MAX_UNPACKED_MIB),
        [b'B', b'Z', b'h', ..] => limited(MultiBzDecoder::new(file), MAX_UNPACKED_MIB),
        _ => limited(file, MAX_UNPACKED_MIB),
    })
}

/// For a format that is not read from start to end.
pub(crate) fn read_whole(bytes: Input) -> io::Result<Vec<u8>> {
    let mut whole = Vec::new();
    limited(bytes, MAX_FILE_MIB).read_to_end(&mut whole)?;
    Ok(whole)
}

/// The same bytes as UTF-8, with no byte-order mark.
pub(crate) fn text<'a>(bytes: impl Read + Send + 'a) -> Input<'a> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let text: DecodeReaderBytes<_, _> = decoder.utf8_passthru(true).strip_bom(true).build(bytes);
    BufReader::new(Box::new(text))
}

/// A reader that fails, rather than ends, past a size.
pub(crate) fn limited<'a>(inner: impl Read + Send + 'a, mib: u64) -> Input<'a> {
    BufReader::new(Box::new(Limited { inner: inner.take((mib << 20) + 1), mib }))
}

struct Limited<R> {
    inner: io::Take<R>,
    mib: u64,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("the file is truncated"),
            _ => error,
        })?;
        if self.inner.limit() == 0 {
            return Err(io::Error::other(format!(
                "it holds more than the limit of {} MiB",
                self.mib
            )));
        }
        Ok(count)
    }
}

pub(crate) fn json_fault(format: &str, error: &serde_json::Error) -> String {
    match error.is_eof() {
        true => format!("the file is truncated: {error}"),
        false => format!("cannot read it as {format}: {error}"),
    }
}
