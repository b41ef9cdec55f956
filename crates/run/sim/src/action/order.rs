//! A unit's order, in the words of a script.

use dragnet_signals::Order;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::position::Position;

/// What an `Order` tells a unit. It drives as near as it can, and then its riders walk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum UnitOrder {
    /// Go there, and wait.
    MoveTo(Position),
    /// Go there and look round on foot, once.
    Search(Position),
    /// Keep watch over a place, from the best spot beside it.
    Watch(Position),
    /// Keep watch from the first place over the second.
    WatchFrom(Position, Position),
    /// Block the road there.
    Block(Position),
    /// Stand guard there, on foot.
    Garrison(Position),
    /// Go round these points, again and again.
    Patrol(Vec<Position>),
    /// Hurry there, and follow any escapee who comes into sight.
    Pursue(Position),
    /// Have no standing order.
    Free,
    /// An order that a plugin has added, by its name. The unit goes there, and the plugin has it work.
    Custom(String, Position),
    /// Have the dog cast for a trail there, and follow it.
    Track(Position),
    /// Go there in line abreast, once.
    Comb(Position),
    /// Lie in wait there, with no light.
    Ambush(Position),
    /// Light the place with a flare or a searchlight, once.
    Illuminate(Position),
}

impl UnitOrder {
    pub(crate) fn positions(&self) -> Vec<&Position> {
        match self {
            Self::MoveTo(at)
            | Self::Search(at)
            | Self::Watch(at)
            | Self::Block(at)
            | Self::Garrison(at)
            | Self::Pursue(at)
            | Self::Track(at)
            | Self::Comb(at)
            | Self::Ambush(at)
            | Self::Illuminate(at)
            | Self::Custom(_, at) => vec![at],
            Self::WatchFrom(from, over) => vec![from, over],
            Self::Patrol(points) => points.iter().collect(),
            Self::Free => Vec::new(),
        }
    }

    /// Given the points that its positions stand for. `None` for `Free`.
    pub(crate) fn at(&self, points: Vec<Vec2>) -> Option<Order> {
        let &at = points.last()?;
        Some(match self {
            Self::MoveTo(_) => Order::MoveTo { at },
            Self::Search(_) => Order::Search { at },
            Self::Watch(_) => Order::Watch { from: None, over: at },
            Self::WatchFrom(..) => Order::Watch { from: Some(points[0]), over: at },
            Self::Block(_) => Order::Block { at },
            Self::Garrison(_) => Order::Garrison { at },
            Self::Patrol(_) => Order::Patrol { points },
            Self::Pursue(_) => Order::Pursue { at },
            Self::Custom(name, _) => Order::Custom { name: name.clone(), at },
            Self::Track(_) => Order::Track { at },
            Self::Comb(_) => Order::Comb { at },
            Self::Ambush(_) => Order::Ambush { at, facing: None },
            Self::Illuminate(_) => Order::Illuminate { at },
            Self::Free => return None,
        })
    }
}
