//! A scene: all the settings of a run, as plain data.

mod anatomy;
mod appearance;
mod body;
mod built_in;
mod check;
mod color;
mod files;
mod further;
mod ground;
mod key_checks;
mod key_error;
#[cfg(feature = "viewer")]
mod keying;
mod keys;
pub(crate) mod link;
mod named;
mod obstacle;
mod overrides;
#[cfg(test)]
pub(crate) mod random;
mod read;
#[cfg(test)]
mod reference;
mod rule;
mod sections;
pub(crate) mod setting;
mod unused;
mod write;

pub(crate) use anatomy::{ClipChoice, ModelSettings};
pub(crate) use body::{AUTO_CLIP, Body, ModelFile, PredatorBody};
pub(crate) use built_in::{BUILT_IN, BuiltIn};
pub(crate) use color::Color;
pub(crate) use files::{CameraFile, ImageFile, ShapeFile};
pub(crate) use further::*;
pub(crate) use ground::Ground;
pub(crate) use keys::{Key, MAX_KEYS};
pub(crate) use obstacle::{MAX_OBSTACLES, Obstacle, Shape};
pub(crate) use overrides::Overrides;
pub(crate) use read::{LoadedScene, read_text};
pub(crate) use rule::{Code, MAX_RULES, NamedNumbers, Rule, SETTING_RANGE};
pub(crate) use sections::*;
pub(crate) use setting::{Section, Setting};
pub(crate) use write::on_one_line;

use std::collections::BTreeSet;
use std::path::Path;

use self::check::check_count;
use crate::error::Result;

/// The newest scene format that this version reads, and the one it writes.
const FORMAT: i64 = 1;

/// All the settings of a run. One scene gives one run, bit for bit, on one adapter and driver.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub(crate) run: Run,
    pub(crate) world: World,
    pub(crate) species: Vec<Species>,
    pub(crate) rules: Vec<Rule>,
    pub(crate) predators: Vec<Predator>,
    pub(crate) obstacles: Vec<Obstacle>,
    pub(crate) ground: Ground,
    pub(crate) goals: Vec<Goal>,
    pub(crate) flow: Flow,
    pub(crate) vortices: Vec<Vortex>,
    pub(crate) pheromone: Pheromone,
    pub(crate) evolution: Evolution,
    pub(crate) camera: Camera,
    pub(crate) look: Look,
    pub(crate) measures: Grouping,
    pub(crate) keys: Vec<Key>,
}

impl Default for Scene {
    /// Every key at its default, as an empty scene file gives.
    fn default() -> Self {
        Self {
            run: Run::default(),
            world: World::default(),
            species: vec![Species::default()],
            rules: Vec::new(),
            predators: vec![Predator::default()],
            obstacles: Vec::new(),
            ground: Ground::default(),
            goals: Vec::new(),
            flow: Flow::default(),
            vortices: Vec::new(),
            pheromone: Pheromone::default(),
            evolution: Evolution::default(),
            camera: Camera::default(),
            look: Look::default(),
            measures: Grouping::default(),
            keys: Vec::new(),
        }
    }
}

impl Scene {
    /// The number of boids of all species.
    pub fn count(&self) -> u32 {
        self.species.iter().map(|species| species.count).sum()
    }

    /// 2 for a flat world, or else 3.
    pub fn dimensions(&self) -> u32 {
        self.world.dimensions
    }

    /// The number of boids of each species.
    pub(crate) fn counts(&self) -> Vec<u32> {
        self.species.iter().map(|species| species.count).collect()
    }

    /// Shares `count` boids among the species in their present proportions, as `--count` does.
    /// A larger flock gets a world, a camera, obstacles, ground, sources, goals, a flow, `far_range` and the times of turns scaled with it.
    pub fn set_count(&mut self, count: u32) -> Result<()> {
        check_count(count)?;
        let before = self.count();
        if before > 0 && count > before {
            self.scale_for_count(count as f32 / before as f32);
        }
        self.share_count(count);
        Ok(())
    }

    /// Changes the counts alone, and keeps their proportions.
    pub(crate) fn share_count(&mut self, count: u32) {
        let before = self.count();
        let shares: Vec<u64> =
            self.species.iter().map(|species| if before == 0 { 1 } else { species.count.into() }).collect();
        let whole: u64 = shares.iter().sum();
        // Rounding the running total makes the parts add up exactly.
        let (mut running, mut given) = (0, 0);
        for (species, share) in self.species.iter_mut().zip(shares) {
            running += share;
            let so_far = ((running * u64::from(count) + whole / 2) / whole) as u32;
            species.count = so_far - given;
            given = so_far;
        }
    }

