//! Works out what tyres and tracks do at their contacts during one tick.
//!
//! Friction is solved as impulses on a copy of the chassis's velocity, so a braked vehicle holds
//! still on a slope instead of creeping. Each tick starts from the last one's answer.

use arrayvec::ArrayVec;
use dragnet_core::TICK_S;
use glam::Vec3;

use crate::batch::Batch;
use crate::chassis::{BRAKING_GRIP_SHARE, MAX_WHEELS, TRACK_SIDE_GRIP};
use crate::lanes::{Floats, Mask, Matrices, Vectors, floats, mask, splat, within};
use crate::suspension::{Contact, Suspension};
use crate::{GRAVITY, RunningGear};

/// Sideways force, in times the load, for each radian of slip.
const CORNERING_STIFFNESS: f32 = 9.0;
/// With the throttle open, tracks turn a vehicle as if it had at least this speed.
const PIVOT_SPEED: f32 = 1.0;
const PASSES: usize = 4;
/// Above this speed, passes end once no impulse changes by more than that share of its wheel's grip.
const ROLLING_SPEED: f32 = 2.0;
const SETTLED_SHARE: f32 = 0.02;

/// For each vehicle, a force through its centre of mass and a torque.
#[derive(Clone, Copy)]
pub(crate) struct Wrenches {
    pub force: Vectors,
    pub torque: Vectors,
}

/// The chassis as the solver pushes it about.
struct Pushed {
    velocity: Vectors,
    spin: Vectors,
    inverse_mass: Floats,
    inverse_inertia: Matrices,
}

/// A line along which an impulse acts.
struct Row {
    along: Vectors,
    about: Vectors,
    spin_response: Vectors,
    /// The impulse that takes a unit of speed off.
    mass: Floats,
    /// How much speed a unit impulse leaves, which is what gives a tyre a slip angle.
    give: Floats,
    given: Floats,
}

impl Pushed {
    #[inline]
    fn row(&self, along: Vectors, about: Vectors, give: Floats, given: Floats) -> Row {
        let spin_response = self.inverse_inertia.times(about);
        let response = self.inverse_mass * along.dot(along) + about.dot(spin_response);
        Row { along, about, spin_response, mass: 1.0 / (response + give), give, given }
    }

    /// Brings the speed along a row as near to one as the bounds on its impulse allow, in the lanes
    /// that are still `open`. Returns the change in that impulse.
    #[inline]
    fn settle(
        &mut self,
        row: &mut Row,
        speed: Floats,
        (least, most): (Floats, Floats),
        open: Mask,
    ) -> Floats {
        let slip = self.velocity.dot(row.along)
            + self.spin.dot(row.about)
            + (row.give * row.given - speed);
        let wanted = within(row.given - slip * row.mass, least, most);
        let change = open & (wanted - row.given);
        row.given = open.select(wanted, row.given);
        self.velocity += row.along * self.inverse_mass * change;
        self.spin += row.spin_response * change;
        change.abs()
    }
}

impl Wrenches {
    #[inline]
    fn add_impulse(&mut self, row: &Row) {
        let force = row.given / TICK_S;
        self.force += row.along * force;
        self.torque += row.about * force;
    }
}

/// One contact's rows and limits, as impulses.
struct Tyre {
    rolling: Row,
    sideways: Row,
    least: Floats,
    most: Floats,
    grip: Floats,
}

/// `impulses` holds each wheel's last rolling and sideways impulse.
pub(crate) fn solve(
    batch: &Batch,
    &Suspension { velocity, spin, .. }: &Suspension,
    contacts: &[Contact],
    impulses: &mut [[Floats; 2]],
) -> Wrenches {
    let spec = |lane: usize| &batch[lane].chassis.spec;
    let mut body = Pushed {
        velocity: Vectors { y: velocity.y - GRAVITY * TICK_S, ..velocity },
        spin,
        inverse_mass: 1.0 / floats(|lane| batch[lane].motion.mass),
        inverse_inertia: Matrices::gather(|lane| batch[lane].inverse_inertia),
    };
    let mut wrench = Wrenches { force: air_drag(batch, velocity), torque: Vectors::default() };
    let speed = floats(|lane| batch[lane].motion.forward_speed());
    let total_load = contacts.iter().map(|it| it.load).sum::<Floats>().fast_max(Floats::ONE);
    let pull = floats(|lane| {
        let throttle = batch[lane].controls.throttle;
        throttle * spec(lane).full_pull(speed.as_array()[lane] * throttle.signum(), throttle < 0.0)
    });
    let brake = floats(|lane| batch[lane].controls.brake * spec(lane).full_brake());
    // Both for each unit of load.
    let (pull, brake) = (pull / total_load, brake / total_load);
    let mut tyres = ArrayVec::<Tyre, MAX_WHEELS>::new();
    for (contact, last) in contacts.iter().zip(&*impulses) {
        let (press, is_down) = (contact.load * TICK_S, contact.is_down);
        let give = speed.abs() / (CORNERING_STIFFNESS * press).fast_max(splat(1e-3));
        let (ahead, aside) = (contact.ahead, contact.ahead.cross(contact.normal));
        let (grip, drag) = (contact.grip * press, brake + contact.rolling_resistance);
        let most = grip * BRAKING_GRIP_SHARE;
        tyres.push(Tyre {
            rolling: body.row(ahead, contact.point.cross(ahead), Floats::ZERO, is_down & last[0]),
            sideways: body.row(aside, contact.point.cross(aside), give, is_down & last[1]),
            least: within((pull - drag) * press, -most, most),
            most: within((pull + drag) * press, -most, most),
            grip,
        });
        wrench.force += contact.normal * contact.load;
        wrench.torque += contact.point.cross(contact.normal) * contact.load;
    }
    let start = with_friction(wrench, &tyres);
    body.velocity += start.force * (body.inverse_mass * TICK_S);
    body.spin += body.inverse_inertia.times(start.torque) * splat(TICK_S);
    let mut skid = Skid::new(&body, (batch, speed), contacts);
    let (is_slow, mut open) = (speed.abs().simd_le(splat(ROLLING_SPEED)), mask(|_| true));
    for _ in 0..PASSES {
        open &= pass(&mut body, &mut tyres, skid.as_mut(), open) | is_slow;
        if open.none() {
            break;
        }
    }
    for (tyre, impulse) in tyres.iter().zip(impulses) {
        // Adding zero drops the sign of a zero, on which processors' `min` and `max` differ.
        *impulse = [tyre.rolling.given + 0.0, tyre.sideways.given + 0.0];
    }
    skid.iter().for_each(|skid| wrench.add_impulse(&skid.row));
    with_friction(wrench, &tyres)
}

