//! What a player has just noticed, in words.

use std::collections::VecDeque;

use bevy::prelude::*;
use dragnet_core::{GameEvent, JournalEntry, compass_point};

/// The seconds for which a sound's caption stays, and any other.
const SHOWN_S: (f64, f64) = (4.0, 12.0);
const MOST_SHOWN: usize = 6;
/// A sound within the first of these is close, and one beyond the second is far off.
const RANGES_M: (f32, f32) = (80.0, 400.0);

/// One player's captions: challenges, what he hears, and the traffic on a radio that he has taken.
///
/// Give it each event that he is sent. Each kind of sound has one line, which follows the sound.
#[derive(Resource, Clone, Debug, Default)]
pub struct Captions(VecDeque<Caption>);

#[derive(Clone, Debug)]
struct Caption {
    /// The kind of sound, if it is of one.
    sound: Option<&'static str>,
    text: String,
    time: f64,
}

impl Captions {
    /// `here` is where the player is, as x and z.
    pub fn note(&mut self, entry: &JournalEntry, player: &str, here: [f32; 2]) {
        let Some((sound, text)) = entry.event().and_then(|it| words_for(it, player, here.into()))
        else {
            return;
        };
        let caption = Caption { sound, text, time: entry.seconds() };
        self.0.retain(|it| it.is_shown(caption.time));
        let is_same =
            |it: &&mut Caption| it.text == caption.text || (sound.is_some() && it.sound == sound);
        match self.0.iter_mut().find(is_same) {
            Some(earlier) => *earlier = caption,
            None => self.0.push_back(caption),
        }
        self.0.drain(..self.0.len().saturating_sub(MOST_SHOWN));
    }

    /// Those to show at some second of the round, oldest first.
    pub fn lines(&self, seconds: f64) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |it| it.is_shown(seconds)).map(|it| it.text.as_str())
    }
}

impl Caption {
    /// A client's clock runs a little behind its events, and goes back for a new round.
    fn is_shown(&self, now: f64) -> bool {
        (now - self.time).abs() <= if self.sound.is_some() { SHOWN_S.0 } else { SHOWN_S.1 }
    }
}

fn words_for(event: GameEvent, player: &str, here: Vec2) -> Option<(Option<&'static str>, String)> {
    let heard = |sound: &str, x, z| {
        let name = match sound {
            "bark" => "Barking",
            "flare" => "A flare goes up",
            "helicopter" => "Rotors",
            "shot" => "Shots",
            "engine" => "An engine",
            _ => "Footsteps",
        };
        Some((Some(name), format!("{name}, {}", way_to(Vec2::new(x, z) - here))))
    };
    let text = match event {
        GameEvent::SoundHeard { by, sound, x, z, .. } if by == player => {
            return heard(&sound, x, z);
        }
        GameEvent::DogBarked { x, z, .. } => return heard("bark", x, z),
        GameEvent::PersonChallenged { who, .. } if who == player => {
            "\"Halt! Hands up!\"".to_owned()
        }
        GameEvent::RadioOverheard { who, text, x, z, .. } if who == player => {
            let way = x.zip(z).map(|at| format!(" ({})", distance_to(Vec2::from(at) - here)));
            format!("Radio: {text}{}", way.unwrap_or_default())
        }
        GameEvent::RadioTaken { who, .. } if who == player => "You have his radio.".to_owned(),
        GameEvent::BotsTold { who, word, bots, .. } if who == player => match (bots, &*word) {
            (0, _) => "Nobody is near enough to hear you.",
            (_, "follow") => "They follow you.",
            (_, "wait") => "They wait here.",
            _ => "They go on by themselves.",
        }
        .to_owned(),
        GameEvent::ActionRefused { who, detail, .. } if who.as_deref() == Some(player) => {
            format!("Cannot: {detail}.")
        }
        _ => return None,
    };
    Some((None, text))
}

fn way_to(offset: Vec2) -> String {
    let range = match offset.length() {
        metres if metres <= RANGES_M.0 => "close ",
        metres if metres > RANGES_M.1 => "far ",
        _ => "",
    };
    format!("{range}to the {}", compass_point(offset.into()))
}

fn distance_to(offset: Vec2) -> String {
    match offset.length() {
        ..100.0 => "where you are".to_owned(),
        metres => format!("{:.1} km {}", metres / 1000.0, compass_point(offset.into())),
    }
}

#[cfg(test)]
mod tests {
    use dragnet_core::Ticks;

    use super::*;

    #[test]
    fn a_sound_has_one_line_that_follows_it_and_then_fades() {
        let mut captions = Captions::default();
        for (tick, by, x, z) in
            [(0, "anna", 0.0, -500.0), (60, "anna", 50.0, 0.0), (60, "red", 0.0, 9.0)]
        {
            let event = GameEvent::SoundHeard { by: by.into(), sound: "bark".into(), x, z };
            captions.note(&JournalEntry::new(Ticks(tick), event), "anna", [0.0, 0.0]);
        }
        assert_eq!(Vec::from_iter(captions.lines(2.0)), ["Barking, close to the east"]);
        assert_eq!(captions.lines(6.0).count(), 0);
    }
}
