//! The two copies of every boid: the newest, and the one that is sorted by grid cell.

use super::animal::Animal;
use super::extra::Extra;
use crate::error::Result;
use crate::gpu::{Gpu, Store};
use crate::shaders::flock::boid::{LONG_AGO, Memory, Motion, Place, Pose};
use crate::shaders::{Array, Buffer};

/// Sent at a time, so that starting a run takes little memory beside the GPU's.
const BOIDS_PER_UPLOAD: usize = 1 << 19;

pub(crate) struct Boids {
    pub places: Buffer<Place>,
    pub motions: Buffer<Motion>,
    pub poses: Buffer<Pose>,
    pub memories: Buffer<Memory>,
}

impl Boids {
    pub(super) fn new(gpu: &Gpu, slots: u32) -> Self {
        Self {
            places: gpu.storage("places", slots),
            motions: gpu.storage("motions", slots),
            poses: gpu.storage("poses", slots),
            memories: gpu.storage("memories", slots),
        }
    }

    /// Writes boids from the index `start` on, and returns how many there were.
    pub(super) fn upload(
        &self,
        gpu: &Gpu,
        rule_memories: &Extra,
        start: u32,
        mut boids: impl Iterator<Item = Animal>,
    ) -> Result<u32> {
        let mut next = start;
        loop {
            let mut remembered: Vec<[f32; 4]> = Vec::new();
            let some = boids.by_ref().take(BOIDS_PER_UPLOAD);
            let some = some.inspect(|boid| remembered.extend((rule_memories.slots > 0).then_some(boid.memory)));
            let (places, motions, poses): (Vec<Place>, Vec<Motion>, Vec<Pose>) = some.map(Animal::into_boid).collect();
            if !remembered.is_empty() {
                gpu.write(&rule_memories.newest.skip(next).cast(), &remembered);
            }
            let memory = Memory { since_turn: LONG_AGO, since_alarm: LONG_AGO, ..Memory::default() };
            gpu.write(&self.places.skip(next), &places);
            gpu.write(&self.motions.skip(next), &motions);
            gpu.write(&self.poses.skip(next), &poses);
            gpu.write(&self.memories.skip(next), &vec![memory; places.len()]);
            next += places.len() as u32;
            if places.len() < BOIDS_PER_UPLOAD {
                return Ok(next - start);
            }
            // wgpu keeps a copy of each write until a submission has finished.
            gpu.wait(Some(gpu.submit(|_| {})))?;
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.places.size() + self.motions.size() + self.poses.size() + self.memories.size()
    }
}

/// shaders/flock/sorted.wgsl says why each is a buffer or a texture.
pub(crate) struct SortedBoids {
    pub(super) sorted_places: Array,
    pub(super) sorted_motions: Array,
    pub(super) sorted_poses: Array,
    pub(super) sorted_memories: Array,
}

impl SortedBoids {
    pub(super) fn new(gpu: &Gpu, slots: u32) -> Self {
        Self {
            sorted_places: gpu.array("sorted places", slots, gpu.search_form.store),
            sorted_motions: gpu.array("sorted motions", slots, gpu.search_form.store),
            sorted_poses: gpu.array("sorted poses", slots, Store::Texture),
            sorted_memories: gpu.array("sorted memories", slots, Store::Texture),
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        let Self { sorted_places, sorted_motions, sorted_poses, sorted_memories } = self;
        sorted_places.bytes() + sorted_motions.bytes() + sorted_poses.bytes() + sorted_memories.bytes()
    }
}
