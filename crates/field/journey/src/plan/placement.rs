//! Finds the nearest road on which a unit can be created, parked.

use bevy_ecs::prelude::*;
use dragnet_core::{Reason, Refusal};
use dragnet_driving::Course;
use dragnet_forces::{Forces, Formation};
use dragnet_map::{Direction, MAX_SIDE_M, Map, RoadSpot, Travel};
use dragnet_physics::Ground;
use glam::{Vec2, Vec3};

use super::standing::path_through;
use super::survey::Survey;
use crate::land::Land;
use crate::layout::{Start, lay_course, spot};
use crate::rules::StartRules;

const STEP_M: f32 = 8.0;
/// The most spots that are tried, nearest first.
const MAX_TRIES: usize = 1_500;
/// Spots are listed a ring at a time, since one of the first few will nearly always do.
const RINGS_M: [f32; 6] = [-1.0, 50.0, 400.0, 1_600.0, 6_400.0, 4.0 * MAX_SIDE_M];
/// Between the spaces of two vehicles.
const GAP_M: f32 = 2.5;
/// The road that is wanted behind the last vehicle's middle, and ahead of the first's.
const END_M: f32 = 10.0;

/// The starts, from the lead back, and a course that they are on. Without a heading they face the lawful way.
pub fn place_on_road(
    world: &World,
    formation: &Formation,
    (point, heading): (Vec2, Option<Vec2>),
) -> Result<(Vec<Start>, Course), Refusal> {
    let (map, rules) = (&*world.resource::<Ground>().0, world.resource::<StartRules>());
    let spaces: Vec<f32> =
        formation.lengths.iter().map(|&it| rules.for_length(it).length).collect();
    let mut offsets = vec![0.0];
    for pair in spaces.windows(2) {
        offsets.push(offsets[offsets.len() - 1] + pair[0].midpoint(pair[1]) + GAP_M);
    }
    let kinds = formation.slots.iter().map(|slot| &world.catalog().vehicles[&slot.vehicle]);
    let width = kinds.map(|kind| kind.chassis.width).fold(0.0, f32::max);
    let (survey, mut first_fault) = (Survey::of(world, &formation.lengths), None);
    for on in nearest_spots(map, point, heading) {
        let behind = offsets[offsets.len() - 1] + END_M;
        let (path, lacking) = path_through(map, on, (behind, END_M));
        if lacking > 0.1 || path.iter().any(|point| point.width < width) {
            continue;
        }
        let course = lay_course(Land::of(world), &path);
        let start = |offset: &f32| {
            let progress = course.progress_at(behind) - offset;
            let at = map.ground_below(course.point_at(progress) + Vec3::Y);
            Start { at, heading: course.line().heading_at(progress), progress }
        };
        let starts: Vec<Start> = offsets.iter().map(start).collect();
        match survey.check_all(&starts) {
            Ok(()) => return Ok((starts, course)),
            Err(fault) => _ = first_fault.get_or_insert(fault),
        }
    }
    let (name, near) = (&formation.name, spot(point));
    Err(match first_fault {
        Some(fault) => fault.reason.because(format!(
            "no road near {near} has room for {name:?}; on the nearest, {}",
            fault.detail
        )),
        None => Reason::NoRoad.because(format!(
            "no road near {near} is {width} m wide for the {:.0} m that {name:?} needs",
            offsets[offsets.len() - 1] + 2.0 * END_M
        )),
    })
}

fn nearest_spots(map: &Map, point: Vec2, heading: Option<Vec2>) -> impl Iterator<Item = RoadSpot> {
    let network = map.network();
    let ring = move |radii: &[f32]| {
        let mut stops = Vec::new();
        for (link, nearest) in network.links_near(point, radii[1] + STEP_M) {
            let line = network.line(link);
            let alongs = line.steps(STEP_M).chain([nearest.along]);
            stops.extend(alongs.map(|along| (line.point_at(along).distance(point), link, along)));
        }
        stops.retain(|stop| radii[0] < stop.0 && stop.0 <= radii[1]);
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        stops
    };
    let facing = move |(_, link, along): (f32, usize, f32)| {
        let line = network.line(link);
        let direction = match heading {
            Some(heading) if line.heading_at(along).dot(heading) < 0.0 => Direction::Backward,
            Some(_) => Direction::Forward,
            None => network.links()[link].one_way.unwrap_or(Direction::Forward),
        };
        RoadSpot { travel: Travel { link, direction }, along: direction.measure(along, line) }
    };
    RINGS_M.windows(2).flat_map(ring).take(MAX_TRIES).map(facing)
}
