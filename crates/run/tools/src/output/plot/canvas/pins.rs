//! Marks and numbers that make room for each other.

use std::f32::consts::TAU;

use glam::Vec2;
use svg::Node;
use svg::node::element::Group;

use super::{Canvas, INK, Style, mark, shape, text};

/// The room that a pin takes.
const PIN_PX: f32 = 15.0;
/// So many pins within so many pixels leave no room for a remark.
const CROWD: (usize, f32) = (4, 70.0);

impl Canvas {
    /// A mark for so many events at a point. It moves aside, on a thread, from any that is there already.
    pub fn pin(&mut self, name: &str, style: Style, at: Vec2, count: usize) {
        let spot = self.free_spot(at, 0);
        self.explain(name, style);
        self.add(mark(style, spot));
        if count > 1 {
            self.add_haloed(text(spot + Vec2::new(5.0, -3.0), 9.0, &count.to_string()));
        }
    }

    /// Puts the next number beside a point, and its words under the legend.
    pub fn call_out(&mut self, at: Vec2, words: String) {
        let spot = self.free_spot(at, 2);
        self.story.push(words);
        self.labels.append(numbered(spot, self.story.len()));
    }

    fn free_spot(&mut self, at: Vec2, least_ring: u8) -> Vec2 {
        let (anchor, corner) = (self.px(at), self.px(self.max));
        let ring = |ring: u8| {
            let spokes = (6 * ring).max(1);
            let turn =
                move |spoke: u8| Vec2::from_angle(TAU * f32::from(spoke) / f32::from(spokes));
            (0..spokes).map(move |spoke| anchor + turn(spoke) * PIN_PX * 1.1 * f32::from(ring))
        };
        let is_free = |spot: &Vec2| {
            let is_inside = spot.min_element().min((corner - *spot).min_element()) >= PIN_PX / 2.0;
            let is_on_label =
                |&(low, high): &(Vec2, Vec2)| spot.clamp(low, high).distance(*spot) < PIN_PX / 2.0;
            // One that marks its own point may touch that point's label.
            (*spot == anchor || !self.label_boxes.iter().any(is_on_label))
                && is_inside
                && self.pins.iter().all(|pin| pin.distance(*spot) >= PIN_PX)
        };
        let spot = (least_ring..6).flat_map(ring).find(is_free).unwrap_or(anchor);
        if spot != anchor {
            let thread = format!("M{:.1} {:.1}L{:.1} {:.1}", anchor.x, anchor.y, spot.x, spot.y);
            self.add(shape(Style::Line(INK, 0.5), thread));
        }
        self.pins.push(spot);
        self.label_boxes.push((spot - PIN_PX / 2.5, spot + PIN_PX / 2.5));
        spot
    }

    pub(super) fn write_remarks(&mut self) {
        for (at, words) in std::mem::take(&mut self.remarks) {
            let near = self.pins.iter().filter(|pin| pin.distance(self.px(at)) < CROWD.1);
            if near.count() < CROWD.0 {
                self.label(at, &words);
            }
        }
    }
}

pub(super) fn numbered(at: Vec2, number: usize) -> Group {
    let disc = mark(Style::Mark(INK, "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0"), at);
    let figure = text(at + Vec2::Y * 3.5, 10.0, &number.to_string()).set("fill", "white");
    Group::new().add(disc).add(figure.set("text-anchor", "middle"))
}
