//! One run: sends traffic both ways past a site, and counts what arrives.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use dragnet::{Body, BodyKind, JournalEntry, Run, Scenario, TICKS_PER_SECOND};
use dragnet_tools::output::Trace;
use glam::Vec2;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::mishap::{CONVOY, Mishap};
use crate::sites::Site;

/// A unit's vehicle has arrived this near its point. A convoy's has when the journal says so.
const UNIT_ARRIVAL_M: f32 = 50.0;
/// A vehicle that starts further than this from the road is on another one, and is not counted.
const ON_ROAD_M: f32 = 6.0;
/// A run is given up once none of those who are yet to arrive has moved for this long.
const JAM_S: f64 = 180.0;

#[derive(Default)]
pub struct Outcome {
    /// The vehicles that had yet to pass the site when one was stranded there.
    pub behind: usize,
    pub arrived: usize,
    pub was_pushed: bool,
    pub accidents: usize,
    pub seconds: usize,
    pub notes: Vec<String>,
}

/// A vehicle that is yet to arrive.
struct Traveller {
    /// 1 along the site's road, and −1 against it.
    sense: f32,
    unit_goal: Option<Vec2>,
}

type Travellers = BTreeMap<String, Traveller>;

/// `None` if the site has no room for the stranded vehicle, or for its convoy.
pub fn run(
    scenario: Scenario,
    (site, mishap, files): (&Site, Option<&Mishap>, Option<&Path>),
    rng: &mut ChaCha8Rng,
) -> Result<Option<Outcome>> {
    let (mut run, mut outcome) = (Run::new(scenario), Outcome::default());
    let mut pending = mishap.and_then(|it| Some((it, it.deceleration?)));
    if mishap.is_some_and(|it| pending.is_none() && !act(&mut run, &it.action)) {
        return Ok(None);
    }
    let mut travellers = send_traffic(&mut run, site, rng);
    if pending.is_some_and(|(it, _)| travellers.remove(&it.who).is_none()) {
        return Ok(None);
    }
    outcome.behind = travellers.len();
    let create = |kind| files.map(|it| File::create(it.with_extension(kind)).map(BufWriter::new));
    let mut trace = create("csv").map(|file| Trace::new(file?)).transpose()?;
    let mut journal = create("jsonl").transpose()?;
    let mut moved_at = 0.0;
    while !travellers.is_empty()
        && !run.has_ended()
        && run.simulation().seconds() < moved_at + JAM_S
    {
        for event in run.step() {
            outcome.note(event, mishap, &mut travellers)?;
            if let Some(file) = &mut journal {
                writeln!(file, "{}", serde_json::to_string(event)?)?;
            }
        }
        trace.iter_mut().try_for_each(|trace| trace.observe(&run))?;
        if !run.simulation().tick().is_multiple_of(TICKS_PER_SECOND / 2) {
            continue;
        }
        let body = |name: &str| run.simulation().body(name);
        if travellers.keys().any(|name| body(name).is_some_and(|it| it.speed > 0.3)) {
            moved_at = run.simulation().seconds();
        }
        travellers.retain(|name, it| {
            let away = it.unit_goal.and_then(|goal| Some(goal.distance(plan_view(&body(name)?))));
            away.is_none_or(|metres| metres > UNIT_ARRIVAL_M)
        });
        if let Some((mishap, deceleration)) = pending
            && let Some(it) = body(&mishap.who)
            && site.locate(plan_view(&it)).x + it.speed * it.speed / (2.0 * deceleration) > -2.0
        {
            let (past, before) = (site.locate(plan_view(&it)).x, travellers.len());
            // Those ahead of it are not held up by it.
            travellers.retain(|name, traveller| {
                let at = body(name).map_or(0.0, |it| site.locate(plan_view(&it)).x);
                (at - past) * traveller.sense < 0.0
            });
            outcome.behind -= before - travellers.len();
            anyhow::ensure!(act(&mut run, &mishap.action), "{} was refused", mishap.action);
            pending = None;
        }
    }
    trace.map(Trace::finish).transpose()?;
    anyhow::ensure!(run.simulation().broken_invariant().is_none(), "an invariant is broken");
    outcome.arrived = outcome.behind - travellers.len();
    outcome.seconds = run.simulation().seconds() as usize;
    let stranded = mishap.map(|it| &it.who).filter(|_| !travellers.is_empty());
    for body in travellers.keys().chain(stranded).filter_map(|it| run.simulation().body(it)) {
        let at = site.locate(plan_view(&body));
        outcome
            .notes
            .push(format!("{} is at ({:.0}, {:.1}): {}", body.name, at.x, at.y, body.state));
    }
    Ok(Some(outcome))
}

