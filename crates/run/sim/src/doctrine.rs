//! What HQ is told of the mission: every place that it could lead to, and nothing of the seed's pick.

use dragnet_hq::SearchRules;
use dragnet_mission::{Mission, Objective, Site};

pub(crate) fn doctrine(mission: &[Objective], rules: &SearchRules) -> Vec<dragnet_hq::Objective> {
    let (mut told, mut ends) = (Vec::new(), vec![0; mission.len()]);
    let mut order: Vec<_> =
        (0..mission.len()).map(|it| (it, Mission::all_before(mission, it))).collect();
    // Each then comes after all that it follows.
    order.sort_by_key(|(_, before)| before.len());
    for (goal, before) in order {
        let objective = &mission[goal];
        let threat = if objective.ends.is_some() {
            rules.helipad_threat
        } else {
            rules.radio_station_threat
        };
        let mut stage = before.iter().map(|&earlier| ends[earlier]).max().unwrap_or(0);
        let steps: [&[Site]; 2] = [&objective.sites, objective.destinations()];
        for sites in steps.into_iter().filter(|sites| !sites.is_empty()) {
            told.extend(sites.iter().map(|site| dragnet_hq::Objective {
                name: site.name.clone(),
                at: site.at,
                threat: threat / sites.len() as f32,
                stage,
                goal,
                follows: before.iter().copied().collect(),
                is_landing_site: objective.helicopter.is_some(),
            }));
            stage += 1;
        }
        ends[goal] = stage;
    }
    told
}
