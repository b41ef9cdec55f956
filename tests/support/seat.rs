use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::{Message, WebSocket};

/// What a player's page does with its socket, with no browser.
pub struct Seat {
    pub socket: WebSocket<TcpStream>,
    /// The latest of each part of a frame.
    pub told: Value,
    /// Every frame's text.
    pub heard: String,
    pub charts: usize,
}

impl Seat {
    /// The error is the status that it was refused with.
    pub fn open(url: &str, headers: &[(&'static str, &str)]) -> Result<Self, u16> {
        let address = url.trim_start_matches("http://");
        let mut request = format!("ws://{address}/v1/play").into_client_request().unwrap();
        for &(name, value) in headers {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.set_nodelay(true).unwrap();
        match tungstenite::client(request, stream) {
            Ok((socket, _)) => {
                Ok(Self { socket, told: json!({}), heard: String::new(), charts: 0 })
            }
            Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(answer))) => {
                Err(answer.status().as_u16())
            }
            Err(other) => panic!("{other}"),
        }
    }

    /// It waits until he is in, or is turned away.
    pub fn join(url: &str, (name, key): (&str, &str), headers: &[(&'static str, &str)]) -> Self {
        let mut seat = Self::open(url, headers).unwrap();
        seat.send(json!({ "name": name, "key": key }));
        seat.until(|it| it.farewell().is_some() || it.told["mission"].is_object());
        seat
    }

    pub fn send(&mut self, message: Value) -> &mut Self {
        self.socket.send(Message::text(message.to_string())).unwrap();
        self
    }

    /// Right and up the screen, at a run.
    pub fn push(&mut self, way: [f32; 2]) -> &mut Self {
        self.send(
            json!({ "keys": { "push": way, "run": true, "brake": false, "stance": "Standing" } }),
        )
    }

    pub fn read(&mut self) {
        match self.socket.read().unwrap() {
            Message::Binary(_) => self.charts += 1,
            Message::Text(text) => {
                self.heard.push_str(&text);
                let Value::Object(parts) = serde_json::from_str(&text).unwrap() else { panic!() };
                self.told.as_object_mut().unwrap().extend(parts);
            }
            _ => {}
        }
    }

    /// The limit only ends a test that would hang.
    #[track_caller]
    pub fn until(&mut self, mut holds: impl FnMut(&mut Self) -> bool) -> &mut Self {
        for _ in 0..900 {
            if holds(self) {
                return self;
            }
            self.read();
        }
        panic!("it never held: {}", self.told)
    }

    pub fn farewell(&self) -> Option<&str> {
        self.told["farewell"].as_str()
    }

    /// In metres.
    pub fn x_of(&self, name: &str) -> f64 {
        let mut team = self.told["team"].as_array().unwrap().iter();
        team.find(|it| it[0] == name).map_or(f64::NAN, |it| it[2][0].as_f64().unwrap() / 20.0)
    }
}
