//! Fits a scene to the boids of `--init`, and refuses the options that would have no effect beside `--init`.

use std::path::Path;

use glam::Vec3;

use super::tell;
use crate::error::{Error, Result};
use crate::flock::{Animal, bounding_box};
use crate::io::read::scene_of_tracks;
use crate::io::{TrackFile, TrackOptions, read_boids};
use crate::scene::{Edges, MAX_LENGTH, Overrides, Scene, World};

/// The keys of a species that say only how many boids start, and where.
const START_KEYS: [&str; 4] = ["count", "start", "start_center", "start_density"];
/// A wrapped world is made this many times as wide as the boids, so that those at its two ends do not meet.
const MARGIN: f32 = 1.1;

pub(super) fn is_start_key(key: &str) -> bool {
    key.trim().starts_with("species.") && key.trim().rsplit('.').next().is_some_and(|last| START_KEYS.contains(&last))
}

/// The size of the box that holds the boids.
fn span(boids: &[Animal]) -> Vec3 {
    bounding_box(boids.iter().map(|boid| boid.precise_position().into()))
        .map_or(Vec3::ZERO, |[low, high]| (high - low).as_vec3())
}

/// Whether a world that wraps would lay some of the boids over others.
pub(super) fn overlaps_when_wrapped(scene: &Scene, boids: &[Animal]) -> bool {
    scene.world.wraps() && span(boids).cmpgt(scene.world.extent()).any()
}

/// Reads the boids, and adds to `overrides` whatever makes the world large enough for them. `base` is the scene before
/// any overrides.
pub(super) fn read(
    path: &Path,
    options: &TrackOptions,
    base: &Scene,
    overrides: &mut Overrides,
) -> Result<Vec<Animal>> {
    let scene = overrides.apply_unchecked(base.clone())?;
    let file = TrackFile::at(path);
    let (boids, about) = read_boids(&file, options, &scene)?;
    // The one note that every file has is about its unit.
    if about.notes.len() > 1 {
        tell(&format!("note: {} is {}", path.display(), about.sentence()));
    }
    check_options(&scene, overrides, &boids)?;
    let recorded = scene_of_tracks(&file).ok().flatten();
    overrides.count =
        overrides.count.or_else(|| count_to_size_world_for(base, &scene.world, recorded.as_ref(), &boids));

    let scene = overrides.apply_unchecked(base.clone())?;
    if overlaps_when_wrapped(&scene, &boids) && !overrides.sets("world.size") {
        let (own, span) = (Vec3::from(scene.world.size), span(&boids));
        let theirs = recorded.map(|recorded| Vec3::from(recorded.world.size)).filter(|size| size.cmpge(span).all());
        let least = Vec3::select(span.cmpgt(own), (MARGIN * span).min(Vec3::splat(MAX_LENGTH as f32)), own);
        let size = theirs.unwrap_or(least).to_array();
        tell(&format!(
            "note: the wrapped world is made {size:?} m, to hold the boids; --set world.size chooses another"
        ));
        overrides.set.push(("world.size".into(), format!("{size:?}")));
    }
    Ok(boids)
}

/// The count to size the world for, if it must grow. When the file records its scene, that is the `--count` which
/// enlarged the recorded world. Otherwise it is the number of boids, if they do not fit in `world`.
fn count_to_size_world_for(base: &Scene, world: &World, recorded: Option<&Scene>, boids: &[Animal]) -> Option<u32> {
    let count = recorded.map_or(boids.len() as u32, Scene::count);
    let mut scaled = base.clone();
    if count <= base.count() || scaled.set_count(count).is_err() {
        return None;
    }
    let is_needed = match recorded {
        Some(recorded) => recorded.world.size == scaled.world.size,
        None => world.edges != Edges::Open && span(boids).cmpgt(world.extent()).any(),
    };
    is_needed.then_some(count)
}

fn check_options(scene: &Scene, overrides: &Overrides, boids: &[Animal]) -> Result<()> {
    let refuse = |option: String| {
        let why =
            format!("has no effect with --init, which gives the boids and their places ({} of them)", boids.len());
        Err(Error::option(format!("{option} {why}; leave it out")))
    };
    if let Some(count) = overrides.count.filter(|count| *count as usize != boids.len()) {
        return refuse(format!("--count {count}"));
    }
    let counts =
        (0..scene.species.len() as u32).map(|index| boids.iter().filter(|boid| boid.species == index).count() as u32);
    let are_counts_true = counts.eq(scene.counts());
    let has_no_effect = |key: &str| is_start_key(key) && !(key.trim().ends_with(".count") && are_counts_true);
    match overrides.set.iter().find(|(key, _)| has_no_effect(key)) {
        Some((key, _)) => refuse(format!("--set {key}")),
        None => Ok(()),
    }
}
