//! Turns HQ's command into an `order` line, and back.

use dragnet_core::{Checker, GameEvent, Ticks};
use dragnet_hq::{MAX_LOOP_POINTS, Why};
use dragnet_signals::{Command, CommandId, CrewAddress, Directive, Evidence, Order};

use super::bounds::Bounds;
use crate::fault::Fault;
use crate::wire::{self, OrderKind};

const MAX_WHY_CHARS: usize = 32;

/// With no reason yet.
pub(crate) fn order_of(command: &Command, bounds: Bounds) -> wire::Order {
    let line = |order| wire::Order {
        t: bounds.seconds(command.issued),
        id: command.id.0,
        to: command.to.clone(),
        order,
        at: command.directive.position().map(Into::into),
        ..Default::default()
    };
    let halt = |order, crew: &CrewAddress, on: Evidence| wire::Order {
        convoy: Some(crew.source.clone()),
        index: Some(crew.index),
        on: Some(wire::Evidence { t: bounds.seconds(on.time), sighting: on.sighting }),
        ..line(order)
    };
    match &command.directive {
        Directive::Order(order) => match order {
            Order::MoveTo { .. } => line(OrderKind::Move),
            Order::Search { .. } => line(OrderKind::Search),
            Order::Block { .. } => line(OrderKind::Block),
            Order::Garrison { .. } => line(OrderKind::Garrison),
            Order::Pursue { .. } => line(OrderKind::Pursue),
            Order::Track { .. } => line(OrderKind::Track),
            Order::Comb { .. } => line(OrderKind::Comb),
            Order::Illuminate { .. } => line(OrderKind::Illuminate),
            Order::Watch { from, over } => {
                wire::Order { over: from.map(|_| over.to_array()), ..line(OrderKind::Watch) }
            }
            Order::Ambush { facing, .. } => {
                wire::Order { facing: facing.map(Into::into), ..line(OrderKind::Ambush) }
            }
            Order::Patrol { points } => wire::Order {
                points: points.iter().map(|it| it.to_array()).collect(),
                ..line(OrderKind::Patrol)
            },
            Order::Custom { name, .. } => {
                wire::Order { name: Some(name.clone()), ..line(OrderKind::Custom) }
            }
        },
        Directive::Hold { crew, on, near } => {
            wire::Order { at: near.map(Into::into), ..halt(OrderKind::Hold, crew, *on) }
        }
        Directive::Resume { crew, on } => halt(OrderKind::Resume, crew, *on),
        Directive::Split { keeps } => wire::Order { keeps: Some(*keeps), ..line(OrderKind::Split) },
        Directive::Return => line(OrderKind::Return),
        Directive::Flare { .. } => line(OrderKind::Flare),
        Directive::ChangeChannel => line(OrderKind::ChangeChannel),
    }
}

/// Reads an order that another program gives on the tick `issued`.
pub fn command_of(
    line: &wire::Order,
    bounds: Bounds,
    (issued, expires): (Ticks, Ticks),
) -> Result<Command, Fault> {
    let mut directive = Directive::Return;
    Fault::check(|checker| {
        Bounds::name(checker, "to", &line.to);
        let is_plain = |it: &str| {
            (1..=MAX_WHY_CHARS).contains(&it.len())
                && it.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || it == b'_')
        };
        checker.require("why", line.why.as_deref().is_none_or(is_plain), || {
            format!("a reason is one word of 1 to {MAX_WHY_CHARS} small letters, digits and _")
        });
        directive = directive_of(checker, line, (bounds, issued));
    })?;
    Ok(Command { id: CommandId(line.id), to: line.to.clone(), issued, expires, directive })
}

fn directive_of(
    checker: &mut Checker,
    line: &wire::Order,
    (bounds, now): (Bounds, Ticks),
) -> Directive {
    let at = |checker: &mut Checker| {
        let at = needed(checker, "at", line.at);
        bounds.point(checker, "at", at)
    };
    let halt = |checker: &mut Checker| {
        let source = needed(checker, "convoy", line.convoy.clone());
        let index = needed(checker, "index", line.index);
        let (t, sighting) = needed(checker, "on", line.on.map(|it| (it.t, it.sighting)));
        let time = bounds.earlier(checker, "on.t", t, bounds.seconds(now));
        let source = Bounds::name(checker, "convoy", &source);
        (
            CrewAddress { source, index: Bounds::count(checker, "index", index) },
            Evidence { time, sighting },
        )
    };
    Directive::Order(match line.order {
        OrderKind::Move => Order::MoveTo { at: at(checker) },
        OrderKind::Search => Order::Search { at: at(checker) },
        OrderKind::Block => Order::Block { at: at(checker) },
        OrderKind::Garrison => Order::Garrison { at: at(checker) },
        OrderKind::Pursue => Order::Pursue { at: at(checker) },
        OrderKind::Track => Order::Track { at: at(checker) },
        OrderKind::Comb => Order::Comb { at: at(checker) },
        OrderKind::Illuminate => Order::Illuminate { at: at(checker) },
        OrderKind::Watch => match line.over.map(|it| bounds.point(checker, "over", it)) {
            Some(over) => Order::Watch { from: Some(at(checker)), over },
            None => Order::Watch { from: None, over: at(checker) },
        },
        OrderKind::Ambush => {
            let facing = line.facing.map(|it| Bounds::direction(checker, "facing", it));
            let facing = facing
                .and_then(|it| if it.is_normalized() { Some(it) } else { it.try_normalize() });
            Order::Ambush { at: at(checker), facing }
        }
        OrderKind::Patrol => {
            checker.require("points", (2..=MAX_LOOP_POINTS).contains(&line.points.len()), || {
                format!("a loop has 2 to {MAX_LOOP_POINTS} points")
            });
            let points = line.points.iter().map(|&it| bounds.point(checker, "points", it));
            Order::Patrol { points: points.collect() }
        }
        OrderKind::Custom => {
            let name = needed(checker, "name", line.name.as_deref());
            Order::Custom { name: Bounds::name(checker, "name", name), at: at(checker) }
        }
        OrderKind::Hold => {
            let ((crew, on), near) = (halt(checker), line.at.map(|_| at(checker)));
            return Directive::Hold { crew, on, near };
        }
        OrderKind::Resume => {
            let (crew, on) = halt(checker);
            return Directive::Resume { crew, on };
        }
        OrderKind::Split => {
            let keeps = needed(checker, "keeps", line.keeps);
            return Directive::Split { keeps: Bounds::count(checker, "keeps", keeps) };
        }
        OrderKind::Flare => return Directive::Flare { at: at(checker) },
        OrderKind::Return => return Directive::Return,
        OrderKind::ChangeChannel => return Directive::ChangeChannel,
    })
}

fn needed<T: Default>(checker: &mut Checker, field: &str, given: Option<T>) -> T {
    checker.require(field, given.is_some(), || "this order needs it".to_owned());
    given.unwrap_or_default()
}

/// The journal's line for an order. A change of channel has an event of its own.
pub fn event_of(line: &wire::Order, command: &Command) -> Option<GameEvent> {
    let at = command.directive.position();
    (line.order != OrderKind::ChangeChannel).then(|| GameEvent::HqOrder {
        command: line.id,
        to: line.to.clone(),
        order: command.directive.word().to_owned(),
        x: at.map(|it| it.x),
        z: at.map(|it| it.y),
        report: line.report,
        why: line.why.as_deref().unwrap_or(Why::Strategy.word()).to_owned(),
    })
}
