//! What a version 2 map holds after all that a version 1 map does. Never change its layout.

use serde::{Deserialize, Serialize};

use crate::map::MapData;
use crate::{Closure, Direction, Label, Travel};

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Additions {
    /// For each vertex, whether the sea is kept from it. Empty where height alone decides.
    land: Vec<bool>,
    /// Each a ribbon and one of its stations.
    bored: Vec<(usize, usize)>,
    tunnel_links: Vec<usize>,
    barred_links: Vec<usize>,
    undrivable_links: Vec<usize>,
    /// From one link into another, each with whether it is taken backwards.
    banned_turns: Vec<[(usize, bool); 2]>,
    labels: Vec<(String, [f32; 2])>,
}

impl Additions {
    pub fn of(data: &MapData) -> Self {
        let links = |is_kind: fn(&crate::Link) -> bool| {
            let all = data.links.links.iter().enumerate();
            all.filter(|(_, link)| is_kind(link)).map(|(index, _)| index).collect()
        };
        let bored = data.ribbons.iter().enumerate().flat_map(|(ribbon, strip)| {
            let stations = strip.stations.iter().enumerate();
            stations.filter(|(_, it)| it.tunnel).map(move |(station, _)| (ribbon, station))
        });
        let stored = |travel: Travel| (travel.link, travel.direction == Direction::Backward);
        Self {
            land: data.terrain.land.clone(),
            bored: bored.collect(),
            tunnel_links: links(|link| link.tunnel),
            barred_links: links(|link| link.closure == Some(Closure::Barred)),
            undrivable_links: links(|link| link.closure == Some(Closure::Undrivable)),
            banned_turns: data.links.banned_turns.iter().map(|turn| turn.map(stored)).collect(),
            labels: data.labels.iter().map(|it| (it.name.clone(), it.at.into())).collect(),
        }
    }

    /// `None` if they name what the map lacks.
    pub fn add_to(self, data: &mut MapData) -> Option<()> {
        [0, data.terrain.heights.len()].contains(&self.land.len()).then_some(())?;
        data.terrain.land = self.land;
        for (ribbon, station) in self.bored {
            data.ribbons.get_mut(ribbon)?.stations.get_mut(station)?.tunnel = true;
        }
        let links = &mut data.links.links;
        for link in self.tunnel_links {
            links.get_mut(link)?.tunnel = true;
        }
        for link in self.barred_links {
            links.get_mut(link)?.closure = Some(Closure::Barred);
        }
        for link in self.undrivable_links {
            links.get_mut(link)?.closure = Some(Closure::Undrivable);
        }
        let travel = |(link, is_backward): (usize, bool)| Travel {
            link,
            direction: Direction::BOTH[usize::from(is_backward)],
        };
        data.links.banned_turns = self.banned_turns.into_iter().map(|it| it.map(travel)).collect();
        let label = |(name, at): (String, [f32; 2])| Label { name, at: at.into() };
        data.labels = self.labels.into_iter().map(label).collect();
        Some(())
    }
}
