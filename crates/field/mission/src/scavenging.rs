//! Escapees take weapons, magazines and radios from whatever is unguarded.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{GameEvent, Label, Log, Reason, Refusal};
use dragnet_forces::{
    Arms, CargoRules, Forces, Inventory, MemberOf, Roster, Stock, Stores, count_in, hull_distance,
    is_active, is_stopped, locate,
};
use dragnet_movement::Footpaths;
use dragnet_radio::{Station, StealRadio, StolenRadio};
use glam::Vec3;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(take_loot);
}

/// Has an escapee take a weapon, if he has none, and a full load for it.
#[derive(Event)]
pub struct Loot {
    person: Entity,
    source: Entity,
    wants: Vec<[(String, u32); 2]>,
    /// The group whose radio he takes too.
    radio_of: Option<Entity>,
}

/// Lets a system look for loot.
#[derive(SystemParam)]
pub struct LootSources<'w, 's> {
    stocks: Query<'w, 's, &'static Stock>,
    stations: Query<'w, 's, &'static Station>,
    pub(crate) radios: Query<'w, 's, &'static StolenRadio>,
    footpaths: Res<'w, Footpaths>,
    rules: Res<'w, CargoRules>,
}

impl LootSources<'_, '_> {
    /// Stopped vehicles, stocks and those who are down that have what an escapee needs, with where
    /// each is. In order of ID.
    pub(crate) fn sources(
        &self,
        roster: &Roster,
        person: Entity,
    ) -> impl Iterator<Item = (Entity, Vec3)> {
        let wants = wants(roster, person);
        let open = roster.all::<Inventory>().filter(|&(holder, inventory)| {
            let has_it =
                wants.iter().flatten().any(|(item, count)| inventory.count(item).min(*count) > 0);
            let has_it = has_it || self.radio_on(roster, holder, person).is_some();
            has_it && !is_active(roster, holder) && is_stopped(roster, holder)
        });
        roster.sorted(open.map(|it| it.0)).into_iter().filter_map(|holder| {
            let stock = || Some(self.footpaths.map().on_top(self.stocks.get(holder).ok()?.at));
            Some((holder, locate(roster, holder).map(|(at, _)| at).or_else(stock)?))
        })
    }

    /// From the nearest thing in reach.
    pub fn scavenge(&self, roster: &Roster, person: Entity) -> Result<Loot, Refusal> {
        self.scavenge_but(roster, person, &[])
    }

    /// The same, leaving the `spared` things alone.
    pub(crate) fn scavenge_but(
        &self,
        roster: &Roster,
        person: Entity,
        spared: &[Entity],
    ) -> Result<Loot, Refusal> {
        let (from, reach) = (locate(roster, person).unwrap_or_default().0, self.rules.loot_reach);
        let away = |(holder, at): (Entity, Vec3)| {
            (holder, hull_distance(roster, holder, from).unwrap_or(at.distance(from)))
        };
        let mut near: Vec<_> = self
            .sources(roster, person)
            .filter(|&it| away(it).1 <= reach && !spared.contains(&it.0))
            .collect();
        let reason = if near.is_empty() { Reason::OutOfReach } else { Reason::Obstructed };
        near.retain(|it| self.footpaths.solids().is_in_reach(from, it.1));
        let nothing = || {
            reason.because(format!(
                "nothing within {reach} m, with no wall between, has what he needs"
            ))
        };
        let (source, _) =
            near.into_iter().map(away).min_by(|a, b| a.1.total_cmp(&b.1)).ok_or_else(nothing)?;
        Ok(Loot {
            person,
            source,
            wants: wants(roster, person),
            radio_of: self.radio_on(roster, source, person),
        })
    }

    /// The group whose radio lies with someone, if the escapee has none that is of use.
    fn radio_on(&self, roster: &Roster, holder: Entity, escapee: Entity) -> Option<Entity> {
        let group = roster.read::<MemberOf>(holder)?.0;
        let is_wanted = !self.radios.get(escapee).is_ok_and(|it| it.is_tuned);
        (is_wanted && self.stations.get(group).ok()?.lies_with(roster, group, holder))
            .then_some(group)
    }
}

/// What an escapee lacks of a rifle and of each launcher, each with its full load of magazines.
fn wants(roster: &Roster, person: Entity) -> Vec<[(String, u32); 2]> {
    let (catalog, arms) = (roster.catalog(), Arms::of(roster, person));
    let weapon = arms.map_or(&*catalog.escapee.weapon, |arms| arms.name);
    let magazine = &catalog.weapons[weapon].magazine;
    let load = catalog.escapee.magazines + u32::from(arms.is_none_or(|arms| arms.loaded == 0));
    let lack = |item: &str, full: u32| {
        (item.to_owned(), full.saturating_sub(count_in(roster, person, item)))
    };
    let launchers = catalog.launchers().filter(|&name| name != weapon).map(|name| {
        [lack(name, 1), lack(&catalog.weapons[name].magazine, catalog.escapee.magazines)]
    });
    [[lack(weapon, 1), lack(magazine, load)]].into_iter().chain(launchers).collect()
}

fn take_loot(
    intent: On<Loot>,
    (labels, stocks): (Query<&Label>, Query<&Stock>),
    mut stores: Stores,
    (mut log, mut commands): (Log, Commands),
) {
    let (Loot { person, source, wants, radio_of }, mut rifles, mut magazines) = (&*intent, 0, 0);
    for [(weapon, count), (magazine, load)] in wants {
        rifles += stores.transfer((*source, *person), weapon, *count);
        magazines += stores.transfer((*source, *person), magazine, *load);
    }
    let name = |entity| labels.get(entity).map(|it| it.0.clone()).unwrap_or_default();
    let vehicle = stocks.get(*source).map_or_else(|_| name(*source), |stock| stock.base.clone());
    log.record(GameEvent::CargoLooted { who: name(*person), vehicle, rifles, magazines });
    if let &Some(group) = radio_of {
        commands.trigger(StealRadio { thief: *person, group, from: *source });
    }
}