fn air_drag(batch: &Batch, velocity: Vectors) -> Vectors {
    let speed = velocity.dot(velocity).sqrt();
    let drag = floats(|lane| batch[lane].chassis.spec.air_drag(speed.as_array()[lane]));
    -(velocity * (speed.simd_gt(Floats::ZERO) & (1.0 / speed))) * drag
}

fn with_friction(mut wrench: Wrenches, tyres: &[Tyre]) -> Wrenches {
    for tyre in tyres {
        wrench.add_impulse(&tyre.rolling);
        wrench.add_impulse(&tyre.sideways);
    }
    wrench
}

/// Settles each row in turn, and says in which lanes that made a difference.
fn pass(body: &mut Pushed, tyres: &mut [Tyre], skid: Option<&mut Skid>, open: Mask) -> Mask {
    let (zero, mut has_changed) = (Floats::ZERO, Floats::ZERO);
    let side_grip = skid.as_ref().map_or(Floats::ONE, |skid| skid.side_grip);
    if let Some(Skid { row, wanted_speed, limit, .. }) = skid {
        let change = body.settle(row, *wanted_speed, (-*limit, *limit), open);
        has_changed = change.simd_gt(SETTLED_SHARE * *limit);
    }
    for Tyre { rolling, sideways, least, most, grip } in tyres {
        let mut change = body.settle(rolling, zero, (*least, *most), open);
        let spare =
            (*grip * *grip - rolling.given * rolling.given).fast_max(zero).sqrt() * side_grip;
        change += body.settle(sideways, zero, (-spare, spare), open);
        has_changed |= change.simd_gt(SETTLED_SHARE * *grip);
    }
    has_changed
}

/// One track pulling while the other holds back, to reach a difference in their speeds.
struct Skid {
    row: Row,
    wanted_speed: Floats,
    /// It is zero for a vehicle on wheels.
    limit: Floats,
    side_grip: Floats,
}

impl Skid {
    /// `None` if no vehicle of the batch has tracks.
    fn new(body: &Pushed, (batch, speed): (&Batch, Floats), contacts: &[Contact]) -> Option<Self> {
        let chassis = |lane: usize| batch[lane].chassis;
        let is_tracked = mask(|lane| chassis(lane).spec.running_gear == RunningGear::Tracks);
        if is_tracked.none() {
            return None;
        }
        let (mut left, mut right) = (Floats::ZERO, Floats::ZERO);
        for contact in contacts {
            let grip = contact.grip * contact.load * TICK_S;
            left += contact.is_left & grip;
            right += !contact.is_left & grip;
        }
        let floor = floats(|lane| batch[lane].controls.throttle) * PIVOT_SPEED;
        let speed = speed.abs().simd_lt(floor.abs()).select(floor, speed);
        let gauge = floats(|lane| chassis(lane).spec.gauge);
        let curvature = floats(|lane| batch[lane].controls.steer * chassis(lane).max_curvature);
        let about = Vectors::gather(|lane| batch[lane].motion.rotation * Vec3::NEG_Y) * gauge;
        Some(Self {
            row: body.row(Vectors::default(), about, Floats::ZERO, Floats::ZERO),
            wanted_speed: curvature * speed * gauge,
            limit: is_tracked & (left.fast_min(right) * BRAKING_GRIP_SHARE),
            side_grip: is_tracked.select(splat(TRACK_SIDE_GRIP), Floats::ONE),
        })
    }
}
