//! Finds where one ribbon lies over or under another, in plan view.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use crate::ribbon::{SKIRT_M, Segment};
use crate::{Buckets, Ribbon, nearest_on_segment};

const BUCKET_M: f32 = 16.0;

/// The middle or an edge of a station, and another piece of pavement at that point.
pub(super) struct Overlap {
    pub ribbon: usize,
    pub station: usize,
    /// To the station's right.
    pub offset: f32,
    pub at: Vec3,
    pub other: Segment,
    /// The fraction along the other, and the offset to its right.
    pub along: f32,
    pub aside: f32,
    /// How far the station is above the other.
    pub rise: f32,
}

/// Names an overlap from one try to the next: its ribbon, its station and the other ribbon.
pub(super) type OverlapId = [usize; 3];

impl Overlap {
    pub fn id(&self) -> OverlapId {
        [self.ribbon, self.station, self.other.ribbon]
    }

    /// Whether either is in a tunnel.
    pub fn is_tunnel(&self, ribbons: &[Ribbon]) -> bool {
        ribbons[self.ribbon].stations[self.station].tunnel || self.other.is_tunnel(ribbons)
    }

    /// How far the one that was higher is above the other now.
    pub fn gap(&self, ribbons: &[Ribbon]) -> f32 {
        let [from, to] = self.other.ends(ribbons).map(|end| end.across(self.aside));
        let own = ribbons[self.ribbon].stations[self.station].across(self.offset);
        (own - from.lerp(to, self.along)).y * self.rise.signum()
    }
}

pub(super) fn file_segments(ribbons: &[Ribbon]) -> (Vec<Segment>, Buckets) {
    let segments = Segment::all(ribbons);
    let bounds: Vec<_> = segments.iter().map(|segment| segment.bounds(ribbons)).collect();
    (segments, Buckets::new(BUCKET_M, &bounds))
}

pub(super) fn find(ribbons: &[Ribbon]) -> Vec<Overlap> {
    let (segments, buckets) = file_segments(ribbons);
    let of_ribbon = |(ribbon, strip): (usize, &Ribbon)| {
        let mut found = Vec::new();
        for (index, station) in strip.stations.iter().enumerate() {
            for offset in [-station.half_span(), 0.0, station.half_span()] {
                let at = station.across(offset).with_y(station.at.y);
                let near = buckets.at(at.xz()).iter().map(|&segment| segments[segment as usize]);
                let others = near.filter(|s| s.ribbon != ribbon || s.station.abs_diff(index) > 3);
                found.extend(passes(ribbons, others, at.xz()).map(|(other, along, aside)| {
                    let rise = at.y - other.ends(ribbons)[0].at.y;
                    Overlap { ribbon, station: index, offset, at, other, along, aside, rise }
                }));
            }
        }
        found
    };
    ribbons.par_iter().enumerate().flat_map_iter(of_ribbon).collect()
}

/// For each pass of a ribbon over a point: the segment, the fraction along it, and the offset to its right.
fn passes(
    ribbons: &[Ribbon],
    segments: impl Iterator<Item = Segment>,
    point: Vec2,
) -> impl Iterator<Item = (Segment, f32, f32)> {
    let mut found: Vec<(Segment, f32, f32, f32)> = Vec::new();
    for segment in segments {
        let [from, to] = segment.ends(ribbons);
        let (spot, along) = nearest_on_segment(point, from.at.xz(), to.at.xz());
        let right = from.right.lerp(to.right, along).normalize_or_zero();
        let (aside, away) = ((point - spot).dot(right), point.distance(spot));
        if away > from.half_span() + SKIRT_M || right.perp_dot(point - spot).abs() > 0.5 {
            continue;
        }
        match found.last_mut() {
            Some(last)
                if last.0.ribbon == segment.ribbon && last.0.station + 2 >= segment.station =>
            {
                if away < last.3 {
                    *last = (segment, along, aside, away);
                }
            }
            _ => found.push((segment, along, aside, away)),
        }
    }
    found.into_iter().map(|(segment, along, aside, _)| (segment, along, aside))
}
