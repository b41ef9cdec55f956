//! What the panel says of the mission: the objectives, the team and the messages.

use dragnet::{MissionStatus, MissionText, ObjectiveState, Said, TICKS_PER_SECOND};

/// How long a message stays, and how many are shown.
const MESSAGE_S: f64 = 25.0;
const MESSAGES: usize = 3;

pub(super) fn lines(mission: &MissionStatus, player: Option<&str>) -> Vec<String> {
    let MissionText { title, objectives, own, comrades } = MissionText::new(mission, player);
    let Some(title) = title else { return Vec::new() };
    let objectives = objectives.into_iter().map(|it| {
        let mark = match it.state {
            ObjectiveState::Done => 'x',
            ObjectiveState::Failed => '!',
            ObjectiveState::Locked => ' ',
            _ => '>',
        };
        format!("[{mark}] {}\n    {}", it.text, it.note).trim_end().to_owned()
    });
    [title].into_iter().chain(objectives).chain(own).chain(comrades).collect()
}

/// The latest messages. A player who has only just joined gets those that he missed.
pub(super) fn messages(mission: &MissionStatus, (now, joined): (f64, f64)) -> Vec<String> {
    let said_at = |said: &Said| said.tick as f64 / TICKS_PER_SECOND as f64;
    let fresh = mission.messages.iter().filter(|said| now - said_at(said).max(joined) <= MESSAGE_S);
    let mut lines: Vec<String> = fresh.rev().take(MESSAGES).map(|said| said.text.clone()).collect();
    lines.reverse();
    lines
}
