//! State that only some rules need: 16 bytes a boid, in three copies.

use super::buffers::Buffers;
use crate::gpu::shaders::Shader;
use crate::gpu::{Array, Gpu, Kernel, Store, Task};

pub(super) const BYTES_PER_BOID: u64 = 48;

pub(crate) struct Extra {
    /// In the order of `Buffers::flock`.
    pub newest: wgpu::Buffer,
    pub sorted: Array,
    /// What steering writes.
    pub(super) draft: Array,
    /// 0 in a scene that has no use for it.
    pub(super) slots: u32,
}

impl Extra {
    pub(super) fn new(gpu: &Gpu, slots: u32) -> Self {
        let [sorted, draft] =
            ["sorted extra", "draft extra"].map(|label| Array::new(gpu, label, slots, Store::Texture));
        Self { newest: gpu.storage::<[u32; 4]>("extra", slots), sorted, draft, slots }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.newest.size() + self.sorted.bytes() + self.draft.bytes()
    }
}

fn in_use(buffers: &Buffers) -> impl Iterator<Item = &Extra> {
    [&buffers.lives, &buffers.bands].into_iter().filter(|extra| extra.slots > 0)
}

/// After the sort, whose `sources` they follow.
pub(super) fn gather(gpu: &Gpu, buffers: &Buffers, sources: &wgpu::Buffer) -> Vec<Task> {
    let task = |extra: &Extra| {
        let bound = [(0, &buffers.params), (1, sources), (2, &extra.newest)];
        (Kernel::with(gpu, Shader::Extras.entry("gather"), &bound, &[(3, extra.sorted.resource())]), extra.slots)
    };
    in_use(buffers).map(task).collect()
}

/// Makes one of the other copies the newest.
pub(super) fn keep(gpu: &Gpu, buffers: &Buffers, copy: fn(&Extra) -> &Array) -> Vec<Task> {
    let task = |extra: &Extra| {
        let bound = [(0, &buffers.params), (2, &extra.newest)];
        (Kernel::with(gpu, Shader::Extras.entry("keep"), &bound, &[(4, copy(extra).resource())]), extra.slots)
    };
    in_use(buffers).map(task).collect()
}
