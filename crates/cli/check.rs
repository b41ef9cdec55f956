//! `dragnet check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use dragnet::{LIBRARY, Overrides, Run};
use dragnet_scenario::{Checked, RonFile, begins_with};
use dragnet_store::{Part, RECORDING, Recording, SAVE, Save, StoredError};

use crate::console::{BAD_INPUT, complain, say};
use crate::run::expand_folders;
use crate::serve::read_config;
use crate::stored;

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Files, folders or built-in names
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn check(args: &CheckArgs) -> Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    for path in expand_folders(&args.files, |_| true)? {
        match check_one(&path) {
            Ok(kind) => say(&format!("{}: a valid {kind}", path.display()))?,
            Err(error) => {
                complain(&format!("{error:#}"));
                status = ExitCode::from(BAD_INPUT);
            }
        }
    }
    Ok(status)
}

/// Says what kind of file it is.
fn check_one(path: &Path) -> Result<&'static str> {
    let resume = |save: &Save| Run::resume(save, &LIBRARY, &Default::default());
    if begins_with(path, SAVE.magic) {
        return stored::open(path, |file| resume(&Save::read(file)?)).map(|_| "save");
    }
    if begins_with(path, RECORDING.magic) {
        return stored::open(path, |file| {
            let mut recording = Recording::open(file)?;
            let mut is_empty = true;
            while let Some(part) = recording.next_part()? {
                if let Part::Start(save) = part {
                    resume(&save)?;
                    is_empty = false;
                }
            }
            if is_empty || recording.was_cut_off {
                Err(StoredError::Truncated)
            } else {
                Ok("recording")
            }
        });
    }
    if RonFile::read(path).is_ok_and(|file| file.title() == "Config") {
        LIBRARY.scenario(&read_config(path)?.scenario, &Overrides::default())?;
        return Ok("server config");
    }
    Ok(match LIBRARY.check(path)? {
        Checked::Scenario(scenario) => {
            for warning in scenario.warnings() {
                eprintln!("warning: {}: {warning}", path.display());
            }
            "scenario"
        }
        Checked::Map => "map",
        Checked::Catalog => "catalog",
        Checked::Rules => "rules file",
    })
}
