//! Turns a version 1 map into today's types. A new field of theirs gets its value for old maps here.

use super::v1;
use crate::map::MapData;
use crate::network::Links;
use crate::terrain::PackedTerrain;
use crate::{
    Building, Cover, Direction, Georef, Link, LonLat, Mast, PowerLine, Ribbon, RoadClass, Scenery,
    Station, Tree,
};

pub(super) fn convert(old: v1::Map) -> Result<MapData, &'static str> {
    let v1::Terrain { vertices, rises, cover: covers } = old.terrain;
    let terrain = PackedTerrain { vertices: vertices.into(), rises, cover: all(covers, cover) };
    let scenery = Scenery {
        buildings: all(old.buildings, |it| Building {
            centre: it.centre.into(),
            axis: it.axis.into(),
            half_size: it.half_size.into(),
            height: it.height,
        }),
        trees: all(old.trees, |it| Tree {
            at: it.at.into(),
            height: it.height,
            crown_radius: it.crown_radius,
        }),
        power_lines: all(old.power_lines, |it| PowerLine {
            poles: all(it.poles, Into::into),
            height: it.height,
        }),
        masts: all(old.masts, |it| Mast { at: it.at.into(), height: it.height }),
        ..Scenery::default()
    };
    Ok(MapData {
        credit: old.credit,
        georef: old.georef.map(|it| Georef {
            centre: LonLat { lon: it.lon, lat: it.lat },
            metres_per_lon: it.metres_per_lon,
            metres_per_lat: it.metres_per_lat,
        }),
        terrain: terrain.try_into()?,
        ribbons: all(old.ribbons, |stations| Ribbon { stations: all(stations, station) }),
        links: Links {
            links: all(old.links, link),
            roads: all(old.roads, |it| it.0..it.1),
            ..Links::default()
        },
        scenery,
        places: old.places.into_iter().map(|(name, at)| (name, at.into())).collect(),
        labels: Vec::new(),
    })
}

fn all<Old, New>(old: Vec<Old>, convert: fn(Old) -> New) -> Vec<New> {
    old.into_iter().map(convert).collect()
}

fn cover(old: v1::Cover) -> Cover {
    match old {
        v1::Cover::Open => Cover::Open,
        v1::Cover::Wood => Cover::Wood,
        v1::Cover::Water => Cover::Water,
        v1::Cover::Field => Cover::Field,
    }
}

fn station(v1::Station { at, right, bank, width, bridge }: v1::Station) -> Station {
    Station { at: at.into(), right: right.into(), bank, width, bridge, tunnel: false }
}

fn link(v1::Link { ribbon, points, nodes, class, width, one_way, bridge }: v1::Link) -> Link {
    let class = match class {
        v1::RoadClass::Motorway => RoadClass::Motorway,
        v1::RoadClass::Primary => RoadClass::Primary,
        v1::RoadClass::Secondary => RoadClass::Secondary,
        v1::RoadClass::Tertiary => RoadClass::Tertiary,
        v1::RoadClass::Minor => RoadClass::Minor,
        v1::RoadClass::Residential => RoadClass::Residential,
        v1::RoadClass::Service => RoadClass::Service,
        v1::RoadClass::Track => RoadClass::Track,
    };
    let one_way = one_way.map(|direction| match direction {
        v1::Direction::Forward => Direction::Forward,
        v1::Direction::Backward => Direction::Backward,
    });
    Link { ribbon, points, nodes, class, width, one_way, bridge, tunnel: false, closure: None }
}
