//! What a driver remembers of his trouble.

use dragnet_core::StableId;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::cab::{Cab, THOUGHT_S};
use crate::manoeuvre::{Manoeuvre, Planner};
use crate::outlook::Outlook;
use crate::pushing::Shove;
use crate::traffic::Seen;
use crate::{Activity, Barrier};

/// A vehicle that has not covered this much has not moved.
const MOVED_M: f32 = 0.5;
/// From this time on, the driver asks for that much more acceleration each second.
const PRESSING_S: f32 = 1.5;
const PRESSING_RATE: f32 = 3.0;
pub(super) const BACKING_M: f32 = 8.0;
/// Trouble is over this far past where it was.
pub(super) const CLEAR_M: f32 = 20.0;
/// A manoeuvre waits until the vehicle ahead is this far on.
pub(super) const LEADER_CLEAR_M: f32 = 25.0;
/// With no way on within this much of its place, or that much behind a parked column, it parks.
pub(super) const SETTLING_M: (f32, f32) = (30.0, 70.0);
/// Near its place, a vehicle waits this long for what may move before it parks.
pub(super) const SETTLING_S: f32 = 30.0;
/// After sticking this often in one place, a vehicle is left behind.
const STRANDED_AFTER: usize = 3;
const REMEMBERED_SPOTS: usize = 12;

/// A place where the course cannot be driven.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct DeadEnd {
    pub progress: f32,
    pub barrier: Barrier,
    /// Whether the vehicle has backed away from it as it was told to.
    pub has_retreated: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) enum Mode {
    #[default]
    Following,
    Backing {
        left: f32,
        activity: Activity,
    },
    Manoeuvring {
        manoeuvre: Manoeuvre,
        activity: Activity,
    },
    Pushing(Shove),
    MakingWay(MakingWay),
}

/// How a driver stands with the derelict before him.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Clearing {
    #[default]
    NotThoughtOf,
    /// He could have it cleared, if there is no other road.
    Offered,
    Begun {
        tries: u8,
    },
}

/// A wait at the edge of the road.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct MakingWay {
    /// The derelict, or the vehicle ahead that makes way too, and where that stood.
    pub cause: (StableId, Vec2),
    /// The metres that he has yet to back.
    pub left: f32,
    pub waited: f32,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Planning {
    pub planner: Planner,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Purpose {
    /// `activity` is what he does once he has a way.
    Rejoin {
        activity: Activity,
        barrier: Barrier,
        will_move: bool,
    },
    Block,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Recovery {
    pub(super) mode: Mode,
    /// He stands while it lasts.
    pub(super) planning: Option<Box<Planning>>,
    /// Where the vehicle last was when it had moved.
    anchor: Vec2,
    /// The seconds since then: in all, pulling, and blocked.
    pub stood: f32,
    pub(super) pulled: f32,
    pub(super) blocked: f32,
    /// The seconds until the next plan, and for which it stays cornered.
    pub(super) rest: f32,
    pub(super) cornered: f32,
    /// The furthest progress at which there was trouble, and the plans that failed there.
    pub(super) trouble_at: Option<f32>,
    pub(super) failures: u32,
    pub(super) stuck_at: Vec<Vec2>,
    pub(super) is_settled: bool,
    pub(super) clearing: Clearing,
    /// The last that it pulled in.
    pub(super) gear: f32,
    /// Until someone takes note of it.
    pub dead_end: Option<DeadEnd>,
}

/// What a driver sees and has been told.
pub(crate) struct Scene<'a> {
    pub cab: &'a Cab<'a>,
    pub outlook: &'a Outlook<'a>,
    pub me: &'a Seen<'a>,
    pub near: &'a [&'a Seen<'a>],
    pub park_at: f32,
    pub column: Option<StableId>,
}

impl Recovery {
    pub fn is_backing(&self) -> bool {
        match self.mode {
            Mode::MakingWay(wait) => wait.left > 0.0,
            Mode::Pushing(shove) => shove.is_backing(),
            _ => matches!(self.mode, Mode::Backing { .. }),
        }
    }

    pub fn shove(&self) -> Option<Shove> {
        if let Mode::Pushing(shove) = self.mode { Some(shove) } else { None }
    }

    pub fn is_making_way(&self) -> bool {
        matches!(self.mode, Mode::MakingWay(_))
    }

    /// It counts from the start of the planning, since nobody must move into a way that is being planned.
    pub fn is_manoeuvring(&self) -> bool {
        matches!(self.mode, Mode::Manoeuvring { .. }) || self.planning.is_some()
    }

    pub fn is_following(&self) -> bool {
        matches!(self.mode, Mode::Following)
    }

    pub fn is_thwarted(&self) -> bool {
        self.failures > 0 && !matches!(self.mode, Mode::Manoeuvring { .. })
    }

    pub fn is_cornered(&self) -> bool {
        self.cornered > 0.0
    }

    pub fn is_stranded(&self) -> bool {
        self.stuck_at.len() >= STRANDED_AFTER
    }

    pub fn pressing(&self) -> f32 {
        (self.pulled - PRESSING_S).max(0.0) * PRESSING_RATE
    }

    /// Drops whatever is under way, for a driver who has been told to stand.
    pub fn interrupt(&mut self) {
        self.switch(Mode::Following);
    }

    pub fn retreat(&mut self, left: f32, from: DeadEnd) {
        self.switch(Mode::Backing { left, activity: Activity::Recovering });
        self.dead_end = Some(DeadEnd { has_retreated: true, ..from });
    }

    pub(super) fn keep_time(&mut self, cab: &Cab) {
        self.stood += THOUGHT_S;
        (self.rest, self.cornered) =
            ((self.rest - THOUGHT_S).max(0.0), (self.cornered - THOUGHT_S).max(0.0));
        let moved = cab.stance().at - self.anchor;
        if moved.length() > MOVED_M {
            (self.anchor, self.stood) = (cab.stance().at, 0.0);
            // Sliding the wrong way is no headway.
            if moved.dot(cab.stance().heading) * self.gear >= 0.0 {
                self.pulled = 0.0;
            }
        }
        if self.trouble_at.is_some_and(|at| cab.progress > at + CLEAR_M) {
            (self.trouble_at, self.failures, self.rest) = (None, 0, 0.0);
            self.stuck_at.clear();
            self.clearing = Clearing::default();
        }
    }

    pub(super) fn switch(&mut self, mode: Mode) {
        (self.mode, self.planning, self.pulled, self.blocked) = (mode, None, 0.0, 0.0);
    }

    /// Notes the spot, so that the next try takes another line.
    pub(super) fn note_stuck(&mut self, cab: &Cab, gear: f32) {
        self.note_trouble(cab);
        if self.stuck_at.len() == REMEMBERED_SPOTS {
            self.stuck_at.remove(0);
        }
        self.stuck_at.push(cab.stance().advance(0.0, gear * MOVED_M).at);
    }

    pub(super) fn note_trouble(&mut self, cab: &Cab) {
        self.trouble_at = Some(self.trouble_at.unwrap_or(cab.progress).max(cab.progress));
    }
}
