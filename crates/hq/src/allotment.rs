//! Shares patrols out between beliefs and objectives.

use dragnet_signals::core::StableId;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A patrol keeps its purpose unless another is this much nearer, so orders do not flap.
const LOYALTY_M: f32 = 600.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    Belief(StableId),
    /// By its index among the objectives.
    Objective(usize),
}

/// Room for one patrol.
pub(crate) struct Post {
    pub purpose: Purpose,
    pub at: Vec2,
    /// Posts that lead come before all others, and then the worthier first.
    pub leads: bool,
    pub worth: f32,
    /// There is nothing to do yet, so only a patrol that is already on it stays.
    pub is_standby: bool,
}

/// Each patrol is where it last said that it was, with the purpose that it has. The result is
/// patrols' indices with their purposes, in the order that they were chosen.
pub(crate) fn allot(
    mut posts: Vec<Post>,
    patrols: &[(Vec2, Option<Purpose>)],
) -> Vec<(usize, Purpose)> {
    posts.sort_by(|a, b| b.leads.cmp(&a.leads).then(b.worth.total_cmp(&a.worth)));
    let mut free: Vec<usize> = (0..patrols.len()).collect();
    let mut allotted = Vec::new();
    for post in posts {
        let is_on_it = |patrol: usize| patrols[patrol].1 == Some(post.purpose);
        let cost = |patrol: usize| {
            patrols[patrol].0.distance(post.at) - if is_on_it(patrol) { LOYALTY_M } else { 0.0 }
        };
        let fit = free.iter().copied().filter(|&patrol| !post.is_standby || is_on_it(patrol));
        if let Some(chosen) = fit.min_by(|&a, &b| cost(a).total_cmp(&cost(b))) {
            free.retain(|&patrol| patrol != chosen);
            allotted.push((chosen, post.purpose));
        }
    }
    allotted
}
