//! Changes what a file says and keeps it well formed, as a forger would. Changed bytes seldom parse.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use ciborium::Value;
use dragnet_core::Sections;
use dragnet_store::{Part, PartWriter, RECORDING, Recording, Save};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use rand::seq::{IndexedMutRandom, IndexedRandom};
use rand::{Rng, RngExt};

const SAVED_HQ: &[u8] = b"dragnet-hq\n\x01";
const FLOATS: [f64; 14] = [
    0.0,
    -1.0,
    1e-30,
    0.5,
    300.0,
    -7e3,
    3e4,
    -9e4,
    9e8,
    -9e8,
    3e38,
    -3e38,
    f64::INFINITY,
    f64::NAN,
];
const WHOLES: [u64; 12] = [
    0,
    1,
    7,
    255,
    1000,
    65_535,
    9_999_999,
    (1 << 31) - 1,
    (1 << 32) - 1,
    1 << 40,
    1 << 58,
    u64::MAX,
];

/// The steps to one value. A field of a map is its place in the map, and then 0 for its key or 1.
type Path = Vec<usize>;

/// Changes one value of one section, and says which and how.
fn forge_sections(sections: &mut Sections, random: &mut impl Rng) -> Option<String> {
    let mut values: BTreeMap<String, Value> = sections
        .names()
        .filter_map(|name| Some((name.to_owned(), sections.get(name).ok()?)))
        .collect();
    // Rules and catalogs are checked as files are, and would take most of the draws.
    values.retain(|name, _| {
        !["run/rules", "run/catalog"].contains(&&**name) || random.random_ratio(1, 8)
    });
    let mut fields = BTreeMap::new();
    values.iter().for_each(|(name, value)| list(value, name, &mut Vec::new(), &mut fields));
    let (field, paths) = fields.iter().nth(random.random_range(0..fields.len().max(1)))?;
    let name = field.split('.').next()?;
    let value = values.get_mut(name)?;
    let change = change(value, paths, random)?;
    sections.put(name, value);
    Some(format!("{field}: {change}"))
}

/// Groups values by their fields' names, so that a rare field is drawn as often as a common one.
fn list(value: &Value, field: &str, path: &mut Path, fields: &mut BTreeMap<String, Vec<Path>>) {
    fields.entry(field.to_owned()).or_default().push(path.clone());
    let mut visit = |steps: &[usize], value, field: String| {
        path.extend(steps);
        list(value, &field, path, fields);
        path.truncate(path.len() - steps.len());
    };
    let kind = |value: &Value| if value.is_integer() { "n" } else { "*" };
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate().take(24) {
                visit(&[index], item, format!("{field}.{}", kind(item)));
            }
        }
        Value::Map(pairs) => {
            for (index, (key, item)) in pairs.iter().enumerate() {
                if !key.is_text() {
                    visit(&[index, 0], key, format!("{field}.key"));
                }
                visit(&[index, 1], item, format!("{field}.{}", key.as_text().unwrap_or("*")));
            }
        }
        _ => {}
    }
}

fn at<'a>(value: &'a mut Value, path: &[usize]) -> &'a mut Value {
    match (value, path) {
        (Value::Array(items), [index, rest @ ..]) => at(&mut items[*index], rest),
        (Value::Map(pairs), [index, 0, rest @ ..]) => at(&mut pairs[*index].0, rest),
        (Value::Map(pairs), [index, _, rest @ ..]) => at(&mut pairs[*index].1, rest),
        (value, _) => value,
    }
}

