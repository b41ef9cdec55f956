//! The steps from a drawing to a finished map.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3Swizzles};

use super::easing::EasedLines;
use super::lay::Layout;
use super::mending::Mends;
use super::road_room::Rooms;
use super::solids::Solids;
use super::{
    BuildReport, Openings, TestVehicle, Way, barriers, boring, carve, clear, closing, flare,
    footways, join, lay, noding, passages, profile, report, trial,
};
use crate::map::MapData;
use crate::ribbon::Segment;
use crate::{Closure, Georef, Label, Map, Scenery, Terrain};

/// How often roads that fail their test are graded again, before they are closed.
const MENDING_ROUNDS: usize = 3;

/// Is told what is being done, and roughly what share of all the work has been.
pub type Progress<'a> = &'a dyn Fn(&'static str, f32);

/// The raw material of a map. Its figures must be finite.
#[derive(Clone, Debug)]
pub struct Blueprint {
    pub terrain: Terrain,
    /// The spacing of the survey behind the terrain. Roads are smoothed more over a coarse one.
    pub survey_spacing_m: f32,
    pub ways: Vec<Way>,
    /// Points of ways that no route passes, such as bollards.
    pub bollards: Vec<Vec2>,
    /// What each road is tested with.
    pub vehicles: Vec<TestVehicle>,
    /// Whether hill roads get stretches that are level enough for a column to start on.
    pub cuts_terraces: bool,
    /// Its footways' heights are found by the build.
    pub scenery: Scenery,
    pub openings: Openings,
    pub places: BTreeMap<String, Vec2>,
    pub labels: Vec<Label>,
    pub georef: Option<Georef>,
    pub credit: String,
}

impl Blueprint {
    pub fn new(terrain: Terrain) -> Self {
        Self {
            terrain,
            survey_spacing_m: crate::CELL_M,
            ways: Vec::new(),
            bollards: Vec::new(),
            vehicles: TestVehicle::USUAL.into(),
            cuts_terraces: false,
            scenery: Scenery::default(),
            openings: Openings::default(),
            places: BTreeMap::new(),
            labels: Vec::new(),
            georef: None,
            credit: String::new(),
        }
    }

    /// Builds the map. The order of the ways, and which end each starts at, make no difference.
    pub fn build(self) -> Map {
        self.build_with_report().0
    }

    pub fn build_with_report(self) -> (Map, BuildReport) {
        self.build_watched(&|_, _| {})
    }

    pub fn build_watched(mut self, progress: Progress) -> (Map, BuildReport) {
        self.terrain.sink_water();
        let pieces =
            noding::split_at_junctions(std::mem::take(&mut self.ways), self.terrain.size());
        let mut layout = lay::lay_ribbons(&join::chains(pieces));
        let barred = closing::at_bollards(&layout.ribbons, &self.bollards);
        layout.links = closing::close(&layout.links, &barred, Closure::Barred);

        let mut report = BuildReport::default();
        let mut roads = self.sound_roads(&layout, &mut report, progress);
        progress("fitting buildings and paths", 0.95);
        // A real town's houses crowd its bends. Those of a made-up one stay nearer where they were put.
        let widens_bends = self.georef.is_some();
        clear::clear_roads(
            &mut self.scenery,
            (roads.ribbons(), roads.terrain()),
            widens_bends,
            &mut report,
        );
        fit_on_foot(&mut self.scenery, (&roads, widens_bends), &self.openings, &mut report);
        roads.data.terrain.drop_land_mask_if_unneeded();
        let Self { scenery, places, labels, georef, credit, .. } = self;
        let data = &mut roads.data;
        (data.credit, data.georef, data.places, data.labels) = (credit, georef, places, labels);
        (roads.with_scenery(scenery), report)
    }

    /// Grades the roads and tests them, mends what fails, and at last closes what still does.
    fn sound_roads(&self, layout: &Layout, report: &mut BuildReport, progress: Progress) -> Map {
        let (mut mends, mut first_faults) = (Mends::default(), None);
        let share = |rounds: f32| 0.1 + 0.85 * rounds / (MENDING_ROUNDS + 1) as f32;
        let (mut segments, mut turns);
        let (mut round, eased) = (0, EasedLines::default());
        let (mut map, faults) = loop {
            progress(
                if round == 0 { "grading roads" } else { "mending roads" },
                share(round as f32),
            );
            let map = self.grade(layout, &mut mends, &eased);
            progress("testing roads", share(round as f32 + 0.7));
            let solids = Solids::new(&map);
            segments = trial::failed_segments(&solids, &self.vehicles, &eased);
            turns = trial::failed_turns(&solids, &self.vehicles, &eased);
            let start = |segment: &Segment| segment.ends(map.ribbons())[0].at.xz();
            let in_turns = turns.iter().flat_map(|turn| turn.1.iter().copied());
            let faults: Vec<Vec2> = segments.iter().map(start).chain(in_turns).collect();
            first_faults.get_or_insert_with(|| report::places_of(&faults));
            if round == MENDING_ROUNDS {
                break (map, faults);
            }
            let has_new_terraces = self.cuts_terraces && mends.terraces.add_where_needed(&map);
            if faults.is_empty() && !has_new_terraces {
                break (map, faults);
            }
            mends.add_faults(faults);
            round += 1;
        };
        let mut left = Mends::default();
        left.add_faults(faults);
        report.roads_mended = first_faults.unwrap_or_default();
        report.roads_mended.retain(|&at| left.urgency(at) < 1.0);
        report.terraces = mends.terraces.count();
        if !segments.is_empty() {
            let links = closing::close(&map.data.links, &segments, Closure::Undrivable);
            map = Map::new(MapData { links, ..map.data });
            turns = trial::failed_turns(&Solids::new(&map), &self.vehicles, &eased);
        }
        let failed = |link: &&crate::Link| link.closure == Some(Closure::Undrivable);
        let closed =
            map.network().links().chunk_by(|a, b| (a.ribbon, a.closure) == (b.ribbon, b.closure));
        let closed = closed.map(|run| &run[0]).filter(failed);
        report.roads_closed = closed.map(|link| link.stations(map.ribbons())[0].at.xz()).collect();
        // A turn can fail both alone and as part of double ones.
        turns.retain(|turn| map.data.links.banned_turns.insert(turn.0));
        report.turns_banned = turns.iter().map(|turn| turn.1[0]).collect();
        map
    }

    /// The roads at their heights, on ground that is cut and filled to meet them.
    fn grade(
        &self,
        Layout { ribbons, links, levels }: &Layout,
        mends: &mut Mends,
        eased: &EasedLines,
    ) -> Map {
        let (ground, mut ribbons) = ((&self.terrain, self.survey_spacing_m), ribbons.clone());
        let level = || {
            let survey = profile::Survey::new(ground, &ribbons, levels, mends);
            survey.level_centre_lines(&mut ribbons, links);
            let flares = flare::flare_corners(&ribbons, links, eased);
            ribbons.extend(flares);
            survey.level_surfaces(&mut ribbons)
        };
        let (cramped, mut terrain) = rayon::join(level, || self.terrain.clone());
        mends.cramped.extend(cramped);
        carve::carve(&mut terrain, &ribbons);
        terrain.quantise();
        boring::bridge_over_tunnels(&terrain, &mut ribbons);
        Map::new(MapData::bare(terrain, ribbons, links.clone()))
    }
}

/// Fits paths and barriers to a map whose terrain and roads are final.
pub(crate) fn fit_on_foot(
    scenery: &mut Scenery,
    (map, widens_bends): (&Map, bool),
    openings: &Openings,
    report: &mut BuildReport,
) {
    scenery.clip(map.size());
    let rooms = Rooms::new(map, widens_bends);
    footways::fit(scenery, (map, &rooms), report);
    passages::open(scenery, map.terrain(), &openings.passages, report);
    barriers::fit(scenery, (map.terrain(), &rooms), openings, report);
}
