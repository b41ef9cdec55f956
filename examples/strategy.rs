//! An HQ with a host's own strategy: the nearest unit goes for each new sighting, and the others
//! close a ring round it.

use std::f32::consts::TAU;

use dragnet::strategy::{Decision, Knowledge, Strategy};
use dragnet::{GameEvent, Overrides, Run};
use glam::Vec2;
use serde::{Deserialize, Serialize};

const RING_M: f32 = 300.0;
/// The ring stays where it is for at least this many seconds.
const PATIENCE_S: f64 = 30.0;

/// Its fields are saved with the run.
#[derive(Default, Serialize, Deserialize)]
pub struct Cordon {
    /// The report that the ring was last laid by, and when.
    laid: Option<(u64, f64)>,
}

impl Strategy for Cordon {
    const NAME: &'static str = "cordon";

    fn plan(&mut self, knowledge: &Knowledge) -> Vec<Decision> {
        let Some(belief) = knowledge.beliefs().min_by(|a, b| a.age.total_cmp(&b.age)) else {
            return Vec::new();
        };
        let now = knowledge.seconds();
        if self
            .laid
            .is_some_and(|(report, time)| report == belief.report || now - time < PATIENCE_S)
        {
            return Vec::new();
        }
        self.laid = Some((belief.report, now));

        let (centre, mut units) = (Vec2::from(belief.at), Vec::from_iter(knowledge.available()));
        units.sort_by(|a, b| centre.distance(a.at.into()).total_cmp(&centre.distance(b.at.into())));
        let Some((nearest, others)) = units.split_first() else { return Vec::new() };
        let turn = knowledge.random();
        let posts = others.iter().enumerate().filter_map(|(index, unit)| {
            let angle = TAU * (turn + index as f32 / others.len() as f32);
            let post = (centre + Vec2::from_angle(angle) * RING_M).into();
            match knowledge.nearest_road(post, RING_M / 2.0).filter(|_| unit.is_motorised) {
                Some(road) => Some(Decision::block(&unit.name, road)),
                None => knowledge.is_dry(post).then(|| Decision::watch(&unit.name, post)),
            }
        });
        let decisions = posts.chain([Decision::pursue(&nearest.name, belief.at)]);
        decisions.map(|decision| decision.because_of(belief)).collect()
    }
}

fn main() -> anyhow::Result<()> {
    let scenario = dragnet::open_scenario("hq-intercept", &Overrides::default())?;
    let mut run = Run::new(scenario.with_strategy(&Cordon::default())?);
    while !run.has_ended() {
        for entry in run.step() {
            let news = match entry.event() {
                Some(GameEvent::HqOrder { to, order, .. }) => format!("HQ to {to}: {order}"),
                Some(GameEvent::PersonSeen { who, by, .. }) => format!("{by} sees {who}"),
                _ => continue,
            };
            println!("{:6.1} s  {news}", entry.seconds());
        }
    }
    Ok(())
}
