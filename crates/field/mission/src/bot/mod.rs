//! Escapees who play by themselves. They know the map and the mission, and of the enemy only what
//! they see, hear or are told by one another.

mod car;
mod caution;
mod errands;
mod fighting;
mod goal;
mod senses;
mod travel;
mod way;

use std::collections::BTreeSet;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_combat::weapon_range;
use dragnet_core::{
    FieldSystems, InOrder, RandomStreams, RegisterState, Seconds, Sense, SimWorld, StableId, Ticks,
};
use dragnet_forces::{FieldRules, Person, SeatedIn, is_active, is_serving, take_stance};
use dragnet_movement::{Walking, halt, walk_to};
use dragnet_perception::is_glance_tick;
use dragnet_view::Stance;
use glam::{Vec2, Vec3Swizzles};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use self::car::Ride;
use self::caution::Caution;
use self::senses::{Senses, sense};
use self::way::{BERTH_M, Way};
use crate::RoundRules;

/// An enemy who is this near the place that he must get to is guarding it.
const GUARDING_M: f32 = 150.0;
const HIDING_S: std::ops::Range<f64> = 20.0..45.0;
/// After hiding this often from those who are too near his goal to go round, he goes in, armed or not.
const PATIENCE: u8 = 3;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Bot>("bot").insert_state_resource("escape_plan", EscapePlan(None));
    app.add_systems(Sense, think.run_if(is_glance_tick).in_set(FieldSystems::Bots));
    app.add_observer(fighting::step_aside);
}

/// What the bots agreed before they broke out: how far to each side of the straight line to bear,
/// for one objective and then the next.
#[derive(Resource, Serialize, Deserialize)]
struct EscapePlan(Option<[f32; 2]>);

#[derive(Component, Default, Serialize, Deserialize)]
pub struct Bot {
    /// The objectives that he knows to be over.
    closed: BTreeSet<usize>,
    doing: Doing,
    way: Way,
    hid_from_guards: u8,
    /// What he has been to for ammunition or for a ride, and comrades whom he has given up.
    searched: Vec<StableId>,
    /// Since when he has been aiming without a shot.
    aiming_since: Option<Ticks>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Doing {
    #[default]
    Travelling,
    Hiding {
        until: Ticks,
    },
    Fighting {
        until: Ticks,
    },
    Looting,
    /// Flat on the spot, for an enemy to pass.
    LyingLow {
        until: Ticks,
    },
    Helping(StableId),
    Riding(Ride),
}

impl Bot {
    /// What he is doing, unless he is just on his way.
    pub fn state(&self) -> Option<&'static str> {
        match self.doing {
            Doing::Travelling | Doing::Riding(_) => None,
            Doing::Hiding { .. } | Doing::LyingLow { .. } => Some("hiding"),
            Doing::Fighting { .. } => Some("fighting"),
            Doing::Looting => Some("looting"),
            Doing::Helping(_) => Some("helping"),
        }
    }
}

pub fn make_bot(world: &mut World, person: Entity) {
    if world.resource::<EscapePlan>().0.is_none() {
        let draws: [f32; 2] = world.resource_mut::<RandomStreams>().stream("escape_plan").random();
        world.insert_resource(EscapePlan(Some(draws.map(|draw| 2.0 * draw - 1.0))));
    }
    world.entity_mut(person).insert(Bot::default());
}

fn think(
    world: &mut World,
    bots: &mut QueryState<(&StableId, Entity), With<Bot>>,
    people: &mut QueryState<(&StableId, Entity, &Person)>,
) {
    let able = bots.iter(world).in_order_of(|it| it.0).map(|found| found.1);
    let able: Vec<Entity> = able.filter(|&it| is_active(world, it)).collect();
    if able.is_empty() {
        return;
    }
    let (mut soldiers, mut team): (Vec<_>, Vec<_>) =
        people.iter(world).partition(|found| found.2.character.is_some());
    soldiers.retain(|found| is_serving(world, found.1));
    soldiers.sort_by_key(|found| found.0);
    team.sort_by_key(|found| found.0);
    let [soldiers, team] = [soldiers, team].map(|side| Vec::from_iter(side.iter().map(|it| it.1)));
    for senses in sense(world, &able, &soldiers) {
        let person = senses.eyes.person;
        if let Some(mut bot) = world.get_mut::<Bot>(person).map(|mut it| std::mem::take(&mut *it)) {
            bot.think(world, &senses, &team);
            world.entity_mut(person).insert(bot);
        }
    }
}

