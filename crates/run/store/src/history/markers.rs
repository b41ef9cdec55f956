//! Makes components of what fields of people, units and journeys stood for.

use std::collections::BTreeMap;

use ciborium::Value;
use dragnet_core::{Sections, field, set_field};

pub(super) fn sides_of_people(sections: &Sections) -> Result<Value, String> {
    let side = |character: &Value| if character.is_null() { "Escapees" } else { "Hq" };
    derive(sections, ("field/person", "character"), |it| Some(side(it).into()))
}

pub(super) fn assigned_convoys(sections: &Sections) -> Result<Value, String> {
    derive(sections, ("field/unit", "is_convoy"), |it| it.as_bool()?.then_some(Value::Null))
}

pub(super) fn strict_journeys(sections: &Sections) -> Result<Value, String> {
    derive(sections, ("field/journey", "convoy"), |it| (!it.is_null()).then_some(Value::Null))
}

pub(super) fn move_tactics_to_convoys(
    convoys: &mut Value,
    sections: &Sections,
) -> Result<(), String> {
    let mut journeys = BTreeMap::from_iter(sections.get::<Vec<(u64, Value)>>("field/journey")?);
    let mut rows = Vec::new();
    for (id, mut convoy) in sections.get::<Vec<(u64, Value)>>("field/convoy")? {
        let journey = journeys.get_mut(&id).ok_or("a convoy has no journey")?;
        set_field(&mut convoy, "tactics", field(journey, "tactics")?.clone())?;
        rows.push(Value::Array(vec![id.into(), convoy]));
    }
    *convoys = rows.into();
    Ok(())
}

/// An errand of the first release did not say. A man who is fetched lies where he fell.
pub(super) fn say_where_the_fallen_lie(
    errands: &mut Value,
    sections: &Sections,
) -> Result<(), String> {
    let mut bodies = BTreeMap::from_iter(sections.get::<Vec<(u64, Value)>>("field/on_foot")?);
    let mut rows = Vec::new();
    for (id, mut errand) in sections.get::<Vec<(u64, Value)>>("field/fetching")? {
        if field(&mut errand, "at")?.is_null() {
            let whom = field(&mut errand, "whom")?.deserialized().map_err(|it| it.to_string())?;
            let Some(body) = bodies.get_mut::<u64>(&whom) else { continue };
            set_field(&mut errand, "at", field(body, "at")?.clone())?;
        }
        rows.push(Value::Array(vec![id.into(), errand]));
    }
    *errands = rows.into();
    Ok(())
}

/// A new section, from one field of each component of another.
fn derive(
    sections: &Sections,
    (section, name): (&str, &str),
    make: impl Fn(&Value) -> Option<Value>,
) -> Result<Value, String> {
    let mut rows = Vec::new();
    for (id, mut old) in sections.get::<Vec<(Value, Value)>>(section)? {
        rows.extend(make(field(&mut old, name)?).map(|new| Value::Array(vec![id, new])));
    }
    Ok(rows.into())
}
