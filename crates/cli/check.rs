//! `dragnet check`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use dragnet::LIBRARY;
use dragnet_scenario::Checked;

use crate::run::expand_folders;
use crate::{BAD_INPUT, complain, say};

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Files, folders or built-in names
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn check(args: &CheckArgs) -> Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    for path in expand_folders(&args.files, |_| true)? {
        let kind = match LIBRARY.check(&path) {
            Ok(Checked::Scenario(scenario)) => {
                for place in scenario.places_out_of_reach() {
                    eprintln!(
                        "warning: {}: place {place:?} is out of HQ's radio reach; add `masts`, or move `hq`",
                        path.display()
                    );
                }
                "scenario"
            }
            Ok(Checked::Map) => "map",
            Ok(Checked::Catalog) => "catalog",
            Ok(Checked::Rules) => "rules file",
            Err(error) => {
                complain(&error.to_string());
                status = ExitCode::from(BAD_INPUT);
                continue;
            }
        };
        say(&format!("{}: a valid {kind}", path.display()))?;
    }
    Ok(status)
}
