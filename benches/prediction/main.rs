//! Plays on the real server through a relay, first with a clean line and then with a bad one.
//!
//! `cargo bench --bench prediction -- [SECONDS [SEED]]`

mod lossy;
mod players;
#[path = "../support/size.rs"]
mod size;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bevy::prelude::{Added, App, MessageReader, MessageWriter, Query, Update, Vec2};
use dragnet::actions::{Board, Teleport};
use dragnet::server::{Act, Happened, Player, Server};
use dragnet::{Control, GameEvent, LIBRARY, MapBuilder, Position};

use self::lossy::Line;
use self::players::Client;
use self::size::sized;

const FRAME: Duration = Duration::from_nanos(16_666_667);
const SETTLING_FRAMES: u32 = 180;
const YARD: Vec2 = Vec2::new(0.0, 300.0);
/// A soldier who is shot at takes cover, so a fresh one starts this often.
const RUNNER_S: u32 = 2;

static FIRED: AtomicUsize = AtomicUsize::new(0);
static HITS: AtomicUsize = AtomicUsize::new(0);

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1).filter(|arg| arg != "--bench");
    let seconds: u32 = args.next().map_or(Ok(sized(60, 6)), |it| it.parse())?;
    let seed: u64 = args.next().map_or(Ok(100), |it| it.parse())?;
    for (delay, loss) in [(0, 0.0), (50, 0.05)] {
        println!("{delay} ms each way, {:.0}% lost", loss * 100.0);
        let line = Line { delay: Duration::from_millis(delay), loss };
        let (front, behind) = (lossy::bind()?, lossy::bind()?.local_addr()?);
        let server = serve(behind, &front.local_addr()?.to_string(), (seconds, seed))?;
        let is_playing = std::sync::atomic::AtomicBool::new(true);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                lossy::relay(&front, behind, line, || is_playing.load(Ordering::Relaxed))
            });
            let outcome = play(&server, seconds * 60, seed);
            is_playing.store(false, Ordering::Relaxed);
            outcome
        })?;
    }
    Ok(())
}

