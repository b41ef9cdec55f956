//! `dragnet hq`, and the flags that make another program HQ.

use std::io::{self, BufWriter, Write};
use std::net::{SocketAddr, TcpListener};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use dragnet_hq_protocol::{Answer, Desk, Launch, Lines, Rules, schema, write_line};
use dragnet_sim::Commander;

use crate::console::say;
use crate::serve::secret;

const TOKEN: &str = "DRAGNET_HQ_TOKEN";

#[derive(clap::Args)]
#[command(after_help = "With no flag it reads JSON Lines on stdin, and answers on stdout. \
                        DRAGNET_HQ_TOKEN sets the token for --http.")]
#[group(multiple = false)]
pub struct HqArgs {
    /// Take the lines as an array in POST /v1/hq; beyond loopback this needs a token
    #[arg(long, value_name = "ADDR", num_args = 0..=1, default_missing_value = "127.0.0.1:7780")]
    http: Option<SocketAddr>,
    /// Print the protocol's JSON Schema
    #[arg(long)]
    schema: bool,
    /// Print the rules that `begin` can change
    #[arg(long)]
    rules: bool,
}

pub fn hq(args: &HqArgs) -> Result<()> {
    match args {
        HqArgs { schema: true, .. } => say(&serde_json::to_string_pretty(&schema())?),
        HqArgs { rules: true, .. } => say(&serde_json::to_string_pretty(&Rules::default())?),
        HqArgs { http: Some(address), .. } => serve(*address),
        _ => match answer_lines() {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            other => Ok(other?),
        },
    }
}

fn serve(address: SocketAddr) -> Result<()> {
    let token = secret(TOKEN);
    ensure!(
        token.is_some() || address.ip().to_canonical().is_loopback(),
        "{address} can be reached from other machines, so set a token in {TOKEN}"
    );
    let listener =
        TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
    say(&format!("HQ is at http://{}/v1/hq", listener.local_addr()?))?;
    Ok(dragnet_server::serve_hq(listener, token)?)
}

fn answer_lines() -> io::Result<()> {
    let (mut lines, mut out) =
        (Lines::new(io::stdin().lock()), BufWriter::new(io::stdout().lock()));
    let (mut desk, mut number) = (Desk::default(), 0);
    while let Some(line) = lines.next().transpose()? {
        number += 1;
        let answers = line.and_then(|it| desk.take(it));
        let answers = answers.unwrap_or_else(|fault| vec![Answer::error(&fault, number)]);
        answers.iter().try_for_each(|it| write_line(&mut out, it))?;
        if !lines.has_more() {
            out.flush()?;
        }
    }
    desk.catch_up().iter().try_for_each(|it| write_line(&mut out, it))?;
    out.flush()
}

#[derive(clap::Args)]
pub struct CommanderArgs {
    /// Make this program HQ; words split as in a shell, but no shell runs
    #[arg(long, value_name = "\"PROGRAM ARG…\"", value_parser = parse_words)]
    hq_command: Option<Words>,
    /// How long that program may take over one answer
    #[arg(long, value_name = "SECONDS", default_value_t = 30, requires = "hq_command", value_parser = clap::value_parser!(u32).range(1..))]
    hq_timeout: u32,
}

#[derive(Clone)]
struct Words(Vec<String>);

fn parse_words(text: &str) -> Result<Words, &'static str> {
    let words = shlex::split(text).ok_or("a quote is not closed")?;
    (!words.is_empty()).then_some(Words(words)).ok_or("name a program, such as \"dragnet hq\"")
}

impl CommanderArgs {
    pub fn words(&self) -> Vec<String> {
        self.hq_command.clone().map(|it| it.0).unwrap_or_default()
    }

    pub fn commander(&self) -> Commander {
        let patience = Duration::from_secs(self.hq_timeout.into());
        let program = |Words(words)| Commander::Program(Launch { words, patience });
        self.hq_command.clone().map(program).unwrap_or_default()
    }
}
