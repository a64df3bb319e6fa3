//! An exclusive prefix sum of 32-bit counts, in place.

use super::Gpu;
use super::kernel::{Dispatch, Kernel};
use crate::shaders::Buffer;
use crate::shaders::gpu::dispatch::WORKGROUP;
use crate::shaders::gpu::scan::{self, QUADS_PER_THREAD};

const ITEMS_PER_THREAD: u32 = 4 * QUADS_PER_THREAD;

pub(crate) struct Scan {
    pub dispatches: [Dispatch; 3],
    /// Of its own buffers.
    pub bytes: u64,
}

impl Scan {
    /// The length of an array for `count` items, since the kernels work on whole chunks.
    pub fn padded(count: u32) -> u32 {
        count.max(1).next_multiple_of(ITEMS_PER_THREAD * WORKGROUP)
    }

    /// `counts` must have a `padded` length.
    pub fn new(gpu: &Gpu, counts: &Buffer<u32>) -> Self {
        let threads = counts.item_count() / ITEMS_PER_THREAD;
        let chunk_sums = &gpu.storage("chunk sums", threads / WORKGROUP);
        let thread_sums = &gpu.storage("thread sums", threads);
        let quads = &counts.cast();
        let bindings = scan::Bindings { quads, chunk_sums, thread_sums }.into();
        let dispatches = [
            Kernel::new(gpu, scan::REDUCE, &bindings).on(threads),
            Kernel::new(gpu, scan::SCAN_CHUNKS, &bindings).on(1),
            Kernel::new(gpu, scan::ADD_OFFSETS, &bindings).on(threads),
        ];
        Self { dispatches, bytes: chunk_sums.size() + thread_sums.size() }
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
            let scan = Scan::new(&gpu, &buffer);
            gpu.dispatch(&scan.dispatches);
            let totals: Vec<u32> = counts.iter().scan(0, |sum, own| Some(std::mem::replace(sum, *sum + own))).collect();
            assert!(gpu.read(&buffer, count).unwrap() == totals, "{count} items");
        }
    }
}
