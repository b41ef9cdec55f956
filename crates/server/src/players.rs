//! Who is connected, and whose body is whose.

use std::collections::{BTreeMap, VecDeque};

use dragnet_core::Checker;
use dragnet_net::{Inbound, PlayerRequest, Role};
use dragnet_scenario::Run;
use dragnet_sim::{Action, Control};
use subtle::ConstantTimeEq;
use xxhash_rust::xxh3::xxh3_128;

const MAX_EXPECTED: usize = 1024;
const MAX_NAME_CHARS: usize = 32;
/// Nobody is ever removed from a round, so it holds only so many bodies for each place.
const BODIES_PER_PLACE: usize = 4;

pub(crate) struct Players {
    max_clients: usize,
    pub connected: BTreeMap<u64, Role>,
    /// Each name that has a body in this round, with a digest of its key if it has one. It is saved.
    pub roster: BTreeMap<String, String>,
    /// The names and keys of the latest joins, for when their connections come.
    expected: VecDeque<(String, String)>,
    /// Those who must be disconnected, since no body could be made for them.
    pub bodiless: Vec<String>,
    /// Controls wait here for the next tick, so that a pause piles none up.
    controls: BTreeMap<String, Control>,
}

impl Players {
    pub fn new(max_clients: usize, roster: BTreeMap<String, String>) -> Self {
        Self {
            max_clients,
            connected: BTreeMap::new(),
            roster,
            expected: VecDeque::new(),
            bodiless: Vec::new(),
            controls: BTreeMap::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.connected.values().filter(|role| matches!(role, Role::Player(_))).count()
    }

    pub fn check_name(name: &str) -> Result<(), String> {
        let is_plain = Checker::run(|checker| checker.name("name", name)).is_empty()
            && name.chars().count() <= MAX_NAME_CHARS;
        is_plain.then_some(()).ok_or_else(|| {
            format!(
                "a name has 1 to {MAX_NAME_CHARS} characters, with no slash or control character"
            )
        })
    }

    /// Says why someone may not have a token, if he may not. A body comes only with the connection.
    pub fn admit(&mut self, run: &Run, role: &Role, key: Option<&str>) -> Result<(), String> {
        let is_connected =
            matches!(role, Role::Player(_)) && self.connected.values().any(|other| other == role);
        if !is_connected && self.connected.len() >= self.max_clients {
            return Err(format!("the server is full, with {} clients", self.max_clients));
        }
        let Role::Player(name) = role else { return Ok(()) };
        let digest =
            key.map(|key| format!("{:032x}", xxh3_128(key.as_bytes()))).unwrap_or_default();
        match self.roster.get(name) {
            Some(known) if known.is_empty() && is_connected => {
                return Err(format!("{name:?} is playing now"));
            }
            Some(known)
                if known.is_empty() || bool::from(known.as_bytes().ct_eq(digest.as_bytes())) => {}
            Some(_) => return Err(format!("{name:?} belongs to a player with another key")),
            None => self.check_room(run, name)?,
        }
        self.expected.push_back((name.clone(), digest));
        self.expected.drain(..self.expected.len().saturating_sub(MAX_EXPECTED));
        Ok(())
    }

    pub fn hear(&mut self, run: &mut Run, inbound: Inbound, is_paused: bool) {
        let player = |id| {
            self.connected
                .get(&id)
                .filter(|role| matches!(role, Role::Player(_)))
                .map(|role| role.name().to_owned())
        };
        match inbound {
            Inbound::Connected(id, role) => {
                tracing::info!(?role, "connected");
                if matches!(&role, Role::Player(name) if !self.roster.contains_key(name)) {
                    let digest = self
                        .expected
                        .iter()
                        .rfind(|joined| joined.0 == role.name())
                        .map(|joined| joined.1.clone());
                    self.embody(run, role.name(), digest.unwrap_or_default());
                }
                self.connected.insert(id, role);
            }
            Inbound::Disconnected(id) => {
                self.controls.extend(player(id).map(|name| (name, Control::default())));
                self.connected.remove(&id).inspect(|role| tracing::info!(?role, "disconnected"));
            }
            Inbound::Control(id, control) => {
                self.controls.extend(player(id).map(|name| (name, control)))
            }
            Inbound::Request(id, request) => {
                if let Some(name) =
                    player(id).filter(|name| !is_paused && self.roster.contains_key(name))
                {
                    run.apply(&match request {
                        PlayerRequest::Enter => Action::Enter(name),
                        PlayerRequest::Scavenge => Action::Scavenge(name),
                        _ => Action::Leave(name),
                    })
                    .ok();
                }
            }
        }
    }

    /// Call it before each step.
    pub fn steer(&mut self, run: &mut Run) {
        for (name, control) in std::mem::take(&mut self.controls)
            .into_iter()
            .filter(|(name, _)| self.roster.contains_key(name))
        {
            run.apply(&Action::steer(&name, control)).ok();
        }
    }

    /// After a restart nobody is connected, so nobody's body goes on as it was.
    pub fn halt_all(&mut self) {
        self.controls = self.roster.keys().map(|name| (name.clone(), Control::default())).collect();
    }

    /// Gives everyone who is connected a body in a new round.
    pub fn carry_over(&mut self, run: &mut Run) {
        for (name, digest) in std::mem::take(&mut self.roster) {
            if self.connected.values().any(|role| *role == Role::Player(name.clone())) {
                self.embody(run, &name, digest);
            }
        }
    }

    fn check_room(&self, run: &Run, name: &str) -> Result<(), String> {
        if run.scenario().uses_name(name) || run.simulation().body(name).is_some() {
            return Err(format!("the name {name:?} is the scenario's"));
        }
        let has_room = self.roster.len() < self.max_clients * BODIES_PER_PLACE;
        has_room
            .then_some(())
            .ok_or_else(|| "this round has no room for another escapee".to_owned())
    }

    fn embody(&mut self, run: &mut Run, name: &str, digest: String) {
        let spawn = Action::spawn_armed_escapee(name, run.scenario().player_start());
        match self
            .check_room(run, name)
            .and_then(|()| run.apply(&spawn).map_err(|refusal| refusal.detail))
        {
            Ok(()) => _ = self.roster.insert(name.to_owned(), digest),
            Err(cause) => {
                tracing::warn!(name, cause, "a player can have no body");
                self.bodiless.push(name.to_owned());
            }
        }
    }
}