    /// Scales the world, and all that is placed in it, to hold `times` as many boids at the same density.
    pub(crate) fn scale_for_count(&mut self, times: f32) {
        self.change_keyed_values(|scene| scene.scale_for_count(times));
        let (factor, limit) = (self.world.growth(times), MAX_LENGTH as f32);
        for obstacle in &mut self.obstacles {
            obstacle.enlarge(factor);
        }
        for vortex in &mut self.vortices {
            vortex.radius = Vortex::clamped("radius", vortex.radius * factor);
        }
        let ground = &mut self.ground;
        ground.height = ground.height.map(|height| Ground::clamped("height", height * factor));
        ground.hills = ground.hills.map(|width| Ground::clamped("hills", width * factor));
        if ground.is_hilly() {
            ground.relief = Ground::clamped("relief", ground.relief * factor);
        }
        // A stream keeps its density.
        for species in self.species.iter_mut().filter(|species| species.start == Start::Source) {
            species.source_radius = Species::clamped("source_radius", species.source_radius * factor);
            species.source_rate = Species::clamped("source_rate", species.source_rate * times / factor);
        }
        self.flow.eddy_size = Flow::clamped("eddy_size", self.flow.eddy_size * factor);
        // A goal keeps its speed, so that the boids can still follow it.
        for goal in &mut self.goals {
            goal.seconds = Goal::clamped("seconds", goal.seconds * factor);
            goal.width = Goal::clamped("width", goal.width * factor);
            goal.depth = goal.depth.map(|depth| Goal::clamped("depth", depth * factor));
        }
        let obstacles = self.obstacles.iter_mut().map(|obstacle| &mut obstacle.center);
        let centers = obstacles.chain(self.vortices.iter_mut().map(|vortex| &mut vortex.center)).flatten();
        let paths = self.goals.iter_mut().flat_map(|goal| goal.path.as_flattened_mut());
        let starts = self.species.iter_mut().flat_map(|species| &mut species.start_center);
        let strikes = self.predators.iter_mut().flat_map(|predator| &mut predator.strike_at).flatten();
        let places = starts.chain(centers).chain(paths).chain(strikes).chain(&mut self.camera.target);
        let from_camera = (!self.camera.view.rides()).then_some([&mut self.camera.distance, &mut self.camera.focus]);
        for length in places.chain(&mut self.world.size).chain(from_camera.into_iter().flatten()) {
            *length = (*length * factor).clamp(-limit, limit);
        }
        // A turn takes longer to cross a larger flock, and a course must be held for longer to cross a larger world.
        for species in &mut self.species {
            species.far_range = Species::clamped("far_range", species.far_range * factor);
            for seconds in [&mut species.turn_duration, &mut species.turn_interval] {
                *seconds = (*seconds * factor).min(MAX_TIME as f32);
            }
        }
    }

    /// Makes the models' paths absolute, taking relative ones to start from `folder`.
    pub(crate) fn anchor_models(&mut self, folder: &Path) {
        self.model_files_mut().for_each(|file| file.anchor(folder));
    }

    /// Those of the species, and then those of the predators.
    pub(crate) fn models(&self) -> impl Iterator<Item = ModelSettings<'_>> {
        self.species.iter().filter_map(Species::model).chain(self.predators.iter().filter_map(Predator::model))
    }

    /// The names of some of its models' files, each once, for a message. It is `None` if there are none.
    pub(crate) fn model_names(&self, is_wanted: impl Fn(&ModelFile) -> bool) -> Option<String> {
        let mut scene = self.clone();
        let files = scene.model_files_mut().map(|file| &*file);
        let names: BTreeSet<&str> = files.filter(|file| is_wanted(file)).map(ModelFile::name).collect();
        (!names.is_empty()).then(|| Vec::from_iter(names).join(" and "))
    }

    pub(crate) fn model_files_mut(&mut self) -> impl Iterator<Item = &mut ModelFile> {
        let species = self.species.iter_mut().filter_map(|species| species.body.file_mut());
        let predators = self.predators.iter_mut().filter_map(|predator| predator.body.file_mut());
        let meshes =
            self.obstacles.iter_mut().filter_map(|obstacle| obstacle.mesh.as_mut()).filter(|mesh| !mesh.is_cave());
        let images = [&mut self.ground.image, &mut self.look.picture].into_iter().flatten().map(|image| &mut image.0);
        let shapes = self.goals.iter_mut().flat_map(|goal| &mut goal.shape).filter(|shape| !shape.is_built_in());
        let others = shapes.map(|shape| &mut shape.0).chain(self.camera.file.iter_mut().map(|file| &mut file.0));
        species.chain(predators).chain(meshes).chain(images).chain(others)
    }

    /// This scene, with another's values for all the settings that only look at a run and cannot change it.
    pub(crate) fn with_display_of(&self, other: &Self) -> Self {
        let (camera, look, measures) = (other.camera.clone(), other.look.clone(), other.measures.clone());
        Self { camera, look, measures, keys: self.keys_with_display_of(other), ..self.clone() }
    }

    pub(crate) fn has_predators(&self) -> bool {
        self.predators.iter().any(|predator| predator.enabled)
    }

    /// The share that one step leaves of something that fades exponentially, with a time constant of `seconds`.
    pub(crate) fn left_after_a_step(&self, seconds: f32) -> f32 {
        if seconds > 0.0 { (-1.0 / (seconds * self.run.rate as f32)).exp() } else { 0.0 }
    }

    /// The nearest whole number of steps in a time.
    pub fn steps_in(&self, seconds: f64) -> u32 {
        (seconds * f64::from(self.run.rate)).round() as u32
    }
}
