//! Finds the animal that the camera rides behind.

use std::mem::offset_of;

use glam::Vec3;

use super::camera::Camera;
use crate::error::Result;
use crate::flock::Flock;
use crate::gpu::Kernel;
use crate::scene::{Moves, Viewpoint};
use crate::shaders::Buffer;
use crate::shaders::render::find_animal::{self, FoundAnimal, Wanted};
use crate::shaders::render::view::View;

/// The camera aims this share of a walker's length above its feet.
const AIM_HEIGHT: f32 = 0.4;

fn aim_height(moves: Moves, drawn_length: f32) -> f32 {
    if moves == Moves::Ground { AIM_HEIGHT * drawn_length } else { 0.0 }
}

pub(crate) struct AnimalFinder {
    pub found: Buffer<FoundAnimal>,
    wanted: Buffer<Wanted>,
    kernel: Kernel,
}

impl AnimalFinder {
    pub fn new(flock: &Flock) -> Self {
        let (wanted, found) = (flock.gpu.storage("wanted animal", 1), flock.gpu.storage("found animal", 1));
        let bindings = flock.buffers.bindings().with(find_animal::Bindings { wanted: &wanted, found: &found });
        Self { kernel: Kernel::new(&flock.gpu, find_animal::MAIN, &bindings), wanted, found }
    }

    /// Fills `found`. Call it at most once for each submission, since it writes its question through the queue.
    pub fn record(&self, encoder: &mut wgpu::CommandEncoder, flock: &Flock, camera: &Camera, blend: f32) {
        let (world, is_predator) = (&flock.scene.world, camera.viewpoint() == Viewpoint::Predator);
        let count = if is_predator { 1 } else { flock.slots() };
        let (look, predator) = (&flock.scene.look, flock.scene.predators.get(camera.ride as usize));
        let height_of = |index: usize| {
            flock.scene.species.get(index).map_or(0.0, |one| aim_height(one.moves, one.length * look.boid_size))
        };
        let wanted = Wanted {
            to_eye: camera.pose().eye,
            blend,
            world_size: world.extent(),
            id: camera.ride,
            count,
            is_predator: is_predator.into(),
            has_previous: flock.has_previous().into(),
            wraps: world.wraps().into(),
            heights: std::array::from_fn(height_of),
            predator_height: predator.map_or(0.0, |one| aim_height(one.moves, one.length() * look.predator_size)),
            ..Wanted::default()
        };
        flock.gpu.write(&self.wanted, &[wanted]);
        // The eye is not cleared, so that it stays where it was if the animal has just gone.
        encoder.clear_buffer(&self.found, offset_of!(FoundAnimal, is_found) as u64, None);
        self.kernel.dispatch(&mut encoder.begin_compute_pass(&Default::default()), count);
    }

    /// Tells a riding camera how its animal moves in the newest state. Waits for the GPU.
    pub fn update_camera(&self, flock: &Flock, camera: &mut Camera) -> Result<()> {
        if camera.viewpoint().rides() {
            flock.gpu.submit(|encoder| self.record(encoder, flock, camera, 1.0));
            camera.follow_animal(&flock.gpu.read(&self.found, 1)?[0]);
        }
        Ok(())
    }

    /// Puts a view's eye beside the animal, on the GPU. A readback would come a frame late, and shake the picture.
    pub(super) fn move_eye(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        flock: &Flock,
        camera: &Camera,
        blend: f32,
        view: &Buffer<View>,
    ) {
        self.record(encoder, flock, camera, blend);
        let [from, to] = [offset_of!(FoundAnimal, eye), offset_of!(View, eye)].map(|bytes| bytes as u64);
        encoder.copy_buffer_to_buffer(&self.found, from, view, to, size_of::<Vec3>() as u64);
    }
}
