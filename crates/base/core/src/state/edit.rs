//! Small edits of decoded CBOR, for migrations.

use ciborium::Value;

/// Each entity's value in a component's section, which is a list of `[id, value]`.
pub fn components(section: &mut Value) -> impl Iterator<Item = &mut Value> {
    let rows = section.as_array_mut().into_iter().flatten();
    rows.filter_map(|row| row.as_array_mut()?.get_mut(1))
}

/// Gives a struct a field, or a field another value.
pub fn set_field(of: &mut Value, name: &str, value: impl Into<Value>) -> Result<(), String> {
    let fields = of.as_map_mut().ok_or_else(|| format!("there is no struct to hold {name:?}"))?;
    fields.retain(|(key, _)| key.as_text() != Some(name));
    fields.push((name.into(), value.into()));
    Ok(())
}

/// A struct's field, or what an enum's variant holds.
pub fn field<'a>(of: &'a mut Value, name: &str) -> Result<&'a mut Value, String> {
    let mut fields = of.as_map_mut().into_iter().flatten();
    let found = fields.find(|(key, _)| key.as_text() == Some(name));
    found.map(|(_, value)| value).ok_or_else(|| format!("it lacks the field {name:?}"))
}

/// Drops all other fields of a struct.
pub fn keep_fields(of: &mut Value, names: &[&str]) {
    if let Some(fields) = of.as_map_mut() {
        fields.retain(|(key, _)| key.as_text().is_some_and(|key| names.contains(&key)));
    }
}

/// Visits every field of that name, however deep it lies.
pub fn each_field(
    within: &mut Value,
    name: &str,
    visit: fn(&mut Value) -> Result<(), String>,
) -> Result<(), String> {
    match within {
        Value::Array(items) => items.iter_mut().try_for_each(|item| each_field(item, name, visit)),
        Value::Map(fields) => fields.iter_mut().try_for_each(|(key, value)| match key.as_text() {
            Some(key) if key == name => visit(value),
            _ => each_field(value, name, visit),
        }),
        _ => Ok(()),
    }
}

pub fn remove_field(of: &mut Value, name: &str) -> Result<(), String> {
    field(of, name)?;
    of.as_map_mut().into_iter().for_each(|it| it.retain(|(key, _)| key.as_text() != Some(name)));
    Ok(())
}
