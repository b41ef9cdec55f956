//! Which walls, fences, hedges and cliffs are in the way, and which points lead through them.

use dragnet_map::{Barrier, BarrierKind, GateState, MAX_BARRIER_HEIGHT_M};

use super::Tags;
use super::tag_set::metres;

/// What is lower than this is stepped over.
const LOWEST_M: f32 = 0.5;
/// A wall up to this height is climbed.
const LOW_WALL_M: f32 = 1.4;
const CITY_WALL_M: f32 = 6.0;
const GATE_WIDTH_M: f32 = 3.0;
/// A narrower gate would leave too little room between the ends of a hedge.
const NARROWEST_GATE_M: f32 = 1.8;

/// What must be opened.
const GATES: [&str; 6] =
    ["bump_gate", "door", "gate", "hampshire_gate", "sliding_gate", "wicket_gate"];
/// What stops people only if it is locked.
const FOOT_GATES: [&str; 3] = ["full-height_turnstile", "kissing_gate", "turnstile"];
/// What people always get past.
const WAYS_THROUGH: [&str; 18] = [
    "block",
    "bollard",
    "border_control",
    "bus_trap",
    "cattle_grid",
    "chain",
    "cycle_barrier",
    "entrance",
    "gap",
    "height_restrictor",
    "horse_stile",
    "lift_gate",
    "motorcycle_barrier",
    "opening",
    "sally_port",
    "stile",
    "swing_gate",
    "toll_booth",
];

impl Tags {
    /// Whether this is meant to be in the way, whatever its kind.
    pub fn is_barrier(&self) -> bool {
        self.is_set("barrier") || self.get("natural") == Some("cliff")
    }

    /// A barrier with no points yet, if this is a line of a known kind that stands on the ground.
    pub fn barrier(&self) -> Option<Barrier> {
        use BarrierKind::{Cliff, Fence, Hedge, LowWall, Wall};
        if self.is_raised() || self.is_covered() {
            return None;
        }
        // The terrain has the height of a drop.
        let drop = Some(Barrier::new(Cliff, Vec::new()));
        if self.get("natural") == Some("cliff") {
            return drop;
        }
        let height = self.barrier_height();
        let is_low = height.map(|height| height <= LOW_WALL_M);
        let (kind, height) = match self.get("barrier")?.split(';').next()?.trim() {
            "retaining_wall" if is_low == Some(false) => return drop,
            "retaining_wall" => (LowWall, height),
            "wall" | "city_wall" if is_low == Some(true) => (LowWall, height),
            "wall" if height.is_none() && self.get("wall") == Some("dry_stone") => (LowWall, None),
            "wall" => (Wall, height),
            "city_wall" => (Wall, height.or(Some(CITY_WALL_M))),
            "hedge" => (Hedge, height),
            "fence" | "wire_fence" | "wood_fence" => (Fence, height),
            kind if GATES.contains(&kind) => (Fence, height),
            _ => return None,
        };
        let height = height.unwrap_or(kind.usual_height());
        (height >= LOWEST_M).then_some(Barrier { kind, along: Vec::new(), height })
    }

    /// Mappers also write `~2`, `ca. 2 m`, `1.5-2` and `1800 mm`. Of a range, the first figure counts.
    fn barrier_height(&self) -> Option<f32> {
        let value = self.get("height")?;
        let start = value.find(|it: char| it.is_ascii_digit())?;
        let start = if start == 1 && value.starts_with('.') { 0 } else { start };
        let height = metres(&value[start..].replace('-', " "))?;
        let height = if value.ends_with("mm") { height / 1000.0 } else { height };
        (height > 0.0 && height <= MAX_BARRIER_HEIGHT_M).then_some(height)
    }

    /// The width and the state, if this is a gate.
    pub fn gate(&self) -> Option<(f32, GateState)> {
        let (kind, is_locked) = (self.get("barrier")?, self.get("locked") == Some("yes"));
        let width = self.metres("width").filter(|width| (0.5..=20.0).contains(width));
        let width = width.map_or(GATE_WIDTH_M, |width| width.max(NARROWEST_GATE_M));
        let state = if is_locked { GateState::Locked } else { GateState::Shut };
        (GATES.contains(&kind) || is_locked && FOOT_GATES.contains(&kind)).then_some((width, state))
    }

    /// Whether this is a point where people pass a barrier with nothing to open.
    pub fn is_way_through(&self) -> bool {
        match self.get("barrier") {
            Some(kind) => WAYS_THROUGH.contains(&kind) || FOOT_GATES.contains(&kind),
            None => self.is_set("entrance"),
        }
    }
}
