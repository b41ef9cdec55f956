//! Checks another program's replies to questions, before the field or a plot works with their figures.

use dragnet_core::Checker;
use dragnet_hq::Need;
use dragnet_hq_protocol::{Bounds, Fault, Needs};
use dragnet_map::Danger;
use dragnet_view::HqView;

const MAX_ITEMS: usize = 10_000;
const MAX_DANGERS: usize = 2000;
const MAX_FIGURE: f32 = 1e7;

pub(super) fn read_needs(
    needs: &Needs,
    bounds: Bounds,
) -> Result<(Vec<Need>, Vec<Danger>), String> {
    let (mut bases, mut dangers) = (Vec::new(), Vec::new());
    check("needs", |checker| {
        checker.range("bases", needs.bases.len(), 0..=MAX_ITEMS);
        checker.range("dangers", needs.dangers.len(), 0..=MAX_DANGERS);
        checker.each("bases", &needs.bases, |checker, it| {
            let (base, at) =
                (Bounds::name(checker, "base", &it.base), bounds.point(checker, "at", it.at));
            bases.push(Need { base, at, rounds: it.rounds });
        });
        checker.each("dangers", &needs.dangers, |checker, it| {
            checker.range("radius", it.radius, 0.0..=MAX_FIGURE);
            checker.range("seconds", it.seconds, 0.0..=MAX_FIGURE);
            let at = bounds.point(checker, "at", it.at);
            dangers.push(Danger { at, radius: it.radius, seconds: it.seconds });
        });
    })?;
    Ok((bases, dangers))
}

pub(super) fn check_view(view: &HqView, bounds: Bounds) -> Result<(), String> {
    // A guess at a man in a car may be well off the map.
    let wide = Bounds { size: bounds.size + 80_000.0, ..bounds };
    let mut points = Vec::from_iter(view.wrecks.iter().map(|&at| ("wrecks", at, 0.0)));
    points.extend(view.beliefs.iter().map(|it| ("beliefs", it.at, it.radius)));
    points.extend(view.beliefs.iter().filter_map(|it| Some(("beliefs", it.velocity?, 0.0))));
    points.extend(view.heat.iter().map(|it| ("heat", it.centre, it.size)));
    points.extend(view.swept.iter().map(|it| ("swept", it.centre, it.size)));
    points.extend(view.objectives.iter().map(|it| ("objectives", it.at, 0.0)));
    points.extend(view.units.iter().map(|it| ("units", it.at, 0.0)));
    points.extend(view.units.iter().filter_map(|it| Some(("units", it.task.as_ref()?.at, 0.0))));
    check("view", |checker| {
        for (field, at, metres) in points {
            wide.point(checker, field, at);
            checker.range(field, metres, 0.0..=MAX_FIGURE);
        }
    })
}

fn check(line: &str, checks: impl FnOnce(&mut Checker)) -> Result<(), String> {
    Fault::check(checks).map_err(|fault| format!("wrote a bad `{line}`: {fault}"))
}
