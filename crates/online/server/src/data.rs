//! The data folder: its lock, its admin token and its saves.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use dragnet_net::random_secret;
use dragnet_store::{Save, SaveHead, StoredError};

use crate::files::{create_private, create_private_folder, unused};
use crate::notes::Notes;
use crate::save_list::{Listed, SaveList};

const SAVES: &str = "saves";
const SAVE_LIST: &str = "saves.json";
const BEFORE_UPGRADE: &str = "saves-before-upgrade";
const BANS: &str = "bans.json";
const TOKEN: &str = "admin-token";

/// Only autosaves are ever removed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SaveKind {
    Auto,
    Manual,
}

/// It is this process's alone for as long as this lives.
pub(crate) struct DataFolder {
    path: PathBuf,
    list: SaveList,
    _lock: File,
}

/// A file among the saves.
pub(crate) struct Found {
    pub path: PathBuf,
    pub head: Result<SaveHead, StoredError>,
    /// Its place in the server's list, if the server wrote it.
    pub listed: Option<usize>,
}

impl DataFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let unusable = || format!("cannot use the data folder {}", path.display());
        create_private_folder(&path.join(SAVES)).with_context(unusable)?;
        let lock = File::options()
            .create(true)
            .append(true)
            .open(path.join("lock"))
            .with_context(unusable)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!(
                "another server is using the data folder {}; give this one its own --data",
                path.display()
            ),
            other => other.with_context(unusable)?,
        }
        let list = SaveList::read(&path.join(SAVE_LIST)).with_context(unusable)?;
        let folder = Self { path: path.to_owned(), list, _lock: lock };
        // Some systems give a write a temporary file, named after the save, which a kill leaves.
        let is_leftover = |name: &str| {
            let save = name.strip_prefix('.').and_then(|name| Some(name.rsplit_once('.')?.0));
            folder.list.saves.last().is_some_and(|last| {
                save == Some(&last.name) && !folder.save_path(&last.name).exists()
            })
        };
        folder
            .names()
            .with_context(unusable)?
            .iter()
            .filter(|name| is_leftover(name))
            .try_for_each(|name| fs::remove_file(folder.save_path(name)))
            .with_context(unusable)?;
        Ok(folder)
    }

    /// Writes a trial file among the saves, which never gets a name.
    pub fn try_writing(&self) -> io::Result<()> {
        let mut file = create_private(&self.save_path("trial.save"))?;
        file.write_all(b"trial")?;
        file.sync_all()?;
        file.discard()
    }

    pub fn saves_path(&self) -> PathBuf {
        self.path.join(SAVES)
    }

    pub fn bans_path(&self) -> PathBuf {
        self.path.join(BANS)
    }

    pub fn token_path(&self) -> PathBuf {
        self.path.join(TOKEN)
    }

    /// Makes one the first time, which only this user can read.
    pub fn admin_token(&self) -> Result<String> {
        let path = self.token_path();
        if !path.exists() {
            let mut file = create_private(&path)?;
            writeln!(file, "{}", random_secret()?)?;
            file.commit()?;
        }
        let token = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        let token = token.trim_start_matches('\u{feff}').trim();
        (!token.is_empty())
            .then(|| token.to_owned())
            .with_context(|| format!("{} is empty; remove it to get a new token", path.display()))
    }

    /// Newest first: those that the server wrote, and then any others, by how far play had got in them.
    pub fn saves(&self) -> io::Result<Vec<Found>> {
        let find = |name: String| {
            let (path, place) =
                (self.save_path(&name), self.list.saves.iter().position(|it| it.name == name));
            let head = read_head(&path);
            let is_same = |&at: &usize| head.iter().all(|it| self.list.saves[at].describes(it));
            // One that has been renamed keeps its place, and is no longer the server's to remove.
            let is_renamed = |it: &Listed| {
                head.as_ref().is_ok_and(|head| it.describes(head))
                    && !self.save_path(&it.name).exists()
            };
            let listed =
                place.filter(is_same).or_else(|| self.list.saves.iter().rposition(is_renamed));
            Found { listed, path, head }
        };
        let names =
            self.names()?.into_iter().filter(|it| it.ends_with(".save") && !it.starts_with('.'));
        let mut saves: Vec<Found> = names.map(find).collect();
        // Where rounds have no numbers, their seeds rise.
        let progress = |head: &SaveHead| (Notes::round_of(head), head.seed, head.tick);
        saves.sort_by_cached_key(|it| {
            (it.listed, it.head.as_ref().ok().map(progress), it.path.clone())
        });
        saves.reverse();
        Ok(saves)
    }

    /// The build that wrote this save cannot read the ones that will replace it.
    pub fn keep_for_going_back(&self, save: &Path) -> io::Result<()> {
        let (folder, bytes) = (self.path.join(BEFORE_UPGRADE), fs::read(save)?);
        create_private_folder(&folder)?;
        let wanted = folder.join(save.file_name().unwrap_or_default());
        if fs::read(&wanted).is_ok_and(|kept| kept == bytes) {
            return Ok(());
        }
        let mut copy = create_private(&unused(&wanted))?;
        copy.write_all(&bytes)?;
        tracing::info!(?folder, "that save is an older build's, so a copy of it is kept");
        copy.commit()
    }

    /// Keeps every save that there is now for good, as when play goes back to an earlier one.
    pub fn keep_all(&mut self) {
        self.list.saves.iter_mut().for_each(|save| save.rotates = false);
    }

    /// Moves the saves to a folder of their own, where nothing rotates them.
    pub fn set_saves_aside(&self) -> Result<()> {
        let aside = (1..)
            .map(|number| self.path.join(format!("{SAVES}-kept-{number}")))
            .find(|path| !path.exists());
        if let (false, Some(aside)) = (self.names()?.is_empty(), aside) {
            fs::rename(self.saves_path(), &aside)?;
            create_private_folder(&self.saves_path())?;
            tracing::info!(folder = ?aside, "starting anew; the earlier saves are kept");
        }
        Ok(())
    }

    /// Old autosaves go only once the new save is whole and on the disk.
    pub fn write(
        &mut self,
        save: &Save,
        kind: SaveKind,
        autosaves_kept: usize,
    ) -> io::Result<PathBuf> {
        let names: BTreeSet<String> = self.names()?.into_iter().collect();
        let number = names.iter().filter_map(|name| number_of(name)).max().unwrap_or(0) + 1;
        let word = if kind == SaveKind::Auto { "auto" } else { "manual" };
        let name = format!("{number:08}-{word}.save");
        let path = self.save_path(&name);
        // It is listed first, so that no crash can leave the newest save off the list.
        self.list.saves.retain(|it| names.contains(&it.name));
        self.list.saves.push(Listed::new(name, &save.head, kind == SaveKind::Auto));
        self.list.write(&self.path.join(SAVE_LIST))?;
        let mut file = BufWriter::new(create_private(&path)?);
        save.write(&mut file)?;
        file.into_inner()?.commit()?;
        self.rotate(autosaves_kept);
        Ok(path)
    }

    /// The new save is safe by now, so a file that cannot be removed is no failure of it.
    fn rotate(&mut self, autosaves_kept: usize) {
        let folder = self.saves_path();
        for old in self.list.saves.iter_mut().rev().filter(|it| it.rotates).skip(autosaves_kept) {
            let path = folder.join(&old.name);
            old.rotates = false;
            if read_head(&path).is_ok_and(|head| old.describes(&head))
                && let Err(error) = fs::remove_file(&path)
            {
                tracing::warn!(save = ?path, %error, "could not remove an old autosave");
            }
        }
    }

    fn names(&self) -> io::Result<Vec<String>> {
        self.saves_path()
            .read_dir()?
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
            .collect()
    }

    fn save_path(&self, name: &str) -> PathBuf {
        self.saves_path().join(name)
    }
}

fn read_head(path: &Path) -> Result<SaveHead, StoredError> {
    SaveHead::read(&mut File::open(path)?)
}

/// That of a name such as the server gives. It only keeps new names apart, and in order in a listing.
fn number_of(name: &str) -> Option<u128> {
    let (number, rest) = name.split_once('-')?;
    let is_like_ours =
        number.len() >= 8 && (rest.starts_with("auto.") || rest.starts_with("manual."));
    number.parse().ok().filter(|&it| is_like_ours && it < u128::MAX)
}
