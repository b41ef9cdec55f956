//! The server and its clients.

mod bans;
mod barriers;
mod browsers;
mod hosted_server;
mod joining;
mod prediction;
mod rounds;
mod server_admin;
#[cfg(unix)]
mod server_data;
mod server_faults;
mod server_play;
mod server_secrets;

use crate::support::Shell;

/// A folder with `s.ron`: open ground, a goal that is far off, and these lines.
fn field(lines: &str) -> Shell {
    let shell = Shell::new();
    let text = format!(
        r#"Scenario(version: 2, name: "field", map: "proving-ground", time_limit: 3000, player_start: Xz(200, -200),
            objectives: [(name: "away", at: [Xz(-300, -200)], ends: "escape")], until: After(event: "round.ended"),
            script: [{lines}])"#
    );
    shell.write("s.ron", text);
    shell
}
