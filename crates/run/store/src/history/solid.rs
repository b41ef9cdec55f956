//! Fills in what barriers and gates added to a save.

use ciborium::{Value, cbor};
use dragnet_core::{Sections, components, field, remove_field, set_field};

use super::units::plain;

pub(super) fn nothing_opened(_: &Sections) -> Result<Value, String> {
    plain(cbor!({ "gates" => {}, "gaps" => [], "orders" => [] }))
}

/// The maps of such saves have no gates, so hands do as well as keys.
pub(super) fn give_walkers_means(walks: &mut Value, _: &Sections) -> Result<(), String> {
    components(walks).try_for_each(|walk| {
        set_field(walk, "means", "Hands")?;
        set_field(walk, "setbacks", 0)?;
        Some(field(walk, "wayfinding")?).filter(|it| !it.is_null()).map_or(Ok(()), make_errand)
    })
}

pub(super) fn note_no_places_shut_off(bots: &mut Value, _: &Sections) -> Result<(), String> {
    components(bots).try_for_each(|bot| {
        let way = field(bot, "way")?;
        set_field(way, "shut_off", Value::Array(Vec::new()))?;
        set_field(way, "last_try", Value::Null)?;
        field(way, "finding")?
            .as_array_mut()
            .and_then(|it| it.first_mut())
            .map_or(Ok(()), make_errand)
    })
}

fn make_errand(search: &mut Value) -> Result<(), String> {
    let (from, to) = (field(search, "from")?.clone(), field(search, "to")?.clone());
    remove_field(search, "from")?;
    remove_field(search, "to")?;
    let errand = cbor!({ "from" => from, "to" => to, "heights" => [null, null], "within" => 0.0, "means" => "Hands" });
    set_field(search, "errand", plain(errand)?)
}