fn change(root: &mut Value, paths: &[Path], random: &mut impl Rng) -> Option<String> {
    let other = at(root, paths.choose(random)?).clone();
    let value = at(root, paths.choose(random)?);
    let way = random.random_range(0..8);
    match &mut *value {
        own if way == 0 && *own != other => *own = other,
        own if way == 1 && !own.is_null() && random.random() => *own = Value::Null,
        Value::Float(figure) => *figure = *FLOATS.choose(random)?,
        Value::Integer(whole) if way < 4 => {
            *whole = u64::try_from(*whole)
                .unwrap_or(0)
                .wrapping_add_signed(random.random_range(-3..=3))
                .into()
        }
        Value::Integer(whole) if way == 4 => *whole = random.random_range(0..80_u64).into(),
        Value::Integer(whole) => *whole = (*WHOLES.choose(random)?).into(),
        Value::Bool(truth) => *truth = !*truth,
        Value::Text(text) => *text = if way < 5 { String::new() } else { format!("{text}é/") },
        Value::Bytes(bytes) => bytes.truncate(bytes.len() / 2),
        Value::Array(items) => change_list(items, random)?,
        Value::Map(pairs) => change_list(pairs, random)?,
        own => *own = if way < 5 { (*WHOLES.choose(random)?).into() } else { other },
    }
    let forged = value.clone();
    // Most of a field's values are at rest, and the one that is in use may be any of them.
    if random.random_ratio(1, 3) && !forged.is_map() && !forged.is_array() {
        paths.iter().for_each(|path| *at(root, path) = forged.clone());
    }
    Some(format!("{:.80}", format!("{forged:?}")))
}

fn change_list<T: Clone>(items: &mut Vec<T>, random: &mut impl Rng) -> Option<()> {
    let index = random.random_range(0..items.len().max(1));
    let item = items.get(index)?.clone();
    match random.random_range(0..6) {
        0 => items.clear(),
        1 => items.truncate(index.max(1)),
        2 => items.reverse(),
        3 => items.extend(std::iter::repeat_n(item, if random.random() { 1 } else { 300 })),
        _ => drop(items.remove(index)),
    }
    Some(())
}

/// The same save or recording with one value changed.
pub fn forge_file(file: &[u8], random: &mut impl Rng) -> Option<(Vec<u8>, String)> {
    if file.starts_with(b"{") {
        return forge_lines(file, random);
    } else if file.starts_with(SAVED_HQ) {
        return forge_saved_hq(file, random);
    }
    let mut forged = Vec::new();
    if let Ok(mut save) = Save::read(file) {
        let change = forge_sections(&mut save.state, random)?;
        return save.write(&mut forged).ok().map(|()| (forged, change));
    }
    let mut recording = Recording::open(file).ok()?;
    let mut parts: Vec<Part> = std::iter::from_fn(|| recording.next_part().ok()?).collect();
    let change = match parts.choose_mut(random)? {
        Part::Start(save) => forge_sections(&mut save.state, random)?,
        Part::Chunk(chunk) => {
            let mut sections = Sections::default().with("chunk", chunk);
            let change = forge_sections(&mut sections, random)?;
            *chunk = sections.get("chunk").ok()?;
            change
        }
    };
    RECORDING.write_header(&mut forged).ok()?;
    let mut writer = PartWriter::default();
    parts
        .into_iter()
        .try_for_each(|part| writer.write(part, &mut forged))
        .ok()
        .map(|()| (forged, change))
}

/// Lines of the HQ protocol.
fn forge_lines(file: &[u8], random: &mut impl Rng) -> Option<(Vec<u8>, String)> {
    let mut sections = Sections::default();
    for (number, line) in serde_json::Deserializer::from_slice(file).into_iter().enumerate() {
        let line: serde_json::Value = line.ok()?;
        sections.put(&format!("{number:05}"), &line);
    }
    let change = forge_sections(&mut sections, random)?;
    let line = |name| Some(serde_json::to_string(&sections.get::<Value>(name).ok()?).ok()? + "\n");
    Some((sections.names().map(line).collect::<Option<String>>()?.into_bytes(), change))
}

fn forge_saved_hq(file: &[u8], random: &mut impl Rng) -> Option<(Vec<u8>, String)> {
    let mut plain = Vec::new();
    GzDecoder::new(file.strip_prefix(SAVED_HQ)?).read_to_end(&mut plain).ok()?;
    let mut saved: Value = ciborium::from_reader(&plain[..]).ok()?;
    let stored = dragnet_core::field(&mut saved, "sections").ok()?;
    let mut sections: Sections = stored.deserialized().ok()?;
    let change = forge_sections(&mut sections, random)?;
    *stored = Value::serialized(&sections).ok()?;
    plain.clear();
    ciborium::into_writer(&saved, &mut plain).ok()?;
    let mut packer = GzEncoder::new(SAVED_HQ.to_vec(), Compression::fast());
    packer.write_all(&plain).ok()?;
    Some((packer.finish().ok()?, change))
}
