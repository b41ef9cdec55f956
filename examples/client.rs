//! A player on a server, with no window. Start `dragnet serve`, and give this the URL that it prints.

use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::prelude::*;
use bevy::time::common_conditions::on_timer;
use dragnet::view::{DragnetPlugin, DragnetSystems, Source};
use dragnet::{Control, Identity, Join, Link, PlayerControl};

fn main() -> anyhow::Result<AppExit> {
    let url = std::env::args().nth(1).unwrap_or("http://127.0.0.1:7777".to_owned());
    let join = Join::player(&url, "wanderer")
        .password(&std::env::var("DRAGNET_PASSWORD").unwrap_or_default());
    Ok(App::new()
        .add_plugins((
            MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(16))),
            DragnetPlugin,
        ))
        .insert_resource(Source::server(&join)?)
        .insert_resource(PlayerControl(Control::walking(0.4, 0.0)))
        .add_systems(
            Update,
            tell_what_is_near.after(DragnetSystems).run_if(on_timer(Duration::from_secs(1))),
        )
        .run())
}

fn tell_what_is_near(
    figures: Query<(&Identity, &Transform)>,
    link: Res<Link>,
    mut exit: MessageWriter<AppExit>,
) {
    for (identity, transform) in &figures {
        println!("{} ({}) is at {:.1}", identity.name, identity.model, transform.translation);
    }
    if let Some(loss) = link.loss() {
        eprintln!("{loss}");
        exit.write(AppExit::error());
    }
}
