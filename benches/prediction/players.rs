//! Three scripted players, who go by nothing but their own screens.

use bevy::prelude::*;
use dragnet::view::{BodyVelocity, Corrected, DragnetPlugin, Source};
use dragnet::{Control, Identity, Join, JoinError, PlayerControl, Stance};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The frames between two clicks.
const CLICK_FRAMES: u32 = 14;

pub struct Client {
    pub app: App,
    draws: ChaCha8Rng,
    frame: u32,
    /// The frame on which he next does something else.
    next_change: u32,
    /// While he waits for an answer to a key: when he pressed it, and how he stood then.
    pressed: Option<(u32, Transform, Vec3)>,
    /// For each key from rest, the frames until his screen answered. The key's own frame is the first.
    pub answers: Vec<u32>,
    pub corrections: Vec<f32>,
    pub clicks: usize,
}

impl Client {
    pub fn join(join: &Join, seed: u64) -> Result<Self, JoinError> {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, DragnetPlugin))
            .insert_resource(Source::server(join)?)
            .finish();
        let (draws, answers, corrections) =
            (ChaCha8Rng::seed_from_u64(seed), Vec::new(), Vec::new());
        Ok(Self {
            app,
            draws,
            frame: 0,
            next_change: 0,
            pressed: None,
            answers,
            corrections,
            clicks: 0,
        })
    }

    pub fn shown(&mut self, name: &str) -> Option<(Transform, Vec3)> {
        self.first_shown(|own, _| own == name)
    }

    /// By its name and velocity.
    fn first_shown(&mut self, is_wanted: impl Fn(&str, Vec3) -> bool) -> Option<(Transform, Vec3)> {
        let world = self.app.world_mut();
        let mut figures = world.query::<(&Identity, &Transform, &BodyVelocity)>();
        figures.iter(world).find(|it| is_wanted(&it.0.name, it.2.0)).map(|it| (*it.1, it.2.0))
    }

    pub fn update(&mut self) {
        self.app.update();
        self.frame += 1;
        let corrections = self.app.world_mut().resource_mut::<Messages<Corrected>>().into_inner();
        self.corrections.extend(corrections.drain().map(|it| it.metres));
    }

    pub fn steer(&mut self, control: Control) {
        self.app.insert_resource(PlayerControl(control));
    }

    /// Runs, turns, stops and crouches at random, among walls and on a slope.
    pub fn walk(&mut self, name: &str, home: Vec2) -> Option<()> {
        let (own, velocity) = self.shown(name)?;
        self.note_answer(|before, _| before.translation.distance(own.translation) > 0.01);
        if self.frame >= self.next_change {
            let was_still = self.app.world().resource::<PlayerControl>().0.walk == (0.0, 0.0);
            let way = Vec2::from_angle(self.draws.random_range(0.0..std::f32::consts::TAU));
            let way = (way + (home - own.translation.xz()) / 20.0).normalize_or_zero();
            let way = if !was_still && self.draws.random_bool(0.4) { Vec2::ZERO } else { way };
            let stance =
                if self.draws.random_bool(0.2) { Stance::Crouched } else { Stance::Standing };
            self.steer(Control::walking(way.x, way.y).in_stance(stance));
            self.pressed = was_still.then_some((self.frame, own, velocity));
            self.next_change = self.frame + self.draws.random_range(15..45);
        }
        Some(())
    }

    /// Drives off and weaves for 4 s, and then brakes to a stand.
    pub fn drive(&mut self, vehicle: &str) -> Option<()> {
        let (own, velocity) = self.shown(vehicle)?;
        self.note_answer(|_, before| (velocity - before).dot(*own.forward()) > 0.01);
        match self.frame % 450 {
            0 => {
                self.steer(Control::driving(1.0, 0.0, 0.0));
                self.pressed = Some((self.frame, own, velocity));
            }
            moment @ 30..240 if moment % 30 == 0 => {
                let steer = self.draws.random_range(-0.3..0.6);
                self.steer(Control::driving(1.0, 0.0, steer));
            }
            240 => self.steer(Control::driving(0.0, 1.0, 0.0)),
            _ => {}
        }
        Some(())
    }

    /// Clicks for one frame, right at the chest of a man who is running.
    pub fn shoot(&mut self, name: &str) -> Option<()> {
        self.steer(Control::default());
        let is_running =
            |name: &str, velocity: Vec3| name.starts_with("runner") && velocity.length() > 4.0;
        let ((own, _), (target, _)) = (self.shown(name)?, self.first_shown(is_running)?);
        if self.frame >= self.next_change {
            let aim = target.translation + Vec3::Y * 1.1 - (own.translation + Vec3::Y * 1.6);
            self.steer(Control::default().firing(aim.into()));
            (self.next_change, self.clicks) = (self.frame + CLICK_FRAMES, self.clicks + 1);
        }
        Some(())
    }

    fn note_answer(&mut self, has_answered: impl Fn(Transform, Vec3) -> bool) {
        if let Some((frame, ..)) = self.pressed.take_if(|it| has_answered(it.1, it.2)) {
            self.answers.push(self.frame - frame);
        }
    }
}
