//! Every change that has been made to stored state. docs/saves.md says how to add one.

use std::collections::BTreeMap;

use ciborium::Value;
use dragnet_core::Migration::{Add, Change, Remove};
use dragnet_core::{History, Sections, Shape, components, field, keep_fields, set_field};
use dragnet_sim::{Catalog, Engine, Simulation};

use super::{Chunk, SaveHead};
use crate::run::Progress;

pub(super) const HEAD: History = History {
    first: "head",
    migrations: &[Change("head", |head, _| set_field(head, "simulation", 1))],
};

pub(super) const CHUNK: History = History { first: "chunk", migrations: &[] };

pub(super) const STATE: History = History {
    first: "
        run/catalog run/progress run/rules field/approaching field/armed field/attacking
        field/boarding field/body field/books field/bot field/cadence field/cargo field/chassis
        field/clock field/condition field/controls field/convoy field/course field/detour
        field/dismounted field/driver field/engaging field/escape_plan field/fainted field/faults
        field/fetching field/group field/hand_driven field/health field/id field/ids
        field/in_column field/insertion field/inventory field/jamming field/jumped field/label
        field/last_shot field/life field/loaded field/lookout field/manning_gun field/member_of
        field/message field/message_of field/messages_sent field/motion field/odometer
        field/on_air field/on_foot field/open_receipts field/order field/order_for field/order_of
        field/patrol field/person field/player_controlled field/pool field/promises
        field/protected field/random field/reporter field/round field/seat field/seated_in
        field/shot_at field/sightings_made field/squad field/station field/steering field/stock
        field/struck field/takeover field/touches field/trip field/turret field/unloading
        field/vehicle field/walking field/waypoint field/waypoint_of field/wheels hq/attended
        hq/barred hq/belief hq/checked hq/clock hq/coverage hq/id hq/ids hq/label hq/last_halt
        hq/outbox hq/random hq/sightings hq/supplies_sent hq/task hq/unit hq/wrecks",
    migrations: &[
        // It held Rapier's handles, which loading makes again.
        Remove("field/body"),
        Add("field/journey", journeys_of_convoys),
        Change("field/convoy", |convoys, _| {
            components(convoys)
                .for_each(|it| keep_fields(it, &["source", "faction", "dispatched"]));
            Ok(())
        }),
        Add("field/crew_of", crews_of_orders),
    ],
};

fn journeys_of_convoys(sections: &Sections) -> Result<Value, String> {
    let mut convoys = sections.get("field/convoy")?;
    for convoy in components(&mut convoys) {
        let source = field(convoy, "source")?.clone();
        set_field(convoy, "convoy", source)?;
        keep_fields(convoy, &["convoy", "tactics", "route", "destination"]);
    }
    Ok(convoys)
}

fn crews_of_orders(sections: &Sections) -> Result<Value, String> {
    let mut links = Vec::new();
    for order in components(&mut sections.get("field/order")?) {
        let (vehicle, group) = (field(order, "vehicle")?.clone(), field(order, "group")?.clone());
        links.extend((!group.is_null()).then(|| Value::Array(vec![vehicle, vec![group].into()])));
    }
    Ok(links.into())
}

/// One section, as the code has it and as the history has it. The two must agree.
pub struct SectionSchema {
    pub name: String,
    pub shape: Option<Shape>,
    pub version: Option<u32>,
}

/// Every section of a save or a recording, in order of name.
pub fn schema(simulation: &Simulation) -> Vec<SectionSchema> {
    let own = [
        ("head", Shape::of::<SaveHead>()),
        ("chunk", Shape::of::<Chunk>()),
        ("run/rules", Shape::of::<serde_json::Value>()),
        ("run/catalog", Shape::of::<Catalog>()),
        ("run/progress", Shape::of::<Progress>()),
    ];
    let shapes = own.map(|(name, shape)| (name.to_owned(), shape)).into_iter();
    let mut versions: BTreeMap<_, _> =
        [HEAD, CHUNK, STATE].iter().flat_map(History::versions).collect();
    let mut all: Vec<_> = shapes
        .chain(simulation.schema())
        .map(|(name, shape)| SectionSchema {
            version: versions.remove(&name),
            shape: Some(shape),
            name,
        })
        .collect();
    all.extend(versions.into_iter().map(|(name, version)| SectionSchema {
        name,
        shape: None,
        version: Some(version),
    }));
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all
}
