//! Items that take time to get into an inventory.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{
    Clock, Directory, InOrder, Label, RegisterState, SimCommands, StableId, Tick, TickSystems,
    Ticks,
};
use dragnet_physics::Condition;
use serde::{Deserialize, Serialize};

use crate::faults::{Fault, Faults};
use crate::inventory::Stores;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Insertion>("insertion").add_observer(begin).add_observer(settle);
    app.add_systems(Tick, end_insertions.in_set(TickSystems::Callbacks));
}

/// One item on its way into an inventory. Nothing cancels or repeats it.
#[derive(Component, Clone, Debug, Serialize, Deserialize)]
pub struct Insertion {
    pub into: StableId,
    pub item: String,
    /// Where it was taken from, and goes back to if it fails. Otherwise it is new.
    pub from: Option<StableId>,
    /// Who is called back.
    pub owner: StableId,
    /// It settles then, and never on the tick that it was asked for.
    pub due: Ticks,
}

/// The callback for an insertion. Each observer takes only its own, so their order does not matter.
#[derive(Event)]
pub struct InsertionSettled {
    pub insertion: Insertion,
    pub completed: bool,
}

/// Any inventory that it comes from must hold one, which is taken out now.
#[derive(Event)]
pub struct BeginInsertion(pub Insertion);

#[derive(Event)]
struct Settle(Insertion);

fn begin(
    intent: On<BeginInsertion>,
    (directory, clock): (Res<Directory>, Res<Clock>),
    mut stores: Stores,
    mut commands: Commands,
) {
    let BeginInsertion(insertion @ Insertion { item, from, due, .. }) = &*intent;
    if let Some(from) = from.and_then(|id| directory.entity(id)) {
        stores.set_count(from, item, stores.count(from, item) - 1);
    }
    let due = (clock.now() + Ticks(1)).max(*due);
    commands.spawn_with_id(Insertion { due, ..insertion.clone() });
}

fn end_insertions(
    insertions: Query<(&StableId, Entity, &Insertion)>,
    clock: Res<Clock>,
    mut commands: Commands,
) {
    let due = insertions.iter().filter(|pending| pending.2.due <= clock.now());
    for (_, entity, insertion) in due.in_order_of(|it| it.0) {
        commands.entity(entity).despawn();
        commands.trigger(Settle(insertion.clone()));
    }
}

type Holder<'a> = (Option<&'a Label>, Option<&'a Condition>);

fn settle(
    intent: On<Settle>,
    (holders, directory): (Query<Holder>, Res<Directory>),
    (mut stores, mut faults): (Stores, ResMut<Faults>),
    mut commands: Commands,
) {
    let Settle(insertion @ Insertion { into, item, from, .. }) = &*intent;
    let completed = directory.entity(*into).is_some_and(|holder| {
        let (label, condition) = holders.get(holder).unwrap_or_default();
        !faults.strikes(&Fault::Insertion(label.map(|it| it.0.clone()).unwrap_or_default()))
            && condition != Some(&Condition::Destroyed)
            && 1 == if from.is_some() {
                stores.add(holder, item, 1)
            } else {
                stores.issue(holder, item, 1)
            }
    });
    if let Some(from) = from.and_then(|id| directory.entity(id)).filter(|_| !completed) {
        stores.set_count(from, item, stores.count(from, item) + 1);
    }
    commands.trigger(InsertionSettled { insertion: insertion.clone(), completed });
}
