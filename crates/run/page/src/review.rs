//! Writes a round as one HTML file, which fetches nothing.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use dragnet_core::{Ticks, clock_text};
use dragnet_sim::Life;
use serde::Serialize;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use crate::chart::chart;
use crate::chronicle::Chronicle;
use crate::explain::Chain;
use crate::files::{review_modules, web_file};
use crate::hunt::Hunt;
use crate::packing::gzipped;
use crate::tracks::Tracks;

/// What every review begins with.
pub const REVIEW_START: &str = "<!doctype html>\n<!-- A Dragnet review -->";

#[derive(Serialize)]
struct Round<'a> {
    summary: Value,
    tracks: &'a Tracks,
    hunt: &'a Hunt,
    chains: &'a [Chain],
}

impl Chronicle {
    /// Users' text is only in the data, which is packed and in base64, so none of it can be markup.
    pub fn write_review(&self, mut out: impl Write) -> io::Result<()> {
        let (tracks, hunt, chains) = (&self.tracks, &self.hunt, self.explainer.chains());
        let round = Round { summary: self.summary(), tracks, hunt, chains };
        let (chart, round) = rayon::join(|| chart(self.scenario.setup()), || gzipped(&round));
        let [chart, round] = [chart?, round?].map(|it| BASE64_STANDARD.encode(it));
        let text = |name| web_file(name).map_or("", |it| it.text);
        // A module that is a data URL has no folder, so the import map finds its neighbours.
        let module = |name: &'static str| {
            let source = BASE64_STANDARD.encode(text(name).replace("from \"./", "from \"dragnet/"));
            (format!("dragnet/{name}"), format!("data:text/javascript;base64,{source}"))
        };
        let imports = json!({ "imports": Value::from_iter(review_modules().map(module)) });
        let page = (text("review.html")
            .replace("{{nonce}}", &format!("{:032x}", xxh3_128(round.as_bytes()))))
        .replace("/* style */", text("style.css"))
        .replace("{{imports}}", &imports.to_string())
        .replace("{{chart}}", &chart)
        .replace("{{round}}", &round);
        out.write_all(page.as_bytes())
    }

    fn summary(&self) -> Value {
        let (first, last) = self.span.unwrap_or_default();
        let (measures, scenario) = (&self.measures, &self.scenario);
        let man = |(name, &life): (&String, &Life)| {
            json!([name, fate(life), measures.hunted.get(name).copied().unwrap_or(0)])
        };
        let contact = measures.first_contact.map_or("never".to_owned(), clock_text);
        json!({
            "title": scenario.name(),
            "setting": format!("{:?}, seed {}", scenario.setup().difficulty, scenario.seed()),
            "span": [Ticks(first).seconds(), Ticks(last).seconds()],
            "outcome": self.ending.verdict(),
            "facts": [
                ["Length", clock_text(Ticks(last - first).seconds())],
                ["First seen", contact],
                ["Hunters killed", measures.hunters_killed.to_string()],
                ["Vehicles lost", measures.vehicles_destroyed.to_string()],
            ],
            "men": Value::from_iter(self.ending.escapees.iter().map(man)),
            "nearMisses": self.near_misses.closest(),
            "turns": self.story.turns,
        })
    }
}

fn fate(life: Life) -> &'static str {
    match life {
        Life::Escaped => "got away",
        Life::Dead => "killed",
        Life::Captured => "taken",
        Life::Unconscious => "wounded",
        _ => "at large",
    }
}
