//! Every change that has been made to stored state. docs/architecture.md says how to add one.

mod breakout;
mod hunt;
mod markers;
mod missions;
mod solid;
mod units;

use std::collections::BTreeMap;

use ciborium::{Value, cbor};
use dragnet_core::Migration::{Add, Change, Remove, Widen};
use dragnet_core::{History, Sections, components, field, keep_fields, remove_field, set_field};

pub(crate) const HEAD: History = History {
    first: "head",
    migrations: &[Change("head", |head, _| set_field(head, "simulation", 1))],
};

pub(crate) const CHUNK: History = History {
    first: "chunk",
    migrations: &{
        let mut all = [Widen("chunk"); 12];
        all[10] = Add("film", none_yet);
        all
    },
};

pub(crate) const STATE: History = History {
    first: "
        run/catalog run/progress run/rules field/approaching field/armed field/attacking
        field/boarding field/body field/books field/bot field/cadence field/cargo field/chassis
        field/clock field/condition field/controls field/convoy field/course field/detour
        field/dismounted field/driver field/engaging field/escape_plan field/fainted field/faults
        field/fetching field/group field/hand_driven field/health field/id field/ids
        field/in_column field/insertion field/inventory field/jamming field/jumped field/label
        field/last_shot field/life field/loaded field/lookout field/manning_gun field/member_of
        field/message field/message_of field/messages_sent field/motion field/odometer
        field/on_air field/on_foot field/open_receipts field/order field/order_for field/order_of
        field/patrol field/person field/player_controlled field/pool field/promises
        field/protected field/random field/reporter field/round field/seat field/seated_in
        field/shot_at field/sightings_made field/squad field/station field/steering field/stock
        field/struck field/takeover field/touches field/trip field/turret field/unloading
        field/vehicle field/walking field/waypoint field/waypoint_of field/wheels hq/attended
        hq/barred hq/belief hq/checked hq/clock hq/coverage hq/id hq/ids hq/label hq/last_halt
        hq/outbox hq/random hq/sightings hq/supplies_sent hq/task hq/unit hq/wrecks",
    migrations: &[
        // It held Rapier's handles, which loading makes again.
        Remove("field/body"),
        Add("field/journey", journeys_of_convoys),
        Change("field/convoy", |convoys, _| {
            components(convoys)
                .for_each(|it| keep_fields(it, &["source", "faction", "dispatched"]));
            Ok(())
        }),
        Add("field/crew_of", crews_of_orders),
        Add("field/unit", units::of_patrols_and_convoys),
        Add("field/in_unit", units::memberships),
        Add("field/task", units::tasks_of_errands),
        Remove("field/patrol"),
        Change("field/message", units::reword),
        Change("field/reporter", units::reword),
        Change("hq/task", units::reword),
        Change("hq/unit", units::reword),
        Change("field/convoy", |convoys, _| {
            components(convoys).try_for_each(|it| set_field(it, "cargo_truck", 1))
        }),
        Change("field/pool", units::count_reserved_bodies),
        Add("field/closures", none_yet),
        Add("field/stand", none_yet),
        Add("hq/sent_back", none_yet),
        Widen("field/driver"),
        Widen("field/group"),
        Widen("field/on_air"),
        Widen("field/order"),
        Widen("field/station"),
        Widen("run/catalog"),
        Change("field/walking", |walks, _| {
            components(walks).try_for_each(|it| set_field(it, "goal_height", Value::Null))
        }),
        Remove("field/messages_sent"),
        Remove("field/sightings_made"),
        Change("field/station", hunt::number_stations),
        Add("field/looks", hunt::no_looks_yet),
        Change("field/message", hunt::fill_out_reports),
        Change("field/reporter", hunt::fill_out_last_statuses),
        Change("hq/unit", hunt::fill_out_known_statuses),
        Change("hq/task", hunt::explain_tasks),
        Change("hq/belief", |beliefs, _| {
            components(beliefs).try_for_each(|it| {
                set_field(it, "heads", 1)?;
                set_field(it, "seen_from", Value::Null)
            })
        }),
        Widen("hq/barred"),
        Add("hq/guesses", none_yet),
        Add("hq/stopped", none_yet),
        Add("hq/supplies_asked", |_| Ok(Value::Map(Vec::new()))),
        Add("hq/trails", hunt::no_trails_yet),
        Add("hq/intercept", hunt::no_plan_yet),
        Add("field/posture", none_yet),
        Add("field/gaze", none_yet),
        Add("field/conspicuity", none_yet),
        Add("field/sounds", none_yet),
        Add("field/hearing", none_yet),
        Add("field/reaction", none_yet),
        Add("field/alarms", none_yet),
        Add("field/gun_relief", none_yet),
        Change("field/fetching", |errands, _| {
            components(errands).try_for_each(|it| set_field(it, "at", Value::Null))
        }),
        Change("hq/belief", |beliefs, _| {
            components(beliefs).try_for_each(|it| set_field(it, "spread", 0.0))
        }),
        Widen("field/message"),
        Widen("run/catalog"),
        Change("field/driver", |drivers, _| {
            components(drivers).try_for_each(|it| {
                set_field(it, "free_road", 1000.0)?;
                set_field(it, "single_file", Value::Null)
            })
        }),
        Add("field/objectives", missions::objectives_of_the_round),
        Change("field/round", missions::cut_round_down),
        Change("field/bot", missions::list_what_bots_know),
        Change("run/progress", missions::count_firings),
        Add("field/helped", none_yet),
        Add("field/respawns", none_yet),
        Add("field/counters", |_| Ok(Value::Map(Vec::new()))),
        Add("field/messages_said", none_yet),
        Add("field/alarms_on_air", none_yet),
        Add("hq/doctrine", missions::nothing_known),
        Widen("field/message"),
        Widen("field/sounds"),
        Widen("field/hearing"),
        Change("field/steering", |players, _| {
            components(players).try_for_each(|it| set_field(it, "facing", Value::Null))
        }),
        Change("field/engaging", |shooters, _| {
            components(shooters).try_for_each(|it| set_field(it, "pull", "Spent"))
        }),
        Add("field/posed", none_yet),
        Add("field/view_delay", none_yet),
        Add("field/past", none_yet),
        Add("field/placed", none_yet),
        Add("field/removed", none_yet),
        Add("hq/custom", |_| Ok(Value::Null)),
        Widen("hq/task"),
        Widen("hq/intercept"),
        Change("field/walking", |walks, _| {
            let planning = units::plain(cbor!({ "from" => [0.0, 0.0, 0.0], "steps" => 0 }))?;
            components(walks).try_for_each(|it| set_field(it, "planning", planning.clone()))
        }),
        Change("field/walking", |walks, _| {
            components(walks).try_for_each(|it| set_field(it, "wayfinding", Value::Null))
        }),
        Change("field/bot", |bots, _| {
            components(bots).try_for_each(|it| set_field(field(it, "way")?, "finding", Value::Null))
        }),
        Change("field/driver", |drivers, _| {
            components(drivers)
                .try_for_each(|it| set_field(field(it, "recovery")?, "planning", Value::Null))
        }),
        Widen("field/task"),
        Add("field/route_searches", none_yet),
        Change("run/progress", |progress, _| {
            set_field(progress, "refusals", Value::Map(Vec::new()))
        }),
        Change("field/alarms_on_air", missions::wrap_alarms_in_reports),
        Change("run/progress", |progress, _| {
            set_field(progress, "under_way", Value::Map(Vec::new()))
        }),
        Add("field/side", markers::sides_of_people),
        Add("field/abilities", none_yet),
        Add("field/assigned", markers::assigned_convoys),
        Change("field/unit", |units, _| {
            components(units).try_for_each(|it| remove_field(it, "is_convoy"))
        }),
        Add("field/strict", markers::strict_journeys),
        Change("field/convoy", markers::move_tactics_to_convoys),
        Change("field/journey", |journeys, _| {
            components(journeys).for_each(|it| keep_fields(it, &["route", "destination"]));
            Ok(())
        }),
        Change("field/fetching", markers::say_where_the_fallen_lie),
        Widen("run/catalog"),
        // A plugin's own order.
        Widen("field/task"),
        Widen("field/message"),
        Widen("hq/task"),
        Widen("hq/intercept"),
        Change("field/driver", |drivers, _| {
            components(drivers)
                .try_for_each(|it| set_field(field(it, "recovery")?, "clearing", "NotThoughtOf"))
        }),
        // Barriers and gates.
        Add("field/openings", solid::nothing_opened),
        Add("field/gates_in_use", |_| Ok(Value::Map(Vec::new()))),
        Add("field/working", none_yet),
        Add("field/gaps_found", none_yet),
        Change("field/walking", solid::give_walkers_means),
        Change("field/bot", solid::note_no_places_shut_off),
        Widen("field/touches"),
        Widen("field/driver"),
        Widen("field/message"),
        Widen("field/alarms_on_air"),
        // Lines, dogs, flares, searchlights and the search helicopter.
        Add("field/aircraft", none_yet),
        Add("field/flight", none_yet),
        Add("field/light", none_yet),
        Add("field/hiding", none_yet),
        Add("field/outfit", none_yet),
        Add("field/posted", none_yet),
        Add("field/combing", none_yet),
        Add("field/trail", none_yet),
        Add("field/dog", none_yet),
        Add("field/nose", none_yet),
        Add("field/flare", none_yet),
        Add("field/illuminating", none_yet),
        Widen("field/alarms_on_air"),
        Widen("field/hearing"),
        Widen("field/looks"),
        Widen("field/message"),
        Widen("field/on_air"),
        Widen("field/order"),
        Widen("field/reporter"),
        Widen("field/sounds"),
        Widen("field/task"),
        Widen("field/unit"),
        Widen("hq/guesses"),
        Widen("hq/task"),
        Widen("hq/trails"),
        Widen("hq/unit"),
        Widen("run/catalog"),
        // A plan in the making goes by other moments now. The next begins within 20 s.
        Change("hq/intercept", |mind, _| set_field(mind, "plan", Value::Null)),
        // A flare that is fired on the move.
        Widen("field/message"),
        Widen("hq/intercept"),
        Widen("hq/task"),
        // The break, the alert and the chase.
        Add("field/tolerated", none_yet),
        Add("field/inmate", none_yet),
        Add("field/held", none_yet),
        Add("field/grappling", none_yet),
        Add("field/unmissed", none_yet),
        Add("field/surrendered", none_yet),
        Add("field/distrusted", none_yet),
        Add("field/challenges", none_yet),
        Add("field/challenged", none_yet),
        Add("field/stolen_radio", none_yet),
        Add("field/loss_reported", none_yet),
        Add("field/forced_gates", none_yet),
        Add("field/roll_call", breakout::no_roll_called),
        Add("hq/breakout", breakout::nobody_missing),
        Add("hq/alert", breakout::alert_of_beliefs),
        Add("hq/channel_change", |_| Ok(Value::Null)),
        Widen("field/alarms_on_air"),
        Widen("field/bot"),
        Widen("field/engaging"),
        Widen("field/message"),
        Widen("field/reporter"),
        Widen("field/station"),
        Widen("field/unit"),
        Widen("hq/task"),
        Widen("hq/unit"),
        Change("run/progress", |progress, _| {
            set_field(progress, "put_off", Value::Array(Vec::new()))
        }),
    ],
};

fn none_yet(_: &Sections) -> Result<Value, String> {
    Ok(Value::Array(Vec::new()))
}

fn journeys_of_convoys(sections: &Sections) -> Result<Value, String> {
    let mut convoys = sections.get("field/convoy")?;
    for convoy in components(&mut convoys) {
        let source = field(convoy, "source")?.clone();
        set_field(convoy, "convoy", source)?;
        keep_fields(convoy, &["convoy", "tactics", "route", "destination"]);
    }
    Ok(convoys)
}

fn crews_of_orders(sections: &Sections) -> Result<Value, String> {
    let mut links = Vec::new();
    for order in components(&mut sections.get("field/order")?) {
        let (vehicle, group) = (field(order, "vehicle")?.clone(), field(order, "group")?.clone());
        links.extend((!group.is_null()).then(|| Value::Array(vec![vehicle, vec![group].into()])));
    }
    Ok(links.into())
}

/// The version that this build writes of each section of a save or a recording.
pub fn section_versions() -> BTreeMap<String, u32> {
    [HEAD, CHUNK, STATE].iter().flat_map(History::versions).collect()
}
