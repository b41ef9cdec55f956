//! Times ten times as many of one thing, from opening the scenario to the end of its minute.

use anyhow::Result;
use dragnet::{Overrides, Run, TICKS_PER_SECOND};

use crate::inputs::{at, scenario};
use crate::size::sized;
use crate::timing::{digits, median, print_head};

/// The fields beside the script, and the script, for so many.
type Load = fn(usize) -> (String, Vec<String>);

const LOADS: [(&str, usize, Load); 5] = [
    ("Patrols and jeeps that drive about", 20, units),
    ("Dogs on trails", 10, dogs),
    ("Fences of 100 m", 200, fences),
    ("Players who run", 6, players),
    ("Script lines", 500, lines),
];

pub fn time() -> Result<()> {
    print_head(&["Of", "Usual count", "Its time, ms", "Ten times as many, ms", "Ratio"]);
    for (name, usual, load) in LOADS {
        let usual = sized(usual, 1);
        let [few, many] = [usual, 10 * usual].map(|count| play(load(count)));
        let (few, many) = (few?, many?);
        println!(
            "| {name} | {usual} | {} | {} | {} |",
            digits(few),
            digits(many),
            digits(many / few)
        );
    }
    Ok(())
}

fn play((more, script): (String, Vec<String>)) -> Result<f64> {
    let text = scenario(sized("island", "proving-ground"), 60, &more, script);
    median(sized(3, 1), || {
        let mut run = Run::new(dragnet::parse_scenario(&text, &Overrides::default())?);
        (0..sized(60, 1) * TICKS_PER_SECOND).for_each(|_| _ = run.step());
        Ok(run)
    })
}

fn at_the_start<const N: usize>(count: usize, each: impl Fn(usize) -> [String; N]) -> Vec<String> {
    (0..count).flat_map(each).map(|action| at(0.0, &action)).collect()
}

fn units(count: usize) -> (String, Vec<String>) {
    let each = |it: usize| {
        let spawn = match it % 2 {
            0 => format!(r#"SpawnUnit(name: "u{it}", at: RandomRoad, formation: "jeep")"#),
            _ => format!(r#"SpawnPatrol(name: "u{it}", at: RandomRoad)"#),
        };
        [spawn, format!(r#"Order(who: "u{it}", order: MoveTo(RandomRoad))"#)]
    };
    (String::new(), at_the_start(count, each))
}

/// Each has a man of its own, who walks away in the dark.
fn dogs(count: usize) -> (String, Vec<String>) {
    let each = |it| {
        [
            format!(r#"SpawnPatrol(name: "p{it}", at: RandomRoad, size: 2, dog: true)"#),
            format!(r#"SpawnEscapee(name: "e{it}", at: Near(who: "p{it}", ahead: -60))"#),
            format!(r#"Do([Protect("e{it}"), Walk(who: "e{it}", to: RandomRoad)])"#),
            format!(r#"Order(who: "p{it}", order: Track(Near(who: "e{it}")))"#),
        ]
    };
    (r#"start_time: "23:00","#.to_owned(), at_the_start(count, each))
}

/// In rows, with twenty units among them.
fn fences(count: usize) -> (String, Vec<String>) {
    let fence = |it: usize| {
        let (x, z) = ((it % 20) as i32 * 130 - 1300, (it / 20) as i32 * 20 - 1000);
        format!("(kind: Fence, along: [Xz({x}, {z}), Xz({}, {z})]),", x + 100)
    };
    (format!("barriers: [{}],", String::from_iter((0..count).map(fence))), units(sized(20, 2)).1)
}

/// They start together, with twenty units on the map.
fn players(count: usize) -> (String, Vec<String>) {
    let each = |it: usize| {
        let (south, east) = libm::sincosf(it as f32);
        [
            format!(r#"SpawnEscapee(name: "e{it}", at: Near(who: "u1", ahead: 80, right: {it}))"#),
            format!(
                r#"Do([Protect("e{it}"), Steer(who: "e{it}", control: (walk: ({east}, {south})))])"#
            ),
        ]
    };
    (String::new(), [units(sized(20, 2)).1, at_the_start(count, each)].concat())
}

/// Half fire at a time of their own, and half wait for an event that never comes.
fn lines(count: usize) -> (String, Vec<String>) {
    let line = |it: usize| match it % 2 {
        0 => at(60.0 * it as f32 / count as f32, r#"Add(counter: "fired")"#),
        _ => r#"(when: After(event: "round.ended"), then: Jam(true), optional: true)"#.to_owned(),
    };
    (String::new(), units(sized(20, 2)).1.into_iter().chain((0..count).map(line)).collect())
}
