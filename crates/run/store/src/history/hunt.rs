//! The migrations that gave HQ its guesses, and reports what those need.

use ciborium::{Value, cbor};
use dragnet_core::{Sections, components, each_field, field, set_field};

use super::units::{plain, rows};

/// Any later station gets its group's place on the ledger, which is higher than all of these.
pub(super) fn number_stations(stations: &mut Value, _: &Sections) -> Result<(), String> {
    components(stations).zip(0_u64..).try_for_each(|(it, number)| set_field(it, "number", number))
}

pub(super) fn no_looks_yet(sections: &Sections) -> Result<Value, String> {
    let stations = rows(sections, "field/station")?.into_iter();
    let empty = |(id, _): (u64, Value)| Value::Array(vec![id.into(), Value::Array(Vec::new())]);
    Ok(Value::Array(stations.map(empty).collect()))
}

fn fill_out_status(status: &mut Value) -> Result<(), String> {
    if status.is_null() {
        return Ok(());
    }
    set_field(status, "looks", Value::Array(Vec::new()))?;
    set_field(status, "vehicle", Value::Null)
}

pub(super) fn fill_out_reports(messages: &mut Value, _: &Sections) -> Result<(), String> {
    each_field(messages, "status", fill_out_status)?;
    each_field(messages, "Sighting", |sighting| set_field(sighting, "heads", 1))
}

pub(super) fn fill_out_last_statuses(reporters: &mut Value, _: &Sections) -> Result<(), String> {
    each_field(reporters, "last", fill_out_status)
}

pub(super) fn fill_out_known_statuses(units: &mut Value, _: &Sections) -> Result<(), String> {
    components(units).try_for_each(fill_out_status)
}

pub(super) fn explain_tasks(tasks: &mut Value, _: &Sections) -> Result<(), String> {
    components(tasks).try_for_each(|task| {
        let is_check = *field(task, "is_check")? == true.into();
        let is_guard = field(field(task, "purpose")?, "Objective").is_ok();
        let why = match (is_guard, is_check) {
            (true, _) => "Guard",
            (_, true) => "Check",
            _ => "Sweep",
        };
        set_field(task, "why", why)?;
        let fields = task.as_map_mut().ok_or("a task is no struct")?;
        fields.retain(|(key, _)| key.as_text() != Some("is_check"));
        Ok(())
    })
}

pub(super) fn no_trails_yet(_: &Sections) -> Result<Value, String> {
    plain(cbor!({ "dropped" => 0, "kept" => [] }))
}

pub(super) fn no_plan_yet(_: &Sections) -> Result<Value, String> {
    plain(cbor!({
        "plan" => null, "last_begun" => 0, "newest_report" => 0, "courses" => {}, "looked_for" => {},
        "guards" => { "posted" => {}, "splits" => {}, "open_stage" => 0 },
    }))
}
