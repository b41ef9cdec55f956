//! A client's first step: asking a server, over HTTP, to be let in.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use bevy::prelude::*;
use bevy_replicon_renet::netcode::ConnectToken;
use serde::{Deserialize, Serialize};
use ureq::tls::{RootCerts, TlsConfig};

use crate::address::{host_of, url_of};
use crate::client::Dialling;
use crate::keys::key_for;
use crate::{Link, PROTOCOL, VERSION};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// An answer may take any time, such as a large map on a slow line, but may not stall for longer.
const STALL_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_REPLY_BYTES: u64 = 300 << 20;

/// The body of `POST /v1/join` and `POST /v1/scene`. Unknown fields pass, so that any version can be told of the other.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct JoinRequest {
    pub protocol: u32,
    pub version: String,
    pub name: String,
    pub password: Option<String>,
    pub key: Option<String>,
    pub spectate: bool,
    /// Whether he is on the server's own machine, and so dials it directly and not by its public address.
    pub is_local: bool,
}

#[derive(Serialize, Deserialize)]
pub struct JoinReply {
    pub token: String,
    /// One that the server made, for a player who gave none. He needs it to join again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

/// Why a server could not be joined, in words for a player.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct JoinError(String);

impl JoinError {
    #[doc(hidden)]
    pub fn new(cause: impl std::fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

/// Whom to ask, and as whom.
#[derive(Clone)]
pub struct Join {
    url: String,
    request: JoinRequest,
    admin_token: Option<String>,
}

impl Join {
    /// As the escapee of that name. `url` is the server's HTTP address.
    ///
    /// With no scheme it is `https://`, unless it is this machine. Write `http://` to send the
    /// password in clear.
    pub fn player(url: &str, name: &str) -> Self {
        let request = JoinRequest {
            protocol: PROTOCOL,
            version: VERSION.to_owned(),
            name: name.to_owned(),
            ..default()
        };
        Self { url: url_of(url), request, admin_token: None }
    }

    /// As a spectator, who is sent everything.
    pub fn spectator(url: &str, admin_token: &str) -> Self {
        let join = Self::player(url, "spectator");
        Self {
            request: JoinRequest { spectate: true, ..join.request },
            admin_token: Some(admin_token.to_owned()),
            ..join
        }
    }

    /// With the server's password.
    pub fn password(mut self, password: &str) -> Self {
        self.request.password = Some(password.to_owned());
        self
    }

    /// With a secret of your own, which anyone who joins under this name later must give too.
    ///
    /// By default the client makes one for each host, and keeps it among the user's own data.
    pub fn key(mut self, key: &str) -> Self {
        self.request.key = (!key.is_empty()).then(|| key.to_owned());
        self
    }

    #[doc(hidden)]
    pub fn local(mut self) -> Self {
        self.request.is_local = true;
        self
    }

    /// Asks the server, and blocks until it answers.
    pub fn request(&self) -> Result<Ticket, JoinError> {
        let mut join = self.clone();
        if let Some(host) =
            host_of(&self.url).filter(|_| !self.request.spectate && self.request.key.is_none())
        {
            join.request.key = Some(key_for(&host).map_err(JoinError::new)?);
        }
        let reply = serde_json::from_slice::<JoinReply>(&join.post("/v1/join")?).ok();
        let token = reply.and_then(|reply| {
            ConnectToken::read(&mut &BASE64_STANDARD.decode(reply.token).ok()?[..]).ok()
        });
        let player = (!self.request.spectate).then(|| self.request.name.clone());
        let token =
            token.ok_or_else(|| JoinError(format!("{} is not a Dragnet server", self.url)))?;
        Ok(Ticket::new(token, player))
    }

    #[doc(hidden)]
    pub fn post(&self, route: &str) -> Result<Vec<u8>, JoinError> {
        let advice = match self.url.strip_prefix("https://") {
            Some(bare) => {
                format!("; if it has no TLS and you trust the network, join http://{bare}")
            }
            None => String::new(),
        };
        let unreachable = |error: ureq::Error| {
            // A certificate that fails may be a forgery, and then plain HTTP is just what is wanted of him.
            let advice = if error.to_string().contains("certificate") { "" } else { &advice };
            JoinError(format!("cannot reach {}: {error}{advice}", self.url))
        };
        // A password is for this server alone, so no proxy or redirect may carry it elsewhere.
        let config =
            ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        let agent = config
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(STALL_TIMEOUT))
            .timeout_per_write(Some(STALL_TIMEOUT))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            .build()
            .new_agent();
        let mut request =
            agent.post(format!("{}{route}", self.url)).content_type("application/json");
        if let Some(token) = &self.admin_token {
            request = request.header("Authorization", format!("Bearer {}", token.trim()));
        }
        let mut reply =
            request.send(serde_json::json!(self.request).to_string()).map_err(unreachable)?;
        let body = reply
            .body_mut()
            .with_config()
            .limit(MAX_REPLY_BYTES)
            .read_to_vec()
            .map_err(unreachable)?;
        if reply.status().is_success() {
            return Ok(body);
        }
        let said = serde_json::from_slice::<serde_json::Value>(&body)
            .ok()
            .and_then(|json| Some(json["error"].as_str()?.to_owned()));
        let cause = said
            .unwrap_or_else(|| "it does not answer as a Dragnet server".to_owned())
            .replace(char::is_control, " ");
        Err(JoinError(format!("{} refused ({}): {cause}", self.url, reply.status().as_u16())))
    }
}

/// A connect token. It is good for one connection, within a minute.
pub struct Ticket {
    token: Box<ConnectToken>,
    player: Option<String>,
}

impl Ticket {
    #[doc(hidden)]
    pub fn new(token: ConnectToken, player: Option<String>) -> Self {
        Self { token: token.into(), player }
    }

    /// Starts to connect a world whose app has the client plugin. [`Link`] says how that goes.
    pub fn connect(self, world: &mut World) -> Result<(), JoinError> {
        crate::disconnect(world);
        let is_v6 = self.token.server_addresses[0].is_some_and(|address| address.is_ipv6());
        let any: SocketAddr = if is_v6 {
            (Ipv6Addr::UNSPECIFIED, 0).into()
        } else {
            (Ipv4Addr::UNSPECIFIED, 0).into()
        };
        let socket = UdpSocket::bind(any).map_err(JoinError::new)?;
        world.insert_resource(Dialling { parts: Some((socket, self.token)), has_waited: false });
        world.insert_resource(Link::connecting(self.player));
        Ok(())
    }
}
