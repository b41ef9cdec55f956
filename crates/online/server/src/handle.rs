//! A server that is running.

use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;

use anyhow::{Context, anyhow};
use bevy_ecs::prelude::Resource;
use dragnet_net::Join;

use crate::outage::Outage;

/// A running server. Dropping it saves and stops it, so a listen server can be a resource of its game.
#[derive(Resource)]
#[must_use]
pub struct Server {
    pub(crate) http: SocketAddr,
    pub(crate) game_address: SocketAddr,
    pub(crate) admin_token: String,
    pub(crate) token_file: Option<PathBuf>,
    pub(crate) password: Option<String>,
    pub(crate) stop: Arc<AtomicBool>,
    pub(crate) game: Option<JoinHandle<anyhow::Result<bool>>>,
}

impl Server {
    /// The address that its HTTP routes are bound to.
    pub fn http_address(&self) -> SocketAddr {
        self.http
    }

    /// The address that players dial over UDP.
    pub fn game_address(&self) -> SocketAddr {
        self.game_address
    }

    /// What a client on this machine joins by.
    pub fn url(&self) -> String {
        let mut address = self.http;
        match address.ip() {
            ip if !ip.is_unspecified() => {}
            ip if ip.is_ipv4() => address.set_ip(Ipv4Addr::LOCALHOST.into()),
            _ => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        }
        format!("http://{address}")
    }

    /// What the admin routes and spectators need.
    pub fn admin_token(&self) -> &str {
        &self.admin_token
    }

    #[doc(hidden)]
    pub fn token_file(&self) -> Option<&Path> {
        self.token_file.as_deref()
    }

    /// How a listen server's own player joins: with its password, and not by way of its public address.
    pub fn join(&self, name: &str) -> Join {
        Join::player(&self.url(), name)
            .password(self.password.as_deref().unwrap_or_default())
            .local()
    }

    /// False once it has stopped, for any cause.
    pub fn is_running(&self) -> bool {
        self.game.as_ref().is_some_and(|game| !game.is_finished())
    }

    /// Blocks until it stops: on a signal, an `AppExit` of its own systems, a fault, or the end of
    /// a round that it exits on. False if that round failed, or the last save or the recording did.
    pub fn wait(mut self) -> Result<bool, ServerError> {
        let outcome = self.game.take().map_or(Ok(Ok(true)), JoinHandle::join);
        let outcome = outcome.unwrap_or_else(|_| Err(anyhow!("the game's thread failed")));
        outcome.context(Outage::new("the server had to stop")).map_err(ServerError)
    }

    /// Saves, disconnects everyone and closes its ports. It answers as [`Self::wait`] does.
    pub fn stop(self) -> Result<bool, ServerError> {
        self.stop.store(true, Ordering::Relaxed);
        self.wait()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        self.game.take().map(JoinHandle::join);
    }
}

/// Why a server could not start, or had to stop.
#[derive(Debug)]
pub struct ServerError(pub(crate) anyhow::Error);

impl ServerError {
    /// Whether it may pass, as a busy port may. Otherwise something that the server was given is wrong.
    pub fn may_pass(&self) -> bool {
        self.0.is::<Outage>()
    }
}

impl fmt::Display for ServerError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

impl std::error::Error for ServerError {}
