//! Plain words for what can go wrong.

use std::process::ExitCode;

use bevy::prelude::*;
use dragnet::Link;

const BAD_INPUT: u8 = 2;

/// Bevy panics when it has nowhere to draw. Each is a part of its message, and what to say instead.
const KNOWN_PANICS: [(&str, &str); 3] = [
    (
        "event loop",
        "cannot open a window: there is no X11 display. Set DISPLAY, or run under xvfb-run",
    ),
    ("libxkbcommon", "cannot open a window: the library libxkbcommon-x11 is missing"),
    (
        "find a GPU",
        "no GPU was found. Install a Vulkan driver; Mesa's mesa-vulkan-drivers works without a GPU",
    ),
];

pub fn complain(faults: &str) -> ExitCode {
    faults.lines().for_each(|fault| eprintln!("error: {fault}"));
    ExitCode::from(BAD_INPUT)
}

pub fn explain_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let said = panic.payload_as_str().unwrap_or_default();
        let Some((_, plain)) = KNOWN_PANICS.iter().find(|known| said.contains(known.0)) else {
            return usual(panic);
        };
        complain(plain);
        std::process::exit(BAD_INPUT.into());
    }));
}

/// The window stays open, and says so too.
pub fn report_lost_link(link: Option<Res<Link>>, mut is_reported: Local<bool>) {
    if let Some(loss) = link
        .as_ref()
        .and_then(|link| link.loss())
        .filter(|_| !std::mem::replace(&mut *is_reported, true))
    {
        complain(loss);
    }
}
