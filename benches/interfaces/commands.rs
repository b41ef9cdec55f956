//! Times each command as a whole process, in turns with another build.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::inputs::SEED;
use crate::size::sized;
use crate::timing::{digits, print_head};

const DRAGNET: &str = env!("CARGO_BIN_EXE_dragnet");
const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v2-release");
/// A command is run again until it has had this long in all, or so many runs.
const ENOUGH: (f64, usize) = (6.0, 3);

/// Each is run with `small` and with `large` in place of `IT`, in this order.
const ON_EACH_INPUT: [&str; 14] = [
    "check IT.ron",
    "map info IT.map",
    "map plot IT.map --out IT.svg",
    "new --map IT.map",
    "run IT.ron",
    "run IT.ron --journal IT.jsonl --trace IT.csv --plot IT.svg",
    "run IT.ron --record IT.rec --save IT.save --save-at 2",
    "run --resume IT.save",
    "replay IT.rec",
    "review IT.rec",
    "run IT.ron --hq-input IT.told",
    "hq < IT.told",
    "sweep IT.ron --seeds 0..2 --out IT.sweep",
    "sweep-report IT.sweep",
];

#[derive(Clone, Copy)]
struct Timed {
    seconds: f64,
    /// If it has told.
    simulated: Option<f64>,
}

struct Build<'a> {
    command: &'a Path,
    /// Each has its own, since an older one cannot read a newer one's files.
    folder: tempfile::TempDir,
}

impl<'a> Build<'a> {
    fn new(command: &'a Path, inputs: &Path) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        for file in inputs.read_dir()? {
            let file = file?;
            fs::copy(file.path(), folder.path().join(file.file_name()))?;
        }
        for name in ["escape", "sabotage", "rescue"] {
            let released = Path::new(RELEASED).join(format!("{name}.ron"));
            fs::copy(released, folder.path().join(format!("released-{name}.ron")))?;
        }
        Ok(Self { command, folder })
    }

    /// The error is what it said, if it refused.
    fn run(&self, line: &str) -> Result<Result<Timed, String>> {
        let (folder, (line, input)) =
            (self.folder.path(), line.split_once(" < ").unwrap_or((line, "")));
        let words = shlex::split(line).context("a quote is not closed")?;
        // A sweep would find that it is done.
        if words[0] == "sweep" {
            fs::remove_dir_all(folder.join(&words[words.len() - 1])).ok();
        }
        let input = File::open(folder.join(input)).ok().filter(|_| !input.is_empty());
        let (mut command, started) = (Command::new(self.command), Instant::now());
        command.args(words).current_dir(folder).stdin(input.map_or(Stdio::null(), Stdio::from));
        let (output, seconds) = (command.output()?, started.elapsed().as_secs_f64());
        let report = serde_json::from_slice::<Value>(&output.stdout).unwrap_or_default();
        // A round that is cut short fails, and is still a fair load.
        Ok(match output.status.code() {
            Some(0 | 1) => Ok(Timed { seconds, simulated: report["sim_seconds"].as_f64() }),
            _ => Err(String::from_utf8_lossy(&output.stderr).into_owned()),
        })
    }

    fn megabytes(&self, file: &str) -> String {
        let size = self.folder.path().join(file).metadata().map(|it| it.len() as f64 / 1e6);
        size.map(|it| format!("{} MB", digits(it))).unwrap_or_default()
    }
}

/// The quickest run of this build, and of the other if it has that command and can read its files.
fn race(builds: &[Build], line: &str) -> Result<(Timed, Option<Timed>)> {
    let (mut best, started) = ([None::<Timed>; 2], Instant::now());
    for _ in
        (0..sized(ENOUGH.1, 1)).take_while(|_| started.elapsed().as_secs_f64() < 2.0 * ENOUGH.0)
    {
        for (index, build) in builds.iter().enumerate() {
            match build.run(line)? {
                Ok(timed) if best[index].is_none_or(|it| timed.seconds < it.seconds) => {
                    best[index] = Some(timed)
                }
                Err(said) if index == 0 => anyhow::bail!("dragnet {line}: {said}"),
                _ => {}
            }
        }
    }
    Ok((best[0].context("it was never run")?, best[1]))
}

fn print_row(line: &str, (own, other): (Timed, Option<Timed>)) {
    let pace = |it: Timed| it.simulated.unwrap_or(1.0) / it.seconds;
    let cell = |it: Timed| {
        let real = it.simulated.map(|_| format!(", {:.0}× real time", pace(it)));
        format!("{} s{}", digits(it.seconds), real.unwrap_or_default())
    };
    let ratio = other.map(|it| digits(pace(own) / pace(it))).unwrap_or_default();
    println!("| `{line}` | {} | {} | {ratio} |", cell(own), other.map(cell).unwrap_or_default());
}

pub fn time(inputs: &Path, against: Option<&Path>, imports: &[String]) -> Result<()> {
    let commands = [Path::new(DRAGNET)].into_iter().chain(against);
    let builds = commands.map(|it| Build::new(it, inputs)).collect::<Result<Vec<_>>>()?;
    let round = |name: &str, more: &str| {
        format!("run {name} --seed {SEED} --json{more}{}", sized("", " --set time_limit=1"))
    };
    let mut lines = ["list", "show rules", "check server.ron"].map(str::to_owned).to_vec();
    lines.push(format!("map generate --seed {SEED} --out made.map"));
    let imports = ["--roads town.geojson"].into_iter().chain(imports.iter().map(String::as_str));
    lines.extend(imports.map(|flags| format!("map import {flags} --out made.map")));
    lines.extend(
        ["escape", "sabotage", "rescue"].map(|it| round(&format!("released-{it}.ron"), "")),
    );
    lines.push(round("released-escape.ron", " --record released.rec"));
    let long = sized(" --difficulty Easy --set until=At(1620)", "");
    lines.extend([round("escape", long), round("escape", &format!("{long} --record escape.rec"))]);
    lines.push("review escape.rec".to_owned());
    print_head(&["`dragnet`", "This build", "The other", "Times as fast"]);
    for line in lines {
        print_row(&line, race(&builds, &line)?);
    }
    for file in ["released.rec", "escape.rec"] {
        let sizes = Vec::from_iter(builds.iter().map(|it| it.megabytes(file)));
        println!(
            "| The size of `{file}` | {} | {} | |",
            sizes[0],
            sizes.get(1).map_or("", |it| it)
        );
    }
    println!();
    print_head(&["`dragnet`", "Small, s", "Large, s"]);
    for line in ON_EACH_INPUT {
        let seconds =
            |input| anyhow::Ok(digits(race(&builds[..1], &line.replace("IT", input))?.0.seconds));
        println!("| `{line}` | {} | {} |", seconds("small")?, seconds("large")?);
    }
    Ok(())
}
