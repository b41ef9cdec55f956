//! The means of hunting in the dark, and how HQ uses them.

mod dogs;
mod helicopter;
mod lights;
mod lines;
mod planning;
mod players;

use std::sync::{Arc, LazyLock};

use dragnet::JournalEntry;
use dragnet_map::{Cover, Map};
use glam::Vec2;

use crate::support::{Rig, flat, road};

/// A road runs along the X axis. A brook runs north from it at x = -600, and a wood lies north of z = -500.
fn fields() -> Arc<Map> {
    static MAP: LazyLock<Arc<Map>> = LazyLock::new(|| {
        let mut blueprint = flat(3000.0, 2000.0);
        let terrain = &mut blueprint.terrain;
        terrain.cover_strip(
            Vec2::new(-200.0, -750.0),
            Vec2::new(1200.0, -750.0),
            250.0,
            Cover::Wood,
        );
        terrain.cover_strip(Vec2::new(-600.0, -60.0), Vec2::new(-600.0, -900.0), 2.9, Cover::Water);
        blueprint.ways.push(road(&[(-1400.0, 0.0), (1400.0, 0.0)]));
        blueprint.build().into()
    });
    MAP.clone()
}

/// An hour before midnight.
fn night(actions: &[&str]) -> Rig {
    at_hour(23.0, actions)
}

fn at_hour(hour: f64, actions: &[&str]) -> Rig {
    let mut rig = Rig::alert(fields(), hour, 1);
    actions.iter().for_each(|action| _ = rig.act(action));
    rig
}

/// He is safe from harm.
fn put_man(rig: &mut Rig, (x, z): (f32, f32)) -> &mut Rig {
    rig.act(&format!(r#"Do([SpawnEscapee(name: "man", at: Xz({x}, {z})), Protect("man")])"#))
}

fn place_of(entry: &JournalEntry) -> Vec2 {
    ["x", "z"].map(|axis| entry.get(axis).unwrap().as_f64().unwrap() as f32).into()
}

fn spot(rig: &Rig, name: &str) -> Vec2 {
    let [x, _, z] = rig.body(name).position;
    Vec2::new(x, z)
}

fn looks(rig: &Rig, name: &str) -> dragnet::Looks {
    let mut figures = dragnet_sim::probe::figures(&rig.sim).into_iter();
    figures.find(|it| it.identity.name == name).unwrap().looks
}

/// Saves and loads now, and checks that the run goes on as one that was not saved.
fn assert_survives_a_save(make: impl Fn() -> Rig) {
    let [mut plain, mut loaded] = [make(), make()];
    dragnet_sim::Engine::reload(&mut loaded.sim).unwrap();
    assert_eq!(plain.seconds(20.0).sim.state_hash(), loaded.seconds(20.0).sim.state_hash());
}
