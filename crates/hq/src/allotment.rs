//! Shares patrols out between beliefs and objectives.

use dragnet_signals::core::StableId;
use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A post counts this many times over for a patrol that already has its purpose, so orders do not flap.
const LOYALTY: f32 = 2.5;
/// A post is worth half as much to a patrol that is this far off, since it walks.
const HALVING_M: f32 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Purpose {
    Belief(StableId),
    /// By its index among the objectives.
    Objective(usize),
}

/// More urgent posts are filled first, whatever the others are worth.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urgency {
    Usual,
    /// A belief's first patrol, with nothing to do yet.
    Waiting,
    /// A belief's first patrol.
    Searching,
    /// The look at a belief's own position.
    Checking,
}

/// Room for one patrol.
pub(crate) struct Post {
    pub purpose: Purpose,
    pub at: Vec2,
    pub urgency: Urgency,
    pub worth: f32,
    /// There is nothing to do yet, so only a patrol that is already on it stays.
    pub is_standby: bool,
}

/// A patrol that can be tasked.
pub(crate) struct Candidate {
    /// Where it last said that it was.
    pub at: Vec2,
    pub purpose: Option<Purpose>,
    /// Objectives that it has found no way to.
    pub barred: Vec<Purpose>,
}

/// Patrols' indices with their purposes, the best match first.
pub(crate) fn allot(posts: &[Post], patrols: &[Candidate]) -> Vec<(usize, Purpose)> {
    let mut matches = Vec::new();
    for (post_index, post) in posts.iter().enumerate() {
        for (patrol_index, patrol) in
            patrols.iter().enumerate().filter(|(_, patrol)| !patrol.barred.contains(&post.purpose))
        {
            let is_on_it = patrol.purpose == Some(post.purpose);
            let worth = post.worth * if is_on_it { LOYALTY } else { 1.0 }
                / (1.0 + patrol.at.distance(post.at) / HALVING_M);
            matches.extend((is_on_it || !post.is_standby).then_some((
                post.urgency,
                worth,
                post_index,
                patrol_index,
            )));
        }
    }
    matches.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    let (mut is_filled, mut is_busy) = (vec![false; posts.len()], vec![false; patrols.len()]);
    let take = |(_, _, post, patrol): (Urgency, f32, usize, usize)| {
        (!is_filled[post] && !is_busy[patrol]).then(|| {
            (is_filled[post], is_busy[patrol]) = (true, true);
            (patrol, posts[post].purpose)
        })
    };
    matches.into_iter().filter_map(take).collect()
}
