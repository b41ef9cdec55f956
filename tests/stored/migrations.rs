//! Stored state can change only with a migration, and a migration carries old state across.

use std::collections::BTreeMap;

use bevy::app::App;
use bevy_ecs::prelude::*;
use ciborium::Value;
use dragnet::{Overrides, Run};
use dragnet_core::Migration::{Add, Change, Remove, Rename, Widen};
use dragnet_core::{
    History, Migration, RegisterState, Sections, Shape, SimWorld, Versioned, components,
    restore_world, save_world, set_field,
};
use dragnet_runner::{SectionSchema, schema};
use serde::{Deserialize, Serialize};

use crate::support::{check_snapshot, fixture};

#[derive(Component, Serialize, Deserialize)]
struct Tank {
    litres: u32,
}

#[derive(Component, Serialize, Deserialize)]
struct TankWithLeak {
    litres: u32,
    leak: u32,
}

#[derive(Component, Serialize, Deserialize)]
struct Range(u32);

const FIRST: History =
    History { first: "w/clock w/id w/ids w/label w/random w/tank", migrations: &[] };
const ADD_LEAK: Migration =
    Change("w/tank", |tanks, _| components(tanks).try_for_each(|it| set_field(it, "leak", 3)));
const ADD_RANGE: Migration = Add("w/range", |sections| {
    let tanks: Vec<(u64, BTreeMap<String, u32>)> = sections.get("w/tank")?;
    let ranges: Vec<_> = tanks.iter().map(|(id, tank)| (id, tank["litres"] * 2)).collect();
    Value::serialized(&ranges).map_err(|error| error.to_string())
});
const RENAME: Migration = Rename { from: "w/tank", to: "w/fuel" };

type Register = fn(&mut App) -> &mut App;

fn world(register: Register) -> World {
    let mut app = App::empty();
    std::mem::take(register(app.add_plugins(dragnet_core::plugin(1))).world_mut())
}

fn saved(world: &World, migrations: &[Migration]) -> Versioned {
    let mut sections = Sections::default();
    save_world(world, "w", &mut sections);
    History { migrations, ..FIRST }.stamp(sections)
}

fn first_save() -> Versioned {
    let mut world = world(|app| app.register_state::<Tank>("tank"));
    [40, 70].into_iter().for_each(|litres| _ = world.spawn_with_id(Tank { litres }));
    saved(&world, &[])
}

fn load(save: Versioned, migrations: &[Migration], register: Register) -> Result<World, String> {
    let (sections, mut world) = (History { migrations, ..FIRST }.migrate(save)?, world(register));
    restore_world(&mut world, "w", &sections).map(|()| world)
}

fn each<C: Component, T>(world: &World, read: fn(&C) -> T) -> Vec<T> {
    world.each::<C>().map(|found| read(found.1)).collect()
}

#[test]
fn an_added_field_is_carried_across() {
    let register: Register = |app| app.register_state::<TankWithLeak>("tank");
    assert!(load(first_save(), &[], register).unwrap_err().contains("leak"));
    let world = load(first_save(), &[ADD_LEAK], register).unwrap();
    assert_eq!(each(&world, |it: &TankWithLeak| (it.litres, it.leak)), [(40, 3), (70, 3)]);
}

