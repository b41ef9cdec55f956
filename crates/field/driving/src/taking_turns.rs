//! A manoeuvre is planned round what stands, so nobody starts one, or sets off, where that would spoil another.

use dragnet_core::StableId;
use dragnet_map::OTHER_LEVEL_M;

use crate::cab::Cab;
use crate::pedals::CREEP_SPEED;
use crate::traffic::{STANDING_SPEED, Seen};

/// Nobody sets off while a stranger's manoeuvre is within this of him.
const PASSED_M: f32 = 4.0;
/// Of two who manoeuvre within this of each other, one waits.
const BESIDE_M: f32 = 2.5;
/// The room that a manoeuvre waits for: from a column-mate's, and from a stranger who is on the move.
const MATE_M: f32 = 8.0;
const STRANGER_M: f32 = 12.0;
/// Traffic is given the room to stop by braking this hard.
const BRAKING: f32 = 1.5;

/// Someone whose manoeuvre has come close to this one, and goes first: a column-mate who is further
/// on, or a stranger who moves while this vehicle stands.
pub(crate) fn manoeuvring_first<'a>(cab: &Cab, near: &[&'a Seen<'a>]) -> Option<&'a Seen<'a>> {
    let here = cab.footprint(cab.stance());
    let goes_first = |other: &Seen| match other.place {
        Some(place) if std::ptr::eq(place.course, cab.course) => place.progress > cab.progress,
        _ => cab.speed().abs() < CREEP_SPEED / 2.0 && other.velocity.length() > CREEP_SPEED / 2.0,
    };
    near.iter().copied().find(|other| {
        other.is_manoeuvring()
            && goes_first(other)
            && here.gap(&other.footprint) < BESIDE_M
            && (other.at.y - cab.motion.position.y).abs() < OTHER_LEVEL_M
    })
}

/// Someone of another column who is working his way round this vehicle.
pub(crate) fn passing_close<'a>(
    cab: &Cab,
    near: &[&'a Seen<'a>],
    column: Option<StableId>,
) -> Option<&'a Seen<'a>> {
    let here = cab.footprint(cab.stance());
    near.iter().copied().find(|other| {
        other.is_manoeuvring() && other.column() != column && here.gap(&other.footprint) < PASSED_M
    })
}

/// Someone to wait for before a manoeuvre is begun.
pub(crate) fn in_the_way_of_a_manoeuvre<'a>(
    cab: &Cab,
    near: &[&'a Seen<'a>],
    column: Option<StableId>,
) -> Option<&'a Seen<'a>> {
    let here = cab.footprint(cab.stance());
    near.iter().copied().find(|other| {
        let closing =
            other.velocity.dot((here.centre - other.footprint.centre).normalize_or_zero());
        let room = match other.column() == column {
            true if other.is_manoeuvring() => MATE_M,
            false if other.is_manoeuvring() => STRANGER_M,
            false if closing >= STANDING_SPEED => STRANGER_M + closing * closing / (2.0 * BRAKING),
            _ => return false,
        };
        here.gap(&other.footprint) < room
            && (other.at.y - cab.motion.position.y).abs() < OTHER_LEVEL_M + room / 8.0
    })
}
