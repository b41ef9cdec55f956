//! A player's WebSocket. It has a task of its own and a short queue, so a slow one troubles nobody else.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use dragnet_net::{Claim, FromBrowser, Input, Parcel, ToBrowser};
use dragnet_sim::PlayerRequest;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::admission::{address_of, claim_of_player};
use super::connections::{Ends, Waiting};
use super::fault::{Fault, bad, failed};
use super::origin::check_origin;
use super::shared::{App, Shared};
use crate::seat::{Keys, Screen};

const MAX_MESSAGE_BYTES: usize = 4096;
const PARCELS_WAITING: usize = 4;
/// A page that says nothing, or takes nothing, for this long is dropped.
const SILENCE: Duration = Duration::from_secs(20);
/// The same while it loads a chart.
const LOADING: Duration = Duration::from_secs(120);
/// Far past what the relay lets through. One that sends more is dropped.
const FLOOD_PER_SECOND: u32 = 1000;

/// A page's first message. The secrets go here, and so are in no URL.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Hello {
    name: String,
    key: String,
    password: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Said {
    Keys(Keys),
    Request(PlayerRequest),
    Chat(String),
    Ready,
}

/// Why a socket ends, in words for the player. There are none if he has gone.
type Ending = Option<String>;

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new().route("/v1/play", get(upgrade))
}

async fn upgrade(
    State(shared): App,
    (Extension(ends), Extension(waiting)): (Extension<Ends>, Extension<Waiting>),
    headers: HeaderMap,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response, Fault> {
    check_origin(shared.public_addr.as_deref(), ends, &headers)?;
    let (upgrade, address) = (upgrade.map_err(bad)?, address_of(ends, &headers));
    let upgrade = upgrade.read_buffer_size(MAX_MESSAGE_BYTES).max_message_size(MAX_MESSAGE_BYTES);
    Ok(upgrade.max_frame_size(MAX_MESSAGE_BYTES).on_upgrade(async move |mut socket| {
        let Some(Some(Ok(hello))) = waiting.unless_overdue(socket.recv()).await else { return };
        let ending = match greet(&shared, &hello, (ends.peer.ip(), address)).await {
            Ok((id, claim)) => Seat::attend(&shared, &mut socket, id, claim).await,
            Err(Fault(_, cause)) => Some(cause),
        };
        let farewell = ending.map(|cause| Message::text(json!({ "farewell": cause }).to_string()));
        for message in farewell.into_iter().chain([Message::Close(None)]) {
            timeout(Duration::from_secs(1), socket.send(message)).await.ok();
        }
    }))
}

async fn greet(
    shared: &Shared,
    hello: &Message,
    (peer, address): (IpAddr, Option<IpAddr>),
) -> Result<(u64, Claim), Fault> {
    let Hello { name, key, password } =
        serde_json::from_str(hello.to_text().map_err(bad)?).map_err(bad)?;
    shared.password.check(password.as_deref(), peer, Instant::now())?;
    let key = (!key.is_empty()).then_some(key).ok_or_else(|| bad("a player needs a key"))?;
    Ok((getrandom::u64().map_err(failed)?, claim_of_player(shared, (name, key), address).await?))
}

struct Seat<'a> {
    shared: &'a Shared,
    socket: &'a mut WebSocket,
    id: u64,
    name: String,
    /// The digest of the scene whose chart he has.
    scene: Option<u64>,
    screen: Option<Screen>,
    steps: u32,
    /// When he must next have said something.
    due: Instant,
    /// When this second began, and his messages in it.
    second: (Instant, u32),
}

