//! The migrations that made the radio station and the helipad two objectives of a mission.

use ciborium::{Value, cbor};
use dragnet_core::{Sections, components, field, keep_fields, set_field};

use super::units::plain;

pub(super) fn objectives_of_the_round(sections: &Sections) -> Result<Value, String> {
    let (mut round, now): (Value, u64) =
        (sections.get("field/round")?, sections.get("field/clock")?);
    let mut take = |name| field(&mut round, name).cloned();
    let (stage, landing, waiting) = (take("stage")?, take("landing")?, take("waiting")?);
    let objective = |state: Value, opens: &Value| {
        let waiting = if state == "Open".into() { waiting.clone() } else { Value::Map(Vec::new()) };
        plain(cbor!({
            "pick" => null, "opens" => opens, "state" => state, "waiting" => waiting,
            "load" => "AtItsSite", "charges" => {},
        }))
    };
    let (done, begun) = (plain(cbor!({ "Done" => now }))?, Value::from(now));
    let has_landed = landing.as_integer().is_some_and(|landing| landing <= now.into());
    let locked = objective("Locked".into(), &Value::Null)?;
    let both = match stage.as_text() {
        Some("idle") => [locked.clone(), locked],
        _ if landing.is_null() => [objective("Open".into(), &begun)?, locked],
        Some("escape") => [objective(done.clone(), &begun)?, objective(done, &landing)?],
        Some(stage) if stage == "landed" || (stage != "called" && has_landed) => {
            [objective(done, &begun)?, objective("Open".into(), &landing)?]
        }
        _ => [objective(done, &begun)?, objective("Opening".into(), &landing)?],
    };
    Ok(Value::Array(both.into()))
}

pub(super) fn cut_round_down(round: &mut Value, _: &Sections) -> Result<(), String> {
    let deadline = field(round, "deadline")?.clone();
    keep_fields(round, &["stage"]);
    set_field(round, "ends", deadline)?;
    set_field(round, "own_outcome", Value::Null)
}

pub(super) fn list_what_bots_know(bots: &mut Value, _: &Sections) -> Result<(), String> {
    components(bots).try_for_each(|bot| {
        let knows_of_call = *field(bot, "knows_of_call")? == true.into();
        keep_fields(bot, &["doing", "way", "hid_from_guards", "searched"]);
        set_field(bot, "aiming_since", Value::Null)?;
        set_field(bot, "closed", Vec::from_iter(knows_of_call.then(|| Value::from(0))))
    })
}

pub(super) fn count_firings(progress: &mut Value, _: &Sections) -> Result<(), String> {
    components(field(progress, "waiting")?).try_for_each(widen_watch)?;
    widen_watch(field(progress, "until")?)?;
    set_field(progress, "spawned", 0)?;
    set_field(progress, "runaway", Value::Null)
}

fn widen_watch(watch: &mut Value) -> Result<(), String> {
    let matched = Some(field(watch, "matched_at")?.clone()).filter(|tick| !tick.is_null());
    *watch = plain(cbor!({
        "firings" => 0, "streak" => [0, 0],
        "leaves" => [{ "matches" => Vec::from_iter(matched), "others" => 0, "nearest" => null, "is_spent" => false }],
    }))?;
    Ok(())
}

pub(super) fn nothing_known(_: &Sections) -> Result<Value, String> {
    plain(cbor!({ "done" => [], "picked" => {} }))
}

pub(super) fn wrap_alarms_in_reports(alarms: &mut Value, _: &Sections) -> Result<(), String> {
    for alarm in alarms.as_array_mut().into_iter().flatten() {
        let antenna = field(field(alarm, "raised")?, "at")?.clone();
        let [mut news, mut report] = [alarm.clone(), alarm.clone()];
        keep_fields(&mut news, &["objective", "raised"]);
        keep_fields(&mut report, &["id", "from"]);
        keep_fields(alarm, &["until", "spoilt"]);
        set_field(&mut report, "news", Value::Map(vec![("Alarm".into(), news)]))?;
        set_field(&mut report, "status", Value::Null)?;
        set_field(alarm, "report", report)?;
        set_field(alarm, "antenna", antenna)?;
    }
    Ok(())
}
