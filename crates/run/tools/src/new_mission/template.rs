//! Fills in the scenario's text.

use dragnet_map::Works;
use dragnet_sim::Setup;
use glam::Vec2;

use super::forces::Forces;
use super::masts;
use super::sites::{Sites, prison_at, xz};

/// The text of a scenario. `map` is what it calls the setup's map by. The error says why the map will not do.
pub fn write_mission(mut setup: Setup, (name, map): (&str, &str)) -> Result<String, String> {
    let sites = Sites::choose(&setup)?;
    let places = sites.named();
    setup.places.extend(places.iter().map(|&(name, at)| (name.to_owned(), at)));
    // Forces are tried on the map as it will be.
    let mut works = Works::on(&setup.map);
    let [(_, middle), (_, gate), _] =
        works.add_compound(&prison_at(sites.prison.at, sites.yard))?.places;
    // The warders stand between the inmates and the gate, and face it.
    let facing = Vec2::NEG_Y.angle_to(gate - middle).to_degrees().round().rem_euclid(360.0) + 0.0;
    setup.map = works.finish().into();
    let masts = masts::add_masts(&mut setup);
    let masts = masts.iter().map(|it| format!("(at: {}, height: {}),", xz(it.at), it.height));
    let places = places.iter().map(|&(name, at)| format!("{name:?}: {},", xz(at)));
    let mut forces = Forces::new(&setup, &sites);
    let fields = [
        ("NAME", format!("{name:?}")),
        ("MAP", format!("{map:?}")),
        ("SEED", setup.seed.to_string()),
        ("PLACES", lines(places)),
        ("YARD", format!("({}, {})", sites.yard.x, sites.yard.y)),
        ("MASTS", lines(masts)),
        ("FACING", facing.to_string()),
        ("RESERVES", lines(forces.reserves().into_iter())),
        ("FORCES", lines(forces.lines().into_iter())),
    ];
    // Each is filled in once, so that a name which looks like a blank stays a name.
    let fill = |(index, part): (usize, &str)| match fields.iter().find(|field| field.0 == part) {
        Some((_, text)) if index % 2 == 1 => text.clone(),
        _ => part.to_owned(),
    };
    Ok(include_str!("mission.template").trim_end().split('$').enumerate().map(fill).collect())
}

/// As the inside of a list.
fn lines(lines: impl Iterator<Item = String>) -> String {
    let text: String = lines.map(|line| format!("\n        {line}")).collect();
    if text.is_empty() { text } else { text + "\n    " }
}
