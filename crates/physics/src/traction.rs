//! Works out what tyres and tracks do at their contacts during one tick.
//!
//! Friction is solved as impulses on a copy of the chassis's velocity, so a braked vehicle holds
//! still on a slope instead of creeping. Each tick starts from the last one's answer.

use arrayvec::ArrayVec;
use dragnet_core::TICK_S;
use glam::{Mat3, Vec2, Vec3};

use crate::chassis::MAX_WHEELS;
use crate::suspension::Contact;
use crate::{Chassis, Controls, GRAVITY, Motion, RunningGear};

/// Brakes and engine use at most this much of a tyre's grip, which leaves some to steer with.
pub(crate) const BRAKING_GRIP_SHARE: f32 = 0.92;
/// Sideways force, in times the load, for each radian of slip.
const CORNERING_STIFFNESS: f32 = 9.0;
/// A track slides sideways more easily than it slips lengthways, or it could not turn.
pub(crate) const TRACK_SIDE_GRIP: f32 = 0.65;
/// With the throttle open, tracks turn a vehicle as if it had at least this speed.
const PIVOT_SPEED: f32 = 1.0;
const PASSES: usize = 4;
/// Above this speed, passes end once no impulse changes by more than that share of its wheel's grip.
const ROLLING_SPEED: f32 = 2.0;
const SETTLED_SHARE: f32 = 0.02;

/// A force through the centre of mass and a torque, to act for one tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wrench {
    pub force: Vec3,
    pub torque: Vec3,
}

/// The chassis as the solver pushes it about.
struct Pushed {
    velocity: Vec3,
    spin: Vec3,
    inverse_mass: f32,
    inverse_inertia: Mat3,
}

/// A line along which an impulse acts.
struct Row {
    along: Vec3,
    about: Vec3,
    spin_response: Vec3,
    /// The impulse that takes a unit of speed off.
    mass: f32,
    /// How much speed a unit impulse leaves, which is what gives a tyre a slip angle.
    give: f32,
    given: f32,
}

impl Pushed {
    fn row(&self, along: Vec3, about: Vec3, give: f32, given: f32) -> Row {
        let spin_response = self.inverse_inertia * about;
        let response = self.inverse_mass * along.length_squared() + about.dot(spin_response);
        Row { along, about, spin_response, mass: 1.0 / (response + give), give, given }
    }

    /// Brings the speed along a row as near to one as the bounds on its impulse allow. Returns the
    /// change in that impulse.
    fn settle(&mut self, row: &mut Row, speed: f32, least: f32, most: f32) -> f32 {
        let slip = self.velocity.dot(row.along)
            + self.spin.dot(row.about)
            + (row.give * row.given - speed);
        let wanted = within(row.given - slip * row.mass, least, most);
        let change = wanted - std::mem::replace(&mut row.given, wanted);
        self.velocity += row.along * self.inverse_mass * change;
        self.spin += row.spin_response * change;
        change.abs()
    }
}

/// One instruction a bound, where `max` and `min` take several. Every row waits for the one before.
fn within(value: f32, least: f32, most: f32) -> f32 {
    let value = if value > least { value } else { least };
    if value < most { value } else { most }
}

impl Wrench {
    fn add_impulse(&mut self, row: &Row) {
        self.force += row.along * (row.given / TICK_S);
        self.torque += row.about * (row.given / TICK_S);
    }
}

/// One contact's rows and limits, as impulses.
struct Tyre {
    rolling: Row,
    sideways: Row,
    least: f32,
    most: f32,
    grip: f32,
}

