//! Figures as the page draws them, and what has changed in them since it was last told.

use std::collections::BTreeMap;

use dragnet_runner::plan_view;
use dragnet_sim::{BodyKind, Figure, Life, Stance};
use glam::{Quat, Vec2, Vec3};
use serde::Serialize;

pub(crate) const STEPS_PER_M: f32 = 20.0;

pub fn steps(at: Vec2) -> [i32; 2] {
    (at * STEPS_PER_M).round().as_ivec2().into()
}

/// `x` and `z`, the compass degrees faced, the flags, and `x` and `z` from there to the end of a beam or a shot.
pub(crate) type Mark = [i32; 6];
pub(crate) const HEADING: usize = 2;
/// Its place in a mark. `web/figures.js` has the meaning of each bit.
pub(crate) const FLAGS: usize = 3;
pub(crate) const ABSENT: i32 = 1 << 10;

/// Who a figure is.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Member {
    id: u64,
    name: String,
    unit: String,
    kind: BodyKind,
    model: String,
}

/// What a name belongs to: the unit or convoy for one of its parts, and otherwise itself.
pub(crate) fn unit_of(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

impl Member {
    pub fn of(Figure { identity: it, .. }: &Figure) -> Self {
        let (name, unit) = (it.name.clone(), unit_of(&it.name).to_owned());
        Self { id: it.id, name, unit, kind: it.kind, model: it.model.clone() }
    }
}

/// Of riders, only escapees are marked: where their vehicle is.
pub(crate) fn marks<'a>(
    figures: impl Iterator<Item = &'a Figure> + Clone,
) -> impl Iterator<Item = (&'a Figure, Mark)> {
    let all = figures.clone();
    figures.filter(|it| it.looks.life != Some(Life::Escaped)).filter_map(move |figure| {
        let body = match figure.looks.riding {
            None => figure,
            Some(id) if figure.is_escapee() => all.clone().find(|it| it.identity.id == id)?,
            Some(_) => return None,
        };
        Some((figure, mark(figure, body)))
    })
}

fn mark(Figure { looks, pose: own, .. }: &Figure, Figure { pose, .. }: &Figure) -> Mark {
    let ahead = own.aim.map_or(Quat::from_array(pose.rotation) * Vec3::NEG_Z, Vec3::from);
    let degrees = Vec2::NEG_Y.angle_to(plan_view(ahead.into())).to_degrees();
    let bits = [
        looks.is_down,
        looks.life == Some(Life::Dead),
        looks.life == Some(Life::Captured),
        looks.stance == Some(Stance::Crouched),
        looks.stance == Some(Stance::Prone),
        looks.has_light,
        own.aim.is_some(),
        looks.riding.is_some(),
        looks.beam.is_some() && looks.shot.is_none(),
        looks.shot.is_some(),
    ];
    let flags = bits.iter().rev().fold(0, |flags, &bit| flags << 1 | i32::from(bit));
    let at = plan_view(pose.position);
    let ([x, z], [dx, dz]) =
        (steps(at), looks.shot.or(looks.beam).map_or([0; 2], |end| steps(plan_view(end) - at)));
    [x, z, (degrees.round() as i32).rem_euclid(360), flags, dx, dz]
}

/// What one page has been told of the figures.
#[derive(Default)]
pub struct Troupe(BTreeMap<u64, Mark>);

#[derive(Debug, Default, Serialize)]
pub struct Moves {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    came: Vec<Member>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    gone: Vec<u64>,
    /// An ID, and what to add to each part of its mark, with no zeros at the end.
    moved: Vec<Vec<i64>>,
}

impl Troupe {
    pub fn moves_to<'a>(&mut self, figures: impl Iterator<Item = &'a Figure> + Clone) -> Moves {
        let (mut before, mut moves) = (std::mem::take(&mut self.0), Moves::default());
        for (figure, mark) in marks(figures) {
            let (id, last) = (figure.identity.id, before.remove(&figure.identity.id));
            moves.came.extend(last.is_none().then(|| Member::of(figure)));
            let last = last.unwrap_or_default();
            if let Some(end) = (0..mark.len()).rfind(|&part| mark[part] != last[part]) {
                let changes = (0..=end).map(|part| i64::from(mark[part]) - i64::from(last[part]));
                moves.moved.push([id as i64].into_iter().chain(changes).collect());
            }
            self.0.insert(id, mark);
        }
        Moves { gone: before.into_keys().collect(), ..moves }
    }
}
