//! A scene: all the settings of a run, as plain data.

mod body;
mod built_in;
mod overrides;
mod read;
mod sections;
mod setting;
mod write;

pub(crate) use body::Body;
pub(crate) use built_in::BUILT_IN;
pub(crate) use sections::*;
pub(crate) use setting::Section;

use std::path::Path;

use crate::error::{Error, Result};

/// The newest scene format that this version reads, and the one it writes.
const FORMAT: i64 = 1;

/// All the settings of a run. One scene gives one run, bit for bit, on one adapter and driver.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) run: Run,
    pub(crate) world: World,
    pub(crate) species: Vec<Species>,
    pub(crate) predators: Vec<Predator>,
    pub(crate) camera: Camera,
    pub(crate) look: Look,
    pub(crate) measures: Grouping,
    /// Whether the user chose a count, which the viewer then never lowers.
    pub(crate) count_given: bool,
}

impl Default for Scene {
    /// Every key at its default, as an empty scene file gives.
    fn default() -> Self {
        Self {
            run: Run::default(),
            world: World::default(),
            species: vec![Species::default()],
            predators: vec![Predator::default()],
            camera: Camera::default(),
            look: Look::default(),
            measures: Grouping::default(),
            count_given: false,
        }
    }
}

impl Scene {
    /// The number of boids of all species.
    pub fn count(&self) -> u32 {
        self.species.iter().map(|species| species.count).sum()
    }

    /// Shares `count` boids among the species in their present proportions, as `--count` does.
    /// A larger flock gets a world, a camera and the times between turns scaled with it.
    pub fn set_count(&mut self, count: u32) -> Result<()> {
        check_count(count)?;
        let before = self.count();
        if before > 0 && count > before {
            self.scale_stage((count as f32 / before as f32).cbrt());
        }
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
        self.count_given = true;
        Ok(())
    }

    fn scale_stage(&mut self, factor: f32) {
        let limit = MAX_LENGTH as f32;
        let starts = self.species.iter_mut().flat_map(|species| &mut species.start_center);
        let lengths = starts.chain(&mut self.world.size).chain(&mut self.camera.target);
        for length in lengths.chain((!self.camera.view.rides()).then_some(&mut self.camera.distance)) {
            *length = (*length * factor).clamp(-limit, limit);
        }
        // A turn takes longer to cross a larger flock, and a course must be held for longer to cross the stage.
        for species in &mut self.species {
            for seconds in [&mut species.turn_duration, &mut species.turn_interval] {
                *seconds = (*seconds * factor).min(MAX_TIME as f32);
            }
        }
    }

    /// Makes the paths of models that count from `folder` count from anywhere.
    pub(crate) fn anchor_models(&mut self, folder: &Path) {
        for species in &mut self.species {
            if let Body::Model(path) = &mut species.body {
                *path = std::path::absolute(folder.join(&path)).unwrap_or_else(|_| folder.join(&path));
            }
        }
    }

    pub(crate) fn has_hunters(&self) -> bool {
        self.predators.iter().any(|predator| predator.enabled)
    }

    /// The nearest whole number of steps in a time.
    pub fn steps_in(&self, seconds: f64) -> u32 {
        (seconds * f64::from(self.run.rate)).round() as u32
    }

    /// Checks what no single key can: it waits until all are set, so that their order does not matter.
    pub(crate) fn check(&self) -> Result<()> {
        check_count(self.count())?;
        for (index, species) in self.species.iter().enumerate() {
            let Species { name, min_speed, max_speed, .. } = species;
            if min_speed > max_speed {
                return Err(Error::Input(format!(
                    "species.{name}: min_speed ({min_speed}) is above max_speed ({max_speed}); lower one or raise the other"
                )));
            }
            if self.species[..index].iter().any(|earlier| earlier.name == *name) {
                return Err(Error::Input(format!("two species are named `{name}`; give each its own `name`")));
            }
        }
        for (index, Predator { start, stop, .. }) in self.predators.iter().enumerate() {
            if let Some(stop) = stop.filter(|stop| stop < start) {
                return Err(Error::Input(format!(
                    "predator.{index}: stop ({stop}) is before start ({start}); both count from the end of the warm-up"
                )));
            }
        }
        Ok(())
    }
}

fn check_count(count: u32) -> Result<()> {
    if count > MAX_COUNT {
        return Err(Error::Input(format!("a count of {count} is past the limit; use at most {MAX_COUNT}")));
    }
    Ok(())
}
