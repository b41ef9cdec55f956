//! The migrations that made one kind of unit of patrols and convoys.

use std::collections::BTreeMap;

use ciborium::{Value, cbor};
use dragnet_core::{Sections, each_field, field, set_field};

/// The crews of the only convoy that there was.
const CONVOY_BODIES: u64 = 19;

/// A component's section, as each entity's ID and value.
pub(super) fn rows(sections: &Sections, name: &str) -> Result<Vec<(u64, Value)>, String> {
    sections.get(name)
}

fn take(of: &mut Value, name: &str) -> Result<Value, String> {
    field(of, name).cloned()
}

pub(super) fn plain(value: Result<Value, ciborium::value::Error>) -> Result<Value, String> {
    value.map_err(|error| error.to_string())
}

pub(super) fn of_patrols_and_convoys(sections: &Sections) -> Result<Value, String> {
    let blank = plain(cbor!({
        "formation" => null, "is_convoy" => false, "stays" => false, "roams" => false, "post" => null,
        "standing_order" => null, "command" => 0, "is_tasked" => false, "swept" => null,
        "rests_until" => 0,
    }))?;
    let mut units = BTreeMap::new();
    let mut groups: BTreeMap<_, _> = rows(sections, "field/group")?.into_iter().collect();
    for (id, mut patrol) in rows(sections, "field/patrol")? {
        let group = groups.get_mut(&id).ok_or("a patrol is no group")?;
        let (takes_tasks, command) =
            (take(&mut patrol, "takes_tasks")?, take(&mut patrol, "command")?);
        let unit = units.entry(id).or_insert(blank.clone());
        set_field(unit, "name", take(group, "name")?)?;
        set_field(unit, "groups", vec![Value::from(id)])?;
        set_field(unit, "stays", takes_tasks == false.into())?;
        set_field(unit, "roams", takes_tasks)?;
        set_field(unit, "is_tasked", command != 0.into())?;
        set_field(unit, "command", command)?;
        set_field(unit, "swept", take(&mut patrol, "swept")?)?;
    }
    for (id, mut convoy) in rows(sections, "field/convoy")? {
        let source = take(&mut convoy, "source")?;
        let record = plain(cbor!({ "Convoy" => { "source" => source } }))?;
        let is_crew = |group: &mut Value| take(group, "record").is_ok_and(|it| it == record);
        let crews = groups.iter_mut().filter_map(|(&id, group)| is_crew(group).then(|| id.into()));
        let unit = units.entry(id).or_insert(blank.clone());
        set_field(unit, "groups", crews.collect::<Vec<Value>>())?;
        set_field(unit, "name", source)?;
        set_field(unit, "formation", "supply")?;
        set_field(unit, "is_convoy", true)?;
    }
    plain(Value::serialized(&units.into_iter().collect::<Vec<_>>()))
}

pub(super) fn memberships(sections: &Sections) -> Result<Value, String> {
    let mut links = Vec::new();
    for (id, mut unit) in rows(sections, "field/unit")? {
        let groups = take(&mut unit, "groups")?.into_array().unwrap_or_default();
        links.extend(groups.into_iter().map(|group| Value::Array(vec![group, id.into()])));
    }
    Ok(links.into())
}

pub(super) fn tasks_of_errands(sections: &Sections) -> Result<Value, String> {
    let stances: BTreeMap<_, _> = rows(sections, "field/on_foot")?.into_iter().collect();
    let members: BTreeMap<_, _> =
        sections.get::<Vec<(u64, Vec<u64>)>>("field/member_of")?.into_iter().collect();
    let mut tasks = Vec::new();
    for (id, mut patrol) in rows(sections, "field/patrol")? {
        let errand = &mut take(&mut patrol, "errand")?;
        let working = |until: Value| plain(cbor!({ "Working" => { "until" => until } }));
        // A garrison kept no point, so it gets the one where its first man stands.
        let first_man =
            members.get(&id).and_then(|men| men.iter().find_map(|man| stances.get(man)));
        let (order, at, step) = if let Ok(at) = take(errand, "ToSearch") {
            ("Search", at, "Walking".into())
        } else if let Ok(at) = take(errand, "ToGarrison") {
            ("Garrison", at, "Walking".into())
        } else if let Ok(search) = field(errand, "Searching") {
            ("Search", take(search, "at")?, working(take(search, "until")?)?)
        } else if let Some(stance) = first_man.filter(|_| errand.as_text() == Some("Garrison")) {
            let [x, _, z]: [Value; 3] =
                take(&mut stance.clone(), "at")?.deserialized().map_err(|it| it.to_string())?;
            ("Garrison", vec![x, z].into(), working(u64::MAX.into())?)
        } else {
            continue;
        };
        tasks.push(plain(cbor!([id, {
            "order" => { order => { "at" => at } }, "giver" => "Hq", "point" => 0, "goal" => at,
            "step" => step, "drives" => 0,
        }]))?);
    }
    Ok(tasks.into())
}

/// A search or a garrison is an `Order` now, and a patrol's duty is a `Unit`'s.
pub(super) fn reword(section: &mut Value, _: &Sections) -> Result<(), String> {
    each_field(section, "directive", |directive| {
        if field(directive, "Search").is_ok() || field(directive, "Garrison").is_ok() {
            *directive = plain(cbor!({ "Order" => directive }))?;
        }
        Ok(())
    })?;
    each_field(section, "duty", |duty| {
        let Ok(mut unit) = take(duty, "Patrol") else { return Ok(()) };
        let tasking = if take(&mut unit, "command")? == 0.into() { "Own" } else { "Tasked" };
        set_field(&mut unit, "tasking", tasking)?;
        set_field(&mut unit, "is_motorised", false)?;
        set_field(&mut unit, "has_standing_order", false)?;
        plain(cbor!({ "Unit" => unit })).map(|unit| *duty = unit)
    })
}

pub(super) fn count_reserved_bodies(pool: &mut Value, _: &Sections) -> Result<(), String> {
    let mut reservations = pool.as_map_mut().into_iter().flatten();
    reservations.try_for_each(|(_, reservation)| set_field(reservation, "bodies", CONVOY_BODIES))
}