impl<'a> Seat<'a> {
    async fn attend(
        shared: &'a Shared,
        socket: &'a mut WebSocket,
        id: u64,
        claim: Claim,
    ) -> Ending {
        let ((letterbox, mut post), now) = (mpsc::channel(PARCELS_WAITING), Instant::now());
        let name = claim.role.name().to_owned();
        let mut seat = Self {
            shared,
            socket,
            id,
            name,
            scene: None,
            screen: None,
            steps: 0,
            due: now + SILENCE,
            second: (now, 0),
        };
        // The last place is kept for a farewell.
        let deliver = move |it: ToBrowser| {
            (letterbox.capacity() > 1 || matches!(it, ToBrowser::Farewell(_)))
                && letterbox.try_send(it).is_ok()
        };
        seat.tell(FromBrowser::Arrived(claim, Box::new(deliver)));
        let ending = loop {
            let outcome = tokio::select! {
                message = seat.socket.recv() => message.and_then(Result::ok).ok_or(None).and_then(|it| seat.hear(&it)),
                letter = post.recv() => match letter {
                    Some(ToBrowser::Parcel(parcel)) => seat.show(*parcel).await,
                    Some(ToBrowser::Farewell(cause)) => Err(Some(cause)),
                    None => Err(None),
                },
                () = tokio::time::sleep_until(seat.due.into()) => Err(None),
            };
            if let Err(ending) = outcome {
                break ending;
            }
        };
        seat.tell(FromBrowser::Left);
        ending
    }

    fn tell(&self, message: FromBrowser) {
        self.shared.browsers.send((self.id, message)).ok();
    }

    fn hear(&mut self, message: &Message) -> Result<(), Ending> {
        let now = Instant::now();
        self.second = if now - self.second.0 < Duration::from_secs(1) {
            (self.second.0, self.second.1 + 1)
        } else {
            (now, 1)
        };
        let text = match message {
            _ if self.second.1 > FLOOD_PER_SECOND => {
                return Err(Some("your page sent too much".into()));
            }
            Message::Text(text) => text,
            Message::Close(_) => return Err(None),
            _ => return Ok(()),
        };
        self.due = now + SILENCE;
        self.shared.traffic.bytes_received.fetch_add(text.len() as u64, Ordering::Relaxed);
        match serde_json::from_str(text) {
            Ok(Said::Keys(keys)) => {
                if let Some(step) = self.screen.as_ref().and_then(|it| it.step(&keys)) {
                    self.steps = self.steps.saturating_add(1);
                    self.tell(FromBrowser::Input(Input {
                        newest: self.steps,
                        runs: vec![(1, step)],
                    }));
                }
            }
            Ok(Said::Request(request)) => self.tell(FromBrowser::Request(request)),
            Ok(Said::Chat(text)) => self.tell(FromBrowser::Chat(text)),
            Ok(Said::Ready) => self.tell(FromBrowser::Ready),
            Err(_) => _ = self.shared.traffic.inputs_refused.fetch_add(1, Ordering::Relaxed),
        }
        Ok(())
    }

    async fn show(&mut self, parcel: Parcel) -> Result<(), Ending> {
        let (clock, staged) = (parcel.clock, self.shared.staged.borrow().clone());
        if staged.digest != clock.scene {
            // It is of a round that has just been replaced.
            return Ok(());
        }
        self.screen.take_if(|it| it.round != clock.seed);
        let begin = || Screen::new(&self.name, clock.seed, staged.scenario.clone());
        let mut lobby = *self.shared.lobby.borrow();
        lobby.has_review &= self.shared.shares_reviews;
        let frame = self.screen.get_or_insert_with(begin).frame(parcel, lobby).to_string();
        if self.scene.replace(clock.scene) != Some(clock.scene) {
            let chart = Shared::chart(staged).await.map_err(|it| Some(it.1))?;
            self.send(Message::Binary(chart), LOADING).await?;
            self.due = Instant::now() + LOADING;
        }
        self.shared.traffic.bytes_sent.fetch_add(frame.len() as u64, Ordering::Relaxed);
        self.send(Message::text(frame), SILENCE).await
    }

    async fn send(&mut self, message: Message, limit: Duration) -> Result<(), Ending> {
        timeout(limit, self.socket.send(message)).await.ok().and_then(Result::ok).ok_or(None)
    }
}