/// Each runner passes 30 m from the shooter, and never notices him.
fn scenario(seconds: u32) -> String {
    let runner = |index: u32| {
        let (start, end) = (index * RUNNER_S, (index + 1) * RUNNER_S);
        let (name, east) =
            (format!(r#""runner{index}""#), if index.is_multiple_of(2) { 1 } else { -1 });
        format!(
            "(when: At({end}), then: Kill({name})),
            (when: At({start}.1), then: SpawnPatrol(name: {name}, at: Xz({}, -30), size: 1, stay: true)),
            (when: At({start}.1), then: Order(who: {name}, order: MoveTo(Xz({}, -30)))),",
            -5 * east,
            300 * east
        )
    };
    let runners: String = (0..seconds / RUNNER_S + 10).map(runner).collect();
    format!(
        r#"Scenario(version: 2, name: "prediction", map: "own", time_limit: 9999, player_start: Xz(0, 0),
        rules: (field: (patrol_speed: 5), sight: (notice_time: 600), hearing: (keenness: 0),
            wounds: (faint_below: 0), round: (safe_range: 0), budget: (bodies: 9999, formations: 9999)),
        script: [(when: At(0), then: SpawnVehicle(name: "car", at: Xz(300, -300), kind: "uaz_pkm")), {runners}])"#
    )
}

fn serve(
    address: std::net::SocketAddr,
    public: &str,
    (seconds, seed): (u32, u64),
) -> Result<Server> {
    let height = |x: f32, z: f32| {
        20.0 + 3.0 * libm::sinf(x / 25.0) * ((z.abs() - 100.0) / 200.0).clamp(0.0, 1.0)
    };
    let walls = [[-8.0, 300.0], [8.0, 304.0], [0.0, 290.0]].into_iter();
    let map = walls.fold(MapBuilder::new([1600.0; 2], height), |map, at| {
        map.obstacle(at, [4.0, 3.0, 6.0], 20.0)
    });
    // A rifle that never reloads and does next to no harm, and whose rounds stray by a man's width at 30 m.
    let catalog =
        LIBRARY.catalog.replace("dispersion: 35, damage: 0.4", "dispersion: 12, damage: 0.001");
    let catalog = catalog.replace("rounds: 30)", "rounds: 1000)");
    let overrides = map.build()?.catalog(catalog).seed(seed);
    let scenario = dragnet::parse_scenario(&scenario(seconds), &overrides)?;
    let server =
        dragnet::server::builder(scenario).listen(address).http(([127, 0, 0, 1], 0).into());
    let plugin = |app: &mut App| _ = app.add_systems(Update, (place_players, count_shots));
    Ok(server.public_addr(public).plugin(plugin).start()?)
}

fn place_players(players: Query<&Player, Added<Player>>, mut acts: MessageWriter<Act>) {
    for player in &players {
        match player.name() {
            "walker" => {
                _ = acts.write(Teleport::new("walker", Position::Xz(YARD.x, YARD.y)).into())
            }
            "driver" => {
                acts.write(Teleport::new("driver", Position::near("car", 0.0, 3.0)).into());
                acts.write(Board::new("driver", "car").into());
            }
            _ => {}
        }
    }
}

fn count_shots(mut events: MessageReader<Happened>) {
    for event in events.read().filter_map(|it| it.0.event()) {
        match event {
            GameEvent::WeaponFired { who, .. } if who == "shooter" => {
                FIRED.fetch_add(1, Ordering::Relaxed)
            }
            GameEvent::PersonWounded { who, .. } if who.starts_with("runner") => {
                HITS.fetch_add(1, Ordering::Relaxed)
            }
            _ => 0,
        };
    }
}

fn play(server: &Server, frames: u32, seed: u64) -> Result<()> {
    let join = |name| Client::join(&dragnet::Join::player(&server.url(), name), seed);
    let (mut clients, started) =
        ([join("walker")?, join("driver")?, join("shooter")?], Instant::now());
    for frame in 0..frames + 2 * SETTLING_FRAMES {
        let [walker, driver, shooter] = &mut clients;
        if frame == SETTLING_FRAMES {
            [&mut *walker, &mut *driver].into_iter().for_each(|it| it.corrections.clear());
        }
        if (SETTLING_FRAMES..SETTLING_FRAMES + frames).contains(&frame) {
            walker.walk("walker", YARD);
            driver.drive("car");
            shooter.shoot("shooter");
        } else {
            clients.iter_mut().for_each(|client| client.steer(Control::default()));
        }
        clients.iter_mut().for_each(Client::update);
        std::thread::sleep(
            (started + FRAME * (frame + 1)).saturating_duration_since(Instant::now()),
        );
    }
    let [walker, driver, shooter] = &mut clients;
    for (what, client) in [("walking", walker), ("driving", driver)] {
        ensure!(
            !client.answers.is_empty() && !client.corrections.is_empty(),
            "there was no {what}"
        );
        client.corrections.sort_by(f32::total_cmp);
        let at =
            |percent: usize| client.corrections[(client.corrections.len() - 1) * percent / 100];
        let slowest = client.answers.iter().max().unwrap_or(&0);
        println!(
            "  {what}: {} keys answered within {slowest} frame(s); {} corrections, median {:.3} m, p99 {:.3} m, most {:.3} m",
            client.answers.len(),
            client.corrections.len(),
            at(50),
            at(99),
            at(100)
        );
    }
    let [fired, hits] = [&FIRED, &HITS].map(|count| count.swap(0, Ordering::Relaxed));
    println!("  shooting: {} clicks, {fired} fired, {hits} hit", shooter.clicks);
    ensure!(hits > 0, "no round hit");
    Ok(())
}
