//! The settings that a server starts with.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;

use bevy_app::Plugin;
use dragnet_net::Extension;
use dragnet_scenario::{Library, Scenario};

use crate::{Config, OnEnd};

/// A server that is yet to start. By default it listens on `127.0.0.1:7777`, takes 32 clients with
/// no password, and writes no file.
#[must_use]
pub struct ServerBuilder {
    pub(crate) scenario: Scenario,
    pub(crate) library: &'static Library,
    pub(crate) config: Config,
    pub(crate) has_data_folder: bool,
    pub(crate) is_fresh: bool,
    pub(crate) chosen_save: Option<PathBuf>,
    is_http_given: bool,
    pub(crate) stops_on_signals: bool,
    pub(crate) shares_reviews: bool,
    pub(crate) admin_token: Option<String>,
    pub(crate) password: Option<String>,
    pub(crate) extensions: Vec<Extension>,
}

impl ServerBuilder {
    #[doc(hidden)]
    pub fn new(scenario: Scenario, library: &'static Library) -> Self {
        Self {
            scenario,
            library,
            config: Config::default(),
            has_data_folder: false,
            is_fresh: false,
            chosen_save: None,
            is_http_given: false,
            stops_on_signals: false,
            shares_reviews: false,
            admin_token: None,
            password: None,
            extensions: Vec::new(),
        }
    }

    /// Takes every setting from a config but its scenario.
    #[doc(hidden)]
    pub fn config(self, config: Config) -> Self {
        Self { config, has_data_folder: true, ..self }
    }

    /// Adds your own systems, and the components and messages that you replicate.
    ///
    /// They run some 60 times a second, in a Bevy app on the network's thread. It has time, states
    /// and replicon already. A client must register the same types in the same order, after
    /// adding Dragnet's plugin.
    pub fn plugin(mut self, plugin: impl Plugin) -> Self {
        self.extensions.push(Box::new(|app| _ = app.add_plugins(plugin)));
        self
    }

    /// The address of the game's UDP port. With port 0, a free one is picked.
    ///
    /// The HTTP routes take the same port, but on loopback, unless you call [`Self::http`].
    pub fn listen(mut self, address: SocketAddr) -> Self {
        let loopback = match address.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        };
        self.config.listen = address;
        if !self.is_http_given {
            self.config.http = (loopback, address.port()).into();
        }
        self
    }

    /// The address of the HTTP routes, which players join by.
    ///
    /// They are plain HTTP. So beyond loopback, whoever can listen in learns the password, and the
    /// admin token if that is sent too. On the open internet, put a TLS proxy in front instead.
    pub fn http(mut self, address: SocketAddr) -> Self {
        (self.config.http, self.is_http_given) = (address, true);
        self
    }

    /// The `HOST` or `HOST:PORT` that players reach the game's port by, from outside a NAT.
    pub fn public_addr(mut self, address: &str) -> Self {
        self.config.public_addr = Some(address.to_owned());
        self
    }

    /// What players must give to join.
    pub fn password(self, password: &str) -> Self {
        Self { password: Some(password.to_owned()), ..self }
    }

    /// What the admin routes and spectators need. By default it is the data folder's, or else a random one.
    pub fn admin_token(self, token: &str) -> Self {
        Self { admin_token: Some(token.to_owned()), ..self }
    }

    /// Keeps saves in a folder, and resumes the newest that is there.
    pub fn data(mut self, folder: impl Into<PathBuf>) -> Self {
        (self.config.data, self.has_data_folder) = (folder.into(), true);
        self
    }

    /// Whether to start anew, and set the data folder's saves aside.
    pub fn fresh(self, is_fresh: bool) -> Self {
        Self { is_fresh, ..self }
    }

    /// Goes on from this save, in place of the newest. The newer ones are then kept for good.
    pub fn resume(self, save: impl Into<PathBuf>) -> Self {
        Self { chosen_save: Some(save.into()), ..self }
    }

    /// Records every round. If the file exists, a number is added to its name.
    pub fn record(mut self, file: impl Into<PathBuf>) -> Self {
        self.config.record = Some(file.into());
        self
    }

    /// Players and spectators together, from 1 to 256.
    pub fn max_clients(mut self, count: usize) -> Self {
        self.config.max_clients = count;
        self
    }

    /// The metres within which a player is sent bodies; 600 by default.
    pub fn view_distance(mut self, metres: f32) -> Self {
        self.config.view_distance = metres;
        self
    }

    /// What to do when a round ends; by default, to start the next.
    pub fn on_end(mut self, on_end: OnEnd) -> Self {
        self.config.on_end = on_end;
        self
    }

    /// Whether time stands still with no player.
    pub fn pause_when_empty(mut self, pauses: bool) -> Self {
        self.config.pause_when_empty = pauses;
        self
    }

    /// Holds each round until so many players are ready. One in a browser says when he is.
    pub fn wait_for(mut self, players: usize) -> Self {
        self.config.wait_for = players;
        self
    }

    /// Whether the last round's review needs no admin token.
    #[doc(hidden)]
    pub fn share_reviews(self, shares_reviews: bool) -> Self {
        Self { shares_reviews, ..self }
    }

    /// Has Ctrl-C, SIGTERM and their kin save and stop it. This takes those signals over for the
    /// whole process, so it is for a dedicated server.
    pub fn stop_on_signals(self) -> Self {
        Self { stops_on_signals: true, ..self }
    }
}
