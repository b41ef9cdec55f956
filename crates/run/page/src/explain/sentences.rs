//! The words for what was noticed, sent, lost and ordered.

use dragnet_core::{JournalEntry, way_text};
use dragnet_sim::Setup;
use glam::Vec2;

use crate::chart::named_places;

/// What is this near a named place is at it.
const AT_M: f32 = 120.0;

/// Says where a point is, by the nearest named place.
pub(crate) struct Gazetteer(Vec<(String, Vec2)>);

impl Gazetteer {
    pub fn of(setup: &Setup) -> Self {
        Self(named_places(setup).collect())
    }

    /// Such as `at Dunmere`, or `600 m north of Dunmere`.
    pub fn words(&self, at: Vec2) -> String {
        match self.0.iter().min_by(|a, b| a.1.distance(at).total_cmp(&b.1.distance(at))) {
            Some((name, place)) if place.distance(at) <= AT_M => format!("at {name}"),
            Some((name, place)) => format!("{} of {name}", way_text((at - *place).into())),
            None => format!("{} of the map's middle", way_text(at.into())),
        }
    }
}

/// For an event in which a unit notices something: the message that reports it, and what the unit did.
pub(super) fn noticing(entry: &JournalEntry) -> Option<(&'static str, String)> {
    let text = |field| entry.text(field).unwrap_or_default();
    Some(match entry.kind() {
        "person.seen" => ("sighting", format!("saw {}", text("who"))),
        "sound.heard" => ("sound", format!("heard {}", sound(text("sound")))),
        "trail.found" => ("trail", "found a trail with its dog".to_owned()),
        "gap.found" => ("gap", "found that a way had been forced".to_owned()),
        "body.found" => ("body", format!("found the body of {}", text("who"))),
        "wreck.found" => ("wreck", format!("found the wreck of {}", text("who"))),
        "break.found" => {
            ("roll_call", format!("counted the inmates, and missed {}", entry.get("missing")?))
        }
        _ => return None,
    })
}

fn sound(word: &str) -> &'static str {
    match word {
        "shot" => "a shot",
        "engine" => "an engine",
        "helicopter" => "a helicopter",
        "footsteps" => "footsteps",
        _ => "a noise",
    }
}

pub(super) fn news(message: &str) -> &'static str {
    match message {
        "sighting" => "a sighting",
        "roll_call" => "the result of a roll call",
        "assault" => "an attack on a soldier",
        "radio_lost" => "a stolen radio",
        "body" => "a body",
        "gap" => "a forced way",
        "trail" => "a scent",
        "stopped" => "a man who was killed or taken",
        "sound" => "a sound",
        "alarm" => "an alarm",
        "distress" => "a man down",
        "wreck" => "a wreck",
        "swept" => "a search that found nobody",
        _ => "its position",
    }
}

/// Why a message did not get through, or an order was not obeyed.
pub(super) fn cause(reason: &str) -> String {
    let words = match reason {
        "carrier_dead" => "the man with the radio was dead",
        "carrier_captured" => "the man with the radio had been captured",
        "no_carrier" => "nobody there could work a radio",
        "jammed" => "the radio was jammed",
        "no_signal" => "there was no signal there",
        "queue_full" => "too many messages were waiting",
        "vetoed" => "HQ had changed its mind",
        "repeated" => "a later order had come first",
        "expired" => "it came too late",
        "stale_evidence" => "the sighting behind it was too old",
        other => return other.replace('_', " "),
    };
    words.to_owned()
}

/// What follows "HQ orders red to". A place may follow it.
pub(super) fn task(order: &str) -> String {
    let words = match order {
        "move" => "take up a post",
        "watch" => "keep watch",
        "block" => "block the road",
        "garrison" => "stand guard",
        "patrol" => "sweep the ground",
        "pursue" => "give chase",
        "track" => "track him",
        "comb" => "comb the ground",
        "ambush" => "lie in wait",
        "illuminate" => "light the ground",
        "return" => "go back",
        "hold" => "halt",
        "resume" => "drive on",
        "split" => "send its spare men out",
        other => return other.replace('_', " "),
    };
    words.to_owned()
}

pub(super) fn purpose(why: &str) -> Option<&'static str> {
    Some(match why {
        "in_sight" => "The man was reported to be in sight.",
        "cut_off" => "Many of HQ's guesses at his route passed there, so it meant to cut him off.",
        "comb" => "Many of HQ's guesses had him hiding there.",
        "check" => "That is where he was reported.",
        "sweep" => "That ground was likely, and had not been searched lately.",
        "scent" => "It had a dog, which could take up his trail there.",
        "light_up" => "Many of HQ's guesses were there, in the dark.",
        "overdue" => "He was overdue at an objective, so HQ put a ring round it.",
        "close_in" => "Nothing better was left than to close in on the report.",
        "guard" => "The escapees need that place, so HQ wanted it guarded.",
        "spare_men" => "It had more men than its post needed.",
        "silent_unit" => "Another unit had stopped answering, and was last heard from there.",
        "not_needed" => "HQ no longer needed it there.",
        "contact" => "A man had been reported close to it.",
        "contact_over" => "The contact near it was over.",
        "strategy" => "The game's own strategy chose that.",
        _ => return None,
    })
}