/// He keeps to his feet where the rules do not have bots keep low.
fn take_up(world: &mut World, person: Entity, stance: Stance) {
    if world.resource::<RoundRules>().bots_keep_low {
        take_stance(world, person, stance);
    }
}

impl Bot {
    fn think(&mut self, world: &mut World, senses: &Senses, team: &[Entity]) {
        let (person, at, now) = (senses.eyes.person, senses.at(), world.now());
        let known = self.closed.len();
        let goal = goal::next(world, senses.eyes, &mut self.closed);
        let keeps_low = world.resource::<RoundRules>().bots_keep_low;
        if keeps_low && self.closed.len() > known {
            self.hid_from_guards = 0;
        }
        if world.get::<SeatedIn>(person).is_some() {
            return self.ride(world, senses, goal.as_ref(), team);
        }
        let from_goal =
            senses.threat.zip(goal.as_ref()).map(|(enemy, goal)| enemy.distance(goal.at.xz()));
        let is_within = |metres| from_goal.is_some_and(|away| away < metres);
        let bars_the_way = is_within(if keeps_low { BERTH_M } else { GUARDING_M });
        let is_guard = is_within(GUARDING_M) || (bars_the_way && self.hid_from_guards >= PATIENCE);
        let is_stalemate = self.is_stalemate(world, senses);
        if !is_stalemate && self.fight(world, senses, goal.as_ref(), is_guard) {
            return;
        }
        // The last shots of an enemy who is down are no reason to run.
        let has_won = matches!(self.doing, Doing::Fighting { .. }) && senses.threat.is_none();
        let is_armed = weapon_range(world, person).is_some();
        let presses_on = is_guard && (is_armed || self.hid_from_guards >= PATIENCE);
        let caution = match Caution::against(world, senses) {
            _ if is_stalemate || (has_won && keeps_low) => Caution::None,
            Caution::LieLow(_) | Caution::Run(_) if presses_on => Caution::Creep,
            caution => caution,
        };
        if let Some(threat) = senses.threat.filter(|_| !is_guard)
            && matches!(caution, Caution::Skirt | Caution::Creep)
            && self.way.is_news(threat, now)
            && self.doing == Doing::Travelling
        {
            self.way.avoid(threat, now);
            halt(world, person);
        }
        let is_walking = world.get::<Walking>(person).is_some();
        match (caution, self.doing) {
            (_, Doing::Hiding { .. }) if is_walking => {}
            (Caution::LieLow(_), Doing::Hiding { until } | Doing::LyingLow { until })
                if now < until =>
            {
                take_up(world, person, Stance::Prone)
            }
            // An enemy who has not passed by now will not, so he makes off.
            (Caution::Run(threat), _) | (Caution::LieLow(threat), Doing::LyingLow { .. }) => {
                self.hid_from_guards = self.hid_from_guards.saturating_add(bars_the_way.into());
                self.hide(world, person, (at, threat), true);
            }
            (Caution::LieLow(threat), _) => self.hide(world, person, (at, threat), false),
            (_, Doing::Hiding { until } | Doing::LyingLow { until }) if now < until => {
                take_up(world, person, Stance::Crouched)
            }
            (_, Doing::Fighting { until }) if now < until || senses.shot_from.is_some() => {}
            _ => {
                let stays_low = caution == Caution::Creep || !is_walking && self.way.has_arrived();
                take_up(world, person, if stays_low { Stance::Crouched } else { Stance::Standing });
                if !self.run_errands(world, senses, goal.as_ref(), team) && !is_walking {
                    self.travel(world, senses, goal.as_ref(), team);
                }
            }
        }
    }

    /// Runs to a spot out of the threat's sight, or else lies flat where he is.
    fn hide(&mut self, world: &mut World, person: Entity, (at, threat): (Vec2, Vec2), runs: bool) {
        let name = format!("bot/{}", world.label_of(person));
        let wait = world.resource_mut::<RandomStreams>().stream(&name).random_range(HIDING_S);
        let until = world.now() + Seconds(wait).ticks();
        self.way.avoid(threat, world.now());
        // Or he would go back and forth for ever.
        if let Doing::Helping(comrade) = self.doing {
            self.searched.push(comrade);
        }
        if runs {
            let (spot, pace) =
                (way::hiding_place(world, at, threat), world.resource::<FieldRules>().run_speed);
            self.doing = Doing::Hiding { until };
            take_up(world, person, Stance::Standing);
            walk_to(world, person, spot, pace);
        } else {
            self.doing = Doing::LyingLow { until };
            take_up(world, person, Stance::Prone);
            halt(world, person);
        }
    }
}
