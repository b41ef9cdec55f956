//! How lines, areas, marks and words are drawn.

use glam::Vec2;
use svg::node::element::{Group, Path, Text};

use crate::output::xml::xml_text;

/// What every plot begins with, and no drawing program's file does.
pub const PLOT_START: &str = r#"<svg font-family="DejaVu Sans, Verdana, sans-serif" height="#;
pub(super) const INK: &str = "#1d232a";

/// How something is drawn, on the map and in the legend alike.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Area(&'static str),
    /// An area that can be seen through, with its opacity.
    Wash(&'static str, f32),
    Line(&'static str, f32),
    /// A colour, a width, and the lengths of dashes and gaps.
    Dashes(&'static str, f32, &'static str),
    /// A colour, and path data around the origin.
    Mark(&'static str, &'static str),
}

pub(super) const DOT: &str = "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0";
pub(super) const SQUARE: &str = "M-4-4h8v8h-8z";
pub(super) const DIAMOND: &str = "M0-6l6 6-6 6-6-6z";
pub(super) const TRIANGLE: &str = "M0-7l5 11h-10z";
pub(super) const CROSS: &str = "M-6-4l2-2 4 4 4-4 2 2-4 4 4 4-2 2-4-4-4 4-2-2 4-4z";

pub(super) fn shape(style: Style, data: String) -> Path {
    let path = Path::new().set("d", data);
    match style {
        Style::Area(colour) => path.set("fill", colour),
        Style::Wash(colour, opacity) => path.set("fill", colour).set("fill-opacity", opacity),
        Style::Line(colour, width) => {
            let line = path.set("fill", "none").set("stroke", colour).set("stroke-width", width);
            line.set("stroke-linecap", "round").set("stroke-linejoin", "round")
        }
        Style::Dashes(colour, width, dashes) => {
            let line = path.set("fill", "none").set("stroke", colour).set("stroke-width", width);
            line.set("stroke-dasharray", dashes)
        }
        Style::Mark(colour, _) => path.set("fill", colour).set("stroke", "white"),
    }
}

pub(super) fn mark(style: Style, at: Vec2) -> Path {
    let outline = if let Style::Mark(_, outline) = style { outline } else { DOT };
    shape(style, outline.to_owned()).set("transform", format!("translate({:.1} {:.1})", at.x, at.y))
}

pub(super) fn text(at: Vec2, size: f32, words: &str) -> Text {
    Text::new(xml_text(words))
        .set("x", at.x.round())
        .set("y", at.y.round())
        .set("font-size", size)
        .set("fill", INK)
}

pub(super) fn numbered(at: Vec2, number: usize) -> Group {
    let disc = mark(Style::Mark(INK, "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0"), at);
    let figure = text(at + Vec2::Y * 3.5, 10.0, &number.to_string()).set("fill", "white");
    Group::new().add(disc).add(figure.set("text-anchor", "middle"))
}
