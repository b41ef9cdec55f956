//! Which layers are shown.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use clap::ValueEnum;
use dragnet::view::Mind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Layer {
    Routes,
    States,
    Radio,
    Beliefs,
    Swept,
    Threat,
}

#[derive(Resource)]
pub struct Layers {
    pub shown: Vec<Layer>,
    /// Otherwise bodies are hidden, and HQ's own idea of its units is shown.
    pub is_truth: bool,
}

impl Default for Layers {
    fn default() -> Self {
        Self { shown: Layer::value_variants().to_vec(), is_truth: true }
    }
}

impl Layers {
    pub(crate) fn shows(&self, layer: Layer) -> bool {
        self.shown.contains(&layer)
    }

    pub(crate) fn toggle(&mut self, layer: Layer) {
        if self.shown.extract_if(.., |shown| *shown == layer).count() == 0 {
            self.shown.push(layer);
        }
    }
}

/// What layers read.
#[derive(SystemParam)]
pub(super) struct Subject<'w> {
    pub layers: Res<'w, Layers>,
    pub mind: Res<'w, Mind>,
}

impl Subject<'_> {
    pub fn insight(&self, layer: Layer) -> Option<&dragnet::Insight> {
        self.mind.0.as_ref().filter(|_| self.layers.shows(layer))
    }
}
