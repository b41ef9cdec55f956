use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use dragnet::{ClientPlugin, Identity, Join, Link, Looks, Pose, ServerClock, Ticket};
use dragnet_net::Bulletin;
use serde_json::Value;

pub const TOKEN: &str = "the-admin-token";
const DRAGNET: &str = env!("CARGO_BIN_EXE_dragnet");
const ANY: &str = "127.0.0.1:0";

/// Polls until something holds. The limit only ends a test that would hang.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "never: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[cfg(unix)]
pub fn send_signal(process: u32, signal: &str) {
    let line = format!("kill -{signal} {process}");
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

/// The real server, on free ports of loopback, logging to `log` in its folder.
pub struct Served {
    child: Child,
    pub url: String,
    pub udp: String,
}

impl Served {
    pub fn start(folder: &Path, arguments: &str) -> Self {
        Self::with_secrets(folder, &[("DRAGNET_ADMIN_TOKEN", TOKEN)], arguments)
    }

    /// With these variables, and no other secret.
    pub fn with_secrets(folder: &Path, secrets: &[(&str, &str)], arguments: &str) -> Self {
        Self::launch(Command::new(DRAGNET), folder, secrets, &format!("--listen {ANY} {arguments}"))
    }

    /// `prelude` is shell, run in the server's own process before it starts.
    #[cfg(unix)]
    pub fn after(folder: &Path, prelude: &str, arguments: &str) -> Self {
        let mut command = Command::new("sh");
        command.args(["-c", &format!(r#"{prelude} "$0" "$@""#), DRAGNET]);
        let secrets = [("DRAGNET_ADMIN_TOKEN", TOKEN)];
        Self::launch(command, folder, &secrets, &format!("--listen {ANY} {arguments}"))
    }

    /// Only the game's port is, and that answers nobody without a token from loopback.
    pub fn on_every_interface(folder: &Path, arguments: &str) -> Self {
        Self::launch(Command::new(DRAGNET), folder, &[], &format!("--listen 0.0.0.0:0 {arguments}"))
    }

    fn launch(
        mut command: Command,
        folder: &Path,
        secrets: &[(&str, &str)],
        arguments: &str,
    ) -> Self {
        command
            .args(["serve", "--http", ANY])
            .args(arguments.split_whitespace())
            .current_dir(folder)
            .env_remove("DRAGNET_ADMIN_TOKEN")
            .env_remove("DRAGNET_PASSWORD")
            .envs(secrets.iter().copied());
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(File::create(folder.join("log")).unwrap())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().take(2);
        let mut addresses = lines.map(|line| line.unwrap().rsplit(' ').next().unwrap().to_owned());
        let mut next = || {
            addresses.next().unwrap_or_else(|| {
                panic!("{}", std::fs::read_to_string(folder.join("log")).unwrap())
            })
        };
        Self { url: next(), udp: next(), child }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// A GET, or with a body a POST.
    pub fn call_as(&self, token: Option<&str>, route: &str, body: Option<&str>) -> (u16, String) {
        let (status, reply) = self.fetch(token, route, body);
        (status, String::from_utf8(reply).unwrap())
    }

    pub fn fetch(&self, token: Option<&str>, route: &str, body: Option<&str>) -> (u16, Vec<u8>) {
        let agent = ureq::Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .build()
            .new_agent();
        let request = ureq::http::Request::builder()
            .method(if body.is_some() { "POST" } else { "GET" })
            .uri(format!("{}{route}", self.url));
        let request = token.iter().fold(request, |request, token| {
            request.header("Authorization", format!("Bearer {token}"))
        });
        let mut reply = agent.run(request.body(body.unwrap_or_default()).unwrap()).unwrap();
        (reply.status().as_u16(), reply.body_mut().with_config().read_to_vec().unwrap())
    }

    #[track_caller]
    pub fn call(&self, route: &str, body: Option<&str>) -> Value {
        let (status, reply) = self.call_as(Some(TOKEN), route, body);
        assert_eq!(status, 200, "{reply}");
        serde_json::from_str(&reply).unwrap()
    }

    pub fn status(&self) -> Value {
        self.call("/v1/status", None)
    }

    pub fn tick(&self) -> u64 {
        self.status()["tick"].as_u64().unwrap()
    }

    pub fn metric(&self, name: &str) -> f64 {
        let text = self.call_as(None, "/metrics", None).1;
        text.lines()
            .find_map(|line| line.strip_prefix(&format!("dragnet_{name} "))?.parse().ok())
            .unwrap_or(0.0)
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: &str) {
        send_signal(self.pid(), signal);
    }

    /// Sends a signal, and gives the exit status.
    #[cfg(unix)]
    pub fn stop(self, signal: &str) -> i32 {
        self.signal(signal);
        self.wait()
    }

    pub fn wait(mut self) -> i32 {
        eventually("the server exits", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().code().unwrap()
    }
}

/// With SIGKILL.
impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// A headless Bevy app with the client plugin, over real UDP.
pub struct Client {
    pub app: App,
    pub bulletins: Vec<Bulletin>,
}

impl Client {
    pub fn join(join: &Join) -> Self {
        Self::connect(join.request().unwrap())
    }

    pub fn connect(ticket: Ticket) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, ClientPlugin)).finish();
        ticket.connect(app.world_mut()).unwrap();
        Self { app, bulletins: Vec::new() }
    }

    pub fn update(&mut self) -> &mut Self {
        self.app.update();
        self.bulletins.extend(self.app.world_mut().resource_mut::<Messages<Bulletin>>().drain());
        self
    }

    pub fn link(&self) -> &Link {
        self.app.world().resource()
    }

    pub fn clock(&mut self) -> Option<ServerClock> {
        let world = self.app.world_mut();
        world.query::<&ServerClock>().single(world).ok().copied()
    }

    pub fn sees(&mut self, name: &str) -> Option<(Identity, Pose, Looks)> {
        let world = self.app.world_mut();
        let found = world
            .query::<(&Identity, &Pose, &Looks)>()
            .iter(world)
            .find(|found| found.0.name == name);
        found.map(|(identity, pose, looks)| (identity.clone(), *pose, looks.clone()))
    }

    pub fn x_of(&mut self, name: &str) -> f32 {
        self.sees(name).map_or(f32::NAN, |found| found.1.position[0])
    }
}
