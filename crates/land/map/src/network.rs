//! The road network: links between nodes, and the long roads that they make up.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::link::link_cost;
use crate::{Buckets, Direction, Line, Link, Ribbon, RoadSpot, Station, Travel};

/// The sharpest change of heading that is flared and so can be driven.
pub(crate) const SHARPEST_TURN_RAD: f32 = 165_f32.to_radians();
/// A link's heading at a node is taken over this distance, which irons out kinks.
const HEADING_REACH_M: f32 = 8.0;
const BUCKET_M: f32 = 128.0;

/// The stored part of a network.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Links {
    pub links: Vec<Link>,
    /// Each road's run of links.
    pub roads: Vec<Range<usize>>,
    /// Each is banned in the other direction too.
    #[serde(skip)]
    pub banned_turns: BTreeSet<[Travel; 2]>,
}

/// Links that follow one another, joined into a long road.
#[derive(Debug)]
pub struct Road {
    pub links: Range<usize>,
    /// The width at its narrowest.
    pub width: f32,
    pub is_open: bool,
    pub line: Line,
    /// How far along `line` each of the points that it was drawn with is.
    pub points: Vec<f32>,
    link_starts: Vec<f32>,
}

impl Road {
    /// The spot after travelling some distance from the road's end in a direction.
    pub fn spot(&self, direction: Direction, travelled: f32) -> RoadSpot {
        let along = direction.measure(travelled, &self.line);
        let part = self.link_starts.partition_point(|&start| start <= along).max(1) - 1;
        let end = self.link_starts.get(part + 1).copied().unwrap_or(self.line.length());
        RoadSpot {
            travel: Travel { link: self.links.start + part, direction },
            along: match direction {
                Direction::Forward => along - self.link_starts[part],
                Direction::Backward => end - along,
            },
        }
    }
}

/// Links, how they meet, and the roads that they make up.
#[derive(Debug)]
pub struct Network {
    links: Vec<Link>,
    lines: Vec<Line>,
    roads: Vec<Road>,
    /// For each node, the travels that leave it.
    exits: Vec<Vec<Travel>>,
    banned_turns: BTreeSet<[Travel; 2]>,
    /// For each travel, its heading as it leaves its first node.
    departures: Vec<Vec2>,
    /// For each travel, what it costs a route.
    pub(crate) costs: Vec<f32>,
    buckets: Buckets,
    /// For each travel, what [`Self::turns_after`] gives.
    turns: Vec<Vec<(Travel, f32)>>,
    main_links: OnceLock<Vec<usize>>,
}

impl Network {
    pub(crate) fn new(stored: &Links, ribbons: &[Ribbon]) -> Self {
        let links = stored.links.clone();
        let lines: Vec<Line> = links.iter().map(|link| line_of(link.stations(ribbons))).collect();
        let nodes = links.iter().flat_map(|link| link.nodes).max().map_or(0, |last| last + 1);
        let mut exits = vec![Vec::new(); nodes];
        let (mut departures, mut costs) = (Vec::new(), Vec::new());
        for (index, (link, line)) in links.iter().zip(&lines).enumerate() {
            for direction in Direction::BOTH {
                exits[link.nodes[direction as usize]].push(Travel { link: index, direction });
                let [from, to] = [0.0, HEADING_REACH_M.min(line.length())]
                    .map(|along| line.point_at(direction.measure(along, line)));
                departures.push((to - from).normalize_or(Vec2::X));
                costs.push(link_cost(link, link.stations(ribbons), direction));
            }
        }
        let widen = |(min, max): (Vec2, Vec2), &at: &Vec2| (min.min(at), max.max(at));
        let bounds: Vec<_> =
            lines.iter().map(|l| l.points().iter().fold((Vec2::MAX, Vec2::MIN), widen)).collect();
        let roads = stored.roads.iter().map(|run| join(&links, run.clone(), ribbons)).collect();
        let buckets = Buckets::new(BUCKET_M, &bounds);
        let banned_turns = stored.banned_turns.clone();
        let (turns, main_links) = Default::default();
        let mut network = Self {
            links,
            lines,
            roads,
            exits,
            banned_turns,
            departures,
            costs,
            buckets,
            turns,
            main_links,
        };
        let travels = (0..network.costs.len()).map(Travel::from_index);
        network.turns = travels.map(|it| network.find_turns_after(it).collect()).collect();
        network
    }

    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// The numbers of the nodes at a link's start and end. Links that meet share one.
    pub fn nodes(&self, link: usize) -> [usize; 2] {
        self.links[link].nodes
    }

    pub fn line(&self, link: usize) -> &Line {
        &self.lines[link]
    }

    pub fn roads(&self) -> &[Road] {
        &self.roads
    }

    /// The length of all links together.
    pub fn length(&self) -> f32 {
        self.lines.iter().fold(0.0, |sum, line| sum + line.length())
    }

    /// The count of nodes where three or more links meet.
    pub fn junctions(&self) -> usize {
        self.exits.iter().filter(|exits| exits.len() > 2).count()
    }

    /// The count of bridges, however many links each is made of.
    pub fn bridges(&self) -> usize {
        self.count_runs(|link| link.bridge)
    }

    /// Points along every bridge, at most `spacing` apart.
    pub fn bridge_points(&self, spacing: f32) -> impl Iterator<Item = Vec2> {
        let decks = self.links.iter().zip(&self.lines).filter(|(link, _)| link.bridge);
        decks.flat_map(move |(_, line)| line.steps(spacing).map(|along| line.point_at(along)))
    }

    pub fn tunnels(&self) -> usize {
        self.count_runs(|link| link.tunnel)
    }

