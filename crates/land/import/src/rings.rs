//! Joins the lines of an outline end to end.

use std::collections::BTreeMap;

use dragnet_map::LonLat;

/// What tells two points apart.
pub(crate) fn key(at: LonLat) -> [u64; 2] {
    [at.lon, at.lat].map(f64::to_bits)
}

/// The rings that close, and the chains that do not.
pub(crate) fn join(lines: &[Vec<LonLat>]) -> (Vec<Vec<LonLat>>, Vec<Vec<LonLat>>) {
    let mut taken: Vec<bool> = lines.iter().map(|line| line.len() < 2).collect();
    let mut ending_at = BTreeMap::<_, Vec<usize>>::new();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.first() != line.last()) {
        for end in [line[0], line[line.len() - 1]] {
            ending_at.entry(key(end)).or_default().push(index);
        }
    }
    let mut joined = Vec::new();
    for (first, line) in lines.iter().enumerate() {
        if std::mem::replace(&mut taken[first], true) {
            continue;
        }
        let mut chain = line.clone();
        for _ in 0..2 {
            while let Some(&end) = chain.last().filter(|&end| *end != chain[0])
                && let Some(next) = ending_at.get_mut(&key(end)).and_then(Vec::pop)
            {
                match std::mem::replace(&mut taken[next], true) {
                    true => {}
                    false if lines[next][0] == end => chain.extend(&lines[next][1..]),
                    false => chain.extend(lines[next].iter().rev().skip(1)),
                }
            }
            chain.reverse();
        }
        joined.push(chain);
    }
    joined.into_iter().partition(|chain| chain.first() == chain.last())
}
