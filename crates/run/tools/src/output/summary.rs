//! A run in a few lines, for a person to read.

use std::collections::BTreeMap;

use dragnet_core::JournalEntry;
use dragnet_runner::{REFUSALS, Report, Run};
use dragnet_sim::{ConvoyStatus, Life, OrderState, RoundStatus, Simulation, UnitStatus};

/// More convoys than this get a line each, without their vehicles.
const MAX_CONVOYS_IN_FULL: usize = 4;
const MAX_UNITS: usize = 12;
const MAX_NOTES: usize = 12;

/// Gathers what a summary tells of a run's events.
#[derive(Default)]
pub struct Summary {
    counts: BTreeMap<String, usize>,
    notes: Vec<String>,
    notes_left_out: usize,
    first_refusal: Option<String>,
}

impl Summary {
    /// Call it once for each tick.
    pub fn observe(&mut self, run: &Run) {
        for entry in run.events() {
            *self.counts.entry(entry.kind().to_owned()).or_default() += 1;
            if REFUSALS.contains(&entry.kind()) && self.first_refusal.is_none() {
                self.first_refusal = note(entry);
            }
            match note(entry) {
                Some(note) if self.notes.len() < MAX_NOTES => self.notes.push(note),
                left_out => self.notes_left_out += usize::from(left_out.is_some()),
            }
        }
    }

    /// How many actions were refused, and the first, if any was.
    pub fn refusals(&self) -> Option<String> {
        let count: usize = REFUSALS.iter().filter_map(|&kind| self.counts.get(kind)).sum();
        let first = self.first_refusal.as_ref()?.trim();
        Some(format!(
            "--strict allows no refused action, and there were {count}; the first was {first}"
        ))
    }

    pub fn text(&self, run: &Run, report: &Report) -> String {
        let mut lines = vec![format!(
            "{} {} (seed {}): {:.1} s simulated in {:.2} s, state {}",
            if report.passed { "PASS" } else { "FAIL" },
            report.scenario,
            report.seed,
            report.sim_seconds,
            report.wall_seconds,
            report.state_hash
        )];
        for convoy in &report.convoys {
            lines.push(headline(convoy));
            if report.convoys.len() <= MAX_CONVOYS_IN_FULL {
                lines.extend(vehicles(convoy, run.simulation()));
            }
        }
        let units = report.units.iter().filter(|unit| unit.state != "in convoy");
        let is_listed = |unit: &&UnitStatus| {
            unit.order.is_some() || report.convoys.iter().all(|it| it.source != unit.name)
        };
        let units: Vec<_> = units.filter(is_listed).collect();
        lines.extend(units.iter().take(MAX_UNITS).map(|unit| unit_line(unit)));
        if units.len() > MAX_UNITS {
            lines.push(format!("  and {} more units; see --json", units.len() - MAX_UNITS));
        }
        let ledger = &report.ledger;
        lines.push(format!(
            "  ledger: {} records, {} bodies ({} promised)",
            ledger.records.len(),
            ledger.bodies,
            ledger.promised_bodies
        ));
        let count = |kind: &str| self.counts.get(kind).copied().unwrap_or(0);
        let [delivered, lost, orders, swept] =
            ["radio.delivered", "radio.lost", "hq.order", "area.swept"].map(count);
        let beliefs = report.hq.beliefs.len();
        lines.push(format!("  radio: {delivered} delivered, {lost} lost; HQ's beliefs: {beliefs}, orders: {orders}, sweeps: {swept}"));
        lines.extend(escape(&report.round));
        lines.extend(self.notes.iter().cloned());
        if self.notes_left_out > 0 {
            lines.push(format!("  and {} more such events; see --journal", self.notes_left_out));
        }
        for outcome in &report.expectations {
            lines.push(match outcome.passed {
                true => format!("  ok      {}", outcome.what),
                false => format!(
                    "  FAILED  expected: {}\n          actual:   {}",
                    outcome.what,
                    outcome.actual_text()
                ),
            });
        }
        lines.extend(report.failures.iter().map(|failure| format!("  FAILED  {failure}")));
        lines.join("\n")
    }
}

