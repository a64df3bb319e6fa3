//! Finds how the animals move over the ground, in a scene with a flow. The state holds their velocity through it.

use super::Simulation;
use super::state::Motion;
use crate::gpu::shaders::Shader;
use crate::gpu::{Kernel, Pending, Task};
use crate::scene::MAX_PREDATORS;

/// For the measures and for a snapshot.
pub(super) const BYTES_PER_BOID: u64 = 2 * size_of::<Motion>() as u64;
const HUNTERS: u32 = MAX_PREDATORS as u32;

pub(crate) struct GroundMotions {
    /// A `Motion` for each of the newest state's slots, and then for each hunter, once `task` has run.
    pub motions: wgpu::Buffer,
    pub task: Task,
}

impl Simulation {
    /// `None` with no flow.
    pub(crate) fn ground_motions(&self) -> Option<GroundMotions> {
        self.scene.has_flow().then(|| {
            let (buffers, count) = (&self.buffers, self.buffers.slots() + HUNTERS);
            let motions = self.gpu.storage::<Motion>("ground motions", count);
            let own = [(0, &buffers.params), (1, &motions), (4, &buffers.hunt)];
            let bound = [&own[..], &buffers.flock.bindings()[..2]].concat();
            let kernel = Kernel::new(&self.gpu, self.variant.of_world(Shader::Ground.entry("main")), &bound);
            GroundMotions { motions, task: (kernel, count) }
        })
    }

    /// Asks for those of the first `boids` slots, and then of the hunters.
    pub(super) fn request_ground_motions(&self, boids: u32) -> Option<[Pending<Motion>; 2]> {
        let GroundMotions { motions, task: (kernel, count) } = self.ground_motions()?;
        self.gpu.compute(|pass| kernel.dispatch(pass, count));
        let [start, size] = [count - HUNTERS, HUNTERS].map(|items| u64::from(items) * size_of::<Motion>() as u64);
        let hunters =
            self.gpu.request_with(size, |encoder, into| encoder.copy_buffer_to_buffer(&motions, start, into, 0, size));
        Some([self.gpu.request(&motions, boids), hunters])
    }
}
