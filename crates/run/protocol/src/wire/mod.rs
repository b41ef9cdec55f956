//! The protocol's lines, as plain data. Their comments are the schema's descriptions.

mod answer;
mod begin;
mod message;
mod news;
mod order;
mod rules;
mod schema;
mod status;
mod tagged;

pub use answer::{Answer, Danger, Done, Error, Event, Mind, Need, Needs, Question, Ready, Verdict};
pub use begin::{Begin, Objective, Proof, Radio, StartTime};
pub use message::{Gone, Message, Supplied, Supply, Time, Veto, View};
pub use news::{Alarm, Found, Missing, Sighting, Sound, Swept, Tip, Trail};
pub use order::{Evidence, Order, OrderKind};
pub use rules::{Rules, Sight};
pub use schema::schema;
pub use status::{Aid, Ammunition, Crew, CrewState, Kit, Level, Look, Status, Sweep, Tasking};
pub use tagged::{Point, VERSION};
