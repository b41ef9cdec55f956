//! A picture of part of a map, with its title, legend and scale.

use std::f32::consts::TAU;
use std::fmt::Write as _;
use std::io::{self, Write};

use glam::Vec2;
use svg::node::element::{Group, Rectangle, SVG, Text};
use svg::{Document, Node};

use super::style::{INK, Style, mark, numbered, shape, text};

const LONG_SIDE_PX: f32 = 1000.0;
const MARGIN_PX: f32 = 16.0;
const HEADER_PX: f32 = 62.0;
const FOOTER_PX: f32 = 44.0;
const LEGEND_PX: f32 = 250.0;
const LEGEND_ROW_PX: f32 = 21.0;
const LABEL_SIZE_PX: Vec2 = Vec2::new(7.6, 15.0);
/// The room that a pin takes.
const PIN_PX: f32 = 15.0;
/// So many pins within so many pixels leave no room for a remark.
const CROWD: (usize, f32) = (4, 70.0);

pub(super) struct Canvas {
    /// The corners of what is shown, in metres.
    pub min: Vec2,
    pub max: Vec2,
    pub px_per_m: f32,
    /// While it is off, what is drawn gets no line in the legend.
    pub explains: bool,
    drawing: Group,
    /// Drawn last, over everything else.
    labels: Group,
    label_boxes: Vec<(Vec2, Vec2)>,
    legend: Vec<(String, Style)>,
    /// Where pins and call-outs have been put, in pixels.
    pins: Vec<Vec2>,
    /// The words of each call-out, in the order of their numbers.
    story: Vec<String>,
    /// Labels that are written last, and only where the picture is not crowded.
    remarks: Vec<(Vec2, String)>,
}

impl Canvas {
    pub fn new(min: Vec2, max: Vec2) -> Self {
        let px_per_m = LONG_SIDE_PX / (max - min).max_element();
        Self {
            min,
            max,
            px_per_m,
            explains: true,
            drawing: Group::new(),
            labels: Group::new(),
            label_boxes: Vec::new(),
            legend: Vec::new(),
            pins: Vec::new(),
            story: Vec::new(),
            remarks: Vec::new(),
        }
    }

    pub fn px(&self, at: Vec2) -> Vec2 {
        (at - self.min) * self.px_per_m
    }

    pub fn shows(&self, at: Vec2) -> bool {
        at.cmpge(self.min).all() && at.cmple(self.max).all()
    }

    pub fn add(&mut self, node: impl Into<Box<dyn Node>>) {
        self.drawing.append(node);
    }

    pub fn explain(&mut self, name: &str, style: Style) {
        if self.explains && !name.is_empty() && self.legend.iter().all(|entry| entry.0 != name) {
            self.legend.push((name.to_owned(), style));
        }
    }

    /// Draws lines or areas, and explains them if any can be seen. A mark is put at each point.
    pub fn draw(
        &mut self,
        name: &str,
        style: Style,
        shapes: impl IntoIterator<Item = impl AsRef<[Vec2]>>,
    ) {
        let mut data = String::new();
        for points in shapes {
            let points = points.as_ref();
            let (low, high) = points
                .iter()
                .fold((Vec2::MAX, Vec2::MIN), |(low, high), &at| (low.min(at), high.max(at)));
            if low.cmple(self.max).all() && high.cmpge(self.min).all() {
                self.explain(name, style);
                match style {
                    Style::Mark(..) => {
                        points.iter().for_each(|&at| self.add(mark(style, self.px(at))))
                    }
                    _ => self.outline(points, &mut data),
                }
            }
        }
        if !data.is_empty() {
            self.add(shape(style, data));
        }
    }

    pub fn remark(&mut self, at: Vec2, words: String) {
        self.remarks.push((at, words));
    }

    /// Small print, by its upper left corner in pixels.
    pub fn note(&mut self, corner: Vec2, words: &str) {
        self.label_boxes
            .push((corner, corner + LABEL_SIZE_PX * Vec2::new(words.len() as f32, 1.0)));
        self.add_haloed(text(corner + Vec2::Y * 10.0, 11.0, words));
    }

    fn add_haloed(&mut self, words: Text) {
        let halo = words.clone().set("stroke", "white").set("stroke-width", 3);
        self.labels.append(halo.set("stroke-linejoin", "round"));
        self.labels.append(words);
    }

    /// Writes beside a point, wherever that is inside the picture and clear of other labels.
    pub fn label(&mut self, at: Vec2, words: &str) {
        let (anchor, size) =
            (self.px(at), LABEL_SIZE_PX * Vec2::new(words.chars().count() as f32, 1.0));
        let is_clear = |corner: &Vec2| {
            let overlaps = |&(low, high): &(Vec2, Vec2)| {
                corner.cmplt(high).all() && (*corner + size).cmpgt(low).all()
            };
            corner.min_element() >= 0.0
                && (*corner + size).cmple(self.px(self.max)).all()
                && !self.label_boxes.iter().any(overlaps)
        };
        let corners = [-18.0, 4.0, -34.0, 20.0]
            .into_iter()
            .flat_map(|y| [8.0, -8.0 - size.x].map(|x| anchor + Vec2::new(x, y)));
        if let Some(corner) = corners.into_iter().find(is_clear).filter(|_| self.shows(at)) {
            self.label_boxes.push((corner, corner + size));
            self.add_haloed(text(corner + Vec2::Y * 12.0, 13.0, words).set("font-weight", "bold"));
        }
    }

