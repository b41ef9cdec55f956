//! A client's way to a server, when that is slow or goes through TLS.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use dragnet::Link;
use dragnet::view::Source;

use super::hosted_server::builder;
use crate::support::Game;

#[test]
fn the_long_frames_in_which_a_map_is_fetched_and_meshed_do_not_end_the_connection() {
    let server = builder("", &[]).start().unwrap();
    let mut anna = Game::on(Source::server(&server.join("anna")).unwrap(), |_: &mut App| {});
    anna.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(15)));
    anna.frames(3).at_rate(60.0).until("she is in", |it| {
        assert_eq!(it.app.world().resource::<Link>().loss(), None);
        it.status().is_some()
    });
}

/// Only on Linux can one process be told of other certificates than the system's.
#[cfg(target_os = "linux")]
mod tls {
    use std::io::{Read, Write};
    use std::net::TcpListener;
    use std::process::Command;
    use std::sync::Arc;

    use dragnet::Join;
    use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
    use rustls::pki_types::PrivateKeyDer;
    use rustls::{ServerConfig, ServerConnection, StreamOwned};

    use crate::support::{Shell, loopback};

    const URL: &str = "DRAGNET_TEST_URL";
    const REPLY: &[u8] =
        b"HTTP/1.1 409 Conflict\r\nContent-Length: 19\r\n\r\n{\"error\":\"reached\"}";

    /// Answers one request, under a private authority whose certificate it gives.
    fn serve_once(listener: TcpListener) -> String {
        let mut authority = CertificateParams::new([]).unwrap();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        let authority =
            CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let own = CertificateParams::new(["127.0.0.1".to_owned()])
            .unwrap()
            .signed_by(&key, &authority)
            .unwrap();
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![own.into()], key);
        std::thread::spawn(move || {
            let session = ServerConnection::new(Arc::new(config.unwrap())).unwrap();
            let mut stream = StreamOwned::new(session, listener.accept().unwrap().0);
            stream.read_exact(&mut [0]).and_then(|()| stream.write_all(REPLY))?;
            stream.read_to_end(&mut Vec::new())
        });
        authority.pem()
    }

    /// It runs itself again as the client, with the variable that names the system's certificates.
    #[test]
    fn a_private_authority_is_trusted_if_the_system_trusts_it() {
        if let Ok(url) = std::env::var(URL) {
            return println!("{}", Join::player(&url, "anna").request().err().unwrap());
        }
        let (shell, mut first) = (Shell::new(), None);
        for words in ["reached", "certificate"] {
            let listener = TcpListener::bind(loopback()).unwrap();
            let url = format!("https://{}", listener.local_addr().unwrap());
            shell.write("trusted.pem", first.get_or_insert(serve_once(listener)));
            let output = Command::new(std::env::current_exe().unwrap())
                .args(["--nocapture", "a_private_authority_is_trusted"])
                .envs([(URL, url.into()), ("SSL_CERT_FILE", shell.path("trusted.pem"))])
                .output()
                .unwrap();
            let said = String::from_utf8_lossy(&output.stdout);
            assert!(said.contains(words) && !said.contains("join http://"), "{said}");
        }
    }
}
