//! HQ on its own, for a game with its own level and physics. It is told reports and the time, and
//! answers with orders. Nothing here builds a field or a physics world.
//!
//! ```
//! use dragnet::hq::{Answer, Begin, Hq, Message};
//!
//! let mut hq = Hq::begin(Begin::on("proving-ground").with_objective("radio", [[900.0, 200.0]]))?;
//! hq.tell(&Message::status(1.0, "red", [0.0, 0.0], 4))?;
//! hq.tell(&Message::sighting(12.5, "red", [140.0, -60.0]))?;
//!
//! let mut save = Vec::new();
//! hq.save(&mut save)?;
//! let mut hq = Hq::restore(&save[..])?;
//!
//! let answers = hq.tell(&Message::time(20.0))?;
//! assert!(matches!(&answers[0], Answer::Order(it) if it.why.as_deref() == Some("in_sight")));
//! assert!(!hq.view().heat.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The crate `dragnet-hq-protocol` has the same names, and does not depend on Rapier.
//! Later versions may add fields, so end a struct with `..Default::default()`.

pub use dragnet_hq_protocol::{
    Aid, Alarm, Ammunition, Answer, Begin, Crew, CrewState, Danger, Done, Error, Event, Evidence,
    Fault, Found, Gone, Hq, Kit, Level, Look, Message, Mind, Missing, Need, Needs, Objective,
    Order, OrderKind, Point, Proof, Question, Radio, Ready, Sighting, Sound, StartTime, Status,
    Supplied, Supply, Sweep, Swept, Tasking, Time, Tip, Trail, VERSION, Verdict, Veto, View,
    schema,
};
