//! Lists every boid's neighbors, with the search that steers them.

use super::Search;
use super::task::SearchRange;
use crate::error::{Error, Result};
use crate::shaders::Buffer;
use crate::shaders::search::links::{self, Batch};

/// Links fetched at a time, unless one boid has more. It is well within any adapter's buffers.
const BATCH_LINKS: u32 = 1 << 22;
/// The most links in one step. They take 12 bytes each.
pub(super) const MOST_LINKS: u64 = 1_000_000_000;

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

impl Search<'_> {
    /// Every boid's neighbors, by id and then nearest first.
    pub async fn links(&mut self) -> Result<Vec<Link>> {
        let mut links = self.unordered_links().await?;
        // Distances are never negative, so their bits sort as they do.
        links.sort_unstable_by_key(|link| (link.id, link.distance.to_bits(), link.neighbor));
        Ok(links)
    }

    /// The same, in no order except that each boid's are together.
    pub(super) async fn unordered_links(&mut self) -> Result<Vec<Link>> {
        let (gpu, count) = (self.flock.gpu.clone(), self.flock.count()?);
        let cursors = &gpu.storage("link cursors", count);
        self.find_links(Batch { first_boid: 0, boids: count, link_count: 0 }, cursors).await?;
        let counts = gpu.read_async(cursors, count).await?;
        self.flock.bounds_async().await?;
        let (batches, starts) = plan_batches(&counts);
        gpu.write(cursors, &starts);

        let (mut links, total) = (Vec::new(), counts.iter().copied().map(u64::from).sum::<u64>());
        if total > MOST_LINKS || links.try_reserve_exact(total as usize).is_err() {
            return Err(Error::limit(format!(
                "that is {total} links at once, and there may be {MOST_LINKS} if memory allows; lower the count or the radius"
            )));
        }
        for batch in batches {
            gpu.check_interrupt()?;
            let found = self.find_links(batch, cursors).await?.into_iter();
            links.extend(found.map(|links::Link { id, neighbor, distance }| Link { id, neighbor, distance }));
        }
        Ok(links)
    }

    async fn find_links(&mut self, batch: Batch, cursors: &Buffer<u32>) -> Result<Vec<links::Link>> {
        let gpu = self.flock.gpu.clone();
        let links = &gpu.storage("links", batch.link_count);
        let bindings = links::Bindings { batch: &gpu.constant("batch", batch), cursors, links };
        let mut task = self.search_task(self.flock.variant().of(links::MAIN), SearchRange::Neighbors, bindings);
        task.dispatch.threads = batch.boids;
        self.run([task])?;
        gpu.read_async(links, batch.link_count).await
    }
}

/// Splits the boids into batches, and gives each boid its start in its batch's links.
fn plan_batches(counts: &[u32]) -> (Vec<Batch>, Vec<u32>) {
    let mut batches = Vec::new();
    let mut batch = Batch::default();
    let mut starts = Vec::with_capacity(counts.len());
    for (&count, index) in counts.iter().zip(0..) {
        if batch.link_count + count > BATCH_LINKS {
            batches.push(std::mem::replace(&mut batch, Batch { first_boid: index, ..Default::default() }));
        }
        starts.push(batch.link_count);
        batch.boids += 1;
        batch.link_count += count;
    }
    batches.push(batch);
    (batches, starts)
}
