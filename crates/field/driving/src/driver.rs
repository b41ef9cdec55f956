//! What one driver remembers, and one of his thoughts.

use std::ops::Range;

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{RegisterState, StableId, Ticks};
use dragnet_map::Woods;
use dragnet_physics::{Condition, Controls, Motion};
use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::cab::{Cab, THOUGHT_TICKS};
use crate::following::follow_course;
use crate::narrows::STRANDED_RUN_UP_M;
use crate::noticing::Noticed;
use crate::outlook::{OPEN_ROAD_M, Outlook};
use crate::pedals::CREEP_SPEED;
use crate::pushing::Shove;
use crate::recovery::{Recovery, Scene};
use crate::traffic::{Place, Role, Seen, SingleFile, Traffic};
use crate::{Activity, Course, DeadEnd, Intent};

/// How far progress is looked for either side of where it was, so another leg is never mistaken for this one.
const TRACKING_M: f32 = 5.0;
/// A vehicle whose nose is raised by more than this sine is given room to slip back.
const MAY_ROLL_BACK: f32 = 0.25;
/// A cruising driver thinks half as often. He is between these speeds, hardly steers or brakes, and has free road.
const CRUISING_TICKS: u64 = 2 * THOUGHT_TICKS;
const CRUISING_SPEEDS: Range<f32> = 10.0..30.0;
const CRUISING_LOCK: f32 = 0.05;
const CRUISING_BRAKE: f32 = 0.1;
const CRUISING_ROAD_M: f32 = 200.0;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Driver>("driver");
}

#[derive(Component, Debug, Serialize, Deserialize)]
pub struct Driver {
    told: Intent,
    /// Whether the vehicle is damaged or overturned, which overrules all that he is told.
    is_disabled: bool,
    progress: f32,
    activity: Activity,
    /// On which tick of each few he thinks. It is not taken from an ID, which unseen things can shift.
    phase: u64,
    /// Whether he is to think on this tick, since it is his own or he has been told something new.
    is_prompted: bool,
    /// How far he expects to get before he must stand, as those behind can tell.
    free_road: f32,
    single_file: Option<SingleFile>,
    noticed: Noticed,
    recovery: Recovery,
}

impl Driver {
    pub fn new(progress: f32) -> Self {
        Self {
            told: Intent::Wait,
            is_disabled: false,
            progress,
            activity: Activity::Standing,
            phase: progress as u64 % CRUISING_TICKS,
            is_prompted: false,
            free_road: OPEN_ROAD_M,
            single_file: None,
            noticed: Noticed::default(),
            recovery: Recovery::default(),
        }
    }

    pub fn tell(&mut self, intent: Intent) {
        // One that has been left for good does not rejoin its column by being pushed.
        if (self.told, intent) != (Intent::Leave, Intent::Coast) {
            self.is_prompted |= intent != self.told;
            self.told = intent;
        }
    }

    /// Starts afresh on another course, knowing all that he knew.
    pub fn change_course(&mut self, progress: f32) {
        (self.progress, self.recovery) = (progress, Recovery::default());
        (self.activity, self.is_prompted) = (Activity::Standing, true);
        (self.free_road, self.single_file) = (OPEN_ROAD_M, None);
    }

    pub fn intent(&self) -> Intent {
        if self.is_disabled { Intent::Leave } else { self.told }
    }

    pub fn progress(&self) -> f32 {
        self.progress
    }

    pub fn activity(&self) -> Activity {
        self.activity
    }

    /// Whether he has stuck so often in one place that the column goes on without him.
    pub fn is_stranded(&self) -> bool {
        self.recovery.is_stranded()
    }

    /// The report that he has to hand over.
    pub fn dead_end(&self) -> Option<DeadEnd> {
        self.recovery.dead_end.filter(|_| self.recovery.is_following())
    }

    /// Hands over his report. He makes another each time that he tries again and fails.
    pub fn take_dead_end(&mut self) -> Option<DeadEnd> {
        self.recovery.dead_end.take()
    }

    /// Has him back some metres away from a dead end, and then report it again.
    pub fn retreat(&mut self, metres: f32, from: DeadEnd) {
        self.recovery.retreat(metres, from);
    }

    /// For a dead end with no way round. If he can, he pushes what closes it aside, or makes way for
    /// someone who will.
    pub fn clear_the_way(&mut self) {
        self.recovery.clear_the_way();
    }

    /// Whether [`Self::clear_the_way`] would come to anything.
    pub fn can_clear_the_way(&self) -> bool {
        self.recovery.has_offered()
    }

    /// Whether he is pushing something aside, or waits at the edge for someone to.
    pub fn is_clearing_the_way(&self) -> bool {
        self.shove().is_some() || self.recovery.is_making_way()
    }

    /// The seconds since the vehicle last moved.
    pub fn stood(&self) -> f32 {
        self.recovery.stood
    }

    pub(crate) fn shove(&self) -> Option<Shove> {
        self.recovery.shove()
    }

    pub(crate) fn role(&self) -> Role {
        match self.intent() {
            Intent::Leave => Role::Derelict,
            _ if self.recovery.is_making_way() => Role::MakingWay,
            _ => Role::InUse,
        }
    }

