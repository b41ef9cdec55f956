//! Loads the ammunition truck, once, and counts what came of it.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Directory, GameEvent, Log, RegisterState, SimWorld, StableId, Ticks};
use dragnet_forces::{BeginInsertion, CargoRules, Faction, Insertion, InsertionSettled};
use dragnet_view::CargoStatus;
use serde::{Deserialize, Serialize};

use crate::convoy::Convoy;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Cargo>("cargo").add_observer(count_insertion);
}

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Cargo {
    pub status: CargoStatus,
    pub(crate) rifle: String,
}

impl Cargo {
    fn loaded(&self, convoy: &Convoy) -> Option<GameEvent> {
        let CargoStatus { rifles, magazines, failed, pending, .. } = self.status;
        (pending == 0).then(|| GameEvent::CargoLoaded {
            source: convoy.source.clone(),
            rifles,
            magazines,
            failed,
        })
    }
}

pub(crate) fn load(world: &mut World, convoy: Entity, truck: StableId, faction: &Faction) {
    let (rules, Some(owner)) = (*world.resource::<CargoRules>(), world.id_of(convoy)) else {
        return;
    };
    let items = [(&faction.rifle, rules.rifles), (&faction.magazine, rules.magazines)];
    let items =
        items.into_iter().flat_map(|(item, count)| std::iter::repeat_n(item, count as usize));
    for (place, item) in (1..).zip(items) {
        let due = world.now() + Ticks(rules.insertion_time.ticks().0 * place);
        world.act(BeginInsertion(Insertion {
            into: truck,
            item: item.clone(),
            from: None,
            owner,
            due,
        }));
    }
    let mut status = CargoStatus::default();
    status.pending = rules.rifles + rules.magazines;
    let cargo = Cargo { status, rifle: faction.rifle.clone() };
    if let Some(event) = world.get(convoy).and_then(|convoy| cargo.loaded(convoy)) {
        world.record(event);
    }
    world.entity_mut(convoy).insert(cargo);
}

fn count_insertion(
    settled: On<InsertionSettled>,
    mut convoys: Query<(&Convoy, &mut Cargo)>,
    directory: Res<Directory>,
    mut log: Log,
) {
    let owner =
        directory.entity(settled.insertion.owner).filter(|_| settled.insertion.from.is_none());
    let Some((convoy, mut cargo)) = owner.and_then(|owner| convoys.get_mut(owner).ok()) else {
        return;
    };
    let is_rifle = settled.insertion.item == cargo.rifle;
    let status = &mut cargo.status;
    status.pending = status.pending.saturating_sub(1);
    let count = match (settled.completed, is_rifle) {
        (false, _) => &mut status.failed,
        (true, true) => &mut status.rifles,
        (true, false) => &mut status.magazines,
    };
    *count = count.saturating_add(1);
    if let Some(event) = cargo.loaded(convoy) {
        log.record(event);
    }
}
