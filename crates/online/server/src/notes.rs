//! What a server keeps in a save, beside the run.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use dragnet_store::SaveHead;

use crate::config::MAX_CLIENTS;
use crate::keys::Salt;
use crate::missions::Choice;

// No player's name has a slash.
const ROUND: &str = "server/round";
const MISSION: &str = "server/mission";
const SALT: &str = "server/salt";
/// A player's body stays when he leaves, so a round holds only so many for each place.
pub(crate) const BODIES_PER_PLACE: usize = 4;
const MAX_ROSTER: usize = MAX_CLIENTS * BODIES_PER_PLACE;

pub(crate) struct Notes {
    /// The round's number. Clients are told it, and never the seed.
    pub round: u64,
    pub salt: Salt,
    /// `None` until an admin starts a round.
    pub choice: Option<Choice>,
    /// Each name that has a body in this round, with the digest of its key. That is empty for
    /// one who joined an older server with no key.
    pub roster: BTreeMap<String, String>,
}

impl Notes {
    pub fn first() -> Result<Self> {
        Ok(Self { round: 1, salt: Salt::random()?, choice: None, roster: BTreeMap::new() })
    }

    pub fn read(head: &SaveHead) -> Result<Self> {
        let mut roster = head.notes.clone();
        let salt = roster.remove(SALT).map(Salt);
        roster.remove(ROUND);
        roster.remove(MISSION);
        ensure!(roster.len() <= MAX_ROSTER, "it has more players than a server can hold");
        let salt = match salt {
            Some(salt) => salt,
            // The first two releases stored a plain digest of each key.
            None => {
                let salt = Salt::random()?;
                for (name, digest) in roster.iter_mut().filter(|it| !it.1.is_empty()) {
                    *digest = salt.harden(name, digest)?;
                }
                salt
            }
        };
        Ok(Self {
            round: Self::round_of(head).unwrap_or(1),
            salt,
            choice: Self::choice_of(head),
            roster,
        })
    }

    pub fn choice_of(head: &SaveHead) -> Option<Choice> {
        serde_json::from_str(head.notes.get(MISSION)?).ok()
    }

    /// `None` for a save that no server wrote, or one of the first two releases.
    pub fn round_of(head: &SaveHead) -> Option<u64> {
        head.notes.get(ROUND)?.parse().ok()
    }

    pub fn to_map(&self) -> BTreeMap<String, String> {
        let own = [(ROUND, self.round.to_string()), (SALT, self.salt.0.clone())];
        let choice = self.choice.as_ref().map(|it| (MISSION, serde_json::json!(it).to_string()));
        let own = own.into_iter().chain(choice).map(|(key, it)| (key.to_owned(), it));
        self.roster.clone().into_iter().chain(own).collect()
    }
}
