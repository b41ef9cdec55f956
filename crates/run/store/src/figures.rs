//! Says which bounds hold for each section of a save.

use dragnet_core::{Bounded, DRIVEN_OFF, ON_THE_MAP, Sections};
use dragnet_sim::host::is_plugins_section;

/// The sections that say where a vehicle that has driven off the map and those in it are, and the wheels' impulses.
const FAR_SECTIONS: [&str; 15] = [
    "field/motion",
    "field/on_foot",
    "field/past",
    "field/wheels",
    "field/sounds",
    "field/hearing",
    "field/last_shot",
    "field/shot_at",
    "field/looks",
    "field/lookout",
    "field/reporter",
    "field/message",
    "field/objectives",
    "field/driver",
    "field/squad",
];

pub(crate) fn check_state(state: &Sections) -> Result<(), String> {
    state.names().try_for_each(|name| match name {
        // These have their own bounds, as files.
        "run/rules" | "run/catalog" => Ok(()),
        // Random numbers, and a time that never comes.
        "field/random" | "hq/random" | "field/pool" | "field/open_receipts" | "field/task" => {
            state.get::<Bounded<ON_THE_MAP, false>>(name).map(drop)
        }
        // A script may add any number to a counter.
        "field/counters" => Ok(()),
        // What these may hold is for their host to say.
        _ if is_plugins_section(name) => Ok(()),
        _ if FAR_SECTIONS.contains(&name) => state.get::<Bounded<DRIVEN_OFF>>(name).map(drop),
        _ => state.get::<Bounded>(name).map(drop),
    })
}
