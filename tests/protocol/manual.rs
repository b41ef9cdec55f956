//! Runs the commands of the manual's page, as it gives them.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use super::http::Served;
use super::support::DRAGNET;
use crate::support::Shell;

const PAGE: &str = include_str!("../../docs/your-game.md");

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    PAGE.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language))
}

#[test]
fn the_page_leads_from_nothing_to_the_order_that_it_shows() {
    let (shell, mut served, mut printed) = (Shell::new(), None, Vec::new());
    let path = format!("{}:{}", Path::new(DRAGNET).parent().unwrap().display(), env!("PATH"));
    for block in blocks("sh\n").filter(|it| !it.starts_with("cargo") && !it.starts_with("examples"))
    {
        if block == "dragnet hq --http\n" {
            // On a free port, in place of the usual one.
            served = Some(Served::start(&shell, ""));
            continue;
        }
        let url = served.as_ref().map_or("", |it| &it.url);
        let mut command = Command::new("sh");
        command.args(["-ec", &block.replace("http://127.0.0.1:7780/v1/hq", url)]);
        let output = command
            .current_dir(shell.folder())
            .env("PATH", &path)
            .env("no_proxy", "*")
            .output()
            .unwrap();
        assert!(output.status.success(), "{block}");
        printed.push(String::from_utf8(output.stdout).unwrap());
    }
    let shown = blocks("json\n").next().unwrap();
    assert_eq!((printed.len(), &*printed[1]), (3, shown));
    assert_eq!(printed[2], format!("[{}]", Vec::from_iter(shown.lines()).join(",")));
}

#[test]
fn the_published_schema_is_that_of_the_types() {
    let published: serde_json::Value =
        serde_json::from_str(include_str!("../../docs/hq.schema.json")).unwrap();
    assert!(published == dragnet::hq::schema(), "run `dragnet hq --schema > docs/hq.schema.json`");
}
