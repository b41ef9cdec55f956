//! Decides whether someone may ask for a place as a player, on UDP or in a browser.

use std::net::IpAddr;

use axum::http::{HeaderMap, StatusCode};
use dragnet_net::{Claim, Role};

use super::connections::Ends;
use super::fault::{Fault, bad, failed};
use super::guard::network_of;
use super::shared::Shared;
use crate::bans::Visitor;
use crate::keys::plain_digest;
use crate::players::{BANNED, Players};

pub(super) const FORWARDED_FOR: &str = "x-forwarded-for";

/// Where a player is, for a ban. `None` for this machine, which is where a proxy's players all seem to be.
///
/// Only a peer on this machine or on a private network is taken for a proxy, and believed.
pub(super) fn address_of(ends: Ends, headers: &HeaderMap) -> Option<IpAddr> {
    let peer = ends.peer.ip().to_canonical();
    let is_near = match peer {
        IpAddr::V4(ip) => ip.is_private(),
        IpAddr::V6(ip) => ip.is_unique_local(),
    };
    // The last is the one that our own proxy added.
    let named = headers.get_all(FORWARDED_FOR).iter().next_back().and_then(|it| it.to_str().ok());
    let named = named.and_then(|it| it.rsplit(',').next()?.trim().parse::<IpAddr>().ok());
    let address = named.filter(|_| is_near || peer.is_loopback()).unwrap_or(peer).to_canonical();
    (!address.is_loopback()).then(|| network_of(address))
}

/// The password has been checked.
pub(super) async fn claim_of_player(
    shared: &Shared,
    (name, key): (String, String),
    address: Option<IpAddr>,
) -> Result<Claim, Fault> {
    Players::check_name(&name).map_err(bad)?;
    let visitor = Visitor { name, plain_digest: plain_digest(&key), address };
    let (asking, salt) = (visitor.clone(), shared.salt.clone());
    let hashed = shared.with_bans(move |bans| match bans.bars(&asking)? {
        true => Ok(None),
        false => salt.harden(&asking.name, &asking.plain_digest).map(Some),
    });
    let key_digest = hashed.await?.map_err(failed)?;
    let key_digest = key_digest.ok_or_else(|| Fault(StatusCode::FORBIDDEN, BANNED.to_owned()))?;
    let claim =
        check(shared, Claim { role: Role::Player(visitor.name.clone()), key_digest }).await?;
    shared.with_bans(|bans| bans.remember(visitor)).await?;
    Ok(claim)
}

/// Asks the game whether there is a place for him now.
pub(super) async fn check(shared: &Shared, claim: Claim) -> Result<Claim, Fault> {
    let checked = shared.ask(|game, run| game.players.check_claim(run, &claim).map(|()| claim));
    checked.await?.map_err(|cause| Fault(StatusCode::CONFLICT, cause))
}
