//! Why the enemy does what it does. Players are never sent this.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_driving::{Column, Course};
use dragnet_radio::{Message, OnAir};
use serde::{Deserialize, Serialize};

use crate::{Body, ConvoyStatus, HqView, RoundStatus, Setup};

const COURSE_STEP_M: f32 = 10.0;
const COURSE_STRETCH_M: f32 = 100.0;
const STRAIGHT_COSINE: f32 = 0.995;

/// Orders, states, messages and beliefs, at one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Insight {
    /// The tick that it was taken on.
    pub tick: u64,
    /// Every vehicle and every person on foot.
    pub bodies: Vec<Body>,
    /// Every convoy that has been dispatched.
    pub convoys: Vec<ConvoyStatus>,
    /// The lines that vehicles are to drive.
    pub courses: Vec<CourseView>,
    /// What is on air.
    pub messages: Vec<MessageView>,
    /// What HQ believes.
    pub hq: HqView,
    /// How the escape stands.
    pub round: RoundStatus,
}

/// The line that a convoy drives, or those of it that have taken a detour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CourseView {
    /// The names of the vehicles that are on it.
    pub vehicles: Vec<String>,
    /// They are further apart where it is straight.
    pub points: Vec<[f32; 3]>,
}

/// A radio message on air.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MessageView {
    /// The `id` of its journal events.
    pub id: u64,
    /// A group, or `hq`.
    pub from: String,
    /// A group, or `hq`.
    pub to: String,
    /// Such as `sighting` or `hold`.
    pub message: String,
    /// When its air time starts.
    pub first_tick: u64,
    /// When it is delivered or lost.
    pub last_tick: u64,
}

pub(crate) fn courses(world: &World) -> Vec<CourseView> {
    let outline = |course: &Course| {
        let (line, mut kept) = (course.line(), vec![0.0]);
        for along in line.steps(COURSE_STEP_M) {
            let last = kept[kept.len() - 1];
            let has_turned = line.heading_at(last).dot(line.heading_at(along)) < STRAIGHT_COSINE;
            kept.extend(
                (has_turned || along - last >= COURSE_STRETCH_M || along == line.length())
                    .then_some(along),
            );
        }
        kept.into_iter().map(|along| course.point_at(along).to_array()).collect()
    };
    let view = |(column, course)| {
        let vehicles: Vec<_> =
            world.related::<Column>(column).map(|it| world.label_of(it).to_owned()).collect();
        (!vehicles.is_empty()).then(|| CourseView { vehicles, points: outline(course) })
    };
    world.each::<Course>().filter_map(view).collect()
}

pub(crate) fn messages(world: &World) -> Vec<MessageView> {
    let air_time = world.resource::<Setup>().rules.radio.air_time.ticks();
    let view = |(entity, air): (Entity, &OnAir)| {
        let (from, to, message) = world.get::<Message>(entity)?.heading();
        Some(MessageView {
            id: air.id,
            from,
            to,
            message: message.to_owned(),
            first_tick: (air.until - air_time).0,
            last_tick: air.until.0,
        })
    };
    world.each::<OnAir>().filter_map(view).collect()
}
