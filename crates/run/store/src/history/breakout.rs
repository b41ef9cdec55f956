//! Migrations for the break and the alert. No older save has inmates or reserves.

use ciborium::{Value, cbor};
use dragnet_core::{Sections, components};

use super::units::plain;

pub(super) fn no_roll_called(_: &Sections) -> Result<Value, String> {
    plain(cbor!({ "last" => 0, "missing" => 0, "last_there" => 0, "roused" => null }))
}

pub(super) fn nobody_missing(_: &Sections) -> Result<Value, String> {
    plain(cbor!({
        "missing" => 0,
        "yard" => [[0.0, 0.0], [0.0, 0.0]],
        "stopped" => [],
        "last_stopped" => 0,
        "last_known" => [[0.0, 0.0], 0],
    }))
}

/// An HQ that has a belief is hunting.
pub(super) fn alert_of_beliefs(sections: &Sections) -> Result<Value, String> {
    let has_belief = components(&mut sections.get("hq/belief")?).next().is_some();
    let (level, now) =
        (if has_belief { "Hunt" } else { "Quiet" }, sections.get::<Value>("hq/clock")?);
    plain(cbor!({ "level" => level, "since" => now, "confirmed" => now }))
}
