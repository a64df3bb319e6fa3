//! Saves the scene, or a picture of it, in the current folder under a name that is not taken.

use std::path::{Path, PathBuf};

use glam::DVec3;

use crate::app::live_run::LiveRun;
use crate::app::save::{Saved, Screenshot, replay_scene};
use crate::error::Result;
use crate::io::{Moment, Output, Table, Target, quoted, rows, write_png};
use crate::render::{Camera, Size};
use crate::scene::{self, Evolution, MAX_TIME, Scene, Section, Viewpoint};
use crate::sim::Simulation;

/// A path with no extension that no saved file has. No video may have it either, because the command that is shown to
/// the user would overwrite that video.
fn unused_name() -> PathBuf {
    let folder = std::env::current_dir().unwrap_or_default();
    let is_free = |name: &PathBuf| ["toml", "csv", "png", "mp4"].iter().all(|end| !name.with_extension(end).exists());
    (1_u64..).map(|number| folder.join(format!("stormo-{number}"))).find(is_free).unwrap_or_default()
}

/// The scene for a run that starts from the boids as they are now.
fn from_now(simulation: &Simulation, camera: &Camera) -> Result<Scene> {
    let (mut scene, mut camera, now) = (simulation.scene().clone(), camera.clone(), simulation.time() as f32);
    let ridden = simulation.predators()?.into_iter().find(|predator| predator.id == camera.ride);
    // In the new run the predator enters somewhere else, so the camera stays here rather than riding behind it.
    if let Some(predator) = ridden.filter(|_| camera.viewpoint() == Viewpoint::Predator) {
        camera.dismount((DVec3::from(predator.precise_position()) - simulation.flock().origin.0).as_vec3());
    }
    for predator in &mut scene.predators {
        (predator.start, predator.stop) =
            ((predator.start - now).max(0.0), predator.stop.map(|stop| (stop - now).max(0.0)));
    }
    // The population limit is a multiple of the count that a run starts with, and the new run starts with another.
    let limit = scene.population_limit() as f32 / simulation.count()?.max(1) as f32;
    if scene.evolution.enabled {
        scene.evolution.population_limit = Evolution::clamped("population_limit", limit);
    }
    scene.goals.iter_mut().for_each(|goal| goal.start = (goal.start - now).max(-MAX_TIME as f32));
    scene.camera = scene::Camera { start: Some(0.0), ..camera.settings() };
    scene.look.time = (scene.look.time + now).min(MAX_TIME as f32);
    Ok(scene)
}

pub(in crate::app) fn save_scene(run: &mut LiveRun, camera: &Camera) -> Result<Saved> {
    let name = unused_name();
    let [path, tracks, video] = ["toml", "csv", "mp4"].map(|extension| name.with_extension(extension));
    let (mut message, mut command) = (format!("Saved {}.", path.display()), format!("stormo render {}", quoted(&path)));
    let simulation = &run.simulation;
    let mut scene = if let Some(scene) = replay_scene(run, camera) {
        scene
    } else {
        // The tracks need no provenance, because their scene is saved beside them.
        let mut table = Table::create(
            &Target::file(&tracks),
            rows::no_tracks(simulation.scene(), simulation.flock().origin, false),
            None,
        )?;
        let moment = Moment { step: simulation.steps(), time: simulation.time(), ..Moment::default() };
        table.write_tracks(
            simulation.scene(),
            simulation.flock().origin,
            moment,
            &simulation.flock().snapshot().animals()?,
        )?;
        table.finish()?;
        message += " Its settings alone do not give this run, so the boids are saved beside it.";
        message += if simulation.scene().has_predators() { " The predator will enter afresh." } else { "" };
        message += if simulation.scene().evolution.enabled { " Their weights will evolve afresh." } else { "" };
        command += &format!(" --init {}", quoted(&tracks));
        from_now(simulation, camera)?
    };
    scene.anchor_models(Path::new(""));
    Target::file(&path).save(scene.to_toml())?;
    // Another adapter would give another run, so the command must name this one.
    if !run.canvas.is_first_adapter {
        command += &format!(" --adapter {}", quoted(run.gpu.name()));
    }
    let Size { width, height } = run.canvas.size;
    let [width, height] = [width, height].map(|side| side.next_multiple_of(2));
    command += &format!(" --size {width}x{height} --seconds 10 --out {}", quoted(&video));
    Ok(Saved { message: message + " To film it from here:", command: Some(command), is_failure: false })
}

pub(in crate::app) fn screenshot(run: &mut LiveRun, camera: &Camera) -> Result<Saved> {
    let path = unused_name().with_extension("png");
    let output = Output::create(&Target::file(&path))?;
    let Screenshot { size, pixels, provenance } = Screenshot::take(run, camera)?;
    write_png(output, size, &pixels.wait()?, &provenance)?;
    Ok(Saved::with_message(format!("Saved {}.", path.display())))
}
