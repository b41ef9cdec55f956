//! Plans one manoeuvre over several thoughts, from how things stood at the first.

use std::fmt;
use std::task::Poll;

use dragnet_core::Budget;
use dragnet_physics::Motion;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Manoeuvre;
use super::across::Across;
use super::goal::Goal;
use super::lanes::Lanes;
use super::search::Search;
use super::surroundings::Surroundings;
use crate::cab::Cab;
use crate::traffic::Seen;

/// For each thought. A step is the judging of one stance.
const BUDGET: Budget = Budget { first: 300, most: 500, growth: 8 };
/// What else the search does for a stance: the arc to it, and the arcs on from it.
const ARC_STEPS: u32 = 3;

#[derive(Serialize, Deserialize)]
pub(crate) struct Planner {
    wish: Wish,
    motion: Motion,
    progress: f32,
    steer: f32,
    standing: Vec<Seen<'static>>,
    avoid: Vec<Vec2>,
    steps: u32,
    /// With the steps that it has taken.
    #[serde(skip)]
    work: Option<(Work, u32)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Wish {
    Rejoin { is_last_resort: bool },
    Across(Across),
}

enum Work {
    Choosing(Goal, Lanes),
    Searching(Search, Impasse),
}

/// Why no manoeuvre was found.
#[derive(Clone, Copy)]
pub(crate) struct Impasse {
    /// The progress of what closes the course, if anything does.
    pub closed_at: Option<f32>,
}

impl Planner {
    /// For a way onto the course, past anything that closes it nearby, and clear of the spots to `avoid`.
    pub fn rejoin(cab: &Cab, near: &[&Seen], avoid: &[Vec2], is_last_resort: bool) -> Self {
        Self::new(Wish::Rejoin { is_last_resort }, cab, near, avoid)
    }

    /// For a way to stand at least at some angle to the course, in the middle of the road, near a progress.
    pub fn across(cab: &Cab, near: &[&Seen], progress: f32, angle: f32) -> Self {
        Self::new(Wish::Across(Across { progress, angle }), cab, near, &[])
    }

    fn new(wish: Wish, cab: &Cab, near: &[&Seen], avoid: &[Vec2]) -> Self {
        let standing = near.iter().filter(|it| it.is_standing()).map(|it| it.body()).collect();
        let (motion, progress, steer) = (*cab.motion, cab.progress, cab.steer);
        Self {
            wish,
            motion,
            progress,
            steer,
            standing,
            avoid: avoid.to_vec(),
            steps: 0,
            work: None,
        }
    }

    /// Does one thought's share.
    pub fn advance(&mut self, cab: &Cab) -> Poll<Result<Manoeuvre, Impasse>> {
        let Self { wish, ref motion, progress, steer, .. } = *self;
        let cab = Cab { motion, progress, steer, ..*cab }.measured();
        let surroundings = Surroundings::new(&cab, &self.standing, &self.avoid);
        let (mut work, mut taken) =
            self.work.take().unwrap_or_else(|| (Work::begin(wish, &surroundings), 0));
        self.steps = BUDGET.after_a_tick(self.steps);
        loop {
            taken += surroundings.take_steps();
            if taken >= self.steps {
                self.work = Some((work, taken));
                return Poll::Pending;
            }
            work = match work {
                Work::Choosing(mut goal, mut lanes) => match lanes.try_next(&surroundings) {
                    Poll::Pending => Work::Choosing(goal, lanes),
                    Poll::Ready(lane) => {
                        lane.into_iter().for_each(|lane| goal.pass_by(lane));
                        Work::search_for(goal, &surroundings)
                    }
                },
                Work::Searching(mut search, impasse) => {
                    if let Poll::Ready(arcs) = search.try_next(&surroundings) {
                        return Poll::Ready(arcs.map(Manoeuvre).ok_or(impasse));
                    }
                    taken += ARC_STEPS;
                    Work::Searching(search, impasse)
                }
            };
        }
    }
}

impl Work {
    fn begin(wish: Wish, surroundings: &Surroundings) -> Self {
        match wish {
            Wish::Across(across) => {
                let search = Search::new(surroundings, Box::new(across));
                Self::Searching(search, Impasse { closed_at: None })
            }
            Wish::Rejoin { is_last_resort } => match Goal::new(surroundings, is_last_resort) {
                (goal, Some(lanes)) => Self::Choosing(goal, lanes),
                (goal, None) => Self::search_for(goal, surroundings),
            },
        }
    }

    fn search_for(goal: Goal, surroundings: &Surroundings) -> Self {
        let closed_at = goal.closed_from.map(|from| from + surroundings.cab.half().x + 1.0);
        Self::Searching(Search::new(surroundings, Box::new(goal)), Impasse { closed_at })
    }
}

impl fmt::Debug for Planner {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Planner").field("steps", &self.steps).finish_non_exhaustive()
    }
}
