//! Compiles every entry point of every shader, by running scenes that between them need all.

use glam::Vec3;

use super::picture::draw;
use super::scene;
use crate::error::Result;
use crate::gpu::Gpu;
use crate::measure::Meter;
use crate::mesh::picture::BUILT_IN_SHAPE;
use crate::render::{Camera, Exposure, Meshes, PendingBody, Picking, Picture, Ray, Size};
use crate::scene::{ImageFile, ModelFile, Scene};
use crate::shaders::flock::boid::Place;
use crate::sim::Simulation;

/// Turns on every switch of the simulation's kernels, in a scene that is flat and wraps.
const ALL_RULES: &str = "species.neighbors=nearest species.group_limit=20 species.leadership=1 species.far_sight=1 \
                         species.room=1 species.variety=0.1 flow.gusts=1 flow.current=[1,0,0] pheromone.enabled=true \
                         look.quality=low";

pub(super) async fn compile_all(gpu: &Gpu) -> Result<String> {
    let mut fish = scene("obstacles", 200, "predator.enabled=true look.highlight=0 look.color_by=group")?;
    let scenes = [
        fish.clone(),
        scene("starlings", 200, "predator.enabled=true look.trails=1 look.color_by=fear camera.view=ground")?,
        scene("tank", 200, "predator.enabled=true")?,
        scene("tower", 200, "ground.hills=90 species.land=1 species.start=source")?,
        scene("herd", 200, "predator.enabled=true")?,
        scene("drones", 30, "look.highlight=0")?,
        scene("evolution", 200, ALL_RULES)?,
        scene("evolution", 200, &format!("{ALL_RULES} look.color_by=leader look.backdrop=plain"))?,
    ];
    for scene in &scenes {
        step_measure_and_draw(gpu, scene).await?;
    }

    let mut simulation = Simulation::new(gpu, &fish)?;
    simulation.indexed.search_newest()?.links().await?;
    simulation.indexed.search_newest()?.count_work().await?;
    simulation.indexed.scheduler.ask_probes();
    Picking::start(simulation.flock(), Ray { origin: Vec3::ZERO, direction: Vec3::X, middle: Vec3::ZERO }, 0.1);
    // The edit undoes this reordering, which takes two more kernels.
    simulation.indexed.search_drawn()?;
    fish.share_count(100);
    simulation.edit(&fish, &simulation.flock().bounds_async().await?)?;
    // The smallest flocks have a grid of their own, and large ones have their own sort and their own splats.
    simulation.step_async(1).await?;
    draw(gpu, &mut Simulation::new(gpu, &scene("fish", 1100, "")?)?, false, 1).await?;
    draw_for_other_programs(gpu).await?;
    // Playing a track file needs one more kernel, and so does searching a program's own points.
    let (index, places) = (&simulation.indexed.index, &simulation.flock().buffers.newest.places);
    index.arranging(gpu, &[Place::default()], places);
    #[cfg(not(target_family = "wasm"))]
    crate::search::nearest_neighbors(gpu, &[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]], 1)?;
    Ok(format!("{} compiled", gpu.compiled().len()))
}

async fn step_measure_and_draw(gpu: &Gpu, scene: &Scene) -> Result<()> {
    let mut simulation = Simulation::new(gpu, scene)?;
    simulation.keep_trails();
    simulation.step_async(2).await?;
    let measures = Meter::new(&simulation.indexed).measure(&mut simulation.indexed.search_newest()?)?;
    gpu.finished().await?;
    measures.wait()?;
    for exposures in [1, 2] {
        draw(gpu, &mut simulation, false, exposures).await?;
    }
    Ok(())
}

/// A goal's shape, a picture behind the flock, the passes, and the poses of a cache.
async fn draw_for_other_programs(gpu: &Gpu) -> Result<()> {
    let mut logo = scene("logo", 200, "")?;
    logo.look.picture =
        Some(ImageFile(ModelFile { path: "picture.png".into(), contents: Some(BUILT_IN_SHAPE.into()) }));
    let (mut simulation, size) = (Simulation::new(gpu, &logo)?, Size { width: 32, height: 32 });
    simulation.step_async(1).await?;
    let mut picture = Picture::new(simulation.flock(), Meshes::new(gpu, &logo)?, size, false)?;
    let camera = Camera::of_flock(simulation.flock(), &simulation.flock().bounds_async().await?, size.aspect());
    picture.expose(&mut simulation.indexed, &camera, Exposure::single(1.0))?;
    picture.passes(simulation.flock(), &camera, 1.0);
    PendingBody::all(gpu, &logo).map(drop)
}