/// `impulses` holds each wheel's last rolling and sideways impulse. `controls.steer` is where the
/// steering stands.
pub(crate) fn solve(
    (chassis, motion, inverse_inertia): (&Chassis, &Motion, Mat3),
    controls: Controls,
    contacts: &[Contact],
    impulses: &mut [Vec2],
) -> Wrench {
    let (spec, inverse_mass) = (&chassis.spec, 1.0 / motion.mass);
    let velocity = motion.velocity - Vec3::Y * (GRAVITY * TICK_S);
    let mut body = Pushed { velocity, spin: motion.spin, inverse_mass, inverse_inertia };
    let air = -motion.velocity.normalize_or_zero() * spec.air_drag(motion.velocity.length());
    let mut wrench = Wrench { force: air, torque: Vec3::ZERO };
    let (speed, gear) = (motion.forward_speed(), controls.throttle.signum());
    let total_load = contacts.iter().map(|contact| contact.load).sum::<f32>().max(1.0);
    // Both for each unit of load.
    let pull = controls.throttle * spec.full_pull(speed * gear, gear < 0.0) / total_load;
    let brake = controls.brake * spec.full_brake() / total_load;
    let mut tyres = ArrayVec::<Tyre, MAX_WHEELS>::new();
    for contact in contacts {
        let (press, last) = (contact.load * TICK_S, impulses[contact.wheel]);
        let give = speed.abs() / (CORNERING_STIFFNESS * press).max(1e-3);
        let (ahead, aside) = (contact.ahead, contact.ahead.cross(contact.normal));
        let (grip, drag) = (contact.grip * press, brake + contact.rolling_resistance);
        let bound = |share: f32| {
            within(share * press, -grip * BRAKING_GRIP_SHARE, grip * BRAKING_GRIP_SHARE)
        };
        tyres.push(Tyre {
            rolling: body.row(ahead, contact.point.cross(ahead), 0.0, last.x),
            sideways: body.row(aside, contact.point.cross(aside), give, last.y),
            least: bound(pull - drag),
            most: bound(pull + drag),
            grip,
        });
        wrench.force += contact.normal * contact.load;
        wrench.torque += contact.point.cross(contact.normal) * contact.load;
    }
    let start = with_friction(wrench, &tyres);
    body.velocity += start.force * (inverse_mass * TICK_S);
    body.spin += inverse_inertia * start.torque * TICK_S;
    let is_tracked = spec.running_gear == RunningGear::Tracks;
    let mut skid = is_tracked.then(|| Skid::new(&body, (chassis, motion), controls, contacts));
    for _ in 0..PASSES {
        if pass(&mut body, &mut tyres, skid.as_mut()) && speed.abs() > ROLLING_SPEED {
            break;
        }
    }
    for (tyre, contact) in tyres.iter().zip(contacts) {
        impulses[contact.wheel] = Vec2::new(tyre.rolling.given, tyre.sideways.given);
    }
    skid.iter().for_each(|skid| wrench.add_impulse(&skid.row));
    with_friction(wrench, &tyres)
}

fn with_friction(mut wrench: Wrench, tyres: &[Tyre]) -> Wrench {
    for tyre in tyres {
        wrench.add_impulse(&tyre.rolling);
        wrench.add_impulse(&tyre.sideways);
    }
    wrench
}

/// Settles each row in turn, and says whether that changed almost nothing.
fn pass(body: &mut Pushed, tyres: &mut [Tyre], skid: Option<&mut Skid>) -> bool {
    let (mut is_settled, side_grip) = (true, if skid.is_some() { TRACK_SIDE_GRIP } else { 1.0 });
    if let Some(Skid { row, wanted_speed, limit }) = skid {
        is_settled = body.settle(row, *wanted_speed, -*limit, *limit) <= SETTLED_SHARE * *limit;
    }
    for Tyre { rolling, sideways, least, most, grip } in tyres {
        let mut change = body.settle(rolling, 0.0, *least, *most);
        let spare = (*grip * *grip - rolling.given * rolling.given).max(0.0).sqrt() * side_grip;
        change += body.settle(sideways, 0.0, -spare, spare);
        is_settled &= change <= SETTLED_SHARE * *grip;
    }
    is_settled
}

/// One track pulling while the other holds back, to reach a difference in their speeds.
struct Skid {
    row: Row,
    wanted_speed: f32,
    limit: f32,
}

impl Skid {
    fn new(
        body: &Pushed,
        (chassis, motion): (&Chassis, &Motion),
        controls: Controls,
        contacts: &[Contact],
    ) -> Self {
        let track_grip = |side: f32| -> f32 {
            contacts.iter().filter(|c| c.side == side).map(|c| c.grip * c.load * TICK_S).sum()
        };
        let (speed, floor) = (motion.forward_speed(), controls.throttle * PIVOT_SPEED);
        let speed = if speed.abs() < floor.abs() { floor } else { speed };
        Self {
            row: body.row(Vec3::ZERO, -motion.up() * chassis.spec.gauge, 0.0, 0.0),
            wanted_speed: controls.steer * chassis.max_curvature * speed * chassis.spec.gauge,
            limit: track_grip(-1.0).min(track_grip(1.0)) * BRAKING_GRIP_SHARE,
        }
    }
}
