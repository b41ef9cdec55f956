//! What a stored type looks like to a reader. It holds no type's name, so a type can be renamed.

use std::fmt;

const WIDTH: usize = 100;
const INDENT: &str = "  ";

pub(super) type Named = Vec<(&'static str, Shape)>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    /// The tracer has not got here.
    #[default]
    Unknown,
    Plain(&'static str),
    Option(Box<Shape>),
    List(Box<Shape>),
    Map(Box<[Shape; 2]>),
    Tuple(Vec<Shape>),
    Struct(Named),
    Enum(Named),
}

impl Shape {
    /// Whether the tracer got everywhere. It cannot get past a value that refuses what it makes up.
    pub fn is_complete(&self) -> bool {
        match self {
            Self::Unknown => false,
            Self::Plain(_) => true,
            Self::Option(inner) | Self::List(inner) => inner.is_complete(),
            Self::Map(pair) => pair.iter().all(Self::is_complete),
            Self::Tuple(items) => items.iter().all(Self::is_complete),
            Self::Struct(named) | Self::Enum(named) => named.iter().all(|it| it.1.is_complete()),
        }
    }

    /// On one line if that is short, and otherwise with a line for each part.
    fn text(&self) -> String {
        let named = |named: &Named| {
            let part = |(name, shape): &(&str, Shape)| match shape {
                Self::Plain("()") => (*name).to_owned(),
                _ => format!("{name}: {}", shape.text()),
            };
            named.iter().map(part).collect::<Vec<_>>()
        };
        let (open, parts, close) = match self {
            Self::Unknown => return "unknown".to_owned(),
            Self::Plain(word) => return (*word).to_owned(),
            Self::Option(inner) => return format!("{}?", inner.text()),
            Self::List(inner) => return format!("[{}]", inner.text()),
            Self::Map(pair) => return format!("[{} => {}]", pair[0].text(), pair[1].text()),
            Self::Tuple(items) if items.len() > 2 && items.iter().all(|it| *it == items[0]) => {
                return format!("[{}; {}]", items[0].text(), items.len());
            }
            Self::Tuple(items) => {
                return format!(
                    "({})",
                    items.iter().map(Self::text).collect::<Vec<_>>().join(", ")
                );
            }
            Self::Struct(fields) => ("{", named(fields), "}"),
            Self::Enum(variants) => ("enum {", named(variants), "}"),
        };
        let line = format!("{open}{}{close}", parts.join(", "));
        if line.len() <= WIDTH && !line.contains('\n') {
            return line;
        }
        let lines = parts.iter().flat_map(|part| part.lines());
        format!("{open}\n{}{close}", lines.map(|it| format!("{INDENT}{it}\n")).collect::<String>())
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text())
    }
}
