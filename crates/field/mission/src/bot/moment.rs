//! All that one bot has to go by at one glance, and how he asks for things.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use dragnet_core::{Intents, RandomStreams, Ticks};
use dragnet_forces::{Roster, TakeStance};
use dragnet_journey::{Atlas, Journeys};
use dragnet_movement::Halt;
use dragnet_view::Stance;

use super::memory::EscapePlan;
use super::senses::{Senses, View};
use crate::help::Helped;
use crate::mission::Mission;
use crate::progress::Objectives;
use crate::scavenging::LootSources;

/// What he knows of the mission, and of what he could take.
#[derive(SystemParam)]
pub(super) struct Brief<'w, 's> {
    pub mission: Res<'w, Mission>,
    pub objectives: Res<'w, Objectives>,
    pub plan: Res<'w, EscapePlan>,
    pub helped: Query<'w, 's, (), With<Helped>>,
    pub loot_sources: LootSources<'w, 's>,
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

    pub fn halt(&mut self) {
        self.is_walking = false;
        self.intents.push(Halt(self.person));
    }

    pub fn take_up(&mut self, stance: Stance) {
        self.intents.push(TakeStance(self.person, stance));
    }
}
