//! Finds the boid that the user points at.

use glam::Vec3;

use super::camera::Ray;
use crate::error::Result;
use crate::flock::Flock;
use crate::gpu::{Kernel, Poller};
use crate::shaders::render::pick::{self, Pick};

/// A question that the GPU has yet to answer.
pub(crate) struct Picking(Poller<Pick>);

impl Picking {
    /// Asks for the boid nearest to a ray, within an angle of it whose tangent is `slack`.
    pub fn start(flock: &Flock, Ray { origin, direction, middle }: Ray, slack: f32) -> Self {
        let (gpu, world) = (&flock.gpu, &flock.scene.world);
        let (miss, world_size) = ((slack * slack).to_bits(), if world.wraps() { world.extent() } else { Vec3::ZERO });
        let pick = Pick { origin, direction, middle, world_size, miss, id: u32::MAX, ..Pick::default() };
        let pick = &gpu.filled("pick", &[pick], wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
        let bindings = flock.buffers.bindings().with(pick::Bindings { pick });
        gpu.dispatch(&[pick::MEASURE, pick::NAME].map(|entry| Kernel::new(gpu, entry, &bindings).on(flock.slots())));
        let mut poller = Poller::default();
        poller.request(gpu, pick);
        Self(poller)
    }

    /// `None` until the answer has come. The answer is the boid's id, or `None` if no boid is near enough.
    pub fn answer(&mut self) -> Result<Option<Option<u32>>> {
        Ok(self.0.answer()?.map(|pick| (pick.is_found != 0).then_some(pick.id)))
    }
}
