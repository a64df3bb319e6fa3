//! Puts boids that are given a place on the ground if they walk, and tells the user of those that were out of place.

use glam::Vec3;

use super::start::setting_down;
use crate::flock::{Animal, Flock};
use crate::gpu::Gpu;

pub(super) struct Placement {
    is_blocked: Box<dyn Fn(Vec3) -> bool>,
    set_down: Box<dyn Fn(&mut Animal) -> bool>,
    blocked: u32,
    off_the_ground: u32,
}

impl Placement {
    pub fn new(flock: &Flock) -> Self {
        Self {
            is_blocked: Box::new(flock.solids.blocking(&flock.scene, flock.origin)),
            set_down: Box::new(setting_down(&flock.scene, &flock.solids)),
            blocked: 0,
            off_the_ground: 0,
        }
    }

    /// The boid's position must be local.
    pub fn place(&mut self, boid: &mut Animal) {
        self.off_the_ground += u32::from((self.set_down)(boid));
        self.blocked += u32::from((self.is_blocked)(boid.position.into()));
    }

    pub fn warn(self, gpu: &Gpu) {
        let Self { blocked, off_the_ground, .. } = self;
        if off_the_ground > 0 {
            (gpu.watch.warn)(&format!(
                "{off_the_ground} of the boids walk but were not on the ground, and have been put on it"
            ));
        }
        if blocked > 0 {
            (gpu.watch.warn)(&format!(
                "{blocked} of the boids start inside an obstacle, outside a container or below the ground, \
                 and the next step moves them clear"
            ));
        }
    }
}
