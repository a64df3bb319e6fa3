//! Finds the animal that the camera rides behind.

use glam::Vec3;

use super::Camera;
use crate::error::Result;
use crate::gpu::shaders::{Shader, shared_structs};
use crate::gpu::{Gpu, Kernel};
use crate::scene::Viewpoint;
use crate::sim::Simulation;

shared_structs! {
    Spotter;
    Wanted {
        to_eye: Vec3,
        blend: f32,
        world_size: Vec3,
        id: u32,
        count: u32,
        is_predator: u32,
        has_earlier: u32,
        wraps: u32,
    }
    Sighting {
        eye: Vec3,
        is_found: u32,
        velocity: Vec3,
        _velocity: u32,
        position: Vec3,
        _position: u32,
    }
}

pub(crate) struct Spotter {
    pub sighting: wgpu::Buffer,
    gpu: Gpu,
    wanted: wgpu::Buffer,
    kernel: Kernel,
}

impl Spotter {
    pub(super) fn new(gpu: &Gpu, simulation: &Simulation) -> Self {
        let (wanted, sighting) = (gpu.storage::<Wanted>("wanted", 1), gpu.storage::<Sighting>("sighting", 1));
        let state = &simulation.buffers;
        let own = [(0, &wanted), (1, &sighting), (2, &state.earlier_hunt), (3, &state.hunt)];
        let bound = [&own, &state.flock.bindings()[..2]].concat();
        let kernel = Kernel::with(gpu, Shader::Spotter.entry("spot"), &bound, &state.sorted.reading()[..1]);
        Self { kernel, gpu: gpu.clone(), wanted, sighting }
    }

    /// Fills `sighting`. One call to a submission.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, simulation: &Simulation, camera: &Camera, blend: f32) {
        let (scene, is_predator) = (simulation.scene(), camera.view() == Viewpoint::Predator);
        let count = if is_predator { 1 } else { simulation.buffers.slots() };
        let wanted = Wanted {
            to_eye: camera.pose().eye,
            blend,
            world_size: scene.world.extent(),
            id: camera.ride,
            count,
            is_predator: is_predator.into(),
            has_earlier: simulation.has_earlier().into(),
            wraps: scene.world.wraps().into(),
        };
        self.gpu.write(&self.wanted, &[wanted]);
        // An animal that has just gone leaves the eye where it was.
        encoder.clear_buffer(&self.sighting, std::mem::offset_of!(Sighting, is_found) as u64, None);
        self.kernel.dispatch(&mut encoder.begin_compute_pass(&Default::default()), count);
    }

    /// Tells a riding camera how its animal heads in the newest state. Waits for the GPU.
    pub(super) fn sight(&self, simulation: &Simulation, camera: &mut Camera) -> Result<()> {
        if camera.view().rides() {
            self.gpu.submit(|encoder| self.record(encoder, simulation, camera, 1.0));
            camera.sight(&self.gpu.read(&self.sighting, 1)?[0]);
        }
        Ok(())
    }

    /// Puts the eye of a view beside the animal. A readback would come too late, and shake the picture.
    pub(super) fn carry_eye(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        simulation: &Simulation,
        camera: &Camera,
        blend: f32,
        view: &wgpu::Buffer,
    ) {
        self.record(encoder, simulation, camera, blend);
        let eye = std::mem::offset_of!(super::View, eye) as u64;
        encoder.copy_buffer_to_buffer(&self.sighting, 0, view, eye, size_of::<Vec3>() as u64);
    }
}
