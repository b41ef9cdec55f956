//! What HQ infers for a host that says little.

use dragnet::hq::{Begin, Hq, Message, Order, OrderKind};
use glam::Vec2;
use serde_json::{Value, json};

use super::support::{begin, orders, tell};

fn alone() -> Hq {
    Hq::begin(Begin { objectives: Vec::new(), ..begin() }).unwrap()
}

/// Five units that go straight to each order's point. `extra` is added to each one's first status.
fn hunt(begin: Begin, extra: impl Fn(usize) -> Value) -> Vec<Order> {
    let (mut hq, mut given) = (Hq::begin(begin).unwrap(), Vec::new());
    let mut units: Vec<_> =
        (0..5_u8).map(|it| [Vec2::new(200.0 * f32::from(it) - 400.0, 300.0); 2]).collect();
    for t in (2..400).step_by(2) {
        let mut new = Vec::new();
        for (index, [at, goal]) in units.iter_mut().enumerate() {
            *at = at.move_towards(*goal, 5.6);
            let mut line = if t == 2 { extra(index) } else { json!({}) };
            let status = json!({"type": "status", "t": t, "from": index.to_string(), "at": at, "strength": 8});
            line.as_object_mut().unwrap().extend(status.as_object().unwrap().clone());
            new.extend(tell(&mut hq, line));
        }
        if t == 10 {
            tell(&mut hq, json!({"type": "sighting", "t": t, "from": "tower", "at": [-600, 0]}));
        }
        for order in &new {
            let unit = &mut units[order.to.parse::<usize>().unwrap()];
            unit[1] = order.at.map_or(unit[0], Vec2::from);
        }
        given.extend(new);
    }
    given
}

#[test]
fn a_unit_gets_only_the_orders_that_its_host_allows() {
    let lists = [json!([]), json!(["search"])];
    let own = |index: usize| json!({"can": lists.get(index)});
    let given = hunt(Begin { can: Some(vec![OrderKind::Move]), ..begin() }, own);
    let kinds =
        |unit: &str| Vec::from_iter(given.iter().filter(|it| it.to == unit).map(|it| it.order));
    assert_eq!(kinds("0"), []);
    assert!(!kinds("1").is_empty() && kinds("1").iter().all(|&it| it == OrderKind::Search));
    let others = ["2", "3", "4"].map(kinds).concat();
    assert!(others.len() > 3 && others.iter().all(|&it| it == OrderKind::Move));
}

#[test]
fn by_default_nobody_is_told_to_split_and_every_order_has_a_point_and_a_reason() {
    let given = hunt(begin(), |_| json!({}));
    assert!(given.len() > 5 && given.iter().all(|it| it.at.is_some() && it.why.is_some()));
    assert!(given.is_sorted_by(|a, b| a.id < b.id));
}

#[test]
fn an_order_is_repeated_only_for_a_unit_that_acknowledges_and_has_not() {
    let count = |ack: Value| {
        let mut hq = Hq::begin(begin()).unwrap();
        tell(
            &mut hq,
            json!({"type": "status", "t": 1, "from": "a", "at": [0, 0], "strength": 4, "ack": ack}),
        );
        tell(&mut hq, json!({"type": "time", "t": 25})).len()
    };
    assert_eq!([count(Value::Null), count(json!(0))], [1, 3]);
}

#[test]
fn a_unit_that_has_reached_its_point_has_searched_it() {
    let mut hq = alone();
    hq.tell(&Message::status(1.0, "a", [0.0, 0.0], 4)).unwrap();
    hq.tell(&Message::sighting(2.0, "a", [100.0, 0.0])).unwrap();
    assert_eq!(orders(hq.tell(&Message::time(3.0)).unwrap())[0].order, OrderKind::Pursue);
    for (t, is_swept) in [(4.0, false), (10.0, true)] {
        hq.tell(&Message::status(t, "a", [95.0, 0.0], 4)).unwrap();
        hq.catch_up();
        assert_eq!(!hq.view().swept.is_empty(), is_swept);
    }
}

#[test]
fn where_a_unit_has_stood_he_is_less_likely_to_be() {
    let heat_near = |looks: Value| {
        let mut hq = alone();
        hq.tell(&Message::sighting(1.0, "tower", [0.0, 0.0])).unwrap();
        for t in (5..=150).step_by(5) {
            tell(
                &mut hq,
                json!({"type": "status", "t": t, "from": "a", "at": [250, 0], "strength": 4, "can": [], "looks": looks}),
            );
        }
        let near = hq
            .view()
            .heat
            .into_iter()
            .filter(|it| Vec2::from(it.centre).distance(Vec2::X * 250.0) < 200.0);
        near.map(|it| it.share).sum::<f32>()
    };
    let [inferred, blind] = [Value::Null, json!([])].map(heat_near);
    assert!(inferred < blind / 3.0, "{inferred} {blind}");
}

#[test]
fn late_reports_count_as_news_of_their_own_time() {
    let mut hq = alone();
    hq.tell(&Message::status(50.0, "a", [500.0, 0.0], 4)).unwrap();
    hq.tell(&Message::time(60.0)).unwrap();
    hq.tell(&Message::status(20.0, "a", [0.0, 0.0], 4)).unwrap();
    hq.tell(&Message::sighting(40.0, "a", [100.0, 0.0])).unwrap();
    hq.tell(&Message::sighting(30.0, "a", [90.0, 0.0])).unwrap();
    hq.tell(&Message::time(61.0)).unwrap();
    let view = hq.view();
    let beliefs = Vec::from_iter(view.beliefs.iter().map(|it| (it.at, it.age)));
    assert_eq!((view.units[0].at, beliefs), ([500.0, 0.0], vec![([100.0, 0.0], 21.0)]));
}

#[test]
fn a_silent_unit_is_looked_for_but_not_one_that_has_gone() {
    let reasons = |is_gone: bool| {
        let (mut hq, mut given) = (alone(), Vec::new());
        hq.tell(&Message::status(1.0, "lost", [600.0, 0.0], 4)).unwrap();
        for t in (10..200).step_by(10) {
            given.extend(orders(hq.tell(&Message::status(t.into(), "a", [0.0, 0.0], 4)).unwrap()));
            if is_gone && t == 20 {
                tell(&mut hq, json!({"type": "gone", "t": t, "from": "lost"}));
            }
        }
        (hq.view().units.len(), given.first().and_then(|it| it.why.clone()))
    };
    assert_eq!([reasons(false), reasons(true)], [(2, Some("silent_unit".into())), (1, None)]);
}

#[test]
fn a_games_clock_need_not_start_at_zero() {
    let mut hq = Hq::begin(Begin { t: 1.7e9, objectives: Vec::new(), ..begin() }).unwrap();
    hq.tell(&Message::status(1.7e9 + 1.0, "a", [0.0, 0.0], 4)).unwrap();
    hq.tell(&Message::sighting(1.7e9 + 12.5, "a", [140.0, -60.0])).unwrap();
    assert_eq!(orders(hq.tell(&Message::time(1.7e9 + 20.0)).unwrap())[0].t, 1.7e9 + 13.0);
}
