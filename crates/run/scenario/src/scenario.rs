//! A scenario that is ready to run.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use dragnet_script::CHAOS;
use dragnet_sim::custom::Custom;
use dragnet_sim::host::{HostCode, TickPlugin};
use dragnet_sim::strategy::Strategy;
use dragnet_sim::{
    Action, Commander, FIRING, HELICOPTER, Names, Position, Setup, Vetting, is_among,
};
use dragnet_store::{Origin, SaveHead};
use xxhash_rust::xxh3::Xxh3;

use crate::written::Written;
use crate::{InputError, RonFile};

/// A scenario that has passed its checks, with its map, catalog and rules.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) written: Arc<Written>,
    pub(crate) origin: Origin,
    pub(crate) setup: Setup,
    pub(crate) line_numbers: Vec<usize>,
    pub(crate) files: Vec<PathBuf>,
    pub(crate) is_seed_given: bool,
    /// Warnings from building its barriers.
    pub(crate) notes: Vec<String>,
}

impl Scenario {
    /// The name that it gives itself.
    pub fn name(&self) -> &str {
        &self.written.name
    }

    /// What all its random numbers come from.
    pub fn seed(&self) -> u64 {
        self.setup.seed
    }

    /// The same scenario on another seed.
    pub fn with_seed(&self, seed: u64) -> Self {
        Self { setup: Setup { seed, ..self.setup.clone() }, is_seed_given: true, ..self.clone() }
    }

    /// Whether its file or its user chose the seed. If not, a server draws its own.
    #[doc(hidden)]
    pub fn is_seed_given(&self) -> bool {
        self.is_seed_given
    }

    /// The same scenario, with your own strategy in charge of HQ. It fails if `serde` cannot write
    /// the strategy and read it back.
    pub fn with_strategy(&self, strategy: &impl Strategy) -> Result<Self, InputError> {
        let mut scenario = self.clone();
        scenario.setup.host.strategy =
            Some(Custom::new(strategy).map_err(|it| InputError::at("strategy", it))?);
        Ok(scenario)
    }

    /// The same scenario, with a plugin of your own in its tick. It fails if the plugin's name is
    /// not plain, or is taken.
    pub fn with_plugin<P: TickPlugin>(&self, plugin: P) -> Result<Self, InputError> {
        let mut scenario = self.clone();
        let added = scenario.setup.host.add_plugin(plugin);
        added.map(|()| scenario).map_err(|it| InputError::at(format!("plugin {:?}", P::NAME), it))
    }

    #[doc(hidden)]
    pub fn with_host(mut self, host: &HostCode) -> Self {
        self.setup.host = host.clone();
        self
    }

    /// The same scenario with another HQ, and with or without a copy of what that is told.
    #[doc(hidden)]
    pub fn with_commander(mut self, commander: Commander, keeps_input: bool) -> Self {
        (self.setup.host.commander, self.setup.host.keeps_hq_input) = (commander, keeps_input);
        self
    }

    /// Where a player begins: where the scenario says, else at the prison, else on any road.
    #[doc(hidden)]
    pub fn player_start(&self) -> Position {
        self.written.player_start(&self.setup)
    }

    /// The most simulated seconds that a run of it takes.
    pub fn time_limit(&self) -> f64 {
        self.written.time_limit.0
    }

    /// Checks an action's own words and figures against this scenario's map and catalog.
    #[doc(hidden)]
    pub fn check_action(&self, action: &Action) -> Result<(), InputError> {
        let vetting = Vetting { setup: &self.setup, names: None };
        let fault = vetting.first_fault(action);
        fault.map_or(Ok(()), |(field, why)| Err(InputError::at(format!("action: {field}"), why)))
    }

    /// Whether its script, its chaos, its mission or a plugin can give that name to something.
    #[doc(hidden)]
    pub fn uses_name(&self, name: &str) -> bool {
        let Names { mut subjects, sources, .. } = self.written.names(&self.setup);
        subjects.extend(sources.into_iter().chain(self.setup.host.names()));
        subjects.extend([HELICOPTER.to_owned(), format!("{HELICOPTER}{FIRING}")]);
        subjects.extend(self.written.chaos.as_ref().map(|_| format!("{CHAOS}{FIRING}")));
        is_among(&subjects, name)
    }

    /// The files that it was made from.
    #[doc(hidden)]
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    #[doc(hidden)]
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    #[doc(hidden)]
    pub fn written(&self) -> &Arc<Written> {
        &self.written
    }

    #[doc(hidden)]
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// Where in the file a script line is.
    #[doc(hidden)]
    pub fn line_number(&self, index: usize) -> usize {
        self.line_numbers.get(index).copied().unwrap_or(0)
    }

    /// Whether a save was made by it, on any seed. Comments and layout make no difference, and a
    /// built-in stays itself from version to version.
    #[doc(hidden)]
    pub fn made(&self, head: &SaveHead) -> bool {
        self.has_origin(&head.origin)
    }

    #[doc(hidden)]
    pub fn has_origin(&self, other: &Origin) -> bool {
        let own = &self.origin;
        let is_same_built_in = own.built_in.is_some() && own.built_in == other.built_in;
        own.files_digest == other.files_digest
            && (is_same_built_in || meaning(own) == meaning(other))
    }

    /// A digest of all that its runs are made from, but for the seed and the code.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> io::Result<u64> {
        let (setup, mut digest) = (&self.setup, Xxh3::new());
        serde_json::to_writer(&mut digest, &(meaning(&self.origin), &setup.rules, &setup.catalog))?;
        digest.update(setup.map.to_bytes()?);
        Ok(digest.digest())
    }
}

fn meaning(origin: &Origin) -> String {
    let mut written = RonFile::new("", &origin.text).parse::<Written>();
    written.iter_mut().for_each(|it| it.seed = None);
    format!("{written:?}")
}
