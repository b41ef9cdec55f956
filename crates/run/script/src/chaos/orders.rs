//! Standing orders drawn from the seed, for whichever units there are.

use dragnet_core::GameEvent;
use dragnet_sim::{Engine, Position, Simulation, UnitOrder, builders, probe};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// How far from the unit, each way, a point of its order may be.
const REACH_M: f32 = 300.0;

/// A refusal is in the journal, and is as good a test as any.
pub(super) fn give_random_order(simulation: &mut Simulation, mut rng: ChaCha8Rng) {
    let Some(who) = simulation.units().choose(&mut rng).map(|unit| unit.name.clone()) else {
        return;
    };
    let [at, other] = [(); 2].map(|()| {
        let [ahead, right] = [(); 2].map(|()| rng.random_range(-REACH_M..REACH_M));
        Position::near(&who, ahead, right * rng.random_range(0.0..1.0_f32))
    });
    let order = match rng.random_range(0..12) {
        0 => UnitOrder::MoveTo(at),
        1 => UnitOrder::Search(at),
        2 => UnitOrder::Watch(at),
        3 => UnitOrder::Block(at),
        4 => UnitOrder::Garrison(at),
        5 => UnitOrder::Patrol(vec![at, other]),
        6 => UnitOrder::Pursue(at),
        7 => UnitOrder::Track(at),
        8 => UnitOrder::Comb(at),
        9 => UnitOrder::Ambush(at),
        10 => UnitOrder::Illuminate(at),
        _ => UnitOrder::Free,
    };
    probe::record(
        simulation,
        GameEvent::ChaosFault { fault: "Order".to_owned(), on: Some(who.clone()) },
    );
    simulation.apply(&builders::Order::new(&who, order).build()).ok();
}