#[test]
fn an_added_component_is_filled_from_the_other_sections_and_is_never_just_absent() {
    let register: Register =
        |app| app.register_state::<Tank>("tank").register_state::<Range>("range");
    assert!(
        load(first_save(), &[], register).unwrap_err().contains(r#"lacks the section "w/range""#)
    );
    let world = load(first_save(), &[ADD_RANGE], register).unwrap();
    assert_eq!(each(&world, |it: &Range| it.0), [80, 140]);
}

#[test]
fn a_renamed_section_is_carried_across() {
    let register: Register = |app| app.register_state::<Tank>("fuel");
    assert!(load(first_save(), &[], register).unwrap_err().contains("w/fuel"));
    assert_eq!(
        each(&load(first_save(), &[RENAME], register).unwrap(), |it: &Tank| it.litres),
        [40, 70]
    );
}

#[test]
fn a_save_gets_only_the_migrations_that_came_after_it_and_an_older_build_refuses_it() {
    let mut between = world(|app| app.register_state::<TankWithLeak>("tank"));
    between.spawn_with_id(TankWithLeak { litres: 10, leak: 9 });
    let save = saved(&between, &[ADD_LEAK]);
    let world = load(save.clone(), &[ADD_LEAK, ADD_RANGE, RENAME], |app| {
        app.register_state::<TankWithLeak>("fuel").register_state::<Range>("range")
    });
    let world = world.unwrap();
    assert_eq!(each(&world, |it: &TankWithLeak| it.leak), [9]);
    assert_eq!(each(&world, |it: &Range| it.0), [20]);
    let refusal = FIRST.migrate(save).unwrap_err();
    assert!(refusal.contains(r#"version 2 of "w/tank", from a newer"#), "{refusal}");
}

#[test]
fn a_name_that_comes_back_into_use_is_not_taken_for_what_it_was() {
    let migrations = [Remove("w/tank"), Add("w/tank", |_| Ok(Value::Array(Vec::new())))];
    let world = load(first_save(), &migrations, |app| app.register_state::<Range>("tank"));
    assert_eq!(world.unwrap().each::<Range>().count(), 0);
}

fn schema_text(sections: Vec<SectionSchema>) -> Result<String, String> {
    let text = |SectionSchema { name, shape, version }| match (shape, version) {
        (Some(shape), _) if !Shape::is_complete(&shape) => Err(format!("{name} is {shape}")),
        (Some(shape), Some(version)) => Ok(format!("## {name} version {version}\n{shape}\n\n")),
        (_, None) => Err(format!("{name} is new, and needs a migration")),
        (None, _) => Err(format!("{name} is gone, and needs a migration")),
    };
    sections.into_iter().map(text).collect()
}

fn needs_a_migration(old: &str, new: &str) -> Result<(), String> {
    let sections = |text| str::split(text, "## ").filter_map(|section| section.split_once('\n'));
    let old: BTreeMap<_, _> = sections(old).collect();
    let changed = sections(new).find(|(title, shape)| old.get(title).is_some_and(|it| it != shape));
    changed.map_or(Ok(()), |(title, _)| Err(format!("{title} has changed, and needs a migration")))
}

#[test]
fn the_stored_schema_is_as_the_snapshot_says() {
    let run = Run::new(dragnet::open_scenario(fixture("v1.ron"), &Overrides::default()).unwrap());
    check_snapshot(
        "schema.txt",
        &schema_text(schema(run.simulation())).unwrap(),
        needs_a_migration,
    );
}

#[test]
fn a_change_with_no_migration_cannot_be_accepted() {
    let text = |name: &str, shape, migrations| {
        let version = History { migrations, ..FIRST }.versions().get(name).copied();
        schema_text(vec![SectionSchema { name: name.to_owned(), shape, version }])
    };
    let (old, new) = (Some(Shape::of::<Tank>()), Some(Shape::of::<TankWithLeak>()));
    let snapshot = text("w/tank", old.clone(), &[]).unwrap();
    let verdict =
        |migrations| needs_a_migration(&snapshot, &text("w/tank", new.clone(), migrations)?);
    assert_eq!(verdict(&[]).unwrap_err(), "w/tank version 1 has changed, and needs a migration");
    assert_eq!([verdict(&[ADD_LEAK]), verdict(&[Widen("w/tank")])], [Ok(()), Ok(())]);
    assert!(text("w/fuel", old, &[]).unwrap_err().contains("is new"));
    assert!(text("w/tank", None, &[]).unwrap_err().contains("is gone"));
}
