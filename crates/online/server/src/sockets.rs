//! Binds the server's two ports, and finds the address that players are to dial.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv6Addr, SocketAddr, TcpListener, ToSocketAddrs, UdpSocket};

use anyhow::{Context, Result, anyhow, ensure};

use crate::Config;
use crate::outage::Outage;

pub(crate) struct Sockets {
    pub game: UdpSocket,
    pub http: TcpListener,
    pub public: Option<SocketAddr>,
}

impl Sockets {
    pub fn open(config: &Config) -> Result<Self> {
        let game = UdpSocket::bind(config.listen).with_context(|| {
            Outage::new(format!("cannot listen on UDP {} (--listen)", config.listen))
        })?;
        let http = TcpListener::bind(config.http).with_context(|| {
            Outage::new(format!("cannot listen on TCP {} (--http)", config.http))
        })?;
        let listen = game.local_addr()?;
        let public = config.public_addr.as_deref().map(|it| look_up(it, listen)).transpose()?;
        Ok(Self { game, http, public })
    }
}

fn look_up(address: &str, listen: SocketAddr) -> Result<SocketAddr> {
    let malformed = || {
        anyhow!(
            "the public address {address:?} will not do; give the HOST or HOST:PORT that players reach the game's port by"
        )
    };
    let found = match (address.parse::<IpAddr>(), address.contains(':')) {
        _ if address.is_empty() || address.contains(['/', ' ']) => return Err(malformed()),
        (Ok(ip), _) => Ok(vec![(ip, listen.port()).into()].into_iter()),
        (_, true) => address.to_socket_addrs(),
        (_, false) => (address, listen.port()).to_socket_addrs(),
    };
    let found = match found {
        Err(error) if error.kind() == ErrorKind::InvalidInput => return Err(malformed()),
        other => {
            other.context(Outage::new(format!("cannot look up {address:?} (--public-addr)")))?
        }
    };
    let found = found.map(|it| SocketAddr::new(it.ip().to_canonical(), it.port()));
    let chosen = found.min_by_key(|found| found.is_ipv4() != listen.is_ipv4());
    let chosen =
        chosen.filter(|it| !it.ip().is_unspecified() && it.port() != 0).ok_or_else(malformed)?;
    let family = |address: SocketAddr| if address.is_ipv4() { "IPv4" } else { "IPv6" };
    // A socket on `[::]` takes both.
    ensure!(
        chosen.is_ipv4() == listen.is_ipv4() || listen.ip() == Ipv6Addr::UNSPECIFIED,
        "the public address {address:?} is {}, and the game's port {listen} is {} alone; change --public-addr or --listen",
        family(chosen),
        family(listen)
    );
    Ok(chosen)
}
