//! A UDP relay on loopback that delays packets, and loses some.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Each way.
#[derive(Clone, Copy)]
pub struct Line {
    pub delay: Duration,
    pub loss: f64,
}

struct Packet {
    due: Instant,
    client: SocketAddr,
    is_upwards: bool,
    bytes: Vec<u8>,
}

pub fn bind() -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    socket.set_nonblocking(true).map(|()| socket)
}

/// Passes packets between the clients who dial `front` and the server, for as long as `goes_on` says.
pub fn relay(
    front: &UdpSocket,
    server: SocketAddr,
    line: Line,
    goes_on: impl Fn() -> bool,
) -> io::Result<()> {
    let (mut backs, mut on_the_way) = (BTreeMap::<SocketAddr, UdpSocket>::new(), VecDeque::new());
    let (mut draws, mut buffer) = (ChaCha8Rng::seed_from_u64(1), [0; 2048]);
    while goes_on() {
        let mut take = |client, is_upwards, bytes: &[u8]| {
            let packet = Packet {
                due: Instant::now() + line.delay,
                client,
                is_upwards,
                bytes: bytes.to_vec(),
            };
            on_the_way.extend((!draws.random_bool(line.loss)).then_some(packet));
        };
        while let Ok((length, client)) = front.recv_from(&mut buffer) {
            if let std::collections::btree_map::Entry::Vacant(place) = backs.entry(client) {
                place.insert(bind()?);
            }
            take(client, true, &buffer[..length]);
        }
        for (&client, back) in &backs {
            while let Ok(length) = back.recv(&mut buffer) {
                take(client, false, &buffer[..length]);
            }
        }
        while let Some(packet) = on_the_way.pop_front_if(|it| it.due <= Instant::now()) {
            match packet.is_upwards {
                true => backs[&packet.client].send_to(&packet.bytes, server)?,
                false => front.send_to(&packet.bytes, packet.client)?,
            };
        }
        std::thread::sleep(Duration::from_micros(500));
    }
    Ok(())
}
