//! Works out which point a position stands for.

use bevy_ecs::prelude::*;
use dragnet_core::{RandomStreams, Reason, Refusal, listed};
use dragnet_driving::{Course, Driver, InColumn};
use dragnet_map::{LonLat, Map};
use dragnet_mission::{Mission, Objectives};
use glam::{Vec2, Vec3, Vec3Swizzles};
use rand::RngExt;

use crate::lookup::{vehicle, whereabouts};
use crate::position::Position;
use crate::setup::Setup;

/// `Near` looks for ground from this far above its subject, so it stays on his side of a bridge's deck.
const HEADROOM_M: f32 = 3.0;
const MAX_DRAWS: usize = 1000;
/// `RandomOnRoute` leaves out this much ahead of the vehicle, where he could not stop for it.
const CLEAR_AHEAD_M: f32 = 60.0;

impl Position {
    /// Where it is, if that is known before the run. The error says what is wrong with it.
    #[doc(hidden)]
    pub fn fixed(&self, setup: &Setup) -> Result<Option<Vec2>, String> {
        let at = match *self {
            Self::Xz(x, z) => Vec2::new(x, z),
            Self::LonLat(lon, lat) => return on_earth(&setup.map, LonLat { lon, lat }).map(Some),
            Self::Place(ref name) => {
                setup.places.get(name).copied().or_else(|| setup.map.village(name)).ok_or_else(
                    || {
                        let villages = setup.map.labels().iter().map(|label| &label.name);
                        format!(
                            "unknown place {name:?}; allowed: {}",
                            listed(setup.places.keys().chain(villages))
                        )
                    },
                )?
            }
            Self::Objective(ref name) => {
                let placed =
                    setup.mission().objectives.into_iter().filter(|it| !it.sites.is_empty());
                let known: Vec<String> = placed.map(|objective| objective.name).collect();
                let unknown = || format!("unknown objective {name:?}; allowed: {}", listed(&known));
                return known.contains(name).then_some(None).ok_or_else(unknown);
            }
            Self::Near { .. }
            | Self::RandomRoad
            | Self::RandomRoadBeyond(_)
            | Self::RandomOnRoute(_) => return Ok(None),
        };
        on_map(&setup.map, at).map(Some)
    }

    /// The point of the ground that it stands for now.
    pub(crate) fn resolve(&self, world: &mut World) -> Result<Vec3, Refusal> {
        let setup = world.resource::<Setup>();
        let map = setup.map.clone();
        if let Some(at) = self.fixed(setup).map_err(|fault| Reason::Invalid.because(fault))? {
            return Ok(map.on_top(at));
        }
        let (who, ahead, right) = match self {
            Self::Near { who, ahead, right } => (who, ahead, right),
            Self::RandomOnRoute(who) => return random_on_route(world, &map, who),
            Self::Objective(name) => return Ok(map.on_top(site_of(world, name))),
            _ => return random_road(world, &map),
        };
        let (from, heading) = whereabouts(world, who)?;
        let at = on_map(&map, from.xz() + heading * *ahead + heading.perp() * *right);
        let at = at.map_err(|fault| Reason::Invalid.because(fault))?;
        let above = Vec3::new(at.x, from.y.max(map.terrain().height(at)) + HEADROOM_M, at.y);
        Ok(map.ground_below(above))
    }
}

/// Both ends of a journey. Ends that are too near are drawn again, so every pair is as likely as any other.
pub(crate) fn resolve_ends(
    world: &mut World,
    from: &Position,
    to: Option<&Position>,
) -> Result<(Vec2, Option<Vec2>), Refusal> {
    let least = if let Some(&Position::RandomRoadBeyond(metres)) = to { metres } else { 0.0 };
    for _ in 0..MAX_DRAWS {
        let from = from.resolve(world)?.xz();
        let to = to.map(|to| to.resolve(world)).transpose()?.map(Vec3Swizzles::xz);
        if to.is_none_or(|to| to.distance(from) >= least) {
            return Ok((from, to));
        }
    }
    Err(Reason::NoRoad.because(format!(
        "in {MAX_DRAWS} draws, no point of the main road network was {least} m from the start"
    )))
}

fn site_of(world: &World, name: &str) -> Vec2 {
    let mut all =
        world.resource::<Mission>().objectives.iter().zip(&world.resource::<Objectives>().0);
    let site =
        all.find(|it| it.0.name == name).and_then(|(it, progress)| progress.sites(it).first());
    site.map_or(Vec2::ZERO, |site| site.at)
}

fn on_map(map: &Map, at: Vec2) -> Result<Vec2, String> {
    let half = map.size() / 2.0;
    map.contains(at).then_some(at).ok_or_else(|| {
        format!(
            "({}, {}) is off the map; allowed: x from -{2} to {2}, z from -{3} to {3}",
            at.x, at.y, half.x, half.y
        )
    })
}

fn on_earth(map: &Map, place: LonLat) -> Result<Vec2, String> {
    let (georef, [south_west, north_east]) = map
        .georef()
        .zip(map.corners())
        .ok_or("this map has no place on Earth, so use Xz or Place, or an imported map")?;
    let hint = match place.is_on_earth() {
        true if map.contains(georef.to_xz(place)) => return Ok(georef.to_xz(place)),
        true if map.contains(georef.to_xz(LonLat { lon: place.lat, lat: place.lon })) => {
            " (longitude comes first)"
        }
        false if (place.lon + place.lat).is_finite() => {
            " (these look like projected coordinates, not degrees)"
        }
        _ => "",
    };
    Err(format!(
        "({}, {}) is off the map{hint}; allowed: longitude {:.4} to {:.4}, latitude {:.4} to {:.4}",
        place.lon, place.lat, south_west.lon, north_east.lon, south_west.lat, north_east.lat
    ))
}

/// Every metre of the main network is as likely as any other.
fn random_road(world: &mut World, map: &Map) -> Result<Vec3, Refusal> {
    let lines: Vec<_> =
        map.network().main_links().iter().map(|&link| map.network().line(link)).collect();
    let share: f32 = world.resource_mut::<RandomStreams>().stream("random_road").random();
    let mut along = share * lines.iter().map(|line| line.length()).sum::<f32>();
    for (index, line) in lines.iter().enumerate() {
        if along <= line.length() || index + 1 == lines.len() {
            return Ok(map.on_top(line.point_at(along.min(line.length()))));
        }
        along -= line.length();
    }
    Err(Reason::NoRoad.because("RandomRoad needs a public road, and this map has none"))
}

fn random_on_route(world: &mut World, map: &Map, who: &str) -> Result<Vec3, Refusal> {
    let vehicle = vehicle(world, who)?;
    let shares: [f32; 2] = world.resource_mut::<RandomStreams>().stream("random_on_route").random();
    let course = world.get::<InColumn>(vehicle).and_then(|column| world.get::<Course>(column.0));
    let (course, driver) = (course.zip(world.get::<Driver>(vehicle)))
        .ok_or_else(|| Reason::Unable.because(format!("{who} has no route")))?;
    let end = course.line().length();
    let start = (driver.progress() + CLEAR_AHEAD_M).min(end);
    let at = course.across_carriageway(start + (end - start) * shares[0], shares[1]);
    Ok(map.ground_below(at + Vec3::Y))
}
