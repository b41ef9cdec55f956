//! Messages as they sound on the air.

use glam::Vec2;

use crate::{Command, Directive, News, Order, Report};

/// A sentence, which may end by naming a place.
pub struct Phrase {
    words: String,
    pub at: Option<Vec2>,
}

impl Phrase {
    /// `grid` gives a point's grid reference.
    pub fn text(&self, grid: impl Fn(Vec2) -> String) -> String {
        let place = self.at.map(|at| format!(" grid {}", grid(at)));
        format!("{}{}.", self.words, place.unwrap_or_default())
    }
}

impl Command {
    pub fn phrase(&self) -> Phrase {
        let words = match &self.directive {
            Directive::Order(order) => match order {
                Order::MoveTo { .. } => "move to",
                Order::Search { .. } => "search",
                Order::Watch { .. } => "keep watch at",
                Order::Block { .. } => "block the road at",
                Order::Garrison { .. } => "stand guard at",
                Order::Patrol { .. } => "sweep the ground from",
                Order::Pursue { .. } => "get after him, at",
                Order::Custom { .. } => "get to work at",
                Order::Track { .. } => "put the dog on his trail at",
                Order::Comb { .. } => "comb the ground up to",
                Order::Ambush { .. } => "lights out, and lie in wait at",
                Order::Illuminate { .. } => "light up",
            },
            Directive::Flare { .. } => "put up a flare over",
            Directive::Return => "go back to your post",
            Directive::Hold { .. } => "halt, contact near you",
            Directive::Resume { .. } => "drive on",
            Directive::Split { .. } => "send your spare men out",
            Directive::ChangeChannel => "a radio is missing, change channel now",
        };
        Phrase { words: format!("HQ to {}: {words}", self.to), at: self.directive.position() }
    }
}

impl Report {
    /// `None` for routine.
    pub fn phrase(&self) -> Option<Phrase> {
        let (words, seen) = match self.news? {
            News::Sighting { seen, is_mounted: true, .. } => ("a stolen vehicle at".into(), seen),
            News::Sighting { seen, heads: ..=1, .. } => ("one man on foot at".into(), seen),
            News::Sighting { seen, heads, .. } => (format!("{heads} men on foot at"), seen),
            News::Tip { seen, .. } => ("someone was seen near".into(), seen),
            News::Missing { count: 1.., counted, .. } => {
                ("inmates are missing from".into(), counted)
            }
            News::Assault(seen) => ("one of ours was attacked at".into(), seen),
            News::RadioLost(seen) => ("a radio has been taken at".into(), seen),
            News::Body(seen) => ("we found one of ours at".into(), seen),
            News::Distress(seen) => ("man down at".into(), seen),
            News::Wreck(seen) => ("a wreck at".into(), seen),
            News::Stopped(seen) => ("we have one of them at".into(), seen),
            News::Sound { heard, .. } => ("we heard something near".into(), heard),
            News::Helicopter { heard, .. } => ("a strange helicopter near".into(), heard),
            News::Alarm { raised, .. } => ("alarm at".into(), raised),
            News::Gap(seen) => ("a way has been forced at".into(), seen),
            News::Trail { passed, .. } => ("the dog has his scent at".into(), passed),
            News::Swept(_) | News::Missing { .. } => return None,
        };
        // A sensor's name may say where it stands.
        let from = if self.from.starts_with("sensor/") { "sensor" } else { &self.from };
        Some(Phrase { words: format!("{from} to HQ: {words}"), at: Some(seen.at) })
    }
}
