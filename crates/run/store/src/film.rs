//! A second's poses, stored as small whole numbers that pack well.
//!
//! Each figure of a pose is rounded to a step, and stored as how far it is from where its last two
//! values pointed. For something that stands or moves evenly that is zero.

use dragnet_sim::{Figure, Identity, Looks, Pose};
use serde::{Deserialize, Serialize};

type Frame = (u64, Vec<Figure>);

/// Ten a second, and one more as a round begins.
const MOST_FRAMES: usize = 11;
const FIGURES: usize = 12;
const STEPS_PER_METRE: f64 = 256.0;
const STEPS_PER_UNIT: f64 = 4096.0;
/// More than any pose takes, and few enough that no sum of them overflows.
const MOST_STEPS: u64 = 1 << 38;

#[derive(Default, Serialize, Deserialize)]
pub struct Film(Vec<Shot>);

/// Frames in a row that show the same figures.
#[derive(Serialize, Deserialize)]
struct Shot {
    ticks: Vec<u64>,
    roles: Vec<Role>,
}

#[derive(Serialize, Deserialize)]
struct Role {
    identity: Identity,
    /// Each with the frame that it holds from.
    looks: Vec<(usize, Looks)>,
    /// For each figure of the pose, its surprise in each frame. Zeros at the end are left out.
    pose: [Vec<i64>; FIGURES],
}

impl Film {
    /// A pose as it comes back from a film.
    pub fn rounded(pose: &Pose) -> Pose {
        pose_of(steps_of(pose))
    }

    pub fn rounded_position(position: [f32; 3]) -> [f32; 3] {
        position.map(|it| (in_steps(it, STEPS_PER_METRE) as f64 / STEPS_PER_METRE) as f32)
    }

    pub(crate) fn of(frames: &[Frame]) -> Self {
        let has_same_cast = |a: &Frame, b: &Frame| {
            a.1.iter().map(|it| &it.identity).eq(b.1.iter().map(|it| &it.identity))
        };
        let shot = |frames: &[Frame]| Shot {
            ticks: frames.iter().map(|frame| frame.0).collect(),
            roles: (0..frames[0].1.len()).map(|index| Role::of(frames, index)).collect(),
        };
        Self(frames.chunk_by(has_same_cast).map(shot).collect())
    }

    pub(crate) fn frames(&self) -> Result<Vec<Frame>, String> {
        if self.0.iter().map(|shot| shot.ticks.len()).sum::<usize>() > MOST_FRAMES {
            return Err("a second of it has too many poses".to_owned());
        }
        let mut all = Vec::new();
        for Shot { ticks, roles } in &self.0 {
            let first = all.len();
            all.extend(ticks.iter().map(|&tick| (tick, Vec::with_capacity(roles.len()))));
            roles.iter().try_for_each(|role| role.play(&mut all[first..]))?;
        }
        Ok(all)
    }
}

impl Role {
    fn of(frames: &[Frame], index: usize) -> Self {
        let (identity, mut looks) = (frames[0].1[index].identity.clone(), Vec::new());
        let (mut pose, mut trend) = (<[Vec<i64>; FIGURES]>::default(), Trend::default());
        for (frame, figure) in frames.iter().map(|it| &it.1[index]).enumerate() {
            if looks.last().is_none_or(|last: &(usize, Looks)| last.1 != figure.looks) {
                looks.push((frame, figure.looks.clone()));
            }
            let steps = steps_of(&figure.pose);
            for ((surprises, step), expected) in pose.iter_mut().zip(steps).zip(trend.expected) {
                if step != expected {
                    surprises.resize(frame, 0);
                    surprises.push(step - expected);
                }
            }
            trend.follow(steps);
        }
        Self { identity, looks, pose }
    }

    fn play(&self, frames: &mut [Frame]) -> Result<(), String> {
        if self.pose.iter().flatten().any(|it| it.unsigned_abs() > 4 * MOST_STEPS) {
            return Err("a pose is impossible".to_owned());
        }
        let mut trend = Trend::default();
        for (frame, (_, figures)) in frames.iter_mut().enumerate() {
            let surprise = |figure: usize| self.pose[figure].get(frame).unwrap_or(&0);
            let steps = std::array::from_fn(|it| trend.expected[it] + surprise(it));
            trend.follow(steps);
            let looks = self.looks.iter().rfind(|it| it.0 <= frame).ok_or("a pose has no looks")?;
            let (identity, looks) = (self.identity.clone(), looks.1.clone());
            figures.push(Figure { identity, pose: pose_of(steps), looks });
        }
        Ok(())
    }
}

