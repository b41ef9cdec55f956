//! Makes connect tokens. A token is sealed with a key that never leaves the server.

use std::net::SocketAddr;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use bevy_replicon_renet::netcode::{
    ConnectToken, NETCODE_KEY_BYTES, NETCODE_USER_DATA_BYTES, generate_random_bytes,
};
use serde::{Deserialize, Serialize};

use crate::{PROTOCOL, Role};

const TOKEN_LIFE_S: u64 = 60;
/// A connection that is silent for this long is dropped.
pub(crate) const TIMEOUT_S: i32 = 10;

/// What a token holds: who its bearer asked to be. Whether he gets a place is decided as he connects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claim {
    pub role: Role,
    /// Empty for a spectator.
    pub key_digest: String,
}

impl Claim {
    pub(crate) fn unseal(data: &[u8]) -> Option<Self> {
        serde_json::from_slice(data.trim_ascii_end()).ok()
    }
}

#[derive(Clone)]
pub struct Gate {
    pub(crate) key: [u8; NETCODE_KEY_BYTES],
    /// The address that the socket is bound to.
    pub listen: SocketAddr,
    pub(crate) opened: (Duration, std::time::Instant),
}

impl Gate {
    pub(crate) fn new(listen: SocketAddr) -> Self {
        Self {
            key: generate_random_bytes(),
            listen,
            opened: (since_epoch(), std::time::Instant::now()),
        }
    }

    /// A token in base64, for a client that is to dial `address`.
    pub fn token(&self, claim: &Claim, address: SocketAddr) -> Option<String> {
        let (mut data, text) = ([b' '; NETCODE_USER_DATA_BYTES], serde_json::to_vec(claim).ok()?);
        data.get_mut(..text.len())?.copy_from_slice(&text);
        let id = u64::from_le_bytes(generate_random_bytes());
        // By the relay's own clock, which a change of the system's does not move.
        let now = self.opened.0 + self.opened.1.elapsed();
        let mut token = ConnectToken::generate(
            now,
            PROTOCOL.into(),
            TOKEN_LIFE_S,
            id,
            TIMEOUT_S,
            vec![self.listen],
            Some(&data),
            &self.key,
        )
        .ok()?;
        // The relay looks for its own socket in the sealed part. A client dials what the open part names.
        token.server_addresses[0] = Some(address);
        let mut bytes = Vec::new();
        token.write(&mut bytes).ok()?;
        Some(BASE64_STANDARD.encode(bytes))
    }
}

pub(crate) fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
