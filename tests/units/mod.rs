//! Units and their orders.

mod formations;
mod roadblock;
mod unit_orders;
mod unit_tasking;
mod unit_travel;
