//! A player's keys, which keep others from joining under his name. His client makes them, and keeps them.
//!
//! There is one for each host, so that no server learns what would pass on another.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// 192 bits from the system, as text.
pub fn random_secret() -> io::Result<String> {
    let mut bytes = [0; 24];
    getrandom::fill(&mut bytes)?;
    Ok(hex(&bytes))
}

/// Options for a file that only this user can read, where the system has such a thing.
#[cfg(unix)]
pub fn owner_only<O: std::os::unix::fs::OpenOptionsExt>(mut options: O) -> O {
    options.mode(0o600);
    options
}

#[cfg(not(unix))]
pub fn owner_only<O>(options: O) -> O {
    options
}

/// Where no file can be kept, it lasts as long as the process.
pub(crate) fn key_for(host: &str) -> io::Result<String> {
    static KNOWN: Mutex<BTreeMap<String, String>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(key) = known.get(host) {
        return Ok(key.clone());
    }
    let folder = dirs::data_local_dir().ok_or_else(|| io::Error::other("this user has no home"));
    let key = folder.and_then(|it| kept_in(&it.join("dragnet/keys"), host)).or_else(|error| {
        tracing::warn!(%error, "cannot keep a key, so only this process can rejoin under this name");
        random_secret()
    })?;
    known.insert(host.to_owned(), key.clone());
    Ok(key)
}

fn kept_in(folder: &Path, host: &str) -> io::Result<String> {
    fs::create_dir_all(folder)?;
    let mut options = owner_only(File::options());
    let name = host.replace(|it: char| !it.is_ascii_alphanumeric() && !".-".contains(it), "_");
    let mut file = options.read(true).append(true).create(true).open(folder.join(name + ".key"))?;
    // Two clients that start together must end up with the same key.
    file.lock()?;
    let mut key = String::new();
    file.read_to_string(&mut key)?;
    if key.trim().is_empty() {
        key = random_secret()?;
        file.write_all(key.as_bytes())?;
    }
    Ok(key.trim().to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_made_once_for_each_host_and_is_private() {
        let folder = tempfile::tempdir().unwrap();
        let key = |host| kept_in(&folder.path().join("keys"), host).unwrap();
        let first = key("game.example.org");
        assert!(
            first.len() == 48 && key("game.example.org") == first && key("[2001:db8::1]") != first
        );
        #[cfg(unix)]
        for file in folder.path().join("keys").read_dir().unwrap() {
            use std::os::unix::fs::MetadataExt;
            assert_eq!(file.unwrap().metadata().unwrap().mode() & 0o077, 0);
        }
    }
}
