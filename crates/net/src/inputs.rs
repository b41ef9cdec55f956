//! Passes players' inputs on to the tick, within their ranges and rates.

use std::sync::atomic::Ordering;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::backend::connected_client::NetworkId;
use dragnet_view::Control;

use crate::protocol::Input;
use crate::relay::{Arrived, Line};
use crate::{Inbound, PlayerRequest, Role};

const INPUTS_PER_SECOND: u32 = 60;
const REQUESTS_PER_SECOND: u32 = 4;
/// A player who sends nothing for this long stands still.
const SILENCE_S: f64 = 1.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (renew_allowances, take_inputs, take_requests).chain());
}

#[derive(Component, Default)]
pub(crate) struct Allowance {
    second: u64,
    inputs: u32,
    requests: u32,
    last_count: u64,
    last_heard: f64,
    control: Control,
}

impl Allowance {
    fn set(&mut self, control: Control, id: &NetworkId, line: &Line) {
        if std::mem::replace(&mut self.control, control) != control {
            line.inbound.send(Inbound::Control(id.get(), control)).ok();
        }
    }
}

type Clients<'w, 's, 'a> = Query<'w, 's, (&'a NetworkId, &'a Arrived, &'a mut Allowance)>;

fn renew_allowances(mut clients: Clients, time: Res<Time<Real>>, line: Res<Line>) {
    for (id, _, mut allowance) in &mut clients {
        if allowance.second != time.elapsed().as_secs() {
            (allowance.second, allowance.inputs, allowance.requests) =
                (time.elapsed().as_secs(), 0, 0);
        }
        if time.elapsed_secs_f64() - allowance.last_heard > SILENCE_S {
            allowance.set(Control::default(), id, &line);
        }
    }
}

fn take_inputs(
    mut inputs: MessageReader<FromClient<Input>>,
    mut clients: Clients,
    time: Res<Time<Real>>,
    line: Res<Line>,
) {
    for FromClient { client_id, message } in inputs.read() {
        match client_id.entity().and_then(|client| clients.get_mut(client).ok()) {
            Some((.., allowance)) if message.count <= allowance.last_count => {}
            Some((id, Arrived(Role::Player(_)), mut allowance))
                if allowance.inputs < INPUTS_PER_SECOND && message.control.is_valid() =>
            {
                allowance.inputs += 1;
                (allowance.last_count, allowance.last_heard) =
                    (message.count, time.elapsed_secs_f64());
                allowance.set(message.control, id, &line);
            }
            _ => _ = line.stats.inputs_refused.fetch_add(1, Ordering::Relaxed),
        }
    }
}

fn take_requests(
    mut requests: MessageReader<FromClient<PlayerRequest>>,
    mut clients: Clients,
    line: Res<Line>,
) {
    for FromClient { client_id, message } in requests.read() {
        match client_id.entity().and_then(|client| clients.get_mut(client).ok()) {
            Some((id, Arrived(Role::Player(_)), mut allowance))
                if allowance.requests < REQUESTS_PER_SECOND =>
            {
                allowance.requests += 1;
                line.inbound.send(Inbound::Request(id.get(), *message)).ok();
            }
            _ => _ = line.stats.inputs_refused.fetch_add(1, Ordering::Relaxed),
        }
    }
}
