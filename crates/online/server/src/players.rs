//! Who is connected, and whose body is whose.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::Sender;

use dragnet_core::Checker;
use dragnet_net::{Claim, Inbound, OwnState, Role, Verdict};
use dragnet_runner::Run;
use dragnet_sim::{Action, Armament, Control, Simulation, builders, probe};
use subtle::ConstantTimeEq;

use crate::notes::{BODIES_PER_PLACE, Notes};
use crate::pilot::Pilot;

const MAX_NAME_CHARS: usize = 32;
const MAX_CHAT_CHARS: usize = 160;
/// What is said in a pause waits in memory for the next tick.
const CHATS_PER_PAUSE: usize = 2000;
pub(crate) const BANNED: &str = "you are banned from this server";

pub(crate) struct Players {
    max_clients: usize,
    /// Those who have been admitted.
    pub connected: BTreeMap<u64, Role>,
    /// What is saved of them.
    pub notes: Notes,
    /// The connections that are browsers, and whether each is ready. Any other is as it connects.
    pub browsers: BTreeMap<u64, bool>,
    /// Names that were banned after they may have got a token.
    pub barred: BTreeSet<String>,
    chats_in_pause: usize,
    verdicts: Sender<Verdict>,
    /// For each connection that plays.
    pilots: BTreeMap<u64, Pilot>,
    /// Those who have left, and whose bodies are to stand still from the next tick.
    to_halt: BTreeSet<String>,
}

