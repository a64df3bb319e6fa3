//! The two copies of every boid: the newest, and the one sorted by cell.

use super::Animal;
use super::state::{LONG_AGO, Memory, Motion, Place, Pose};
use crate::error::Result;
use crate::gpu::{Array, Binding, Gpu, Store};

/// Sent at a time, so that starting a run takes little memory beside the GPU's.
const BOIDS_PER_UPLOAD: usize = 1 << 19;

pub(crate) struct Flock {
    pub places: wgpu::Buffer,
    pub motions: wgpu::Buffer,
    pub poses: wgpu::Buffer,
    pub memories: wgpu::Buffer,
}

impl Flock {
    pub(super) fn new(gpu: &Gpu, count: u32) -> Self {
        Self {
            places: gpu.storage::<Place>("places", count),
            motions: gpu.storage::<Motion>("motions", count),
            poses: gpu.storage::<Pose>("poses", count),
            memories: gpu.storage::<Memory>("memories", count),
        }
    }

    /// From the index `start` on.
    pub(super) fn upload(&self, gpu: &Gpu, start: u32, mut boids: impl Iterator<Item = Animal>) -> Result<()> {
        for first in (start as usize..).step_by(BOIDS_PER_UPLOAD) {
            let (places, motions, poses): (Vec<Place>, Vec<Motion>, Vec<Pose>) =
                boids.by_ref().take(BOIDS_PER_UPLOAD).map(Animal::into_boid).collect();
            let memory = Memory { since_turn: LONG_AGO, since_alarm: LONG_AGO, ..Memory::default() };
            gpu.write_at(&self.places, first, &places);
            gpu.write_at(&self.motions, first, &motions);
            gpu.write_at(&self.poses, first, &poses);
            gpu.write_at(&self.memories, first, &vec![memory; places.len()]);
            if places.len() < BOIDS_PER_UPLOAD {
                break;
            }
            gpu.wait(Some(gpu.submit(|_| {})))?;
        }
        Ok(())
    }

    /// Places, motions, poses and memories.
    pub fn bindings(&self) -> [(u32, &wgpu::Buffer); 4] {
        [(20, &self.places), (21, &self.motions), (22, &self.poses), (23, &self.memories)]
    }
}

/// Places, motions, poses and memories, as shaders/shared/sorted.wgsl reads and writes them.
pub(crate) struct Sorted([Array; 4]);

impl Sorted {
    pub(super) fn new(gpu: &Gpu, count: u32) -> Self {
        Self([
            Array::new(gpu, "sorted places", count, gpu.searched),
            Array::new(gpu, "sorted motions", count, gpu.searched),
            Array::new(gpu, "sorted poses", count, Store::Texture),
            Array::new(gpu, "sorted memories", count, Store::Texture),
        ])
    }

    pub fn reading(&self) -> [Binding<'_>; 4] {
        self.bound_from(10)
    }

    pub(super) fn writing(&self) -> [Binding<'_>; 4] {
        self.bound_from(30)
    }

    /// All but the poses, which a search has no use for.
    pub(super) fn searching(&self) -> [Binding<'_>; 3] {
        let [places, motions, _, memories] = self.reading();
        [places, motions, memories]
    }

    fn bound_from(&self, first: u32) -> [Binding<'_>; 4] {
        std::array::from_fn(|index| (first + index as u32, self.0[index].resource()))
    }

    pub(super) fn bytes(&self) -> u64 {
        self.0.iter().map(Array::bytes).sum()
    }
}