#[derive(Default)]
struct Trend {
    last: Option<[i64; FIGURES]>,
    expected: [i64; FIGURES],
}

impl Trend {
    fn follow(&mut self, steps: [i64; FIGURES]) {
        let last = self.last.replace(steps).unwrap_or(steps);
        self.expected = std::array::from_fn(|it| 2 * steps[it] - last[it]);
    }
}

fn scale(figure: usize) -> f64 {
    if figure < 3 { STEPS_PER_METRE } else { STEPS_PER_UNIT }
}

fn steps_of(
    &Pose { position: [x, y, z], rotation: [i, j, k, w], steer, turret, aim }: &Pose,
) -> [i64; FIGURES] {
    let [a, b, c] = aim.unwrap_or_default();
    let figures = [x, y, z, i, j, k, w, steer, turret, a, b, c];
    std::array::from_fn(|it| in_steps(figures[it], scale(it)))
}

fn in_steps(figure: f32, scale: f64) -> i64 {
    // What is not a number goes out of bounds, where a reader refuses it.
    let most = MOST_STEPS as f64;
    let steps = (f64::from(figure) * scale).min(most).max(-most);
    (steps + 0.5_f64.copysign(steps)) as i64
}

fn pose_of(steps: [i64; FIGURES]) -> Pose {
    let [x, y, z, i, j, k, w, steer, turret, a, b, c] =
        std::array::from_fn(|it| (steps[it] as f64 / scale(it)) as f32);
    let aim = ([a, b, c] != [0.0; 3]).then(|| unit([a, b, c]));
    Pose { position: [x, y, z], rotation: unit([i, j, k, w]), steer, turret, aim }
}

/// Takes out what rounding has done to its length. One that is far from 1 is left for the reader to refuse.
fn unit<const N: usize>(parts: [f32; N]) -> [f32; N] {
    let length = parts.iter().map(|it| it * it).sum::<f32>().sqrt();
    if (length - 1.0).abs() < 0.01 { parts.map(|it| it / length) } else { parts }
}

#[cfg(test)]
mod tests {
    use dragnet_sim::BodyKind;

    use super::*;

    /// It circles, fires in frame 4, and has its weapon up in frames 3 to 5.
    fn figure(id: u64, frame: u64) -> Figure {
        let (sin, cos) =
            ((frame as f32 * 0.07).min(1.0), (1.0 - (frame * frame) as f32 * 0.0049).sqrt());
        let (name, model) = (format!("man{id}"), "rifleman".to_owned());
        Figure {
            identity: Identity { id, name, kind: BodyKind::Person, model },
            pose: Pose {
                position: [7_000.0 + 30.0 * sin, id as f32 / 3.0, -30.0 * cos],
                rotation: [0.0, sin, 0.0, cos],
                steer: -sin,
                turret: 0.0,
                aim: (3..6).contains(&frame).then_some([cos, 0.0, sin]),
            },
            looks: Looks { shot: (frame == 4).then_some([1.0; 3]), ..Looks::default() },
        }
    }

    #[test]
    fn frames_come_back_within_two_millimetres_as_figures_come_and_go() {
        let cast = |frame: u64| (1..4).filter(move |id| id * frame % 7 != 6);
        let frame = |it: u64| (6 * it, cast(it).map(|id| figure(id, it)).collect());
        let frames: Vec<Frame> = (0..11).map(frame).collect();
        let back = Film::of(&frames).frames().unwrap();
        assert_eq!(back.len(), frames.len());
        for (got, wanted) in back.iter().zip(&frames) {
            assert_eq!((got.0, got.1.len()), (wanted.0, wanted.1.len()));
            for (got, wanted) in got.1.iter().zip(&wanted.1) {
                assert_eq!((&got.identity, &got.looks), (&wanted.identity, &wanted.looks));
                assert_eq!(got.pose.aim.is_some(), wanted.pose.aim.is_some());
                let figures = |it: &Pose| {
                    [&it.position[..], &it.rotation, &[it.steer], &it.aim.unwrap_or_default()]
                        .concat()
                };
                let mut pairs = figures(&got.pose).into_iter().zip(figures(&wanted.pose));
                assert!(pairs.all(|(a, b)| (a - b).abs() <= 0.002), "{got:?} {wanted:?}");
            }
        }
    }

    #[test]
    fn a_film_that_would_unpack_to_too_many_frames_is_refused() {
        let frames: Vec<Frame> = (0..12).map(|it| (it, vec![figure(1, 0)])).collect();
        assert!(Film::of(&frames).frames().unwrap_err().contains("too many"));
    }
}
