//! Whether the ground would bear a vehicle in some stance, and whether scenery leaves room for it.

use dragnet_physics::UprightBox;
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::Barrier;
use crate::cab::Cab;
use crate::footprint::Stance;

/// How far above the height that it came from the ground is looked for. A bridge overhead is higher.
const PROBE_M: f32 = 1.8;
/// Wheels are tried this far outside their tracks, since nobody steers exactly.
const WANDER_M: f32 = 0.3;
/// The same where it is a matter of where they really are.
const TYRE_M: f32 = 0.05;
/// The slopes across and along a vehicle that a driver will take it onto.
const MAX_ROLL: f32 = 0.27;
const MAX_PITCH: f32 = 0.3;
/// How far one wheel may be from the plane of the other three, in suspension travels.
const MAX_TWIST: f32 = 1.8;
/// The share of the ground clearance that may be used up.
const MAX_BELLY: f32 = 0.75;
/// The share of the wheels' sideways grip that the slopes under them may take.
const MAX_SLIP: f32 = 0.62;

#[derive(Clone, Copy)]
pub(crate) struct Footing {
    /// Of the ground under the vehicle's middle.
    pub height: f32,
    /// From 0 on level ground; a driver goes up to 1 of his own accord.
    pub strain: f32,
    /// The rise for each metre ahead, and to the right.
    pub slope: Vec2,
    /// The share of its wheels that is off the pavement.
    pub unpaved: f32,
}

pub(crate) fn footing(cab: &Cab, stance: Stance, from_height: f32) -> Result<Footing, Barrier> {
    footing_within(cab, stance, from_height, WANDER_M)
}

/// With no room to wander. At a brink, only this tells a wheel on the edge from one that is over it.
pub(crate) fn exact_footing(cab: &Cab, stance: Stance, height: f32) -> Result<Footing, Barrier> {
    footing_within(cab, stance, height, TYRE_M)
}

fn footing_within(
    cab: &Cab,
    stance: Stance,
    from_height: f32,
    wander: f32,
) -> Result<Footing, Barrier> {
    let (spec, hull) = (&cab.chassis.spec, cab.footprint(stance));
    let probe = |local: Vec2| {
        let at = hull.centre + hull.heading.rotate(local);
        Vec3::new(at.x, from_height + PROBE_M, at.y)
    };
    let axles = || spec.axles.iter().map(|axle| axle.ahead);
    let (front, rear) = (axles().fold(f32::MIN, f32::max), axles().fold(f32::MAX, f32::min));
    let side = spec.gauge / 2.0 + wander;
    let (mut heights, mut unpaved) = ([0.0; 4], 0.0);
    // One side on a steep bank pushes a vehicle off the road, however little it leans.
    let (right, mut push, mut grip) = (hull.heading.perp(), 0.0, 0.0);
    let wheels = [(front, -side), (front, side), (rear, -side), (rear, side)];
    for (height, wheel) in heights.iter_mut().zip(wheels) {
        let above = probe(wheel.into());
        let surface = cab.map.surface_below(above);
        if !cab.map.contains(Vec2::new(above.x, above.z)) {
            return Err(Barrier::MapEdge);
        } else if cab.map.is_under_water(above.with_y(surface.height)) {
            return Err(Barrier::Water);
        }
        *height = surface.height;
        unpaved += if surface.paved { 0.0 } else { 0.25 };
        push += surface.normal.xz().dot(right) / surface.normal.y;
        grip += cab.chassis.side_grip(surface.paved);
    }
    let [front_left, front_right, rear_left, rear_right] = heights;
    let slope = Vec2::new(
        (front_left + front_right - rear_left - rear_right) / (2.0 * (front - rear)),
        (front_right + rear_right - front_left - rear_left) / (4.0 * side),
    );
    let height = heights.iter().sum::<f32>() / 4.0 - slope.x * front.midpoint(rear);
    let twist = (front_left - front_right - rear_left + rear_right).abs();
    let belly = [(1.0, -1.0), (1.0, 1.0), (0.0, 0.0), (-1.0, -1.0), (-1.0, 1.0)]
        .map(|corner| Vec2::from(corner) * hull.half)
        .map(|local| cab.map.surface_below(probe(local)).height - height - slope.dot(local));
    let roll = slope.y.abs() / MAX_ROLL;
    let strains = [
        if unpaved > 0.0 { slope.x.abs() / MAX_PITCH } else { 0.0 },
        push.abs() / (MAX_SLIP * grip),
        twist / (MAX_TWIST * spec.suspension_travel),
        belly.into_iter().fold(0.0, f32::max) / (MAX_BELLY * spec.ground_clearance),
    ];
    Ok(Footing { height, strain: strains.into_iter().fold(roll, f32::max), slope, unpaved })
}

/// Scenery within a margin of the hull.
pub(crate) fn scenery_at(cab: &Cab, stance: Stance, height: f32, margin: f32) -> Option<Barrier> {
    let (hull, tall) = (cab.footprint(stance), cab.chassis.spec.height);
    let solid = UprightBox {
        centre: Vec3::new(hull.centre.x, height + tall / 2.0, hull.centre.y),
        heading: hull.heading,
        half_size: Vec3::new(hull.half.y, tall / 2.0, hull.half.x) + margin,
    };
    cab.scenery.obstacle_in(&solid).map(Barrier::Scenery)
}
