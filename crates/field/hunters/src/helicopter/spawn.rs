//! Puts a search helicopter and its crew on the ledger, for an action.

use bevy_ecs::prelude::*;
use dragnet_core::{Label, Refusal, SimWorld};
use dragnet_forces::{
    Abilities, Aircraft, OnFoot, Promises, Record, SeatedIn, form_group, spawn_soldier,
};
use dragnet_physics::Condition;
use dragnet_signals::Kit;
use dragnet_units::{Outfit, enlist_aircrew};
use glam::{Vec2, Vec3};

use super::flight::Flight;
use crate::rules::FlightRules;

/// The last parts of their names. The first flies it.
pub const AIRCREW: [&str; 2] = ["pilot", "observer"];
const MODEL: &str = "search_helicopter";
/// The observer has field glasses.
const OBSERVERS_SIGHT: f32 = 1.5;

/// It stands at its base, with full tanks. `character` must be in the catalog.
pub fn spawn_helicopter(
    world: &mut World,
    (name, character): (&str, &str),
    at: Vec3,
    stays: bool,
) -> Result<(), Refusal> {
    Promises::make(world, vec![(name.to_owned(), AIRCREW.len())])?;
    let (heading, fuel) = (Vec2::NEG_Y, world.resource::<FlightRules>().fuel_time.0 as f32);
    let hull = world.spawn_with_id((Label(name.to_owned()), Condition::Sound));
    let crew = AIRCREW.map(|post| {
        let person =
            spawn_soldier(world, format!("{name}/{post}"), character, OnFoot { at, heading });
        world.entity_mut(person).remove::<OnFoot>().insert(SeatedIn(hull)).id()
    });
    world.entity_mut(crew[1]).insert(Abilities { sight: OBSERVERS_SIGHT, ..Abilities::default() });
    let group = form_group(world, name, Record::Unit, &crew);
    world.entity_mut(group).insert(Outfit(Kit { fuel: Some(fuel), ..Kit::default() }));
    enlist_aircrew(world, group, "helicopter", stays);

    let (Some(id), Some(pilot)) = (world.id_of(hull), world.id_of(crew[0])) else { return Ok(()) };
    let aircraft = Aircraft {
        id: id.0,
        name: name.to_owned(),
        model: MODEL.to_owned(),
        at,
        heading,
        speed: 0.0,
        odometer: 0.0,
        is_running: false,
        state: "parked".to_owned(),
    };
    world.entity_mut(hull).insert((aircraft, Flight::new(pilot, at, fuel)));
    Ok(())
}
