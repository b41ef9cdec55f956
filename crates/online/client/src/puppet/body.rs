//! Reads and moves a puppet, whatever entities it hangs from.

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use dragnet_sim::{Identity, Looks};

/// Put it on your own player's entity. Its place in the world becomes that of the escapee of this name.
///
/// In a run in this process he is spawned, unarmed, if he does not exist. On a server the name is
/// the one that you joined with, and he follows only as the rules of walking allow.
///
/// Its `Transform` is written when the game moves him: while he rides, as he gets out, on a
/// teleport or a respawn, and when a server has not let him follow.
#[derive(Component, Clone, Debug)]
pub struct HostControlled(pub String);

#[derive(SystemParam)]
pub(crate) struct Puppets<'w, 's> {
    names: Query<'w, 's, (Entity, &'static HostControlled), With<Transform>>,
    /// A `GlobalTransform` would be a frame old.
    transforms: Query<'w, 's, &'static mut Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Puppets<'_, '_> {
    pub fn all(&self) -> Vec<(Entity, String)> {
        self.names.iter().map(|(entity, name)| (entity, name.0.clone())).collect()
    }

    pub fn named(&self, name: &str) -> Option<Entity> {
        self.names.iter().find(|puppet| puppet.1.0 == name).map(|puppet| puppet.0)
    }

    /// The puppet's name, if there is just one.
    pub fn only(&self) -> Option<&str> {
        self.names.single().ok().map(|(_, name)| name.0.as_str())
    }

    /// Its position in the world, and the compass degrees that it faces.
    pub fn whereabouts(&self, entity: Entity) -> Option<(Vec3, f32)> {
        let (own, frame) = (self.transforms.get(entity).ok()?, self.parents_frame(entity));
        let ahead = frame.transform_vector3(*own.forward());
        Some((frame.transform_point3(own.translation), ops::atan2(ahead.x, -ahead.z).to_degrees()))
    }

    pub fn move_to(&mut self, entity: Entity, at: Vec3) {
        let translation = self.parents_frame(entity).inverse().transform_point3(at);
        if let Ok(mut own) = self.transforms.get_mut(entity) {
            own.translation = translation;
        }
    }

    fn parents_frame(&self, entity: Entity) -> Affine3A {
        let frames = self.parents.iter_ancestors(entity).flat_map(|it| self.transforms.get(it));
        frames.fold(Affine3A::IDENTITY, |inner, outer| outer.compute_affine() * inner)
    }
}

pub(crate) fn carry_riders(mut puppets: Puppets, figures: Query<(Entity, &Identity, &Looks)>) {
    for (puppet, name) in puppets.all() {
        let riders = figures.iter().filter(|it| it.1.name == name && it.2.riding.is_some());
        let seat = riders.flat_map(|it| puppets.transforms.get(it.0)).next().copied();
        if let Some(seat) = seat {
            puppets.move_to(puppet, seat.translation);
        }
    }
}
