//! A bad line gets an error that names the field, and changes nothing.

use dragnet::hq::{Hq, Message};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::support::{begin, pipe};
use crate::support::Shell;

const GOOD: [&str; 4] = [
    r#"{"type": "begin", "map": "road.map", "seed": 1, "start_time": "12:00", "objectives": [{"name": "radio", "at": [[900, 200]]}]}"#,
    r#"{"type": "status", "t": 1, "from": "red", "at": [0, 0], "strength": 4}"#,
    r#"{"type": "sighting", "t": 12.5, "from": "red", "at": [140, -60]}"#,
    r#"{"type": "time", "t": 20}"#,
];

const BAD: [(&str, &str); 19] = [
    ("nonsense", "not one JSON object"),
    ("[1]", "a JSON object"),
    (r#"{"t": 5}"#, "type: it is missing"),
    (r#"{"type": "sihgting"}"#, "type: \"sihgting\" is unknown"),
    (r#"{"type": "time"}"#, "missing field `t`"),
    (r#"{"type": "time", "t": "5"}"#, "t: invalid type"),
    (r#"{"type": "time", "t": -1}"#, "t: -1 is out of range"),
    (r#"{"type": "time", "t": 1e9}"#, "t: 1000000000 is more than the limit"),
    (r#"{"type": "sighting", "t": 15, "from": "red", "at": [1, 2, 3]}"#, "at: invalid length"),
    (
        r#"{"type": "sighting", "t": 15, "from": "red", "at": [1e300, 2]}"#,
        "at: [inf, 2.0] is far off",
    ),
    (
        r#"{"type": "sighting", "t": 15, "when": 16, "from": "red", "at": [1, 2]}"#,
        "when: 16 is after",
    ),
    (r#"{"type": "sighting", "t": 15, "from": "", "at": [1, 2]}"#, "from: a name has"),
    (r#"{"type": "status", "t": 15, "from": "b", "at": [1, 2], "strength": -1}"#, "strength: "),
    (
        r#"{"type": "status", "t": 15, "from": "b", "at": [1, 2], "strenght": 1}"#,
        "strenght: unknown field",
    ),
    (
        r#"{"type": "status", "t": 15, "from": "b", "at": [1, 2], "strength": 1, "can": ["fly"]}"#,
        "can[0]: unknown variant",
    ),
    (r#"{"type": "begin", "map": "none.map"}"#, "map: \"none.map\": there is no such file"),
    (r#"{"type": "begin", "map": "road.map", "version": 2}"#, "version: 2 is out of range"),
    (
        r#"{"type": "begin", "map": "road.map", "rules": {"belief": {"limit": 0}}}"#,
        "rules.belief.limit: ",
    ),
    (
        r#"{"type": "begin", "map": "road.map", "objectives": [{"name": "a", "at": [[9e3, 0]]}]}"#,
        "objectives[0].at: ",
    ),
];

#[test]
fn each_names_its_field_and_the_game_goes_on_as_without_it() {
    let shell = Shell::new();
    let clean = pipe(&shell, GOOD.join("\n"));
    assert_eq!(
        (&clean[2]["order"], &clean[2]["t"], &clean[2]["why"]),
        (&json!("pursue"), &json!(13.0), &json!("in_sight"))
    );
    let lines = [&GOOD[..2], &BAD.map(|it| it.0), &GOOD[2..]].concat();
    let (errors, rest): (Vec<_>, Vec<_>) =
        pipe(&shell, lines.join("\n")).into_iter().partition(|it| it["type"] == "error");
    assert_eq!((rest, errors.len()), (clean, BAD.len()));
    for (index, (error, (_, words))) in errors.iter().zip(BAD).enumerate() {
        assert!(
            error["detail"].as_str().unwrap().contains(words) && error["line"] == index + 3,
            "{error}"
        );
    }
    assert!(pipe(&shell, GOOD[3])[0]["detail"].as_str().unwrap().contains("send `begin` first"));
}

#[test]
fn lines_as_other_programs_save_them_give_the_same() {
    let (shell, text) = (Shell::new(), format!("\u{feff}{}\r\n", GOOD.join("\r\n \r\n")));
    let utf_16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let floats = GOOD.join("\n").replace(": 4}", ": 4.0}").replace("\"seed\": 1", "\"seed\": 1.0");
    let clean = pipe(&shell, GOOD.join("\n"));
    for bytes in [text.into_bytes(), utf_16, floats.into_bytes()] {
        assert_eq!(pipe(&shell, bytes), clean);
    }
}

#[test]
fn units_and_reports_past_their_limits_are_refused() {
    let mut hq = Hq::begin(begin()).unwrap();
    let mut status = |name: usize| hq.tell(&Message::status(1.0, &name.to_string(), [0.0, 0.0], 1));
    let refused = (0..).find_map(|it| Some((it, status(it).err()?.to_string()))).unwrap();
    assert!(refused.0 == 4096 && refused.1.contains("4096 units"), "{refused:?}");
    let refused = (0..).find_map(|it| Some((it, status(0).err()?.to_string()))).unwrap();
    assert!(refused.0 == 10_000 - 4096 && refused.1.contains("10000 reports"), "{refused:?}");
}

fn any_line() -> impl Strategy<Value = Value> {
    let kinds = [
        "status",
        "status",
        "status",
        "sighting",
        "sighting",
        "tip",
        "sound",
        "helicopter",
        "trail",
        "body",
        "stopped",
        "gap",
        "alarm",
        "missing",
        "swept",
        "wreck",
        "radio_lost",
        "gone",
    ];
    let figure = prop_oneof![Just(0.0), Just(1500.0), Just(-6500.0), -1500.0..1500.0];
    let parts = (
        prop::sample::select(kinds.to_vec()),
        0..4_u8,
        [figure.clone(), figure],
        0..4_usize,
        any::<[bool; 5]>(),
    );
    parts.prop_map(|(kind, from, at, size, flags)| {
        let count = [0, 1, 7, 100_000][size];
        let mut line = match kind {
            "status" => json!({"strength": count, "motorised": flags[0], "standing_order": flags[1], "ack": flags[2].then_some(u64::MAX),
                "kit": {"dog": flags[3], "flares": count, "fuel": flags[4].then_some(count)}}),
            "sighting" => json!({"heads": count, "mounted": flags[0]}),
            "tip" | "sound" | "helicopter" => json!({"spread": count.min(20_000)}),
            "trail" => json!({"heading": [size, 0]}),
            "alarm" => json!({"goal": count}),
            "missing" => json!({"count": count, "yard": [size, size]}),
            "swept" => json!({"order": count, "no_way": flags[0]}),
            _ => json!({}),
        };
        (line["type"], line["from"]) = (kind.into(), from.to_string().into());
        if kind != "gone" {
            line["at"] = json!(at);
        }
        line
    })
}

proptest! {
    #![proptest_config(crate::support::seeded(24))]

    #[test]
    fn lines_at_the_edge_of_what_is_allowed_give_orders_with_real_points(
        lines in prop::collection::vec((any_line(), -8..12_i32), 40),
    ) {
        let (mut hq, mut t) = (Hq::begin(begin()).unwrap(), 0);
        for (mut line, step) in lines {
            t = (t + step).max(0);
            line["t"] = t.into();
            for order in super::support::tell(&mut hq, line) {
                prop_assert!(order.at.iter().flatten().all(|it| it.is_finite()), "{order:?}");
            }
        }
    }
}
