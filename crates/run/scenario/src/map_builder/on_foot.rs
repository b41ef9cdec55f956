//! A host's barriers, gates, compounds, paths and water.

use std::collections::BTreeSet;

use dragnet_map::{
    Barrier, BarrierKind, COMPOUND_SIDES_M, CompoundPlan, Cover, Footway, FootwayKind, Gate,
    GateState, MAX_BARRIER_HEIGHT_M, MAX_GATE_WIDTH_M,
};
use glam::Vec2;

use super::builder::{MapBuilder, out_of_range};
use super::compounds::named;

impl MapBuilder {
    /// A wall, fence or hedge along two or more points. A ring ends where it began. It is moved off
    /// a road that it runs beside, and opened where a road or a path crosses it with no gate, with a note.
    pub fn barrier(
        mut self,
        kind: BarrierKind,
        points: impl IntoIterator<Item = [f32; 2]>,
        height: f32,
    ) -> Self {
        let (along, what) = self.checked_line("barrier", points, 2);
        let what = format!("the height of {what}");
        self.faults.extend(out_of_range(&what, &[height], 0.3, MAX_BARRIER_HEIGHT_M));
        self.blueprint.scenery.barriers.push(Barrier { kind, along, height });
        self
    }

    /// A gate in the nearest barrier, which must be within 3 m. One across a road is as wide as the road needs.
    pub fn gate(mut self, name: &str, at: [f32; 2], width: f32, state: GateState) -> Self {
        let what = named("gate", name, at.into());
        self.check_point(&what, at);
        self.check_name(name);
        let what = format!("the width of {what}");
        self.faults.extend(out_of_range(&what, &[width], 1.0, MAX_GATE_WIDTH_M));
        self.blueprint.scenery.gates.push(Gate { name: name.into(), at: at.into(), width, state });
        self
    }

    /// A ring with a gate towards the nearest road, huts, a lamp and a watchtower. `size` is from west
    /// to east, and from north to south. If it has no room, it is moved to the nearest spot that has, with a note.
    pub fn compound(
        mut self,
        name: &str,
        at: [f32; 2],
        size: [f32; 2],
        kind: BarrierKind,
        gate: GateState,
    ) -> Self {
        let what = named("compound", name, at.into());
        self.check_point(&what, at);
        self.check_name(name);
        let (least, most) = COMPOUND_SIDES_M.into_inner();
        self.faults.extend(out_of_range(&format!("the size of {what}"), &size, least, most));
        self.faults.extend(
            (kind == BarrierKind::Cliff).then(|| format!("{what}: a cliff can have no gate")),
        );
        let (name, at, size) = (name.into(), at.into(), size.into());
        self.compounds.push(CompoundPlan { name, at, size, kind, gate });
        self
    }

    /// A way for people, which they can walk however steep the ground is.
    pub fn path(self, points: impl IntoIterator<Item = [f32; 2]>, width: f32) -> Self {
        self.footway(("path", FootwayKind::Path), points, width)
    }

    /// A deck for people. It clears the water and the roads under it, with stairs where it needs them.
    pub fn footbridge(self, points: impl IntoIterator<Item = [f32; 2]>, width: f32) -> Self {
        self.footway(("footbridge", FootwayKind::Bridge), points, width)
    }

    /// A lake or a river within an outline of three or more points. It is shallow only by its banks.
    pub fn water(mut self, outline: impl IntoIterator<Item = [f32; 2]>) -> Self {
        let ring = self.checked_line("water", outline, 3).0;
        if self.faults.is_empty() {
            self.blueprint.terrain.cover_polygon(&[ring], Cover::Water);
        }
        self
    }

    fn footway(
        mut self,
        (word, kind): (&str, FootwayKind),
        points: impl IntoIterator<Item = [f32; 2]>,
        width: f32,
    ) -> Self {
        let (along, what) = self.checked_line(word, points, 2);
        self.faults.extend(out_of_range(&format!("the width of {what}"), &[width], 1.0, 10.0));
        self.blueprint.scenery.footways.push(Footway::new(kind, &along, width));
        self
    }

    /// Its points, and what an error calls it.
    fn checked_line(
        &mut self,
        word: &str,
        points: impl IntoIterator<Item = [f32; 2]>,
        fewest: usize,
    ) -> (Vec<Vec2>, String) {
        let mut points = points.into_iter().peekable();
        let start = points.peek().map(|[x, z]| format!(" from ({x}, {z})"));
        let what = format!("the {word}{}", start.unwrap_or_default());
        let mut points = self.checked_points(&format!("a point of {what}"), points);
        points.dedup();
        let is_short = points.len() < fewest;
        self.faults
            .extend(is_short.then(|| format!("{what} needs {fewest} or more different points")));
        (points, what)
    }

    /// Puts each gate onto its barrier, which may have been added after it.
    pub(super) fn snap_gates(&mut self) -> Result<(), String> {
        let (scenery, mut names) = (&mut self.blueprint.scenery, BTreeSet::new());
        let points: Vec<_> = scenery.gates.iter().map(|gate| gate.at).collect();
        let spots = Barrier::nearest_spots(scenery.barriers.iter(), &points, Gate::SNAP_M);
        for (gate, spot) in scenery.gates.iter_mut().zip(spots) {
            let what = named("gate", &gate.name, gate.at);
            if !names.insert(gate.name.clone()) {
                return Err(format!("{what}: another gate has that name"));
            }
            gate.at = spot.ok_or(format!("{what}: no barrier is within {} m", Gate::SNAP_M))?;
        }
        Ok(())
    }
}
