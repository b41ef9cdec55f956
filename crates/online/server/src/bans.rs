//! Who may not play. A ban holds a name, and the key and the address that the player came with.
//!
//! Its methods hash keys and write to the disk, so keep them off the tick's thread.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Write};
use std::net::IpAddr;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files::create_private;
use crate::keys::Salt;

const VERSION: u32 = 1;
pub(crate) const MAX_BANS: usize = 10_000;
const VISITORS_KEPT: usize = 4096;

#[derive(Clone, Serialize, Deserialize)]
struct BanFile {
    version: u32,
    salt: Salt,
    bans: Vec<Ban>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Ban {
    pub name: String,
    pub key: Option<HashedKey>,
    pub address: Option<IpAddr>,
}

/// A key's digest, with the salt and the name that it was made with.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct HashedKey {
    pub salt: Salt,
    pub name: String,
    pub digest: String,
}

/// Someone who asks to play.
#[derive(Clone)]
pub(crate) struct Visitor {
    pub name: String,
    pub plain_digest: String,
    /// `None` for this machine.
    pub address: Option<IpAddr>,
}

pub(crate) struct Bans {
    /// `None` with no data folder.
    path: Option<PathBuf>,
    file: BanFile,
    /// Those who have been let in since the server started, the latest last.
    visitors: VecDeque<Visitor>,
}

impl Bans {
    pub fn open(path: Option<PathBuf>) -> Result<Self> {
        let read = |path: &PathBuf| -> Result<BanFile> {
            let text = std::fs::read_to_string(path)?;
            let file: BanFile = serde_json::from_str(text.trim_start_matches('\u{feff}'))?;
            ensure!(file.version <= VERSION, "it is from a newer Dragnet");
            Ok(file)
        };
        let file = match path.as_ref().filter(|path| path.exists()) {
            Some(path) => {
                read(path).with_context(|| format!("cannot read the bans in {}", path.display()))?
            }
            None => BanFile { version: VERSION, salt: Salt::random()?, bans: Vec::new() },
        };
        Ok(Self { path, file, visitors: VecDeque::new() })
    }

    pub fn all(&self) -> &[Ban] {
        &self.file.bans
    }

    pub fn visitor(&self, name: &str) -> Option<&Visitor> {
        self.visitors.iter().rfind(|it| it.name == name)
    }

    pub fn remember(&mut self, visitor: Visitor) {
        self.visitors.retain(|it| it.name != visitor.name);
        self.visitors.push_back(visitor);
        self.visitors.drain(..self.visitors.len().saturating_sub(VISITORS_KEPT));
    }

    pub fn bars(&self, visitor: &Visitor) -> Result<bool> {
        let is_his = |it: &Ban| {
            it.name == visitor.name || (it.address.is_some() && it.address == visitor.address)
        };
        if self.all().iter().any(is_his) {
            return Ok(true);
        }
        // Nearly all share a salt, and so need only one hash.
        let mut digests: BTreeMap<_, Vec<&String>> = BTreeMap::new();
        for key in self.all().iter().filter_map(|it| it.key.as_ref()) {
            digests.entry((&key.salt, &key.name)).or_default().push(&key.digest);
        }
        for ((salt, name), banned) in digests {
            if banned.contains(&&salt.harden(name, &visitor.plain_digest)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives every name that he has come by. `saved` is his key as the round has it, for one who has
    /// not come since a restart. An address that one of `others` also plays from is left alone.
    pub fn ban(
        &mut self,
        name: &str,
        saved: Option<HashedKey>,
        others: &[String],
    ) -> Result<Vec<String>> {
        let (mut ban, mut names) =
            (Ban { name: name.to_owned(), key: saved, address: None }, vec![name.to_owned()]);
        if let Some(visitor) = self.visitor(name) {
            let (salt, is_he) =
                (self.file.salt.clone(), |it: &&Visitor| it.plain_digest == visitor.plain_digest);
            let digest = salt.harden("", &visitor.plain_digest)?;
            ban.key = Some(HashedKey { salt, name: String::new(), digest });
            let mut neighbours =
                others.iter().filter_map(|it| self.visitor(it)).filter(|it| !is_he(it));
            ban.address =
                visitor.address.filter(|_| neighbours.all(|it| it.address != visitor.address));
            let is_barred =
                |it: &&Visitor| is_he(it) || (ban.address.is_some() && it.address == ban.address);
            names.extend(self.visitors.iter().filter(is_barred).map(|it| it.name.clone()));
        }
        let mut bans = self.file.bans.clone();
        match bans.iter_mut().find(|it| it.name == name) {
            Some(old) => {
                (old.key, old.address) = (ban.key.or(old.key.take()), ban.address.or(old.address))
            }
            None => bans.push(ban),
        }
        self.replace(bans)?;
        Ok(names)
    }

    /// Says whether he was banned.
    pub fn unban(&mut self, name: &str) -> Result<bool> {
        let rest: Vec<_> = self.all().iter().filter(|it| it.name != name).cloned().collect();
        let was_banned = rest.len() < self.all().len();
        was_banned.then(|| self.replace(rest)).transpose()?;
        Ok(was_banned)
    }

    /// Nothing changes unless the disk has taken it.
    fn replace(&mut self, bans: Vec<Ban>) -> io::Result<()> {
        let file = BanFile { version: VERSION, salt: self.file.salt.clone(), bans };
        if let Some(path) = &self.path {
            let mut out = create_private(path)?;
            out.write_all(&serde_json::to_vec_pretty(&file)?)?;
            out.commit()?;
        }
        self.file = file;
        Ok(())
    }
}