    fn count_runs(&self, is_kind: fn(&Link) -> bool) -> usize {
        let runs = self.links.chunk_by(|a, b| (a.ribbon, is_kind(a)) == (b.ribbon, is_kind(b)));
        runs.filter(|run| is_kind(&run[0])).count()
    }

    /// The links that routes may take.
    pub fn open_links(&self) -> impl Iterator<Item = usize> {
        (0..self.links.len()).filter(|&link| self.links[link].is_open())
    }

    fn is_banned(&self, into: Travel, out: Travel) -> bool {
        self.banned_turns.contains(&[into, out])
            || self.banned_turns.contains(&[out.reversed(), into.reversed()])
    }

    /// The open links within `radius` of a point, each with its spot nearest the point.
    pub fn links_near(&self, point: Vec2, radius: f32) -> Vec<(usize, crate::Projection)> {
        let near = self.buckets.around(point, radius).into_iter().map(|link| link as usize);
        near.filter(|&link| self.links[link].is_open())
            .map(|link| (link, self.lines[link].project(point)))
            .filter(|(_, projection)| projection.away <= radius)
            .collect()
    }

    /// Where three or more links meet, at the ends of those within `radius` of a point. Each is given once for each link.
    pub fn junctions_near(&self, point: Vec2, radius: f32) -> Vec<Vec2> {
        let ends = self.links_near(point, radius).into_iter().flat_map(|(link, _)| {
            let line = &self.lines[link];
            self.links[link].nodes.into_iter().zip([0.0, line.length()].map(|it| line.point_at(it)))
        });
        ends.filter(|&(node, _)| self.exits[node].len() > 2).map(|(_, at)| at).collect()
    }

    /// The open roads within `radius` of a point.
    pub fn roads_near(&self, point: Vec2, radius: f32) -> Vec<&Road> {
        let road_of = |link: usize| self.roads.partition_point(|road| road.links.end <= link);
        let mut near: Vec<usize> =
            self.links_near(point, radius).into_iter().map(|(link, _)| road_of(link)).collect();
        near.dedup();
        near.into_iter().map(|road| &self.roads[road]).collect()
    }

    /// The open travels that can follow one, each with the angle of the turn into it.
    pub fn turns_after(&self, travel: Travel) -> impl Iterator<Item = (Travel, f32)> {
        self.turns[travel.index()].iter().copied()
    }

    fn find_turns_after(&self, travel: Travel) -> impl Iterator<Item = (Travel, f32)> {
        let back = travel.reversed();
        let arrival = -self.departures[back.index()];
        self.exits[self.links[back.link].nodes[back.direction as usize]]
            .iter()
            .filter(move |&&next| next != back && self.links[next.link].is_open())
            .filter(move |&&next| !self.is_banned(travel, next))
            .map(move |&next| (next, arrival.angle_to(self.departures[next.index()]).abs()))
            .filter(|&(_, angle)| angle <= SHARPEST_TURN_RAD)
    }

    /// The change of heading from the end of one travel into the next; positive to the right.
    pub(crate) fn turn_between(&self, into: Travel, out: Travel) -> f32 {
        (-self.departures[into.reversed().index()]).angle_to(self.departures[out.index()])
    }

    /// The same from the start of a travel to its end.
    pub(crate) fn bend_of(&self, travel: Travel) -> f32 {
        -self.turn_between(travel, travel)
    }

    /// The travel that follows one with the least turn.
    pub fn straight_on(&self, travel: Travel) -> Option<(Travel, f32)> {
        self.turns_after(travel).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The links of the largest set of open public roads that are connected to one another.
    pub fn main_links(&self) -> &[usize] {
        self.main_links.get_or_init(|| self.find_main_links())
    }

    fn find_main_links(&self) -> Vec<usize> {
        let is_public = |link: &usize| self.links[*link].class.is_public();
        let public: Vec<usize> = self.open_links().filter(is_public).collect();
        let neighbours = |&link: &usize| {
            let after = move |direction: Direction| {
                let into = Travel { link, direction }.reversed();
                let exits = self.exits[self.links[link].nodes[direction as usize]].iter();
                exits.filter(move |it| self.links[it.link].is_open() && !self.is_banned(into, **it))
            };
            Direction::BOTH.into_iter().flat_map(after).map(|exit| exit.link).filter(is_public)
        };
        let mut seen = vec![false; self.links.len()];
        let mut main = (0.0, Vec::new());
        for link in public {
            if !seen[link] {
                let part: Vec<usize> = pathfinding::prelude::bfs_reach(link, neighbours).collect();
                part.iter().for_each(|&link| seen[link] = true);
                let length: f32 = part.iter().map(|&link| self.lines[link].length()).sum();
                if length > main.0 {
                    main = (length, part);
                }
            }
        }
        main.1
    }
}

fn line_of(stations: &[Station]) -> Line {
    Line::new(stations.iter().map(|station| station.at.xz()).collect())
}

fn join(all: &[Link], run: Range<usize>, ribbons: &[Ribbon]) -> Road {
    let links = &all[run.clone()];
    let mut points: Vec<usize> = links.iter().flat_map(|link| link.points.clone()).collect();
    points.dedup();
    let first = points[0];
    let line = line_of(&ribbons[links[0].ribbon].stations[first..=points[points.len() - 1]]);
    let along = |station: usize| line.distances()[station - first];
    Road {
        links: run,
        is_open: links.iter().all(Link::is_open),
        width: links.iter().map(|link| link.width).fold(f32::MAX, f32::min),
        points: points.into_iter().map(along).collect(),
        link_starts: links.iter().map(|link| along(link.points[0])).collect(),
        line,
    }
}