    /// A mark for so many events at a point. It moves aside, on a thread, from any that is there already.
    pub fn pin(&mut self, name: &str, style: Style, at: Vec2, count: usize) {
        let spot = self.free_spot(at, 0);
        self.explain(name, style);
        self.add(mark(style, spot));
        if count > 1 {
            self.add_haloed(text(spot + Vec2::new(5.0, -3.0), 9.0, &count.to_string()));
        }
    }

    /// Puts words under the legend, and their number beside any point.
    pub fn call_out(&mut self, at: Option<Vec2>, words: String) {
        self.story.push(words);
        if let Some(spot) = at.map(|at| self.free_spot(at, 2)) {
            self.labels.append(numbered(spot, self.story.len()));
        }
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

    fn write_remarks(&mut self) {
        for (at, words) in std::mem::take(&mut self.remarks) {
            let near = self.pins.iter().filter(|pin| pin.distance(self.px(at)) < CROWD.1);
            if near.count() < CROWD.0 {
                self.label(at, &words);
            }
        }
    }

    pub fn write(
        mut self,
        out: impl Write,
        [title, subtitle, credit]: [&str; 3],
    ) -> io::Result<()> {
        self.write_remarks();
        let frame = self.px(self.max).round();
        let body = Vec2::new(
            frame.x.max(LONG_SIDE_PX / 2.0),
            frame.y.max((self.legend.len() + self.story.len() + 1) as f32 * LEGEND_ROW_PX),
        );
        let size = body + Vec2::new(2.0 * MARGIN_PX + LEGEND_PX, HEADER_PX + FOOTER_PX);
        let foot = HEADER_PX + body.y + 26.0;
        let mut document = Document::new()
            .set("viewBox", (0, 0, size.x, size.y))
            .set("width", size.x)
            .set("height", size.y)
            .set("font-family", "DejaVu Sans, Verdana, sans-serif")
            .add(Rectangle::new().set("width", size.x).set("height", size.y).set("fill", "white"))
            .add(text(Vec2::new(MARGIN_PX, 28.0), 19.0, title).set("font-weight", "bold"))
            .add(text(Vec2::new(MARGIN_PX, 49.0), 13.0, subtitle))
            .add(self.scale_bar(Vec2::new(MARGIN_PX, foot)))
            .add(text(Vec2::new(size.x - MARGIN_PX, foot), 11.0, credit).set("text-anchor", "end"));
        let row = |row: usize| {
            Vec2::new(
                body.x + 2.0 * MARGIN_PX + 10.0,
                HEADER_PX + 10.0 + row as f32 * LEGEND_ROW_PX,
            )
        };
        for (number, words) in (1..).zip(&self.story) {
            let at = row(self.legend.len() + number);
            document.append(numbered(at, number));
            document.append(text(at + Vec2::new(18.0, 4.5), 13.0, words));
        }
        for (index, (name, style)) in self.legend.iter().enumerate() {
            let at = row(index);
            document.append(match style {
                Style::Area(_) | Style::Wash(..) => {
                    shape(*style, format!("M{} {}h20v12h-20z", at.x - 10.0, at.y - 6.0))
                }
                Style::Line(..) | Style::Dashes(..) => {
                    shape(*style, format!("M{} {}h20", at.x - 10.0, at.y))
                }
                Style::Mark(..) => mark(*style, at),
            });
            document.append(text(at + Vec2::new(18.0, 4.5), 13.0, name));
        }
        // An inner `svg` element clips what it holds.
        let window = SVG::new()
            .set("x", MARGIN_PX)
            .set("y", HEADER_PX)
            .set("width", frame.x)
            .set("height", frame.y);
        svg::write(out, &document.add(window.add(self.drawing).add(self.labels)))
    }

    /// Adds path data, less the points that are too close together to see.
    fn outline(&self, points: &[Vec2], data: &mut String) {
        let mut last = Vec2::MAX;
        for (index, at) in points.iter().map(|&at| self.px(at)).enumerate() {
            if points.len() <= 5 || index + 1 == points.len() || at.distance_squared(last) > 2.0 {
                write!(data, "{}{:.1} {:.1}", if index == 0 { 'M' } else { 'L' }, at.x, at.y).ok();
                last = at;
            }
        }
    }

    fn scale_bar(&self, at: Vec2) -> Group {
        let lengths = [5000.0, 2000.0, 1000.0, 500.0, 200.0, 100.0, 50.0, 20.0];
        let metres =
            lengths.into_iter().find(|metres| metres * self.px_per_m <= 200.0).unwrap_or(10.0_f32);
        let words = if metres >= 1000.0 {
            format!("{} km", metres / 1000.0)
        } else {
            format!("{metres} m")
        };
        let width = metres * self.px_per_m;
        Group::new()
            .add(shape(Style::Line(INK, 2.0), format!("M{} {}v6h{width}v-6", at.x, at.y - 8.0)))
            .add(text(at + Vec2::X * (width + 8.0), 13.0, &format!("{words}; north is up")))
    }
}