/// Lines for the round, if there is one, and one for each stock.
fn escape(round: &RoundStatus) -> impl Iterator<Item = String> {
    let count = |life| round.escapees.values().filter(|&&own| own == life).count();
    let (dead, captured, all) = (count(Life::Dead), count(Life::Captured), round.escapees.len());
    let stage =
        round.outcome.clone().unwrap_or_else(|| format!("{:?}", round.stage).to_lowercase());
    let line = format!(
        "  round: {stage}; escapees: {all}, dead: {dead}, captured: {captured}; rounds fired: {}",
        round.rounds_fired
    );
    let stocks = round.stocks.iter().map(|(base, items)| {
        let items: Vec<String> =
            items.iter().map(|(item, count)| format!("{count} {item}")).collect();
        format!(
            "  stock at {base}: {}",
            if items.is_empty() { "nothing".to_owned() } else { items.join(", ") }
        )
    });
    let states = round
        .mission
        .objectives
        .iter()
        .map(|it| format!("{} {}", it.name, format!("{:?}", it.state).to_lowercase()));
    let counters = round.counters.iter().map(|(name, value)| format!("{name} {value}"));
    let listed = |title: &str, items: Vec<String>| {
        (!items.is_empty()).then(|| format!("  {title}: {}", items.join(", ")))
    };
    let objectives = listed("objectives", states.filter(|_| all > 0).collect());
    let counters = listed("counters", counters.take(MAX_NOTES).collect());
    (all > 0 || round.outcome.is_some())
        .then_some(line)
        .into_iter()
        .chain(objectives)
        .chain(counters)
        .chain(stocks)
}

fn unit_line(unit: &UnitStatus) -> String {
    let point = |at: [f32; 2]| dragnet_map::xz_text(at.into());
    let order = unit.order.as_ref().map(|order| {
        let giver = if unit.is_tasked { "HQ's" } else { "standing" };
        match order.points[..] {
            [at] => format!("; {giver} order: {} {}", order.kind, point(at)),
            _ => format!("; {giver} order: {} {} points", order.kind, order.points.len()),
        }
    });
    format!(
        "  unit {} ({}, {} strong): {}{}{}",
        unit.name,
        unit.formation.as_deref().unwrap_or("on foot"),
        unit.strength,
        unit.state,
        unit.at.map(|at| format!(" at {}", point(at))).unwrap_or_default(),
        order.unwrap_or_default()
    )
}

fn headline(convoy: &ConvoyStatus) -> String {
    let arrived =
        convoy.vehicles.iter().filter(|vehicle| vehicle.order == OrderState::Arrived).count();
    let cargo = convoy.cargo;
    format!(
        "  convoy {}: {arrived} of {} arrived; loaded {} rifles and {} magazines ({} failed, {} pending)",
        convoy.source,
        convoy.vehicles.len(),
        cargo.rifles,
        cargo.magazines,
        cargo.failed,
        cargo.pending
    )
}

fn vehicles(convoy: &ConvoyStatus, simulation: &Simulation) -> impl Iterator<Item = String> {
    convoy.vehicles.iter().map(|vehicle| {
        let order = match vehicle.order {
            OrderState::Arrived => "arrived".to_owned(),
            OrderState::Released(reason) => format!("released: {reason}"),
            _ => vehicle.state.clone(),
        };
        format!(
            "    {}  {:<16} {:>5.2} km  waypoints {:>2}/{}  crew {}/{}  {order}",
            vehicle.name,
            vehicle.model.as_deref().unwrap_or("-"),
            simulation.odometer(&vehicle.name).unwrap_or(0.0) / 1000.0,
            vehicle.route_index,
            convoy.route.len(),
            vehicle.crew.iter().filter(|member| member.life == Life::Active).count(),
            vehicle.crew.len(),
        )
    })
}

/// Refusals, releases and collisions, which an author will want explained.
fn note(entry: &JournalEntry) -> Option<String> {
    let text = |field| entry.text(field).unwrap_or_default();
    let what = match entry.kind() {
        "convoy.refused" => {
            format!("{} refused ({}): {}", text("source"), text("reason"), text("detail"))
        }
        "action.refused" => {
            let who = entry.text("who").map(|who| format!(" for {who}")).unwrap_or_default();
            format!("{} refused ({}){who}: {}", text("action"), text("reason"), text("detail"))
        }
        "vehicle.released" if text("reason") != "stopped" => {
            format!("{} released: {}", text("who"), text("detail"))
        }
        "vehicle.collided" => {
            format!("{} hit {} at {} m/s", text("who"), text("with"), entry.get("speed")?)
        }
        _ => return None,
    };
    Some(format!("  at {:.1} s, {what}", entry.seconds()))
}
