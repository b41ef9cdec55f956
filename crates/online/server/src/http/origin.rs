//! Keeps other sites' pages from using a visitor's browser to reach this server.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};

use super::admission::FORWARDED_FOR;
use super::connections::Ends;
use super::fault::Fault;

/// A request with no origin is from no page, and passes.
pub(super) fn check_origin(
    public_addr: Option<&str>,
    ends: Ends,
    headers: &HeaderMap,
) -> Result<(), Fault> {
    let text = |name| headers.get(name).map(|it| it.to_str().unwrap_or_default());
    let host = text(header::HOST).unwrap_or_default();
    let is_own =
        |origin: &str| origin.split_once("://").is_some_and(|it| it.1.eq_ignore_ascii_case(host));
    // A site can point its own name at loopback. A proxy says that it is one, and no page's socket can.
    let is_direct =
        ends.local.ip().to_canonical().is_loopback() && !headers.contains_key(FORWARDED_FOR);
    let is_known = || {
        let name = name_in(host);
        let is_address = name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        is_address || name == "localhost" || public_addr.map(name_in) == Some(name)
    };
    let fault = match text(header::ORIGIN) {
        Some(origin) if !is_own(origin) => {
            "this is for the server's own page; a proxy must pass the Host header on"
        }
        _ if is_direct && !is_known() => {
            "this server does not go by that name; a proxy must add X-Forwarded-For"
        }
        _ => return Ok(()),
    };
    Err(Fault(StatusCode::FORBIDDEN, fault.to_owned()))
}

/// For a route that a page can fetch. Unlike its socket, a page's fetch can claim to be a proxy.
pub(super) fn check_origin_of_fetch(
    public_addr: Option<&str>,
    ends: Ends,
    mut headers: HeaderMap,
) -> Result<(), Fault> {
    headers.remove(FORWARDED_FOR);
    let refusal = || "this route has no token, so it answers only by its own address".to_owned();
    check_origin(public_addr, ends, &headers).map_err(|Fault(status, _)| Fault(status, refusal()))
}

fn name_in(address: &str) -> String {
    address.parse::<Authority>().map(|it| it.host().to_ascii_lowercase()).unwrap_or_default()
}
