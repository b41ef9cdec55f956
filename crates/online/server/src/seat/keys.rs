//! Turns a browser's keys and pointer into a step.

use dragnet_map::Map;
use dragnet_net::Step;
use dragnet_sim::{Control, Figure, Looks, Stance};
use glam::Vec3;
use serde::Deserialize;

/// What he holds down. It lasts until he sends another, or falls silent.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Keys {
    /// Right and up the screen, each from −1 to 1.
    push: [f32; 2],
    run: bool,
    brake: bool,
    stance: Stance,
    /// Compass degrees.
    facing: Option<f32>,
    fire: Option<Trigger>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Trigger {
    /// The point of the map under his pointer.
    at: [f32; 2],
    /// The figure that is there, if one is.
    target: Option<u64>,
    /// The tick that his screen shows.
    seen: f64,
}

impl Keys {
    /// `figures` are those that he has been shown. The relay checks the step, as it does anyone's.
    pub fn step(&self, own: &Figure, figures: &[Figure], map: &Map) -> Step {
        let [right, up] = self.push;
        let mut control = match own.looks.riding {
            Some(_) => Control::of_driving_keys(self.push, self.brake),
            None => Control::of_walking_keys([right, -up], self.run).in_stance(self.stance),
        };
        control.facing = self.facing;
        if let Some(trigger) = &self.fire {
            control = control.firing(trigger.direction(own, figures, map).into());
        }
        Step { control, pose: None, seen: self.fire.as_ref().map(|it| it.seen) }
    }
}

impl Trigger {
    /// From above he cannot point up or down, so he aims at the height of a chest there.
    fn direction(&self, own: &Figure, figures: &[Figure], map: &Map) -> Vec3 {
        let with_id = |id: Option<u64>| figures.iter().find(|it| Some(it.identity.id) == id);
        let carrier = with_id(own.looks.riding).map_or(Vec3::ZERO, |it| it.pose.position.into());
        let eyes = (carrier + Vec3::from(own.pose.position)).y + own.looks.eye_height();
        let from = Vec3::from(with_id(own.looks.riding).unwrap_or(own).pose.position).with_y(eyes);
        let at = glam::Vec2::from(self.at).clamp(-map.size() / 2.0, map.size() / 2.0);
        let height = match with_id(self.target).filter(|it| it.looks.riding.is_none()) {
            Some(target) => target.pose.position[1] + target.looks.chest_height(),
            None => map.on_top(at).y + Looks::default().chest_height(),
        };
        Vec3::new(at.x, height, at.y) - from
    }
}