impl Players {
    pub fn new(max_clients: usize, notes: Notes, verdicts: Sender<Verdict>) -> Self {
        Self {
            max_clients,
            connected: BTreeMap::new(),
            // After a restart nobody is connected, so nobody's body goes on as it was.
            to_halt: notes.roster.keys().cloned().collect(),
            notes,
            browsers: BTreeMap::new(),
            barred: BTreeSet::new(),
            chats_in_pause: 0,
            verdicts,
            pilots: BTreeMap::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.connected.values().filter(|role| matches!(role, Role::Player(_))).count()
    }

    pub fn count_ready(&self) -> usize {
        self.count() - self.browsers.values().filter(|&&is_ready| !is_ready).count()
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

    /// Says why someone can have no place now. It is asked for his token, and again as he connects.
    pub fn check_claim(&self, run: &Run, Claim { role, key_digest }: &Claim) -> Result<(), String> {
        let is_connected =
            matches!(role, Role::Player(_)) && self.connected.values().any(|other| other == role);
        if !is_connected && self.connected.len() >= self.max_clients {
            return Err(format!("the server is full, with {} clients", self.max_clients));
        }
        let Role::Player(name) = role else { return Ok(()) };
        match self.notes.roster.get(name) {
            _ if self.barred.contains(name) => Err(BANNED.to_owned()),
            Some(known)
                if known.is_empty()
                    || bool::from(known.as_bytes().ct_eq(key_digest.as_bytes())) =>
            {
                Ok(())
            }
            Some(_) => Err(format!("{name:?} belongs to a player with another key")),
            None => self.check_room(run, name),
        }
    }

    /// Disconnects those of whom it holds, and says whether there were any.
    pub fn dismiss(&mut self, cause: &str, is_unwanted: impl Fn(&Role) -> bool) -> bool {
        let unwanted = self.connected.iter().filter(|(_, role)| is_unwanted(role));
        let unwanted: Vec<u64> = unwanted.map(|(id, _)| *id).collect();
        for &id in &unwanted {
            self.see_off(id);
            self.verdicts.send(Verdict::Dismiss(id, cause.to_owned())).ok();
        }
        !unwanted.is_empty()
    }

    pub fn hear(&mut self, run: &mut Run, inbound: Inbound, is_paused: bool) {
        let player = |id| {
            self.connected
                .get(&id)
                .filter(|role| matches!(role, Role::Player(_)))
                .map(|role| role.name().to_owned())
        };
        match inbound {
            Inbound::Arrived(id, claim) => self.judge(run, id, &claim),
            Inbound::Seated(id, claim) => {
                self.judge(run, id, &claim);
                self.browsers.extend(self.connected.contains_key(&id).then_some((id, false)));
            }
            Inbound::Ready(id) => _ = self.browsers.entry(id).and_modify(|it| *it = true),
            Inbound::Chat(id, text) => {
                if let Some(name) = player(id).filter(|_| self.chats_in_pause < CHATS_PER_PAUSE) {
                    self.chats_in_pause += 1;
                    let plain = text.chars().take(MAX_CHAT_CHARS).filter(|it| !it.is_control());
                    let line = format!("{name}: {}", String::from_iter(plain));
                    run.apply(&builders::Say::new(&line).build()).ok();
                }
            }
            Inbound::Disconnected(id) => self.see_off(id),
            Inbound::Steps(id, steps) => {
                if let Some(pilot) = self.pilots.get_mut(&id) {
                    pilot.queue.push(steps);
                }
            }
            Inbound::Request(id, request) => {
                if let Some(name) =
                    player(id).filter(|name| !is_paused && self.notes.roster.contains_key(name))
                {
                    run.apply(&Action::requested(&name, request)).ok();
                }
            }
        }
    }

    /// Call it on each beat, before any step.
    pub fn steer(&mut self, run: &mut Run, is_paused: bool) {
        self.chats_in_pause *= usize::from(is_paused);
        for name in self.to_halt.extract_if(.., |_| !is_paused) {
            if self.notes.roster.contains_key(&name) && !probe::is_removed(run.simulation(), &name)
            {
                run.apply(&builders::Steer::new(&name, Control::default()).build()).ok();
            }
        }
        for (id, pilot) in &mut self.pilots {
            if let Some(role) = self.connected.get(id) {
                pilot.steer(run, role.name(), is_paused);
            }
        }
    }

    pub fn own_states(
        &self,
        simulation: &Simulation,
        beat: u64,
        is_paused: bool,
    ) -> Vec<(u64, OwnState)> {
        let state = |(&id, pilot): (&u64, &Pilot)| {
            Some((
                id,
                pilot.own_state(simulation, self.connected.get(&id)?.name(), beat, is_paused),
            ))
        };
        self.pilots.iter().filter_map(state).collect()
    }

    /// Gives everyone who is connected a body in a new round.
    pub fn carry_over(&mut self, run: &mut Run) {
        self.notes.round = self.notes.round.wrapping_add(1);
        self.pilots.values_mut().for_each(Pilot::forget);
        self.browsers.values_mut().for_each(|is_ready| *is_ready = false);
        for (name, digest) in std::mem::take(&mut self.notes.roster) {
            let player = Role::Player(name.clone());
            if self.connected.values().any(|role| *role == player)
                && let Err(cause) = self.embody(run, &name, digest)
            {
                self.dismiss(&cause, |role| *role == player);
            }
        }
    }

    fn judge(&mut self, run: &mut Run, id: u64, claim: &Claim) {
        let verdict = match self.admit(run, id, claim) {
            Ok(()) => Verdict::Admit(id),
            Err(cause) => {
                tracing::info!(role = ?claim.role, cause, "turned away");
                Verdict::Dismiss(id, cause)
            }
        };
        self.verdicts.send(verdict).ok();
    }

    fn admit(&mut self, run: &mut Run, id: u64, claim: &Claim) -> Result<(), String> {
        self.check_claim(run, claim)?;
        if let Role::Player(name) = &claim.role {
            if !self.notes.roster.contains_key(name) {
                self.embody(run, name, claim.key_digest.clone())?;
            } else if probe::is_removed(run.simulation(), name) {
                let respawn =
                    builders::Respawn::new(name, run.scenario().player_start()).safe(true).build();
                run.apply(&respawn).map_err(|refusal| refusal.detail)?;
            }
            // A name that had no key is his from now on.
            self.notes.roster.insert(name.clone(), claim.key_digest.clone());
            // His old connection may not have timed out yet.
            self.dismiss("you have joined from somewhere else", |role| *role == claim.role);
            self.pilots.insert(id, Pilot::default());
        }
        tracing::info!(role = ?claim.role, "connected");
        self.connected.insert(id, claim.role.clone());
        Ok(())
    }

    fn see_off(&mut self, id: u64) {
        let Some(role) = self.connected.remove(&id) else { return };
        tracing::info!(?role, "disconnected");
        if let Role::Player(name) = role {
            self.pilots.remove(&id);
            self.browsers.remove(&id);
            self.to_halt.insert(name);
        }
    }

    fn check_room(&self, run: &Run, name: &str) -> Result<(), String> {
        if run.scenario().uses_name(name) || run.simulation().body(name).is_some() {
            return Err(format!("the name {name:?} is the scenario's"));
        }
        let has_room = self.notes.roster.len() < self.max_clients * BODIES_PER_PLACE;
        has_room
            .then_some(())
            .ok_or_else(|| "this round has no room for another escapee".to_owned())
    }

    fn embody(&mut self, run: &mut Run, name: &str, digest: String) -> Result<(), String> {
        let spawn = builders::SpawnEscapee::new(name, run.scenario().player_start())
            .weapon(Armament::Usual)
            .safe(true)
            .build();
        self.check_room(run, name)
            .and_then(|()| run.apply(&spawn).map_err(|refusal| refusal.detail))
            .inspect_err(|cause| tracing::warn!(name, cause, "a player can have no body"))?;
        self.notes.roster.insert(name.to_owned(), digest);
        Ok(())
    }
}
