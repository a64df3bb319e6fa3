//! Works out the animals' velocities over the ground, in a scene with a flow. The stored ones are relative to the flow.

use super::Flock;
use crate::gpu::{Dispatch, Gpu, Kernel, Pending};
use crate::shaders::Buffer;
use crate::shaders::flock::boid::{MAX_PREDATORS, Motion};
use crate::shaders::flock::ground_velocity;

/// The measures keep one buffer of these, and a snapshot another.
pub(super) const BYTES_PER_BOID: u64 = 2 * size_of::<Motion>() as u64;

pub(crate) struct GroundMotions {
    /// Once `dispatch` has run: one for each of the boids' slots that was asked for, and then one for each predator.
    pub motions: Buffer<Motion>,
    pub dispatch: Dispatch,
}

impl GroundMotions {
    pub(super) fn request(self, gpu: &Gpu) -> Pending<Motion> {
        gpu.dispatch([&self.dispatch]);
        gpu.request(&self.motions, self.dispatch.threads)
    }
}

impl Flock {
    /// For the first `slots` boids, and the predators. `None` if there is no flow.
    pub fn ground_motions(&self, slots: u32) -> Option<GroundMotions> {
        self.scene.has_flow().then(|| {
            let motions = self.gpu.storage("ground motions", slots + MAX_PREDATORS);
            let bindings = self.bindings().with(ground_velocity::Bindings { over_ground: &motions });
            let kernel = Kernel::new(&self.gpu, self.variant().of(ground_velocity::MAIN), &bindings);
            GroundMotions { dispatch: kernel.on(slots + MAX_PREDATORS), motions }
        })
    }
}
