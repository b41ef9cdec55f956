//! Checks a secret, and limits how fast anyone can guess at it.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, StatusCode, header};
use subtle::ConstantTimeEq;

use super::fault::Fault;

/// An address may be wrong this many times at once, and then once for each `GUESS_TIME`.
const FREE_GUESSES: u32 = 10;
const GUESS_TIME: Duration = Duration::from_secs(1);
const MAX_ADDRESSES: usize = 10_000;

pub(crate) struct Guard {
    secret: Option<String>,
    what: &'static str,
    /// For each address, when its wrong guesses will all be forgiven.
    forgiven: Mutex<BTreeMap<IpAddr, Instant>>,
}

impl Guard {
    /// With no secret, everyone passes.
    pub fn new(secret: Option<String>, what: &'static str) -> Self {
        Self { secret, what, forgiven: Mutex::default() }
    }

    pub fn has_secret(&self) -> bool {
        self.secret.is_some()
    }

    /// Past the limit even the right secret is refused, or the answer would still tell a guesser.
    pub fn check(&self, offered: Option<&str>, from: IpAddr, now: Instant) -> Result<(), Fault> {
        let Some(secret) = &self.secret else { return Ok(()) };
        let offered = offered.ok_or_else(|| {
            Fault(StatusCode::UNAUTHORIZED, format!("this needs the server's {}", self.what))
        })?;
        let (from, mut forgiven) =
            (network_of(from), self.forgiven.lock().unwrap_or_else(PoisonError::into_inner));
        let owed =
            forgiven.get(&from).map_or(Duration::ZERO, |then| then.saturating_duration_since(now));
        if owed > GUESS_TIME * (FREE_GUESSES - 1) {
            return Err(Fault(
                StatusCode::TOO_MANY_REQUESTS,
                "too many wrong guesses; wait a moment".to_owned(),
            ));
        }
        if bool::from(offered.as_bytes().ct_eq(secret.as_bytes())) {
            return Ok(());
        }
        if forgiven.len() >= MAX_ADDRESSES {
            forgiven.retain(|_, then| *then > now);
        }
        forgiven.insert(from, now + owed + GUESS_TIME);
        tracing::warn!(%from, "a wrong {} was given", self.what);
        Err(Fault(StatusCode::UNAUTHORIZED, format!("the {} is wrong", self.what)))
    }
}

/// One IPv6 customer has a whole /64.
pub(super) fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

pub(super) fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = std::str::from_utf8(headers.get(header::AUTHORIZATION)?.as_bytes())
        .ok()?
        .split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_wrong_guesses_shut_one_address_out_until_one_is_forgiven() {
        let (guard, start) = (Guard::new(Some("right".into()), "password"), Instant::now());
        let status = |offered, last: u8, ms| {
            let checked = guard.check(
                Some(offered),
                [127, 0, 0, last].into(),
                start + Duration::from_millis(ms),
            );
            checked.map_or_else(|fault| fault.0.as_u16(), |()| 200)
        };
        assert_eq!([0; 10].map(|ms| status("wrong", 1, ms)), [401; 10]);
        assert_eq!(
            [
                status("wrong", 1, 0),
                status("right", 1, 999),
                status("right", 2, 0),
                status("right", 1, 1000)
            ],
            [429, 429, 200, 200]
        );
    }
}
