//! Keeps a run's settings at the values that its scene's keys give them at each step.

use super::{Change, Simulation};
use crate::error::{Error, Result};
use crate::flock::{Capacity, FlockBounds};
use crate::gpu::CAN_WAIT;
use crate::scene::Scene;
use crate::search::IndexedFlock;

/// A scene that has keys. The flock's own scene then has the settings of one moment, and no keys.
pub(super) struct KeyedScene {
    pub scene: Scene,
    /// That moment, in seconds.
    time: f64,
    /// Whether a key has changed what a renderer or a meter was made for, since `take_keyed_change`.
    change: Change,
}

impl KeyedScene {
    /// `None` for a scene with no keys.
    pub fn of(scene: &Scene, time: f64) -> Option<Self> {
        (!scene.keys.is_empty()).then(|| Self { scene: scene.clone(), time, change: Change::default() })
    }
}

impl Simulation {
    /// The time that the keys are read at: that of the last whole step. They wait during a warm-up.
    pub(super) fn key_time(&self) -> f64 {
        let mut clock = self.flock().clock;
        clock.steps -= u32::from(self.is_in_mid_step());
        if clock.is_warming_up { 0.0 } else { clock.time(self.flock().scene.run.rate) }
    }

    /// How many of these steps can be begun before the settings change.
    pub(super) fn steps_with_same_settings(&self, steps: u32) -> u32 {
        let is_ahead =
            |keyed: &KeyedScene| keyed.scene.last_key_time("").is_some_and(|last| (keyed.time as f32) < last);
        if self.keyed.as_ref().is_some_and(is_ahead) && !self.flock().clock.is_warming_up {
            steps.min(u32::from(!self.is_in_mid_step()))
        } else {
            steps
        }
    }

    /// Brings the settings up to the present step.
    pub(super) fn follow_keys(&mut self) -> Result<()> {
        let time = self.key_time();
        let Some(keyed) = self.keyed.as_ref().filter(|keyed| keyed.time != time) else { return Ok(()) };
        let (scene, mut change) = (keyed.scene.at(time), Change::default());
        if scene != self.flock().scene {
            scene.check_moment(time)?;
            change = Change::between(&self.flock().scene, &scene);
            if change.boids {
                Capacity::check(&self.flock().gpu, &scene)?;
            }
            if !CAN_WAIT && self.waits_to_edit(change) {
                return Err(Error::limit(
                    "in a browser, a key cannot turn a rule on or off while boids come and go; key it to a small \
                     weight in place of 0",
                ));
            }
            self.take_settings(&scene, &FlockBounds::default())?;
        }
        if let Some(keyed) = &mut self.keyed {
            keyed.time = time;
            keyed.change.renderer |= change.renderer;
            keyed.change.meter |= change.meter;
        }
        Ok(())
    }

    /// What must be made again, of all that watches the run, because of keys since the last call.
    pub(crate) fn take_keyed_change(&mut self) -> Change {
        self.keyed.as_mut().map(|keyed| std::mem::take(&mut keyed.change)).unwrap_or_default()
    }

    /// Calls `draw` with the obstacles and the look as the keys have them `blend` of the way through the last step.
    pub(crate) fn draw_at<T>(&mut self, blend: f32, draw: impl FnOnce(&mut IndexedFlock) -> T) -> T {
        let Some(keyed) = self.keyed.as_ref().filter(|_| blend < 1.0) else { return draw(&mut self.indexed) };
        let mut between = keyed.scene.at(keyed.time - f64::from(1.0 - blend) / f64::from(keyed.scene.run.rate));
        let mut swap = |own: &mut Scene| {
            std::mem::swap(&mut own.obstacles, &mut between.obstacles);
            std::mem::swap(&mut own.look, &mut between.look);
        };
        swap(&mut self.indexed.flock.scene);
        let drawn = draw(&mut self.indexed);
        swap(&mut self.indexed.flock.scene);
        drawn
    }
}
