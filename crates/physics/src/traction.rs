//! Works out what tyres and tracks do at their contacts during one tick.
//!
//! Friction is solved as impulses on a copy of the chassis's velocity, so a braked vehicle holds
//! still on a slope instead of creeping. Each tick starts from the last one's answer.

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
const TRACK_SIDE_GRIP: f32 = 0.65;
/// With the throttle open, tracks turn a vehicle as if it had at least this speed.
const PIVOT_SPEED: f32 = 1.0;
const PASSES: usize = 4;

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
    impulse: Vec3,
    angular_impulse: Vec3,
}

/// A line along which an impulse acts.
#[derive(Clone, Copy, Default)]
struct Row {
    along: Vec3,
    about: Vec3,
    spin_response: Vec3,
    /// The speed along the line that a unit impulse gives.
    response: f32,
}

impl Pushed {
    fn row(&self, along: Vec3, about: Vec3) -> Row {
        let spin_response = self.inverse_inertia * about;
        let response = self.inverse_mass * along.length_squared() + about.dot(spin_response);
        Row { along, about, spin_response, response }
    }

    fn speed(&self, row: &Row) -> f32 {
        self.velocity.dot(row.along) + self.spin.dot(row.about)
    }

    fn push(&mut self, row: &Row, impulse: f32) {
        self.velocity += row.along * (impulse * self.inverse_mass);
        self.spin += row.spin_response * impulse;
        self.impulse += row.along * impulse;
        self.angular_impulse += row.about * impulse;
    }

    /// Changes the impulse that has been given along a row.
    fn set(&mut self, row: &Row, given: &mut f32, wanted: f32) {
        self.push(row, wanted - *given);
        *given = wanted;
    }
}

/// One contact's rows and limits, as impulses.
#[derive(Clone, Copy, Default)]
struct Tyre {
    rolling: Row,
    sideways: Row,
    least: f32,
    most: f32,
    grip: f32,
    /// How much sideways speed a unit impulse leaves, which is what gives a slip angle.
    give: f32,
}

/// `impulses` holds each wheel's last rolling and sideways impulse. `controls.steer` is where the
/// steering stands.
pub(crate) fn solve(
    (chassis, motion, inverse_inertia): (&Chassis, &Motion, Mat3),
    controls: Controls,
    contacts: &[Contact],
    impulses: &mut [Vec2],
) -> Wrench {
    let spec = &chassis.spec;
    let mut body = Pushed {
        velocity: motion.velocity - Vec3::Y * (GRAVITY * TICK_S),
        spin: motion.spin,
        inverse_mass: 1.0 / motion.mass,
        inverse_inertia,
        impulse: Vec3::ZERO,
        angular_impulse: Vec3::ZERO,
    };
    let air = body.row(-motion.velocity.normalize_or_zero(), Vec3::ZERO);
    body.push(&air, spec.air_drag(motion.velocity.length()) * TICK_S);

    let (speed, gear) = (motion.forward_speed(), controls.throttle.signum());
    let pull = controls.throttle * spec.full_pull(speed * gear, gear < 0.0);
    let total_load = contacts.iter().map(|contact| contact.load).sum::<f32>().max(1.0);
    let mut tyres = [Tyre::default(); MAX_WHEELS];
    for (tyre, contact) in tyres.iter_mut().zip(contacts) {
        let [normal, rolling, sideways] =
            [contact.normal, contact.ahead, contact.ahead.cross(contact.normal)]
                .map(|along| body.row(along, contact.point.cross(along)));
        let (press, share) = (contact.load * TICK_S, contact.load / total_load * TICK_S);
        let (drive, grip) = (pull * share, contact.grip * press);
        let drag = controls.brake * spec.full_brake() * share + contact.rolling_resistance * press;
        let limit = grip * BRAKING_GRIP_SHARE;
        let [least, most] =
            [drive - drag, drive + drag].map(|impulse| impulse.clamp(-limit, limit));
        let give = speed.abs() / (CORNERING_STIFFNESS * press).max(1e-3);
        *tyre = Tyre { rolling, sideways, least, most, grip, give };
        body.push(&normal, press);
        body.push(&rolling, impulses[contact.wheel].x);
        body.push(&sideways, impulses[contact.wheel].y);
    }

    let is_tracked = spec.running_gear == RunningGear::Tracks;
    let side_grip = if is_tracked { TRACK_SIDE_GRIP } else { 1.0 };
    let mut skid = is_tracked.then(|| Skid::new(&body, (chassis, motion), controls, contacts));
    for _ in 0..PASSES {
        if let Some(skid) = &mut skid {
            skid.solve(&mut body);
        }
        for (tyre, contact) in tyres.iter().zip(contacts) {
            let given = &mut impulses[contact.wheel];
            let wanted = given.x - body.speed(&tyre.rolling) / tyre.rolling.response;
            body.set(&tyre.rolling, &mut given.x, wanted.clamp(tyre.least, tyre.most));
            let slip = body.speed(&tyre.sideways) + tyre.give * given.y;
            let wanted = given.y - slip / (tyre.sideways.response + tyre.give);
            let spare = (tyre.grip * tyre.grip - given.x * given.x).max(0.0).sqrt() * side_grip;
            body.set(&tyre.sideways, &mut given.y, wanted.clamp(-spare, spare));
        }
    }
    Wrench { force: body.impulse / TICK_S, torque: body.angular_impulse / TICK_S }
}

/// One track pulling while the other holds back, to reach a difference in their speeds.
struct Skid {
    row: Row,
    wanted_speed: f32,
    limit: f32,
    given: f32,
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
            row: body.row(Vec3::ZERO, -motion.up() * chassis.spec.gauge),
            wanted_speed: controls.steer * chassis.max_curvature * speed * chassis.spec.gauge,
            limit: track_grip(-1.0).min(track_grip(1.0)) * BRAKING_GRIP_SHARE,
            given: 0.0,
        }
    }

    fn solve(&mut self, body: &mut Pushed) {
        let wanted = self.given + (self.wanted_speed - body.speed(&self.row)) / self.row.response;
        body.set(&self.row, &mut self.given, wanted.clamp(-self.limit, self.limit));
    }
}
