//! Gives a unit only the orders that its host says it can carry out.

use crate::wire::{Order, OrderKind};

/// Orders that take a unit to one point. The first list is for an order that ends there, and the
/// second for one that keeps it there. Each has the best stand-in first.
const PASSING: [OrderKind; 8] = {
    use OrderKind::*;
    [Search, Move, Pursue, Comb, Watch, Garrison, Ambush, Block]
};
const STAYING: [OrderKind; 8] = {
    use OrderKind::*;
    [Watch, Garrison, Move, Ambush, Block, Search, Pursue, Comb]
};

/// Whether HQ can send it anywhere.
pub(super) fn can_be_sent(can: &[OrderKind]) -> bool {
    PASSING.iter().any(|it| can.contains(it))
}

/// Whether the order is over once the unit has been there.
pub(super) fn ends_there(kind: OrderKind) -> bool {
    use OrderKind::*;
    matches!(kind, Search | Pursue | Comb | Track | Illuminate)
}

/// Whether the order replaces what the unit was doing with a task.
pub(super) fn is_task(kind: OrderKind) -> bool {
    use OrderKind::*;
    !matches!(kind, Return | Hold | Resume | Split | Flare | ChangeChannel)
}

/// The order itself, or the nearest that the unit can carry out.
pub(super) fn fitted(order: Order, can: &[OrderKind]) -> Option<Order> {
    if can.contains(&order.order) {
        return Some(order);
    }
    let stand_ins = if ends_there(order.order) { PASSING } else { STAYING };
    let kind = stand_ins.into_iter().find(|it| can.contains(it) && is_task(order.order))?;
    Some(Order { order: kind, over: None, facing: None, points: Vec::new(), name: None, ..order })
}
