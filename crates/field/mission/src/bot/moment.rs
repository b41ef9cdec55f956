//! All that one bot has to go by at one glance, and how he asks for things.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Intents, RandomStreams, Seconds, Ticks};
use dragnet_forces::{Roster, Side, TakeStance, locate};
use dragnet_journey::{Atlas, Journeys};
use dragnet_movement::Halt;
use dragnet_radio::Overheard;
use dragnet_view::Stance;

use super::memory::EscapePlan;
use super::senses::{Senses, View};
use crate::help::Helped;
use crate::mission::Mission;
use crate::progress::Objectives;
use crate::scavenging::LootSources;
use crate::takedown::Takedowns;

/// What a radio says is heeded for this long, by all within that of the man who carries it.
const RADIO: (Seconds, f32) = (Seconds(120.0), 100.0);

/// What he knows of the mission, and of what he could take.
#[derive(SystemParam)]
pub(super) struct Brief<'w, 's> {
    pub mission: Res<'w, Mission>,
    pub objectives: Res<'w, Objectives>,
    pub plan: Res<'w, EscapePlan>,
    pub helped: Query<'w, 's, (), With<Helped>>,
    pub loot_sources: LootSources<'w, 's>,
    pub takedowns: Takedowns<'w, 's>,
    pub journeys: Journeys<'w, 's>,
    pub atlas: Atlas<'w>,
}

pub(super) struct Moment<'a> {
    pub view: &'a View<'a, 'a>,
    pub brief: &'a Brief<'a, 'a>,
    pub senses: &'a Senses,
    pub person: Entity,
    /// The other bots who are on their way.
    pub travellers: Vec<Entity>,
    /// All bots who are up, he too, in order of ID.
    pub bots: Vec<Entity>,
    /// It counts a halt that he has only just asked for.
    pub is_walking: bool,
    pub now: Ticks,
    pub streams: &'a mut RandomStreams,
    pub intents: &'a mut Intents,
}

impl<'a> Moment<'a> {
    pub fn roster(&self) -> &'a Roster<'a, 'a> {
        &self.view.around.roster
    }

    pub fn is_in_the_yard(&self) -> bool {
        self.brief.mission.is_in_custody(self.senses.at())
    }

    /// The places that his own radio, or a comrade's, has lately named.
    pub fn overheard(&self) -> impl Iterator<Item = &Overheard> {
        let roster = self.roster();
        let is_near = move |&it: &Entity| {
            locate(roster, it).is_some_and(|it| it.0.distance(self.senses.eyes.at) <= RADIO.1)
        };
        let radios = self
            .brief
            .loot_sources
            .radios
            .iter_many(roster.side(Side::Escapees).into_iter().filter(is_near));
        radios.flat_map(|it| &it.heard).filter(|it| self.now - it.time <= RADIO.0.ticks())
    }

    pub fn halt(&mut self) {
        self.is_walking = false;
        self.intents.push(Halt(self.person));
    }

    pub fn take_up(&mut self, stance: Stance) {
        self.intents.push(TakeStance(self.person, stance));
    }
}
