//! An exclusive prefix sum of 32-bit counts, in place.

use super::shaders::Shader;
use super::{Gpu, Kernel, Task, WORKGROUP, dispatch_all};

const ITEMS_PER_THREAD: u32 = 32;

pub(crate) struct Scan {
    pub tasks: [Task; 3],
    /// Of its own buffers.
    pub bytes: u64,
}

impl Scan {
    /// The length of an array for `count` items: kernels work on whole chunks.
    pub fn padded(count: u32) -> u32 {
        count.max(1).next_multiple_of(ITEMS_PER_THREAD * WORKGROUP)
    }

    /// Scans from `offset` bytes to the end of `buffer`, which must be a `padded` number of items.
    pub fn new(gpu: &Gpu, buffer: &wgpu::Buffer, offset: u64) -> Self {
        let threads = ((buffer.size() - offset) / 4) as u32 / ITEMS_PER_THREAD;
        let chunk_sums = gpu.storage::<u32>("chunk sums", threads / WORKGROUP);
        let thread_sums = gpu.storage::<u32>("thread sums", threads);
        let items = [(0, wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size: None }))];
        let sums = [(1, &chunk_sums), (2, &thread_sums)];
        let tasks = [
            (Kernel::with(gpu, Shader::Scan.entry("reduce"), &sums, &items), threads),
            (Kernel::new(gpu, Shader::Scan.entry("scan_chunks"), &sums[..1]), 1),
            (Kernel::with(gpu, Shader::Scan.entry("spread"), &sums, &items), threads),
        ];
        Self { tasks, bytes: chunk_sums.size() + thread_sums.size() }
    }

    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>) {
        dispatch_all(pass, &self.tasks);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_a_running_total() {
        let gpu = pollster::block_on(Gpu::new(None)).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        // The last has more chunks than a workgroup has threads.
        for count in [1, 4096, 4097, 600_000] {
            let counts: Vec<u32> = (0..count).map(|_| random.u32(..100)).collect();
            let buffer = gpu.storage::<u32>("counts", Scan::padded(count));
            gpu.write(&buffer, &counts);
            let scan = Scan::new(&gpu, &buffer, 0);
            gpu.compute(|pass| scan.dispatch(pass));
            let totals: Vec<u32> = counts.iter().scan(0, |sum, own| Some(std::mem::replace(sum, *sum + own))).collect();
            assert!(gpu.read::<u32>(&buffer, count).unwrap() == totals, "{count} items");
        }
    }
}
