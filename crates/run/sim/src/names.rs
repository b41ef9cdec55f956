//! The names that a script can bring into being.

use std::collections::BTreeSet;

use dragnet_forces::{Catalog, Formation, SUPPLY, crew_name};
use dragnet_hunters::{AIRCREW, dog_name};
use dragnet_radio::HQ;
use dragnet_units::party_name;

use crate::action::Action;

pub(crate) const MAX_GROUP_SIZE: usize = 200;

/// In a trigger, it stands for whichever escapee meets it.
pub const ANY_ESCAPEE: &str = "any/escapee";
/// In a line that repeats, it stands for the count of its firings.
pub const FIRING: &str = "{n}";

/// The names that a list of actions can bring into being.
#[derive(Debug, Default)]
pub struct Names {
    pub sources: BTreeSet<String>,
    /// Vehicles, people, groups and HQ.
    pub subjects: BTreeSet<String>,
    /// Whatever can take an order. A convoy goes by its source.
    pub units: BTreeSet<String>,
    pub vehicles: BTreeSet<String>,
    pub cargo_trucks: BTreeSet<String>,
    pub escapees: BTreeSet<String>,
    /// Those of the subjects that stand for several people.
    pub groups: BTreeSet<String>,
    pub counters: BTreeSet<String>,
    /// The words that the round can end with. A scenario fills them in.
    pub outcomes: BTreeSet<String>,
}

impl Names {
    pub fn made_by<'a>(actions: impl IntoIterator<Item = &'a Action>, catalog: &Catalog) -> Self {
        let (mut names, mut wrecks) = (Self::default(), 0);
        names.subjects.insert(HQ.to_owned());
        for action in actions.into_iter().flat_map(Action::parts) {
            if let Some(source) = action.source() {
                names.sources.insert(source.to_owned());
                names.add_formation(source, action, catalog);
            }
            names.note_kind(action);
            match action {
                Action::SpawnUnit { name, .. } => {
                    names.subjects.insert(name.clone());
                    names.add_formation(name, action, catalog);
                }
                Action::SpawnBackground { name, size, .. } => {
                    names.subjects.insert(name.clone());
                    names.subjects.extend(
                        (1..=*size.min(&MAX_GROUP_SIZE)).map(|number| soldier_name(name, number)),
                    );
                }
                Action::SpawnHelicopter { name, .. } => {
                    names.units.insert(name.clone());
                    names.vehicles.insert(name.clone());
                    names.subjects.extend(AIRCREW.map(|post| format!("{name}/{post}")));
                    names.subjects.insert(name.clone());
                }
                Action::SpawnPatrol { name, size, dog, .. } => {
                    names.subjects.extend(dog.then(|| dog_name(name)));
                    // HQ may split a patrol of any size that could leave one man and send two.
                    let party = (*size >= 3).then(|| party_name(name, 1));
                    names.units.extend(party.clone().into_iter().chain([name.clone()]));
                    names.subjects.extend(party);
                    names.subjects.extend(
                        patrol_names(name, *size.min(&MAX_GROUP_SIZE)).chain([name.clone()]),
                    );
                }
                Action::SpawnEscapee { name, .. }
                | Action::SpawnVehicle { name, .. }
                | Action::PlaceObstacle { name, .. } => names.subjects.extend([name.clone()]),
                Action::Regroup { group, .. } if !group.contains('/') => {
                    names.subjects.extend([group.clone()])
                }
                Action::PlaceWreck { .. } => {
                    wrecks += 1;
                    names.subjects.insert(wreck_name(wrecks));
                }
                _ => {}
            }
        }
        names
    }

    /// Adds the wrecks that a repeating line leaves, which have no last number.
    pub fn add_endless_wrecks(&mut self) {
        self.subjects.insert(format!("wreck/w{FIRING}"));
    }

    fn note_kind(&mut self, action: &Action) {
        let (kind, name) = match action {
            Action::SpawnEscapee { name, .. } => (&mut self.escapees, name),
            Action::Add { counter, .. } => (&mut self.counters, counter),
            Action::SpawnUnit { name, .. }
            | Action::SpawnPatrol { name, .. }
            | Action::SpawnBackground { name, .. } => (&mut self.groups, name),
            _ => return,
        };
        kind.insert(name.clone());
    }

    /// As any faction would man it.
    fn add_formation(&mut self, unit: &str, action: &Action, catalog: &Catalog) {
        self.units.insert(unit.to_owned());
        let manned = |faction: &String| {
            catalog.formation(faction, action.formation().unwrap_or(SUPPLY)).ok()
        };
        for formation in &Vec::from_iter(catalog.factions.keys().filter_map(manned)) {
            for (index, slot) in formation.slots.iter().enumerate() {
                let vehicle = crew_name(unit, index);
                self.subjects
                    .extend(slot.crew.iter().map(|post| format!("{vehicle}/{}", post.seat)));
                self.cargo_trucks.extend(slot.cargo.then(|| vehicle.clone()));
                self.subjects.extend(slot.dog.then(|| unit_dog_name(unit, formation, index)));
                self.vehicles.insert(vehicle.clone());
                self.subjects.insert(vehicle);
            }
        }
    }
}

/// `wave3/0` is among names that hold `wave{n}/0`.
pub fn is_among(known: &BTreeSet<String>, name: &str) -> bool {
    let fits = |pattern: &String| {
        let rest = pattern.split_once(FIRING).and_then(|(start, _)| name.strip_prefix(start));
        rest.is_some_and(|rest| {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            (1..=digits).any(|length| pattern.replace(FIRING, &rest[..length]) == name)
        })
    };
    known.contains(name) || known.iter().any(fits)
}

pub(crate) fn soldier_name(group: &str, number: usize) -> String {
    format!("{group}/soldier{number}")
}

/// The operator's is the last, since he walks at the back.
pub(crate) fn patrol_names(patrol: &str, size: usize) -> impl Iterator<Item = String> {
    (1..size).map(move |number| soldier_name(patrol, number)).chain([format!("{patrol}/operator")])
}

/// A unit's first dog is named for the unit, and any other for its vehicle.
pub(crate) fn unit_dog_name(unit: &str, formation: &Formation, slot: usize) -> String {
    let is_first = formation.slots[..slot].iter().all(|it| !it.dog);
    if is_first { dog_name(unit) } else { dog_name(&crew_name(unit, slot)) }
}

pub(crate) fn wreck_name(number: usize) -> String {
    format!("wreck/w{number}")
}
