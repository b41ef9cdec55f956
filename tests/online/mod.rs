//! The server and its clients.

mod barriers;
mod hosted_server;
mod joining;
mod prediction;
mod server_admin;
#[cfg(unix)]
mod server_data;
mod server_faults;
mod server_play;
mod server_secrets;
