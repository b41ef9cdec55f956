//! Says why a trigger never came.

use dragnet_core::Ticks;
use dragnet_sim::{ANY_ESCAPEE, Simulation};

use crate::trigger::Trigger;
use crate::watch::{Leaf, Watch, travelled};

/// The fields of an event that name whom it is about.
const ABOUT: [&str; 3] = ["who", "by", "from"];

impl Watch {
    /// How near each part that does not hold came, and what its subject is doing.
    pub fn explain(&self, trigger: &Trigger, simulation: &Simulation) -> String {
        let unmet = trigger.leaves().into_iter().zip(&self.leaves).filter(|it| !it.1.is_spent);
        let mut words: Vec<String> = unmet.filter_map(|it| how_near(it, simulation)).collect();
        words.dedup();
        words.iter().map(|it| format!("; {it}")).collect()
    }
}

fn how_near((trigger, leaf): (&Trigger, &Leaf), simulation: &Simulation) -> Option<String> {
    let now = simulation.seconds();
    Some(match trigger {
        Trigger::At(time) | Trigger::Every(time) if now < time.0 => {
            format!("the run ended at {now:.0} s")
        }
        Trigger::Counter { name, .. } => format!("{name} stands at {}", simulation.counter(name)),
        Trigger::Travelled { who, .. } => match travelled(simulation, who) {
            Some(metres) => format!("it got to {metres:.0} m, and {}", standing(simulation, who)),
            None => standing(simulation, who),
        },
        Trigger::Within { who, .. } => match leaf.nearest {
            Some((metres, tick)) => format!(
                "the nearest was {metres:.0} m, at {:.0} s, and {}",
                Ticks(tick).seconds(),
                standing(simulation, who)
            ),
            None => format!(
                "the two were never in the world together, and {}",
                standing(simulation, who)
            ),
        },
        Trigger::After { event, with, .. } => {
            let seen = match (leaf.matches.front(), leaf.others) {
                (Some(&tick), _) => format!(
                    "{event} came at {:.0} s, and the run ended at {now:.0} s",
                    Ticks(tick).seconds()
                ),
                (None, 0) => format!("no {event} came"),
                (None, others) => format!("{others} {event} came, with other fields"),
            };
            let subject = ABOUT.iter().find_map(|&field| with.get(field)?.as_str());
            match subject.filter(|&who| who != "hq") {
                Some(who) => format!("{seen}, and {}", standing(simulation, who)),
                None => seen,
            }
        }
        _ => return None,
    })
}

/// What a vehicle, a person or a unit is doing, or why it stands.
fn standing(simulation: &Simulation, who: &str) -> String {
    if who == ANY_ESCAPEE {
        let team = simulation.mission().team.into_iter().map(|it| standing(simulation, &it.name));
        let states: Vec<String> = team.take(4).collect();
        return if states.is_empty() {
            "there is no escapee".to_owned()
        } else {
            states.join(", ")
        };
    }
    let unit = simulation.units().into_iter().find(|unit| unit.name == who);
    match (simulation.body(who), unit) {
        (Some(body), unit) => {
            let ([x, _, z], state) = (body.position, unit.map_or(body.state, |unit| unit.state));
            format!("{who} is at ({:.0}, {:.0}): {state}", x.round() + 0.0, z.round() + 0.0)
        }
        (None, _) => format!("{who} was never created"),
    }
}
