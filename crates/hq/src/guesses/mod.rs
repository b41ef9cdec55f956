//! Keeps a few hundred weighted guesses for each belief, within a fixed amount of work a tick.

mod heat;
mod journeys;
mod trails;
mod traveller;
mod weighing;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{Clock, RandomStreams, RegisterState, StableId, Tick, Ticks};
use glam::Vec2;
use serde::{Deserialize, Serialize};

pub(crate) use self::heat::heat_map;
use self::journeys::draw_guess;
pub(crate) use self::trails::note_looks;
use self::trails::{Trails, forget_old_trails};
use crate::country::Country;
use crate::tasking::{HqSystems, is_whole_second};
use crate::track::Track;
use crate::{Belief, Briefing, Doctrine, Draws};

/// How many are drawn for a new observation, and how many more whenever fewer than `FEW` are left.
const FIRST_DRAW: u32 = 400;
const LATER_DRAW: u32 = 150;
const FEW: usize = 280;
/// After this many for one observation, he is somewhere that guessing will not find.
const MOST_DRAWN: u32 = 8000;
/// A step is about the work of measuring one distance.
const STEPS_PER_TICK: usize = 150_000;

pub(super) fn plugin(is_needed: bool) -> impl Fn(&mut App) {
    move |app| {
        app.register_state::<Guesses>("guesses").insert_state_resource("trails", Trails::default());
        if is_needed {
            app.insert_resource(Country::of(app.world().resource()));
            let systems = (start_guessing, tend_guesses, forget_old_trails.run_if(is_whole_second));
            app.add_systems(Tick, systems.chain().in_set(HqSystems::Guess));
        }
    }
}

/// One journey that he may be making. Its seconds count from when he was seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Guess {
    pub track: Track,
    /// It starts at 1.
    pub weight: f32,
    /// He is in a vehicle until then.
    pub dismounts: f32,
    /// From then on he has been in sight of an objective.
    pub arrives: f32,
}

/// On a belief.
#[derive(Component, Default, Serialize, Deserialize)]
pub(crate) struct Guesses {
    /// Those that are in use. They may be for an older observation, until the next are ready.
    pub held: Option<Batch>,
    coming: Option<Batch>,
    /// How many have been drawn for the newest observation.
    drawn: u32,
}

/// Guesses that were drawn for one observation.
#[derive(Serialize, Deserialize)]
pub(crate) struct Batch {
    /// When he was seen, and where.
    pub since: Ticks,
    origin: Vec2,
    is_mounted: bool,
    top_speed: f32,
    pub guesses: Vec<Guess>,
    yet_to_draw: u32,
    /// The trail that is being weighed against, and how far through the guesses that has got.
    next_trail: u64,
    next_guess: usize,
}

/// What guesses are made from.
#[derive(Clone, Copy)]
struct Sources<'a> {
    briefing: &'a Briefing,
    doctrine: &'a Doctrine,
    country: &'a Country,
    trails: &'a Trails,
}

fn start_guessing(
    beliefs: Query<Entity, (With<Belief>, Without<Guesses>)>,
    mut commands: Commands,
) {
    beliefs.iter().for_each(|belief| _ = commands.entity(belief).insert(Guesses::default()));
}

fn tend_guesses(
    mut beliefs: Query<(&StableId, &Belief, &mut Guesses)>,
    (briefing, country, trails): (Res<Briefing>, Res<Country>, Res<Trails>),
    (doctrine, clock, mut streams): (Res<Doctrine>, Res<Clock>, ResMut<RandomStreams>),
) {
    let sources =
        Sources { briefing: &briefing, doctrine: &doctrine, country: &country, trails: &trails };
    let mut due = Vec::new();
    for (&id, belief, mut guesses) in &mut beliefs {
        if !belief.is_actionable(clock.now(), &briefing.belief) {
            *guesses = Guesses::default();
        } else if guesses.has_work(belief, &trails) {
            due.push((id, belief, guesses));
        }
    }
    // They take turns to be first, so that none starves.
    due.sort_unstable_by_key(|it| it.0);
    let first = clock.now().0.checked_rem(due.len() as u64).unwrap_or(0);
    due.rotate_left(first as usize);
    let mut steps = 0;
    for (_, belief, guesses) in &mut due {
        let draws = streams.stream("guesses");
        while steps < STEPS_PER_TICK && guesses.has_work(belief, &trails) {
            steps += guesses.work(belief, sources, draws);
        }
    }
}

impl Guesses {
    fn has_work(&self, belief: &Belief, trails: &Trails) -> bool {
        let is_settled = |held: &Batch| {
            held.since == belief.seen.time
                && held.next_trail >= trails.end()
                && (held.guesses.len() >= FEW || self.drawn >= MOST_DRAWN)
        };
        self.coming.is_some() || !self.held.as_ref().is_some_and(is_settled)
    }

    /// Does the next small piece of work, and says how many steps it took.
    fn work(&mut self, belief: &Belief, sources: Sources, draws: &mut Draws) -> usize {
        let end = sources.trails.end();
        let current = self.held.as_mut().filter(|held| held.since == belief.seen.time);
        match (current, &mut self.coming) {
            (Some(held), _) if held.next_trail < end => held.weigh(sources, draws),
            (_, Some(coming)) if coming.yet_to_draw > 0 && coming.since == belief.seen.time => {
                let (guess, steps) = draw_guess(belief, sources, draws);
                coming.guesses.push(guess);
                coming.yet_to_draw -= 1;
                steps
            }
            (_, Some(coming)) if coming.next_trail < end && coming.since == belief.seen.time => {
                coming.weigh(sources, draws)
            }
            (Some(held), Some(coming)) => {
                held.guesses.append(&mut coming.guesses);
                self.coming = None;
                1
            }
            // Even a batch that a newer sighting has overtaken is better than an older one.
            (None, Some(_)) => {
                self.held = self.coming.take();
                1
            }
            (current, None) => {
                let count = if current.is_some() { LATER_DRAW } else { FIRST_DRAW };
                self.drawn = count + if current.is_some() { self.drawn } else { 0 };
                self.coming = Some(Batch::new(belief, count, sources));
                1
            }
        }
    }
}

impl Batch {
    fn new(belief: &Belief, yet_to_draw: u32, Sources { briefing, trails, .. }: Sources) -> Self {
        let top_speed =
            if belief.is_mounted { briefing.belief.mounted_speed } else { briefing.speeds.fleeing };
        let (since, origin) = (belief.seen.time, belief.seen.at);
        Self {
            since,
            origin,
            is_mounted: belief.is_mounted,
            top_speed,
            guesses: Vec::new(),
            yet_to_draw,
            next_trail: trails.first_since(since),
            next_guess: 0,
        }
    }

    /// Where each guess is now, and its share of their weight.
    pub fn spread(&self, now: Ticks) -> impl Iterator<Item = (Vec2, f32)> {
        let (age, total) = ((now - self.since).seconds() as f32, self.total_weight());
        self.guesses.iter().map(move |guess| (guess.track.at(age), guess.weight / total))
    }

    pub fn total_weight(&self) -> f32 {
        self.guesses.iter().map(|guess| guess.weight).sum()
    }
}
