//! Lengthens a footbridge or a ford that ends in water, as one does where cells make a river too wide.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::heights::Site;
use crate::build::BuildReport;
use crate::polyline::{key, unshared};
use crate::{Footway, FootwayKind};

/// One that ends farther out than this is a pier.
const FARTHEST_M: u8 = 30;
/// It goes this far on to dry ground.
const FOOTHOLD_M: f32 = 1.5;
/// The turns that are tried, in radians, each with how much farther it makes the bank seem.
const TURNS: [(f32, f32); 7] =
    [(0.0, 1.0), (0.5, 1.5), (-0.5, 1.5), (1.0, 2.0), (-1.0, 2.0), (1.5, 3.0), (-1.5, 3.0)];

pub(super) fn reach_dry_ground(
    footways: &mut [Footway],
    kind: FootwayKind,
    site: &Site,
    report: &mut BuildReport,
) {
    let own = footways.iter().filter(|it| it.kind == kind);
    let loose = unshared(own.flat_map(|it| &it.along).map(|at| at.xz()));
    for Footway { along, .. } in footways.iter_mut().filter(|it| it.kind == kind) {
        for _ in 0..2 {
            along.reverse();
            let [inner, end] = [2, 1].map(|back| along[along.len() - back].xz());
            if !loose.contains(&key(end)) || !site.is_wet(end) || site.joins(end, kind).is_some() {
                continue;
            }
            match nearest_bank(end, (end - inner).normalize_or(Vec2::X), site) {
                Some(bank) => {
                    along.push(Vec3::new(bank.x, 0.0, bank.y));
                    report.crossings_lengthened.push(end);
                }
                None => report.crossings_stranded.push(end),
            }
        }
    }
}

fn nearest_bank(end: Vec2, ahead: Vec2, site: &Site) -> Option<Vec2> {
    let is_dry = |at: Vec2| site.map.contains(at) && !site.is_wet(at);
    let banks = TURNS.into_iter().filter_map(|(turn, cost)| {
        let heading = Vec2::from_angle(turn).rotate(ahead);
        let stands =
            |&far: &f32| [far, far + FOOTHOLD_M].iter().all(|it| is_dry(end + heading * *it));
        let far = (1..=FARTHEST_M).map(f32::from).find(stands)? + FOOTHOLD_M;
        Some((far * cost, end + heading * far))
    });
    banks.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}
