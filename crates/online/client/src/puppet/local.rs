//! Puppets in a run in this process. The host is trusted, so its poses are taken as they are.

use std::collections::BTreeMap;

use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;
use bevy_replicon::prelude::{ClientId, FromClient};
use dragnet_net::PlayerControl;
use dragnet_runner::Run;
use dragnet_sim::{Action, Control, Mover, PlayerRequest, PlayerStatus, Position, builders, probe};

use super::body::Puppets;
use crate::landscape::in_space;

/// A frame's move is spread over its ticks, unless they are more than this, as after a seek.
const MOST_TICKS_SPREAD: u64 = 15;

#[derive(Default)]
pub(crate) struct Puppeteer {
    /// Where each escapee was after his last pose; `None` while he is down or riding.
    last_posed: BTreeMap<String, Option<Vec3>>,
    /// The `PlayerControl` that was last passed on, and what has been asked for since.
    sent: Control,
    unsent: Option<Control>,
    requests: MessageCursor<FromClient<PlayerRequest>>,
}

/// Run it once a frame. The control and the requests are for the puppet, if there is just one.
pub(crate) fn take_input(
    (InMut(puppeteer), InMut(run)): (InMut<Puppeteer>, InMut<Run>),
    puppets: Puppets,
    control: Res<PlayerControl>,
    requests: Res<Messages<FromClient<PlayerRequest>>>,
) {
    let mut control = control.0;
    // A frame can be shorter than a tick, and a click must still count.
    if let Some(unsent) = puppeteer.unsent {
        (control.fire, control.stance) =
            (control.fire.or(unsent.fire), control.stance.or(unsent.stance));
    }
    puppeteer.unsent = Some(control);
    // With no connection, replicon hands a client's messages back as if to a server.
    for own in puppeteer.requests.read(&requests).filter(|it| it.client_id == ClientId::Server) {
        if let Some(name) = puppets.only() {
            run.apply(&Action::requested(name, own.message)).ok();
        }
    }
}

/// Run it before each tick, with the count of the frame's ticks that are left.
pub(crate) fn pull_strings(
    (InMut(puppeteer), InMut(run), In(ticks_left)): (InMut<Puppeteer>, InMut<Run>, In<u64>),
    mut puppets: Puppets,
    control: Res<PlayerControl>,
) {
    puppeteer.last_posed.retain(|known, _| puppets.named(known).is_some());
    for (entity, name) in puppets.all() {
        puppeteer.pose(&mut puppets, run, (entity, &name), ticks_left);
    }
    let control = puppeteer.unsent.take().unwrap_or(control.0);
    if let Some(name) = puppets.only() {
        puppeteer.steer(run, name, control);
    }
}

/// Run it at the end of a frame.
pub(crate) fn show_status(
    InRef(run): InRef<Run>,
    puppets: Puppets,
    shown: Option<Res<PlayerStatus>>,
    mut commands: Commands,
) {
    match puppets.only().and_then(|name| run.simulation().player_status(name)) {
        status if status.as_ref() == shown.as_deref() => {}
        Some(status) => commands.insert_resource(status),
        None => commands.remove_resource::<PlayerStatus>(),
    }
}

impl Puppeteer {
    fn steer(&mut self, run: &mut Run, name: &str, mut control: Control) {
        control.walk = (0.0, 0.0);
        let is_lapsed = !control.is_idle() && !probe::is_steered(run.simulation(), name);
        let is_due = std::mem::replace(&mut self.sent, control) != control || is_lapsed;
        if is_due && !probe::is_removed(run.simulation(), name) {
            run.apply(&builders::Steer::new(name, control).build()).ok();
        }
    }

    fn pose(
        &mut self,
        puppets: &mut Puppets,
        run: &mut Run,
        (entity, name): (Entity, &str),
        ticks_left: u64,
    ) {
        let Some((wanted, facing)) = puppets.whereabouts(entity) else { return };
        if run.simulation().odometer(name).is_none() {
            run.apply(&builders::SpawnEscapee::new(name, Position::Xz(wanted.x, wanted.z)).build())
                .ok();
        }
        let afoot = |run: &Run| match probe::mover(run.simulation(), name)? {
            Mover::OnFoot { at, .. } => Some(in_space(at)),
            Mover::Driving(_) => None,
        };
        let next = match (afoot(run), self.last_posed.get(name)) {
            (None, _) => None,
            // The game has moved him, or he is on his feet again.
            (Some(at), Some(&last)) if last != Some(at) => {
                puppets.move_to(entity, at);
                Some(at)
            }
            (Some(at), Some(_)) if (2..=MOST_TICKS_SPREAD).contains(&ticks_left) => {
                Some(at.lerp(wanted, 1.0 / ticks_left as f32))
            }
            (Some(_), _) => Some(wanted),
        };
        next.into_iter().for_each(|at| {
            _ = run.apply(&builders::Pose::new(name, at.into()).facing(facing).build())
        });
        if run.simulation().odometer(name).is_some() {
            self.last_posed.insert(name.to_owned(), afoot(run));
        }
    }
}
