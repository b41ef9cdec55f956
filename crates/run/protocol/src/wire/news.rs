//! The reports that tell HQ something new.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tagged::{Point, is_default};

/// A report, with the fields that they all have.
macro_rules! news {
    ($($name:ident { $($(#[$note:meta])* $field:ident: $kind:ty,)* })*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        #[schemars(inline)]
        pub struct $name {
            /// When it reaches HQ. If that is past, it is taken in at once, as news of then.
            pub t: f64,
            /// Who reports it. This need not be a unit.
            pub from: String,
            /// Where it was, which is not where the reporter is.
            pub at: Point,
            /// When it was, if before `t`.
            #[serde(default, skip_serializing_if = "is_default")]
            pub when: Option<f64>,
            /// What orders name this report by. A status just before it with the same `id` is part of it.
            #[serde(default, skip_serializing_if = "is_default")]
            pub id: Option<u64>,
            $($(#[$note])* pub $field: $kind,)*
        }
    )*};
}

news! {
    Found {}
    Sighting {
        /// How many escapees are in sight there; 1 by default.
        #[serde(default, skip_serializing_if = "is_default")]
        heads: Option<usize>,
        /// Whether he is in a vehicle.
        #[serde(default, skip_serializing_if = "is_default")]
        mounted: bool,
        /// What a hold names this sighting by; its `id` by default.
        #[serde(default, skip_serializing_if = "is_default")]
        sighting: Option<u64>,
    }
    Tip {
        /// How many metres out `at` may be; 100 by default.
        #[serde(default, skip_serializing_if = "is_default")]
        spread: Option<f32>,
    }
    Sound {
        /// How many metres out `at` may be; 100 by default.
        #[serde(default, skip_serializing_if = "is_default")]
        spread: Option<f32>,
        #[serde(default, skip_serializing_if = "is_default")]
        engine: bool,
    }
    Trail {
        /// The direction in which it runs.
        #[serde(default, skip_serializing_if = "is_default")]
        heading: Option<Point>,
    }
    Alarm {
        /// The objective's `goal`, which by default is its index in `begin`.
        goal: usize,
    }
    Missing {
        /// How many inmates are missing from the compound whose middle is `at`.
        count: usize,
        /// Half the compound's width and depth.
        #[serde(default, skip_serializing_if = "is_default")]
        yard: Point,
    }
    Swept {
        /// The `id` of the order that it ends.
        order: u64,
        /// Whether the unit found no way there.
        #[serde(default, skip_serializing_if = "is_default")]
        no_way: bool,
    }
}
