//! A finished map and the questions that it answers.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;

use crate::network::Links;
use crate::pavement::Pavement;
use crate::solids::Standing;
use crate::{
    Foothold, Footways, Georef, LonLat, Network, Ribbon, Scenery, Surface, Terrain, Tunnels,
};

/// How far the edge of a tunnel's floor may lie below its middle.
const TUNNEL_BANK_M: f32 = 1.5;

/// What a map file holds. Everything else about a map is worked out from it.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct MapData {
    pub credit: String,
    pub georef: Option<Georef>,
    pub terrain: Terrain,
    pub ribbons: Vec<Ribbon>,
    pub links: Links,
    pub scenery: Scenery,
    pub places: BTreeMap<String, Vec2>,
    #[serde(skip)]
    pub labels: Vec<Label>,
}

impl MapData {
    /// Ground and roads alone.
    pub fn bare(terrain: Terrain, ribbons: Vec<Ribbon>, links: Links) -> Self {
        let (credit, georef, scenery, places, labels) = Default::default();
        Self { credit, georef, terrain, ribbons, links, scenery, places, labels }
    }
}

/// The name of a town or village.
#[derive(Clone, Debug)]
pub struct Label {
    pub name: String,
    pub at: Vec2,
}

/// Terrain, roads, scenery and named places. It never changes once built.
#[derive(Debug)]
pub struct Map {
    pub(crate) data: MapData,
    pavement: Pavement,
    tunnels: Tunnels,
    network: Network,
    footways: Footways,
    /// Made when first asked for, since the maps that roads are tested on need none.
    standing: OnceLock<Standing>,
    pub(crate) bytes: OnceLock<Vec<u8>>,
}

impl Map {
    pub(crate) fn new(data: MapData) -> Self {
        let (pavement, network) = rayon::join(
            || Pavement::new(&data.ribbons, &data.terrain),
            || Network::new(&data.links, &data.ribbons),
        );
        Self {
            tunnels: Tunnels::new(&data.ribbons, &data.terrain, &pavement),
            pavement,
            network,
            footways: Footways::new(&data.scenery.footways),
            standing: OnceLock::new(),
            data,
            bytes: OnceLock::new(),
        }
    }

    /// The same ground and roads, with other things standing on them.
    pub(crate) fn with_scenery(self, scenery: Scenery) -> Self {
        let (footways, data) = (Footways::new(&scenery.footways), MapData { scenery, ..self.data });
        Self { data, footways, standing: OnceLock::new(), bytes: OnceLock::new(), ..self }
    }

    /// Width and depth.
    pub fn size(&self) -> Vec2 {
        self.data.terrain.size()
    }

    pub fn contains(&self, point: Vec2) -> bool {
        point.abs().cmple(self.size() / 2.0).all()
    }

    /// Whom the map's data is owed to; empty for a generated map.
    pub fn credit(&self) -> &str {
        &self.data.credit
    }

    pub fn georef(&self) -> Option<&Georef> {
        self.data.georef.as_ref()
    }

    /// The south-west and north-east corners, if it has a place on Earth.
    pub fn corners(&self) -> Option<[LonLat; 2]> {
        let georef = self.georef()?;
        Some([-0.5, 0.5].map(|side| georef.to_lon_lat(self.size() * Vec2::new(side, -side))))
    }

    pub fn terrain(&self) -> &Terrain {
        &self.data.terrain
    }

    pub fn ribbons(&self) -> &[Ribbon] {
        &self.data.ribbons
    }

    /// The corners of each piece of pavement, to be joined by [`Ribbon::TRIANGLES`].
    pub fn pavement(&self) -> &[[Vec3; 8]] {
        self.pavement.segments()
    }

    /// The pieces that may touch a box, some of them more than once.
    pub(crate) fn pavement_within(&self, min: Vec2, max: Vec2) -> impl Iterator<Item = &[Vec3; 8]> {
        self.pavement.within(min, max)
    }

    pub fn tunnels(&self) -> &Tunnels {
        &self.tunnels
    }

    pub fn footways(&self) -> &Footways {
        &self.footways
    }

    pub(crate) fn standing(&self) -> &Standing {
        self.standing.get_or_init(|| Standing::new(self.scenery(), self.terrain(), self.ribbons()))
    }

    pub fn labels(&self) -> &[Label] {
        &self.data.labels
    }

    /// The first town or village of that name.
    pub fn village(&self, name: &str) -> Option<Vec2> {
        self.labels().iter().find(|label| label.name == name).map(|label| label.at)
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    pub fn scenery(&self) -> &Scenery {
        &self.data.scenery
    }

    pub fn places(&self) -> &BTreeMap<String, Vec2> {
        &self.data.places
    }

    /// The highest pavement at or below a point, or else the terrain. In a tunnel, its floor.
    pub fn surface_below(&self, point: Vec3) -> Surface {
        self.search_below(point, &mut Foothold::default())
    }

    /// The same, and far quicker, for something that moves along a road and keeps its foothold.
    #[inline]
    pub fn surface_from(&self, point: Vec3, foothold: &mut Foothold) -> Surface {
        self.pavement.beside(point, foothold).unwrap_or_else(|| self.search_below(point, foothold))
    }

    /// Whether [`Self::surface_below`] is pavement. It is far quicker away from roads.
    pub fn is_paved(&self, point: Vec3) -> bool {
        self.is_near_pavement(point.xz()) && self.surface_below(point).paved
    }

    pub(crate) fn is_near_pavement(&self, point: Vec2) -> bool {
        self.pavement.is_near(point)
    }

    fn search_below(&self, point: Vec3, foothold: &mut Foothold) -> Surface {
        if let Some(height) = self.tunnels.floor_under(point) {
            let paved = self.pavement.below(point, height - TUNNEL_BANK_M);
            return paved.map_or(Surface { height, normal: Vec3::Y, paved: false }, |it| it.0);
        }
        let (height, slope) = self.data.terrain.height_and_slope(point.xz());
        let Some((surface, found)) = self.pavement.below(point, height) else {
            return Surface {
                height,
                normal: Vec3::new(-slope.x, 1.0, -slope.y).normalize(),
                paved: false,
            };
        };
        *foothold = found;
        surface
    }

    /// A point set down on what a person would stand on. Unlike a wheel, he has footbridges and foot tunnels.
    pub fn ground_below(&self, point: Vec3) -> Vec3 {
        let height =
            match self.is_near_pavement(point.xz()) || self.tunnels.floor_under(point).is_some() {
                true => self.surface_below(point).height,
                false => self.data.terrain.height(point.xz()),
            };
        point.with_y(self.footways.footing(point, height))
    }

    /// A point set down from the sky, so on a bridge rather than under it.
    pub fn on_top(&self, point: Vec2) -> Vec3 {
        self.ground_below(Vec3::new(point.x, f32::MAX, point.y))
    }

    /// The same for a vehicle, which no footbridge carries.
    pub fn wheels_on_top(&self, point: Vec2) -> Vec3 {
        let above = Vec3::new(point.x, f32::MAX, point.y);
        above.with_y(self.surface_below(above).height)
    }

    /// Whether a point is under the sea, a lake or a river.
    pub fn is_under_water(&self, point: Vec3) -> bool {
        self.data.terrain.water_level(point.xz()).is_some_and(|level| point.y < level)
            && !self.is_in_tunnel(point)
    }

    pub(crate) fn is_in_tunnel(&self, point: Vec3) -> bool {
        self.tunnels.floor_under(point).or_else(|| self.footways.floor_under(point)).is_some()
    }
}
