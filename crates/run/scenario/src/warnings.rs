//! What is allowed in a scenario, but will likely spoil its round.

use dragnet_script::names_of;
use dragnet_sim::{Action, Objective, Position, Site, Stage, is_among};
use glam::Vec2;

use crate::Scenario;
use crate::reach::Reach;

/// The places that mean something by their name alone.
const USUAL_PLACES: [&str; 2] = ["radio_station", "helipad"];
/// A word within so many slips of the pen of a known one is taken to mean it.
const MOST_SLIPS: usize = 2;
/// The way to each objective is tried from this many starts at most.
const MOST_STARTS: usize = 4;

impl Scenario {
    /// One sentence for each.
    #[doc(hidden)]
    pub fn warnings(&self) -> Vec<String> {
        let coverage = self.setup.coverage();
        let unheard = self.setup.places.iter().filter(|(_, at)| !coverage.reaches(**at, false));
        let advice = "out of HQ's radio reach; add `masts`, or move `hq`";
        let mut warnings: Vec<_> =
            unheard.map(|(name, _)| format!("place {name:?} is {advice}")).collect();
        warnings.extend(self.slips());
        warnings.extend(self.notes.iter().cloned());
        let reach = Reach::new(&self.setup, &self.written.script, self.starts());
        for objective in self.setup.mission().objectives {
            for site in objective.sites.iter().chain(objective.destinations()) {
                let fault = reach.fault_of(site.at, objective.radius).or_else(|| {
                    let is_unheard = objective.has_alarm && !coverage.reaches_alarm(site.at, false);
                    is_unheard.then(|| format!("has an alarm that is {advice}"))
                });
                warnings.extend(fault.map(|fault| format!("{} {fault}", title(&objective, site))));
            }
        }
        warnings
    }

    fn actions(&self) -> impl Iterator<Item = &Action> {
        self.written.script.iter().flat_map(|line| line.then.parts())
    }

    /// Where escapees begin, as far as that is known before the run.
    fn starts(&self) -> Vec<Vec2> {
        let spawns = self.actions().filter_map(|action| match action {
            Action::SpawnEscapee { at, .. } => Some(at.clone()),
            _ => None,
        });
        let fixed = |at: Position| at.fixed(&self.setup).ok().flatten();
        let mut starts: Vec<Vec2> = spawns.chain([self.player_start()]).filter_map(fixed).collect();
        starts.dedup();
        starts.truncate(MOST_STARTS);
        starts
    }

    /// Words that look like a slip for one that means something, and an ending that nothing leads to.
    fn slips(&self) -> Vec<String> {
        let (setup, mut warnings) = (&self.setup, Vec::new());
        let is_slip_for = |word: &str, meant: &str| {
            word != meant && strsim::damerau_levenshtein(&word.to_lowercase(), meant) <= MOST_SLIPS
        };
        let waits_for_the_round =
            self.written.until.as_ref().is_some_and(|it| it.waits_for("round.ended"));
        for usual in USUAL_PLACES.into_iter().filter(|_| setup.objectives.is_none()) {
            let is_there = setup.places.contains_key(usual);
            match setup.places.keys().find(|place| is_slip_for(place, usual)) {
                Some(place) => warnings.push(format!("place {place:?} is no objective; is it misspelt for {usual:?}?")),
                None if !is_there && (waits_for_the_round || self.has_bots()) => warnings.push(format!(
                    "there is no place {usual:?}, so nobody can escape; add it, or give `objectives`"
                )),
                None => {}
            }
        }
        let outcomes = self.written.outcomes(setup);
        if setup.objectives.as_ref().is_some_and(|it| !it.is_empty()) && outcomes.is_empty() {
            warnings.push(
                "no objective has `ends` and no line has `End`, so the round cannot be won"
                    .to_owned(),
            );
        }
        let escape = Stage::Escape.outcome().unwrap_or_default();
        for outcome in outcomes.into_iter().filter(|outcome| is_slip_for(outcome, escape)) {
            warnings.push(format!(
                "outcome {outcome:?} takes nobody off; is it misspelt for {escape:?}?"
            ));
        }
        let names = names_of(&self.written.script, &setup.catalog);
        for action in self.actions() {
            if let Action::Say { to: Some(to), .. } = action
                && to != dragnet_sim::ANY_ESCAPEE
                && !is_among(&names.escapees, to)
            {
                warnings.push(format!("the script makes no escapee {to:?}, so only a player of that name hears its `Say`"));
            }
        }
        warnings
    }

    fn has_bots(&self) -> bool {
        self.actions().any(|action| matches!(action, Action::SpawnEscapee { bot: true, .. }))
    }
}

fn title(objective: &Objective, Site { name, at }: &Site) -> String {
    let place = if *name == objective.name { String::new() } else { format!("place {name:?}, ") };
    format!("objective {:?}, at {place}({:.0}, {:.0}),", objective.name, at.x, at.y)
}
