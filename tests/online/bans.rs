//! Bans, and who is playing.

use dragnet::Join;
use serde_json::json;

use super::field;
use crate::support::{Client, Seat, Served, eventually, fixture};

fn is_banned(server: &Served, who: (&str, &str), from: Option<&str>) -> bool {
    let seat =
        Seat::join(&server.url, who, &Vec::from_iter(from.map(|it| ("x-forwarded-for", it))));
    seat.farewell().inspect(|it| assert!(it.contains("banned"), "{it}")).is_some()
}

#[test]
fn a_ban_outlasts_a_kill_and_a_change_of_name_until_it_is_lifted() {
    let shell = field("");
    let server = Served::start(shell.folder(), "s.ron");
    let join = |server: &Served, name, key| Join::player(&server.url, name).key(key);
    let mut vandal = Client::join(&join(&server, "vandal", "his"));
    let spare_ticket = join(&server, "lamb", "his").request().unwrap();
    let _anna = Seat::join(&server.url, ("anna", "hers"), &[]);
    eventually("he is in", || vandal.update().clock().is_some());
    let players = server.call("/v1/players", None);
    assert_eq!(
        [&players[0]["browser"], &players[1]["browser"], &players[1]["name"]],
        [&json!(true), &json!(false), &json!("vandal")]
    );

    server.call("/v1/ban", Some(r#"{"name": "vandal"}"#));
    let mut lamb = Client::connect(spare_ticket);
    eventually("he is out", || {
        vandal.update().link().loss().and(lamb.update().link().loss()).is_some()
    });
    assert_eq!(server.call("/v1/players", None).as_array().unwrap().len(), 1);
    drop(server);

    let server = Served::start(shell.folder(), "s.ron");
    assert_eq!(
        server.call("/v1/bans", None),
        json!([{ "name": "vandal", "by_key": true, "address": null }])
    );
    let refusal = join(&server, "saint", "his").request().err().unwrap().to_string();
    assert!(refusal.contains("403") && refusal.contains("banned"), "{refusal}");
    let tries = [("saint", "his"), ("vandal", "new"), ("bert", "other")];
    assert_eq!(tries.map(|who| is_banned(&server, who, None)), [true, true, false]);
    assert!(!shell.read("dragnet-data/bans.json").contains("\"his\""));
    server.call("/v1/unban", Some(r#"{"name": "vandal"}"#));
    assert!(!is_banned(&server, ("vandal", "his"), None));
    assert_eq!(
        server.call_as(Some(crate::support::TOKEN), "/v1/unban", Some(r#"{"name": "vandal"}"#)).0,
        404
    );
}

#[test]
fn a_ban_holds_an_address_unless_another_player_is_there() {
    let shell = field("");
    let server = Served::start(shell.folder(), "s.ron");
    let from =
        |name, address| Seat::join(&server.url, (name, name), &[("x-forwarded-for", address)]);
    let mut seats = [
        from("alone", "10.9.9.9, 192.0.2.1"),
        from("twin", "192.0.2.2"),
        from("sister", "192.0.2.2"),
    ];
    for name in ["alone", "twin"] {
        server.call("/v1/ban", Some(&json!({ "name": name }).to_string()));
    }
    assert!(seats[0].until(|it| it.farewell().is_some()).farewell().unwrap().contains("banned"));
    let tries = [("a", "192.0.2.1"), ("b", "192.0.2.2"), ("c", "10.9.9.9")];
    assert_eq!(
        tries.map(|(name, from)| is_banned(&server, (name, name), Some(from))),
        [true, false, false]
    );
}

#[test]
fn one_who_has_not_come_since_a_restart_is_still_banned_by_his_key() {
    let shell = field("");
    let server = Served::start(shell.folder(), "s.ron");
    Seat::join(&server.url, ("vandal", "his"), &[]);
    server.call("/v1/save", Some(""));
    drop(server);
    let server = Served::start(shell.folder(), "s.ron");
    server.call("/v1/ban", Some(r#"{"name": "vandal"}"#));
    assert_eq!(
        [("saint", "his"), ("anna", "hers")].map(|it| is_banned(&server, it, None)),
        [true, false]
    );
}

#[test]
fn stored_bans_open_and_damaged_ones_stop_the_server() {
    let shell = field("");
    shell.write("dragnet-data/bans.json", std::fs::read(fixture("v1-bans.json")).unwrap());
    let server = Served::start(shell.folder(), "s.ron");
    let tries = [("saint", "his", None), ("a", "a", Some("192.0.2.1")), ("anna", "hers", None)];
    assert_eq!(tries.map(|it| is_banned(&server, (it.0, it.1), it.2)), [true, true, false]);
    drop(server);
    shell.write("dragnet-data/bans.json", "{");
    shell.refuses("serve s.ron --listen 127.0.0.1:0 --http 127.0.0.1:0", &["bans.json"]);
}
