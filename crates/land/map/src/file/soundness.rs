//! The checks on what a map file holds.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::map::MapData;
use crate::{
    Barrier, Footway, MAX_BARRIER_HEIGHT_M, MAX_BARRIER_KM, MAX_GATE_WIDTH_M, MAX_GATES,
    MAX_PATH_KM, Ribbon, Scenery,
};

const MAX_STATION_GAP_M: f32 = 30.0;
/// Far over what is ever built. It bounds the work of finding a tunnel's walls.
const MAX_TUNNEL_BANK: f32 = 10.0;

impl MapData {
    /// Checks all that the rest of the crate takes on trust.
    pub(super) fn first_fault(&self) -> Option<&'static str> {
        let checks = [
            (self.ribbons.iter().all(|ribbon| self.is_sound(ribbon)), "a road's shape is wrong"),
            (self.links_are_sound(), "the road network is wrong"),
            (self.scenery_is_sound(), "some scenery is off the map or of no size"),
            (
                self.barriers_are_sound(),
                "a barrier or a gate is off the map, of no size, or past the limit",
            ),
            (
                self.footways_are_sound(),
                "a path or a compound is off the map, of no size, or past the limit",
            ),
            (self.places.values().all(|&at| self.is_near(at)), "a place is off the map"),
            (self.labels.iter().all(|label| self.is_near(label.at)), "a village is off the map"),
        ];
        checks.into_iter().find(|(sound, _)| !sound).map(|(_, fault)| fault)
    }

    /// Shoulders, flares and eaves may overhang the edge a little.
    fn is_near(&self, point: Vec2) -> bool {
        point.abs().cmple(self.terrain.size() / 2.0 + 100.0).all()
    }

    fn is_sound(&self, Ribbon { stations }: &Ribbon) -> bool {
        stations.len() >= 2
            && stations.windows(2).all(|s| s[0].at.xz().distance(s[1].at.xz()) <= MAX_STATION_GAP_M)
            && stations.iter().all(|station| {
                self.is_near(station.at.xz())
                    && station.at.y.abs() + station.bank.abs() < 1e5
                    && (!station.tunnel || station.bank.abs() < MAX_TUNNEL_BANK)
                    && station.right.is_normalized()
                    && is_size(station.width, 50.0)
            })
    }

    fn links_are_sound(&self) -> bool {
        let (links, roads) = (&self.links.links, &self.links.roads);
        let each_link = links.iter().all(|link| {
            let stations = self.ribbons.get(link.ribbon).map_or(0, |ribbon| ribbon.stations.len());
            link.points.len() >= 2
                && link.points.is_sorted_by(|a, b| a < b)
                && link.points.iter().all(|&point| point < stations)
                && link.nodes.iter().all(|&node| node < links.len() * 2)
                && is_size(link.width, 50.0)
        });
        let mut covered = 0;
        let each_road = roads.iter().all(|road| {
            std::mem::replace(&mut covered, road.end) == road.start
                && links.get(road.clone()).is_some_and(|run| {
                    let follows = |pair: &[crate::Link]| {
                        pair[0].ribbon == pair[1].ribbon
                            && pair[0].points.last() == pair[1].points.first()
                    };
                    !run.is_empty() && run.windows(2).all(follows)
                })
        });
        each_link && each_road && covered == links.len()
    }

    fn barriers_are_sound(&self) -> bool {
        let Scenery { barriers, gates, .. } = &self.scenery;
        let is_sound = |it: &Barrier| {
            it.along.len() >= 2
                && it.along.iter().all(|&at| self.is_near(at))
                && is_size(it.height, MAX_BARRIER_HEIGHT_M)
        };
        barriers.iter().all(is_sound)
            && barriers.iter().map(Barrier::length).sum::<f32>() <= MAX_BARRIER_KM * 1000.0
            && gates.len() <= MAX_GATES
            && gates.iter().all(|it| self.is_near(it.at) && is_size(it.width, MAX_GATE_WIDTH_M))
    }

    fn footways_are_sound(&self) -> bool {
        let Scenery { footways, compounds, .. } = &self.scenery;
        let is_near = |at: &Vec3| self.is_near(at.xz()) && at.y.abs() < 1e5;
        footways.iter().all(|it| {
            it.along.len() >= 2 && it.along.iter().all(is_near) && is_size(it.width, 50.0)
        }) && footways.iter().map(Footway::length).sum::<f32>() <= MAX_PATH_KM * 1000.0
            && compounds
                .iter()
                .all(|it| self.is_near(it.centre) && is_near(&it.lamp) && is_near(&it.tower))
    }

    fn scenery_is_sound(&self) -> bool {
        let scenery = &self.scenery;
        let stands = |at: Vec2, height: f32| self.is_near(at) && is_size(height, 1000.0);
        scenery.buildings.iter().all(|building| {
            stands(building.centre, building.height)
                && building.axis.is_normalized()
                && building.half_size.to_array().iter().all(|&half| is_size(half, 1000.0))
        }) && scenery.trees.iter().all(|t| stands(t.at, t.height) && is_size(t.crown_radius, 50.0))
            && scenery.power_lines.iter().all(|l| l.poles.iter().all(|&at| stands(at, l.height)))
            && scenery.masts.iter().all(|mast| stands(mast.at, mast.height))
    }
}

fn is_size(value: f32, most: f32) -> bool {
    value > 0.0 && value <= most
}
