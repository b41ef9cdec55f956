//! Keeps a few hundred weighted guesses for each belief, within a fixed amount of work a tick.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_signals::core::{
    Clock, RandomStreams, RegisterState, StableId, TICKS_PER_SECOND, Tick,
};
use serde::{Deserialize, Serialize};

use super::batch::{Batch, Sources};
use super::journeys::draw_guess;
use super::past_looks::{PastLooks, forget_old_looks, note_looks};
use crate::country::Country;
use crate::schedule::{HqSystems, Intake, IntakeSystems, is_whole_second};
use crate::{Belief, Briefing, Doctrine, Draws, StrategyName};

/// How many are drawn for a new observation, and how many more whenever fewer than `FEW` are left.
const FIRST_DRAW: u32 = 400;
const LATER_DRAW: u32 = 150;
const FEW: usize = 280;
/// After this many for one observation, he is somewhere that guessing will not find.
const MOST_DRAWN: u32 = 8000;
/// A step is about the work of measuring one distance.
const STEPS_PER_TICK: usize = 150_000;
const OVERDUE_TICKS: u64 = 10 * TICKS_PER_SECOND;

pub(crate) fn plugin(app: &mut App) {
    app.register_bulky::<Guesses>("guesses").insert_state_resource("trails", PastLooks::default());
    let briefing = app.world().resource::<Briefing>();
    if briefing.search.strategy == StrategyName::Intercept {
        app.insert_resource(Country::of(briefing));
        app.add_systems(Intake, note_looks.in_set(IntakeSystems::Looks));
        let systems = (start_guessing, tend_guesses, forget_old_looks.run_if(is_whole_second));
        app.add_systems(Tick, systems.chain().in_set(HqSystems::Guess));
    }
}

/// On a belief.
#[derive(Component, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Guesses {
    /// Those that are in use. They may be for an older observation, until the next are ready.
    pub held: Option<Batch>,
    coming: Option<Batch>,
    /// How many have been drawn for the newest observation.
    drawn: u32,
}

fn start_guessing(
    beliefs: Query<Entity, (With<Belief>, Without<Guesses>)>,
    mut commands: Commands,
) {
    beliefs.iter().for_each(|belief| _ = commands.entity(belief).insert(Guesses::default()));
}

fn tend_guesses(
    mut beliefs: Query<(&StableId, &Belief, &mut Guesses)>,
    (briefing, country, past): (Res<Briefing>, Res<Country>, Res<PastLooks>),
    (doctrine, clock, mut streams): (Res<Doctrine>, Res<Clock>, ResMut<RandomStreams>),
) {
    let sources = Sources {
        briefing: &briefing,
        doctrine: &doctrine,
        country: &country,
        past: &past,
        now: clock.now(),
    };
    let mut due = Vec::new();
    for (&id, belief, mut guesses) in &mut beliefs {
        if !belief.is_actionable(clock.now(), &briefing.belief) {
            *guesses = Guesses::default();
            continue;
        }
        if let Some(held) =
            guesses.held.as_mut().filter(|_| (clock.now().0 + id.0).is_multiple_of(OVERDUE_TICKS))
        {
            held.doubt_the_overdue(clock.now(), streams.stream("guesses"));
        }
        if guesses.has_work(belief, &past) {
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
        while steps < STEPS_PER_TICK && guesses.has_work(belief, &past) {
            steps += guesses.work(belief, sources, draws);
        }
    }
}

impl Guesses {
    fn has_work(&self, belief: &Belief, past: &PastLooks) -> bool {
        let is_settled = |held: &Batch| {
            held.since == belief.seen.time
                && held.next_trail >= past.end()
                && (held.guesses.len() >= FEW || self.drawn >= MOST_DRAWN)
        };
        self.coming.is_some() || !self.held.as_ref().is_some_and(is_settled)
    }

    /// Does the next small piece of work, and says how many steps it took.
    fn work(&mut self, belief: &Belief, sources: Sources, draws: &mut Draws) -> usize {
        let end = sources.past.end();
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
                coming.doubt_the_overdue(sources.now, draws);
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
