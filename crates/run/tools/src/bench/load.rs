//! The loads that can be timed.

use std::sync::Arc;

use dragnet_scenario::{InputError, Library, Overrides, Scenario};

use super::layout::Layout;
use super::{blocks, highways};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Load {
    Roads,
    Crossing,
    Hunt,
    Parked,
}

impl Load {
    pub const ALL: [Self; 4] = [Self::Roads, Self::Crossing, Self::Hunt, Self::Parked];

    pub fn name(self) -> &'static str {
        match self {
            Self::Roads => "roads",
            Self::Crossing => "crossing",
            Self::Hunt => "hunt",
            Self::Parked => "parked",
        }
    }

    /// The most vehicles, or people for a hunt.
    pub fn max_count(self) -> usize {
        match self {
            Self::Roads | Self::Parked => highways::MAX_VEHICLES,
            Self::Crossing | Self::Hunt => blocks::MAX_COUNT,
        }
    }

    pub(super) fn scenario(self, library: &Library, count: usize) -> Result<Scenario, InputError> {
        let Layout { map, version, actions } = match self {
            Self::Roads => highways::driving(count),
            Self::Parked => highways::parked(count),
            Self::Crossing => blocks::crossing(count),
            Self::Hunt => blocks::hunt(count),
        };
        let script: String =
            actions.iter().map(|then| format!("(when: At(0), then: {then}),\n")).collect();
        let text = format!(
            r#"Scenario(version: {version}, name: "bench", map: "bench", time_limit: 600,
            rules: (budget: (bodies: 100000, formations: 100000), convoy: (limit: {})),
            script: [{script}])"#,
            count.div_ceil(6)
        );
        library.scenario_from_text("bench", &text, &Overrides::default().built_map(Arc::new(map)))
    }
}
