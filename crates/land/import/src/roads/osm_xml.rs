//! Reads OSM XML.

use std::io::{self, BufRead, Read};
use std::path::Path;
use std::str::FromStr;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::osm::{Elements, MAX_PARTS, Member, State, Version, check_remark};
use crate::input::{self, Input};
use crate::tags::Tags;

const MAX_DEPTH: usize = 16;
const NOT_UTF_8: &str = "the text is not UTF-8, as OSM XML must be; save it again in that encoding";

pub(super) fn read(path: &Path) -> Result<Elements, String> {
    let open = || input::open_unpacked(path).map(input::text).map_err(|error| error.to_string());
    let mut reader = Reader::from_reader(open()?);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser::default();
    match parser.parse(&mut reader) {
        Ok(()) => parser.elements.finish(),
        Err(Fault::Io(error)) => Err(error.to_string()),
        Err(Fault::Content(cause)) => {
            let before = open()?.take(reader.buffer_position().saturating_sub(1));
            Err(format!(
                "line {}: {cause}",
                before.split(b'\n').map_while(Result::ok).count().max(1)
            ))
        }
    }
}

enum Fault {
    Io(std::sync::Arc<io::Error>),
    Content(String),
}

/// The node, way or relation being read.
#[derive(Default)]
struct Open {
    id: i64,
    version: Version,
    at: (f64, f64),
    /// A way's own, or those of a relation's last member.
    nodes: Vec<i64>,
    members: Vec<Member>,
    tags: Tags,
}

#[derive(Default)]
struct Parser {
    elements: Elements,
    open: Open,
    depth: usize,
    is_in_remark: bool,
}

impl Parser {
    fn parse(&mut self, reader: &mut Reader<Input>) -> Result<(), Fault> {
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer) {
                Ok(Event::Start(element)) => self.start(&element),
                Ok(Event::End(element)) => self.end(element.name().0),
                Ok(Event::Text(words)) if self.is_in_remark => check_remark(&words),
                Ok(Event::Eof) if self.depth == 0 => return Ok(()),
                Ok(Event::Eof) => Err("the file is truncated: it ends before </osm>".into()),
                Ok(_) => Ok(()),
                Err(quick_xml::Error::Io(error)) => return Err(Fault::Io(error)),
                Err(quick_xml::Error::Encoding(_)) => Err(NOT_UTF_8.into()),
                Err(error) => Err(format!("the XML is truncated or malformed: {error}")),
            }
            .map_err(Fault::Content)?;
        }
    }

    fn start(&mut self, element: &BytesStart) -> Result<(), String> {
        self.depth += 1;
        let name = element.name().0;
        match name {
            // UTF-16 with no byte-order mark can pass for UTF-8 that is full of zeros.
            _ if self.depth == 1 && name.contains('\0') => return Err(NOT_UTF_8.into()),
            _ if self.depth == 1 && name != "osm" => {
                return Err(format!("expected an <osm> document, found <{}>", name.escape_debug()));
            }
            "error" => {
                return Err("the server broke off its answer with an <error>; ask again".into());
            }
            _ => {}
        }
        self.is_in_remark = name == "remark";
        let place = || Ok::<_, String>((number(element, "lon")?, number(element, "lat")?));
        match name {
            "node" | "way" | "relation" => {
                let version = version(element)?;
                let at =
                    if name == "node" && !version.is_deleted() { place()? } else { (0.0, 0.0) };
                self.open = Open { id: number(element, "id")?, version, at, ..Open::default() };
            }
            // Overpass's `out geom` puts positions on the references, and gives a member's no IDs.
            "nd" => {
                let has = |key| text(element, key).map(|value| !value.is_empty());
                let id = has("ref")?.then(|| number(element, "ref")).transpose()?;
                let at = has("lat")?.then(place).transpose()?;
                self.open.nodes.push(self.elements.add_inline(id, at)?);
            }
            "member" if text(element, "type")? == "way" => {
                self.open
                    .members
                    .push((number(element, "ref")?, text(element, "role")? == "inner"));
            }
            "tag" => self.open.tags.insert(&text(element, "k")?, &text(element, "v")?),
            "bounds" if self.depth == 2 => {
                let sides = ["minlon", "minlat", "maxlon", "maxlat"];
                self.elements.add_bounds(sides.map(|key| number(element, key).unwrap_or(f64::NAN)));
            }
            // As Osmosis writes it.
            "bound" if self.depth == 2 => {
                let sides = text(element, "box")?;
                let sides: Vec<f64> = sides.split(',').flat_map(|it| it.trim().parse()).collect();
                if let [south, west, north, east] = sides[..] {
                    self.elements.add_bounds([west, south, east, north]);
                }
            }
            _ => {}
        }
        match self.open.nodes.len().max(self.open.members.len()) > MAX_PARTS
            || self.depth > MAX_DEPTH
        {
            true => Err(format!(
                "an element has more than the limit of {MAX_PARTS} parts, or of {MAX_DEPTH} levels"
            )),
            false => Ok(()),
        }
    }

    fn end(&mut self, name: &str) -> Result<(), String> {
        (self.depth, self.is_in_remark) = (self.depth.saturating_sub(1), false);
        if let ("member", Some(&(way, _))) = (name, self.open.members.last())
            && !self.open.nodes.is_empty()
        {
            return self.elements.add_way(
                (way, Version::default()),
                std::mem::take(&mut self.open.nodes),
                Tags::default(),
            );
        }
        if self.depth != 1 {
            return Ok(());
        }
        let Open { id, version, at, nodes, members, tags } = std::mem::take(&mut self.open);
        match name {
            "node" => self.elements.add_node((id, version), at, tags),
            "way" => self.elements.add_way((id, version), nodes, tags),
            "relation" => self.elements.add_relation((id, version), members, tags),
            _ => Ok(()),
        }
    }
}

/// A history marks what was deleted with `visible`. JOSM keeps it too, and marks it with `action`.
fn version(element: &BytesStart) -> Result<Version, String> {
    let state = match (&*text(element, "visible")?, &*text(element, "action")?) {
        ("false", _) | (_, "delete") => State::Deleted,
        (_, "modify") => State::Modified,
        _ => State::Published,
    };
    Ok(Version { number: text(element, "version")?.trim().parse().unwrap_or(0), state })
}

/// An attribute's value; empty if it is absent.
fn text<'a>(element: &'a BytesStart, key: &str) -> Result<std::borrow::Cow<'a, str>, String> {
    let attribute = element.try_get_attribute(key).map_err(|error| error.to_string())?;
    let value = attribute.map(|attribute| attribute.normalized_value(XmlVersion::Implicit1_0));
    value.transpose().map(Option::unwrap_or_default).map_err(|error| format!("in `{key}`: {error}"))
}

fn number<T: FromStr>(element: &BytesStart, key: &str) -> Result<T, String> {
    let value = text(element, key)?;
    let name = element.name().0;
    value.trim().parse().map_err(|_| format!("<{name}> needs a number in `{key}`, found {value:?}"))
}
