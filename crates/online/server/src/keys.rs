//! Stores a player's key so that it cannot be guessed from a save.

use std::sync::{Mutex, PoisonError};

use anyhow::{Result, anyhow};
use argon2::{Argon2, Block};
use dragnet_net::{hex, random_secret};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

/// The 19 MiB that every hash works in. Given a new piece each time, glibc keeps about eight of them.
static MEMORY: Mutex<Vec<Block>> = Mutex::new(Vec::new());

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
        let (argon, mut memory) =
            (Argon2::default(), MEMORY.lock().unwrap_or_else(PoisonError::into_inner));
        memory.resize(argon.params().block_count(), Block::new());
        argon
            .hash_password_into_with_memory(
                plain_digest.as_bytes(),
                salt.as_bytes(),
                &mut digest,
                &mut *memory,
            )
            .map_err(|error| anyhow!("cannot hash a key: {error}"))?;
        Ok(hex(&digest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_digest_owes_nothing_to_the_hash_before_it() {
        let (salt, mut fresh) = (Salt("salt".into()), [0; 16]);
        Argon2::default().hash_password_into(b"hers", b"dragnet/salt/anna", &mut fresh).unwrap();
        salt.harden("boris", "his").unwrap();
        assert_eq!(salt.harden("anna", "hers").unwrap(), hex(&fresh));
    }
}
