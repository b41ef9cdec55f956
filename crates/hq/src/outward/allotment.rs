//! Shares patrols out between beliefs and objectives.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use ordered_float::OrderedFloat;

use crate::strategy::{Purpose, Vec2};

/// A post counts this many times over for a patrol that already has its purpose, so orders do not flap.
const LOYALTY: f32 = 2.5;
/// A post is worth half as much to a patrol that is this far off, since it walks.
const HALVING_M: f32 = 1000.0;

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
pub(crate) struct Candidate<'a> {
    /// Where it last said that it was.
    pub at: Vec2,
    pub purpose: Option<Purpose>,
    /// Objectives that it has found no way to.
    pub barred: &'a [Purpose],
    /// One that has a standing order is borrowed only to hunt.
    pub can_guard: bool,
}

/// One purpose's posts that are still open, and the patrols that could fill them.
struct Queue<'a> {
    posts: &'a [Post],
    /// Each with how well it suits.
    patrols: BinaryHeap<(OrderedFloat<f32>, Reverse<usize>)>,
}

/// Patrols' indices with their purposes, the best match first. The posts of one purpose come together, the best first.
pub(crate) fn allot(posts: &[Post], patrols: &[Candidate]) -> Vec<(usize, Purpose)> {
    let groups = posts.chunk_by(|a, b| a.purpose == b.purpose);
    let mut queues: Vec<_> = groups.map(|posts| Queue::of(posts, patrols)).collect();
    let (mut is_busy, mut allotted) = (vec![false; patrols.len()], Vec::new());
    loop {
        let offers =
            queues.iter_mut().filter_map(|queue| Some((queue.offer(patrols, &is_busy)?, queue)));
        let best = offers.min_by(|(a, _), (b, _)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        let Some(((.., patrol), queue)) = best else { return allotted };
        allotted.push((patrol, queue.posts[0].purpose));
        (is_busy[patrol], queue.posts) = (true, &queue.posts[1..]);
    }
}

impl<'a> Queue<'a> {
    fn of(posts: &'a [Post], patrols: &[Candidate]) -> Self {
        let Post { purpose, at, .. } = posts[0];
        let is_allowed = |patrol: &Candidate| {
            !patrol.barred.contains(&purpose)
                && (patrol.can_guard || matches!(purpose, Purpose::Belief(_)))
        };
        let rank = |(index, patrol): (usize, &Candidate)| {
            let loyalty = if patrol.purpose == Some(purpose) { LOYALTY } else { 1.0 };
            (OrderedFloat(loyalty / (1.0 + patrol.at.distance(at) / HALVING_M)), Reverse(index))
        };
        Self {
            posts,
            patrols: patrols.iter().enumerate().filter(|it| is_allowed(it.1)).map(rank).collect(),
        }
    }

    /// Its first post's urgency, and that post's worth to the patrol that suits it best.
    fn offer(&mut self, patrols: &[Candidate], is_busy: &[bool]) -> Option<(Urgency, f32, usize)> {
        let post = self.posts.first()?;
        loop {
            let &(suits, Reverse(patrol)) = self.patrols.peek()?;
            if !is_busy[patrol]
                && (!post.is_standby || patrols[patrol].purpose == Some(post.purpose))
            {
                return Some((post.urgency, post.worth * suits.0, patrol));
            }
            self.patrols.pop();
        }
    }
}
