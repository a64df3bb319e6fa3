//! Lists every boid's neighbors, with the search that steers them.

use super::{Simulation, cut_short};
use crate::error::Result;
use crate::gpu::Kernel;
use crate::gpu::shaders::Shader;

/// Links fetched at a time, unless one boid has more. It is well within any adapter's buffers.
const BATCH_LINKS: u32 = 1 << 22;

mod shared {
    crate::gpu::shaders::shared_structs! {
        Links;
        Link {
            id: u32,
            neighbor: u32,
            distance: f32,
        }
        Batch {
            first_boid: u32,
            boids: u32,
            room: u32,
        }
    }
}

/// One boid's neighbor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The boid that sees.
    pub id: u32,
    /// The boid that it sees.
    pub neighbor: u32,
    /// In meters, the short way round in a wrapped world.
    pub distance: f32,
}

impl Simulation {
    /// Every boid's neighbors in the present state, by id and then nearest first. Waits for the GPU.
    pub fn links(&mut self) -> Result<Vec<Link>> {
        let gpu = self.gpu.clone();
        let count = self.count()?;
        gpu.compute(|pass| self.record_index(pass));
        let cursors = gpu.storage::<u32>("link cursors", count);
        let run = |batch: shared::Batch| {
            let links = gpu.storage::<shared::Link>("links", batch.room);
            let uniform = gpu.constant("batch", &[batch], wgpu::BufferUsages::UNIFORM);
            let bound = [&self.buffers.for_search()[..], &[(4, &uniform), (5, &cursors), (6, &links)]].concat();
            let spec = self.variant.of_search(Shader::Links.entry("main"));
            let kernel = Kernel::with(&gpu, spec, &bound, &self.buffers.sorted.searching());
            gpu.compute(|pass| kernel.dispatch(pass, batch.boids));
            gpu.read::<shared::Link>(&links, batch.room)
        };

        run(shared::Batch { first_boid: 0, boids: count, room: 0 })?;
        let counts: Vec<u32> = gpu.read(&cursors, count)?;
        if counts.contains(&u32::MAX) {
            return Err(cut_short(&gpu));
        }
        self.survey()?;
        let (batches, starts) = plan_batches(&counts);
        gpu.write(&cursors, &starts);

        let mut links = Vec::new();
        for batch in batches {
            let found = run(batch)?.into_iter();
            links.extend(found.map(|shared::Link { id, neighbor, distance }| Link { id, neighbor, distance }));
        }
        // Distances are never negative, so their bits sort as they do.
        links.sort_unstable_by_key(|link| (link.id, link.distance.to_bits(), link.neighbor));
        Ok(links)
    }
}

/// Splits the boids into batches, and gives each boid its start in its batch's links.
fn plan_batches(counts: &[u32]) -> (Vec<shared::Batch>, Vec<u32>) {
    let mut batches = Vec::new();
    let mut batch = shared::Batch::default();
    let mut starts = Vec::with_capacity(counts.len());
    for (&count, index) in counts.iter().zip(0..) {
        if batch.room + count > BATCH_LINKS {
            batches.push(std::mem::replace(&mut batch, shared::Batch { first_boid: index, ..Default::default() }));
        }
        starts.push(batch.room);
        batch.boids += 1;
        batch.room += count;
    }
    batches.push(batch);
    (batches, starts)
}
