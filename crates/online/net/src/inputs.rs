//! Passes players' inputs on to the tick, within their ranges and rates.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::backend::connected_client::NetworkId;
use dragnet_view::PlayerRequest;

use crate::line::Line;
use crate::peer::Arrived;
use crate::{Inbound, Input, Role};

/// A client sends at most 60, but they may arrive in a bunch.
const INPUTS_PER_SECOND: u32 = 120;
const REQUESTS_PER_SECOND: u32 = 4;
const CHATS_PER_SECOND: u32 = 2;

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, (renew_allowances, take_inputs, take_requests).chain());
}

#[derive(Component, Default)]
pub(crate) struct Allowance {
    second: u64,
    inputs: u32,
    requests: u32,
    chats: u32,
}

impl Allowance {
    pub fn take_chat(&mut self) -> bool {
        self.chats = self.chats.saturating_add(1);
        self.chats <= CHATS_PER_SECOND
    }
}

type Clients<'w, 's, 'a> = Query<'w, 's, (&'a NetworkId, &'a Arrived, &'a mut Allowance)>;

fn renew_allowances(mut allowances: Query<&mut Allowance>, time: Res<Time<Real>>) {
    let second = time.elapsed().as_secs();
    for mut allowance in allowances.iter_mut().filter(|it| it.second != second) {
        *allowance = Allowance { second, ..default() };
    }
}

fn take_inputs(
    mut inputs: MessageReader<FromClient<Input>>,
    mut clients: Clients,
    line: Res<Line>,
) {
    for FromClient { client_id, message } in inputs.read() {
        match client_id.entity().and_then(|client| clients.get_mut(client).ok()) {
            Some((id, Arrived(Role::Player(_)), mut allowance))
                if allowance.inputs < INPUTS_PER_SECOND
                    && let Some(steps) = message.steps() =>
            {
                allowance.inputs += 1;
                line.inbound.send(Inbound::Steps(id.get(), steps)).ok();
            }
            _ => line.count_refusal(),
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
            _ => line.count_refusal(),
        }
    }
}
