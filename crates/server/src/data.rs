//! The data folder: its lock, its admin token and its saves.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use atomic_write_file::AtomicWriteFile;
use dragnet_scenario::{Library, Run, Scenario};
use dragnet_store::{Save, SaveHead, StoredError};

const SAVES: &str = "saves";
const BEFORE_UPGRADE: &str = "saves-before-upgrade";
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
    _lock: File,
}

impl DataFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let unusable = || format!("cannot use the data folder {}", path.display());
        fs::create_dir_all(path.join(SAVES)).with_context(unusable)?;
        let lock = File::create(path.join("lock")).with_context(unusable)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => bail!(
                "another server is using the data folder {}; give this one its own --data",
                path.display()
            ),
            other => other.with_context(unusable)?,
        }
        let folder = Self { path: path.to_owned(), _lock: lock };
        // Some systems give a write a temporary file, named after the save, which a kill leaves.
        let is_leftover = |name: &str| {
            name.strip_prefix('.').and_then(|name| number_of(name.rsplit_once('.')?.0)).is_some()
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
        let mut file = AtomicWriteFile::open(self.save_path("trial.save"))?;
        file.write_all(b"trial")?;
        file.sync_all()?;
        file.discard()
    }

    pub fn saves_path(&self) -> PathBuf {
        self.path.join(SAVES)
    }

    pub fn token_path(&self) -> PathBuf {
        self.path.join(TOKEN)
    }

    /// Makes one the first time, which only this user can read.
    pub fn admin_token(&self) -> Result<String> {
        let path = self.token_path();
        if !path.exists() {
            let mut options = AtomicWriteFile::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
            let mut file = options.open(&path)?;
            writeln!(file, "{}", random_token()?)?;
            file.commit()?;
        }
        let token = fs::read_to_string(&path).with_context(|| path.display().to_string())?;
        let token = token.trim_start_matches('\u{feff}').trim();
        (!token.is_empty())
            .then(|| token.to_owned())
            .with_context(|| format!("{} is empty; remove it to get a new token", path.display()))
    }

    /// The newest save that is whole. One from a newer version or another scenario stops the server instead.
    pub fn resume(
        &self,
        scenario: &Scenario,
        library: &Library,
    ) -> Result<Option<(Run, SaveHead)>> {
        let refuse = |path: &Path, cause: String| {
            anyhow!(
                "{}: {cause}; move that file away, or give --fresh to start anew and keep every save",
                path.display()
            )
        };
        let saves: Vec<PathBuf> =
            self.saves()?.into_iter().rev().map(|(_, name)| self.save_path(&name)).collect();
        for path in &saves {
            match File::open(path)
                .map_err(StoredError::from)
                .and_then(|mut file| SaveHead::read(&mut file))
            {
                Ok(head) if !scenario.made(&head) => {
                    let other = if head.scenario == scenario.name() {
                        "that scenario as it is now".to_owned()
                    } else {
                        format!("{:?}", scenario.name())
                    };
                    return Err(refuse(
                        path,
                        format!("this is a save of {:?}, not of {other}", head.scenario),
                    ));
                }
                Err(error) if !is_damage(&error) => return Err(refuse(path, error.to_string())),
                _ => {}
            }
        }
        for path in &saves {
            match Save::read(BufReader::new(File::open(path)?)).and_then(|save| {
                Ok((library.resume_with(&save, scenario.setup().strategy.as_ref())?, save))
            }) {
                Ok((run, Save { head, was_migrated, .. })) => {
                    tracing::info!(save = ?path, tick = head.tick, seed = head.seed, "resumed");
                    if was_migrated && let Err(error) = self.keep_for_going_back(path) {
                        tracing::warn!(%error, "could not keep a copy of the older build's save");
                    }
                    return Ok(Some((run, head)));
                }
                Err(error) if is_damage(&error) => {
                    tracing::warn!(save = ?path, %error, "passed over a damaged save, which is kept as .damaged");
                    fs::rename(path, path.with_added_extension("damaged"))?;
                }
                Err(error) => return Err(refuse(path, error.to_string())),
            }
        }
        Ok(None)
    }

    /// The build that wrote this save cannot read the ones that will replace it.
    fn keep_for_going_back(&self, save: &Path) -> io::Result<()> {
        let folder = self.path.join(BEFORE_UPGRADE);
        fs::create_dir_all(&folder)?;
        let mut copy = AtomicWriteFile::open(folder.join(save.file_name().unwrap_or_default()))?;
        io::copy(&mut File::open(save)?, &mut copy)?;
        tracing::info!(?folder, "that save is an older build's, so a copy of it is kept");
        copy.commit()
    }

    /// Moves the saves to a folder of their own, where nothing rotates them.
    pub fn set_saves_aside(&self) -> Result<()> {
        let aside = (1..)
            .map(|number| self.path.join(format!("{SAVES}-kept-{number}")))
            .find(|path| !path.exists());
        if let (false, Some(aside)) = (self.names()?.is_empty(), aside) {
            fs::rename(self.saves_path(), &aside)?;
            fs::create_dir(self.saves_path())?;
            tracing::info!(folder = ?aside, "starting anew; the earlier saves are kept");
        }
        Ok(())
    }

    /// Old autosaves go only once the new save is whole and on the disk.
    pub fn write(&self, save: &Save, kind: SaveKind, autosaves_kept: usize) -> io::Result<PathBuf> {
        let numbers = self
            .names()?
            .into_iter()
            .filter_map(|name| number_of(name.trim_end_matches(".damaged")));
        let word = if kind == SaveKind::Auto { "auto" } else { "manual" };
        let path = self
            .save_path(&format!("{:08}-{word}.save", numbers.max().unwrap_or(0).saturating_add(1)));
        let mut file = BufWriter::new(AtomicWriteFile::open(&path)?);
        save.write(&mut file)?;
        file.into_inner()?.commit()?;
        let autosaves =
            self.saves()?.into_iter().rev().filter(|(_, name)| name.ends_with("-auto.save"));
        autosaves
            .skip(autosaves_kept)
            .try_for_each(|(_, name)| fs::remove_file(self.save_path(&name)))?;
        Ok(path)
    }

    /// Oldest first.
    fn saves(&self) -> io::Result<Vec<(u64, String)>> {
        let mut saves: Vec<_> =
            self.names()?.into_iter().filter_map(|name| Some((number_of(&name)?, name))).collect();
        saves.sort();
        Ok(saves)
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

pub(crate) fn random_token() -> Result<String> {
    let mut random = [0_u8; 24];
    getrandom::fill(&mut random).map_err(|error| anyhow!("no random numbers: {error}"))?;
    Ok(random.map(|byte| format!("{byte:02x}")).concat())
}

/// A save that was put here by hand has none, and counts as the oldest.
fn number_of(name: &str) -> Option<u64> {
    let stem = name.strip_suffix(".save")?;
    Some(stem.split_once('-').and_then(|parts| parts.0.parse().ok()).unwrap_or(0))
}

fn is_damage(error: &StoredError) -> bool {
    matches!(error, StoredError::NotOurs(_) | StoredError::Truncated | StoredError::Damaged(_))
}
