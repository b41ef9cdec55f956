//! Gives each driver his turn to think, with a picture of the traffic.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Clock, Directory, GameEvent, Label, Log, StableId, Think, Workers};
use dragnet_physics::{
    Chassis, Condition, Controls, Ground, Motion, Placed, SceneryShapes, Wheels,
};
use glam::{Vec2, Vec3Swizzles};

use crate::cab::{Cab, Readings};
use crate::driver::{News, Waking};
use crate::footprint::Footprint;
use crate::noticing::Visibility;
use crate::pushing::{PUSHED_BRAKE, Shove};
use crate::traffic::{Role, Seen, Traffic, Vehicle};
use crate::{Course, Driver, DrivingRules, InColumn, Pedestrians};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pedestrians>().add_systems(Think, wake_drivers.pipe(drive));
}

/// Says how many have to think, and what is being pushed.
fn wake_drivers(
    mut drivers: Query<(&mut Driver, &InColumn, &Motion, &Condition, &mut Controls)>,
    courses: Query<&Course>,
    clock: Res<Clock>,
) -> (usize, Vec<Shove>) {
    let (mut thinkers, mut shoves) = (0, Vec::new());
    for (mut driver, column, motion, &condition, mut controls) in &mut drivers {
        match driver
            .wake(clock.now(), (motion, condition, &controls), || courses.get(column.0).ok())
        {
            Some(Waking::Thinks) => thinkers += 1,
            Some(Waking::Parks) => *controls = Controls::PARKED,
            None => {}
        }
        shoves.extend(driver.shove());
    }
    // If two push one vehicle, the order of a query must not decide how it is steered.
    shoves.sort_by(|a, b| a.steer.total_cmp(&b.steer));
    (thinkers, shoves)
}

/// Eases a derelict's brake and turns its wheels while it is pushed, and parks it again afterwards.
fn tend_derelict(controls: &mut Mut<Controls>, shove: Option<&Shove>) {
    match shove {
        Some(it) => **controls = Controls { throttle: 0.0, brake: PUSHED_BRAKE, steer: it.steer },
        None if controls.brake == PUSHED_BRAKE => **controls = Controls::PARKED,
        None => {}
    }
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

type Visible<'a> = (&'a StableId, &'a Chassis, &'a Motion, &'a Wheels);
type Driven<'a> = (&'a InColumn, &'a mut Driver);

fn drive(
    In((thinkers, shoves)): In<(usize, Vec<Shove>)>,
    mut vehicles: Query<(Visible, Option<Driven>, &mut Controls)>,
    courses: Query<(&StableId, &Course)>,
    (labels, directory): (Query<&Label>, Res<Directory>),
    landscape: Landscape,
    workers: Res<Workers>,
    mut log: Log,
) {
    if thinkers == 0 && shoves.is_empty() {
        return;
    }
    let mut all = Vec::with_capacity(vehicles.iter().len() + landscape.pedestrians.0.len());
    let mut work = Vec::with_capacity(thinkers);
    let (rules, map, scenery) = (&*landscape.rules, &*landscape.ground.0, &*landscape.scenery);
    for ((&id, chassis, motion, wheels), driver, mut controls) in &mut vehicles {
        let (at, velocity, steer) = (motion.position, motion.velocity.xz(), wheels.steer());
        let half = Vec2::new(chassis.spec.length, chassis.spec.width) / 2.0;
        let footprint = Footprint { centre: at.xz(), heading: motion.heading(), half };
        let role = driver.as_ref().map_or(Role::Derelict, |it| it.1.role());
        let shove = shoves.iter().find(|it| it.target == id && role == Role::Derelict);
        if role == Role::Derelict {
            tend_derelict(&mut controls, shove);
        }
        let (mut place, vehicle) = (None, Some(Vehicle { chassis, motion, role }));
        if let Some((column, driver)) = driver.filter(|_| shove.is_none())
            && let Ok((&column, course)) = courses.get(column.0)
        {
            place = driver.place((column, course), motion);
            if driver.is_due() {
                let cab = Cab {
                    course,
                    progress: driver.progress(),
                    chassis,
                    motion,
                    wheels,
                    steer,
                    readings: Readings::default(),
                    pressing: driver.pressing(),
                    rules,
                    map,
                    scenery,
                };
                work.push((all.len(), cab, driver, controls, None));
            }
        }
        let curvature = steer * chassis.max_curvature;
        all.push(Seen { id, at, footprint, velocity, curvature, is_person: false, place, vehicle });
    }
    all.extend(landscape.pedestrians.0.iter().map(|person| person.seen()));
    let standing = landscape.obstacles.iter().filter(|found| found.1.is_standing);
    all.extend(standing.map(|(&id, placed)| Seen::obstacle(id, placed)));
    let (traffic, woods) = (Traffic::new(&all), landscape.visibility.0);
    workers.for_each(&mut work, |(me, cab, driver, controls, news)| {
        (**controls, *news) = driver.think(&cab.measured(), &all[*me], (&traffic, woods));
    });
    let news = work.into_iter().filter_map(|(me, .., news)| Some((all[me].id, news?)));
    let mut news: Vec<_> = news.collect();
    news.sort_by_key(|news| news.0);
    let label = |id| labels.get(directory.entity(id)?).ok();
    let name = |id| label(id).map(|label| label.0.clone()).unwrap_or_default();
    for (id, news) in news {
        log.record(match news {
            News::Manoeuvred(manoeuvre) => {
                GameEvent::VehicleManoeuvred { who: name(id), manoeuvre: manoeuvre.into() }
            }
            News::Yielded(other) => GameEvent::VehicleYielded { who: name(id), to: name(other) },
        });
    }
}
