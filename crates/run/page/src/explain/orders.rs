//! The end of a chain: what HQ ordered, why, and whether the order got through.

use std::collections::BTreeMap;

use dragnet_core::{JournalEntry, clock_text, distance_text};
use dragnet_runner::{Moment, point_of};
use dragnet_sim::HqView;
use glam::Vec2;

use super::reports::{Report, Reports, id_of, truth_about};
use super::sentences::{cause, purpose, task};
use crate::marks::unit_of;

/// With news that is older than this, HQ is going by its guesses.
const FRESH_S: f64 = 30.0;

#[derive(Default)]
pub(super) struct Orders {
    /// By the name of the unit that it is for.
    latest: BTreeMap<String, Order>,
    /// HQ's mind, and its tick. One tick may bring many orders.
    mind: Option<(u64, HqView)>,
}

struct Order {
    word: String,
    at: Option<Vec2>,
    chain: usize,
    has_arrived: bool,
    was_lost: bool,
}

impl Orders {
    /// An order that only renews the last one gets no chain of its own.
    pub fn note(&mut self, entry: &JournalEntry, reports: &mut Reports, now: &dyn Moment) {
        let [to, word, why] = ["to", "order", "why"].map(|it| entry.text(it).unwrap_or_default());
        let (seconds, at) = (entry.seconds(), point_of(entry));
        if self.latest.get(to).is_some_and(|last| last.word == word && last.at == at) {
            return;
        }
        let kept = self.mind.take().filter(|it| it.0 == now.tick());
        let mind = kept.map_or_else(|| now.hq(), |it| it.1);
        let mut story = Self::grounds(entry, reports, &mind);
        let purpose = purpose(why).map(|it| format!(" {it}")).unwrap_or_default();
        let words = format!("HQ ordered {to} to {}{}.{purpose}", task(word), reports.place(at));
        story.steps.push((seconds, words));
        let facts = at.map(|at| choice(&mind, to, at).unwrap_or_default() + &truth_about(at, now));
        story.steps.extend(facts.filter(|it| !it.is_empty()).map(|it| (seconds, it.trim().into())));
        self.mind = Some((now.tick(), mind));
        // The unit that reported has a chain of its own.
        story.about =
            [unit_of(to).to_owned()].into_iter().chain(story.about.into_iter().skip(1)).collect();
        story.at = at.or_else(|| now.place_of(to));
        let chain =
            reports.list("order", format!("HQ orders {to} to {}", task(word)), seconds, &story);
        let order = Order { word: word.to_owned(), at, chain, has_arrived: false, was_lost: false };
        self.latest.insert(to.to_owned(), order);
    }

    /// The report behind an order, and what HQ believed for it.
    fn grounds(order: &JournalEntry, reports: &Reports, mind: &HqView) -> Report {
        let (id, seconds) = (id_of(order, "report"), order.seconds());
        let mut story = id.and_then(|id| reports.by_id.get(&id)).cloned().unwrap_or_default();
        let Some(&(heard, _)) = story.steps.last() else { return story };
        if !story.tells_belief {
            let lead = mind.beliefs.iter().find(|it| Some(it.report) == id).map(|it| it.at.into());
            let words =
                |at| format!("HQ then believed that a man had been {}.", reports.places.words(at));
            let is_sighting = story.about.len() > 1;
            story
                .steps
                .extend(lead.or(story.at.filter(|_| is_sighting)).map(|at| (heard, words(at))));
        }
        story.steps.extend(reports.last_loss.clone().filter(|loss| loss.0 > heard));
        let age = clock_text(seconds - heard);
        let words = format!("That lead was now {age} old, so HQ had to guess where he had got to.");
        story.steps.extend((seconds - heard > FRESH_S).then_some((seconds, words)));
        story
    }

    pub fn follow(&mut self, entry: &JournalEntry, reports: &mut Reports) {
        let (to, word) =
            (entry.text("to").unwrap_or_default(), entry.text("message").or(entry.text("order")));
        let Some(order) = self.latest.get_mut(to).filter(|it| Some(&*it.word) == word) else {
            return;
        };
        let (chain, why) = (&mut reports.chains[order.chain], entry.text("reason").map(cause));
        let words = match (entry.kind(), why) {
            ("radio.delivered", _) if !order.has_arrived => {
                (order.has_arrived, chain.kind) = (true, "order");
                format!("The order reached {to}.")
            }
            ("command.ignored", Some(why)) if !order.was_lost => {
                order.was_lost = true;
                format!("{to} did not obey: {why}.")
            }
            (_, Some(why)) if !order.has_arrived && !order.was_lost => {
                (order.was_lost, chain.kind) = (true, "lost");
                format!("The order did not arrive: {why}.")
            }
            _ => return,
        };
        chain.steps.push((entry.seconds(), words));
    }
}

/// How the unit stood among those that HQ could send.
fn choice(hq: &HqView, name: &str, at: Vec2) -> Option<String> {
    let unit = hq.units.iter().find(|it| it.name == name)?;
    let range = at.distance(unit.at.into());
    let others = hq.units.iter().filter(|it| it.is_available && it.name != name);
    let nearer: Vec<_> = others.clone().filter(|it| at.distance(it.at.into()) < range).collect();
    let busy = nearer.iter().filter(|it| it.task.is_some()).count();
    let rank = match (others.count(), nearer.len()) {
        (0, _) => " It was the only unit that HQ could send.".to_owned(),
        (count, 0) => format!(" It was the nearest of the {} units that HQ could send.", count + 1),
        (_, 1) if busy == 1 => format!(" {} was nearer, but had a task.", nearer[0].name),
        (_, 1) => format!(" Only {} was nearer.", nearer[0].name),
        (_, count) => format!(" Of the {count} units that were nearer, {busy} had a task."),
    };
    Some(format!("By its last report, {name} was {} away.{rank}", distance_text(range)))
}
