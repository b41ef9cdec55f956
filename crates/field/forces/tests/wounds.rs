//! Wounds, capture and healing, with no map and no tick.

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Journal, Seconds, SimWorld};
use dragnet_forces::{
    Capture, Catalog, Escapee, Kill, Mend, OnFoot, Protected, Side, Wound, WoundRules, health_of,
    is_serving, spawn_person,
};
use dragnet_view::Life;
use glam::{Vec2, Vec3};

fn one_man(side: Side) -> (World, Entity) {
    let catalog = Catalog {
        version: Catalog::VERSION,
        escapee: Escapee { profile: String::new(), weapon: String::new(), magazines: 0 },
        vehicles: [].into(),
        characters: [].into(),
        groups: [].into(),
        items: [].into(),
        weapons: [].into(),
        profiles: [].into(),
        factions: [].into(),
        formations: [].into(),
    };
    let mut app = App::empty();
    app.add_plugins((dragnet_core::plugin(1), dragnet_forces::plugin(Arc::new(catalog))));
    app.insert_resource(WoundRules { faint_below: 0.3, faint_time: Seconds(60.0) });
    let mut world = std::mem::take(app.world_mut());
    let man = spawn_person(
        &mut world,
        "man".into(),
        (side, None),
        OnFoot { at: Vec3::ZERO, heading: Vec2::X },
    );
    (world, man)
}

fn happened(world: &mut World) -> Vec<String> {
    world.resource_mut::<Journal>().take().iter().map(|entry| entry.kind().to_owned()).collect()
}

#[test]
fn a_man_faints_comes_round_when_healed_and_dies_once() {
    let (mut world, person) = one_man(Side::Escapees);
    world.act(Wound { person, damage: 0.75, by: None });
    assert_eq!(happened(&mut world), ["person.wounded", "person.fainted"]);
    world.act(Mend(person, 0.25));
    assert_eq!(happened(&mut world), ["person.healed", "person.woke"]);
    assert_eq!((health_of(&world, person), world.get(person)), (0.5, Some(&Life::Active)));
    world.act(Wound { person, damage: 0.5, by: None });
    world.act(Kill(person));
    world.act(Capture(person));
    assert_eq!(happened(&mut world), ["person.wounded", "person.killed"]);
}

#[test]
fn nothing_befalls_a_man_who_is_protected() {
    let (mut world, person) = one_man(Side::Escapees);
    world.entity_mut(person).insert(Protected);
    world.act(Wound { person, damage: 1.0, by: None });
    world.act(Kill(person));
    world.act(Capture(person));
    assert!(happened(&mut world).is_empty() && health_of(&world, person) == 1.0);
}

#[test]
fn only_his_side_says_whether_a_man_serves_hq() {
    let serves = |side| {
        let (world, man) = one_man(side);
        is_serving(&world, man)
    };
    assert_eq!([Side::Hq, Side::Escapees].map(serves), [true, false]);
}
