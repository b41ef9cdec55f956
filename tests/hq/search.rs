//! A whole search, with real patrols and radios.

use dragnet::{Overrides, Run};
use glam::Vec2;

#[test]
fn in_the_built_in_search_each_order_after_a_sweep_goes_to_the_nearest_free_cell() {
    let mut run = Run::new(dragnet::open_scenario("hq-search", &Overrides::default()).unwrap());
    let (mut checked, cell) = (0, |at: Vec2| (at / 500.0).floor() * 500.0 + 250.0);
    while !run.has_ended() {
        let orders: Vec<_> = run
            .step()
            .iter()
            .filter(|entry| entry.text("order") == Some("search"))
            .cloned()
            .collect();
        let hq = (!orders.is_empty()).then(|| run.simulation().hq());
        for (order, hq) in
            orders.iter().zip(hq.iter().cycle()).filter(|(_, hq)| !hq.swept.is_empty())
        {
            let [x, z] = ["x", "z"].map(|field| order.get(field).unwrap().as_f64().unwrap() as f32);
            let (chosen, from) = (cell(Vec2::new(x, z)), Vec2::from(hq.beliefs[0].at));
            let is_swept =
                |centre: Vec2| hq.swept.iter().any(|swept| Vec2::from(swept.centre) == centre);
            let is_assigned = |centre| {
                hq.units.iter().any(|unit| {
                    unit.task.as_ref().is_some_and(|task| {
                        task.order == "search" && cell(task.at.into()) == centre
                    })
                })
            };
            let around = (0..49_u8).map(|index| {
                cell(from) + (Vec2::new((index % 7).into(), (index / 7).into()) - 3.0) * 500.0
            });
            let mut nearer = around.filter(|centre| centre.distance(from) < chosen.distance(from));
            assert!(
                !is_swept(chosen) && nearer.all(|centre| is_swept(centre) || is_assigned(centre)),
                "{order:?}"
            );
            checked += 1;
        }
    }
    assert!(checked >= 3);
}
