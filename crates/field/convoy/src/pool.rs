//! The one pool that every convoy of a round is reserved from.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{GameEvent, RandomStreams, Reason, Refusal, RegisterState, SimWorld};
use dragnet_forces::{Formation, Promises, crew_name, find_group};
use dragnet_journey::ConvoyRules;
use rand::Rng;
use serde::{Deserialize, Serialize};

pub(super) fn plugin(app: &mut App) {
    app.insert_state_resource("pool", Pool::default());
    app.insert_state_resource("open_receipts", OpenReceipts::default());
}

/// The right to dispatch one convoy. It cannot be cloned, and a dispatch takes it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Receipt {
    source: String,
    token: u64,
}

impl Receipt {
    pub(crate) fn source(&self) -> &str {
        &self.source
    }
}

/// Receipts that wait for the next dispatch of their source.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct OpenReceipts(BTreeMap<String, Receipt>);

impl OpenReceipts {
    pub fn keep(&mut self, receipt: Receipt) {
        self.0.insert(receipt.source.clone(), receipt);
    }

    pub fn take(&mut self, source: &str) -> Option<Receipt> {
        self.0.remove(source)
    }
}

#[derive(Serialize, Deserialize)]
struct Reservation {
    token: u64,
    is_spent: bool,
    /// Those that were promised for it.
    bodies: usize,
}

/// Every reservation ever made. None is removed, whatever becomes of its convoy.
#[derive(Resource, Default, Serialize, Deserialize)]
pub struct Pool(BTreeMap<String, Reservation>);

impl Pool {
    pub fn reserved(&self) -> usize {
        self.0.len()
    }

    pub fn bodies(&self) -> usize {
        self.0.values().map(|reservation| reservation.bodies).sum()
    }

    pub fn has(&self, source: &str) -> bool {
        self.0.contains_key(source)
    }

    pub fn is_spent(&self, source: &str) -> bool {
        self.0.get(source).is_some_and(|reservation| reservation.is_spent)
    }

    pub(crate) fn honour(&self, Receipt { source, token }: &Receipt) -> Result<(), Refusal> {
        match self.0.get(source).filter(|reservation| reservation.token == *token) {
            None => Err(Reason::BadReceipt
                .because(format!("this pool gave no such receipt for {source:?}"))),
            Some(Reservation { is_spent: true, .. }) => Err(used(source, "dispatched")),
            Some(_) => Ok(()),
        }
    }

    pub(crate) fn spend(&mut self, receipt: Receipt, formation: &Formation) -> String {
        let spent =
            Reservation { token: receipt.token, is_spent: true, bodies: formation.bodies() };
        self.0.insert(receipt.source.clone(), spent);
        receipt.source
    }
}

/// Takes a place under the limit, and promises the budget for a formation's crews.
pub fn reserve(world: &mut World, source: &str, formation: &Formation) -> Result<Receipt, Refusal> {
    let (pool, limit) = (world.resource::<Pool>(), world.resource::<ConvoyRules>().limit);
    if let Some(earlier) = pool.0.get(source) {
        return Err(used(source, if earlier.is_spent { "dispatched" } else { "reserved" }));
    }
    if pool.reserved() >= limit {
        return Err(Reason::ConvoyLimit.because(format!(
            "all {limit} convoys of this round are taken (rules.convoy.limit); a lost one frees no place"
        )));
    }
    if find_group(world, &crew_name(source, 0)).is_some() {
        return Err(Reason::NameTaken.because(format!("the name {source:?} is taken by a unit")));
    }
    Promises::make(world, formation.groups(source))?;
    let token = world.resource_mut::<RandomStreams>().stream("receipts").next_u64();
    world.resource_mut::<Pool>().0.insert(
        source.to_owned(),
        Reservation { token, is_spent: false, bodies: formation.bodies() },
    );
    world.record(GameEvent::ConvoyReserved { source: source.to_owned() });
    Ok(Receipt { source: source.to_owned(), token })
}

fn used(source: &str, how: &str) -> Refusal {
    Reason::SourceUsed
        .because(format!("source {source:?} has been {how} already; each serves once a round"))
}