impl Outcome {
    fn note(
        &mut self,
        event: &JournalEntry,
        mishap: Option<&Mishap>,
        travellers: &mut Travellers,
    ) -> Result<()> {
        let is_stranded = |field| mishap.is_some_and(|it| event.text(field) == Some(&it.who));
        match event.kind() {
            "vehicle.arrived" => _ = event.text("who").and_then(|who| travellers.remove(who)),
            "vehicle.collided" if is_stranded("who") || is_stranded("with") => {
                self.was_pushed = true;
            }
            "vehicle.collided" | "vehicle.overturned" if !is_stranded("who") => {
                self.accidents += 1;
                if self.accidents <= 3 {
                    self.notes.push(serde_json::to_string(event)?);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// From each side, in a random order: a convoy, a unit of two vehicles, and two single vehicles.
fn send_traffic(run: &mut Run, site: &Site, rng: &mut ChaCha8Rng) -> Travellers {
    let mut travellers = Travellers::new();
    for (sense, side) in [(1.0, 'a'), (-1.0, 'b')] {
        let mut parties = [
            (CONVOY.replace("_a", &format!("_{side}")), "supply"),
            (format!("unit_{side}"), *["jeeps", "reaction"].choose(rng).unwrap_or(&"")),
            (format!("jeep_{side}"), "jeep"),
            (format!("single_{side}"), *["jeep", "armour"].choose(rng).unwrap_or(&"")),
        ];
        parties.shuffle(rng);
        // The first goes furthest, so that nobody parks in another's way.
        let (mut back, mut on) = (rng.random_range(180.0..300.0), 820.0);
        for (name, formation) in parties {
            let is_convoy = formation == "supply";
            let length = if is_convoy { 270.0 } else { 70.0 };
            let start = -sense * (back + length / 2.0);
            let (from, goal) = (site.point(start), site.point(sense * on));
            let [from, to] = [from, goal].map(|it| format!("Xz({}, {})", it.x, it.y));
            let facing = (site.bearing(start) + 90.0 - sense * 90.0).rem_euclid(360.0);
            let actions = match is_convoy {
                true => vec![format!("Dispatch(source: {name:?}, from: {from}, to: {to})")],
                false => vec![
                    format!(
                        "SpawnUnit(name: {name:?}, at: {from}, formation: {formation:?}, facing: {facing})"
                    ),
                    format!("Order(who: {name:?}, order: MoveTo({to}))"),
                ],
            };
            (back, on) = (back + length, on - 120.0);
            if !actions.iter().all(|action| act(run, action)) {
                continue;
            }
            for body in run.simulation().bodies() {
                let at = site.locate(plan_view(&body));
                let is_behind = at.x * sense < 0.0 && at.y.abs() < ON_ROAD_M;
                if body.kind == BodyKind::Vehicle && body.name.starts_with(&name) && is_behind {
                    let unit_goal = (!is_convoy).then_some(goal);
                    travellers.insert(body.name, Traveller { sense, unit_goal });
                }
            }
        }
    }
    travellers
}

/// Whether it was carried out.
fn act(run: &mut Run, action: &str) -> bool {
    let parsed = dragnet::parse_action(action).unwrap_or_else(|error| panic!("{action}: {error}"));
    run.apply(&parsed).is_ok()
}

fn plan_view(body: &Body) -> Vec2 {
    Vec2::new(body.position[0], body.position[2])
}
