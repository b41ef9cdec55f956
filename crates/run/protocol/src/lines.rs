//! Reads and writes JSON Lines.

use std::io::{self, BufRead, BufReader, Read, Write};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use serde::Serialize;
use serde_json::Value;

use crate::fault::Fault;

/// A line may hold a whole map, as text. Text is light to parse, and lists and objects are not.
const MAX_LINE_MIB: usize = 64;
const MAX_VALUES: usize = 100_000;

/// The JSON of each line that is not blank. The inner error is that of a bad line.
pub struct Lines<R>(BufReader<DecodeReaderBytes<R, Vec<u8>>>);

impl<R: Read> Lines<R> {
    pub fn new(input: R) -> Self {
        let mut decoder = DecodeReaderBytesBuilder::new();
        Self(BufReader::new(decoder.utf8_passthru(true).strip_bom(true).build(input)))
    }

    /// Whether the next line can be had without waiting.
    pub fn has_more(&self) -> bool {
        self.0.buffer().trim_ascii_start().contains(&b'\n')
    }

    fn read(&mut self) -> io::Result<Option<Result<Value, Fault>>> {
        let (mut line, most) = (Vec::new(), MAX_LINE_MIB << 20);
        while line.trim_ascii().is_empty() && line.len() <= most {
            line.clear();
            if self.0.by_ref().take(most as u64 + 1).read_until(b'\n', &mut line)? == 0 {
                return Ok(None);
            }
        }
        if line.len() > most && !line.ends_with(b"\n") {
            self.0.skip_until(b'\n')?;
        }
        Ok(Some(parse(&line)))
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = io::Result<Result<Value, Fault>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

fn parse(line: &[u8]) -> Result<Value, Fault> {
    if line.len() > MAX_LINE_MIB << 20 || line.iter().filter(|&&it| it == b',').count() > MAX_VALUES
    {
        let limits = format!("{MAX_LINE_MIB} MiB and {MAX_VALUES} values");
        return Err(Fault::new(format!("the line is over the limit of {limits}")));
    }
    serde_json::from_slice(line).map_err(|error| {
        let start = String::from_utf8_lossy(&line[..line.len().min(60)]);
        Fault::new(format!("{:?} is not one JSON object: {error}", start.trim_end()))
    })
}

pub fn write_line(mut out: impl Write, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut out, line)?;
    out.write_all(b"\n")
}
