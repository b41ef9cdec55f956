//! Formations: the vehicles of a unit, and who sits where in each.

use std::collections::BTreeSet;

use dragnet_core::{Checker, Reason, Refusal, listed};

use crate::catalog::{Catalog, CrewPost, DRIVER_SEAT, MAX_VEHICLES, SeatSpec, Slot, VehicleKind};
use crate::ledger::crew_name;

/// The formation that is dispatched unless another is named.
pub const SUPPLY: &str = "supply";
/// The faction that an action is for unless it names another.
pub const USUAL_FACTION: &str = "USSR";
/// The vehicle that carries the cargo, in a faction's own convoy that names none.
const USUAL_CARGO_TRUCK: usize = 1;

/// A formation as one faction mans it. Each slot is one vehicle, from the lead back, and its `crew`
/// lists everyone aboard.
#[derive(Clone, Debug)]
pub struct Formation {
    pub name: String,
    pub faction: String,
    pub slots: Vec<Slot>,
    pub lengths: Vec<f32>,
}

impl Formation {
    /// The name and size of each vehicle's group.
    pub fn groups(&self, unit: &str) -> Vec<(String, usize)> {
        let sizes = self.slots.iter().map(|slot| slot.crew.len());
        sizes.enumerate().map(|(index, size)| (crew_name(unit, index), size)).collect()
    }

    pub fn bodies(&self) -> usize {
        self.slots.iter().map(|slot| slot.crew.len()).sum()
    }

    pub fn cargo_truck(&self) -> Option<usize> {
        self.slots.iter().position(|slot| slot.cargo)
    }

    /// Refuses crews that would not start empty.
    pub fn check_templates(&self, catalog: &Catalog) -> Result<(), Refusal> {
        for (index, slot) in self.slots.iter().enumerate() {
            let Some(name) = &slot.group else { continue };
            let template = &catalog.groups[name];
            let faults = [
                (!template.members.is_empty(), "has members"),
                (!template.slots.is_empty(), "has authored slots"),
                (template.spawn_immediately, "spawns immediately"),
            ];
            if let Some((_, fault)) = faults.into_iter().find(|fault| fault.0) {
                return Err(Reason::CrewTemplate.because(format!(
                    "group template {name:?}, for vehicle {index}, {fault}; a crew must start from an empty one"
                )));
            }
        }
        Ok(())
    }
}

impl Catalog {
    pub fn formation(&self, faction_name: &str, name: &str) -> Result<Formation, Refusal> {
        let faction = self.faction(faction_name)?;
        let own = Some(&faction.convoy).filter(|convoy| name == SUPPLY && !convoy.is_empty());
        let written = own.or(self.formations.get(name)).ok_or_else(|| {
            let known = listed(self.formation_names());
            Reason::UnknownFormation
                .because(format!("the catalog has no formation {name:?}; it has {known}"))
        })?;
        let mut slots = Vec::new();
        for slot in written {
            let crew = self.seat_everyone(slot, &faction.soldier)?;
            let manned = Slot { count: 1, riders: 0, crew, ..slot.clone() };
            slots.extend(std::iter::repeat_n(manned, slot.count));
        }
        if own.is_some() && slots.iter().all(|slot| !slot.cargo) {
            slots.get_mut(USUAL_CARGO_TRUCK).into_iter().for_each(|slot| slot.cargo = true);
        }
        let lengths = slots.iter().map(|it| self.vehicles[&it.vehicle].chassis.length).collect();
        Ok(Formation { name: name.to_owned(), faction: faction_name.to_owned(), slots, lengths })
    }

    /// What a reservation sets budget aside for, before any dispatch has named a formation.
    pub fn usual_convoy(&self) -> Result<Formation, Refusal> {
        self.formation(USUAL_FACTION, SUPPLY).or_else(|refusal| {
            self.factions.keys().find_map(|name| self.formation(name, SUPPLY).ok()).ok_or(refusal)
        })
    }

