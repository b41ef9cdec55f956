//! All that there is to be seen and heard, for those who keep no lookout: players and bots.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{AddView, Clock, Ticks};
use dragnet_forces::{FieldRules, Forces, Roster};
use dragnet_movement::Gaits;
use glam::Vec3;

use crate::lights::Light;
use crate::rules::HearingRules;
use crate::sight::Vision;
use crate::sounds::{Ear, Sound, SoundKind, Sounds};

pub(super) fn plugin(app: &mut App) {
    app.add_view::<Surroundings>();
}

#[derive(SystemParam)]
pub struct Surroundings<'w, 's> {
    pub roster: Roster<'w, 's>,
    pub gaits: Gaits<'w, 's>,
    pub vision: Vision<'w>,
    pub clock: Res<'w, Clock>,
    pub field: Res<'w, FieldRules>,
    pub lights: Query<'w, 's, &'static Light>,
    hearing: Res<'w, HearingRules>,
    sounds: Res<'w, Sounds>,
}

impl Surroundings<'_, '_> {
    /// Whether someone on foot at a point hears a person on foot or a vehicle.
    pub fn is_heard_from(&self, at: Vec3, maker: Entity) -> bool {
        self.heard_of(maker, Ear { at, is_driving: false, keenness: 1.0 }).next().is_some()
    }

    /// Where a dog is that someone on foot at a point has just heard bark.
    pub fn bark_heard_from(&self, at: Vec3) -> Option<Vec3> {
        let ear = Ear { at, is_driving: false, keenness: 1.0 };
        let mut barks = self.sounds.since(Ticks(0)).iter().filter(|it| it.kind == SoundKind::Bark);
        barks.find(|it| it.reaches(self.vision.sight(), &self.hearing, ear)).map(|it| it.at)
    }

    /// Of its moving now, and the last of its other sounds.
    pub(crate) fn heard_of(&self, maker: Entity, ear: Ear) -> impl Iterator<Item = Sound> {
        let (rules, speed) = ((&*self.hearing, &*self.field), self.gaits.speed_of(maker));
        let moving = Sound::of_moving((&self.roster, maker), speed, rules, self.clock.now());
        let kinds = [SoundKind::Shot, SoundKind::Bark, SoundKind::Flare, SoundKind::Helicopter];
        let made = kinds.map(|kind| self.sounds.last(self.roster.id(maker)?, kind).copied());
        let all = moving.into_iter().chain(made.into_iter().flatten());
        all.filter(move |sound| sound.reaches(self.vision.sight(), &self.hearing, ear))
    }
}
