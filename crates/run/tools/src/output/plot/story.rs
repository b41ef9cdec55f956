//! Numbers the turns of a round where they happened.

use dragnet_core::clock_text;
use dragnet_page::{Story, Turn};

use super::canvas::Canvas;

const MOST_TOLD: usize = 20;

/// A long story keeps its start and its end.
pub(super) fn draw_story(canvas: &mut Canvas, story: &Story) {
    let mut turns: Vec<_> =
        story.turns.iter().filter(|it| it.at.is_none_or(|at| canvas.shows(at))).collect();
    if turns.len() > MOST_TOLD {
        turns.retain(|it| !it.is_minor);
    }
    if turns.len() > MOST_TOLD {
        turns.drain(MOST_TOLD / 2..turns.len() - MOST_TOLD / 2);
    }
    for Turn { seconds, words, at, .. } in turns {
        canvas.call_out(*at, format!("{} {words:.24}", clock_text(*seconds)));
    }
}
