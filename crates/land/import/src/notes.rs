//! What an import tells its user that it did.

use std::collections::BTreeMap;

use dragnet_map::{Georef, LonLat, Map};

/// Something that was done to one feature. They are told in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Remark {
    NoRoad,
    UnknownLine,
    UnknownArea,
    MissingNodes,
    NoOpenWater,
    Stream,
    OtherBarrier,
    GateOnRoad,
    NoWalls,
    OddBuilding,
    CutAreaLeftOut,
    CutAreaClosed,
    AssumedRoad,
    GuessedWidth,
    GuessedHeight,
    Barred,
    Barrier,
}

impl Remark {
    fn words(self) -> &'static str {
        match self {
            Self::NoRoad => {
                "driveways and other ways left out, as neither paths nor roads for trucks"
            }
            Self::UnknownLine => "lines left out, as they have no `highway`",
            Self::UnknownArea => {
                "areas left out, as they have no `building`, `natural: wood` or `natural: water`"
            }
            Self::MissingNodes => "ways broken where the file lacks their nodes",
            Self::NoOpenWater => "rivers and lakes left out, as often dry, covered or raised",
            Self::Stream => "streams and ditches left out, as narrower than a cell",
            Self::OtherBarrier => {
                "kerbs, rails and other barriers left out, as of another kind, very low or off the ground"
            }
            Self::GateOnRoad => "gates left out, as an open road passes through them",
            Self::NoWalls => "buildings left out, as underground, raised or only a roof",
            Self::OddBuilding => "buildings left out, as under 1 m, over 2 km or not closed",
            Self::CutAreaLeftOut => {
                "lakes, woods and fields left out, as the file holds only part of their outline"
            }
            Self::CutAreaClosed => "lakes, woods and fields closed along the edge of the data",
            Self::AssumedRoad => "lines taken for minor roads, as nothing says what they are",
            Self::GuessedWidth => "road widths guessed from lanes or class",
            Self::GuessedHeight => "building heights guessed",
            Self::Barred => "ways closed, as vehicles are forbidden on them",
            Self::Barrier => "bollards and other barriers that close a road",
        }
    }

    /// Whether a user would want to go and look.
    fn needs_example(self) -> bool {
        matches!(
            self,
            Self::MissingNodes
                | Self::UnknownArea
                | Self::OtherBarrier
                | Self::CutAreaLeftOut
                | Self::CutAreaClosed
                | Self::Barrier
        )
    }
}

#[derive(Default)]
pub(crate) struct Notes {
    said: Vec<String>,
    remarks: BTreeMap<Remark, Vec<LonLat>>,
}

impl Notes {
    pub fn say(&mut self, line: impl Into<String>) {
        self.said.push(line.into());
    }

    pub fn remark(&mut self, remark: Remark, at: LonLat) {
        self.remarks.entry(remark).or_default().push(at);
    }

    /// Only what is on the map is counted.
    pub fn lines(self, map: &Map, georef: Georef) -> Vec<String> {
        let line = |(remark, mut places): (Remark, Vec<LonLat>)| {
            places.retain(|&at| map.contains(georef.to_xz(at)));
            let (first @ &LonLat { lon, lat }, is_on_earth) =
                (places.first()?, map.georef().is_some());
            let example = match georef.to_xz(*first) {
                _ if is_on_earth => format!(", such as at LonLat({lon:.5}, {lat:.5})"),
                at => format!(", such as at Xz({:.0}, {:.0})", at.x, at.y),
            };
            let example = if remark.needs_example() { &example } else { "" };
            Some(format!("{}: {}{example}", remark.words(), places.len()))
        };
        self.said.into_iter().chain(self.remarks.into_iter().filter_map(line)).collect()
    }
}
