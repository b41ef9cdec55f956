//! Reads OSM XML.

use std::io::{self, BufRead, Read};
use std::path::Path;
use std::str::FromStr;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::features::Features;
use crate::input::{self, Input};
use crate::osm::{Elements, Member};
use crate::tags::Tags;

pub(crate) fn read(path: &Path) -> Result<Features, String> {
    let open = || input::open_unpacked(path).map(input::text).map_err(|error| error.to_string());
    let mut reader = Reader::from_reader(open()?);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser::default();
    match parser.parse(&mut reader) {
        Ok(()) => Ok(parser.elements.into_features()),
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

/// The way or relation being read.
#[derive(Default)]
struct Open {
    id: i64,
    is_deleted: bool,
    nodes: Vec<i64>,
    members: Vec<Member>,
    tags: Tags,
}

#[derive(Default)]
struct Parser {
    elements: Elements,
    open: Open,
    depth: usize,
}

impl Parser {
    fn parse(&mut self, reader: &mut Reader<Input>) -> Result<(), Fault> {
        let mut buffer = Vec::new();
        loop {
            buffer.clear();
            match reader.read_event_into(&mut buffer) {
                Ok(Event::Start(element)) => self.start(&element),
                Ok(Event::End(element)) => self.end(element.name().0),
                Ok(Event::Eof) if self.depth == 0 => return Ok(()),
                Ok(Event::Eof) => Err("the file is truncated: it ends before </osm>".into()),
                Ok(_) => Ok(()),
                Err(quick_xml::Error::Io(error)) => return Err(Fault::Io(error)),
                Err(error) => Err(format!("the XML is truncated or malformed: {error}")),
            }
            .map_err(Fault::Content)?;
        }
    }

    fn start(&mut self, element: &BytesStart) -> Result<(), String> {
        self.depth += 1;
        let name = element.name().0;
        if self.depth == 1 && name != "osm" {
            return Err(format!("expected an <osm> document, found <{}>", name.escape_debug()));
        }
        // JOSM keeps what was deleted in the file, and marks it.
        let is_deleted = || -> Result<bool, String> {
            Ok(text(element, "action")? == "delete" || text(element, "visible")? == "false")
        };
        match name {
            "node" if !is_deleted()? => {
                let (lon, lat) = (number(element, "lon")?, number(element, "lat")?);
                self.elements.add_node(number(element, "id")?, lon, lat)?;
            }
            "way" | "relation" => {
                self.open = Open {
                    id: number(element, "id")?,
                    is_deleted: is_deleted()?,
                    ..Open::default()
                };
            }
            // Overpass's `out geom` puts positions on the references themselves.
            "nd" if !text(element, "ref")?.is_empty() => {
                let id = number(element, "ref")?;
                self.open.nodes.push(id);
                if !text(element, "lat")?.is_empty() {
                    self.elements.add_node(id, number(element, "lon")?, number(element, "lat")?)?;
                }
            }
            "member" if text(element, "type")? == "way" => {
                self.open
                    .members
                    .push((number(element, "ref")?, text(element, "role")? == "inner"));
            }
            "tag" => self.open.tags.insert(&text(element, "k")?, &text(element, "v")?),
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: &str) -> Result<(), String> {
        self.depth = self.depth.saturating_sub(1);
        if self.depth == 1 {
            let open = std::mem::take(&mut self.open);
            match name {
                "way" if !open.is_deleted => {
                    self.elements.add_way(open.id, open.nodes, open.tags)?
                }
                "relation" if !open.is_deleted => {
                    self.elements.add_relation(open.members, open.tags)
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// An attribute's value; empty if it is absent.
fn text<'a>(element: &'a BytesStart, key: &str) -> Result<std::borrow::Cow<'a, str>, String> {
    let attribute = element.try_get_attribute(key).map_err(|error| error.to_string())?;
    Ok(attribute.map(|attribute| attribute.value).unwrap_or_default())
}

fn number<T: FromStr>(element: &BytesStart, key: &str) -> Result<T, String> {
    let value = text(element, key)?;
    let name = element.name().0;
    value.trim().parse().map_err(|_| format!("<{name}> needs a number in `{key}`, found {value:?}"))
}
