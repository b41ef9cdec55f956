//! Saves an HQ, and brings it back.

use std::io::{self, BufReader, BufWriter, Read, Write};

use dragnet_core::{Bounded, ON_THE_MAP, Sections, Ticks};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use super::commander::Hq;
use crate::fault::Fault;
use crate::wire::Begin;

const MAGIC: &[u8] = b"dragnet-hq\n";
const VERSION: u8 = 1;
const MAX_MIB: u64 = 256;

#[derive(Serialize, Deserialize)]
struct Saved {
    /// With the map in it.
    begin: Begin,
    /// HQ's own, and `host`.
    sections: Sections,
}

impl Hq {
    /// Writes all that it knows, with its map. It can go on afterwards.
    pub fn save(&self, mut out: impl Write) -> io::Result<()> {
        let mut sections = Sections::default().with("host", &self.state);
        self.mind.save(&mut sections);
        let saved =
            Saved { begin: self.begin.clone().with_map_bytes(self.map.to_bytes()?), sections };
        out.write_all(&[MAGIC, &[VERSION]].concat())?;
        let mut packer = BufWriter::new(GzEncoder::new(out, Compression::fast()));
        ciborium::into_writer(&saved, &mut packer).map_err(io::Error::other)?;
        packer.into_inner()?.finish()?.flush()
    }

    /// Goes on from what [`Self::save`] wrote, exactly as that HQ would have.
    pub fn restore(save: impl Read) -> Result<Self, Fault> {
        let (mut save, mut head, mut plain) =
            (BufReader::new(save), [0; MAGIC.len() + 1], Vec::new());
        match save.read_exact(&mut head).ok().and(head.strip_prefix(MAGIC)) {
            Some([VERSION]) => {}
            Some(_) => return Err(Fault::new("this HQ was saved by a newer Dragnet")),
            None => return Err(Fault::new("this is not a saved HQ")),
        }
        let damaged = |cause: String| Fault::new(format!("the saved HQ is damaged: {cause}"));
        let unpacked = GzDecoder::new(save).take(MAX_MIB << 20).read_to_end(&mut plain);
        unpacked.map_err(|it| damaged(it.to_string()))?;
        let Saved { begin, sections } =
            ciborium::from_reader(&plain[..]).map_err(|it| damaged(it.to_string()))?;
        let check = |name| match name {
            "hq/clock" | "hq/ids" => sections.get::<Bounded>(name).map(drop),
            // A host may number its reports as it likes.
            _ => sections.get::<Bounded<ON_THE_MAP, false>>(name).map(drop),
        };
        sections.names().try_for_each(check).map_err(damaged)?;
        let mut hq = Self::begin(begin)?;
        hq.mind.restore(&sections).map_err(damaged)?;
        hq.state = sections.get("host").map_err(damaged)?;
        let clock: Ticks = sections.get("hq/clock").map_err(damaged)?;
        hq.state
            .agrees_with(clock)
            .then_some(hq)
            .ok_or_else(|| damaged("its clocks disagree".to_owned()))
    }
}
