//! Keeps track of where the flock and its predators are, without waiting for the GPU.

use glam::Vec3;

use crate::error::Result;
use crate::flock::{Flock, FlockBounds};
use crate::gpu::Poller;
use crate::shaders::flock::run_state::{AWAY, LEAVING, RunState};

/// A predator, at a local position.
#[derive(Clone, Copy)]
pub(in crate::app) struct Hunter {
    pub slot: usize,
    pub position: Vec3,
    velocity: Vec3,
}

/// Where the animals were at one step.
#[derive(Clone, Default)]
pub(super) struct Sighting {
    pub step: u32,
    time: f64,
    bounds: FlockBounds,
    /// A step finds the bounds before it moves the boids, so they may be one step older than `time`.
    bounds_time: f64,
    hunters: Vec<Hunter>,
}

/// A sighting is a frame or two old, so these move it on to a time at the animals' velocities.
impl Sighting {
    pub fn bounds_at(&self, time: f64) -> FlockBounds {
        self.bounds.after((time - self.bounds_time) as f32)
    }

    /// The same with nothing moving, to stand in for a time that may be far from its own.
    pub fn at_rest(&self) -> Self {
        Self { bounds: FlockBounds { velocity: Vec3::ZERO, ..self.bounds }, hunters: Vec::new(), ..self.clone() }
    }

    pub fn hunters_at(&self, time: f64) -> impl Iterator<Item = Hunter> {
        let seconds = (time - self.time) as f32;
        self.hunters.iter().map(move |&now| Hunter { position: now.position + seconds * now.velocity, ..now })
    }
}

#[derive(Default)]
pub(super) struct Tracker {
    pub latest: Sighting,
    /// The sighting whose parts are on their way.
    requested: Option<Sighting>,
    /// The step of the last request.
    requested_step: Option<u32>,
    bounds: Poller<FlockBounds>,
    run_state: Poller<RunState>,
}

impl Tracker {
    /// One that starts from a sighting in the past.
    pub fn starting_from(latest: Sighting) -> Self {
        Self { latest, ..Self::default() }
    }

    /// Asks where the animals are, unless that has been done at this step, or a request is still pending.
    pub fn request(&mut self, flock: &Flock) {
        let (step, time) = (flock.clock.steps, flock.time());
        if self.requested.is_none() && self.requested_step.replace(step) != Some(step) {
            self.bounds.request(&flock.gpu, &flock.buffers.bounds);
            self.run_state.request(&flock.gpu, &flock.buffers.run_state);
            let bounds_time = time - f64::from(flock.has_previous()) / f64::from(flock.scene.run.rate);
            self.requested = Some(Sighting { step, time, bounds_time, ..Sighting::default() });
        }
    }

    /// Returns whether `latest` is new.
    pub fn poll(&mut self) -> Result<bool> {
        let Some(sighting) = &mut self.requested else { return Ok(false) };
        sighting.bounds = self.bounds.answer()?.unwrap_or(sighting.bounds);
        if let Some(run_state) = self.run_state.answer()? {
            let hunting =
                run_state.predators.iter().enumerate().filter(|(_, one)| ![AWAY, LEAVING].contains(&one.phase));
            let hunters = hunting.map(|(slot, one)| Hunter { slot, position: one.position, velocity: one.velocity });
            sighting.hunters = hunters.collect();
        }
        let is_whole = !self.bounds.is_pending() && !self.run_state.is_pending();
        if let Some(sighting) = self.requested.take_if(|_| is_whole) {
            self.latest = sighting;
        }
        Ok(is_whole)
    }

    pub fn is_pending(&self) -> bool {
        self.requested.is_some()
    }

    /// Whether an animal is so far away that 32 bits cannot resolve its steps.
    pub fn is_too_far(&self) -> bool {
        self.latest.bounds.is_too_far != 0
    }
}
