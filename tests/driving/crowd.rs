//! The relay with more figures than one update can carry.

use std::net::UdpSocket;

use base64::prelude::{BASE64_STANDARD, Engine};
use bevy_replicon_renet::netcode::ConnectToken;
use dragnet::{Overrides, Pose, Run, ServerClock, Stage};
use dragnet_net::{
    Bulletin, Claim, Frame, Inbound, Outbound, Relay, RelayOptions, Role, Ticket, Verdict,
};
use dragnet_sim::Figure;

use crate::support::{Client, eventually, fixture};

const FIGURES: u64 = 5000;

#[test]
fn a_spectator_sees_every_one_of_5000_figures_move_and_misses_no_event() {
    let run = Run::new(dragnet::open_scenario(fixture("v1.ron"), &Overrides::default()).unwrap());
    let model = dragnet_sim::probe::figures(run.simulation()).remove(0);
    let frame = |tick: u64| {
        let figure = |id| {
            let mut figure: Figure = model.clone();
            (figure.identity.id, figure.pose.position[0]) = (id, tick as f32);
            figure
        };
        Frame {
            clock: ServerClock::new(1, tick, Stage::Idle, 0),
            figures: (0..FIGURES).map(figure).collect(),
            ..Frame::default()
        }
    };
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let relay = Relay::start(
        socket,
        RelayOptions { max_clients: 1, view_distance: 10.0, extensions: Vec::new() },
    )
    .unwrap();
    let claim = Claim { role: Role::Spectator("s".to_owned()), key_digest: String::new() };
    let token =
        BASE64_STANDARD.decode(relay.gate.token(&claim, relay.gate.listen).unwrap()).unwrap();
    let mut client =
        Client::connect(Ticket::new(ConnectToken::read(&mut &token[..]).unwrap(), None));
    eventually("he arrives", || {
        client.update();
        matches!(relay.inbound.try_recv(), Ok(Inbound::Arrived(id, _)) if relay.verdicts.send(Verdict::Admit(id)).is_ok())
    });

    // They never stop, since the last frames of a crowd at rest would get through anyway.
    let (mut polls, mut all_came_by) = (0, None);
    eventually("each has moved since all came", || {
        polls += 1;
        if polls % 8 == 0 {
            relay.send(Outbound::Frame(frame(polls)));
        }
        let world = client.update().app.world_mut();
        let xs: Vec<f32> =
            world.query::<&Pose>().iter(world).map(|pose| pose.position[0]).collect();
        xs.len() as u64 == FIGURES && {
            let since = *all_came_by.get_or_insert(polls as f32);
            xs.iter().all(|x| *x > since)
        }
    });

    // Together these are twice what a channel holds, and he reads nothing meanwhile.
    let mut insight = run.simulation().insight();
    insight.bodies = vec![insight.bodies[0].clone(); FIGURES as usize];
    let bulletin = |events| Outbound::Bulletin(Bulletin::new(insight.clone(), events).into());
    // A bulletin leaves with the next frame.
    let tick = |tick| Outbound::Frame(Frame { figures: Vec::new(), ..frame(tick) });
    for number in 0..40 {
        eventually("there is room", || relay.send(bulletin(vec![number.to_string()])));
        eventually("there is room", || relay.send(tick(polls + number)));
    }
    eventually("he is told of everything", || {
        polls += 1;
        if polls % 50 == 0 {
            relay.send(bulletin(Vec::new()));
            relay.send(tick(polls));
        }
        assert_eq!(client.update().link().loss(), None);
        client.bulletins.iter().map(|bulletin| bulletin.events.len()).sum::<usize>() == 40
    });
}
