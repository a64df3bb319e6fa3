//! Lists every boid's neighbors, with the search that steers them.

use super::{Simulation, cut_short};
use crate::error::{Error, Result};
use crate::gpu::shaders::Shader;
use crate::gpu::{Kernel, Reach};

/// Links fetched at a time, unless one boid has more. It is well within any adapter's buffers.
const BATCH_LINKS: u32 = 1 << 22;
/// Of one state. They take 12 bytes each.
const MOST_LINKS: u64 = 1_000_000_000;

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
        pollster::block_on(self.links_async())
    }

    /// `links` for what also runs in a browser.
    pub(crate) async fn links_async(&mut self) -> Result<Vec<Link>> {
        let gpu = self.gpu.clone();
        let count = self.count()?;
        self.index()?;
        let cursors = gpu.storage::<u32>("link cursors", count);
        let run = async |simulation: &mut Self, batch: shared::Batch| {
            let links = gpu.storage::<shared::Link>("links", batch.room);
            let uniform = gpu.constant("batch", &[batch], wgpu::BufferUsages::UNIFORM);
            let bound = [&simulation.buffers.for_search()[..], &[(4, &uniform), (5, &cursors), (6, &links)]].concat();
            let spec = simulation.variant.of_search(Shader::Links.entry("main")).searching(Reach::Neighbors);
            let kernel = Kernel::with(&gpu, spec, &bound, &simulation.buffers.sorted.searching());
            simulation.run([(kernel, batch.boids)])?;
            gpu.read_async::<shared::Link>(&links, batch.room).await
        };

        run(self, shared::Batch { first_boid: 0, boids: count, room: 0 }).await?;
        let counts: Vec<u32> = gpu.read_async(&cursors, count).await?;
        if counts.contains(&u32::MAX) {
            return Err(cut_short(&gpu));
        }
        self.survey_async().await?;
        let (batches, starts) = plan_batches(&counts);
        gpu.write(&cursors, &starts);

        let (mut links, total) = (Vec::new(), counts.iter().copied().map(u64::from).sum::<u64>());
        if total > MOST_LINKS || links.try_reserve_exact(total as usize).is_err() {
            return Err(Error::limit(format!(
                "one step has {total} links, and there may be {MOST_LINKS} if memory allows; lower the count or the radius"
            )));
        }
        for batch in batches {
            let found = run(self, batch).await?.into_iter();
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
