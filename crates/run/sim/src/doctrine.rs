//! What HQ is told of the mission: every place that it could lead to, and nothing of a secret objective or of the seed's pick.

use dragnet_hq::{Proof, SearchRules};
use dragnet_mission::{Deed, Mission, Objective, Site};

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
        for sites in steps.into_iter().filter(|sites| !sites.is_empty() && !objective.is_secret) {
            told.extend(sites.iter().map(|site| dragnet_hq::Objective {
                name: site.name.clone(),
                at: site.at,
                threat: threat / sites.len() as f32,
                stage,
                goal,
                follows: before.iter().copied().collect(),
                is_landing_site: objective.helicopter.is_some(),
                proof: proof_of(objective),
            }));
            stage += 1;
        }
        ends[goal] = stage;
    }
    told
}

fn proof_of(objective: &Objective) -> Proof {
    let is_plain = objective.ends.is_none()
        && objective.bring.is_empty()
        && objective.opens_in.0 == 0.0
        && !objective.is_picked;
    match &objective.deed {
        Deed::Reach if is_plain => {
            Proof::Reached { radius: objective.radius, stays: objective.stay.0 > 0.0 }
        }
        Deed::Destroy(targets) => Proof::Wrecks(targets.len()),
        _ => Proof::None,
    }
}
