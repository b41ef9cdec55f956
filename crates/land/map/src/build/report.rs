//! What building a map did to its raw material.

use glam::Vec2;

/// Each list holds where the things are.
#[derive(Clone, Debug, Default)]
pub struct BuildReport {
    pub buildings_trimmed: Vec<Vec2>,
    pub buildings_left_out: Vec<Vec2>,
    /// Those that a passage, a footbridge or a foot tunnel leads through.
    pub buildings_opened: Vec<Vec2>,
    pub barriers_moved: Vec<Vec2>,
    pub barriers_opened: Vec<Vec2>,
    pub gates_left_out: Vec<Vec2>,
    /// Ends of footbridges and fords that were in water, and now are not, and those that still are.
    pub crossings_lengthened: Vec<Vec2>,
    pub crossings_stranded: Vec<Vec2>,
    /// Places where a road failed its first test, and passed once it was graded again.
    pub roads_mended: Vec<Vec2>,
    /// Stretches of road, and turns at junctions, that failed every test.
    pub roads_closed: Vec<Vec2>,
    pub turns_banned: Vec<Vec2>,
    /// Stretches of hill road that were made level enough for a column to start on.
    pub terraces: usize,
}

/// How many places a note names.
const NAMED: usize = 3;
/// Faults that are nearer one another than this are one place.
const ONE_PLACE_M: f32 = 30.0;

impl BuildReport {
    /// One line for each kind of change. `buildings` is the caller's word for them.
    pub fn notes(&self, buildings: &str) -> Vec<String> {
        let kinds = [
            (format!("{buildings} trimmed off a road"), &self.buildings_trimmed),
            (format!("{buildings} left out, as they stand on a road"), &self.buildings_left_out),
            (format!("{buildings} opened for a path"), &self.buildings_opened),
            ("barriers moved aside from a road".into(), &self.barriers_moved),
            ("barriers opened for a road or a path".into(), &self.barriers_opened),
            ("gates left out, as in no barrier or on an open road".into(), &self.gates_left_out),
            (
                "ends of footbridges and fords carried on to the bank".into(),
                &self.crossings_lengthened,
            ),
            ("ends of footbridges and fords with no bank near".into(), &self.crossings_stranded),
            ("places where a road was mended for the vehicles".into(), &self.roads_mended),
            ("stretches closed, as too steep or uneven to drive".into(), &self.roads_closed),
            ("turns closed, as too steep or uneven to drive".into(), &self.turns_banned),
        ];
        let note = |(what, spots): (String, &Vec<Vec2>)| {
            let named = spots.iter().take(NAMED);
            let named: Vec<_> =
                named.map(|at| format!("Xz({}, {})", at.x as i32, at.y as i32)).collect();
            let such_as = if spots.len() > NAMED { "such as " } else { "" };
            format!("{what}: {}, {such_as}at {}", spots.len(), named.join(", "))
        };
        let mut notes: Vec<_> = kinds.into_iter().filter(|it| !it.1.is_empty()).map(note).collect();
        notes.extend((self.terraces > 0).then(|| {
            format!("stretches of hill road levelled for convoys to start on: {}", self.terraces)
        }));
        notes
    }
}

/// One point of each run of nearby points.
pub(super) fn places_of(spots: &[Vec2]) -> Vec<Vec2> {
    let runs = spots.chunk_by(|a, b| a.distance(*b) < ONE_PLACE_M);
    runs.map(|run| run[run.len() / 2]).collect()
}
