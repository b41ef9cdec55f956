//! Picks the save that a server goes on from, and opens it.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use dragnet_runner::Run;
use dragnet_scenario::{Library, Scenario};
use dragnet_store::{Save, SaveHead, StoredError};

use crate::data::{DataFolder, Found};
use crate::files::unused;
use crate::notes::Notes;

pub(crate) struct Resumer<'a> {
    pub scenario: &'a Scenario,
    pub library: &'a Library,
    pub data: Option<&'a DataFolder>,
}

impl Resumer<'_> {
    /// The newest save that is whole. One from a newer version or another scenario stops the server instead.
    pub fn newest(&self) -> Result<Option<(Run, Notes)>> {
        let refuse = |path: &Path, cause: &dyn std::fmt::Display| {
            let advice = "move that file away, or give --fresh to start anew and keep every save";
            anyhow!("{}: {cause}; {advice}", path.display())
        };
        let saves = self.data.map_or(Ok(Vec::new()), DataFolder::saves)?;
        let has_own = saves.iter().any(|it| it.listed.is_some());
        // One that somebody put beside the server's own is left alone, and so is in no danger.
        for Found { path, head, .. } in saves.iter().filter(|it| it.listed.is_some() == has_own) {
            match head {
                Ok(head) => self.check(head).map_err(|cause| refuse(path, &cause))?,
                Err(error) if !is_damage(error) => return Err(refuse(path, error)),
                Err(_) => {}
            }
        }
        for Found { path, .. } in &saves {
            match self.open(path) {
                Ok(resumed) => return Ok(Some(resumed)),
                Err(error) if error.downcast_ref().is_some_and(is_damage) => {
                    tracing::warn!(save = ?path, %error, "passed over a damaged save, which is kept as .damaged");
                    fs::rename(path, unused(&path.with_added_extension("damaged")))?;
                }
                Err(error) => return Err(refuse(path, &error)),
            }
        }
        Ok(None)
    }

    pub fn chosen(&self, path: &Path) -> Result<(Run, Notes)> {
        self.open(path).with_context(|| path.display().to_string())
    }

    fn open(&self, path: &Path) -> Result<(Run, Notes)> {
        let save = Save::read(BufReader::new(File::open(path)?))?;
        self.check(&save.head)?;
        let run = Run::resume(&save, self.library, &self.scenario.setup().host)?;
        let notes = Notes::read(&save.head)?;
        tracing::info!(save = ?path, tick = save.head.tick, seed = save.head.seed, "resumed");
        let data = self
            .data
            .filter(|_| save.was_migrated || self.scenario.setup().host.migrates(&save.state));
        if let Some(Err(error)) = data.map(|data| data.keep_for_going_back(path)) {
            tracing::warn!(%error, "could not keep a copy of the older build's save");
        }
        Ok((run, notes))
    }

    fn check(&self, head: &SaveHead) -> Result<()> {
        let was_chosen =
            Notes::choice_of(head).is_some_and(|it| self.scenario.has_origin(&it.in_place_of));
        match (&head.scenario, self.scenario.name()) {
            _ if was_chosen || self.scenario.made(head) => Ok(()),
            (saved, own) if saved == own => {
                bail!("this is a save of {saved:?}, not of that scenario as it is now")
            }
            (saved, own) => bail!("this is a save of {saved:?}, not of {own:?}"),
        }
    }
}

fn is_damage(error: &StoredError) -> bool {
    matches!(error, StoredError::NotOurs(_) | StoredError::Truncated | StoredError::Damaged(_))
}
