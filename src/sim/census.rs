//! Counts the work of the search, which is the same on any adapter.

use super::Simulation;
use crate::error::Result;
use crate::gpu::shaders::Shader;
use crate::gpu::{Kernel, Reach, WORKGROUP};

/// Summed over all boids.
pub(crate) struct Census {
    /// Boids tested, the searcher included. One that a second search tests again counts again.
    pub candidates: u64,
    pub neighbors: u64,
}

impl Simulation {
    /// Of the search that the next step will make.
    pub(crate) async fn census(&mut self) -> Result<Census> {
        let (gpu, count) = (self.gpu.clone(), self.count()?);
        let groups = count.div_ceil(WORKGROUP);
        let counts = gpu.storage::<[u32; 2]>("census", groups);
        let spec = self.variant.of_search(Shader::Census.entry("main")).searching(Reach::Neighbors);
        let bound = [&self.buffers.for_search()[..], &[(4, &counts)]].concat();
        let kernel = Kernel::with(&gpu, spec, &bound, &self.buffers.sorted.searching());
        self.index()?;
        self.run([(kernel, count)])?;
        let counts: Vec<[u32; 2]> = gpu.read_async(&counts, groups).await?;
        let [candidates, neighbors] = [0, 1].map(|column| counts.iter().map(|row| u64::from(row[column])).sum());
        Ok(Census { candidates, neighbors })
    }
}
