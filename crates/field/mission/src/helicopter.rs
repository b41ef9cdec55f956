//! The helicopter: it flies in, lands as its objective opens, and leaves the way that it came.
//! Where it is follows from the time alone, so its entity is no state.

use bevy_app::App;
use bevy_ecs::prelude::*;
use dragnet_core::{Clock, FieldSystems, Restored, Sense, Ticks};
use dragnet_forces::Aircraft;
use dragnet_map::{Line, Map};
use dragnet_perception::is_glance_tick;
use dragnet_physics::Ground;
use glam::{Vec2, Vec3};

use crate::mission::{Mission, Objective};
use crate::progress::{Objectives, Progress};
use crate::round::{Round, RoundSystems};
use crate::rules::RoundRules;

/// The name of the first, and the model of all.
pub const HELICOPTER: &str = "helicopter";
/// Far above any ID that an entity gets, and still exact in JSON.
const FIRST_ID: u64 = 1 << 48;
/// It goes straight up or down for this long, to or from this height.
const HOVER_S: f32 = 10.0;
const HOVER_M: f32 = 30.0;
const ACCELERATION: f32 = 2.5;
/// It climbs this much further for each metre from the site, up to a height over the ground.
const CLIMB: f32 = 0.15;
const CRUISE_HEIGHT_M: f32 = 90.0;
/// It follows the mean of the ground within this, so that it does not trace each gully.
const SMOOTHING_M: f32 = 200.0;
/// It stays this long after it has no more reason to.
const DOORS: Ticks = Ticks(120);

pub(super) fn plugin(app: &mut App) {
    let is_due = is_glance_tick.or_else(any_with_component::<Extraction>);
    let systems = fly.run_if(is_due);
    app.add_systems(Sense, systems.after(RoundSystems::Judge).in_set(FieldSystems::Round));
    app.add_observer(|_: On<Restored>, mut commands: Commands| commands.run_system_cached(fly));
}

/// On the aircraft of an objective.
#[derive(Component)]
struct Extraction;

fn fly(
    mut flying: Query<(Entity, &mut Aircraft), With<Extraction>>,
    (mission, objectives, round): (Res<Mission>, Res<Objectives>, Res<Round>),
    (ground, rules, clock): (Res<Ground>, Res<RoundRules>, Res<Clock>),
    mut commands: Commands,
) {
    let mut due = over_the_map((&mission, &objectives, &round), (&ground.0, &rules), clock.now());
    for (entity, mut aircraft) in &mut flying {
        match due.iter().position(|it| it.id == aircraft.id) {
            Some(index) => *aircraft = due.swap_remove(index),
            None => commands.entity(entity).despawn(),
        }
    }
    due.into_iter().for_each(|aircraft| _ = commands.spawn((aircraft, Extraction)));
}

fn over_the_map(
    (mission, objectives, round): (&Mission, &Objectives, &Round),
    (map, rules): (&Map, &RoundRules),
    now: Ticks,
) -> Vec<Aircraft> {
    let flights = objectives.of(mission).enumerate().filter(|(_, it)| it.0.helicopter.is_some());
    let fly =
        |(number, (index, (objective, progress))): (usize, (usize, (&Objective, &Progress)))| {
            let lands = progress.opens.filter(|_| rules.helicopter_speed > 0.0)?;
            let called_off = progress.closed().or(round.outcome().and(round.ends));
            let leaves = called_off.map(|time| time.max(lands) + DOORS).filter(|&time| time < now);
            let (seconds, state) = match leaves {
                Some(time) => ((now - time).seconds(), "leaving"),
                None => ((lands - now).seconds(), if now < lands { "flying in" } else { "landed" }),
            };
            let way =
                way_out(map, progress.sites(objective).first()?.at, objective.helicopter.as_ref()?);
            let (along, speed) = flown(seconds as f32, rules.helicopter_speed);
            (along <= way.length()).then(|| Aircraft {
                id: FIRST_ID + index as u64,
                model: HELICOPTER.to_owned(),
                is_running: true,
                name: if number == 0 {
                    HELICOPTER.to_owned()
                } else {
                    format!("{HELICOPTER}{}", number + 1)
                },
                at: position(map, &way, along, seconds as f32),
                heading: heading(&way, along, leaves.map(|_| seconds as f32)),
                speed,
                odometer: way.length() + if leaves.is_some() { along } else { -along },
                state: state.to_owned(),
            })
        };
    flights.enumerate().filter_map(fly).collect()
}

/// From the site back along its path. With no path, that is straight to the nearest edge of the map.
fn way_out(map: &Map, site: Vec2, path: &[Vec2]) -> Line {
    let mut points: Vec<Vec2> = [site].into_iter().chain(path.iter().rev().copied()).collect();
    points.dedup();
    if points.len() == 1 {
        let (half, room) = (map.size() / 2.0, map.size() / 2.0 - site.abs());
        // A site on the edge itself still needs a way of some length.
        let edge = (half + 1.0).copysign(site);
        points.push(if room.x < room.y { site.with_x(edge.x) } else { site.with_y(edge.y) });
    }
    Line::new(points)
}

/// How far from the site it is, and how fast it goes, so many seconds from being on the ground.
fn flown(seconds: f32, top_speed: f32) -> (f32, f32) {
    let level = (seconds - HOVER_S).max(0.0);
    let speed = (ACCELERATION * level).min(top_speed);
    (speed * (level - speed / ACCELERATION / 2.0), speed)
}

fn position(map: &Map, way: &Line, along: f32, seconds: f32) -> Vec3 {
    let ground = |along: f32| {
        let at = way.point_at(along.clamp(0.0, way.length()));
        map.on_top(at).y.max(map.terrain().water_level(at).unwrap_or(f32::MIN))
    };
    let reach = along.min(SMOOTHING_M);
    let mean =
        (-4..=4_i8).map(|step| ground(along + reach * f32::from(step) / 4.0)).sum::<f32>() / 9.0;
    let share = (seconds / HOVER_S).min(1.0);
    let hover = HOVER_M * share * share * (3.0 - 2.0 * share);
    let height = (mean + (hover + CLIMB * along).min(CRUISE_HEIGHT_M)).max(ground(along) + hover);
    let at = way.point_at(along);
    Vec3::new(at.x, height, at.y)
}

/// It turns round as it rises to leave.
fn heading(way: &Line, along: f32, leaving_for: Option<f32>) -> Vec2 {
    let turned = leaving_for.map_or(0.0, |seconds| (seconds / HOVER_S).min(1.0));
    Vec2::from_angle(std::f32::consts::PI * turned).rotate(-way.heading_at(along))
}
