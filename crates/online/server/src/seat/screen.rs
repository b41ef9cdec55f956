//! Turns the relay's parcels into what one page shows. Only what has changed is sent.

use std::collections::BTreeMap;
use std::sync::Arc;

use dragnet_core::{GameEvent, JournalEntry, Ticks};
use dragnet_net::{Captions, Parcel, Step};
use dragnet_page::{Solids, Troupe, steps};
use dragnet_runner::plan_view;
use dragnet_scenario::Scenario;
use dragnet_sim::{Alterations, Figure, MissionStatus, MissionText, PlayerStatus};
use serde_json::{Value, json};

use super::Keys;
use crate::game::Lobby;

const LINES_SAID: usize = 6;

/// It lasts for one round.
pub(crate) struct Screen {
    name: String,
    pub round: u64,
    scenario: Arc<Scenario>,
    troupe: Troupe,
    captions: Captions,
    figures: Vec<Figure>,
    alterations: Option<Arc<Alterations>>,
    /// Each part of a frame, as he last had it.
    sent: BTreeMap<&'static str, Value>,
}

impl Screen {
    pub fn new(name: &str, round: u64, scenario: Arc<Scenario>) -> Self {
        let (troupe, captions, figures, alterations, sent) = Default::default();
        Self {
            name: name.to_owned(),
            round,
            scenario,
            troupe,
            captions,
            figures,
            alterations,
            sent,
        }
    }

    /// `None` while he has no body.
    pub fn step(&self, keys: &Keys) -> Option<Step> {
        Some(keys.step(self.own()?, &self.figures, &self.scenario.setup().map))
    }

    /// `web/types.d.ts` describes it.
    pub fn frame(&mut self, parcel: Parcel, lobby: Lobby) -> Value {
        let Parcel { clock, figures, status, alterations, mission, events } = parcel;
        let mut frame =
            json!({ "tick": clock.tick, "moves": self.troupe.moves_to(figures.iter()) });
        self.figures = figures;
        let sounds = self.hear(&events);
        let seconds = Ticks(clock.tick).seconds();
        let mut parts = vec![
            ("round", json!({ "number": self.round, "title": self.scenario.name() })),
            ("lobby", json!(lobby)),
            ("captions", Value::from_iter(self.captions.lines(seconds))),
            ("status", status.as_ref().map_or(Value::Null, status_of)),
        ];
        if self
            .alterations
            .replace(alterations.clone())
            .is_none_or(|it| !Arc::ptr_eq(&it, &alterations))
        {
            parts.push((
                "solids",
                json!(Solids::new(&alterations.barriers, alterations.obstacles.values())),
            ));
        }
        parts.extend(mission.iter().flat_map(|mission| self.briefing(mission, seconds)));
        for (name, part) in parts {
            if self.sent.get(name) != Some(&part) {
                frame[name] = part.clone();
                self.sent.insert(name, part);
            }
        }
        if !sounds.is_empty() {
            frame["sounds"] = sounds.into();
        }
        frame
    }

    fn own(&self) -> Option<&Figure> {
        self.figures.iter().find(|it| it.identity.name == self.name)
    }

    fn here(&self) -> Option<glam::Vec2> {
        let own = self.own()?;
        let carrier = self.figures.iter().find(|it| Some(it.identity.id) == own.looks.riding);
        Some(plan_view(carrier.unwrap_or(own).pose.position))
    }

    /// Gives the sounds that are to be marked.
    fn hear(&mut self, events: &[String]) -> Vec<Value> {
        let (here, mut sounds) = (self.here().unwrap_or_default(), Vec::new());
        for entry in events.iter().filter_map(|it| serde_json::from_str::<JournalEntry>(it).ok()) {
            self.captions.note(&entry, &self.name, here.into());
            if let Some(GameEvent::SoundHeard { sound, x, z, .. }) = entry.event() {
                sounds.push(json!([sound, steps((x, z).into())]));
            }
        }
        sounds
    }

    fn briefing(&self, mission: &MissionStatus, seconds: f64) -> [(&'static str, Value); 7] {
        let setup = self.scenario.setup();
        let next = mission.objectives.iter().filter(|it| it.state.is_next());
        let goals =
            next.flat_map(|it| it.places.iter().map(|&at| json!([steps(at.into()), it.radius])));
        let team = mission.team.iter().map(|it| json!([it.name, it.life, steps(it.at.into())]));
        let said = mission.messages.iter().skip(mission.messages.len().saturating_sub(LINES_SAID));
        [
            ("mission", json!(MissionText::new(mission, Some(&self.name)))),
            ("is_over", mission.outcome.is_some().into()),
            ("goals", goals.collect()),
            ("team", team.collect()),
            ("said", said.map(|it| json!([it.tick, it.text])).collect()),
            ("grid", json!(self.here().map(|at| setup.map.grid_reference(at)))),
            ("daylight", json!((setup.eyesight().weather.daylight(seconds) * 20.0).round() / 20.0)),
        ]
    }
}

fn status_of(status: &PlayerStatus) -> Value {
    let weapon = status.weapon.as_ref().map(|name| match status.is_reloading {
        true => format!("{name}: reloading"),
        false => {
            format!("{name}: {} + {}", status.loaded, status.rounds.saturating_sub(status.loaded))
        }
    });
    json!({
        "life": status.life,
        "health": (status.health * 100.0).round(),
        "weapon": weapon,
        "has_radio": status.has_radio,
        "work": status.work_text(),
    })
}
