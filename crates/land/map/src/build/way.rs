//! A road line as it was drawn.

use glam::Vec2;

use crate::{Direction, RoadClass};

/// How a way stands to the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Span {
    Ground,
    Bridge,
    Tunnel,
}

#[derive(Clone, Debug)]
pub struct Way {
    pub points: Vec<Vec2>,
    pub class: RoadClass,
    pub width: f32,
    pub one_way: Option<Direction>,
    pub span: Span,
    /// It passes over anything of a lower level, and meets what it crosses on its own.
    pub level: i8,
    /// Whether vehicles are forbidden on it.
    pub is_barred: bool,
}

impl Way {
    /// A two-way road on the ground, of its class's usual width.
    pub fn new(class: RoadClass, points: Vec<Vec2>) -> Self {
        let width = class.usual_width();
        Self { points, class, width, one_way: None, span: Span::Ground, level: 0, is_barred: false }
    }

    pub fn bridge(self) -> Self {
        Self { span: Span::Bridge, level: 1, ..self }
    }

    pub fn tunnel(self) -> Self {
        Self { span: Span::Tunnel, level: -1, ..self }
    }

    pub(super) fn is_public(&self) -> bool {
        self.class.is_public() && !self.is_barred
    }

    pub(super) fn reverse(&mut self) {
        self.points.reverse();
        self.one_way = self.one_way.map(Direction::reversed);
    }

    pub(super) fn with_points(&self, points: Vec<Vec2>) -> Self {
        Self { points, ..*self }
    }
}
