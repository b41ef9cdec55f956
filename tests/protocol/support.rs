use std::sync::LazyLock;

use assert_cmd::Command;
use dragnet::hq::{Answer, Begin, Hq, Message, Order};
use serde_json::Value;

use crate::support::{Output, Shell, flat};

pub const DRAGNET: &str = env!("CARGO_BIN_EXE_dragnet");

/// Dry ground 3 km across, with a goal in the east.
pub fn begin() -> Begin {
    static PLAIN: LazyLock<Vec<u8>> =
        LazyLock::new(|| flat(3000.0, 3000.0).build().to_bytes().unwrap().to_vec());
    Begin::on("plain").with_map_bytes(&PLAIN).with_objective("goal", [[1200.0, 0.0]])
}

#[track_caller]
pub fn tell(hq: &mut Hq, line: Value) -> Vec<Order> {
    orders(hq.tell(&Message::from_json(line).unwrap()).unwrap())
}

pub fn orders(answers: Vec<Answer>) -> Vec<Order> {
    answers
        .into_iter()
        .filter_map(|it| if let Answer::Order(it) = it { Some(*it) } else { None })
        .collect()
}

pub fn parse_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// What `dragnet hq` answers to some bytes.
pub fn pipe(shell: &Shell, input: impl Into<Vec<u8>>) -> Vec<Value> {
    let mut command = Command::new(DRAGNET);
    let output = command.current_dir(shell.folder()).arg("hq").write_stdin(input).unwrap();
    parse_lines(str::from_utf8(&output.stdout).unwrap())
}

/// Runs a command, with another program as HQ.
pub fn with_hq(shell: &Shell, arguments: &str, program: &[&str]) -> Output {
    let mut command = Command::new(DRAGNET);
    command.current_dir(shell.folder()).args(arguments.split(' '));
    let words = shlex::try_join(program.iter().copied()).unwrap();
    let output = command.args(["--hq-command", &words]).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Output { status: output.status.code().unwrap(), stdout, stderr }
}
