//! Gives each driver his turn to think.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Directory, Event, Label, Log, RegisterState, StableId, Think, Workers};
use dragnet_map::Woods;
use dragnet_physics::{
    Chassis, Condition, Controls, Ground, Motion, Placed, SceneryShapes, Wheels,
};
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::cab::{Cab, THOUGHT_TICKS};
use crate::following::follow_course;
use crate::footprint::Footprint;
use crate::narrows::SingleFile;
use crate::noticing::{Noticed, Visibility};
use crate::outlook::{OPEN_ROAD_M, Outlook};
use crate::pedals::CREEP_SPEED;
use crate::recovery::{Recovery, Scene};
use crate::traffic::{Place, Seen, Traffic};
use crate::{Activity, Course, DeadEnd, DrivingRules, InColumn, Intent, Pedestrians};

/// How far progress is looked for either side of where it was, so another leg is never mistaken for this one.
const TRACKING_M: f32 = 5.0;
/// A vehicle whose nose is raised by more than this sine is given room to slip back.
const MAY_ROLL_BACK: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.register_state::<Driver>("driver").init_resource::<Pedestrians>();
    app.add_systems(Think, drive);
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
    /// Whether he has been told something new since he last thought.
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
            phase: progress as u64 % THOUGHT_TICKS,
            is_prompted: false,
            free_road: OPEN_ROAD_M,
            single_file: None,
            noticed: Noticed::default(),
            recovery: Recovery::default(),
        }
    }

    pub fn tell(&mut self, intent: Intent) {
        self.is_prompted |= intent != self.told;
        self.told = intent;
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

    /// Whether he has a dead end to report.
    pub fn is_at_dead_end(&self) -> bool {
        self.recovery.dead_end.is_some() && self.recovery.is_following()
    }

    /// Hands over his report. He makes another each time that he tries again and fails.
    pub fn take_dead_end(&mut self) -> Option<DeadEnd> {
        self.recovery.dead_end.take()
    }

    /// Has him back some metres away from a dead end, and then report it again.
    pub fn retreat(&mut self, metres: f32, from: DeadEnd) {
        self.recovery.retreat(metres, from);
    }

    fn place<'a>(&self, column: StableId, course: &'a Course, can_go_on: bool) -> Place<'a> {
        let is_in_trouble = !self.recovery.is_following()
            || matches!(
                self.activity,
                Activity::BlockedBy(_) | Activity::YieldingTo(_) | Activity::TurningRound
            );
        Place {
            column,
            course,
            progress: self.progress,
            intent: if can_go_on { self.intent() } else { Intent::Leave },
            activity: self.activity,
            stood: self.recovery.stood,
            free_road: self.free_road,
            single_file: self.single_file,
            needs_room: is_in_trouble
                || !can_go_on
                || matches!(self.intent(), Intent::Coast | Intent::Halt),
            is_backing: self.recovery.is_backing(),
            is_manoeuvring: self.recovery.is_manoeuvring(),
            is_thwarted: self.recovery.is_thwarted(),
            is_cornered: self.recovery.is_cornered(),
        }
    }

    fn think(
        &mut self,
        cab: &Cab,
        me: &Seen,
        world: (&Traffic, Woods),
    ) -> (Controls, Option<News>) {
        let is_driving = matches!(self.intent(), Intent::Drive { .. } | Intent::Block { .. });
        if !is_driving {
            self.recovery.interrupt();
            if self.activity != Activity::Parked {
                self.activity = Activity::Standing;
            }
            if cab.speed() < CREEP_SPEED || cab.alignment() < 0.0 {
                return (Controls::PARKED, None);
            }
        }
        let mut near = world.0.around(me);
        self.noticed.sift(&mut near, cab, world.1);
        let outlook = Outlook::new(cab, me, &near, world.0);
        (self.free_road, self.single_file) = (outlook.free_road, outlook.single_file);
        let (Intent::Drive { park_at } | Intent::Block { at: park_at }) = self.intent() else {
            return (follow_course(cab, self.intent(), &outlook, &near).controls, None);
        };
        let mut manoeuvre = None;
        let scene = Scene { cab, outlook: &outlook, near: &near, park_at, column: me.column() };
        let decision = match self.intent() {
            Intent::Block { .. } => self.recovery.swing_across(&scene),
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

/// What the journal is told of.
enum News {
    Manoeuvred(&'static str),
    Yielded(StableId),
}

#[derive(SystemParam)]
struct Landscape<'w, 's> {
    rules: Res<'w, DrivingRules>,
    ground: Res<'w, Ground>,
    scenery: Res<'w, SceneryShapes>,
    visibility: Res<'w, Visibility>,
    pedestrians: Res<'w, Pedestrians>,
    obstacles: Query<'w, 's, (&'static StableId, &'static Placed)>,
}

type Visible<'a> = (&'a StableId, &'a Chassis, &'a Motion, &'a Condition, &'a Wheels);
type Driven<'a> = (&'a InColumn, &'a mut Driver);

fn drive(
    mut vehicles: Query<(Visible, Option<Driven>, &mut Controls)>,
    courses: Query<(&StableId, &Course)>,
    (labels, directory): (Query<&Label>, Res<Directory>),
    landscape: Landscape,
    workers: Res<Workers>,
    mut log: Log,
) {
    let (mut all, mut work) = (Vec::new(), Vec::new());
    let (rules, map, scenery) = (&*landscape.rules, &*landscape.ground.0, &*landscape.scenery);
    for ((&id, chassis, motion, &condition, wheels), driver, controls) in &mut vehicles {
        let (at, velocity) = (motion.position, motion.velocity.xz());
        let half = Vec2::new(chassis.spec.length, chassis.spec.width) / 2.0;
        let footprint = Footprint { centre: at.xz(), heading: motion.heading(), half };
        let curvature = wheels.steer() * chassis.max_curvature;
        let mut seen =
            Seen { id, at, footprint, velocity, curvature, is_person: false, place: None };
        if let Some((column, mut driver)) = driver
            && let Ok((&column, course)) = courses.get(column.0)
        {
            let is_due = log.now().0 % THOUGHT_TICKS == driver.phase || driver.is_prompted;
            if is_due {
                let near = driver.progress - TRACKING_M..driver.progress + TRACKING_M;
                driver.progress = course.line().project_within(at.xz(), near).along;
                driver.is_prompted = false;
            }
            driver.is_disabled = condition != Condition::Sound || motion.is_overturned();
            let can_go_on = driver.intent() != Intent::Leave && !driver.is_stranded();
            // One that drops out is followed until it has stopped, and only then gone round.
            if can_go_on || (velocity.length() > CREEP_SPEED && !driver.is_stranded()) {
                let mut place = driver.place(column, course, can_go_on);
                place.needs_room |= motion.forward().y > MAY_ROLL_BACK;
                seen.place = Some(place);
            }
            let (progress, pressing) = (driver.progress, driver.recovery.pressing());
            let cab =
                Cab { course, progress, chassis, motion, wheels, pressing, rules, map, scenery };
            work.extend(is_due.then_some((seen, cab, driver, controls, None)));
        }
        all.push(seen);
    }
    if work.is_empty() {
        return;
    }
    all.extend(landscape.pedestrians.0.iter().map(|person| person.seen()));
    let standing = landscape.obstacles.iter().filter(|found| found.1.is_standing);
    all.extend(standing.map(|(&id, placed)| Seen::obstacle(id, placed)));
    let (traffic, woods) = (Traffic::new(&all), landscape.visibility.0);
    workers.for_each(&mut work, |(me, cab, driver, controls, news)| {
        (**controls, *news) = driver.think(cab, me, (&traffic, woods));
    });
    let mut news: Vec<_> = work.into_iter().filter_map(|job| Some((job.0.id, job.4?))).collect();
    news.sort_by_key(|news| news.0);
    let label = |id| labels.get(directory.entity(id)?).ok();
    let name = |id| label(id).map(|label| label.0.clone()).unwrap_or_default();
    for (id, news) in news {
        log.record(match news {
            News::Manoeuvred(manoeuvre) => Event::VehicleManoeuvred { who: name(id), manoeuvre },
            News::Yielded(other) => Event::VehicleYielded { who: name(id), to: name(other) },
        });
    }
}
