//! Counts the work of the search, which is the same on any adapter.

use super::Search;
use super::task::SearchRange;
use crate::error::Result;
use crate::shaders::gpu::dispatch::WORKGROUP;
use crate::shaders::search::count_work;

/// Summed over all boids.
pub(crate) struct SearchWork {
    /// Boids tested, the searcher included. One that a second search tests again counts again.
    pub candidates: u64,
    pub neighbors: u64,
}

impl Search<'_> {
    /// Counts the work of the search that steering makes.
    pub async fn count_work(&mut self) -> Result<SearchWork> {
        let (gpu, groups) = (self.flock.gpu.clone(), self.flock.slots().div_ceil(WORKGROUP));
        let counts = &gpu.storage("search counts", groups);
        let spec = self.flock.variant().of(count_work::MAIN);
        self.run([self.search_task(spec, SearchRange::Neighbors, count_work::Bindings { counts })])?;
        let counts = gpu.read_async(counts, groups).await?;
        let [candidates, neighbors] = [0, 1].map(|column| counts.iter().map(|row| u64::from(row[column])).sum());
        Ok(SearchWork { candidates, neighbors })
    }
}
