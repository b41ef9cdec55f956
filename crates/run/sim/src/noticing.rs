//! Whether a player could notice a gate, a gap or an obstacle.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_forces::{PlayerControlled, is_active, is_escapee, locate};
use dragnet_map::{Appearance, Block, Map, Passer, STANDING_EYES_M, Solids};
use dragnet_movement::Footpaths;
use dragnet_perception::Sight;
use dragnet_view::{Alteration, Life};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::simulation::Simulation;

/// Within this he knows of it through any wall. So he is told before he can run into it, even with much lag.
const NEAR_M: f32 = 15.0;
/// It stands out as a man does who has been noticed, so that a driver at night is told in time.
const STANDS_OUT: f32 = 2.0;
/// He looks at points this far outside it, since it blocks his sight itself.
const CLEARANCE_M: f32 = 0.5;

/// The blocks that an alteration puts up or takes away.
pub struct Whereabouts {
    blocks: Vec<Block>,
    /// Whether it is seen from as far as a vehicle is. A gap is seen only as far as a man.
    is_large: bool,
}

impl Whereabouts {
    pub fn of(change: &Alteration, map: &Map) -> Self {
        let (blocks, is_large) = match *change {
            Alteration::Gate(gate, _) => (map.leaves(gate).map(|it| *it.1).collect(), true),
            Alteration::Breached(at) | Alteration::Mended(at) => {
                let panels = map.solids().at(at.into()).filter(|it| it.plan.centre == at.into());
                (panels.copied().collect(), false)
            }
            Alteration::Placed(ref it) | Alteration::Removed(ref it) => (vec![it.block()], true),
        };
        Self { blocks, is_large }
    }

    fn nearest(&self, to: Vec3) -> Option<(f32, &Block)> {
        let away = self.blocks.iter().map(|it| (it.plan.distance(to.xz()), it));
        away.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// One player's eyes, which look all round. Vehicles do not hide anything from them.
pub struct Onlooker<'a> {
    solids: Solids<'a>,
    eye: Passer,
    spots: Vec<Vec3>,
    /// How far he sees a man, and a vehicle.
    ranges: [f32; 2],
}

impl<'a> Onlooker<'a> {
    /// He sees no further than `farthest`.
    pub fn of(simulation: &'a Simulation, name: &str, farthest: f32) -> Self {
        let world = simulation.world();
        let eyesight = Sight::of(world).eyesight;
        let light = eyesight.weather.daylight(simulation.seconds());
        let conspicuity =
            STANDS_OUT * eyesight.conspicuity(Appearance { light, ..Appearance::PLAIN });
        let spot = |person| Some(locate(world, person)?.0 + Vec3::Y * STANDING_EYES_M);
        Self {
            solids: world.resource::<Footpaths>().solids(),
            eye: Passer::Eye(eyesight.woods),
            spots: watchers(world, name).into_iter().filter_map(spot).collect(),
            ranges: [false, true].map(|it| eyesight.reach(it, conspicuity).min(farthest)),
        }
    }

    pub fn is_near(&self, thing: &Whereabouts) -> bool {
        self.spots.iter().filter_map(|&spot| thing.nearest(spot)).any(|it| it.0 <= NEAR_M)
    }

    /// It is far cheaper than [`Self::sees`].
    pub fn has_in_range(&self, thing: &Whereabouts) -> bool {
        self.in_range(thing).next().is_some()
    }

    pub fn sees(&self, thing: &Whereabouts) -> bool {
        self.in_range(thing).any(|(spot, block)| {
            outline(block, spot.xz()).any(|point| self.solids.is_clear(self.eye, spot, point))
        })
    }

    fn in_range<'b>(&self, thing: &'b Whereabouts) -> impl Iterator<Item = (Vec3, &'b Block)> {
        let range = self.ranges[usize::from(thing.is_large)];
        self.spots.iter().filter_map(move |&spot| {
            thing.nearest(spot).filter(|it| it.0 <= range).map(|it| (spot, it.1))
        })
    }
}

/// A player who is out of the round has the others' eyes, as he has for figures.
fn watchers(world: &World, name: &str) -> Vec<Entity> {
    let own = world.labelled(name);
    if !matches!(own.and_then(|it| world.get(it)), Some(Life::Dead | Life::Captured)) {
        return own.into_iter().collect();
    }
    let all = world.each::<PlayerControlled>().map(|found| found.0);
    all.filter(|&it| is_escapee(world, it) && is_active(world, it)).collect()
}

/// Points just outside the top of a block: the nearest to a spot, and the corners on that side.
fn outline(block: &Block, spot: Vec2) -> impl Iterator<Item = Vec3> {
    let (half, local) = (block.plan.half_size + CLEARANCE_M, block.plan.to_local(spot));
    let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(Vec2::from);
    let facing = corners.into_iter().filter(move |&it| (local * it).cmpgt(half).any());
    [local.clamp(-half, half)].into_iter().chain(facing.map(move |it| it * half)).map(|point| {
        let at = block.plan.centre + block.plan.axis.rotate(point);
        Vec3::new(at.x, block.floor + block.plan.height + block.slope.dot(point), at.y)
    })
}
