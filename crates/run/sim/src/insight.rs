//! Why the enemy does what it does. Players are never sent this.

use bevy_ecs::prelude::*;
use dragnet_core::SimWorld;
use dragnet_driving::{Column, Course};
use dragnet_radio::{Message, OnAir};
use dragnet_view::{CourseView, MessageView};

use crate::setup::Setup;

const COURSE_STEP_M: f32 = 10.0;
const COURSE_STRETCH_M: f32 = 100.0;
const STRAIGHT_COSINE: f32 = 0.995;

pub(crate) fn courses(world: &World) -> Vec<CourseView> {
    let outline = |course: &Course| {
        let (line, mut kept) = (course.line(), vec![0.0]);
        let mut last = (0.0, line.heading_at(0.0));
        for (along, heading) in line.steps(COURSE_STEP_M).map(|it| (it, line.heading_at(it))) {
            let has_turned = last.1.dot(heading) < STRAIGHT_COSINE;
            if has_turned || along - last.0 >= COURSE_STRETCH_M || along == line.length() {
                last = (along, heading);
                kept.push(along);
            }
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