    pub fn formation_names(&self) -> BTreeSet<&str> {
        let has_own = self.factions.values().any(|faction| !faction.convoy.is_empty());
        self.formations.keys().map(String::as_str).chain(has_own.then_some(SUPPLY)).collect()
    }

    fn seat_everyone(&self, slot: &Slot, soldier: &str) -> Result<Vec<CrewPost>, Refusal> {
        if slot.crew.is_empty() && !self.characters[soldier].can_drive {
            return Err(Reason::Unable.because(format!(
                "the formation lists no crew for its {}, and a {soldier} cannot drive",
                slot.vehicle
            )));
        }
        let kind = &self.vehicles[&slot.vehicle];
        let posts = kind.seats.iter().filter(|seat| slot.crew.is_empty() && seat.is_crews());
        let soldiers = posts.chain(slot.seats_for_riders(kind).take(slot.riders));
        let post =
            |seat: &SeatSpec| CrewPost { seat: seat.name.clone(), character: soldier.into() };
        Ok(slot.crew.iter().cloned().chain(soldiers.map(post)).collect())
    }

    pub(crate) fn check_formation(&self, checker: &mut Checker, slots: &[Slot]) {
        let count = slots.iter().fold(0, |sum: usize, slot| sum.saturating_add(slot.count));
        if !(1..=MAX_VEHICLES).contains(&count) {
            return checker
                .fail(format!("a formation has 1 to {MAX_VEHICLES} vehicles, not {count}"));
        }
        if slots.iter().filter(|slot| slot.cargo).map(|slot| slot.count).sum::<usize>() > 1 {
            checker.fail("only one vehicle can have `cargo: true`");
        }
        for (index, slot) in slots.iter().enumerate() {
            checker.within(index, |checker| self.check_slot(checker, slot));
        }
    }

    fn check_slot(&self, checker: &mut Checker, slot: &Slot) {
        checker.one_of("vehicle", ("vehicle", &slot.vehicle), self.vehicles.keys());
        checker.range("count", slot.count, 1..=MAX_VEHICLES);
        slot.group.iter().for_each(|it| checker.one_of("group", ("group", it), self.groups.keys()));
        let Some(kind) = self.vehicles.get(&slot.vehicle) else { return };
        checker.each("crew", &slot.crew, |checker, post| {
            checker.one_of("character", ("character", &post.character), self.characters.keys());
            checker.one_of("seat", ("seat", &post.seat), kind.seats.iter().map(|seat| &seat.name));
            let sharing = slot.crew.iter().filter(|other| other.seat == post.seat).count();
            checker.require("seat", sharing == 1, || {
                format!("{:?} is given to two people", post.seat)
            });
        });
        let drives = |post: &CrewPost| {
            post.seat == DRIVER_SEAT
                && self.characters.get(&post.character).is_none_or(|it| it.can_drive)
        };
        let has_driver = match slot.crew.is_empty() {
            true => kind.seat_index(DRIVER_SEAT).is_some(),
            false => slot.crew.iter().any(drives),
        };
        checker.require("crew", has_driver, || {
            format!("seat {DRIVER_SEAT:?} needs a character who can drive")
        });
        checker.require("dog", !slot.dog || slot.riders > 0, || {
            "a dog needs a rider to handle it".into()
        });
        let free = slot.seats_for_riders(kind).count();
        checker.require("riders", slot.riders <= free, || {
            format!("a {} has {free} seats left for riders, not {}", slot.vehicle, slot.riders)
        });
    }
}

impl Slot {
    fn seats_for_riders<'a>(&'a self, kind: &'a VehicleKind) -> impl Iterator<Item = &'a SeatSpec> {
        let is_free = |seat: &&SeatSpec| self.crew.iter().all(|post| post.seat != seat.name);
        kind.seats.iter().filter(|seat| !seat.is_crews()).filter(is_free)
    }
}
