//! Stores a player's key so that it cannot be guessed from a save.

use anyhow::{Result, anyhow};
use argon2::Argon2;
use dragnet_net::{hex, random_secret};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

/// What older saves hold of a key. Every digest goes by way of it, so that those can be hardened too.
pub(crate) fn plain_digest(key: &str) -> String {
    format!("{:032x}", xxh3_128(key.as_bytes()))
}

/// One server's. With the player's name, it makes equal keys look unlike.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Salt(pub String);

impl Salt {
    pub fn random() -> Result<Self> {
        Ok(Self(random_secret()?))
    }

    /// It takes tens of milliseconds, on purpose, so keep it off the tick's thread.
    pub fn harden(&self, name: &str, plain_digest: &str) -> Result<String> {
        let (salt, mut digest) = (format!("dragnet/{}/{name}", self.0), [0; 16]);
        Argon2::default()
            .hash_password_into(plain_digest.as_bytes(), salt.as_bytes(), &mut digest)
            .map_err(|error| anyhow!("cannot hash a key: {error}"))?;
        Ok(hex(&digest))
    }
}
