//! What a player's word for a server stands for.

use std::net::IpAddr;

use ureq::http::Uri;

/// The name that all of this machine's own addresses go by.
const LOOPBACK: &str = "localhost";

/// With no scheme it is HTTPS, unless it is this machine: a password goes in clear only on request.
pub(crate) fn url_of(address: &str) -> String {
    let address = address.trim().trim_end_matches('/');
    let plain = format!("http://{address}");
    match address.contains("://") {
        true => address.to_owned(),
        false if host_of(&plain).as_deref() == Some(LOOPBACK) => plain,
        false => format!("https://{address}"),
    }
}

pub(crate) fn host_of(url: &str) -> Option<String> {
    let host = url.parse::<Uri>().ok()?.host()?.to_ascii_lowercase();
    let ip = host.trim_matches(['[', ']']).parse::<IpAddr>();
    Some(if ip.is_ok_and(|ip| ip.to_canonical().is_loopback()) {
        LOOPBACK.to_owned()
    } else {
        host
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_used_only_on_loopback_or_when_it_is_named() {
        for (typed, scheme) in [
            ("game.example.org", "https://"),
            ("192.0.2.1:7777", "https://"),
            ("localhost.example.org:7777", "https://"),
            ("127.0.0.1@example.org", "https://"),
            ("127.0.0.1:7777", "http://"),
            ("LocalHost:7777", "http://"),
            ("[::1]:7777", "http://"),
            ("http://192.0.2.1:7777", ""),
        ] {
            assert_eq!(url_of(&format!(" {typed}/")), format!("{scheme}{typed}"));
        }
    }
}
