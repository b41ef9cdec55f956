//! `dragnet hq --http`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use super::support::DRAGNET;
use crate::support::Shell;

pub struct Served {
    child: Child,
    pub url: String,
}

impl Served {
    pub fn start(shell: &Shell, token: &str) -> Self {
        let mut command = Command::new(DRAGNET);
        command.current_dir(shell.folder()).args(["hq", "--http", "127.0.0.1:0"]);
        let mut child =
            command.env("DRAGNET_HQ_TOKEN", token).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
        Self { child, url: line.unwrap().unwrap().replace("HQ is at ", "") }
    }

    fn send(&self, body: &str, header: (&str, &str)) -> (u16, Value) {
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let request = ureq::Agent::from(config.build()).post(&self.url).header(header.0, header.1);
        let mut answer = request.send(body).unwrap();
        (
            answer.status().as_u16(),
            serde_json::from_slice(&answer.body_mut().read_to_vec().unwrap()).unwrap(),
        )
    }

    fn post(&self, lines: &[Value]) -> Vec<Value> {
        let (status, answers) = self.send(&json!(lines).to_string(), ("Accept", "*/*"));
        assert_eq!(status, 200, "{answers}");
        answers.as_array().unwrap().clone()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

fn batches() -> [Vec<Value>; 4] {
    let status =
        |t, from| json!({"type": "status", "t": t, "from": from, "at": [0, 0], "strength": 4});
    let sighting = |t, x| json!({"type": "sighting", "t": t, "from": "red", "at": [x, -60]});
    [
        vec![
            json!({"type": "begin", "map": "road.map", "objectives": [{"name": "r", "at": [[900, 200]]}]}),
            status(1, "red"),
        ],
        vec![status(5, "blue"), sighting(13, 140)],
        vec![sighting(30, 260), json!({"type": "time", "t": 40})],
        vec![status(41, "red"), sighting(45, -700), json!({"type": "view", "t": 60})],
    ]
}

#[test]
fn a_request_that_is_sent_again_loses_no_order_and_counts_no_report_twice() {
    let shell = Shell::new();
    let (served, batches) = (Served::start(&shell, ""), batches());
    let once = batches.each_ref().map(|it| served.post(it));
    assert!(once.iter().all(|answers| answers.iter().any(|it| it["type"] == "order")), "{once:?}");
    // The same `begin` starts the game anew.
    for (batch, expected) in batches.iter().zip(&once) {
        assert_eq!([served.post(batch), served.post(batch)], [expected.clone(), expected.clone()]);
    }
    assert_eq!(served.post(&batches[1]), once[1]);

    // A host may also keep what was not answered, and send it with its next lines.
    served.post(&batches[0]);
    served.post(&batches[1]);
    assert_eq!(served.post(&batches[1..].concat()), once[1..].concat());
}

#[test]
fn what_is_past_a_limit_or_outside_its_folder_is_refused() {
    let shell = Shell::new();
    let served = Served::start(&shell, "");
    let refusal = |lines: &[Value]| served.post(lines).last().unwrap()["detail"].to_string();
    for path in [shell.path("road.map").to_str().unwrap(), "../road.map"] {
        assert!(refusal(&[json!({"type": "begin", "map": path})]).contains("inside the folder"));
    }
    let begin =
        json!({"type": "begin", "map": "road.map", "rules": {"search": {"strategy": "Outward"}}});
    assert!(refusal(&[begin.clone(), begin]).contains("only one game"));
    assert!(
        refusal(&[100, 3650].map(|t| json!({"type": "time", "t": t}))).contains("at most 3600 s")
    );
    let status = |body: &str, header| served.send(body, header).0;
    assert_eq!(status("{}", ("Accept", "*/*")), 400);
    assert_eq!(status(&format!("[{}]", " ".repeat(65_600)), ("Accept", "*/*")), 413);
    assert_eq!(status("[]", ("Origin", "https://example.org")), 403);
    assert_eq!(status("[]", ("Host", "example.org")), 403);
}

#[test]
fn a_site_that_points_its_name_at_loopback_gains_nothing_by_claiming_to_be_a_proxy() {
    let shell = Shell::new();
    let served = Served::start(&shell, "");
    let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
    let request = agent.post(&served.url).header("Host", "example.org");
    let request =
        request.header("Origin", "http://example.org").header("X-Forwarded-For", "192.0.2.1");
    assert!(matches!(request.send("[]"), Err(ureq::Error::StatusCode(403))));
}

#[test]
fn it_needs_a_token_beyond_loopback_and_checks_it() {
    let shell = Shell::new();
    // An address for examples, which no machine has.
    shell.refuses("hq --http 192.0.2.1:7780", &["DRAGNET_HQ_TOKEN"]);
    let served = Served::start(&shell, "right");
    let headers =
        [("Accept", "*/*"), ("Authorization", "Bearer wrong"), ("Authorization", "Bearer right")];
    assert_eq!(headers.map(|it| served.send("[]", it).0), [401, 401, 200]);
}
