//! The server's config file.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};

use dragnet_core::Checker;
use dragnet_scenario::{BUILT_IN, Hides, InputError, Library, RonFile};
use serde::Deserialize;

const VERSION: u32 = 1;
pub(crate) const MAX_CLIENTS: usize = 256;
const PORT: u16 = 7777;

/// What a server does when its round ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum OnEnd {
    /// It starts again on another seed, with the same clients.
    Restart,
    /// The world runs on.
    Stay,
    /// It stops.
    Exit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Config {
    version: u32,
    pub scenario: PathBuf,
    pub listen: SocketAddr,
    /// A host or an IP address, with a port if that is not the one listened on.
    pub public_addr: Option<String>,
    pub http: SocketAddr,
    pub data: PathBuf,
    pub record: Option<PathBuf>,
    pub log: LogFormat,
    pub on_end: OnEnd,
    pub pause_when_empty: bool,
    /// The players who must be ready before a round begins.
    pub wait_for: usize,
    pub max_clients: usize,
    pub view_distance: f32,
    pub autosave_interval: f64,
    pub autosaves_kept: usize,
    pub max_catch_up: f64,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            version: VERSION,
            scenario: format!("{BUILT_IN}escape").into(),
            listen: (Ipv4Addr::LOCALHOST, PORT).into(),
            public_addr: None,
            http: (Ipv4Addr::LOCALHOST, PORT).into(),
            data: "dragnet-data".into(),
            record: None,
            log: LogFormat::Text,
            on_end: OnEnd::Restart,
            pause_when_empty: false,
            wait_for: 0,
            max_clients: 32,
            view_distance: 600.0,
            autosave_interval: 60.0,
            autosaves_kept: 5,
            max_catch_up: 0.25,
        }
    }
}

impl Config {
    pub(crate) fn check(&self, checker: &mut Checker) {
        checker.range("max_clients", self.max_clients, 1..=MAX_CLIENTS);
        checker.range("wait_for", self.wait_for, 0..=self.max_clients);
        checker.range("view_distance", self.view_distance, 10.0..=30_000.0);
        checker.range("autosave_interval", self.autosave_interval, 0.02..=86_400.0);
        checker.range("autosaves_kept", self.autosaves_kept, 1..=1000);
        checker.range("max_catch_up", self.max_catch_up, 0.0..=5.0);
    }

    /// Its paths start from its own folder.
    pub fn read(path: &Path, library: &Library) -> Result<Self, InputError> {
        let file = RonFile::read(path)?;
        let config: Self = file.parse_version(VERSION)?;
        file.check(|checker| config.check(checker))?;
        let folder = path.parent().unwrap_or(path);
        let built_in = library.built_in(&config.scenario, Hides::FileIn(folder));
        Ok(Self {
            scenario: match built_in.map_err(|error| file.fault(&["scenario".to_owned()], error))? {
                Some((name, _)) => format!("{BUILT_IN}{name}").into(),
                None => folder.join(&config.scenario),
            },
            data: folder.join(&config.data),
            record: config.record.as_ref().map(|record| folder.join(record)),
            ..config
        })
    }
}
