//! Lays the figures that differ over the default rules.

use dragnet_core::{Checker, listed};
use dragnet_sim::{Rules, StrategyName};
use serde::Deserialize;
use serde_json::{Value, json};

/// Switches that older files and saves may hold. What each turned on is now always on.
const RETIRED: [(&str, &str); 4] = [
    ("field", "reports_stopped_escapees"),
    ("infantry", "reacts"),
    ("round", "bots_talk"),
    ("round", "bots_keep_low"),
];

/// Faults go to the checker, and leave the rules as they were.
pub(crate) fn patch(checker: &mut Checker, rules: &mut Rules, differences: &Value) {
    let mut merged = json!(rules);
    merge(checker, &mut merged, &without_retired(differences.clone()));
    match serde_json::from_value::<Rules>(merged) {
        Ok(patched) => {
            patched.check(checker);
            *rules = patched;
        }
        Err(error) => checker.fail(error.to_string()),
    }
}

fn without_retired(mut settings: Value) -> Value {
    for (group, name) in RETIRED {
        let fields = settings.get_mut(group).and_then(Value::as_object_mut);
        if fields.and_then(|it| it.shift_remove(name)).is_some_and(|it| it != true) {
            tracing::warn!("rules.{group}.{name} is no longer a setting, and counts as true");
        }
    }
    settings
}

fn merge(checker: &mut Checker, base: &mut Value, difference: &Value) {
    match (base, difference) {
        (Value::Object(base), Value::Object(fields)) => {
            for (field, difference) in fields {
                checker.within(field, |checker| match base.get_mut(field) {
                    Some(base) => merge(checker, base, difference),
                    None => {
                        checker.fail(format!("unknown field; allowed: {}", listed(base.keys())))
                    }
                });
            }
        }
        // RON's `()` has no fields to tell that it is a struct.
        (Value::Object(_), Value::Null) => {}
        (Value::Object(base), _) => {
            checker.fail(format!("expected (field: value, …), of {}", listed(base.keys())))
        }
        (Value::Bool(base), &Value::Bool(given)) => *base = given,
        (Value::Bool(_), _) => checker.fail("expected true or false"),
        // The strategy is the only setting that is a word.
        (base @ Value::String(_), _) => match StrategyName::deserialize(difference) {
            Ok(_) => *base = difference.clone(),
            Err(_) => checker.fail("expected Intercept or Outward"),
        },
        (base, _) if base.is_u64() => match difference.as_u64() {
            Some(whole) if whole <= u64::from(u32::MAX) => *base = whole.into(),
            _ => checker
                .fail(format!("expected a whole number that is not negative, such as {base}")),
        },
        (base, Value::Number(_)) => *base = difference.clone(),
        (base, _) => checker.fail(format!(
            "expected a finite number, such as {:.2}",
            base.as_f64().unwrap_or_default()
        )),
    }
}
