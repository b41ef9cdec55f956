//! Takes a player's steps by the simulation's own rules.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use dragnet_core::TICK_S;
use dragnet_map::Map;
use dragnet_net::{OwnState, Step, Steps};
use dragnet_physics::{Chassis, Motion, UprightBox, VehiclePredictor, heading_rotation};
use dragnet_sim::{
    BarrierStatus, BodyKind, Control, Drive, FieldRules, Footpaths, Identity, Mover, OnFoot,
    PlacedObstacle, Scene, Stance, Steering,
};

use crate::landscape::{in_space, ours};
use crate::trail::Moment;

/// No vehicle that is further from a walker can be in his way.
const NEAR_M: f32 = 20.0;

#[derive(SystemParam)]
pub(crate) struct Surroundings<'w, 's> {
    barriers: Res<'w, BarrierStatus>,
    obstacles: Query<'w, 's, &'static PlacedObstacle>,
    figures: Query<'w, 's, (&'static Identity, &'static Transform)>,
}

pub(super) struct Replayer {
    map: Arc<Map>,
    footpaths: Footpaths,
    rules: FieldRules,
    /// By the catalog's names.
    chassis: BTreeMap<String, Chassis>,
    /// What is around him now.
    barriers: BarrierStatus,
    obstacles: Vec<PlacedObstacle>,
    hulls: Vec<UprightBox>,
    own_model: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) struct Outcome {
    /// The one that he drives.
    pub vehicle: Option<u64>,
    pub moment: Moment,
}

impl Replayer {
    pub fn new(map: Arc<Map>, scene: &Scene) -> Self {
        let kinds = scene.vehicles.iter();
        Self {
            footpaths: Footpaths::new(map.clone()),
            map,
            rules: scene.field,
            chassis: kinds
                .map(|(name, kind)| (name.clone(), Chassis::new(kind.chassis.clone())))
                .collect(),
            barriers: BarrierStatus::default(),
            obstacles: Vec::new(),
            hulls: Vec::new(),
            own_model: None,
        }
    }

    /// Whether a gate, a gap or an obstacle has changed since they were last taken in.
    pub fn is_outdated(&self, around: &Surroundings) -> bool {
        *around.barriers != self.barriers || !around.obstacles.iter().eq(&self.obstacles)
    }

    /// It begins again from the map, since a new round mends gaps.
    pub fn take_in_solids(&mut self, around: &Surroundings) {
        self.barriers = around.barriers.clone();
        self.obstacles = around.obstacles.iter().cloned().collect();
        self.footpaths = Footpaths::new(self.map.clone());
        for (&gate, &state) in &self.barriers.gates {
            self.footpaths.set_gate(gate, state);
        }
        for &gap in &self.barriers.gaps {
            self.footpaths.breach(gap.into());
        }
        for (number, obstacle) in (0..).zip(&self.obstacles) {
            self.footpaths.set_obstacle(number, Some(obstacle.block()));
        }
    }

    /// Takes in the vehicles, as they are shown.
    pub fn survey(&mut self, around: &Surroundings, state: &OwnState) {
        let mut vehicles = around.figures.iter().filter(|it| it.0.kind == BodyKind::Vehicle);
        match &state.mover {
            Some(Mover::OnFoot { at, .. }) => {
                let hull = |(identity, transform): (&Identity, &Transform)| {
                    let heading = ours(transform.forward().xz()).try_normalize()?;
                    let spec = &self.chassis.get(&identity.model)?.spec;
                    Some(spec.hull_at(transform.translation.to_array().into(), heading))
                };
                let near = vehicles.filter(|it| it.1.translation.distance(in_space(*at)) <= NEAR_M);
                self.hulls = near.filter_map(hull).collect();
            }
            Some(Mover::Driving(drive)) => {
                self.own_model =
                    vehicles.find(|it| it.0.id == drive.vehicle).map(|it| it.0.model.clone());
            }
            None => {}
        }
    }

    /// Where he is now, part of the way through the step that is under way.
    pub fn replay(&self, state: &OwnState, steps: &Steps) -> Option<Outcome> {
        let (pending, share) = steps.pending();
        // The server refuses a step that is out of range.
        let control = |step: &Step| if step.is_valid() { step.control } else { Control::default() };
        let controls = steps.after(state.step).chain([pending]).map(control);
        let (vehicle, [from, to]) = match *state.mover.as_ref()? {
            Mover::OnFoot { at, heading, stance } => {
                (None, self.walk(OnFoot { at, heading }, stance, controls))
            }
            Mover::Driving(ref drive) => (Some(drive.vehicle), self.drive(drive, controls)?),
        };
        let transform = Transform {
            translation: from.transform.translation.lerp(to.transform.translation, share),
            rotation: from.transform.rotation.lerp(to.transform.rotation, share),
            ..default()
        };
        transform.is_finite().then_some(Outcome { vehicle, moment: Moment { transform, ..to } })
    }

    /// Before the last step, and after it.
    fn walk(
        &self,
        start: OnFoot,
        mut stance: Stance,
        controls: impl Iterator<Item = Control>,
    ) -> [Moment; 2] {
        let is_in_hull = |body: &UprightBox| self.hulls.iter().any(|hull| hull.intersects(body));
        let ends = controls.fold([start; 2], |[_, from], control| {
            stance = control.stance.unwrap_or(stance);
            let input = (&Steering::from(&control), stance);
            [from, self.footpaths.steered_step(from, input, &self.rules, is_in_hull)]
        });
        let velocity = in_space(ends[1].at - ends[0].at) / TICK_S;
        ends.map(|it| Moment {
            transform: transform(it.at, heading_rotation(it.heading)),
            velocity,
            steer: 0.0,
        })
    }

    fn drive(&self, drive: &Drive, controls: impl Iterator<Item = Control>) -> Option<[Moment; 2]> {
        let &Drive { position, rotation, velocity, spin, mass, steer, .. } = drive;
        let motion =
            Some(Motion { position, rotation, velocity, spin, mass }).filter(Motion::is_sound)?;
        let chassis = self.chassis.get(self.own_model.as_ref()?)?;
        let mut vehicle = VehiclePredictor::new(chassis, motion, steer, &drive.impulses);
        let moment = |it: &VehiclePredictor| Moment {
            transform: transform(it.motion.position, it.motion.rotation),
            velocity: in_space(it.motion.velocity),
            steer: it.steer(),
        };
        Some(controls.fold([moment(&vehicle); 2], |[_, from], control| {
            vehicle.step(Steering::from(&control).controls, self.footpaths.map());
            [from, moment(&vehicle)]
        }))
    }
}

fn transform(at: glam::Vec3, rotation: glam::Quat) -> Transform {
    Transform::from_translation(in_space(at)).with_rotation(Quat::from_array(rotation.to_array()))
}
