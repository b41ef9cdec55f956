//! Chooses the order in which a sparse system's unknowns are eliminated.
//!
//! The one with the fewest neighbours goes first. On a road network that leaves little fill.

/// Many short lists in one allocation.
pub(super) struct Lists<T> {
    pub items: Vec<T>,
    /// Where each list starts, and where the last ends.
    pub bounds: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }
}

impl<T> Lists<T> {
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.bounds.push(self.items.len() as u32);
    }

    pub fn span(&self, list: usize) -> std::ops::Range<usize> {
        self.bounds[list] as usize..self.bounds[list + 1] as usize
    }

    pub fn get(&self, list: usize) -> &[T] {
        &self.items[self.span(list)]
    }
}

/// The unknowns in order, each with the neighbours that it has left when its turn comes.
pub(super) fn order(mut neighbours: Vec<Vec<u32>>) -> (Vec<u32>, Lists<u32>) {
    let count = neighbours.len();
    let mut degrees = Tournament::of(neighbours.iter().map(Vec::len));
    let (mut pivots, mut left) = (Vec::new(), Lists::default());
    // Eliminating an unknown joins all its neighbours. This is the size of the last such group that each was in.
    let mut group_size = vec![0; count];
    let (mut is_gone, mut seen, mut mark) = (vec![false; count], vec![0_u64; count], 0);
    while let Some(pivot) = degrees.pop() {
        is_gone[pivot] = true;
        let mut group = std::mem::take(&mut neighbours[pivot]);
        group.retain(|&it| !is_gone[it as usize]);
        let is_joined_already = group.len() + 1 == group_size[pivot];
        for member in group.iter().map(|&it| it as usize) {
            group_size[member] = group.len();
            if is_joined_already {
                degrees.set(member, degrees.get(member) - 1);
                continue;
            }
            let own = &mut neighbours[member];
            mark += 1;
            seen[member] = mark;
            own.retain(|&it| {
                seen[it as usize] = mark;
                !is_gone[it as usize]
            });
            own.extend(group.iter().filter(|&&it| seen[it as usize] != mark));
            degrees.set(member, own.len());
        }
        pivots.push(pivot as u32);
        left.push(group);
    }
    (pivots, left)
}

/// Keeps track of the item with the least count, and of those the first. Each node holds the
/// lesser of the two below it, as a count above an index.
struct Tournament(Vec<u64>);

impl Tournament {
    const GONE: u64 = u64::MAX;

    fn of(counts: impl ExactSizeIterator<Item = usize>) -> Self {
        let mut all = Self(vec![Self::GONE; 2 * counts.len().max(1)]);
        counts.enumerate().for_each(|(item, count)| all.set(item, count));
        all
    }

    fn get(&self, item: usize) -> usize {
        (self.0[self.0.len() / 2 + item] >> 32) as usize
    }

    fn set(&mut self, item: usize, count: usize) {
        self.put(item, (count as u64) << 32 | item as u64);
    }

    fn pop(&mut self) -> Option<usize> {
        let item = (self.0[1] != Self::GONE).then_some(self.0[1] as u32 as usize)?;
        self.put(item, Self::GONE);
        Some(item)
    }

    fn put(&mut self, item: usize, mut key: u64) {
        let mut node = self.0.len() / 2 + item;
        while std::mem::replace(&mut self.0[node], key) != key && node > 1 {
            (key, node) = (key.min(self.0[node ^ 1]), node / 2);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn each_pivot_has_the_fewest_neighbours_and_joins_them_all() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for count in (1..40_u32).cycle().take(200) {
            let mut graph = vec![BTreeSet::new(); count as usize];
            for _ in 0..2 * count {
                let [a, b] = [(); 2].map(|()| random.random_range(0..count));
                graph[a as usize].extend((a != b).then_some(b));
                graph[b as usize].extend((a != b).then_some(a));
            }
            let (pivots, left) = order(graph.iter().map(|it| Vec::from_iter(it.clone())).collect());
            let mut waiting = BTreeSet::from_iter(0..count);
            for (step, pivot) in pivots.into_iter().enumerate() {
                assert_eq!(
                    waiting.iter().min_by_key(|&&it| graph[it as usize].len()),
                    Some(&pivot)
                );
                waiting.remove(&pivot);
                let group = std::mem::take(&mut graph[pivot as usize]);
                assert_eq!(BTreeSet::from_iter(left.get(step).iter().copied()), group);
                for &member in &group {
                    graph[member as usize].extend(group.iter().filter(|&&it| it != member));
                    graph[member as usize].remove(&pivot);
                }
            }
            assert!(waiting.is_empty());
        }
    }
}
