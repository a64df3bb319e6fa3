//! Finds the boid that the user points at.

use glam::Vec3;

use super::Ray;
use crate::error::Result;
use crate::gpu::shaders::{Shader, shared_structs};
use crate::gpu::{Gpu, Kernel, Peek};
use crate::sim::Simulation;

shared_structs! {
    Picker;
    Pick {
        origin: Vec3,
        _origin: u32,
        direction: Vec3,
        miss: u32,
        id: u32,
        is_found: u32,
        _is_found: [u32; 2],
        middle: Vec3,
        _middle: u32,
        world_size: Vec3,
        _end: u32,
    }
}

/// A question that the GPU has yet to answer.
pub(crate) struct Picking(Peek<Pick>);

impl Picking {
    /// Asks for the boid nearest to a ray, within an angle of it whose tangent is `slack`.
    pub fn start(gpu: &Gpu, simulation: &Simulation, Ray { origin, direction, middle }: Ray, slack: f32) -> Self {
        let (count, world) = (simulation.buffers.slots(), &simulation.scene().world);
        let (miss, world_size) = ((slack * slack).to_bits(), if world.wraps() { world.extent() } else { Vec3::ZERO });
        let pick = Pick { origin, direction, middle, world_size, miss, id: u32::MAX, ..Pick::default() };
        let pick = gpu.constant("pick", &[pick], wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
        let bound = [(0, &pick), (4, &simulation.buffers.hunt), (20, &simulation.buffers.flock.places)];
        let kernels = ["measure", "name"].map(|entry| Kernel::new(gpu, Shader::Picker.entry(entry), &bound));
        gpu.compute(|pass| kernels.iter().for_each(|kernel| kernel.dispatch(pass, count)));
        let mut peek = Peek::new(gpu);
        peek.request(gpu, &pick);
        Self(peek)
    }

    /// Once it has come: the boid's id, or `None` for no boid.
    pub fn answer(&mut self, gpu: &Gpu) -> Result<Option<Option<u32>>> {
        Ok(self.0.answer(gpu)?.map(|pick| (pick.is_found != 0).then_some(pick.id)))
    }
}