    /// Brings him up to date, and says whether he has anything to think about on this tick.
    pub(crate) fn wake<'a>(
        &mut self,
        now: Ticks,
        (motion, condition, controls): (&Motion, Condition, &Controls),
        course: impl FnOnce() -> Option<&'a Course>,
    ) -> Option<Waking> {
        self.is_disabled = condition != Condition::Sound || motion.is_overturned();
        let is_turn = |ticks: u64| now.0 % ticks == self.phase % ticks;
        let is_due = is_turn(CRUISING_TICKS)
            || (is_turn(THOUGHT_TICKS) && !self.is_cruising(motion, controls));
        if !is_due && !self.is_prompted {
            return None;
        }
        if self.is_prompted || motion.velocity != Vec3::ZERO {
            let near = self.progress - TRACKING_M..self.progress + TRACKING_M;
            self.progress = course()?.line().project_within(motion.position.xz(), near).along;
        }
        self.is_prompted = self.is_driving() || motion.forward_speed() >= CREEP_SPEED;
        if !self.is_driving() {
            self.recovery.interrupt();
            if self.activity != Activity::Parked {
                self.activity = Activity::Standing;
            }
        }
        Some(if self.is_prompted { Waking::Thinks } else { Waking::Parks })
    }

    fn is_cruising(&self, motion: &Motion, controls: &Controls) -> bool {
        matches!(
            self.activity,
            Activity::Driving | Activity::KeepingDistance(_) | Activity::WaitingForFollower(_)
        ) && matches!(self.intent(), Intent::Drive { .. })
            && (self.free_road > CRUISING_ROAD_M && self.single_file.is_none())
            && (controls.brake < CRUISING_BRAKE && controls.steer.abs() < CRUISING_LOCK)
            && CRUISING_SPEEDS.contains(&motion.velocity.length())
    }

    pub(crate) fn is_due(&self) -> bool {
        self.is_prompted
    }

    pub(crate) fn pressing(&self) -> f32 {
        self.recovery.pressing()
    }

    fn is_driving(&self) -> bool {
        matches!(self.intent(), Intent::Drive { .. } | Intent::Block { .. })
    }

    /// `None` once he has left his column.
    pub(crate) fn place<'a>(
        &self,
        (column, course): (StableId, &'a Course),
        motion: &Motion,
    ) -> Option<Place<'a>> {
        let can_go_on = self.intent() != Intent::Leave;
        // One that drops out is followed until it has stopped, and only then gone round.
        let has_made_way = self.recovery.is_making_way() && !self.recovery.is_backing();
        if self.is_stranded()
            || has_made_way
            || !(can_go_on || motion.velocity.xz().length() > CREEP_SPEED)
        {
            return None;
        }
        let is_in_trouble = !self.recovery.is_following()
            || matches!(
                self.activity,
                Activity::BlockedBy(_) | Activity::YieldingTo(_) | Activity::TurningRound
            );
        Some(Place {
            column,
            course,
            progress: self.progress,
            intent: self.intent(),
            activity: self.activity,
            stood: self.recovery.stood,
            free_road: self.free_road,
            single_file: self.single_file,
            needs_room: is_in_trouble
                || !can_go_on
                || motion.forward().y > MAY_ROLL_BACK
                || matches!(self.intent(), Intent::Coast | Intent::Halt),
            is_backing: self.recovery.is_backing(),
            is_manoeuvring: self.recovery.is_manoeuvring(),
            is_pushing: self.shove().is_some(),
            is_thwarted: self.recovery.is_thwarted(),
            is_cornered: self.recovery.is_cornered(),
        })
    }

    pub(crate) fn think(
        &mut self,
        cab: &Cab,
        me: &Seen,
        world: (&Traffic, Woods),
    ) -> (Controls, Option<News>) {
        self.is_prompted = false;
        if !self.is_driving() && cab.alignment() < 0.0 {
            return (Controls::PARKED, None);
        }
        let mut near = world.0.around(me);
        self.noticed.sift(&mut near, cab, world.1);
        let outlook = Outlook::new(cab, me, &near, world.0);
        (self.free_road, self.single_file) = (outlook.free_road, outlook.single_file);
        // Nobody is to follow him into a single lane until he has found his way through it.
        if self.single_file.is_some() && (self.recovery.is_thwarted() || self.recovery.is_backing())
        {
            self.free_road = 0.0;
        }
        if let Some(shove) = self.shove() {
            self.single_file =
                Some(SingleFile { from: cab.progress, to: shove.to + STRANDED_RUN_UP_M });
        }
        let (Intent::Drive { park_at } | Intent::Block { at: park_at }) = self.intent() else {
            return (follow_course(cab, self.intent(), &outlook, &near).controls, None);
        };
        let mut manoeuvre = None;
        let scene = Scene { cab, me, outlook: &outlook, near: &near, park_at, column: me.column() };
        let decision = match self.intent() {
            Intent::Block { .. } => self.recovery.swing_across(&scene, &mut manoeuvre),
            _ => self.recovery.think(&scene, &mut manoeuvre),
        };
        let before = std::mem::replace(&mut self.activity, decision.activity);
        let news = match (manoeuvre, before, self.activity) {
            (Some(manoeuvre), ..) => Some(News::Manoeuvred(manoeuvre)),
            (_, Activity::YieldingTo(_), _) => None,
            (.., Activity::YieldingTo(other)) => Some(News::Yielded(other)),
            _ => None,
        };
        (decision.controls, news)
    }
}

pub(crate) enum Waking {
    Thinks,
    /// He is to stand and does, so he need not look at the traffic.
    Parks,
}

/// What the journal is told of.
pub(crate) enum News {
    Manoeuvred(&'static str),
    Yielded(StableId),
}
