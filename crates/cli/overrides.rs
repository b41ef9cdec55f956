//! The flags that change a scenario as it is opened.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use dragnet::{Difficulty, Overrides};

#[derive(clap::Args)]
pub struct OverrideArgs {
    /// Use this map: a file, or `island`
    #[arg(long)]
    map: Option<PathBuf>,
    /// Set one value, such as time_limit=600 or rules.convoy.limit=8
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// Use this difficulty
    #[arg(long, ignore_case = true, value_parser = difficulty_parser())]
    difficulty: Option<Difficulty>,
}

impl OverrideArgs {
    pub fn with_seed(&self, seed: Option<u64>) -> Overrides {
        let overrides = self.set.iter().fold(Overrides::default(), Overrides::set);
        let overrides = self.difficulty.into_iter().fold(overrides, Overrides::difficulty);
        self.map.iter().fold(seed.into_iter().fold(overrides, Overrides::seed), Overrides::map)
    }
}

pub fn difficulty_parser() -> impl TypedValueParser<Value = Difficulty> {
    PossibleValuesParser::new(["Easy", "Normal", "Hard"]).map(|word| match &*word.to_lowercase() {
        "easy" => Difficulty::Easy,
        "hard" => Difficulty::Hard,
        _ => Difficulty::Normal,
    })
}
