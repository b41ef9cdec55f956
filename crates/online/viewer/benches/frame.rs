//! Times the client plugin's and the viewer's own systems, with no renderer behind them.
//!
//! `cargo bench -p dragnet-viewer --profile viewer --bench frame [-- MAP]`. With a map, it times opening that instead.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bevy::camera::RenderTargetInfo;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use dragnet::view::{Source, open_recording};
use dragnet::{Overrides, RecordingWriter, Run};

const CONVOYS: usize = 10;
const FRAMES: usize = 1800;

fn app(source: Source) -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins,
        AssetPlugin::default(),
        bevy::input::InputPlugin,
        WindowPlugin::default(),
    ));
    app.init_asset::<Mesh>()
        .init_asset::<StandardMaterial>()
        .init_asset::<bevy::mesh::skinning::SkinnedMeshInverseBindposes>();
    // A renderer would bring these.
    app.init_resource::<GlobalAmbientLight>().init_resource::<ClearColor>();
    app.add_plugins((bevy::gizmos::GizmoPlugin, dragnet_viewer::plugin)).insert_resource(source);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60)).finish();
    app.update();
    // A renderer would size the camera, and labels are placed only for one that has a size.
    for (mut camera, lens) in
        app.world_mut().query::<(&mut Camera, &Projection)>().iter_mut(app.world_mut())
    {
        camera.computed.target_info =
            Some(RenderTargetInfo { physical_size: UVec2::new(1280, 720), scale_factor: 1.0 });
        camera.computed.clip_from_view = lens.get_clip_from_view();
    }
    app.update();
    app
}

fn run(convoys: usize, overrides: &Overrides) -> Result<Run> {
    let line = |convoy| {
        format!(
            r#"(when: At(0), then: Dispatch(source: "c{convoy}", from: RandomRoad, to: RandomRoad)),"#
        )
    };
    let (script, rules) = (
        (0..convoys).map(line).collect::<String>(),
        "(convoy: (limit: 99), budget: (bodies: 999))",
    );
    let text = format!(
        r#"Scenario(version: 1, name: "b", map: "island", time_limit: 999, rules: {rules}, script: [{script}])"#
    );
    Ok(Run::new(dragnet::parse_scenario(&text, overrides)?))
}

fn main() -> Result<()> {
    if let Some(map) = std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        let started = Instant::now();
        let _open = app(Source::run(run(1, &Overrides::default().map(&map))?));
        let (seconds, status) =
            (started.elapsed().as_secs_f32(), std::fs::read_to_string("/proc/self/status")?);
        let memory =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or_default().trim();
        println!("{map}: read, simulated and meshed in {seconds:.1} s; peak memory {memory}");
        return Ok(());
    }
    // From a recording, so that the simulation's own time is not counted.
    let mut run = run(CONVOYS, &Overrides::default())?;
    ensure!(run.simulation().convoys().len() == CONVOYS, "not every convoy was dispatched");
    (0..600).for_each(|_| _ = run.step());
    let mut writer = RecordingWriter::new(Vec::new(), &run)?;
    for _ in 0..FRAMES {
        run.step();
        writer.observe(&run)?;
    }
    let bytes = writer.finish(&run)?;
    let mut app = app(open_recording(&bytes[..], 1)?);
    let mut frame = |_| {
        let started = Instant::now();
        app.world_mut().run_schedule(First);
        app.world_mut().run_schedule(Update);
        let took = started.elapsed().as_secs_f64() * 1000.0;
        app.world_mut().run_schedule(Last);
        took
    };
    let mut milliseconds: Vec<f64> = (0..FRAMES).map(&mut frame).collect();
    milliseconds.sort_by(f64::total_cmp);
    let (mean, p99) =
        (milliseconds.iter().sum::<f64>() / FRAMES as f64, milliseconds[FRAMES * 99 / 100]);
    println!("{} vehicles: {mean:.2} ms a frame on average, p99 {p99:.2} ms", CONVOYS * 6);
    Ok(())
}
