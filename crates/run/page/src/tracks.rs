//! Each figure's marks over a round, with only those kept that a straight line would miss.

use std::collections::BTreeMap;

use dragnet_sim::Figure;
use serde::{Serialize, Serializer};

use crate::marks::{ABSENT, FLAGS, HEADING, Mark, Member, STEPS_PER_M, marks};

/// How far each part of a mark may stray from its line. Flags may not.
const SLACK: [f32; 6] =
    [0.2 * STEPS_PER_M, 0.2 * STEPS_PER_M, 10.0, 0.0, 4.0 * STEPS_PER_M, 4.0 * STEPS_PER_M];

/// A tick, and the mark then.
type Key = (u64, Mark);

#[derive(Default)]
pub(crate) struct Tracks {
    tracks: BTreeMap<u64, Track>,
    pub key_count: usize,
}

#[derive(Serialize)]
struct Track {
    #[serde(flatten)]
    member: Member,
    /// Never empty. The last moves on for as long as the figure keeps to its line.
    #[serde(serialize_with = "as_differences")]
    keys: Vec<Key>,
    /// What each part has changed by in a tick, since the key before the last.
    #[serde(skip)]
    rates: Option<[f32; 6]>,
}

impl Tracks {
    pub fn sample(&mut self, tick: u64, figures: &[Figure]) {
        for (figure, mark) in marks(figures.iter()) {
            let begin =
                || Track { member: Member::of(figure), keys: vec![(tick, mark)], rates: None };
            let track = self.tracks.entry(figure.identity.id).or_insert_with(begin);
            self.key_count += usize::from(track.extend(tick, mark));
        }
        for track in self.tracks.values_mut() {
            let (then, mut mark) = track.keys[track.keys.len() - 1];
            if then < tick && mark[FLAGS] != ABSENT {
                mark[FLAGS] = ABSENT;
                track.keys.push((tick, mark));
                track.rates = None;
            }
        }
    }
}

impl Track {
    /// Says whether that took another key.
    fn extend(&mut self, tick: u64, mut mark: Mark) -> bool {
        let last = self.keys.len() - 1;
        let (then, before) = self.keys[last];
        if tick <= then {
            return false;
        }
        // Degrees count on past a full turn, so that a line between two goes the short way.
        mark[HEADING] =
            before[HEADING] + (mark[HEADING] - before[HEADING] + 180).rem_euclid(360) - 180;
        let keeps_to = |rates: [f32; 6]| {
            let (start, from) = self.keys[last - 1];
            let due = |part: usize| from[part] as f32 + rates[part] * (tick - start) as f32;
            (0..6).all(|part| (mark[part] as f32 - due(part)).abs() <= SLACK[part])
        };
        if self.rates.is_some_and(keeps_to) {
            self.keys[last] = (tick, mark);
            return false;
        }
        let rate = |part: usize| (mark[part] as f32 - before[part] as f32) / (tick - then) as f32;
        self.rates = (mark[FLAGS] == before[FLAGS]).then(|| std::array::from_fn(rate));
        self.keys.push((tick, mark));
        true
    }
}

/// Seven numbers for each key, each less the same of the key before. Small numbers pack well.
fn as_differences<S: Serializer>(keys: &[Key], out: S) -> Result<S::Ok, S::Error> {
    let row = |&(tick, mark): &Key| [tick as i64].into_iter().chain(mark.map(i64::from));
    let pairs = [&(0, [0; 6])].into_iter().chain(keys).zip(keys);
    out.collect_seq(pairs.flat_map(|(from, to)| row(to).zip(row(from)).map(|it| it.0 - it.1)))
}

impl Serialize for Tracks {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.tracks.values())
    }
}

#[cfg(test)]
mod tests {
    use dragnet_sim::{BodyKind, Identity, Looks, Pose};

    use super::*;

    #[test]
    fn a_track_keeps_its_ends_its_corners_and_when_it_left() {
        let mut tracks = Tracks::default();
        for second in 0..=40_u16 {
            let (id, name, kind, model) = (7, "anna".into(), BodyKind::Person, "escapee".into());
            let position = [second.min(10), 0, second.saturating_sub(10)].map(f32::from);
            let pose = Pose { position, rotation: [0.0, 0.0, 0.0, 1.0], ..Pose::default() };
            let anna = Figure {
                identity: Identity { id, name, kind, model },
                pose,
                looks: Looks::default(),
            };
            tracks.sample(60 * u64::from(second), &Vec::from_iter((second <= 30).then_some(anna)));
        }
        let keys = tracks.tracks[&7].keys.iter().map(|(tick, it)| (*tick, it[0], it[1], it[FLAGS]));
        let wanted =
            [(0, 0, 0, 0), (600, 200, 0, 0), (1800, 200, 400, 0), (1860, 200, 400, ABSENT)];
        assert_eq!(Vec::from_iter(keys), wanted);
    }
}
