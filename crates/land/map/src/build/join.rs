//! Joins pieces end to end into chains, each of which becomes one ribbon.

use glam::Vec2;

use super::noding::Piece;
use crate::Line;

/// At a junction, a road carries on only through a turn gentler than this.
const THROUGH_TURN_RAD: f32 = 50_f32.to_radians();
/// A step down in class counts as this much turn, so a main road keeps to itself.
const CLASS_STEP_RAD: f32 = 0.25;
/// A barred way counts as this many classes lower.
const BARRED_STEPS: u8 = 8;
const HEADING_REACH_M: f32 = 10.0;

/// A piece's index, and 0 for its start or 1 for its end.
type End = (usize, usize);

/// Every piece once, turned to follow the one before it in its chain.
pub(super) fn chains(pieces: Vec<Piece>) -> Vec<Vec<Piece>> {
    let partners = pair_ends(&pieces);
    let mut taken = vec![false; pieces.len()];
    let ends = || (0..pieces.len()).flat_map(|piece| [(piece, 0), (piece, 1)]);
    let loose_ends = ends().filter(|&(piece, side)| partners[piece][side].is_none());
    // What is left after the loose ends is closed loops, which may start anywhere.
    let chains = loose_ends.chain(ends()).map(|start| {
        let mut chain = Vec::new();
        let mut next = Some(start);
        while let Some((index, side)) = next.filter(|&(index, _)| !taken[index]) {
            taken[index] = true;
            let mut piece = pieces[index].clone();
            if side == 1 {
                piece.way.reverse();
                piece.nodes.reverse();
            }
            chain.push(piece);
            next = partners[index][1 - side];
        }
        chain
    });
    chains.filter(|chain| !chain.is_empty()).collect()
}

fn pair_ends(pieces: &[Piece]) -> Vec<[Option<End>; 2]> {
    let mut ends: Vec<(usize, End)> = (pieces.iter().enumerate())
        .flat_map(|(index, piece)| [0, 1].map(|side| (piece.nodes[side], (index, side))))
        .collect();
    ends.sort_unstable();
    let headings: Vec<[Vec2; 2]> = pieces.iter().map(outward_headings).collect();
    let mut partners = vec![[None; 2]; pieces.len()];
    for meeting in ends.chunk_by(|a, b| a.0 == b.0) {
        let mut pairs = Vec::new();
        for (index, &(_, one)) in meeting.iter().enumerate() {
            for &(_, other) in &meeting[index + 1..] {
                let turn = headings[one.0][one.1].angle_to(-headings[other.0][other.1]).abs();
                let [a, b] = [one, other].map(|end| &pieces[end.0].way);
                let only_public = a.is_public()
                    && b.is_public()
                    && meeting.iter().filter(|m| pieces[m.1.0].way.is_public()).count() == 2;
                if meeting.len() == 2
                    || turn < THROUGH_TURN_RAD * if only_public { 2.0 } else { 1.0 }
                {
                    let [a, b] =
                        [a, b].map(|way| way.class as u8 + BARRED_STEPS * u8::from(way.is_barred));
                    let steps = f32::from(a.max(b) + a.abs_diff(b));
                    pairs.push((!only_public, turn + steps * CLASS_STEP_RAD, one, other));
                }
            }
        }
        pairs.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for (_, _, one, other) in pairs {
            if partners[one.0][one.1].is_none() && partners[other.0][other.1].is_none() {
                partners[one.0][one.1] = Some(other);
                partners[other.0][other.1] = Some(one);
            }
        }
    }
    partners
}

fn outward_headings(piece: &Piece) -> [Vec2; 2] {
    let line = Line::new(piece.way.points.clone());
    let (length, reach) = (line.length(), HEADING_REACH_M.min(line.length() / 2.0));
    [(0.0, reach), (length, length - reach)]
        .map(|(from, to)| (line.point_at(to) - line.point_at(from)).normalize_or(Vec2::X))
}
