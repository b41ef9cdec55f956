//! Times the server's start and its routes, over loopback, while its round runs.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::served::{Served, TOKEN};
use crate::size::sized;
use crate::timing::{median, print_pairs};

/// Each with its body, if it is a POST.
const ROUTES: [(&str, Option<&str>); 18] = [
    ("/", None),
    ("/health", None),
    ("/metrics", None),
    ("/v1/door", None),
    ("/v1/status", None),
    ("/v1/convoys", None),
    ("/v1/units", None),
    ("/v1/beliefs", None),
    ("/v1/journal", None),
    ("/v1/players", None),
    ("/v1/bans", None),
    ("/v1/choices", None),
    ("/v1/chart", None),
    ("/v1/picture", None),
    ("/v1/actions", Some(r#"Say(text: "hello")"#)),
    ("/v1/save", Some("")),
    ("/v1/pause", Some("")),
    ("/v1/resume", Some("")),
];

pub fn time(folder: &Path) -> Result<()> {
    print_pairs("Route", [time_on(folder, "small")?, time_on(folder, "large")?]);
    Ok(())
}

fn time_on(folder: &Path, input: &str) -> Result<Vec<(String, f64)>> {
    let mut server = None;
    let arguments = format!("{input}.ron --set time_limit=9999 --data {input}-data");
    let start = median(1, || Ok(server.replace(Served::start(folder, &arguments))))?;
    let mut times = vec![("dragnet serve".to_owned(), start)];
    for (server, (route, body)) in server.iter().flat_map(|it| ROUTES.map(|route| (it, route))) {
        let call = || {
            let (status, reply) = server.fetch(Some(TOKEN), route, body);
            ensure!(status == 200, "{route}: {status} {}", String::from_utf8_lossy(&reply));
            Ok(())
        };
        let name = format!("{} {route}", if body.is_some() { "POST" } else { "GET" });
        if route == "/v1/chart" {
            times.push((format!("{name}, at first"), median(1, call)?));
        }
        times.push((name, median(sized(9, 1), call)?));
    }
    Ok(times)
}
